//! Finds a control that a workflow recorded, by its role, name and surrounding text. It never falls back to a merely
//! similar control.

use crate::calendar::is_changing_word;
use crate::control::Control;
use crate::lookup::{Found, Hit};
use crate::snapshot::{LineKind, MarkedElement, Snapshot};
use crate::view::View;
use crate::{role, text};
use protocol::workflow::ElementLocator;

/// Splits text into lower-case words without surrounding punctuation. Each CJK character counts as a word.
fn words(text: &str) -> Vec<String> {
    let normalised = text::normalise(text);
    let spaced: String =
        normalised.chars().flat_map(|it| if it >= '\u{2e80}' { vec![' ', it, ' '] } else { vec![it] }).collect();
    let all = spaced.split_whitespace();
    let bare =
        all.clone().map(|word| word.trim_matches(|it: char| !it.is_alphanumeric())).filter(|word| !word.is_empty());
    // Punctuation is kept if the name has nothing else, like `+`.
    if bare.clone().next().is_some() { bare.map(str::to_owned).collect() } else { all.map(str::to_owned).collect() }
}

/// Whether `text` consists of exactly the pattern's words. In the pattern, `*` stands for any number of words.
pub fn matches_pattern(pattern: &str, text: &str) -> bool {
    let (spaced, text) = (format!(" {} ", pattern.replace(' ', "  ")), words(text));
    let mut pieces = spaced.split(" * ").map(words).collect::<Vec<_>>().into_iter();
    let Some(mut rest) = pieces.next().and_then(|first| text.strip_prefix(first.as_slice())) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        match rest.windows(piece.len()).position(|window| window == piece) {
            Some(at) => rest = &rest[at + piece.len()..],
            None => return false,
        }
    }
    rest.ends_with(&last)
}

/// Roles that count as the same when locating, because redesigns turn links into buttons and text boxes into lists.
#[derive(PartialEq)]
enum RoleGroup {
    Toggle,
    Field,
    Container,
    Clickable,
}

fn role_group(role: &str) -> RoleGroup {
    match role {
        _ if role::is_toggle(role) => RoleGroup::Toggle,
        _ if role::is_field(role) => RoleGroup::Field,
        "frame" | "pane" => RoleGroup::Container,
        _ => RoleGroup::Clickable,
    }
}

/// Keeps only the candidates for which `better` is true, unless that would leave none.
fn prefer(found: &mut Vec<Hit>, better: impl Fn(Hit) -> bool) {
    if found.iter().any(|hit| better(*hit)) {
        found.retain(|hit| better(*hit));
    }
}

/// The hit at a place such as `2`, `last` or `2 of 3`. The last of those holds only while there are three.
fn nth(found: &[Hit], place: &str) -> Found {
    let (number, count) =
        place.split_once(" of ").map_or((place, None), |(number, count)| (number, count.parse().ok()));
    let index = if number == "last" { Some(found.len()) } else { number.trim().parse::<usize>().ok() };
    match count {
        Some(count) if found.len() > count => found.to_vec().into(),
        Some(count) if found.len() < count => Found::Nothing,
        _ => index.and_then(|index| found.get(index.checked_sub(1)?)).map_or(Found::Nothing, |hit| Found::One(*hit)),
    }
}

impl View<'_> {
    fn controls_named(&self, locator: &ElementLocator, name_of: fn(&Control) -> &str) -> Vec<Hit> {
        let wanted = words(&locator.name);
        let controls = self.snapshot.controls.iter().enumerate();
        controls
            .filter(|(_, control)| role_group(control.role) == role_group(&locator.role))
            .filter(|(_, control)| name_of(control) == locator.name || words(name_of(control)) == wanted)
            .map(|(index, _)| Hit::Control(index))
            .collect()
    }

    /// Whether the name alone is not enough to find the element again: it has duplicates now, or it is a control in a
    /// row and would have them if there were more rows.
    pub fn needs_context(&self, hit: Hit, context: &str) -> bool {
        let snapshot = self.snapshot;
        let own = match hit {
            Hit::Control(index) => snapshot.controls.get(index),
            Hit::Marked(index) => {
                let own = snapshot.marked.get(index).filter(|own| own.control.is_none());
                let is_twin =
                    |other: &&MarkedElement| own.is_some_and(|own| (&own.text, &own.tag) == (&other.text, &other.tag));
                return snapshot.marked.iter().filter(is_twin).nth(1).is_some();
            }
        };
        let Some((own, name)) = own.map(|own| (own, own.identifying_name())) else { return false };
        let mut duplicates = snapshot.controls.iter().filter(|it| it.identifying_name() == name && it.role == own.role);
        let row = snapshot.row_around(own.lines.start);
        let is_in_row = snapshot.line_of(own).is_some_and(|line| matches!(line.kind, LineKind::Row { .. }))
            || snapshot.blocks_around(own.block).any(|block| block.role == "listitem" && block.lines == row);
        let says_more = (own.name_is_guessed || context.contains(own.shown_text())) && !context.starts_with(name);
        duplicates.nth(1).is_some() || (is_in_row && says_more && role_group(own.role) != RoleGroup::Field)
    }

    /// A workflow may know a control by the label beside it, or by the placeholder or the guess that the label replaces.
    pub fn by_locator(&self, locator: &ElementLocator) -> Found {
        let by = |name_of| self.narrow(locator, self.controls_named(locator, name_of));
        match by(Control::identifying_name) {
            found @ Found::One(_) => found,
            found => Some(by(Control::unlabelled_name)).filter(|other| *other != Found::Nothing).unwrap_or(found),
        }
    }

    /// The locator's control within the open modal, provided that the task goes on there: the modal has what `next` is
    /// for, and the page behind it has not. A newsletter's popup with an Email of its own is not such a modal.
    pub fn by_locator_in_modal(&self, locator: &ElementLocator, next: &ElementLocator) -> Found {
        let is_in_front = |hit: &Hit| !self.is_covered(self.hit_line(*hit));
        let [mut own, following] = [locator, next].map(|it| self.controls_named(it, Control::identifying_name));
        let goes_on_there = !following.is_empty() && following.iter().all(is_in_front);
        own.retain(|hit| self.snapshot.has_modal() && goes_on_there && is_in_front(hit));
        self.narrow(locator, own)
    }

    /// Like [`Self::by_locator`], for an element that was no control. The capture must have marked those that hold text.
    pub fn text_by_locator(&self, locator: &ElementLocator) -> Found {
        let mut found = self.by_text(&locator.name, None).hits().to_vec();
        found.retain(|&hit| self.identify(hit).is_some_and(|(.., it)| matches_pattern(&locator.name, &it.name)));
        self.narrow(locator, found)
    }

    fn narrow(&self, locator: &ElementLocator, mut found: Vec<Hit>) -> Found {
        let snapshot = self.snapshot;
        let record = |hit| self.identify(hit).map(|(.., record)| record).unwrap_or_default();
        let control = |hit| if let Hit::Control(index) = hit { snapshot.controls.get(index) } else { None };
        let loose_context = |hit| {
            let name = control(hit).map_or_else(|| record(hit).name, |control| control.unlabelled_name().to_owned());
            snapshot.loose_context(self.hit_line(hit), &name)
        };
        if !locator.near.is_empty() {
            let is_near = |hit| matches_pattern(&locator.near, &record(hit).context);
            match found.iter().any(|&hit| is_near(hit)) {
                true => found.retain(|&hit| is_near(hit)),
                false => found.retain(|&hit| {
                    let section =
                        if let Hit::Control(at) = hit { snapshot.label_and_section(at).1 } else { String::new() };
                    let row = snapshot.context_in_columns(self.hit_line(hit), &locator.columns);
                    [loose_context(hit), section].iter().chain(&row).any(|text| matches_pattern(&locator.near, text))
                }),
            }
        }
        prefer(&mut found, |hit| record(hit).frame_path == locator.frames);
        prefer(&mut found, |hit| record(hit).role == locator.role);
        if !locator.nth.is_empty() {
            found.retain(|&hit| control(hit).is_none_or(|control| !control.hidden));
            return nth(&found, &locator.nth);
        }
        prefer(&mut found, |hit| words(&record(hit).context) == words(&locator.context));
        prefer(&mut found, |hit| words(&loose_context(hit)) == words(&locator.context));
        prefer(&mut found, |hit| control(hit).is_some_and(|control| !control.hidden));
        found.into()
    }
}

impl Snapshot {
    /// Whether any line [says](says_line) `pattern`.
    pub fn has_line(&self, pattern: &str) -> bool {
        let (general, first) = (generalised(pattern), words(pattern).into_iter().find(|word| word.len() > 3));
        // Working out a line's words is slow, and most lines lack even the start of this one.
        let clue =
            first.filter(|word| word.is_ascii() && general.to_lowercase().contains(word) && !word.contains('\''));
        let may_fit = |text: &String| clue.as_ref().is_none_or(|clue| text.to_lowercase().contains(&clue[..3]));
        self.lines.iter().map(|line| self.plain_text(line)).filter(may_fit).any(|text| says_line(pattern, &text))
    }
}

/// As [`matches_pattern`]. Here `#` stands for one word that has a digit or names a day or a month, and the name of a
/// day or a month stands for any other.
pub fn says_line(pattern: &str, text: &str) -> bool {
    let has_fixed_number = pattern.contains(|it: char| it.is_ascii_digit()) && !pattern.contains('#');
    matches_pattern(pattern, text) || (!has_fixed_number && matches_pattern(&generalised(pattern), &generalised(text)))
}

/// Makes each run of numbers and dates a 0, and strips plural endings from the next word, so that "1 item" equals
/// "2 items".
fn generalised(text: &str) -> String {
    let changes = |word: &str| word == "#" || is_changing_word(word);
    let before = std::iter::once("").chain(text.split(' '));
    let words = text.split(' ').zip(before).filter_map(|(word, before)| match word {
        _ if changes(word) => (!changes(before)).then_some("0"),
        _ if changes(before) => Some(word.trim_end_matches(['s', 'x', 'e', 'i', 'y', '.', ','])),
        _ => Some(word),
    });
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::{matches_pattern, says_line};

    #[test]
    fn a_count_or_a_date_may_change_and_nothing_else() {
        assert!(says_line("# item left", "2 items left") && says_line("Found # entries.", "Found 1 entry."));
        assert!(!says_line("# item left", "2 items lost") && !says_line("# deleted", "2 delayed"));
        assert!(says_line("Saved on Thursday # December", "Saved on Friday 1 January"));
        assert!(says_line("Saved at # # #", "Saved at noon") && !says_line("Step 2 of 3", "Step 3 of 3"));
    }

    #[test]
    fn a_pattern_takes_whole_words_and_no_more_than_its_stars() {
        for (pattern, text, expected) in [
            ("Email *", "email:", true),
            ("Bob Edit", "Bob Junior Edit", false),
            ("* Row 1 *", "Open Row 12", false),
            ("* Row 1 *", "Row 1, Edit", true),
            ("Thanks * * order *", "Thanks, Ada! Order 7", true),
            ("Saved *", "Not saved", false),
            ("* 张三 *", "编辑张三的资料", true),
            ("+", "−", false),
        ] {
            assert_eq!(matches_pattern(pattern, text), expected, "{pattern} {text}");
        }
    }
}
