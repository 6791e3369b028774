//! Clicks reach the control that was meant, once, or fail and say why.

use super::*;

async fn a_click_is_a_whole_sequence_of_events(t: &mut Test) -> Result<()> {
    let html = "<p style='height: 3000px'></p><button id=b>Far</button><script>
        for (const kind of ['pointerover', 'mouseover', 'pointerdown', 'mousedown', 'focus', 'pointerup', 'mouseup',
                            'click', 'dblclick', 'contextmenu'])
          b.addEventListener(kind, event => { log.push(kind); window.trusted = event.isTrusted });
        b.oncontextmenu = () => false</script>";
    let (tab, mut p) = start(t, html).await?;
    click(&mut p, "Far").await?;
    let sequence = ["pointerover", "mouseover", "pointerdown", "mousedown", "focus", "pointerup", "mouseup", "click"];
    assert_eq!(tab.eval("return log.splice(0)").await?, json!(sequence));
    assert_eq!(tab.eval("return trusted").await?, t.browser == Browser::Chrome);

    p.ok("click_ax", json!({ "ref": "Far", "count": 2 })).await?;
    p.ok("click_ax", json!({ "ref": "Far", "button": "right" })).await?;
    let clicks = tab.eval("return log.filter(kind => /click|menu/.test(kind))").await?;
    assert_eq!(clicks, json!(["click", "click", "dblclick", "contextmenu"]));
    Ok(())
}

async fn text_and_selectors_are_clicked(t: &mut Test) -> Result<()> {
    let html = "<p><span>Plain words</span></p><p class=it>Other</p><p>Twin</p><p>Twin</p>
        <script>onclick = event => log.push(event.target.textContent)</script>";
    let (tab, mut p) = start(t, html).await?;
    p.ok("click", json!({ "text": "plain words" })).await?;
    p.ok("click", json!({ "selector": "p.it", "text": "" })).await?;
    for arguments in [json!({ "text": "Twin" }), json!({ "selector": "p[" }), json!({}), json!({ "x": -4, "y": 9 })] {
        refused(&mut p, "click", arguments).await?;
    }
    assert_eq!(log(&tab).await?, json!(["Plain words", "Other"]));
    Ok(())
}

async fn what_cannot_be_clicked_says_why(t: &mut Test) -> Result<()> {
    let html = "<button disabled>Off</button><select aria-label=Pick><option>One</select>
        <div style='position: relative'><button>Under</button>
          <div style='position: absolute; inset: 0; width: 200px' role=note>Cookie notice</div></div>
        <button onclick='file.click()'>Upload</button><input type=file id=file hidden>
        <script>onclick = event => log.push(event.target.localName)</script>";
    let (tab, mut p) = start(t, html).await?;
    has(&refused(&mut p, "click_ax", json!({ "ref": "Off" })).await?, "is disabled");
    has(&refused(&mut p, "click", json!({ "selector": "div > button" })).await?, "covered by \"note: Cookie notice\"");
    has(&refused(&mut p, "click_ax", json!({ "ref": "Pick" })).await?, "set_field");
    assert_eq!(log(&tab).await?, json!([]));
    has(&click(&mut p, "Upload").await?, "asks for a file");
    Ok(())
}

async fn a_click_finds_its_way_past_bars_and_inner_controls(t: &mut Test) -> Result<()> {
    let html = "<div style='position: fixed; top: 0; height: 150px; width: 100%; background: gray'></div>
        <p style='height: 900px'></p><button onclick='log.push(1)'>Under the bar</button>
        <div role=button aria-label=Row onclick='log.push(2)' style='display: grid; place-items: center; height: 60px'>
          <button onclick='log.push(0)'>Remove</button></div>
        <button onclick='log.push(3)' style='position: fixed; bottom: 14px; left: calc(50% + 70px)'>Low</button>
        <p style='height: 2000px'></p><script>scrollTo(0, 880)</script>";
    let (tab, mut p) = start(t, html).await?;
    for control in ["Under the bar", "Row", "Low"] {
        click(&mut p, control).await?;
    }
    assert_eq!(log(&tab).await?, json!([1, 2, 3]));
    Ok(())
}

const TOOLBAR: &str = "<table id=rows></table><script>
    var names = ['Ada', 'Bob'], builds = 0;
    const build = () => { builds++; rows.innerHTML = names.map(name =>
      `<tr><td>${name}<td><button onclick=\"document.title = log.push('${name}')\">Delete</button>`).join('') };
    build()</script>";

async fn a_control_is_followed_through_rebuilds(t: &mut Test) -> Result<()> {
    let (tab, mut p) = start(t, &format!("{TOOLBAR}<script>setInterval(build, 300)</script>")).await?;
    let first = number(&p, "button", "Delete")?;
    tab.wait_for("builds > 3").await?;
    for _ in 0..10 {
        click(&mut p, &first).await?;
    }
    assert_eq!(log(&tab).await?, json!(vec!["Ada"; 10]));
    Ok(())
}

async fn swapped_rows_never_take_each_others_click(t: &mut Test) -> Result<()> {
    let (tab, mut p) = start(t, TOOLBAR).await?;
    let first = number(&p, "button", "Delete")?;
    // Before the call, as the pointer arrives, and between press and release.
    tab.eval("names.reverse(); build()").await?;
    click(&mut p, &first).await?;
    for moment in ["pointermove", "pointerup"] {
        let swap = "{ names.reverse(); build() }";
        tab.eval(&format!("addEventListener('{moment}', () => {swap}, {{ once: true, capture: true }})")).await?;
        click(&mut p, &first).await?;
    }
    assert_eq!(log(&tab).await?, json!(["Ada", "Ada", "Ada"]));

    tab.eval("names = ['Bob']; build()").await?;
    has(&refused(&mut p, "click_ax", json!({ "ref": first })).await?, "[gone: [1] \"Ada Delete\"]");
    assert_eq!(tab.eval("return log.length").await?, 3);
    Ok(())
}

async fn a_failed_call_skips_the_rest_of_its_batch(t: &mut Test) -> Result<()> {
    let (_, mut p) =
        start(t, "<form method=post action=/sent><input aria-label=Name><button>Submit</button></form>").await?;
    let batch = call("click_ax", json!({ "ref": 99 }))
        .call("type_ax", json!({ "ref": "Name", "text": "Ada" }))
        .call("click_ax", json!({ "ref": "Submit" }));
    let statuses: Vec<_> = p.reply(batch).await?.iter().map(|outcome| outcome.status).collect();
    assert_eq!(statuses, [ToolStatus::Error, ToolStatus::Skipped, ToolStatus::Skipped]);
    assert!(t.site.posts().is_empty());
    Ok(())
}

async fn hovering_opens_menus_of_scripts_and_of_style_sheets(t: &mut Test) -> Result<()> {
    let html = "<style>li a { display: none } li:hover a { display: block }</style>
        <ul><li><span>Products</span><a href='#boats' onclick='log.push(1)'>Boats</a></ul>
        <button onmouseenter='tip.hidden = false' onmouseleave='tip.hidden = true'>Help</button><p id=tip hidden>A tip</p>";
    let (tab, mut p) = start(t, html).await?;
    has(&p.ok("hover", json!({ "ref": "Help" })).await?, "A tip");
    has(&p.ok("hover", json!({ "ref": "Products" })).await?, "link \"Boats\"");
    click(&mut p, "Boats").await?;
    assert_eq!(tab.eval("return [log, tip.hidden]").await?, json!([[1], true]));
    p.finish().await?;
    tab.wait_for("!/outrigger/.test(document.body.outerHTML + document.styleSheets[0].cssRules[1].cssText)").await?;
    Ok(())
}

async fn the_banner_stops_the_run_and_is_not_in_the_view(t: &mut Test) -> Result<()> {
    let html = "<script src=/none.js></script><button>Go</button>";
    let tab = t.open(&t.site.serve("/strict", Response::html(html).csp("default-src 'self'"))).await?;
    let mut p = t.drive(&tab, Mode::Act).await?;
    click(&mut p, "Go").await?;
    lacks(&p.ok("get_accessibility_tree", json!({ "scope": "page" })).await?, "Stop");

    let find = "for (let x = 0; x < innerWidth; x += 4)
        if (document.elementFromPoint(x, innerHeight - 32).localName == 'outrigger-overlay') return [x + 20, innerHeight - 32]";
    let stop = tab.eval(find).await?;
    t.save_screenshot("banner", &tab.screenshot().await?)?;
    let (x, y) = stop[0].as_i64().zip(stop[1].as_i64()).context("the banner has no button")?;
    tab.focus().await?.action_chain().move_to(x, y).click().perform().await?;
    let end = RunLog::until(&mut p.chat, |body| matches!(body, Body::End { .. })).await?;
    assert!(matches!(end.body, Body::End { status: EndStatus::Stopped, .. }));
    tab.wait_for("!document.querySelector('outrigger-overlay')").await?;
    Ok(())
}

async fn repeated_words_are_told_apart_by_their_row(t: &mut Test) -> Result<()> {
    let html = "<table><tr><td>Ada<td><span id=a>Delete</span><tr><td>Bob<td><span id=b>Delete</span></table>
        <script>onclick = event => log.push(event.target.id)</script>";
    let (tab, mut p) = start(t, html).await?;
    has(&refused(&mut p, "click", json!({ "text": "Delete" })).await?, "by its number");
    refused(&mut p, "click", json!({ "text": "Delete", "near": "Cy" })).await?;
    p.ok("click", json!({ "text": "Delete", "near": "Bob" })).await?;
    assert_eq!(log(&tab).await?, json!(["b"]));
    Ok(())
}

async fn a_rows_title_is_not_the_checkbox_that_is_named_after_it(t: &mut Test) -> Result<()> {
    let html =
        "<p><input type=checkbox id=done><label id=title>Mend rope</label><p><input type=checkbox id=agree> I agree</p>
        <script>onclick = ondblclick = event => log.push(event.target.id)</script>";
    let (tab, mut p) = start(t, html).await?;
    p.ok("click", json!({ "text": "Mend rope", "count": 2 })).await?;
    p.ok("click_ax", json!({ "ref": "Mend rope" })).await?;
    p.ok("click", json!({ "text": "I agree" })).await?;
    assert_eq!(log(&tab).await?, json!(["title", "title", "title", "done", "agree"]));
    Ok(())
}

async fn digits_are_a_name_to_a_model_that_points_by_name(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.models[0].refs_by_name = Some(true)).await?;
    let html = "<button>Delete</button><button>1</button><script>onclick = event => log.push(event.target.textContent)</script>";
    let (tab, mut p) = start(t, html).await?;
    click(&mut p, "1").await?;
    click(&mut p, "[1]").await?;
    assert_eq!(log(&tab).await?, json!(["1", "Delete"]));
    Ok(())
}

in_both!(
    repeated_words_are_told_apart_by_their_row,
    a_rows_title_is_not_the_checkbox_that_is_named_after_it,
    digits_are_a_name_to_a_model_that_points_by_name,
    a_click_is_a_whole_sequence_of_events,
    text_and_selectors_are_clicked,
    what_cannot_be_clicked_says_why,
    a_click_finds_its_way_past_bars_and_inner_controls,
    a_control_is_followed_through_rebuilds,
    swapped_rows_never_take_each_others_click,
    a_failed_call_skips_the_rest_of_its_batch,
    hovering_opens_menus_of_scripts_and_of_style_sheets,
    the_banner_stops_the_run_and_is_not_in_the_view,
);
