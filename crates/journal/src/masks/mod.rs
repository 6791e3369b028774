//! Keeps secrets from models and from what is stored or exported, by replacing them in texts.

mod chance;
mod echoes;
mod events;
mod fingerprints;
#[cfg(test)]
mod tests;

pub(crate) use echoes::Echoes;
pub(crate) use fingerprints::Fingerprints;

use chance::{Chance, chance_of};
use gate::secrets::placeholder;
use protocol::capture::MASK;
use protocol::settings::Settings;
use serde_json::Value;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

/// A shorter API key is a dummy such as "none", which must not be masked wherever it occurs.
const MIN_KEY_BYTES: usize = 8;
/// A shorter value is a word or a number in nearly every text.
const MIN_WORD_BYTES: usize = 3;
/// From `{{` to `}}`, around the longest name of a secret.
const MAX_PLACEHOLDER_BYTES: usize = 80;

/// What to hide. A clone is cheap.
#[derive(Clone, Debug, Default)]
pub struct Masks {
    stored: Rc<[StoredValue]>,
    /// What password and card fields have held.
    learned: Rc<Fingerprints>,
}

/// A secret or a key of the settings, in one of its forms.
#[derive(Debug, PartialEq)]
struct StoredValue {
    form: String,
    name: String,
    mask: String,
}

/// Where a short value that a field has held is masked, besides where it is labelled as a password.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    NoFurther,
    /// Where it is the whole text.
    Whole,
    /// Wherever it stands alone.
    Alone,
}

impl Masks {
    pub fn of(settings: &Settings) -> Self {
        let secrets = settings.secrets.iter().map(|secret| (&secret.value, &*secret.name, placeholder(&secret.name)));
        let keys = settings.models.iter().chain(&settings.transcriber).map(|model| &model.api_key);
        let keys = keys.filter(|key| key.len() >= MIN_KEY_BYTES).map(|key| (key, "", "[key]".to_owned()));
        let stored = secrets.chain(keys).flat_map(|(value, name, mask)| {
            forms(value).into_iter().map(move |form| StoredValue { form, name: name.to_owned(), mask: mask.clone() })
        });
        Self { stored: stored.collect(), learned: Rc::default() }
    }

    pub(crate) fn with_learned(self, learned: Rc<Fingerprints>) -> Self {
        Self { learned, ..self }
    }

    pub(crate) fn has_same_stored_values(&self, other: &Self) -> bool {
        self.stored == other.stored
    }

    /// For what a page held in a password or card field.
    pub fn learn(&mut self, value: &str) {
        learn(Rc::make_mut(&mut self.learned), value);
    }

    pub fn occur_in(&self, text: &str) -> bool {
        !self.find("", text, Reach::NoFurther).is_empty()
    }

    /// The bytes that would be hidden.
    pub fn places_in(&self, text: &str) -> Vec<Range<usize>> {
        self.find("", text, Reach::NoFurther).into_iter().map(|(place, _)| place).collect()
    }

    pub fn hide(&self, text: &mut String) {
        self.hide_under("", text);
    }

    /// For a text that stands under a label, such as its field's or its column's.
    pub fn hide_under(&self, label: &str, text: &mut String) {
        self.hide_reaching(label, text, Reach::NoFurther);
    }

    fn hide_reaching(&self, label: &str, text: &mut String, reach: Reach) {
        let found = self.find(label, text, reach);
        replace(text, found);
    }

    /// Each place to hide, with what stands for it. The settings' values come first.
    fn find(&self, label: &str, text: &str, reach: Reach) -> Vec<(Range<usize>, &str)> {
        let is_meant = |at: &Range<usize>, name: &str, reach: Reach| match chance_of(&text[at.clone()]) {
            _ if is_in_placeholder(text, at) => false,
            Chance::Never => true,
            Chance::InsideAnother => chance::stands_alone(text, at),
            Chance::Anywhere if reach == Reach::Whole && text.trim() == &text[at.clone()] => true,
            Chance::Anywhere if at.len() < MIN_WORD_BYTES => false,
            Chance::Anywhere if reach == Reach::Alone && chance::stands_alone_and_undated(text, at) => true,
            Chance::Anywhere => chance::is_labelled(label, text, at, name),
        };
        let mut found = Vec::new();
        for StoredValue { form, name, mask } in self.stored.iter() {
            let places = places_of(form, text).filter(|at| is_meant(at, name, Reach::NoFurther));
            found.extend(places.map(|at| (at, mask.as_str())));
        }
        found.extend(self.learned.find(text).into_iter().filter(|at| is_meant(at, "", reach)).map(|at| (at, MASK)));
        found
    }
}

/// Returns whether the value was new.
pub(crate) fn learn(learned: &mut Fingerprints, value: &str) -> bool {
    forms(value).iter().filter(|form| learned.add(form)).count() > 0
}

/// The value as it is written, as a view quotes it, and as an address carries it.
fn forms(value: &str) -> BTreeSet<String> {
    let quoted = Value::from(value).to_string();
    let in_form: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
    let in_script = [("+", "%20"), ("%21", "!"), ("%27", "'"), ("%28", "("), ("%29", ")"), ("%7E", "~")];
    let in_script = in_script.iter().fold(in_form.clone(), |text, (from, to)| text.replace(from, to));
    let all = [value.to_owned(), quoted[1..quoted.len() - 1].to_owned(), in_form, in_script];
    all.into_iter().filter(|_| !value.trim().is_empty()).collect()
}

fn places_of<'a>(form: &'a str, text: &'a str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices(form).map(|(start, form)| start..start + form.len())
}

/// Whether the place is within a secret's or a parameter's placeholder, which must stay whole.
fn is_in_placeholder(text: &str, at: &Range<usize>) -> bool {
    let is_in_name = |it: char| it.is_alphanumeric() || "_-.:".contains(it);
    let before = &text[text.ceil_char_boundary(at.start.saturating_sub(MAX_PLACEHOLDER_BYTES))..at.start];
    let after = &text[at.end..text.floor_char_boundary(at.end + MAX_PLACEHOLDER_BYTES)];
    before.trim_end_matches(is_in_name).ends_with("{{")
        && after.trim_start_matches(is_in_name).starts_with("}}")
        && text[at.clone()].chars().all(is_in_name)
}

/// Of places that overlap, the first and longest gives the mask, which covers them all.
fn replace(text: &mut String, mut found: Vec<(Range<usize>, &str)>) {
    if found.is_empty() {
        return;
    }
    found.sort_by_key(|(at, _)| (at.start, Reverse(at.end)));
    let (mut hidden, mut done) = (String::with_capacity(text.len()), 0);
    for (at, mask) in found {
        let is_next_piece = at.start == done && mask == MASK && hidden.ends_with(MASK);
        if at.start >= done && !is_next_piece {
            hidden.extend([&text[done..at.start], mask]);
        }
        done = done.max(at.end);
    }
    *text = hidden + &text[done..];
}
