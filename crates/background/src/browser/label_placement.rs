//! Chooses where each control's number goes on a screenshot: at that control, and where it hides the least.

use protocol::input::{Area, Point};

const LABEL_HEIGHT_PX: i32 = 13;
const DIGIT_WIDTH_PX: i32 = 7;
const LABEL_PADDING_PX: i32 = 5;
const BORDER_PX: i32 = 3;
/// Pixels side by side whose colours differ by this much in a channel are at the edge of a letter or an icon.
const MIN_CONTRAST: u8 = 32;

/// What it costs to cover a pixel of such an edge, of another label, and of another control.
const EDGE_COST: i32 = 16;
const LABEL_COST: i32 = 64;
const NEIGHBOUR_COST: i32 = 2;
/// A label outside its control that touches another could be taken for that one's.
const TOUCH_COST: i32 = 100;
const TOUCH_PX: i32 = 3;

/// An image as rows of RGBA pixels.
pub struct Pixels<'a> {
    pub rgba: &'a [u8],
    pub size: Point,
}

impl Pixels<'_> {
    /// Only changes along a row count, so that a box's top border or a rule may be covered.
    fn edges_in(&self, area: Area) -> i32 {
        let in_row = |y: i32| {
            let start = (y * self.size.0 + area.x) as usize * 4;
            let row = self.rgba.get(start..start + area.width as usize * 4).unwrap_or_default();
            let differs = |pair: &&[u8]| pair.iter().zip(&pair[4..7]).any(|(a, b)| a.abs_diff(*b) >= MIN_CONTRAST);
            row.windows(8).step_by(4).filter(differs).count() as i32
        };
        (area.y..area.y + area.height).map(in_row).sum()
    }

    fn keep_inside(&self, area: Area) -> Area {
        let (x, y) = (area.x.min(self.size.0 - area.width), area.y.min(self.size.1 - area.height));
        Area { x: x.max(0), y: y.max(0), ..area }
    }
}

fn overlap(a: Area, b: Area) -> i32 {
    let width = (a.x + a.width).min(b.x + b.width) - a.x.max(b.x);
    let height = (a.y + a.height).min(b.y + b.height) - a.y.max(b.y);
    width.max(0) * height.max(0)
}

fn grown(area: Area, by: i32) -> Area {
    Area { x: area.x - by, y: area.y - by, width: area.width + 2 * by, height: area.height + 2 * by }
}

/// The places that touch a control's outline, the clearest first: within it, above, beside, below, and astride.
fn candidates(control: Area, width: i32) -> impl Iterator<Item = Area> {
    let height = LABEL_HEIGHT_PX;
    let (left, right) = (control.x, control.x + control.width - width);
    let (top, bottom) = (control.y, control.y + control.height - height);
    let (centre, middle) = ((left + right) / 2, (top + bottom) / 2);
    let fits_within = right >= left + width && bottom >= top;
    let (start, end) = (left + BORDER_PX, right - BORDER_PX);
    let within = [(start, top), (end, top), (end, bottom), (start, bottom), (centre, top)];
    let along = move |y| [(left, y), (right, y), (centre, y)];
    let beside = move |x| [(x, top), (x, middle), (x, bottom)];
    let around = [
        along(top - height),
        beside(left - width),
        beside(right + width),
        along(bottom + height),
        along(top - height / 2),
        along(bottom + height / 2),
    ];
    let places = within.into_iter().filter(move |_| fits_within).chain(around.into_iter().flatten());
    places.map(move |(x, y)| Area { x, y, width, height })
}

/// The area of each mark's label. `marks` has each label's text and its control's area, which lies within the image.
pub fn place(image: &Pixels, marks: &[(String, Area)]) -> Vec<Area> {
    let mut labels = vec![Area::default(); marks.len()];
    // Small controls have the least choice, so they choose first.
    let mut order: Vec<_> = marks.iter().enumerate().collect();
    order.sort_by_key(|(_, (_, area))| area.width * area.height);
    for (index, (text, control)) in order {
        let width = text.len() as i32 * DIGIT_WIDTH_PX + LABEL_PADDING_PX;
        let (reach, size) = (grown(*control, width + TOUCH_PX), control.width * control.height);
        // The row or card that holds the control is no neighbour of it.
        let is_neighbour = |other: &Area| overlap(*other, reach) > 0 && overlap(*other, *control) < size;
        let neighbours: Vec<_> = marks.iter().map(|(_, area)| *area).filter(is_neighbour).collect();
        let cost = |label: &Area| {
            let is_outside = overlap(*label, *control) < label.width * label.height;
            let touches = neighbours.iter().any(|other| overlap(*other, grown(*label, TOUCH_PX)) > 0);
            let covered = |areas: &[Area]| areas.iter().map(|area| overlap(*area, *label)).sum::<i32>();
            image.edges_in(*label) * EDGE_COST
                + covered(&labels) * LABEL_COST
                + covered(&neighbours) * NEIGHBOUR_COST
                + i32::from(is_outside && touches) * TOUCH_COST
        };
        let best = candidates(*control, width).map(|label| image.keep_inside(label)).min_by_key(cost);
        labels[index] = best.unwrap_or_default();
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Point = Point(400, 200);

    fn area(x: i32, y: i32, width: i32, height: i32) -> Area {
        Area { x, y, width, height }
    }

    /// Places labels on a white image in which `writing` is striped, and checks that none hides that or another.
    fn check(controls: &[Area], writing: &[Area]) -> Vec<Area> {
        let is_dark = |x, y| x % 2 == 0 && writing.iter().any(|text| overlap(*text, area(x, y, 1, 1)) > 0);
        let pixel = |at| if is_dark(at % SIZE.0, at / SIZE.0) { [0, 0, 0, 255] } else { [255; 4] };
        let rgba: Vec<u8> = (0..SIZE.0 * SIZE.1).flat_map(pixel).collect();
        let marks: Vec<_> = controls.iter().zip(10..).map(|(area, number)| (number.to_string(), *area)).collect();
        let labels = place(&Pixels { rgba: &rgba, size: SIZE }, &marks);
        for (index, (label, control)) in labels.iter().zip(controls).enumerate() {
            assert_eq!(overlap(*label, area(0, 0, SIZE.0, SIZE.1)), label.width * label.height);
            assert!(overlap(grown(*label, 1), *control) > 0, "{label:?} is away from {control:?}");
            assert!(writing.iter().chain(&labels[..index]).all(|other| overlap(*label, *other) == 0), "{label:?}");
        }
        labels
    }

    #[test]
    fn a_fields_number_leaves_the_label_above_it_and_its_value_readable() {
        let fields = [20, 60, 100].map(|y| area(10, y, 200, 22));
        let writing = fields.map(|field| [area(10, field.y - 14, 90, 12), area(14, field.y + 5, 60, 12)]).concat();
        for (label, field) in check(&fields, &writing).into_iter().zip(fields) {
            assert_eq!(overlap(label, field), label.width * label.height);
        }
    }

    #[test]
    fn a_toolbar_at_the_top_edge_keeps_its_icons() {
        let buttons: Vec<_> = (0..16).map(|place| area(place * 25, 0, 24, 24)).collect();
        check(&buttons, &buttons.iter().map(|button| grown(*button, -4)).collect::<Vec<_>>());
    }

    #[test]
    fn an_image_smaller_than_a_label_gets_one_all_the_same() {
        let labels = place(&Pixels { rgba: &[0; 4], size: Point(1, 1) }, &[("1".into(), area(0, 0, 1, 1))]);
        assert_eq!(labels, [area(0, 0, 12, LABEL_HEIGHT_PX)]);
    }
}
