//! Loading pages, and the run's tabs, which never take the focus from the user's.

use super::*;

async fn pages_are_loaded_and_history_is_walked(t: &mut Test) -> Result<()> {
    t.site.page("/one", "<p>Page one</p><a href=/two>On</a>");
    t.site.page("/two", "<p>Page two<p style='margin-top: 3000px' id=end>The end");
    t.site.serve("/missing", Response::html("<p>No such page").status(404));
    t.site.serve("/loop", Response::redirect("/loop"));
    let tab = t.open("about:blank").await?;
    let mut p = t.drive(&tab, Mode::Act).await?;
    let navigate = |url: &str| json!({ "url": url });

    has(&p.ok("navigate", navigate(t.site.url("/one").trim_start_matches("http://"))).await?, "Page one");
    has(&click(&mut p, "On").await?, "Page two");
    let as_before = |path| format!("[page: \"\" {path}]\n[changes: none since your last view of this page]");
    has(&p.ok("go_back", json!({})).await?, &as_before("/one"));
    has(&p.ok("go_forward", json!({})).await?, &as_before("/two"));
    refused(&mut p, "go_forward", json!({})).await?;
    has(&p.ok("navigate", navigate("#end")).await?, "The end");
    t.site.page("/two", "<p id=end>Loaded again");
    has(&p.ok("navigate", navigate("#end")).await?, "Loaded again");
    has(&p.ok("navigate", navigate("/missing")).await?, "answered 404");
    has(&refused(&mut p, "navigate", navigate("javascript:alert(1)")).await?, "Only http and https");
    has(&refused(&mut p, "navigate", navigate("/loop")).await?, "/loop");
    has(&p.ok("navigate", navigate("one")).await?, " /one]");
    Ok(())
}

/// Firefox reports such a load as aborted, and then goes on with it.
async fn a_load_that_moves_to_another_process_is_waited_for(t: &mut Test) -> Result<()> {
    let (_, mut p) = start(t, "<p>Home").await?;
    for round in 0..6 {
        let late = format!("/late{round}");
        t.site.serve(&late, Response::html("Arrived").delay(std::time::Duration::from_millis(200)));
        let html = format!(
            "<body><script>fetch('{late}').then(it => it.text()).then(it => document.body.append(it))</script>"
        );
        has(&p.ok("new_tab", json!({ "url": t.site.page(&format!("/{round}"), html) })).await?, "Arrived");
    }
    Ok(())
}

async fn tabs_that_a_click_opens_are_followed_and_the_users_are_not(t: &mut Test) -> Result<()> {
    t.site.page("/terms", "<title>Terms</title><p>The terms");
    t.site.page("/popup", "<button onclick='window.close()'>Allow</button>");
    let html = "<p>Home</p><a href=/terms target=_blank>Terms</a>
        <button onclick=\"window.open('/popup', 'popup')\">Sign in</button>";
    let (_, mut p) = start(t, html).await?;
    let users = t.open(&t.site.page("/private", "<title>Private</title>")).await?;

    let result = click(&mut p, "Terms").await?;
    has(&result, "New tab 2 opened");
    has(&result, "The terms");
    has(&p.ok("switch_tab", json!({ "tab": 1 })).await?, "Home");
    has(&click(&mut p, "Sign in").await?, "button \"Allow\"");
    let result = click(&mut p, "Allow").await?;
    has(&result, "Tab 3 closed. You are back in tab 1.");
    has(&result, "Home");

    let tabs = p.ok("get_window_info", json!({})).await?;
    has(&tabs, "Tab 2: \"Terms\"");
    lacks(&tabs, "Private");
    lacks(&refused(&mut p, "switch_tab", json!({ "tab": 4 })).await?, "Private");
    assert_eq!(users.info().await?["active"], true);
    Ok(())
}

async fn tabs_are_opened_behind_and_only_the_runs_own_are_closed(t: &mut Test) -> Result<()> {
    let named = t.open(&t.site.page("/inbox", "<title>Inbox</title><p>Letters")).await?;
    let (home, mut p) = start(t, "<p>Home").await?;
    has(&p.ok("new_tab", json!({ "url": t.site.page("/second", "<p>Second") })).await?, "Second");
    assert_eq!(home.info().await?["active"], true);
    has(&p.ok("close_tab", json!({ "tab": 2 })).await?, "Home");
    assert_eq!(t.session.tabs().await?.len(), 2);

    has(&p.ok("switch_tab", json!({ "tab": "inbox" })).await?, "Letters");
    for tab in ["1", "Inbox"] {
        has(&refused(&mut p, "close_tab", json!({ "tab": tab })).await?, "the user's");
    }
    assert_eq!(named.info().await?["active"], false);
    Ok(())
}

async fn a_run_in_the_background_leaves_the_user_typing(t: &mut Test) -> Result<()> {
    let tab = t.open("/acting/fields.html").await?;
    let mut p = t.drive(&tab, Mode::Act).await?;
    let front = t.open(&t.site.page("/front", "<input id=field><script>field.focus()</script>")).await?;
    let driver = front.focus().await?;
    let typed = "the user keeps typing";
    let user = async {
        for key in typed.chars() {
            driver.action_chain().send_keys(key.to_string()).perform().await?;
        }
        anyhow::Ok(())
    };
    futures::try_join!(fields::fill_in_every_kind(t, &mut p), user)?;
    assert_eq!(front.eval("return field.value").await?, typed);
    assert_eq!(front.info().await?["active"], true);
    Ok(())
}

async fn a_page_drawn_in_animation_frames_shows_or_is_said_to_be_hidden(t: &mut Test) -> Result<()> {
    let drawn = t.site.page(
        "/drawn",
        "<body><script>const after = (frames, then) => requestAnimationFrame(() => frames ? after(frames - 1, then) : then());
         var more = () => after(2, () => document.body.append('Expanded'));
         after(3, () => document.body.innerHTML = '<button onclick=more()>Drawn</button>')</script>",
    );
    let (home, mut p) = start(t, "<p>Home").await?;
    let result = p.ok("new_tab", json!({ "url": drawn })).await?;
    match t.browser {
        Browser::Chrome => has(&result, "button \"Drawn\""),
        Browser::Firefox => has(&result, "does not draw this background tab"),
    }
    assert_eq!(home.info().await?["active"], true);

    p.ok("switch_tab", json!({ "tab": 2, "show": true })).await?;
    assert_eq!(home.info().await?["active"], false);
    p.ok("wait_for_element", json!({ "text": "Drawn", "seconds": 60 })).await?;
    home.activate().await?;
    has(&click(&mut p, "Drawn").await?, "Expanded");
    Ok(())
}

async fn a_new_conversation_in_a_tab_that_the_run_opened_ends_the_run(t: &mut Test) -> Result<()> {
    let (home, mut p) = start(t, "<p>Home").await?;
    let url = t.site.page("/other", "<p>Other");
    p.ok("new_tab", json!({ "url": url })).await?;
    let opened = t.session.api("tabs.query", json!([{}])).await?;
    let opened = opened.as_array().unwrap().iter().find(|tab| tab["url"] == url).unwrap();
    let tab = serde_json::from_value(opened["id"].clone())?;
    t.session.port().await?.request(protocol::port::NewConversation { tab }).await?;
    assert!(t.session.chat(home.id).await?.conversation().is_err());
    home.wait_for("!document.querySelector('outrigger-overlay')").await.map(drop)
}

async fn the_window_is_resized(t: &mut Test) -> Result<()> {
    let (tab, mut p) = start(t, "<p>Home").await?;
    refused(&mut p, "resize_window", json!({ "width": 0, "height": 600 })).await?;
    p.ok("resize_window", json!({ "width": 700, "height": 600 })).await?;
    tab.wait_for("outerWidth == 700").await?;
    Ok(())
}

in_both!(
    pages_are_loaded_and_history_is_walked,
    a_load_that_moves_to_another_process_is_waited_for,
    tabs_that_a_click_opens_are_followed_and_the_users_are_not,
    tabs_are_opened_behind_and_only_the_runs_own_are_closed,
    a_run_in_the_background_leaves_the_user_typing,
    a_page_drawn_in_animation_frames_shows_or_is_said_to_be_hidden,
    a_new_conversation_in_a_tab_that_the_run_opened_ends_the_run,
    the_window_is_resized,
);
