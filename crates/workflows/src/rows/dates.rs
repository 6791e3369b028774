//! Reads dates and times as people write them, into the forms that HTML's fields take.

use super::names::{is_among, simplified};
use chrono::{NaiveDate, NaiveTime};
use protocol::rows::DateOrder;
use protocol::workflow::FieldForm;

/// In English, French, German, Spanish, Italian, Portuguese and Dutch, simplified. Any three letters or more that
/// begin the names of one month alone stand for it.
const MONTHS: [&str; 12] = [
    "january janvier januar janner enero gennaio janeiro januari",
    "february fevrier februar febrero febbraio fevereiro februari",
    "march mars marz maerz mrz marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december decembre dezember diciembre dicembre dezembro",
];
/// Words that add nothing to a date: what joins its parts or leads to its time, and the days of the week.
const FILLERS: &str = "t at a um of de del le st nd rd th er 年 月 日 号 monday tuesday wednesday thursday friday \
    saturday sunday mon tue wed thu fri sat sun lundi mardi mercredi jeudi vendredi samedi dimanche montag dienstag \
    mittwoch donnerstag freitag samstag sonntag";
/// A year of two digits below this is in the 2000s, as in Windows.
const CENTURY_PIVOT: u32 = 50;

pub struct Reading {
    pub value: String,
    pub has_short_year: bool,
}

/// `order` matters only where the text has a day and a month in figures, before its year.
pub fn read(text: &str, form: FieldForm, order: DateOrder) -> Option<Reading> {
    let text = simplified(text);
    if form == FieldForm::Time
        && let Some(value) = time(&text)
    {
        return Some(Reading { value, has_short_year: false });
    }
    let (day, clock) = match text.split_once(':') {
        Some((before, _)) => {
            let (day, clock) = text.split_at(before.trim_end_matches(|it: char| it.is_ascii_digit()).len());
            (day, Some(time(clock)?))
        }
        None => (text.as_str(), None),
    };
    let Date { year, month, day, has_short_year } = date(day, order)?;
    let whole = || Some(format!("{year:04}-{month:02}-{:02}", day?));
    let value = match form {
        FieldForm::Date => whole()?,
        FieldForm::DateTime => format!("{}T{}", whole()?, clock.as_deref().unwrap_or("00:00")),
        FieldForm::Month => format!("{year:04}-{month:02}"),
        FieldForm::Time => clock?,
        FieldForm::Text | FieldForm::Number | FieldForm::Toggle => return None,
    };
    Some(Reading { value, has_short_year: has_short_year && form != FieldForm::Time })
}

struct Date {
    year: u32,
    month: u32,
    day: Option<u32>,
    has_short_year: bool,
}

fn date(text: &str, order: DateOrder) -> Option<Date> {
    let runs = |is_part: fn(char) -> bool| text.split(move |it| !is_part(it)).filter(|run| !run.is_empty());
    let figures: Vec<_> = runs(|it| it.is_ascii_digit()).collect();
    let names = runs(char::is_alphabetic).filter(|word| !is_among(FILLERS, word));
    let named = names.map(month_named).collect::<Option<Vec<_>>>()?;
    let short = |digits: &str| digits.parse::<u32>().ok().filter(|_| digits.len() <= 2);
    let (year, month, day) = match (&named[..], &figures[..]) {
        (&[month], &[year]) => (year, month, None),
        (&[month], &[year, day]) if year.len() == 4 => (year, month, Some(day)),
        (&[month], &[day, year]) => (year, month, Some(day)),
        ([], &[all]) if all.len() == 8 => (&all[..4], short(&all[4..6])?, Some(&all[6..])),
        ([], &[year, month] | &[month, year]) if year.len() == 4 => (year, short(month)?, None),
        ([], &[year, month, day]) if year.len() == 4 || text.contains('年') => (year, short(month)?, Some(day)),
        ([], &[day, month, year]) if order == DateOrder::DayFirst => (year, short(month)?, Some(day)),
        ([], &[month, day, year]) => (year, short(month)?, Some(day)),
        _ => return None,
    };
    let has_short_year = year.len() == 2;
    let year = match (year.len(), year.parse().ok()?) {
        (2, year @ ..CENTURY_PIVOT) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year @ 1..) => year,
        _ => return None,
    };
    let day = day.map_or(Some(None), |day| short(day).map(Some))?;
    NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day.unwrap_or(1))?;
    Some(Date { year, month, day, has_short_year })
}

fn month_named(word: &str) -> Option<u32> {
    let mut months = (1..).zip(MONTHS).filter(|(_, names)| names.split(' ').any(|name| name.starts_with(word)));
    months.next().filter(|_| word.len() >= 3 && months.next().is_none()).map(|(month, _)| month)
}

/// One with a time zone is not read, as the field's own zone is unknown.
fn time(text: &str) -> Option<String> {
    let text = text.split_whitespace().collect::<String>().replace("a.m.", "am").replace("p.m.", "pm");
    let half = [("am", 0), ("pm", 12)].into_iter().find_map(|(name, hours)| Some((text.strip_suffix(name)?, hours)));
    let clock = half.map_or(text.trim_end_matches("uhr"), |(clock, _)| clock);
    // A bare number could be a count of anything.
    if half.is_none() && !clock.contains([':', 'h']) {
        return None;
    }
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let number = |(index, part): (usize, &str)| {
        part.parse::<u32>().ok().filter(|_| is_digits(part) && (part.len() == 2 || index == 0))
    };
    let parts = clock.trim_end_matches('h').split([':', 'h']).enumerate().map(number).collect::<Option<Vec<_>>>()?;
    let (hour, minute, second) = match parts[..] {
        [hour] if fraction.is_empty() => (hour, 0, 0),
        [hour, minute] if fraction.is_empty() => (hour, minute, 0),
        [hour, minute, second] if is_digits(fraction) => (hour, minute, second),
        _ => return None,
    };
    let hour = half.map_or(Some(hour), |(_, added)| (1..=12).contains(&hour).then_some(hour % 12 + added))?;
    NaiveTime::from_hms_opt(hour, minute, second)?;
    Some(if second == 0 { format!("{hour:02}:{minute:02}") } else { format!("{hour:02}:{minute:02}:{second:02}") })
}
