//! Keys by name, as models write them, on a US layout.

use host::quote;
use protocol::input::{Input, Key, Modifiers};

const MAX_CHORDS: usize = 200;

/// Each key's `key`, `keyCode` and other names.
const NAMED: [(&str, u32, &[&str]); 16] = [
    ("Enter", 13, &["return"]),
    ("Tab", 9, &[]),
    ("Escape", 27, &["esc"]),
    ("Backspace", 8, &[]),
    ("Delete", 46, &["del"]),
    ("Insert", 45, &["ins"]),
    ("Home", 36, &[]),
    ("End", 35, &[]),
    ("PageUp", 33, &["pgup"]),
    ("PageDown", 34, &["pgdn"]),
    ("ArrowLeft", 37, &["left", "leftarrow"]),
    ("ArrowUp", 38, &["up", "uparrow"]),
    ("ArrowRight", 39, &["right", "rightarrow"]),
    ("ArrowDown", 40, &["down", "downarrow"]),
    ("ContextMenu", 93, &["menu"]),
    ("CapsLock", 20, &[]),
];

const MODIFIERS: [(&str, u32, Modifiers, &[&str]); 4] = [
    ("Control", 17, Modifiers::CONTROL, &["ctrl"]),
    ("Alt", 18, Modifiers::ALT, &["option"]),
    ("Meta", 91, Modifiers::META, &["cmd", "command", "win", "super"]),
    ("Shift", 16, Modifiers::SHIFT, &[]),
];

/// Each key's characters without and with Shift, its `code` and its `keyCode`.
const SIGNS: [(char, char, &str, u32); 12] = [
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

/// A key, and the modifier keys that are held for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord {
    held: Vec<Key>,
    key: Key,
}

impl Chord {
    /// A key that no keyboard has types its character all the same.
    pub fn typing(character: char) -> Self {
        Self { held: Vec::new(), key: character_key(character) }
    }

    /// The inputs that press it, and those that let it go.
    pub fn strokes(&self) -> (Vec<Input>, Vec<Input>) {
        let down = self.held.iter().chain([&self.key]).cloned().map(Input::KeyDown).collect();
        let mut up = vec![Input::KeyUp(self.key.clone())];
        for (place, key) in self.held.iter().enumerate().rev() {
            let still_held = place.checked_sub(1).and_then(|before| self.held.get(before));
            up.push(Input::KeyUp(Key {
                modifiers: still_held.map(|key| key.modifiers).unwrap_or_default(),
                ..key.clone()
            }));
        }
        (down, up)
    }
}

fn key(key: &str, code: &str, key_code: u32) -> Key {
    Key { key: key.to_owned(), code: code.to_owned(), key_code, modifiers: Modifiers::default() }
}

fn character_key(character: char) -> Key {
    let upper = character.to_ascii_uppercase();
    let sign = SIGNS.iter().find(|(plain, shifted, ..)| [*plain, *shifted].contains(&character));
    let (code, key_code, shifted) = match (character, SHIFTED_DIGITS.find(character), sign) {
        ('\n', ..) => return key("Enter", "Enter", 13),
        ('a'..='z' | 'A'..='Z', ..) => (format!("Key{upper}"), upper.into(), character == upper),
        ('0'..='9', ..) => (format!("Digit{character}"), character.into(), false),
        (_, Some(digit), _) => (format!("Digit{digit}"), 48 + digit as u32, true),
        (.., Some((plain, _, code, key_code))) => ((*code).to_owned(), *key_code, character != *plain),
        _ => (String::new(), 0, false),
    };
    let modifiers = if shifted { Modifiers::SHIFT } else { Modifiers::default() };
    Key { key: character.to_string(), code, key_code, modifiers }
}

fn is_called(name: &str, own: &str, others: &[&str]) -> bool {
    let name = name.replace(['_', '-'], "");
    others.iter().chain([&own]).any(|candidate| candidate.eq_ignore_ascii_case(&name))
}

fn modifier(name: &str) -> Option<Key> {
    let (own, key_code, bit, _) = MODIFIERS.iter().find(|(own, .., others)| is_called(name, own, others))?;
    Some(Key { modifiers: *bit, ..key(own, &format!("{own}Left"), *key_code) })
}

fn named(name: &str) -> Option<Key> {
    let mut characters = name.chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        return Some(character_key(only));
    }
    if let Some(number @ 1..=12) = name.strip_prefix(['F', 'f']).and_then(|number| number.parse::<u32>().ok()) {
        let name = format!("F{number}");
        return Some(key(&name, &name, 111 + number));
    }
    let found = NAMED.iter().find(|(own, _, others)| is_called(name, own, others));
    let space = || is_called(name, "Space", &["spacebar"]).then(|| character_key(' '));
    found.map(|(own, key_code, _)| key(own, own, *key_code)).or_else(space).or_else(|| modifier(name))
}

fn chord(text: &str) -> Result<Chord, String> {
    let (mut rest, mut held, mut all) = (text, Vec::new(), Modifiers::default());
    while let Some((name, after)) = rest.split_once(['+', '-']).filter(|(_, after)| !after.is_empty())
        && let Some(key) = modifier(name)
    {
        all = all.with(key.modifiers);
        held.push(Key { modifiers: all, ..key });
        rest = after;
    }
    let mut key = named(rest).ok_or_else(|| {
        format!(
            "{} is not a key. Use names such as Enter, Tab, ArrowDown or Control+A, or type_text for text.",
            quote(text)
        )
    })?;
    if key.code.starts_with("Key") && !held.is_empty() {
        // In `Control+A` the capital names the key, and does not ask for Shift.
        key.key = if all.any_of(Modifiers::SHIFT) { key.key.to_uppercase() } else { key.key.to_lowercase() };
        key.modifiers = Modifiers::default();
    }
    key.modifiers = key.modifiers.with(all);
    if (key.code == "KeyV" && all.any_of(Modifiers::COMMAND)) || (key.code == "Insert" && all.any_of(Modifiers::SHIFT))
    {
        return Err("Pasting is refused, as the clipboard is the user's. Type the text instead.".to_owned());
    }
    Ok(Chord { held, key })
}

/// Reads keys separated by spaces, such as `Control+A Backspace`.
pub fn parse(keys: &str) -> Result<Vec<Chord>, String> {
    let keys = if keys == " " { "Space".to_owned() } else { keys.replace(" + ", "+").replace(", ", " ") };
    let chords = keys.split_whitespace().map(chord).collect::<Result<Vec<_>, _>>()?;
    match chords.len() {
        0 => Err("No key was given. Name one, such as Enter.".to_owned()),
        1..=MAX_CHORDS => Ok(chords),
        _ => Err(format!("That is more than {MAX_CHORDS} keys. Press them in several calls.")),
    }
}

/// The characters among these keys, with a line break for Enter. Shortcuts count, as a page receives them too.
pub fn text_of(chords: &[Chord]) -> String {
    let keys = chords.iter().map(|chord| if chord.key.key == "Enter" { "\n" } else { &chord.key.key });
    keys.filter(|key| key.chars().count() == 1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(keys: &str, expected: &[(&str, &str, u32, u8)]) {
        let chords = parse(keys).unwrap();
        let got: Vec<_> =
            chords.iter().map(|c| (&*c.key.key, &*c.key.code, c.key.key_code, c.key.modifiers.0)).collect();
        assert_eq!(got, expected, "{keys}");
    }

    #[test]
    fn keys_are_read_as_models_write_them() {
        check("Enter", &[("Enter", "Enter", 13, 0)]);
        check(
            "esc, page_down F5",
            &[("Escape", "Escape", 27, 0), ("PageDown", "PageDown", 34, 0), ("F5", "F5", 116, 0)],
        );
        check("Control+A ctrl-a Ctrl + a", &[("a", "KeyA", 65, 2); 3]);
        check("Cmd+Shift+z", &[("Z", "KeyZ", 90, 12)]);
        check("Control++ - ?", &[("+", "Equal", 187, 10), ("-", "Minus", 189, 0), ("?", "Slash", 191, 8)]);
        check("A ! 世", &[("A", "KeyA", 65, 8), ("!", "Digit1", 49, 8), ("世", "", 0, 0)]);
        check(" ", &[(" ", "Space", 32, 0)]);
    }

    #[test]
    fn what_is_no_key_or_would_paste_is_refused() {
        for (keys, reason) in [("", "No key"), ("Enter hello", "\"hello\" is not a key"), ("Control+", "not a key")] {
            assert!(parse(keys).unwrap_err().contains(reason), "{keys}");
        }
        for keys in ["Control+V", "meta+shift+v", "Shift+Insert"] {
            assert!(parse(keys).unwrap_err().starts_with("Pasting"), "{keys}");
        }
    }

    #[test]
    fn modifiers_go_down_first_and_come_up_last() {
        let (down, up) = parse("Control+Shift+K").unwrap()[0].strokes();
        let show = |input: &Input| match input {
            Input::KeyDown(key) | Input::KeyUp(key) => format!("{}{}", key.key, key.modifiers.0),
            _ => String::new(),
        };
        assert_eq!(
            down.iter().chain(&up).map(show).collect::<Vec<_>>().join(" "),
            "Control2 Shift10 K10 K10 Shift2 Control0"
        );
    }
}
