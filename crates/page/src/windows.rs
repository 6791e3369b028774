//! What a run remembers of the windows that the browser blocked because its input was simulated.

use protocol::ids::{FrameId, TabId};

#[derive(Default)]
pub struct BlockedWindows {
    /// The tabs that were opened in place of one.
    pub stand_ins: Vec<(TabId, WantedWindow)>,
    /// One that the latest action wanted, and for which no tab can stand in.
    pub needs_user: Option<WantedWindow>,
}

/// Where the page asked for a window.
#[derive(Clone, Debug)]
pub struct WantedWindow {
    pub tab: TabId,
    pub frames: Vec<FrameId>,
    /// The name of the control whose click asked for it, or empty.
    pub control: String,
}
