//! Files to attach or serve, and a sign-in to serve them behind.

use crate::{Harness, ManualModel, Request, Response, Site};
use anyhow::Result;
use base64::prelude::*;
use protocol::journal::Mode;
use protocol::port::{FileContents, PutFile};

const SESSION_COOKIE: &str = "session=ada";

pub fn file_response(media_type: &str, bytes: impl Into<Vec<u8>>) -> Response {
    Response::new(media_type).then(bytes)
}

pub fn file_contents(media_type: &str, bytes: impl AsRef<[u8]>) -> FileContents {
    FileContents { media_type: media_type.into(), base64: BASE64_STANDARD.encode(bytes) }
}

pub fn is_signed_in(request: &Request) -> bool {
    request.header("cookie") == Some(SESSION_COOKIE)
}

/// Opens a page of the site that signs the user in, with the strictest kind of cookie.
pub async fn sign_in<T: Harness>(t: &T, site: &Site, html: &str) -> Result<T::Tab> {
    let cookie = format!("{SESSION_COOKIE}; HttpOnly; SameSite=Strict; Path=/");
    t.open(&site.serve("/home", Response::html(html).header("set-cookie", &cookie))).await
}

/// Serves `response` to the signed-in user, and redirects anyone else to a sign-in page. Returns its address.
pub fn behind_sign_in(site: &Site, path: &str, response: Response) -> String {
    site.page("/login", "<!doctype html><title>Sign in</title><input type=password aria-label=Password>");
    site.handle(
        path,
        move |request| if is_signed_in(request) { response.clone() } else { Response::redirect("/login") },
    )
}

/// Like [`Harness::drive`], with files attached to the message. Each is a name, a media type and the bytes.
pub async fn drive_with_files<T: Harness>(
    t: &T,
    tab: &T::Tab,
    mode: Mode,
    files: &[(&str, &str, &[u8])],
) -> Result<ManualModel> {
    let put = |(name, media_type, bytes): &(&str, &str, &[u8])| PutFile {
        tab: None,
        name: (*name).into(),
        file: file_contents(media_type, bytes),
    };
    let mut chat = t.chat(tab).await?;
    chat.attach(files.iter().map(put).collect()).await?;
    ManualModel::start(chat, t.model(), "Use my files.", mode).await
}
