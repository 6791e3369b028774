//! Watching a page with no model: its checks in a tab behind the user's, `/watch`, and the Library's entry.

use super::*;
use crate::panel::PanelExt;
use crate::panel::inspection::check_screen;
use protocol::watch::Trigger;
use tests::ExtensionCopy;
use tests::scenarios::watches::*;
use words::t;

async fn a_price_is_news_once_when_it_falls_below_the_limit(t: &mut Test) -> Result<()> {
    let copy = ExtensionCopy::with(t.browser, NOTIFICATIONS)?;
    let t = Test::start(t.browser, &copy.launch()).await?;
    let shown = async || {
        Ok::<Vec<Value>, anyhow::Error>(serde_json::from_value(
            t.session.api("runtime.sendMessage", json!([{}])).await?,
        )?)
    };
    watch_a_price(&t, async || {
        Ok(shown().await?.iter().filter_map(|it| it["message"].as_str().map(Into::into)).collect())
    })
    .await?;
    t.close_tabs().await?;
    t.session.api("runtime.sendMessage", json!([{ "click": shown().await?[0]["id"] }])).await?;
    let opened = async || {
        let tabs = t.session.api("tabs.query", json!([{ "active": true }])).await?;
        Ok(tabs.to_string().contains(&t.site.url("/kettle")).then_some(()))
    };
    wait::until("the watched page", opened).await
}

async fn a_watch_is_made_from_a_selection_checked_and_edited(t: &mut Test) -> Result<()> {
    let (shop, url) = Shop::serve(t);
    let (tab, panel) = (t.open(&url).await?, t.panel().await?);
    tab.eval("getSelection().selectAllChildren(document.querySelector('aside + p'))").await?;
    panel.wait_for_text(&t!("ideas")).await?;
    panel.write("/watch").await?;
    panel.choose("job-trigger", &t!("watch-when-below")).await?;
    panel.press(&t!("settings-save")).await?;
    panel.wait_for_text(&t!("watch-limit-wrong")).await?;
    panel.fill("#job-limit", "39.9").await?;
    check_screen(t, &panel, "watch-editor").await?;
    panel.press(&t!("settings-save")).await?;
    panel.wait_for_text("49,99").await?;
    let job =
        wait_for_jobs(t, "the check", |all| all.first().filter(|it| !it.is_checking).map(|it| it.job.clone())).await?;
    assert_eq!(job.order.watch.map(|it| it.trigger), Some(Trigger::Below(39.9)));

    panel.press("Kettle · Boat shop").await?;
    shop.set_price("35,00");
    panel.press(&t!("job-run")).await?;
    panel.wait_for_text(&t!("watch-is-below", text = "49,99 → 35,00", limit = "39.9")).await?;
    shop.set(None);
    panel.press(&t!("job-run")).await?;
    panel.wait_for_text(&t!("watch-signed-out")).await?;
    check_screen(t, &panel, "watch").await?;

    panel.press(&t!("job-edit")).await?;
    panel.wait_for_value("#job-limit", "39.9").await?;
    panel.fill("#job-count", "6").await?;
    panel.press(&t!("settings-save")).await?;
    panel.wait_for_text(&t!("timing-hours", count = 6)).await?;
    assert_eq!(list_jobs(t).await?[0].findings.as_ref().map(|it| it.history.len()), Some(3));

    t.page("<table><tr><th>Berth<th>Seen<tr><td>A1<td>12:00<tr><td>A2<td>12:01</table>").await?;
    panel.press(&t!("watch-new")).await?;
    panel.press("Seen").await?;
    check_screen(t, &panel, "watch-table").await?;
    panel.press(&t!("settings-save")).await?;
    panel.wait_for_text(&t!("watch-rows", count = 2)).await?;
    let saved = json!(list_jobs(t).await?[1].job.order.watch);
    assert_eq!(saved["subject"]["columns"], json!(["Berth"]));
    delete_jobs(t).await
}

async fn a_price_in_pieces_is_watched_by_selecting_it(t: &mut Test) -> Result<()> {
    for price in [
        "$49<sup>99</sup>",
        "<span style='display: inline-flex'><span>$</span><span>49</span><span>.99</span></span>",
        "<span style='display: flex'><span>$</span><span>49</span><span>99</span></span>",
        "$49<span style='position: absolute; opacity: 0'>.</span><span>99</span>",
    ] {
        let tab = t.page(format!("<h1>Kettle</h1><p id=price>{price}<p>In stock")).await?;
        tab.eval("getSelection().selectAllChildren(price)").await?;
        let choices =
            t.port().await?.request(protocol::port::FindWatchable { tab: tab.id, words: String::new() }).await?;
        assert!(choices.first().is_some_and(|it| it.is_number && it.label.contains("49.99")), "{price}: {choices:?}");
    }
    Ok(())
}

in_both!(a_price_is_news_once_when_it_falls_below_the_limit, a_price_in_pieces_is_watched_by_selecting_it);
alike_in_both!(a_watch_is_made_from_a_selection_checked_and_edited);
translated!(a_watch_is_made_from_a_selection_checked_and_edited);
