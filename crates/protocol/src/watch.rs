//! A page that is checked by the clock, with no model. `docs/watches.md` describes it.

use crate::workflow::ValueLocator;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    /// What the list of jobs and a notification call it.
    pub name: String,
    pub url: String,
    pub subject: Subject,
    pub trigger: Trigger,
    /// What the page offered when the watch was made. Offering more means that the user is signed out.
    pub sign_in: SignInOffer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Subject {
    Value {
        from: ValueLocator,
        /// For a value that no column or label names.
        neighbours: Vec<Neighbour>,
    },
    Table {
        columns: Vec<String>,
    },
    /// Whether any line has these words.
    Text {
        text: String,
        /// The page's main heading, if it had one. A page that lacks both is some other page, such as an outage's.
        heading: Option<String>,
    },
}

impl Watch {
    /// All that it quotes from the page or the user.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        let own = match &mut self.subject {
            Subject::Value { from: ValueLocator { label, text, row, row_label, under, .. }, neighbours } => {
                neighbours.iter_mut().map(|it| &mut it.text).chain([label, text, row, row_label, under]).collect()
            }
            Subject::Table { columns } => columns.iter_mut().collect(),
            Subject::Text { text, heading } => heading.iter_mut().chain([text]).collect::<Vec<_>>(),
        };
        own.into_iter().chain([&mut self.name, &mut self.url]).collect()
    }
}

/// A line near a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbour {
    /// How many lines below the value it is. Those above count down from -1, and 0 is the nearest heading.
    pub offset: i8,
    /// With `#` for its numbers and dates.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "limit", rename_all = "snake_case")]
pub enum Trigger {
    Changes,
    Below(f64),
    Above(f64),
    Appears,
    Disappears,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SignInOffer {
    #[default]
    Nothing,
    Link,
    Form,
}

/// Something on the user's page that can be watched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WatchChoice {
    /// Tells it from the other choices.
    pub label: String,
    /// It can be compared with a limit.
    pub is_number: bool,
    pub watch: Watch,
}

/// What a watch's checks have come to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WatchReport {
    pub checked_ms: Option<u64>,
    /// What the latest check found.
    pub now: String,
    /// That is why it could read nothing.
    pub is_trouble: bool,
    /// Only the checks that found something new, oldest first.
    pub history: Vec<WatchNote>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WatchNote {
    pub at_ms: u64,
    pub text: String,
    pub is_trouble: bool,
}
