//! Matches a table's columns to a workflow's parameters.

use super::names::{self, folded, split_unit};
use super::needs::{Needs, Slot};
use protocol::documents::Sheet;
use protocol::rows::{Doubt, DoubtKind, RowChoices};
use protocol::workflow::FieldForm;
use std::collections::{BTreeMap, BTreeSet};
use words::t;

/// Folded. With one of these, a heading says that its column is for signing in.
const SIGN_IN_WORDS: [&str; 8] =
    ["signin", "signon", "login", "logon", "deconnexion", "connexion", "anmeldung", "登录"];

/// How a heading names a parameter, from the surest way to the least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Fit {
    Name,
    Label,
    WithoutUnit,
    AfterGroup,
}

/// What the user has chosen, by the indexes of slots and columns.
#[derive(Default)]
pub struct ChosenColumns {
    of_slot: BTreeMap<usize, Option<usize>>,
    ignored: BTreeSet<usize>,
    /// One for each choice that names no parameter or no column, and is left out.
    pub errors: Vec<String>,
}

impl ChosenColumns {
    pub fn new(sheet: &Sheet, needs: &Needs, choices: &RowChoices) -> Self {
        let column = |name: &String| {
            let unknown = || t!("rows-unknown-column", column = name, columns = sheet.header.join(", "));
            names::position(sheet.header.iter(), name).ok_or_else(unknown)
        };
        let slot = |name: &String| {
            let all = needs.slots.iter().map(|slot| &slot.name);
            let listed = all.clone().cloned().collect::<Vec<_>>().join(", ");
            names::position(all, name).ok_or_else(|| t!("rows-unknown-parameter", name = name, parameters = listed))
        };
        let mut chosen = Self::default();
        for (name, wanted) in &choices.columns {
            match slot(name).and_then(|slot| Ok((slot, wanted.as_ref().map(column).transpose()?))) {
                Ok(pair) => chosen.of_slot.extend([pair]),
                Err(error) => chosen.errors.push(error),
            }
        }
        for name in &choices.ignored_columns {
            match column(name) {
                Ok(column) => chosen.ignored.extend([column]),
                Err(error) => chosen.errors.push(error),
            }
        }
        chosen
    }
}

#[derive(Default)]
pub struct Columns {
    /// For each slot.
    pub of_slot: Vec<Option<usize>>,
    pub doubts: Vec<Doubt>,
    pub notes: Vec<String>,
}

pub fn match_columns(sheet: &Sheet, needs: &Needs, chosen: &ChosenColumns) -> Columns {
    let slots = 0..needs.slots.len();
    let fits = needs.slots.iter().map(|slot| sheet.headings.iter().map(|heading| fit(slot, heading)).collect());
    let mut matcher = Matcher {
        sheet,
        needs,
        chosen,
        fits: fits.collect(),
        of_slot: slots.clone().map(|slot| chosen.of_slot.get(&slot).copied().flatten()).collect(),
        doubts: BTreeMap::new(),
    };
    [Fit::Name, Fit::Label, Fit::WithoutUnit, Fit::AfterGroup].into_iter().for_each(|fit| matcher.assign(fit));
    slots.for_each(|slot| matcher.check(slot));
    let doubt = |(slot, text): (&usize, &String)| Doubt {
        text: text.clone(),
        about: DoubtKind::Column(needs.slots[*slot].name.clone()),
    };
    let doubts = matcher.doubts.iter().map(doubt).chain(matcher.clicked_columns()).collect();
    Columns { doubts, notes: matcher.notes(), of_slot: matcher.of_slot }
}

/// Whether a heading is the name or a label of one of the parameters.
pub fn names_a_slot(needs: &Needs, heading: &str) -> bool {
    needs.slots.iter().any(|slot| fit(slot, heading).is_some_and(|fit| fit <= Fit::Label))
}

struct Matcher<'a> {
    sheet: &'a Sheet,
    needs: &'a Needs,
    chosen: &'a ChosenColumns,
    /// By slot and column.
    fits: Vec<Vec<Option<Fit>>>,
    of_slot: Vec<Option<usize>>,
    /// By slot.
    doubts: BTreeMap<usize, String>,
}

impl Matcher<'_> {
    fn unused(&self) -> impl Iterator<Item = usize> {
        let is_unused =
            |column: &usize| !self.of_slot.contains(&Some(*column)) && !self.chosen.ignored.contains(column);
        (0..self.sheet.header.len()).filter(is_unused)
    }

    fn listed(&self, columns: impl IntoIterator<Item = usize>) -> String {
        columns.into_iter().map(|column| self.sheet.header[column].as_str()).collect::<Vec<_>>().join(", ")
    }

    /// Pairs the slots and columns that are still free and fit in this way, where neither has a rival.
    fn assign(&mut self, fit: Fit) {
        let is_open = |slot: &usize| {
            self.of_slot[*slot].is_none() && !self.chosen.of_slot.contains_key(slot) && !self.doubts.contains_key(slot)
        };
        let fitting = |slot: usize| self.unused().filter(|column| self.fits[slot][*column] == Some(fit)).collect();
        let open: Vec<(usize, Vec<usize>)> =
            (0..self.of_slot.len()).filter(is_open).map(|slot| (slot, fitting(slot))).collect();
        for (slot, columns) in &open {
            let name = &self.needs.slots[*slot].name;
            let Some(column) = columns.first() else { continue };
            let rivals = open.iter().filter(|(_, columns)| columns.contains(column));
            let rivals: Vec<_> = rivals.map(|(slot, _)| self.needs.slots[*slot].name.as_str()).collect();
            let doubt = if columns.len() > 1 {
                t!("rows-column-twice", name = name, columns = self.listed(columns.iter().copied()))
            } else if rivals.len() > 1 {
                t!("rows-column-shared", name = name, column = self.listed([*column]), parameters = rivals.join(", "))
            } else {
                self.of_slot[*slot] = Some(*column);
                continue;
            };
            self.doubts.insert(*slot, doubt);
        }
    }

    /// Doubts a slot that has no column, or a second one that nothing else has taken.
    fn check(&mut self, index: usize) {
        let (slot, is_chosen) = (&self.needs.slots[index], self.chosen.of_slot.contains_key(&index));
        let is_second = |column: &usize| self.fits[index][*column].is_some_and(|fit| fit <= Fit::WithoutUnit);
        let doubt = match (self.of_slot[index], &slot.value) {
            (Some(column), _) => self
                .unused()
                .find(is_second)
                .filter(|_| !is_chosen)
                .map(|second| t!("rows-column-twice", name = &slot.name, columns = self.listed([column, second]))),
            (None, _) if slot.is_sign_in => None,
            (None, None) => Some(t!("rows-no-value", name = &slot.name, columns = self.sheet.header.join(", "))),
            (None, Some(_)) if slot.is_given || is_chosen => None,
            (None, Some(_)) if slot.form == FieldForm::Toggle && self.unused().next().is_none() => None,
            (None, Some(value)) => {
                Some(t!("rows-no-column", name = &slot.name, value = value, columns = self.sheet.header.join(", ")))
            }
        };
        if let Some(doubt) = doubt {
            self.doubts.entry(index).or_insert(doubt);
        }
    }

    /// The unused columns that name a control which every row would get.
    fn clicked_columns(&self) -> impl Iterator<Item = Doubt> {
        let mut clicked: BTreeMap<_, _> = self.needs.clicked.iter().map(|name| (folded(name), name)).collect();
        clicked.remove("");
        self.unused().filter_map(move |column| {
            let name = &self.sheet.header[column];
            let mut texts = std::iter::once(name).chain(self.sheet.rows.iter().map(|row| &row.cells[column].text));
            let control = texts.find_map(|text| clicked.get(&folded(text)))?;
            let text = t!("rows-column-clicked", column = name, control = *control);
            Some(Doubt { text, about: DoubtKind::UnusedColumn(name.clone()) })
        })
    }

    fn notes(&self) -> Vec<String> {
        let (mut notes, mut fixed) = (Vec::new(), Vec::new());
        for (index, (slot, column)) in self.needs.slots.iter().zip(&self.of_slot).enumerate() {
            let is_chosen = self.chosen.of_slot.contains_key(&index);
            match *column {
                None if slot.is_sign_in || self.doubts.contains_key(&index) => {}
                None => fixed.push(slot.name.as_str()),
                Some(_) if is_chosen => {}
                Some(column) if slot.is_given => {
                    notes.push(t!("rows-column-over-value", column = self.listed([column]), name = &slot.name));
                }
                Some(column) if self.fits[index][column] > Some(Fit::Label) => {
                    notes.push(t!("rows-column-taken", column = self.listed([column]), name = &slot.name));
                }
                Some(_) => {}
            }
        }
        notes.extend((!fixed.is_empty()).then(|| t!("rows-fixed", parameters = fixed.join(", "))));
        notes.extend(self.unused().next().map(|_| t!("rows-unused", columns = self.listed(self.unused()))));
        notes
    }
}

fn fit(slot: &Slot, heading: &str) -> Option<Fit> {
    let whole = folded(heading);
    if whole.is_empty() {
        return None;
    }
    let names = || std::iter::once(&slot.name).chain(&slot.labels);
    let is_named = |text: &str| !text.is_empty() && names().any(|name| folded(name) == text);
    let for_sign_in = without_sign_in(&whole);
    if slot.is_sign_in {
        let own = |name: &String| without_sign_in(&folded(name)).unwrap_or_else(|| folded(name));
        // A column called only Login is as likely to hold the logins of the people who are added.
        return for_sign_in.filter(|rest| !rest.is_empty() && names().any(|it| own(it) == *rest)).map(|_| Fit::Label);
    }
    let (labels, units): (Vec<_>, Vec<_>) = slot.labels.iter().filter_map(|label| split_unit(label)).unzip();
    let bare = match split_unit(heading) {
        // Pounds do not go into a field for kilograms, nor dollars into one for euros.
        Some((_, unit)) if !units.is_empty() && !units.contains(&unit) => return None,
        Some((bare, _)) => names::words(&bare),
        None => names::words(heading),
    };
    if is_named(&whole) {
        return Some(if folded(&slot.name) == whole { Fit::Name } else { Fit::Label });
    }
    let is_bare_name = |words: &[String]| {
        let text = words.concat();
        is_named(&text) || !text.is_empty() && labels.iter().any(|label| folded(label) == text)
    };
    if is_bare_name(&bare) {
        return Some(Fit::WithoutUnit);
    }
    let follows_group = for_sign_in.is_none() && (1..bare.len()).any(|start| is_bare_name(&bare[start..]));
    follows_group.then_some(Fit::AfterGroup)
}

/// The rest of a folded name that speaks of signing in.
fn without_sign_in(name: &str) -> Option<String> {
    SIGN_IN_WORDS.iter().find_map(|word| name.strip_prefix(word).or_else(|| name.strip_suffix(word))).map(String::from)
}
