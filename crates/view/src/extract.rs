//! Extracts tables, links, forms, lists, headings and images as JSON Lines, so that every page of the result parses.

use crate::control::Control;
use crate::draft::{Detail, Draft, NUMBER_PLACEHOLDER};
use crate::listing::Collected;
use crate::paging::Pages;
use crate::role;
use crate::snapshot::{Block, Layer, Line, LineKind, Snapshot};
use crate::text::{self, quote};
use crate::view::View;
use protocol::documents::Table;
use protocol::tables::Gap;
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataKind {
    Tables,
    Links,
    Forms,
    Lists,
    Headings,
    Images,
}

fn array(items: &[String]) -> String {
    format!("[{}]", items.iter().map(|item| quote(item)).collect::<Vec<_>>().join(","))
}

/// A JSON object's members, leaving out those with an empty text.
fn members(pairs: &[(&str, &str)]) -> String {
    pairs
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(key, value)| format!(",\"{key}\":{}", quote(value)))
        .collect()
}

impl View<'_> {
    /// With `near`, extracts only from inside that control, or from the list or form around it. Tables, and a list that
    /// is not all on the page, are given as `collected`. `advice` says how to get their further pages.
    pub fn extract(&self, kind: DataKind, near: Option<usize>, collected: &[Collected], advice: &str) -> Pages {
        let snapshot = self.snapshot;
        let holder = if kind == DataKind::Forms { "form" } else { "list" };
        let range = self.range_near(near, holder);
        let lines = snapshot.lines_in(range.clone());
        let controls = lines.clone().flat_map(|(_, line)| line.controls.clone().zip(snapshot.controls_on(line)));
        let drafts: Vec<Draft> = match kind {
            DataKind::Tables => collected.iter().flat_map(|collected| table(collected, advice)).collect(),
            DataKind::Lists => lists(snapshot, &range, collected.first(), advice),
            DataKind::Forms => grouped(snapshot, &range, "form", |line| !line.controls.is_empty())
                .flat_map(|(block, lines)| form(snapshot, block, &lines))
                .collect(),
            DataKind::Links => controls
                .filter(|(_, control)| control.role == "link")
                .map(|(index, link)| numbered(index, &members(&[("text", link.shown_text()), ("url", &link.address)])))
                .collect(),
            DataKind::Headings => lines
                .filter_map(|(_, line)| match line.kind {
                    LineKind::Heading(level) => Some(
                        format!("{{\"level\":{level}{}}}", members(&[("text", &snapshot.plain_text(line))])).into(),
                    ),
                    _ => None,
                })
                .collect(),
            DataKind::Images => (snapshot.images.iter())
                .filter(|image| near.is_none() || range.contains(&image.line))
                .map(|image| {
                    let (width, height) = image.size;
                    format!(
                        "{{\"url\":{}{},\"width\":{width},\"height\":{height}}}",
                        quote(&image.address),
                        members(&[("alt", &image.name)])
                    )
                    .into()
                })
                .collect(),
        };
        let heading = if snapshot.partial { "[partial: the page is past the size limit]" } else { "" };
        self.pages_or(heading, drafts.into_iter(), &format!("No {} here.", format!("{kind:?}").to_lowercase()))
    }

    /// Each field's value, and what the browser or the page says is wrong with it.
    pub fn verify_form(&self, near: Option<usize>) -> Pages {
        let snapshot = self.snapshot;
        let lines = snapshot.lines_in(self.range_near(near, "form")).filter(|(_, line)| line.layer != Layer::Covered);
        let controls = lines.clone().flat_map(|(_, line)| line.controls.clone().zip(snapshot.controls_on(line)));
        let fields: Vec<_> = controls.filter(|(_, control)| control.is_field).collect();
        let is_wrong = |control: &Control| !control.error_message.is_empty() || control.flags.invalid;
        let wrong = fields.iter().filter(|(_, control)| is_wrong(control)).count();
        let heading = format!("Fields: {}. With errors: {wrong}.", fields.len());
        let drafts = fields.iter().map(|&(index, control)| {
            let mut draft = Draft::in_context(snapshot, index);
            if control.value.is_empty() && role::is_field(control.role) && !control.flags.filled {
                draft.text.push_str(" empty");
            }
            if !control.error_message.is_empty() {
                draft.text.extend([" error=", &quote(&text::shorten(&control.error_message, 200))]);
            }
            draft
        });
        let alerts = lines.filter(|(_, line)| line.has_alert);
        self.pages(&heading, drafts.chain(alerts.map(|(_, line)| Draft::of_line(snapshot, line, Detail::Brief))))
    }

    fn range_near(&self, near: Option<usize>, holder: &str) -> Range<usize> {
        let all = 0..self.snapshot.lines.len();
        let Some(control) = near.and_then(|index| self.snapshot.controls.get(index)) else { return all };
        if control.lines.len() > 1 || control.frame.is_some() {
            return control.lines.clone();
        }
        self.snapshot
            .blocks_around(control.block)
            .find(|block| block.role == holder)
            .map_or(all, |block| block.lines.clone())
    }
}

fn numbered(index: usize, members: &str) -> Draft {
    Draft { text: format!("{{\"ref\":{NUMBER_PLACEHOLDER}{members}}}"), controls: vec![index], is_lone_control: false }
}

/// Groups the wanted lines by their nearest block with `role`. Lines in no such block are grouped under the root block.
fn grouped<'s>(
    snapshot: &'s Snapshot,
    range: &Range<usize>,
    role: &str,
    wanted: impl Fn(&Line) -> bool,
) -> impl Iterator<Item = (&'s Block, Vec<(usize, &'s Line)>)> {
    let mut groups = std::collections::BTreeMap::new();
    for (index, line) in snapshot.lines_in(range.clone()).filter(|(_, line)| wanted(line)) {
        if let Some(block) =
            snapshot.blocks_around(line.block).find(|block| block.role == role).or(snapshot.blocks.first())
        {
            let key = (block.lines.start, std::cmp::Reverse(block.lines.end), block.parent);
            groups.entry(key).or_insert((block, Vec::new())).1.push((index, line));
        }
    }
    groups.into_values()
}

/// A block's name or else its section's heading, quoted.
fn title(snapshot: &Snapshot, block: &Block) -> String {
    let heading = || Some(snapshot.plain_text(snapshot.lines.get(snapshot.lines.get(block.lines.start)?.heading?)?));
    quote(&text::shorten(
        &Some(block.name.clone()).filter(|name| !name.is_empty()).or_else(heading).unwrap_or_default(),
        100,
    ))
}

/// `advice` says how to get further pages.
fn table(collected: &Collected, advice: &str) -> Vec<Draft> {
    let Table { header, rows } = &collected.table;
    let columns = if header.is_empty() { String::new() } else { format!(",\"columns\":{}", array(header)) };
    let (title, partial) = (quote(&text::shorten(&collected.title, 100)), partial(collected, advice));
    let heading = format!("{{\"table\":{title}{columns},\"rows\":{}{partial}}}", rows.len());
    std::iter::once(heading).chain(rows.iter().map(|row| array(row))).map(Draft::from).collect()
}

fn partial(collected: &Collected, advice: &str) -> String {
    let advice = if collected.gaps.contains(&Gap::MorePages) { advice } else { "" };
    members(&[("partial", format!("{} {advice}", Gap::describe(&collected.gaps)).trim())])
}

/// A run of cards, each as one text.
fn collected_list(collected: &Collected, advice: &str) -> (Draft, Vec<String>) {
    let item = |row: &Vec<String>| text::clean(&row.join(" "));
    let items: Vec<_> = collected.table.rows.iter().map(item).collect();
    let (title, partial) = (quote(&text::shorten(&collected.title, 100)), partial(collected, advice));
    (format!("{{\"list\":{title},\"items\":{}{partial}}}", items.len()).into(), items)
}

/// The page's lists. One that was `collected` comes first, in place of the part of it that is drawn.
fn lists(snapshot: &Snapshot, range: &Range<usize>, collected: Option<&Collected>, advice: &str) -> Vec<Draft> {
    let (heading, items) = collected.map(|collected| collected_list(collected, advice)).unzip();
    let items = items.unwrap_or_default();
    // A button's name is in a line of the view and not in a card, so only the first text is compared.
    let rows = collected.iter().flat_map(|collected| &collected.table.rows);
    let starts: BTreeSet<_> = rows.filter_map(|row| row.iter().find(|cell| !cell.is_empty())).collect();
    let is_collected = |lines: &[(usize, &Line)]| {
        let first = lines.first().map(|(_, line)| snapshot.plain_text(line)).unwrap_or_default();
        starts.range::<&String, _>(..=&first).next_back().is_some_and(|start| first.starts_with(*start))
    };
    let others = grouped(snapshot, range, "list", |line| line.kind != LineKind::Note)
        .filter(|(block, lines)| block.role == "list" && !is_collected(lines))
        .flat_map(|(block, lines)| list(snapshot, block, &lines));
    heading.into_iter().chain(items.iter().map(|item| quote(item).into())).chain(others).collect()
}

fn list(snapshot: &Snapshot, block: &Block, lines: &[(usize, &Line)]) -> Vec<Draft> {
    let item_of = |line: &Line| {
        snapshot.blocks_around(line.block).find(|block| block.role == "listitem").map(|item| item.lines.start)
    };
    let items = lines.chunk_by(|(_, a), (_, b)| item_of(a) == item_of(b));
    let items = items.map(|item| item.iter().map(|(_, line)| snapshot.plain_text(line)).collect::<Vec<_>>().join(" "));
    let mut drafts: Vec<_> = items.map(|item| Draft::from(quote(&item))).collect();
    drafts.insert(0, format!("{{\"list\":{},\"items\":{}}}", title(snapshot, block), drafts.len()).into());
    drafts
}

fn form(snapshot: &Snapshot, block: &Block, lines: &[(usize, &Line)]) -> Vec<Draft> {
    let controls = lines.iter().flat_map(|(_, line)| line.controls.clone().zip(snapshot.controls_on(line)));
    let fields = controls.filter(|(_, control)| control.is_field || (control.role == "button" && block.role == "form"));
    let fields = fields.map(|(index, field)| {
        let described = members(&[
            ("role", field.role),
            ("name", &field.name),
            ("value", &field.value),
            ("state", field.state.trim()),
        ]);
        let options =
            if field.options.is_empty() { String::new() } else { format!(",\"options\":{}", array(&field.options)) };
        numbered(index, &(described + &options))
    });
    let mut drafts: Vec<_> = fields.collect();
    if !drafts.is_empty() {
        drafts.insert(0, format!("{{\"form\":{},\"controls\":{}}}", title(snapshot, block), drafts.len()).into());
    }
    drafts
}
