//! Finds the calls with which a task signed in. A replay needs them only while it is signed out.

use super::calls::Call;
use crate::template::path_of;
use protocol::cards::Effect;
use std::ops::Range;
use tools::StepKind;
use view::speaks_of_signing_in;

impl Call {
    fn is_named_sign_in(&self) -> bool {
        self.target().is_some_and(|target| speaks_of_signing_in(&target.name))
    }

    fn is_on_sign_in_page(&self) -> bool {
        self.began_at_sign_in || speaks_of_signing_in(&path_of(&self.from))
    }

    /// It fills in a form, or moves about in it.
    fn stays_in_form(&self) -> bool {
        let is_on_field = self.target().is_some_and(|it| matches!(&*it.role, "textbox" | "checkbox" | "combobox"));
        let may_send = self.arguments.get("submit").is_some_and(|it| it == true)
            || self.arguments.get("keys").is_some_and(|keys| keys.to_string().contains("Enter"));
        self.rule.kind == StepKind::Looks || (is_on_field && !may_send) || self.only_fills()
    }
}

/// One with which the task ends is the task itself, and is not among them.
pub fn find(calls: &[Call]) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for at in (0..calls.len()).filter(|at| calls[*at].effects.contains(&Effect::Secret)) {
        let earliest = found.last().map_or(0, |last| last.end);
        let press = at + calls[at..].iter().take_while(|call| call.stays_in_form()).count();
        let says_so = calls[at].is_on_sign_in_page() || calls.get(press).is_some_and(Call::is_named_sign_in);
        if at < earliest || !says_so {
            continue;
        }
        // The user name may have a page of its own, and a link may have led to the form.
        let belongs = |call: &&Call| {
            let is_on_its_page = call.is_on_sign_in_page() || call.from == calls[at].from;
            (is_on_its_page && call.stays_in_form())
                || (speaks_of_signing_in(&path_of(&call.from)) && call.target().is_some())
                || (call.rule.kind == StepKind::Presses && call.is_named_sign_in())
        };
        let first = at - calls[earliest..at].iter().rev().take_while(belongs).count();
        let first = first + calls[first..at].iter().take_while(|call| call.target().is_none()).count();
        // The user may then have been handed the tab for a one-time code.
        let end = press
            + 1
            + calls.iter().skip(press + 1).take_while(|it| it.rule.optional && it.rule.kind == StepKind::Other).count();
        if end < calls.len() {
            found.push(first..end);
        }
    }
    found
}
