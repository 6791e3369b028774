//! What a page shows of how an action went, by comparison with the page before it.

use crate::control::Control;
use crate::snapshot::{Layer, Line, LineKind, Position, Snapshot};
use crate::text;
use protocol::watch::SignInOffer;
use protocol::workflow::{Message, MessageStyle, Signs};
use std::collections::{HashMap, HashSet};

/// A longer line is ordinary content, not a message such as "Saved".
const MAX_TELLING_BYTES: usize = 100;
const MAX_MESSAGES: usize = 6;
const MAX_PROGRESS_CHARS: usize = 30;
const MAX_NEW_LINES: usize = 40;

/// Without spaces, hyphens and capitals.
const SIGN_IN_WORDS: &str = "login signin logon signon anmelden einloggen connexion seconnecter iniciarsesión acceder \
    accedi entrar inloggen aanmelden войти 登录 登入 ログイン 로그인";

/// Whether a name, a title or a path speaks of signing in. "UserLogin" does, and "Analog input" does not.
pub fn speaks_of_signing_in(text: &str) -> bool {
    let before = std::iter::once(' ').chain(text.chars());
    let begins_a_word = |before: char, first: char| {
        !before.is_ascii_alphabetic() || !first.is_ascii() || (before.is_lowercase() && first.is_uppercase())
    };
    text.char_indices().zip(before).filter(|((_, first), before)| begins_a_word(*before, *first)).any(|((at, _), _)| {
        let letters = text[at..].chars().flat_map(char::to_lowercase).filter(|it| !matches!(it, ' ' | '-' | '_'));
        SIGN_IN_WORDS.split(' ').any(|word| letters.clone().take(word.chars().count()).eq(word.chars()))
    })
}

/// Whether a text only says that something is under way, as "Saving…" does.
pub fn is_progress(text: &str) -> bool {
    let is_unfinished = text.ends_with('…') || text.ends_with("...") || text.eq_ignore_ascii_case("loading");
    is_unfinished && text.chars().count() <= MAX_PROGRESS_CHARS
}

impl Control {
    fn takes_text(&self) -> bool {
        matches!(self.role, "textbox" | "spinbutton" | "searchbox") && !self.hidden
    }
}

impl Snapshot {
    /// The lines that `before` lacked. One that it had as often is not new, even in a new document.
    fn lines_new_since<'a>(&'a self, before: &Self) -> impl Iterator<Item = &'a Line> + use<'a> {
        let mut known: HashMap<u64, usize> = HashMap::new();
        before.lines.iter().for_each(|line| *known.entry(line.hash).or_default() += 1);
        self.lines.iter().filter(move |line| {
            let is_known = known.get_mut(&line.hash).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
            !is_known && line.layer != Layer::Covered
        })
    }

    fn is_telling(line: &Line) -> bool {
        line.controls.is_empty()
            && (line.live || line.position <= Position::Near)
            && line.text.len() <= MAX_TELLING_BYTES
            && !matches!(line.kind, LineKind::Note | LineKind::Code)
            && line.text.contains(char::is_alphabetic)
    }

    fn message_on(&self, line: &Line) -> Option<Message> {
        // A table may well colour its overdue rows.
        let is_styled = line.style == MessageStyle::Error && !matches!(line.kind, LineKind::Row { .. });
        Some(Message { text: self.own_text(line).filter(|_| line.is_message || is_styled)?, style: line.style })
    }

    /// Every line as a message. For the capture of a toast.
    pub fn as_messages(&self) -> impl Iterator<Item = Message> {
        self.lines.iter().filter_map(|line| Some(Message { text: self.own_text(line)?, style: line.style }))
    }

    /// The short headings and lines of text that `before` lacked, the headings first.
    pub fn new_lines_since(&self, before: &Self) -> Vec<String> {
        let is_prose = |line: &&Line| Self::is_telling(line) && !matches!(line.kind, LineKind::Row { .. });
        let mut lines: Vec<_> = self.lines_new_since(before).filter(is_prose).take(MAX_NEW_LINES).collect();
        lines.sort_by_key(|line| line.heading_level().is_none());
        lines.into_iter().map(|line| self.plain_text(line)).collect()
    }

    /// `passed` are the messages that have been seen since `before`, which may have gone again.
    pub fn signs_since(&self, before: &Self, passed: &[Message]) -> Signs {
        let new: Vec<_> = self.lines_new_since(before).collect();
        let telling = new.iter().filter(|line| Self::is_telling(line));
        let appeared = telling.min_by_key(|line| (!line.live, line.heading_level().is_none()));
        let mut on_lines: Vec<_> =
            new.iter().filter_map(|line| Some((!line.is_message, self.message_on(line)?))).collect();
        on_lines.sort_by_key(|(is_only_styled, _)| *is_only_styled);
        let invalid = new.iter().flat_map(|line| self.controls_on(line)).filter(|it| it.flags.invalid);
        let of_fields = invalid.map(|field| Message { text: describe_invalid(field), style: MessageStyle::Error });
        let mut messages: Vec<_> = on_lines.into_iter().map(|(_, message)| message).chain(of_fields).collect();
        messages.extend(passed.iter().filter(|it| !before.has_text(&it.text)).cloned());
        let mut seen = HashSet::new();
        messages.retain(|message| seen.insert(message.text.clone()));
        messages.sort_by_key(|message| std::cmp::Reverse(message.style));
        messages.truncate(MAX_MESSAGES);

        // The browser puts the focus on the first field that keeps a form from being sent.
        let is_same_document = self.documents.first().map(|it| &it.id) == before.documents.first().map(|it| &it.id);
        let blocking = self.controls.iter().find(|it| it.has_focus && it.flags.invalid && is_same_document);
        let is_filled = |it: &&Control| it.takes_text() && !it.value.is_empty();
        let still_filled: HashSet<_> = self.controls.iter().filter(is_filled).map(|it| &it.name).collect();
        Signs {
            appeared: appeared.map(|line| self.plain_text(line)).unwrap_or_default(),
            is_heading: appeared.is_some_and(|line| line.heading_level().is_some()),
            messages,
            invalid: blocking.map(describe_invalid).unwrap_or_default(),
            cleared: before.controls.iter().filter(is_filled).any(|it| !still_filled.contains(&it.name)),
            sign_in: self.shows_sign_in(),
        }
    }

    pub fn sign_in_offer(&self) -> SignInOffer {
        // "Seller login" is somebody else's, and "Sign in to our partner's site" is an advertisement.
        let is_offer = |it: &Control| {
            let words: Vec<_> = it.name.split_whitespace().collect();
            let begins_so = || speaks_of_signing_in(words[0]) || !speaks_of_signing_in(&words[1..].join(" "));
            matches!(it.role, "link" | "button")
                && !it.hidden
                && words.len() <= 4
                && speaks_of_signing_in(&it.name)
                && begins_so()
        };
        match () {
            () if self.shows_sign_in() => SignInOffer::Form,
            () if self.controls.iter().any(is_offer) => SignInOffer::Link,
            () => SignInOffer::Nothing,
        }
    }

    /// Whether it asks for one password, and says that this is to sign in. A form that sets a password does neither.
    pub fn shows_sign_in(&self) -> bool {
        let is_password = |it: &&Control| it.state.contains(" type=password") && !it.hidden;
        let mut passwords = self.controls.iter().enumerate().filter(|(_, it)| is_password(it));
        let (Some((at, password)), None) = (passwords.next(), passwords.next()) else { return false };
        let buttons = self.controls.iter().skip(at).filter(|it| it.role == "button").take(3).map(|it| it.name.clone());
        let heading = self.heading_over(password.lines.start).and_then(|at| Some(self.plain_text(self.lines.get(at)?)));
        let path =
            self.documents.get(password.document).and_then(|it| it.url.split(['?', '#']).next()?.splitn(4, '/').nth(3));
        buttons.chain(heading).chain(path.map(str::to_owned)).any(|text| speaks_of_signing_in(&text))
    }
}

fn describe_invalid(field: &Control) -> String {
    let name = text::shorten(crate::value_pattern::bare_label(&field.name), 60);
    if field.error_message.is_empty() {
        name.into_owned()
    } else {
        format!("{name}: {}", text::shorten(&field.error_message, 200))
    }
}
