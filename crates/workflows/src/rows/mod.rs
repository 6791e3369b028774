//! From a user's table to the rows that a workflow sends, and back to a table of results. `docs/rows.md` is the manual.

mod columns;
mod convert;
mod dates;
mod keyless;
mod keys;
mod names;
mod needs;
mod non_items;
mod plan;
mod results;
mod selection;
mod sent;

pub use keyless::KeylessRun;
pub use needs::{Needs, Slot};
pub use plan::{plan, row_keys, sent_in_results};
pub use results::{results_file, results_table};
pub use sent::{SentBefore, SentRows};

use host::{Browser, command_error};
use journal::Services;
use protocol::documents::{Reply, Request, Source, TableOptions};
use protocol::journal::Attachment;
use protocol::port::CommandError;
use protocol::rows::{InputRows, RowChoices, RowsPlan};
use transfers::transfers;
use words::t;

/// Reads the stored file with the browser's parser, and makes its [`plan`].
pub async fn plan_file(
    services: &Services,
    browser: &dyn Browser,
    file: &Attachment,
    needs: &Needs,
    choices: &RowChoices,
    sent: &SentBefore,
) -> Result<RowsPlan, CommandError> {
    let unread = |reason: String| command_error(t!("rows-unread", name = &file.name, reason = reason));
    let source = Source { media_type: Some(file.media_type.clone()), name: Some(file.name.clone()), url: None };
    let options = TableOptions { sheet: choices.sheet.clone(), header_row: choices.header_row };
    let blob = services.store.blob(&file.id).await?;
    let parser = transfers(browser).map_err(|error| unread(error.to_string()))?;
    match parser.parse(&Request::ReadRows { source, options }, &blob.bytes).await.map_err(unread)? {
        Reply::Sheet(sheet) => plan(&file.name, sheet, needs, choices, sent),
        Reply::Error { message, .. } => Err(unread(message)),
        Reply::Document { .. } | Reply::File(_) => Err(unread(t!("rows-no-table"))),
    }
}

/// With `share` as `(n, count)`, keeps the rows of run `n` of `count`. Left-out rows stay with run 0 only.
///
/// Rows are dealt out by their numbers, so runs agree even if one of them plans after another has sent some.
pub fn share(mut rows: InputRows, share: (u32, u32)) -> InputRows {
    fn keep<T>(items: &mut Vec<T>, is_kept: &[bool]) {
        let mut is_kept = is_kept.iter();
        items.retain(|_| is_kept.next() == Some(&true));
    }
    let (turn, count) = share;
    let is_kept: Vec<_> = rows.numbers.iter().map(|number| number.saturating_sub(1) % count.max(1) == turn).collect();
    keep(&mut rows.table.rows, &is_kept);
    keep(&mut rows.numbers, &is_kept);
    keep(&mut rows.keys, &is_kept);
    rows.converted.values_mut().for_each(|cells| keep(cells, &is_kept));
    if turn != 0 {
        rows.left_out.clear();
    }
    rows
}

/// Edits the cells that could be taken for a placeholder.
pub(crate) fn edit_cells(rows: &mut InputRows, edit: fn(&str) -> String) {
    let left_out = rows.left_out.iter_mut().map(|row| &mut row.cells);
    let cells = rows.table.rows.iter_mut().chain(rows.converted.values_mut()).chain(left_out).flatten();
    cells.filter(|cell| cell.contains("{{")).for_each(|cell| *cell = edit(cell));
}
