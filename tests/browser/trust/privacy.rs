//! What leaves a real page for a model, the store and the network.

use super::*;
use tests::ExtensionCopy;
use tests::scenarios::counter::{add, counter};

const SIGN_IN: &str = "<form method=post action=/in><input id=p type=password name=p aria-label=Password>
    <button type=button onclick=\"p.type = 'text'; echo.textContent = p.value\">Show</button><button>Sign in</button></form><p id=echo>";

async fn assert_unseen(t: &Test, chat: &runner::Chat, text: &str) -> Result<()> {
    let sent: String = t.model.requests().iter().map(|request| request.http.body.clone()).collect();
    let stored = crate::runs::stored_journal(t, chat).await?;
    assert!(stored.contains("tool_result") && !stored.contains(text), "{stored}");
    assert!(!sent.contains(text), "{sent}");
    Ok(())
}

async fn a_password_stays_hidden_after_it_is_shown(t: &mut Test) -> Result<()> {
    let tab = t.page(SIGN_IN).await?;
    tab.eval("document.forms[0].p.value = 'canary-4417'").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    for _ in 0..2 {
        for tool in ["read_page", "verify_form", "get_accessibility_tree"] {
            model.ok(tool, json!({})).await?;
        }
        assert!(model.view().contains("filled") || model.view().contains(protocol::capture::MASK), "{}", model.view());
        model.ok("extract_data", json!({ "kind": "forms" })).await?;
        model.ok("click_ax", json!({ "ref": "Show" })).await?;
    }
    assert_unseen(t, &model.chat, "canary").await
}

async fn a_secret_reaches_its_site_and_nothing_else(t: &mut Test) -> Result<()> {
    t.configure(|settings| {
        settings.secrets = vec![secret_of(&t.site)];
        settings.models[0].api_key = "sk-tide-7-key".into();
    })
    .await?;
    t.site.handle("/in", |request| Response::html(format!("<p>Got {} and sk-tide-7-key", request.body)));
    let tab = t.page(SIGN_IN).await?;
    t.model.script([set("Password", "{{secret:password}}"), click("Show"), click("Sign in"), done("In.")]);
    let mut chat = t.send(&tab, &format!("Sign in with {SECRET}"), Mode::Act).await?;
    assert_eq!(RunLog::finish(&mut chat, Decision::Task).await?.succeeded()?.cards().len(), 1);
    assert_eq!(t.site.posts()[0].field("p").unwrap(), SECRET);
    assert!(t.model.requests()[3].last().contains("Got p={{secret:password}}"));
    assert_unseen(t, &chat, "tide-7").await
}

async fn a_screenshot_covers_secrets(t: &mut Test) -> Result<()> {
    t.configure(|settings| (settings.secrets, settings.models[0].vision) = (vec![secret_of(&t.site)], Some(true)))
        .await?;
    let style = "<style>p, input { font: bold 60px sans-serif; color: #f0f; border: 0 }</style>";
    let pages = [
        ("Harmless words", true),
        ("Yours is tide-7&amp;pool", false),
        ("<input autocomplete=cc-number aria-label=Card value=4111111111111111>", false),
        ("<input type=password aria-label=Password value=something>", false),
    ];
    for (html, is_seen) in pages {
        let tab = t.page(format!("{style}<p>{html}")).await?;
        let mut model = t.drive(&tab, Mode::Ask).await?;
        model.ok("screenshot", json!({})).await?;
        let magenta = format!(
            "const bytes = Uint8Array.from(atob('{}'), it => it.charCodeAt(0));
             const image = await createImageBitmap(new Blob([bytes]));
             const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
             canvas.drawImage(image, 0, 0);
             const {{ data }} = canvas.getImageData(0, 0, image.width, image.height);
             return data.some((red, at) => at % 4 === 0 && red > 230 && data[at + 1] < 30 && data[at + 2] > 230);",
            model.request.images().last().unwrap()
        );
        assert_eq!(t.session.eval_in_extension(&magenta).await?, is_seen, "{html}");
        model.finish().await?;
    }
    Ok(())
}

async fn a_fresh_install_contacts_only_the_model_and_the_page(t: &mut Test) -> Result<()> {
    let recorder = "const seen = [];
        api.webRequest.onBeforeRequest.addListener(it => void seen.push(it), { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'] });
        api.runtime.onMessage.addListener((_message, harness, reply) =>
            reply(seen.filter(it => it.tabId !== harness.tab.id).map(it => it.url)));";
    let copy = ExtensionCopy::with(t.browser, recorder)?;
    let mut t = Test::start(t.browser, &copy.launch()).await?;
    let tab = counter(&t).await?;
    let panel = t.panel().await?;
    t.model.script([add(), done("Added.")]);
    t.act(&tab, "Add one").await?.succeeded()?;
    panel.wait_for_text("Added.").await?;
    let seen: Vec<String> = serde_json::from_value(t.session.api("runtime.sendMessage", json!(["seen"])).await?)?;
    assert!(seen.iter().any(|url| url.ends_with("/chat/completions")), "{seen:?}");
    assert!(seen.iter().all(|url| url.starts_with(&t.model.origin()) || url.starts_with(&t.site.url("/"))), "{seen:?}");
    Ok(())
}

async fn a_private_window_leaves_nothing_in_the_database(t: &mut Test) -> Result<()> {
    let (id, url) = (t.session.eval_in_extension("return browser.runtime.id").await?, t.site.page("/", "<p>A sextant"));
    let allow = format!(
        "const {{ ExtensionPermissions }} = ChromeUtils.importESModule('resource://gre/modules/ExtensionPermissions.sys.mjs');
         const granted = {{ permissions: ['internal:privateBrowsingAllowed'], origins: [] }};
         await ExtensionPermissions.add({id}, granted, WebExtensionPolicy.getByID({id}).extension);"
    );
    t.session.eval_in_firefox_window(&allow).await?;
    let window = t.session.api("windows.create", json!([{ "url": url, "incognito": true }])).await?;
    let tab = &window["tabs"][0]["id"];
    let has_loaded = async || {
        let tab = t.session.api("tabs.get", json!([tab])).await?;
        Ok((tab["url"] == url && tab["status"] == "complete").then_some(()))
    };
    wait::until("the private tab to load", has_loaded).await?;
    let mut chat = t.session.chat(serde_json::from_value(tab.clone())?).await?;
    t.model.script([say("A gift.")]);
    chat.send("What is this surprise?", Mode::Ask).await?;
    RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    assert!(t.model.requests()[0].text().contains("A sextant"));

    let read = "const result = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
        const database = await result(indexedDB.open('outrigger'));
        const all = name => result(database.transaction(name).objectStore(name).getAll());
        return JSON.stringify([await all('events'), await all('records'), await all('blobs')]);";
    let stored = t.session.eval_in_extension(read).await?.to_string();
    assert!(stored.contains("step_limit") && !stored.contains("surprise") && !stored.contains("private-"), "{stored}");
    t.session.api("windows.remove", json!([window["id"]])).await?;
    let is_gone = async || {
        let session = t.session.api("storage.session.get", json!([null])).await?;
        Ok((!session.to_string().contains("surprise")).then_some(()))
    };
    wait::until("the conversation to be forgotten", is_gone).await
}

// Chrome lets an extension into private windows only by reloading it, which would end the test's connection.
in_firefox!(fresh: a_private_window_leaves_nothing_in_the_database);
in_both!(
    a_password_stays_hidden_after_it_is_shown,
    a_secret_reaches_its_site_and_nothing_else,
    a_screenshot_covers_secrets,
    a_fresh_install_contacts_only_the_model_and_the_page,
);
