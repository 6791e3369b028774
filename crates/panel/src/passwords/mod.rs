//! Finds the passwords that a person has written into a message, and makes secrets of them.

mod keeping;
#[cfg(test)]
mod tests;
mod tokens;
mod vocabulary;

pub use keeping::{keep_as_secrets, site_for};

use protocol::passwords::PASSWORD_WORDS;
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use tokens::{Token, tokens};
use vocabulary::*;

/// The settings take no shorter secret.
const PASSWORD_CHARS: RangeInclusive<usize> = 4..=200;
/// How many tokens may stand between a label and its password, as in "the password for the club's site is".
const REACH: usize = 10;
/// The offer shows each. More are a list to be worked on, and not the user's own.
const MAX_PASSWORDS: usize = 5;

/// Where the text seems to give a password. `question` is what it answers, if anything.
pub fn find(text: &str, question: &str) -> Vec<Range<usize>> {
    let (words, mut found) = (Words::new(), BTreeMap::new());
    let is_label =
        |word: &str| words.labels.0.iter().chain(&words.loose_labels.0).any(|it| word.ends_with(&it[it.len() - 1]));
    let all = tokens(text, &is_label);
    for sentence in all.split_inclusive(|token| token.ends_sentence) {
        found.extend(words.passwords_in(sentence).into_iter().map(|at| (at.start, at)));
    }
    let asked = tokens(question, &is_label);
    if let [only] = &all[..]
        && (0..asked.len()).any(|at| words.label_at(&asked, at).is_some())
        && (looks_made_up(only.text) || words.may_be_password(only))
        && !["skip", "stop", "cancel", "done", "sure", "nope"].contains(&&*only.word)
    {
        found.insert(only.at.start, only.at.clone());
    }
    found.into_values().take(MAX_PASSWORDS).collect()
}

/// Phrases, each as its tokens' words.
struct Phrases(Vec<Vec<String>>);

impl Phrases {
    fn of(list: &str) -> Self {
        Self(list.split('|').map(|it| tokens(it, &|_| false).into_iter().map(|it| it.word).collect()).collect())
    }

    /// The index after the longest phrase that begins at `at`.
    fn end_from(&self, sentence: &[Token], at: usize) -> Option<usize> {
        let fits = |phrase: &&Vec<String>| {
            sentence.get(at..at + phrase.len()).is_some_and(|it| it.iter().map(|it| &it.word).eq(phrase.iter()))
        };
        self.0.iter().filter(fits).map(|phrase| at + phrase.len()).max()
    }

    /// The index of the longest phrase that ends just before `end`.
    fn start_before(&self, sentence: &[Token], end: usize) -> Option<usize> {
        (end.saturating_sub(3)..end).find(|at| self.end_from(&sentence[..end], *at) == Some(end))
    }

    fn is_in(&self, sentence: &[Token]) -> bool {
        (0..sentence.len()).any(|at| self.end_from(sentence, at).is_some())
    }
}

struct Words {
    labels: Phrases,
    loose_labels: Phrases,
    is: Phrases,
    to: Phrases,
    changes: Phrases,
    as_: Phrases,
    articles: Phrases,
    and: Phrases,
    user: Phrases,
    signs_in: Phrases,
    with: Phrases,
}

impl Words {
    fn new() -> Self {
        let [loose_labels, is, to, changes, as_, articles, and, user, signs_in, with] =
            [LOOSE_LABELS, IS, TO, CHANGES, AS, ARTICLES, AND, USER, SIGNS_IN, WITH].map(Phrases::of);
        let labels = Phrases::of(&format!("{}|{MORE_LABELS}", PASSWORD_WORDS.join("|")));
        Self { labels, loose_labels, is, to, changes, as_, articles, and, user, signs_in, with }
    }

    /// The index after the label that begins at `at`, if one does.
    fn label_at(&self, sentence: &[Token], at: usize) -> Option<usize> {
        if at > 0 && is_listed(OTHER_MEANINGS, &sentence[at - 1].word) {
            return None;
        }
        let word = &sentence[at].word;
        let is_compound = ["passwort", "kennwort", "_password", "-password"].iter().any(|it| word.ends_with(it));
        let is_assigned = |end: &usize| sentence.get(*end).is_some_and(is_colon);
        let loose = || self.loose_labels.end_from(sentence, at).filter(is_assigned);
        self.labels.end_from(sentence, at).or_else(loose).or((is_compound || word == "password's").then_some(at + 1))
    }

    fn passwords_in(&self, sentence: &[Token]) -> Vec<Range<usize>> {
        let (mut found, signs_in) = (Vec::new(), self.signs_in.is_in(sentence));
        for (at, token) in sentence.iter().enumerate() {
            if let Some(end) = self.label_at(sentence, at) {
                let after = self.after_label(sentence, at..end);
                let before = self.before_label(sentence, at).filter(|_| after.is_empty());
                found.extend(after.into_iter().chain(before).map(|at| sentence[at].at.clone()));
            }
            found.extend(in_address(token));
        }
        if signs_in && found.is_empty() {
            found.extend((0..sentence.len()).filter_map(|at| self.after_user(sentence, at)));
        }
        found
    }

    /// "password: X", "password X", "the password for the club is X", "change the password from X to Y".
    fn after_label(&self, sentence: &[Token], label: Range<usize>) -> Vec<usize> {
        let around = &sentence[label.start.saturating_sub(REACH)..sentence.len().min(label.end + REACH)];
        let (changes, mut found) = (self.changes.is_in(around), Vec::new());
        let is_pin = sentence[label.start].word == "pin";
        for at in label.end..sentence.len().min(label.end + REACH) {
            let (token, previous) = (&sentence[at], &sentence[at - 1]);
            if previous.ends_clause || (at > label.end && self.label_at(sentence, at).is_some()) {
                break;
            }
            let is_last = token.ends_clause || self.and.end_from(sentence, at + 1).is_some();
            let is_number = token.text.bytes().all(|it| it.is_ascii_digit());
            let is_made_up = looks_made_up(token.text) && (is_last || !is_number || token.text.len() > 4 || is_pin);
            let is_plain = is_last && self.may_be_password(token);
            let is_quoted = token.is_quoted && can_be_kept(token.text) && !is_listed(NO_PASSWORDS, &token.word);
            // "pin" is also a verb.
            let is_it = if at == label.end && is_pin {
                is_made_up && is_number
            } else if at == label.end {
                is_made_up || is_quoted || (is_plain && self.follows_user(sentence, label.start))
            } else if is_colon(previous) || self.is.start_before(sentence, at).is_some() {
                let is_near = at <= label.end + 2 || !is_colon(previous);
                let is_same_clause = !self.and.is_in(&sentence[label.end..at]);
                is_same_clause && (is_made_up || is_quoted || (is_plain && is_near && !is_pin))
            } else {
                let is_same_clause = !self.and.is_in(&sentence[label.end..at]);
                let is_change = changes && is_same_clause && self.to.start_before(sentence, at).is_some();
                is_change && (is_made_up || is_quoted || (is_plain && at == label.end + 1 && previous.word == "to"))
            };
            if is_it {
                found.push(at);
                if !changes {
                    break;
                }
            }
        }
        found
    }

    /// "X as the password", "type X into the password field".
    fn before_label(&self, sentence: &[Token], label: usize) -> Option<usize> {
        let skip = |at: &usize| self.articles.start_before(sentence, *at);
        let article = std::iter::successors(Some(label), skip).take(4).last()?;
        let at = self.as_.start_before(sentence, article)?.checked_sub(1)?;
        let token = &sentence[at];
        let is_named = matches!(&*sentence[at + 1].word, "as" | "comme" | "als" | "como" | "into" | "作");
        let is_it = looks_made_up(token.text) || (is_named && token.is_quoted && can_be_kept(token.text));
        (is_it && !token.ends_clause).then_some(at)
    }

    /// As in "user ada and password X", but not in "the user and password fields".
    fn follows_user(&self, sentence: &[Token], label: usize) -> bool {
        let end = self.with.start_before(sentence, label).unwrap_or(label);
        end.checked_sub(1).is_some_and(|name| self.is_user(sentence, name))
    }

    fn is_user(&self, sentence: &[Token], at: usize) -> bool {
        let end = if at > 0 && is_colon(&sentence[at - 1]) { at - 1 } else { at };
        is_email(sentence[at].text) || self.user.start_before(sentence, end).is_some()
    }

    /// With no label, in a sentence about signing in: "ada / X", "ada:X", "as ada with X".
    fn after_user(&self, sentence: &[Token], at: usize) -> Option<Range<usize>> {
        let token = &sentence[at];
        if let Some((user, password)) = token.text.split_once(['/', ':'])
            && !token.text.contains("://")
        {
            let is_introduced =
                [&self.signs_in, &self.with, &self.user].iter().any(|it| it.start_before(sentence, at).is_some())
                    || (at > 0 && is_colon(&sentence[at - 1]));
            let is_pair =
                is_email(user) || (is_introduced && !user.is_empty() && user.chars().all(char::is_alphanumeric));
            let is_port_or_path = user == "localhost" || password.contains('/');
            return (is_pair && !is_port_or_path && looks_made_up(password))
                .then(|| token.at.end - password.len()..token.at.end);
        }
        let name = self.with.start_before(sentence, at).and_then(|with| with.checked_sub(1));
        let is_paired = name.is_some_and(|name| self.is_user(sentence, name))
            || (at > 1 && (sentence[at - 1].word == "/" || is_email(sentence[at - 1].text)));
        (is_paired && looks_made_up(token.text)).then(|| token.at.clone())
    }

    /// An ordinary word, which only its place in the sentence can make a password.
    fn may_be_password(&self, token: &Token) -> bool {
        can_be_kept(token.text)
            && !is_listed(NO_PASSWORDS, &token.word)
            && !ENDINGS.split('|').any(|ending| token.word.ends_with(ending))
    }
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split('|').any(|it| it == word)
}

fn is_colon(token: &Token) -> bool {
    matches!(&*token.word, ":" | "=")
}

fn is_email(text: &str) -> bool {
    text.split_once('@').is_some_and(|(name, host)| !name.is_empty() && is_host_or_file(host))
}

fn is_host_or_file(text: &str) -> bool {
    let name = text.split('/').next().unwrap_or_default();
    name.chars().all(|it| it.is_alphanumeric() || ".-_".contains(it))
        && name
            .rsplit_once('.')
            .is_some_and(|(_, last)| (2..=7).contains(&last.len()) && last.bytes().all(|it| it.is_ascii_lowercase()))
}

/// It could be stored as a secret, and is no address, placeholder or row of dots.
fn can_be_kept(text: &str) -> bool {
    PASSWORD_CHARS.contains(&text.chars().count())
        && text.contains(char::is_alphanumeric)
        && !(text.contains("{{") || text.contains("://") || text.starts_with(['<', '/']))
        && !(is_email(text) || is_host_or_file(text) || is_secrets_name(text))
}

/// As in "sign in with club_password".
fn is_secrets_name(text: &str) -> bool {
    text.contains('_') && text.split('_').any(|part| matches!(part, "password" | "pin"))
}

/// It is no word of any language: it has digits or symbols, or capitals all through it.
fn looks_made_up(text: &str) -> bool {
    let text = text.trim_end_matches('!');
    let is_digit = |it: char| it.is_ascii_digit();
    let is_date = text.chars().all(|it| is_digit(it) || "-/.:+".contains(it)) && !text.chars().all(is_digit);
    let is_measure = text.split_once('-').is_some_and(|(count, unit)| {
        count.chars().all(is_digit)
            && ["char", "digit", "bit", "day", "letter", "stellig"].iter().any(|it| unit.starts_with(it))
    });
    let has_symbol = text.contains(|it: char| "@#$%^&*+_~!=".contains(it));
    let capitals = text.chars().zip(text.chars().skip(1)).filter(|(a, b)| a.is_lowercase() && b.is_uppercase()).count();
    let is_made_up = text.contains(is_digit) || has_symbol || capitals > 1 || text.matches('-').count() > 2;
    let is_product =
        is_listed("1password|oauth2|auth0|office365|base64|sha256|sha-256|argon2|wpa2|wpa3", &text.to_lowercase());
    can_be_kept(text) && !text.contains(' ') && is_made_up && !is_date && !is_measure && !is_product
}

/// The password in `https://name:password@host`.
fn in_address(token: &Token) -> Option<Range<usize>> {
    let (scheme, rest) = token.text.split_once("://")?;
    let (name, password) = rest.split('/').next()?.rsplit_once('@')?.0.split_once(':')?;
    let start = token.at.start + scheme.len() + "://".len() + name.len() + 1;
    can_be_kept(password).then_some(start..start + password.len())
}
