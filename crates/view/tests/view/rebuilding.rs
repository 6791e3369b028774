//! An earlier view and a report determine the later view. The reader here knows only the rules in `docs/view.md`.

use crate::markup::Session;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::HashMap;

/// Few words, so that lines often repeat.
const WORDS: [&str; 6] =
    ["Ada", "Bo", "Invoice 12", "Invoice 13", "A line of some length, and of no great interest", "Edit"];
const PATHS: [&str; 3] = ["", "list", "list?page=2"];

#[derive(Clone, Debug)]
struct Item {
    layout: usize,
    name: usize,
    detail: usize,
    is_pressed: bool,
    id: u32,
}

#[derive(Clone, Debug)]
enum Edit {
    Insert(Item),
    Remove,
    Move(usize),
    Rename(usize),
    Detail(usize),
    Press,
    Rebuild,
    Scroll(i32),
    Modal,
    Route(usize),
    Load(usize),
}

impl Item {
    fn markup(&self) -> String {
        let (name, detail, id) = (WORDS[self.name], WORDS[self.detail], self.id);
        let button = format!("<button#{id} aria-pressed={}>", self.is_pressed);
        match self.layout {
            0 => format!("<p>{name}</>"),
            1 => format!("<h2>{name}</>"),
            2 => format!("<p>{button}{name}</></>"),
            3 => format!("<li>{name} {button}Open</></>"),
            4 => format!("<div><p>{name}</><p>{detail}</><p>{button}Buy</></></>"),
            _ => format!("<tr><td><a#{} href=x>{name}</></><td>{detail}</><td>{button}Star</></></>", id + 1),
        }
    }
}

fn item() -> impl Strategy<Value = Item> {
    (0..6_usize, 0..WORDS.len(), 0..WORDS.len()).prop_map(|(layout, name, detail)| Item {
        layout,
        name,
        detail,
        is_pressed: false,
        id: 0,
    })
}

fn edit() -> impl Strategy<Value = (usize, Edit)> {
    let edit = prop_oneof![
        3 => item().prop_map(Edit::Insert),
        3 => Just(Edit::Remove),
        1 => (0..40_usize).prop_map(Edit::Move),
        2 => (0..WORDS.len()).prop_map(Edit::Rename),
        2 => (0..WORDS.len()).prop_map(Edit::Detail),
        2 => Just(Edit::Press),
        1 => Just(Edit::Rebuild),
        1 => (0..15).prop_map(Edit::Scroll),
        1 => Just(Edit::Modal),
        1 => (0..PATHS.len()).prop_map(Edit::Route),
        2 => (0..PATHS.len()).prop_map(Edit::Load),
    ];
    (0..40_usize, edit)
}

#[derive(Default)]
struct Site {
    session: Session,
    items: Vec<Item>,
    has_modal: bool,
    last_id: u32,
}

impl Site {
    fn apply(&mut self, at: usize, edit: Edit) {
        let count = self.items.len();
        match (edit, self.items.get_mut(at % count.max(1))) {
            (Edit::Insert(item), _) => self.items.insert(at % (count + 1), item),
            (Edit::Scroll(lines), _) => self.session.scrolled_lines = lines,
            (Edit::Modal, _) => self.has_modal ^= true,
            (Edit::Route(path), _) => self.session.path = PATHS[path],
            (Edit::Load(path), _) => {
                (self.session.path, self.session.document) = (PATHS[path], self.session.document + 1)
            }
            (Edit::Rebuild, _) => self.items.iter_mut().for_each(|item| item.id = 0),
            (Edit::Remove, Some(_)) => drop(self.items.remove(at % count)),
            (Edit::Move(to), Some(_)) => self.items.swap(at % count, to % count),
            (Edit::Rename(name), Some(item)) => item.name = name,
            (Edit::Detail(detail), Some(item)) => item.detail = detail,
            (Edit::Press, Some(item)) => item.is_pressed ^= true,
            (_, None) => {}
        }
    }

    fn markup(&mut self) -> String {
        for item in self.items.iter_mut().filter(|item| item.id == 0) {
            self.last_id += 2;
            item.id = self.last_id;
        }
        let sections = self
            .items
            .chunks(7)
            .map(|items| format!("<section>{}</>", items.iter().map(Item::markup).collect::<String>()));
        sections.chain(self.has_modal.then(|| "<dialog><p><button#1>Close</></></>".to_owned())).collect()
    }
}

/// The lines of the page in a text, without the notes above them and what follows on changes off screen.
fn body(text: &str) -> Vec<String> {
    let is_heading =
        |line: &&str| ["[page", "[viewport", "[modal", "[changes", "[compared"].iter().any(|it| line.starts_with(it));
    let lines = text.lines().skip_while(is_heading).take_while(|line| !line.starts_with("[off screen"));
    let is_remark = |line: &&str| line.starts_with("Nothing to read") || line.starts_with("The page shows nothing");
    lines.filter(|line| !is_remark(line)).flat_map(spell_out).collect()
}

/// A series of buttons as a line for each.
fn spell_out(line: &str) -> Vec<String> {
    let Some(members) = line.strip_prefix("buttons:") else { return vec![line.to_owned()] };
    let member = |member: &str| match member.split_once("] ").unwrap() {
        (number, rest) if rest.starts_with('"') => format!("[{number}] button {rest}"),
        (number, name) => format!("[{number}] button \"{name}\""),
    };
    members.split(" [").skip(1).map(member).collect()
}

/// The first `[12]` in a line.
fn first_number(line: &str) -> Option<&str> {
    let (start, _) =
        line.match_indices('[').find(|&(at, _)| line[at + 1..].starts_with(|it: char| it.is_ascii_digit()))?;
    Some(&line[start..=start + line[start..].find(']')?])
}

/// The lines that a reference at the start of `text` fits.
fn places(view: &[String], text: &str) -> Vec<usize> {
    let is_it = |line: &String| match text.strip_prefix('"') {
        Some(quoted) => {
            let label = quoted.split('"').next().unwrap();
            let plain = line.trim_start_matches(['#', '-', ' ']).trim_matches(['[', ']']);
            first_number(line).is_none()
                && label.strip_suffix('…').map_or(plain == label, |start| plain.starts_with(start))
        }
        None => first_number(line) == first_number(text),
    };
    (0..view.len()).filter(|&at| is_it(&view[at])).collect()
}

/// The lines that a note means: one, a few that it lists, or all from one to the next that fits another.
fn span(view: &[String], note: &str) -> std::ops::Range<usize> {
    let note = &note.split_once("; ").map_or(note.to_owned(), |(lines, _)| format!("{lines}]"));
    let [first] = places(view, note)[..] else { panic!("{note} is not one line of {view:#?}") };
    let outside_quotes: String = note.split('"').step_by(2).collect();
    first..match note.split_once(" to ") {
        Some((_, "the end]")) => view.len(),
        Some((_, last)) => first + places(&view[first..], last)[0] + 1,
        None => first + 1 + outside_quotes.matches(", ").count(),
    }
}

/// Puts a control in the place of the one with its number.
fn update<'a>(mut lines: impl Iterator<Item = &'a mut String>, line: &str) {
    let number = first_number(line).unwrap();
    let old = lines.find(|old| old.contains(number)).unwrap();
    if line.starts_with(number) {
        let start = old.find(number).unwrap();
        let end = old[start..].find(" |").map_or(old.len(), |length| start + length);
        old.replace_range(start..end, line);
    } else {
        *old = line.to_owned();
    }
}

fn apply_differences(earlier: &[String], report: Vec<String>) -> Vec<String> {
    // What stands in the place of each earlier line. The first is the top of the view.
    let mut slots: Vec<Vec<String>> =
        std::iter::once(Vec::new()).chain(earlier.iter().map(|line| vec![line.clone()])).collect();
    let mut open = None;
    for line in report {
        let note = |word: &str| line.strip_prefix(&format!("[{word}: "));
        if line == "[at the top]" {
            open = Some(0);
        } else if let Some(above) = note("after") {
            open = Some(span(earlier, above).end);
        } else if let Some(lines) = ["was", "gone", "out of view"].into_iter().find_map(note) {
            let lines = span(earlier, lines);
            slots[1..][lines.clone()].iter_mut().for_each(Vec::clear);
            open = Some(1 + lines.start);
        } else if let Some(slot) = open {
            slots[slot].push(line);
        } else {
            update(slots.iter_mut().flatten(), &line);
        }
    }
    slots.concat()
}

fn fill_in(earlier: &[String], abridged: Vec<String>) -> Vec<String> {
    let expand = |line: String| match line.strip_prefix("[as before: ") {
        Some(note) => {
            let (ends, exceptions) = note.split_once(", except]").unwrap_or((note, ""));
            let mut lines = earlier[span(earlier, ends)].to_vec();
            exceptions.split(" [").skip(1).for_each(|control| update(lines.iter_mut(), &format!("[{control}")));
            lines
        }
        None => vec![line],
    };
    abridged.into_iter().flat_map(expand).collect()
}

#[derive(Default)]
struct Reader {
    view: Vec<String>,
    /// The last view of each page with no modal over it.
    pages: HashMap<&'static str, Vec<String>>,
}

impl Reader {
    fn read(&mut self, report: &str, path: &'static str, has_modal: bool) {
        let page = path.split('?').next().unwrap();
        let is_of_older_view = report.contains("before the modal]") || report.contains("your last view of this page]");
        let earlier = if is_of_older_view { &self.pages[page] } else { &self.view };
        self.view = match report {
            "The text and controls are as before." => earlier.clone(),
            _ if report.contains("[changes") => apply_differences(earlier, body(report)),
            _ => fill_in(earlier, body(report)),
        };
        if !has_modal {
            self.pages.insert(page, self.view.clone());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(15), ..ProptestConfig::default() })]

    #[test]
    fn a_report_lets_its_reader_rebuild_the_view(
        items in proptest::collection::vec(item(), 0..30),
        steps in proptest::collection::vec(proptest::collection::vec(edit(), 0..4), 1..7),
    ) {
        let (mut site, mut reader) = (Site { items, ..Site::default() }, Reader::default());
        for edits in std::iter::once(Vec::new()).chain(steps) {
            edits.into_iter().for_each(|(at, edit)| site.apply(at, edit));
            let markup = site.markup();
            let (report, whole) = (site.session.report(&markup), site.session.whole_view(&markup));
            reader.read(&report, site.session.path, whole.contains("[modal"));
            prop_assert_eq!(&reader.view, &body(&whole), "{}", report);
        }
    }
}
