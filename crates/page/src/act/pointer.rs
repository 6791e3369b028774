//! Brings the pointer to an element, once that is visible, enabled, still and uncovered; then clicks, hovers or drags.

use super::target::{Control, HitElement};
use super::{Action, delivered};
use crate::error::ActionError;
use host::{PageError, quote};
use protocol::act::{CheckPointer, LocateElement, MapFramePoint, Obstacle, PointerOutcome, PointerPurpose};
use protocol::capture::Selection;
use protocol::ids::{FrameId, Origin};
use protocol::input::{Button, Input, Mouse, MouseAction, Point};
use protocol::page::NodeAddress;

/// How long an element may take to become usable.
const READY_TIMEOUT_MS: u64 = 2_000;
const RETRY_MS: u32 = 30;
/// A slow machine gets this many tries, however long they take.
const MIN_TRIES: u32 = 4;
const MAX_PRESSES: usize = 6;
/// An element that is redrawn during this many presses is redrawn by the press itself.
const MAX_INTERRUPTIONS: usize = 3;
const ONE_FRAME: &str = "A drag must begin and end in the same frame.";
const DRAG_STEPS: i32 = 8;
/// Pages follow a drag frame by frame, and some look only every so often.
const DRAG_STEP_MS: u32 = 25;
/// Far enough for a press to count as a drag.
const DRAG_START_PIXELS: i32 = 6;

#[derive(Clone, Copy, Debug)]
pub struct Click {
    pub button: Button,
    pub count: u8,
}

impl Click {
    pub const PLAIN: Self = Self { button: Button::Left, count: 1 };

    fn strokes(self) -> Vec<Mouse> {
        let stroke = |stroke, count| Mouse { stroke, at: Point::default(), button: self.button, count };
        (1..=self.count).flat_map(|count| [stroke(MouseAction::Down, count), stroke(MouseAction::Up, count)]).collect()
    }
}

/// One end of a drag.
pub enum DragEnd {
    Control(Box<Control>),
    /// In the top frame.
    Point(Point),
}

/// Where the pointer meets an element.
#[derive(Clone)]
pub(super) struct PointerPosition {
    address: NodeAddress,
    /// In the element's own frame.
    at: Point,
    /// The same point in the top frame, which trusted input needs.
    on_top: Option<Point>,
    draggable: bool,
}

impl PointerPosition {
    fn shifted(&self, Point(x, y): Point) -> Self {
        let shift = |point: Point| Point(point.0.saturating_add(x), point.1.saturating_add(y));
        Self { at: shift(self.at), on_top: self.on_top.map(shift), ..self.clone() }
    }
}

fn left(stroke: MouseAction) -> [Mouse; 1] {
    [Mouse::left(stroke, Point::default())]
}

/// A press always falls on the words that named its target. For a drag, only words within a longer text do: anything
/// else is to be moved, and is taken at its middle.
fn words_to_aim_at(control: &Control, purpose: PointerPurpose) -> Option<String> {
    let record = &control.target.record;
    let is_in_text = |words: &str| {
        record.role == "textbox"
            || (record.number.is_none() && words.trim().chars().count() < record.name.chars().count())
    };
    control.words.clone().filter(|words| purpose == PointerPurpose::Press || is_in_text(words))
}

impl Action<'_> {
    /// Sends `strokes` at `reach`, in place of their own coordinates.
    async fn stroke(&mut self, reach: &PointerPosition, strokes: &[Mouse]) -> Result<(), PageError> {
        let at = |at| strokes.iter().map(|mouse| Input::Mouse(Mouse { at, ..*mouse })).collect::<Vec<_>>();
        self.send_inputs(&reach.address, reach.on_top.map(at).as_deref(), &at(reach.at)).await
    }

    /// Tries once to find where the pointer can meet the element. Also tells whether that is moving.
    async fn reach(
        &mut self,
        address: &NodeAddress,
        purpose: PointerPurpose,
        words: Option<String>,
    ) -> Result<Result<(PointerPosition, bool), Obstacle>, PageError> {
        let spot = match self.browser.ask_at(address, LocateElement { node: address.node, purpose, words }).await? {
            Ok(spot) => spot,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let (mut frame, mut on_top) = (address.frame, Some(spot.at));
        while let Some(at) = on_top.filter(|_| frame != FrameId::TOP) {
            let Some(owner) = self.operator.owner(address.tab, frame) else {
                on_top = None;
                break;
            };
            match self.browser.ask_at(&owner, MapFramePoint { node: owner.node, at }).await? {
                Ok(lifted) => (frame, on_top) = (owner.frame, Some(lifted)),
                Err(obstacle) => return Ok(Err(obstacle)),
            }
        }
        Ok(Ok((
            PointerPosition { address: address.clone(), at: spot.at, on_top, draggable: spot.draggable },
            spot.moving,
        )))
    }

    /// Waits until the control can be reached, following it through re-renders.
    pub(super) async fn wait_until_reachable(
        &mut self,
        control: &mut Control,
        purpose: PointerPurpose,
    ) -> Result<PointerPosition, ActionError> {
        let deadline = self.operator.now_ms() + READY_TIMEOUT_MS;
        let mut tries = 0;
        loop {
            match tries {
                0 => self.confirm(control).await?,
                _ => self.find_again(control).await?,
            }
            tries += 1;
            let late = tries >= MIN_TRIES && self.operator.now_ms() > deadline;
            let address = control.address();
            let obstacle = match self.reach(&address, purpose, words_to_aim_at(control, purpose)).await {
                // What never stops moving is pressed all the same. The content script cancels a press that misses it.
                Ok(Ok((reach, moving))) if !moving || late => return Ok(reach),
                Ok(outcome) => outcome.err(),
                Err(PageError::Stale) if !late => None,
                Err(error) => return Err(error.into()),
            };
            self.finish_pointer_check(&address).await?;
            match obstacle {
                Some(obstacle) if late || obstacle == Obstacle::NativeSelect => {
                    return Err(match obstacle {
                        Obstacle::Covered(_) => ActionError::Covered(control.refusal(&obstacle).to_string()),
                        _ => control.refusal(&obstacle),
                    });
                }
                _ => self.operator.pause(RETRY_MS).await,
            }
            // A hidden tab draws no frames. Polling runs the page's pending animation callbacks.
            self.poll_activity().await?;
        }
    }

    /// Asks where the press landed, and ends the content script's check of it. If the page can no longer answer, the
    /// press has changed it, and so counts as a hit.
    async fn finish_pointer_check(&self, address: &NodeAddress) -> Result<PointerOutcome, PageError> {
        match self.browser.ask_at(address, CheckPointer { finish: true }).await {
            Err(error) => delivered(Err(error)).map(|()| PointerOutcome::Hit),
            outcome => outcome,
        }
    }

    /// Moves the pointer onto an element.
    ///
    /// The browser routes trusted input by the frames as it last drew them, which after a scroll may be out of date. If
    /// the move does not arrive in the element's frame, neither would a press, and that is simulated instead.
    async fn move_pointer(&mut self, mut reach: PointerPosition) -> Result<PointerPosition, PageError> {
        for _ in 0..MIN_TRIES {
            self.stroke(&reach, &left(MouseAction::Move)).await?;
            if self.browser.ask_at(&reach.address, CheckPointer { finish: false }).await? != PointerOutcome::NotSeen {
                return Ok(reach);
            }
            self.operator.pause(RETRY_MS).await;
        }
        reach.on_top = None;
        self.stroke(&reach, &left(MouseAction::Move)).await.map(|()| reach)
    }

    pub async fn click(&mut self, control: &mut Control, click: Click) -> Result<(), ActionError> {
        self.clicked.clone_from(&control.target.record.name);
        let mut interruptions = 0;
        for _ in 0..MAX_PRESSES {
            let reach = self.wait_until_reachable(control, PointerPurpose::Press).await?;
            match self.press(reach, click).await? {
                PointerOutcome::Missed => self.find_again(control).await?,
                // The page redrew during the press. If the control is still there, press again. If not, the press
                // removed it.
                PointerOutcome::Interrupted
                    if interruptions + 1 < MAX_INTERRUPTIONS && self.find_again(control).await.is_ok() =>
                {
                    interruptions += 1
                }
                _ => return Ok(()),
            }
        }
        Err(ActionError::Failed(format!("{control} kept moving away, and was not clicked. Let the page settle first.")))
    }

    /// Clicks a part of a control, such as an option of its list. It is not looked for again.
    pub(super) async fn click_part(&mut self, part: &NodeAddress) -> Result<Result<(), Obstacle>, PageError> {
        let mut obstacle = Obstacle::OutOfReach;
        for _ in 0..MAX_PRESSES {
            match self.reach(part, PointerPurpose::Press, None).await? {
                Ok((reach, _)) if self.press(reach.clone(), Click::PLAIN).await? != PointerOutcome::Missed => {
                    return Ok(Ok(()));
                }
                Ok(_) => {}
                Err(found) => obstacle = found,
            }
            self.finish_pointer_check(part).await?;
            self.operator.pause(RETRY_MS).await;
        }
        Ok(Err(obstacle))
    }

    async fn press(&mut self, reach: PointerPosition, click: Click) -> Result<PointerOutcome, PageError> {
        let (reach, strokes) = match reach.address.frame {
            FrameId::TOP => (reach, [left(MouseAction::Move).to_vec(), click.strokes()].concat()),
            _ => (self.move_pointer(reach).await?, click.strokes()),
        };
        self.mark_changed();
        delivered(self.stroke(&reach, &strokes).await)?;
        self.finish_pointer_check(&reach.address).await
    }

    async fn selected_text(&self, within: &NodeAddress) -> String {
        // A page that has gone, or is blocked, has no selection to tell of.
        self.browser.ask_at(within, Selection).await.unwrap_or_default().trim().to_owned()
    }

    /// A sentence on the text that the action has selected in a document, after a space. Empty if there is none.
    pub async fn describe_selection(&mut self, within: &NodeAddress) -> String {
        let text = self.selected_text(within).await;
        self.page_requests.changed |= !text.is_empty();
        if text.is_empty() { text } else { format!(" Selected {}.", quote(&text)) }
    }

    /// Returns whether the page may have hover styles that did not apply.
    pub async fn hover(&mut self, control: &mut Control) -> Result<bool, ActionError> {
        let reach = self.wait_until_reachable(control, PointerPurpose::Hover).await?;
        self.mark_changed();
        delivered(self.move_pointer(reach).await.map(drop))?;
        self.settle().await;
        Ok(self.page_requests.has_unread_styles)
    }

    async fn reach_point(&mut self, at: Point, origins: &[Origin]) -> Result<PointerPosition, ActionError> {
        let place = HitElement::find(self.browser, self.tab(), FrameId::TOP, Some(at)).await?.confine_to(origins)?;
        self.watch(place.address.frame).await?;
        Ok(PointerPosition { address: place.address, at: place.at, on_top: Some(at), draggable: place.draggable })
    }

    /// Returns the address of what it fell on.
    pub async fn click_point(
        &mut self,
        at: Point,
        origins: &[Origin],
        click: Click,
    ) -> Result<NodeAddress, ActionError> {
        let reach = self.reach_point(at, origins).await?;
        self.mark_changed();
        delivered(self.stroke(&reach, &[left(MouseAction::Move).to_vec(), click.strokes()].concat()).await)?;
        Ok(reach.address)
    }

    async fn reach_end(
        &mut self,
        end: &mut DragEnd,
        purpose: PointerPurpose,
        origins: &[Origin],
    ) -> Result<PointerPosition, ActionError> {
        match end {
            DragEnd::Control(control) if !origins.contains(&control.target.origin) => {
                Err(ActionError::Failed(ONE_FRAME.into()))
            }
            DragEnd::Control(control) => self.wait_until_reachable(control, purpose).await,
            DragEnd::Point(at) => self.reach_point(*at, origins).await,
        }
    }

    /// Drags to `to`, or else from where it starts, and `offset` further. Returns a remark on any text that it selected.
    pub async fn drag(
        &mut self,
        mut from: DragEnd,
        mut to: Option<DragEnd>,
        offset: Point,
        origins: &[Origin],
    ) -> Result<String, ActionError> {
        // Bringing the far end into view first shows both ends where they fit, and fails before anything is held.
        let mut far = None;
        if let Some(to) = &mut to {
            far = Some(self.reach_end(to, PointerPurpose::Drop, origins).await?);
        }
        let mut start = self.reach_end(&mut from, PointerPurpose::Hover, origins).await?;
        if far.as_ref().is_some_and(|far| far.address.frame != start.address.frame) {
            return Err(ActionError::Failed(ONE_FRAME.into()));
        }
        // A trusted press on something draggable would hand the drag to the operating system.
        start.on_top = start.on_top.filter(|_| !start.draggable);
        let selected_before = self.selected_text(&start.address).await;
        self.mark_changed();
        self.stroke(&start, &[left(MouseAction::Move), left(MouseAction::Down)].concat()).await?;

        let mut end = Ok(start.clone());
        if let Some(DragEnd::Control(to)) = &mut to {
            end = self.reach_drop(to).await;
        } else if let Some(far) = far {
            end = Ok(far);
        }
        let last = end.as_ref().map_or_else(|_| start.clone(), |end| end.shifted(offset));
        let way = Point(last.at.0.saturating_sub(start.at.0), last.at.1.saturating_sub(start.at.1));
        for shift in drag_path(way) {
            self.stroke(&start.shifted(shift), &left(MouseAction::Drag)).await?;
            self.operator.pause(DRAG_STEP_MS).await;
            self.poll_activity().await?;
        }
        delivered(self.stroke(&start.shifted(way), &left(MouseAction::Up)).await)?;
        end?;
        let has_selected = self.selected_text(&start.address).await != selected_before;
        Ok(if has_selected { self.describe_selection(&start.address).await } else { String::new() })
    }

    /// Finds the far end again once the button is down, as the press may have had the page redraw it.
    async fn reach_drop(&mut self, to: &mut Control) -> Result<PointerPosition, ActionError> {
        let words = words_to_aim_at(to, PointerPurpose::Drop);
        let mut reached = self.reach(&to.address(), PointerPurpose::Drop, words.clone()).await;
        if matches!(reached, Err(PageError::Stale)) {
            self.find_again(to).await?;
            reached = self.reach(&to.address(), PointerPurpose::Drop, words).await;
        }
        reached?.map(|(reach, _)| reach).map_err(|why| to.refusal(&why))
    }
}

/// The offsets that a drag passes through: a short first step, even ones, and a rest at the end.
fn drag_path(Point(x, y): Point) -> impl Iterator<Item = Point> {
    let nudge = |way: i32| way.clamp(-DRAG_START_PIXELS, DRAG_START_PIXELS);
    let share = |way: i32, step: i32| (i64::from(way) * i64::from(step) / i64::from(DRAG_STEPS)) as i32;
    let steps = (1..=DRAG_STEPS).chain([DRAG_STEPS; 2]).map(move |step| Point(share(x, step), share(y, step)));
    std::iter::once(Point(nudge(x), nudge(y))).chain(steps)
}
