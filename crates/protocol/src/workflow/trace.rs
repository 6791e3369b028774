//! What a call brought about. A workflow's step is recorded from this, and its replay is judged by it.

use crate::defaults::is_default;
use crate::ids::{DocumentId, Origin, Seq};
use crate::target::TargetRecord;
use serde::{Deserialize, Serialize};

/// The state of the page after a view or a call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepTrace {
    pub address: String,
    pub document: DocumentId,
    /// The place of the current tab among the run's, from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub tab: u32,
    #[serde(flatten)]
    pub signs: Signs,
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<TargetRecord>,
    #[serde(skip_serializing_if = "is_default")]
    pub site: Option<Origin>,
    /// The writes that have begun since the latest action did.
    #[serde(skip_serializing_if = "is_default")]
    pub writes: Vec<Write>,
    /// Where pages had shown the values that the call typed, or put into an address.
    #[serde(skip_serializing_if = "is_default")]
    pub copied: Vec<CopiedValue>,
}

impl StepTrace {
    /// The words that it quotes from pages.
    pub fn quotations_mut(&mut self) -> Vec<&mut String> {
        let Signs { appeared, messages, invalid, .. } = &mut self.signs;
        let mut texts: Vec<_> = messages.iter_mut().map(|it| &mut it.text).chain([appeared, invalid]).collect();
        for ValuePlace { label, before, after, row, headings, .. } in self.copied.iter_mut().map(|it| &mut it.place) {
            texts.extend(
                row.iter_mut().flat_map(|(label, cell)| [label, cell]).chain(headings).chain([label, before, after]),
            );
        }
        texts
    }
}

/// What the page shows of the latest action's outcome.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Signs {
    /// The most distinctive line of text that has appeared.
    #[serde(skip_serializing_if = "is_default")]
    pub appeared: String,
    /// That line is a heading.
    #[serde(skip_serializing_if = "is_default")]
    pub is_heading: bool,
    /// The toasts, alerts and fields' errors that have appeared, even if they have gone again.
    #[serde(skip_serializing_if = "is_default")]
    pub messages: Vec<Message>,
    /// Why the browser would not send a form: the field's name, and its message.
    #[serde(skip_serializing_if = "is_default")]
    pub invalid: String,
    /// A text field's value has gone.
    #[serde(skip_serializing_if = "is_default")]
    pub cleared: bool,
    /// The page has a sign-in form.
    #[serde(skip_serializing_if = "is_default")]
    pub sign_in: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub text: String,
    pub style: MessageStyle,
}

/// What a message's markup makes it out to be, in rising order of urgency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MessageStyle {
    #[default]
    Plain,
    /// An alert or a warning.
    Alert,
    Success,
    Error,
}

/// A request that may have changed something on a server.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Write {
    pub method: String,
    /// Without the query, which may hold secrets.
    pub path: String,
    pub at_ms: u64,
    pub answer: Answer,
    /// The path that the server redirected it to. `answer` is then that of the last address.
    #[serde(skip_serializing_if = "is_default")]
    pub redirect: Option<String>,
    /// The gate takes it for a search, a statistic or the like.
    #[serde(skip_serializing_if = "is_default")]
    pub is_harmless: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub is_to_another_site: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    #[default]
    Awaited,
    Status(u16),
    /// It cannot have reached the server.
    NeverSent,
    /// It was cut off, and may have reached the server.
    Lost,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CopiedValue {
    pub value: String,
    /// The page showed it at this event, and so before any later call.
    pub seen_at: Seq,
    pub site: Origin,
    pub place: ValuePlace,
}

/// The words around a value on a page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ValuePlace {
    /// Its column's heading, its field's name, or the text just before it.
    pub label: String,
    /// The rest of its cell or line.
    pub before: String,
    pub after: String,
    /// The other cells of its row or card, each after its column's heading. Those that no other row has come first.
    pub row: Vec<(String, String)>,
    /// Other rows or sections have a value with the same words around it.
    pub has_twins: bool,
    /// The headings above it, nearest first, and the page's title.
    pub headings: Vec<String>,
    /// Set if the page writes the number in another way than it was typed.
    pub decimal_mark: Option<char>,
    /// In a table with headings: the index of its row, and the number of rows.
    pub in_table: Option<(u32, u32)>,
    /// That table's page has a control such as Next.
    pub has_further_rows: bool,
}
