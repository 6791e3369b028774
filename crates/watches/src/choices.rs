//! What can be watched on the page that the user has open.

use crate::numbers;
use crate::reading::page_of;
use host::{Browser, command_error, origin_of};
use journal::Services;
use page::act::collecting;
use page::{ActionError, Page};
use protocol::ids::{Origin, TabId};
use protocol::port::CommandError;
use protocol::watch::{Subject, Trigger, Watch, WatchChoice};
use std::rc::Rc;
use url::Url;
use view::Snapshot;
use words::t;

const MAX_WORDS_CHARS: usize = 200;
const MAX_LABEL_CHARS: usize = 70;
const MAX_TABLES: usize = 5;

/// A subject, before it is known to belong to a page.
struct Candidate {
    name: String,
    label: String,
    is_number: bool,
    subject: Subject,
}

/// Each place that shows `words`, then whether they are shown at all, then the page's tables. Without words, those that
/// the user has selected are taken.
pub async fn choices(
    services: &Services,
    browser: &Rc<dyn Browser>,
    tab: TabId,
    words: &str,
) -> Result<Vec<WatchChoice>, CommandError> {
    let shown = browser.tab(tab).await.map_err(command_error)?;
    let url = Url::parse(&shown.url).ok().filter(|url| url.scheme().starts_with("http"));
    let site = url.map(|url| origin_of(&url)).ok_or_else(|| command_error(t!("watch-no-page")))?;
    let page = page_of(services, browser, tab, &site).await?;
    let mut page = page.ok_or_else(|| command_error(t!("job-site-blocked", site = &site.0)))?;
    let unread = |error: ActionError| command_error(t!("watch-unread", reason = error.to_string()));
    let (snapshot, masks) = (page.look_afresh().await.map_err(unread)?, services.records.masks());
    let (found, sign_in) =
        (candidates(&mut page, &snapshot, &site, words).await.map_err(unread)?, snapshot.sign_in_offer());
    let has_secret = |text: &String| {
        let mut masked = text.clone();
        masks.hide(&mut masked);
        masked != *text
    };
    let choice = |Candidate { name, mut label, is_number, mut subject }| {
        if let Subject::Value { neighbours, .. } = &mut subject {
            neighbours.retain(|it| !has_secret(&it.text));
        }
        let mut name = joined([name.as_str(), &shown.title]);
        [&mut name, &mut label].into_iter().for_each(|text| masks.hide(text));
        let name = if name.is_empty() { site.0.clone() } else { short(&name) };
        WatchChoice {
            label,
            is_number,
            watch: Watch { name, url: shown.url.clone(), subject, trigger: Trigger::Changes, sign_in },
        }
    };
    Ok(found.into_iter().map(choice).collect())
}

fn short(text: &str) -> String {
    view::shorten(text, MAX_LABEL_CHARS).into_owned()
}

async fn candidates(
    page: &mut Page,
    shown: &Snapshot,
    site: &Origin,
    typed: &str,
) -> Result<Vec<Candidate>, ActionError> {
    let is_selected = typed.trim().is_empty();
    let words = if is_selected { page.selection().await? } else { typed.to_owned() };
    let words = view::join_cents(&words.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut found = Vec::new();
    if words.contains(char::is_alphanumeric) && words.chars().count() <= MAX_WORDS_CHARS {
        let number = numbers::within(&words);
        found = values(shown, site, number.unwrap_or(&words), number.is_some());
        // A selection has no mark before raised cents.
        for price in numbers::within(&words.replace(' ', "")).into_iter().flat_map(numbers::with_cents) {
            if found.is_empty() {
                found = values(shown, site, &price, true);
            }
        }
        // Typed words may be yet to appear. Selected ones that are not found never would be.
        if !is_selected || shown.has_words(&words, site) {
            let (name, label) = (format!("“{}”", short(&words)), t!("watch-choice-text", text = short(&words)));
            let subject = Subject::Text { heading: shown.main_heading(&words), text: words };
            found.push(Candidate { name, label, is_number: false, subject });
        }
    }
    let mut listings = page.listings(None).await?;
    listings.sort_by_key(|it| std::cmp::Reverse(it.listing.rank()));
    for listing in listings.iter().take(MAX_TABLES) {
        let columns = collecting::first_rows(listing).table.header;
        if columns.iter().all(String::is_empty) {
            continue;
        }
        let label = t!("watch-choice-table", columns = short(&columns.join(", ")), count = listing.listing.row_count());
        let subject = Subject::Table { columns };
        // Of two tables with the same columns, a check would read the main one.
        if found.iter().all(|it| it.subject != subject) {
            found.push(Candidate { name: listing.listing.title.clone(), label, is_number: false, subject });
        }
    }
    Ok(found)
}

/// Only those that a check would find again.
fn values(shown: &Snapshot, site: &Origin, value: &str, is_number: bool) -> Vec<Candidate> {
    let mut found = Vec::<Candidate>::new();
    for (mut place, neighbours) in shown.places_to_watch(value, site) {
        let key = place.row.first().filter(|_| place.has_twins).map(|(_, cell)| cell.as_str());
        let name = Some(joined(key.into_iter().chain([place.label.as_str()]))).filter(|it| !it.is_empty());
        let name = name.or(place.headings.first().cloned()).unwrap_or_default();
        // A reading is told as the page writes it.
        place.decimal_mark = None;
        let from = workflows::place_for(value, &place, &Default::default());
        let neighbours = shown.own_neighbours(&from, &neighbours, site);
        let [read] = &Vec::from_iter(shown.values_among(&from, &neighbours, site))[..] else { continue };
        let subject = Subject::Value { from, neighbours };
        if (read == value || (is_number && numbers::are_equal(value, read)))
            && found.iter().all(|it| it.subject != subject)
        {
            let label = t!(
                "watch-choice-value",
                text = short(&[&*place.before, read, &place.after].concat()),
                near = short(&name)
            );
            found.push(Candidate { name, label, is_number, subject });
        }
    }
    found
}

/// Without those that are empty, or that a later one repeats.
fn joined<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let all: Vec<_> = names.into_iter().collect();
    let own = all
        .iter()
        .enumerate()
        .filter(|(at, name)| !name.is_empty() && !all[at + 1..].iter().any(|it| it.contains(**name)));
    own.map(|(_, name)| *name).collect::<Vec<_>>().join(" · ")
}
