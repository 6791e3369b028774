//! A web page as Markdown.

mod app_shell;
mod landmarks;
mod markdown;
mod tables;

use crate::table::Grid;
use dom_query::{Document as Dom, NodeRef};
use dom_smoothie::Readability;
use markdown::MarkdownWriter;
use protocol::documents::{Document, Kind, Link, Scope};
use std::collections::BTreeMap;
use url::Url;

/// Deeper pages are read whole, because the time to extract an article grows with the square of the depth.
const MAX_ARTICLE_DEPTH: usize = 200;
/// An extracted "article" below this length, or this share of the page's text, is usually a piece of a list, a shop or
/// a form. The main content, or the whole page, is given instead.
const MIN_ARTICLE_BYTES: usize = 250;
const MIN_ARTICLE_SHARE: f64 = 0.1;
/// An article that is this much of the page's main content is taken to be all of it.
const MIN_SHARE_OF_MAIN: f64 = 0.85;

pub fn read(html: &str, url: Option<&str>, scope: Scope) -> Document {
    let dom = Dom::from(html);
    let base = base_url(&dom, url);
    let writer = MarkdownWriter { base: base.as_ref() };
    let title = Some(collapse_whitespace(&dom.select_single("head > title").text())).filter(|title| !title.is_empty());
    let (links, page_length) = (links(&dom, &writer), visible_text(dom.root()).len());
    let needs_scripts = app_shell::needs_scripts(&dom);
    let page = writer.blocks(dom.root(), 0);
    // A front page is mostly read for the way to the others.
    let is_front_page =
        url.and_then(|url| Url::parse(url).ok()).is_some_and(|url| url.path() == "/" && url.query().is_none());
    let content = (scope == Scope::Article).then(|| content(dom, &writer, page_length, is_front_page)).flatten();
    Document { title, links, needs_scripts, ..Document::of_text(Kind::Html, content.unwrap_or(page)) }
}

/// Markdown, and the length of its text without links' addresses.
struct Extract {
    markdown: String,
    length: usize,
}

/// The page without its navigation: what it marks as its main content, or the article that Readability finds.
fn content(dom: Dom, writer: &MarkdownWriter, page_length: usize, is_front_page: bool) -> Option<String> {
    if dom.root().descendants_it().any(|node| node.ancestors_it(None).nth(MAX_ARTICLE_DEPTH).is_some()) {
        return None;
    }
    landmarks::remove_navigation(&dom);
    let main = landmarks::main_content(&dom).map(|main| {
        let extract = Extract { markdown: writer.blocks(main, 0), length: visible_text(main).len() };
        (extract, landmarks::has_prose(main))
    });
    match (article(dom, writer, page_length), main) {
        // Readability drops lists, tables and headings that look like clutter to it. Where the page and it nearly agree,
        // or there is little prose to go by, the page is trusted.
        (Some(article), Some((main, has_prose))) => {
            let share = article.length as f64 / main.length as f64;
            let trusts_page =
                share <= 1.0 && (share >= MIN_SHARE_OF_MAIN || !has_prose) && main.markdown.contains("# ");
            Some(if trusts_page { main.markdown } else { article.markdown })
        }
        (Some(article), None) => Some(article.markdown),
        (None, main) => main.filter(|_| !is_front_page).map(|(main, _)| main.markdown),
    }
}

pub fn largest_table(html: &str) -> Option<Grid> {
    let dom = Dom::from(html);
    let tables = dom.select("table");
    let grids = tables.nodes().iter().filter_map(|table| {
        let grid = tables::grid(*table, |cell| collapse_whitespace(&cell.formatted_text()))?;
        let language = std::iter::once(*table).chain(table.ancestors_it(None)).find_map(|node| node.attr("lang"));
        Some(Grid { language: language.map(|tag| tag.to_string()), ..grid })
    });
    grids.max_by_key(Grid::area)
}

fn article(dom: Dom, writer: &MarkdownWriter, page_length: usize) -> Option<Extract> {
    // Ids are made from a heading's words, and Readability drops what has an id such as "Comments" or "Social_life".
    dom.select(":is(h2, h3, h4, h5, h6) [id]").remove_attr("id");
    // Failure means only that the page has no article.
    let article = Readability::with_document(dom, None, None).ok()?.parse().ok()?;
    let content = Dom::from(article.content);
    let length = visible_text(content.root()).len();
    if length < MIN_ARTICLE_BYTES || (length as f64) < MIN_ARTICLE_SHARE * page_length as f64 {
        return None;
    }
    // Readability removes the headline and the author from the content, so they are put back.
    let heading =
        Some(collapse_whitespace(&article.title)).filter(|title| !title.is_empty()).map(|title| format!("# {title}"));
    let parts = [heading, article.byline.as_deref().map(collapse_whitespace), Some(writer.blocks(content.root(), 0))];
    Some(Extract { markdown: parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"), length })
}

fn base_url(dom: &Dom, url: Option<&str>) -> Option<Url> {
    let url = url.and_then(|url| Url::parse(url).ok());
    let stated = dom.select_single("base[href]").attr("href");
    stated.and_then(|href| Url::options().base_url(url.as_ref()).parse(&href).ok()).or(url)
}

fn links(dom: &Dom, writer: &MarkdownWriter) -> Vec<Link> {
    let (mut links, mut places) = (Vec::<Link>::new(), BTreeMap::new());
    for anchor in dom.select("a[href]").nodes() {
        let Some(url) = writer.link_url(*anchor) else { continue };
        let place = *places.entry(url.clone()).or_insert(links.len());
        if place == links.len() {
            links.push(Link { text: String::new(), url });
        }
        // An image often links to the same URL as the headline after it. The first link that has text provides it.
        if links[place].text.is_empty() {
            let label = || anchor.attr("aria-label").or_else(|| anchor.descendants_it().find_map(|it| it.attr("alt")));
            let text = Some(visible_text(*anchor)).filter(|text| !text.is_empty());
            links[place].text = text.or_else(|| label().as_deref().map(collapse_whitespace)).unwrap_or_default();
        }
    }
    links
}

fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_hidden(node: NodeRef) -> bool {
    let Some(name) = node.node_name() else { return false };
    let is_styled_away = |style: &str| {
        let style = style.to_ascii_lowercase().replace(' ', "");
        style.contains("display:none") || style.contains("visibility:hidden")
    };
    matches!(&*name, "head" | "script" | "style" | "template" | "svg" | "iframe" | "noframes" | "datalist" | "rp")
        || node.attr("hidden").is_some_and(|hidden| &*hidden != "until-found")
        || node.attr("style").is_some_and(|style| is_styled_away(&style))
}

/// Plain text on one line, from a tree of any depth.
fn visible_text(root: NodeRef) -> String {
    let (mut text, mut pending) = (String::new(), vec![root]);
    while let Some(node) = pending.pop() {
        if node.is_text() {
            text += &node.text();
        } else if !is_hidden(node) {
            if node.node_name().is_some_and(|name| markdown::is_block(&name) || &*name == "br") {
                text.push(' ');
            }
            pending.extend(node.children_it(true));
        }
    }
    collapse_whitespace(&text)
}
