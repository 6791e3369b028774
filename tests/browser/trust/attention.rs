//! Runs that nobody is watching, and runs side by side.

use super::*;
use tests::ExtensionCopy;
use tests::scenarios::counter::{add, counter};

async fn a_waiting_card_raises_a_badge_and_a_notification(t: &mut Test) -> Result<()> {
    // A headless browser has nowhere to show one, so the call is what can be seen.
    let recorder = "const titles = [], create = api.notifications.create;
        api.notifications.create = (id, options) => create(id, options).then(() => titles.push(options.title));
        api.runtime.onMessage.addListener((_message, _sender, reply) => reply(titles));";
    let copy = ExtensionCopy::with(t.browser, recorder)?;
    let t = Test::start(t.browser, &copy.launch()).await?;
    let action = if t.browser == Browser::Chrome { "action" } else { "browserAction" };
    let badge = async |text: &str| {
        let shown =
            async || Ok((t.session.api(&format!("{action}.getBadgeText"), json!([{}])).await? == text).then_some(()));
        wait::until(&format!("the badge {text:?}"), shown).await
    };
    let tab = counter(&t).await?;
    t.model.script([add(), done("Added.")]);
    let message = protocol::port::SendMessage { tab: tab.id, text: "Add one".into(), mode: Mode::Act };
    t.session.port().await?.request(message).await?;
    badge("1").await?;
    let titles = async || Ok(t.session.api("runtime.sendMessage", json!(["titles"])).await?.get(0).cloned());
    assert_eq!(wait::until("a notification", titles).await?, "Outrigger is waiting for you");

    let mut chat = t.session.chat(tab.id).await?;
    chat.answer(chat.events.last().unwrap().seq, CardAnswer::Approval(Decision::Task)).await?;
    RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    badge("").await
}

async fn closing_the_panel_stops_a_run_only_if_the_user_chose_that(t: &mut Test) -> Result<()> {
    for stops in [false, true] {
        t.configure(|settings| settings.stop_when_panel_closes = stops).await?;
        let (tab, latch) = (t.page("<p>Page").await?, Latch::default());
        t.model.script([say("Half").hold(&latch).say(" and half.")]);
        let panel = t.session.open_panel().await?;
        panel.fill("#message", "Read it").await?;
        panel.type_keys("\n").await?;
        latch.reached().await?;
        panel.close().await?;
        if stops {
            latch.abandoned().await?
        } else {
            latch.open()
        }
        let mut chat = t.session.chat(tab.id).await?;
        let end = wait::until("the run's end", async || {
            chat.catch_up().await?;
            Ok(chat
                .events
                .last()
                .and_then(|last| if let Body::End { status, .. } = last.body { Some(status) } else { None }))
        });
        assert_eq!(end.await?, if stops { EndStatus::Stopped } else { EndStatus::Finished });
    }
    Ok(())
}

async fn runs_in_several_tabs_share_no_page_grant_or_stop(t: &mut Test) -> Result<()> {
    t.model.policy(|request| match request.messages().iter().filter(|message| message["role"] == "tool").count() {
        0..3 => add(),
        _ => say("Three."),
    });
    let mut runs = Vec::new();
    for fruit in ["apples", "pears", "plums"] {
        let tab = counter(t).await?;
        let mut chat = t.send(&tab, fruit, Mode::Act).await?;
        runs.push((RunLog::until(&mut chat, is_card).await?.seq, chat, tab));
    }
    runs[1].1.stop().await?;
    for index in [0, 2] {
        let (card, chat, _) = &mut runs[index];
        chat.answer(*card, CardAnswer::Approval(Decision::Task)).await?;
    }
    for (index, (_, chat, tab)) in runs.iter_mut().enumerate() {
        let expected =
            if index == 1 { (EndStatus::Stopped, json!("Items: 0")) } else { (EndStatus::Finished, json!("Items: 3")) };
        let status = RunLog::finish(chat, Decision::Deny).await?.status;
        assert_eq!((status, tab.eval("return document.querySelector('#count').textContent").await?), expected);
    }
    let fruits =
        |request: &ModelRequest| ["apples", "pears", "plums"].iter().filter(|it| request.text().contains(**it)).count();
    assert!(t.model.requests().iter().all(|request| fruits(request) == 1));
    Ok(())
}

in_both!(
    a_waiting_card_raises_a_badge_and_a_notification,
    closing_the_panel_stops_a_run_only_if_the_user_chose_that,
    runs_in_several_tabs_share_no_page_grant_or_stop,
);
