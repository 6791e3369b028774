//! What the user gets at the end of the rows: a file with each one's outcome, and a summary.

use super::PROBLEM;
use crate::host::Blob;
use crate::run::Run;
use crate::tools::ToolError;
use crate::{files, reader};
use protocol::documents::{Format, Reply, Request};
use protocol::ids::Origin;
use protocol::journal::{ItemStatus, LedgerItem};
use protocol::workflow::Rows;
use words::t;

const LISTED: usize = 10;

fn problem(item: &LedgerItem) -> String {
    item.fields.get(PROBLEM).cloned().unwrap_or_default()
}

impl Run<'_> {
    /// Says where they are, or why they are not saved. The ledger has them either way.
    pub(super) async fn save_results(&mut self, rows: &Rows) -> String {
        let mut table = rows.table.clone();
        let width = table.header.len();
        table.header.extend([t!("rows-outcome"), t!("rows-problem")]);
        for (row, item) in table.rows.iter_mut().zip(&self.journal.state().ledger) {
            let outcome = match item.status {
                ItemStatus::Processed => t!("item-processed"),
                ItemStatus::Failed => t!("item-failed"),
                ItemStatus::Pending | ItemStatus::Acted | ItemStatus::Skipped => t!("item-pending"),
            };
            row.resize(width, String::new());
            row.extend([outcome, problem(item)]);
        }
        let (stem, extension) = rows.file.rsplit_once('.').unwrap_or((&rows.file, ""));
        let format = if extension.eq_ignore_ascii_case("xlsx") { Format::Xlsx } else { Format::Csv };
        let request = Request::WriteTable { table, format, name: format!("{stem}-results") };
        let saved = async {
            let Reply::File(file) = reader::ask(self.context, &request, &[]).await? else {
                return Err(ToolError::Failed(t!("rows-no-table")));
            };
            let blob = Blob { media_type: file.media_type, bytes: file.bytes };
            files::save(self.context, &file.name, blob, Origin::files()).await.map(|_| file.name)
        };
        saved
            .await
            .map_or_else(|error| t!("download-failed", reason = error.to_string()), |name| t!("exported", name = name))
    }

    /// Also tells whether any row failed.
    pub(super) fn sum_up(&self, results: &str) -> (String, bool) {
        let state = self.journal.state();
        let failed: Vec<_> = state.ledger.iter().filter(|item| item.status == ItemStatus::Failed).collect();
        let total = state.ledger.len();
        let lines = failed
            .iter()
            .take(LISTED)
            .map(|item| format!("\n- {}", t!("rows-failed", number = &item.id, problem = problem(item))));
        (
            format!(
                "{} {results}\n{}",
                t!("rows-done", done = total - failed.len(), total = total),
                lines.collect::<String>()
            )
            .trim_end()
            .into(),
            !failed.is_empty(),
        )
    }
}
