//! Holds a results file against the two databases.

use super::plan::Row;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub struct Audit {
    /// How many rows have each outcome.
    pub outcomes: BTreeMap<String, usize>,
    pub stored: usize,
    pub unknown_and_stored: usize,
    /// Each way in which the file and the databases disagree.
    pub faults: Vec<String>,
}

/// `parts` has each part's SKU and price, and `orders` each order's SKU, price and quantity.
pub fn audit(
    results: &str,
    rows: &[Row],
    parts: &[Vec<String>],
    orders: &[Vec<String>],
    kills: usize,
) -> Result<Audit> {
    let lines: Vec<BTreeMap<String, String>> =
        csv::Reader::from_reader(results.as_bytes()).deserialize().collect::<Result<_, _>>()?;
    ensure!(lines.len() == rows.len(), "the results have {} of {} rows:\n{results}", lines.len(), rows.len());
    let mut audit = Audit { stored: orders.len(), ..Audit::default() };
    for (row, line) in rows.iter().zip(&lines) {
        let cell = |name: &str| line.get(name).with_context(|| format!("the results have no column {name}: {line:?}"));
        let (outcome, read) = (cell("Outcome")?.as_str(), cell("price")?);
        let price = parts.iter().find(|part| part[0] == row.sku).map_or("", |part| &part[1]);
        let stored: Vec<_> = orders.iter().filter(|order| order[0] == row.sku).collect();
        let checks = [
            (*cell("SKU")? != row.sku || *cell("Quantity")? != row.quantity, "is another row"),
            (stored.len() > 1, "is stored more than once"),
            (stored.iter().any(|order| order[1..] != [price, &row.quantity]), "is stored with other values"),
            (outcome == "Done" && stored.is_empty(), "is called done, and is not stored"),
            (!matches!(outcome, "Done" | "Unknown") && !stored.is_empty(), "is stored, and is not called so"),
            (row.flaw.is_none() && stored.is_empty() && outcome != "Unknown", "is valid, and was lost"),
            (row.flaw.is_some() && !matches!(outcome, "Failed" | "Unknown"), "is invalid, and did not fail"),
            (outcome != "Done" && cell("Problem")?.is_empty(), "has no reason for its outcome"),
            (read != price && (outcome == "Done" || !read.is_empty()), "has not the catalogue's price"),
        ];
        let faults = checks.into_iter().filter(|(is_so, _)| *is_so);
        audit.faults.extend(faults.map(|(_, fault)| format!("{} {fault}: {line:?}, stored as {stored:?}", row.sku)));
        *audit.outcomes.entry(outcome.to_owned()).or_default() += 1;
        audit.unknown_and_stored += usize::from(outcome == "Unknown" && !stored.is_empty());
    }
    let strays = orders.iter().filter(|order| rows.iter().all(|row| row.sku != order[0]));
    audit.faults.extend(strays.map(|order| format!("{order:?} is stored, and is no row's")));
    let unknown = audit.outcomes.get("Unknown").copied().unwrap_or(0);
    audit.faults.extend((unknown > kills).then(|| format!("{unknown} rows are unknown after {kills} kills")));
    Ok(audit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_disagreement_is_found() -> Result<()> {
        let rows = [Row { sku: "A".into(), price: "2.50".into(), quantity: "3".into(), flaw: None }];
        let table = |lines: &[&str]| -> Vec<Vec<String>> {
            lines.iter().map(|line| line.split(' ').map(String::from).collect()).collect()
        };
        for (line, orders, kills, fault) in [
            ("A,3,2.50,Done,", &["A 2.50 3"][..], 0, None),
            ("A,3,,Unknown,Cut off", &[], 1, None),
            ("A,3,,Unknown,Cut off", &[], 0, Some("unknown after")),
            ("A,3,2.50,Done,", &["A 2.50 3", "A 2.50 3"], 0, Some("more than once")),
            ("A,3,2.50,Done,", &["A 9.99 3"], 0, Some("other values")),
            ("A,3,2.50,Done,", &[], 0, Some("called done")),
            ("A,3,2.50,Failed,Refused", &["A 2.50 3"], 0, Some("not called so")),
            ("A,3,2.50,Failed,Refused", &[], 0, Some("was lost")),
            ("A,3,,Done,", &["A 2.50 3"], 0, Some("catalogue's price")),
            ("A,3,2.50,Done,", &["A 2.50 3", "B 1.00 1"], 0, Some("no row's")),
        ] {
            let results = format!("SKU,Quantity,price,Outcome,Problem\n{line}\n");
            let faults = audit(&results, &rows, &table(&["A 2.50"]), &table(orders), kills)?.faults;
            assert!(fault.map_or(faults.is_empty(), |it| faults.concat().contains(it)), "{line}: {faults:?}");
        }
        Ok(())
    }
}
