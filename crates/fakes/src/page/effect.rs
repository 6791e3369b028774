//! What a page asks of its browser.

use crate::dom::forms::PageRequest;
use host::DialogKind;
use protocol::ids::NodeId;
use std::cell::RefCell;
use std::collections::VecDeque;
use url::Url;

pub enum Effect {
    /// `target` is as in a link: empty, `_blank`, `_top` or a frame's name.
    Navigate {
        request: PageRequest,
        target: String,
    },
    /// `name` may be empty.
    Download {
        url: Url,
        name: String,
    },
    PushState(Url),
    /// `driver.answerFetch` takes the outcome.
    Fetch {
        id: u32,
        request: PageRequest,
    },
    /// `driver.ringTimer` is to be called after this long.
    Timer {
        id: u32,
        ms: u64,
    },
    /// `driver.answerDialog` takes the answer.
    Dialog {
        kind: DialogKind,
        message: String,
        default: String,
    },
    /// A script threw, or something was needed that the double lacks. A test must not pass over it.
    Fault(String),
}

/// What follows an event that a script raised. It may raise further events, so it waits until the script has returned.
pub enum DefaultAction {
    Click,
    Submit,
}

#[derive(Default)]
pub struct Outbox {
    effects: RefCell<Vec<Effect>>,
    default_actions: RefCell<VecDeque<(NodeId, DefaultAction)>>,
}

impl Outbox {
    pub fn push(&self, effect: Effect) {
        self.effects.borrow_mut().push(effect);
    }

    pub fn take_effects(&self) -> Vec<Effect> {
        self.effects.take()
    }

    pub fn push_default_action(&self, target: NodeId, action: DefaultAction) {
        self.default_actions.borrow_mut().push_back((target, action));
    }

    pub fn next_default_action(&self) -> Option<(NodeId, DefaultAction)> {
        self.default_actions.borrow_mut().pop_front()
    }
}
