//! Texts as lists of words, and how much of one is in another.

use crate::view::coverage::Recall;
use anyhow::Result;
use regex::{Captures, Regex};

pub struct Comparison {
    pub words: Recall,
    /// Neighbouring words, which tell whether the order is kept.
    pairs: Recall,
    found: usize,
}

impl Comparison {
    pub fn new(expected: &[String], found: &[String]) -> Self {
        let pairs = |words: &[String]| words.windows(2).map(|pair| pair.join(" ")).collect::<Vec<_>>().into_iter();
        Self {
            words: Recall::of(expected.iter().cloned(), found.iter().cloned()),
            pairs: Recall::of(pairs(expected), pairs(found)),
            found: found.len(),
        }
    }

    pub fn sum(all: &[Self]) -> Self {
        Self {
            words: Recall::sum(all.iter().map(|it| &it.words)),
            pairs: Recall::sum(all.iter().map(|it| &it.pairs)),
            found: all.iter().map(|it| it.found).sum(),
        }
    }

    pub fn print(&self, name: &str) {
        let Self { words, pairs, found } = self;
        let length = *found as f64 / words.wanted as f64;
        println!("| {name} | {} | {:.2}% | {:.1}% | {length:.2}× |", words.wanted, words.percent(), pairs.percent());
    }
}

/// Runs of letters and digits, in lower case. Chinese and Japanese have no spaces, so each character counts as one.
pub fn of(text: &str) -> Vec<String> {
    let stands_alone = |character| matches!(character, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}');
    let spaced = text.chars().flat_map(|character| {
        let space = stands_alone(character).then_some(' ');
        [space, Some(character), space].into_iter().flatten()
    });
    let spaced = spaced.collect::<String>().to_lowercase();
    spaced
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// Without the addresses and pictures' descriptions, which could stand in for words that are missing.
pub fn of_markdown(markdown: &str) -> Result<Vec<String>> {
    let text = Regex::new(r"\[image: [^\]]*\]|<br>")?.replace_all(markdown, " ");
    Ok(of(&Regex::new(r"\[|\]\([^\s)]*\)")?.replace_all(&text, "")))
}

/// By patterns, so that the expectation does not pass through the parser under test.
pub fn of_html(html: &str) -> Result<Vec<String>> {
    let attributes = r#"(?:"[^"]*"|[^">])*>"#;
    let inline = "a|abbr|b|cite|code|em|font|i|kbd|mark|q|s|samp|small|span|strong|sub|sup|time|tt|u|var|wbr";
    let text = Regex::new(&format!(r"</?(?:{inline})\b{attributes}"))?.replace_all(html, "");
    let text = Regex::new(&format!("(?s)<!--.*?-->|</?[a-zA-Z]{attributes}"))?.replace_all(&text, " ");
    let character = |entity: &Captures| {
        let hex = entity.get(1).and_then(|digits| u32::from_str_radix(digits.as_str(), 16).ok());
        let code = hex.or_else(|| entity.get(2)?.as_str().parse().ok());
        code.and_then(char::from_u32).unwrap_or(' ').to_string()
    };
    Ok(of(&Regex::new(r"&(?:#x([0-9a-fA-F]+)|#([0-9]+)|[a-zA-Z]+);")?.replace_all(&text, character)))
}
