//! Chooses and renames a table's columns, as `columns` asks: `Name`, `Qty as Stock`, `Name url`, `3`.

use host::quote;
use protocol::documents::Table;
use view::shorten;

const MAX_LISTED_COLUMNS: usize = 40;

#[derive(Clone, Copy)]
enum Source {
    Text(usize),
    /// The address of the link in this column or, without one, of the row's first link.
    Address(Option<usize>),
}

fn is_same(name: &str, wanted: &str) -> bool {
    name.to_lowercase() == wanted.trim().trim_matches('"').to_lowercase()
}

/// By its name, or else by its place from 1.
fn column(table: &Table, wanted: &str) -> Option<usize> {
    let width = table.rows.iter().map(Vec::len).max().unwrap_or(0).max(table.header.len());
    let by_place = || wanted.trim().parse::<usize>().ok()?.checked_sub(1).filter(|at| *at < width);
    table.header.iter().position(|name| is_same(name, wanted)).or_else(by_place)
}

fn source(table: &Table, wanted: &str) -> Option<Source> {
    let means_address = |word: &str| ["url", "link", "href"].iter().any(|it| is_same(it, word));
    let of_link = || {
        let (name, _) = wanted.trim().rsplit_once([' ', '.', '_']).filter(|(_, last)| means_address(last))?;
        Some(Source::Address(Some(column(table, name)?)))
    };
    column(table, wanted).map(Source::Text).or(means_address(wanted).then_some(Source::Address(None))).or_else(of_link)
}

/// Where a column comes from, and what it is to be called. A column's own name may have " as " in it.
fn parse(table: &Table, wanted: &str) -> Option<(Source, String)> {
    let as_it_is = source(table, wanted).map(|source| match source {
        Source::Text(at) => (source, table.header.get(at).cloned().unwrap_or_default()),
        Source::Address(_) => (source, wanted.trim().to_owned()),
    });
    let lower = wanted.to_ascii_lowercase();
    let renamed = |(at, _)| Some((source(table, &wanted[..at])?, wanted[at + " as ".len()..].trim().to_owned()));
    as_it_is.or_else(|| lower.rmatch_indices(" as ").find_map(renamed))
}

/// The table's columns for a model: their names or, if they have none, their places with the first row's texts.
pub fn describe(table: &Table) -> String {
    let by_place = |(at, cell): (usize, &String)| format!("{} ({})", at + 1, quote(&shorten(cell, 20)));
    let mut names: Vec<_> = match table.rows.first().filter(|_| table.header.is_empty()) {
        Some(row) => row.iter().enumerate().map(by_place).collect(),
        None => table.header.iter().map(|name| quote(&shorten(name, 40))).collect(),
    };
    if names.len() > MAX_LISTED_COLUMNS {
        names.splice(MAX_LISTED_COLUMNS.., ["…".to_owned()]);
    }
    names.join(", ")
}

/// `addresses` has those of each row's links, by column. The error is for a model.
pub fn choose(table: &Table, addresses: &[Vec<String>], wanted: &[String]) -> Result<Table, String> {
    let unknown = |wanted: &str| format!("There is no column {}. The columns are {}.", quote(wanted), describe(table));
    let chosen = wanted.iter().map(|it| parse(table, it).ok_or_else(|| unknown(it))).collect::<Result<Vec<_>, _>>()?;
    let cell = |row: usize, source: Source| {
        let cell = match source {
            Source::Text(at) => table.rows.get(row)?.get(at),
            Source::Address(Some(at)) => addresses.get(row)?.get(at),
            Source::Address(None) => addresses.get(row)?.iter().find(|address| !address.is_empty()),
        };
        cell.filter(|cell| !cell.is_empty())
    };
    for ((source, _), wanted) in chosen.iter().zip(wanted) {
        if matches!(source, Source::Address(_)) && (0..table.rows.len()).all(|row| cell(row, *source).is_none()) {
            return Err(format!("There are no links for {}.", quote(wanted)));
        }
    }
    let row = |row: usize| chosen.iter().map(|(source, _)| cell(row, *source).cloned().unwrap_or_default()).collect();
    let rows = (0..table.rows.len()).map(row).collect();
    let is_named = chosen.iter().any(|(_, name)| !name.is_empty());
    Ok(Table { header: chosen.into_iter().map(|(_, name)| name).filter(|_| is_named).collect(), rows })
}

/// Adds a column `url` with each card's link, if any has one: that of its title, or else its first.
pub fn with_addresses(mut table: Table, addresses: &[Vec<String>]) -> Table {
    let title = table.header.iter().position(|name| name == "title");
    if addresses.iter().any(|row| !row.is_empty()) {
        table.header.push("url".to_owned());
        for (row, links) in table.rows.iter_mut().zip(addresses) {
            let mut links = title.and_then(|at| links.get(at)).into_iter().chain(links);
            row.push(links.find(|address| !address.is_empty()).cloned().unwrap_or_default());
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(wanted: &[&str]) -> Result<String, String> {
        let texts = |texts: &[&str]| texts.iter().map(|it| it.to_string()).collect::<Vec<_>>();
        let table = Table { header: texts(&["Name", "Known as", "2"]), rows: vec![texts(&["Ada", "A", "x"])] };
        let Table { header, rows } = choose(&table, &[texts(&["/ada", "", ""])], &texts(wanted))?;
        Ok(format!("{} / {}", header.join("|"), rows[0].join("|")))
    }

    #[test]
    fn columns_are_chosen_by_name_or_place_and_renamed() {
        assert_eq!(check(&["known AS", "name as Who"]).unwrap(), "Known as|Who / A|Ada");
        assert_eq!(check(&["Known as as Short as ever", "2", "1"]).unwrap(), "Short as ever|2|Name / A|x|Ada");
        assert_eq!(check(&["Name url", "name.href as Page", "URL"]).unwrap(), "Name url|Page|URL / /ada|/ada|/ada");
        assert_eq!(check(&["Known as url"]).unwrap_err(), r#"There are no links for "Known as url"."#);
        assert_eq!(check(&["4"]).unwrap_err(), r#"There is no column "4". The columns are "Name", "Known as", "2"."#);
    }
}
