//! Reads all the text of a field or an editor, selects a part of it, and pastes into it.

mod clipboard;
pub mod code;
mod rich;

use super::{editing, keyboard};
use crate::capture::secrets;
use crate::{document, js, tree};
use protocol::page::ContentError;
use protocol::text::{EditText, FieldText, ReadAllRichText, ReadText, TextKind};
use web_sys::Element;

/// An editor that is one of these is a block of a larger text.
const BLOCKS: &str = "p,h1,h2,h3,h4,h5,h6,[data-block] *";

pub fn kind_of(field: &Element) -> Option<TextKind> {
    if code::is_editor(field) {
        return Some(TextKind::Code);
    }
    editing::takes_text(field).then(|| match js::string(field, "localName").as_str() {
        "input" => TextKind::SingleLine,
        "textarea" => TextKind::MultiLine,
        _ => TextKind::Rich,
    })
}

pub fn read(ReadText(node): ReadText) -> Result<FieldText, ContentError> {
    let field = tree::connected_element(node)?;
    let mut held = match kind_of(&field) {
        Some(TextKind::Rich) => rich::Layout::of(&field).held,
        Some(TextKind::Code) => FieldText { text: code::read(&field)?, ..FieldText::default() },
        _ => FieldText { text: js::string(&field, "value"), ..FieldText::default() },
    };
    held.is_block = tree::matches(&field, ":is([data-block],[data-block] *):not(:has(p,li,h1,h2,h3,h4))")
        && kind_of(&field) == Some(TextKind::Rich);
    held.is_secret = secrets::is_secret(&field) || secrets::mask(&held.text) != held.text;
    Ok(held)
}

pub fn read_all_rich(_: ReadAllRichText) -> Result<String, ContentError> {
    let editors = tree::query_all(&document::get(), "[contenteditable]:read-write:not(:read-write > *)");
    Ok(editors.map(|editor| rich::Layout::of(&editor).held.text + "\n").collect())
}

pub fn edit(request: EditText) -> Result<bool, ContentError> {
    let (EditText::Select(node, ..)
    | EditText::IsSelected(node, ..)
    | EditText::SelectAll(node)
    | EditText::Correct(node, _)
    | EditText::Paste { node, .. }) = request;
    let field = tree::connected_element(node)?;
    Ok(match (request, kind_of(&field)) {
        (EditText::Select(_, start, end), Some(TextKind::Rich)) => {
            let is_selected = rich::Layout::of(&field).select(start, end);
            // Some editors note the selection only when the key that made it comes up.
            js::fire(&field, "KeyboardEvent", "keyup", &[("key", "Shift".into()), ("keyCode", 16.into())]);
            is_selected
        }
        (EditText::Select(_, start, end), Some(TextKind::Code)) => code::select(&field, start, end),
        (EditText::Select(_, start, end), _) => {
            js::call(&field, "setSelectionRange", &[start.into(), end.into()]);
            // Email and number fields have no selection that a script can set.
            !js::get(&field, "selectionStart").is_null()
        }
        (EditText::IsSelected(_, start, end), _) => rich::Layout::of(&field).is_selected(start, end),
        (EditText::SelectAll(_), kind) => {
            keyboard::select_all();
            // The page may have swallowed the shortcut.
            if kind != Some(TextKind::Code) && js::truthy(&editing::selection(), "isCollapsed") {
                editing::place_caret(&field, true);
            }
            true
        }
        (EditText::Correct(_, text), _) => rich::correct(&field, &text),
        (EditText::Paste { text, .. }, Some(TextKind::Code)) => code::insert(&field, &text),
        (EditText::Paste { text, html, .. }, _) => {
            rich::remove_empty_text();
            if html.is_none() && tree::matches(&field, BLOCKS) && paste_as_blocks(&field, &text) {
                return Ok(true);
            }
            // The browser ignores a simulated paste, so what the editor leaves to it is done here. It must be done at
            // once, as some editors catch the text in a hidden element that is there only for a moment.
            clipboard::paste(&tree::focused().unwrap_or(field), &text, html.as_deref())
                || match html {
                    Some(html) => editing::exec_command("insertHTML", &html),
                    None => editing::exec_command("insertText", &text),
                }
        }
    })
}

/// Returns whether the editor took it. WordPress reads plain text as Markdown, and joins a single line to the block.
fn paste_as_blocks(block: &Element, text: &str) -> bool {
    let paragraph = |line: &str| ["<p>", &line.replace('&', "&amp;").replace('<', "&lt;"), "</p>"].concat();
    let html: String = text.lines().filter(|line| !line.is_empty()).map(paragraph).collect();
    let plain = if text.starts_with('\n') { [text, "\n "].concat() } else { text.to_owned() };
    !html.is_empty() && clipboard::paste(block, &plain, Some(&html))
}
