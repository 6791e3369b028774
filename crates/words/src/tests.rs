//! Every language has every message, and every message is used.

use crate::messages::source;
use crate::{decimal, duration, set_language, t};
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use protocol::settings::Language;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

fn add_variables(expression: &Expression<&str>, names: &mut BTreeSet<String>) {
    let (Expression::Inline(inline) | Expression::Select { selector: inline, .. }) = expression;
    if let InlineExpression::VariableReference { id } = inline {
        names.insert(id.name.to_owned());
    }
    if let Expression::Select { variants, .. } = expression {
        names.extend(variants.iter().flat_map(|variant| variables(&variant.value)));
    }
}

fn variables(pattern: &Pattern<&str>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for element in &pattern.elements {
        if let PatternElement::Placeable { expression } = element {
            add_variables(expression, &mut names);
        }
    }
    names
}

/// Each message and attribute, with its variables.
fn messages(language: Language) -> BTreeMap<String, BTreeSet<String>> {
    let mut all = BTreeMap::new();
    for entry in fluent_syntax::parser::parse(source(language)).map_err(|(_, errors)| errors).unwrap().body {
        let Entry::Message(message) = entry else { continue };
        let key = message.id.name;
        assert_eq!(all.insert(key.to_owned(), variables(&message.value.unwrap())), None, "{key} is defined twice");
        all.extend(message.attributes.iter().map(|it| (format!("{key}.{}", it.id.name), variables(&it.value))));
    }
    all
}

/// The keys that the source below `folder` gives to the macro.
fn used_keys(folder: &Path) -> BTreeSet<String> {
    let mut keys = BTreeSet::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("node_modules") {
            keys.extend(used_keys(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = std::fs::read_to_string(path).unwrap();
            for (start, call) in source.match_indices(concat!("t!", "(")) {
                let ends_another_name = source[..start].ends_with(char::is_alphanumeric);
                if let Some(rest) = source[start + call.len()..].trim_start().strip_prefix('"')
                    && !ends_another_name
                {
                    keys.extend(rest.split('"').next().map(str::to_owned));
                }
            }
        }
    }
    keys
}

#[test]
fn english_has_exactly_the_messages_in_use() {
    let defined: BTreeSet<_> =
        messages(Language::English).into_keys().filter(|key| !key.starts_with("tool-")).collect();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let used = &used_keys(&root.join("crates")) | &used_keys(&root.join("xtask"));
    assert_eq!(used.symmetric_difference(&defined).collect::<Vec<_>>(), Vec::<&String>::new());
}

#[test]
fn every_language_has_the_english_messages_with_their_variables() {
    let english: BTreeSet<_> = messages(Language::English).into_iter().collect();
    for language in Language::ALL {
        let translated = messages(language).into_iter().collect();
        assert_eq!(
            english.symmetric_difference(&translated).collect::<Vec<_>>(),
            Vec::<&(_, _)>::new(),
            "{language:?}"
        );
    }
}

#[test]
fn the_current_language_decides_words_and_figures() {
    let said = Language::ALL.map(|language| {
        set_language(language);
        (t!("settings"), decimal("2.5"))
    });
    assert_eq!(said, [("Settings", "2.5"), ("Paramètres", "2,5"), ("设置", "2.5")].map(|(a, b)| (a.into(), b.into())));
    set_language(Language::English);
    assert_eq!([999, 1_250, 61_000].map(duration), ["999 ms", "1.2 s", "1 min 1 s"]);
}
