//! What an element's computed style says. Each read costs a call into the browser, so most are conditional.

use super::dom::{Node, Style};
use super::reader::ElementFacts;
use protocol::capture::{Flags, Rect, Scroll};

/// A few pixels of overflow come from rounding, and are nothing to scroll to.
const MIN_SCROLL_PX: i32 = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Cursor {
    #[default]
    Plain,
    Pointer,
    Grab,
}

impl Cursor {
    pub fn named(cursor: &str) -> Self {
        match cursor {
            "pointer" | "zoom-in" => Self::Pointer,
            "grab" | "grabbing" | "move" => Self::Grab,
            _ if cursor.ends_with("-resize") => Self::Grab,
            _ => Self::Plain,
        }
    }
}

/// `None` for an element that is not rendered.
pub fn layout(display: &str) -> Option<Flags> {
    Some(match display {
        "none" => return None,
        // An element that is in no rendered tree has no computed style.
        "" | "contents" => Flags::BOXLESS,
        "inline" | "ruby" | "math" => Flags::NONE,
        _ if display.starts_with("inline") || display.contains("inline-") || display == "ruby-text" => Flags::BOXED,
        _ => Flags::BLOCK,
    })
}

pub fn position(position: &str) -> Flags {
    match position {
        "" | "static" => Flags::NONE,
        "fixed" => Flags::POSITIONED | Flags::FIXED,
        "absolute" => Flags::POSITIONED | Flags::ABSOLUTE,
        _ => Flags::POSITIONED,
    }
}

pub fn case(text_transform: &str) -> Flags {
    match text_transform {
        "uppercase" => Flags::UPPERCASE,
        "lowercase" => Flags::LOWERCASE,
        "capitalize" => Flags::CAPITALIZE,
        _ => Flags::NONE,
    }
}

/// Whether the element is laid out and yet cannot be seen.
pub fn is_transparent(facts: &ElementFacts, on_screen: bool) -> bool {
    let style = &facts.style;
    if facts.has_no_opacity {
        // Content that fades in counts as visible: a hidden tab runs no animations, and some wait to be scrolled to.
        let animated = style.property("animation-name") != "none";
        return !(animated || (!on_screen && style.property("transition-duration") != "0s"));
    }
    facts.position.has(Flags::ABSOLUTE)
        && (matches!(style.property("clip").as_str(), "rect(0px, 0px, 0px, 0px)" | "rect(1px, 1px, 1px, 1px)")
            || matches!(style.property("clip-path").as_str(), "inset(50%)" | "inset(100%)"))
}

/// How far a person can scroll an element that hides its overflow, if at all.
pub fn scroll(element: &Node, style: &Style, rect: Rect) -> Option<Scroll> {
    let scrolls = |overflow: &str| matches!(style.property(overflow).as_str(), "auto" | "scroll");
    let (scrolls_x, scrolls_y) = (scrolls("overflow-x"), scrolls("overflow-y"));
    if !(scrolls_x || scrolls_y) || rect.is_empty() {
        return None;
    }
    let scroll = element.scroll();
    let range = |scrolls: bool, max: i32| if scrolls && max > MIN_SCROLL_PX { max } else { 0 };
    let (max_x, max_y) = (range(scrolls_x, scroll.max_x), range(scrolls_y, scroll.max_y));
    // A reversed column starts at its bottom.
    let y = if max_y > 0 && style.property("flex-direction") == "column-reverse" { max_y - scroll.y } else { scroll.y };
    (max_x > 0 || max_y > 0).then_some(Scroll { y, max_x, max_y, ..scroll })
}

/// The text in a computed `content`: its strings, or those of its alternative after `/`.
/// Firefox leaves `attr(name)` as it is written.
pub fn generated_text(content: &str, attribute: impl Fn(&str) -> Option<String>) -> String {
    let (mut text, mut function) = (String::new(), String::new());
    let (mut quoted, mut depth) = (false, 0_u32);
    let mut characters = content.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' => quoted = !quoted,
            // Only control characters are written as hexadecimal escapes, and a space follows those.
            '\\' if quoted && characters.peek().is_some_and(char::is_ascii_hexdigit) => {
                while characters.next_if(char::is_ascii_hexdigit).is_some() {}
            }
            '\\' if quoted => text.extend(characters.next().filter(|_| depth == 0)),
            _ if quoted => text.extend((depth == 0).then_some(character)),
            '(' if depth == 0 && std::mem::take(&mut function).ends_with("attr") => {
                let name: String = characters.by_ref().take_while(|character| *character != ')').collect();
                text.extend(name.split([',', ' ']).next().and_then(&attribute));
            }
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '/' if depth == 0 => text.clear(),
            _ => function.push(character),
        }
    }
    text
}
