//! Decides which columns hold numbers, and what their points and commas mean. In doubt, a column stays as it is.

use super::look_alikes;
use super::notation::{Convention, DecimalMark, Numeral};
use protocol::documents::{NO_LANGUAGE, Table};

const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];
/// A note quotes no more of a cell.
const MAX_EXAMPLE_CHARS: usize = 30;

/// What became of a column.
pub enum Outcome {
    Text,
    /// Every cell with a digit is now a plain number. If the marks were exchanged, one cell before and after.
    Numbers(Option<(String, String)>),
    /// Left as it is, because this cell has two readings.
    Ambiguous(String),
    /// Left as it is, though most cells parse, because of this one.
    Kept(String),
}

impl Outcome {
    pub fn note(&self, table: &Table, column: usize) -> Option<String> {
        let name = table.header.get(column).map_or("", String::as_str);
        Some(match self {
            Self::Text | Self::Numbers(None) => return None,
            Self::Numbers(Some((before, after))) => {
                format!("In \"{name}\", {before} is read as {after}, and the rest alike.")
            }
            Self::Ambiguous(cell) => {
                let mark = if cell.contains(',') { "comma" } else { "point" };
                format!("In \"{name}\", the {mark} of {cell} may mark decimals or thousands. It is kept.")
            }
            Self::Kept(cell) => {
                let cell: String = cell.chars().take(MAX_EXAMPLE_CHARS).collect();
                format!("\"{name}\" is kept as text, as {cell:?} may not be a number.")
            }
        })
    }
}

/// What a column shows by itself.
enum Evidence {
    /// It does not hold numbers.
    Settled(Outcome),
    /// It has neither points nor commas.
    NoMarks,
    /// As `12.500` does, it parses with either mark.
    Either,
    Only(DecimalMark, Strength),
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Strength {
    /// `1.234.567`, which may also be an id.
    Groups,
    /// `12.05`, which may also be a date.
    Fraction,
    /// `1,234.5`.
    GroupsAndFraction,
}

/// Rewrites each column of numbers with a decimal point and no grouping. Returns an outcome for each column.
pub fn normalise(table: &mut Table, language: Option<&str>) -> Vec<Outcome> {
    let convention = Convention::of(language);
    let width = table.rows.iter().map(Vec::len).max().unwrap_or(0);
    let evidence: Vec<_> = (0..width).map(|index| Column { table, index, convention }.evidence()).collect();
    let strength_of = |mark| {
        let shows = |least| {
            evidence.iter().any(|it| matches!(it, Evidence::Only(own, strength) if *own == mark && *strength >= least))
        };
        [Strength::GroupsAndFraction, Strength::Fraction, Strength::Groups].into_iter().find(|least| shows(*least))
    };
    let context = Context { declared: convention.mark, shown: MARKS.map(strength_of) };
    let mut outcomes = Vec::new();
    for (index, evidence) in evidence.into_iter().enumerate() {
        let column = Column { table, index, convention };
        // Such a cell must read the same when the file is read again, whatever the other columns then say.
        let is_open = matches!(evidence, Evidence::Either);
        outcomes.push(match column.decide(evidence, &context) {
            Err(outcome) => outcome,
            Ok(mark) if language == Some(NO_LANGUAGE) && (is_open || !column.is_plain(mark)) => Outcome::Text,
            Ok(mark) => rewrite(table, index, mark, convention),
        });
    }
    outcomes
}

/// If the row `upper` has no numbers, its first cell that is directly above a number in `lower`.
pub fn text_above_number<'a>(upper: &'a [String], lower: &[String]) -> Option<&'a str> {
    let is_numeric = |cell: &str| MARKS.iter().any(|mark| Numeral::parse(cell, *mark, Convention::default()).is_some());
    let (text, _) = upper.iter().zip(lower).find(|(above, below)| !above.is_empty() && is_numeric(below))?;
    (!upper.iter().any(|cell| is_numeric(cell))).then_some(text)
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// What the language and the whole table say about the decimal mark.
struct Context {
    declared: Option<DecimalMark>,
    /// The strongest evidence for each of [`MARKS`].
    shown: [Option<Strength>; 2],
}

impl Context {
    /// The mark that nothing speaks against. Many pages declare a language that they are not in, so the table may
    /// overrule it.
    fn agreed_mark(&self) -> Option<DecimalMark> {
        let (mark, strength) = match self.shown {
            [None, None] => return self.declared,
            [Some(strength), None] => (DecimalMark::Point, strength),
            [None, Some(strength)] => (DecimalMark::Comma, strength),
            [Some(_), Some(_)] => return None,
        };
        let needed = match self.declared {
            Some(declared) if declared == mark => Strength::Groups,
            None => Strength::Fraction,
            Some(_) => Strength::GroupsAndFraction,
        };
        (strength >= needed).then_some(mark)
    }
}

struct Column<'a> {
    table: &'a Table,
    index: usize,
    convention: Convention,
}

impl<'a> Column<'a> {
    fn filled(&self) -> impl Iterator<Item = &'a str> {
        self.table.rows.iter().filter_map(|row| row.get(self.index)).map(String::as_str).filter(|it| !it.is_empty())
    }

    /// Cells such as `n/a` stay text, and have no say.
    fn cells(&self) -> impl Iterator<Item = &'a str> {
        self.filled().filter(|cell| has_digit(cell))
    }

    fn numerals(&self, mark: DecimalMark) -> Option<Vec<Numeral<'a>>> {
        self.cells().map(|cell| Numeral::parse(cell, mark, self.convention)).collect()
    }

    fn is_plain(&self, mark: DecimalMark) -> bool {
        self.cells().all(|cell| Numeral::parse(cell, mark, self.convention).is_some_and(|it| it.plain() == cell))
    }

    /// A cell that is more than digits, if there is one.
    fn example(&self) -> Option<String> {
        let with_mark = self.cells().find(|cell| cell.contains(['.', ',']));
        with_mark.or_else(|| self.cells().find(|cell| cell.contains(' '))).map(String::from)
    }

    fn kept(&self) -> Outcome {
        self.example().map_or(Outcome::Text, Outcome::Kept)
    }

    fn evidence(&self) -> Evidence {
        let parses = |cell: &&str| MARKS.iter().any(|mark| Numeral::parse(cell, *mark, self.convention).is_some());
        let count = self.cells().filter(parses).count();
        if count == 0 || 2 * count < self.filled().count() && count < self.cells().count() {
            return Evidence::Settled(Outcome::Text);
        }
        // One postcode such as 01234 keeps its whole column as text, so that 90210 sorts with it.
        if let Some(other) = self.cells().find(|cell| !parses(cell)) {
            return Evidence::Settled(Outcome::Kept(other.into()));
        }
        let (mark, numerals) = match MARKS.map(|mark| self.numerals(mark)) {
            [None, None] => return Evidence::Settled(self.kept()),
            [Some(_), Some(_)] if self.cells().any(|cell| cell.contains(['.', ','])) => return Evidence::Either,
            [Some(_), Some(_)] => return Evidence::NoMarks,
            [Some(numerals), None] => (DecimalMark::Point, numerals),
            [None, Some(numerals)] => (DecimalMark::Comma, numerals),
        };
        if self.is_something_else(&numerals) {
            return Evidence::Settled(self.kept());
        }
        let strength = match (numerals.iter().any(|it| it.fraction.is_some()), numerals.iter().any(has_both_parts)) {
            (_, true) => Strength::GroupsAndFraction,
            (true, false) => Strength::Fraction,
            (false, false) => Strength::Groups,
        };
        Evidence::Only(mark, strength)
    }

    fn is_something_else(&self, numerals: &[Numeral]) -> bool {
        look_alikes::is_something_else(self.table.header.get(self.index).map_or("", String::as_str), numerals)
    }

    /// The mark to read the column with, or why it is left alone.
    fn decide(&self, evidence: Evidence, context: &Context) -> Result<DecimalMark, Outcome> {
        let ambiguous = || Outcome::Ambiguous(self.example().unwrap_or_default());
        let agreed = context.agreed_mark();
        let mark = match evidence {
            Evidence::Settled(outcome) => return Err(outcome),
            Evidence::Only(mark, strength) => {
                let is_credible = match (strength, context.declared) {
                    (Strength::GroupsAndFraction, _) | (Strength::Fraction, None) => true,
                    (Strength::Groups, None) => mark == DecimalMark::Point,
                    (_, Some(declared)) => declared == mark,
                };
                return if is_credible || agreed == Some(mark) { Ok(mark) } else { Err(self.kept()) };
            }
            // Spaces also group telephone numbers. Where decimals follow a point, they seldom group amounts.
            Evidence::NoMarks if agreed != Some(DecimalMark::Comma) && self.cells().any(|it| it.contains(' ')) => {
                return Err(self.kept());
            }
            Evidence::NoMarks => DecimalMark::Point,
            Evidence::Either => agreed.ok_or_else(ambiguous)?,
        };
        let numerals = self.numerals(mark).unwrap_or_default();
        // `12.500` beside `950` is padded with zeros where the other is not, so its mark may not be a decimal one.
        let is_padded = |it: &Numeral| it.fraction.is_some_and(|digits| digits.ends_with('0'));
        if numerals.iter().any(is_padded) && numerals.iter().any(|it| it.fraction.is_none() && it.whole != "0") {
            Err(ambiguous())
        } else if self.is_something_else(&numerals) {
            Err(self.kept())
        } else {
            Ok(mark)
        }
    }
}

fn has_both_parts(numeral: &Numeral) -> bool {
    numeral.separator.is_some() && numeral.fraction.is_some()
}

fn rewrite(table: &mut Table, column: usize, mark: DecimalMark, convention: Convention) -> Outcome {
    let mut example = None;
    for cell in table.rows.iter_mut().filter_map(|row| row.get_mut(column)) {
        let Some(plain) = Numeral::parse(cell, mark, convention).map(|numeral| numeral.plain()) else { continue };
        if example.is_none() && mark == DecimalMark::Comma && cell.contains(['.', ',']) {
            example = Some((cell.clone(), plain.clone()));
        }
        *cell = plain;
    }
    Outcome::Numbers(example)
}
