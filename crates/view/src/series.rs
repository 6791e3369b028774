//! Puts a menu or a toolbar on one line, `links: [1] Home [2] Shop [3] "Basket" current`, for about half the tokens.

use crate::control::STATE_WORDS;
use crate::draft::{Draft, NUMBER_PLACEHOLDER};
use crate::role::Role;
use crate::snapshot::Snapshot;

const MIN_CONTROLS: usize = 3;
/// A series must fit a page, even one for a small window.
const MAX_BYTES: usize = 360;

fn plural(role: Role) -> Option<&'static str> {
    Some(match role {
        "link" => "links",
        "button" => "buttons",
        "option" => "options",
        "tab" => "tabs",
        "menuitem" => "menuitems",
        "treeitem" => "treeitems",
        "clickable" => "clickables",
        "checkbox" => "checkboxes",
        "radio" => "radios",
        _ => return None,
    })
}

/// Joins each run of lines that hold one control each, all of the same role.
pub(crate) fn joined(snapshot: &Snapshot, drafts: Vec<Draft>) -> Vec<Draft> {
    let role = |draft: &Draft| {
        let control = snapshot.controls.get(*draft.controls.first()?).filter(|_| draft.is_lone_control)?;
        plural(control.role).map(|plural| (control.role, plural))
    };
    let mut lines = Vec::with_capacity(drafts.len());
    for run in drafts.chunk_by(|a, b| role(a).is_some() && role(a) == role(b)) {
        let Some((role, plural)) = run.first().and_then(role).filter(|_| run.len() >= MIN_CONTROLS) else {
            lines.extend_from_slice(run);
            continue;
        };
        let mut series = Draft::from(format!("{plural}:"));
        for member in run {
            if series.text.len() + member.text.len() > MAX_BYTES && !series.controls.is_empty() {
                lines.push(std::mem::replace(&mut series, Draft::from(format!("{plural}:"))));
            }
            let after_role = member.text.split_once(role).map_or("", |(_, rest)| rest.trim_start());
            series.text.extend([" [", NUMBER_PLACEHOLDER, "] ", unquoted(after_role).unwrap_or(after_role)]);
            series.controls.extend(&member.controls);
        }
        lines.push(series);
    }
    lines
}

/// A name with no state after it needs no quotes, unless a part of it could be read as a number or a state.
fn unquoted(name_and_state: &str) -> Option<&str> {
    let name = name_and_state.strip_prefix('"')?.strip_suffix('"')?;
    let has_state_word = name
        .split(' ')
        .skip(1)
        .any(|word| STATE_WORDS.contains(&word) && !["text", "value", "options"].contains(&word));
    (!name.is_empty()
        && !name.starts_with(crate::text::AFTER_A_FOOTNOTE)
        && !name.contains(['"', '\\', '[', ']', '［', '］', '='])
        && !has_state_word)
        .then_some(name)
}
