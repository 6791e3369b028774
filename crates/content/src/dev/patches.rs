//! The document's patches, and what it takes to undo each. They live here, and so end with the document.

use super::css::{self, adopted_sheets, page_view};
use super::failed;
use super::selectors::unique_selector;
use super::source::{attribute_names, masked_value};
use super::tokens::refuse_leaky_selectors;
use crate::capture::secrets;
use crate::js::{self, Listener, Phase};
use crate::{document, tree};
use protocol::dev::{
    AddStyleSheet, AttributeChange, EditElement, ListPatches, PATCHES_MESSAGE, Patch, PatchChange, RemovalOutcome,
    RemovePatch,
};
use protocol::page::ContentError;
use std::cell::{Cell, OnceCell, RefCell};
use wasm_bindgen::JsValue;
use web_sys::Element;

const MAX_PATCHES: usize = 100;
/// Removing one of these and putting it back loads, resets or closes something.
const ATTRIBUTES_WITH_SIDE_EFFECTS: &str =
    "src srcset srcdoc data type style open popover nonce value checked selected multiple min max step name";

#[derive(Clone)]
enum Undo {
    Sheet { root: JsValue, sheet: JsValue },
    Element { element: Element, order: Vec<String>, attributes: Vec<AttributeChange> },
}

thread_local! {
    static PATCHES: RefCell<Vec<(Patch, Undo)>> = RefCell::default();
    static PATCH_COUNT: Cell<u32> = const { Cell::new(0) };
    static LISTENERS: OnceCell<[Listener; 2]> = const { OnceCell::new() };
}

pub fn list(_: ListPatches) -> Result<Vec<Patch>, ContentError> {
    Ok(PATCHES.with_borrow(|patches| patches.iter().map(|(patch, _)| patch.clone()).collect()))
}

fn check_patch_limit() -> Result<(), ContentError> {
    if PATCHES.with_borrow(Vec::len) >= MAX_PATCHES {
        return failed(format!("A page takes {MAX_PATCHES} patches at most. Revert some first."));
    }
    Ok(())
}

fn notify_panels() {
    webext::content::notify_background(PATCHES_MESSAGE);
}

fn add_patch(change: PatchChange, undo: Undo) -> Patch {
    PATCH_COUNT.set(PATCH_COUNT.get() + 1);
    let document: String = document::id().0.chars().rev().take(6).collect();
    let patch = Patch { id: format!("p{}-{document}", PATCH_COUNT.get()), change };
    PATCHES.with_borrow_mut(|patches| patches.push((patch.clone(), undo)));
    // The patches go with the document, and come back with it on Back.
    let on = |kind| Listener::on_window(kind, Phase::Capture, |_| notify_panels());
    LISTENERS.with(|listeners| _ = listeners.get_or_init(|| ["pagehide", "pageshow"].map(on)));
    notify_panels();
    patch
}

/// An adopted sheet comes after the page's own, changes no markup, and is not subject to a content security policy.
pub fn add_sheet(AddStyleSheet { node, css }: AddStyleSheet) -> Result<Patch, ContentError> {
    check_patch_limit()?;
    refuse_leaky_selectors(&css)?;
    let root = JsValue::from(tree::connected_element(node)?.get_root_node());
    let (sheet, rules) = parse_sheet(&css);
    let has_declaration = |rule: &JsValue| js::string(rule, "cssText").contains(';');
    if !rules.iter().any(has_declaration) {
        return failed("The browser found no valid declaration in that CSS. Write rules: selector { name: value }.");
    }
    // CSS that is left open would swallow the patches that follow it in an export.
    if parse_sheet(&format!("{css}\na {{}}")).1.len() == rules.len() {
        return failed("That CSS leaves a brace, quote or comment open. Close it.");
    }
    let sheet = page_view(&sheet);
    js::call(&adopted_sheets(&root), "push", std::slice::from_ref(&sheet));
    if index_of(&sheet, &root).is_none() {
        return failed("The page did not take the style sheet. Use patch_element.");
    }
    Ok(add_patch(PatchChange::Sheet { css }, Undo::Sheet { root, sheet }))
}

fn parse_sheet(css: &str) -> (JsValue, Vec<JsValue>) {
    let sheet = js::construct("CSSStyleSheet", &[]);
    js::call(&sheet, "replaceSync", &[css.into()]);
    let rules = js::items(js::get(&sheet, "cssRules")).collect();
    (sheet, rules)
}

fn index_of(sheet: &JsValue, root: &JsValue) -> Option<u32> {
    js::items::<JsValue>(adopted_sheets(root)).position(|adopted| adopted == *sheet).map(|place| place as u32)
}

pub fn edit_element(edit: EditElement) -> Result<Patch, ContentError> {
    check_patch_limit()?;
    let element = tree::connected_element(edit.node)?;
    let (selector, order) = (unique_selector(&element), attribute_names(&element));
    let mut names: Vec<&str> = edit.attributes.iter().map(|(name, _)| name.as_str()).collect();
    names.extend((!edit.classes.is_empty()).then_some("class"));
    names.extend((!edit.styles.is_empty()).then_some("style"));
    let current =
        |name: &&str| AttributeChange { name: (*name).to_owned(), before: element.get_attribute(name), after: None };
    let mut attributes: Vec<_> = names.iter().map(current).collect();
    // Records a password field as secret now, as the patch may change its type.
    secrets::is_secret(&element);
    // The patch may also rename a token's field, so the old values are masked first.
    let shown = |name: &str, value: Option<String>| value.map(|value| masked_value(&element, name, value));
    let shown_before: Vec<_> = attributes.iter().map(|it| shown(&it.name, it.before.clone())).collect();

    let outcome = apply(&element, &edit);
    attributes.iter_mut().for_each(|attribute| attribute.after = element.get_attribute(&attribute.name));
    let changes = attributes.iter().zip(shown_before).filter(|(it, _)| it.before != it.after);
    let changes: Vec<_> = changes
        .map(|(it, before)| AttributeChange { name: it.name.clone(), before, after: shown(&it.name, it.after.clone()) })
        .collect();
    attributes.retain(|attribute| attribute.before != attribute.after);
    let declarations = outcome.inspect_err(|_| restore(&element, &order, &attributes))?;
    if changes.is_empty() {
        return failed("The element is like that already, so no patch was made.");
    }
    let change = PatchChange::Element { selector, declarations, attributes: changes };
    Ok(add_patch(change, Undo::Element { element, order, attributes }))
}

/// Applies the edit, and returns the declarations that would have the same effect in a style sheet.
fn apply(element: &Element, edit: &EditElement) -> Result<Vec<String>, ContentError> {
    let (style, mut declarations) = (js::get(element, "style"), Vec::new());
    for (name, written) in &edit.styles {
        let (value, priority) = written.strip_suffix("!important").map_or((&**written, ""), |it| (it, "important"));
        let value = value.trim();
        if !css::call("supports", &[name.into(), if value.is_empty() { "inherit" } else { value }.into()]).is_truthy() {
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

/// Puts attributes back as they were. This cannot fail, as the element has had each of these values before.
fn restore(element: &Element, order: &[String], attributes: &[AttributeChange]) {
    for AttributeChange { name, before, .. } in attributes {
        // A content security policy may ignore the `style` attribute, but not `cssText`.
        if name == "style" {
            js::set(&js::get(element, "style"), "cssText", &before.as_deref().unwrap_or_default().into());
        }
        if element.get_attribute(name) != *before {
            set(element, name, before.as_deref()).ok();
        }
    }
    // A restored attribute comes last. To restore the order, those that followed it are removed and added again.
    let Some(first) = order.iter().position(|name| attributes.iter().any(|it| it.name == *name && it.after.is_none()))
    else {
        return;
    };
    let later = order.get(first + 1..).unwrap_or_default();
    let has_side_effects =
        |name: &String| name.starts_with("on") || ATTRIBUTES_WITH_SIDE_EFFECTS.split(' ').any(|listed| listed == name);
    if !later.iter().any(has_side_effects) && !tree::matches(element, "link,canvas") {
        for name in later {
            // The node keeps its namespace.
            if let Some(node) = js::non_null::<JsValue>(js::call(element, "getAttributeNode", &[name.into()])) {
                js::call(element, "removeAttributeNode", std::slice::from_ref(&node));
                js::call(element, "setAttributeNode", &[node]);
            }
        }
    }
}

pub fn revert(RemovePatch(id): RemovePatch) -> Result<RemovalOutcome, ContentError> {
    // A copy, as undoing runs the page's own code.
    let patches = PATCHES.with_borrow(Clone::clone);
    let mut from_it = patches.iter().skip_while(|(patch, _)| patch.id != id);
    let Some((_, undo)) = from_it.next() else { return Ok(RemovalOutcome::NoSuchPatch) };
    if let Some((later, _)) = from_it.filter(|(_, later)| overlap(undo, later)).last() {
        return Ok(RemovalOutcome::BlockedBy(later.id.clone()));
    }
    let mut overwritten = Vec::new();
    match undo {
        Undo::Sheet { root, sheet } => {
            if let Some(place) = index_of(sheet, root) {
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
    notify_panels();
    Ok(if overwritten.is_empty() { RemovalOutcome::Removed } else { RemovalOutcome::UndidPageChanges(overwritten) })
}

fn overlap(one: &Undo, other: &Undo) -> bool {
    let (Undo::Element { element, attributes, .. }, Undo::Element { element: second, attributes: others, .. }) =
        (one, other)
    else {
        return false;
    };
    element == second && attributes.iter().any(|it| others.iter().any(|other| other.name == it.name))
}
