//! The entry point that hosts use, and that no input makes it panic.

use crate::build::{Pdf, at, sheet, xlsx};
use crate::{read, read_table};
use documents::{Reply, handle_json, safe_file_name};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

fn call(request: &Value, bytes: &[u8]) -> Value {
    serde_json::from_str(&handle_json(&request.to_string(), bytes)).unwrap()
}

#[test]
fn requests_and_replies_are_json() {
    let reply = call(&json!({ "type": "read", "pages": "2" }), &Pdf::of(&["", &at(50, 0, "Two")]).bytes());
    assert_eq!((&reply["text"], &reply["document"]["page_count"]), (&json!("[page 2]\nTwo"), &json!(2)));

    let table = json!({ "header": ["a"], "rows": [["007"]] });
    let reply = call(&json!({ "type": "write_table", "table": table, "format": "xlsx", "name": "out" }), b"");
    let Reply::File(file) = serde_json::from_value(reply).unwrap() else { panic!("no file") };
    let reply = call(&json!({ "type": "read_rows", "name": file.name, "header_row": 1 }), &file.bytes);
    assert_eq!((&reply["type"], &reply["rows"][0]["cells"][0]["text"]), (&json!("sheet"), &json!("007")));
    let Reply::Sheet(sheet) = serde_json::from_value(reply).unwrap() else { panic!("no sheet") };
    assert_eq!(sheet.header, ["a"]);
}

#[test]
fn errors_are_replies_with_a_code() {
    let message = "The file is empty. Download or attach it again.";
    assert_eq!(call(&json!({ "type": "read" }), b""), json!({ "type": "error", "code": "empty", "message": message }));
    assert_eq!(call(&json!({ "type": "shred" }), b"")["code"], "bad_request");
}

fn pieces(pieces: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces.split('~').collect::<Vec<_>>()), 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #[test]
    fn any_delimited_text_gives_an_even_table_or_an_error(text in pieces(",~;~\t~\"~\n~\n~1~.~é~ ~sep=~\u{FEFF}~:")) {
        if let Ok(table) = read_table(&text) {
            prop_assert!(table.rows.iter().all(|row| row.len() == table.header.len()));
        }
    }

    #[test]
    fn any_markup_keeps_its_last_word(
        html in pieces("<table>~<tr>~<td>~<td rowspan=3>~<th colspan=0>~<td colspan=3>~</table>~<ol>~<li>~<pre>~<h1>~é ~<br>")
    ) {
        let text = read(format!("<html>{html} end")).unwrap().text();
        prop_assert!(text.contains("end"));
    }

    #[test]
    fn any_drawing_gives_a_page(
        content in pieces("BT ~q ~Q ~/F 10 Tf ~/F 0 Tf ~/F -9 Tf ~(ab c-) Tj ~(1:) ' ~90 0 Td ~-90 -12 Td ~9 TL ~\
            1 0 0 1 50 700 Tm ~0 1 1 0 9 9 cm ~0 Tz ~/A <</ActualText (x)>> BDC ~EMC ")
    ) {
        prop_assert_eq!(read(Pdf::of(&[&content]).bytes()).unwrap().sections.len(), 1);
    }

    #[test]
    fn a_damaged_file_is_read_or_called_damaged(is_pdf: bool, changes: Vec<(Index, u8)>) {
        let workbook = || xlsx("", &[(r#"name="A""#, &sheet(&["a|b", "1#1|0#2"], &["A1:B1"]))]);
        let mut bytes = if is_pdf { Pdf::of(&[&at(50, 0, "Text")]).bytes() } else { workbook() };
        for (place, byte) in changes.into_iter().take(4) {
            *place.get_mut(&mut bytes[5..]) = byte;
        }
        if let Err(error) = read(bytes) {
            prop_assert!(["damaged", "unsupported", "encrypted", "inflates_too_far"].contains(&error.code()), "{error}");
        }
    }

    #[test]
    fn a_safe_name_is_one_plain_part(suggested in "(\\PC|[./\\\\ \n]){0,300}") {
        let name = safe_file_name(&suggested, None);
        prop_assert!((1..=255).contains(&name.len()) && !name.contains(['/', '\\', '\n', ':']));
        prop_assert!(!name.starts_with(['.', ' ']) && !name.ends_with(['.', ' ']));
    }
}
