//! The cells of an OpenDocument table. Equal neighbours are stored once, with a count that often reaches the sheet's end.

use crate::error::Result;
use crate::office::cells::{self, CellBudget};
use crate::office::xml::Element;
use crate::table::{Grid, Merge};
use calamine::{ExcelDateTime, ExcelDateTimeType};
use protocol::documents::{CellValue, SheetCell};
use std::ops::Range;

/// A cell, and the places that repeat it.
pub struct RepeatedCell<'a> {
    pub element: &'a Element,
    rows: Range<usize>,
    columns: Range<usize>,
    is_hidden: bool,
}

/// Without those that a merged cell covers.
pub fn cells(table: &Element) -> impl Iterator<Item = RepeatedCell<'_>> {
    let next = |start: &mut usize, element: &Element, attribute| {
        let end = start.saturating_add(element.number(attribute).unwrap_or(1).max(1));
        std::mem::replace(start, end)..end
    };
    let mut top = 0;
    let all = rows(table).into_iter().flat_map(move |row| {
        let (rows, mut left) = (next(&mut top, row, "number-rows-repeated"), 0);
        let is_hidden = matches!(row.attribute("visibility"), Some("collapse" | "filter"));
        row.children.iter().map(move |element| RepeatedCell {
            element,
            rows: rows.clone(),
            is_hidden,
            columns: next(&mut left, element, "number-columns-repeated"),
        })
    });
    all.filter(|cell| cell.element.name == "table-cell")
}

fn rows(parent: &Element) -> Vec<&Element> {
    let groups = parent.children.iter().map(|child| match child.name.as_str() {
        "table-row" => vec![child],
        "table-rows" | "table-header-rows" | "table-row-group" => rows(child),
        _ => Vec::new(),
    });
    groups.flatten().collect()
}

impl RepeatedCell<'_> {
    /// Puts `text` in each place, and returns the range that the cell spans if it is merged.
    pub fn place(&self, text: &str, grid: &mut Grid, budget: &mut CellBudget) -> Result<Option<Merge>> {
        if text.is_empty() {
            return Ok(None);
        }
        // A range is empty only if it starts at the largest number, which the budget then refuses.
        let places = |range: &Range<usize>| range.start..=range.start.max(range.end - 1);
        for row in places(&self.rows) {
            places(&self.columns).try_for_each(|column| budget.set(grid, (row, column), text.to_owned()))?;
        }
        let span = |start: usize, name| start..=start.saturating_add(self.element.number(name).unwrap_or(1).max(1) - 1);
        let rows = span(self.rows.start, "number-rows-spanned");
        let columns = span(self.columns.start, "number-columns-spanned");
        Ok((rows.start() < rows.end() || columns.start() < columns.end()).then_some(Merge { rows, columns }))
    }

    /// Notes how the cell appears, once it is placed. `value` is from [`value`].
    pub fn show(&self, shown: &str, value: &str, grid: &mut Grid, budget: &mut CellBudget) -> Result<()> {
        if value.is_empty() {
            return Ok(());
        }
        if self.is_hidden && grid.hidden_rows.last() != Some(&self.rows) {
            grid.hidden_rows.push(self.rows.clone());
        }
        let number = value.trim_end_matches('%').parse::<f64>().ok().filter(|number| number.is_finite());
        let typed = match (self.element.attribute("value-type").unwrap_or_default(), number) {
            ("float" | "currency" | "percentage", Some(number)) => CellValue::Number(cells::number(number, "")),
            ("date" | "time", _) => CellValue::Date(value.into()),
            ("boolean", _) => CellValue::Boolean(value == "TRUE"),
            _ => return Ok(()),
        };
        // Programs other than spreadsheets often write a value without its text.
        let cell = SheetCell { text: if shown.is_empty() { value } else { shown }.into(), value: Some(typed) };
        let mut places = self.rows.clone().flat_map(|row| self.columns.clone().map(move |column| (row, column)));
        places.try_for_each(|place| budget.show(grid, place, Some(cell.clone())))
    }
}

/// The text that a spreadsheet's cell stands for. `shown` is rounded, and in its author's notation.
pub fn value(cell: &Element, shown: &str) -> String {
    let number = || cell.attribute("value")?.parse::<f64>().ok();
    let has_leading_zeros = shown.starts_with('0') && shown.bytes().all(|byte| byte.is_ascii_digit());
    let value = match cell.attribute("value-type").unwrap_or_default() {
        _ if cell.attributes_named("value-type").any(|kind| kind == "error") => None,
        // LibreOffice stores the result of a comparison as a number.
        "float" if matches!(shown, "TRUE" | "FALSE") => None,
        "float" | "currency" => {
            number().map(|it| cells::number(it, &"0".repeat(if has_leading_zeros { shown.len() } else { 0 })))
        }
        "percentage" => number().map(|it| cells::number(it, "0%")),
        "date" => cell.attribute("date-value").map(|date| {
            let to_the_second = date.split('.').next().unwrap_or(date);
            to_the_second.trim_end_matches("T00:00:00").replace('T', " ")
        }),
        "time" => cell.attribute("time-value").and_then(duration),
        "boolean" => cell.attribute("boolean-value").map(str::to_uppercase),
        _ => cell.attribute("string-value").filter(|it| !it.is_empty()).map(|it| it.trim().to_owned()),
    };
    value.unwrap_or_else(|| shown.to_owned())
}

/// From the form `PT09H30M00S`.
fn duration(text: &str) -> Option<String> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let (hours, rest) = text.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    let seconds =
        hours.parse::<f64>().ok()? * 3600.0 + minutes.parse::<f64>().ok()? * 60.0 + seconds.parse::<f64>().ok()?;
    Some(cells::date(&ExcelDateTime::new(sign * seconds / 86_400.0, ExcelDateTimeType::TimeDelta, false)))
}
