//! The text operators: where each glyph lands on the page (ISO 32000, 9.3 and 9.4).

use super::content::PageContent;
use super::fonts::Font;
use hayro_font::kurbo::{Affine, Point, Rect, Vec2};
use hayro_syntax::object::Object;
use std::rc::Rc;

/// Bounds the memory for one page. Real pages have far fewer.
const MAX_GLYPHS: usize = 500_000;
/// Character spacing over this many glyphs is letter-spacing. Over fewer, typesetters use it for a gap between words.
const MIN_LETTER_SPACED_GLYPHS: usize = 4;

/// In points from the page's top left corner.
#[derive(Clone)]
pub struct Glyph {
    /// Empty if it is not known.
    pub text: Rc<str>,
    pub start: Point,
    pub end: Point,
    /// The direction of writing, of any length.
    pub direction: Vec2,
    pub size: f64,
}

/// The part of the graphics state that affects text. The `q` operator saves it and `Q` restores it.
#[derive(Clone, Default)]
pub struct GraphicsState<'a> {
    pub transform: Affine,
    pub font: Option<Rc<Font<'a>>>,
    pub size: f64,
    character_spacing: f64,
    word_spacing: f64,
    horizontal_scale: f64,
    leading: f64,
    rise: f64,
}

impl GraphicsState<'_> {
    pub fn new(transform: Affine) -> Self {
        Self { transform, horizontal_scale: 1.0, ..Self::default() }
    }
}

pub struct TextCursor<'a> {
    pub state: GraphicsState<'a>,
    page: Rect,
    position: Affine,
    line: Affine,
}

impl<'a> TextCursor<'a> {
    pub fn new(state: GraphicsState<'a>, page: Rect) -> Self {
        Self { state, page, position: Affine::IDENTITY, line: Affine::IDENTITY }
    }

    /// Operators that have no bearing on text, or the wrong operands, do nothing.
    pub fn apply_operator(&mut self, operator: &[u8], operands: &[&Object], page_content: &mut PageContent) {
        let number =
            |operand: &&Object| if let Object::Number(number) = operand { Some(number.as_f64()) } else { None };
        let numbers: Vec<_> = operands.iter().map_while(number).collect();
        match (operator, &numbers[..]) {
            (b"cm", &[a, b, c, d, e, f]) => self.state.transform *= Affine::new([a, b, c, d, e, f]),
            (b"BT", _) => self.begin_line(Affine::IDENTITY),
            (b"Tm", &[a, b, c, d, e, f]) => self.begin_line(Affine::new([a, b, c, d, e, f])),
            (b"Td", &[x, y]) => self.move_line(x, y),
            (b"TD", &[x, y]) => {
                self.state.leading = -y;
                self.move_line(x, y);
            }
            (b"T*" | b"'", _) => self.move_line(0.0, -self.state.leading),
            (b"\"", &[word, character]) => {
                (self.state.word_spacing, self.state.character_spacing) = (word, character);
                self.move_line(0.0, -self.state.leading);
            }
            (b"Tc", &[spacing]) => self.state.character_spacing = spacing,
            (b"Tw", &[spacing]) => self.state.word_spacing = spacing,
            (b"Tz", &[percent]) => self.state.horizontal_scale = percent / 100.0,
            (b"TL", &[leading]) => self.state.leading = leading,
            (b"Ts", &[rise]) => self.state.rise = rise,
            _ => {}
        }
        match (operator, operands.last()) {
            (b"Tj" | b"'" | b"\"", Some(Object::String(text))) => self.show(text, page_content),
            (b"TJ", Some(Object::Array(parts))) => parts.iter().for_each(|part| match part {
                Object::String(text) => self.show(&text, page_content),
                Object::Number(back) => self.advance(-back.as_f64() / 1000.0 * self.state.size),
                _ => {}
            }),
            _ => {}
        }
    }

    fn begin_line(&mut self, line: Affine) {
        (self.line, self.position) = (line, line);
    }

    fn move_line(&mut self, x: f64, y: f64) {
        self.begin_line(self.line * Affine::translate((x, y)));
    }

    fn along(&self, distance: f64) -> Vec2 {
        let is_vertical = self.state.font.as_ref().is_some_and(|font| font.is_vertical());
        if is_vertical { Vec2::new(0.0, distance) } else { Vec2::new(distance * self.state.horizontal_scale, 0.0) }
    }

    fn advance(&mut self, distance: f64) {
        self.position *= Affine::translate(self.along(distance));
    }

    fn show(&mut self, bytes: &[u8], page_content: &mut PageContent) {
        let Some(font) = self.state.font.clone() else {
            page_content.unknown_glyphs += bytes.len();
            return;
        };
        let GraphicsState { size, character_spacing, word_spacing, rise, .. } = self.state;
        let to_page = self.state.transform * self.position * Affine::translate((0.0, rise));
        let place = |offset: Vec2| to_page * offset.to_point();
        let direction = place(self.along(if font.is_vertical() { -size } else { size })) - place(Vec2::ZERO);
        let height = (place(Vec2::new(0.0, size * font.scale)) - place(Vec2::ZERO)).length();
        let characters = font.read(bytes);
        let is_spaced = characters.len() >= MIN_LETTER_SPACED_GLYPHS && character_spacing < size * font.scale / 2.0;
        let mut distance = 0.0;
        for (character, is_space) in characters {
            let width = character.advance * size;
            let start = place(self.along(distance));
            let end = place(self.along(distance + width + if is_spaced { character_spacing } else { 0.0 }));
            distance += width + character_spacing + if is_space { word_spacing } else { 0.0 };
            if page_content.glyphs.len() >= MAX_GLYPHS {
                page_content.is_damaged = true;
            } else if height.is_normal() && end.is_finite() && self.page.inflate(height, height).contains(start) {
                page_content.unknown_glyphs += usize::from(character.text.is_none());
                page_content.glyphs.push(Glyph {
                    text: character.text.unwrap_or_default(),
                    start,
                    end,
                    direction,
                    size: height,
                });
            }
        }
        self.advance(distance);
    }
}
