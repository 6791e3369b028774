//! Decides for one row whether it is sent.

use super::convert::quoted;
use super::non_items::NonItem;
use super::results::EarlierResult;
use protocol::journal::ItemStatus;
use protocol::rows::{Doubt, DoubtKind, RowChoices};
use words::t;

/// All that is known of a row.
pub struct RowFacts<'a> {
    pub number: u32,
    pub is_hidden: bool,
    /// In all the columns that are sent.
    pub is_empty: bool,
    pub non_item: Option<&'a NonItem>,
    /// Why one of its cells cannot be sent.
    pub invalid: Option<&'a String>,
    /// What its results file says, if it is in one.
    pub earlier: Option<&'a EarlierResult>,
    /// What became of it, if it is remembered as sent.
    pub sent: Option<ItemStatus>,
}

/// Why a row is not sent.
pub struct Omission {
    pub status: ItemStatus,
    pub reason: String,
    /// What the user must settle first. Until then the row is left out.
    pub question: Option<Question>,
}

pub enum Question {
    Row(Doubt),
    Repeat,
}

/// The status, if with it the site has the row, or may have.
pub fn as_sent(status: ItemStatus) -> Option<ItemStatus> {
    match status {
        ItemStatus::Processed | ItemStatus::Unknown | ItemStatus::PartlyDone => Some(status),
        ItemStatus::Acted => Some(ItemStatus::Unknown),
        ItemStatus::Pending | ItemStatus::Skipped | ItemStatus::Failed => None,
    }
}

impl RowFacts<'_> {
    /// `None` if the row is sent.
    pub fn omission(&self, choices: &RowChoices) -> Option<Omission> {
        let (is_included, is_skipped) = (choices.include.contains(&self.number), choices.skip.contains(&self.number));
        let marked = self.earlier.and_then(|it| as_sent(*it.status.as_ref().ok()?));
        let obstacle = self.obstacle();
        // Including a hidden or doubtful row says that it is an item, and not that it should be sent twice.
        let is_repeated = choices.repeat == Some(true) || is_included && obstacle.is_none();
        let omission = match is_skipped {
            true => Some(settled(ItemStatus::Skipped, t!("rows-reason-skipped"))),
            false => obstacle.filter(|_| !is_included).or_else(|| self.failure()),
        };
        let Some(status) = marked.or(self.sent) else { return omission };
        if is_repeated && omission.as_ref().is_none_or(|it| it.question.is_some()) {
            return omission;
        }
        // Whatever else keeps it out, the results go on saying that it was sent.
        let problem =
            self.earlier.map(|it| &it.problem).filter(|_| marked.is_some_and(|it| it != ItemStatus::Processed));
        let reason = problem.filter(|it| !it.is_empty()).cloned().unwrap_or_else(|| match status {
            ItemStatus::Processed => t!("rows-reason-done"),
            _ => t!("rows-reason-begun"),
        });
        let is_wanted = omission.is_none_or(|it| it.question.is_some());
        let question = (is_wanted && marked.is_none() && choices.repeat.is_none()).then_some(Question::Repeat);
        Some(Omission { status, reason, question })
    }

    /// What keeps the row out unless the user includes it, apart from having been sent.
    fn obstacle(&self) -> Option<Omission> {
        let skipped = |reason| Some(settled(ItemStatus::Skipped, reason));
        let doubtful = |text: String| {
            let doubt = Doubt { text: text.clone(), about: DoubtKind::Row(self.number) };
            Some(Omission { status: ItemStatus::Skipped, reason: text, question: Some(Question::Row(doubt)) })
        };
        match (self.earlier.map(|it| (&it.status, &it.problem)), self.non_item) {
            (Some((Ok(ItemStatus::Skipped), problem)), _) => {
                skipped(if problem.is_empty() { t!("rows-reason-skipped") } else { problem.clone() })
            }
            _ if self.is_hidden => skipped(t!("rows-reason-hidden")),
            (_, Some(NonItem::Certain(reason))) => skipped(reason.clone()),
            _ if self.is_empty => skipped(t!("rows-reason-empty")),
            (Some((Err(word), _)), _) => {
                doubtful(t!("rows-outcome-unclear", number = self.number, value = quoted(word)))
            }
            (_, Some(NonItem::Doubtful(text))) => doubtful(text.clone()),
            _ => None,
        }
    }

    fn failure(&self) -> Option<Omission> {
        self.invalid.map(|reason| settled(ItemStatus::Failed, reason.clone()))
    }
}

fn settled(status: ItemStatus, reason: String) -> Omission {
    Omission { status, reason, question: None }
}
