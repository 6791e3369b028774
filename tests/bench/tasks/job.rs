//! A job as data, read from `jobs/APP.json`. One description drives both players.

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Job {
    pub name: String,
    /// Follows the server's address.
    pub page: String,
    pub prompt: String,
    /// Each holds the steps that a model would ask for at once.
    pub replies: Vec<Vec<Step>>,
    /// For what no server stores: a script's expression, whose value is added to the application's state.
    pub page_state: Option<String>,
    /// Patterns that the state must match afterwards.
    pub stored: Vec<String>,
    /// Patterns that it must not match.
    #[serde(default)]
    pub not_stored: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Click(Target),
    DoubleClick(Target),
    /// Sets a checkbox.
    Tick(Target),
    Fill(Target, String),
    /// Fills a field and presses Enter in it.
    Enter(Target, String),
    Select(Target, String),
    Press(String),
    /// Answers the page's native dialog with OK or Cancel.
    Dialog(bool),
    /// Words that confirm the latest action, and so must have been sent since.
    See(String),
    /// What a model would search for, and the answer, which must have been sent for this page.
    Read(String, String),
}

impl Step {
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Click(target) | Self::DoubleClick(target) | Self::Tick(target) => Some(target),
            Self::Fill(target, _) | Self::Enter(target, _) | Self::Select(target, _) => Some(target),
            Self::Press(_) | Self::Dialog(_) | Self::See(_) | Self::Read(..) => None,
        }
    }

    pub fn is_action(&self) -> bool {
        !matches!(self, Self::See(_) | Self::Read(..))
    }
}

/// A control, written `ROLE: NAME`, and then perhaps ` @after WORDS` or ` @before WORDS` to say which row's. A role or
/// name may be empty, for any, or list alternatives with `|` where the two sides call a control differently.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Target {
    pub roles: Vec<String>,
    pub names: Vec<String>,
    pub row: Option<(Side, String)>,
}

/// Where a control stands, from the words of its row.
#[derive(Clone, Copy, Debug)]
pub enum Side {
    Before,
    After,
}

impl TryFrom<String> for Target {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let split = |(mark, side)| text.split_once(mark).map(|(control, words)| (control, Some((side, words.into()))));
        let marks = [(" @before ", Side::Before), (" @after ", Side::After)];
        let (control, row) = marks.into_iter().find_map(split).unwrap_or((&text, None));
        let (roles, names) = control.split_once(':').with_context(|| format!("{text:?} has no colon"))?;
        let list = |text: &str| text.split('|').map(str::trim).filter(|it| !it.is_empty()).map(Into::into).collect();
        Ok(Self { roles: list(roles), names: list(names), row })
    }
}

impl Target {
    /// What a model would search the page for.
    pub fn query(&self) -> Option<&String> {
        self.row.as_ref().map(|(_, words)| words).or(self.names.first())
    }
}

impl Job {
    /// Fails unless `state` is that of the finished job.
    pub fn judge(&self, state: &str) -> Result<()> {
        for pattern in &self.stored {
            ensure!(Regex::new(pattern)?.is_match(state), "nothing stored matches {pattern}");
        }
        for pattern in &self.not_stored {
            ensure!(!Regex::new(pattern)?.is_match(state), "something stored matches {pattern}");
        }
        Ok(())
    }
}
