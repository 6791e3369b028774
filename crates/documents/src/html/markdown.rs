//! Writes elements as Markdown for a model: structure, links and tables, with no emphasis and no escapes in prose.

use super::{collapse_whitespace, is_hidden, tables, visible_text};
use crate::table;
use dom_query::NodeRef;
use url::Url;

/// Elements nested deeper than this are written as plain text, which bounds the recursion.
const MAX_DEPTH: usize = 150;

pub struct MarkdownWriter<'a> {
    pub base: Option<&'a Url>,
}

pub fn is_block(name: &str) -> bool {
    const BLOCKS: &str = "address article aside blockquote caption center dd details dialog div dl dt fieldset \
        figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav noscript ol p pre section \
        summary table td th tr ul";
    static NAMES: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| BLOCKS.split(' ').collect());
    NAMES.binary_search(&name).is_ok()
}

/// Text in which white space collapses as it does on a page.
#[derive(Default)]
struct TextFlow(String);

impl TextFlow {
    fn words(&mut self, text: &str) {
        for character in text.chars().filter(|character| !matches!(character, '\u{AD}' | '\u{200B}' | '\u{FEFF}')) {
            if !character.is_whitespace() {
                self.0.push(character);
            } else if !self.0.ends_with([' ', '\n']) {
                self.0.push(' ');
            }
        }
    }

    /// Ends the line, so that there are at least `count` line breaks.
    fn end_line(&mut self, count: usize) {
        self.0.truncate(self.0.trim_end_matches(' ').len());
        let present = self.0.bytes().rev().take(count).take_while(|byte| *byte == b'\n').count();
        self.0 += &"\n".repeat(count - present);
    }

    fn block(&mut self, text: &str, breaks: usize) {
        if !text.is_empty() {
            self.end_line(breaks);
            self.0 += text;
            self.end_line(breaks);
        }
    }
}

impl MarkdownWriter<'_> {
    /// The Markdown for the content of `parent`.
    pub fn blocks(&self, parent: NodeRef, depth: usize) -> String {
        self.inside(parent, depth).trim().to_owned()
    }

    /// Where a link leads, unless that is a script or a place on the same page.
    pub fn link_url(&self, anchor: NodeRef) -> Option<String> {
        let href = anchor.attr("href")?;
        let href = Some(href.trim()).filter(|href| !href.is_empty() && !href.starts_with('#'))?;
        match Url::options().base_url(self.base).parse(href) {
            Ok(url) => matches!(url.scheme(), "http" | "https" | "mailto" | "tel").then(|| url.into()),
            Err(url::ParseError::RelativeUrlWithoutBase) => Some(collapse_whitespace(href).replace(' ', "%20")),
            Err(_) => None,
        }
    }

    fn inside(&self, parent: NodeRef, depth: usize) -> String {
        let mut flow = TextFlow::default();
        self.children(parent, depth, &mut flow);
        flow.0
    }

    fn children(&self, parent: NodeRef, depth: usize, flow: &mut TextFlow) {
        parent.children_it(false).for_each(|child| self.node(child, depth + 1, flow));
    }

    fn node(&self, node: NodeRef, depth: usize, flow: &mut TextFlow) {
        if node.is_text() {
            return flow.words(&node.text());
        }
        let Some(name) = node.node_name().filter(|_| !is_hidden(node)) else { return };
        match &*name {
            _ if depth > MAX_DEPTH => flow.block(&visible_text(node), 1),
            "br" => flow.end_line(1 + usize::from(flow.0.ends_with('\n'))),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                let text = collapse_whitespace(&self.inside(node, depth));
                flow.block(&prefixed(&text, &("#".repeat(name[1..].parse().unwrap_or(1)) + " "), ""), 2);
            }
            "blockquote" => flow.block(&prefixed(&self.blocks(node, depth), "> ", "> "), 2),
            "ul" | "ol" | "menu" => self.list(node, depth, flow),
            "pre" => flow.block(&fenced(node), 2),
            "table" => self.table(node, depth, flow),
            "a" if let Some(url) = self.link_url(node) => self.link(node, &url, depth, flow),
            "code" => wrap(&self.inside(node, depth), "`", "`", flow),
            // A price that is struck out must not pass for the current one, nor 10² for 102.
            "s" | "del" | "strike" => wrap(&self.inside(node, depth), "~~", "~~", flow),
            "sup" => wrap(&self.inside(node, depth), "^", "", flow),
            "rt" => wrap(&self.inside(node, depth), "(", ")", flow),
            "img" => wrap(&node.attr("alt").unwrap_or_default(), " [image: ", "] ", flow),
            "button" | "option" | "label" => wrap(&self.inside(node, depth), " ", " ", flow),
            name if is_block(name) => {
                let breaks = if matches!(name, "div" | "li" | "dd" | "dt" | "td" | "th" | "tr") { 1 } else { 2 };
                flow.end_line(breaks);
                self.children(node, depth, flow);
                flow.end_line(breaks);
            }
            _ => self.children(node, depth, flow),
        }
    }

    fn link(&self, anchor: NodeRef, url: &str, depth: usize, flow: &mut TextFlow) {
        let text = self.inside(anchor, depth);
        let end = format!("]({})", url.replace('(', "%28").replace(')', "%29"));
        if text.contains('\n') {
            // A link around several blocks. Markdown links cannot contain headings or line breaks.
            let lines: Vec<_> = text.lines().map(|line| line.trim_start_matches('#')).collect();
            flow.end_line(1);
            wrap(&lines.join(" "), "[", &end, flow);
            flow.end_line(1);
        } else {
            wrap(&text, "[", &end, flow);
        }
    }

    fn list(&self, list: NodeRef, depth: usize, flow: &mut TextFlow) {
        let mut number: i64 = list.attr("start").and_then(|start| start.parse().ok()).unwrap_or(1);
        let mut items = TextFlow::default();
        for child in list.children_it(false) {
            if child.has_name("li") && !is_hidden(child) {
                let marker = if list.has_name("ol") { format!("{number}. ") } else { "- ".into() };
                number = number.saturating_add(1);
                items.block(&prefixed(&self.blocks(child, depth + 1), &marker, &" ".repeat(marker.len())), 1);
            } else {
                self.node(child, depth + 1, &mut items);
            }
        }
        flow.block(items.0.trim(), if list.parent().is_some_and(|parent| parent.has_name("li")) { 1 } else { 2 });
    }

    fn table(&self, table: NodeRef, depth: usize, flow: &mut TextFlow) {
        let rows = tables::grid(table, |cell| self.blocks(cell, depth + 1)).map(tables::rows).unwrap_or_default();
        if let Some((header, body)) = rows.split_first().filter(|_| rows.iter().any(|row| row.len() > 1)) {
            for caption in table.children_it(false).filter(|child| child.has_name("caption")) {
                self.node(caption, depth + 1, flow);
            }
            flow.block(&table::markdown::table(header, body), 2);
        } else {
            flow.end_line(2);
            self.children(table, depth, flow);
            flow.end_line(2);
        }
    }
}

/// Writes `text` between `start` and `end`, with its leading and trailing space outside them.
fn wrap(text: &str, start: &str, end: &str, flow: &mut TextFlow) {
    let (words, space) = (collapse_whitespace(text), |present| if present { " " } else { "" });
    let (before, after) = (space(text.starts_with([' ', '\n'])), space(text.ends_with([' ', '\n'])));
    flow.words(&if words.is_empty() { before.to_owned() } else { format!("{before}{start}{words}{end}{after}") });
}

fn prefixed(text: &str, first: &str, others: &str) -> String {
    let prefixes = std::iter::once(first).chain(std::iter::repeat(others));
    let lines = prefixes.zip(text.lines()).map(|(prefix, line)| format!("{prefix}{line}").trim_end().to_owned());
    lines.collect::<Vec<_>>().join("\n")
}

fn fenced(pre: NodeRef) -> String {
    let mut code = String::new();
    for node in pre.descendants_it() {
        if node.is_text() {
            code += &node.text();
        } else if node.has_name("br") || node.has_name("div") && !code.ends_with('\n') {
            code.push('\n');
        }
    }
    let fence = if code.contains("```") { "~~~~" } else { "```" };
    if code.trim().is_empty() { String::new() } else { format!("{fence}\n{}\n{fence}", code.trim_matches('\n')) }
}
