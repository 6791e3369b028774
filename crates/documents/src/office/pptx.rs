//! Reads a PowerPoint presentation's slides, in the order in which they are shown.

use super::Archive;
use super::slides::Slide;
use super::xml::Element;
use crate::budget::ByteBudget;
use crate::error::{Error, Result};
use crate::limits::MAX_CELLS;
use crate::table::markdown;
use std::collections::{BTreeMap, BTreeSet};

const LIST_LEVELS: usize = 9;

pub fn read(bytes: &[u8]) -> Result<Vec<Slide>> {
    let mut package = Package { archive: super::open(bytes)?, budget: ByteBudget::new() };
    let presentation = package.part("ppt/presentation.xml")?;
    let mut slides = Vec::new();
    for entry in presentation.root.at(&["sldIdLst"]).iter().flat_map(|list| &list.children) {
        let name = entry.attributes_named("id").find_map(|id| presentation.target(id));
        let part = package.part(&name.ok_or_else(|| Error::damaged("presentation", "a slide is missing"))?)?;
        let mut slide =
            Slide { is_hidden: matches!(part.root.attribute("show"), Some("0" | "false")), ..Slide::default() };
        package.add_shapes(&part, &part.root, &mut slide)?;
        let notes = part.relations.iter().find(|(_, relation)| relation.is_notes);
        if let Some(name) = notes.and_then(|(id, _)| part.target(id)) {
            let notes = package.part(&name)?;
            let bodies = notes.root.find_all("sp").into_iter().filter(|shape| placeholder(shape) == Some("body"));
            slide.notes = bodies.map(|shape| notes.paragraphs(shape, false)).collect();
        }
        slides.push(slide);
    }
    Ok(slides)
}

struct Package<'a> {
    archive: Archive<'a>,
    /// Many slides may name the same part, so it is counted each time.
    budget: ByteBudget,
}

struct Part {
    folder: String,
    root: Element,
    relations: BTreeMap<String, Relation>,
}

struct Relation {
    target: String,
    is_notes: bool,
    is_external: bool,
}

impl Package<'_> {
    fn load(&mut self, name: &str) -> Result<Element> {
        self.budget.spend(self.archive.by_name(name).map_or(0, |file| file.size() as usize))?;
        Element::load(&mut self.archive, name)
    }

    fn part(&mut self, name: &str) -> Result<Part> {
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        let root = self.load(name)?;
        if root.name.is_empty() {
            return Err(Error::damaged("presentation", "a part of it is missing"));
        }
        let relation = |it: &Element| {
            let relation = Relation {
                target: it.attribute("Target")?.to_owned(),
                is_notes: it.attribute("Type")?.ends_with("/notesSlide"),
                is_external: it.attribute("TargetMode") == Some("External"),
            };
            Some((it.attribute("Id")?.to_owned(), relation))
        };
        let relations =
            self.load(&format!("{folder}/_rels/{file}.rels"))?.children.iter().filter_map(relation).collect();
        Ok(Part { folder: folder.into(), root, relations })
    }

    fn add_shapes(&mut self, part: &Part, parent: &Element, slide: &mut Slide) -> Result<()> {
        let is_hidden = |shape: &Element| {
            let properties = shape.children.first().and_then(|first| first.at(&["cNvPr"]));
            matches!(properties.and_then(|it| it.attribute("hidden")), Some("1" | "true"))
        };
        for shape in parent.children.iter().filter(|shape| shape.name == "spTree" || !is_hidden(shape)) {
            let linked = |attribute| part.target(shape.attribute(attribute)?);
            match (shape.name.as_str(), placeholder(shape)) {
                // `Fallback` repeats its sibling for older programs.
                ("Fallback", _) | (_, Some("sldNum" | "dt" | "ftr")) => {}
                ("sp", Some("title" | "ctrTitle")) if slide.title.is_empty() => {
                    slide.title = part.paragraphs(shape, false)
                }
                ("sp", kind) => slide.blocks.push(part.paragraphs(shape, kind == Some("obj"))),
                ("pic", _) => {
                    let description = shape.at(&["nvPicPr", "cNvPr"]).and_then(|it| it.attribute("descr"));
                    slide.blocks.extend(description.filter(|it| !it.is_empty()).map(|it| format!("[image: {it}]")));
                }
                ("tbl", _) => slide.blocks.extend(part.table(shape)?),
                ("chart", _) if let Some(name) = linked("id") => slide.blocks.extend(chart(&self.part(&name)?)?),
                // SmartArt.
                ("relIds", _) if let Some(name) = linked("dm") => {
                    let diagram = self.part(&name)?;
                    slide.blocks.push(diagram.paragraphs(&diagram.root, true));
                }
                _ => self.add_shapes(part, shape, slide)?,
            }
        }
        Ok(())
    }
}

impl Part {
    /// The name of the part that a relation leads to.
    fn target(&self, id: &str) -> Option<String> {
        let target = &self.relations.get(id).filter(|relation| !relation.is_external)?.target;
        let mut path: Vec<_> = if target.starts_with('/') { Vec::new() } else { self.folder.split('/').collect() };
        for step in target.split('/') {
            match step {
                "" | "." => {}
                ".." => path.truncate(path.len().saturating_sub(1)),
                step => path.push(step),
            }
        }
        Some(path.join("/"))
    }

    /// A line for each paragraph. `has_bullets` is what the slide's layout is taken to say, where a paragraph does not.
    fn paragraphs(&self, parent: &Element, has_bullets: bool) -> String {
        let (mut lines, mut counts) = (Vec::new(), [0_usize; LIST_LEVELS]);
        for paragraph in parent.find_all("p") {
            let text = self.runs(paragraph);
            let Some(text) = Some(text.trim()).filter(|text| !text.is_empty()) else { continue };
            let property = |name| paragraph.at(&["pPr", name]);
            let level = paragraph.at(&["pPr"]).and_then(|it| it.number("lvl")).unwrap_or(0).min(LIST_LEVELS - 1);
            counts[level + 1..].fill(0);
            counts[level] = if property("buAutoNum").is_some() { counts[level] + 1 } else { 0 };
            let marker = match property("buAutoNum") {
                Some(list) => format!("{}. ", list.number("startAt").unwrap_or(1).saturating_add(counts[level] - 1)),
                None if property("buNone").is_none() && (has_bullets || level > 0 || property("buChar").is_some()) => {
                    "- ".into()
                }
                None => String::new(),
            };
            lines.push(format!("{}{marker}{text}", "  ".repeat(level)));
        }
        lines.join("\n")
    }

    fn runs(&self, paragraph: &Element) -> String {
        let run = |run: &Element| {
            let text: String = run.find_all("t").iter().map(|it| it.text.as_str()).collect();
            let link = run.at(&["rPr", "hlinkClick"]).and_then(|link| self.relations.get(link.attribute("id")?));
            match link.filter(|link| link.is_external) {
                _ if run.name == "br" => "\n".into(),
                Some(link) => format!("[{text}]({})", link.target),
                None => text,
            }
        };
        paragraph.children.iter().map(run).collect()
    }

    /// Text that spans rows is repeated for each.
    fn table(&self, table: &Element) -> Result<Option<String>> {
        let (mut rows, mut budget) = (Vec::<Vec<String>>::new(), ByteBudget::new());
        for row in table.all("tr") {
            let cell = |(column, cell): (usize, &Element)| {
                let continues = matches!(cell.attribute("vMerge"), Some("1" | "true"));
                let above = rows.last().and_then(|above| above.get(column)).filter(|_| continues);
                let text = above.cloned().unwrap_or_else(|| self.paragraphs(cell, false));
                budget.spend(text.len()).map(|()| text)
            };
            let cells = row.all("tc").enumerate().map(cell).collect::<Result<_>>()?;
            rows.push(cells);
        }
        check_area(rows.len(), rows.iter().map(Vec::len).max().unwrap_or(0))?;
        Ok(rows.split_first().map(|(header, rows)| markdown::table(header, rows)))
    }
}

/// Which place of the layout a shape fills, if any.
fn placeholder(shape: &Element) -> Option<&str> {
    Some(shape.at(&["nvSpPr", "nvPr", "ph"])?.attribute("type").unwrap_or("obj"))
}

/// A chart's title and the values that were saved with it: a row for each series, and a column for each category.
fn chart(part: &Part) -> Result<Vec<String>> {
    let points = |series: &Element, names: [&str; 2]| -> BTreeMap<usize, String> {
        let data = names.iter().find_map(|name| series.at(&[name]));
        // Of categories on several levels, the first is the innermost.
        let data = data.map(|data| data.find_all("lvl").first().copied().unwrap_or(data));
        let point = |point: &Element| Some((point.number("idx")?, point.at(&["v"])?.text.clone()));
        data.iter().flat_map(|data| data.find_all("pt")).filter_map(point).collect()
    };
    let title = part.root.at(&["chart", "title"]).map(|title| part.paragraphs(title, false)).unwrap_or_default();
    let mut blocks = vec![format!("Chart: {title}").trim_end_matches([':', ' ']).to_owned()];
    let all_series = part.root.find_all("ser");
    let categories: Vec<_> = all_series.iter().map(|series| points(series, ["cat", "xVal"])).collect();
    let mut rest = &all_series[..];
    // The series of a scatter chart each have their own categories, and so their own table.
    for alike in categories.chunk_by(|one, next| one == next) {
        let (group, later) = rest.split_at(alike.len());
        rest = later;
        let values: Vec<_> = group.iter().map(|series| points(series, ["val", "yVal"])).collect();
        let places: BTreeSet<_> = values.iter().flat_map(BTreeMap::keys).collect();
        check_area(group.len(), places.len())?;
        let row = |name: String, points: &BTreeMap<usize, String>| -> Vec<String> {
            [name]
                .into_iter()
                .chain(places.iter().map(|place| points.get(*place).cloned().unwrap_or_default()))
                .collect()
        };
        let name = |series: &Element| series.at(&["tx"]).and_then(|it| Some(it.find_all("v").first()?.text.clone()));
        let rows = group.iter().zip(&values).map(|(series, values)| row(name(series).unwrap_or_default(), values));
        blocks.push(markdown::table(&row(String::new(), &alike[0]), &rows.collect::<Vec<_>>()));
    }
    Ok(blocks)
}

fn check_area(rows: usize, columns: usize) -> Result<()> {
    if rows.saturating_mul(columns) > MAX_CELLS { Err(Error::TooManyCells) } else { Ok(()) }
}
