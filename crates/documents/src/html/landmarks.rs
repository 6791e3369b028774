//! Tells a page's content from its navigation, by the landmarks that it declares and by what its links do.

use super::markdown::is_block;
use super::{is_hidden, visible_text};
use dom_query::{Document as Dom, NodeRef};

const MAIN: &str = "main, [role=main]";
const NAVIGATION: &str = "nav, [role=navigation], [role=search], [role=banner], [role=contentinfo]";
const HEADINGS: &str = "h1, h2, h3, h4, h5, h6";
/// The longest label of the controls beside a heading, such as `[edit | edit source]`.
const MAX_CONTROL_CHARS: usize = 50;
/// With less text outside its links, a page gives Readability too little to go by.
const MIN_PROSE_BYTES: usize = 1000;

/// Removes menus, skip links and the controls of headings.
pub fn remove_navigation(dom: &Dom) {
    for landmark in dom.select(NAVIGATION).nodes() {
        let holds_content = landmark.descendants_it().any(|node| node.has_name("h1") || is_main(node));
        if !holds_content && !is_pager(*landmark) {
            landmark.remove_from_parent();
        }
    }
    dom.select(HEADINGS).nodes().iter().for_each(|heading| remove_controls(*heading));
    if let Some(main) = dom.select(MAIN).nodes().first() {
        let opening = main.descendants_it().take_while(|node| !node.has_name("p"));
        opening.filter(|node| is_skip_link(*node)).collect::<Vec<_>>().iter().for_each(NodeRef::remove_from_parent);
    }
}

/// The one element that the page marks as its main content, if that has more than a heading.
pub fn main_content(dom: &Dom) -> Option<NodeRef<'_>> {
    let marked = dom.select(MAIN);
    let is_outermost_and_shown =
        |main: &&NodeRef| !is_hidden(**main) && !main.ancestors_it(None).any(|it| is_main(it) || is_hidden(it));
    let mut shown = marked.nodes().iter().filter(is_outermost_and_shown);
    let main = *shown.next().filter(|_| shown.next().is_none())?;
    let heading = main.descendants_it().find(|node| node.has_name("h1"));
    (visible_text(main).len() > heading.map_or(0, |heading| visible_text(heading).len())).then_some(main)
}

/// Whether there is much text outside the links of lists, and more than in them.
pub fn has_prose(main: NodeRef) -> bool {
    let is_listed = |link: &NodeRef| link.ancestors_it(Some(2)).any(|it| it.has_name("li") || it.has_name("td"));
    let linked: usize = links(main).filter(is_listed).map(|link| visible_text(link).len()).sum();
    visible_text(main).len().saturating_sub(linked) >= MIN_PROSE_BYTES.max(linked)
}

fn is_main(node: NodeRef) -> bool {
    node.has_name("main") || node.attr("role").is_some_and(|role| &*role == "main")
}

fn links(root: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    std::iter::once(root).chain(root.descendants()).filter(|node| node.has_name("a") && node.has_attr("href"))
}

fn stays_on_page(link: NodeRef) -> bool {
    link.attr("href").is_some_and(|href| href.starts_with('#'))
}

/// Links to the rest of a list, without which a part would pass for the whole.
fn is_pager(landmark: NodeRef) -> bool {
    let is_named = |name| landmark.attr(name).is_some_and(|value| value.to_lowercase().contains("pagination"));
    let leads_on = |link: NodeRef| link.attr("rel").is_some_and(|rel| &*rel == "next") || visible_text(link) == "2";
    is_named("aria-label") || is_named("class") || links(landmark).filter(|link| !stays_on_page(*link)).any(leads_on)
}

/// A link to a place on the page that is not part of a sentence, a list or a heading.
fn is_skip_link(node: NodeRef) -> bool {
    let is_text = |node: Option<NodeRef>| node.is_some_and(|node| node.is_text() && !node.text().trim().is_empty());
    node.has_name("a")
        && stays_on_page(node)
        && node.parent().is_some_and(|parent| parent.has_name("div") || is_main(parent))
        && node.first_element_child().is_none()
        && !is_text(node.prev_sibling())
        && !is_text(node.next_sibling())
}

/// Removes links such as `[edit]` and `¶` from the end of a heading, or from just after it.
fn remove_controls(heading: NodeRef) {
    let text = visible_text(heading);
    let inside = heading.element_children().pop();
    let after = heading.next_element_sibling().filter(|next| next.node_name().is_some_and(|name| !is_block(&name)));
    for (candidate, is_inside) in inside.map(|it| (it, true)).into_iter().chain(after.map(|it| (it, false))) {
        let label = visible_text(candidate);
        let title = if is_inside { text.strip_suffix(&label).unwrap_or_default().trim() } else { &text };
        let is_control = |link: NodeRef| {
            if stays_on_page(link) {
                return !label.chars().any(char::is_alphanumeric);
            }
            // Its tooltip names the heading, as in "Edit section: History".
            let tooltip = link.attr("title").unwrap_or_default();
            tooltip.strip_suffix(title).is_some_and(|action| action.trim_end().ends_with([':', '：']))
                || label.starts_with('[')
                    && label.ends_with(']')
                    && link.attr("href").is_some_and(|it| it.contains("edit"))
        };
        if !title.is_empty() && label.chars().count() <= MAX_CONTROL_CHARS && links(candidate).any(is_control) {
            candidate.remove_from_parent();
        }
    }
}
