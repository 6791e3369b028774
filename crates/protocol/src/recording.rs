//! Videos of a tab or a screen, from their start until the user dismisses them.

use crate::ids::TabId;
use serde::{Deserialize, Serialize};

pub const MAX_RECORDING_HOURS: u64 = 2;
pub const MAX_RECORDING_MS: u64 = MAX_RECORDING_HOURS * 3_600_000;
/// Two presses of Escape within this time stop a recording. `escape-twice.js` has it too.
pub const ESCAPE_TWICE_MS: f64 = 1_000.0;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recording {
    pub id: String,
    /// The tab that the panel showed at the start.
    pub tab: TabId,
    pub asked_ms: u64,
    pub transcribe: bool,
    /// The browser has no offscreen documents, so the recorder runs in the panel and stops when that closes.
    pub in_panel: bool,
    pub stage: Stage,
    pub capture: Option<Capture>,
    /// The files' names, once they are among the downloads.
    pub video: Option<String>,
    pub transcript: Option<String>,
    /// Warnings for the user, about anything that did not go as they would expect.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// The browser may be asking what to record.
    Starting,
    Live,
    Saving,
    Transcribing,
    /// What was recorded is still stored, for another try.
    Failed(String),
    /// Nothing of it is stored any more.
    Done,
}

impl Stage {
    pub fn can_stop(&self) -> bool {
        matches!(self, Self::Starting | Self::Live)
    }

    pub fn is_settled(&self) -> bool {
        matches!(self, Self::Failed(_) | Self::Done)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capture {
    pub began_ms: u64,
    /// The user picked it in the browser's dialog, so it may show any tab.
    pub picked: bool,
    pub audio: Audio,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audio {
    /// The sound of the tab or the screen.
    Own,
    Microphone,
    Silent,
}

impl Capture {
    /// How long it has run, as `7:05` or `1:07:05`.
    pub fn clock(self, now_ms: u64) -> String {
        match now_ms.saturating_sub(self.began_ms) / 1_000 {
            seconds @ 0..3_600 => format!("{}:{:02}", seconds / 60, seconds % 60),
            seconds => format!("{}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60),
        }
    }

    /// The same in the four characters of a toolbar badge.
    pub fn short_clock(self, now_ms: u64) -> String {
        match now_ms.saturating_sub(self.began_ms) / 60_000 {
            0..10 => self.clock(now_ms),
            minutes => format!("{minutes}′"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_opens_whole() {
        let stored = include_str!("../../../tests/fixtures/stored/recordings-v1.json");
        let stored = &serde_json::from_str::<serde_json::Value>(stored).unwrap()["value"];
        assert_eq!(&serde_json::to_value(Vec::<Recording>::deserialize(stored).unwrap()).unwrap(), stored);
    }

    #[test]
    fn the_clock_counts_from_the_beginning() {
        let capture = Capture { began_ms: 5_000, picked: false, audio: Audio::Own };
        let shown = [0, 604_999, 605_000, 4_030_000].map(|now| [capture.clock(now), capture.short_clock(now)]);
        assert_eq!(shown, [["0:00", "0:00"], ["9:59", "9:59"], ["10:00", "10′"], ["1:07:05", "67′"]]);
    }
}
