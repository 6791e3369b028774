//! The tools that patch a page and take the patches back. The page's content script keeps them.

use super::{Which, ask_frames, element, redactor, spec};
use crate::act;
use crate::dev::redact::Redactor;
use crate::dev::safety::{self, Risk};
use crate::host::Touch;
use crate::page::{Ref, Target};
use crate::tools::{Aim, Context, Done, Need, Spec, Tool, ToolError};
use protocol::dev::{AddSheet, Attribute, Change, EditElement, ListPatches, Patch, Revert, Reverted};
use protocol::journal::{Effect, TargetRecord};
use protocol::page::{Ask, NodeAddress};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

const MOST_BYTES: usize = 50_000;
const VALUE_CHARS: usize = 500;
const NO_SUCH_PATCH: &str =
    "This page has no such patch. It was undone, or it belonged to an earlier document and ended with that.";

fn check_size(text: &str) -> Result<(), ToolError> {
    if text.len() > MOST_BYTES {
        return Err(ToolError::Failed(format!("A patch may have {MOST_BYTES} bytes at most. Make a smaller one.")));
    }
    Ok(())
}

/// Sends the request as an action, so that the result says what changed. Looks alone need no debugger.
async fn perform<R: Ask>(
    context: &mut Context,
    at: &NodeAddress,
    touch: Touch,
    request: R,
    describe: impl FnOnce(R::Reply, &Redactor) -> Result<String, String>,
) -> Result<Done, ToolError> {
    let redactor = redactor(context).await?;
    act::perform(&mut context.page, touch, async |action| {
        action.watch(at.frame).await?;
        let reply = action.browser.ask_at(at, request).await?;
        action.touch();
        describe(reply, &redactor).map_err(ToolError::Failed)
    })
    .await
}

fn describe(Patch { id, change }: Patch, redactor: &Redactor) -> Result<String, String> {
    let Change::Element { selector, attributes, .. } = change else {
        return Ok(format!("Added the CSS. Its patch_id is {id}."));
    };
    let value =
        |it: Option<String>| it.map_or("absent".to_owned(), |it| view::quote(&redactor.brief(&it, VALUE_CHARS)));
    let line = |Attribute { name, before, after }| format!("\n{name} was {}, and is {}", value(before), value(after));
    let lines: String = attributes.into_iter().map(line).collect();
    Ok(format!("Patched {}. Its patch_id is {id}.{lines}", act::quote(&redactor.clean(&selector))))
}

pub struct InjectCss;

#[derive(Deserialize, JsonSchema)]
pub struct CssArgs {
    css: String,
    r#ref: Option<Ref>,
}

impl Tool for InjectCss {
    const SPEC: Spec = spec(
        "inject_css",
        "Add CSS until the page reloads; with ref, to that control's frame or shadow root.",
        &[Effect::Act],
    );
    const NEEDS: Option<Need> = Some(Need::Dev);
    type Args = CssArgs;

    async fn aim(context: &mut Context, args: &CssArgs) -> Result<Aim, ToolError> {
        check_size(&args.css)?;
        safety::check_css(&args.css).map_err(ToolError::Failed)?;
        let aim = Which { r#ref: args.r#ref.clone(), selector: None }.aim_or_root(context).await?;
        // The page can read it.
        Ok(Aim { text: Some(args.css.clone()), ..aim })
    }

    async fn run(context: &mut Context, args: CssArgs, aim: Aim) -> Result<Done, ToolError> {
        let at = element(context, aim)?;
        perform(context, &at, Touch::Look, AddSheet { node: at.node, css: args.css }, describe).await
    }
}

pub struct PatchElement;

#[derive(Deserialize, JsonSchema)]
pub struct PatchArgs {
    #[serde(flatten)]
    which: Which,
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, String>")]
    styles: serde_json::Map<String, serde_json::Value>,
    #[serde(default)]
    add_classes: Vec<String>,
    #[serde(default)]
    remove_classes: Vec<String>,
    #[serde(default)]
    attributes: BTreeMap<String, String>,
    #[serde(default)]
    remove_attributes: Vec<String>,
}

impl PatchArgs {
    /// The edit, for any node, and the most that it could do.
    fn checked(&self) -> Result<(EditElement, Risk), String> {
        let mut edit = EditElement::default();
        // In the model's order, as `margin` after `margin-top` means something else than before it.
        for (name, value) in &self.styles {
            let value = value.as_str().map_or_else(|| value.to_string(), |value| value.trim().to_owned());
            safety::check_css(&value)?;
            edit.styles.push((name.trim().to_owned(), value));
        }
        for (classes, is_wanted) in [(&self.remove_classes, false), (&self.add_classes, true)] {
            let classes = classes.iter().flat_map(|classes| classes.split_ascii_whitespace());
            edit.classes.extend(classes.map(|class| (class.to_owned(), is_wanted)));
        }
        let mut risk = Risk::Looks;
        let set = self.attributes.iter().map(|(name, value)| (name, Some(value.clone())));
        for (name, value) in set.chain(self.remove_attributes.iter().map(|name| (name, None))) {
            if safety::check_attribute(name, value.as_deref())? == Risk::Behaviour {
                risk = Risk::Behaviour;
            }
            if edit.attributes.iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name)) {
                return Err(format!("The attribute {name} is named twice."));
            }
            edit.attributes.push((name.clone(), value));
        }
        // Utility frameworks turn a class such as `bg-[url(…)]` into CSS as the page runs.
        self.add_classes.iter().try_for_each(|class| safety::check_css(class))?;
        if edit.styles.is_empty() && edit.classes.is_empty() && edit.attributes.is_empty() {
            return Err("Say what to change: styles, classes or attributes.".to_owned());
        }
        safety::check_legible(&written(&edit))?;
        Ok((edit, risk))
    }
}

/// All that the page would be given, for the gate and its card.
fn written(EditElement { styles, classes, attributes, .. }: &EditElement) -> String {
    let styles = styles.iter().map(|(name, value)| format!("{name}: {value};"));
    let classes = classes.iter().map(|(class, is_wanted)| format!("{} .{class}", if *is_wanted { '+' } else { '-' }));
    let attributes = attributes.iter().map(|(name, value)| match value {
        Some(value) => format!("+ {name}=\"{value}\""),
        None => format!("- {name}"),
    });
    styles.chain(classes).chain(attributes).collect::<Vec<_>>().join("\n")
}

impl Tool for PatchElement {
    const SPEC: Spec = spec(
        "patch_element",
        "Change an element's inline styles, classes or attributes, reversibly.",
        &[Effect::Act, Effect::Script],
    );
    const NEEDS: Option<Need> = Some(Need::Dev);
    type Args = PatchArgs;

    async fn aim(context: &mut Context, args: &PatchArgs) -> Result<Aim, ToolError> {
        let (edit, risk) = args.checked().map_err(ToolError::Failed)?;
        let text = written(&edit);
        check_size(&text)?;
        let effects = (risk == Risk::Looks).then(|| vec![Effect::Act]);
        Ok(Aim { text: Some(text), effects, ..args.which.aim(context).await? })
    }

    async fn run(context: &mut Context, args: PatchArgs, aim: Aim) -> Result<Done, ToolError> {
        let (at, (edit, risk)) = (element(context, aim)?, args.checked().map_err(ToolError::Failed)?);
        let touch = if risk == Risk::Looks { Touch::Look } else { Touch::Operate };
        perform(context, &at, touch, EditElement { node: at.node, ..edit }, describe).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RevertArgs {
    patch_id: String,
}

impl RevertArgs {
    async fn aim(&self, context: &mut Context) -> Result<Aim, ToolError> {
        let frames = ask_frames(&context.page, ListPatches).await?;
        let holder = frames.into_iter().find(|(.., patches)| patches.iter().any(|it| it.id == self.patch_id.trim()));
        let (origin, address, _) = holder.ok_or_else(|| ToolError::Failed(NO_SUCH_PATCH.into()))?;
        let record = TargetRecord { role: "patch".into(), name: self.patch_id.clone(), ..TargetRecord::default() };
        Ok(Aim::at(Target { address, origin, record }))
    }

    async fn run(self, context: &mut Context, aim: Aim) -> Result<Done, ToolError> {
        let at = element(context, aim)?;
        let describe = |reverted, _: &Redactor| match reverted {
            Reverted::Exactly => Ok("Reverted.".to_owned()),
            Reverted::Over(names) => {
                Ok(format!("Reverted, and with it the page's later changes to {}.", names.join(", ")))
            }
            Reverted::Beneath(later) => {
                Err(format!("Patch {later} changed the same attribute later. Revert it first."))
            }
            Reverted::NoSuchPatch => Err(NO_SUCH_PATCH.to_owned()),
        };
        perform(context, &at, Touch::Look, Revert(self.patch_id.trim().to_owned()), describe).await
    }
}

macro_rules! reverting_tool {
    ($tool:ident, $name:literal, $description:literal) => {
        pub struct $tool;

        impl Tool for $tool {
            const SPEC: Spec = spec($name, $description, &[Effect::Act]);
            const NEEDS: Option<Need> = Some(Need::Dev);
            type Args = RevertArgs;

            async fn aim(context: &mut Context, args: &RevertArgs) -> Result<Aim, ToolError> {
                args.aim(context).await
            }

            async fn run(context: &mut Context, args: RevertArgs, aim: Aim) -> Result<Done, ToolError> {
                args.run(context, aim).await
            }
        }
    };
}

reverting_tool!(RemoveInjectedCss, "remove_injected_css", "Undo inject_css.");
reverting_tool!(RevertPatch, "revert_patch", "Undo patch_element.");
