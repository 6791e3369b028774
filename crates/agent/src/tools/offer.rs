//! Which tools a model is offered.

use super::{Declared, Need, TOOLS, schema::schema_of};
use protocol::journal::Mode;
use protocol::model::{Tier, ToolSchema};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    pub mode: Mode,
    pub tier: Tier,
    /// Some model can look at a screenshot.
    pub vision: bool,
    pub profile: bool,
    pub files: bool,
    pub skills: bool,
    /// The browser has an inspector.
    pub inspector: bool,
}

/// Why a tool is not offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Withheld {
    Mode,
    Tier(Tier),
    Lacking(Need),
}

impl Offer {
    pub fn withholds(self, tool: &Declared) -> Option<Withheld> {
        match self.mode {
            mode if tool.needs == Some(Need::Dev) && !(mode == Mode::Dev && self.inspector) => {
                Some(Withheld::Lacking(Need::Dev))
            }
            Mode::Ask if !tool.spec.in_ask => Some(Withheld::Mode),
            _ if tool.needs == Some(Need::Vision) && !self.vision => Some(Withheld::Lacking(Need::Vision)),
            _ if tool.needs == Some(Need::Profile) && !self.profile => Some(Withheld::Lacking(Need::Profile)),
            _ if tool.needs == Some(Need::Skills) && self.tier == Tier::Compact => Some(Withheld::Tier(Tier::Mid)),
            _ if tool.needs == Some(Need::Skills) && !self.skills => Some(Withheld::Lacking(Need::Skills)),
            Mode::Act | Mode::Dev if tool.needs == Some(Need::Files) && self.tier == Tier::Compact && !self.files => {
                Some(Withheld::Tier(Tier::Mid))
            }
            Mode::Dev if tool.for_dev => None,
            Mode::Act | Mode::Dev if tool.spec.tier > self.tier => Some(Withheld::Tier(tool.spec.tier)),
            Mode::Ask | Mode::Act | Mode::Dev => None,
        }
    }

    pub fn tools(self) -> impl Iterator<Item = &'static Declared> {
        TOOLS.iter().filter(move |tool| self.withholds(tool).is_none())
    }

    pub fn schemas(self) -> Vec<ToolSchema> {
        self.tools().map(schema_of).collect()
    }
}
