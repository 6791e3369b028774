//! `docs/tools.md` is written from the tools' declarations.

use tools::{AnyTool, Registry, Requirement};

const HEAD: &str = "# Tools

Ask mode offers its tools on every tier. Act mode offers those of the model's tier and below. [Dev mode](dev-mode.md)
needs Mid or Full, and adds those marked for it. A `ref` is a control's
number or its name. Arguments are coerced by their schema, so `\"12\"` and `12` are the same. A `?` marks an optional one.
[The gate](security.md#the-gate) judges a call by its effects.

This page is generated: `UPDATE_DOCS=1 cargo test -p tools --test tool_reference` rewrites it.

| Tool | Arguments | In Ask | From tier | Effects | What the model is told |
|---|---|---|---|---|---|
";

fn row(tool: &dyn AnyTool) -> String {
    let (spec, schema) = (tool.declaration(), tool.schema());
    let (description, schema) = (schema.description, schema.parameters);
    let argument = |(name, property): (&String, &serde_json::Value)| {
        let required = schema["required"].as_array().is_some_and(|required| required.iter().any(|it| it == name));
        let choices: Vec<_> = property["enum"].as_array().into_iter().flatten().filter_map(|it| it.as_str()).collect();
        let choices = if choices.is_empty() { String::new() } else { format!(" ({})", choices.join(", ")) };
        format!("`{name}{}`{choices}", if required { "" } else { "?" })
    };
    let arguments: Vec<_> = schema["properties"].as_object().into_iter().flatten().map(argument).collect();
    let effects: Vec<_> = spec.effects.iter().map(|effect| format!("{effect:?}").to_lowercase()).collect();
    let needs = match spec.requires {
        Some(Requirement::Dev) => ", Dev only".to_owned(),
        need => need.map(|need| format!(", with {need:?}").to_lowercase()).unwrap_or_default(),
    };
    format!(
        "| `{}` | {} | {} | {:?}{} | {} | {} |\n",
        spec.name,
        arguments.join(", "),
        if spec.in_ask { "yes" } else { "" },
        spec.tier,
        needs + if spec.for_dev { ", and Dev" } else { "" },
        effects.join(", "),
        description.replace('|', "\\|"),
    )
}

#[test]
fn the_tool_reference_is_current() {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/tools.md");
    let page = HEAD.to_owned() + &Registry::built_in().all().map(|tool| row(&**tool)).collect::<String>();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap().replace('\r', ""), page, "run it again with UPDATE_DOCS=1");
}
