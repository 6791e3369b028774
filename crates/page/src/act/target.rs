//! The element that an action is for, and how that is found again.

use super::Action;
use crate::error::{ActionError, operator};
use crate::page::{Page, Ref, Target};
use host::{Browser, PageError, quote};
use protocol::act::{Obstacle, ProbeElement};
use protocol::ids::{FrameId, NodeId, Origin, TabId};
use protocol::input::Point;
use protocol::page::NodeAddress;
use std::fmt;

/// How much of its row is said of a control that has no name.
const MAX_ROW_CHARS: usize = 30;

/// How a call names an element.
#[derive(Clone, Debug)]
pub enum Locator {
    Ref(Ref),
    /// A name may also be any text on the page.
    RefOrText(Ref),
    InFrame {
        frame: Ref,
        control: Ref,
    },
    /// Each with words of the row or section that is meant.
    Text(String, Option<String>),
    Selector(String, Option<String>),
    /// This very element, which cannot be found again once it is replaced.
    Element(NodeAddress),
}

impl Locator {
    pub fn in_frame(frame: &Ref, control: &Ref) -> Self {
        Self::InFrame { frame: frame.clone(), control: control.clone() }
    }

    pub async fn resolve(&self, page: &mut Page) -> Result<Target, ActionError> {
        match self {
            Self::Ref(control) => page.resolve(control).await,
            Self::RefOrText(control) => match control.as_text() {
                Some(text) => page.resolve_text(text, None).await,
                None => page.resolve(control).await,
            },
            Self::InFrame { frame, control } => page.resolve_in(frame, control).await,
            Self::Text(text, near) => page.resolve_text(text, near.as_deref()).await,
            Self::Selector(selector, near) => page.resolve_selector(selector, near.as_deref()).await,
            Self::Element(address) => page.target_of(address.clone()).await,
        }
    }
}

/// The element that the gate let a call touch.
pub struct Control {
    locator: Locator,
    pub target: Target,
    /// The text by which the call named it.
    pub(super) words: Option<String>,
}

impl Control {
    pub fn new(locator: Locator, target: Target) -> Self {
        let words = match &locator {
            Locator::Text(text, _) => Some(text.clone()),
            Locator::RefOrText(reference) => reference.as_text().map(str::to_owned),
            _ => None,
        };
        // The number is used from now on: after a redraw a name may fit another control, and a number cannot.
        let locator = target.record.number.map_or(locator, |number| Locator::Ref(number.to_string().as_str().into()));
        Self { locator, target, words }
    }

    pub fn address(&self) -> NodeAddress {
        self.target.address.clone()
    }

    /// The same control, operated through another element of its document.
    pub(super) fn drawn_as(&self, node: NodeId) -> Self {
        let address = NodeAddress { node, ..self.address() };
        Self {
            locator: Locator::Element(address.clone()),
            words: None,
            target: Target { address, ..self.target.clone() },
        }
    }

    pub(super) fn refusal(&self, obstacle: &Obstacle) -> ActionError {
        ActionError::Failed(match obstacle {
            Obstacle::Hidden => format!("{self} is not visible. Open what holds it first."),
            Obstacle::Disabled => format!("{self} is disabled. Do what the page asks for first."),
            Obstacle::OutOfReach => format!("{self} cannot be scrolled into view. Open what holds it first."),
            Obstacle::Covered(cover) => format!("{self} is covered by {}. Close or finish that first.", quote(cover)),
            Obstacle::NativeSelect => format!("{self} belongs to a select. Choose its option with set_field."),
            Obstacle::RefusesFocus => format!("{self} does not take the focus. Click it, then use type_text."),
        })
    }
}

impl fmt::Display for Control {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let record = &self.target.record;
        let role = if record.role.is_empty() { "the element" } else { &record.role };
        // Without its number, which is kept for lines of the view.
        match record.name.as_str() {
            "" => formatter.write_str(role)?,
            name => write!(formatter, "{role} {}", quote(name))?,
        }
        let is_nameless = record.name.is_empty() || record.name.ends_with(" icon");
        if is_nameless && record.needs_context && !record.context.is_empty() {
            write!(formatter, " in {}", quote(&view::shorten(&record.context, MAX_ROW_CHARS)))?;
        }
        Ok(())
    }
}

/// The innermost element at a point, or with the focus, in whichever frame it is.
#[derive(Clone, Debug)]
pub struct HitElement {
    pub address: NodeAddress,
    pub origin: Origin,
    /// The point as its own frame sees it.
    pub at: Point,
    pub editable: bool,
    pub draggable: bool,
}

impl HitElement {
    /// `at` is a point of `frame`. Without one, follows the focus.
    pub async fn find(
        browser: &dyn Browser,
        tab: TabId,
        frame: FrameId,
        at: Option<Point>,
    ) -> Result<Self, ActionError> {
        let (mut frame, mut at) = (frame, at);
        loop {
            let probed = browser.ask(tab, frame, ProbeElement(at)).await?;
            let address = NodeAddress { tab, frame, document: probed.document, node: probed.node };
            let Some(within) = probed.within else {
                let (origin, at) = (frame_origin(browser, &address).await?, at.unwrap_or_default());
                return Ok(Self { address, origin, at, editable: probed.editable, draggable: probed.draggable });
            };
            let inner = browser.frames_of(tab, frame, &address.document, &[address.node]).await?.pop().flatten();
            frame = inner.ok_or_else(|| {
                ActionError::Failed("That is in a frame that extensions cannot enter. Click outside it.".into())
            })?;
            at = at.and(Some(within));
        }
    }

    /// Its site and its description. `at` is a point of the top frame. Without one, follows the focus.
    pub async fn resolve(page: &mut Page, at: Option<Point>) -> Result<(Origin, Target), ActionError> {
        let browser = page.browser();
        operator(&*browser)?;
        let hit = Self::find(&*browser, page.tab(), FrameId::TOP, at).await?;
        Ok((hit.origin, page.target_of(hit.address).await?))
    }

    pub(super) fn confine_to(self, origins: &[Origin]) -> Result<Self, ActionError> {
        if origins.contains(&self.origin) { Ok(self) } else { Err(moved(&self.origin)) }
    }
}

fn moved(origin: &Origin) -> ActionError {
    ActionError::Failed(format!("The action stopped, as it would now fall on {origin}. Call again if that is meant."))
}

async fn frame_origin(browser: &dyn Browser, address: &NodeAddress) -> Result<Origin, PageError> {
    let frame = browser.frames(address.tab).await?.into_iter().find(|frame| frame.id == address.frame);
    let frame = frame.ok_or(PageError::Stale)?;
    frame.origin.ok_or(PageError::Unreadable { url: frame.url })
}

impl Action<'_> {
    /// Checks that the control's frame still shows the site that the gate saw, and has it watch.
    ///
    /// Every request about the control names its document, which fixes the origin until the input is sent.
    pub(super) async fn confirm(&mut self, control: &Control) -> Result<(), ActionError> {
        let origin = frame_origin(self.browser, &control.target.address).await?;
        if origin != control.target.origin {
            return Err(moved(&origin));
        }
        self.target.get_or_insert_with(|| control.target.clone());
        Ok(self.watch(control.target.address.frame).await?)
    }

    /// Finds the control again, as its element may have been replaced or have come to mean something else.
    pub(super) async fn find_again(&mut self, control: &mut Control) -> Result<(), ActionError> {
        control.target.address = control.locator.resolve(self.page).await?.address;
        self.confirm(control).await
    }
}
