//! Names controls that have no name of their own after the text or the control next to them.

use crate::control::Control;
use crate::hint::MAX_NAME_CHARS;
use crate::snapshot::{CELL, CONTROL, Snapshot};
use crate::{role, text};

/// Revisits each control whose name was guessed, now that its neighbours are known.
pub(super) fn name_by_neighbours(snapshot: &mut Snapshot) {
    let mut names = Vec::new();
    for line in 0..snapshot.lines.len() {
        let Some(own) = snapshot.lines.get(line) else { continue };
        let texts: Vec<_> = own.text.split(CONTROL).collect();
        for (index, around) in own.controls.clone().zip(texts.windows(2)) {
            let (Some(control), [before, after]) = (snapshot.controls.get(index), around) else { continue };
            if control.name_is_guessed {
                let above = line.checked_sub(1).and_then(|above| snapshot.lines.get(above));
                let above = above.filter(|above| above.controls.is_empty() && index == own.controls.start);
                let nearby = NearbyText { before, after, above: above.map_or("", |above| &above.text) };
                names.extend(nearby.name(snapshot, index, control).map(|name| (index, name)));
            }
        }
    }
    for (index, name) in names {
        if let Some(control) = snapshot.controls.get_mut(index) {
            control.name = name;
        }
    }
    snapshot.controls.iter_mut().filter(|control| !control.naming.label.is_empty()).for_each(take_label);
}

/// Makes the label that is drawn beside a control its name. A placeholder that was the name is still shown.
fn take_label(control: &mut Control) {
    let naming = &mut control.naming;
    if !control.name_is_guessed && control.value.is_empty() && !naming.label.contains(&naming.placeholder) {
        control.state.extend([" placeholder=", &text::quote(&text::shorten(&naming.placeholder, 80))]);
    }
    naming.replaced = Some(std::mem::replace(&mut control.name, std::mem::take(&mut naming.label)));
    control.name_is_guessed = true;
}

/// The texts next to a control.
struct NearbyText<'a> {
    before: &'a str,
    after: &'a str,
    above: &'a str,
}

impl NearbyText<'_> {
    fn name(&self, snapshot: &Snapshot, index: usize, control: &Control) -> Option<String> {
        let has_text = |cell: &&str| cell.contains(char::is_alphanumeric);
        let (before, after) = (self.before.rsplit(CELL).find(has_text), self.after.split(CELL).find(has_text));
        let above = self.above.split(CELL).find(has_text);
        let is_toggle = role::is_toggle(control.role);
        if is_toggle || role::is_field(control.role) {
            let label = if is_toggle { after.or(before) } else { before.or(above) }.map(text::clean);
            return label.filter(|label| label.chars().count() <= 2 * MAX_NAME_CHARS);
        }
        if !control.name.is_empty() || !matches!(control.role, "clickable" | "draggable" | "button") {
            return None;
        }
        let near_text = || before.or(after).or(above).map(|text| format!("near {}", text::clean(text)));
        let position = next_to_control(snapshot, index, control).or_else(near_text);
        let noun = if control.rect.width().max(control.rect.height()) <= 80 { "icon" } else { "area" };
        Some(position.map_or(noun.into(), |position| format!("{noun} {}", text::shorten(&position, MAX_NAME_CHARS))))
    }
}

fn next_to_control(snapshot: &Snapshot, index: usize, control: &Control) -> Option<String> {
    /// A gap is a negative overlap, so controls more than 60 pixels apart are not neighbours.
    const MIN_OVERLAP: i32 = -60;
    let own = control.rect;
    let neighbours = [index.checked_sub(1), Some(index + 1)].into_iter().flatten();
    neighbours.filter_map(|index| snapshot.controls.get(index)).find_map(|other| {
        let shared = own.within(other.rect);
        let side = match (shared.width(), shared.height()) {
            (..MIN_OVERLAP, _) | (_, ..MIN_OVERLAP) => return None,
            (1.., 1..) => "on",
            (_, 1..) if own.left < other.rect.left => "left of",
            (_, 1..) => "right of",
            _ if own.top < other.rect.top => "above",
            _ => "below",
        };
        Some(text::clean(&format!("{side} {} {}", other.role, other.name)))
    })
}
