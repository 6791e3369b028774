//! What is asked of the script that declines a frame's cookie banner, and what it answers.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BannerRequest<'a> {
    /// Looks for a banner, and changes nothing. One that has a control with one of these names is left alone.
    Find { spared: &'a [String] },
    /// Makes the next press in the banner that was found. The answer is the state that it was made in.
    Press,
    /// How the banner that was found stands now.
    Check,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BannerState {
    Absent,
    /// It shows, with nothing that may be pressed.
    Stuck,
    /// The next press opens its settings, or turns switches off there.
    MayPrepare,
    MayDecline,
}
