//! Computes the numbers of a Word document's lists and clauses. The file stores only their format.

use super::xml::Element;
use std::collections::BTreeMap;

const LEVELS: usize = 9;

pub struct Numbering<'a> {
    /// Each list's own settings, and the definition that it shares with others.
    lists: BTreeMap<&'a str, (&'a Element, &'a Element)>,
    counts: BTreeMap<&'a str, [u32; LEVELS]>,
}

impl<'a> Numbering<'a> {
    pub fn new(part: &'a Element) -> Self {
        let shared: BTreeMap<_, _> = part.all("abstractNum").map(|it| (it.attribute("abstractNumId"), it)).collect();
        let list =
            |own: &'a Element| Some((own.attribute("numId")?, (own, *shared.get(&own.value(&["abstractNumId"]))?)));
        Self { lists: part.all("num").filter_map(list).collect(), counts: BTreeMap::new() }
    }

    /// Counts one more item, and returns its label, such as `2.1` or `(b)`.
    pub fn next(&mut self, list: &str, level: usize) -> Option<String> {
        let (list, (own, shared)) = self.lists.get_key_value(list)?;
        let at = |parent: &'a Element, name: &'a str, level: usize| {
            parent.all(name).find(|it| it.attribute("ilvl").and_then(|it| it.parse().ok()) == Some(level))
        };
        let counts = self.counts.entry(list).or_default();
        *counts.get_mut(level)? += 1;
        counts[level + 1..].fill(0);
        let definition = at(shared, "lvl", level)?;
        if definition.value(&["numFmt"]) == Some("bullet") {
            return Some("-".into());
        }
        let mut label = definition.value(&["lvlText"])?.to_owned();
        for (level, count) in counts.iter().enumerate().take(level + 1) {
            let setting = |name| at(shared, "lvl", level)?.value(&[name]);
            let start = at(own, "lvlOverride", level).and_then(|it| it.value(&["startOverride"])).or(setting("start"));
            let number =
                start.and_then(|start| start.parse().ok()).unwrap_or(1_u32).saturating_add(count.saturating_sub(1));
            label = label
                .replace(&format!("%{}", level + 1), &format_number(number, setting("numFmt").unwrap_or_default()));
        }
        Some(label).filter(|label| !label.is_empty())
    }
}

pub fn format_number(number: u32, format: &str) -> String {
    let text = match (format, number) {
        ("lowerLetter" | "upperLetter", 1..=26) => char::from(b'a' + number as u8 - 1).to_string(),
        ("lowerRoman" | "upperRoman", 1..40) => {
            let units = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
            "x".repeat(number as usize / 10) + units[number as usize % 10]
        }
        _ => number.to_string(),
    };
    if format.starts_with("upper") { text.to_uppercase() } else { text }
}
