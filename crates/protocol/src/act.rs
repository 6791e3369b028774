//! Requests to the content script for acting on a page and for watching it settle.

use crate::ids::{DocumentId, NodeId, TabId};
use crate::input::{Area, Input, Point};
use crate::text::TextKind;
use serde::{Deserialize, Serialize};

/// What the page's banner sends when the user presses Stop.
pub const STOP_MESSAGE: &str = "outrigger-stop";
/// What a page sends at the user's first click or key after a run has left it.
pub const USER_INPUT_MESSAGE: &str = "outrigger-user-input";
/// What a page sends as its print dialog opens, and as that closes, where nothing else tells of it.
pub const PRINT_OPENED_MESSAGE: &str = "outrigger-print-opened";
pub const PRINT_CLOSED_MESSAGE: &str = "outrigger-print-closed";
/// For this long after a run's last action, what its page sends is put down to that action.
pub const LATE_REQUEST_MS: u64 = 10_000;

/// In a browser without the debugger, a page's dialog blocks on a request to this URL until the background answers it.
/// The host name never resolves.
pub const DIALOG_URL: &str = "https://dialog.outrigger.invalid/";
/// The prefix of the response to a dialog that has no answer yet. The rest is a ticket with which to ask again.
pub const DIALOG_TICKET_PREFIX: &str = "ticket=";

/// Sets what a page shows while a run works on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RunIndicator {
    /// The banner with its Stop button. The labels are sent along, as the content script holds no translations.
    Banner { text: String, stop: String },
    /// Shows nothing, so that a screenshot has only the page.
    Hidden,
    /// The run has left the page: removes the banner, the hooks and the observers.
    Removed,
}

/// Sent before an action, to start watching for its effects. The reply says whether the page's hooks are installed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WatchAction {
    /// If set, dialogs wait at [`DIALOG_URL`] and name this tab, because the browser does not say which tab a content
    /// script's request came from.
    pub hold_dialogs: Option<TabId>,
    /// Reports links that would open a new tab in [`PageActivity::wanted_tabs`], instead of following them.
    pub catch_links: bool,
}

/// Asks whether the page has settled. In a hidden tab it also runs the timers and animation frames that are due.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PollActivity;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageActivity {
    /// A short timer, a request or an animation that followed from the action has not ended.
    pub busy: bool,
    /// The action began a navigation or a download.
    pub leaving: bool,
    pub parsing: bool,
    /// Parsed, with images or frames still to come.
    pub loading: bool,
    /// The time since the DOM last changed or, if it has not, since watching began.
    pub quiet_ms: u32,
    /// Since the action began or the last poll, the DOM has changed or something has scrolled.
    pub changed: bool,
    /// As [`crate::capture::CaptureReply::messages`]. They come here too, as the page may be left before a capture.
    pub messages: Vec<String>,
    /// The page is not in front, so the browser draws it seldom or never.
    pub hidden: bool,
    /// It is hidden, and has not been drawn since the last poll.
    pub undrawn: bool,
    /// What the action would have opened in new tabs. Each is reported once.
    pub wanted_tabs: Vec<WantedTab>,
    /// The page tried to reach the window that opened it, and has none.
    pub missed_opener: bool,
    /// The action would have opened the print dialog.
    pub wanted_print: bool,
    /// The simulated pointer has moved over a page with a style sheet whose `:hover` rules cannot be read.
    pub has_unread_styles: bool,
    /// The action would have opened the system's file picker.
    pub wanted_file: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WantedTab {
    /// Empty if loading an address would not do the same, as for a form that posts.
    pub url: String,
    pub source: TabSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TabSource {
    /// A link that was kept from being followed.
    Link,
    /// A window that the browser blocked, and that would have had the page as its opener.
    Window,
    /// A form, a link or a window with no opener. The page cannot tell whether the browser opened it.
    Unconfirmed,
}

/// Scrolls an element into view and finds a point at which the pointer would hit it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LocateElement {
    pub node: NodeId,
    pub purpose: PointerPurpose,
    /// Words of its text to aim at: at their middle for a press, their end for a drop, and otherwise their start.
    pub words: Option<String>,
}

/// What the pointer is about to do to an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PointerPurpose {
    /// The element must be enabled. Until [`CheckPointer`] finishes, a press on any other element is blocked.
    Press,
    Hover,
    /// The element may be covered by what is being dragged.
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PointerTarget {
    pub at: Point,
    /// The element is moving, so the point may not stay valid.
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
    /// Another element, described here, lies on top of it.
    Covered(String),
    /// A `select` whose list is drawn by the operating system, where clicks cannot reach.
    NativeSelect,
    RefusesFocus,
}

/// Converts a point inside the child frame `node` to this frame's coordinates, scrolling it into view.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MapFramePoint {
    pub node: NodeId,
    pub at: Point,
}

/// Asks which pointer events have reached the element since [`LocateElement`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CheckPointer {
    /// Also stops blocking presses on other elements.
    pub finish: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PointerOutcome {
    NotSeen,
    /// The pointer has moved within this frame.
    Arrived,
    Hit,
    /// Another element was under the pointer by then, and the press was blocked.
    Missed,
    /// The element was replaced between the press and the release, and the release was blocked.
    Interrupted,
}

/// Dispatches one input as synthetic DOM events, for when the debugger cannot be used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DispatchInput(pub Input);

/// Asks for the element at a point, or else for the one with the focus.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ProbeElement(pub Option<Point>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProbedElement {
    pub document: DocumentId,
    pub node: NodeId,
    /// If the element is a frame, the point in that frame's coordinates.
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

/// Asks for the kind and value of a field. The element may be the field itself, its container or its label.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct InspectField(pub NodeId);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub node: NodeId,
    pub kind: FieldKind,
    /// Set if it takes typed text, as a combo box may too.
    pub text_kind: Option<TextKind>,
    /// Of a code editor, nothing: [`crate::text::ReadText`] gives its text.
    pub value: String,
    /// The value is or holds a password or a card's number: compare it, and never show it.
    pub is_secret: bool,
    /// The `lang` attribute that applies to it, or empty.
    pub language: String,
    pub disabled: bool,
    pub read_only: bool,
    /// A combo box that reports its list as closed. Its options may still be laid out.
    pub closed: bool,
    /// The options of a select or a radio group, or those that a list has rendered so far.
    pub choices: Vec<Choice>,
    /// The box that filters a combo box's open list, unless the combo box takes text itself.
    pub search_box: Option<NodeId>,
    /// The combo box that is drawn in the place of a hidden select.
    pub stand_in: Option<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FieldKind {
    Text,
    /// An `input` of this type, whose value is set in one piece rather than typed: a date, a colour, a range.
    WholeValue(String),
    Select {
        multiple: bool,
    },
    /// Its value is `true`, `false` or `mixed`.
    Toggle,
    /// A single radio button. Its value is that of a toggle, and its choices are its group.
    Radio,
    /// A radio group or a list box.
    Group,
    /// A control that opens a list. It is `free` if any text is accepted and the list only suggests, as in a search
    /// box.
    Combo {
        editable: bool,
        free: bool,
    },
    /// It has no ARIA role, and looks as if it opens a list.
    DrawnDropdown,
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

/// Sets a value that cannot be typed or clicked, and fires the events that a user's change would.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AssignField {
    Value(NodeId, String),
    /// A select, and the options that it is to have selected.
    Options(NodeId, Vec<NodeId>),
    /// Tells the page that editing a field has ended.
    Commit(NodeId),
}

/// Scrolls the pane that is or holds `node`, or else the page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scroll {
    pub node: Option<NodeId>,
    pub motion: ScrollMotion,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScrollMotion {
    /// Scrolls by most of a screenful. Each of x and y is -1, 0 or 1.
    Step(i8, i8),
    PercentDown(u8),
    PercentAcross(u8),
    /// Scrolls to this position, in pixels. The root element stands for the page itself, however little that scrolls.
    DownTo(i32),
    AcrossTo(i32),
    /// Scrolls to this text, if the pane has rendered it.
    Text(String),
    /// Scrolls down to the end of what the pane has rendered, or by most of a screenful if that is further.
    PastRendered,
    /// Scrolls the node itself into view.
    Reveal,
    /// Does not scroll, and only reports the pane and its position.
    Stay,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScrollOutcome {
    /// `None` for the page.
    pub pane: Option<NodeId>,
    pub moved: bool,
    /// After [`ScrollMotion::Text`] found nothing: the pane has rendered text from its top edge to its bottom edge.
    pub is_filled: bool,
    /// The text of [`ScrollMotion::Text`] was found.
    pub found: bool,
    pub at: Point,
    pub furthest: Point,
}

/// Asks for the rectangles of these elements, and of the child frames, in the viewport.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GetBounds(pub Vec<NodeId>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ElementBounds {
    pub document: DocumentId,
    /// Empty for an element that has gone.
    pub areas: Vec<Area>,
    /// Each frame's element, the area of its viewport, and that viewport's own width.
    pub frames: Vec<(NodeId, Area, i32)>,
}

/// Treats a field as a password field from now on, so that its value is masked.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MarkSecret(pub NodeId);

/// Asks for the size of the viewport.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GetViewport;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ViewportMetrics {
    /// Its `x` and `y` are the scroll position.
    pub viewport: Area,
    pub furthest: Point,
}
