//! Joins consecutively drawn glyphs into fragments: runs of text on one baseline.

use super::text_operators::Glyph;
use super::unicode;
use hayro_font::kurbo::Affine;
use std::collections::BTreeMap;

/// Kerning stays below this, and the thinnest space is above it.
const WORD_GAP_EMS: f64 = 0.13;
/// The word gap for Chinese and Japanese, which have no spaces but spread their characters when justified.
const IDEOGRAPH_GAP_EMS: f64 = 0.5;
/// The narrowest gutter between columns.
const FRAGMENT_GAP_EMS: f64 = 0.8;
/// Superscripts and subscripts stay within this of their line.
pub const MAX_BASELINE_SHIFT_EMS: f64 = 0.5;
/// Text drawn again this close is faked bold or a shadow.
pub const OVERPRINT_EMS: f64 = 0.1;
const ANGLE_STEP_DEGREES: f64 = 10.0;

/// A run of text, in coordinates that are rotated so that it runs to the right and later lines are below it.
pub struct Fragment {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    /// Its place in the order of drawing.
    pub order: usize,
}

impl Fragment {
    /// Whether this is a label, or an amount, date or count with at most a unit. These suggest a table row, not a
    /// column of prose.
    pub fn is_value(&self) -> bool {
        let letters = self.text.chars().filter(|c| c.is_alphabetic()).count();
        self.text.ends_with(':') || letters <= 3 && self.text.contains(|c: char| c.is_ascii_digit())
    }
}

/// One list for each direction of writing, the one with the most text first.
pub fn by_direction(glyphs: &[Glyph]) -> Vec<Vec<Fragment>> {
    let mut directions = BTreeMap::<i32, Vec<&Glyph>>::new();
    for glyph in glyphs {
        let steps = (glyph.direction.atan2().to_degrees() / ANGLE_STEP_DEGREES).round();
        directions.entry((steps * ANGLE_STEP_DEGREES).rem_euclid(360.0) as i32).or_default().push(glyph);
    }
    let mut directions: Vec<_> = directions.into_iter().collect();
    directions.sort_by_key(|(_, glyphs)| std::cmp::Reverse(glyphs.len()));
    directions.iter().map(|(degrees, glyphs)| join(glyphs, Affine::rotate(-f64::from(*degrees).to_radians()))).collect()
}

fn join(glyphs: &[&Glyph], upright: Affine) -> Vec<Fragment> {
    let mut fragments = Vec::<Fragment>::new();
    let mut after_space = false;
    let mut previous: Option<&Glyph> = None;
    for glyph in glyphs {
        if !glyph.text.is_empty() && glyph.text.trim().is_empty() {
            after_space = true;
            continue;
        }
        let is_repeat =
            |it: &Glyph| it.text == glyph.text && it.start.distance(glyph.start) < OVERPRINT_EMS * glyph.size;
        if previous.replace(glyph).is_some_and(is_repeat) {
            continue;
        }
        let (start, end) = (upright * glyph.start, upright * glyph.end);
        let (left, right) = (start.x.min(end.x), start.x.max(end.x));
        let continued = fragments.last_mut().filter(|last| {
            let size = last.size.max(glyph.size);
            let is_near = (-size..FRAGMENT_GAP_EMS * size).contains(&(left - last.right)) && right > last.left;
            is_near && (start.y - last.baseline).abs() < MAX_BASELINE_SHIFT_EMS * size
        });
        let Some(last) = continued else {
            let (text, order) = (glyph.text.to_string(), fragments.len());
            fragments.push(Fragment { text, left, right, baseline: start.y, size: glyph.size, order });
            after_space = false;
            continue;
        };
        let gap = (left - last.right) / last.size.max(glyph.size);
        if std::mem::take(&mut after_space) && gap > 0.0 || is_word_gap(&last.text, gap, &glyph.text) {
            last.text.push(' ');
        }
        if gap > -0.2 || !unicode::add_accented(&mut last.text, &glyph.text) {
            last.text += &glyph.text;
        }
        last.right = last.right.max(right);
        if glyph.size > last.size {
            (last.size, last.baseline) = (glyph.size, start.y);
        }
    }
    fragments.retain(|fragment| !fragment.text.trim().is_empty());
    fragments
}

pub fn is_word_gap(before: &str, gap: f64, after: &str) -> bool {
    let is_cjk = before.ends_with(unicode::is_cjk) && after.starts_with(unicode::is_cjk);
    gap > if is_cjk { IDEOGRAPH_GAP_EMS } else { WORD_GAP_EMS }
}
