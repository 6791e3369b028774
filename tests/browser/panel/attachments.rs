//! Files and selected text that join a message.

use super::*;

const PICTURE: &str = "await (canvas => (canvas.getContext('2d').fillRect(0, 0, 9, 9), canvas.convertToBlob()))(new window.OffscreenCanvas(40, 30))";

/// Fires `paste` or `drop` with files, and tells whether the panel kept the browser from handling it.
async fn hand_in(panel: &Panel, event: &str, files: &[String]) -> Result<bool> {
    let member = if event == "paste" { "clipboardData" } else { "dataTransfer" };
    let script = format!(
        "{} const event = new window.Event('{event}', {{ bubbles: true, cancelable: true }});
         event.{member} = data;
         return !document.querySelector('#message').dispatchEvent(event);",
        transfer(files)
    );
    Ok(panel.eval(&script).await? == true)
}

async fn wait_for_files(panel: &Panel, count: usize) -> Result<()> {
    panel.wait_for(&format!("document.querySelectorAll('.files .file').length === {count}")).await.map(drop)
}

async fn pasted_dropped_and_picked_files_reach_the_model(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.models[0].vision = Some(true)).await?;
    let (_, panel) = open_page_and_panel(t).await?;
    assert!(hand_in(&panel, "paste", &[file("boat.png", "image/png", PICTURE)]).await?);
    wait_for_files(&panel, 1).await?;
    let dropped = [file("empty.txt", "text/plain", ""), file("crew.txt", "text/plain", "'Zoë steers'")];
    assert!(hand_in(&panel, "drop", &dropped).await?);
    panel.wait_for_text(&t!("file-empty", name = "empty.txt")).await?;
    let picked =
        [file("wrong.txt", "text/plain", "'Not this'"), file("film.mp4", "video/mp4", "new Uint8Array(26 << 20)")];
    panel.pick_files("#attach", &picked).await?;
    panel.wait_for_text("25 MB").await?;
    panel.press("Remove wrong.txt").await?;
    wait_for_files(&panel, 2).await?;

    panel.close().await?;
    let panel = t.panel().await?;
    wait_for_files(&panel, 2).await?;
    t.model.script([call("read_downloaded_file", json!({ "file": "crew.txt" })), say("Zoë does.")]);
    panel.write("Who steers?").await?;
    panel.wait_for_end("Zoë does.").await?;
    let [first, second] = &t.model.requests()[..] else { panic!("not two requests") };
    assert!(first.text().contains("Zoë steers") && !first.text().contains("Not this"));
    assert_eq!(first.images().len(), 1);
    assert!(second.last().contains("Zoë steers"));
    wait_for_files(&panel, 0).await?;
    assert_eq!(panel.texts(".log .file-name > :first-child").await?, ["boat.png", "crew.txt"]);
    Ok(())
}

async fn a_picture_for_a_model_without_vision_is_explained(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    panel.pick_files("#attach", &[file("boat.png", "image/png", PICTURE)]).await?;
    wait_for_files(&panel, 1).await?;
    t.model.script([say("I cannot see it.")]);
    panel.write("What is this?").await?;
    panel.wait_for_end("I cannot see it.").await?;
    panel.wait_for_text(&t!("file-needs-vision", name = "boat.png")).await?;
    assert!(t.model.requests()[0].images().is_empty());
    Ok(())
}

/// Chooses "Ask Outrigger about this" for what is selected. No driver reaches Chrome's menu, so its event stands in.
async fn choose_from_the_menu(t: &Test, tab: &Tab) -> Result<()> {
    if t.browser == Browser::Chrome {
        let click = json!([{ "selectionText": tab.eval("return String(getSelection())").await? }, tab.info().await?]);
        return t.session.api("runtime.sendMessage", json!([click])).await.map(drop);
    }
    let choose = "const until = (target, event) => new Promise(resolve => target.addEventListener(event, resolve, { once: true }));
        const [menu, view] = [window.document.getElementById('contentAreaContextMenu'), window.gBrowser.selectedBrowser];
        if (Services.focus.activeWindow !== window) await Promise.all([until(window, 'activate'), window.focus()]);
        const { left, top } = view.getBoundingClientRect(), shown = until(menu, 'popupshown');
        const click = [ 'contextmenu', left + 40, top + 20 ];
        window.synthesizeMouseEvent ? window.synthesizeMouseEvent(...click, { button: 2 }) : window.windowUtils.sendMouseEvent(...click, 2, 1, 0);
        await shown;
        menu.activateItem(menu.querySelector('[label=\"Ask Outrigger about this\"]'));";
    t.session.eval_in_firefox_window(choose).await.map(drop)
}

async fn selected_text_is_asked_about(t: &mut Test) -> Result<()> {
    let relay = "api.runtime.onMessage.addListener((click, _sender, reply) => reply(void api.contextMenus.onClicked.dispatch(...click)));";
    let copy = tests::ExtensionCopy::with(t.browser, relay)?;
    let mut t = Test::start(t.browser, &copy.launch()).await?;
    let tab = t.page("<p style='margin: 0; font-size: 40px'>Juniors pay half the fee</p><p>Rules").await?;
    tab.eval("getSelection().selectAllChildren(document.querySelector('p'))").await?;
    choose_from_the_menu(&t, &tab).await?;
    if t.browser == Browser::Firefox {
        let window = json!([{ "windowId": t.session.window() }]);
        let is_open = async || Ok((t.session.api("sidebarAction.isOpen", window.clone()).await? == true).then_some(()));
        wait::until("the sidebar to open by itself", is_open).await?;
    }
    let panel = t.panel().await?;
    panel.wait_for_text("Juniors pay half the fee").await?;
    t.model.script([say("Those under 18.")]);
    panel.write("Who is meant?").await?;
    panel.wait_for_end("Those under 18.").await?;
    let sent = t.model.requests()[0].text();
    assert!(sent.split_once("Selected text").is_some_and(|(_, after)| after.contains("Juniors pay half")), "{sent}");
    assert_eq!(panel.texts(".user").await?, ["You: Who is meant?"], "a page's words were taken for the user's");
    t.model.verify()
}

in_both!(
    pasted_dropped_and_picked_files_reach_the_model,
    a_picture_for_a_model_without_vision_is_explained,
    selected_text_is_asked_about,
);
