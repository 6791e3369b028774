//! Recognises the parts of dropdowns that pages draw themselves.

use super::editing;
use crate::{js, tree};
use web_sys::Element;

/// A click on these does something else than open a list.
const NEVER_OPENS: &str = "a[href]:not([href^='#'],[href^=javascript]),form button:not([type=button]),[type=submit],\
                           [class*=dropdown-item],[class*=option i],[role^=menuitem],[role=option],summary";
const NAMED_AS_DROPDOWN: &str = "[aria-expanded],[class*=dropdown i],[class*=combo i],[class~=select],\
                                 [class*=select-]:not([class*=select-none],[class*=select-all],[class*=select-text])";
const ARROW_ICONS: &str = "[class*=caret],[class*=chevron-down],[class*=angle-down],[class*=arrow-down]";

pub fn floats(element: &Element) -> bool {
    matches!(tree::style(element, "position").as_str(), "absolute" | "fixed")
}

/// Whether an element without ARIA shows that it opens a list: by an arrow, its class, or a hidden list next to it.
pub fn is_drawn(element: &Element) -> bool {
    let text = js::string(element, "innerText");
    let is_hidden_list = |list: Element| {
        list.child_element_count() > 1
            && !tree::is_rendered(&list)
            && (floats(&list) || (!text.trim().is_empty() && js::string(&list, "textContent").contains(text.trim())))
    };
    let is_wrapper = |wrapper: Element| {
        tree::matches(&wrapper, NAMED_AS_DROPDOWN) && wrapper.first_element_child().as_ref() == Some(element)
    };
    !tree::matches(element, NEVER_OPENS)
        && (text.contains(['▾', '▼', '▿', '▽', '⌄', '˅', '⏷', '▴', '▲'])
            || tree::matches(element, NAMED_AS_DROPDOWN)
            || tree::parent(element).is_some_and(is_wrapper)
            || tree::query_all(element, ARROW_ICONS).next().is_some()
            || (!tree::matches(element, "button,input")
                && [element.next_element_sibling(), element.last_element_child()]
                    .into_iter()
                    .flatten()
                    .any(is_hidden_list)))
}

/// The combo box that a library draws after a `select` that it has hidden.
pub fn stand_in(select: &Element) -> Option<Element> {
    let drawn = select.next_element_sibling().filter(|_| select.client_width() < 5)?;
    tree::query_all(&drawn, "[role=combobox]").next()
}

/// The box that filters an open list: one in the combo box, or in the popup that holds `list`.
pub fn search_box(combo: &Element, list: Option<&Element>) -> Option<Element> {
    let apart = list.into_iter().flat_map(tree::self_and_ancestors).take_while(|outer| !tree::is_within(combo, outer));
    let holders = [Some(combo.clone()), apart.take(6).find(floats)].into_iter().flatten();
    let mut boxes = holders.flat_map(|holder| tree::query_all(&holder, "input:read-write,textarea"));
    boxes.find(|field| editing::takes_text(field) && tree::is_rendered(field))
}
