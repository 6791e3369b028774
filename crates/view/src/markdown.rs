//! The page's main content, as Markdown.

use crate::control::{Control, Frame};
use crate::draft::{self, Detail, Draft};
use crate::paging::Pages;
use crate::snapshot::{CELL, CONTROL, Layer, Line, LineKind, Snapshot};
use crate::view::View;
use crate::{role, text};
use std::ops::Range;

/// A line with this much text of its own is prose.
const MIN_PROSE_BYTES: usize = 60;
/// A page with less prose than this has no article to single out.
const MIN_ARTICLE_BYTES: usize = 500;

impl View<'_> {
    pub fn markdown(&self) -> Pages {
        let snapshot = self.snapshot;
        // Text behind a modal is included, because a consent dialog often covers an article.
        let heading = self.heading_with_modal_note("one is open over this text");
        let mut previous: Option<&Line> = None;
        let lines = main_content(snapshot).into_iter().map(Some).chain([None]);
        let drafts = lines.flat_map(|index| {
            let line = index.and_then(|index| snapshot.lines.get(index));
            let before = std::mem::replace(&mut previous, line);
            let is_code = |line: Option<&Line>| line.is_some_and(|line| line.kind == LineKind::Code);
            let fence = (is_code(before) != is_code(line)).then(|| Draft::from("```".to_owned()));
            let rule =
                line.filter(|line| is_row(line) && !before.is_some_and(|before| is_same_table(snapshot, before, line)));
            let rule = rule.map(|row| Draft::from("|---".repeat(row.text.matches(CELL).count()) + "|"));
            let leaves_table = rule.is_some() || (before.is_some_and(is_row) && line.is_some_and(|line| !is_row(line)));
            let blank = leaves_table.then(Draft::default);
            let between = if is_code(before) { [fence, blank] } else { [blank, fence] };
            between.into_iter().flatten().chain(line.map(|line| markdown_line(snapshot, line))).chain(rule)
        });
        self.pages_or(&heading, drafts, "The page shows no text yet. It may still be loading.")
    }
}

fn is_row(line: &Line) -> bool {
    matches!(line.kind, LineKind::Row { .. })
}

fn is_same_table(snapshot: &Snapshot, a: &Line, b: &Line) -> bool {
    let table = |line: &Line| {
        snapshot.blocks_around(line.block).find(|block| block.role == "table").map(|table| table.lines.start)
    };
    is_row(a) && table(a) == table(b)
}

/// The lines of the `main` landmark, or else of the smallest block with nearly all the prose, without navigation,
/// sidebars, banners and footers.
fn main_content(snapshot: &Snapshot) -> Vec<usize> {
    let mut sums = vec![0];
    sums.extend(snapshot.lines.iter().scan(0, |sum, line| {
        let is_prose = line.text.len() >= MIN_PROSE_BYTES || matches!(line.kind, LineKind::Row { .. } | LineKind::Code);
        *sum += if is_prose && line.layer != Layer::Front { line.text.len() } else { 0 };
        Some(*sum)
    }));
    let prose = |lines: &Range<usize>| {
        sums.get(lines.end).zip(sums.get(lines.start)).map_or(0, |(end, start)| end.saturating_sub(*start))
    };
    let all = 0..snapshot.lines.len();
    let total = prose(&all);
    let blocks = || snapshot.blocks.iter().filter(|block| !block.lines.is_empty());
    let main = blocks().find(|block| block.role == "main" && prose(&block.lines) * 3 >= total);
    let densest = || {
        let dense = blocks().filter(|block| total >= MIN_ARTICLE_BYTES && prose(&block.lines) * 100 >= total * 95);
        // A short page is kept whole. The rest costs few tokens, and may have the price or date that is wanted.
        dense.min_by_key(|block| block.lines.len()).filter(|block| all.len() - block.lines.len() > 30)
    };
    let chosen = main.or_else(densest).map_or(all, |block| block.lines.clone());

    let mut kept = vec![true; snapshot.lines.len()];
    let mut skip_to = 0;
    for block in blocks()
        .filter(|block| matches!(block.role, "navigation" | "complementary" | "contentinfo" | "banner" | "search"))
    {
        let is_boilerplate = prose(&block.lines) * 2 <= prose(&chosen) && block.lines.len() < chosen.len();
        if is_boilerplate && block.lines.start >= skip_to {
            kept.get_mut(block.lines.clone()).unwrap_or_default().fill(false);
            skip_to = block.lines.end;
        }
    }
    let is_title = |line: &Line| line.kind == LineKind::Heading(1);
    let has_title = snapshot.lines_in(chosen.clone()).any(|(_, line)| is_title(line));
    let title = snapshot.lines_in(0..chosen.start).filter(|(_, line)| !has_title && is_title(line)).last();
    let is_in_front = |(index, line): &(usize, &Line)| line.layer == Layer::Front && !chosen.contains(index);
    let front = snapshot.lines.iter().enumerate().filter(is_in_front);
    let body =
        snapshot.lines_in(chosen.clone()).filter(|&(index, line)| kept.get(index) == Some(&true) || is_title(line));
    front.chain(title).chain(body).map(|(index, _)| index).collect()
}

fn markdown_line(snapshot: &Snapshot, line: &Line) -> Draft {
    let mut draft = Draft::from(match line.kind {
        LineKind::Heading(level) => "#".repeat(level.into()) + " ",
        LineKind::Item { depth, ordinal } => {
            "  ".repeat(depth.into()) + &ordinal.map_or("- ".to_owned(), |ordinal| format!("{ordinal}. "))
        }
        _ => String::new(),
    });
    let mut controls = line.controls.clone().zip(snapshot.controls_on(line));
    // Control names are escaped together with the text around them, because imitated syntax could span both.
    let mut run = String::new();
    for text in line.text.split(CONTROL) {
        run.push_str(text);
        let Some((index, control)) = controls.next() else { break };
        if matches!(control.frame, Some(Frame::Withheld(_))) {
            draft::push_run(&mut draft.text, &std::mem::take(&mut run), is_row(line));
            draft.text.push_str(&Draft::of_control(snapshot, index, Detail::Brief).text);
            draft.controls.push(index);
        } else if !control.hidden {
            push_control(&mut run, snapshot, control);
        }
    }
    draft::push_run(&mut draft.text, &run, is_row(line));
    if is_row(line) {
        text::push_space(&mut draft.text);
        draft.text.push('|');
    }
    draft
}

fn push_control(out: &mut String, snapshot: &Snapshot, control: &Control) {
    let page = snapshot.documents.get(control.document).and_then(|document| document.url.split('#').next());
    let leads_away = ["http:", "https:", "mailto:", "tel:"].iter().any(|scheme| control.address.starts_with(scheme))
        && control.address.split_once('#').is_none_or(|(target, route)| Some(target) != page || route.contains('/'));
    if leads_away && !control.shown_text().is_empty() {
        let label = control.shown_text().replace('[', "\\[").replace(']', "\\]");
        let address = text::clean(&control.address).replace(' ', "%20").replace('(', "%28").replace(')', "%29");
        out.extend(["[", &label, "](", &address, ")"]);
    } else if role::is_toggle(control.role) {
        out.extend([if control.flags.checked { "[x] " } else { "[ ] " }, control.shown_text()]);
    } else if control.is_field {
        let label = if control.name_is_guessed { "" } else { control.name.trim_end_matches(':') };
        out.extend([label, if label.is_empty() { "" } else { ": " }, &text::clean(&control.value)]);
    } else if !control.name_is_guessed && control.lines.len() == 1 {
        out.push_str(control.shown_text());
    }
}
