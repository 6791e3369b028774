//! The results file of an earlier run: which rows it says were sent, and whether it may be written over.

use super::fixed_values::FixedValues;
use super::table::TableFile;
use crate::usage::BadUsage;
use anyhow::{Result, bail};
use protocol::journal::ItemStatus;
use protocol::rows::{InputRows, LeftOutRow, RowChoices, RowsPlan};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const ADVICE: &str = "Move it, or name another folder with --downloads";

fn was_sent(status: ItemStatus) -> bool {
    matches!(status, ItemStatus::Processed | ItemStatus::Unknown | ItemStatus::PartlyDone)
}

/// Whether this is a results file, with no other sheet or title that writing it anew would lose.
pub fn is_only_results(file: &TableFile, choices: &RowChoices) -> bool {
    let is_bare = file.sheet.candidates.is_empty() && file.sheet.header_row.is_none();
    is_bare && !workflows::rows::sent_in_results(file.sheet.clone(), file.needs, choices).is_empty()
}

/// Plans `table` without the rows that the file at `path` says were sent, and notes those in `choices`. It is refused if
/// the new results would not hold all that the file knows of them.
pub fn plan_after(path: &Path, table: &TableFile, fixed: &FixedValues, choices: &mut RowChoices) -> Result<RowsPlan> {
    let (shown, rows_shown) = (path.display(), table.path.display());
    let foreign = || BadUsage(format!("{shown} is in the way, and is not the results of {rows_shown}. {ADVICE}"));
    let file = TableFile::read(path, table.needs, &RowChoices::default())
        .map_err(|error| BadUsage(format!("{error}. The results of {rows_shown} would go there. {ADVICE}")))?;
    let as_marked = RowChoices { include: [].into(), skip: [].into(), repeat: Some(false), ..choices.clone() };
    if !is_only_results(&file, &as_marked) {
        bail!(foreign());
    }
    let earlier = file.plan(&as_marked).map_err(|_| foreign())?;
    let (own_keys, keys) = (file.keys(&as_marked), table.keys(choices));
    let known: BTreeSet<_> = keys.values().collect();
    if !file.sheet.header.starts_with(&table.sheet.header) && !own_keys.values().any(|key| known.contains(key)) {
        bail!(foreign());
    }
    let left_out = earlier.rows.left_out.into_iter().filter(|row| was_sent(row.status));
    let sent: BTreeMap<_, _> = left_out.filter_map(|row| Some((own_keys.get(&row.number)?.clone(), row))).collect();
    let gone = sent.keys().filter(|key| !known.contains(key)).count();
    if gone > 0 {
        bail!(BadUsage(format!(
            "{shown} has sent rows that {rows_shown} does not have ({gone}), and would lose them. {ADVICE}"
        )));
    }

    if !sent.is_empty() && choices.repeat != Some(true) && fixed.differ_from_those_of(path)? {
        bail!(BadUsage(format!(
            "{shown} is from a run with other values for all rows, such as another --param. {ADVICE}, or add --repeat"
        )));
    }

    choices.sent_elsewhere = sent.iter().map(|(key, row)| (key.clone(), row.status)).collect();
    let mut plan = table.settled_plan(choices)?;
    let count = carry_over(&mut plan.rows, |number| sent.get(keys.get(&number)?));
    if count > 0 && choices.repeat != Some(true) {
        eprintln!("Rows left out because {shown} says that they were sent: {count}. --repeat sends them again.");
    }
    Ok(plan)
}

/// Keeps what was read for the rows that are not sent again, and their problems. Returns how many those are.
fn carry_over<'a>(rows: &mut InputRows, earlier: impl Fn(u32) -> Option<&'a LeftOutRow>) -> usize {
    let mut count = 0;
    for row in &mut rows.left_out {
        if let Some(earlier) = earlier(row.number) {
            (row.read, row.reason) = (earlier.read.clone(), earlier.reason.clone());
            count += 1;
        }
    }
    count
}
