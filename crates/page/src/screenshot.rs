//! Screenshots with controls marked and secrets covered, and how their pixels map to the page.

use crate::error::{ActionError, operator};
use crate::page::{Mark, Page};
use host::{ActionKind, Blob, Browser, FrameInfo, PageError, ScreenshotSpec};
use journal::Masks;
use protocol::act::{GetBounds, GetViewport, ViewportMetrics};
use protocol::ids::FrameId;
use protocol::input::{Area, Point};

/// Models scale larger images down, and then give points in pixels that we do not know.
const MAX_SIDE_PIXELS: i32 = 1_280;
const MAX_WHOLE_PAGE: Point = Point(4_000, 16_000);
const LAYOUT_DRIFT_PIXELS: i32 = 40;

/// Maps one frame's CSS pixels into the image, and clips them to what shows of the frame.
#[derive(Clone, Copy, Debug)]
struct Projection {
    origin: Point,
    scale: f64,
    clip: Area,
}

impl Projection {
    /// It depends on the viewport alone, and not on zoom or the display, so nothing is kept from a screenshot.
    fn of_viewport(viewport: Area) -> Self {
        let scale = (f64::from(MAX_SIDE_PIXELS) / f64::from(viewport.width.max(viewport.height).max(1))).min(1.0);
        let unclipped = Self { origin: Point(0, 0), scale, clip: viewport };
        Self { clip: unclipped.whole(Area { x: 0, y: 0, ..viewport }), ..unclipped }
    }

    fn whole(&self, area: Area) -> Area {
        let scaled = |length: i32| (f64::from(length) * self.scale).round() as i32;
        let (x, y) = (self.origin.0.saturating_add(scaled(area.x)), self.origin.1.saturating_add(scaled(area.y)));
        Area { x, y, width: scaled(area.width), height: scaled(area.height) }
    }

    fn shown(&self, area: Area) -> Option<Area> {
        let (area, clip) = (self.whole(area), self.clip);
        let (x, y) = (area.x.max(clip.x), area.y.max(clip.y));
        let width = area.x.saturating_add(area.width).min(clip.x + clip.width).saturating_sub(x);
        let height = area.y.saturating_add(area.height).min(clip.y + clip.height).saturating_sub(y);
        (width > 0 && height > 0).then_some(Area { x, y, width, height })
    }

    fn to_page(self, x: f64, y: f64) -> Option<Point> {
        let inside = (0.0..self.clip.width.into()).contains(&x) && (0.0..self.clip.height.into()).contains(&y);
        inside.then(|| Point((x / self.scale).round() as i32, (y / self.scale).round() as i32))
    }
}

async fn projection(page: &Page) -> Result<Projection, PageError> {
    Ok(Projection::of_viewport(page.browser().ask(page.tab(), FrameId::TOP, GetViewport).await?.viewport))
}

/// The point of the top frame that a screenshot shows at `x`, `y`.
pub async fn point_on_page(page: &Page, x: f64, y: f64) -> Result<Point, ActionError> {
    let projection = projection(page).await?;
    let Area { width, height, .. } = projection.clip;
    let outside = || ActionError::Failed(format!("That point is outside the screenshot, which is {width}×{height}."));
    projection.to_page(x, y).ok_or_else(outside)
}

/// Without numbers. A whole page is cut off where browsers can no longer draw it.
pub async fn for_the_user(page: &mut Page, masks: Masks, whole_page: bool) -> Result<Blob, ActionError> {
    let browser = page.browser();
    let mut top = projection(page).await?;
    if whole_page {
        operator(&*browser)?.begin(page.tab(), ActionKind::Operate).await?;
        let ViewportMetrics { viewport, furthest } = browser.ask(page.tab(), FrameId::TOP, GetViewport).await?;
        let width = viewport.width.saturating_add(furthest.0).min(MAX_WHOLE_PAGE.0);
        let height = viewport.height.saturating_add(furthest.1).min(MAX_WHOLE_PAGE.1);
        top =
            Projection { origin: Point(viewport.x, viewport.y), scale: 1.0, clip: Area { x: 0, y: 0, width, height } };
    }
    let mut marks = page.marks(masks).await?;
    marks.retain(|mark| mark.number.is_none());
    Ok(photograph(page, &marks, top, whole_page).await?.0)
}

/// The viewport, with controls marked by number, and its size in pixels.
pub async fn for_the_model(page: &mut Page, masks: Masks, may_act: bool) -> Result<(Blob, Point), ActionError> {
    if may_act {
        // Getting ready for input can resize the page, and a click must find it as it was pictured.
        readable_frames(page).await?;
        operator(&*page.browser())?.begin(page.tab(), ActionKind::Operate).await?;
    }
    let marks = page.marks(masks).await?;
    readable_frames(page).await?;
    photograph(page, &marks, projection(page).await?, false).await
}

async fn photograph(
    page: &Page,
    marks: &[Mark],
    top: Projection,
    whole_page: bool,
) -> Result<(Blob, Point), ActionError> {
    let browser = page.browser();
    let frames = readable_frames(page).await?;
    let mut spec = ScreenshotSpec { whole_page, ..lay_out(&*browser, page, top, marks, &frames).await? };
    // Chrome lays a whole page out again, without its scroll bar, so things may have moved a little.
    for cover in spec.covers.iter_mut().filter(|_| whole_page) {
        *cover = Area {
            x: 0,
            y: cover.y - LAYOUT_DRIFT_PIXELS,
            width: spec.size.0,
            height: cover.height + 2 * LAYOUT_DRIFT_PIXELS,
        };
    }
    let image = operator(&*browser)?.screenshot(page.tab(), &spec).await?;
    // A frame that went to another site meanwhile would show uncovered.
    let after = readable_frames(page).await?;
    match frames.iter().all(|frame| after.iter().any(|still| still.id == frame.id)) {
        true => Ok((image, spec.size)),
        false => Err(PageError::Stale.into()),
    }
}

async fn readable_frames(page: &Page) -> Result<Vec<FrameInfo>, ActionError> {
    let mut frames = page.browser().frames(page.tab()).await?;
    frames.retain(|frame| frame.origin.as_ref().is_some_and(|origin| page.is_readable(origin)));
    match frames.first() {
        Some(top) if top.id == FrameId::TOP => Ok(frames),
        _ => Err(ActionError::Failed("The tab shows a site that you have not been allowed to read.".into())),
    }
}

/// Finds the areas to mark and to cover, frame by frame.
async fn lay_out(
    browser: &dyn Browser,
    page: &Page,
    top: Projection,
    marks: &[Mark],
    readable: &[FrameInfo],
) -> Result<ScreenshotSpec, PageError> {
    let mut spec =
        ScreenshotSpec { size: Point(top.clip.width.max(1), top.clip.height.max(1)), ..ScreenshotSpec::default() };
    let mut pending = vec![(FrameId::TOP, top)];
    while let Some((frame, projection)) = pending.pop() {
        let own: Vec<_> = marks.iter().filter(|mark| mark.address.frame == frame).collect();
        let nodes = own.iter().map(|mark| mark.address.node).collect();
        let outlines = match browser.ask(page.tab(), frame, GetBounds(nodes)).await {
            Ok(outlines) => outlines,
            Err(error) if frame == FrameId::TOP => return Err(error),
            // It may hold frames that must not be seen.
            Err(_) => {
                spec.covers.push(projection.clip);
                continue;
            }
        };
        for (mark, area) in own.iter().zip(outlines.areas) {
            match (mark.number, projection.shown(area)) {
                (Some(number), Some(area)) => spec.marks.push((number.to_string(), area)),
                (None, area) => spec.covers.extend(area),
                (Some(_), None) => {}
            }
        }

        let nodes: Vec<_> = outlines.frames.iter().map(|(node, ..)| *node).collect();
        let inner = browser.frames_of(page.tab(), frame, &outlines.document, &nodes).await?;
        for ((_, area, own_width), inner) in outlines.frames.into_iter().zip(inner) {
            let Some(clip) = projection.shown(area) else { continue };
            let whole = projection.whole(area);
            let scale = f64::from(whole.width) / f64::from(own_width.max(1));
            match inner.filter(|inner| readable.iter().any(|frame| frame.id == *inner)) {
                Some(inner) => pending.push((inner, Projection { origin: Point(whole.x, whole.y), scale, clip })),
                None => spec.covers.push(clip),
            }
        }
    }
    Ok(spec)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_viewport_is_scaled_down_and_its_points_scaled_back() {
        let projection = Projection::of_viewport(Area { x: 0, y: 900, width: 2_560, height: 1_400 });
        assert_eq!(projection.clip, Area { x: 0, y: 0, width: 1_280, height: 700 });
        assert_eq!(projection.to_page(1_200.5, 650.0), Some(Point(2_401, 1_300)));
        assert_eq!([(1_280.0, 0.0), (-1.0, 0.0), (0.0, f64::NAN)].map(|(x, y)| projection.to_page(x, y)), [None; 3]);
        let over_the_edge = Area { x: -20, y: 1_380, width: 100, height: i32::MAX };
        assert_eq!(projection.shown(over_the_edge), Some(Area { x: 0, y: 690, width: 40, height: 10 }));
    }

    #[test]
    fn a_small_viewport_keeps_its_size() {
        let viewport = Area { x: 0, y: 0, width: 800, height: 600 };
        assert_eq!(Projection::of_viewport(viewport).clip, viewport);
    }
}
