//! Builds captures from a small markup language, and simulates a model that views them one after another.

use protocol::capture::{Attribute, Flags, Record, Rect, Scroll, Writer};
use protocol::ids::{ControlNumber, FrameId, NodeId, Origin};
use std::rc::Rc;
use view::{Baseline, ControlNumbers, Found, FrameSource, Hit, Pages, Snapshot, Tree, View, Wanted};

const LINE: i32 = 20;
pub const SCREEN_LINES: i32 = 30;

/// `<button#7 role=tab>Text</>`: `#7` is the element's id, and `</>` closes the innermost. Each block takes a line.
/// A `dialog` covers the page, and must come last. A `textarea` has the focus.
pub fn capture(markup: &str, document: &str, scrolled_lines: i32) -> String {
    let mut writer = Writer::default();
    let viewport = Rect { left: 0, top: 0, right: 800, bottom: SCREEN_LINES * LINE };
    let scroll = Scroll { y: scrolled_lines * LINE, max_y: 100_000, ..Scroll::default() };
    writer.write(Record::Document { id: document, title: "Test", viewport, scroll });
    writer.write(Record::Open { tag: "html", flags: Flags::BLOCK, rect: viewport });
    let (mut line, mut open) = (-scrolled_lines - 1, 1);
    let mut is_in_dialog = false;
    for part in markup.split('<').skip(1) {
        let (tag, text) = part.split_once('>').unwrap();
        if tag == "/" {
            writer.write(Record::Close);
            open -= 1;
        } else {
            let mut words = tag.split(' ');
            let name = words.next().unwrap();
            let (tag, id) = name.split_once('#').map_or((name, None), |(tag, id)| (tag, id.parse().ok()));
            let is_inline = matches!(tag, "a" | "b" | "button" | "input");
            line += i32::from(!is_inline && tag != "td");
            let rect = Rect { left: 0, top: line * LINE, right: 800, bottom: (line + 1) * LINE };
            let mut flags = if is_inline { Flags::NONE } else { Flags::BLOCK };
            flags.set(Flags::FRONT, tag == "dialog");
            flags.set(Flags::FOCUSED, tag == "textarea");
            // A dialog stays on screen.
            let rect = if is_in_dialog || tag == "dialog" { Rect { top: 0, bottom: LINE, ..rect } } else { rect };
            is_in_dialog |= tag == "dialog";
            writer.write(Record::Open { tag, flags, rect });
            id.into_iter().for_each(|id| writer.write(Record::Id(NodeId(id))));
            for (name, value) in words.filter_map(|word| word.split_once('=')) {
                writer.write(Record::Attribute(
                    Attribute::copied(name).unwrap_or(if name == "value" {
                        Attribute::Value
                    } else {
                        Attribute::Address
                    }),
                    value,
                ));
            }
            open += 1;
        }
        writer.write(Record::Text { text, flags: Flags::NONE, rect: None });
    }
    (0..open).for_each(|_| writer.write(Record::Close));
    writer.finish()
}

pub fn snapshot(capture: &str) -> Option<Rc<Snapshot>> {
    snapshot_at(capture, "")
}

fn snapshot_at(capture: &str, path: &str) -> Option<Rc<Snapshot>> {
    let (origin, url) = (Origin("https://example.org".into()), format!("https://example.org/{path}"));
    let source =
        FrameSource { tree: Tree::parse(capture).ok()?, frame: FrameId::TOP, origin, url, embedded: [].into() };
    Some(Rc::new(Snapshot::build(&[source])))
}

pub fn all_pages(view: &mut View, pages: &Pages) -> Vec<String> {
    (1..=pages.count() as u32).map(|page| view.render_page(pages, page).unwrap().to_string()).collect()
}

#[derive(Default)]
pub struct Session {
    pub numbers: ControlNumbers,
    pub document: u32,
    pub path: &'static str,
    pub scrolled_lines: i32,
    shown: Option<Baseline>,
}

impl Session {
    fn capture(&self, markup: &str) -> Rc<Snapshot> {
        snapshot_at(&capture(markup, &self.document.to_string(), self.scrolled_lines), self.path).unwrap()
    }

    /// What the model is told, without the first line.
    pub fn see(&mut self, markup: &str) -> String {
        let text = self.report(markup);
        text.split_once('\n').map_or(text.clone(), |(_, rest)| rest.to_owned())
    }

    pub fn report(&mut self, markup: &str) -> String {
        let snapshot = self.capture(markup);
        View::new(&snapshot, &mut self.numbers, 4000).changes(&snapshot, &mut self.shown).page.to_string()
    }

    /// A view of the viewport that builds on no earlier one.
    pub fn whole_view(&mut self, markup: &str) -> String {
        let snapshot = self.capture(markup);
        let mut view = View::new(&snapshot, &mut self.numbers, 4000);
        let pages = view.show(view::Scope::Viewport);
        all_pages(&mut view, &pages).concat()
    }

    /// The id of the element that a number leads to.
    pub fn resolve(&mut self, markup: &str, number: u32) -> Option<u32> {
        let snapshot = self.capture(markup);
        match View::new(&snapshot, &mut self.numbers, 4000).by_number(ControlNumber(number)) {
            Found::One(Hit::Control(index)) => Some(snapshot.controls[index].node.0),
            _ => None,
        }
    }

    /// The ids of the elements that a name leads to.
    pub fn named(&mut self, markup: &str, role: Option<&str>, name: &str) -> Vec<u32> {
        let snapshot = self.capture(markup);
        let view = View::new(&snapshot, &mut self.numbers, 4000);
        let hits = match view.by_name(Wanted { role, is_field: false }, name, view.controls_in(None)) {
            Found::One(hit) => vec![hit],
            Found::Several(hits) => hits,
            Found::Changed | Found::Nothing => Vec::new(),
        };
        hits.into_iter().map(|hit| view.identify(hit).unwrap().1.0).collect()
    }
}
