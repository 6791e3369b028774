//! Decides which elements are controls (things a user can operate, with or without an ARIA role), and reads their
//! state.

use crate::naming::Naming;
use crate::role::{self, Role};
use crate::text::Fnv1a;
use crate::tree::Node;
use crate::{drawn, hint, name, text};
use protocol::capture::{Attribute, Flags, Rect, Scroll};
use protocol::ids::{NodeId, Origin};
use std::ops::Range;

/// A clickable element with more text than this is a card or a row, and is named after the start of its text.
const MAX_LABEL_BYTES: usize = 120;
const MAX_CARD_NAME_CHARS: usize = 50;
/// A nameless thing to drag that is this thin resizes a pane or a dialog.
const MAX_EDGE_PX: i32 = 8;

/// The state text of a frame or a tab whose site the user has not allowed.
pub(crate) const WITHHELD_STATE: &str = " unread (another site: pass its number as ref to get_accessibility_tree)";

#[derive(Clone, Debug, Default)]
pub struct Control {
    pub node: NodeId,
    pub role: Role,
    pub name: String,
    /// For a frame element, what it shows.
    pub frame: Option<Frame>,
    /// The index of its document in the snapshot.
    pub(crate) document: usize,
    /// The page gave it no name, so one was guessed from its attributes or neighbours.
    pub(crate) name_is_guessed: bool,
    pub(crate) naming: Naming,
    /// Its visible text, if that has words that the name lacks.
    pub(crate) text: String,
    /// Its visible text, if that is only a part of the name.
    pub(crate) caption: String,
    /// The index of the nearest marked ancestor.
    pub(crate) within: Option<usize>,
    pub(crate) value: String,
    /// The value is only what a code editor has drawn of its text.
    pub(crate) is_excerpt: bool,
    /// The state as the model reads it, such as ` checked type=date`. Each entry starts with a space.
    pub(crate) state: String,
    pub(crate) flags: StateFlags,
    pub(crate) options: Vec<String>,
    pub(crate) error_message: String,
    /// A link's URL, if the capture was asked for URLs.
    pub address: String,
    pub(crate) has_focus: bool,
    /// It has the focus and takes text, which the view says.
    pub(crate) focused: bool,
    /// Hash of how it is drawn, if it is on screen.
    pub(crate) look: Option<u32>,
    /// Its name only repeats the start of the text that follows it, so the view leaves the name out.
    pub(crate) name_is_in_text: bool,
    /// A view of the viewport leaves it out: it only wraps a control of the same name, or is a spacer or a pane's edge.
    pub(crate) is_minor: bool,
    pub(crate) hidden: bool,
    /// It holds a value that a form would send.
    pub(crate) is_field: bool,
    pub(crate) rect: Rect,
    /// Its own line, and the lines of its content.
    pub(crate) lines: Range<usize>,
    pub(crate) block: usize,
}

impl Control {
    /// Of all that the view says of it, except the focus.
    pub(crate) fn hash(&self) -> u64 {
        let parts = [self.role, &self.name, &self.text, &self.value, &self.state];
        let hash = parts.into_iter().fold(Fnv1a::new(), Fnv1a::text).text(if self.hidden { "hidden" } else { "" });
        self.options.iter().fold(hash, |hash, option| hash.text(option)).0
    }
}

/// The states that code acts on. [`Control::state`] has these and the others as text for the model.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StateFlags {
    /// A password or card field that has a value, which is never shown.
    pub filled: bool,
    /// A password or card field, filled or not.
    pub takes_secret: bool,
    pub checked: bool,
    pub readonly: bool,
    pub invalid: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Frame {
    /// Captured, and its lines follow. The value is the index of its document in the snapshot.
    Read(usize),
    /// It belongs to a site that the user has not allowed.
    Withheld(Origin),
    Unreadable,
}

/// What an element's ancestors are, which affects whether it counts as a control.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nesting {
    /// Inside a control whose name or value already includes all its text.
    pub in_control: bool,
    /// Inside a clickable row or card, but not inside one of the card's own controls.
    pub in_card: bool,
}

/// How the text inside a control is shown.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum InnerText {
    /// Only as the control's name or value.
    InName,
    /// As ordinary text after the control.
    Separate,
}

/// The control that `node` is, if it is one.
pub(crate) fn of(node: Node, role: Role, nesting: Nesting) -> Option<(Control, InnerText)> {
    let id = node.id()?;
    if node.has(Flags::INVISIBLE) || node.is_shown_at_label() {
        return None;
    }
    let (mut control, content) = if role::is_named_by_content(role) {
        widget(node, role)
    } else if role::is_field(role) {
        field(node, role)
    } else {
        implicit_control(node, role, nesting)?
    };
    if control.name.is_empty() && control.role != "pane" {
        if node.rect().is_empty() && node.end() == node.index + 1 {
            return None;
        }
        control.name = node.attribute(Attribute::Hints).and_then(hint::guess).unwrap_or_default();
        if role::is_field(control.role) {
            control.name.truncate(control.name.trim_end_matches(" icon").len());
        }
        control.name_is_guessed = true;
    }
    let is_edge = node.rect().width().min(node.rect().height()) <= MAX_EDGE_PX && node.text_bytes() == 0;
    let is_spacer = control.role == "menuitem" && control.name.is_empty() && node.end() == node.index + 1;
    control.is_minor = is_spacer || (control.role == "draggable" && control.name_is_guessed && is_edge);
    control.naming = Naming::of(node, control.role, &control.name, control.name_is_guessed);
    control.node = id;
    control.flags = state_flags(node);
    control.state = state_text(node, &control);
    control.address = node.attribute(Attribute::Address).filter(|_| role == "link").unwrap_or_default().to_owned();
    control.error_message = validation_message(node);
    control.has_focus = node.has(Flags::FOCUSED);
    let takes_text = node.has(Flags::EDITABLE) || (matches!(node.tag(), "input" | "textarea") && role::is_field(role));
    control.focused = control.has_focus && takes_text;
    control.look = node.attribute(Attribute::Look).and_then(|look| look.parse().ok()).filter(|_| !takes_text);
    control.is_field = role::is_field(role) || role::is_toggle(role) || role::input_type(node) == "file";
    Some((control, content))
}

fn widget(node: Node, role: Role) -> (Control, InnerText) {
    let mut control = Control { role, name: name::of(node, true), ..Control::default() };
    if role::input_type(node) == "file" {
        control.value = text::clean(node.attribute(Attribute::Value).unwrap_or_default());
    }
    if !name::has_short_content(node) && role != "treeitem" {
        control.name = text::shorten(&control.name, MAX_CARD_NAME_CHARS).into_owned();
        return (control, InnerText::Separate);
    }
    keep_visible_text(node, &mut control);
    (control, InnerText::InName)
}

fn keep_visible_text(node: Node, control: &mut Control) {
    let visible = name::visible_text(node);
    if control.name.is_empty() {
        control.name = visible;
    } else if visible != control.name {
        let name = control.name.to_lowercase();
        let is_new = |word: &str| !word.is_empty() && !name.contains(word);
        if visible.to_lowercase().split(|character: char| !character.is_alphanumeric()).any(is_new) {
            control.text = visible;
        } else if visible.contains(char::is_alphanumeric) {
            control.caption = visible;
        }
    }
}

fn field(node: Node, role: Role) -> (Control, InnerText) {
    let mut control = Control { role, name: name::of(node, false), ..Control::default() };
    let stated = node.non_blank(Attribute::AriaValueText).or(node.non_blank(Attribute::AriaValueNow));
    let mut content = InnerText::InName;
    control.is_excerpt = node.attribute(Attribute::Excerpt).is_some();
    match node.tag() {
        "input" | "textarea" => control.value = node.attribute(Attribute::Value).unwrap_or_default().to_owned(),
        "select" => {
            control.value = text::clean(&name::selected_options(node).collect::<Vec<_>>().join(", "));
            control.options =
                node.children().filter_map(|option| option.non_blank(Attribute::Value)).map(text::clean).collect();
        }
        _ if node.has(Flags::EDITABLE) => control.value = name::edited_text(node),
        _ if stated.is_some() || role == "listbox" || !name::has_short_content(node) || holds_control(node) => {
            control.value = text::clean(stated.unwrap_or_default());
            content = InnerText::Separate;
        }
        _ => control.value = name::edited_text(node),
    }
    (control, content)
}

/// Checks only the first descendants, because this runs for every level of nested elements.
fn holds_control(node: Node) -> bool {
    node.descendants().take(200).any(is_declared_control)
}

fn is_declared_control(node: Node) -> bool {
    let role = if node.id().is_some() { role::of(node) } else { "" };
    role::is_named_by_content(role) || role::is_field(role)
}

/// A control without a widget role: an element that looks or behaves interactive, or a frame, scrolling pane, canvas or
/// media element, which tools must be able to refer to.
fn implicit_control(node: Node, role: Role, nesting: Nesting) -> Option<(Control, InnerText)> {
    let simple =
        |role| Some((Control { role, name: name::of(node, false), ..Control::default() }, InnerText::Separate));
    match node.tag() {
        _ if node.is_frame() => return simple("frame"),
        _ if node.scroll().is_some() && !nesting.in_control => return simple("pane"),
        "video" => return simple("video"),
        "audio" => return simple("audio"),
        "canvas" if node.rect().width() > 20 && node.rect().height() > 20 && !nesting.in_control => {
            return simple("canvas");
        }
        "label" if node.labelled().is_some() => return None,
        _ => {}
    }
    let is_interactive = node.has(Flags::CLICKABLE | Flags::DRAGGABLE);
    if !is_interactive && !nesting.in_control && drawn::is_empty_drop_zone(node) {
        let mut zone = Control { role: "dropzone", name: name::of(node, false), ..Control::default() };
        // "Drop files here" is its name.
        if node.text_bytes() <= MAX_LABEL_BYTES && !holds_control(node) {
            keep_visible_text(node, &mut zone);
            return Some((zone, InnerText::InName));
        }
        return Some((zone, InnerText::Separate));
    }
    if node.has(Flags::ICON) && !is_interactive {
        if holds_several_icons(node) {
            return None;
        }
        let named = Some(name::of(node, true)).filter(|_| node.tag() != "img").filter(|name| !name.is_empty());
        let name = named.or_else(|| hint::action(node.attribute(Attribute::Hints)?)).filter(|_| nesting.in_card)?;
        return Some((Control { role: "clickable", name, ..Control::default() }, InnerText::InName));
    }

    let is_part = matches!(role, "gridcell" | "row" | "columnheader" | "separator");
    let is_label = node.text_bytes() <= MAX_LABEL_BYTES && name::has_short_content(node) && !holds_control(node);
    let takes_focus = match node.number(Attribute::TabIndex) {
        Some(index) => is_part || (index >= 0 && is_label && matches!(role, "" | "listitem" | "img" | "cell")),
        None => false,
    };
    if !(is_interactive || takes_focus) || (nesting.in_control && !nesting.in_card) {
        return None;
    }
    if only_wraps_controls(node) {
        // A title bar must not take the name of its button.
        let bar = Control { role: "draggable", name: name::of(node, false), ..Control::default() };
        return node.has(Flags::DRAGGABLE).then_some((bar, InnerText::Separate));
    }
    let role = match role {
        _ if is_part => role,
        _ if node.has(Flags::DRAGGABLE) => "draggable",
        _ => "clickable",
    };
    let mut control = Control { role, name: name::of(node, true), ..Control::default() };
    if is_label && role != "row" {
        keep_visible_text(node, &mut control);
        return Some((control, InnerText::InName));
    }
    if node.non_blank(Attribute::AriaLabel).is_none() {
        let first_text = node.descendants().take(50).filter_map(Node::text).find(|text| !text::is_blank(text));
        let first_text = first_text.map(text::clean).filter(|first| control.name.contains(first) && first.len() > 2);
        control.name = text::shorten(first_text.as_ref().unwrap_or(&control.name), MAX_CARD_NAME_CHARS).into_owned();
        control.name_is_in_text = is_part && node.text_bytes() > 0;
    }
    Some((control, InnerText::Separate))
}

fn holds_several_icons(node: Node) -> bool {
    let mut icons =
        node.descendants().take(20).filter(|inner| inner.has(Flags::ICON) && inner.end() <= inner.index + 2);
    icons.next().is_some_and(|first| icons.any(|other| !other.rect().overlaps(first.rect())))
}

/// Whether all of the element's text belongs to controls inside it, or to their labels.
fn only_wraps_controls(node: Node) -> bool {
    if !name::has_short_content(node) {
        return false;
    }
    let (mut wrapped, mut skip_to) = (None, 0);
    for inner in node.descendants() {
        if inner.index >= skip_to && (is_declared_control(inner) || inner.labelled().is_some()) {
            skip_to = inner.end();
            *wrapped.get_or_insert(0) += inner.text_bytes();
        }
    }
    wrapped == Some(node.text_bytes())
}

fn validation_message(node: Node) -> String {
    let explained = node.attribute(Attribute::ErrorIn).map(|_| name::referred(node, Attribute::ErrorIn));
    explained
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| text::clean(node.attribute(Attribute::Problem).unwrap_or_default()))
}

/// The words that a state may begin with.
pub(crate) const STATE_WORDS: &[&str] = &[
    "checked",
    "on",
    "off",
    "mixed",
    "selected",
    "pressed",
    "expanded",
    "collapsed",
    "current",
    "disabled",
    "required",
    "readonly",
    "invalid",
    "filled",
    "focused",
    "hidden",
    "scrollable",
    "value",
    "options",
    "text",
];

fn is_native_field(node: Node) -> bool {
    matches!(node.tag(), "input" | "textarea" | "select")
}

/// For ARIA attributes such as `aria-invalid`, where every value but `false` means yes.
fn is_set(node: Node, attribute: Attribute) -> bool {
    node.non_blank(attribute).is_some_and(|value| !value.eq_ignore_ascii_case("false"))
}

fn state_flags(node: Node) -> StateFlags {
    let on = |attribute| node.is(attribute, "true");
    let is_native = is_native_field(node);
    StateFlags {
        filled: node.has(Flags::SECRET),
        takes_secret: node.has(Flags::TAKES_SECRET),
        checked: !node.has(Flags::MIXED) && (node.has(Flags::CHECKED) || (!is_native && on(Attribute::AriaChecked))),
        readonly: (is_native && node.attribute(Attribute::ReadOnly).is_some()) || on(Attribute::AriaReadOnly),
        invalid: node.has(Flags::INVALID) || is_set(node, Attribute::AriaInvalid),
    }
}

fn state_text(node: Node, control: &Control) -> String {
    let on = |attribute| node.is(attribute, "true");
    let present = |attribute| node.attribute(attribute).is_some();
    let details = node.parent().filter(|_| node.tag() == "summary");
    let is_open = details.map(|details| details.attribute(Attribute::Open).is_some());
    let words = [
        (" filled", control.flags.filled),
        (" checked", control.flags.checked),
        (" mixed", node.has(Flags::MIXED) || node.is(Attribute::AriaChecked, "mixed")),
        (" selected", on(Attribute::AriaSelected)),
        (" pressed", on(Attribute::AriaPressed)),
        (" expanded", is_open.unwrap_or(on(Attribute::AriaExpanded))),
        (" collapsed", is_open.map_or(node.is(Attribute::AriaExpanded, "false"), |is_open| !is_open)),
        (" current", is_set(node, Attribute::AriaCurrent)),
        (" required", (is_native_field(node) && present(Attribute::Required)) || on(Attribute::AriaRequired)),
        (" disabled", node.has(Flags::DISABLED) || on(Attribute::AriaDisabled)),
        (" readonly", control.flags.readonly),
        (" invalid", control.flags.invalid),
        (" ascending", node.is(Attribute::AriaSort, "ascending")),
        (" descending", node.is(Attribute::AriaSort, "descending")),
        (" draggable", node.has(Flags::DRAGGABLE) && !matches!(control.role, "draggable" | "slider" | "link")),
    ];
    let mut state: String = words.into_iter().filter_map(|(word, holds)| holds.then_some(word)).collect();
    if !role::is_field(control.role) && !matches!(control.role, "pane" | "frame" | "dropzone") {
        state.extend(drawn::state(node));
    }
    let kind = role::input_type(node);
    if matches!(kind.as_str(), "password" | "file" | "color" | "date" | "time" | "datetime-local" | "month" | "week") {
        state.extend([" type=", &kind]);
    }
    if matches!(control.role, "slider" | "spinbutton") {
        let bounds =
            [(" min=", Attribute::Min, Attribute::AriaValueMin), (" max=", Attribute::Max, Attribute::AriaValueMax)];
        for (word, native, aria) in bounds {
            let bound = node
                .non_blank(native)
                .or(node.non_blank(aria))
                .filter(|bound| bound.len() < 20 && bound.parse::<f64>().is_ok());
            state.extend(bound.into_iter().flat_map(|bound| [word, bound]));
        }
    }
    if let Some(placeholder) = node.non_blank(Attribute::Placeholder).map(text::clean)
        && control.value.is_empty()
        && !text::normalise(&control.name).contains(&text::normalise(&placeholder))
    {
        state.extend([" placeholder=", &text::quote(&text::shorten(&placeholder, 80))]);
    }
    state + &node.scroll().map(scrollable).unwrap_or_default()
}

/// A scroll position in percent. It is 0 or 100 only at the very ends.
pub(crate) fn percent(at: i32, max: i32) -> i64 {
    match at {
        ..=0 => 0,
        _ if at >= max.saturating_sub(1) => 100,
        _ => (i64::from(at) * 100 / i64::from(max)).clamp(1, 99),
    }
}

pub(crate) fn scrollable(scroll: Scroll) -> String {
    let axes =
        [("y", scroll.y, scroll.max_y), ("x", scroll.x, scroll.max_x)].into_iter().filter(|&(_, _, max)| max > 0);
    axes.fold(" scrollable".to_owned(), |state, (axis, at, max)| format!("{state} {axis}={}%", percent(at, max)))
}
