//! Matches what a model asks for with what a field offers.
//!
//! A refusal never repeats what was asked for: that may hold a secret, and a part of one could not be masked.

use super::meaning::spaced;
use host::quote;
use protocol::act::Choice;

/// Options are listed up to about this many bytes.
const MAX_LISTED_BYTES: usize = 1_200;

fn plain(text: &str) -> String {
    spaced(text).to_lowercase()
}

pub fn parse_bool(value: &str) -> Option<bool> {
    match plain(value).as_str() {
        "true" | "on" | "yes" | "1" | "checked" | "check" | "selected" => Some(true),
        "false" | "off" | "no" | "0" | "unchecked" | "uncheck" | "" => Some(false),
        _ => None,
    }
}

/// The enabled choice with this label, or failing that with this value.
pub fn exact<'a>(choices: &'a [Choice], wanted: &str) -> Option<&'a Choice> {
    let enabled = || choices.iter().filter(|choice| !choice.disabled);
    let loose = plain(wanted);
    (enabled().find(|choice| choice.label == wanted))
        .or_else(|| enabled().find(|choice| plain(&choice.label) == loose))
        .or_else(|| {
            enabled().find(|choice| plain(&choice.value) == loose && (!loose.is_empty() || choice.value == wanted))
        })
}

pub fn has_words(text: &str, words: &str) -> bool {
    let (text, words) = (plain(text), plain(words));
    let is_edge = |next: Option<char>| next.is_none_or(|next| !next.is_alphanumeric());
    let stands_alone = |(start, _): (usize, &str)| {
        is_edge(text[..start].chars().next_back()) && is_edge(text[start + words.len()..].chars().next())
    };
    !words.is_empty() && text.match_indices(&words).any(stands_alone)
}

/// The exact choice, or the only one that has these whole words.
pub fn pick<'a>(choices: &'a [Choice], wanted: &str) -> Result<&'a Choice, String> {
    if let Some(choice) = exact(choices, wanted) {
        return Ok(choice);
    }
    if choices.iter().any(|choice| plain(&choice.label) == plain(wanted)) {
        return Err(format!("that option is disabled. {}", list(choices.iter())));
    }
    let partial: Vec<_> =
        choices.iter().filter(|choice| !choice.disabled && has_words(&choice.label, wanted)).collect();
    match partial.as_slice() {
        [only] => Ok(only),
        [] => Err(no_such(choices, wanted)),
        several => Err(format!("that fits several. {}", list(several.iter().copied()))),
    }
}

/// Several are given as a JSON list, or with commas between them.
pub fn pick_many<'a>(choices: &'a [Choice], wanted: &str, multiple: bool) -> Result<Vec<&'a Choice>, String> {
    if !multiple || exact(choices, wanted).is_some() {
        return pick(choices, wanted).map(|choice| vec![choice]);
    }
    let split = || wanted.split(',').map(str::trim).filter(|part| !part.is_empty()).map(str::to_owned).collect();
    let parts: Vec<String> = serde_json::from_str(wanted).unwrap_or_else(|_| split());
    let mut picked = parts.iter().map(|part| pick(choices, part)).collect::<Result<Vec<_>, _>>()?;
    picked.sort_by_key(|choice| choice.node);
    picked.dedup();
    Ok(picked)
}

pub fn no_such(choices: &[Choice], wanted: &str) -> String {
    // In a list too long to give whole, those that begin alike are the likeliest to be meant.
    let start: String = plain(wanted).chars().take(2).collect();
    let mut choices: Vec<_> = choices.iter().collect();
    if choices.iter().map(|choice| choice.label.len() + 4).sum::<usize>() > MAX_LISTED_BYTES {
        choices.sort_by_key(|choice| !plain(&choice.label).starts_with(&start));
    }
    format!("there is no such option. {}", list(choices.into_iter()))
}

fn list<'a>(choices: impl Iterator<Item = &'a Choice>) -> String {
    let labels: Vec<_> = choices.filter(|choice| !choice.disabled).map(|choice| quote(&choice.label)).collect();
    let mut bytes = 0;
    let fits = |label: &&String| {
        bytes += label.len() + 2;
        bytes <= MAX_LISTED_BYTES
    };
    let listed: Vec<&str> = labels.iter().take_while(fits).map(String::as_str).collect();
    match labels.len() - listed.len() {
        0 if listed.is_empty() => "It has none to choose.".to_owned(),
        0 => format!("Options: {}.", listed.join(", ")),
        more => format!("Options: {}, and {more} more.", listed.join(", ")),
    }
}

/// Whether a combo box's text stands for this choice, whose label may say more than the box does.
pub fn shows(text: &str, choice: &Choice) -> bool {
    has_words(text, &choice.label) || has_words(&choice.label, text) || (!text.is_empty() && text == choice.value)
}

/// `value` as an `input` of this type wants it, if it can be, and that form in words.
pub fn to_input_format(kind: &str, value: &str) -> (Option<String>, &'static str) {
    let value = value.trim();
    let is_colour = |hex: &&str| hex.len() == 6 && hex.chars().all(|digit| digit.is_ascii_hexdigit());
    match kind {
        "range" => (value.parse::<f64>().ok().filter(|n| n.is_finite()).map(|n| n.to_string()), "a number"),
        "color" => (value.strip_prefix('#').filter(is_colour).map(|_| value.to_lowercase()), "a colour as #rrggbb"),
        "time" => (on_24_hour_clock(value), "a time as 23:59"),
        "month" => (Some(value.into()), "a month as 2030-12"),
        "week" => (Some(value.into()), "a week as 2030-W52"),
        "datetime-local" => (Some(value.replacen(' ', "T", 1)), "a date and time as 2030-12-31T23:59"),
        _ => (Some(value.replace('/', "-")), "a date as 2030-12-31"),
    }
}

fn on_24_hour_clock(time: &str) -> Option<String> {
    let time = time.to_lowercase();
    let Some((hour, rest)) = time.split_once(':') else { return time.is_empty().then_some(time) };
    let hour: u8 = hour.parse().ok()?;
    let half = [("am", 0), ("pm", 12)].into_iter().find_map(|(word, hours)| Some((rest.strip_suffix(word)?, hours)));
    let (rest, hour) = half.map_or((rest, hour), |(rest, hours)| (rest.trim(), hour % 12 + hours));
    Some(format!("{hour:02}:{rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use protocol::ids::NodeId;

    #[test]
    fn a_time_is_read_on_either_clock() {
        let read = ["8:04 PM", "12:30am", "12:00 pm", "7:05:09", ""].map(|time| on_24_hour_clock(time).unwrap());
        assert_eq!(read, ["20:04", "00:30", "12:00", "07:05:09", ""]);
        assert_eq!(on_24_hour_clock("noon"), None);
    }

    fn choices(labels: &[&str]) -> Vec<Choice> {
        let choice = |(label, id): (&&str, u32)| Choice {
            node: NodeId(id),
            label: label.trim_start_matches('!').to_owned(),
            value: format!("v{id}"),
            selected: false,
            disabled: label.starts_with('!'),
        };
        labels.iter().zip(1..).map(choice).collect()
    }

    #[test]
    fn a_choice_is_picked_by_label_value_or_whole_words_and_never_by_guess() {
        let choices =
            choices(&["Canada (CA)", "Guinea", "New Guinea", "New Zealand", "Option 287", "!Peru", "Peru East"]);
        let picked = |wanted| pick(&choices, wanted).map(|choice| choice.label.as_str());
        assert_eq!(picked(" guinea "), Ok("Guinea"));
        assert_eq!(picked("v4"), Ok("New Zealand"));
        assert_eq!(picked("Canada"), Ok("Canada (CA)"));
        assert_eq!(picked("New"), Err("that fits several. Options: \"New Guinea\", \"New Zealand\".".into()));
        assert!(picked("Option 28").unwrap_err().starts_with("there is no such option. Options: \"Canada"));
        assert!(picked("Peru").unwrap_err().starts_with("that option is disabled."));
        assert!(picked("").is_err());
    }

    #[test]
    fn several_choices_are_a_list_unless_a_label_has_the_comma() {
        let choices = choices(&["Red", "Blue", "Red, dark"]);
        let picked = |wanted| pick_many(&choices, wanted, true).unwrap().iter().map(|c| c.node.0).collect::<Vec<_>>();
        assert_eq!(picked("blue, Red, Red"), [1, 2]);
        assert_eq!(picked("Red, dark"), [3]);
        assert_eq!(picked(r#"["Red, dark", "Blue"]"#), [2, 3]);
        assert_eq!(picked(""), [0; 0]);
    }

    #[test]
    fn a_refusal_repeats_no_part_of_the_value() {
        let refusal = pick_many(&choices(&["Red"]), "hunter,2", true).unwrap_err();
        assert_eq!(refusal, "there is no such option. Options: \"Red\".");
    }

    #[test]
    fn a_long_list_is_cut_and_begins_with_the_likeliest() {
        let labels: Vec<_> = (0..500).map(|n| format!("Place {n}")).chain(["Zambia".into()]).collect();
        let message = no_such(&choices(&labels.iter().map(String::as_str).collect::<Vec<_>>()), "Zambya");
        assert!(message.contains("Options: \"Zambia\", \"Place 0\"") && message.ends_with("more."), "{message}");
        assert!(message.len() < 1_400);
    }
}
