//! One check: loads the page, reads it until that is certain, and remembers what it found.

use crate::news::{News, is_met};
use crate::reading::{Reading, Trouble, page_of, read};
use crate::{memory, numbers};
use host::{ActionKind, BlockerKind, Browser, Destination, StoreError, origin_of};
use journal::Services;
use page::act::{self, WaitLimits};
use page::{ActionError, Page};
use protocol::ids::TabId;
use protocol::watch::Watch;
use protocol::workflow::Answer;
use std::rc::Rc;
use url::Url;
use view::speaks_of_signing_in;

/// How long a slow page may take to show what is watched.
const PATIENCE_MS: u64 = 10_000;
/// A page may show a stand-in first, such as a price of 0.00 or yesterday's. A reading must last this long.
const CONFIRMATION_MS: u64 = 1_500;
const POLL_MS: u32 = 250;

type Found = Result<Reading, Trouble>;

/// `tab` is blank, and the caller closes it. `None` if there is nothing to tell the user.
pub async fn check(
    services: &Services,
    browser: &Rc<dyn Browser>,
    tab: TabId,
    job: &str,
    watch: &Watch,
) -> Result<Option<News>, StoreError> {
    let mut found = Err(Trouble::Blocked);
    if let Ok(url) = Url::parse(&watch.url)
        && let Some(page) = page_of(services, browser, tab, &origin_of(&url)).await?
    {
        found = Visit { page, watch, url }.look(memory::recall(services, job).await?.reading.as_ref()).await;
    }
    let masks = services.records.masks();
    found.iter_mut().flat_map(Reading::texts_mut).for_each(|text| masks.hide(text));
    memory::note(services, job, watch, found).await
}

/// A zero, or a number that meets the limit, is given all the time that a page has.
fn may_be_a_stand_in(watch: &Watch, reading: &Reading) -> bool {
    matches!(reading, Reading::Value(text) if numbers::are_equal(text, "0") || is_met(watch.trigger, reading) == Some(true))
}

struct Visit<'a> {
    page: Page,
    watch: &'a Watch,
    url: Url,
}

impl Visit<'_> {
    async fn look(&mut self, last: Option<&Reading>) -> Found {
        let (browser, url) = (self.page.browser(), self.url.clone());
        let operator = browser.operator().ok_or(Trouble::Unreachable(None))?;
        let loaded = act::perform(&mut self.page, ActionKind::Look, async |action| {
            action.operator.go(action.tab(), &Destination::Url(url)).await?;
            action.wait_limits = WaitLimits::LOAD;
            Ok(String::new())
        });
        if !matches!(loaded.await, Ok(_) | Err(ActionError::Unknown(_))) {
            return Err(self.detour().await.unwrap_or(Trouble::Unreachable(None)));
        }
        let began_ms = operator.now_ms();
        let (mut found, mut since_ms) = (self.read_once().await, began_ms);
        loop {
            let needed_ms = match &found {
                Err(Trouble::Missing | Trouble::Unreachable(None)) | Ok(Reading::IsShown(false)) => PATIENCE_MS,
                Ok(reading) if Some(reading) != last && may_be_a_stand_in(self.watch, reading) => PATIENCE_MS,
                _ => CONFIRMATION_MS,
            };
            if operator.now_ms() >= (since_ms + needed_ms).min(began_ms + PATIENCE_MS) {
                return found;
            }
            operator.pause(POLL_MS).await;
            let again = self.read_once().await;
            if again != found {
                (found, since_ms) = (again, operator.now_ms());
            }
        }
    }

    async fn read_once(&mut self) -> Found {
        let shown = self.page.look_afresh().await;
        let detour = self.detour().await;
        if shown.as_ref().is_ok_and(|it| it.sign_in_offer() > self.watch.sign_in)
            && !matches!(detour, Some(Trouble::Unreachable(Some(404 | 500..))))
        {
            return Err(Trouble::SignedOut);
        }
        detour.map_or(Ok(()), Err)?;
        let shown = shown.map_err(|_| Trouble::Unreachable(None))?;
        let found = read(&mut self.page, &shown, &self.watch.subject, &origin_of(&self.url)).await;
        found.unwrap_or(Err(Trouble::Unreachable(None)))
    }

    /// Why the tab shows something else than the page, going by its address and the server's answer.
    async fn detour(&self) -> Option<Trouble> {
        let (browser, tab) = (self.page.browser(), self.page.tab());
        let operator = browser.operator()?;
        let answer = operator.sent_requests().into_iter().rfind(|it| it.request.is_page).map(|it| it.answer);
        let is_challenged = operator.blocker(tab).is_some_and(|it| matches!(it.kind, BlockerKind::SignIn(_)));
        let shown = browser.tab(tab).await.ok().and_then(|tab| Url::parse(&tab.url).ok());
        let shown = shown.filter(|url| url.scheme().starts_with("http"));
        let is_for_signing_in = |url: &Url| speaks_of_signing_in(&url[..url::Position::AfterPath]);
        let is_sent_to_sign_in = shown.as_ref().is_some_and(is_for_signing_in) && !is_for_signing_in(&self.url);
        match (answer, shown) {
            _ if is_challenged || is_sent_to_sign_in => Some(Trouble::SignedOut),
            (Some(Answer::Status(401)), _) => Some(Trouble::SignedOut),
            (Some(Answer::Status(status @ 400..)), _) => Some(Trouble::Unreachable(Some(status))),
            (_, Some(shown)) if shown.origin() != self.url.origin() => Some(Trouble::Moved(origin_of(&shown).0)),
            _ => None,
        }
    }
}
