//! Records the microphone, and gets the permission for it.

use super::dom;
use super::files::Blob;
use super::widgets::{Icon, callout};
use js_sys::{Array, Promise};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use words::t;

/// The parameter with which the Options page asks for the microphone.
pub const PERMISSION_PARAMETER: &str = "microphone";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "mediaDevices"], js_name = getUserMedia)]
    async fn get_user_media(wanted: &JsValue) -> Result<JsValue, JsValue>;

    type MediaStream;
    #[wasm_bindgen(method, js_name = getTracks)]
    fn tracks(this: &MediaStream) -> Vec<MediaStreamTrack>;
    type MediaStreamTrack;
    #[wasm_bindgen(method, js_name = stop)]
    fn end(this: &MediaStreamTrack);

    type MediaRecorder;
    #[wasm_bindgen(constructor, catch)]
    fn new(stream: &MediaStream) -> Result<MediaRecorder, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn start(this: &MediaRecorder) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn stop(this: &MediaRecorder) -> Result<(), JsValue>;
    #[wasm_bindgen(method, setter)]
    fn set_ondataavailable(this: &MediaRecorder, listener: &JsValue);
}

pub enum MicrophoneError {
    NotAllowed,
    Other(String),
}

impl From<JsValue> for MicrophoneError {
    fn from(thrown: JsValue) -> Self {
        match dom::property(&thrown, "name").as_string().as_deref() {
            Some("NotAllowedError") => Self::NotAllowed,
            _ => Self::Other(t!("microphone-failed", reason = webext::Error::from(thrown).0)),
        }
    }
}

/// The microphone is on until this is dropped.
struct Microphone(MediaStream);

impl Microphone {
    async fn open() -> Result<Self, MicrophoneError> {
        Ok(Self(get_user_media(&dom::object(json!({ "audio": true }))).await?.unchecked_into()))
    }
}

impl Drop for Microphone {
    fn drop(&mut self) {
        self.0.tracks().iter().for_each(MediaStreamTrack::end);
    }
}

pub struct Recording {
    recorder: MediaRecorder,
    /// Comes once, when the recorder stops or the microphone is unplugged.
    data: Promise,
    _microphone: Microphone,
}

impl Recording {
    pub async fn start() -> Result<Self, MicrophoneError> {
        let microphone = Microphone::open().await?;
        let recorder = MediaRecorder::new(&microphone.0)?;
        let data = Promise::new(&mut |resolve, _| recorder.set_ondataavailable(&resolve));
        recorder.start()?;
        Ok(Self { recorder, data, _microphone: microphone })
    }

    pub async fn finish(self) -> Result<Blob, MicrophoneError> {
        self.recorder.stop()?;
        let data = dom::property(&JsFuture::from(self.data).await?, "data");
        Ok(Blob::new(&Array::of1(&data), &dom::object(json!({ "type": dom::property(&data, "type").as_string() }))))
    }
}

/// Chrome's side panel cannot show the permission prompt, so a tab is opened to ask for it.
pub async fn ask_in_a_tab() -> Result<(), webext::Error> {
    webext::tabs::open(&webext::runtime::url(&format!("pkg/options.html?{PERMISSION_PARAMETER}"))?).await
}

pub fn permission_page() -> AnyView {
    let outcome = RwSignal::new(("", Icon::Microphone, t!("microphone-asking")));
    spawn_local(async move {
        outcome.try_set(match Microphone::open().await {
            Ok(_) => ("success", Icon::Check, t!("microphone-allowed")),
            Err(MicrophoneError::NotAllowed) => ("warning", Icon::Warning, t!("microphone-denied")),
            Err(MicrophoneError::Other(text)) => ("error", Icon::Warning, text),
        });
    });
    let draw = move || {
        let (tone, shape, text) = outcome.get();
        callout(tone, shape, text)
    };
    view! { <main class="form"><section><h1>{t!("dictation")}</h1><div role="status">{draw}</div></section></main> }
        .into_any()
}
