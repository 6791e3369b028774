//! A simulated keyboard. Browsers perform no default actions for synthetic key events, so this performs them itself.

use super::{editing, field, focus, scroll, set_value};
use crate::{document, js, tree};
use protocol::input::{Key, Modifiers};
use std::cell::RefCell;
use web_sys::Element;

const BUTTONS: &str = "button,summary,input:is([type=button],[type=submit],[type=reset],[type=image])";
const CHECKABLE_INPUTS: &str = "input:is([type=checkbox],[type=radio])";
pub const SUBMIT_BUTTONS: &str = "button:not([type=button],[type=reset]),input:is([type=submit],[type=image])";
const SCROLL_LINE_PX: f64 = 40.0;

thread_local! {
    /// The control on which Space was pressed. Releasing the key clicks it.
    static SPACE_TARGET: RefCell<Option<Element>> = const { RefCell::new(None) };
}

fn fire(target: &Element, kind: &str, key: &Key) -> bool {
    let character = key.text().and_then(|text| text.chars().next()).filter(|_| kind == "keypress").map(u32::from);
    let held = |modifier| key.modifiers.any_of(modifier).into();
    let fields = [
        ("key", key.key.as_str().into()),
        ("code", key.code.as_str().into()),
        ("keyCode", character.unwrap_or(key.key_code).into()),
        ("which", character.unwrap_or(key.key_code).into()),
        ("charCode", character.unwrap_or(0).into()),
        ("altKey", held(Modifiers::ALT)),
        ("ctrlKey", held(Modifiers::CONTROL)),
        ("metaKey", held(Modifiers::META)),
        ("shiftKey", held(Modifiers::SHIFT)),
    ];
    js::fire(target, "KeyboardEvent", kind, &fields)
}

pub fn press(key: &Key) {
    // The page may move the focus at each event, and what follows goes where it is then.
    let allowed = |kind| tree::focused().is_some_and(|target| fire(&target, kind, key));
    if allowed("keydown")
        && (key.text().is_none() || allowed("keypress"))
        && let Some(target) = tree::focused()
    {
        default_action(&target, key);
    }
}

pub fn release(key: &Key) {
    let (Some(target), space_target) = (tree::focused(), SPACE_TARGET.take()) else { return };
    if fire(&target, "keyup", key) && space_target.as_ref() == Some(&target) {
        click(&target);
    }
}

/// Presses the system's shortcut for that. On a Mac, Control+A moves the caret.
pub fn select_all() {
    let is_mac = js::string(&js::get(&document::window(), "navigator"), "platform").starts_with("Mac");
    tap("a", "KeyA", 65, if is_mac { Modifiers::META } else { Modifiers::CONTROL });
}

pub fn collapse_selection() {
    tap("ArrowRight", "ArrowRight", 39, Modifiers::default());
}

pub fn delete_selection() {
    tap("Backspace", "Backspace", 8, Modifiers::default());
}

fn tap(key: &str, code: &str, key_code: u32, modifiers: Modifiers) {
    let key = Key { key: key.to_owned(), code: code.to_owned(), key_code, modifiers };
    press(&key);
    release(&key);
}

fn click(element: &Element) {
    js::call(element, "click", &[]);
}

fn default_action(target: &Element, key: &Key) {
    let shift = key.modifiers.any_of(Modifiers::SHIFT);
    let by_word = key.modifiers.any_of(Modifiers::COMMAND.with(Modifiers::ALT));
    if let Some(command) = key.command() {
        editing::exec_command(command, "");
        return;
    }
    match (key.key.as_str(), key.text()) {
        ("Tab", _) => focus::on_tab_key(target, shift),
        ("Escape", _) => on_escape(),
        ("Enter", Some(_)) => on_enter(target, shift),
        ("Backspace" | "Delete", _) => {
            let backward = key.key == "Backspace";
            if by_word && js::call(&js::call(&document::window(), "getSelection", &[]), "toString", &[]).is_falsy() {
                editing::move_caret(target, "extend", if backward { "backward" } else { "forward" }, "word");
            }
            match backward {
                true => editing::edit("delete", "deleteContentBackward", None),
                false => editing::edit("forwardDelete", "deleteContentForward", None),
            }
        }
        (_, Some(text)) if editing::takes_text(target) => editing::insert(text),
        (" ", _) if tree::matches(target, BUTTONS) || tree::matches(target, CHECKABLE_INPUTS) => {
            SPACE_TARGET.set(Some(target.clone()))
        }
        (" ", _) => on_navigation_key(target, if shift { "PageUp" } else { "PageDown" }, key),
        (name, _) => on_navigation_key(target, name, key),
    }
}

fn on_escape() {
    let open = tree::query_all_deep(&document::get(), "dialog:modal,:popover-open:not([popover=manual])");
    if let Some(top) = open.last() {
        if !tree::matches(top, "dialog:modal") {
            js::call(top, "hidePopover", &[]);
        } else if js::fire(top, "Event", "cancel", &[("bubbles", false.into())]) {
            js::call(top, "close", &[]);
        }
    }
}

fn on_enter(target: &Element, shift: bool) {
    if tree::matches(target, BUTTONS) || tree::matches(target, "a[href],area[href]") {
        click(target);
    } else if tree::matches(target, "input") {
        editing::commit();
        submit_implicitly(target);
    } else if shift || tree::matches(target, "textarea") {
        editing::edit("insertLineBreak", "insertLineBreak", None);
    } else {
        editing::edit("insertParagraph", "insertParagraph", None);
    }
}

/// HTML's implicit submission: by the form's first submit button, or without one if it has a single text field.
fn submit_implicitly(field: &Element) {
    let Some(form) = js::non_null::<Element>(js::get(field, "form")) else { return };
    let members = |selector| {
        tree::query_all(&field.get_root_node(), selector).filter(|e| js::get(e, "form") == js::get(field, "form"))
    };
    match members(SUBMIT_BUTTONS).next() {
        Some(button) => click(&button),
        None if members(editing::TEXT_INPUTS).filter(|e| tree::matches(e, "input")).count() <= 1 => {
            js::call(&form, "requestSubmit", &[]);
        }
        None => {}
    }
}

/// The default action of the arrow, Home, End and Page keys.
fn on_navigation_key(target: &Element, name: &str, key: &Key) {
    let (forward, unit) = match name {
        "ArrowLeft" | "ArrowRight" => (name == "ArrowRight", "character"),
        "ArrowUp" | "ArrowDown" => (name == "ArrowDown", "line"),
        "Home" | "End" => (name == "End", "lineboundary"),
        "PageUp" | "PageDown" => (name == "PageDown", "page"),
        _ => return,
    };
    if tree::matches(target, "input[type=range]") || (tree::matches(target, "input[type=number]") && unit == "line") {
        let up = forward == matches!(unit, "character" | "lineboundary");
        let steps = match unit {
            "lineboundary" => 1_000_000,
            "page" => 10,
            _ => 1,
        };
        js::call(target, if up { "stepUp" } else { "stepDown" }, &[steps.into()]);
        set_value::fire_change_events(target);
    } else if tree::matches(target, "select,input[type=radio]") {
        choose_neighbour(target, forward, unit == "lineboundary");
    } else if editing::takes_text(target) && unit != "page" {
        let unit = match (unit, key.modifiers.any_of(Modifiers::COMMAND.with(Modifiers::ALT))) {
            ("character", true) => "word",
            ("lineboundary", true) => "documentboundary",
            _ => unit,
        };
        let alter = if key.modifiers.any_of(Modifiers::SHIFT) { "extend" } else { "move" };
        editing::move_caret(target, alter, if forward { "forward" } else { "backward" }, unit);
    } else {
        let (container, sign) =
            (scroll::scroll_container(target, unit == "character"), if forward { 1.0 } else { -1.0 });
        let (across, down) = match unit {
            "character" => (SCROLL_LINE_PX, 0.0),
            "line" => (0.0, SCROLL_LINE_PX),
            "page" => (0.0, scroll::page_step(container.client_height())),
            _ => (0.0, container.scroll_height().into()),
        };
        scroll::by(&container, across * sign, down * sign);
    }
}

fn choose_neighbour(target: &Element, forward: bool, furthest: bool) {
    let is_select = tree::matches(target, "select");
    let mut choices = if is_select { tree::query_all(target, "option").collect() } else { field::radio_group(target) };
    choices.retain(|choice| !tree::matches(choice, ":disabled"));
    if !forward {
        choices.reverse();
    }
    let here =
        choices.iter().position(|choice| if is_select { js::truthy(choice, "selected") } else { choice == target });
    let next = if furthest { choices.last() } else { choices.get(here.map_or(0, |here| here + 1)) };
    if is_select {
        next.inspect(|next| set_value::select_options(target, std::slice::from_ref(next)));
    } else if let Some(next) = next.or(choices.first()) {
        focus::move_to(Some(next));
        click(next);
    }
}
