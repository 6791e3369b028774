//! The tools that use the mouse.

use super::{Aim, Context, Done, Spec, Tool, ToolError, screenshot};
use crate::act::{self, Control, DragEnd, Locator, Place};
use crate::host::Touch;
use crate::page::{Page, Ref};
use protocol::input::{Button, Point};

use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;

async fn click(page: &mut Page, locator: Locator, aim: Aim, click: act::Click) -> Result<Done, ToolError> {
    let mut control = Control::new(locator, aim)?;
    act::perform(page, Touch::Operate, async |action| {
        // Clicking a placeholder is how a model asks for its site, which the gate has now allowed.
        if control.target.is_frame() {
            return Ok("That is a frame, and nothing was clicked. You may use the controls in it.".to_owned());
        }
        action.click(&mut control, click).await?;
        Ok(format!("Clicked {control}."))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
struct Manner {
    #[schemars(with = "Option<String>", extend("enum" = ["left", "right", "middle"]))]
    button: Option<Button>,
    count: Option<u8>,
}

impl Manner {
    fn click(&self) -> act::Click {
        // Some models fill in every argument, with 0 for a number that they do not mean.
        act::Click { button: self.button.unwrap_or_default(), count: self.count.unwrap_or(1).max(1) }
    }

    fn aim(&self, at: Aim) -> Result<Aim, ToolError> {
        match self.click().count {
            count @ ..=3 => Ok(Aim { repeats: count > 1, ..at.pressing() }),
            _ => Err(ToolError::Failed("count is 1, 2 for a double click, or 3.".into())),
        }
    }
}

pub struct ClickAx;

#[derive(Deserialize, JsonSchema)]
pub struct ClickAxArgs {
    r#ref: Ref,
    #[serde(flatten)]
    manner: Manner,
}

impl Tool for ClickAx {
    const SPEC: Spec = Spec::acting("click_ax", "Click a control.", Tier::Compact);
    const REPEATABLE: bool = true;
    type Args = ClickAxArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        args.manner.aim(Locator::Ref(args.r#ref.clone()).aim(&mut context.page).await?)
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        click(&mut context.page, Locator::Ref(args.r#ref), aim, args.manner.click()).await
    }
}

pub struct Click;

#[derive(Deserialize, JsonSchema)]
pub struct ClickArgs {
    text: Option<String>,
    selector: Option<String>,
    near: Option<String>,
    x: Option<f64>,
    y: Option<f64>,
    #[serde(flatten)]
    manner: Manner,
}

impl ClickArgs {
    /// Some models fill in every argument, and leave those that they do not mean empty.
    fn locator(&self) -> Option<Locator> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let by_text = || given(&self.text).map(|text| Locator::Text(text, given(&self.near)));
        given(&self.selector).map(|selector| Locator::Selector(selector, given(&self.near))).or_else(by_text)
    }

    async fn point(&self, page: &Page) -> Result<Point, ToolError> {
        let (x, y) =
            self.x.zip(self.y).ok_or_else(|| ToolError::Failed("Give text, selector, or both x and y.".into()))?;
        screenshot::point_on_page(page, x, y).await
    }
}

impl Tool for Click {
    const SPEC: Spec = Spec::acting("click", "Click by text, CSS selector or screenshot x, y.", Tier::Compact);
    type Args = ClickArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        if let Some(locator) = args.locator() {
            return args.manner.aim(locator.aim(&mut context.page).await?);
        }
        let at = args.point(&context.page).await?;
        args.manner.aim(Place::aim(&mut context.page, Some(at)).await?)
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        if let Some(locator) = args.locator() {
            return click(&mut context.page, locator, aim, args.manner.click()).await;
        }
        let at = args.point(&context.page).await?;
        act::perform(&mut context.page, Touch::Operate, async |action| {
            action.click_point(at, &aim.origins, args.manner.click()).await?;
            Ok("Clicked there.".to_owned())
        })
        .await
    }
}

pub struct IframeClick;

#[derive(Deserialize, JsonSchema)]
pub struct IframeClickArgs {
    frame: Ref,
    r#ref: Ref,
}

impl Tool for IframeClick {
    const SPEC: Spec = Spec::acting("iframe_click", "Click a control within one frame.", Tier::Mid);
    type Args = IframeClickArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        Locator::in_frame(&args.frame, &args.r#ref).aim(&mut context.page).await.map(Aim::pressing)
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        click(&mut context.page, Locator::in_frame(&args.frame, &args.r#ref), aim, act::Click::PLAIN).await
    }
}

pub struct Hover;

#[derive(Deserialize, JsonSchema)]
pub struct HoverArgs {
    r#ref: Ref,
}

impl Tool for Hover {
    const SPEC: Spec = Spec::acting("hover", "Rest the pointer on a control or text.", Tier::Full);
    const REPEATABLE: bool = true;
    type Args = HoverArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        Locator::RefOrText(args.r#ref.clone()).aim(&mut context.page).await
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        let mut control = Control::new(Locator::RefOrText(args.r#ref), aim)?;
        act::perform(&mut context.page, Touch::Operate, async |action| {
            action.hover(&mut control).await?;
            Ok(format!("The pointer is on {control}."))
        })
        .await
    }
}

pub struct DragDrop;

#[derive(Deserialize, JsonSchema)]
pub struct DragArgs {
    /// Control or text to drag
    from: Option<Ref>,
    /// Control or text to drop on
    to: Option<Ref>,
    from_x: Option<f64>,
    from_y: Option<f64>,
    to_x: Option<f64>,
    to_y: Option<f64>,
    /// Pixels further right
    dx: Option<i32>,
    /// Pixels further down
    dy: Option<i32>,
}

/// One end of a drag, and what it falls on.
async fn drag_end(
    page: &mut Page,
    control: Option<&Ref>,
    point: Option<(f64, f64)>,
) -> Result<Option<(DragEnd, Aim)>, ToolError> {
    if let Some(control) = control {
        let locator = Locator::RefOrText(control.clone());
        let aim = locator.aim(page).await?;
        return Ok(Some((DragEnd::Control(Box::new(Control::new(locator, aim.clone())?)), aim)));
    }
    let Some((x, y)) = point else { return Ok(None) };
    let at = screenshot::point_on_page(page, x, y).await?;
    Ok(Some((DragEnd::Point(at), Place::aim(page, Some(at)).await?)))
}

impl DragArgs {
    async fn ends(&self, page: &mut Page) -> Result<(DragEnd, Option<DragEnd>, Aim), ToolError> {
        let from = drag_end(page, self.from.as_ref(), self.from_x.zip(self.from_y)).await?;
        let to = drag_end(page, self.to.as_ref(), self.to_x.zip(self.to_y)).await?;
        match from {
            Some((from, aim)) if to.is_some() || self.dx.or(self.dy).is_some() => Ok((from, to.map(|(to, _)| to), aim)),
            _ => Err(ToolError::Failed("Give from, or from_x and from_y; and to, to_x and to_y, or dx and dy.".into())),
        }
    }
}

impl Tool for DragDrop {
    const SPEC: Spec =
        Spec::acting("drag_drop", "Drag and drop, between controls or screenshot points, or by an offset.", Tier::Full);
    const REPEATABLE: bool = true;
    type Args = DragArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        // A drag that ends where it began is a click.
        Ok(args.ends(&mut context.page).await?.2.pressing())
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        let (from, to, _) = args.ends(&mut context.page).await?;
        let offset = Point(args.dx.unwrap_or(0), args.dy.unwrap_or(0));
        act::perform(&mut context.page, Touch::Operate, async |action| {
            action.drag(from, to, offset, &aim.origins).await?;
            Ok("Dragged and let go.".to_owned())
        })
        .await
    }
}
