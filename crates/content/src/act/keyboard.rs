//! A keyboard made of events, with the default actions that the browser withholds from them.

use super::{assign, editing, field, focus, js, scroll, tree};
use crate::document;
use protocol::input::{Key, Modifiers};
use std::cell::RefCell;
use web_sys::Element;

const BUTTONS: &str = "button,summary,input:is([type=button],[type=submit],[type=reset],[type=image])";
const TICKS: &str = "input:is([type=checkbox],[type=radio])";
pub const SUBMITTERS: &str = "button:not([type=button],[type=reset]),input:is([type=submit],[type=image])";
const LINE_PIXELS: f64 = 40.0;

thread_local! {
    /// The control that Space was pressed on, which its release clicks.
    static SPACED: RefCell<Option<Element>> = const { RefCell::new(None) };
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
        act(&target, key);
    }
}

pub fn release(key: &Key) {
    let (Some(target), spaced) = (tree::focused(), SPACED.take()) else { return };
    if fire(&target, "keyup", key) && spaced.as_ref() == Some(&target) {
        click(&target);
    }
}

fn click(element: &Element) {
    js::call(element, "click", &[]);
}

fn act(target: &Element, key: &Key) {
    let shift = key.modifiers.any_of(Modifiers::SHIFT);
    let by_word = key.modifiers.any_of(Modifiers::COMMAND.with(Modifiers::ALT));
    if let Some(command) = key.command() {
        editing::exec(command, "");
        return;
    }
    match (key.key.as_str(), key.text()) {
        ("Tab", _) => focus::tab(target, shift),
        ("Escape", _) => dismiss(),
        ("Enter", Some(_)) => enter(target, shift),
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
        (" ", _) if tree::is(target, BUTTONS) || tree::is(target, TICKS) => SPACED.set(Some(target.clone())),
        (" ", _) => travel(target, if shift { "PageUp" } else { "PageDown" }, key),
        (name, _) => travel(target, name, key),
    }
}

fn dismiss() {
    let open = tree::select_deep(&document::get(), "dialog:modal,:popover-open:not([popover=manual])");
    if let Some(top) = open.last() {
        if !tree::is(top, "dialog:modal") {
            js::call(top, "hidePopover", &[]);
        } else if js::fire(top, "Event", "cancel", &[("bubbles", false.into())]) {
            js::call(top, "close", &[]);
        }
    }
}

fn enter(target: &Element, shift: bool) {
    if tree::is(target, BUTTONS) || tree::is(target, "a[href],area[href]") {
        click(target);
    } else if tree::is(target, "input") {
        editing::commit();
        submit_implicitly(target);
    } else if shift || tree::is(target, "textarea") {
        editing::edit("insertLineBreak", "insertLineBreak", None);
    } else {
        editing::edit("insertParagraph", "insertParagraph", None);
    }
}

/// HTML's implicit submission: by the form's first submit button, or without one if it has a single text field.
fn submit_implicitly(field: &Element) {
    let Some(form) = js::some::<Element>(js::get(field, "form")) else { return };
    let members = |selector| {
        tree::select(&field.get_root_node(), selector).filter(|e| js::get(e, "form") == js::get(field, "form"))
    };
    match members(SUBMITTERS).next() {
        Some(button) => click(&button),
        None if members(editing::TEXT_INPUTS).filter(|e| tree::is(e, "input")).count() <= 1 => {
            js::call(&form, "requestSubmit", &[]);
        }
        None => {}
    }
}

/// What the arrow, Home, End and Page keys do.
fn travel(target: &Element, name: &str, key: &Key) {
    let (forward, unit) = match name {
        "ArrowLeft" | "ArrowRight" => (name == "ArrowRight", "character"),
        "ArrowUp" | "ArrowDown" => (name == "ArrowDown", "line"),
        "Home" | "End" => (name == "End", "lineboundary"),
        "PageUp" | "PageDown" => (name == "PageDown", "page"),
        _ => return,
    };
    if tree::is(target, "input[type=range]") || (tree::is(target, "input[type=number]") && unit == "line") {
        let up = forward == matches!(unit, "character" | "lineboundary");
        let steps = match unit {
            "lineboundary" => 1_000_000,
            "page" => 10,
            _ => 1,
        };
        js::call(target, if up { "stepUp" } else { "stepDown" }, &[steps.into()]);
        assign::announce(target);
    } else if tree::is(target, "select,input[type=radio]") {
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
        let (pane, sign) = (scroll::pane_of(target, unit == "character"), if forward { 1.0 } else { -1.0 });
        let (across, down) = match unit {
            "character" => (LINE_PIXELS, 0.0),
            "line" => (0.0, LINE_PIXELS),
            "page" => (0.0, scroll::screenful(pane.client_height())),
            _ => (0.0, pane.scroll_height().into()),
        };
        scroll::by(&pane, across * sign, down * sign);
    }
}

fn choose_neighbour(target: &Element, forward: bool, furthest: bool) {
    let is_select = tree::is(target, "select");
    let mut choices = if is_select { tree::select(target, "option").collect() } else { field::radio_group(target) };
    choices.retain(|choice| !tree::is(choice, ":disabled"));
    if !forward {
        choices.reverse();
    }
    let here =
        choices.iter().position(|choice| if is_select { js::flag(choice, "selected") } else { choice == target });
    let next = if furthest { choices.last() } else { choices.get(here.map_or(0, |here| here + 1)) };
    if is_select {
        next.inspect(|next| assign::select_options(target, std::slice::from_ref(next)));
    } else if let Some(next) = next.or(choices.first()) {
        focus::shift(Some(next));
        click(next);
    }
}
