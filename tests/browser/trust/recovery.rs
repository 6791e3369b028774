//! What is left after the worker dies, the module crashes or the browser restarts.

use super::*;
use crate::panel::PanelExt;
use protocol::ids::ConversationId;
use protocol::port::{FindConversations, ListGrants, Reopen, Update, Watch};
use runner::Session;
use tests::ExtensionCopy;
use tests::scenarios::counter::{add, counter};
use tests::scenarios::orders::place_orders_through_deaths;

async fn real_deaths_of_the_worker_place_no_order_twice_and_lose_no_event(t: &mut Test) -> Result<()> {
    let (orders, deaths) = if tests::slow() { (20, 50) } else { (4, 7) };
    place_orders_through_deaths(t, orders, deaths).await
}

async fn a_new_worker_goes_on_in_the_tab_that_the_run_was_in(t: &mut Test) -> Result<()> {
    let (latch, second) = (Latch::default(), t.site.page("/second", "<p>The second page"));
    t.model.script([
        call("new_tab", json!({ "url": second })),
        Reply::default().hold(&latch),
        call("close_tab", json!({ "tab": 2 })),
        done("Over."),
    ]);
    t.configure(|settings| settings.ask_before_acting = false).await?;
    let mut chat = t.send(&t.page("<p>The first page").await?, "Look", Mode::Act).await?;
    latch.reached().await?;
    t.session.kill_worker().await?;
    RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    assert!(t.model.requests()[2].texts().last().unwrap().contains("The second page"));
    Ok(())
}

in_chrome!(fresh: a_new_worker_goes_on_in_the_tab_that_the_run_was_in,  real_deaths_of_the_worker_place_no_order_twice_and_lose_no_event);

async fn restart(t: &mut Test, copy: &ExtensionCopy) -> Result<()> {
    t.session.quit().await?;
    t.session = Session::start(t.browser, &copy.launch()).await?;
    Ok(())
}

/// In the background, this has each write be reported late, as on a busy disk.
const SLOW_STORE: &str = "
    const { set } = Object.getOwnPropertyDescriptor(IDBTransaction.prototype, 'oncomplete');
    Object.defineProperty(IDBTransaction.prototype, 'oncomplete', {
      set(handler) { set.call(this, handler && (event => setTimeout(handler, 300, event))); },
    });";

async fn a_message_leaves_the_box_only_once_it_is_stored(t: &mut Test) -> Result<()> {
    let copy = ExtensionCopy::with(t.browser, SLOW_STORE)?;
    let mut t = Test::start(t.browser, &copy.launch()).await?;
    let (_, panel) = crate::panel::open_page_and_panel(&mut t).await?;
    t.model.script([say("A club.")]);
    panel.write("What is this?").await?;
    assert_eq!(panel.texts(".user").await?, ["You: What is this?"]);
    panel.wait_for_end("A club.").await?;
    t.model.verify()
}

async fn a_restart_keeps_grants_and_history_and_offers_to_go_on(t: &mut Test) -> Result<()> {
    let copy = ExtensionCopy::with(t.browser, "")?;
    let mut t = Test::start(t.browser, &copy.launch()).await?;
    let first = counter(&t).await?;
    t.model.script((0..20).map(|_| add()).chain([done("Twenty quinces.")]));
    assert_eq!(t.run(&first, "Fill the basket", Mode::Act, Decision::Always).await?.succeeded()?.cards().len(), 1);
    first.close().await?;
    let latch = Latch::default();
    t.model.script([add(), Reply::default().hold(&latch)]);
    let _chat = t.send(&counter(&t).await?, "Add two more", Mode::Act).await?;
    latch.reached().await?;

    restart(&mut t, &copy).await?;
    assert!(t.session.port().await?.request(ListGrants {}).await?.contains_key(&t.site.origin()));
    counter(&t).await?;
    let panel = t.session.open_panel().await?;
    panel.wait_for_text("Open it here").await?;
    t.save_screenshot("panel-unfinished", &panel.screenshot().await?)?;
    assert_eq!(t.model.requests().len(), 23, "the run went on unasked");
    t.model.script([add(), done("Both added.")]);
    panel.click(".welcome .callout button").await?;
    panel.wait_for_text("The run was interrupted").await?;
    panel.click(".onward button").await?;
    panel.wait_for_text("Both added.").await?;
    assert_eq!(t.site.posts().len(), 22);

    panel.click("[aria-label='History']").await?;
    panel.wait_for("document.querySelectorAll('.entry').length === 2").await?;
    panel.fill("#history-search", "QUINCES").await?;
    panel.wait_for("document.querySelectorAll('.entry').length === 1").await?;
    panel.click(".entry .open").await?;
    panel.wait_for("document.querySelectorAll('.step').length === 20").await.map(drop)
}

/// Quitting closes the windows first, and the background may live long enough to get the event.
async fn a_run_whose_window_closes_is_left_unfinished(t: &mut Test) -> Result<()> {
    let (tab, latch) = (t.page("<p>Page").await?, Latch::default());
    t.model.script([Reply::default().hold(&latch)]);
    let mut chat = t.send(&tab, "Read it", Mode::Ask).await?;
    latch.reached().await?;
    let window = t.session.api("windows.create", json!([{ "tabId": tab.id }])).await?;
    t.session.api("windows.remove", json!([window["id"]])).await?;
    let id = chat.conversation()?;
    wait::until("the run to end", async || {
        let events = chat.port.request(protocol::port::ReadLatestEvents { conversation: id.clone() }).await?;
        Ok(events.iter().find_map(|it| if let Body::End { status, .. } = it.body { Some(status) } else { None }))
    })
    .await
    .map(|status| assert_eq!(status, EndStatus::Interrupted))?;
    let listed = chat.port.request(protocol::port::FindConversations { words: String::new(), limit: 1 }).await?;
    assert!(listed[0].unfinished);
    Ok(())
}

in_both!(fresh: a_run_whose_window_closes_is_left_unfinished);

/// The product has no known way to panic, so the copy throws what a panic throws.
async fn a_crash_reloads_the_extension_and_is_reported(t: &mut Test) -> Result<()> {
    let trap = "api.runtime.onMessage.addListener((_message, _sender, reply) => {
        reply();
        setTimeout(() => { throw new WebAssembly.RuntimeError('unreachable') });
    });";
    // Chrome does not bring back an extension that a driver loaded, so there the reload is only recorded.
    let (recorder, is_real) = (Site::start()?, t.browser == Browser::Firefox);
    let record = format!("api.runtime.reload = () => fetch('{}');", recorder.url("/reload"));
    let copy = ExtensionCopy::with(t.browser, &format!("{trap}{}", if is_real { "" } else { &record }))?;
    let (mut t, latch) = (Test::start(t.browser, &copy.launch()).await?, Latch::default());
    t.model.script([Reply::default().hold(&latch)]);
    let _chat = t.send(&t.page("<p>Page").await?, "Read it", Mode::Ask).await?;
    latch.reached().await?;
    t.session.eval_in_extension("chrome.runtime.sendMessage('crash')").await?;
    if is_real {
        latch.abandoned().await?
    } else {
        recorder.wait_for("/reload").await.map(drop)?
    }

    restart(&mut t, &copy).await?;
    let (tab, mut port) = (t.open("/").await?, t.session.port().await?);
    port.request(Watch { tab: tab.id }).await?;
    let told = async {
        while port.update().await? != Some(Update::Crashed) {}
        Ok(())
    };
    wait::within(wait::TIMEOUT, "news of the crash", told).await?;
    let found = port.request(FindConversations { words: String::new(), limit: 10 }).await?;
    assert_eq!((found[0].title.as_str(), found[0].unfinished), ("Read it", true));
    Ok(())
}

async fn a_database_of_the_first_format_opens(t: &mut Test) -> Result<()> {
    let write = format!(
        "const stored = {}, result = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
         const database = await result(indexedDB.open('outrigger'));
         const put = (store, value, key) => result(database.transaction(store, 'readwrite').objectStore(store).put(JSON.stringify(value), key));
         for (const event of stored.events) await put('events', event, ['first', event.seq]);
         database.close();
         return stored.events.length;",
        include_str!("../../fixtures/stored/v1.json")
    );
    let count = t.session.eval_in_extension(&write).await?;
    let tab = t.page("<p>Page").await?;
    let mut chat = t.session.chat(tab.id).await?;
    let reopen = |id: &str| Reopen { tab: tab.id, conversation: ConversationId(id.into()) };
    assert!(chat.port.try_request(reopen("none")).await?.is_err());
    chat.port.request(reopen("first")).await?;
    chat.catch_up().await?;
    assert_eq!(chat.events.len(), count);
    Ok(())
}

in_both!(
    a_message_leaves_the_box_only_once_it_is_stored,
    a_restart_keeps_grants_and_history_and_offers_to_go_on,
    a_crash_reloads_the_extension_and_is_reported,
    a_database_of_the_first_format_opens,
);
