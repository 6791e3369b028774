//! The tools that list, read and upload the conversation's files, and read PDFs.

use super::read::PageArgs;
use super::research::only_passage;
use super::{Aim, Context, Done, Need, Spec, Tool, ToolError};
use crate::act::{self, Control, Locator, quote};
use crate::files;
use crate::host::Touch;
use crate::page::Ref;
use crate::reader::{self, Opened};
use crate::web::{self, Author, Cookies, Passage};
use protocol::ids::Origin;
use protocol::journal::Effect;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use std::rc::Rc;
use words::t;

/// In base64 it must fit a message, which Chrome limits to 64 MB.
const UPLOAD_MEGABYTES: usize = 40;
const FETCHING: &[Effect] = &[Effect::Fetch, Effect::Read];

/// It touches a site only for a download whose bytes have yet to be fetched.
async fn aim_at_file(context: &Context, wanted: &str) -> Result<Aim, ToolError> {
    let passage = files::passage(context, &files::named(context, wanted)?).await;
    Ok(web::aim(context, passage.into_iter().collect()))
}

async fn open_file(
    context: &mut Context,
    wanted: &str,
    pages: Option<String>,
    aim: Aim,
) -> Result<Rc<Opened>, ToolError> {
    let file = files::named(context, wanted)?;
    let key = format!("{} {pages:?}", file.id);
    if let Some(document) = context.still_open(&key) {
        return Ok(document);
    }
    context.page.add_source(file.from.clone().unwrap_or_else(Origin::files));
    let blob = files::load(context, &file, aim.passages.first()).await?;
    let document = files::parse(context, &file, format!("Source: the file {}", quote(&file.name)), pages, blob).await?;
    Ok(context.keep_open(key, document))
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
        effects: FETCHING,
    };
    const NEEDS: Option<Need> = Some(Need::Files);
    type Args = ReadArgs;

    async fn aim(context: &mut Context, args: &ReadArgs) -> Result<Aim, ToolError> {
        aim_at_file(context, &args.file).await
    }

    async fn run(context: &mut Context, args: ReadArgs, aim: Aim) -> Result<Done, ToolError> {
        let document = open_file(context, &args.file, None, aim).await?;
        reader::show(context, document, args.page, args.question, "it again").await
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
        effects: FETCHING,
    };
    type Args = PdfArgs;

    async fn aim(context: &mut Context, args: &PdfArgs) -> Result<Aim, ToolError> {
        let passage = match (given(args.file.as_ref()), given(args.url.as_ref())) {
            (Some(file), _) => return aim_at_file(context, file).await,
            (None, Some(url)) => Passage::asked(context, url, Cookies::AllowedSites).await?,
            (None, None) => {
                let aim = Aim::current_tab(context).await?;
                let address = context.page.browser().tab(context.page.tab()).await?.url;
                let url = address.parse().ok().filter(|url| aim.origins == [web::origin_of(url)]);
                let passage = Passage::by(Author::Model, context, url.ok_or(crate::host::PageError::Stale)?);
                let passages = vec![Passage { author: Author::Page, ..passage }];
                return Ok(Aim { effects: Some(vec![Effect::Read]), passages, ..aim });
            }
        };
        Ok(web::aim(context, vec![passage]))
    }

    async fn run(context: &mut Context, args: PdfArgs, aim: Aim) -> Result<Done, ToolError> {
        let document = match given(args.file.as_ref()) {
            Some(file) => open_file(context, file, args.pages, aim).await?,
            None if given(args.url.as_ref()).is_none() && !context.page.may_show_pdf().await => {
                return Err(ToolError::Failed("The tab shows no PDF. Give url or file.".into()));
            }
            None => open_address(context, &only_passage(aim)?, args.pages).await?,
        };
        reader::show(context, document, args.page, args.question, "it again").await
    }
}

async fn open_address(
    context: &mut Context,
    passage: &Passage,
    pages: Option<String>,
) -> Result<Rc<Opened>, ToolError> {
    let key = format!("pdf {} {pages:?}", passage.url);
    if let Some(document) = context.still_open(&key) {
        return Ok(document);
    }
    let fetched = web::obtain(context, passage).await?.unless_a_page(".pdf")?;
    let document = Opened::of_fetched(context, fetched, pages).await?;
    Ok(context.keep_open(key, document))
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

    async fn run(context: &mut Context, args: PageArgs, _: Aim) -> Result<Done, ToolError> {
        let mut lines = Vec::new();
        for (file, number) in context.journal.state().files.iter().zip(1..) {
            context.page.add_source(file.from.clone().unwrap_or_else(Origin::files));
            let size = if file.address.is_some() { String::new() } else { format!(", {} bytes", file.size_bytes) };
            let from = match &file.from {
                None => "attached by the user".to_owned(),
                Some(from) if *from == Origin::files() => "saved here".to_owned(),
                Some(from) => format!("from {from}"),
            };
            lines.push(format!("{number}: {}{size}, {from}", quote(&file.name)));
        }
        let text = if lines.is_empty() { "The conversation has no files.".to_owned() } else { lines.join("\n") };
        Ok(view::paged_text(&text, args.page.unwrap_or(1), context.budget_tokens)?.into())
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
    const NEEDS: Option<Need> = Some(Need::Files);
    const REPEATABLE: bool = true;
    type Args = UploadArgs;

    async fn aim(context: &mut Context, args: &UploadArgs) -> Result<Aim, ToolError> {
        let file = files::named(context, &args.file)?;
        let passages: Vec<_> = files::passage(context, &file).await.into_iter().collect();
        if !web::aim(context, passages.clone()).origins.is_empty() {
            return Err(ToolError::Failed(
                "Its site has not been allowed. Call read_downloaded_file on it first.".into(),
            ));
        }
        let from =
            file.from.iter().filter(|from| **from != Origin::files()).map(|from| (t!("upload-from"), from.0.clone()));
        let particulars = [(t!("upload-file"), file.name.clone())].into_iter().chain(from).collect();
        Ok(Aim {
            particulars,
            passages,
            ..Locator::RefOrText(args.r#ref.clone()).aim(&mut context.page).await?.pressing()
        })
    }

    async fn run(context: &mut Context, args: UploadArgs, aim: Aim) -> Result<Done, ToolError> {
        let file = files::named(context, &args.file)?;
        let blob = files::load(context, &file, aim.passages.first()).await?;
        if blob.bytes.len() > UPLOAD_MEGABYTES << 20 {
            return Err(ToolError::Failed(format!("It is over {UPLOAD_MEGABYTES} MB, so the user must upload it.")));
        }
        let mut control = Control::new(Locator::RefOrText(args.r#ref), aim)?;
        act::perform(&mut context.page, Touch::Operate, async |action| {
            action.upload(&mut control, &file.name, blob).await
        })
        .await
    }
}
