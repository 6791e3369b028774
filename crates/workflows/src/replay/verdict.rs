//! Judges a step by what it brought about, against what it brought about when it was recorded. "Done" needs evidence.

use crate::template::is_path;
use crate::tone::{self, Tone};
use protocol::workflow::{Answer, Expectation, Message, MessageStyle, ParameterValues, Signs, Write};
use view::{says_line, speaks_of_signing_in};
use words::t;

/// What is known of a step so far.
#[derive(Default)]
pub struct Evidence {
    pub writes: Vec<Write>,
    pub signs: Signs,
    /// The short lines that are new on the page, headings first.
    pub new_lines: Vec<String>,
    pub path: String,
    /// The tab is on the page that it was on before the step.
    pub has_stayed: bool,
    /// Some line of the page says what the step should show.
    pub shows_expected: bool,
    /// What the next step needs has appeared, and that step will be checked in its turn.
    pub leads_on: bool,
    pub has_download: bool,
    /// A sign-in form was there before the step, or is what comes next anyway.
    pub expects_sign_in: bool,
    /// The step sets a field, which has been read back.
    pub only_fills: bool,
}

/// Each reason is a sentence that follows the step's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Done,
    /// Nothing was stored.
    Failed(String),
    /// Nothing was stored, as the session has expired.
    SignedOut,
    Unknown(String),
}

/// How long it is worth waiting for a verdict to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    None,
    ForThePage,
    ForTheServer,
}

fn is_expected(pattern: &str, write: &Write) -> bool {
    pattern.split_once(' ').is_some_and(|(method, path)| method == write.method && is_path(path, &write.path))
}

/// The writes that are the step's own: the recorded ones if it made them all, and otherwise any to its site.
pub fn own_writes<'a>(expect: &Expectation, writes: &'a [Write]) -> Vec<&'a Write> {
    let is_recorded = |write: &Write| expect.sends.iter().any(|pattern| is_expected(pattern, write));
    let has_all = has_all_writes(expect, writes) && !expect.sends.is_empty();
    let is_own = |it: &&Write| is_recorded(it) || !(has_all || it.is_harmless || it.is_to_another_site);
    writes.iter().filter(is_own).filter(|it| it.answer != Answer::NeverSent).collect()
}

fn has_all_writes(expect: &Expectation, writes: &[Write]) -> bool {
    expect
        .sends
        .iter()
        .all(|pattern| writes.iter().any(|it| is_expected(pattern, it) && it.answer != Answer::NeverSent))
}

struct Case<'a> {
    expect: &'a Expectation,
    seen: &'a Evidence,
    values: &'a ParameterValues,
    own: Vec<&'a Write>,
}

/// `values` are those that the pass has entered.
pub fn judge(expect: &Expectation, seen: &Evidence, values: &ParameterValues) -> (Verdict, Patience) {
    let case = Case { expect, seen, values, own: own_writes(expect, &seen.writes) };
    if let Some(write) = case.own.iter().find(|write| write.answer == Answer::Awaited) {
        return (Verdict::Unknown(t!("verdict-unanswered", request = describe(write))), Patience::ForTheServer);
    }
    if let Some(verdict) = case.by_sign_in().or_else(|| case.by_answers()).or_else(|| case.by_errors()) {
        return (verdict, Patience::None);
    }
    match if case.own.is_empty() { case.without_a_write() } else { case.after_a_write() } {
        Verdict::Done if expect.download && !seen.has_download => {
            (Verdict::Failed(t!("verdict-no-download")), Patience::ForTheServer)
        }
        Verdict::Done => (Verdict::Done, Patience::None),
        other => (other, Patience::ForThePage),
    }
}

fn describe(write: &Write) -> String {
    format!("{} {}", write.method, write.path)
}

impl Case<'_> {
    /// The messages that the recording did not show.
    fn strange_messages(&self) -> impl Iterator<Item = &Message> {
        let known = || self.expect.ignores.iter().chain([&self.expect.message]).filter(|it| !it.is_empty());
        // What stands for a value in the confirmation could stand for "not" as well.
        let is_known = move |it: &Message| {
            known().any(|pattern| {
                let is_worse = tone::of_message(it, self.values) == Tone::Error && *pattern == self.expect.message;
                says_line(pattern, &it.text) && !is_worse
            })
        };
        self.seen.signs.messages.iter().filter(move |it| !is_known(it))
    }

    fn error(&self) -> Option<&Message> {
        self.strange_messages().find(|it| tone::of_message(it, self.values) == Tone::Error)
    }

    fn error_in_plain_words(&self) -> Option<&String> {
        let is_recorded = |line: &str| {
            tone::of_words(&self.expect.text, self.values) == Tone::Error && says_line(&self.expect.text, line)
        };
        let is_ignored = |line: &str| self.expect.ignores.iter().any(|pattern| says_line(pattern, line));
        self.seen
            .new_lines
            .iter()
            .find(|line| tone::of_words(line, self.values) == Tone::Error && !is_recorded(line) && !is_ignored(line))
    }

    fn has_path(&self) -> bool {
        self.expect.path.is_empty() || (is_path(&self.expect.path, &self.seen.path) && !self.seen.has_stayed)
    }

    /// A message says that it worked, in the recorded words or in others.
    fn is_confirmed(&self) -> bool {
        // "Fully booked" has a word of success too.
        let says_so = |it: &Message| {
            let is_credible = it.style == MessageStyle::Success || self.is_answered_as_recorded();
            let is_new_alert = it.style == MessageStyle::Alert && self.expect.message.is_empty();
            (tone::of_message(it, self.values) == Tone::Success && is_credible && !is_new_alert)
                || says_line(&self.expect.message, &it.text)
        };
        let is_expected = !self.expect.message.is_empty();
        let mut fresh = self.seen.signs.messages.iter().filter(|it| tone::of_message(it, self.values) != Tone::Error);
        fresh.any(says_so)
            || (is_expected
                && self.seen.shows_expected
                && self.strange_messages().all(|it| it.style == MessageStyle::Plain))
    }

    fn is_answered_as_recorded(&self) -> bool {
        let redirects = self.own.iter().any(|write| write.redirect.is_some());
        self.expect.sends.is_empty()
            || (has_all_writes(self.expect, &self.seen.writes) && redirects == self.expect.redirects)
    }

    fn by_sign_in(&self) -> Option<Verdict> {
        let Self { expect, seen, own, .. } = self;
        let is_turned_away = |write: &&Write| {
            let is_sent_to_form = write.redirect.as_ref().is_some_and(|to| {
                // The address of what was stored may have its name, as `/tickets/login-fails` does.
                let may_be_its_own = expect.redirects
                    && !seen.signs.sign_in
                    && (is_path(&expect.path, to) || self.values.values().any(|it| speaks_of_signing_in(it)));
                (speaks_of_signing_in(to) && !may_be_its_own) || (seen.signs.sign_in && *to == seen.path)
            });
            write.answer == Answer::Status(401) || (is_sent_to_form && !expect.sign_in && !seen.expects_sign_in)
        };
        let is_recorded_end = expect.sends.is_empty() && !expect.path.is_empty() && self.has_path();
        let shows_form =
            seen.signs.sign_in && !(expect.sign_in || seen.expects_sign_in || seen.only_fills || is_recorded_end);
        match own[..] {
            _ if is_recorded_end => None,
            [] => shows_form.then_some(Verdict::SignedOut),
            [first, ..] if is_turned_away(&first) => Some(Verdict::SignedOut),
            // The form is the write's own answer. After a redirect, the session may have expired just too late.
            [only]
                if shows_form
                    && only.redirect.is_none()
                    && (expect.redirects || only.answer == Answer::Status(403)) =>
            {
                Some(Verdict::SignedOut)
            }
            _ => shows_form.then(|| Verdict::Unknown(t!("verdict-signed-out-after"))),
        }
    }

    fn by_answers(&self) -> Option<Verdict> {
        let at = self.own.iter().position(|it| matches!(it.answer, Answer::Lost | Answer::Status(400..)))?;
        let (write, request) = (self.own[at], describe(self.own[at]));
        let Answer::Status(status) = write.answer else {
            return Some(Verdict::Unknown(t!("verdict-unanswered", request = request)));
        };
        let words = self.error().map(|it| &it.text).or(self.error_in_plain_words());
        let shown = words.map(|text| format!(" {}", t!("verdict-page-says", text = text))).unwrap_or_default();
        // A server that fails may have stored it first, and so may one that took another of the step's writes.
        let is_refusal = status < 500
            && write.redirect.is_none()
            && self.own.iter().all(|it| matches!(it.answer, Answer::Status(400..500)));
        Some(match is_refusal {
            true => Verdict::Failed(t!("verdict-refused", request = request, status = status) + &shown),
            false => Verdict::Unknown(t!("verdict-server-failed", request = request, status = status) + &shown),
        })
    }

    fn by_errors(&self) -> Option<Verdict> {
        let Self { expect, seen, own, .. } = self;
        // A page may well complain of a field that is yet to be filled in.
        if seen.only_fills && own.is_empty() && expect.sends.is_empty() {
            return Some(Verdict::Done);
        }
        let has_moved_on = !expect.path.is_empty() && self.has_path();
        let is_as_recorded =
            expect.sends.is_empty() && own.is_empty() && (has_moved_on || seen.leads_on || seen.shows_expected);
        if own.is_empty()
            && !seen.signs.invalid.is_empty()
            && !is_as_recorded
            && !expect.ignores.iter().any(|it| says_line(it, &seen.signs.invalid))
        {
            return Some(Verdict::Failed(t!("verdict-invalid", text = &seen.signs.invalid)));
        }
        let error = self.error().filter(|_| !is_as_recorded)?;
        // The page that it led to may have something else to say in red.
        let is_only_red =
            tone::of_words(&error.text, self.values) != Tone::Error && has_moved_on && expect.message.is_empty();
        let has_fresh_success = seen.signs.messages.iter().any(|it| tone::of_message(it, self.values) == Tone::Success);
        let was_taken = has_moved_on && expect.redirects && self.is_answered_as_recorded();
        Some(match !own.is_empty() && (has_fresh_success || is_only_red || was_taken) {
            true => Verdict::Unknown(t!("verdict-mixed", text = &error.text)),
            false => Verdict::Failed(t!("verdict-error", text = &error.text)),
        })
    }

    fn expected_words(&self) -> &str {
        [&self.expect.message, &self.expect.text].into_iter().find(|it| !it.is_empty()).map_or("", |it| it)
    }

    fn without_a_write(&self) -> Verdict {
        let Self { expect, seen, .. } = self;
        let shows_it = self.expected_words().is_empty()
            || seen.shows_expected
            || (!expect.message.is_empty() && self.is_confirmed());
        match expect.sends.first() {
            // The site may now store it in a way that cannot be seen, or the page may only pretend.
            Some(request)
                if seen.signs.messages.iter().any(|it| tone::of_message(it, self.values) == Tone::Success) =>
            {
                Verdict::Unknown(t!("verdict-claimed", request = request))
            }
            Some(request) => Verdict::Failed(self.with_page_words(t!("verdict-not-sent", request = request))),
            None if seen.leads_on || (self.has_path() && shows_it) => Verdict::Done,
            None => Verdict::Failed(self.with_page_words(t!("verdict-unexpected", expected = self.what_is_lacking()))),
        }
    }

    fn what_is_lacking(&self) -> &str {
        if self.has_path() { self.expected_words() } else { &self.expect.path }
    }

    fn with_page_words(&self, reason: String) -> String {
        let reason = match self.has_path() || self.seen.has_stayed || self.seen.path.is_empty() {
            true => reason,
            false => format!("{reason} {}", t!("verdict-led-to", path = &self.seen.path)),
        };
        let alert = self.strange_messages().find(|it| it.style != MessageStyle::Plain).map(|it| &it.text);
        alert
            .or(self.error_in_plain_words())
            .map_or(reason.clone(), |text| format!("{reason} {}", t!("verdict-page-says", text = text)))
    }

    /// The server has taken the write, and no message calls that an error.
    fn after_a_write(&self) -> Verdict {
        let Self { expect, seen, .. } = self;
        if self.is_confirmed() {
            return Verdict::Done;
        }
        let (is_as_recorded, first_line) = (self.is_answered_as_recorded(), seen.new_lines.first());
        let has_other_heading = first_line.is_some() && first_line == self.error_in_plain_words();
        let has_text = !expect.text.is_empty() && seen.shows_expected && !has_other_heading;
        let was_a_confirmation = tone::of_words(self.expected_words(), self.values) == Tone::Success;
        let is_reworded =
            was_a_confirmation && first_line.is_some_and(|line| tone::of_words(line, self.values) == Tone::Success);
        let has_moved_on = is_as_recorded && expect.redirects && !expect.path.is_empty() && self.has_path();
        let is_shown = has_text
            || is_reworded
            || (expect.message.is_empty() && (seen.leads_on || (has_moved_on && !has_other_heading)));
        let alert = self.strange_messages().find(|it| it.style == MessageStyle::Alert);
        let unknown = |reason: String| Verdict::Unknown(self.with_page_words(reason));
        match () {
            () if let Some(alert) = alert => Verdict::Unknown(t!("verdict-mixed", text = &alert.text)),
            () if is_shown && (is_as_recorded || has_text || is_reworded) => Verdict::Done,
            () if let Some(text) =
                self.error_in_plain_words().filter(|_| seen.has_stayed || !self.expected_words().is_empty()) =>
            {
                match self.expected_words().is_empty() && is_as_recorded {
                    true => Verdict::Unknown(t!("verdict-mixed", text = text)),
                    false => Verdict::Failed(t!("verdict-error", text = text)),
                }
            }
            () if !self.what_is_lacking().is_empty() => {
                unknown(t!("verdict-sent-unexpected", expected = self.what_is_lacking()))
            }
            () if !is_as_recorded => unknown(t!("verdict-other-answer", request = describe(self.own[0]))),
            () if expect.clears && !seen.signs.cleared => unknown(t!("verdict-not-cleared")),
            () => Verdict::Done,
        }
    }
}
