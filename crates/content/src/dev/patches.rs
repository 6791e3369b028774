//! The document's patches, and what it takes to undo each. They live here, and so end with the document.

use super::select::path;
use super::source::{attribute_names, shown_value};
use super::{adopted_sheets, as_the_page_sees, css, failed, refuse_to_spell_secrets};
use crate::act::js::{self, Listener, Phase};
use crate::act::tree;
use crate::capture::secrets;
use crate::document;
use protocol::dev::{AddSheet, Attribute, Change, EditElement, ListPatches, PATCHES_MESSAGE, Patch, Revert, Reverted};
use protocol::page::Refusal;
use std::cell::{Cell, OnceCell, RefCell};
use wasm_bindgen::JsValue;
use web_sys::Element;

const MOST_PATCHES: usize = 100;
/// Taking one of these off an element and putting it back loads, resets or closes something.
const RESTLESS: &str =
    "src srcset srcdoc data type style open popover nonce value checked selected multiple min max step name";

#[derive(Clone)]
enum Undo {
    Sheet { root: JsValue, sheet: JsValue },
    Element { element: Element, order: Vec<String>, attributes: Vec<Attribute> },
}

thread_local! {
    static PATCHES: RefCell<Vec<(Patch, Undo)>> = RefCell::default();
    static MADE: Cell<u32> = const { Cell::new(0) };
    static LISTENERS: OnceCell<[Listener; 2]> = const { OnceCell::new() };
}

pub fn list(_: ListPatches) -> Result<Vec<Patch>, Refusal> {
    Ok(PATCHES.with_borrow(|patches| patches.iter().map(|(patch, _)| patch.clone()).collect()))
}

fn check_room() -> Result<(), Refusal> {
    if PATCHES.with_borrow(Vec::len) >= MOST_PATCHES {
        return failed(format!("A page takes {MOST_PATCHES} patches at most. Revert some first."));
    }
    Ok(())
}

fn announce() {
    webext::content::tell(PATCHES_MESSAGE);
}

fn keep(change: Change, undo: Undo) -> Patch {
    MADE.set(MADE.get() + 1);
    let document: String = document::id().0.chars().rev().take(6).collect();
    let patch = Patch { id: format!("p{}-{document}", MADE.get()), change };
    PATCHES.with_borrow_mut(|patches| patches.push((patch.clone(), undo)));
    // The patches go with the document, and come back with it on Back.
    let on = |kind| Listener::on_window(kind, Phase::Capture, |_| announce());
    LISTENERS.with(|listeners| _ = listeners.get_or_init(|| ["pagehide", "pageshow"].map(on)));
    announce();
    patch
}

/// An adopted sheet comes after the page's own, changes no markup, and is not subject to a content security policy.
pub fn add_sheet(AddSheet { node, css }: AddSheet) -> Result<Patch, Refusal> {
    check_room()?;
    refuse_to_spell_secrets(&css)?;
    let root = JsValue::from(tree::connected(node)?.get_root_node());
    let (sheet, rules) = parsed(&css);
    let says_something = |rule: &JsValue| js::text(rule, "cssText").contains(';');
    if !rules.iter().any(says_something) {
        return failed("The browser found no valid declaration in that CSS. Write rules: selector { name: value }.");
    }
    // In an export, it would swallow the patches after it.
    if parsed(&format!("{css}\na {{}}")).1.len() == rules.len() {
        return failed("That CSS leaves a brace, quote or comment open. Close it.");
    }
    let sheet = as_the_page_sees(&sheet);
    js::call(&adopted_sheets(&root), "push", std::slice::from_ref(&sheet));
    if place_of(&sheet, &root).is_none() {
        return failed("The page did not take the style sheet. Use patch_element.");
    }
    Ok(keep(Change::Sheet { css }, Undo::Sheet { root, sheet }))
}

fn parsed(css: &str) -> (JsValue, Vec<JsValue>) {
    let sheet = js::construct("CSSStyleSheet", &[]);
    js::call(&sheet, "replaceSync", &[css.into()]);
    let rules = js::items(js::get(&sheet, "cssRules")).collect();
    (sheet, rules)
}

fn place_of(sheet: &JsValue, root: &JsValue) -> Option<u32> {
    js::items::<JsValue>(adopted_sheets(root)).position(|adopted| adopted == *sheet).map(|place| place as u32)
}

pub fn edit_element(edit: EditElement) -> Result<Patch, Refusal> {
    check_room()?;
    let element = tree::connected(edit.node)?;
    let (selector, order) = (path(&element), attribute_names(&element));
    let mut names: Vec<&str> = edit.attributes.iter().map(|(name, _)| name.as_str()).collect();
    names.extend((!edit.classes.is_empty()).then_some("class"));
    names.extend((!edit.styles.is_empty()).then_some("style"));
    let as_it_is =
        |name: &&str| Attribute { name: (*name).to_owned(), before: element.get_attribute(name), after: None };
    let mut attributes: Vec<_> = names.iter().map(as_it_is).collect();
    // A field that stops being a password field must be known as one first.
    secrets::is_secret(&element);
    // Likewise for a token's field that is renamed, so what may be shown is settled now.
    let shown = |name: &str, value: Option<String>| value.map(|value| shown_value(&element, name, value));
    let shown_before: Vec<_> = attributes.iter().map(|it| shown(&it.name, it.before.clone())).collect();

    let outcome = apply(&element, &edit);
    attributes.iter_mut().for_each(|attribute| attribute.after = element.get_attribute(&attribute.name));
    let changes = attributes.iter().zip(shown_before).filter(|(it, _)| it.before != it.after);
    let changes: Vec<_> = changes
        .map(|(it, before)| Attribute { name: it.name.clone(), before, after: shown(&it.name, it.after.clone()) })
        .collect();
    attributes.retain(|attribute| attribute.before != attribute.after);
    let declarations = outcome.inspect_err(|_| restore(&element, &order, &attributes))?;
    if changes.is_empty() {
        return failed("The element is like that already, so no patch was made.");
    }
    let change = Change::Element { selector, declarations, attributes: changes };
    Ok(keep(change, Undo::Element { element, order, attributes }))
}

/// Gives the declarations that would do the same from a style sheet.
fn apply(element: &Element, edit: &EditElement) -> Result<Vec<String>, Refusal> {
    let (style, mut declarations) = (js::get(element, "style"), Vec::new());
    for (name, written) in &edit.styles {
        let (value, priority) = written.strip_suffix("!important").map_or((&**written, ""), |it| (it, "important"));
        let value = value.trim();
        if !css("supports", &[name.into(), if value.is_empty() { "inherit" } else { value }.into()]).is_truthy() {
            return failed(format!("The browser does not understand {name}: {value}. Nothing was changed."));
        }
        // An inline style outweighs any ordinary rule, and so must the sheet that stands for it.
        declarations.extend((!value.is_empty()).then(|| format!("{name}: {value} !important;")));
        js::call(&style, "setProperty", &[name.into(), value.into(), priority.into()]);
    }
    for (class, is_wanted) in &edit.classes {
        js::call(&js::get(element, "classList"), "toggle", &[class.into(), (*is_wanted).into()]);
    }
    for (name, value) in &edit.attributes {
        if set(element, name, value.as_deref()).is_err() {
            return failed(format!("The browser refuses the attribute {name}. Nothing was changed."));
        }
    }
    Ok(declarations)
}

fn set(element: &Element, name: &str, value: Option<&str>) -> Result<(), JsValue> {
    value.map_or_else(|| element.remove_attribute(name), |value| element.set_attribute(name, value))
}

/// The browser refuses none of this, as the element has had each of these values.
fn restore(element: &Element, order: &[String], attributes: &[Attribute]) {
    for Attribute { name, before, .. } in attributes {
        // A content security policy may ignore the attribute, but not this.
        if name == "style" {
            js::set(&js::get(element, "style"), "cssText", &before.as_deref().unwrap_or_default().into());
        }
        if element.get_attribute(name) != *before {
            set(element, name, before.as_deref()).ok();
        }
    }
    // An attribute that was removed has come back last, so those that stood after it are moved behind it.
    let Some(first) = order.iter().position(|name| attributes.iter().any(|it| it.name == *name && it.after.is_none()))
    else {
        return;
    };
    let later = order.get(first + 1..).unwrap_or_default();
    let is_restless = |name: &String| name.starts_with("on") || RESTLESS.split(' ').any(|restless| restless == name);
    if !later.iter().any(is_restless) && !tree::is(element, "link,canvas") {
        for name in later {
            // The node keeps its namespace.
            if let Some(node) = js::some::<JsValue>(js::call(element, "getAttributeNode", &[name.into()])) {
                js::call(element, "removeAttributeNode", std::slice::from_ref(&node));
                js::call(element, "setAttributeNode", &[node]);
            }
        }
    }
}

pub fn revert(Revert(id): Revert) -> Result<Reverted, Refusal> {
    // A copy, as undoing runs the page's own code.
    let patches = PATCHES.with_borrow(Clone::clone);
    let mut from_it = patches.iter().skip_while(|(patch, _)| patch.id != id);
    let Some((_, undo)) = from_it.next() else { return Ok(Reverted::NoSuchPatch) };
    if let Some((later, _)) = from_it.filter(|(_, later)| overlap(undo, later)).last() {
        return Ok(Reverted::Beneath(later.id.clone()));
    }
    let mut overwritten = Vec::new();
    match undo {
        Undo::Sheet { root, sheet } => {
            if let Some(place) = place_of(sheet, root) {
                js::call(&adopted_sheets(root), "splice", &[place.into(), 1.into()]);
            }
        }
        Undo::Element { element, order, attributes } => {
            let changed_since = attributes.iter().filter(|it| element.get_attribute(&it.name) != it.after);
            overwritten.extend(changed_since.map(|it| it.name.clone()));
            restore(element, order, attributes);
        }
    }
    PATCHES.with_borrow_mut(|patches| patches.retain(|(patch, _)| patch.id != id));
    announce();
    Ok(if overwritten.is_empty() { Reverted::Exactly } else { Reverted::Over(overwritten) })
}

fn overlap(one: &Undo, other: &Undo) -> bool {
    let (Undo::Element { element, attributes, .. }, Undo::Element { element: second, attributes: others, .. }) =
        (one, other)
    else {
        return false;
    };
    element == second && attributes.iter().any(|it| others.iter().any(|other| other.name == it.name))
}
