//! Changes the answers to navigations, and takes their bodies. Firefox only.

use crate::api::{Error, Listener, from_js, invoke, namespace, property, to_js};
use crate::requests::Request;
use crate::traffic::Header;
use futures::StreamExt;
use futures::channel::mpsc;
use futures::future::LocalBoxFuture;
use js_sys::{Reflect, Uint8Array};
use serde_json::json;
use wasm_bindgen::prelude::*;

/// Comes to the headers that the answer is to have.
pub type NewHeaders = LocalBoxFuture<'static, Vec<Header>>;

/// Holds each answer to a page's or a frame's navigation for which `callback` has new headers.
pub fn on_headers(callback: impl Fn(Request, Vec<Header>) -> Option<NewHeaders> + 'static) -> Result<Listener, Error> {
    let filter = json!({ "urls": ["http://*/*", "https://*/*"], "types": ["main_frame", "sub_frame"] });
    let extra = [to_js(&filter)?, to_js(&["blocking", "responseHeaders"])?];
    Listener::on(property(&namespace(), "webRequest.onHeadersReceived"), &extra, move |details, _, _| {
        let answer = from_js(&details).ok().zip(from_js(&property(&details, "responseHeaders")).ok());
        let Some(headers) = answer.and_then(|(request, headers)| callback(request, headers)) else {
            return JsValue::UNDEFINED;
        };
        let response = async move {
            let headers: Vec<_> =
                headers.await.iter().map(|it| json!({ "name": it.name, "value": it.value })).collect();
            to_js(&json!({ "responseHeaders": headers })).map_err(|error| error.0.into())
        };
        wasm_bindgen_futures::future_to_promise(response).into()
    })
}

const FILTER_EVENTS: [&str; 3] = ["ondata", "onstop", "onerror"];

/// The body of an answer, of which the page gets nothing. Dropping it ends the page's loading.
pub struct TakenBody {
    filter: JsValue,
    events: mpsc::UnboundedReceiver<JsValue>,
    _on_event: Closure<dyn Fn(JsValue)>,
}

impl TakenBody {
    /// Only while [`on_headers`] holds the answer. It fails later if Firefox saves that instead of showing it.
    pub fn take(request_id: &str) -> Result<Self, Error> {
        let filter = invoke(&namespace(), "webRequest.filterResponseData", &[request_id.into()])?;
        let (sender, events) = mpsc::unbounded();
        let on_event = Closure::<dyn Fn(JsValue)>::new(move |event| _ = sender.unbounded_send(event));
        for name in FILTER_EVENTS {
            Reflect::set(&filter, &name.into(), on_event.as_ref())?;
        }
        Ok(Self { filter, events, _on_event: on_event })
    }

    /// `None` at the end, which also comes when the connection breaks.
    pub async fn next_piece(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let event = self.events.next().await.unwrap_or_default();
        match property(&event, "type").as_string().as_deref() {
            Some("data") => Ok(Some(Uint8Array::new(&property(&event, "data")).to_vec())),
            Some("stop") => Ok(None),
            _ => Err(property(&self.filter, "error").into()),
        }
    }
}

impl Drop for TakenBody {
    fn drop(&mut self) {
        // These fail only for a filter that has ended already.
        FILTER_EVENTS.iter().for_each(|name| drop(Reflect::set(&self.filter, &(*name).into(), &JsValue::NULL)));
        invoke(&self.filter, "close", &[]).ok();
    }
}
