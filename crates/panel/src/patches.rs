//! A page's patches, as the panel lists them and as a style sheet.

use crate::wording::one_line;
use protocol::dev::{AttributeChange, Patch, PatchChange};
use words::t;

/// One short line for a patch.
pub fn title(patch: &Patch) -> String {
    match &patch.change {
        PatchChange::Sheet { css } => one_line(css),
        PatchChange::Element { selector, .. } => one_line(selector),
    }
}

/// All that a patch did.
pub fn details(patch: &Patch) -> String {
    match &patch.change {
        PatchChange::Sheet { css } => css.trim().to_owned(),
        PatchChange::Element { attributes, .. } => attributes.iter().map(difference).collect::<Vec<_>>().join("\n"),
    }
}

fn difference(AttributeChange { name, before, after }: &AttributeChange) -> String {
    let line = |(sign, value): (char, &Option<String>)| Some(format!("{sign} {name}=\"{}\"", value.as_ref()?));
    [('-', before), ('+', after)].into_iter().filter_map(line).collect::<Vec<_>>().join("\n")
}

/// The patches as a style sheet. Changes that CSS cannot express, such as to a class, are written as comments.
pub fn as_css(patches: &[Patch]) -> String {
    let mut blocks = Vec::new();
    for patch in patches {
        let PatchChange::Element { selector, declarations, attributes } = &patch.change else {
            blocks.push(details(patch));
            continue;
        };
        if !declarations.is_empty() {
            blocks.push(format!("{selector} {{\n  {}\n}}", declarations.join("\n  ")));
        }
        // An inline style that was there may have lost a property, which no rule undoes.
        let in_markup = attributes.iter().filter(|it| it.name != "style" || it.before.is_some());
        let lines: Vec<_> = in_markup.map(difference).collect();
        if !lines.is_empty() {
            let comment = format!("{}\n{}", t!("patch-in-markup", selector = selector), lines.join("\n"));
            blocks.push(format!("/* {} */", comment.replace("*/", "* /")));
        }
    }
    blocks.join("\n\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patches_become_rules_in_order_and_markup_stays_in_its_comment() {
        let attribute = |name: &str, before: Option<&str>, after: &str| AttributeChange {
            name: name.into(),
            before: before.map(Into::into),
            after: Some(after.into()),
        };
        let changes = [
            PatchChange::Sheet { css: " a { top: 0 }\n".into() },
            PatchChange::Element {
                selector: "p#x".into(),
                declarations: vec!["top: 1px;".into(), "left: 0;".into()],
                attributes: vec![attribute("class", Some("*/ b {}"), "c"), attribute("style", None, "top: 1px")],
            },
        ];
        let expected = "a { top: 0 }\n\np#x {\n  top: 1px;\n  left: 0;\n}\n\n\
            /* In the markup of p#x:\n- class=\"* / b {}\"\n+ class=\"c\" */\n";
        assert_eq!(as_css(&changes.map(|change| Patch { id: String::new(), change })), expected);
    }
}
