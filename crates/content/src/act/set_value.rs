//! Sets a field directly. This is for those whose pickers the operating system draws, out of reach of keys and clicks.

use super::editing;
use crate::{js, tree};
use protocol::act::AssignField;
use protocol::page::ContentError;
use web_sys::Element;

/// Returns whether the field accepted the value.
pub fn set(request: AssignField) -> Result<bool, ContentError> {
    match request {
        AssignField::Value(node, value) => return Ok(set_value(&tree::connected_element(node)?, &value)),
        AssignField::Commit(node) => editing::commit_field(&tree::connected_element(node)?),
        AssignField::Options(node, options) => {
            let options = options.into_iter().map(tree::connected_element).collect::<Result<Vec<_>, _>>()?;
            select_options(&tree::connected_element(node)?, &options);
        }
    }
    Ok(true)
}

/// Fires the events that a change by the user would.
pub fn fire_change_events(field: &Element) {
    js::fire(field, "Event", "input", &[]);
    js::fire(field, "Event", "change", &[]);
}

fn set_value(field: &Element, value: &str) -> bool {
    // A field empties itself when it cannot parse a value. The value is tried on a copy first, so that the old one
    // survives.
    let copy = js::call(field, "cloneNode", &[]);
    js::set(&copy, "value", &value.into());
    let parsed = value.is_empty() || js::truthy(&copy, "value");
    if parsed {
        js::set(field, "value", &value.into());
        fire_change_events(field);
    }
    parsed
}

pub fn select_options(select: &Element, chosen: &[Element]) {
    js::set(select, "selectedIndex", &(-1).into());
    chosen.iter().for_each(|option| js::set(option, "selected", &true.into()));
    fire_change_events(select);
}
