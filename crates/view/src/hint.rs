//! Guesses a name for an unnamed control from its hints: class names, ids, tooltips and file names, which the capture
//! gives as `attribute=value` lines.

use crate::text;

pub const MAX_NAME_CHARS: usize = 40;

/// Prefixes of icon sets. The rest of such a class name, as in `fa-trash`, names the icon.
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

fn descriptive_words(words: &[String]) -> Option<String> {
    let is_descriptive = |word: &&str| !STYLE_WORDS.contains(word) && !ICON_PREFIXES.contains(word);
    let kept: Vec<_> = words.iter().map(String::as_str).filter(is_descriptive).take(4).collect();
    (!kept.is_empty()).then(|| kept.join(" "))
}

/// The values of the hints with any of these attribute names.
fn hint_values<'a>(hints: &'a str, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
    hints
        .lines()
        .filter_map(|line| line.split_once('='))
        .filter(|(name, _)| names.contains(name))
        .map(|(_, value)| value)
}

fn identifiers(hints: &str) -> impl Iterator<Item = Vec<String>> {
    hint_values(hints, &["class", "id", "name", "data-testid", "data-action"])
        .flat_map(str::split_whitespace)
        .map(words)
}

fn file_stem(address: &str) -> &str {
    let path = address.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    let file = path.rsplit('/').next().unwrap_or_default();
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// A name such as "delete icon", if the hints name an icon or contain an action word.
pub fn action(hints: &str) -> Option<String> {
    let mut names = identifiers(hints).chain(hint_values(hints, &["src"]).map(file_stem).map(words));
    let named = names.find(|words| words.iter().any(|word| ACTIONS.contains(&word.as_str())));
    icon(hints).or_else(|| descriptive_words(&named?)).map(|name| name + " icon")
}

/// Whether a class or an id calls the element a switch.
pub fn names_a_switch(hints: &str) -> bool {
    let opens_something = |word: &String| matches!(word.as_str(), "menu" | "nav" | "navbar" | "dropdown" | "sidebar");
    identifiers(hints).any(|words| {
        words.iter().any(|word| word == "switch" || word == "toggle") && !words.iter().any(opens_something)
    })
}

fn icon(hints: &str) -> Option<String> {
    let symbols = hint_values(hints, &["href", "xlink:href"]).skip_while(|address| !address.contains('#'));
    let symbols = symbols.filter(|address| address.starts_with('#') || address.contains(".svg#"));
    let declared =
        hint_values(hints, &["icon", "data-icon"]).chain(symbols.filter_map(|address| address.rsplit('#').next()));
    let is_icon = |words: &Vec<String>| words.iter().any(|word| ICON_PREFIXES.contains(&word.as_str()));
    identifiers(hints).filter(is_icon).chain(declared.map(words)).find_map(|words| descriptive_words(&words))
}

/// The best name that the hints give.
pub fn guess(hints: &str) -> Option<String> {
    let tooltip = hint_values(hints, &["data-tooltip", "data-title", "data-original-title", "data-bs-title"]).next();
    let addresses = hint_values(hints, &["href", "src"]).filter(|address| !address.starts_with("javascript:"));
    let by_address = || addresses.map(file_stem).find_map(|stem| descriptive_words(&words(stem)));
    let by_id = || hint_values(hints, &["id", "name"]).find_map(|id| descriptive_words(&words(id)));
    let name = tooltip.map(text::clean).or_else(|| action(hints)).or_else(by_address).or_else(by_id)?;
    Some(text::shorten(&name, MAX_NAME_CHARS).into_owned())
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
