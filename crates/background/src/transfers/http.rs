//! One HTTP request, with its redirect reported rather than followed. reqwest cannot do that in a browser.

use crate::browser::{now_ms, within};
use agent::host::{HttpRequest, HttpResponse};
use futures::StreamExt;
use futures::channel::mpsc;
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, Headers, ReadableStreamDefaultReader, ReadableStreamReadResult, ReferrerPolicy, RequestCache,
    RequestCredentials, RequestInit, RequestRedirect, Response, ResponseType,
};

const SILENCE_MS: u32 = 30_000;
const WHOLE_MS: u64 = 5 * 60_000;
/// The event that names a redirect's target may come after the response.
const LOCATION_MS: u32 = 3_000;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = fetch)]
    fn send(url: &str, options: &RequestInit) -> Promise;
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

/// Browsers do not say why a request failed.
async fn answer<T: JsCast>(promise: Promise, failure: &str) -> Result<T, String> {
    let outcome = within(SILENCE_MS, JsFuture::from(promise)).await;
    let outcome = outcome.ok_or_else(|| format!("The server was silent for {} seconds.", SILENCE_MS / 1_000))?;
    outcome.map(JsCast::unchecked_into).map_err(|_| failure.to_owned())
}

pub async fn fetch(request: &HttpRequest) -> Result<HttpResponse, String> {
    let unsent = |error: webext::Error| format!("The request was not sent ({error}).");
    // The extension's requests carry the usual cookies, which are another identity's.
    if request.cookies && webext::tabs::has_own_cookies(request.tab).await.map_err(unsent)? {
        return Err("From a private window or a container, nothing is fetched as the user. Open it in the tab.".into());
    }
    let abort = AbortOnDrop(AbortController::new().map_err(|error| unsent(error.into()))?);
    let options = options(request, &abort.0).map_err(|error| unsent(error.into()))?;
    let url = &request.url[..url::Position::AfterQuery];
    let (tell, mut redirects) = mpsc::unbounded();
    let hear = move |status, location| _ = tell.unbounded_send((status, location));
    let _listeners = webext::requests::on_own_redirect(url, hear).map_err(unsent)?;
    // Listeners take effect once the browser has heard of them, and it answers calls in order.
    webext::runtime::stay_awake().await.map_err(unsent)?;

    let response: Response = answer(send(url, &options), "The server could not be reached.").await?;
    if response.type_() == ResponseType::Opaqueredirect {
        let heard = within(LOCATION_MS, redirects.next()).await.flatten();
        let (status, location) = heard.ok_or("It redirects, and the browser does not say where. Open it in a tab.")?;
        return Ok(HttpResponse { status, location: Some(location), ..HttpResponse::default() });
    }
    let header = |name| response.headers().get(name).ok().flatten().unwrap_or_default();
    let (media_type, disposition) = (header("content-type"), header("content-disposition"));
    let announced = header("content-length").parse().ok().filter(|_| request.method != "HEAD");
    let bytes = body(&response, announced.unwrap_or(0), request.most_megabytes).await?;
    Ok(HttpResponse { status: response.status(), location: None, media_type, disposition, bytes })
}

async fn body(response: &Response, announced: u64, most_megabytes: usize) -> Result<Vec<u8>, String> {
    let Some(stream) = response.body() else { return Ok(Vec::new()) };
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let (mut bytes, deadline) = (Vec::new(), now_ms() + WHOLE_MS);
    loop {
        if announced.max(bytes.len() as u64) > (most_megabytes as u64) << 20 {
            return Err(format!(
                "It is larger than {most_megabytes} MB, which is the limit. A click on its link saves it."
            ));
        }
        if now_ms() > deadline {
            return Err(format!("It had not ended after {} minutes.", WHOLE_MS / 60_000));
        }
        let read: ReadableStreamReadResult = answer(reader.read(), "The connection broke before the end.").await?;
        if read.get_done() == Some(true) {
            return Ok(bytes);
        }
        bytes.extend(read.get_value().unchecked_into::<Uint8Array>().to_vec());
    }
}
