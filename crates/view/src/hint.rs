//! Names for controls that the page leaves nameless: from its class and file names, or else from what is next to them.

use crate::control::Control;
use crate::snapshot::{CELL, CONTROL, Snapshot};
use crate::{role, text};

const MAX_CHARS: usize = 40;

/// Class names that icon sets prefix with these name their icon.
const ICON_PREFIXES: &[&str] = &[
    "fa",
    "icon",
    "ico",
    "bi",
    "glyphicon",
    "mdi",
    "lucide",
    "feather",
    "octicon",
    "ti",
    "ri",
    "pi",
    "ion",
    "codicon",
];

/// Words in class names that say how an icon is drawn, not what it is.
const STYLE_WORDS: &[&str] = &[
    "icon",
    "icons",
    "ico",
    "svg",
    "img",
    "btn",
    "button",
    "fw",
    "xs",
    "sm",
    "md",
    "lg",
    "xl",
    "solid",
    "regular",
    "light",
    "brands",
    "outline",
    "outlined",
    "fill",
    "line",
    "small",
    "large",
    "wrapper",
    "container",
    "js",
    "ui",
    "only",
    "white",
];

const ACTIONS: &[&str] = &[
    "add", "archive", "attach", "back", "bookmark", "calendar", "cancel", "cart", "clear", "close", "collapse",
    "comment", "copy", "delete", "dismiss", "download", "edit", "expand", "favorite", "filter", "flag", "forward",
    "heart", "help", "home", "like", "menu", "minus", "more", "mute", "next", "pause", "pencil", "pin", "play", "plus",
    "prev", "previous", "print", "refresh", "remove", "reply", "retweet", "save", "search", "send", "settings",
    "share", "sort", "star", "submit", "toggle", "trash", "undo", "upload", "zoom",
];

/// `iconSend_2` and `icon-send` both give `icon`, `send`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    let words = spaced.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic)).map(str::to_lowercase).collect()
}

fn meaning(words: &[String]) -> Option<String> {
    let is_telling = |word: &&str| !STYLE_WORDS.contains(word) && !ICON_PREFIXES.contains(word);
    let kept: Vec<_> = words.iter().map(String::as_str).filter(is_telling).take(4).collect();
    (!kept.is_empty()).then(|| kept.join(" "))
}

/// The values of the clues with any of these names.
fn clues<'a>(hints: &'a str, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
    hints
        .lines()
        .filter_map(|line| line.split_once('='))
        .filter(|(name, _)| names.contains(name))
        .map(|(_, value)| value)
}

fn identifiers(hints: &str) -> impl Iterator<Item = Vec<String>> {
    clues(hints, &["class", "id", "name", "data-testid", "data-action"]).flat_map(str::split_whitespace).map(words)
}

fn file_stem(address: &str) -> &str {
    let path = address.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    let file = path.rsplit('/').next().unwrap_or_default();
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// What an element does, if its names hold a word for an action.
pub fn action(hints: &str) -> Option<String> {
    let mut names = identifiers(hints).chain(clues(hints, &["src"]).map(file_stem).map(words));
    let named = names.find(|words| words.iter().any(|word| ACTIONS.contains(&word.as_str())));
    icon(hints).or_else(|| meaning(&named?)).map(|name| name + " icon")
}

fn icon(hints: &str) -> Option<String> {
    let symbols = clues(hints, &["href", "xlink:href"]).skip_while(|address| !address.contains('#'));
    let symbols = symbols.filter(|address| address.starts_with('#') || address.contains(".svg#"));
    let declared = clues(hints, &["icon", "data-icon"]).chain(symbols.filter_map(|address| address.rsplit('#').next()));
    let is_icon = |words: &Vec<String>| words.iter().any(|word| ICON_PREFIXES.contains(&word.as_str()));
    identifiers(hints).filter(is_icon).chain(declared.map(words)).find_map(|words| meaning(&words))
}

/// The best name that the clues in an element's attributes give.
pub fn guess(hints: &str) -> Option<String> {
    let tooltip = clues(hints, &["data-tooltip", "data-title", "data-original-title", "data-bs-title"]).next();
    let addresses = clues(hints, &["href", "src"]).filter(|address| !address.starts_with("javascript:"));
    let by_address = || addresses.map(file_stem).find_map(|stem| meaning(&words(stem)));
    let by_id = || clues(hints, &["id", "name"]).find_map(|id| meaning(&words(id)));
    let name = tooltip.map(text::clean).or_else(|| action(hints)).or_else(by_address).or_else(by_id)?;
    Some(text::shorten(&name, MAX_CHARS).into_owned())
}

/// Names each control that is still nameless after its neighbours.
pub fn name_by_neighbours(snapshot: &mut Snapshot) {
    let mut names = Vec::new();
    for line in 0..snapshot.lines.len() {
        let Some(own) = snapshot.lines.get(line) else { continue };
        let texts: Vec<_> = own.text.split(CONTROL).collect();
        for (index, around) in own.controls.clone().zip(texts.windows(2)) {
            let (Some(control), [before, after]) = (snapshot.controls.get(index), around) else { continue };
            if control.guessed {
                let above = line.checked_sub(1).and_then(|above| snapshot.lines.get(above));
                let above = above.filter(|above| above.controls.is_empty() && index == own.controls.start);
                let beside = Beside { before, after, above: above.map_or("", |above| &above.text) };
                names.extend(beside.name(snapshot, index, control).map(|name| (index, name)));
            }
        }
    }
    for (index, name) in names {
        if let Some(control) = snapshot.controls.get_mut(index) {
            control.name = name;
        }
    }
}

/// The texts next to a control.
struct Beside<'a> {
    before: &'a str,
    after: &'a str,
    above: &'a str,
}

impl Beside<'_> {
    fn name(&self, snapshot: &Snapshot, index: usize, control: &Control) -> Option<String> {
        let said = |cell: &&str| cell.contains(char::is_alphanumeric);
        let (before, after) = (self.before.rsplit(CELL).find(said), self.after.split(CELL).find(said));
        let above = self.above.split(CELL).find(said);
        let is_toggle = role::is_toggle(control.role);
        if is_toggle || role::is_field(control.role) {
            let label = if is_toggle { after.or(before) } else { before.or(above) }.map(text::clean);
            return label.filter(|label| label.chars().count() <= 2 * MAX_CHARS);
        }
        if !control.name.is_empty() || !matches!(control.role, "clickable" | "draggable" | "button") {
            return None;
        }
        let near_text = || before.or(after).or(above).map(|text| format!("near {}", text::clean(text)));
        let place = next_to_control(snapshot, index, control).or_else(near_text);
        let noun = if control.rect.width().max(control.rect.height()) <= 80 { "icon" } else { "area" };
        Some(place.map_or(noun.into(), |place| format!("{noun} {}", text::shorten(&place, MAX_CHARS))))
    }
}

fn next_to_control(snapshot: &Snapshot, index: usize, control: &Control) -> Option<String> {
    /// As an overlap, a gap is negative.
    const FAR: i32 = -60;
    let own = control.rect;
    let neighbours = [index.checked_sub(1), Some(index + 1)].into_iter().flatten();
    neighbours.filter_map(|index| snapshot.controls.get(index)).find_map(|other| {
        let shared = own.within(other.rect);
        let side = match (shared.width(), shared.height()) {
            (..FAR, _) | (_, ..FAR) => return None,
            (1.., 1..) => "on",
            (_, 1..) if own.left < other.rect.left => "left of",
            (_, 1..) => "right of",
            _ if own.top < other.rect.top => "above",
            _ => "below",
        };
        Some(text::clean(&format!("{side} {} {}", other.role, other.name)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_clue_names_an_icon() {
        for (hints, name) in [
            ("class=btn btn-sm\nclass=fas fa-fw fa-paper-plane\n", Some("paper plane icon")),
            ("xlink:href=/sprite.svg#icon-send\n", Some("send icon")),
            ("data-testid=DeleteIcon\n", Some("delete icon")),
            ("class=css-1x2y3z closeButton\n", Some("close icon")),
            ("class=fa-star\ndata-tooltip=Add to list\n", Some("Add to list")),
            ("href=https://example.org/about-us.html?x=1\n", Some("about us")),
            ("class=css-1x2y3z\nhref=javascript:void(0)\n", None),
        ] {
            assert_eq!(guess(hints).as_deref(), name, "{hints}");
        }
    }
}
