//! Markdown as a tree of harmless elements. Raw HTML stays text, and nothing in the tree loads anything.

mod stream;
#[cfg(test)]
mod tests;

pub use stream::{Piece, Stream};

use pulldown_cmark::{Alignment, Event, Options, Parser, Tag};
use url::Url;

/// Deeper elements are flattened, so that drawing and dropping a tree cannot overflow the stack.
const MAX_DEPTH: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(String),
    Element(Kind, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Paragraph,
    /// From 1 to 6.
    Heading(u8),
    Quote,
    CodeBlock,
    List {
        start: Option<u64>,
    },
    ListItem,
    Table,
    Row,
    Cell {
        header: bool,
        align: Alignment,
    },
    Emphasis,
    Strong,
    Strikethrough,
    Code,
    Link(Link),
    Break,
    Rule,
    /// Only its children are shown.
    Plain,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub href: String,
    /// Where the link really leads. `None` when its text is that very address.
    pub host: Option<String>,
}

fn parser(source: &str) -> Parser<'_> {
    Parser::new_ext(source, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS)
}

pub fn parse(source: &str) -> Vec<Node> {
    let mut tree = Builder::default();
    for event in parser(source) {
        match event {
            Event::Start(tag) => tree.open(tag),
            Event::End(_) => tree.close(),
            Event::Html(text) => tree.text(&text),
            // Models write this for a line break in a table's cell, where Markdown has none.
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => tree.leaf(Kind::Break, None),
            Event::Text(text) | Event::InlineHtml(text) | Event::FootnoteReference(text) => tree.text(&text),
            Event::Code(code) | Event::InlineMath(code) | Event::DisplayMath(code) => {
                tree.leaf(Kind::Code, Some(&code))
            }
            Event::SoftBreak | Event::HardBreak => tree.leaf(Kind::Break, None),
            Event::Rule => tree.leaf(Kind::Rule, None),
            Event::TaskListMarker(done) => tree.text(if done { "☑ " } else { "☐ " }),
        }
    }
    tree.root
}

#[derive(Default)]
struct Builder {
    root: Vec<Node>,
    open: Vec<(Kind, Vec<Node>)>,
    /// How many elements are open beyond [`MAX_DEPTH`].
    too_deep: usize,
    columns: Vec<Alignment>,
    in_header: bool,
}

impl Builder {
    fn siblings(&mut self) -> &mut Vec<Node> {
        self.open.last_mut().map_or(&mut self.root, |(_, children)| children)
    }

    fn text(&mut self, text: &str) {
        match self.siblings().last_mut() {
            Some(Node::Text(before)) => before.push_str(text),
            _ => self.siblings().push(Node::Text(text.to_owned())),
        }
    }

    fn leaf(&mut self, kind: Kind, text: Option<&str>) {
        self.siblings().push(Node::Element(kind, text.map(|text| Node::Text(text.to_owned())).into_iter().collect()));
    }

    fn open(&mut self, tag: Tag) {
        if self.open.len() == MAX_DEPTH {
            self.too_deep += 1;
            return;
        }
        let kind = match tag {
            Tag::Paragraph | Tag::HtmlBlock => Kind::Paragraph,
            Tag::Heading { level, .. } => Kind::Heading(level as u8),
            Tag::BlockQuote(_) => Kind::Quote,
            Tag::CodeBlock(_) => Kind::CodeBlock,
            Tag::List(start) => Kind::List { start },
            Tag::Item => Kind::ListItem,
            Tag::Table(columns) => {
                self.columns = columns;
                Kind::Table
            }
            Tag::TableHead | Tag::TableRow => {
                self.in_header = tag == Tag::TableHead;
                Kind::Row
            }
            Tag::TableCell => {
                let column = self.siblings().len();
                Kind::Cell { header: self.in_header, align: *self.columns.get(column).unwrap_or(&Alignment::None) }
            }
            Tag::Emphasis => Kind::Emphasis,
            Tag::Strong => Kind::Strong,
            Tag::Strikethrough => Kind::Strikethrough,
            // Loading an image would tell its host whatever the address holds, so it is only a link.
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } if !self.in_link() => {
                link(&dest_url).map_or(Kind::Plain, Kind::Link)
            }
            _ => Kind::Plain,
        };
        self.open.push((kind, Vec::new()));
    }

    fn in_link(&self) -> bool {
        self.open.iter().any(|(kind, _)| matches!(kind, Kind::Link(_)))
    }

    fn close(&mut self) {
        if self.too_deep > 0 {
            self.too_deep -= 1;
            return;
        }
        let Some((mut kind, mut children)) = self.open.pop() else { return };
        match &mut kind {
            Kind::Link(link) if children.is_empty() => children.extend(link.host.take().map(Node::Text)),
            Kind::Link(link) if matches!(&children[..], [Node::Text(text)] if spells_out(text, link)) => {
                link.host = None
            }
            Kind::Link(_) | Kind::CodeBlock => {}
            _ if self.in_link() => {}
            _ => children = children.into_iter().flat_map(link_bare_addresses).collect(),
        }
        self.siblings().push(Node::Element(kind, children));
    }
}

fn link(address: &str) -> Option<Link> {
    let url = Url::parse(address).ok()?;
    let host = match url.scheme() {
        "http" | "https" => url.host_str()?,
        "mailto" => url.path(),
        _ => return None,
    };
    Some(Link { host: Some(host.to_owned()), href: url.into() })
}

/// Whether `text` plainly shows the link's host, with no user name before it and nothing added to it.
fn spells_out(text: &str, link: &Link) -> bool {
    let text = text.strip_prefix("https://").or(text.strip_prefix("http://")).unwrap_or(text);
    let rest = link.host.as_ref().and_then(|host| text.strip_prefix(host.as_str()));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']))
}

fn link_bare_addresses(node: Node) -> Vec<Node> {
    let Node::Text(text) = &node else { return vec![node] };
    let (mut nodes, mut shown) = (Vec::new(), 0);
    for (start, _) in text.match_indices("http") {
        if start < shown || !(text[start..].starts_with("https://") || text[start..].starts_with("http://")) {
            continue;
        }
        let address = bare_address(&text[start..]);
        let Some(mut link) = link(address) else { continue };
        if spells_out(address, &link) {
            link.host = None;
        }
        nodes.push(Node::Text(text[shown..start].to_owned()));
        nodes.push(Node::Element(Kind::Link(link), vec![Node::Text(address.to_owned())]));
        shown = start + address.len();
    }
    nodes.push(Node::Text(text[shown..].to_owned()));
    nodes
}

/// The address that `text` begins with, without the punctuation of the sentence around it.
fn bare_address(text: &str) -> &str {
    let ends = |c: char| c.is_whitespace() || "<>\"“”，。、；：！？（）".contains(c);
    let word = text.split(ends).next().unwrap_or_default();
    let closes_its_own_bracket = word.contains('(');
    word.trim_end_matches(|c| ".,;:!?'".contains(c) || (c == ')' && !closes_its_own_bracket))
}
