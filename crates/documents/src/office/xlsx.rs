//! Reads an XLSX workbook's cells as the text that they stand for.

use super::cells::{self, CellBudget};
use super::number_formats::NumberFormats;
use super::xml::Element;
use super::{Archive, Detail};
use crate::error::{Error, Result};
use crate::table::Grid;
use calamine::{Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::XmlVersion;
use quick_xml::events::Event;
use std::io::{BufReader, Cursor};
use std::ops::Range;

pub fn read(bytes: &[u8], detail: Detail) -> Result<Vec<Grid>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut budget = CellBudget::new();
    let mut formats = NumberFormats::new(workbook.has_1904_epoch());
    let sheets = workbook.sheets_metadata().to_vec();
    let mut grids = Vec::new();
    for sheet in sheets.into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let mut grid = cells::empty_sheet(&sheet.name, sheet.visible != SheetVisible::Visible);
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let (id, code) = format.map_or((None, ""), |format| (format.format_id, &format.format_code));
            let (value, (row, column)) = (cell.get_value().clone().into(), cell.get_position());
            let place = (row as usize, column as usize);
            budget.set(&mut grid, place, cells::text(&value, code))?;
            if detail == Detail::Appearance {
                budget.show(&mut grid, place, formats.shown(&value, id.unwrap_or(0), code))?;
            }
        }
        drop(reader);
        let merges = workbook.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)?;
        budget.merge(&mut grid, merges.iter().map(cells::merge_of))?;
        grids.push(grid);
    }
    if detail == Detail::Appearance {
        mark_hidden_rows(&mut super::open(bytes)?, &mut grids)?;
    }
    cells::within_limit(grids)
}

/// `calamine` does not tell which rows are hidden, so each sheet's part is read again for that.
fn mark_hidden_rows(archive: &mut Archive, grids: &mut [Grid]) -> Result<()> {
    let workbook = Element::load(archive, "xl/workbook.xml")?;
    let links = Element::load(archive, "xl/_rels/workbook.xml.rels")?;
    let sheets = workbook.find_all("sheet");
    for grid in grids.iter_mut().filter(|grid| !grid.is_empty()) {
        let id =
            sheets.iter().find(|it| it.attribute("name") == grid.name.as_deref()).and_then(|it| it.attribute("id"));
        let target =
            links.children.iter().find(|link| link.attribute("Id") == id).and_then(|it| it.attribute("Target"));
        let target = target.unwrap_or_default().trim_start_matches('/');
        grid.hidden_rows = hidden_rows(archive, &format!("xl/{}", target.trim_start_matches("xl/")))?;
    }
    Ok(())
}

fn hidden_rows(archive: &mut Archive, part: &str) -> Result<Vec<Range<usize>>> {
    let is_part = |name: &str| name.replace('\\', "/").eq_ignore_ascii_case(part);
    let name = archive.file_names().flatten().find(|name| is_part(name)).map(String::from).unwrap_or_default();
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name(&name).map_err(damaged)?));
    let (mut hidden, mut buffer, mut number) = (Vec::new(), Vec::new(), 0_usize);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == "row" => {
                let attribute = |name: &str| -> Result<String> {
                    let Some(found) = tag.try_get_attribute(name).map_err(damaged)? else { return Ok(String::new()) };
                    Ok(found.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?.into_owned())
                };
                // A row with no number follows the one before it.
                number = attribute("r")?.parse().unwrap_or(number.saturating_add(1));
                if matches!(attribute("hidden")?.as_str(), "1" | "true") {
                    hidden.push(number.saturating_sub(1)..number);
                }
            }
            Event::Eof => return Ok(hidden),
            _ => {}
        }
    }
}

fn damaged(error: impl ToString) -> Error {
    Error::damaged("workbook", error)
}
