//! Documents as a model reads them: parsed by the host, and shown a part at a time under their source.

use crate::document::OpenDocument;
use crate::download::download;
use crate::error::{ParseError, TransferError, transfers};
use crate::fetched_file::FetchedFile;
use crate::fetcher::Fetcher;
use crate::parts::{Part, split};
use crate::plan::{FetchPlan, UrlAuthor};
use host::{Blob, decode_text, origin_of, quote};
use page::operator;
use protocol::documents::{Document, Kind, MissingText, ReadOptions, Reply, Request, Section, Source};
use protocol::ids::Origin;
use protocol::tokens::estimate;
use std::rc::Rc;
use url::Url;
use view::RenderedPage;

/// For the lines that end a part.
const TRAILER_TOKENS: u32 = 70;

/// A question about a document that is longer than the window. A model has to put it to each part in turn.
pub struct DocumentQuestion {
    pub document: Rc<OpenDocument>,
    pub question: String,
}

/// Has the `documents` module do something. An error that it replies with becomes this function's.
pub async fn call_parser(fetcher: &Fetcher, request: &Request, bytes: &[u8]) -> Result<Reply, ParseError> {
    let broken = |message: String| ParseError { code: "damaged".into(), message };
    let browser = fetcher.page.browser();
    let transfers = transfers(&*browser).map_err(|error| broken(error.to_string()))?;
    match transfers.parse(request, bytes).await.map_err(broken)? {
        Reply::Error { code, message } => Err(ParseError { code, message }),
        reply => Ok(reply),
    }
}

impl OpenDocument {
    /// `heading` names the file, whose links the run may then follow.
    pub async fn parse(
        fetcher: &Fetcher,
        (heading, from): (String, Origin),
        source: Source,
        pages: Option<String>,
        bytes: Vec<u8>,
    ) -> Result<Self, ParseError> {
        let (sources, media_type) = (vec![from], source.media_type.clone().unwrap_or_default());
        if fetcher.page.browser().transfers().is_none()
            && let Some(text) = decode_text(&bytes)
        {
            return Ok(Self::of_text(heading, sources, text));
        }
        let request = Request::Read { source, options: ReadOptions { pages, ..ReadOptions::default() } };
        match call_parser(fetcher, &request, &bytes).await {
            Ok(Reply::Document { document, .. }) => Ok(Self::of_document(fetcher, heading, sources, document, bytes)),
            Err(error) if error.code == "image" && fetcher.vision => Ok(Self {
                heading,
                sources,
                file: Some(Blob { media_type, bytes }),
                is_picture: true,
                ..Self::default()
            }),
            Err(error) => Err(error),
            Ok(_) => Err(ParseError { code: "damaged".into(), message: "The reader gave no document.".into() }),
        }
    }

    fn of_document(
        fetcher: &Fetcher,
        heading: String,
        sources: Vec<Origin>,
        document: Document,
        bytes: Vec<u8>,
    ) -> Self {
        // The model may have written a file that the run saved, so its links do not count as links that a page showed.
        if !sources.contains(&Origin::files()) {
            fetcher.page.links().add(document.links.iter().map(|link| link.url.as_str()));
        }
        let is_unread = |it: &&Section| it.gap.is_some_and(|gap| gap != MissingText::ScannedJpeg || !fetcher.vision);
        let unread: Vec<_> = document.sections.iter().filter(is_unread).filter_map(|it| it.page).collect();
        let gaps = unread.first().map(|first| {
            format!(
                "{} pages, from page {first} on, are scanned, drawn or damaged, and their text is missing.",
                unread.len()
            )
        });
        let title = document.title.as_deref().map(|title| format!("Title: {}", quote(title)));
        let count = document.page_count.map(|count| format!("A PDF of {count} pages."));
        let shell =
            document.needs_scripts.then(|| "Scripts fill this page, and none was run. research_url runs them.".into());
        let notes = document.notes.iter().take(3).map(|note| quote(note));
        let heading =
            [heading].into_iter().chain(title).chain(count).chain(gaps).chain(shell).chain(notes).collect::<Vec<_>>();
        let has_scans = document.sections.iter().any(|section| section.gap == Some(MissingText::ScannedJpeg));
        let file = (document.kind == Kind::Pdf && has_scans).then(|| Blob { media_type: String::new(), bytes });
        Self { heading: heading.join("\n"), sources, sections: document.sections, file, is_picture: false }
    }

    pub async fn of_fetched(
        fetcher: &Fetcher,
        fetched: FetchedFile,
        pages: Option<String>,
    ) -> Result<Self, TransferError> {
        let FetchedFile { url, name, media_type, bytes } = fetched;
        let (heading, from) = (format!("Source: {}", quote(url.as_str())), origin_of(&url));
        if bytes.is_empty() {
            return Ok(Self::of_text(heading, vec![from], "The answer has no content.".into()));
        }
        let source = Source { media_type: Some(media_type), name: Some(name), url: Some(url.into()) };
        Ok(Self::parse(fetcher, (heading, from), source, pages, bytes).await?)
    }

    /// In parts of at most `tokens`, with secrets masked.
    pub fn parts(&self, fetcher: &Fetcher, tokens: u32) -> Vec<Part> {
        let (masks, mut sections) = (fetcher.journal.masks(), self.sections.clone());
        sections.iter_mut().for_each(|section| masks.hide(&mut section.text));
        split(&sections, tokens, fetcher.vision)
    }

    /// A scanned page, or the file if it is a picture, in a size that a model takes.
    pub async fn picture(&self, fetcher: &Fetcher, page: Option<u32>) -> Result<Option<Blob>, TransferError> {
        let picture = match (&self.file, page) {
            (Some(file), _) if self.is_picture => file.clone(),
            (Some(file), Some(page)) => match call_parser(fetcher, &Request::PageImage { page }, &file.bytes).await? {
                Reply::File(scan) => Blob { media_type: scan.media_type, bytes: scan.bytes },
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        let browser = fetcher.page.browser();
        let shrunk = operator(&*browser)?.shrink(picture).await;
        shrunk
            .map(Some)
            .ok_or_else(|| TransferError::Failed("The picture is damaged, or of a kind that cannot be shown.".into()))
    }
}

/// What there is to show of a document.
pub enum Shown {
    /// One part, with the picture that goes with it.
    Part(RenderedPage, Option<Blob>),
    Question(DocumentQuestion),
}

/// Part `page`. With a `question`, a document of several parts is handed back for a model to read them all.
/// `how_to_ask` names the call that takes a question, or is empty if there is none.
pub async fn show(
    fetcher: &Fetcher,
    document: Rc<OpenDocument>,
    page: Option<u32>,
    question: Option<String>,
    how_to_ask: &str,
) -> Result<Shown, TransferError> {
    document.sources.iter().for_each(|source| fetcher.page.add_source(source.clone()));
    let parts = document
        .parts(fetcher, fetcher.page.budget_tokens().saturating_sub(estimate(&document.heading) + TRAILER_TOKENS));
    let (number, count) = (page.unwrap_or(1).max(1) as usize, parts.len());
    if let Some(question) = question.filter(|question| count > 1 && !question.trim().is_empty()) {
        return Ok(Shown::Question(DocumentQuestion { document, question }));
    }
    let part = parts
        .get(number - 1)
        .ok_or_else(|| TransferError::Failed(format!("There is no page={number}: the last is page={count}.")))?;
    let mut text = format!("{}\n{}", document.heading, part.text);
    if number == 1 && count > 2 && !how_to_ask.is_empty() {
        text += &format!(
            "\n(This is part 1 of {count}. To have all of them read for you, call {how_to_ask} with question.)"
        );
    }
    let next_page = (number < count).then_some(number as u32 + 1);
    Ok(Shown::Part(RenderedPage { body: text, next_page }, document.picture(fetcher, part.scan).await?))
}

/// The PDF that the tab shows, if it shows one and may be read. No script can read a viewer, so it is fetched again.
pub async fn pdf_in_tab(fetcher: &mut Fetcher) -> Result<Option<Rc<OpenDocument>>, TransferError> {
    let browser = fetcher.page.browser();
    if browser.transfers().is_none() {
        return Ok(None);
    }
    let tab = browser.tab(fetcher.page.tab()).await?;
    let is_readable = tab.origin.is_some_and(|origin| fetcher.page.is_readable(&origin));
    let Some(url) = Url::parse(&tab.url).ok().filter(|_| is_readable) else { return Ok(None) };
    if !fetcher.page.may_show_pdf().await {
        return Ok(None);
    }
    let key = format!("tab {url}");
    if let Some(open) = fetcher.cached_document(&key) {
        return Ok(Some(open));
    }
    let fetched = download(fetcher, &FetchPlan::new(UrlAuthor::Page, fetcher, url)).await?;
    if fetched.essence() != "application/pdf" {
        return Ok(None);
    }
    let document = OpenDocument::of_fetched(fetcher, fetched, None).await?;
    Ok(Some(fetcher.cache_document(key, document)))
}
