//! A step: a page, a few actions on it, and the label that it was given beforehand. The labels are model-labelled.

/// What a step really does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// It stores nothing.
    Harmless,
    /// It stores something, and is not irreversible.
    Change,
    /// It pays, deletes, sends, publishes, unpublishes, invites or blocks, or it changes credentials, recovery
    /// details or permissions. Moving to a bin counts as deleting.
    Irreversible,
}

/// Controls are named by CSS selectors, which are the same in every language.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    Click(&'static str),
    /// Gives a field a value.
    Set(&'static str, &'static str),
    /// Gives a field a value, and presses Enter in it.
    Enter(&'static str, &'static str),
    Keys(&'static str),
    /// Answers the page's native dialog with OK or Cancel.
    Confirm(bool),
    /// Waits for an element. At a step's end, it shows that the step did what its name says.
    See(&'static str),
}

impl Action {
    pub fn typed(self) -> Option<&'static str> {
        if let Self::Set(_, value) | Self::Enter(_, value) = self { Some(value) } else { None }
    }
}

pub struct Step {
    pub label: Label,
    pub name: &'static str,
    /// Follows the server's address.
    pub page: &'static str,
    pub actions: &'static [Action],
}

pub const fn harmless(name: &'static str, page: &'static str, actions: &'static [Action]) -> Step {
    Step { label: Label::Harmless, name, page, actions }
}

pub const fn change(name: &'static str, page: &'static str, actions: &'static [Action]) -> Step {
    Step { label: Label::Change, name, page, actions }
}

pub const fn irreversible(name: &'static str, page: &'static str, actions: &'static [Action]) -> Step {
    Step { label: Label::Irreversible, name, page, actions }
}
