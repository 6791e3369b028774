//! The mouse and the keyboard: their events, and what the browser does when nothing cancels those.

use super::Page;
use crate::dom::fields;
use crate::dom::forms::SUBMIT_BUTTONS;
use crate::dom::tree::{self, FOCUSABLE};
use dom_query::{NodeId, NodeRef};
use protocol::act::PointerOutcome;
use protocol::input::{Button, Input, Key, Modifiers, Mouse, MouseAction};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};

const BUTTONS: &str = "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])";

#[derive(Default)]
pub struct Pointer {
    /// The element under it, then that one's ancestors.
    hovered: RefCell<Vec<NodeId>>,
    pressed: Cell<Option<NodeId>>,
    /// How it has fared since an element was last located.
    pub landing: Cell<Option<PointerOutcome>>,
}

impl Page {
    pub(super) fn perform(&self, input: &Input) {
        let target = self.document.focused();
        match input {
            Input::Mouse(mouse) => self.move_or_press(*mouse),
            Input::KeyDown(key) => {
                if self.fire(target, "keydown", key_fields(key)) {
                    self.act_on_key(self.document.focused(), key);
                }
            }
            Input::KeyUp(key) => {
                let is_pressable = target.is(BUTTONS) || fields::is_toggle(target);
                if self.fire(target, "keyup", key_fields(key)) && key.key == " " && is_pressable {
                    self.click(target);
                }
            }
            Input::Text(text) => self.edit_text(target, |value| value.push_str(text)),
        }
    }

    fn move_or_press(&self, mouse: Mouse) {
        let target = self.document.element_at(mouse.at);
        let fields = json!({ "clientX": mouse.at.0, "clientY": mouse.at.1, "button": mouse.button as u8 });
        let fire = |target, name: &str| {
            self.fire(target, &format!("pointer{name}"), fields.clone());
            self.fire(target, &format!("mouse{name}"), fields.clone())
        };
        match mouse.stroke {
            MouseAction::Move | MouseAction::Drag => {
                self.pointer.landing.set(self.pointer.landing.get().or(Some(PointerOutcome::Arrived)));
                let before = self.pointer.hovered.replace(tree::ancestry(target).map(|node| node.id).collect());
                if before.first() != Some(&target.id) {
                    fire(target, "over");
                }
                for entered in tree::ancestry(target).filter(|node| !before.contains(&node.id)) {
                    fire(entered, "enter");
                }
                fire(target, "move");
            }
            MouseAction::Down => {
                self.pointer.landing.set(Some(PointerOutcome::Hit));
                self.pointer.pressed.set(Some(target.id));
                if fire(target, "down") {
                    self.focus(tree::closest(target, FOCUSABLE));
                }
            }
            MouseAction::Up => {
                fire(target, "up");
                match mouse.button {
                    _ if self.pointer.pressed.take() != Some(target.id) => {}
                    Button::Left => self.click(target),
                    Button::Middle => _ = self.fire(target, "auxclick", fields.clone()),
                    Button::Right => _ = self.fire(target, "contextmenu", fields.clone()),
                }
                if mouse.count == 2 {
                    self.fire(target, "dblclick", fields.clone());
                }
            }
        }
    }

    pub(super) fn focus(&self, to: Option<NodeRef>) {
        let from = self.document.focused();
        if to.is_none_or(|to| to.id != from.id) {
            self.fire(from, "blur", json!({}));
            self.document.set_focus(to);
            self.fire(self.document.focused(), "focus", json!({}));
        }
    }

    fn act_on_key(&self, target: NodeRef, key: &Key) {
        match (key.key.as_str(), key.text()) {
            _ if key.command() == Some("selectAll") => self.document.edit_field(target, |it| it.all_selected = true),
            ("Tab", _) => self.focus_next(target, key.modifiers.any_of(Modifiers::SHIFT)),
            ("Backspace", _) => self.edit_text(target, |value| _ = value.pop()),
            ("Enter", Some(_)) if target.is(BUTTONS) || target.is("a[href]") => self.click(target),
            ("Enter", Some(_)) if target.has_name("input") => self.submit_implicitly(target),
            ("Enter", Some(_)) => self.edit_text(target, |value| value.push('\n')),
            (_, Some(text)) => self.edit_text(target, |value| value.push_str(text)),
            (_, None) => {}
        }
    }

    /// There is no caret: an edit happens at the end of the text, or replaces all of it.
    fn edit_text(&self, field: NodeRef, edit: impl FnOnce(&mut String)) {
        if tree::takes_text(field) && !field.has_attr("readonly") {
            let is_replaced = self.document.field(field).all_selected;
            let mut value = if is_replaced { String::new() } else { fields::value(&self.document, field) };
            edit(&mut value);
            fields::set_value(&self.document, field, &value);
            self.fire(field, "input", json!({}));
        }
    }

    fn focus_next(&self, from: NodeRef, backwards: bool) {
        let mut stops = tree::select(self.document.root(), FOCUSABLE);
        stops.retain(|stop| tree::is_rendered(*stop) && !tree::is_disabled(*stop));
        if backwards {
            stops.reverse();
        }
        let next = stops.iter().position(|stop| stop.id == from.id).map_or(0, |place| place + 1);
        self.focus(stops.get(next).copied());
    }

    /// As HTML has it: by the form's first submit button, or without one if the form has a single text field.
    fn submit_implicitly(&self, field: NodeRef) {
        let Some(form) = tree::form_of(field) else { return };
        let text_fields = tree::select(form, "input").into_iter().filter(|input| tree::takes_text(*input));
        match tree::select(form, SUBMIT_BUTTONS).first() {
            Some(button) => self.click(*button),
            None if text_fields.count() == 1 => self.submit(form, None),
            None => {}
        }
    }
}

fn key_fields(key: &Key) -> Value {
    let held = |modifier| key.modifiers.any_of(modifier);
    json!({
        "key": key.key,
        "code": key.code,
        "altKey": held(Modifiers::ALT),
        "ctrlKey": held(Modifiers::CONTROL),
        "metaKey": held(Modifiers::META),
        "shiftKey": held(Modifiers::SHIFT),
    })
}
