//! One HTTP request, with its redirect reported rather than followed. reqwest cannot do that in a browser.

use crate::time::{now_ms, timeout};
use futures::StreamExt;
use futures::channel::mpsc;
use futures::future::ready;
use host::{HttpRequest, HttpResponse};
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, Headers, ReadableStreamDefaultReader, ReadableStreamReadResult, ReferrerPolicy, RequestCache,
    RequestCredentials, RequestInit, RequestRedirect, Response, ResponseType,
};

const IDLE_TIMEOUT_MS: u32 = 30_000;
const TOTAL_TIMEOUT_MS: u64 = 5 * 60_000;
/// The events that name a redirect's target and the server's address may come after the response.
const EVENT_TIMEOUT_MS: u32 = 3_000;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = fetch)]
    fn js_fetch(url: &str, options: &RequestInit) -> Promise;
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

fn options(request: &HttpRequest, abort: &AbortController) -> Result<RequestInit, JsValue> {
    let (options, headers) = (RequestInit::new(), Headers::new()?);
    request.headers.iter().try_for_each(|(name, value)| headers.append(name, value))?;
    options.set_method(&request.method);
    options.set_headers(&headers);
    options.set_body(&request.body.as_deref().map_or(JsValue::NULL, JsValue::from));
    options.set_credentials(if request.cookies { RequestCredentials::Include } else { RequestCredentials::Omit });
    options.set_redirect(RequestRedirect::Manual);
    // The cache may hold what a site told the signed-in user.
    options.set_cache(RequestCache::NoStore);
    options.set_referrer_policy(ReferrerPolicy::NoReferrer);
    options.set_signal(Some(&abort.signal()));
    Ok(options)
}

/// Awaits a step of the request. Browsers do not say why one failed, so the caller supplies the message.
async fn resolve<T: JsCast>(promise: Promise, failure: &str) -> Result<T, String> {
    let outcome = timeout(IDLE_TIMEOUT_MS, JsFuture::from(promise)).await;
    let outcome = outcome.ok_or_else(|| format!("The server was silent for {} seconds.", IDLE_TIMEOUT_MS / 1_000))?;
    outcome.map(JsCast::unchecked_into).map_err(|_| failure.to_owned())
}

pub async fn fetch(request: &HttpRequest) -> Result<HttpResponse, String> {
    let not_sent = |error: webext::Error| format!("The request was not sent ({error}).");
    // The extension's requests carry the default profile's cookies, which are not those of such a tab.
    if request.cookies && webext::tabs::has_own_cookies(request.tab).await.map_err(not_sent)? {
        return Err("From a private window or a container, nothing is fetched as the user. Open it in the tab.".into());
    }
    let abort = AbortOnDrop(AbortController::new().map_err(|error| not_sent(error.into()))?);
    let options = options(request, &abort.0).map_err(|error| not_sent(error.into()))?;
    let url = &request.url[..url::Position::AfterQuery];
    let (sender, mut redirects) = mpsc::unbounded();
    let on_redirect = move |status, location| _ = sender.unbounded_send((status, location));
    let _listeners = webext::requests::on_own_redirect(url, on_redirect).map_err(not_sent)?;
    let (sender, answers) = mpsc::unbounded();
    let on_answer = move |answer| _ = sender.unbounded_send(answer);
    let _address_listeners = webext::server_address::on_own_answer(url, on_answer).map_err(not_sent)?;
    // A round trip to the browser, which handles calls in order, ensures that the listeners are in place.
    webext::runtime::stay_awake().await.map_err(not_sent)?;

    let response: Response = resolve(js_fetch(url, &options), "The server could not be reached.").await?;
    let is_redirect = response.type_() == ResponseType::Opaqueredirect;
    let mut answers = answers.filter(|answer| ready(is_redirect || answer.redirect_url.is_none()));
    let answer = timeout(EVENT_TIMEOUT_MS, answers.next()).await.flatten();
    let answer = answer.ok_or("The browser does not say which server answered. Open it in a tab.")?;
    let head = HttpResponse { server_address: answer.ip, ..HttpResponse::default() };
    if head.is_from_link_local() {
        return Ok(head);
    }
    if is_redirect {
        let redirect = timeout(EVENT_TIMEOUT_MS, redirects.next()).await.flatten();
        let (status, location) =
            redirect.ok_or("It redirects, and the browser does not say where. Open it in a tab.")?;
        return Ok(HttpResponse { status, location: Some(location), ..head });
    }
    let header = |name| response.headers().get(name).ok().flatten().unwrap_or_default();
    let (media_type, disposition) = (header("content-type"), header("content-disposition"));
    let content_length = header("content-length").parse().ok().filter(|_| request.method != "HEAD");
    let bytes = read_body(&response, content_length.unwrap_or(0), request.max_megabytes).await?;
    Ok(HttpResponse { status: response.status(), media_type, disposition, bytes, ..head })
}

async fn read_body(response: &Response, content_length: u64, max_megabytes: usize) -> Result<Vec<u8>, String> {
    let Some(stream) = response.body() else { return Ok(Vec::new()) };
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let (mut bytes, deadline) = (Vec::new(), now_ms() + TOTAL_TIMEOUT_MS);
    loop {
        if content_length.max(bytes.len() as u64) > (max_megabytes as u64) << 20 {
            return Err(format!(
                "It is larger than {max_megabytes} MB, which is the limit. A click on its link saves it."
            ));
        }
        if now_ms() > deadline {
            return Err(format!("It had not ended after {} minutes.", TOTAL_TIMEOUT_MS / 60_000));
        }
        let read: ReadableStreamReadResult = resolve(reader.read(), "The connection broke before the end.").await?;
        if read.get_done() == Some(true) {
            return Ok(bytes);
        }
        bytes.extend(read.get_value().unchecked_into::<Uint8Array>().to_vec());
    }
}
