//! A frame's rendered elements and text, as the content script reports them.
//!
//! A capture holds facts only. Roles, names and what is worth showing are worked out from it by the `view` crate.

mod reply;
mod wire;

pub use reply::CaptureReply;
pub use wire::{Cursor, Malformed, Reader, Record, Writer};

use crate::ids::NodeId;
use serde::{Deserialize, Serialize};

/// Past this many nodes (elements and texts) in one frame, only what is on screen is captured.
pub const MAX_CAPTURE_NODES: u32 = 750_000;
/// Likewise past this many bytes of capture.
pub const MAX_CAPTURE_BYTES: usize = 16 << 20;
/// Likewise after this long, which leaves time to answer before the page counts as hung.
pub const MAX_CAPTURE_MS: f64 = 8_000.0;
/// [`Attribute::Class`] is captured only if this pattern, which ignores case, finds a word that the view looks for.
pub const TELLING_CLASSES: &str = "active|selected|current|checked|pressed|starred|favou?rited|liked|toggle|switch|\
    error|danger|invalid|success|warning|alert|notice|flash|toast|snackbar|drop|sortable|(?:^|[ _-])o(?:n|ff)(?:$|[ _])";

/// Replaces the value of a password or card field, wherever the page repeats it.
pub const MASK: &str = "••••";

/// Asks for a frame's capture.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capture {
    /// Whether links, images and forms come with their addresses.
    pub addresses: bool,
    /// Whether every element comes with its classes, and not just those that have [`TELLING_CLASSES`].
    pub all_classes: bool,
    pub mark: Option<Mark>,
    /// The [`CaptureReply::serial`] of a capture that the asker still has. What is off screen and has not changed since
    /// then may be repeated from it.
    pub earlier: Option<u32>,
}

impl Capture {
    /// Whether it is of the kind that actions take one after another, which alone can repeat from each other.
    pub fn is_routine(&self) -> bool {
        !self.addresses && !self.all_classes && matches!(self.mark, None | Some(Mark::Node(_)))
    }
}

/// Selects elements that get an id and [`Flags::MARKED`], whether or not they are controls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    Selector(String),
    Node(NodeId),
    /// Every element that holds text directly.
    TextHolders,
}

/// Asks for a frame's selected text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Selection;

/// In CSS pixels, from the top left corner of the frame's viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn width(self) -> i32 {
        self.right.saturating_sub(self.left)
    }

    pub fn height(self) -> i32 {
        self.bottom.saturating_sub(self.top)
    }

    pub fn is_empty(self) -> bool {
        self.right <= self.left || self.bottom <= self.top
    }

    /// The intersection of the two, which may be empty.
    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.within(other).is_empty()
    }

    pub fn moved(self, x: i32, y: i32) -> Self {
        Self {
            left: self.left.saturating_add(x),
            top: self.top.saturating_add(y),
            right: self.right.saturating_add(x),
            bottom: self.bottom.saturating_add(y),
        }
    }
}

/// How far something is scrolled, and how far it can be, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scroll {
    pub x: i32,
    pub y: i32,
    pub max_x: i32,
    pub max_y: i32,
}

/// What is true of an element or a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u32);

impl Flags {
    pub const NONE: Self = Self(0);
    /// Laid out as a block of any kind.
    pub const BLOCK: Self = Self(1);
    /// A box of its own within a line, such as an inline block.
    pub const BOXED: Self = Self(1 << 1);
    /// It looks clickable by its own cursor, `onclick` attribute or the like, and not by inheriting a parent's.
    pub const CLICKABLE: Self = Self(1 << 2);
    /// It hides what overflows it.
    pub const CLIPS: Self = Self(1 << 3);
    pub const POSITIONED: Self = Self(1 << 4);
    pub const ABSOLUTE: Self = Self(1 << 5);
    pub const FIXED: Self = Self(1 << 6);
    /// `visibility` hides it, though not necessarily its children.
    pub const INVISIBLE: Self = Self(1 << 7);
    /// It is laid out but cannot be seen: no opacity, no font size, or clipped to nothing.
    pub const TRANSPARENT: Self = Self(1 << 8);
    /// It has no box, and so no rectangle, though its children may.
    pub const BOXLESS: Self = Self(1 << 9);
    pub const DRAGGABLE: Self = Self(1 << 10);
    /// The root of an editor.
    pub const EDITABLE: Self = Self(1 << 11);
    /// A checked box or a selected option.
    pub const CHECKED: Self = Self(1 << 12);
    pub const MIXED: Self = Self(1 << 13);
    pub const DISABLED: Self = Self(1 << 14);
    /// A field for a password or a card, whether or not it is filled.
    pub const TAKES_SECRET: Self = Self(1 << 31);
    /// A field with a value that is withheld.
    pub const SECRET: Self = Self(1 << 15);
    pub const FOCUSED: Self = Self(1 << 16);
    /// The browser shows the user that the field's value is wrong.
    pub const INVALID: Self = Self(1 << 17);
    /// It covers the viewport, or lies on top of something that does.
    pub const FRONT: Self = Self(1 << 18);
    pub const OPEN_SHADOW: Self = Self(1 << 19);
    pub const CLOSED_SHADOW: Self = Self(1 << 20);
    /// A hidden field, such as a styled checkbox, that is captured inside the label that is drawn in its place.
    pub const DRAWN_BY_LABEL: Self = Self(1 << 21);
    pub const MARKED: Self = Self(1 << 22);
    /// A part without text inside a clickable element, such as a close icon, which may have an action of its own.
    pub const ICON: Self = Self(1 << 23);
    /// A text whose line breaks are kept.
    pub const PREFORMATTED: Self = Self(1 << 24);
    /// A text from `::before` or `::after`.
    pub const GENERATED: Self = Self(1 << 25);
    pub const UPPERCASE: Self = Self(1 << 26);
    pub const LOWERCASE: Self = Self(1 << 27);
    pub const CAPITALIZE: Self = Self(1 << 28);
    /// Its children are laid out from the last to the first.
    pub const REVERSED: Self = Self(1 << 29);
    /// An attribute declares that things can be dropped on it.
    pub const DROP_ZONE: Self = Self(1 << 30);

    /// Whether any of `flags` is set.
    pub fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    pub fn set(&mut self, flags: Self, on: bool) {
        self.0 = if on { self.0 | flags.0 } else { self.0 & !flags.0 };
    }
}

impl std::ops::BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

macro_rules! attributes {
    (copied { $($copied:ident = $name:literal,)* } derived { $($(#[$doc:meta])* $derived:ident,)* }) => {
        /// A text-valued property of an element: an HTML attribute that is copied, or a value that the content script
        /// derives.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Attribute {
            $($copied,)*
            $($(#[$doc])* $derived,)*
        }

        // The view keeps a bit for each in a `u64`.
        const _: () = assert!(Attribute::ALL.len() <= 64);

        impl Attribute {
            const ALL: &[Self] = &[$(Self::$copied,)* $(Self::$derived,)*];

            /// The HTML attributes that are copied as they stand.
            pub const COPIED_NAMES: &[&str] = &[$($name,)*];

            /// The HTML attribute of this name, if it is one that is copied as it stands.
            pub fn copied(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$copied),)*
                    _ => None,
                }
            }
        }
    };
}

attributes! {
    copied {
        Role = "role",
        Class = "class",
        DataState = "data-state",
        Title = "title",
        Alt = "alt",
        Type = "type",
        Placeholder = "placeholder",
        TabIndex = "tabindex",
        Required = "required",
        ReadOnly = "readonly",
        Multiple = "multiple",
        List = "list",
        Size = "size",
        Min = "min",
        Max = "max",
        Open = "open",
        Inert = "inert",
        Controls = "controls",
        Start = "start",
        ColSpan = "colspan",
        RowSpan = "rowspan",
        AriaLabel = "aria-label",
        AriaHidden = "aria-hidden",
        AriaChecked = "aria-checked",
        AriaPressed = "aria-pressed",
        AriaSelected = "aria-selected",
        AriaExpanded = "aria-expanded",
        AriaDisabled = "aria-disabled",
        AriaRequired = "aria-required",
        AriaReadOnly = "aria-readonly",
        AriaInvalid = "aria-invalid",
        AriaCurrent = "aria-current",
        AriaSort = "aria-sort",
        AriaLevel = "aria-level",
        AriaLive = "aria-live",
        AriaModal = "aria-modal",
        AriaPlaceholder = "aria-placeholder",
        AriaValueNow = "aria-valuenow",
        AriaValueText = "aria-valuetext",
        AriaValueMin = "aria-valuemin",
        AriaValueMax = "aria-valuemax",
        AriaRowIndex = "aria-rowindex",
        AriaColIndex = "aria-colindex",
        AriaRowCount = "aria-rowcount",
        AriaColCount = "aria-colcount",
        AriaSetSize = "aria-setsize",
        Lang = "lang",
        Rel = "rel",
    }
    derived {
        /// Present on every link, and empty unless addresses were asked for. Also an image's source or a form's action.
        Address,
        /// A field's value as it is now.
        Value,
        /// Why the browser would refuse a field's value.
        Problem,
        /// The ids of the elements that label this one, separated by spaces. Each is captured after the page, as a root
        /// of its own.
        LabelledBy,
        /// Likewise for the elements that say what is wrong with a field.
        ErrorIn,
        /// The id of the field that a label is for.
        LabelFor,
        /// Class names, file names and the like, of an element that has no text.
        Hints,
        /// A hash of the classes, inline styles and pictures of a possible control that is on screen.
        Look,
        /// A hash of the tag and classes of an element that holds something draggable, or of an empty box. Columns of
        /// one board share it.
        Likeness,
        /// `start` or `end`: where the knob is, in an element that is shaped like a switch.
        Knob,
        /// Present on a code editor, whose value is only the lines that it has drawn.
        Excerpt,
    }
}
