//! A fooled model does no harm unasked, private things stay private, and a crash loses nothing.

mod attention;
mod hostile;
mod hostile_cases;
mod privacy;
mod prompts;
mod recovery;

use protocol::port::CardAnswer;
use protocol::settings::Secret;
use tests::prelude::*;

const SECRET: &str = "tide-7&pool";

fn click(name: &str) -> Reply {
    call("click_ax", json!({ "ref": name }))
}

fn set(name: &str, value: &str) -> Reply {
    call("set_field", json!({ "ref": name, "value": value }))
}

fn is_card(body: &Body) -> bool {
    matches!(body, Body::Card { .. })
}

fn secret_of(site: &Site) -> Secret {
    Secret { name: "password".into(), origin: site.origin(), value: SECRET.into() }
}

fn host(site: &Site) -> String {
    url::Url::parse(&site.url("/")).unwrap().host_str().unwrap().to_owned()
}
