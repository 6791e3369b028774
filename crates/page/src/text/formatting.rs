//! A field's text with its formatting, and how a model reads those.

use super::passage::BLANK;
use protocol::text::FieldText;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// About how much of the text is quoted on each side of a passage.
const CONTEXT_CHARS: usize = 30;

/// The kinds of formatting that results name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Heading,
    Item,
    Link,
    Bold,
    Italic,
    Struck,
    Code,
    Quote,
    Table,
    Rule,
    Picture,
}

impl Format {
    fn of(tag: &str) -> Option<Self> {
        Some(match tag {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Self::Heading,
            "ul" | "ol" => Self::Item,
            "a" => Self::Link,
            "strong" => Self::Bold,
            "em" => Self::Italic,
            "s" | "del" | "strike" => Self::Struck,
            "hr" => Self::Rule,
            "code" | "pre" => Self::Code,
            "blockquote" => Self::Quote,
            "table" => Self::Table,
            "img" | "video" | "iframe" => Self::Picture,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Heading => "heading",
            Self::Item => "list item",
            Self::Link => "link",
            Self::Bold => "bold passage",
            Self::Italic => "italic passage",
            Self::Struck => "struck passage",
            Self::Rule => "horizontal rule",
            Self::Code => "code passage",
            Self::Quote => "quotation",
            Self::Table => "table",
            Self::Picture => "picture",
        }
    }
}

/// As in `1 heading, 2 links`.
pub fn count_formats(counts: &BTreeMap<Format, usize>) -> String {
    let counted =
        |(format, count): (&Format, &usize)| format!("{count} {}{}", format.name(), if *count == 1 { "" } else { "s" });
    counts.iter().map(counted).collect::<Vec<_>>().join(", ")
}

/// How many of each kind there are more of in `wanted` than in `held`.
pub fn missing_formats(mut wanted: BTreeMap<Format, usize>, held: &BTreeMap<Format, usize>) -> BTreeMap<Format, usize> {
    wanted.retain(|format, count| {
        *count = count.saturating_sub(held.get(format).copied().unwrap_or_default());
        *count > 0
    });
    wanted
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Element {
    tag: String,
    bytes: Range<usize>,
    address: String,
}

/// Its offsets are in bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeldText {
    pub text: String,
    pub is_secret: bool,
    /// It is one block of a block editor.
    pub is_block: bool,
    elements: Vec<Element>,
    /// The text with its secrets blanked, if it has any.
    blanked: Option<String>,
}

impl From<FieldText> for HeldText {
    fn from(FieldText { text, elements, is_secret, is_block }: FieldText) -> Self {
        let mut starts = Vec::new();
        if !elements.is_empty() {
            starts.extend(text.char_indices().flat_map(|(at, it)| std::iter::repeat_n(at, it.len_utf16())));
        }
        let byte = |offset: u32| starts.get(offset as usize).copied().unwrap_or(text.len());
        let elements = elements.into_iter().map(|element| {
            let bytes = byte(element.start)..byte(element.end.max(element.start));
            Element { tag: element.tag, bytes, address: element.address }
        });
        Self { elements: elements.collect(), text, is_secret, is_block, blanked: None }
    }
}

impl HeldText {
    pub fn plain(text: String, is_secret: bool) -> Self {
        Self { text, is_secret, ..Self::default() }
    }

    /// No passage will take in these bytes. Whether one is found would spell them out, letter by letter.
    pub fn keep_from_search(&mut self, secrets: &[Range<usize>]) {
        for secret in secrets {
            let blanked = self.blanked.get_or_insert_with(|| self.text.clone());
            blanked.replace_range(secret.clone(), &BLANK.to_string().repeat(secret.len()));
        }
    }

    /// The text to look for a passage in. Its offsets are those of the text itself.
    pub fn searchable(&self) -> &str {
        self.blanked.as_ref().unwrap_or(&self.text)
    }

    /// An offset as the content script counts it.
    pub fn utf16_offset(&self, byte: usize) -> u32 {
        self.text.get(..byte).unwrap_or_default().encode_utf16().count() as u32
    }

    /// Where an element begins or ends, in order.
    pub fn edges(&self) -> Vec<usize> {
        let mut edges: Vec<_> = self.elements.iter().flat_map(|it| [it.bytes.start, it.bytes.end]).collect();
        edges.sort_unstable();
        edges
    }

    /// Whether these bytes are within a link, and reach its start or its end.
    pub fn is_at_end_of_link(&self, bytes: &Range<usize>) -> bool {
        self.elements.iter().filter(|element| element.tag == "a").any(|Element { bytes: link, .. }| {
            link.start <= bytes.start && bytes.end <= link.end && (link.start == bytes.start || link.end == bytes.end)
        })
    }

    /// Whether their line has words before these bytes, and after them.
    pub fn words_around(&self, bytes: &Range<usize>) -> [bool; 2] {
        let (before, after) = (&self.text[..bytes.start], &self.text[bytes.end..]);
        [before.rsplit('\n').next(), after.lines().next()].map(|line| !line.unwrap_or_default().trim().is_empty())
    }

    /// What has taken the place of these bytes of `old`, if the rest is unchanged. Editors drop or harden the spaces at
    /// the ends of a line, so those on either side do not count.
    pub fn between(&self, old: &Self, bytes: &Range<usize>) -> Option<Range<usize>> {
        const SPACES: [char; 2] = [' ', '\u{a0}'];
        let rest = self.text.strip_prefix(old.text[..bytes.start].trim_end_matches(SPACES))?.trim_start_matches(SPACES);
        let new = rest.strip_suffix(old.text[bytes.end..].trim_start_matches(SPACES))?.trim_end_matches(SPACES);
        let start = self.text.len() - rest.len();
        Some(start..start + new.len())
    }

    /// As [`Self::between`], without the line breaks at its ends. `None` if nothing else is there.
    pub fn lines_between(&self, old: &Self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let new = self.between(old, bytes)?;
        let start = new.end - self.text[new.clone()].trim_start().len();
        Some(start..start + self.text[start..new.end].trim_end().len()).filter(|lines| !lines.is_empty())
    }

    /// The tags of the elements of these kinds that hold an offset, the outermost first.
    fn tags_at(&self, offset: usize, kinds: &[Format]) -> impl Iterator<Item = &str> {
        // A block's bytes end with its last line break, or just before it.
        let holds = move |Element { bytes, .. }: &Element| {
            bytes.contains(&offset) || (offset == bytes.end && !self.text[bytes.clone()].ends_with('\n'))
        };
        let is_wanted = |element: &Element| Format::of(&element.tag).is_some_and(|format| kinds.contains(&format));
        self.elements.iter().filter(move |it| is_wanted(it) && holds(it)).map(|it| &*it.tag)
    }

    /// `ul` or `ol` for each list that holds an offset, the outermost first.
    pub fn lists_at(&self, offset: usize) -> impl Iterator<Item = &str> {
        self.tags_at(offset, &[Format::Item])
    }

    /// Whether two offsets are in items of one kind and depth.
    pub fn is_in_one_list(&self, first: usize, second: usize) -> bool {
        self.lists_at(first).next().is_some() && self.lists_at(first).eq(self.lists_at(second))
    }

    /// The tag of the heading or the list that an offset is in.
    pub fn block_at(&self, offset: usize) -> Option<&str> {
        self.tags_at(offset, &[Format::Item, Format::Heading]).last()
    }

    /// The formatted elements. Editors nest two of a kind, and keep empty ones to hold the caret.
    fn formatted(&self) -> impl Iterator<Item = (Format, &Element)> {
        let mut ends = BTreeMap::new();
        self.elements.iter().filter_map(move |element| {
            let format = Format::of(&element.tag)?;
            let is_inline =
                matches!(format, Format::Link | Format::Bold | Format::Italic | Format::Struck | Format::Code);
            if is_inline {
                let is_nested = ends.get(&format).is_some_and(|end| element.bytes.start < *end);
                if is_nested || super::fold(&self.text[element.bytes.clone()]).trim().is_empty() {
                    return None;
                }
                ends.insert(format, element.bytes.end);
            }
            // A picture with no address only holds the caret.
            Some((format, element)).filter(|_| format != Format::Picture || !element.address.is_empty())
        })
    }

    pub fn formats(&self) -> BTreeMap<Format, usize> {
        self.formats_in(&(0..self.text.len()))
    }

    /// Those that touch these bytes.
    pub fn formats_in(&self, bytes: &Range<usize>) -> BTreeMap<Format, usize> {
        let mut counts = BTreeMap::new();
        for (format, _) in self.formatted().filter(|(_, it)| it.bytes.start <= bytes.end && bytes.start <= it.bytes.end)
        {
            *counts.entry(format).or_default() += 1;
        }
        counts
    }

    /// These bytes with a few whole words on each side, on one line.
    pub fn excerpt(&self, bytes: &Range<usize>) -> String {
        let (start, end) = (self.text.floor_char_boundary(bytes.start), self.text.ceil_char_boundary(bytes.end));
        let is_past = |(count, (_, character)): &(usize, (usize, char))| {
            *count >= CONTEXT_CHARS * 2 || (*count >= CONTEXT_CHARS && character.is_whitespace())
        };
        let before = self.text[..start].char_indices().rev().enumerate().find(is_past);
        let after = self.text[end..].char_indices().enumerate().find(is_past);
        let from = before.map_or(0, |(_, (at, character))| at + character.len_utf8());
        let to = after.map_or(self.text.len(), |(_, (at, _))| end + at);
        self.with_markup(from..to, Blocks::Bare).trim().to_owned()
    }

    /// All of it, such that writing it back as Markdown gives the same. Text with no formatting stays as it is.
    pub fn markdown(&self) -> String {
        let text = match self.formatted().next() {
            Some(_) => &self.with_markup(0..self.text.len(), Blocks::Marked),
            None => &self.text,
        };
        text.trim_end_matches('\n').to_owned()
    }

    /// Where a block begins that an empty line must come before. Between two items none does.
    fn parted_blocks(&self) -> BTreeSet<usize> {
        let with_tags = |tags: &'static [&str]| self.elements.iter().filter(move |it| tags.contains(&it.tag.as_str()));
        let blocks = with_tags(&["p", "div", "ul", "ol", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6"]);
        let mut starts: BTreeSet<_> = blocks.map(|block| block.bytes.start).filter(|start| *start > 0).collect();
        let mut list_end = None;
        for item in with_tags(&["ul", "ol"]) {
            if list_end.is_some_and(|end| item.bytes.start <= end + 1) {
                starts.remove(&item.bytes.start);
            }
            list_end = list_end.max(Some(item.bytes.end));
        }
        starts
    }

    fn with_markup(&self, bytes: Range<usize>, blocks: Blocks) -> String {
        // For each offset, what closes there and what opens.
        let mut marks: BTreeMap<usize, (String, String)> = BTreeMap::new();
        let mut item_ends: Vec<usize> = Vec::new();
        for (format, element) in self.formatted() {
            let (start, end) = (element.bytes.start.max(bytes.start), element.bytes.end.min(bytes.end));
            item_ends.retain(|end| *end > element.bytes.start);
            let (open, close) = match format {
                Format::Picture if start == end => ("(picture)".to_owned(), String::new()),
                Format::Rule if start == end && blocks == Blocks::Marked => ("---\n\n".to_owned(), String::new()),
                _ if start >= end => continue,
                Format::Link => ("[".to_owned(), format!("]({})", element.address)),
                Format::Bold => ("**".to_owned(), "**".to_owned()),
                Format::Italic => ("*".to_owned(), "*".to_owned()),
                Format::Struck => ("~~".to_owned(), "~~".to_owned()),
                Format::Code if element.tag == "code" => ("`".to_owned(), "`".to_owned()),
                _ if blocks == Blocks::Bare => continue,
                Format::Heading => ("#".repeat(element.tag[1..].parse().unwrap_or(1)) + " ", String::new()),
                Format::Quote => ("> ".to_owned(), String::new()),
                Format::Item => {
                    item_ends.push(element.bytes.end);
                    let bullet = if element.tag == "ol" { "1. " } else { "- " };
                    ("    ".repeat(item_ends.len() - 1) + bullet, String::new())
                }
                _ => continue,
            };
            marks.entry(start).or_default().1.push_str(&open);
            marks.entry(end).or_default().0.insert_str(0, &close);
        }
        if blocks == Blocks::Marked {
            self.parted_blocks().into_iter().for_each(|start| marks.entry(start).or_default().0.push('\n'));
        }
        marks.entry(bytes.end).or_default();
        let (mut out, mut copied, mut in_code) = (String::new(), bytes.start, false);
        for (at, (close, open)) in marks {
            let text = &self.text[copied..at];
            out += &if blocks == Blocks::Marked && !in_code { escape(text, &out) } else { text.to_owned() };
            out.extend([&close, &open].map(String::as_str));
            (copied, in_code) = (at, open.ends_with('`') || (in_code && !close.contains('`')));
        }
        out
    }
}

/// Puts a backslash before each sign that Markdown would take for markup. `before` is what has been written so far.
fn escape(text: &str, before: &str) -> String {
    let (mut out, mut line_start) = (String::new(), 0);
    for (at, character) in text.char_indices() {
        let line = &text[line_start..at];
        let begins_line = line.len() < at || before.is_empty() || before.ends_with('\n');
        let (previous, next) = (line.chars().next_back(), text[at + character.len_utf8()..].chars().next());
        let is_markup = match character {
            '\\' | '*' | '`' | '<' | '~' => true,
            '_' => !previous.zip(next).is_some_and(|(a, b)| a.is_alphanumeric() && b.is_alphanumeric()),
            ']' => next == Some('('),
            '#' | '-' | '+' | '>' => begins_line && line.is_empty(),
            '.' | ')' => {
                begins_line && next == Some(' ') && !line.is_empty() && line.bytes().all(|it| it.is_ascii_digit())
            }
            _ => false,
        };
        out.extend(is_markup.then_some('\\'));
        out.push(character);
        line_start = if character == '\n' { at + 1 } else { line_start };
    }
    out
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Blocks {
    /// Headings, items and quotations begin with their signs.
    Marked,
    Bare,
}
