//! The tools that list, read and upload the conversation's files, and read PDFs.

use crate::declaration::{PageArgs, Requirement, Spec, Tool};
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use crate::recording::{Recording, StepInput, StepKind, StepRule};
use crate::target::CallTarget;
use host::{ActionKind, PageError, origin_of, quote};
use page::Ref;
use page::act::Locator;
use protocol::cards::Effect;
use protocol::ids::Origin;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use std::rc::Rc;
use transfers::{CookiePolicy, FetchPlan, Fetcher, OpenDocument, UrlAuthor, download, files, reader};
use words::t;

/// In base64 it must fit a message, which Chrome limits to 64 MB.
const MAX_UPLOAD_MEGABYTES: usize = 40;

fn file_target(fetcher: &Fetcher, wanted: &str) -> Result<CallTarget, ToolError> {
    let origins = files::site_to_allow(fetcher, &files::named(fetcher, wanted)?).into_iter().collect();
    Ok(CallTarget { origins, effects: Some(vec![Effect::Read]), ..CallTarget::default() })
}

async fn open_file(fetcher: &mut Fetcher, wanted: &str, pages: Option<String>) -> Result<Rc<OpenDocument>, ToolError> {
    let file = files::named(fetcher, wanted)?;
    let key = format!("{} {pages:?}", file.id);
    if let Some(document) = fetcher.cached_document(&key) {
        return Ok(document);
    }
    fetcher.page.add_source(file.from.clone().unwrap_or_else(Origin::files));
    let (blob, remark) = files::load(fetcher, &file).await?;
    let heading = format!("Source: the file {}{remark}", quote(&file.name));
    let document = files::parse(fetcher, &file, heading, pages, blob).await?;
    Ok(fetcher.cache_document(key, document))
}

pub struct ReadDownloadedFile;

#[derive(Deserialize, JsonSchema)]
pub struct ReadArgs {
    /// Number or name
    file: String,
    page: Option<u32>,
    question: Option<String>,
}

impl Tool for ReadDownloadedFile {
    const SPEC: Spec = Spec {
        name: "read_downloaded_file",
        description: "Read a download or attachment.",
        in_ask: true,
        tier: Tier::Compact,
        effects: &[Effect::Read],
    };
    const REQUIRES: Option<Requirement> = Some(Requirement::Files);
    type Args = ReadArgs;
    type Context<'a> = &'a mut Fetcher;

    async fn resolve(fetcher: Self::Context<'_>, args: &ReadArgs) -> Result<CallTarget, ToolError> {
        file_target(fetcher, &args.file)
    }

    async fn run(fetcher: Self::Context<'_>, args: ReadArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let document = open_file(fetcher, &args.file, None).await?;
        Ok(reader::show(fetcher, document, args.page, args.question, "it again").await?.into())
    }
}

pub struct ReadPdf;

#[derive(Deserialize, JsonSchema)]
pub struct PdfArgs {
    url: Option<String>,
    file: Option<String>,
    /// Such as 1-5,9
    pages: Option<String>,
    page: Option<u32>,
    question: Option<String>,
}

fn given(text: Option<&String>) -> Option<&str> {
    text.map(|text| text.trim()).filter(|text| !text.is_empty())
}

impl Tool for ReadPdf {
    const SPEC: Spec = Spec {
        name: "read_pdf",
        description: "Read the open PDF, or one by url or file. With question, all of a long one is read for you.",
        in_ask: true,
        tier: Tier::Mid,
        effects: &[Effect::Fetch, Effect::Read],
    };
    type Args = PdfArgs;
    type Context<'a> = &'a mut Fetcher;

    async fn resolve(fetcher: Self::Context<'_>, args: &PdfArgs) -> Result<CallTarget, ToolError> {
        let plan = match (given(args.file.as_ref()), given(args.url.as_ref())) {
            (Some(file), _) => return file_target(fetcher, file),
            (None, Some(url)) => {
                let plan = FetchPlan::for_argument(fetcher, url, CookiePolicy::AllowedSites).await?;
                let is_held = fetcher.cached_document(&pdf_key(&plan, args.pages.as_deref())).is_some();
                plan.unless_held(is_held)
            }
            (None, None) => {
                let target = CallTarget::current_tab(&fetcher.page).await?;
                let address = fetcher.page.browser().tab(fetcher.page.tab()).await?.url;
                let url = address.parse().ok().filter(|url| target.origins == [origin_of(url)]);
                let plan = FetchPlan::new(UrlAuthor::Model, fetcher, url.ok_or(PageError::Stale)?);
                let plans = vec![FetchPlan { author: UrlAuthor::Page, ..plan }];
                return Ok(CallTarget { effects: Some(vec![Effect::Read]), plans, ..target });
            }
        };
        Ok(CallTarget::fetching(&fetcher.page, vec![plan]))
    }

    async fn run(fetcher: Self::Context<'_>, args: PdfArgs, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let document = match given(args.file.as_ref()) {
            Some(file) => open_file(fetcher, file, args.pages).await?,
            None if given(args.url.as_ref()).is_none() && !fetcher.page.may_show_pdf().await => {
                return Err(ToolError::Failed("The tab shows no PDF. Give url or file.".into()));
            }
            None => open_address(fetcher, &target.into_plan()?, args.pages).await?,
        };
        Ok(reader::show(fetcher, document, args.page, args.question, "it again").await?.into())
    }
}

fn pdf_key(plan: &FetchPlan, pages: Option<&str>) -> String {
    format!("pdf {} {pages:?}", plan.url)
}

async fn open_address(
    fetcher: &mut Fetcher,
    plan: &FetchPlan,
    pages: Option<String>,
) -> Result<Rc<OpenDocument>, ToolError> {
    let key = pdf_key(plan, pages.as_deref());
    if let Some(document) = fetcher.cached_document(&key) {
        return Ok(document);
    }
    let fetched = download(fetcher, plan).await?.reject_sign_in_page(".pdf")?;
    let document = OpenDocument::of_fetched(fetcher, fetched, pages).await?;
    Ok(fetcher.cache_document(key, document))
}

pub struct ListDownloads;

impl Tool for ListDownloads {
    const SPEC: Spec = Spec {
        name: "list_downloads",
        description: "List downloads and attachments.",
        in_ask: true,
        tier: Tier::Mid,
        effects: &[],
    };
    type Args = PageArgs;
    type Context<'a> = &'a mut Fetcher;

    async fn run(fetcher: Self::Context<'_>, args: PageArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let mut lines = Vec::new();
        for (file, number) in fetcher.files().iter().zip(1..) {
            fetcher.page.add_source(file.from.clone().unwrap_or_else(Origin::files));
            let is_size_unknown = file.address.is_some() && file.size_bytes == 0;
            let size = if is_size_unknown { String::new() } else { format!(", {} bytes", file.size_bytes) };
            let from = match &file.from {
                None => "attached by the user".to_owned(),
                Some(from) if *from == Origin::files() => "saved here".to_owned(),
                Some(from) => format!("from {from}"),
            };
            lines.push(format!("{number}: {}{size}, {from}", quote(&file.name)));
        }
        let text = if lines.is_empty() { "The conversation has no files.".to_owned() } else { lines.join("\n") };
        Ok(view::paged_text(&text, args.page.unwrap_or(1), fetcher.page.budget_tokens())?.into())
    }
}

pub struct UploadFile;

#[derive(Deserialize, JsonSchema)]
pub struct UploadArgs {
    r#ref: Ref,
    /// Number or name
    file: String,
}

impl Tool for UploadFile {
    const SPEC: Spec = Spec {
        effects: &[Effect::Act, Effect::Upload],
        ..Spec::acting("upload_file", "Give a file to an input, upload button or drop zone.", Tier::Compact)
    };
    const REQUIRES: Option<Requirement> = Some(Requirement::Files);
    const RECORDING: Recording =
        Recording::Step(StepRule { input: Some(StepInput::File("file")), ..StepRule::new(StepKind::Other) });
    type Args = UploadArgs;
    type Context<'a> = &'a mut Fetcher;

    async fn resolve(fetcher: Self::Context<'_>, args: &UploadArgs) -> Result<CallTarget, ToolError> {
        let file = files::named(fetcher, &args.file)?;
        if files::site_to_allow(fetcher, &file).is_some() {
            return Err(ToolError::Failed(
                "Its site has not been allowed. Call read_downloaded_file on it first.".into(),
            ));
        }
        let from =
            file.from.iter().filter(|from| **from != Origin::files()).map(|from| (t!("upload-from"), from.0.clone()));
        let details = [(t!("upload-file"), file.name.clone())].into_iter().chain(from).collect();
        Ok(CallTarget {
            details,
            ..CallTarget::locate(&mut fetcher.page, &Locator::RefOrText(args.r#ref.clone())).await?.pressing()
        })
    }

    async fn run(fetcher: Self::Context<'_>, args: UploadArgs, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let file = files::named(fetcher, &args.file)?;
        let (blob, remark) = files::load(fetcher, &file).await?;
        if blob.bytes.len() > MAX_UPLOAD_MEGABYTES << 20 {
            return Err(ToolError::Failed(format!(
                "It is over {MAX_UPLOAD_MEGABYTES} MB, so the user must upload it."
            )));
        }
        let mut control = target.into_control(Locator::RefOrText(args.r#ref))?;
        let mut output = perform(&mut fetcher.page, ActionKind::Operate, async |action| {
            action.upload(&mut control, &file.name, blob).await
        })
        .await?;
        output.text += remark;
        Ok(output)
    }
}
