//! Makes what was seen once fit other runs: how to find a control or a value again, and what a step should bring about.

use super::calls::Call;
use crate::template::placeholder;
use crate::tone::{self, Tone};
use protocol::capture::MASK;
use protocol::target::TargetRecord;
use protocol::workflow::{ElementLocator, Expectation, MessageStyle, ParameterValues, ValueLocator, ValuePlace};
use tools::StepKind;
use view::{is_changing_word, matches_pattern};

const MAX_SENDS: usize = 3;
/// Of the words on each side of a value, so many are kept.
const MAX_WORDS_AROUND: usize = 4;

/// The values that a text has as whole words, the longest first.
fn within<'a>(text: &str, values: &'a ParameterValues) -> Vec<(&'a String, &'a String)> {
    let mut found: Vec<_> = values.iter().filter(|(_, value)| matches_pattern(&format!("* {value} *"), text)).collect();
    found.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
    found
}

/// The text in lower case with a placeholder for the longest value in it, if it has one.
pub fn marked(text: &str, values: &ParameterValues) -> Option<String> {
    let lower = text.to_lowercase();
    within(text, values).into_iter().find_map(|(name, value)| {
        let (before, after) = lower.split_once(&value.to_lowercase())?;
        Some([before, &placeholder(name), after].concat())
    })
}

/// How to find the control again. If its name or row has one of the values, that becomes a placeholder, so that a replay
/// picks the row with its own value.
pub fn locator_for(record: &TargetRecord, values: &ParameterValues) -> ElementLocator {
    let is_field = record.role.ends_with("box") && record.role != "checkbox";
    // If a button's whole name equals a value, that is taken for a coincidence.
    let is_chance = |name: &String| record.role == "button" && name.starts_with("{{") && name.ends_with("}}");
    let in_name = marked(&record.name, values).filter(|name| !is_field && !is_chance(name));
    let name = in_name.clone().unwrap_or_else(|| record.name.clone());
    let (details, mut nth) = (&record.details, String::new());
    let near = match within(&record.context, values).first() {
        _ if !record.needs_context || in_name.is_some() => String::new(),
        _ if details.has_exact_twin && !details.has_own_section => {
            nth = format!("{} of {}", details.twins.0 + 1, details.twins.0 + details.twins.1 + 1);
            String::new()
        }
        _ if details.has_exact_twin => details.section.replace('*', ""),
        Some((name, value)) if matches_pattern(&format!("{value} *"), &record.context) => {
            format!("{} *", placeholder(name))
        }
        Some((name, _)) => format!("* {} *", placeholder(name)),
        None => record.context.replace('*', ""),
    };
    let is_plain = near.is_empty() && nth.is_empty() && in_name.is_none();
    let context = if is_plain { record.context.clone() } else { String::new() };
    let depends_on_columns = !(near.is_empty() || near.starts_with('*') || details.has_exact_twin);
    let columns = if depends_on_columns { details.columns.clone() } else { Vec::new() };
    ElementLocator { role: record.role.clone(), name, near, columns, context, frames: record.frame_path.clone(), nth }
}

/// With a placeholder for one of the values, and `#` for the numbers and dates.
fn general(text: &str, values: &ParameterValues) -> String {
    let text = marked(text, values).unwrap_or_else(|| text.to_owned());
    let word =
        |word: &str| if is_changing_word(word) && !word.contains("{{") { "#".to_owned() } else { word.to_owned() };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// How to find a value again. Its row or its heading is known by one of `values` if it can be, so that a replay never
/// takes what belongs to another item.
pub fn place_for(value: &str, place: &ValuePlace, values: &ParameterValues) -> ValueLocator {
    let (before, after) = (general(&place.before, values), general(&place.after, values));
    let before = match before.rmatch_indices(' ').filter(|(at, _)| !before[..*at].ends_with('#')).nth(MAX_WORDS_AROUND)
    {
        Some((at, _)) if !before[..at].contains("{{") => format!("*{}", &before[at..]),
        _ => before,
    };
    let after = match after.match_indices(' ').nth(MAX_WORDS_AROUND) {
        Some((at, _)) if !after[at..].contains("{{") => format!("{} *", &after[..at]),
        _ => after,
    };
    let is_number = value.contains(char::is_numeric) && !value.contains(char::is_alphabetic);
    let text = [before.as_str(), if is_number { view::NUMBER_VALUE } else { view::ANY_VALUE }, &after].concat();
    // The columns `Q1` and `Q2` must not become one pattern.
    let label = match place.in_table {
        Some(_) => marked(&place.label, values).unwrap_or_else(|| place.label.clone()),
        None => general(&place.label, values),
    };

    // What else a cell or a heading says of the item differs from one item to the next.
    let key_in = |text: &str| {
        let marked = marked(text, values)?;
        let (start, end) = (marked.find("{{")?, marked.rfind("}}")? + 2);
        Some(
            [if start > 0 { "* " } else { "" }, &marked[start..end], if end < marked.len() { " *" } else { "" }]
                .concat(),
        )
    };
    let keyed = place.row.iter().filter_map(|(label, cell)| Some((label.clone(), key_in(cell)?)));
    let by_value = keyed.min_by_key(|(_, key)| key.contains('*'));
    let is_keyed = by_value.is_some() || format!("{label}{text}").contains("{{");
    let in_heading = place.headings.iter().find_map(|heading| key_in(heading)).filter(|_| !is_keyed);
    let needs_key = place.has_twins && !is_keyed;
    let is_lasting =
        |(_, cell): &&(String, String)| cell.contains(char::is_alphabetic) && !cell.split(' ').any(is_changing_word);
    let by_words = place.row.iter().find(is_lasting).or(place.row.first()).filter(|_| needs_key).cloned();
    let (row_label, row) = by_value.or(by_words).unwrap_or_default();
    let by_section = place.headings.first().filter(|_| needs_key && row.is_empty()).map(|it| general(it, values));
    ValueLocator {
        label,
        text: if text == view::ANY_VALUE { String::new() } else { text },
        row,
        row_label,
        under: in_heading.or(by_section).unwrap_or_default(),
        decimal_mark: place.decimal_mark,
    }
}

/// With `*` for whatever came from a value or was masked, and `#` for whatever else changes.
fn starred(text: &str, between: &str, values: &ParameterValues) -> String {
    let words =
        |text: &str| text.to_lowercase().split(|it: char| !it.is_alphanumeric()).map(str::to_owned).collect::<Vec<_>>();
    let typed: Vec<_> = values.values().flat_map(|value| words(value)).filter(|word| !word.is_empty()).collect();
    let is_typed =
        |word: &String| typed.iter().any(|typed| word == typed || (!typed.is_ascii() && word.contains(typed)));
    let general = |part: &str| match is_changing_word(part) {
        _ if words(part).iter().any(is_typed) || part.contains(MASK) || part.contains("{{secret:") => "*".to_owned(),
        true => "#".to_owned(),
        false => part.to_owned(),
    };
    text.split(between).map(general).collect::<Vec<_>>().join(between)
}

/// `values` are all that the task entered, but for its sign-ins.
pub fn expectation(call: &Call, values: &ParameterValues) -> Expectation {
    let (signs, writes) = (&call.trace.signs, call.writes());
    let line = |text: &str| Some(starred(text, " ", values)).filter(|text| text.contains(char::is_alphabetic));
    let mut sends: Vec<_> =
        writes.iter().map(|it| format!("{} {}", it.method, starred(&it.path, "/", values))).collect();
    sends.dedup();
    sends.truncate(MAX_SENDS);
    let redirects = writes.iter().any(|write| write.redirect.is_some());
    let mut expect = Expectation { sends, redirects, download: call.began_a_download, ..Expectation::default() };
    // A field is checked by reading it back, and an address may lead to a sign-in this time and not the next.
    if call.only_fills() || !matches!(call.rule.kind, StepKind::Presses | StepKind::SetsField | StepKind::Types) {
        return expect;
    }
    let moved = call.moved_to();
    let confirms = |wanted: Tone| signs.messages.iter().find(|it| tone::of_message(it, values) == wanted);
    let message = confirms(Tone::Success)
        .or(confirms(Tone::Neutral).filter(|it| !writes.is_empty() && it.style != MessageStyle::Plain));
    let others = signs.messages.iter().filter(|it| Some(*it) != message);
    let is_alarming = |it: &&protocol::workflow::Message| {
        it.style != MessageStyle::Plain || tone::of_message(it, values) == Tone::Error
    };
    expect.ignores = others.filter(is_alarming).filter_map(|it| line(&it.text)).collect();
    expect.message = message.and_then(|it| line(&it.text)).unwrap_or_default();
    // After a write, a line that is not about it is most likely another item's.
    let is_about_it = signs.is_heading || tone::of_words(&signs.appeared, values) != Tone::Neutral;
    let is_telling = if writes.is_empty() { call.rule.kind != StepKind::Types || moved.is_some() } else { is_about_it };
    expect.text = line(&signs.appeared).filter(|_| is_telling && expect.message.is_empty()).unwrap_or_default();
    expect.clears = signs.cleared && !writes.is_empty() && moved.is_none();
    expect.path = moved.map(|path| starred(&path, "/", values)).unwrap_or_default();
    expect.sign_in = signs.sign_in;
    expect
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::template::is_path;

    fn values() -> ParameterValues {
        [("name".into(), "Ada Lovelace".into())].into()
    }

    #[test]
    fn what_came_from_a_value_a_counter_or_the_calendar_may_differ_next_time() {
        let path = starred("/people/ada-lovelace/notes/7", "/", &values());
        assert_eq!(path, "/people/*/notes/#");
        assert!(is_path(&path, "/people/grace/notes/8/") && !is_path(&path, "/people/grace/notes/new"));
        assert_eq!(
            starred("Thanks, Ada Lovelace! Ticket 41 opens Friday", " ", &values()),
            "Thanks, * * Ticket # opens #"
        );
    }

    #[test]
    fn a_control_is_known_by_the_value_in_its_row_or_name() {
        let row =
            |context: &str| TargetRecord { context: context.into(), needs_context: true, ..TargetRecord::default() };
        assert_eq!(locator_for(&row("Ada Lovelace 1815 Edit"), &values()).near, "{{name}} *");
        assert_eq!(locator_for(&row("1815 Ada Lovelace Edit"), &values()).near, "* {{name}} *");
        let button = TargetRecord { role: "button".into(), name: "Edit ADA LOVELACE".into(), ..row("") };
        assert_eq!(locator_for(&button, &values()).name, "edit {{name}}");
        for (role, kept) in [("checkbox", "{{name}}"), ("link", "{{name}}"), ("button", "Ada Lovelace")] {
            let named = TargetRecord { role: role.into(), name: "Ada Lovelace".into(), ..row("") };
            assert_eq!(locator_for(&named, &values()).name, kept);
        }
        assert_eq!(locator_for(&row("Grace Hopper Edit"), &values()).near, "Grace Hopper Edit");
    }
}
