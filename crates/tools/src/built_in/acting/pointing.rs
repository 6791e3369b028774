//! The tools that use the mouse.

use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use crate::recording::{Recording, StepKind, StepRule, StepTarget};
use crate::target::CallTarget;
use gate::Gesture;
use host::ActionKind;
use page::act::{self, DragEnd, Locator};
use page::{Page, Ref, screenshot};
use protocol::input::{Button, Point};
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use transfers::ArgumentUse;

async fn click(
    page: &mut Page,
    locator: Locator,
    target: CallTarget,
    click: act::Click,
) -> Result<ToolOutput, ToolError> {
    let mut control = target.into_control(locator)?;
    perform(page, ActionKind::Operate, async |action| {
        // A frame that may not be read shows as a placeholder. Clicking that is how a model asks for its site, which
        // the gate has now allowed.
        if control.target.is_frame() {
            return Ok("That is a frame, and nothing was clicked. You may use the controls in it.".to_owned());
        }
        action.click(&mut control, click).await?;
        let selected =
            if click.count > 1 { action.describe_selection(&control.address()).await } else { String::new() };
        Ok(format!("Clicked {control}.{selected}"))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
struct ClickOptions {
    #[schemars(with = "Option<String>", extend("enum" = ["left", "right", "middle"]))]
    button: Option<Button>,
    count: Option<u8>,
}

impl ClickOptions {
    fn click(&self) -> act::Click {
        // Some models fill in every argument, with 0 for a number that they do not mean.
        act::Click { button: self.button.unwrap_or_default(), count: self.count.unwrap_or(1).max(1) }
    }

    fn pressing(&self, at: CallTarget) -> Result<CallTarget, ToolError> {
        match self.click().count {
            count @ ..=3 => Ok(CallTarget { repeats: count > 1, ..at.pressing() }),
            _ => Err(ToolError::Failed("count is 1, 2 for a double click, or 3.".into())),
        }
    }
}

pub struct ClickAx;

#[derive(Deserialize, JsonSchema)]
pub struct ClickAxArgs {
    r#ref: Ref,
    #[serde(flatten)]
    options: ClickOptions,
}

impl Tool for ClickAx {
    const SPEC: Spec = Spec::acting("click_ax", "Click a control.", Tier::Compact);
    const RECORDING: Recording =
        Recording::Step(StepRule { by_text: Some(Click::SPEC.name), ..StepRule::new(StepKind::Presses) });
    type Args = ClickAxArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        args.options.pressing(CallTarget::locate(page, &Locator::Ref(args.r#ref.clone())).await?)
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        click(page, Locator::Ref(args.r#ref), target, args.options.click()).await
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
    options: ClickOptions,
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
        Ok(screenshot::point_on_page(page, x, y).await?)
    }
}

impl Tool for Click {
    const SPEC: Spec = Spec::acting("click", "Click by text, CSS selector or screenshot x, y.", Tier::Compact);
    const RECORDING: Recording = Recording::As { tool: ClickAx::SPEC.name, point_argument: Some("x") };
    const ARGUMENT_USE: ArgumentUse = ArgumentUse::Private;
    type Args = ClickArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        if let Some(locator) = args.locator() {
            return args.options.pressing(CallTarget::locate(page, &locator).await?);
        }
        let at = args.point(page).await?;
        args.options.pressing(CallTarget::point_or_focus(page, Some(at)).await?)
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        if let Some(locator) = args.locator() {
            return click(page, locator, target, args.options.click()).await;
        }
        let at = args.point(page).await?;
        perform(page, ActionKind::Operate, async |action| {
            let click = args.options.click();
            let hit = action.click_point(at, &target.origins, click).await?;
            let selected = if click.count > 1 { action.describe_selection(&hit).await } else { String::new() };
            Ok(format!("Clicked there.{selected}"))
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
    const RECORDING: Recording = Recording::As { tool: ClickAx::SPEC.name, point_argument: None };
    type Args = IframeClickArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        CallTarget::locate(page, &Locator::in_frame(&args.frame, &args.r#ref)).await.map(CallTarget::pressing)
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        click(page, Locator::in_frame(&args.frame, &args.r#ref), target, act::Click::PLAIN).await
    }
}

pub struct Hover;

#[derive(Deserialize, JsonSchema)]
pub struct HoverArgs {
    r#ref: Ref,
}

impl Tool for Hover {
    const SPEC: Spec = Spec::acting("hover", "Rest the pointer on a control or text.", Tier::Full);
    const RECORDING: Recording = Recording::step(StepKind::Looks);
    type Args = HoverArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        CallTarget::locate(page, &Locator::RefOrText(args.r#ref.clone())).await
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let mut control = target.into_control(Locator::RefOrText(args.r#ref))?;
        perform(page, ActionKind::Operate, async |action| {
            let is_partial = action.hover(&mut control).await?;
            let remark = if is_partial { " Hover styles from another site do not apply in this browser." } else { "" };
            Ok(format!("The pointer is on {control}.{remark}"))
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
) -> Result<Option<(DragEnd, CallTarget)>, ToolError> {
    if let Some(control) = control {
        let locator = Locator::RefOrText(control.clone());
        let target = CallTarget::locate(page, &locator).await?;
        return Ok(Some((DragEnd::Control(Box::new(target.clone().into_control(locator)?)), target)));
    }
    let Some((x, y)) = point else { return Ok(None) };
    let at = screenshot::point_on_page(page, x, y).await?;
    Ok(Some((DragEnd::Point(at), CallTarget::point_or_focus(page, Some(at)).await?)))
}

impl DragArgs {
    async fn ends(&self, page: &mut Page) -> Result<(DragEnd, Option<DragEnd>, CallTarget), ToolError> {
        let from = drag_end(page, self.from.as_ref(), self.from_x.zip(self.from_y)).await?;
        let to = drag_end(page, self.to.as_ref(), self.to_x.zip(self.to_y)).await?;
        match from {
            Some((from, target)) if to.is_some() || self.dx.or(self.dy).is_some() => {
                // A drag that ends where it began is a click.
                let onto = to.as_ref().and_then(|(_, to)| to.element.as_ref()).map(|it| it.record.name.clone());
                let gesture = onto.map_or(Gesture::Press, Gesture::DropOn);
                Ok((from, to.map(|(to, _)| to), CallTarget { gesture, ..target }))
            }
            _ => Err(ToolError::Failed("Give from, or from_x and from_y; and to, to_x and to_y, or dx and dy.".into())),
        }
    }
}

impl Tool for DragDrop {
    const SPEC: Spec =
        Spec::acting("drag_drop", "Drag and drop, between controls or screenshot points, or by an offset.", Tier::Full);
    const RECORDING: Recording =
        Recording::Step(StepRule { target: StepTarget::None, ..StepRule::new(StepKind::Other) });
    type Args = DragArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        Ok(args.ends(page).await?.2)
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let (from, to, _) = args.ends(page).await?;
        let offset = Point(args.dx.unwrap_or(0), args.dy.unwrap_or(0));
        perform(page, ActionKind::Operate, async |action| {
            let selected = action.drag(from, to, offset, &target.origins).await?;
            Ok(format!("Dragged and let go.{selected}"))
        })
        .await
    }
}
