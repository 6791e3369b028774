//! Matches a table's columns to a workflow's parameters.

use crate::refusal;
use protocol::documents::Table;
use protocol::port::Refusal;
use protocol::workflow::{Parameter, Rows};
use std::collections::BTreeMap;
use words::t;

const MOST_ROWS: usize = 5_000;

fn fold(name: &str) -> String {
    name.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

/// `share` is which of how many runners this is.
pub fn matched(
    file: &str,
    mut table: Table,
    parameters: &[Parameter],
    share: Option<(u32, u32)>,
) -> Result<Rows, Refusal> {
    let mut columns = BTreeMap::new();
    for Parameter { name, .. } in parameters {
        let all = || table.header.iter().enumerate();
        let exact: Vec<_> = all().filter(|(_, column)| fold(column) == fold(name)).collect();
        // A heading above several columns comes joined to each one's name.
        let is_free = |column: &str| parameters.iter().all(|it| fold(&it.name) != fold(column));
        let grouped = || {
            all()
                .filter(|(_, it)| is_free(it) && it.split_once(' ').is_some_and(|(_, own)| fold(own) == fold(name)))
                .collect()
        };
        match if exact.is_empty() { grouped() } else { exact }[..] {
            [] => {}
            [(column, _)] => drop(columns.insert(name.clone(), column)),
            _ => return Err(refusal(t!("rows-column-twice", name = name))),
        }
    }
    if columns.is_empty() {
        let names = parameters.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        return Err(refusal(t!("rows-no-columns", columns = table.header.join(", "), parameters = names)));
    }
    let says_something =
        |row: &Vec<String>| columns.values().any(|at| row.get(*at).is_some_and(|cell| !cell.trim().is_empty()));
    table.rows.retain(says_something);
    if !(1..=MOST_ROWS).contains(&table.rows.len()) {
        return Err(refusal(t!("rows-count", most = MOST_ROWS)));
    }
    let (turn, runners) = share.unwrap_or((0, 1));
    let numbered = (1..)
        .zip(std::mem::take(&mut table.rows))
        .filter(|(number, _): &(u32, _)| (number - 1) % runners.max(1) == turn);
    let numbers;
    (numbers, table.rows) = numbered.unzip();
    Ok(Rows { file: file.into(), table, numbers, columns })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(lines: &[&str], share: Option<(u32, u32)>) -> Result<Rows, String> {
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
