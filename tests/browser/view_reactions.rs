//! What an action did that no line of text shows: a drawn state, a look, the focus, a toast that has gone.

use tests::prelude::*;

in_both!(
    state_that_is_only_drawn_is_read,
    nothing_is_said_not_to_have_changed_unless_nothing_did,
    a_toast_that_has_gone_is_reported,
    a_message_within_a_batch_is_seen_before_done,
    icons_and_items_that_only_repeat_their_control_have_no_line,
);

async fn click(model: &mut ManualModel, name: &str) -> Result<String> {
    model.ok("click_ax", json!({ "ref": name })).await
}

#[track_caller]
fn has(text: &str, part: &str) {
    let text = tests::one_control_a_line(text);
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

async fn state_that_is_only_drawn_is_read(t: &mut Test) -> Result<()> {
    let html = "<style>
          .toggle, .pill { width: 40px; height: 20px; border-radius: 10px; background: #ccc; position: relative }
          .toggle.on, .green { background: green }
          .pill::after { content: ''; position: absolute; left: 2px; top: 2px; width: 16px; height: 16px; background: #fff }
          .green::after { transform: translateX(20px) }
        </style>
        <div class=toggle title='Email alerts' onclick=\"this.classList.toggle('on')\"></div>
        <div class='pill green' title='Dark mode' onclick=\"this.classList.toggle('green')\"></div>
        <ul onclick=\"for (const tab of this.children) tab.className = tab.contains(event.target) ? 'active' : ''\">
          <li class=active><a href=#>Open</a><li><a href=#>Closed</a></ul>
        <button class='btn delete-selected'>Delete</button>
        <div title=Red class=a1 style='width: 30px; height: 30px' onclick=\"this.className = 'b2'\"></div>";
    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    let lines = ["\"Email alerts\" off", "\"Dark mode\" on", "\"Open\" selected", "\"Closed\"\n", "\"Delete\"\n"];
    lines.iter().for_each(|line| has(&model.view(), line));
    has(&click(&mut model, "Email alerts").await?, "\"Email alerts\" on");
    has(&click(&mut model, "Dark mode").await?, "\"Dark mode\" off");
    has(&click(&mut model, "Closed").await?, "link \"Open\"\n[4] link \"Closed\" selected");
    assert_eq!(click(&mut model, "Red").await?, "Clicked clickable \"Red\".\nIts look changed.");
    Ok(())
}

async fn nothing_is_said_not_to_have_changed_unless_nothing_did(t: &mut Test) -> Result<()> {
    t.site.serve("/save", Response::text("Saved"));
    let html = "<p id=note>A note</p><button>Idle</button>
        <button onclick=\"note.style.color = 'red'\">Colour</button>
        <button onclick=\"fetch('/save', { method: 'POST' })\">Save</button>
        <button onclick='last.focus()'>Skip</button><input aria-label=Name><button id=last>Last</button>";
    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    has(&click(&mut model, "Idle").await?, "The page did not change.");
    has(&model.ok("press_keys", json!({ "keys": "Tab" })).await?, "The focus is on [2] button \"Colour\"");
    has(&click(&mut model, "Colour").await?, "The page reacted, but");
    has(&click(&mut model, "Save").await?, &format!("It sent POST {}", t.site.url("/save")));
    has(&click(&mut model, "Skip").await?, "The focus is on [6] button \"Last\"");

    let batch = call("set_field", json!({ "ref": "Name", "value": "Ada" })).call("click_ax", json!({ "ref": "Idle" }));
    let results: Vec<_> = model.reply(batch).await?.into_iter().map(|result| result.text).collect();
    let report =
        "Clicked button \"Idle\".\nThat changed nothing. Before it:\n[changes]\n[5] textbox \"Name\" value=\"Ada\"";
    assert_eq!(results, ["Set textbox \"Name\".", report]);
    Ok(())
}

async fn a_toast_that_has_gone_is_reported(t: &mut Test) -> Result<()> {
    let html =
        "<header style='position: fixed; right: 0'>Time: <span id=clock>0</span></header><button>Save</button><script>
        setInterval(() => clock.textContent++, 150);
        window.toast = (html) => new Promise((gone) => {
          const holder = document.body.appendChild(Object.assign(document.createElement('div'), { innerHTML: html }));
          setTimeout(() => gone(holder.remove()), 1300);
        })</script>";
    let tab = t.page(html).await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    click(&mut model, "Save").await?;
    let floating = "<div style='position: fixed; bottom: 0'>Could not save <i style='opacity: 0'>unseen</i></div>";
    tab.eval(&format!("await toast({})", json!(floating))).await?;
    let found = model.ok("find", json!({ "text": "Save" })).await?;
    assert!(found.starts_with("[came and went: \"Could not save\"]\n"), "{found}");

    tab.eval("await toast('<p role=alert>Quota exceeded</p>')").await?;
    let refused = model.call("done", json!({ "summary": "Saved." })).await?;
    assert_eq!(refused.status, ToolStatus::Error);
    has(&model.request.text(), "[came and went: \"Quota exceeded\"]");
    assert_eq!(model.finish().await?.status, EndStatus::Finished);
    Ok(())
}

async fn a_message_within_a_batch_is_seen_before_done(t: &mut Test) -> Result<()> {
    let html = "<p id=note role=alert></p><button onclick=\"note.textContent = 'The disk is full'\">Save</button>
        <button onclick=\"note.textContent = ''\">Next</button>";
    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    let save = || call("click_ax", json!({ "ref": "Save" }));
    let results = model.reply(save().call("click_ax", json!({ "ref": "Next" }))).await?;
    has(&results[1].text, "[came and went: \"The disk is full\"]");

    let results = model.reply(save().call("done", json!({ "summary": "Saved." }))).await?;
    has(&results[0].text, "The disk is full");
    assert_eq!(results[1].status, ToolStatus::Error);
    assert_eq!(model.finish().await?.status, EndStatus::Finished);
    Ok(())
}

async fn icons_and_items_that_only_repeat_their_control_have_no_line(t: &mut Test) -> Result<()> {
    let html = "<style>i { display: inline-block; width: 14px; height: 14px } div { cursor: pointer }</style>
        <div><i class='fa fa-folder'></i> Projects <i class='fa fa-chevron-down'></i></div>
        <div>urgent <i class='fa fa-close'></i></div>
        <ul role=tree><li role=treeitem aria-selected=true><a href=#>Inbox</a></ul>
        <form><input type=hidden name=nodeType><input type=hidden name=localName><input type=hidden name=nextSibling>
          <input type=hidden name=getAttribute><input type=hidden name=matches><input type=hidden name=parentNode>
          <input type=hidden name=getBoundingClientRect><input aria-label=Title></form><p>After";
    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    let lines = "[1] clickable \"Projects\"\n[2] clickable \"urgent\"\n[3] clickable \"close icon\"\n\
                 [4] link \"Inbox\" selected\n[5] textbox \"Title\"\nAfter";
    has(&model.view(), lines);
    has(&model.ok("set_field", json!({ "ref": "Title", "value": "Hi" })).await?, "value=\"Hi\"");
    Ok(())
}
