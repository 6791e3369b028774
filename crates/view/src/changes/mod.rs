//! What has changed since the model was last shown the page. An earlier view and the report determine the new view.

mod layouts;
mod pairing;
mod shown;
mod whole_page;

use crate::draft::Draft;
use crate::paging::RenderedPage;
use crate::series;
use crate::snapshot::Snapshot;
use crate::view::{Advice, View};
use layouts::Layout;
use pairing::{Pairing, RealChanges};
use protocol::tokens::estimate;
use shown::Shown;
use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;
use whole_page::PageChanges;

/// The last views of this many other pages are kept, to which a run may come back.
const MAX_EARLIER_PAGES: usize = 6;
/// Differences show what has changed, where a whole view leaves that to be found. So they may be a little longer.
const WHOLE_VIEW_HANDICAP_TOKENS: u32 = 10;

const CHANGES: &str = "[changes]";
const NO_CHANGE: &str = "The text and controls are as before.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changes {
    pub page: RenderedPage,
    pub changed: bool,
    /// `page` is a view of the whole viewport, perhaps abridged, and not a list of differences.
    pub is_whole: bool,
}

/// The page as the model last saw it.
pub struct Baseline {
    snapshot: Rc<Snapshot>,
    latest: Shown,
    /// The last view of each page before that, with no modal over it. The most recent is last.
    earlier: Vec<Shown>,
}

/// One way to report, against one earlier view.
struct Report<'a> {
    heading: String,
    layout: Layout,
    base: &'a Shown,
    is_whole: bool,
}

impl View<'_> {
    /// Tells what has changed since `baseline`, or else all that is in view, and makes that the baseline.
    ///
    /// `snapshot` is this view's own.
    pub fn changes(&mut self, snapshot: &Rc<Snapshot>, baseline: &mut Option<Baseline>) -> Changes {
        self.changes_hiding(snapshot, baseline, &|_| false)
    }

    /// As [`Self::changes`]. No note quotes the start of a line that `has_secret`, as a part of one would not be masked.
    pub fn changes_hiding(
        &mut self,
        snapshot: &Rc<Snapshot>,
        baseline: &mut Option<Baseline>,
        has_secret: &dyn Fn(&str) -> bool,
    ) -> Changes {
        let is_same_document =
            |known: &&Baseline| Some(&known.latest.place.document) == snapshot.documents.first().map(|top| &top.id);
        let continued =
            baseline.as_ref().filter(is_same_document).filter(|it| it.latest.has_modal == snapshot.has_modal());
        let known =
            continued.iter().flat_map(|it| it.latest.lines.iter().filter_map(|line| it.snapshot.lines.get(line.index)));
        let known: HashSet<_> = known.map(|line| line.hash).collect();
        let farthest = self.farthest_shown(|line| known.contains(&line.hash));
        let (mut now, drafts) = Shown::of(self, farthest, has_secret);
        let changes = baseline.as_ref().and_then(|baseline| self.compared_with(baseline, &now, &drafts));
        let changes = changes.unwrap_or_else(|| {
            let pages = self.pages_or(
                &self.viewport_heading(farthest),
                series::joined(snapshot, drafts).into_iter(),
                self.empty_message(),
            );
            now.is_cut = pages.count() > 1;
            Changes { page: self.render_first_page(&pages), changed: true, is_whole: true }
        });

        self.refresh_numbers(|_| true);
        for control in now.lines.iter_mut().flat_map(|line| &mut line.controls) {
            control.number = self.known_number(control.index);
        }
        let mut earlier = Vec::new();
        if let Some(Baseline { latest, earlier: older, .. }) = baseline.take() {
            now.is_cut |= latest.is_cut && !changes.is_whole;
            earlier = older;
            if !latest.has_modal {
                earlier.retain(|view| !view.place.is_same_page(&latest.place));
                earlier.push(latest);
            }
            earlier.drain(..earlier.len().saturating_sub(MAX_EARLIER_PAGES));
        }
        earlier.retain(|view| now.has_modal || !view.place.is_same_page(&now.place));
        *baseline = Some(Baseline { snapshot: snapshot.clone(), latest: now, earlier });
        changes
    }

    /// `None` if the report would not fit one page.
    fn compared_with(&mut self, baseline: &Baseline, now: &Shown, drafts: &[Draft]) -> Option<Changes> {
        let latest = &baseline.latest;
        let is_same_page = latest.place.document == now.place.document || latest.place.url == now.place.url;
        let is_continued = is_same_page && latest.has_modal == now.has_modal;
        let on_page = is_continued.then(|| PageChanges::between(&baseline.snapshot, self.snapshot));
        let returned_to = baseline.earlier.iter().find(|view| !now.has_modal && view.place.is_same_page(&now.place));
        let mut reports = self.reports(latest, latest, on_page.as_ref(), now, drafts);
        reports.extend(returned_to.into_iter().flat_map(|base| self.reports(base, latest, None, now, drafts)));
        let size = |report: &Report| {
            report.layout.tokens()
                + estimate(&report.heading)
                + if report.is_whole { WHOLE_VIEW_HANDICAP_TOKENS } else { 0 }
        };
        // A list of differences that is empty says most plainly what there is to say.
        let is_empty = |report: &Report| report.layout.drafts.is_empty() && !report.is_whole;
        let Report { mut heading, mut layout, base, is_whole } =
            reports.into_iter().min_by_key(|report| (!is_empty(report), size(report)))?;

        let is_in_view_same = layout.drafts.is_empty() && !is_whole;
        if let Some(on_page) = on_page.filter(|_| !is_whole || latest.place.route() == now.place.route()) {
            layout.drafts.extend(self.off_screen(&on_page, now.farthest));
            let in_view = |shown: &Shown, lines: &BTreeSet<usize>| {
                shown.lines.iter().filter(|line| lines.contains(&line.index)).count()
            };
            let (gone, new) = (
                on_page.gone.len().saturating_sub(in_view(latest, &on_page.gone)),
                on_page.new.len().saturating_sub(in_view(now, &on_page.new)),
            );
            if let lost @ 1.. = gone.saturating_sub(new) {
                let lines = if lost == 1 { "line has" } else { "lines have" };
                layout.drafts.push(format!("[off screen: {lost} {lines} gone]").into());
            }
        }
        if is_in_view_same && layout.drafts.is_empty() && heading == CHANGES {
            return Some(Changes { page: NO_CHANGE.to_owned().into(), changed: false, is_whole });
        }
        if is_in_view_same {
            heading =
                heading.replace("[changes: since", "[changes: none since").replace(CHANGES, "[changes: none in view]");
        }
        if is_whole && drafts.is_empty() {
            layout.drafts.insert(0, self.empty_message().to_owned().into());
        }
        let pages = self.pages(&heading, layout.drafts.into_iter());
        if pages.count() > 1 {
            return None;
        }
        for (then, now) in layout.kept.iter().filter_map(|pair| base.lines.get(pair.0).zip(now.lines.get(pair.1))) {
            for (then, now) in then.controls.iter().zip(&now.controls) {
                then.number.into_iter().for_each(|number| self.give_number(now.index, number));
            }
        }
        Some(Changes { page: self.render_first_page(&pages), changed: true, is_whole })
    }

    /// The ways to tell `now` against `base`. `on_page` is known if `base` is the latest view, and of the same page.
    fn reports<'s>(
        &self,
        base: &'s Shown,
        latest: &Shown,
        on_page: Option<&PageChanges>,
        now: &Shown,
        drafts: &[Draft],
    ) -> Vec<Report<'s>> {
        let mut real = RealChanges {
            gone: match on_page {
                Some(on_page) => base.lines.iter().map(|line| on_page.gone.contains(&line.index)).collect(),
                None => {
                    let mut missing: HashSet<_> = base.lines.iter().map(|line| line.hash).collect();
                    self.snapshot.lines.iter().for_each(|line| _ = missing.remove(&line.hash));
                    base.lines.iter().map(|line| missing.contains(&line.hash)).collect()
                }
            },
            new: now.lines.iter().map(|line| on_page.is_none_or(|it| it.new.contains(&line.index))).collect(),
        };
        let in_use: HashSet<_> = self.binding.iter().flatten().map(|(number, _)| *number).collect();
        for (line, is_gone) in
            base.lines.iter().zip(&mut real.gone).filter(|_| base.place.document == now.place.document)
        {
            *is_gone |=
                line.controls.iter().filter_map(|control| control.number).any(|number| !in_use.contains(&number));
        }
        let mut pairing = Pairing::new(base, now, &real, &in_use);
        // Another site's words are never taken for this one's.
        pairing.pairs.retain(|_| base.place.origin == now.place.origin);

        let is_latest = std::ptr::eq(base, latest);
        let page = self.heading_within(latest.place.origin.as_ref());
        let viewport = self.viewport_note(now.farthest, Advice::Given);
        let since = if latest.has_modal && latest.place.is_same_page(&now.place) {
            "before the modal"
        } else {
            "your last view of this page"
        };
        let layout = layouts::abridged(self.snapshot, &pairing, drafts);
        let compared = if is_latest { String::new() } else { format!("\n[compared with: {since}]") };
        let mut reports = vec![Report { heading: format!("{page}{viewport}{compared}"), layout, base, is_whole: true }];

        let is_same_page = match base.place.document == now.place.document {
            true => base.place.route() == now.place.route() || pairing.pairs.len() * 4 >= now.lines.len() * 3,
            false => base.place.url == now.place.url && base.place.is_same_page(&now.place),
        };
        let can_differ = is_same_page && base.has_modal == now.has_modal && !pairing.is_reordered;
        if can_differ
            && (!pairing.pairs.is_empty() || now.lines.is_empty() && base.lines.is_empty())
            && pairing.place_gaps()
        {
            let mut heading = if latest.place == now.place { String::new() } else { page + "\n" };
            heading += &if is_latest { CHANGES.to_owned() } else { format!("[changes: since {since}]") };
            if on_page.is_none() && !latest.has_modal || (base.scroll.x, base.scroll.y) != (now.scroll.x, now.scroll.y)
            {
                heading += &viewport;
            }
            let layout = layouts::differences(self.snapshot, &pairing, &real, drafts);
            reports.insert(0, Report { heading, layout, base, is_whole: false });
        }
        reports
    }
}
