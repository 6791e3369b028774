//! The tools that fill in fields and use the keyboard.

use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use crate::recording::{Recording, StepInput, StepKind, StepRule, StepTarget};
use crate::target::CallTarget;
use gate::Gesture;
use host::{ActionKind, PageError};
use page::act::{self, Keyboard, Locator, Markup, keys};
use page::{Page, Ref, Target};
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;

pub struct SetField;

#[derive(Deserialize, JsonSchema)]
pub struct SetFieldArgs {
    r#ref: Ref,
    value: String,
    /// Then press Enter
    submit: Option<bool>,
    markdown: Option<bool>,
}

pub(super) fn markup(markdown: Option<bool>) -> Markup {
    if markdown == Some(true) { Markup::Markdown } else { Markup::Plain }
}

impl Tool for SetField {
    const SPEC: Spec =
        Spec::acting("set_field", "Set a field. For text, dropdowns, checkboxes, dates, sliders.", Tier::Compact);
    const RECORDING: Recording =
        Recording::Step(StepRule { input: Some(StepInput::Text("value")), ..StepRule::new(StepKind::SetsField) });
    type Args = SetFieldArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        let target = CallTarget::locate(page, &Locator::Ref(args.r#ref.to_field())).await?;
        let mut target = CallTarget { replaces_text: true, ..target.typing(&args.value, args.submit == Some(true)) };
        match target.element.as_ref().map(|element| element.record.role.as_str()) {
            // A toggle button is set by pressing it.
            Some("button" | "menuitemcheckbox" | "menuitemradio") => target.gesture = Gesture::Press,
            Some("textbox" | "searchbox" | "spinbutton") => {}
            _ if target.gesture == Gesture::None => target.gesture = Gesture::Choose(args.value.clone()),
            _ => {}
        }
        // "true" for a checkbox is not text that the site receives.
        let is_toggle = |element: &Target| matches!(element.record.role.as_str(), "checkbox" | "radio" | "switch");
        target
            .text
            .take_if(|_| target.element.as_ref().is_some_and(is_toggle) && act::parse_bool(&args.value).is_some());
        Ok(target)
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let mut control = target.into_control(Locator::Ref(args.r#ref.to_field()))?;
        perform(page, ActionKind::Operate, async |action| {
            action.set_field(&mut control, &args.value, markup(args.markdown), args.submit == Some(true)).await
        })
        .await
    }
}

/// Key by key, a space presses a button.
fn typing(target: CallTarget, text: &str) -> CallTarget {
    let is_button = |element: &Target| matches!(element.record.role.as_str(), "button" | "link" | "menuitem");
    let repeats = target.element.as_ref().is_some_and(is_button) && text.matches(' ').count() > 1;
    match (CallTarget { repeats, ..target }).typing(text, false) {
        target if target.gesture == Gesture::None && text.contains(' ') => {
            CallTarget { gesture: Gesture::TypedSpace, ..target }
        }
        target => target,
    }
}

async fn type_into(page: &mut Page, locator: Locator, target: CallTarget, text: &str) -> Result<ToolOutput, ToolError> {
    let mut control = target.into_control(locator)?;
    perform(page, ActionKind::Operate, async |action| {
        let remark = action.type_into(&mut control, text).await?;
        Ok(format!("Typed into {control}.{remark}"))
    })
    .await
}

pub struct TypeAx;

#[derive(Deserialize, JsonSchema)]
pub struct TypeAxArgs {
    r#ref: Ref,
    text: String,
}

impl Tool for TypeAx {
    const SPEC: Spec = Spec::acting("type_ax", "Type at the end of a field.", Tier::Compact);
    const RECORDING: Recording =
        Recording::Step(StepRule { input: Some(StepInput::Text("text")), ..StepRule::new(StepKind::Types) });
    type Args = TypeAxArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        Ok(typing(CallTarget::locate(page, &Locator::Ref(args.r#ref.to_field())).await?, &args.text))
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        type_into(page, Locator::Ref(args.r#ref.to_field()), target, &args.text).await
    }
}

pub struct IframeType;

#[derive(Deserialize, JsonSchema)]
pub struct IframeTypeArgs {
    frame: Ref,
    r#ref: Ref,
    text: String,
}

impl Tool for IframeType {
    const SPEC: Spec = Spec::acting("iframe_type", "Type into a control within one frame.", Tier::Mid);
    const RECORDING: Recording = Recording::As { tool: TypeAx::SPEC.name, point_argument: None };
    type Args = IframeTypeArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        Ok(typing(CallTarget::locate(page, &Locator::in_frame(&args.frame, &args.r#ref.to_field())).await?, &args.text))
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        type_into(page, Locator::in_frame(&args.frame, &args.r#ref.to_field()), target, &args.text).await
    }
}

pub struct TypeText;

#[derive(Deserialize, JsonSchema)]
pub struct TypeTextArgs {
    text: String,
}

impl Tool for TypeText {
    const SPEC: Spec = Spec::acting("type_text", "Type at the focus.", Tier::Compact);
    const RECORDING: Recording = Recording::Step(StepRule {
        target: StepTarget::Focus,
        input: Some(StepInput::Text("text")),
        ..StepRule::new(StepKind::Other)
    });
    type Args = TypeTextArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        Ok(typing(CallTarget::point_or_focus(page, None).await?, &args.text))
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        perform(page, ActionKind::Operate, async |action| {
            Ok(format!("Typed.{}", action.type_text(&Keyboard::at_focus(target.origins), &args.text).await?))
        })
        .await
    }
}

pub struct PressKeys;

#[derive(Deserialize, JsonSchema)]
pub struct PressKeysArgs {
    keys: String,
}

impl Tool for PressKeys {
    const SPEC: Spec = Spec::acting("press_keys", "Press keys, like Enter or Control+A Delete.", Tier::Compact);
    const RECORDING: Recording =
        Recording::Step(StepRule { target: StepTarget::Focus, ..StepRule::new(StepKind::Presses) });
    type Args = PressKeysArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        let text = keys::text_of(&keys::parse(&args.keys).map_err(ToolError::Failed)?);
        let typed = typing(CallTarget::point_or_focus(page, None).await?, &text);
        let gesture = match typed.gesture {
            _ if text.contains(['\n', '\r']) => Gesture::Enter,
            Gesture::TypedSpace => Gesture::Press,
            _ => Gesture::None,
        };
        Ok(CallTarget { into_field: false, repeats: text.matches(['\n', ' ']).count() > 1, gesture, ..typed })
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let focused = target.element.ok_or(PageError::Stale)?.address;
        perform(page, ActionKind::Operate, async |action| {
            action.press_checked(&Keyboard::at_focus(target.origins), &focused, &args.keys).await?;
            Ok("Pressed.".to_owned())
        })
        .await
    }
}
