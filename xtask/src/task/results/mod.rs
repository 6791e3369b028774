//! The results of `--rows`. The command writes them itself as the run goes, so that no ending can lose them.

use super::atomic::replace_atomically;
use super::earlier;
use super::fixed_values::FixedValues;
use super::table::{TableFile, file_name};
use crate::usage::BadUsage;
use anyhow::{Context, Result, bail};
use protocol::documents::{File, Format, NO_LANGUAGE, Table};
use protocol::journal::{Body, Event, ItemStatus};
use protocol::rows::{InputRows, RowChoices, RowOutcome};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A longer table is not written anew for each row, as the time for that would grow with the square of its length.
const MAX_WRITES: usize = 250;
const SUMMARY_NAME: &str = "results.csv";
const SUMMARY_COLUMNS: [&str; 3] = ["row", "outcome", "problem"];
const UNSEEN: &str = "The command ended before it saw what became of this row. Check the site.";

pub struct Results {
    rows: InputRows,
    outputs: Vec<String>,
    /// By the row's number, from all the browsers.
    outcomes: BTreeMap<u32, RowOutcome>,
    path: PathBuf,
    fixed: FixedValues,
    /// With `--webdriver` and `--downloads`, the outcomes are written here too, in words for programs.
    summary: Option<PathBuf>,
    /// The downloads' folder, and the names that it had before the run.
    downloads: Option<(PathBuf, BTreeSet<String>)>,
}

fn encode(table: &Table, format: Format, stem: &str) -> Result<File> {
    Ok(documents::write_table_in_language(table, format, stem, Some(NO_LANGUAGE))?)
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

fn names_in(folder: &Path) -> Result<BTreeSet<String>> {
    let names = folder.read_dir().and_then(|all| all.map(|entry| Ok(file_name(&entry?.path()))).collect());
    names.with_context(|| format!("cannot list {}", folder.display()))
}

impl Results {
    /// Plans the table, and finds its results a place. Rows that earlier results there call sent go into `choices`.
    pub fn plan(table: &TableFile, choices: &mut RowChoices, downloads: Option<&Path>) -> Result<Self> {
        let mut plan = table.settled_plan(choices)?;
        let (stem, format) = workflows::rows::results_file(&plan.rows);
        let folder = downloads.or(table.path.parent()).unwrap_or(Path::new(""));
        let named = |stem: &str| folder.join(documents::safe_file_name(stem, Some(extension(format))));
        let mut path = named(&stem);
        // The user's own table may be called so, or they may have added to a results file.
        if is_same_file(&path, table.path) {
            let whole = TableFile::read(table.path, table.needs, &RowChoices::default());
            if !whole.is_ok_and(|whole| earlier::is_only_results(&whole, choices)) {
                path = named(&format!("{stem}-results"));
            }
        }
        let fixed = FixedValues::of(&plan, table.needs);
        if path.exists() && !is_same_file(&path, table.path) {
            plan = earlier::plan_after(&path, table, &fixed, choices)?;
        }
        // Otherwise the run tells them.
        if plan.rows.numbers.is_empty() {
            plan.notes.iter().for_each(|note| eprintln!("{}", super::output::printable(note)));
        }
        let downloads = downloads.map(|dir| names_in(dir).map(|names| (dir.to_owned(), names))).transpose()?;
        let (outputs, outcomes) = (table.needs.outputs.clone(), BTreeMap::new());
        Ok(Self { rows: plan.rows, outputs, outcomes, path, fixed, summary: None, downloads })
    }

    /// Has every write save `results.csv` in `folder` too.
    pub fn add_summary(&mut self, folder: &Path, input: &Path) -> Result<()> {
        let path = folder.join(SUMMARY_NAME);
        let is_summary = |text: String| text.trim_start_matches('\u{feff}').starts_with(&SUMMARY_COLUMNS.join(","));
        if path.exists() && (is_same_file(&path, input) || !std::fs::read_to_string(&path).is_ok_and(is_summary)) {
            bail!(BadUsage(format!(
                "{} is in the way. Move it, or name another folder with --downloads",
                path.display()
            )));
        }
        self.summary = Some(path);
        Ok(())
    }

    /// Whether run `share.0` of `share.1` has a row to send.
    pub fn has_rows_for(&self, share: (u32, u32)) -> bool {
        !workflows::rows::share(self.rows.clone(), share).numbers.is_empty()
    }

    /// Takes in one browser's journal. While that has no end, the rows under way and the next few are noted as unknown,
    /// as they could be sent unseen. Returns their numbers.
    pub fn note(&mut self, events: &[Event]) -> BTreeSet<u32> {
        let Some((rows, outputs, mut outcomes)) = workflows::results(events) else { return BTreeSet::new() };
        let mut unseen = under_way(events);
        let waiting = rows.numbers.iter().zip(&outcomes).filter(|(_, it)| it.status == ItemStatus::Pending);
        let next = waiting.map(|(number, _)| *number).filter(|number| !unseen.is_empty() && !unseen.contains(number));
        unseen.extend(next.take(self.rows.numbers.len() / MAX_WRITES).collect::<Vec<_>>());
        for (number, outcome) in rows.numbers.iter().zip(&mut outcomes) {
            if outcome.status == ItemStatus::Pending && unseen.contains(number) {
                (outcome.status, outcome.problem) = (ItemStatus::Unknown, UNSEEN.into());
            }
        }
        self.outcomes.extend(rows.numbers.into_iter().zip(outcomes));
        let new: Vec<_> = outputs.into_iter().filter(|name| !self.outputs.contains(name)).collect();
        self.outputs.extend(new);
        unseen
    }

    fn in_order(&self) -> Vec<RowOutcome> {
        self.rows.numbers.iter().map(|number| self.outcomes.get(number).cloned().unwrap_or_default()).collect()
    }

    pub fn write(&self) -> Result<()> {
        let table = workflows::rows::results_table(&self.rows, &self.outputs, &self.in_order());
        let (stem, format) = workflows::rows::results_file(&self.rows);
        replace_atomically(&self.path, &encode(&table, format, &stem)?.bytes)?;
        self.fixed.save_beside(&self.path)?;
        self.summary.iter().try_for_each(|path| replace_atomically(path, &self.summary_csv()?))
    }

    /// Each row with its number, outcome and problem, then its cells, then what was read for it.
    pub fn summary_csv(&self) -> Result<Vec<u8>> {
        let sent = self.rows.numbers.iter().copied().zip(self.rows.table.rows.iter().zip(self.in_order()));
        let left_out = self.rows.left_out.iter().map(|row| {
            (
                row.number,
                (&row.cells, RowOutcome { status: row.status, problem: row.reason.clone(), read: row.read.clone() }),
            )
        });
        let line = |(number, (cells, outcome)): (u32, (&Vec<String>, RowOutcome))| {
            let word = serde_json::json!(outcome.status).as_str().unwrap_or_default().to_owned();
            let read = self.outputs.iter().map(|name| outcome.read.get(name).cloned().unwrap_or_default());
            [number.to_string(), word, outcome.problem.clone()].into_iter().chain(cells.clone()).chain(read).collect()
        };
        let header = [&SUMMARY_COLUMNS.map(String::from)[..], &self.rows.table.header, &self.outputs].concat();
        let rows = sent.chain(left_out).collect::<BTreeMap<_, _>>().into_iter().map(line).collect();
        Ok(encode(&Table { header, rows }, Format::Csv, "results")?.bytes)
    }

    /// A row with a cell that cannot be sent was meant to be, unlike the others that are left out.
    pub fn is_all_done(&self) -> bool {
        self.in_order().iter().all(|outcome| outcome.status == ItemStatus::Processed)
            && self.rows.left_out.iter().all(|row| row.status != ItemStatus::Failed)
    }

    /// For when the browsers have gone.
    pub fn finish(&self) -> Result<()> {
        self.write()?;
        eprintln!("The results are in {}", self.path.display());
        self.remove_browsers_copy()
    }

    /// The extension saves the results among its downloads too, where the browser numbers them as the name is taken.
    fn remove_browsers_copy(&self) -> Result<()> {
        let Some((folder, before)) = &self.downloads else { return Ok(()) };
        let (stem, format) = workflows::rows::results_file(&self.rows);
        let own = documents::safe_file_name(&stem, Some(extension(format)));
        for name in names_in(folder)?.difference(before).filter(|name| is_copy(name, &own)) {
            let path = folder.join(name);
            if !is_same_file(&path, &self.path) {
                std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        Ok(())
    }
}

/// The numbers of the rows that an event begins.
pub fn rows_begun(body: &Body) -> BTreeSet<u32> {
    let Body::Ledger { items, .. } = body else { return BTreeSet::new() };
    items.iter().filter(|item| item.status == ItemStatus::Acted).filter_map(|item| item.id.parse().ok()).collect()
}

/// The rows that were begun last, unless the run has ended. Several are begun at once if they are one form's items.
fn under_way(events: &[Event]) -> BTreeSet<u32> {
    let latest_first = events.iter().rev().take_while(|event| !matches!(event.body, Body::End { .. }));
    latest_first.map(|event| rows_begun(&event.body)).find(|rows| !rows.is_empty()).unwrap_or_default()
}

fn extension(format: Format) -> &'static str {
    if format == Format::Xlsx { "xlsx" } else { "csv" }
}

/// Whether a browser could have made `name` of `original`, as in `a (1).csv`, `a(2).csv` or an unfinished `a.csv.part`.
fn is_copy(name: &str, original: &str) -> bool {
    let (stem, extension) = original.rsplit_once('.').unwrap_or((original, ""));
    let name = name.trim_end_matches(".crdownload").trim_end_matches(".part");
    let numbering = name.strip_prefix(stem).and_then(|rest| rest.strip_suffix(extension)?.strip_suffix('.'));
    let number = numbering.and_then(|it| it.trim_start().strip_prefix('(')?.strip_suffix(')'));
    name == original || number.is_some_and(|number| number.parse::<u32>().is_ok())
}

#[cfg(test)]
mod tests;
