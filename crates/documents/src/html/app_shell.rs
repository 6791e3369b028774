//! Recognises a page that is empty until its scripts have run.

use super::visible_text;
use dom_query::{Document as Dom, NodeRef};

/// A page with more text than this is useful without its scripts.
const MAX_SHELL_BYTES: usize = 600;
const MAX_PLACEHOLDER_BYTES: usize = 40;
const SCRIPTS: &str = "script:not([type]), script[type=''], script[type=module], script[type*=script]";
/// Where the common frameworks put the application.
const MOUNT_POINTS: &str = "#root, #app, #__next, #__nuxt, #___gatsby, app-root, main, [role=main]";

pub fn needs_scripts(dom: &Dom) -> bool {
    let text = visible_text(dom.root()).to_lowercase();
    if text.len() > MAX_SHELL_BYTES || !dom.select(SCRIPTS).exists() {
        return false;
    }
    let is_placeholder = |node: &NodeRef| {
        let text = visible_text(*node).to_lowercase();
        let is_waiting = text.contains("loading") || text.ends_with("...") || text.ends_with('…');
        text.is_empty() || text.len() <= MAX_PLACEHOLDER_BYTES && is_waiting
    };
    let asks_for_scripts =
        text.contains("javascript") && ["enable", "require", "turn on"].iter().any(|verb| text.contains(verb));
    let has_only_noscript = dom.select("noscript").nodes().iter().any(|it| visible_text(*it).to_lowercase() == text);
    asks_for_scripts
        || has_only_noscript
        || is_placeholder(&dom.root())
        || dom.select(MOUNT_POINTS).nodes().iter().any(is_placeholder)
}
