//! Saves a page's table, the ledger or given rows as a file.

use crate::context::Notes;
use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::recording::{Recording, StepKind, StepRule};
use crate::target::CallTarget;
use host::Blob;
use journal::describe;
use page::Ref;
use protocol::cards::Effect;
use protocol::documents::{Format, Reply, Request, Table};
use protocol::ids::Origin;
use protocol::journal::{ItemStatus, LedgerItem};
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use transfers::held_rows::HeldRows;
use transfers::{Fetcher, files, reader};

pub struct SaveData;

#[derive(Deserialize, JsonSchema)]
pub struct SaveArgs {
    r#ref: Option<Ref>,
    /// "ledger", or JSON rows
    #[schemars(with = "Option<String>")]
    rows: Option<Value>,
    #[schemars(with = "String", extend("enum" = ["csv", "xlsx", "json", "md"]))]
    format: Format,
    filename: Option<String>,
    /// Hold these rows: more pages follow
    #[serde(default)]
    more: bool,
}

impl SaveArgs {
    fn rows(&self) -> Option<&Value> {
        self.rows.as_ref().filter(|rows| *rows != "" && rows.as_array().is_none_or(|rows| !rows.is_empty()))
    }
}

fn failed(text: &str) -> ToolError {
    ToolError::Failed(text.to_owned())
}

impl Tool for SaveData {
    const SPEC: Spec = Spec {
        name: "save_data",
        description: "Save the page's main table, the table around ref, or rows, as a file.",
        in_ask: false,
        tier: Tier::Mid,
        effects: &[Effect::Read],
    };
    const SAVES: bool = true;
    const RECORDING: Recording =
        Recording::Step(StepRule { stale_argument: Some("rows"), ..StepRule::new(StepKind::Other) });
    type Args = SaveArgs;
    type Context<'a> = (&'a mut Fetcher, Notes<'a>);

    async fn resolve((fetcher, _): Self::Context<'_>, args: &SaveArgs) -> Result<CallTarget, ToolError> {
        if args.rows().is_some() {
            Ok(CallTarget::default())
        } else {
            CallTarget::control_or_tab(&mut fetcher.page, args.r#ref.as_ref()).await
        }
    }

    async fn run((fetcher, notes): Self::Context<'_>, args: SaveArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let mut held = HeldRows::load(fetcher).await?;
        let earlier: usize = held.tables.iter().map(|table| table.rows.len()).sum();
        let ledger = Some(of_ledger(&notes.ledger())).filter(|table| !table.rows.is_empty());
        let new = match args.rows() {
            Some(rows) if rows.as_str().is_some_and(|it| it.trim().eq_ignore_ascii_case("ledger")) => {
                Some(ledger.ok_or_else(|| failed("The ledger is empty. Fill it with progress_update."))?)
            }
            Some(rows) => {
                Some(of_rows(rows).ok_or_else(|| failed("rows is \"ledger\", or a list of objects or of lists."))?)
            }
            None => fetcher.page.table(args.r#ref.as_ref()).await?.or(ledger.filter(|_| held.tables.is_empty())),
        };

        let repeated = new.map(|table| held.add(fetcher, table)) == Some(false);
        let table = joined(&held.tables);
        if table.rows.is_empty() {
            return Err(failed("There is no table here. Give rows, or keep the items with progress_update."));
        }
        let repeated = if repeated { " These rows were held already, and are not added twice." } else { "" };
        let size =
            format!("{} rows of {} columns", table.rows.len(), table.rows.iter().map(Vec::len).max().unwrap_or(0));
        if args.more {
            held.store(fetcher).await?;
            return Ok(format!("Holding {size}.{repeated} On the last page, call without more to save them.").into());
        }
        let name = args.filename.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| "data".into());
        let Reply::File(file) = reader::call_parser(
            fetcher,
            &Request::WriteTable { table, format: args.format, name, language: None },
            &[],
        )
        .await?
        else {
            return Err(failed("The table could not be written."));
        };
        let saved =
            files::save(fetcher, &file.name, Blob { media_type: file.media_type, bytes: file.bytes }, Origin::files())
                .await?;
        held.delete(fetcher).await?;
        let earlier = if earlier > 0 { format!(", {earlier} of them held from earlier calls") } else { String::new() };
        Ok(format!("{saved} It has {size}{earlier}.{repeated} {}", file.notes.join(" ")).trim_end().to_owned().into())
    }
}

/// Columns are matched by name, a repeated name by its turn, and a table without names by place.
fn joined(tables: &[Table]) -> Table {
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

fn of_ledger(ledger: &[LedgerItem]) -> Table {
    let shows_status = ledger.iter().any(|item| item.status != ItemStatus::Processed);
    let row = |item: &LedgerItem| {
        let status = shows_status.then(|| ("status".into(), describe::status_word(item.status).into()));
        let source = Some(("source_url".into(), item.source_url.clone())).filter(|_| !item.source_url.is_empty());
        of_pairs([("id".into(), item.id.clone())].into_iter().chain(item.fields.clone()).chain(status).chain(source))
    };
    joined(&ledger.iter().map(row).collect::<Vec<_>>())
}

/// Objects, or lists of which the first names the columns.
fn of_rows(rows: &Value) -> Option<Table> {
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
