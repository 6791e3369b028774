//! Decides what each value that a task entered becomes: a parameter, a parameter that must be given, or a value that is
//! read from a page again.

use super::calls::Call;
use super::loops::Repetition;
use crate::template::{name_for, names_in, path_of};
use gate::secrets;
use protocol::workflow::{CopiedValue, FieldForm, TURN};
use std::ops::Range;
use tools::{StepInput, values_in_address};
use view::is_changing_word;

/// A shorter value is the same as another by chance.
const MIN_DISTINCT_CHARS: usize = 3;
const SEARCH_WORDS: [&str; 9] = ["search", "find", "filter", "look up", "query", "recherch", "such", "busca", "搜索"];
const REPEAT_WORDS: [&str; 6] = ["confirm", "repeat", "again", "retype", "wiederhol", "确认"];

/// What the recording knows besides the calls.
pub struct Background<'a> {
    /// Whether the user gave this text, in a message or in their profile.
    pub is_users: &'a dyn Fn(&str) -> bool,
    /// The conversation's files, each with whether the user attached it.
    pub files: Vec<(&'a str, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// The user gave it, or it is one of a form's own choices.
    Given,
    /// The model wrote it or worked it out.
    Written,
    /// Where it was read, in each turn.
    Copied(Vec<CopiedValue>),
}

/// One place at which a value was entered.
#[derive(Clone, Debug)]
struct Input {
    /// The argument, and the value in it. That is all of it, except in an address.
    argument: String,
    value: String,
    source: Source,
    label: String,
    section: String,
    form: FieldForm,
    /// It finds something, and is not stored.
    is_lookup: bool,
    is_choice: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// One for each turn if it is entered in the loop, and otherwise one.
    pub values: Vec<String>,
    pub is_in_loop: bool,
    pub source: Source,
    pub label: String,
    pub section: String,
    pub form: FieldForm,
    pub is_lookup: bool,
    pub is_choice: bool,
    pub is_sign_in: bool,
    /// Each call that enters it, with the argument. In the loop, those of the first turn.
    pub uses: Vec<(usize, String)>,
}

impl Variable {
    pub fn value(&self, turn: usize) -> &str {
        self.values.get(turn).or(self.values.first()).map_or("", String::as_str)
    }

    /// Whether a control's or a cell's having this value is more than chance.
    pub fn is_distinctive(&self, turn: usize) -> bool {
        let (value, is_toggle) = (self.value(turn), self.form == FieldForm::Toggle);
        let is_long = value.chars().count() > if value.contains(char::is_alphabetic) { 1 } else { MIN_DISTINCT_CHARS };
        !self.is_sign_in && !is_toggle && value.contains(char::is_alphanumeric) && (is_long || self.is_lookup)
    }
}

fn has_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.to_lowercase().contains(word))
}

fn inputs_of(calls: &[Call], at: usize, background: &Background) -> Vec<Input> {
    let call = &calls[at];
    let (target, mut inputs) = (call.target().cloned().unwrap_or_default(), Vec::new());
    let source_of = |value: &str| match call.trace.copied.iter().find(|it| it.value == value.trim()) {
        _ if (background.is_users)(value.trim()) => Source::Given,
        Some(copied) => Source::Copied(vec![copied.clone()]),
        None => Source::Written,
    };
    let is_radio = target.role == "radio";
    let (label, section) = match () {
        () if is_radio && !target.details.section.is_empty() => (target.details.section.clone(), String::new()),
        () if target.details.label.is_empty() => (target.name.clone(), target.details.section.clone()),
        () => (target.details.label.clone(), target.details.section.clone()),
    };
    let (form, is_choice) = (target.details.form, target.details.has_options || is_radio);
    let input = |argument: &str, value: &str, source| Input {
        argument: argument.to_owned(),
        value: value.to_owned(),
        source,
        label: label.clone(),
        section: section.clone(),
        form,
        is_lookup: false,
        is_choice,
    };
    for (argument, text) in call.arguments.iter().filter_map(|(name, value)| Some((name, value.as_str()?))) {
        match call.rule.input {
            _ if secrets::names_in(text).next().is_some() => {}
            // A box that picks a row is no value of that row.
            Some(StepInput::Text(_)) if form == FieldForm::Toggle && target.needs_context => {}
            Some(StepInput::Text(name)) if name == argument => {
                // A line break after a value is no part of it.
                let value = text.trim_end_matches('\n');
                let is_plain_choice = is_choice && !value.split(' ').any(is_changing_word);
                let source = match source_of(value) {
                    _ if form == FieldForm::Toggle => Source::Given,
                    Source::Written if is_plain_choice || is_radio => Source::Given,
                    source => source,
                };
                let is_lookup = target.role == "searchbox"
                    || has_any(&label, &SEARCH_WORDS)
                    || ends_up_in_address(calls, at, value);
                inputs.push(Input { is_lookup, ..input(argument, value, source) });
            }
            Some(StepInput::File(name)) if name == argument => {
                let files = &background.files;
                let by_number = text.trim().parse::<usize>().ok().and_then(|number| files.get(number.checked_sub(1)?));
                let file = by_number.or_else(|| files.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(text)));
                inputs.extend(
                    file.filter(|(_, is_attached)| *is_attached).map(|(name, _)| input(argument, name, Source::Given)),
                );
            }
            Some(StepInput::Address(name)) if name == argument && !(background.is_users)(text) => {
                let Ok(url) = url::Url::parse(&call.address()) else { continue };
                let keys: Vec<_> =
                    url.query_pairs().filter(|(_, value)| !value.is_empty()).map(|(key, _)| key).collect();
                let is_entered = |value: &str| {
                    calls.iter().any(|it| it.typed().is_some_and(|typed| typed.trim().eq_ignore_ascii_case(value)))
                };
                for (index, value) in values_in_address(&url).enumerate() {
                    let (key, source) = (keys.get(index), source_of(&value));
                    // Most of a path is the site's own words, and a small number in a query is a page or a size.
                    let is_data = match source {
                        Source::Given if key.is_some() => value.chars().count() >= MIN_DISTINCT_CHARS,
                        Source::Given => index == keys.len() && is_entered(&value),
                        Source::Copied(_) => key.is_some() || is_changing_word(&value) || is_entered(&value),
                        Source::Written => is_changing_word(&value) && value.chars().count() > MIN_DISTINCT_CHARS,
                    };
                    let label = key.map_or("id".to_owned(), |key| key.to_string());
                    inputs.extend(is_data.then(|| Input { label, is_lookup: true, ..input(argument, &value, source) }));
                }
            }
            // A wiki's `{{stub}}` would be taken for a parameter. A parameter's own value never is.
            _ if names_in(text).next().is_some() => inputs.push(input(argument, text, Source::Given)),
            _ => {}
        }
    }
    inputs
}

/// Whether the form that a value was typed into was sent as a query, and so only asked for something.
fn ends_up_in_address(calls: &[Call], at: usize, value: &str) -> bool {
    let sender = calls[at..].iter().find(|call| !call.only_fills()).filter(|call| call.writes().is_empty());
    let url = sender.and_then(|call| url::Url::parse(&call.trace.address).ok());
    url.is_some_and(|url| url.query_pairs().any(|(_, own)| own == value))
}

/// Whether a value is one that was entered before, and not a like one. Two fields of a form hold two values, however
/// equal, unless one repeats the other.
fn is_same_value(earlier: &Variable, new: &Variable, calls: &[Call]) -> bool {
    let is_equal = |turn| earlier.value(turn).trim().eq_ignore_ascii_case(new.value(turn).trim());
    let path = |it: &Variable| it.uses.first().map(|(call, _)| path_of(&calls[*call].from));
    let twins =
        |it: &Variable| it.uses.first().and_then(|(call, _)| calls[*call].target()).map(|it| it.details.twins.0);
    let is_same_field = (&earlier.label, &earlier.section, path(earlier), twins(earlier))
        == (&new.label, &new.section, path(new), twins(new));
    let is_long = new.value(0).chars().count() >= MIN_DISTINCT_CHARS && new.form != FieldForm::Toggle;
    let is_same_form = (earlier.uses.last().zip(new.uses.first()))
        .is_some_and(|((from, _), (to, _))| from < to && calls[*from..*to].iter().all(Call::only_fills));
    let is_related = match (&earlier.source, &new.source) {
        _ if has_any(&new.label, &REPEAT_WORDS) => is_long && !new.is_choice,
        _ if is_same_form => false,
        _ if earlier.is_lookup || new.is_lookup => is_long || !earlier.is_choice,
        // What the model did not have from the user, it has from where it first had it.
        (Source::Given, Source::Given) => false,
        _ => is_long,
    };
    let fits_scope = !earlier.is_in_loop || new.is_in_loop;
    (0..new.values.len()).all(is_equal)
        && fits_scope
        && earlier.is_sign_in == new.is_sign_in
        && (is_same_field || is_related)
}

/// The variables, in the order of their first use. `None` if the turns of the repetition do not enter alike values.
pub fn variables(
    calls: &[Call],
    sign_ins: &[Range<usize>],
    repetition: Option<&Repetition>,
    background: &Background,
) -> Option<Vec<Variable>> {
    let mut all: Vec<Variable> = Vec::new();
    for at in 0..calls.len() {
        let turn = repetition.and_then(|it| it.turn_of(at));
        let counterparts = match (repetition, turn) {
            (Some(repetition), Some(0)) => repetition.counterparts(at).collect(),
            (_, Some(_)) => continue,
            (_, None) => vec![at],
        };
        let turns: Vec<_> = counterparts.iter().map(|at| inputs_of(calls, *at, background)).collect();
        for (index, first) in turns[0].iter().enumerate() {
            let each: Vec<_> = turns
                .iter()
                .map(|inputs| inputs.get(index).filter(|_| inputs.len() == turns[0].len()))
                .collect::<Option<_>>()?;
            let copied = each
                .iter()
                .map(|it| if let Source::Copied(copied) = &it.source { copied.first().cloned() } else { None });
            let source = match copied.collect() {
                Some(copied) => Source::Copied(copied),
                None if each.iter().all(|it| it.source == Source::Given) => Source::Given,
                None => Source::Written,
            };
            let Input { argument, label, section, form, is_lookup, is_choice, .. } = first.clone();
            let new = Variable {
                name: String::new(),
                values: each.iter().map(|it| it.value.clone()).collect(),
                is_in_loop: turn.is_some(),
                source,
                label,
                section,
                form,
                is_lookup,
                is_choice,
                is_sign_in: sign_ins.iter().any(|span| span.contains(&at)),
                uses: vec![(at, argument)],
            };
            match all.iter_mut().find(|earlier| is_same_value(earlier, &new, calls)) {
                Some(earlier) => {
                    // "City" says more than "Search" does.
                    if earlier.is_lookup && !new.is_lookup && earlier.uses.len() == 1 {
                        (earlier.label, earlier.section, earlier.form) = (new.label, new.section, new.form);
                    }
                    earlier.uses.extend(new.uses);
                }
                None => all.push(new),
            }
        }
    }
    name(&mut all);
    Some(all)
}

/// After their fields. Fields of one name are told apart by their sections, or failing that by numbers.
fn name(variables: &mut [Variable]) {
    let labels: Vec<_> = variables.iter().map(|it| (name_for(&it.label), it.section.clone(), it.is_sign_in)).collect();
    let mut taken = vec![TURN.to_owned(), crate::PROBLEM_FIELD.to_owned(), super::LIST.to_owned()];
    for (variable, (own, section, _)) in variables.iter_mut().zip(&labels) {
        let namesakes: Vec<_> = labels.iter().filter(|(name, ..)| name == own).collect();
        variable.label = variable.label.trim_end_matches([':', '：', '*', ' ']).to_owned();
        if variable.is_sign_in && namesakes.iter().any(|(.., is_sign_in)| !is_sign_in) {
            variable.label = format!("Sign in {}", variable.label);
        } else if !section.is_empty() && namesakes.iter().any(|(_, other, is_sign_in)| other != section && !is_sign_in)
        {
            variable.label = format!("{section} {}", variable.label);
        }
        let wanted = name_for(&variable.label);
        // A name has a limit, within which its number must stay.
        let stem = name_for(&wanted.chars().take(35).collect::<String>());
        let mut names = (1..).map(|number| if number == 1 { wanted.clone() } else { format!("{stem}_{number}") });
        variable.name = names.find(|name| !taken.contains(name)).unwrap_or(wanted);
        taken.push(variable.name.clone());
    }
}
