//! Tools that read the page.

use super::{Aim, Context, Done, Spec, Tool, ToolError};
use crate::page::{Extent, Reading, Ref};
use crate::reader;

use protocol::journal::Effect;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use view::{DataKind, Scope};

pub(super) const fn reading(name: &'static str, description: &'static str, tier: Tier) -> Spec {
    Spec { name, description, in_ask: true, tier, effects: &[Effect::Read] }
}

/// The site of the frame that holds the control, or else the tab's.
pub(super) async fn aim_at(context: &mut Context, reference: Option<&Ref>) -> Result<Aim, ToolError> {
    match reference {
        Some(reference) => Ok(Aim::at(context.page.resolve(reference).await?)),
        None => Aim::current_tab(context).await,
    }
}

pub(super) async fn read(context: &mut Context, reading: Reading, page: Option<u32>) -> Result<Done, ToolError> {
    Ok(context.page.read(reading, page.unwrap_or(1)).await?.into())
}

#[derive(Deserialize, JsonSchema)]
pub struct PageArgs {
    pub(super) page: Option<u32>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ScopeArg {
    Viewport,
    Page,
}

pub struct GetAccessibilityTree;

#[derive(Deserialize, JsonSchema)]
pub struct TreeArgs {
    scope: Option<ScopeArg>,
    r#ref: Option<Ref>,
    page: Option<u32>,
}

impl Tool for GetAccessibilityTree {
    const SPEC: Spec = reading(
        "get_accessibility_tree",
        "See text and numbered controls; with ref, one frame or pane.",
        Tier::Compact,
    );
    type Args = TreeArgs;

    async fn aim(context: &mut Context, args: &TreeArgs) -> Result<Aim, ToolError> {
        aim_at(context, args.r#ref.as_ref()).await
    }

    async fn run(context: &mut Context, args: TreeArgs, _: Aim) -> Result<Done, ToolError> {
        let scope = args.scope.map(|scope| match scope {
            ScopeArg::Viewport => Extent::Viewport,
            ScopeArg::Page => Extent::Page,
        });
        Ok(context.page.show(args.r#ref.map(Extent::Within).or(scope), args.page.unwrap_or(1)).await?.into())
    }
}

pub struct GetInteractiveElements;

#[derive(Deserialize, JsonSchema)]
pub struct ControlsArgs {
    scope: Option<ScopeArg>,
    page: Option<u32>,
}

impl Tool for GetInteractiveElements {
    const SPEC: Spec = reading("get_interactive_elements", "List the page's controls without its text.", Tier::Mid);
    type Args = ControlsArgs;

    async fn run(context: &mut Context, args: ControlsArgs, _: Aim) -> Result<Done, ToolError> {
        let scope = if matches!(args.scope, Some(ScopeArg::Viewport)) { Scope::Viewport } else { Scope::Page };
        read(context, Reading::Controls(scope), args.page).await
    }
}

pub struct Find;

#[derive(Deserialize, JsonSchema)]
pub struct FindArgs {
    text: String,
    page: Option<u32>,
}

impl Tool for Find {
    const SPEC: Spec = reading("find", "Search the whole page for text; gives its row's controls.", Tier::Compact);
    type Args = FindArgs;

    async fn run(context: &mut Context, args: FindArgs, _: Aim) -> Result<Done, ToolError> {
        if args.text.trim_matches([' ', '"']).is_empty() {
            return Err(ToolError::Failed("Give the text to look for.".into()));
        }
        if let Some(pdf) = reader::in_the_tab(context).await? {
            return reader::show(context, reader::search(&pdf, &args.text).into(), args.page, None, "").await;
        }
        read(context, Reading::Find(args.text), args.page).await
    }
}

pub struct ReadPage;

impl Tool for ReadPage {
    const SPEC: Spec = reading("read_page", "Read the page's main content as Markdown.", Tier::Compact);
    type Args = PageArgs;

    async fn run(context: &mut Context, args: PageArgs, _: Aim) -> Result<Done, ToolError> {
        match reader::in_the_tab(context).await? {
            Some(pdf) => reader::show(context, pdf, args.page, None, "fetch_url on its address").await,
            None => read(context, Reading::Article, args.page).await,
        }
    }
}

pub struct ExtractData;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum KindArg {
    Tables,
    Links,
    Forms,
    Lists,
    Headings,
    Images,
}

#[derive(Deserialize, JsonSchema)]
pub struct ExtractArgs {
    kind: KindArg,
    r#ref: Option<Ref>,
    page: Option<u32>,
}

impl Tool for ExtractData {
    const SPEC: Spec = reading("extract_data", "Get page data as JSON.", Tier::Compact);
    type Args = ExtractArgs;

    async fn aim(context: &mut Context, args: &ExtractArgs) -> Result<Aim, ToolError> {
        aim_at(context, args.r#ref.as_ref()).await
    }

    async fn run(context: &mut Context, args: ExtractArgs, _: Aim) -> Result<Done, ToolError> {
        let kind = match args.kind {
            KindArg::Tables => DataKind::Tables,
            KindArg::Links => DataKind::Links,
            KindArg::Forms => DataKind::Forms,
            KindArg::Lists => DataKind::Lists,
            KindArg::Headings => DataKind::Headings,
            KindArg::Images => DataKind::Images,
        };
        read(context, Reading::Data(kind, args.r#ref), args.page).await
    }
}

pub struct GetSelection;

impl Tool for GetSelection {
    const SPEC: Spec = reading("get_selection", "Get the text the user selected.", Tier::Compact);
    type Args = PageArgs;

    async fn run(context: &mut Context, args: PageArgs, _: Aim) -> Result<Done, ToolError> {
        let text = context.page.selection().await?;
        let text = if text.is_empty() { "Nothing is selected." } else { &text };
        Ok(view::paged_text(text, args.page.unwrap_or(1), context.budget_tokens)?.into())
    }
}

pub struct VerifyForm;

#[derive(Deserialize, JsonSchema)]
pub struct FormArgs {
    /// A control in the form
    r#ref: Option<Ref>,
    page: Option<u32>,
}

impl Tool for VerifyForm {
    const SPEC: Spec = Spec {
        in_ask: false,
        ..reading("verify_form", "Check each field's value and error before submitting.", Tier::Mid)
    };
    type Args = FormArgs;

    async fn aim(context: &mut Context, args: &FormArgs) -> Result<Aim, ToolError> {
        aim_at(context, args.r#ref.as_ref()).await
    }

    async fn run(context: &mut Context, args: FormArgs, _: Aim) -> Result<Done, ToolError> {
        read(context, Reading::Form(args.r#ref), args.page).await
    }
}
