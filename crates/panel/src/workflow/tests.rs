//! Workflows, written as their files are, against what the Library says of them.

use super::outline::{Line, approved_steps, fresh_values, outline, repairs};
use super::table::Choice;
use super::{parameters, table};
use protocol::journal::Attachment;
use protocol::rows::RowChoices;
use protocol::workflow::{ParameterValues, Workflow};
use serde_json::{Value, json};

const SITE: &str = "https://a.test";

fn workflow(parameters: Value, steps: Value) -> Workflow {
    let file = json!({ "version": 2, "name": "A", "start": SITE, "parameters": parameters, "steps": steps });
    serde_json::from_value(file).unwrap()
}

fn click(name: &str) -> Value {
    json!({ "tool": "click_ax", "target": { "role": "button", "name": name }, "site": SITE })
}

fn values(pairs: &[(&str, &str)]) -> ParameterValues {
    pairs.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect()
}

fn indented(lines: &[Line], indent: &str) -> Vec<String> {
    let line = |line: &Line| {
        let inner = [(&line.within, "  "), (&line.otherwise, "  else ")];
        let inner = inner.map(|(lines, more)| indented(lines, &format!("{indent}{more}")));
        [vec![format!("{indent}{} {}", line.number, line.text)], inner.concat()].concat()
    };
    lines.iter().flat_map(line).collect()
}

#[test]
fn every_kind_of_step_is_a_sentence_with_the_number_that_errors_give_it() {
    let mut send = click("Send");
    send["effects"] = json!(["disclose"]);
    let steps = json!([
        { "sign_in": [click("Log in")] },
        { "read": "rate", "from": { "label": "Rate", "text": "{#}", "row": "EUR" }, "site": SITE },
        { "read_table": "boats", "columns": { "boat": "Boat" }, "site": SITE, "pages": 2 },
        { "for_each": "boats", "steps": [{ "if": { "text": "Free" }, "steps": [send], "else": [click("Back")] }] },
        { "keep": "bill" },
        { "ask": "code", "question": "Which code?" },
        { "model": "note", "prompt": "Thank them", "page": true },
    ]);
    let workflow = workflow(json!([]), steps);
    let expected = [
        "1 Sign in, if the site asks for that:",
        "  2 Click “Log in”",
        "3 Read rate on a.test, next to “Rate”, “EUR”",
        "4 Read the list boats from a table on a.test: Boat · at most 2 pages",
        "5 For each item of boats:",
        "  6 If the page shows “Free”:",
        "    7 Click “Send” · a.test · gives it a value from another site",
        "    else 8 Click “Back”",
        "9 Keep the download as bill",
        "10 Ask you for code: “Which code?”",
        "11 Have the model read the page and write note: “Thank them”",
    ];
    assert_eq!(indented(&outline(&workflow), ""), expected);
    assert_eq!(approved_steps(&workflow), ["Click “Send” · a.test · gives it a value from another site"]);
    assert_eq!(fresh_values(&workflow).len(), 4);
}

#[test]
fn a_repair_shows_what_is_new_and_what_has_become_optional() {
    let within_loop = |steps: Value| workflow(json!([]), json!([{ "for_each": "boats", "steps": steps }]));
    let mut optional = click("Agree");
    optional["optional"] = json!(true);
    let before = within_loop(json!([click("Agree"), click("Next"), click("Finish")]));
    let after = within_loop(json!([optional, click("Next"), click("Next")]));
    assert_eq!(repairs(&before, &after), ["No longer needed every time: Click “Agree”", "Click “Next”"]);
}

#[test]
fn only_changed_values_are_sent_and_an_example_is_never_one() {
    let all = json!([
        { "name": "name", "default": "Ada" },
        { "name": "city", "default": "Lyon" },
        { "name": "note", "example": "Hello" },
        { "name": "sku", "list": "lines", "values": ["A", "B"] },
        { "name": "count", "list": "lines", "values": ["1", "2"] },
    ]);
    let all = workflow(all, json!([])).parameters;
    let missing = |given| parameters::missing(&all, &given).iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    assert_eq!(
        all.iter().map(|it| parameters::shown(it, &values(&[]))).collect::<Vec<_>>(),
        ["Ada", "Lyon", "", "", ""]
    );
    let typed = values(&[("name", "Ada"), ("city", ""), ("note", " "), ("sku", ""), ("renamed", "x")]);
    assert_eq!(parameters::changed(&all, &typed), values(&[("city", "")]));
    assert_eq!(missing(values(&[])), ["note"]);
    assert_eq!(missing(values(&[("note", "Hi"), ("sku", "C")])), ["count"]);
}

#[test]
fn a_later_answer_replaces_those_that_it_contradicts() {
    let plan = Choice::Column { parameter: "plan".into(), column: Some("Tier".into()) };
    let made = [Choice::IgnoreColumn("Tier".into()), plan, Choice::Skip(4), Choice::Include(4)];
    let mut choices = RowChoices::default();
    made.iter().for_each(|choice| choice.clone().apply(&mut choices));
    assert_eq!(made.map(|choice| choice.is_made(&choices)), [false, true, false, true]);
    Choice::Sheet("May".into()).apply(&mut choices);
    assert_eq!(choices, RowChoices { sheet: Some("May".into()), ..RowChoices::default() });
}

#[test]
fn an_attached_table_supplies_the_rows_unless_it_is_to_be_uploaded() {
    let files = ["a.pdf", "People.csv"].map(|name| Attachment { name: name.into(), ..Attachment::default() });
    let is_rows = |file: &str, given: &[(&str, &str)]| {
        let steps = json!([{ "tool": "upload_file", "arguments": { "file": file } }]);
        table::among(&files, &workflow(json!([{ "name": "cv" }]), steps), &values(given), true).is_some()
    };
    assert!(is_rows("{{cv}}", &[]));
    assert!(!is_rows("{{cv}}", &[("cv", "people.csv")]) && !is_rows("people.csv", &[]) && !is_rows("latest", &[]));
}
