//! What a page tells only by how it draws an element: a control's state, a message, a place to drop things.
//!
//! The evidence is class names, `data-state` and a switch's knob. Where it is unclear nothing is said.

use crate::tree::Node;
use protocol::capture::{Attribute, Flags};
use protocol::workflow::MessageStyle;

/// A longer text is content, whatever its class.
const MAX_MESSAGE_BYTES: usize = 400;

/// Before a state's word, these mark it as a state. Others, as in `delete-selected`, may name what a control does.
const STATE_PREFIXES: &[&str] = &["is", "state", "ui", "Mui", "tab", "item", "link", "toggle", "switch", "star"];

const DECLARED_STATES: [Attribute; 4] =
    [Attribute::AriaChecked, Attribute::AriaPressed, Attribute::AriaSelected, Attribute::AriaCurrent];

fn classes<'t>(node: Node<'t>) -> impl Iterator<Item = &'t str> + Clone {
    // Utility classes such as `active:bg-red` hold for some state, and say nothing of this one.
    node.attribute(Attribute::Class)
        .unwrap_or_default()
        .split_ascii_whitespace()
        .filter(|class| !class.contains([':', '[']))
}

fn words(class: &str) -> impl Iterator<Item = &str> {
    class.split(['-', '_']).filter(|word| !word.is_empty())
}

fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn state_named(word: &str) -> Option<&'static str> {
    let states: [(&str, &[&str]); 6] = [
        (" selected", &["active", "selected"]),
        (" current", &["current"]),
        (" checked", &["checked"]),
        (" pressed", &["pressed"]),
        (" on", &["on", "starred", "favorited", "favourited", "liked"]),
        (" off", &["off", "unchecked", "inactive"]),
    ];
    states.into_iter().find(|(_, names)| is_one_of(word, names)).map(|(state, _)| state)
}

/// The state that `class` names: `on`, `is-on`, `switch--on`, `Tab_active__x1`, or `chip-on` beside the class `chip`.
fn state_in<'t>(class: &str, mut all: impl Iterator<Item = &'t str>) -> Option<&'static str> {
    if class.contains("__") && !class.contains('-') {
        return words(class).skip(1).find_map(state_named);
    }
    let Some((stem, word)) = class.rsplit_once(['-', '_']) else { return state_named(class) };
    let state = state_named(word)?;
    let is_modifier = stem.ends_with(['-', '_']) || all.any(|other| other == stem);
    (is_modifier || words(stem).last().is_some_and(|last| STATE_PREFIXES.contains(&last))).then_some(state)
}

fn stated(node: Node) -> Option<&'static str> {
    let by_class = || classes(node).find_map(|class| state_in(class, classes(node)));
    node.non_blank(Attribute::DataState).and_then(state_named).or_else(by_class)
}

fn says_active(node: Node) -> bool {
    classes(node).any(|class| words(class).any(|word| word.eq_ignore_ascii_case("active")))
}

/// Some sites call every control active that is not disabled. It marks the chosen one only if no other of its row is.
fn is_only_active_one(node: Node) -> bool {
    const MAX_PEERS: usize = 40;
    let has_peers = |it: &Node| {
        it.parent().is_some_and(|parent| parent.children().any(|peer| peer.tag() == it.tag() && peer.index != it.index))
    };
    let Some(item) = std::iter::successors(Some(node), |it| it.parent()).take(3).find(has_peers) else { return false };
    let peers = || {
        let siblings = item.parent().into_iter().flat_map(Node::children).take(2 * MAX_PEERS);
        siblings.filter(|peer| peer.tag() == item.tag() && peer.index != item.index)
    };
    let is_disabled = |it: Node| it.has(Flags::DISABLED) || it.is(Attribute::AriaDisabled, "true");
    !peers().any(|peer| peer.subtree().take(4).any(says_active))
        && peers().any(|peer| !peer.subtree().take(4).any(is_disabled))
}

/// A textless track that its knob or its class shows to be a switch.
fn is_switch(node: Node) -> bool {
    let (width, height) = (node.rect().width(), node.rect().height());
    let is_named =
        || classes(node).any(|class| words(class).last().is_some_and(|it| is_one_of(it, &["toggle", "switch"])));
    let is_track = (12..=44).contains(&height) && (height * 3 / 2..=height * 3).contains(&width);
    let has_picture = || node.descendants().take(8).any(|inner| matches!(inner.tag(), "svg" | "img" | "i"));
    node.attribute(Attribute::Knob).is_some() || (node.text_bytes() == 0 && is_track && is_named() && !has_picture())
}

/// The state of a control that declares none, as the model reads it.
pub(crate) fn state(node: Node) -> Option<&'static str> {
    if matches!(node.tag(), "input" | "select" | "textarea")
        || DECLARED_STATES.iter().any(|it| node.attribute(*it).is_some())
    {
        return None;
    }
    // The class is often on an item around a link, or on the icon in a button.
    let is_alone = |parent: &Node| parent.children().filter(|child| child.text().is_none()).take(2).count() == 1;
    let wrapper = node.parent().filter(|parent| parent.attribute(Attribute::Class).is_some()).filter(|parent| {
        (parent.tag() == "li" && node.index <= parent.index + 2)
            || (is_alone(parent) && parent.text_bytes() == node.text_bytes())
    });
    let icon = node.descendants().take(if node.text_bytes() == 0 { 4 } else { 0 });
    let holder = std::iter::once(node).chain(wrapper).chain(icon).find(|holder| stated(*holder).is_some());
    let state = holder.and_then(stated);
    if !is_switch(node) {
        let is_star = || {
            node.attribute(Attribute::Hints)
                .is_some_and(|hints| ["star", "fav", "like", "heart"].iter().any(|it| hints.contains(it)))
        };
        return match holder.is_some_and(says_active) {
            true if is_star() => Some(" on"),
            // What opens a menu is called active while it can be opened, or is open.
            true => state.filter(|_| node.attribute(Attribute::AriaExpanded).is_none() && is_only_active_one(node)),
            false => state,
        };
    }
    // With no knob to see, only a switch that has no other class at all is known to be off.
    let by_knob = node.attribute(Attribute::Knob).map(|side| if side == "end" { " on" } else { " off" });
    let is_bare = classes(node).count() == 1 && node.parent().is_none_or(|parent| stated(parent).is_none());
    state.map(|state| if state == " off" { state } else { " on" }).or(by_knob).or(is_bare.then_some(" off"))
}

/// Whether it is short, and one of its classes names one of these kinds of message and not just a colour.
fn is_of_kind(node: Node, kinds: &[&str]) -> bool {
    const COLOURED: &[&str] = &["btn", "button", "bg", "badge", "label", "border", "icon", "table", "no", "has"];
    let names_a_kind =
        |class| words(class).any(|word| is_one_of(word, kinds)) && !words(class).any(|word| is_one_of(word, COLOURED));
    classes(node).any(names_a_kind) && node.text_bytes() <= MAX_MESSAGE_BYTES
}

/// Whether its class marks it as a short message about what has just happened.
pub(crate) fn is_message(node: Node) -> bool {
    const KINDS: &[&str] =
        &["error", "errorlist", "errornote", "success", "warning", "alert", "notice", "flash", "toast", "snackbar"];
    node.has(Flags::BLOCK) && is_of_kind(node, KINDS)
}

pub(crate) fn message_style(node: Node, role: &str) -> MessageStyle {
    let may_be_text = || !matches!(node.tag(), "a" | "button" | "input" | "select" | "textarea");
    match () {
        () if role != "alert" && node.attribute(Attribute::Class).is_none() => MessageStyle::Plain,
        () if is_of_kind(node, &["error", "errorlist", "errornote", "danger", "invalid"]) && may_be_text() => {
            MessageStyle::Error
        }
        () if is_of_kind(node, &["success"]) => MessageStyle::Success,
        () if role == "alert" || is_of_kind(node, &["warning"]) => MessageStyle::Alert,
        () => MessageStyle::Plain,
    }
}

/// Whether things can be dropped on it, and it holds none that could stand for it.
pub(crate) fn is_empty_drop_zone(node: Node) -> bool {
    let is_named = |class: &str| {
        let joined = words(class).collect::<String>().to_ascii_lowercase();
        ["dropzone", "droptarget", "droparea", "droplist", "droppable", "uisortable"]
            .iter()
            .any(|end| joined.ends_with(end))
    };
    let is_zone = node.has(Flags::DROP_ZONE) || classes(node).any(is_named) || node.is_like_a_list_of_draggables();
    is_zone && node.end() - node.index <= 20 && !node.descendants().any(|inner| inner.has(Flags::DRAGGABLE))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_class_names_a_state_only_where_it_could_mean_nothing_else() {
        for (classes, state) in [
            ("tab active", Some(" selected")),
            ("is-on", Some(" on")),
            ("switch switch--off", Some(" off")),
            ("Tab_root__a1 Tab_selected__b2", Some(" selected")),
            ("ant-segment ant-segment-selected", Some(" selected")),
            ("MuiTab-root Mui-selected", Some(" selected")),
            ("btn delete-selected", None),
            ("filter inactive", Some(" off")),
            ("text-current add-on not-active", None),
        ] {
            let all = classes.split(' ');
            assert_eq!(all.clone().find_map(|class| super::state_in(class, all.clone())), state, "{classes}");
        }
    }
}
