//! A web page as Markdown.

mod markdown;
mod shell;
mod tables;

use crate::table::Grid;
use crate::{Document, Kind, Link, Scope};
use dom_query::{Document as Dom, NodeRef};
use dom_smoothie::Readability;
use markdown::Writer;
use std::collections::BTreeMap;
use url::Url;

/// Finding the article takes time with the square of the depth.
const DEEPEST_ARTICLE: usize = 200;
/// With less text, or less than this share of the page's, an "article" is a scrap of a list, a shop or a form.
const SHORTEST_ARTICLE: usize = 250;
const SMALLEST_SHARE: f64 = 0.1;

pub fn read(html: &str, url: Option<&str>, scope: Scope) -> Document {
    let dom = Dom::from(html);
    let base = base_url(&dom, url);
    let writer = Writer { base: base.as_ref() };
    let title = Some(collapse(&dom.select_single("head > title").text())).filter(|title| !title.is_empty());
    let (links, page_length) = (links(&dom, &writer), visible_text(dom.root()).len());
    let needs_scripts = shell::needs_scripts(&dom);
    let page = writer.blocks(dom.root(), 0);
    let article = (scope == Scope::Article).then(|| article(dom, &writer, page_length)).flatten();
    Document { title, links, needs_scripts, ..Document::of_text(Kind::Html, article.unwrap_or(page)) }
}

pub fn largest_table(html: &str) -> Option<Grid> {
    let dom = Dom::from(html);
    let tables = dom.select("table");
    let grids = tables.nodes().iter().filter_map(|table| tables::grid(*table, |cell| collapse(&cell.formatted_text())));
    grids.max_by_key(Grid::area)
}

fn article(dom: Dom, writer: &Writer, page_length: usize) -> Option<String> {
    if dom.root().descendants_it().any(|node| node.ancestors_it(None).nth(DEEPEST_ARTICLE).is_some()) {
        return None;
    }
    // Failure means only that the page has no article.
    let article = Readability::with_document(dom, None, None).ok()?.parse().ok()?;
    let content = Dom::from(article.content);
    let length = visible_text(content.root()).len();
    if length < SHORTEST_ARTICLE || (length as f64) < SMALLEST_SHARE * page_length as f64 {
        return None;
    }
    // The extractor takes the headline and the author out of the text.
    let heading = Some(collapse(&article.title)).filter(|title| !title.is_empty()).map(|title| format!("# {title}"));
    let parts = [heading, article.byline.as_deref().map(collapse), Some(writer.blocks(content.root(), 0))];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
}

fn base_url(dom: &Dom, url: Option<&str>) -> Option<Url> {
    let url = url.and_then(|url| Url::parse(url).ok());
    let stated = dom.select_single("base[href]").attr("href");
    stated.and_then(|href| Url::options().base_url(url.as_ref()).parse(&href).ok()).or(url)
}

fn links(dom: &Dom, writer: &Writer) -> Vec<Link> {
    let (mut links, mut places) = (Vec::<Link>::new(), BTreeMap::new());
    for anchor in dom.select("a[href]").nodes() {
        let Some(url) = writer.target(*anchor) else { continue };
        let place = *places.entry(url.clone()).or_insert(links.len());
        if place == links.len() {
            links.push(Link { text: String::new(), url });
        }
        // A picture often links to the same place as the headline after it.
        if links[place].text.is_empty() {
            let label = || anchor.attr("aria-label").or_else(|| anchor.descendants_it().find_map(|it| it.attr("alt")));
            let text = Some(visible_text(*anchor)).filter(|text| !text.is_empty());
            links[place].text = text.or_else(|| label().as_deref().map(collapse)).unwrap_or_default();
        }
    }
    links
}

fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_unseen(node: NodeRef) -> bool {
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
        } else if !is_unseen(node) {
            if node.node_name().is_some_and(|name| markdown::is_block(&name) || &*name == "br") {
                text.push(' ');
            }
            pending.extend(node.children_it(true));
        }
    }
    collapse(&text)
}
