//! Notes about rows that may be units or totals instead of data. The rows are kept, because only the user can tell.

use super::numbers;
use protocol::documents::Table;

const TOTALS: [&str; 9] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "итого", "合计", "合計"];

pub fn notes(table: &Table) -> impl Iterator<Item = String> {
    units(&table.rows).into_iter().chain(total(&table.rows))
}

fn units(rows: &[Vec<String>]) -> Option<String> {
    let text = numbers::text_above_number(rows.first()?, rows.get(1)?)?;
    Some(format!("The first row has \"{text}\" above a number, so it may hold units or names and not an item."))
}

fn total(rows: &[Vec<String>]) -> Option<String> {
    let label = rows.last()?.iter().find(|cell| !cell.is_empty())?;
    let is_total = TOTALS.contains(&label.trim_end_matches(':').to_lowercase().as_str());
    is_total.then(|| format!("The last row begins with \"{label}\", so it may be a sum and not an item."))
}
