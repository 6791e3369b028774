//! A file as it came from an address of any kind, and its name.

use crate::error::TransferError;
use crate::plan::FetchPlan;
use host::{HttpResponse, quote};
use percent_encoding::percent_decode_str;
use protocol::file_name::safe_file_name;
use url::Url;

/// The beginning of a file, the type that it shows, and the extension for that type.
const KINDS: [(&[u8], &str, &str); 14] = [
    (b"%PDF-", "application/pdf", "pdf"),
    (b"\x89PNG", "image/png", "png"),
    (b"\xff\xd8\xff", "image/jpeg", "jpg"),
    (b"GIF8", "image/gif", "gif"),
    (b"", "image/webp", "webp"),
    (b"", "image/avif", "avif"),
    (b"", "image/svg+xml", "svg"),
    (b"", "video/mp4", "mp4"),
    (b"", "video/webm", "webm"),
    (b"", "application/json", "json"),
    (b"", "application/zip", "zip"),
    (b"", "text/csv", "csv"),
    (b"", "text/html", "html"),
    (b"", "text/plain", "txt"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FetchedFile {
    /// After redirects.
    pub url: Url,
    /// Safe to save under.
    pub name: String,
    /// With its parameters.
    pub media_type: String,
    pub bytes: Vec<u8>,
}

impl FetchedFile {
    pub(crate) fn of(plan: &FetchPlan, response: HttpResponse) -> Result<Self, TransferError> {
        let HttpResponse { status, media_type, disposition, bytes, .. } = response;
        if !(200..300).contains(&status) {
            let is_page = media_type.contains("html");
            let said = Some(&bytes[..bytes.len().min(1_000)]).filter(|said| !is_page && !said.is_empty());
            let said = said.map(|said| format!(": {}", quote(&String::from_utf8_lossy(said)))).unwrap_or_default();
            let advice = match (status, plan.cookies) {
                (401 | 403, false) => " It was sent no cookies. To use it as the signed-in user, open its site first.",
                (401, true) => " The user may need to sign in.",
                _ => "",
            };
            return Err(TransferError::Failed(format!("The server answered {status}{said}.{advice}")));
        }
        Ok(Self::named(plan.url.clone(), stated_name(&disposition), media_type, bytes))
    }

    /// Trusts the first bytes over the stated type.
    pub fn named(url: Url, name: Option<String>, media_type: String, bytes: Vec<u8>) -> Self {
        let shown = KINDS.iter().find(|(start, ..)| !start.is_empty() && bytes.starts_with(start));
        let media_type = shown.map_or(media_type, |(_, kind, _)| (*kind).to_owned());
        let last = || Some(percent_decode_str(url.path_segments()?.next_back()?).decode_utf8_lossy().into_owned());
        let name = name.or_else(last).unwrap_or_default();
        let is_script = |own: &str| ["php", "asp", "aspx", "jsp", "cgi", "ashx", "do"].contains(&own);
        let has_extension = name.rsplit_once('.').is_some_and(|(_, own)| own.len() <= 5 && !is_script(own));
        let extension = KINDS.iter().find(|(_, kind, _)| !has_extension && media_type.starts_with(kind));
        Self { name: safe_file_name(&name, extension.map(|(.., extension)| *extension)), url, media_type, bytes }
    }

    /// The media type without its parameters.
    pub fn essence(&self) -> String {
        self.media_type.split(';').next().unwrap_or_default().trim().to_lowercase()
    }

    /// Fails if this is a web page though `expected` names another kind of file. That is usually a sign-in page.
    pub fn reject_sign_in_page(self, expected: &str) -> Result<Self, TransferError> {
        let own = expected.rsplit_once('.').map(|(_, own)| own.to_lowercase()).unwrap_or_default();
        let is_file = ["pdf", "xlsx", "ods", "docx", "odt", "pptx", "odp", "csv", "zip", "png", "jpg", "jpeg", "mp4"]
            .contains(&own.as_str());
        let start = String::from_utf8_lossy(&self.bytes[..self.bytes.len().min(200)]).to_lowercase();
        match is_file
            && self.essence() == "text/html"
            && start.trim_start_matches('\u{feff}').trim_start().starts_with('<')
        {
            true => Err(TransferError::Failed(
                "The server sent a web page instead of the file. The user may need to sign in.".into(),
            )),
            false => Ok(self),
        }
    }
}

/// The file name in a `Content-Disposition` header.
pub fn stated_name(disposition: &str) -> Option<String> {
    let after = |key: &str| Some(disposition[disposition.to_ascii_lowercase().find(key)? + key.len()..].trim_start());
    let value = |rest: &str| match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next().unwrap_or_default().to_owned(),
        None => rest.split(';').next().unwrap_or_default().trim().to_owned(),
    };
    let extended = after("filename*=").map(value).and_then(|it| Some(it.splitn(3, '\'').nth(2)?.to_owned()));
    let name = extended.or_else(|| after("filename=").map(value))?;
    // A header's bytes come one to a character, and most servers mean them as UTF-8.
    let bytes = name.chars().map(|it| u8::try_from(it).ok()).collect::<Option<Vec<_>>>();
    let bytes: Vec<_> = percent_encoding::percent_decode(bytes.as_deref().unwrap_or(name.as_bytes())).collect();
    Some(String::from_utf8(bytes).unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_named_by_its_header_its_address_or_its_type() {
        for (path, disposition, media_type, bytes, name) in [
            ("/get", "attachment; filename=\"a; b.csv\"", "", "x", "a; b.csv"),
            ("/get", "attachment; filename=x.txt; filename*=UTF-8''%E5%8F%91%E7%A5%A8.txt", "", "x", "发票.txt"),
            ("/get", "inline; FILENAME=\"Ã©tÃ©.txt\"", "", "x", "été.txt"),
            ("/get", "inline; filename=été.txt", "", "x", "été.txt"),
            ("/get", "attachment; filename=../../.bashrc", "", "x", "download.bashrc"),
            ("/May%202026.pdf?v=2", "", "", "x", "May 2026.pdf"),
            ("/invoice.php", "", "text/html", "%PDF-1.7", "invoice.php.pdf"),
            ("/", "", "text/csv; charset=gbk", "x", "download.csv"),
        ] {
            let url = Url::parse("https://a.test").unwrap().join(path).unwrap();
            assert_eq!(FetchedFile::named(url, stated_name(disposition), media_type.into(), bytes.into()).name, name);
        }
    }
}
