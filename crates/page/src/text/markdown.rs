//! Turns a model's Markdown into the HTML that is pasted into a rich editor.
//!
//! The page must get nothing that runs or loads: no HTML of the model's own, no picture, and no link to a script.

use super::Format;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use std::collections::BTreeMap;

const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH);
const LINK_SCHEMES: [&str; 4] = ["http", "https", "mailto", "tel"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formatted {
    /// A single paragraph has no `p` around it, so that it can go within a line.
    pub html: String,
    /// A line for each block.
    pub text: String,
    pub formats: BTreeMap<Format, usize>,
    pub has_blocks: bool,
}

impl Formatted {
    /// The error says what cannot be written.
    pub fn parse(markdown: &str) -> Result<Self, &'static str> {
        let mut formatted = Self::default();
        let mut events = Vec::new();
        for event in Parser::new_ext(markdown, OPTIONS) {
            formatted.note(&event)?;
            events.push(if event == Event::SoftBreak { Event::HardBreak } else { event });
        }
        let inner = match events.as_slice() {
            [Event::Start(Tag::Paragraph), inner @ .., Event::End(TagEnd::Paragraph)] => Some(inner),
            _ => None,
        };
        let inline = inner.filter(|inner| !inner.contains(&Event::End(TagEnd::Paragraph)));
        formatted.has_blocks = inline.is_none() && !events.is_empty();
        pulldown_cmark::html::push_html(&mut formatted.html, inline.unwrap_or(&events).iter().cloned());
        // Editors that keep white space would take the line breaks between tags for text.
        if !formatted.html.contains("<pre>") {
            formatted.html = formatted.html.replace('\n', "");
        }
        formatted.text.truncate(formatted.text.trim_end().len());
        Ok(formatted)
    }

    /// Lines whose text stands as it is, for beside an element with this tag: items for `ul` and `ol`, else paragraphs.
    pub fn lines_beside(tag: &str, lines: &str) -> Self {
        let (lines, is_list) =
            (lines.lines().map(str::trim).filter(|line| !line.is_empty()), matches!(tag, "ul" | "ol"));
        let own = if is_list { "li" } else { "p" };
        let block = |line: &str| format!("<{own}>{}</{own}>", line.replace('&', "&amp;").replace('<', "&lt;"));
        let blocks: String = lines.clone().map(block).collect();
        let html = if is_list { format!("<{tag}>{blocks}</{tag}>") } else { blocks };
        Self { html, text: lines.collect::<Vec<_>>().join("\n"), has_blocks: true, ..Self::default() }
    }

    /// Whether it begins with a list.
    pub fn is_list(&self) -> bool {
        self.html.starts_with("<ul") || self.html.starts_with("<ol")
    }

    /// Whether the two differ only in their words.
    pub fn has_markup_of(&self, other: &Self) -> bool {
        // Each tag, and whether words follow it.
        let tags = |html: &str| -> Vec<(String, bool)> {
            let pieces = format!("<>{html}");
            pieces
                .split('<')
                .filter_map(|it| it.split_once('>'))
                .map(|(tag, words)| (tag.into(), words.is_empty()))
                .collect()
        };
        tags(&self.html) == tags(&other.html)
    }

    fn note(&mut self, event: &Event) -> Result<(), &'static str> {
        let format = match event {
            Event::Html(_) | Event::InlineHtml(_) => {
                return Err("HTML is not taken. Write Markdown, with \\< for that sign.");
            }
            Event::Start(Tag::Image { .. }) => return Err("a picture cannot be written. Use the editor's button."),
            Event::Start(Tag::Link { dest_url, .. }) if !is_plain_address(dest_url) => {
                return Err("a link must lead to a web page, an email address or a phone number.");
            }
            Event::Start(Tag::Heading { .. }) => Some(Format::Heading),
            Event::Start(Tag::Item) => Some(Format::Item),
            Event::Start(Tag::Link { .. }) => Some(Format::Link),
            Event::Start(Tag::Strong) => Some(Format::Bold),
            Event::Start(Tag::Emphasis) => Some(Format::Italic),
            Event::Start(Tag::Strikethrough) => Some(Format::Struck),
            Event::Rule => Some(Format::Rule),
            Event::Start(Tag::BlockQuote(_)) => Some(Format::Quote),
            Event::Start(Tag::Table(_)) => Some(Format::Table),
            Event::Start(Tag::CodeBlock(_)) | Event::Code(_) => Some(Format::Code),
            _ => None,
        };
        format.into_iter().for_each(|format| *self.formats.entry(format).or_default() += 1);
        match event {
            Event::Text(text) | Event::Code(text) => self.text.push_str(text),
            Event::SoftBreak
            | Event::HardBreak
            | Event::Start(Tag::List(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableCell)
                if !self.text.is_empty() && !self.text.ends_with('\n') =>
            {
                self.text.push('\n');
            }
            _ => {}
        }
        Ok(())
    }
}

/// Parts Markdown of several blocks into its first paragraph, the blocks in between and its last paragraph. An end that is
/// not wanted, or is no paragraph, stays with those in between.
pub fn part_from_ends(markdown: &str, [wants_first, wants_last]: [bool; 2]) -> [&str; 3] {
    let (mut blocks, mut depth) = (Vec::new(), 0);
    for (event, bytes) in Parser::new_ext(markdown, OPTIONS).into_offset_iter() {
        blocks.extend((depth == 0).then(|| (event == Event::Start(Tag::Paragraph), bytes)));
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
    }
    let [(is_first_one, first), .., (is_last_one, last)] = blocks.as_slice() else { return ["", markdown, ""] };
    let start = if wants_first && *is_first_one { first.end } else { 0 };
    let end = if wants_last && *is_last_one { last.start } else { markdown.len() };
    [&markdown[..start], &markdown[start..end], &markdown[end..]].map(str::trim)
}

fn is_plain_address(address: &str) -> bool {
    match url::Url::parse(address) {
        Ok(url) => LINK_SCHEMES.contains(&url.scheme()),
        Err(error) => error == url::ParseError::RelativeUrlWithoutBase,
    }
}

/// Whether a text has markup that its writer can hardly have meant as it stands.
pub fn looks_formatted(text: &str) -> bool {
    Parser::new(text).any(|event| {
        matches!(event, Event::Start(Tag::Heading { .. } | Tag::Link { .. } | Tag::Strong | Tag::Item | Tag::HtmlBlock))
    })
}
