//! The documentation of a workflow's file agrees with the code that reads it.

use protocol::workflow::Workflow;
use serde_json::Value;

#[test]
fn the_json_schema_is_current() {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/workflow.schema.json");
    let schema = format!("{:#}\n", schemars::schema_for!(Workflow).as_value());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &schema).unwrap();
    }
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert!(parse(&std::fs::read_to_string(path).unwrap()) == parse(&schema), "run it again with UPDATE_DOCS=1");
}

#[test]
fn the_manuals_example_can_be_imported() {
    let manual = include_str!("../../../docs/workflow-format.md");
    let example = manual.split("```").nth(1).unwrap().strip_prefix("json").unwrap();
    let workflow = workflows::read(example.as_bytes()).unwrap();
    assert_eq!(serde_json::to_value(workflow).unwrap(), serde_json::from_str::<Value>(example).unwrap());
}
