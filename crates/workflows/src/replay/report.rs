//! What the user gets at the end of the rows: a file with each one's outcome, and a summary.

use crate::rows::PROBLEM_FIELD;
use host::Blob;
use journal::{Ending, Journal};
use protocol::documents::{Format, NO_LANGUAGE, Reply, Request};
use protocol::ids::Origin;
use protocol::journal::{EndStatus, ItemStatus, LedgerItem};
use protocol::rows::InputRows;
use transfers::{Fetcher, TransferError, files, reader};
use words::t;

const MAX_LISTED_FAILURES: usize = 10;

fn problem(item: &LedgerItem) -> String {
    item.fields.get(PROBLEM_FIELD).cloned().unwrap_or_default()
}

/// Says where they are, or why they are not saved. The ledger has them either way.
pub(super) async fn save_results(journal: &Journal, fetcher: &Fetcher, rows: &InputRows) -> String {
    let mut table = rows.table.clone();
    let width = table.header.len();
    table.header.extend([t!("rows-outcome"), t!("rows-problem")]);
    for (row, item) in table.rows.iter_mut().zip(&journal.state().ledger) {
        let outcome = match item.status {
            ItemStatus::Processed => t!("item-processed"),
            ItemStatus::Failed => t!("item-failed"),
            ItemStatus::Unknown => t!("item-unknown"),
            ItemStatus::PartlyDone => t!("item-partly-done"),
            ItemStatus::Pending | ItemStatus::Acted | ItemStatus::Skipped => t!("item-pending"),
        };
        row.resize(width, String::new());
        row.extend([outcome, problem(item)]);
    }
    let (stem, extension) = rows.file.rsplit_once('.').unwrap_or((&rows.file, ""));
    let is_workbook = ["xlsx", "xls", "ods"].iter().any(|kind| extension.eq_ignore_ascii_case(kind));
    let format = if is_workbook { Format::Xlsx } else { Format::Csv };
    let request =
        Request::WriteTable { table, format, name: format!("{stem}-results"), language: Some(NO_LANGUAGE.into()) };
    let saved = async {
        let Reply::File(file) = reader::call_parser(fetcher, &request, &[]).await? else {
            return Err(TransferError::Failed(t!("rows-no-table")));
        };
        let blob = Blob { media_type: file.media_type, bytes: file.bytes };
        files::save(fetcher, &file.name, blob, Origin::files()).await.map(|_| file.name)
    };
    saved
        .await
        .map_or_else(|error| t!("download-failed", reason = error.to_string()), |name| t!("exported", name = name))
}

/// Unsuccessful if any row failed. `results` is from [`save_results`].
pub(super) fn ending(ledger: &[LedgerItem], results: &str) -> Ending {
    let failed: Vec<_> = ledger.iter().filter(|item| item.status == ItemStatus::Failed).collect();
    let line = |item: &&LedgerItem| format!("\n- {}", t!("rows-failed", number = &item.id, problem = problem(item)));
    let lines: String = failed.iter().take(MAX_LISTED_FAILURES).map(line).collect();
    let done = t!("rows-done", done = ledger.len() - failed.len(), total = ledger.len());
    let status = if failed.is_empty() { EndStatus::Finished } else { EndStatus::Unsuccessful };
    Ending::with_answer(status, format!("{done} {results}\n{lines}").trim_end().into())
}
