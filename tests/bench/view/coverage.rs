//! How much of what the browser itself reports is in a view.

use std::collections::HashMap;
use tests::Control;
use tests::prelude::*;

/// The roles that Chrome's accessibility tree gives to what can be operated.
const CONTROL_ROLES: [&str; 22] = [
    "link",
    "button",
    "textbox",
    "searchbox",
    "checkbox",
    "radio",
    "combobox",
    "listbox",
    "option",
    "slider",
    "spinbutton",
    "switch",
    "tab",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
    "treeitem",
    "DisclosureTriangle",
    "ColorWell",
    "Date",
    "DateTime",
    "InputTime",
];

#[derive(Clone, Default)]
pub struct Recall {
    pub wanted: usize,
    pub missing: Vec<String>,
}

impl Recall {
    /// Each item of `found` can match only one of `wanted`.
    pub fn of(wanted: impl Iterator<Item = String>, found: impl Iterator<Item = String>) -> Self {
        let mut counts: HashMap<String, usize> = HashMap::new();
        found.for_each(|item| *counts.entry(item).or_default() += 1);
        let mut share = Self::default();
        for item in wanted {
            share.wanted += 1;
            match counts.get_mut(&item) {
                Some(count @ 1..) => *count -= 1,
                _ => share.missing.push(item),
            }
        }
        share
    }

    pub fn sum<'a>(shares: impl Iterator<Item = &'a Self>) -> Self {
        shares.fold(Self::default(), |sum, share| Self {
            wanted: sum.wanted + share.wanted,
            missing: [sum.missing, share.missing.clone()].concat(),
        })
    }

    pub fn percent(&self) -> f64 {
        100.0 - 100.0 * self.missing.len() as f64 / self.wanted.max(1) as f64
    }
}

pub struct Coverage {
    /// By name, with icon fonts' private characters left out of both sides.
    pub controls: Recall,
    /// By name, with those characters as Chrome gives them.
    pub exact_controls: Recall,
    pub words: Recall,
}

pub async fn measure(tab: &Tab, view: &str) -> Result<Coverage> {
    let tree = tab.cdp("Accessibility.getFullAXTree", json!({})).await?;
    let nodes = tree["nodes"].as_array().context("Chrome gave no accessibility tree")?.iter();
    let is_control =
        |node: &&Value| node["ignored"] != true && CONTROL_ROLES.iter().any(|role| node["role"]["value"] == *role);
    let names: Vec<_> = nodes.filter(is_control).filter_map(|node| node["name"]["value"].as_str()).collect();
    let shown = shown_names(view);
    let compare = |tidy: fn(&str) -> String| {
        Recall::of(
            names.iter().map(|name| tidy(name)).filter(|name| !name.is_empty()),
            shown.iter().map(|name| tidy(name)),
        )
    };
    let text = tab.eval("return document.body.innerText").await?;
    // In a quoted value, a line break is two characters that would join the next word.
    let words = Recall::of(words(text.as_str().unwrap_or_default()), words(&view.replace("\\n", " ")));
    Ok(Coverage { controls: compare(without_icons), exact_controls: compare(single_spaced), words })
}

/// The names of a view's controls, and of the options that it lists.
fn shown_names(view: &str) -> Vec<String> {
    let mut names: Vec<_> = Control::all_in(view).into_iter().map(|control| control.name).collect();
    for mut rest in view.split(" options=").skip(1) {
        loop {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            names.extend(strings.next().and_then(Result::ok));
            let Some(next) = rest[strings.byte_offset()..].strip_prefix(',') else { break };
            rest = next;
        }
    }
    names
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn without_icons(text: &str) -> String {
    single_spaced(&text.replace(|character| ('\u{e000}'..='\u{f8ff}').contains(&character), ""))
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}
