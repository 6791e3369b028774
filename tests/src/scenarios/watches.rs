//! Making and checking a watch, and a shop whose price is between an advertisement and a clock.

use super::schedules::{WEEKLY, run_now, wait_for_jobs};
use crate::{Harness, Response};
use anyhow::{Context, Result};
use protocol::port::{FindWatchable, SaveJob};
use protocol::schedule::{Job, JobSpec, JobTask};
use protocol::watch::{Trigger, Watch, WatchReport};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

/// What the shop's page has in the place of its price. With `None` the session has expired.
#[derive(Clone)]
pub struct Shop(Arc<Mutex<Option<String>>>);

impl Shop {
    pub fn serve(t: &impl Harness) -> (Self, String) {
        let (shop, visits) = (Self(Arc::default()), AtomicUsize::new(0));
        shop.set_price("49,99");
        let form = "<h1>Welcome</h1><input aria-label=Password type=password><button>Sign in</button>";
        t.site().page("/account", form);
        let own = shop.clone();
        t.site().handle("/kettle", move |_| {
            let Some(offer) = own.0.lock().unwrap().clone() else { return Response::redirect("/account") };
            let visit = visits.fetch_add(1, SeqCst);
            let (advertised, cents) = (["Socks", "Wool hats", "Holidays in Spain"][visit % 3], visit % 90 + 10);
            Response::html(format!(
                "<title>Boat shop</title><h1>Kettle</h1><aside><p>{advertised} for less<p>5,{cents} €<p>See {advertised}</aside>
                {offer}<p><button>Add to basket</button><p>It is now 12:{cents}<p>Ships from Kiel"
            ))
        });
        (shop, t.site().url("/kettle"))
    }

    pub fn set_price(&self, price: &str) {
        self.set(Some(&format!("<p>{price} €")));
    }

    pub fn set(&self, offer: Option<&str>) {
        *self.0.lock().unwrap() = offer.map(Into::into);
    }
}

/// The first choice for these words on the page whose label has `label` in it.
pub async fn choose<T: Harness>(t: &T, url: &str, words: &str, label: &str, trigger: Trigger) -> Result<Watch> {
    let tab = T::tab_id(&t.open_url(url).await?);
    let choices = t.port().await?.request(FindWatchable { tab, words: words.into() }).await?;
    let chosen = choices.iter().find(|it| it.label.contains(label)).with_context(|| format!("{choices:#?}"))?;
    Ok(Watch { trigger, ..chosen.watch.clone() })
}

/// Waits for its first check.
pub async fn save_watch(t: &impl Harness, watch: Watch, work: JobTask) -> Result<Job> {
    let order = JobSpec { work, timing: WEEKLY, watch: Some(watch) };
    let job = t.port().await?.request(SaveJob { id: None, order }).await?;
    findings(t, &job).await.map(|_| job)
}

async fn findings(t: &impl Harness, job: &Job) -> Result<WatchReport> {
    wait_for_jobs(t, "the check", |all| all.iter().find(|it| it.job.id == job.id && !it.is_checking)?.findings.clone())
        .await
}

pub async fn check(t: &impl Harness, job: &Job) -> Result<WatchReport> {
    run_now(t, job).await?;
    findings(t, job).await
}

/// `notified` gives the text of each notification so far.
pub async fn watch_a_price(t: &impl Harness, notified: impl AsyncFn() -> Result<Vec<String>>) -> Result<()> {
    t.configure(|settings| settings.models.clear()).await?;
    let (shop, url) = Shop::serve(t);
    let job = save_watch(t, choose(t, &url, "49,99 €", "49,99", Trigger::Below(40.0)).await?, JobTask::Nothing).await?;
    for price in ["49,99", "44,00"] {
        shop.set_price(price);
        assert_eq!(check(t, &job).await?.now, price);
    }
    assert_eq!(notified().await?, [""; 0]);
    for price in ["39,50", "39,50", "38,00"] {
        shop.set_price(price);
        assert_eq!(check(t, &job).await?.now, price);
    }
    shop.set(None);
    assert!(check(t, &job).await?.is_trouble && check(t, &job).await?.is_trouble);
    // The advertisement's price is all that is left.
    shop.set(Some("<p>Sold out"));
    check(t, &job).await?;
    shop.set_price("38,00");
    let report = check(t, &job).await?;
    let told = ["44,00 → 39,50, which is below 40".into(), words::t!("watch-signed-out"), words::t!("watch-missing")];
    assert_eq!(notified().await?, told);
    let history: Vec<_> = report.history.iter().map(|note| note.text.as_str()).collect();
    assert_eq!(history, ["49,99", "49,99 → 44,00", &told[0], "39,50 → 38,00", &told[1], &told[2], "38,00"]);
    assert_eq!(t.model().requests().len(), 0);
    Ok(())
}
