//! What an element's computed style says. Each read costs a call into the browser, so most are conditional.

use super::dom::{Node, Style};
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
    pub fn of(style: &Style) -> Self {
        match style.cursor().as_str() {
            "pointer" | "zoom-in" => Self::Pointer,
            "grab" | "grabbing" | "move" => Self::Grab,
            cursor if cursor.ends_with("-resize") => Self::Grab,
            _ => Self::Plain,
        }
    }
}

/// `None` for an element that is not rendered.
pub fn layout(style: &Style) -> Option<Flags> {
    Some(match style.display().as_str() {
        "none" => return None,
        // An element that is in no rendered tree has no computed style.
        "" | "contents" => Flags::BOXLESS,
        "inline" | "ruby" | "math" => Flags::NONE,
        "flex" if style.flex_direction().ends_with("reverse") => Flags::BLOCK | Flags::REVERSED,
        display if display.starts_with("inline") || display.contains("inline-") || display == "ruby-text" => {
            Flags::BOXED
        }
        _ => Flags::BLOCK,
    })
}

pub fn position(style: &Style) -> Flags {
    match style.position().as_str() {
        "static" => Flags::NONE,
        "fixed" => Flags::POSITIONED | Flags::FIXED,
        "absolute" => Flags::POSITIONED | Flags::ABSOLUTE,
        _ => Flags::POSITIONED,
    }
}

/// Whether the element is laid out and yet cannot be seen.
pub fn is_transparent(style: &Style, flags: Flags, on_screen: bool) -> bool {
    if style.opacity() == 0.0 {
        // Content that fades in counts as visible: a hidden tab runs no animations, and some wait to be scrolled to.
        let animated = style.property("animation-name") != "none";
        return !(animated || (!on_screen && style.property("transition-duration") != "0s"));
    }
    flags.has(Flags::ABSOLUTE)
        && (matches!(style.property("clip").as_str(), "rect(0px, 0px, 0px, 0px)" | "rect(1px, 1px, 1px, 1px)")
            || matches!(style.property("clip-path").as_str(), "inset(50%)" | "inset(100%)"))
}

/// Whether the element hides its overflow and, if a person can scroll to that, how far.
pub fn overflow(element: &Node, style: &Style, rect: Rect) -> (bool, Option<Scroll>) {
    let vertical = style.overflow_y();
    if vertical == "visible" {
        return (false, None);
    }
    let scrolls = |overflow: &str| matches!(overflow, "auto" | "scroll");
    let (scrolls_x, scrolls_y) = (scrolls(&style.overflow_x()), scrolls(&vertical));
    if !(scrolls_x || scrolls_y) || rect.is_empty() {
        return (true, None);
    }
    let scroll = element.scroll();
    let range = |scrolls: bool, max: i32| if scrolls && max > MIN_SCROLL_PX { max } else { 0 };
    let (max_x, max_y) = (range(scrolls_x, scroll.max_x), range(scrolls_y, scroll.max_y));
    // A reversed column starts at its bottom.
    let y = if max_y > 0 && style.flex_direction() == "column-reverse" { max_y - scroll.y } else { scroll.y };
    (true, (max_x > 0 || max_y > 0).then_some(Scroll { y, max_x, max_y, ..scroll }))
}

/// How the texts directly within an element are drawn.
pub fn text_flags(style: &Style) -> Flags {
    let case = match style.text_transform().as_str() {
        "uppercase" => Flags::UPPERCASE,
        "lowercase" => Flags::LOWERCASE,
        "capitalize" => Flags::CAPITALIZE,
        _ => Flags::NONE,
    };
    let size = style.font_size();
    if size.starts_with('0') || size == "1px" { case | Flags::TRANSPARENT } else { case }
}

pub fn keeps_line_breaks(style: &Style) -> bool {
    style.white_space_collapse().is_some_and(|collapse| collapse != "collapse")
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
