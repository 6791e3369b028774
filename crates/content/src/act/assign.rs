//! Sets the fields whose pickers the system draws, where neither keys nor clicks reach.

use super::{editing, js, tree};
use protocol::act::Assign;
use protocol::page::Refusal;
use web_sys::Element;

/// The reply says whether the field took what it was given.
pub fn assign(request: Assign) -> Result<bool, Refusal> {
    match request {
        Assign::Value(node, value) => return Ok(set_value(&tree::connected(node)?, &value)),
        Assign::Paste(node, text) => return Ok(paste(&tree::connected(node)?, &text)),
        Assign::Commit(node) => editing::commit_field(&tree::connected(node)?),
        Assign::Options(node, options) => {
            let options = options.into_iter().map(tree::connected).collect::<Result<Vec<_>, _>>()?;
            select_options(&tree::connected(node)?, &options);
        }
    }
    Ok(true)
}

/// Raises the events of a change that the user made.
pub fn announce(field: &Element) {
    js::fire(field, "Event", "input", &[]);
    js::fire(field, "Event", "change", &[]);
}

fn set_value(field: &Element, value: &str) -> bool {
    // A field blanks what it cannot parse, so the value is tried on a copy and the old one is kept.
    let copy = js::call(field, "cloneNode", &[]);
    js::set(&copy, "value", &value.into());
    let parsed = value.is_empty() || js::flag(&copy, "value");
    if parsed {
        js::set(field, "value", &value.into());
        announce(field);
    }
    parsed
}

pub fn select_options(select: &Element, chosen: &[Element]) {
    js::set(select, "selectedIndex", &(-1).into());
    chosen.iter().for_each(|option| js::set(option, "selected", &true.into()));
    announce(select);
}

fn paste(editor: &Element, text: &str) -> bool {
    let data = js::construct("DataTransfer", &[]);
    js::call(&data, "setData", &["text/plain".into(), text.into()]);
    // Firefox takes the text itself, and Chrome a transfer that holds it.
    let fields = [("clipboardData", data), ("dataType", "text/plain".into()), ("data", text.into())];
    !js::fire(editor, "ClipboardEvent", "paste", &fields)
}
