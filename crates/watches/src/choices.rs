//! What can be watched on the page that the user has open.

use crate::numbers;
use crate::reading::{Reading, page_of, read};
use host::{Browser, command_error, origin_of};
use journal::Services;
use page::act::collecting;
use page::{ActionError, Page};
use protocol::ids::{Origin, TabId};
use protocol::port::CommandError;
use protocol::watch::{Subject, Trigger, Watch, WatchChoice};
use std::rc::Rc;
use url::Url;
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
    let found =
        async { Ok::<_, ActionError>((candidates(&mut page, &site, words).await?, page.sign_in_offer().await?)) };
    let (found, sign_in) =
        found.await.map_err(|error| command_error(t!("watch-unread", reason = error.to_string())))?;
    let masks = services.records.masks();
    let choice = |Candidate { name, mut label, is_number, subject }| {
        let mut name = short(
            &[name.as_str(), &shown.title].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" · "),
        );
        [&mut name, &mut label].into_iter().for_each(|text| masks.hide(text));
        let name = if name.is_empty() { site.0.clone() } else { name };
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

async fn candidates(page: &mut Page, site: &Origin, words: &str) -> Result<Vec<Candidate>, ActionError> {
    let words = if words.trim().is_empty() { page.selection().await? } else { words.to_owned() };
    let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut found = Vec::new();
    if words.contains(char::is_alphanumeric) && words.chars().count() <= MAX_WORDS_CHARS {
        found = values(page, site, &words).await?;
        let (name, label) = (format!("“{}”", short(&words)), t!("watch-choice-text", text = short(&words)));
        found.push(Candidate { name, label, is_number: false, subject: Subject::Text { text: words } });
    }
    let mut listings = page.listings(None).await?;
    listings.sort_by_key(|it| std::cmp::Reverse(it.listing.rank()));
    for listing in listings.iter().take(MAX_TABLES) {
        let columns = collecting::first_rows(listing).table.header;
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
async fn values(page: &mut Page, site: &Origin, words: &str) -> Result<Vec<Candidate>, ActionError> {
    let (number, mut found) = (numbers::within(words), Vec::<Candidate>::new());
    let value = number.unwrap_or(words);
    for (mut place, neighbours) in page.places_to_watch(value, site).await? {
        let key = place.row.first().filter(|_| place.has_twins).map(|(_, cell)| cell.as_str());
        let name =
            key.into_iter().chain([place.label.as_str()]).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" · ");
        // A reading is told as the page writes it.
        place.decimal_mark = None;
        let subject = Subject::Value { from: workflows::place_for(value, &place, &Default::default()), neighbours };
        let Ok(Reading::Value(shown)) = read(page, &subject, site).await? else { continue };
        let is_it = shown == value || number.is_some_and(|it| numbers::are_equal(it, &shown));
        let near = if name.is_empty() { place.headings.first().cloned().unwrap_or_default() } else { name.clone() };
        let text = short(&[place.before, shown, place.after].concat());
        if is_it && found.iter().all(|it| it.subject != subject) {
            let label = t!("watch-choice-value", text = text, near = short(&near));
            found.push(Candidate { name, label, is_number: number.is_some(), subject });
        }
    }
    Ok(found)
}
