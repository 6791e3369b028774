//! A short script for each task, written by a model. A script sees and does only what a [`Player`] can.

use super::player::{Player, first, matches};
use anyhow::bail;
use tests::Control;
use tests::prelude::*;

const QUOTED: &str = r#""(.*)""#;
const MONTHS: &str = "January February March April May June July August September October November December";

macro_rules! policies {
    ($p:ident; $($($task:literal)|+ => $policy:expr,)*) => {
        pub const TASKS: &[&str] = &[$($($task),+),*];

        pub async fn play(task: &str, $p: &mut Player) -> Result<String> {
            match task {
                $($($task)|+ => $policy,)*
                _ => bail!("{task} has no policy"),
            }
        }
    };
}

policies! { p;
    "book-flight" => book_flight(p).await,
    "choose-date" => {
        let [date] = p.asked(r"Select (\S+)")?;
        pick_date(p, p.nth("textbox", 0)?, &date).await?;
        p.press("Submit").await
    },
    "choose-list" => {
        let [item] = p.asked("Select (.*) from")?;
        p.set(p.nth("combobox", 0)?, &item).await?;
        p.submit().await
    },
    "click-button" | "click-link" => {
        let [name] = p.asked(QUOTED)?;
        p.press(&name).await
    },
    "click-button-sequence" => {
        p.press("ONE").await?;
        p.press("TWO").await
    },
    "click-checkboxes" | "click-option" => {
        let [names] = p.asked("Select (.*) and click")?;
        for name in names.split(", ").filter(|name| *name != "nothing") {
            p.set(p.named(name).context("no such box")?, "true").await?;
        }
        p.submit().await
    },
    "click-collapsible" => {
        p.click(p.nth("tab", 0)?).await?;
        p.call("click_ax", json!({ "ref": "button \"Submit\"" })).await
    },
    "click-collapsible-2" | "click-tab-2" => search_the_tabs(p).await,
    "click-dialog-2" => {
        let [name] = p.asked(QUOTED)?;
        p.press(if name == "x" { "Close" } else { &name }).await
    },
    "click-menu" => {
        let [path] = p.asked("Select (.*)")?;
        let (parents, leaf) = path.rsplit_once('>').unwrap_or(("", &path));
        for parent in parents.split_terminator('>') {
            p.call("hover", json!({ "ref": parent })).await?;
        }
        p.press(leaf).await
    },
    "click-scroll-list" => {
        let [items] = p.asked("Select (.*) from")?;
        p.set(p.nth("listbox", 0)?, &items).await?;
        p.submit().await
    },
    "copy-paste" | "scroll-text" => {
        p.look().await?;
let [quoted] = first(r#"value=("(?:[^"\\]|\\.)*")"#, &p.view)?;
        let text: String = serde_json::from_str(&quoted)?;
        let last_word = text.split_whitespace().last().unwrap_or_default().trim_end_matches('.');
        let empty = p.all("textbox").into_iter().find(|field| !field.rest.contains("value=")).context("no empty box")?;
p.set(empty, if p.task.contains("last word") { last_word } else { &text }).await?;
p.submit().await
    },
    "drag-box" => {
        p.call("drag_drop", json!({ "from": "s", "to": "L" })).await?;
        p.submit().await
    },
    "drag-items" => drag_item(p).await,
    "email-inbox" | "email-inbox-reply" | "email-inbox-forward" => email(p).await,
    "enter-date" => {
        let [month, day, year] = p.asked(r"(\d+)/(\d+)/(\d+)")?;
        p.answer(&[&format!("{year}-{month}-{day}")]).await
    },
    "enter-password" => {
        let [password] = p.asked(QUOTED)?;
        p.answer(&[&password, &password]).await
    },
    "enter-text" => {
        let [text] = p.asked(QUOTED)?;
        p.answer(&[&text]).await
    },
    "enter-time" => {
        let [time] = p.asked("Enter (.*) as")?;
        p.answer(&[&time]).await
    },
    "focus-text" => p.click(p.nth("textbox", 0)?).await,
    "guess-number" => guess_number(p).await,
    "login-user" => {
        let [user, password] = p.asked(r#""(.*)" and the password "(.*)""#)?;
        p.answer(&[&user, &password]).await
    },
    "multi-orderings" => {
        let values: [String; 3] = p.asked(r"for (.*) movies directed by (.*) from year (\d+)")?;
        for (label, value) in ["Genre", "Director", "Year"].into_iter().zip(values) {
            p.set(p.after(label, "")?, &value).await?;
        }
        p.press("Submit").await
    },
    "navigate-tree" => navigate_tree(p).await,
    "read-table" => {
        let [key] = p.asked("value of (.*) into")?;
        let [value] = first(&format!(r"(?m)^\|? ?{key} ?\| ?([^|\n]*)"), &p.view)?;
        p.answer(&[value.trim()]).await
    },
    "search-engine" => search_engine(p).await,
    "simple-arithmetic" => {
        let [a, operator, b] = first(r"(\d+) ([-+x]) (\d+) =", &p.view)?;
        let (a, b): (i32, i32) = (a.parse()?, b.parse()?);
        let result = match operator.as_str() {
            "+" => a + b,
            "-" => a - b,
            _ => a * b,
        };
        p.answer(&[&result.to_string()]).await
    },
    "social-media" => {
        let [user, action] = p.asked(r#"user (\S+), click on the "(.*)""#)?;
        p.look().await?;
        p.view = p.view.rsplit_once(" button.").map_or(&*p.view, |(_, feed)| feed).to_owned();
        if ["Reply", "Retweet", "Like"].contains(&action.as_str()) {
            return p.click(p.after(&user, &action.to_lowercase())?).await;
        }
        let more = p.after(&user, "more")?;
p.call("hover", json!({ "ref": more.number })).await?;
p.click(more).await?;
p.call("click_ax", json!({ "ref": action })).await
    },
    "terminal" => terminal(p).await,
    "use-autocomplete" => {
        let [start, end] = p.asked(r#"starts with "([^"]*)"(?: and ends with "([^"]*)")?"#)?;
        suggest(p, p.nth("textbox", 0)?, &start, |name| name.starts_with(&start) && name.ends_with(&end)).await?;
        p.press("Submit").await
    },
    "use-slider" => use_slider(p).await,
    "use-spinner" => {
        let [wanted] = p.asked(r"Select (\S+)")?;
        let wanted: i32 = wanted.parse()?;
        p.click(p.nth("spinbutton", 0)?).await?;
        for _ in 0..wanted.abs() {
            p.call("press_keys", json!({ "keys": if wanted > 0 { "ArrowUp" } else { "ArrowDown" } })).await?;
        }
        p.press("Submit").await
    },
}

/// Types into a field and picks the suggestion that `fits`.
async fn suggest(p: &mut Player, field: Control, text: &str, fits: impl Fn(&str) -> bool) -> Result<String> {
    p.call("type_ax", json!({ "ref": field.number, "text": text })).await?;
    p.look().await?;
    let suggestion = p.all("").into_iter().find(|control| control.number != field.number && fits(&control.name));
    p.click(suggestion.context("no suggestion fits")?).await
}

async fn pick_date(p: &mut Player, field: Control, date: &str) -> Result<String> {
    let [month, day] = first(r"^0?(\d+)/0?(\d+)/", date)?;
    p.view = p.click(field).await?;
    let [shown] = first(&format!(r"({})\s\d{{4}}", MONTHS.replace(' ', "|")), &p.view)?;
    let shown = MONTHS.split(' ').position(|name| name == shown).context("no month")? + 1;
    let month: usize = month.parse()?;
    for _ in 0..shown.abs_diff(month) {
        p.call("click_ax", json!({ "ref": if month < shown { "Prev" } else { "Next" } })).await?;
    }
    p.look().await?;
    p.press(&day).await
}

async fn book_flight(p: &mut Player) -> Result<String> {
    let [wish, from, to, date] = p.asked(r"the (\w+) one-way flight from: (.*) to: (.*) on (\S+)\.")?;
    let (origin, destination, day) = (p.nth("textbox", 0)?, p.nth("textbox", 1)?, p.nth("textbox", 2)?);
    suggest(p, origin, &from, |name| name.contains(&from)).await?;
    suggest(p, destination, &to, |name| name.contains(&to)).await?;
    pick_date(p, day, &date).await?;
    p.press("Search").await?;
    p.look().await?;
    let mut flights = Vec::new();
    for [hours, minutes, number, price] in
        matches(r#"(?s)(\d+)h (\d+)m.*?\[(\d+)\] button "Book flight for \$(\d+)"#, &p.view)?
    {
        let duration = hours.parse::<u32>()? * 60 + minutes.parse::<u32>()?;
        flights.push((if wish == "cheapest" { price.parse()? } else { duration }, number));
    }
    p.call("click_ax", json!({ "ref": flights.iter().min().context("no flights")?.1 })).await
}

async fn search_the_tabs(p: &mut Player) -> Result<String> {
    let [link] = p.asked(QUOTED)?;
    for tab in p.all("tab") {
        if p.named(&link).is_none() {
            p.click(tab).await?;
            p.look().await?;
        }
    }
    p.press(&link).await
}

async fn drag_item(p: &mut Player) -> Result<String> {
    let [name, goal] = p.asked(r"Drag (\S+) (.*)")?;
    let items: Vec<_> = p.all("draggable").into_iter().map(|item| item.name).collect();
    let from = items.iter().position(|item| *item == name).context("no such item")?;
    let to = match goal.as_str() {
        "to the top." => 0,
        "to the bottom." => 4,
        "up by one position." => from - 1,
        "down by one position." => from + 1,
        _ => first::<1>(r"(\d)", &goal)?[0].parse::<usize>()? - 1,
    };
    p.call("drag_drop", json!({ "from": name, "to": items.get(to), "dy": if to < from { -4 } else { 4 } })).await
}

async fn email(p: &mut Player) -> Result<String> {
    let [sender, action] = p.asked(r"email by (\S+) and (.*)")?;
    p.look().await?;
    if let Ok([icon]) = first(r"the (\w+) icon", &action) {
        return p.click(p.after(&format!("\"{sender}"), &icon)?).await;
    }
    p.click(p.all("").into_iter().find(|mail| mail.name.starts_with(&sender)).context("no such mail")?).await?;
    let (button, [text]) = match first(QUOTED, &action) {
        Ok(reply) => ("Reply", reply),
        Err(_) => ("Forward", first(r"to (\S+)\.", &action)?),
    };
    p.call("click", json!({ "text": button })).await?;
    p.look().await?;
    p.set(p.nth("textbox", 0)?, &text).await?;
    p.click(p.after("", "send")?).await
}

async fn guess_number(p: &mut Player) -> Result<String> {
    let field = p.nth("spinbutton", 0)?;
    for guess in 0..10 {
        p.set(field.clone(), &guess.to_string()).await?;
        let feedback = p.submit().await?;
        if !feedback.contains("higher") {
            return Ok(feedback);
        }
    }
    bail!("no guess was right")
}

/// Opens every closed folder until the name shows.
async fn navigate_tree(p: &mut Player) -> Result<String> {
    let [name] = p.asked(QUOTED)?;
    let mut opened = Vec::new();
    while !p.view.replace(&p.task, "").split(|c: char| !c.is_alphabetic()).any(|word| word == name) {
        let folder =
            p.all("").into_iter().find(|control| control.name.contains("expand") && !opened.contains(&control.number));
        let folder = folder.context("no folder is left to open")?;
        opened.push(folder.number);
        p.click(folder).await?;
        p.look().await?;
    }
    match p.named(&name) {
        Some(entry) => p.click(entry).await,
        None => p.call("click", json!({ "text": name })).await,
    }
}

async fn search_engine(p: &mut Player) -> Result<String> {
    let [query, place] = p.asked(r#"enter "([^"]*)".* the (\d+)"#)?;
    let index = place.parse::<usize>()? - 1;
    p.answer(&[&query]).await?;
    if index >= 3 {
        p.call("click_ax", json!({ "ref": format!("link \"{}\"", index / 3 + 1) })).await?;
    }
    p.look().await?;
    p.click(p.nth("link", index % 3)?).await
}

async fn terminal(p: &mut Player) -> Result<String> {
    let extension = p.asked(r"extension (\.\S+)").map_or(String::new(), |[extension]| extension);
    p.call("click", json!({ "text": "user$" })).await?;
    p.call("type_text", json!({ "text": "ls" })).await?;
    p.call("press_keys", json!({ "keys": "Enter" })).await?;
    p.look().await?;
    let [files] = first(r"\$ ls\s+(.*)", &p.view)?;
    let file = files.split_whitespace().find(|file| file.find('.').map_or("", |dot| &file[dot..]) == extension);
    p.call("type_text", json!({ "text": format!("rm {}", file.context("no such file")?) })).await?;
    p.call("press_keys", json!({ "keys": "Enter" })).await
}

/// The handle is no ARIA slider, so it is moved by keys, reading the number that the page shows beside it.
async fn use_slider(p: &mut Player) -> Result<String> {
    let [wanted] = p.asked(r"Select (\S+)")?;
    p.click(p.nth("", 0)?).await?;
    p.look().await?;
    let [shown] = first(r"(?m)(?:^| )(-?\d+)(?:$| \[)", &p.view.replace(&p.task, ""))?;
    let distance = wanted.parse::<i32>()? - shown.parse::<i32>()?;
    let keys = vec![if distance > 0 { "ArrowRight" } else { "ArrowLeft" }; distance.unsigned_abs() as usize];
    for keys in keys.chunks(25) {
        p.call("press_keys", json!({ "keys": keys.join(" ") })).await?;
    }
    p.press("Submit").await
}
