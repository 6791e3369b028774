//! Ids for elements. An element keeps its id for as long as it lives, and an id does not keep it alive.

use protocol::ids::NodeId;
use std::cell::Cell;
use wasm_bindgen::prelude::*;
use web_sys::Element;

// Bound here rather than through js-sys so that ids cross the boundary as plain numbers.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = WeakMap)]
    type Ids;
    #[wasm_bindgen(constructor, js_class = "WeakMap")]
    fn new() -> Ids;
    /// `undefined` converts to 0, which is no element's id.
    #[wasm_bindgen(method)]
    fn get(this: &Ids, element: &Element) -> u32;
    #[wasm_bindgen(method)]
    fn set(this: &Ids, element: &Element, id: u32);

    #[wasm_bindgen(js_name = Map)]
    type Elements;
    #[wasm_bindgen(constructor, js_class = "Map")]
    fn new() -> Elements;
    #[wasm_bindgen(method)]
    fn get(this: &Elements, id: u32) -> Option<WeakRef>;
    #[wasm_bindgen(method)]
    fn set(this: &Elements, id: u32, element: &WeakRef);
    #[wasm_bindgen(method)]
    fn delete(this: &Elements, id: u32);

    type WeakRef;
    #[wasm_bindgen(constructor)]
    fn new(element: &Element) -> WeakRef;
    #[wasm_bindgen(method, js_name = deref)]
    fn upgrade(this: &WeakRef) -> Option<Element>;
}

/// The entries of garbage-collected elements are dropped whenever the table has doubled, from this size on.
const MIN_SWEEP_SIZE: usize = 50_000;

struct Table {
    ids: Ids,
    elements: Elements,
    last: Cell<u32>,
    all_ids: Cell<Vec<u32>>,
    sweep_at: Cell<usize>,
}

thread_local! {
    static TABLE: Table = Table {
        ids: Ids::new(),
        elements: Elements::new(),
        last: Cell::new(0),
        all_ids: Cell::default(),
        sweep_at: Cell::new(MIN_SWEEP_SIZE),
    };
}

pub fn id(element: &Element) -> NodeId {
    TABLE.with(|table| match table.ids.get(element) {
        0 => NodeId(table.add(element)),
        id => NodeId(id),
    })
}

/// The element may have left the document since it was given its id.
pub fn element(id: NodeId) -> Option<Element> {
    TABLE.with(|table| table.element(id.0))
}

impl Table {
    fn element(&self, id: u32) -> Option<Element> {
        self.elements.get(id)?.upgrade()
    }

    fn add(&self, element: &Element) -> u32 {
        let id = self.last.get() + 1;
        self.last.set(id);
        self.ids.set(element, id);
        self.elements.set(id, &WeakRef::new(element));

        let mut all_ids = self.all_ids.take();
        all_ids.push(id);
        if all_ids.len() >= self.sweep_at.get() {
            all_ids.retain(|&id| {
                let alive = self.element(id).is_some();
                if !alive {
                    self.elements.delete(id);
                }
                alive
            });
            self.sweep_at.set(MIN_SWEEP_SIZE.max(all_ids.len() * 2));
        }
        self.all_ids.set(all_ids);
        id
    }
}
