//! What an OpenDocument file's styles say about meaning: what is hidden, and how items are numbered.

use crate::office::numbering::format_number;
use crate::office::xml::Element;
use std::collections::BTreeMap;

/// Ends a circle of styles that inherit from each other.
const MAX_ANCESTORS: usize = 10;

pub struct Styles<'a> {
    named: BTreeMap<&'a str, &'a Element>,
    lists: BTreeMap<&'a str, &'a Element>,
    /// The numbering of headings.
    pub outline: Option<&'a Element>,
}

impl<'a> Styles<'a> {
    /// A later part's style replaces an earlier one of the same name.
    pub fn new(parts: [&'a Element; 2]) -> Self {
        let groups = || parts.into_iter().flat_map(|part| part.all("styles").chain(part.all("automatic-styles")));
        let all = |kind| groups().flat_map(move |group| group.all(kind));
        let by_name = |kind| all(kind).filter_map(|style| Some((style.attribute("name")?, style))).collect();
        Self { named: by_name("style"), lists: by_name("list-style"), outline: all("outline-style").next() }
    }

    /// The element's style, and those that it inherits from.
    pub fn of(&self, element: &Element) -> impl Iterator<Item = &'a Element> {
        let named = |name: Option<&str>| self.named.get(name?).copied();
        let own = named(element.attribute("style-name"));
        std::iter::successors(own, move |style| named(style.attribute("parent-style-name"))).take(MAX_ANCESTORS)
    }

    pub fn property(&self, element: &Element, group: &str, name: &str) -> Option<&'a str> {
        self.of(element).find_map(|style| style.at(&[group])?.attribute(name))
    }

    pub fn of_list(&self, list: &Element) -> Option<&'a Element> {
        self.lists.get(list.attribute("style-name")?).copied()
    }
}

/// The current item's number on each level of a list.
#[derive(Clone, Default)]
pub struct Counter(Vec<usize>);

impl Counter {
    /// Counts an item on a level from 0, and returns its label, such as `2.1`, `(b)` or `-`. It may be empty.
    pub fn next(&mut self, style: Option<&Element>, level: usize, start: Option<usize>) -> String {
        let definition = |level: usize| style?.children.iter().find(|it| it.number("level") == Some(level + 1));
        let first = |level| definition(level).and_then(|it| it.number("start-value")).unwrap_or(1);
        let number = start.or(self.0.get(level).map(|last| last.saturating_add(1))).unwrap_or(first(level));
        self.0.truncate(level);
        self.0.extend((self.0.len()..level).map(first).chain([number]));
        let Some(own) = definition(level).filter(|it| it.attribute("num-format").is_some()) else { return "-".into() };
        let written = |level: usize| {
            let format = match definition(level)?.attribute("num-format")? {
                "" => return None,
                "a" => "lowerLetter",
                "A" => "upperLetter",
                "i" => "lowerRoman",
                "I" => "upperRoman",
                _ => "decimal",
            };
            Some(format_number(self.0[level].try_into().ok()?, format))
        };
        let shown = own.number("display-levels").unwrap_or(1);
        let numbers: Vec<_> = ((level + 1).saturating_sub(shown)..=level).filter_map(written).collect();
        let affix = |name| own.attribute(name).unwrap_or_default();
        format!("{}{}{}", affix("num-prefix"), numbers.join("."), affix("num-suffix")).trim().to_owned()
    }
}
