//! Interprets a page's content stream, as far as it places text and images (ISO 32000, 8.4, 8.10 and 9.3 to 9.4).

use super::fonts::Fonts;
use super::text_operators::{Glyph, GraphicsState, TextCursor};
use super::{streams, unicode};
use crate::budget::ByteBudget;
use crate::error::Result;
use hayro_font::kurbo::{Affine, Rect};
use hayro_syntax::content::UntypedIter;
use hayro_syntax::object::{self, Array, Dict, Name, Object, Stream};
use hayro_syntax::page::{Page, Resources};

const MAX_FORM_DEPTH: usize = 12;
const MAX_SAVED_STATES: usize = 1000;
const HIDDEN_ANNOTATION: u32 = 2;

#[derive(Default)]
pub struct PageContent<'a> {
    pub glyphs: Vec<Glyph>,
    pub unknown_glyphs: usize,
    /// Each image with the share of the page that it covers. An inline image has no stream.
    pub images: Vec<(f64, Option<Stream<'a>>)>,
    pub curves: usize,
    pub is_damaged: bool,
    /// Some of its text was read in a font that stands in for a missing one.
    pub lacks_font: bool,
}

impl<'a> PageContent<'a> {
    /// The image that makes up nearly all of the page's image area. A scan in strips or layers has none.
    pub fn main_image(&self) -> Option<&Stream<'a>> {
        let total: f64 = self.images.iter().map(|(coverage, _)| coverage).sum();
        self.images.iter().find(|(coverage, _)| *coverage > 0.8 * total)?.1.as_ref()
    }
}

pub fn interpret<'a>(page: &Page<'a>, fonts: &mut Fonts<'a>, budget: &mut ByteBudget) -> Result<PageContent<'a>> {
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    let mut interpreter = Interpreter { fonts, budget, bounds, page_content: PageContent::default() };
    let state = GraphicsState::new(Affine::new(page.initial_transform(true).as_coeffs()));

    let parts: Vec<Option<Stream>> = match page.raw().get("Contents") {
        Some(Object::Array(parts)) => parts.iter::<Object>().map(Object::into_stream).collect(),
        Some(Object::Null(_)) | None if page.raw().get_ref("Contents").is_none() => Vec::new(),
        part => vec![part.and_then(Object::into_stream)],
    };
    let mut instructions = Vec::new();
    for part in parts {
        match part.map(|stream| streams::decode(&stream, interpreter.budget)).transpose()?.flatten() {
            Some(bytes) => instructions.extend(bytes.iter().chain(b"\n")),
            None => interpreter.page_content.is_damaged = true,
        }
    }
    interpreter.run(&instructions, page.resources(), state.clone(), 0)?;
    for annotation in page.raw().get::<Array>("Annots").iter().flat_map(Array::iter::<Dict>) {
        interpreter.annotation(&annotation, page.resources(), &state)?;
    }
    Ok(interpreter.page_content)
}

struct Interpreter<'a, 'b> {
    fonts: &'b mut Fonts<'a>,
    budget: &'b mut ByteBudget,
    bounds: Rect,
    page_content: PageContent<'a>,
}

impl<'a> Interpreter<'a, '_> {
    fn run(
        &mut self,
        instructions: &[u8],
        resources: &Resources<'a>,
        state: GraphicsState<'a>,
        depth: usize,
    ) -> Result<()> {
        let mut cursor = TextCursor::new(state, self.bounds);
        let mut saved = Vec::new();
        // For each open marked-content sequence: the glyph counts at its start, and its `ActualText`.
        let mut marks = Vec::new();
        let mut instructions = UntypedIter::new(instructions);
        while let Some(instruction) = instructions.next() {
            let operands: Vec<_> = instruction.operands().collect();
            match (&**instruction.operator, &operands[..]) {
                (b"q", _) if saved.len() < MAX_SAVED_STATES => saved.push(cursor.state.clone()),
                (b"Q", _) if let Some(state) = saved.pop() => cursor.state = state,
                (b"Tf", [Object::Name(name), Object::Number(size)]) => {
                    let font = resources.get_font(name);
                    self.page_content.lacks_font |= font.is_none();
                    cursor.state.font = self.fonts.get(font.unwrap_or_default(), self.budget)?;
                    cursor.state.size = size.as_f64();
                }
                (b"Do", [Object::Name(name)]) if let Some(object) = resources.get_x_object(name) => {
                    match object.dict().get::<Name>("Subtype").as_ref().map(Name::as_str) {
                        Some("Image") => self.image(Some(object), &cursor.state),
                        _ => self.form(&object, resources, cursor.state.clone(), depth + 1)?,
                    }
                }
                (b"BI", _) => self.image(None, &cursor.state),
                (b"c" | b"v" | b"y", _) => self.page_content.curves += 1,
                (b"BMC" | b"BDC", _) => marks.push((self.counts(), operands.get(1).and_then(|it| actual_text(it)))),
                (b"EMC", _) if let Some((start, Some(text))) = marks.pop() => self.replace_since(start, &text),
                (operator, operands) => cursor.apply_operator(operator, operands, &mut self.page_content),
            }
        }
        Ok(())
    }

    fn counts(&self) -> (usize, usize) {
        (self.page_content.glyphs.len(), self.page_content.unknown_glyphs)
    }

    fn replace_since(&mut self, (glyphs, unknown): (usize, usize), text: &str) {
        let replaced = self.page_content.glyphs.split_off(glyphs);
        if let (Some(first), Some(last)) = (replaced.first(), replaced.last()) {
            let text = unicode::glyph_text(text).unwrap_or_default().into();
            self.page_content.glyphs.push(Glyph { text, end: last.end, ..first.clone() });
            self.page_content.unknown_glyphs = unknown;
        }
    }

    fn image(&mut self, stream: Option<Stream<'a>>, state: &GraphicsState) {
        let area = state.transform.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0)).intersect(self.bounds).area();
        self.page_content.images.push((area / self.bounds.area(), stream));
    }

    fn form(
        &mut self,
        form: &Stream<'a>,
        outer: &Resources<'a>,
        mut state: GraphicsState<'a>,
        depth: usize,
    ) -> Result<()> {
        let instructions = if depth <= MAX_FORM_DEPTH { streams::decode(form, self.budget)? } else { None };
        let Some(instructions) = instructions else {
            self.page_content.is_damaged = true;
            return Ok(());
        };
        state.transform *= matrix(form);
        let own = form.dict().get("Resources").map(Resources::new);
        self.run(&instructions, own.as_ref().unwrap_or(outer), state, depth)
    }

    /// Draws an annotation's appearance stream, which is where the values of form fields are (ISO 32000, 12.5.5).
    fn annotation(&mut self, annotation: &Dict<'a>, resources: &Resources<'a>, page: &GraphicsState<'a>) -> Result<()> {
        let corners = |dict: &Dict, key| dict.get::<[f64; 4]>(key).map(|[a, b, c, d]| Rect::new(a, b, c, d).abs());
        let normal = annotation.get::<Dict>("AP").and_then(|appearances| match appearances.get("N")? {
            Object::Dict(states) => states.get(&*annotation.get::<Name>("AS")?),
            appearance => appearance.into_stream(),
        });
        let is_shown = annotation.get::<u32>("F").unwrap_or(0) & HIDDEN_ANNOTATION == 0;
        let (true, Some(form), Some(place)) = (is_shown, normal, corners(annotation, "Rect")) else { return Ok(()) };
        let own = matrix(&form).transform_rect_bbox(corners(form.dict(), "BBox").unwrap_or_default());
        let state = GraphicsState::new(page.transform * Affine::translate(place.origin() - own.origin()));
        self.form(&form, resources, state, 1)
    }
}

fn matrix(form: &Stream) -> Affine {
    form.dict().get("Matrix").map_or(Affine::IDENTITY, Affine::new)
}

fn actual_text(properties: &Object) -> Option<String> {
    let Object::Dict(properties) = properties else { return None };
    Some(unicode::text_string(&properties.get::<object::String>("ActualText")?))
}
