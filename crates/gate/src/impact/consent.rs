//! Recognises the request by which a site keeps a visitor's choice about cookies.

use super::{Impact, Request, Step};
use host::RequestKind;

/// Looked for within words too, as in `/consentreceipts`.
const TOPICS: [&str; 3] = ["consent", "cookie", "gdpr"];
/// A consent that lets another party into an account.
const AUTHORISING: [&str; 4] = ["auth", "oidc", "grant", "login"];

/// Only its path counts, as a parameter can be added to any request.
pub fn records_consent(request: &Request) -> bool {
    let path = request.url.path().to_lowercase();
    let names = |words: &[&str]| words.iter().any(|word| path.contains(word));
    request.kind != RequestKind::Document
        && names(&TOPICS)
        && !names(&AUTHORISING)
        && Impact::of_request(request, Some(&Step::default())).consequence().is_none()
}
