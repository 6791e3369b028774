//! What a page says just before and after a listing's rows, which is where its pager and its total are.

use super::scan::{self, Scan, has_class_with};
use super::tables::is_table;
use crate::role;
use crate::tree::Node;
use protocol::capture::{Attribute, Flags};
use std::ops::Range;

/// How far from the rows to look, each way.
const MAX_TEXT_BYTES: usize = 500;
const MAX_NODES: usize = 1500;
/// A longer text is a sentence, which may have any number in it.
const MAX_LABEL_BYTES: usize = 100;

pub(super) struct WordsAround<'t> {
    /// The nodes that are shown, those after the rows first.
    pub nodes: Vec<Node<'t>>,
    pub tokens: Vec<Token<'t>>,
    after_count: usize,
}

pub(super) struct Token<'t> {
    pub kind: TokenKind,
    /// The text that it is a part of.
    pub node: Node<'t>,
}

#[derive(PartialEq)]
pub(super) enum TokenKind {
    Number(usize),
    /// In lower case. A dash is `-`, a slash is `/`, and a break between texts that do not belong together is empty.
    Word(String),
}

impl Token<'_> {
    pub fn number(&self) -> Option<usize> {
        if let TokenKind::Number(number) = self.kind { Some(number) } else { None }
    }

    /// `words` has spaces between them.
    pub fn is_one_of(&self, words: &str) -> bool {
        matches!(&self.kind, TokenKind::Word(word) if words.split_whitespace().any(|it| it == word))
    }
}

impl<'t> WordsAround<'t> {
    /// `rows` are the indices of the nodes that the listing's rows take up.
    pub fn of(scan: &Scan<'t>, root: Node, rows: Range<usize>) -> Self {
        let page_end = scan.tree.root().map_or(0, Node::end);
        let after = nearby(scan, root, rows.end..page_end);
        let mut before = nearby(scan, root, (0..rows.start).rev());
        before.reverse();
        let mut tokens = Vec::new();
        for side in [&after, &before] {
            side.iter().for_each(|node| add_tokens(*node, &mut tokens));
            tokens.extend(side.last().map(|node| Token { kind: TokenKind::Word(String::new()), node: *node }));
        }
        Self { after_count: after.len(), nodes: [after, before].concat(), tokens }
    }

    pub fn after(&self) -> &[Node<'t>] {
        self.nodes.get(..self.after_count).unwrap_or_default()
    }
}

/// The nodes at these indices, up to what belongs to another table.
fn nearby<'t>(scan: &Scan<'t>, root: Node, indices: impl Iterator<Item = usize>) -> Vec<Node<'t>> {
    let holds = |outer: Node, inner: Node| (outer.index..outer.end()).contains(&inner.index);
    let (mut nodes, mut bytes) = (Vec::<Node>::new(), 0);
    for node in indices.take(MAX_NODES).filter_map(|index| scan.tree.node(index)) {
        // A table of one row is a sticky header, or arranges a pager.
        let is_other_table = is_table(node)
            && !holds(node, root)
            && node
                .descendants()
                .take(MAX_NODES)
                .filter(|it| it.text().is_none() && role::of(*it) == "row")
                .nth(2)
                .is_some();
        if is_other_table {
            let branch = |of: Node<'_>, without: Node<'_>| {
                let outermost = scan::self_and_ancestors(of).take_while(|it| !holds(*it, without)).last();
                outermost.map_or(0..0, |it| it.index..it.end())
            };
            // What stands between two tables, and is wrapped with neither, belongs to the first.
            match node.index > root.index {
                true => nodes.retain(|it| !branch(node, root).contains(&it.index)),
                false => nodes.retain(|it| branch(root, node).contains(&it.index)),
            }
            return nodes;
        }
        let is_shown = !scan.facts(node).is_hidden && !node.has(Flags::GENERATED | Flags::INVISIBLE);
        bytes += if is_shown && node.text().is_some() { node.text_bytes() } else { 0 };
        if bytes > MAX_TEXT_BYTES {
            break;
        }
        nodes.extend(is_shown.then_some(node));
    }
    // Going backwards, the search may have ended among another table's rows.
    let own_rows_around = scan.facts(root).rows_around;
    nodes.retain(|it| it.index > root.index || scan.facts(*it).rows_around <= own_rows_around || is_in_pager(*it));
    nodes
}

fn add_tokens<'t>(node: Node<'t>, tokens: &mut Vec<Token<'t>>) {
    let Some(mut rest) = node.text() else { return };
    if rest.trim().len() > MAX_LABEL_BYTES {
        return tokens.push(Token { kind: TokenKind::Word(String::new()), node });
    }
    while let Some(first) = rest.chars().next() {
        let run = |belongs: fn(char) -> bool| rest.find(|it| !belongs(it)).unwrap_or(rest.len());
        let (length, kind) = match first {
            '0'..='9' => {
                let length = number_length(rest);
                let digits: String = rest[..length].chars().filter(char::is_ascii_digit).collect();
                (length, digits.parse().ok().map(TokenKind::Number))
            }
            _ if first.is_alphabetic() => {
                let length = run(char::is_alphabetic);
                (length, Some(TokenKind::Word(rest[..length].to_lowercase())))
            }
            '-' | '‐'..='―' | '~' | '～' => (first.len_utf8(), Some(TokenKind::Word("-".into()))),
            '/' => (1, Some(TokenKind::Word("/".into()))),
            _ => (first.len_utf8(), None),
        };
        tokens.extend(kind.map(|kind| Token { kind, node }));
        rest = &rest[length..];
    }
}

/// How many bytes the whole number at the start takes, with its separators of thousands.
fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut length = digits(text);
    let is_grouped = length <= 3;
    while let Some(group) = text[length..].strip_prefix([',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’'])
        && is_grouped
        && digits(group) == 3
    {
        length = text.len() - group.len() + 3;
    }
    length
}

/// Whether the markup around it says that it is part of a pager.
pub(super) fn is_in_pager(node: Node) -> bool {
    scan::self_and_ancestors(node).take(6).any(|it| {
        let label = it.attribute(Attribute::AriaLabel).unwrap_or_default().to_lowercase();
        has_class_with(it, &["pagina", "pager", "paging", "page-numbers", "page-link", "tablenav"])
            || label.contains("pagina")
    })
}
