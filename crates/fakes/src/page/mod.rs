//! A document that is alive: it runs its scripts, takes input, and answers the content script's requests.
//!
//! A page never waits. What it needs from the browser, such as a request or a timer, it leaves as an [`Effect`].

mod bindings;
mod effect;
mod input;
mod requests;
mod script;

pub use effect::Effect;

use crate::dom::forms::{self, PageRequest, SUBMIT_BUTTONS};
use crate::dom::{Document, fields, tree};
use dom_query::NodeRef;
use effect::{DefaultAction, Outbox};
use protocol::ids::NodeId;
use script::Script;
use serde_json::{Value, json};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

pub struct Page {
    pub document: Rc<Document>,
    outbox: Rc<Outbox>,
    /// Started for the first script, as most pages have none.
    script: OnceCell<Option<Script>>,
    pointer: input::Pointer,
    /// The file input whose picker the latest action would have opened.
    picker: Cell<Option<NodeId>>,
}

impl Page {
    pub fn new(document: Document) -> Self {
        let (outbox, script, pointer, picker) = Default::default();
        let page = Self { document: Rc::new(document), outbox, script, pointer, picker };
        let has_handler = |node: &NodeRef| node.attrs().iter().any(|it| it.name.local.starts_with("on"));
        if page.document.root().descendants().iter().any(has_handler) {
            page.script();
        }
        page
    }

    fn script(&self) -> Option<&Script> {
        let start = || Script::start(self.document.clone(), self.outbox.clone());
        self.script.get_or_init(|| start().map_err(|error| self.outbox.push(Effect::Fault(error))).ok()).as_ref()
    }

    /// Runs a classic script, and gives its value as JSON.
    pub fn run_script(&self, source: &str) -> Value {
        let outcome = self.script().map_or(Ok(Value::Null), |script| script.run(source));
        outcome.map_err(|error| self.outbox.push(Effect::Fault(error))).unwrap_or_default()
    }

    /// Calls a function of `driver` in `window.js`. Gives null in a page with no script, where nothing would listen.
    pub fn call_driver(&self, function: &str, arguments: Value) -> Value {
        match self.script.get() {
            Some(_) => self.run_script(&format!("driver.{function}(...{arguments})")),
            None => Value::Null,
        }
    }

    /// `false` if a handler cancelled the event.
    fn fire(&self, target: NodeRef, kind: &str, fields: Value) -> bool {
        self.call_driver("fire", json!([self.document.id_of(target), kind, fields])) != false
    }

    pub fn fire_at_window(&self, kind: &str) {
        self.call_driver("fire", json!([null, kind, {}]));
    }

    /// What the page has asked of the browser since this was last called.
    pub fn take_effects(&self) -> Vec<Effect> {
        while let Some((id, action)) = self.outbox.next_default_action() {
            match (self.document.node(id), action) {
                (Some(target), DefaultAction::Click) => self.activate(target),
                (Some(form), DefaultAction::Submit) => self.send_form(form, None),
                (None, _) => {}
            }
        }
        self.outbox.take_effects()
    }

    fn click(&self, target: NodeRef) {
        if !tree::is_disabled(target) && self.fire(target, "click", json!({})) {
            self.activate(target);
        }
    }

    /// What a click does unless it is cancelled.
    fn activate(&self, target: NodeRef) {
        let Some(control) = tree::closest(target, "a[href], button, input, select, textarea, label, summary") else {
            return;
        };
        match (tree::tag(control).as_str(), tree::input_type(control).as_str()) {
            ("a", _) => self.follow_link(control),
            ("label", _) => {
                if let Some(field) = tree::labelled_field(control) {
                    self.document.set_focus(Some(field));
                    self.click(field);
                }
            }
            ("summary", _) => {
                match control.parent() {
                    Some(details) if details.has_attr("open") => details.remove_attr("open"),
                    Some(details) => details.set_attr("open", ""),
                    None => {}
                }
                self.document.mark_changed();
            }
            (_, kind @ ("checkbox" | "radio")) => {
                let checked = kind == "radio" || !fields::is_checked(&self.document, control);
                fields::set_checked(&self.document, control, checked);
                self.announce_change(control);
            }
            (_, "file") => self.picker.set(Some(self.document.id_of(control))),
            _ => {
                if let Some(form) = tree::form_of(control).filter(|_| control.is(SUBMIT_BUTTONS)) {
                    self.submit(form, Some(control));
                }
            }
        }
    }

    fn follow_link(&self, link: NodeRef) {
        let Some(url) = self.document.resolve(&tree::attribute(link, "href")) else { return };
        self.outbox.push(match link.attr("download") {
            Some(name) => Effect::Download { url, name: name.to_string() },
            None => Effect::Navigate { request: PageRequest::get(url), target: tree::attribute(link, "target") },
        });
    }

    fn submit(&self, form: NodeRef, submitter: Option<NodeRef>) {
        let is_invalid = |field: &NodeRef| fields::validation_message(&self.document, *field).is_some();
        match tree::select(form, fields::FIELDS).into_iter().find(is_invalid).filter(|_| !form.has_attr("novalidate")) {
            Some(field) => {
                self.document.edit_field(field, |state| state.was_refused = true);
                self.document.set_focus(Some(field));
            }
            None if self.fire(form, "submit", json!({})) => self.send_form(form, submitter),
            None => {}
        }
    }

    fn send_form(&self, form: NodeRef, submitter: Option<NodeRef>) {
        if let Some(request) = forms::submission(&self.document, form, submitter) {
            self.outbox.push(Effect::Navigate { request, target: tree::attribute(form, "target") });
        }
    }

    fn announce_change(&self, field: NodeRef) {
        self.fire(field, "input", json!({}));
        self.fire(field, "change", json!({}));
    }
}
