//! What a page states of how many rows a listing has, and of which of them it shows.

use super::scan;
use super::words_around::{Token, WordsAround, is_in_pager};
use crate::role;

const UP_TO: &str = "- to through à a al bis tot 至 到";
const OUT_OF: &str = "of / sur von de di van z из 共";
/// Before a total, these show that it is a guess or a lower bound.
const ROUGHLY: &str = "more over least about around approx approximately plus environ moins mehr über etwa ca \
    mindestens más mais aproximadamente circa oltre meer ongeveer более около 约";
const PAGE: &str = "page seite página pagina strona страница 第";
const STEP: &str = "step étape schritt paso stap 步骤";
const SHOWING: &str = "showing displaying viewing viewed loaded affichage zeige mostrando";
/// What a number counts if it is a listing's total.
const ROWS: &str = "results items rows entries records products users orders customers posts articles matches listings \
    résultats éléments lignes produits entrées utilisateurs ergebnisse einträge treffer artikel zeilen produkte \
    resultados registros elementos productos 条 项 条记录 条结果 个结果 项结果";
/// Before or after a count, these show that it is no total.
const NO_TOTAL_AFTER: &str = "top last first latest show next previous max maximum - to";
const NO_TOTAL_BEFORE: &str = "per par pro por / selected in 页";
/// A count near fewer rows than this may be of something else, such as the pieces in a basket.
const MIN_ROWS_FOR_A_COUNT: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stated {
    pub total: Option<usize>,
    /// The total is surely that of all pages. A bare "50 results" may count only those on this one.
    pub is_exact: bool,
    /// From "51 to 100 of 120": the places of the first and the last row shown, from 1.
    pub shown: Option<(usize, usize)>,
    /// From "Page 2 of 3".
    pub page: Option<(usize, usize)>,
    /// It says "Step 2 of 3", so its Next is a wizard's.
    pub is_a_step: bool,
}

impl Stated {
    pub(super) fn in_words(words: &WordsAround, rows: usize) -> Self {
        let (mut stated, tokens) = (Self::default(), words.tokens.as_slice());
        let mut counts = Vec::new();
        for at in 0..tokens.len() {
            let (before, rest) =
                (at.checked_sub(1).and_then(|it| tokens.get(it)), tokens.get(at..).unwrap_or_default());
            let follows = |words: &str| before.is_some_and(|it| it.is_one_of(words));
            let Some((token, number)) = rest.first().and_then(|it| Some((it, it.number()?))) else { continue };
            if let [_, up_to, last, after @ ..] = rest
                && up_to.is_one_of(UP_TO)
                && let Some((last, (total, _))) = last.number().zip(out_of(after))
                && (number..=total).contains(&last)
                && stated.shown.is_none()
            {
                (stated.total, stated.is_exact, stated.shown) = (Some(total), !is_rough(after), Some((number, last)));
            } else if let Some((total, after)) = out_of(rest.get(1..).unwrap_or_default()).filter(|it| it.0 >= number) {
                let counts_rows = follows(SHOWING) || after.into_iter().chain(rest.get(1)).any(|it| it.is_one_of(ROWS));
                let is_selection = rest.iter().take(6).any(|it| it.is_one_of("selected"));
                stated.is_a_step |= follows(STEP);
                let is_exact = !is_rough(rest.get(1..).unwrap_or_default());
                stated.page =
                    stated.page.or((follows(PAGE) && (is_exact || number < total)).then_some((number, total)));
                if counts_rows && !is_selection && !follows(UP_TO) && !follows(PAGE) && stated.total.is_none() {
                    (stated.total, stated.is_exact) = (Some(total), is_exact);
                }
            } else if !follows(NO_TOTAL_AFTER) && is_a_count(token, number, rest, rows) {
                counts.push(number);
            }
        }
        // Of "12 results (5000 total)", the smaller is meant.
        stated.total = stated.total.or(counts.into_iter().filter(|count| *count >= rows).min());
        stated
    }

    /// For a total from the markup. One that the page spells out for people is trusted more.
    pub(super) fn set_exact_total(&mut self, total: usize) {
        if !self.is_exact {
            // Some grids count only the rows of their present page.
            self.total = self.total.max(Some(total));
        }
    }

    /// Whether it says that rows follow those shown. `None` if it does not say.
    pub fn has_more(&self) -> Option<bool> {
        let by_rows = self.shown.zip(self.total).map(|((_, last), total)| last < total);
        by_rows.filter(|has_more| *has_more || self.is_exact).or(self.page.map(|(page, pages)| page < pages))
    }

    /// Whether it says that rows come before those shown. `None` if it does not say.
    pub fn has_earlier(&self) -> Option<bool> {
        self.shown.or(self.page).map(|(first, _)| first > 1)
    }
}

/// The number in "of 120" or "rows of about 120" at the start, and the token after it.
fn out_of<'a, 't>(tokens: &'a [Token<'t>]) -> Option<(usize, Option<&'a Token<'t>>)> {
    let words = tokens.iter().take(4).position(|token| token.number().is_some())?;
    let says_of = tokens.iter().take(words).any(|token| token.is_one_of(OUT_OF));
    Some((tokens.get(words)?.number().filter(|_| says_of)?, tokens.get(words + 1)))
}

/// Whether the total that [`out_of`] finds is one such as "more than 10" or "10+", past which rows may go on.
fn is_rough(tokens: &[Token]) -> bool {
    let has_plus = |text: &str| text.split('+').rev().skip(1).any(|it| it.ends_with(|it: char| it.is_ascii_digit()));
    tokens.iter().take_while(|it| it.number().is_none()).any(|it| it.is_one_of(ROUGHLY))
        || tokens.iter().find(|it| it.number().is_some()).and_then(|it| it.node.text()).is_some_and(has_plus)
}

/// Whether `rest` begins with a count of rows, such as "5000 users".
fn is_a_count(token: &Token, number: usize, rest: &[Token], rows: usize) -> bool {
    let Some(noun) = rest.get(1).filter(|noun| noun.number().is_none()) else { return false };
    let is_in = |roles: &[&str]| scan::self_and_ancestors(token.node).take(4).any(|it| roles.contains(&role::of(it)));
    let may_be_a_year = (1900..2100).contains(&number) && is_in(&["heading"]);
    // A pager's own text may call its rows anything.
    let is_pagers_own =
        is_in_pager(token.node) && noun.node.index == token.node.index && !noun.is_one_of("pages page 页");
    !is_in(&["link", "button", "option", "tab", "combobox"])
        && !rest.iter().skip(1).take(2).any(|it| it.is_one_of(NO_TOTAL_BEFORE))
        && (is_pagers_own || (noun.is_one_of(ROWS) && rows >= MIN_ROWS_FOR_A_COUNT && !may_be_a_year))
}
