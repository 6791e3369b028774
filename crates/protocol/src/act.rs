//! The requests by which the background acts on a page and watches it settle.

use crate::ids::{DocumentId, NodeId, TabId};
use crate::input::{Area, Input, Point};
use serde::{Deserialize, Serialize};

/// What the page's banner sends when the user presses Stop: the only message taken from a content script.
pub const STOP_MESSAGE: &str = "outrigger-stop";

/// Where a page's dialog waits for its answer, in a browser without the debugger. The name never resolves.
pub const DIALOG_URL: &str = "https://dialog.outrigger.invalid/";
/// Begins the reply to a dialog that has no answer yet. The rest is a ticket with which to ask again.
pub const DIALOG_WAITS: &str = "ticket=";

/// How a run shows on the page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// With its words, as the content script has none of its own.
    Banner { text: String, stop: String },
    /// Nothing shows, for a screenshot.
    Unseen,
    /// The run has left: takes off the banner, the hooks and the observers.
    Gone,
}

/// An action begins: watches what follows from it. The reply says whether the page's hooks are in place.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Watch {
    /// Dialogs are to wait at [`DIALOG_URL`], naming this tab: the browser ties a content script's request to none.
    pub hold_dialogs: Option<TabId>,
    /// A link to a new tab is to be reported in [`Signs::wanted_tabs`] instead of followed.
    pub catch_links: bool,
}

/// Asks whether the page is at rest. In a hidden tab it also runs the timers and frames that are due.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pulse;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signs {
    /// A short timer, a request or an animation that followed from the action has not ended.
    pub busy: bool,
    /// The action began a navigation or a download.
    pub leaving: bool,
    pub parsing: bool,
    /// Parsed, with images or frames still to come.
    pub loading: bool,
    /// Since the DOM last changed, or else since watching began.
    pub quiet_ms: u32,
    /// The browser is not drawing the page.
    pub hidden: bool,
    /// Addresses that the action would have opened in new tabs. Each is reported once.
    pub wanted_tabs: Vec<String>,
    /// The action would have opened the system's file picker.
    pub wanted_file: bool,
}

/// Scrolls an element into view and finds a point where the pointer meets it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Locate {
    pub node: NodeId,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// It must be enabled. Until [`Landed`], a press that would hit anything else is swallowed.
    Press,
    Hover,
    /// What is being dragged may cover it.
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub at: Point,
    pub moving: bool,
    /// Dragging from here starts the browser's own drag and drop.
    pub draggable: bool,
}

/// Why an element cannot be used now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    Hidden,
    Disabled,
    OutOfReach,
    /// By the element described.
    Covered(String),
    /// Its list is drawn by the system, where no click reaches.
    NativeSelect,
    RefusesFocus,
}

/// Turns a point in the frame that `node` shows into one in this frame, scrolling it into view.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lift {
    pub node: NodeId,
    pub at: Point,
}

/// Asks how the pointer fared since [`Locate`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Landed {
    /// Ends the guard on presses.
    pub finish: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Landing {
    Unseen,
    /// The pointer has moved within this frame.
    Arrived,
    Hit,
    /// Something else was there by then, and the press was swallowed.
    Missed,
    /// The element was replaced between the press and the release, which was swallowed.
    Interrupted,
}

/// Plays one input with events made by the content script.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Perform(pub Input);

/// Asks for the element at a point, or else for the one with the focus.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Probe(pub Option<Point>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probed {
    pub document: DocumentId,
    pub node: NodeId,
    /// If the element is a frame: the point as that frame sees it.
    pub within: Option<Point>,
    /// The element takes typed text.
    pub editable: bool,
    pub draggable: bool,
}

/// Gives an element the focus.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Focus {
    pub node: NodeId,
    /// Selects its text, instead of putting the caret at the end.
    pub select: bool,
}

/// Asks what kind of field an element is, or holds or labels, and for its value.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Inspect(pub NodeId);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub node: NodeId,
    pub kind: FieldKind,
    /// It may be a password: compare it, and never show it.
    pub value: String,
    pub disabled: bool,
    pub read_only: bool,
    /// A combo box that says its list is not open. The options may be laid out all the same.
    pub closed: bool,
    /// Of a select or a radio group, or those that a list has rendered.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FieldKind {
    Line,
    Lines,
    Editor,
    /// An `input` of this type, which takes its value whole: a date, a colour, a range.
    Whole(String),
    Select {
        multiple: bool,
    },
    /// Its value is `true`, `false` or `mixed`.
    Toggle,
    /// One radio button, a toggle, with its group as the choices.
    Radio,
    /// A radio group or a list box.
    Group,
    /// A control that opens a list. `free` if it is for searching, where the list only suggests.
    Combo {
        editable: bool,
        free: bool,
    },
    /// A slider or spin button drawn by the page.
    Stepper,
    File,
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub node: NodeId,
    pub label: String,
    pub value: String,
    pub selected: bool,
    pub disabled: bool,
}

/// Sets what cannot be typed or clicked, with the events that a user's change raises.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Assign {
    Value(NodeId, String),
    /// A select, and the options that it is to have selected.
    Options(NodeId, Vec<NodeId>),
    /// Offers text to an editor as a paste, without the clipboard. The reply says whether the editor took it.
    Paste(NodeId, String),
    /// Tells the page that editing a field has ended.
    Commit(NodeId),
}

/// Scrolls the pane that is or holds `node`, or else the page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scroll {
    pub node: Option<NodeId>,
    pub motion: Motion,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    /// Most of a screenful: -1, 0 or 1 along each axis.
    Step(i8, i8),
    PercentDown(u8),
    PercentAcross(u8),
    /// To this text, if the pane has rendered it.
    Text(String),
    /// To the node itself.
    Reveal,
    /// Only asks which pane it is, and where.
    Stay,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scrolled {
    /// `None` for the page.
    pub pane: Option<NodeId>,
    pub moved: bool,
    /// The text was there.
    pub found: bool,
    pub at: Point,
    pub furthest: Point,
}

/// Asks where these elements are in the viewport, and where its frames are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline(pub Vec<NodeId>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outlines {
    pub document: DocumentId,
    /// Empty for an element that has gone.
    pub areas: Vec<Area>,
    /// Each frame's element, the area of its viewport, and that viewport's own width.
    pub frames: Vec<(NodeId, Area, i32)>,
}

/// Asks what pressing an element, or Enter in it, would send.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct AtStake(pub NodeId);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stakes {
    /// The names of the buttons that Enter in this field may stand for.
    pub buttons: Vec<String>,
    /// The names and values of the fields that go with it, secrets masked.
    pub values: Vec<(String, String)>,
}

/// Has a field count as a password field from now on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Conceal(pub NodeId);

/// Asks for the size of the viewport.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Measure;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measures {
    /// Its place is the scroll position.
    pub viewport: Area,
    pub furthest: Point,
}
