//! The few things that the panel asks of the document directly.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, KeyboardEvent, MouseEvent, UrlSearchParams};

/// The key code of every key that an input method takes for itself.
const INPUT_METHOD_KEY: u32 = 229;

#[wasm_bindgen]
extern "C" {
    type ResizeObserver;
    #[wasm_bindgen(constructor)]
    fn new(callback: &JsValue) -> ResizeObserver;
    #[wasm_bindgen(method)]
    fn observe(this: &ResizeObserver, element: &Element);
    #[wasm_bindgen(method)]
    fn disconnect(this: &ResizeObserver);

    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    pub async fn copy(text: &str) -> Result<JsValue, JsValue>;
}

/// Calls back, before the next paint, whenever one of the elements changes size.
pub fn on_resize(elements: &[&Element], callback: impl Fn() + 'static) {
    let observer = ResizeObserver::new(&Closure::<dyn Fn()>::new(callback).into_js_value());
    elements.iter().for_each(|element| observer.observe(element));
    let observer = StoredValue::new_local(observer);
    on_cleanup(move || _ = observer.try_with_value(ResizeObserver::disconnect));
}

/// Listens on the window for as long as the part of the screen that is being drawn lasts.
pub fn on_window<E: leptos::ev::EventDescriptor + 'static>(event: E, listener: impl Fn(E::EventType) + 'static)
where
    E::EventType: JsCast,
{
    let handle = window_event_listener(event, listener);
    on_cleanup(move || handle.remove());
}

pub fn set_root_attribute(attribute: &str, value: &str) {
    // It fails only for a name that is not valid.
    drop(document().document_element().map(|root| root.set_attribute(attribute, value)));
}

/// Follows a dotted path. `undefined` if any part of it is missing.
pub fn property(object: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(object.clone(), |object, key| js_sys::Reflect::get(&object, &key.into()).unwrap_or_default())
}

pub fn object(json: serde_json::Value) -> JsValue {
    js_sys::JSON::parse(&json.to_string()).unwrap_or_default()
}

/// In the user's language and time zone.
pub fn date(at_ms: u64) -> String {
    let style = object(serde_json::json!({ "dateStyle": "medium", "timeStyle": "short" }));
    js_sys::Date::new(&(at_ms as f64).into()).to_locale_string(words::language().tag(), &style).into()
}

/// Whether this is not the second click of a double click. Activating a button by keyboard counts as a first click.
pub fn is_first_click(event: &MouseEvent) -> bool {
    event.detail() <= 1
}

pub fn is_mac() -> bool {
    property(&window(), "navigator.platform").as_string().is_some_and(|platform| platform.starts_with("Mac"))
}

pub fn query_parameter(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

pub fn focus(selector: &str) {
    // Focusing fails only for an element that cannot be used just now.
    drop(find(selector).map(|element| element.focus()));
}

/// Runs once the changes made to signals so far are in the document.
pub fn after_render(action: impl FnOnce() + 'static) {
    set_timeout(action, std::time::Duration::ZERO);
}

/// Whether the user pressed `key` for the panel, rather than to confirm or cancel an input method's candidate.
pub fn pressed(event: &KeyboardEvent, key: &str) -> bool {
    event.key() == key && !event.is_composing() && event.key_code() != INPUT_METHOD_KEY
}

/// A `keydown` handler for a text box in which Enter submits and Shift+Enter does not.
pub fn on_enter(submit: impl Fn() + 'static) -> impl Fn(KeyboardEvent) + 'static {
    move |event| {
        if pressed(&event, "Enter") && !event.shift_key() {
            event.prevent_default();
            submit();
        }
    }
}

/// Waits until the next frame is on the screen. A hidden page draws none, and is not waited for long.
pub async fn next_paint() {
    use gloo_timers::future::TimeoutFuture;
    let (tell, frame) = futures::channel::oneshot::channel();
    request_animation_frame(move || _ = tell.send(()));
    futures::future::select(frame, TimeoutFuture::new(100)).await;
    TimeoutFuture::new(0).await;
}

/// Keeps an `input` or `textarea` at `value`. Setting the value that it already has would end an input method's composition.
pub fn bind_value<E: Into<JsValue>>(element: impl Fn() -> Option<E> + 'static, value: impl Fn() -> String + 'static) {
    Effect::new(move || {
        let (name, value) = (JsValue::from("value"), JsValue::from(value()));
        if let Some(element) = element().map(Into::into)
            && js_sys::Reflect::get(&element, &name).as_ref() != Ok(&value)
        {
            // The setter of these elements does not throw.
            js_sys::Reflect::set(&element, &name, &value).ok();
        }
    });
}
