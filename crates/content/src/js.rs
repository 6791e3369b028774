//! Reads properties, calls methods and fires events by name.
//!
//! Typed bindings would need casts: elements of many classes share a property, and `instanceof` is unreliable in a
//! content script. A missing property reads as `undefined`, and a call that throws returns `undefined`, so callers
//! check the effect.

use crate::document;
use js_sys::{Array, Function, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget};

pub type Props<'a> = &'a [(&'a str, JsValue)];

#[wasm_bindgen]
extern "C" {
    /// As `Reflect.get`, but a form's fields do not hide its properties.
    #[wasm_bindgen(catch, js_namespace = pageReader)]
    fn property(object: &JsValue, name: &str) -> Result<JsValue, JsValue>;
}

pub fn get(object: &JsValue, name: &str) -> JsValue {
    property(object, name).unwrap_or(JsValue::UNDEFINED)
}

pub fn set(object: &JsValue, name: &str, value: &JsValue) {
    Reflect::set(object, &name.into(), value).ok();
}

pub fn string(object: &JsValue, name: &str) -> String {
    get(object, name).as_string().unwrap_or_default()
}

pub fn truthy(object: &JsValue, name: &str) -> bool {
    get(object, name).is_truthy()
}

pub fn number(object: &JsValue, name: &str) -> f64 {
    get(object, name).as_f64().unwrap_or_default()
}

/// `None` for `null` and `undefined`.
pub fn non_null<T: JsCast>(value: JsValue) -> Option<T> {
    (!value.is_null_or_undefined()).then(|| value.unchecked_into())
}

pub fn call(object: &JsValue, method: &str, arguments: &[JsValue]) -> JsValue {
    let function: Function = get(object, method).unchecked_into();
    Reflect::apply(&function, object, &arguments.iter().collect::<Array>()).unwrap_or(JsValue::UNDEFINED)
}

/// The members of an array or a DOM list.
pub fn items<T: JsCast>(list: JsValue) -> impl Iterator<Item = T> {
    (0..number(&list, "length") as u32).filter_map(move |index| non_null(Reflect::get_u32(&list, index).ok()?))
}

pub fn object(props: Props) -> JsValue {
    let object = Object::new().into();
    props.iter().for_each(|(name, value)| set(&object, name, value));
    object
}

pub fn construct(class: &str, arguments: &[JsValue]) -> JsValue {
    let constructor: Function = get(&document::window(), class).unchecked_into();
    Reflect::construct(&constructor, &arguments.iter().collect::<Array>()).unwrap_or(JsValue::UNDEFINED)
}

/// An event that bubbles, leaves shadow roots and can be cancelled, unless `props` says otherwise.
pub fn event(class: &str, kind: &str, props: Props) -> JsValue {
    let defaults = ["bubbles", "composed", "cancelable"].map(|name| (name, JsValue::TRUE));
    let view = [("view", document::window().into())];
    construct(class, &[kind.into(), object(&[&defaults, view.as_slice(), props].concat())])
}

/// Returns `false` if the page cancelled the event.
pub fn dispatch(target: &JsValue, event: JsValue) -> bool {
    call(target, "dispatchEvent", &[event]).is_truthy()
}

/// Makes an [`event`] and [`dispatch`]es it.
pub fn fire(target: &JsValue, class: &str, kind: &str, props: Props) -> bool {
    dispatch(target, event(class, kind, props))
}

pub fn now_ms() -> f64 {
    call(&get(&document::window(), "performance"), "now", &[]).as_f64().unwrap_or_default()
}

pub fn is_firefox() -> bool {
    !get(&document::window(), "mozInnerScreenX").is_undefined()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Capture,
    Bubble,
}

/// Listens until it is dropped.
pub struct Listener {
    target: EventTarget,
    arguments: [JsValue; 3],
    _callback: Closure<dyn Fn(Event)>,
}

impl Listener {
    pub fn on(target: &EventTarget, kind: &str, phase: Phase, callback: fn(&Event)) -> Self {
        let callback = Closure::<dyn Fn(Event)>::new(move |event: Event| callback(&event));
        let arguments = [kind.into(), callback.as_ref().clone(), (phase == Phase::Capture).into()];
        call(target, "addEventListener", &arguments);
        Self { target: target.clone(), arguments, _callback: callback }
    }

    pub fn on_window(kind: &str, phase: Phase, callback: fn(&Event)) -> Self {
        Self::on(&document::window(), kind, phase, callback)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        call(&self.target, "removeEventListener", &self.arguments);
    }
}
