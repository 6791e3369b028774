//! What one look at a watched page finds.

use host::SiteFilter;
use journal::Services;
use page::act::collecting::{self, Limits};
use page::{ActionError, Page};
use protocol::ids::{Origin, TabId};
use protocol::tables::Gap;
use protocol::watch::Subject;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use words::t;

/// A table is stored whole after each change.
pub const MAX_ROWS: usize = 2_000;
const MAX_CELL_CHARS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    Value(String),
    /// Sorted, as their order is no news.
    Rows(Vec<Vec<String>>),
    IsShown(bool),
}

/// Why there is no reading.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    SignedOut,
    Missing,
    Several,
    TooManyRows,
    /// With what stands in its place.
    NoNumber(String),
    /// The page did not load, or not whole. With the server's status, if that says so.
    Unreachable(Option<u16>),
    /// The address leads to this site now.
    Moved(String),
    Blocked,
}

impl Reading {
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Value(value) => vec![value],
            Self::Rows(rows) => rows.iter_mut().flatten().collect(),
            Self::IsShown(_) => Vec::new(),
        }
    }
}

impl Trouble {
    pub fn describe(&self) -> String {
        match self {
            Self::SignedOut => t!("watch-signed-out"),
            Self::Missing => t!("watch-missing"),
            Self::Several => t!("watch-several"),
            Self::TooManyRows => t!("watch-too-many-rows", most = MAX_ROWS),
            Self::NoNumber(text) => t!("watch-no-number", text = text),
            Self::Unreachable(None) => t!("watch-unreachable"),
            Self::Unreachable(Some(status)) => t!("watch-refused", status = status),
            Self::Moved(site) => t!("watch-moved", site = site),
            Self::Blocked => t!("watch-blocked"),
        }
    }
}

/// A page on which only `site` is read. `None` if the settings block that.
pub async fn page_of(
    services: &Services,
    browser: &Rc<dyn host::Browser>,
    tab: TabId,
    site: &Origin,
) -> Result<Option<Page>, host::StoreError> {
    let (mut filter, mut page) = (SiteFilter::of(&services.records.settings().await?), Page::new(browser.clone(), tab));
    filter.blocked.extend(browser.link_local_hosts().0);
    browser.set_site_filter(filter.clone());
    page.set_readable(host::ReadableSites { sites: [site.clone()].into(), all: false, filter });
    page.reads_for_prices = true;
    page.set_masks(services.records.masks());
    Ok(page.is_readable(site).then_some(page))
}

/// `shown` is the page's latest snapshot.
pub async fn read(
    page: &mut Page,
    shown: &view::Snapshot,
    subject: &Subject,
    site: &Origin,
) -> Result<Result<Reading, Trouble>, ActionError> {
    let short = |text: &str| view::shorten(text, MAX_CELL_CHARS).into_owned();
    Ok(match subject {
        Subject::Text { text, .. } if shown.has_words(text, site) => Ok(Reading::IsShown(true)),
        Subject::Text { heading: Some(heading), .. } if !shown.has_heading(heading) => Err(Trouble::Missing),
        Subject::Text { .. } => Ok(Reading::IsShown(false)),
        Subject::Value { from, neighbours } => {
            let mut found = shown.values_among(from, neighbours, site);
            found.retain(|value| !value.is_empty() && !view::is_progress(value));
            match (found.pop_first(), found.is_empty()) {
                (None, _) => Err(Trouble::Missing),
                (Some(_), false) => Err(Trouble::Several),
                (Some(value), true) => Ok(Reading::Value(short(&value))),
            }
        }
        Subject::Table { columns } => {
            let Some(found) = workflows::find_table(page, columns, site).await? else {
                return Ok(Err(Trouble::Missing));
            };
            // Turning a page takes a press, and a watch only looks.
            let limits = Limits { pages: 1, rows: MAX_ROWS + 1, tries_the_end: false };
            let all = collecting::collect(page, found, limits, &mut |_| None).await?.collected;
            match tools::choose_columns(&all.table, &all.addresses, columns) {
                _ if all.table.rows.len() > MAX_ROWS => Err(Trouble::TooManyRows),
                _ if all
                    .gaps
                    .iter()
                    .any(|gap| matches!(gap, Gap::PageNotRead { .. } | Gap::NotDrawn | Gap::TooLong)) =>
                {
                    Err(Trouble::Unreachable(None))
                }
                Err(_) => Err(Trouble::Missing),
                Ok(table) => {
                    let mut rows: Vec<_> =
                        table.rows.iter().map(|row| row.iter().map(|it| short(it)).collect()).collect();
                    rows.sort();
                    Ok(Reading::Rows(rows))
                }
            }
        }
    })
}
