//! The text that a conversation's calls have given to pages and servers.
//!
//! An editor or a search page turns such text into a link. That does not make the address the page's own: the model
//! planted it, and it may carry anything that the model has read.

use serde_json::Value;
use url::Url;

/// What becomes of a tool's text arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentUse {
    /// `text`, `value`, `keys`, `query` and `body` may reach a site.
    Typed,
    /// They are looked for on the page or kept in the conversation, and reach no site.
    Private,
    /// Any of them may reach a server, whatever it is called.
    AllSent,
}

/// In lower case and without spaces, so that a host which was typed in pieces is found too.
#[derive(Debug, Default)]
pub struct TypedText(String);

impl TypedText {
    pub fn add(&mut self, arguments: &Value, usage: ArgumentUse) {
        let text = |name: &str| arguments[name].as_str().unwrap_or_default();
        let query = text("url").split_once(['?', '#']).map_or("", |(_, query)| query);
        let query = percent_encoding::percent_decode_str(query).decode_utf8_lossy();
        let typed = ["text", "value", "keys", "query", "body"].into_iter().filter(|_| usage != ArgumentUse::Private);
        self.0.extend(typed.map(text).chain([&*query]).flat_map(str::split_whitespace).map(str::to_lowercase));
        if usage == ArgumentUse::AllSent {
            self.0 += &arguments.to_string().to_lowercase();
        }
    }

    pub fn has_host_of(&self, url: &Url) -> bool {
        url.host_str().is_some_and(|host| self.0.contains(host.trim_start_matches("www.")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_host_that_was_typed_in_pieces_or_put_in_a_query_is_known() {
        let mut typed = TypedText::default();
        for (usage, arguments) in [
            (ArgumentUse::Typed, json!({ "text": "see B.te" })),
            (ArgumentUse::Typed, json!({ "keys": "s t" })),
            (ArgumentUse::Typed, json!({ "url": "https://a.test/?q=c%2Etest" })),
            (ArgumentUse::AllSent, json!({ "port": "e.test" })),
            (ArgumentUse::Private, json!({ "text": "d.test" })),
        ] {
            typed.add(&arguments, usage);
        }
        let is_known = |host| typed.has_host_of(&format!("https://{host}.test?x").parse().unwrap());
        assert_eq!(["a", "b", "c", "d", "e"].map(is_known), [false, true, true, false, true]);
    }
}
