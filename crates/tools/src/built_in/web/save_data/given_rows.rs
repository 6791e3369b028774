//! Makes a table of rows that are not a page's: the ledger's, or those in a call.

use journal::describe;
use protocol::documents::Table;
use protocol::journal::{ItemStatus, LedgerItem};
use serde_json::Value;

/// Columns are matched by name, a repeated name by its turn, and a table without names by place.
pub fn joined<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Table {
    let mut all = Table::default();
    for table in tables {
        let mut places = Vec::new();
        for name in &table.header {
            let known = (0..all.header.len()).find(|at| all.header[*at] == *name && !places.contains(at));
            places.push(known.unwrap_or(all.header.len()));
            all.header.extend(known.is_none().then(|| name.clone()));
        }
        for row in &table.rows {
            let mut placed = vec![String::new(); all.header.len()];
            for (at, cell) in row.iter().enumerate() {
                match places.get(at).or(places.is_empty().then_some(&at)).and_then(|place| placed.get_mut(*place)) {
                    Some(slot) => slot.clone_from(cell),
                    None => placed.push(cell.clone()),
                }
            }
            all.rows.push(placed);
        }
    }
    all
}

fn of_pairs(pairs: impl Iterator<Item = (String, String)>) -> Table {
    let (header, row) = pairs.unzip();
    Table { header, rows: vec![row] }
}

pub fn of_ledger(ledger: &[LedgerItem]) -> Table {
    let shows_status = ledger.iter().any(|item| item.status != ItemStatus::Processed);
    let row = |item: &LedgerItem| {
        let status = shows_status.then(|| ("status".into(), describe::status_word(item.status).into()));
        let source = Some(("source_url".into(), item.source_url.clone())).filter(|_| !item.source_url.is_empty());
        of_pairs([("id".into(), item.id.clone())].into_iter().chain(item.fields.clone()).chain(status).chain(source))
    };
    joined(&ledger.iter().map(row).collect::<Vec<_>>())
}

/// Objects, or lists of which the first names the columns.
pub fn of_rows(rows: &Value) -> Option<Table> {
    let text = |cell: &Value| match cell {
        Value::Null => String::new(),
        cell => cell.as_str().map_or_else(|| cell.to_string(), str::to_owned),
    };
    let rows: Vec<Value> =
        rows.as_str().map_or_else(|| rows.as_array().cloned(), |json| serde_json::from_str(json).ok())?;
    if let Some(objects) = rows.iter().map(Value::as_object).collect::<Option<Vec<_>>>() {
        let row =
            |object: &&serde_json::Map<_, _>| of_pairs(object.iter().map(|(name, cell)| (name.clone(), text(cell))));
        return Some(joined(&objects.iter().map(row).collect::<Vec<_>>()));
    }
    let mut rows: Vec<Vec<_>> =
        rows.iter().map(|row| Some(row.as_array()?.iter().map(text).collect())).collect::<Option<_>>()?;
    Some(Table { header: if rows.len() > 1 { rows.remove(0) } else { Vec::new() }, rows })
}

/// Whether a cell is a JSON number with a fraction, whose point is a decimal point in any language.
pub fn has_fractions(rows: &Value) -> bool {
    match rows {
        Value::Number(number) => number.is_f64(),
        Value::Array(items) => items.iter().any(has_fractions),
        Value::Object(members) => members.values().any(has_fractions),
        Value::String(_) | Value::Bool(_) | Value::Null => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn rows_of_any_shape_line_up_under_their_names() {
        let objects = of_rows(&json!([{ "a": 1, "b": null }, { "c": true, "a": "x" }])).unwrap();
        let lists = of_rows(&json!("[[\"c\", \"c\"], [2, 3, 4]]")).unwrap();
        let unnamed = Table { header: Vec::new(), rows: vec![vec!["first".into()]] };
        let Table { header, rows } = joined(&[objects, lists, unnamed]);
        assert_eq!(header, ["a", "b", "c", "c"]);
        assert_eq!(rows.iter().map(|row| row.join("|")).collect::<Vec<_>>(), ["1||", "x||true", "||2|3|4", "first|||"]);
        assert_eq!(of_rows(&json!([1, 2])), None);
    }
}
