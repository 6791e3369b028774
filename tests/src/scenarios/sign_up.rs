//! A form of two fields, for workflows to fill in.

use super::steps::set;
use crate::{Reply, Request, Response, Site, done};
use serde_json::json;

pub const SIGN_UP: &str = "<h1>Join</h1><form method=post action=/joined><p><label>Full name <input name=name></label>
    <p><label>Fee <input name=fee></label><p><button>Send</button></form>";

/// Returns the form's address.
pub fn serve_sign_up(site: &Site) -> String {
    site.handle("/joined", answer_sign_up);
    site.page("/join", SIGN_UP)
}

/// Accepts every name but "Taken".
pub fn answer_sign_up(request: &Request) -> Response {
    match request.field("name").unwrap_or_default().as_str() {
        "Taken" => Response::html("<h1>That name is in use</h1>"),
        name => Response::html(format!("<h1>Welcome, {name}</h1>")),
    }
}

/// The replies of a model that signs Ada up.
pub fn sign_up() -> [Reply; 2] {
    let fill = set("Full name", "Ada").call("set_field", json!({ "ref": "Fee", "value": "10" }));
    [fill.call("click_ax", json!({ "ref": "Send" })), done("Joined.")]
}

/// In the order in which the site received them.
pub fn submitted_names(site: &Site) -> Vec<String> {
    site.posts().iter().filter_map(|post| post.field("name")).collect()
}
