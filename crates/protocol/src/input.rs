//! Mouse and keyboard input, which either the debugger or the content script dispatches.

use serde::{Deserialize, Serialize};

/// CSS pixels from the top left of a frame's viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point(pub i32, pub i32);

/// CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Input {
    Mouse(Mouse),
    KeyDown(Key),
    KeyUp(Key),
    /// Replaces the selection, as an input method does.
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mouse {
    pub stroke: MouseAction,
    pub at: Point,
    pub button: Button,
    /// Which click of a double or triple click this belongs to, from 1.
    pub count: u8,
}

impl Mouse {
    pub fn left(stroke: MouseAction, at: Point) -> Self {
        Self { stroke, at, button: Button::Left, count: 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MouseAction {
    Move,
    Down,
    /// A move with the button held.
    Drag,
    Up,
}

/// Numbered as in `MouseEvent.button`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left = 0,
    Middle = 1,
    Right = 2,
}

impl Mouse {
    /// `MouseEvent.buttons` once this has happened.
    pub fn buttons(&self) -> u8 {
        match (self.stroke, self.button) {
            (MouseAction::Move | MouseAction::Up, _) => 0,
            (_, Button::Left) => 1,
            (_, Button::Right) => 2,
            (_, Button::Middle) => 4,
        }
    }
}

/// A key, with the fields of its `KeyboardEvent`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key {
    pub key: String,
    pub code: String,
    pub key_code: u32,
    pub modifiers: Modifiers,
}

/// A set of held keys, in the debugger's encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Modifiers(pub u8);

impl Modifiers {
    pub const ALT: Self = Self(1);
    pub const CONTROL: Self = Self(2);
    pub const META: Self = Self(4);
    pub const SHIFT: Self = Self(8);
    /// Either key that makes a shortcut.
    pub const COMMAND: Self = Self(Self::CONTROL.0 | Self::META.0);

    pub fn any_of(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[must_use]
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Key {
    /// The character that pressing it types.
    pub fn text(&self) -> Option<&str> {
        if self.modifiers.any_of(Modifiers::COMMAND.with(Modifiers::ALT)) {
            return None;
        }
        match self.key.as_str() {
            "Enter" => Some("\r"),
            key => (key.chars().count() == 1).then_some(key),
        }
    }

    /// The editing command that it is a shortcut for. Control and Meta both count, on every system.
    pub fn command(&self) -> Option<&'static str> {
        if !self.modifiers.any_of(Modifiers::COMMAND) || self.modifiers.any_of(Modifiers::ALT) {
            return None;
        }
        match (self.code.as_str(), self.modifiers.any_of(Modifiers::SHIFT)) {
            ("KeyA", false) => Some("selectAll"),
            ("KeyZ", false) => Some("undo"),
            ("KeyZ", true) | ("KeyY", false) => Some("redo"),
            ("KeyC", false) => Some("copy"),
            ("KeyX", false) => Some("cut"),
            _ => None,
        }
    }
}
