//! Brings the pointer to an element, once that is visible, enabled, still and uncovered; then clicks, hovers or drags.

use super::target::{Control, Place};
use super::{Action, delivered};
use crate::host::PageError;
use crate::page::Hitch;
use crate::tools::ToolError;
use protocol::act::{Landed, Landing, Lift, Locate, Obstacle, Purpose};
use protocol::ids::{FrameId, Origin};
use protocol::input::{Button, Input, Mouse, Point, Stroke};
use protocol::page::NodeAddress;

/// How long an element may take to become usable.
const READY_MS: u64 = 2_000;
const RETRY_MS: u32 = 30;
/// A slow machine gets this many tries, however long they take.
const LEAST_TRIES: u32 = 4;
const MOST_PRESSES: usize = 6;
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
        (1..=self.count).flat_map(|count| [stroke(Stroke::Down, count), stroke(Stroke::Up, count)]).collect()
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
pub(super) struct Reach {
    address: NodeAddress,
    /// In the element's own frame.
    at: Point,
    /// The same point in the top frame, which trusted input needs.
    on_top: Option<Point>,
    draggable: bool,
}

impl Reach {
    fn shifted(&self, Point(x, y): Point) -> Self {
        let shift = |point: Point| Point(point.0.saturating_add(x), point.1.saturating_add(y));
        Self { at: shift(self.at), on_top: self.on_top.map(shift), ..self.clone() }
    }
}

fn left(stroke: Stroke) -> [Mouse; 1] {
    [Mouse::left(stroke, Point::default())]
}

impl Action<'_> {
    /// Plays `strokes` at `reach`, wherever they say they are.
    async fn stroke(&mut self, reach: &Reach, strokes: &[Mouse]) -> Result<(), PageError> {
        let at = |at| strokes.iter().map(|mouse| Input::Mouse(Mouse { at, ..*mouse })).collect::<Vec<_>>();
        self.play(&reach.address, reach.on_top.map(at).as_deref(), &at(reach.at)).await
    }

    /// One try, which also tells whether the element is moving.
    async fn reach(
        &mut self,
        address: &NodeAddress,
        purpose: Purpose,
    ) -> Result<Result<(Reach, bool), Obstacle>, PageError> {
        let spot = match self.browser.ask_at(address, Locate { node: address.node, purpose }).await? {
            Ok(spot) => spot,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let (mut frame, mut on_top) = (address.frame, Some(spot.at));
        while let Some(at) = on_top.filter(|_| frame != FrameId::TOP) {
            let Some(owner) = self.operator.owner(address.tab, frame) else {
                on_top = None;
                break;
            };
            match self.browser.ask_at(&owner, Lift { node: owner.node, at }).await? {
                Ok(lifted) => (frame, on_top) = (owner.frame, Some(lifted)),
                Err(obstacle) => return Ok(Err(obstacle)),
            }
        }
        Ok(Ok((Reach { address: address.clone(), at: spot.at, on_top, draggable: spot.draggable }, spot.moving)))
    }

    /// Waits until the control can be reached, following it through re-renders.
    pub(super) async fn approach(&mut self, control: &mut Control, purpose: Purpose) -> Result<Reach, ToolError> {
        let deadline = self.operator.now_ms() + READY_MS;
        let mut tries = 0;
        loop {
            match tries {
                0 => self.confirm(control).await?,
                _ => self.refind(control).await?,
            }
            tries += 1;
            let late = tries >= LEAST_TRIES && self.operator.now_ms() > deadline;
            let address = control.address();
            let obstacle = match self.reach(&address, purpose).await {
                // What never stops moving is pressed all the same, under the guard.
                Ok(Ok((reach, moving))) if !moving || late => return Ok(reach),
                Ok(outcome) => outcome.err(),
                Err(PageError::Stale) if !late => None,
                Err(error) => return Err(error.into()),
            };
            self.landing(&address).await?;
            match obstacle {
                Some(obstacle) if late || obstacle == Obstacle::NativeSelect => {
                    self.page.hitch = matches!(obstacle, Obstacle::Covered(_)).then_some(Hitch::Covered);
                    return Err(control.refusal(&obstacle));
                }
                _ => self.operator.pause(RETRY_MS).await,
            }
            // In a hidden tab this is what moves the page on.
            self.pulse().await?;
        }
    }

    /// Ends the guard. A page that can no longer tell how the press landed has been changed by it.
    async fn landing(&self, address: &NodeAddress) -> Result<Landing, PageError> {
        match self.browser.ask_at(address, Landed { finish: true }).await {
            Err(error) => delivered(Err(error)).map(|()| Landing::Hit),
            landing => landing,
        }
    }

    /// Moves the pointer onto an element.
    ///
    /// The browser routes trusted input by the frames as it last drew them, which after a scroll may be out of date. If
    /// the move does not arrive in the element's frame, neither would a press, and that is simulated instead.
    async fn arrive(&mut self, mut reach: Reach) -> Result<Reach, PageError> {
        for _ in 0..LEAST_TRIES {
            self.stroke(&reach, &left(Stroke::Move)).await?;
            if self.browser.ask_at(&reach.address, Landed { finish: false }).await? != Landing::Unseen {
                return Ok(reach);
            }
            self.operator.pause(RETRY_MS).await;
        }
        reach.on_top = None;
        self.stroke(&reach, &left(Stroke::Move)).await.map(|()| reach)
    }

    pub async fn click(&mut self, control: &mut Control, click: Click) -> Result<(), ToolError> {
        for _ in 0..MOST_PRESSES {
            let reach = self.approach(control, Purpose::Press).await?;
            match self.press(reach, click).await? {
                Landing::Missed => self.refind(control).await?,
                // A control that has gone for good went because of the press.
                Landing::Interrupted if self.refind(control).await.is_ok() => {}
                _ => return Ok(()),
            }
        }
        Err(ToolError::Failed(format!("{control} kept moving away, and was not clicked. Let the page settle first.")))
    }

    /// Clicks a part of a control, such as an option of its list. It is not looked for again.
    pub(super) async fn click_part(&mut self, part: &NodeAddress) -> Result<Result<(), Obstacle>, PageError> {
        let mut obstacle = Obstacle::OutOfReach;
        for _ in 0..MOST_PRESSES {
            match self.reach(part, Purpose::Press).await? {
                Ok((reach, _)) if self.press(reach.clone(), Click::PLAIN).await? != Landing::Missed => {
                    return Ok(Ok(()));
                }
                Ok(_) => {}
                Err(found) => obstacle = found,
            }
            self.landing(part).await?;
            self.operator.pause(RETRY_MS).await;
        }
        Ok(Err(obstacle))
    }

    async fn press(&mut self, reach: Reach, click: Click) -> Result<Landing, PageError> {
        let (reach, strokes) = match reach.address.frame {
            FrameId::TOP => (reach, [left(Stroke::Move).to_vec(), click.strokes()].concat()),
            _ => (self.arrive(reach).await?, click.strokes()),
        };
        self.touch();
        delivered(self.stroke(&reach, &strokes).await)?;
        self.landing(&reach.address).await
    }

    pub async fn hover(&mut self, control: &mut Control) -> Result<(), ToolError> {
        let reach = self.approach(control, Purpose::Hover).await?;
        self.touch();
        Ok(delivered(self.arrive(reach).await.map(drop))?)
    }

    async fn reach_point(&mut self, at: Point, origins: &[Origin]) -> Result<Reach, ToolError> {
        let place = Place::find(self.browser, self.tab(), FrameId::TOP, Some(at)).await?.confine_to(origins)?;
        self.watch(place.address.frame).await?;
        Ok(Reach { address: place.address, at: place.at, on_top: Some(at), draggable: place.draggable })
    }

    pub async fn click_point(&mut self, at: Point, origins: &[Origin], click: Click) -> Result<(), ToolError> {
        let reach = self.reach_point(at, origins).await?;
        self.touch();
        Ok(delivered(self.stroke(&reach, &[left(Stroke::Move).to_vec(), click.strokes()].concat()).await)?)
    }

    async fn reach_end(&mut self, end: &mut DragEnd, purpose: Purpose, origins: &[Origin]) -> Result<Reach, ToolError> {
        match end {
            DragEnd::Control(control) if !origins.contains(&control.target.origin) => {
                Err(ToolError::Failed(ONE_FRAME.into()))
            }
            DragEnd::Control(control) => self.approach(control, purpose).await,
            DragEnd::Point(at) => self.reach_point(*at, origins).await,
        }
    }

    /// Drags to `to`, or else from where it starts, and `offset` further.
    pub async fn drag(
        &mut self,
        mut from: DragEnd,
        mut to: Option<DragEnd>,
        offset: Point,
        origins: &[Origin],
    ) -> Result<(), ToolError> {
        // Bringing the far end into view first shows both ends where they fit, and fails before anything is held.
        let mut far = None;
        if let Some(to) = &mut to {
            far = Some(self.reach_end(to, Purpose::Drop, origins).await?);
        }
        let mut start = self.reach_end(&mut from, Purpose::Hover, origins).await?;
        if far.as_ref().is_some_and(|far| far.address.frame != start.address.frame) {
            return Err(ToolError::Failed(ONE_FRAME.into()));
        }
        // A trusted press on something draggable would hand the drag to the operating system.
        start.on_top = start.on_top.filter(|_| !start.draggable);
        self.touch();
        self.stroke(&start, &[left(Stroke::Move), left(Stroke::Down)].concat()).await?;

        let mut end = Ok(start.clone());
        if let Some(DragEnd::Control(to)) = &to {
            end =
                self.reach(&to.address(), Purpose::Drop).await?.map(|(reach, _)| reach).map_err(|why| to.refusal(&why));
        } else if let Some(far) = far {
            end = Ok(far);
        }
        let last = end.as_ref().map_or_else(|_| start.clone(), |end| end.shifted(offset));
        let way = Point(last.at.0.saturating_sub(start.at.0), last.at.1.saturating_sub(start.at.1));
        for shift in drag_path(way) {
            self.stroke(&start.shifted(shift), &left(Stroke::Drag)).await?;
            self.operator.pause(DRAG_STEP_MS).await;
            self.pulse().await?;
        }
        delivered(self.stroke(&start.shifted(way), &left(Stroke::Up)).await)?;
        end.map(drop)
    }
}

/// The offsets that a drag passes through: a short first step, even ones, and a rest at the end.
fn drag_path(Point(x, y): Point) -> impl Iterator<Item = Point> {
    let nudge = |way: i32| way.clamp(-DRAG_START_PIXELS, DRAG_START_PIXELS);
    let share = |way: i32, step: i32| (i64::from(way) * i64::from(step) / i64::from(DRAG_STEPS)) as i32;
    let steps = (1..=DRAG_STEPS).chain([DRAG_STEPS; 2]).map(move |step| Point(share(x, step), share(y, step)));
    std::iter::once(Point(nudge(x), nudge(y))).chain(steps)
}
