//! Follows a page's drawing instructions as far as they place text and pictures (ISO 32000, 8.4, 8.10 and 9.3 to 9.4).

use super::fonts::Fonts;
use super::pen::{Glyph, Pen, State};
use super::{script, streams};
use crate::Result;
use crate::limits::Budget;
use hayro_font::kurbo::{Affine, Rect};
use hayro_syntax::content::UntypedIter;
use hayro_syntax::object::{self, Array, Dict, Name, Object, Stream};
use hayro_syntax::page::{Page, Resources};

const MOST_FORM_DEPTH: usize = 12;
const MOST_SAVED_STATES: usize = 1000;
const HIDDEN_ANNOTATION: u32 = 2;

#[derive(Default)]
pub struct Drawing<'a> {
    pub glyphs: Vec<Glyph>,
    pub unknown_glyphs: usize,
    /// Each with the share of the page that it covers. One that is written into the instructions has no stream.
    pub pictures: Vec<(f64, Option<Stream<'a>>)>,
    pub curves: usize,
    pub is_damaged: bool,
}

impl<'a> Drawing<'a> {
    /// The one that is nearly all of the page's pictures. A scan in strips or layers has none.
    pub fn main_picture(&self) -> Option<&Stream<'a>> {
        let total: f64 = self.pictures.iter().map(|(cover, _)| cover).sum();
        self.pictures.iter().find(|(cover, _)| *cover > 0.8 * total)?.1.as_ref()
    }
}

pub fn draw<'a>(page: &Page<'a>, fonts: &mut Fonts<'a>, budget: &mut Budget) -> Result<Drawing<'a>> {
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    let mut painter = Painter { fonts, budget, bounds, drawing: Drawing::default() };
    let state = State::new(Affine::new(page.initial_transform(true).as_coeffs()));

    let parts: Vec<Option<Stream>> = match page.raw().get("Contents") {
        Some(Object::Array(parts)) => parts.iter::<Object>().map(Object::into_stream).collect(),
        Some(Object::Null(_)) | None if page.raw().get_ref("Contents").is_none() => Vec::new(),
        part => vec![part.and_then(Object::into_stream)],
    };
    let mut instructions = Vec::new();
    for part in parts {
        match part.map(|stream| streams::decode(&stream, painter.budget)).transpose()?.flatten() {
            Some(bytes) => instructions.extend(bytes.iter().chain(b"\n")),
            None => painter.drawing.is_damaged = true,
        }
    }
    painter.run(&instructions, page.resources(), state.clone(), 0)?;
    for annotation in page.raw().get::<Array>("Annots").iter().flat_map(Array::iter::<Dict>) {
        painter.annotation(&annotation, page.resources(), &state)?;
    }
    Ok(painter.drawing)
}

struct Painter<'a, 'b> {
    fonts: &'b mut Fonts<'a>,
    budget: &'b mut Budget,
    bounds: Rect,
    drawing: Drawing<'a>,
}

impl<'a> Painter<'a, '_> {
    fn run(&mut self, instructions: &[u8], resources: &Resources<'a>, state: State<'a>, depth: usize) -> Result<()> {
        let mut pen = Pen::new(state, self.bounds);
        let mut saved = Vec::new();
        // For each open stretch of marked content: its first glyph, and the text that it says its glyphs stand for.
        let mut marks = Vec::new();
        let mut instructions = UntypedIter::new(instructions);
        while let Some(instruction) = instructions.next() {
            let operands: Vec<_> = instruction.operands().collect();
            match (&**instruction.operator, &operands[..]) {
                (b"q", _) if saved.len() < MOST_SAVED_STATES => saved.push(pen.state.clone()),
                (b"Q", _) if let Some(state) = saved.pop() => pen.state = state,
                (b"Tf", [Object::Name(name), Object::Number(size)]) => {
                    pen.state.font = self.fonts.get(resources.get_font(name).unwrap_or_default(), self.budget)?;
                    pen.state.size = size.as_f64();
                }
                (b"Do", [Object::Name(name)]) if let Some(object) = resources.get_x_object(name) => {
                    match object.dict().get::<Name>("Subtype").as_ref().map(Name::as_str) {
                        Some("Image") => self.picture(Some(object), &pen.state),
                        _ => self.form(&object, resources, pen.state.clone(), depth + 1)?,
                    }
                }
                (b"BI", _) => self.picture(None, &pen.state),
                (b"c" | b"v" | b"y", _) => self.drawing.curves += 1,
                (b"BMC" | b"BDC", _) => marks.push((self.counts(), operands.get(1).and_then(|it| actual_text(it)))),
                (b"EMC", _) if let Some((start, Some(text))) = marks.pop() => self.replace_since(start, &text),
                (operator, operands) => pen.obey(operator, operands, &mut self.drawing),
            }
        }
        Ok(())
    }

    fn counts(&self) -> (usize, usize) {
        (self.drawing.glyphs.len(), self.drawing.unknown_glyphs)
    }

    fn replace_since(&mut self, (glyphs, unknown): (usize, usize), text: &str) {
        let replaced = self.drawing.glyphs.split_off(glyphs);
        if let (Some(first), Some(last)) = (replaced.first(), replaced.last()) {
            let text = script::glyph_text(text).unwrap_or_default().into();
            self.drawing.glyphs.push(Glyph { text, end: last.end, ..first.clone() });
            self.drawing.unknown_glyphs = unknown;
        }
    }

    fn picture(&mut self, stream: Option<Stream<'a>>, state: &State) {
        let area = state.transform.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0)).intersect(self.bounds).area();
        self.drawing.pictures.push((area / self.bounds.area(), stream));
    }

    fn form(&mut self, form: &Stream<'a>, outer: &Resources<'a>, mut state: State<'a>, depth: usize) -> Result<()> {
        let instructions = if depth <= MOST_FORM_DEPTH { streams::decode(form, self.budget)? } else { None };
        let Some(instructions) = instructions else {
            self.drawing.is_damaged = true;
            return Ok(());
        };
        state.transform *= matrix(form);
        let own = form.dict().get("Resources").map(Resources::new);
        self.run(&instructions, own.as_ref().unwrap_or(outer), state, depth)
    }

    /// What was typed into a form's fields is in their appearances, and not in the page (ISO 32000, 12.5.5).
    fn annotation(&mut self, annotation: &Dict<'a>, resources: &Resources<'a>, page: &State<'a>) -> Result<()> {
        let corners = |dict: &Dict, key| dict.get::<[f64; 4]>(key).map(|[a, b, c, d]| Rect::new(a, b, c, d).abs());
        let normal = annotation.get::<Dict>("AP").and_then(|appearances| match appearances.get("N")? {
            Object::Dict(states) => states.get(&*annotation.get::<Name>("AS")?),
            appearance => appearance.into_stream(),
        });
        let is_shown = annotation.get::<u32>("F").unwrap_or(0) & HIDDEN_ANNOTATION == 0;
        let (true, Some(form), Some(place)) = (is_shown, normal, corners(annotation, "Rect")) else { return Ok(()) };
        let own = matrix(&form).transform_rect_bbox(corners(form.dict(), "BBox").unwrap_or_default());
        let state = State::new(page.transform * Affine::translate(place.origin() - own.origin()));
        self.form(&form, resources, state, 1)
    }
}

fn matrix(form: &Stream) -> Affine {
    form.dict().get("Matrix").map_or(Affine::IDENTITY, Affine::new)
}

fn actual_text(properties: &Object) -> Option<String> {
    let Object::Dict(properties) = properties else { return None };
    Some(script::text_string(&properties.get::<object::String>("ActualText")?))
}
