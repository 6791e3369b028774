//! Frames and shadow roots, which the view joins into one page.

use crate::view_content::whole;
use tests::Control;
use tests::prelude::*;

in_both!(
    another_sites_frames_join_the_view_once_allowed,
    frames_that_the_page_supplies_are_its_own,
    a_tab_on_another_site_is_withheld,
    open_and_closed_shadow_roots_need_no_special_tool,
);

async fn another_sites_frames_join_the_view_once_allowed(t: &mut Test) -> Result<()> {
    let other = Site::start()?;
    other
        .page("/form", "<form method=post action=/saved><input name=code aria-label=Code><button>Send</button></form>");
    let nested = "<script>if (name == 'second') document.write('<iframe src=/form></iframe>')</script>";
    let widget = other.page("/widget", format!("<title>Private title</title><p>Private words</p>{nested}"));
    let frame = |name| format!("<iframe name={name} src={widget} width=400 height=240></iframe>");
    let tab = t.page(format!("<p style='height:4000px'>Top</p>{}{}", frame("first"), frame("second"))).await?;
    tab.eval("scrollTo(0, 9000)").await?;

    let mut model = t.drive(&tab, Mode::Act).await?;
    let placeholders = Control::all_in(&model.view());
    assert_eq!(placeholders.iter().map(|frame| &frame.name).collect::<Vec<_>>(), [&other.origin().0; 2]);
    model.decision = Decision::Deny;
    assert_eq!(model.call("get_accessibility_tree", json!({ "ref": 2 })).await?.status, ToolStatus::Denied);
    for (tool, arguments) in [("read_page", json!({})), ("get_frames", json!({})), ("find", json!({ "text": "words" }))]
    {
        model.ok(tool, arguments).await?;
    }
    assert!(!model.request.text().contains("Private") && !model.request.text().contains("/widget"));
    model.finish().await?;

    let mut model = t.drive(&tab, Mode::Act).await?;
    let first = model.ok("iframe_read", json!({ "frame": 1 })).await?;
    assert!(first.contains("Private words") && !first.contains("Code"), "{first}");
    let view = model.ok("get_accessibility_tree", json!({})).await?;
    let roles: Vec<_> = Control::all_in(&view).into_iter().map(|control| control.role).collect();
    assert_eq!(roles, ["frame", "frame", "frame", "textbox", "button"], "{view}");
    let frames = model.ok("get_frames", json!({})).await?;
    assert!(
        frames.lines().last().is_some_and(|last| last.starts_with("  [3] frame") && last.ends_with("/form\"")),
        "{frames}"
    );

    model.ok("set_field", json!({ "ref": control("textbox", "Code"), "value": "42" })).await?;
    model.ok("click_ax", json!({ "ref": control("button", "Send") })).await?;
    assert_eq!(other.wait_for("/saved").await?.field("code").as_deref(), Some("42"));
    Ok(())
}

async fn frames_that_the_page_supplies_are_its_own(t: &mut Test) -> Result<()> {
    let html = "<p>Before</p><iframe title=Inline srcdoc='<button>One</button>'></iframe>
        <iframe title=Written id=written></iframe><iframe title=Boxed sandbox srcdoc='<p>Three'></iframe>
        <iframe hidden srcdoc='unseen'></iframe><p>After</p>
        <script>onload = () => written.contentDocument.body.innerHTML = '<p>Two'</script>";
    let expected = r#"Before
[1] frame "Inline"
[2] button "One"
[end of frame]
[3] frame "Written"
Two
[end of frame]
[4] frame "Boxed"
Three
[end of frame]
After"#;
    assert_eq!(whole(&mut t.drive(&t.page(html).await?, Mode::Ask).await?).await?, expected);
    Ok(())
}

async fn a_tab_on_another_site_is_withheld(t: &mut Test) -> Result<()> {
    let other = Site::start()?;
    let url = other.page("/account", "<title>Private title</title><p>Private words");
    let mut model = t.drive(&t.page(format!("<a href={url}>Go</a>")).await?, Mode::Act).await?;
    let moved = model.ok("click_ax", json!({ "ref": "Go" })).await?;
    assert!(
        moved.contains(&format!("[2] frame \"{}\" unread", other.origin())) && !moved.contains("Private"),
        "{moved}"
    );
    let view = model.ok("get_accessibility_tree", json!({ "ref": 2 })).await?;
    assert!(view.ends_with("Private words"), "{view}");
    assert_eq!(model.finish().await?.cards().len(), 2);
    Ok(())
}

async fn open_and_closed_shadow_roots_need_no_special_tool(t: &mut Test) -> Result<()> {
    let html = "<chat-box id=a><i slot=last>end</i><b slot=first>open</b><u>unslotted</u></chat-box><div id=b></div><script>
        for (const [host, mode] of [[a, 'open'], [b, 'closed']]) {
          const root = host.attachShadow({ mode });
          root.innerHTML = `<h2><slot name=first>${mode}</slot> <slot name=last></slot></h2>
            <label for=text>Message</label><input id=text><button>Send</button>`;
          root.querySelector('button').onclick = () => fetch(`/${mode}`, { method: 'POST', body: root.getElementById('text').value });
        }</script>";
    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    let open = "## open end\n[1] textbox \"Message\"\n[2] button \"Send\"";
    let closed = "## closed\n[3] textbox \"Message\"\n[4] button \"Send\"";
    assert_eq!(whole(&mut model).await?, format!("{open}\n{closed}"));

    let roots = model.ok("get_shadow_dom", json!({})).await?;
    assert!(
        roots.contains("<chat-box> open shadow root\n  ## open")
            && roots.contains("<div> closed shadow root\n  ## closed"),
        "{roots}"
    );
    let matched = model.ok("shadow_dom_query", json!({ "selector": "#text" })).await?;
    assert_eq!(Control::all_in(&matched).iter().map(|control| control.number).collect::<Vec<_>>(), [1, 3]);
    let refused = model.call("shadow_dom_query", json!({ "selector": "a[" })).await?;
    assert!(refused.text.contains("is not a CSS selector"), "{}", refused.text);

    for (field, mode) in [(1, "open"), (3, "closed")] {
        model.ok("set_field", json!({ "ref": field, "value": format!("Hello {mode}") })).await?;
        model.ok("click_ax", json!({ "ref": field + 1 })).await?;
        assert_eq!(t.site.wait_for(&format!("/{mode}")).await?.body, format!("Hello {mode}"));
    }
    Ok(())
}
