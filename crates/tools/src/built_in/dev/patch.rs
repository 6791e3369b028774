//! The tools that patch a page and take the patches back. The page's content script keeps them.

use super::redact::Redactor;
use super::safety::{self, Risk};
use super::shared::{ElementQuery, ask_frames, element, redactor, spec};
use crate::context::Secrets;
use crate::declaration::{Requirement, Spec, Tool};
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use crate::target::CallTarget;
use host::{ActionKind, quote};
use page::{ActionError, Page, Ref, Target};
use protocol::cards::Effect;
use protocol::dev::{
    AddStyleSheet, AttributeChange, EditElement, ListPatches, Patch, PatchChange, RemovalOutcome, RemovePatch,
};
use protocol::page::{ContentRequest, NodeAddress};
use protocol::target::TargetRecord;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

const MAX_BYTES: usize = 50_000;
const VALUE_CHARS: usize = 500;
const NO_SUCH_PATCH: &str =
    "This page has no such patch. It was undone, or it belonged to an earlier document and ended with that.";

fn check_size(text: &str) -> Result<(), ToolError> {
    if text.len() > MAX_BYTES {
        return Err(ToolError::Failed(format!("A patch may have {MAX_BYTES} bytes at most. Make a smaller one.")));
    }
    Ok(())
}

/// Sends the request as an action, so that the result says what changed. Looks alone need no debugger.
async fn apply<R: ContentRequest>(
    page: &mut Page,
    secrets: Secrets<'_>,
    at: &NodeAddress,
    kind: ActionKind,
    request: R,
    describe: impl FnOnce(R::Reply, &Redactor) -> Result<String, String>,
) -> Result<ToolOutput, ToolError> {
    let redactor = redactor(page, secrets).await?;
    perform(page, kind, async |action| {
        action.watch(at.frame).await?;
        let reply = action.browser.ask_at(at, request).await?;
        action.mark_changed();
        describe(reply, &redactor).map_err(ActionError::Failed)
    })
    .await
}

fn describe(Patch { id, change }: Patch, redactor: &Redactor) -> Result<String, String> {
    let PatchChange::Element { selector, attributes, .. } = change else {
        return Ok(format!("Added the CSS. Its patch_id is {id}."));
    };
    let value = |it: Option<String>| {
        it.map_or("absent".to_owned(), |it| view::quote(&redactor.clean_and_truncate(&it, VALUE_CHARS)))
    };
    let line =
        |AttributeChange { name, before, after }| format!("\n{name} was {}, and is {}", value(before), value(after));
    let lines: String = attributes.into_iter().map(line).collect();
    Ok(format!("Patched {}. Its patch_id is {id}.{lines}", quote(&redactor.clean(&selector))))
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
    const REQUIRES: Option<Requirement> = Some(Requirement::Dev);
    type Args = CssArgs;
    type Context<'a> = (&'a mut Page, Secrets<'a>);

    async fn resolve((page, _): Self::Context<'_>, args: &CssArgs) -> Result<CallTarget, ToolError> {
        check_size(&args.css)?;
        safety::check_css(&args.css).map_err(ToolError::Failed)?;
        let target = ElementQuery { r#ref: args.r#ref.clone(), selector: None }.resolve_or_root(page).await?;
        // The page can read the CSS, so the gate must treat it as text that is sent to the site.
        Ok(CallTarget { text: Some(args.css.clone()), ..target })
    }

    async fn run(
        (page, secrets): Self::Context<'_>,
        args: CssArgs,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let at = element(page, target)?;
        apply(page, secrets, &at, ActionKind::Look, AddStyleSheet { node: at.node, css: args.css }, describe).await
    }
}

pub struct PatchElement;

#[derive(Deserialize, JsonSchema)]
pub struct PatchArgs {
    #[serde(flatten)]
    query: ElementQuery,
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
        safety::check_displayable(&written(&edit))?;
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
    const REQUIRES: Option<Requirement> = Some(Requirement::Dev);
    type Args = PatchArgs;
    type Context<'a> = (&'a mut Page, Secrets<'a>);

    async fn resolve((page, _): Self::Context<'_>, args: &PatchArgs) -> Result<CallTarget, ToolError> {
        let (edit, risk) = args.checked().map_err(ToolError::Failed)?;
        let text = written(&edit);
        check_size(&text)?;
        let effects = (risk == Risk::Looks).then(|| vec![Effect::Act]);
        Ok(CallTarget { text: Some(text), effects, ..args.query.resolve(page).await? })
    }

    async fn run(
        (page, secrets): Self::Context<'_>,
        args: PatchArgs,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let (at, (edit, risk)) = (element(page, target)?, args.checked().map_err(ToolError::Failed)?);
        let kind = if risk == Risk::Looks { ActionKind::Look } else { ActionKind::Operate };
        apply(page, secrets, &at, kind, EditElement { node: at.node, ..edit }, describe).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RevertArgs {
    patch_id: String,
}

impl RevertArgs {
    async fn resolve(&self, page: &mut Page) -> Result<CallTarget, ToolError> {
        let frames = ask_frames(page, ListPatches).await?;
        let holder = frames.into_iter().find(|(.., patches)| patches.iter().any(|it| it.id == self.patch_id.trim()));
        let (origin, address, _) = holder.ok_or_else(|| ToolError::Failed(NO_SUCH_PATCH.into()))?;
        let record = TargetRecord { role: "patch".into(), name: self.patch_id.clone(), ..TargetRecord::default() };
        Ok(CallTarget::at(Target { address, origin, record }))
    }

    async fn run(self, page: &mut Page, secrets: Secrets<'_>, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let at = element(page, target)?;
        let describe = |reverted, _: &Redactor| match reverted {
            RemovalOutcome::Removed => Ok("Reverted.".to_owned()),
            RemovalOutcome::UndidPageChanges(names) => {
                Ok(format!("Reverted, and with it the page's later changes to {}.", names.join(", ")))
            }
            RemovalOutcome::BlockedBy(later) => {
                Err(format!("Patch {later} changed the same attribute later. Revert it first."))
            }
            RemovalOutcome::NoSuchPatch => Err(NO_SUCH_PATCH.to_owned()),
        };
        apply(page, secrets, &at, ActionKind::Look, RemovePatch(self.patch_id.trim().to_owned()), describe).await
    }
}

macro_rules! reverting_tool {
    ($tool:ident, $name:literal, $description:literal) => {
        pub struct $tool;

        impl Tool for $tool {
            const SPEC: Spec = spec($name, $description, &[Effect::Act]);
            const REQUIRES: Option<Requirement> = Some(Requirement::Dev);
            type Args = RevertArgs;
            type Context<'a> = (&'a mut Page, Secrets<'a>);

            async fn resolve((page, _): Self::Context<'_>, args: &RevertArgs) -> Result<CallTarget, ToolError> {
                args.resolve(page).await
            }

            async fn run(
                (page, secrets): Self::Context<'_>,
                args: RevertArgs,
                target: CallTarget,
            ) -> Result<ToolOutput, ToolError> {
                args.run(page, secrets, target).await
            }
        }
    };
}

reverting_tool!(RemoveInjectedCss, "remove_injected_css", "Undo inject_css.");
reverting_tool!(RevertPatch, "revert_patch", "Undo patch_element.");
