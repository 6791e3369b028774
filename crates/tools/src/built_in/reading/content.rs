//! Tools that read the page.

use crate::context::{CanSaveData, ProgressLine};
use crate::declaration::{PageArgs, Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::target::CallTarget;
use page::act::collecting::{self, Gathered, Limits, Progress};
use page::{ActionError, Extent, Page, Reading, Ref, Target};
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use transfers::{ArgumentUse, Fetcher, reader};
use view::listing::Collected;
use view::{DataKind, Scope};
use words::t;

/// Page `number` of what is to be read, or else the first.
pub(super) async fn read(page: &mut Page, reading: Reading, number: Option<u32>) -> Result<ToolOutput, ToolError> {
    Ok(page.read(reading, number.unwrap_or(1)).await?.into())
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
    const SPEC: Spec = Spec::reading(
        "get_accessibility_tree",
        "See text and controls; with ref, one field, frame or pane.",
        Tier::Compact,
    );
    type Args = TreeArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &TreeArgs) -> Result<CallTarget, ToolError> {
        CallTarget::control_or_tab(page, args.r#ref.as_ref()).await
    }

    async fn run(page: Self::Context<'_>, args: TreeArgs, target: CallTarget) -> Result<ToolOutput, ToolError> {
        if let Some(field) = &target.element
            && let Some(text) = page.read_field(field, args.page.unwrap_or(1)).await?
        {
            return Ok(text.into());
        }
        let scope = args.scope.map(|scope| match scope {
            ScopeArg::Viewport => Extent::Viewport,
            ScopeArg::Page => Extent::Page,
        });
        Ok(page.show(args.r#ref.map(Extent::Within).or(scope), args.page.unwrap_or(1)).await?.into())
    }
}

pub struct GetInteractiveElements;

#[derive(Deserialize, JsonSchema)]
pub struct ControlsArgs {
    scope: Option<ScopeArg>,
    page: Option<u32>,
}

impl Tool for GetInteractiveElements {
    const SPEC: Spec =
        Spec::reading("get_interactive_elements", "List the page's controls without its text.", Tier::Mid);
    type Args = ControlsArgs;
    type Context<'a> = &'a mut Page;

    async fn run(page: Self::Context<'_>, args: ControlsArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let scope = if matches!(args.scope, Some(ScopeArg::Viewport)) { Scope::Viewport } else { Scope::Page };
        read(page, Reading::Controls(scope), args.page).await
    }
}

pub struct Find;

#[derive(Deserialize, JsonSchema)]
pub struct FindArgs {
    text: String,
    page: Option<u32>,
}

impl Tool for Find {
    const SPEC: Spec =
        Spec::reading("find", "Search the whole page for text; gives its row's controls.", Tier::Compact);
    const ARGUMENT_USE: ArgumentUse = ArgumentUse::Private;
    type Args = FindArgs;
    type Context<'a> = &'a mut Fetcher;

    async fn run(fetcher: Self::Context<'_>, args: FindArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        if args.text.trim_matches([' ', '"']).is_empty() {
            return Err(ToolError::Failed("Give the text to look for.".into()));
        }
        if let Some(pdf) = reader::pdf_in_tab(fetcher).await? {
            return Ok(reader::show(fetcher, pdf.search(&args.text).into(), args.page, None, "").await?.into());
        }
        read(&mut fetcher.page, Reading::Find(args.text), args.page).await
    }
}

pub struct ReadPage;

impl Tool for ReadPage {
    const SPEC: Spec = Spec::reading("read_page", "Read the main content as Markdown.", Tier::Compact);
    type Args = PageArgs;
    type Context<'a> = &'a mut Fetcher;

    async fn run(fetcher: Self::Context<'_>, args: PageArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        match reader::pdf_in_tab(fetcher).await? {
            Some(pdf) => Ok(reader::show(fetcher, pdf, args.page, None, "fetch_url on its address").await?.into()),
            None => read(&mut fetcher.page, Reading::Article, args.page).await,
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
    const SPEC: Spec = Spec::reading("extract_data", "Get page data as JSON.", Tier::Compact);
    type Args = ExtractArgs;
    type Context<'a> = (&'a mut Page, CanSaveData, ProgressLine<'a>);

    async fn resolve((page, ..): Self::Context<'_>, args: &ExtractArgs) -> Result<CallTarget, ToolError> {
        CallTarget::control_or_tab(page, args.r#ref.as_ref()).await
    }

    async fn run(context: Self::Context<'_>, args: ExtractArgs, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let (page, CanSaveData(can_save), progress) = context;
        let kind = match args.kind {
            KindArg::Tables => DataKind::Tables,
            KindArg::Links => DataKind::Links,
            KindArg::Forms => DataKind::Forms,
            KindArg::Lists => DataKind::Lists,
            KindArg::Headings => DataKind::Headings,
            KindArg::Images => DataKind::Images,
        };
        let advice = if can_save { "save_data with pages follows them." } else { "" };
        let collect = async |page: &mut Page| collect(page, kind, target.element.as_ref(), progress).await;
        Ok(page.read_collecting(Reading::Data(kind, args.r#ref), args.page.unwrap_or(1), advice, collect).await?.into())
    }
}

/// The whole of each table or, on a page without one, of its run of cards. Of lists, only that run, and only if the page
/// does not show all of it.
async fn collect(
    page: &mut Page,
    kind: DataKind,
    near: Option<&Target>,
    progress: ProgressLine<'_>,
) -> Result<Vec<Collected>, ActionError> {
    /// A model cannot read more, and scrolling through them takes a while.
    const MAX_ROWS: usize = 10_000;
    if !matches!(kind, DataKind::Tables | DataKind::Lists) {
        return Ok(Vec::new());
    }
    let mut listings = page.listings(near).await?;
    let takes_cards = kind == DataKind::Lists || listings.iter().all(|found| found.listing.identity.is_cards);
    listings.retain(|found| found.listing.identity.is_cards == takes_cards);
    let main = listings.iter().enumerate().max_by_key(|(_, found)| found.listing.rank()).map(|(at, _)| at);
    let mut show = |Progress { rows, .. }| {
        progress.show(t!("collecting-rows", rows = rows));
        None
    };
    let mut all = Vec::new();
    for (at, found) in listings.into_iter().enumerate().filter(|(at, _)| !takes_cards || Some(*at) == main) {
        let limits = Limits { pages: 1, rows: MAX_ROWS, tries_the_end: Some(at) == main };
        let Gathered { collected, has_grown, .. } = collecting::collect(page, found, limits, &mut show).await?;
        // Single texts are a list, and no table.
        let is_a_table = !takes_cards || collected.table.header.len() > 1;
        let is_wanted = has_grown || !collected.gaps.is_empty() || (kind == DataKind::Tables && is_a_table);
        all.extend(is_wanted.then_some(collected));
    }
    Ok(all)
}

pub struct GetSelection;

impl Tool for GetSelection {
    const SPEC: Spec = Spec::reading("get_selection", "Get the user's selected text.", Tier::Compact);
    type Args = PageArgs;
    type Context<'a> = &'a mut Page;

    async fn run(page: Self::Context<'_>, args: PageArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let text = page.selection().await?;
        let text = if text.is_empty() { "Nothing is selected." } else { &text };
        Ok(view::paged_text(text, args.page.unwrap_or(1), page.budget_tokens())?.into())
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
        ..Spec::reading("verify_form", "Check each field's value and error before submitting.", Tier::Mid)
    };
    type Args = FormArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &FormArgs) -> Result<CallTarget, ToolError> {
        CallTarget::control_or_tab(page, args.r#ref.as_ref()).await
    }

    async fn run(page: Self::Context<'_>, args: FormArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        read(page, Reading::Form(args.r#ref), args.page).await
    }
}
