//! The tools that fill in fields and use the keyboard.

use super::{Aim, Context, Done, Gesture, Spec, Tool, ToolError};
use crate::act::{self, Control, Keyboard, Locator, Place, keys};
use crate::host::Touch;
use crate::page::{Page, Ref, Target};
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
}

impl Tool for SetField {
    const SPEC: Spec = Spec::acting(
        "set_field",
        "Set a field's value. For text, dropdowns, checkboxes, dates, sliders.",
        Tier::Compact,
    );
    const REPEATABLE: bool = true;
    type Args = SetFieldArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        let aim = Locator::Ref(args.r#ref.clone()).aim(&mut context.page).await?;
        let mut aim = aim.typing(&args.value, args.submit == Some(true));
        // A tick is no text.
        let is_toggle = |target: &Target| matches!(target.record.role.as_str(), "checkbox" | "radio" | "switch");
        aim.text.take_if(|_| aim.target.as_ref().is_some_and(is_toggle) && act::truth(&args.value).is_some());
        Ok(aim)
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        let mut control = Control::new(Locator::Ref(args.r#ref), aim)?;
        act::perform(&mut context.page, Touch::Operate, async |action| {
            action.set_field(&mut control, &args.value, args.submit == Some(true)).await
        })
        .await
    }
}

/// Key by key, a line break is Enter, and a space presses a button.
fn typing(aim: Aim, text: &str) -> Aim {
    let is_button = |target: &Target| matches!(target.record.role.as_str(), "button" | "link" | "menuitem");
    let repeats = aim.target.as_ref().is_some_and(is_button) && text.matches(['\n', '\r', ' ']).count() > 1;
    match (Aim { repeats, ..aim }).typing(text, text.contains(['\n', '\r'])) {
        aim if aim.gesture == Gesture::None && text.contains(' ') => aim.pressing(),
        aim => aim,
    }
}

async fn type_into(page: &mut Page, locator: Locator, aim: Aim, text: &str) -> Result<Done, ToolError> {
    let mut control = Control::new(locator, aim)?;
    act::perform(page, Touch::Operate, async |action| {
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
    const SPEC: Spec = Spec::acting("type_ax", "Type at the end of a control's text.", Tier::Compact);
    const REPEATABLE: bool = true;
    type Args = TypeAxArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        Ok(typing(Locator::Ref(args.r#ref.clone()).aim(&mut context.page).await?, &args.text))
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        type_into(&mut context.page, Locator::Ref(args.r#ref), aim, &args.text).await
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
    type Args = IframeTypeArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        Ok(typing(Locator::in_frame(&args.frame, &args.r#ref).aim(&mut context.page).await?, &args.text))
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        type_into(&mut context.page, Locator::in_frame(&args.frame, &args.r#ref), aim, &args.text).await
    }
}

pub struct TypeText;

#[derive(Deserialize, JsonSchema)]
pub struct TypeTextArgs {
    text: String,
}

impl Tool for TypeText {
    const SPEC: Spec = Spec::acting("type_text", "Type at the focus.", Tier::Compact);
    const REPEATABLE: bool = true;
    type Args = TypeTextArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        Ok(typing(Place::aim(&mut context.page, None).await?, &args.text))
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        act::perform(&mut context.page, Touch::Operate, async |action| {
            Ok(format!("Typed.{}", action.type_text(&Keyboard::at_focus(aim.origins), &args.text).await?))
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
    const REPEATABLE: bool = true;
    type Args = PressKeysArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        let text = keys::text_of(&keys::parse(&args.keys).map_err(ToolError::Failed)?);
        Ok(Aim {
            into_field: false,
            repeats: text.matches(['\n', ' ']).count() > 1,
            ..typing(Place::aim(&mut context.page, None).await?, &text)
        })
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        act::perform(&mut context.page, Touch::Operate, async |action| {
            action.press_as_aimed(aim, &args.keys).await?;
            Ok("Pressed.".to_owned())
        })
        .await
    }
}
