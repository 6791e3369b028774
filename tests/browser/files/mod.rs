//! Work that leaves the page: fetching, research, documents, downloads, uploads and hand-overs.

mod documents;
mod downloads;
mod fetching;
mod hand_over;
mod jobs;
mod pdf;
mod uploads;

use base64::prelude::*;
use protocol::port::{Payload, PutFile};
use tests::Request;
use tests::prelude::*;

const SESSION: &str = "session=ada";

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// The text of a call that must not succeed.
async fn failed(model: &mut Puppet, tool: &str, arguments: Value) -> Result<String> {
    let outcome = model.call(tool, arguments).await?;
    assert_ne!(outcome.status, ToolStatus::Ok, "{}", outcome.text);
    Ok(outcome.text)
}

fn file(media_type: &str, bytes: impl Into<Vec<u8>>) -> Response {
    Response::new(media_type).then(bytes)
}

fn is_signed_in(request: &Request) -> bool {
    request.header("cookie") == Some(SESSION)
}

/// Opens a page of the site that signs the user in, with the strictest kind of cookie.
async fn sign_in(t: &Test, site: &Site, html: &str) -> Result<Tab> {
    let cookie = format!("{SESSION}; HttpOnly; SameSite=Strict; Path=/");
    t.open(&site.serve("/home", Response::html(html).header("set-cookie", &cookie))).await
}

/// Answers anyone else with the sign-in page.
fn behind_sign_in(site: &Site, path: &str, response: Response) -> String {
    site.page("/login", "<!doctype html><title>Sign in</title><input type=password aria-label=Password>");
    site.handle(
        path,
        move |request| if is_signed_in(request) { response.clone() } else { Response::redirect("/login") },
    )
}

async fn with_files(t: &Test, tab: &Tab, mode: Mode, files: &[(&str, &str, &[u8])]) -> Result<Puppet> {
    let put = |(name, media_type, bytes): &(&str, &str, &[u8])| PutFile {
        name: (*name).into(),
        file: Payload { media_type: (*media_type).into(), base64: BASE64_STANDARD.encode(bytes) },
    };
    let mut chat = t.session.chat(tab.id).await?;
    chat.attach(files.iter().map(put).collect()).await?;
    Puppet::start(chat, &t.model, "Use my files.", mode).await
}

#[track_caller]
fn assert_uploaded(post: &Request, name: &str, media_type: &str, bytes: &[u8]) {
    let part =
        [format!("filename=\"{name}\"\r\nContent-Type: {media_type}\r\n\r\n").as_bytes(), bytes, b"\r\n--"].concat();
    assert!(post.bytes.windows(part.len()).any(|window| window == part), "{:.600}", post.body);
}

fn cards(model: &Puppet) -> Vec<Vec<protocol::journal::Effect>> {
    let effects = |body: &Body| match body {
        Body::Card { card: Card::Approval { effects, .. } } => Some(effects.clone()),
        _ => None,
    };
    model.chat.events.iter().filter_map(|event| effects(&event.body)).collect()
}
