//! Watches, which check a page with no model.

use super::*;
use protocol::port::{DeleteJob, FindWatchable, SaveJob};
use protocol::schedule::{JobSpec, JobTask, Timing};
use protocol::watch::{Subject, Trigger};
use std::time::Duration;
use tests::scenarios::watches::*;
use words::t;

fn notified(t: &Test) -> Vec<String> {
    t.session.extension.notifications.borrow().iter().map(|it| it.text.clone()).collect()
}

async fn a_price_is_news_once_when_it_falls_below_the_limit(t: &mut Test) -> Result<()> {
    watch_a_price(t, async || Ok(notified(t))).await?;
    assert_eq!(t.session.tabs().await?.len(), 1);
    Ok(())
}

async fn a_thousand_checks_leave_storage_level(t: &mut Test) -> Result<()> {
    let (shop, url) = Shop::serve(t);
    let watch = Some(choose(t, &url, "49.99", "49,99", Trigger::Changes).await?);
    let order = JobSpec { work: JobTask::Nothing, timing: Timing::Every { minutes: 1 }, watch };
    let job = t.port().await?.request(SaveJob { id: None, order }).await?;
    let size = || t.session.extension.store.contents().len() + t.session.extension.session_contents().len();
    let mut sizes = Vec::new();
    tokio::time::sleep(Duration::from_secs(30)).await;
    for minute in 1..=1_000 {
        shop.set_price(&format!("{},00", 1_000 + minute));
        tokio::time::sleep(Duration::from_secs(60)).await;
        sizes.extend((minute % 100 == 0).then(size));
    }
    assert_eq!((notified(t).len(), notified(t)[999].as_str()), (1_000, "1999,00 → 2000,00"));
    assert!(sizes.iter().all(|size| *size == sizes[0]), "{sizes:?}");
    t.port().await?.request(DeleteJob { id: job.id }).await?;
    assert!(!t.session.extension.store.contents().contains("2000,00"));
    Ok(())
}

async fn a_table_is_news_for_its_chosen_columns_and_not_for_its_order(t: &mut Test) -> Result<()> {
    let serve = |rows: &[&str]| {
        let rows: String = rows.iter().map(|row| format!("<tr><td>{}", row.replace(',', "<td>"))).collect();
        t.site.page("/berths", format!("<table><tr><th>Berth<th>Boat<th>Seen{rows}</table>"))
    };
    let mut watch = choose(t, &serve(&["A1,Gull,12:00", "A2,Tern,12:01"]), "", "Berth", Trigger::Changes).await?;
    watch.subject = Subject::Table { columns: vec!["Berth".into(), "Boat".into()] };
    let job = save_watch(t, watch, JobTask::Nothing).await?;
    serve(&["A2,Tern,13:30", "A1,Gull,13:31"]);
    assert_eq!(check(t, &job).await?.history.len(), 1);
    serve(&["A2,Swan,13:30", "A1,Gull,13:31", "B1,Wren,13:40"]);
    check(t, &job).await?;
    assert_eq!(notified(t), ["Changed: A2 · Tern → Swan\nNew: B1 · Wren"]);
    Ok(())
}

async fn a_value_is_known_by_its_row_or_card_wherever_that_moves(t: &mut Test) -> Result<()> {
    let table = |items: &[(&str, &str)]| {
        let rows: String = items.iter().map(|(name, price)| format!("<tr><td>{name}<td>${price}")).collect();
        format!("<table><tr><th>Item<th>Price{rows}</table>")
    };
    let cards = |items: &[(&str, &str)]| {
        let card = |(name, price): &(&str, &str)| {
            format!("<li><h3><a href=/{name}>{name}</a></h3><p>${price}</p><button>Buy</button>")
        };
        format!("<ul>{}</ul>", items.iter().map(card).collect::<String>())
    };
    for (path, draw) in [("/table", &table as &dyn Fn(&[(&str, &str)]) -> String), ("/cards", &cards)] {
        let url = t.site.page(path, draw(&[("Rope", "12.00"), ("Buoy", "12.00"), ("Oar", "30.00")]));
        let job = save_watch(t, choose(t, &url, "$12.00", "Buoy", Trigger::Changes).await?, JobTask::Nothing).await?;
        t.site.page(path, draw(&[("Buoy", "11.00"), ("Oar", "3.00"), ("Rope", "12.00")]));
        assert_eq!(check(t, &job).await?.now, "11.00", "{path}");
        t.site.page(path, draw(&[("Tar", "1.00"), ("Oar", "3.00"), ("Rope", "12.00")]));
        assert_eq!(check(t, &job).await?.now, t!("watch-missing"), "{path}");
    }
    Ok(())
}

async fn words_are_not_gone_because_the_page_is_down_late_or_signed_out(t: &mut Test) -> Result<()> {
    let url = t.site.page("/tickets", "<h1>Regatta</h1><p>Sold out for now");
    let watch = choose(t, &url, "sold out", "Whether", Trigger::Disappears).await?;
    let job = save_watch(t, watch, prompt_task("Book two", url.clone())).await?;
    let late = "<p id=it></p><script>setTimeout(() => it.textContent = 'Sold out', 6000)</script>";
    for (response, now) in [
        (Response::html(late), t!("watch-is-shown", text = "sold out")),
        (Response::html("<h1>We are down for maintenance</h1>"), t!("watch-missing")),
        (Response::html("<p>Sold out<p><a href=/s>Seller login</a>"), t!("watch-is-shown", text = "sold out")),
        (Response::html("<h1>Busy</h1>").status(503), t!("watch-refused", status = 503)),
        (Response::html("<h1>Regatta</h1><a href=/in>Log in</a>"), t!("watch-signed-out")),
    ] {
        t.site.serve("/tickets", response);
        assert_eq!(check(t, &job).await?.now, now);
    }
    assert_eq!((notified(t), t.model.requests().len()), (vec![t!("watch-missing"), t!("watch-signed-out")], 0));

    t.model.script([say("They are on sale.")]);
    t.site.page("/tickets", "<h1>Regatta</h1><p>Seats are free");
    check(t, &job).await?;
    assert_eq!(wait_for_result(t, 0, 0).await?.status, Some(EndStatus::Finished));
    check(t, &job).await?;
    assert!(t.model.requests()[0].text().contains("Seats are free"));
    assert_eq!((t.model.requests().len(), list_jobs(t).await?[0].job.runs.len()), (1, 1));
    Ok(())
}

async fn a_price_is_read_as_a_shopper_reads_it(t: &mut Test) -> Result<()> {
    let serve = |price: &str| {
        let rest = "<p>In stock<p><button>Add to cart</button>";
        t.site.page("/", format!("<h1>Kettle</h1><div>{price}</div>{rest}<p>Descaler<p>$4.99{rest}"))
    };
    let watch = choose(t, &serve("$49<sup>99</sup>"), "$4999", "49.99", Trigger::Below(40.0)).await?;
    let job = save_watch(t, watch, JobTask::Nothing).await?;
    let late = "<span id=it>$0.00</span><script>setTimeout(() => it.textContent = '$48.00', 3500)</script>";
    for (price, now) in [
        ("Currently unavailable", t!("watch-missing")),
        (late, "48.00".into()),
        ("<del>$49.99</del> <ins>$45.00</ins>", "45.00".into()),
        ("<div class=old-price>$49.99</div><div>$35.00</div>", "35.00".into()),
    ] {
        serve(price);
        assert_eq!(check(t, &job).await?.now, now);
    }
    assert_eq!(notified(t), [t!("watch-missing"), "45.00 → 35.00, which is below 40".into()]);
    Ok(())
}

async fn nothing_runs_for_a_first_reading_or_once_the_watch_is_paused(t: &mut Test) -> Result<()> {
    let (shop, url) = Shop::serve(t);
    let watch = choose(t, &url, "49,99", "49,99", Trigger::Below(50.0)).await?;
    let job = save_watch(t, watch, prompt_task("Buy it", url)).await?;
    shop.set_price("55,00");
    check(t, &job).await?;
    shop.set_price("45,00");
    run_now(t, &job).await?;
    t.port().await?.request(protocol::port::PauseJob { id: job.id.clone(), paused: true }).await?;
    tokio::time::sleep(Duration::from_secs(60)).await;
    assert_eq!((notified(t).len(), list_jobs(t).await?[0].job.runs.len()), (2, 0));
    Ok(())
}

async fn no_secret_is_stored_with_a_watch(t: &mut Test) -> Result<()> {
    use tests::scenarios::steps::{SECRET, secret_of};
    let url = t.site.page("/", format!("<h1>Plan</h1><p>Token {}<p>$12.00<p>Renew", SECRET.replace('<', "&lt;")));
    let earlier = choose(t, &url, "$12.00", "12.00", Trigger::Changes).await?;
    let with_secret = Subject::Text { text: SECRET.into(), heading: None };
    let earlier = protocol::watch::Watch { subject: with_secret, ..earlier };
    save_watch(t, earlier.clone(), JobTask::Nothing).await?;
    t.configure(|settings| settings.secrets = vec![secret_of(&t.site)]).await?;
    assert!(save_watch(t, earlier, JobTask::Nothing).await.is_err());
    let job = save_watch(t, choose(t, &url, "$12.00", "12.00", Trigger::Changes).await?, JobTask::Nothing).await?;
    assert_eq!(check(t, &job).await?.now, "12.00");
    let listed = serde_json::to_string(&list_jobs(t).await?)?;
    assert!(!listed.contains("tide-7"), "{listed}");
    Ok(())
}

async fn a_blocked_or_private_page_is_not_watched(t: &mut Test) -> Result<()> {
    let url = Shop::serve(t).1;
    let job = save_watch(t, choose(t, &url, "49,99", "49,99", Trigger::Changes).await?, JobTask::Nothing).await?;
    let (tab, visits) = (t.session.tabs().await?[0].id, t.site.requests().len());
    let find = async || t.port().await?.try_request(FindWatchable { tab, words: "49,99".into() }).await;
    t.configure(|settings| settings.allowed_sites = vec!["other.localhost".into()]).await?;
    assert_eq!((check(t, &job).await?.now, t.site.requests().len()), (t!("watch-blocked"), visits));
    assert!(find().await?.is_err());
    t.configure(|_| {}).await?;
    t.session.extension.private_tabs.borrow_mut().push(tab);
    assert_eq!(find().await?.unwrap_err().text, t!("watch-private"));
    Ok(())
}

async fn a_job_keeps_fifty_results_and_the_conversations_that_the_user_has_taken_up(t: &mut Test) -> Result<()> {
    let job = save_job(t, prompt_task("Say hello", String::new()), WEEKLY).await?;
    for number in 0..60 {
        t.model.script([say(&format!("Hello number {number}."))]);
        run_now(t, &job).await?;
        let is_over =
            |all: &[protocol::port::JobListing]| all[0].job.under_way().is_none().then(|| all[0].job.runs.clone());
        let runs = wait_for_jobs(t, "its end", is_over).await?;
        if let (0, Some(conversation)) = (number, runs[0].conversation.clone()) {
            t.port().await?.request(protocol::port::Rename { conversation, title: "Mine".into() }).await?;
        }
    }
    wait_for_jobs(t, "fifty results", |all| (all[0].job.runs.len() == 50).then_some(())).await?;
    let stored = t.session.extension.store.contents();
    let kept: Vec<_> = (0..60).filter(|number| stored.contains(&format!("Hello number {number}."))).collect();
    assert_eq!(kept, [0].into_iter().chain(10..60).collect::<Vec<_>>());
    Ok(())
}

async fn stored_watches_open_whole(t: &mut Test) -> Result<()> {
    let stored: Value = serde_json::from_str(include_str!("../../fixtures/stored/watches-v1.json"))?;
    for (key, record) in stored.as_object().context("no records")? {
        host::Store::put_record(&*t.session.extension.store, key, &record.to_string()).await?;
    }
    t.session.extension.crash();
    let listed = list_jobs(t).await?;
    assert_eq!(json!(listed.iter().map(|it| &it.job).collect::<Vec<_>>()), stored["schedules"]["value"]);
    for it in listed {
        assert_eq!(json!(it.findings), stored[format!("watches/{}", it.job.id)]["value"]["report"]);
    }
    Ok(())
}

natively!(
    stored_watches_open_whole,
    a_price_is_read_as_a_shopper_reads_it,
    nothing_runs_for_a_first_reading_or_once_the_watch_is_paused,
    no_secret_is_stored_with_a_watch,
    a_price_is_news_once_when_it_falls_below_the_limit,
    a_thousand_checks_leave_storage_level,
    a_table_is_news_for_its_chosen_columns_and_not_for_its_order,
    a_value_is_known_by_its_row_or_card_wherever_that_moves,
    words_are_not_gone_because_the_page_is_down_late_or_signed_out,
    a_blocked_or_private_page_is_not_watched,
    a_job_keeps_fifty_results_and_the_conversations_that_the_user_has_taken_up,
);
