//! Matches a table's columns to a workflow's parameters.

use host::command_error;
use protocol::documents::Table;
use protocol::port::CommandError;
use protocol::rows::InputRows;
use protocol::workflow::Parameter;
use std::collections::BTreeMap;
use words::t;

const MAX_ROWS: usize = 5_000;
/// The field of a row's item in the ledger that says what went wrong.
pub const PROBLEM_FIELD: &str = "problem";

fn normalized(name: &str) -> String {
    name.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

/// With `share` as `(n, count)`, the rows are dealt out to `count` runs, and those of run `n` are kept.
pub fn matched(
    file: &str,
    mut table: Table,
    parameters: &[Parameter],
    share: Option<(u32, u32)>,
) -> Result<InputRows, CommandError> {
    let mut columns = BTreeMap::new();
    for Parameter { name, .. } in parameters {
        let all = || table.header.iter().enumerate();
        let exact: Vec<_> = all().filter(|(_, column)| normalized(column) == normalized(name)).collect();
        // A heading above several columns comes joined to each one's name.
        let is_free = |column: &str| parameters.iter().all(|it| normalized(&it.name) != normalized(column));
        let grouped = || {
            all()
                .filter(|(_, it)| {
                    is_free(it) && it.split_once(' ').is_some_and(|(_, own)| normalized(own) == normalized(name))
                })
                .collect()
        };
        match if exact.is_empty() { grouped() } else { exact }[..] {
            [] => {}
            [(column, _)] => drop(columns.insert(name.clone(), column)),
            _ => return Err(command_error(t!("rows-column-twice", name = name))),
        }
    }
    if columns.is_empty() {
        let names = parameters.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        return Err(command_error(t!("rows-no-columns", columns = table.header.join(", "), parameters = names)));
    }
    let says_something =
        |row: &Vec<String>| columns.values().any(|at| row.get(*at).is_some_and(|cell| !cell.trim().is_empty()));
    table.rows.retain(says_something);
    if !(1..=MAX_ROWS).contains(&table.rows.len()) {
        return Err(command_error(t!("rows-count", most = MAX_ROWS)));
    }
    let (turn, runners) = share.unwrap_or((0, 1));
    let numbered = (1..)
        .zip(std::mem::take(&mut table.rows))
        .filter(|(number, _): &(u32, _)| (number - 1) % runners.max(1) == turn);
    let numbers;
    (numbers, table.rows) = numbered.unzip();
    Ok(InputRows { file: file.into(), table, numbers, columns, ..InputRows::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(lines: &[&str], share: Option<(u32, u32)>) -> Result<InputRows, String> {
        let mut rows: Vec<Vec<_>> = lines.iter().map(|line| line.split('|').map(str::to_owned).collect()).collect();
        let parameters =
            ["full_name", "email", "boat"].map(|name| Parameter { name: name.into(), ..Parameter::default() });
        matched("a.csv", Table { header: rows.remove(0), rows }, &parameters, share).map_err(|refusal| refusal.text)
    }

    #[test]
    fn columns_are_found_whatever_their_case_spacing_or_group() {
        let found =
            rows(&["Note|Contact E-Mail| FULL  name", "x|a|Ada", "only a note||", "|g|Grace", "|m|Mary"], Some((0, 2)))
                .unwrap();
        assert_eq!(found.columns, [("email".into(), 1), ("full_name".into(), 2)].into());
        assert_eq!((found.numbers, &*found.table.rows[1][2]), (vec![1, 3], "Mary"));
    }

    #[test]
    fn a_table_that_cannot_be_meant_is_refused() {
        assert!(rows(&["Nom|Courriel", "a|b"], None).unwrap_err().contains("Nom, Courriel"));
        assert!(rows(&["Email|e-mail", "a|b"], None).unwrap_err().contains("email"));
        assert!(rows(&["Email"], None).unwrap_err().contains("from 1 to"));
    }
}
