//! Which tools a model is offered.

use crate::declaration::{Declaration, Requirement};
use protocol::journal::Mode;
use protocol::model::Tier;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    pub mode: Mode,
    pub tier: Tier,
    /// Some model can look at a screenshot.
    pub vision: bool,
    /// The user has turned their profile on.
    pub profile: bool,
    /// The conversation has a file.
    pub files: bool,
    /// There is a skill to load.
    pub skills: bool,
    /// The browser has an inspector.
    pub inspector: bool,
}

/// Why a tool is not offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Withheld {
    Mode,
    Tier(Tier),
    Lacking(Requirement),
}

impl Offer {
    /// For a caller that is no model. It may act, with every tool that needs neither a model nor Dev mode.
    pub const WITHOUT_MODEL: Self = Self {
        mode: Mode::Act,
        tier: Tier::Full,
        vision: false,
        profile: false,
        files: true,
        skills: false,
        inspector: false,
    };

    pub fn withholds(self, tool: &Declaration<'_>) -> Option<Withheld> {
        match self.mode {
            mode if tool.requires == Some(Requirement::Dev) && !(mode == Mode::Dev && self.inspector) => {
                Some(Withheld::Lacking(Requirement::Dev))
            }
            Mode::Ask if !tool.in_ask => Some(Withheld::Mode),
            _ if tool.requires == Some(Requirement::Vision) && !self.vision => {
                Some(Withheld::Lacking(Requirement::Vision))
            }
            _ if tool.requires == Some(Requirement::Profile) && !self.profile => {
                Some(Withheld::Lacking(Requirement::Profile))
            }
            _ if matches!(tool.requires, Some(Requirement::Skills | Requirement::MidTier))
                && self.tier == Tier::Compact =>
            {
                Some(Withheld::Tier(Tier::Mid))
            }
            _ if tool.requires == Some(Requirement::Skills) && !self.skills => {
                Some(Withheld::Lacking(Requirement::Skills))
            }
            Mode::Act | Mode::Dev
                if tool.requires == Some(Requirement::Files) && self.tier == Tier::Compact && !self.files =>
            {
                Some(Withheld::Tier(Tier::Mid))
            }
            Mode::Dev if tool.for_dev => None,
            Mode::Act | Mode::Dev if tool.tier > self.tier => Some(Withheld::Tier(tool.tier)),
            Mode::Ask | Mode::Act | Mode::Dev => None,
        }
    }
}
