//! Keeps track of which nodes the page has changed since the last routine capture.

use super::dom::{List, Node, NodeSet};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

/// A page that changes more than this between two captures is no longer followed, and is captured anew.
const MAX_RECORDS: u32 = 5_000;

#[wasm_bindgen]
extern "C" {
    pub type MutationRecord;
    #[wasm_bindgen(method, getter)]
    pub fn target(this: &MutationRecord) -> Node;
    /// Null unless an attribute has changed.
    #[wasm_bindgen(method, getter = attributeName)]
    pub fn attribute(this: &MutationRecord) -> JsValue;
    #[wasm_bindgen(method, getter = addedNodes)]
    pub fn added(this: &MutationRecord) -> List;
    #[wasm_bindgen(method, getter = previousSibling)]
    fn before(this: &MutationRecord) -> Option<Node>;
    #[wasm_bindgen(method, getter = nextSibling)]
    fn after(this: &MutationRecord) -> Option<Node>;
}

/// Calls back for each batch of changes, until it is dropped.
pub struct Observer {
    observer: JsValue,
    _callback: Closure<dyn Fn(List)>,
}

impl Observer {
    pub fn new(on_records: fn(List)) -> Self {
        let callback = Closure::<dyn Fn(List)>::new(on_records);
        Self { observer: crate::js::construct("MutationObserver", &[callback.as_ref().clone()]), _callback: callback }
    }

    /// Changes within a shadow root are not reported outside it, so each root must be observed.
    pub fn observe(&self, root: &JsValue) {
        let options = ["subtree", "childList", "attributes", "characterData"].map(|what| (what, JsValue::TRUE));
        crate::js::call(&self.observer, "observe", &[root.clone(), crate::js::object(&options)]);
    }

    /// The records that are queued and have not been reported yet.
    pub fn take_records(&self) -> List {
        crate::js::call(&self.observer, "takeRecords", &[]).unchecked_into()
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        crate::js::call(&self.observer, "disconnect", &[]);
    }
}

pub fn each(records: &List) -> impl Iterator<Item = MutationRecord> {
    records.iter().map(JsCast::unchecked_into)
}

pub struct Changes {
    /// The nodes that have changed or have a new neighbour, and their ancestors.
    touched: NodeSet,
    /// The elements that were added, or whose attributes have changed. All within them may be styled otherwise.
    pub restyled: NodeSet,
    records: u32,
}

impl Changes {
    fn new() -> Self {
        Self { touched: NodeSet::new(), restyled: NodeSet::new(), records: 0 }
    }

    pub fn touch(&self, node: Node) {
        let untouched = std::iter::successors(Some(node), Node::parent_or_host);
        untouched.take_while(|node| !self.touched.has(node)).for_each(|node| self.touched.add(&node));
    }

    pub fn is_touched(&self, node: &Node) -> bool {
        self.touched.has(node)
    }
}

thread_local! {
    static OBSERVER: RefCell<Option<Observer>> = const { RefCell::new(None) };
    /// `None` while it is not known what has changed.
    static CHANGES: RefCell<Option<Changes>> = const { RefCell::new(None) };
}

fn note(records: List) {
    CHANGES.with_borrow_mut(|known| {
        known.iter_mut().for_each(|changes| changes.records = changes.records.saturating_add(records.length()));
        known.take_if(|changes| changes.records > MAX_RECORDS);
        let Some(changes) = known else { return };
        for record in each(&records) {
            let restyled = (!record.attribute().is_null()).then(|| record.target());
            for node in record.added().iter().chain(restyled) {
                changes.restyled.add(&node);
                changes.touch(node);
            }
            [Some(record.target()), record.before(), record.after()]
                .into_iter()
                .flatten()
                .for_each(|it| changes.touch(it));
        }
    });
}

/// What has changed since this was last called, if that is known.
pub fn take(document: &Node) -> Option<Changes> {
    let queued = OBSERVER.with_borrow_mut(|observer| {
        let start = || {
            let observer = Observer::new(note);
            observer.observe(document);
            observer
        };
        observer.get_or_insert_with(start).take_records()
    });
    note(queued);
    CHANGES.replace(Some(Changes::new()))
}

pub fn observe(shadow_root: &Node) {
    OBSERVER.with_borrow(|observer| observer.iter().for_each(|observer| observer.observe(shadow_root)));
}

pub fn stop() {
    OBSERVER.take();
    CHANGES.take();
}
