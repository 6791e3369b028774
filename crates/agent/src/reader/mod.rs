//! Documents as a model reads them: parsed by the host, and shown a part at a time under their source.

mod parts;

pub use parts::{Part, split};

use crate::act::quote;
use crate::files;
use crate::host::Blob;
use crate::tools::{Context, Done, ToolError};
use crate::web::{self, Author, Fetched, Passage};
use protocol::documents::{Document, Gap, Kind, ReadOptions, Reply, Request, Section, Source};
use protocol::ids::Origin;
use protocol::tokens::estimate;
use std::rc::Rc;
use url::Url;

/// For the lines that end a part.
const TRAILER_TOKENS: u32 = 70;

/// A document that has been parsed.
#[derive(Default)]
pub struct Opened {
    /// Says where it is from.
    pub heading: String,
    pub sources: Vec<Origin>,
    pub sections: Vec<Section>,
    /// The file, if it is a picture or a PDF with scanned pages.
    pub file: Option<Blob>,
    pub is_picture: bool,
}

/// A question that the run is to put to each part of a document.
pub struct Study {
    pub document: Rc<Opened>,
    pub question: String,
}

/// Why a file has no text.
pub struct Unreadable {
    pub code: String,
    pub message: String,
}

impl From<Unreadable> for ToolError {
    fn from(unreadable: Unreadable) -> Self {
        Self::Failed(unreadable.message)
    }
}

/// Any reply but an error.
pub async fn ask(context: &Context, request: &Request, bytes: &[u8]) -> Result<Reply, Unreadable> {
    let broken = |message: String| Unreadable { code: "damaged".into(), message };
    let browser = context.page.browser();
    let transfers = web::transfers(&*browser).map_err(|error| broken(error.to_string()))?;
    match transfers.parse(request, bytes).await.map_err(broken)? {
        Reply::Error { code, message } => Err(Unreadable { code, message }),
        reply => Ok(reply),
    }
}

impl Opened {
    pub fn of_text(heading: String, sources: Vec<Origin>, text: String) -> Self {
        Self { heading, sources, sections: vec![Section { text, ..Section::default() }], ..Self::default() }
    }

    /// `heading` names the file, whose links the run may then follow.
    pub async fn parse(
        context: &Context,
        (heading, from): (String, Origin),
        source: Source,
        pages: Option<String>,
        bytes: Vec<u8>,
    ) -> Result<Self, Unreadable> {
        let (sources, media_type) = (vec![from], source.media_type.clone().unwrap_or_default());
        if context.page.browser().transfers().is_none()
            && let Some(text) = files::text(&bytes)
        {
            return Ok(Self::of_text(heading, sources, text));
        }
        let request = Request::Read { source, options: ReadOptions { pages, ..ReadOptions::default() } };
        match ask(context, &request, &bytes).await {
            Ok(Reply::Document { document, .. }) => Ok(Self::of_document(context, heading, sources, document, bytes)),
            Err(error) if error.code == "image" && context.vision => Ok(Self {
                heading,
                sources,
                file: Some(Blob { media_type, bytes }),
                is_picture: true,
                ..Self::default()
            }),
            Err(error) => Err(error),
            Ok(_) => Err(Unreadable { code: "damaged".into(), message: "The reader gave no document.".into() }),
        }
    }

    fn of_document(
        context: &Context,
        heading: String,
        sources: Vec<Origin>,
        document: Document,
        bytes: Vec<u8>,
    ) -> Self {
        // The model may have written a file that was saved here.
        if !sources.contains(&Origin::files()) {
            context.page.links().add(document.links.iter().map(|link| link.url.as_str()));
        }
        let is_unread = |it: &&Section| it.gap.is_some_and(|gap| gap != Gap::ScannedJpeg || !context.vision);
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
        let has_scans = document.sections.iter().any(|section| section.gap == Some(Gap::ScannedJpeg));
        let file = (document.kind == Kind::Pdf && has_scans).then(|| Blob { media_type: String::new(), bytes });
        Self { heading: heading.join("\n"), sources, sections: document.sections, file, is_picture: false }
    }

    pub async fn of_fetched(context: &Context, fetched: Fetched, pages: Option<String>) -> Result<Self, ToolError> {
        let Fetched { url, name, media_type, bytes } = fetched;
        let (heading, from) = (format!("Source: {}", quote(url.as_str())), web::origin_of(&url));
        if bytes.is_empty() {
            return Ok(Self::of_text(heading, vec![from], "The answer has no content.".into()));
        }
        let source = Source { media_type: Some(media_type), name: Some(name), url: Some(url.into()) };
        Ok(Self::parse(context, (heading, from), source, pages, bytes).await?)
    }

    /// In parts of at most `tokens`, with secrets masked.
    pub fn parts(&self, context: &Context, tokens: u32) -> Vec<Part> {
        let (masks, mut sections) = (context.journal.masks(), self.sections.clone());
        sections.iter_mut().for_each(|section| masks.hide(&mut section.text));
        split(&sections, tokens, context.vision)
    }

    /// A scanned page, or the file if it is a picture, in a size that a model takes.
    pub async fn picture(&self, context: &Context, page: Option<u32>) -> Result<Option<Blob>, ToolError> {
        let picture = match (&self.file, page) {
            (Some(file), _) if self.is_picture => file.clone(),
            (Some(file), Some(page)) => match ask(context, &Request::PageImage { page }, &file.bytes).await? {
                Reply::File(scan) => Blob { media_type: scan.media_type, bytes: scan.bytes },
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        let browser = context.page.browser();
        let shrunk = crate::act::operator(&*browser)?.shrink(picture).await;
        shrunk
            .map(Some)
            .ok_or_else(|| ToolError::Failed("The picture is damaged, or of a kind that cannot be shown.".into()))
    }
}

impl Context {
    /// The document that was last opened, if that was under this key. Paging through one then fetches it once.
    pub(crate) fn still_open(&self, key: &str) -> Option<Rc<Opened>> {
        self.opened.as_ref().filter(|(known, _)| known == key).map(|(_, document)| document.clone())
    }

    pub(crate) fn keep_open(&mut self, key: String, document: Opened) -> Rc<Opened> {
        self.opened.insert((key, Rc::new(document))).1.clone()
    }
}

/// Part `page`. With a `question`, a document of several parts is left to the run, which reads them all.
pub async fn show(
    context: &mut Context,
    document: Rc<Opened>,
    page: Option<u32>,
    question: Option<String>,
    how_to_ask: &str,
) -> Result<Done, ToolError> {
    document.sources.iter().for_each(|source| context.page.add_source(source.clone()));
    let parts =
        document.parts(context, context.budget_tokens.saturating_sub(estimate(&document.heading) + TRAILER_TOKENS));
    let (number, count) = (page.unwrap_or(1).max(1) as usize, parts.len());
    if let Some(question) = question.filter(|question| count > 1 && !question.trim().is_empty()) {
        context.study = Some(Study { document, question });
        return Ok(Done::default());
    }
    let part = parts
        .get(number - 1)
        .ok_or_else(|| ToolError::Failed(format!("There is no page={number}: the last is page={count}.")))?;
    let mut text = format!("{}\n{}", document.heading, part.text);
    if number == 1 && count > 2 && !how_to_ask.is_empty() {
        text += &format!(
            "\n(This is part 1 of {count}. To have all of them read for you, call {how_to_ask} with question.)"
        );
    }
    if number < count {
        text += &format!("\n[more: page={}]", number + 1);
    }
    Ok(Done { text, image: document.picture(context, part.scan).await?, page_changed: false })
}

/// The PDF that the tab shows, if it shows one and may be read. No script can read a viewer, so it is fetched again.
pub async fn in_the_tab(context: &mut Context) -> Result<Option<Rc<Opened>>, ToolError> {
    let browser = context.page.browser();
    if browser.transfers().is_none() {
        return Ok(None);
    }
    let tab = browser.tab(context.page.tab()).await?;
    let is_readable = tab.origin.is_some_and(|origin| context.page.is_readable(&origin));
    let Some(url) = Url::parse(&tab.url).ok().filter(|_| is_readable) else { return Ok(None) };
    if !context.page.may_show_pdf().await {
        return Ok(None);
    }
    let key = format!("tab {url}");
    if let Some(open) = context.still_open(&key) {
        return Ok(Some(open));
    }
    let fetched = web::obtain(context, &Passage::by(Author::Page, context, url)).await?;
    if fetched.essence() != "application/pdf" {
        return Ok(None);
    }
    let document = Opened::of_fetched(context, fetched, None).await?;
    Ok(Some(context.keep_open(key, document)))
}

/// The lines that have `wanted`, each with its neighbours and under its page.
pub fn search(document: &Opened, wanted: &str) -> Opened {
    let wanted = wanted.trim_matches([' ', '"']).to_lowercase();
    let found = document.sections.iter().filter_map(|section| {
        let lines: Vec<_> = section.text.lines().collect();
        let has: Vec<_> = lines.iter().map(|line| line.to_lowercase().contains(&wanted)).collect();
        let is_near = |at: &usize| has.iter().skip(at.saturating_sub(1)).take(2 + usize::from(*at > 0)).any(|has| *has);
        let kept: Vec<_> = (0..lines.len()).filter(is_near).map(|at| lines[at]).collect();
        (!kept.is_empty()).then(|| Section { page: section.page, text: kept.join("\n"), ..Section::default() })
    });
    match found.collect::<Vec<_>>() {
        none if none.is_empty() => {
            Opened::of_text(document.heading.clone(), document.sources.clone(), "No line has that text.".into())
        }
        sections => Opened {
            heading: document.heading.clone(),
            sources: document.sources.clone(),
            sections,
            ..Opened::default()
        },
    }
}
