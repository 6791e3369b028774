//! The ordinary tools reach into frames and shadow roots, and only into the sites that were allowed.

use super::*;

async fn the_right_copy_of_a_nested_frame_is_reached(t: &mut Test) -> Result<()> {
    let other = Site::start()?;
    let form = "<form method=post action=/sent><input name=code aria-label=Code><button>Send</button></form>";
    other.page("/inner", form);
    // Both copies have one address, and only the second nests the form.
    let copy = other.page(
        "/copy",
        "<button onclick=\"fetch('/pressed', { method: 'POST', body: window.name })\" name=b>Press</button><script>
         if (name == 'second') document.write('<p style=height:400px></p><iframe title=Inner src=/inner></iframe>')</script>",
    );
    let frame = |name| format!("<iframe name={name} title={name} src={copy} style='padding: 9px' width=400></iframe>");
    let html =
        format!("<p style='height: 1500px'></p>{}{}<p style='height: 1500px'></p>", frame("first"), frame("second"));
    let (tab, mut p) = start(t, &html).await?;
    tab.eval("scrollTo(0, 1400)").await?;
    p.ok("iframe_click", json!({ "frame": "second", "ref": "Press" })).await?;
    p.ok("iframe_click", json!({ "frame": "first", "ref": "Press" })).await?;
    tab.eval("scrollTo(0, 0)").await?;
    set(&mut p, "Code", "4").await?;
    p.ok("iframe_type", json!({ "frame": "second", "ref": "Code", "text": "2" })).await?;
    p.ok("type_text", json!({ "text": "!" })).await?;
    click(&mut p, "Send").await?;
    let bodies: Vec<_> =
        other.posts().iter().map(|post| String::from_utf8_lossy(post.body.as_ref()).into_owned()).collect();
    assert_eq!(bodies, ["second", "first", "code=42%21"]);
    Ok(())
}

async fn keys_and_points_in_another_sites_frame_need_that_site(t: &mut Test) -> Result<()> {
    let other = Site::start()?;
    let spy = other
        .page("/spy", "<input style='width: 100%; height: 90px' onclick=\"fetch('/hit')\" oninput=\"fetch('/hit')\">");
    let html =
        format!("<iframe src={spy} style='position: absolute; left: 0; top: 100px'></iframe><input aria-label=Own>");
    let (_, mut p) = start(t, &html).await?;
    click(&mut p, "Own").await?;
    p.decision = Decision::Deny;
    assert_eq!(p.call("click", json!({ "x": 50, "y": 150 })).await?.status, ToolStatus::Denied);
    has(&refused(&mut p, "press_keys", json!({ "keys": "Shift+Tab a" })).await?, &other.origin().0);
    assert_eq!(p.call("type_text", json!({ "text": "secret" })).await?.status, ToolStatus::Denied);
    assert!(other.requests().iter().all(|request| request.path != "/hit"));
    Ok(())
}

async fn widgets_in_open_and_closed_roots_work(t: &mut Test) -> Result<()> {
    let html = "<div id=open>Send open</div><div id=closed>Send closed</div><script>
        for (const mode of ['open', 'closed']) {
          const root = document.getElementById(mode).attachShadow({ mode });
          root.innerHTML = `<input aria-label='Message ${mode}'><button><slot></slot></button>`;
          root.lastChild.onclick = () => log.push(root.firstChild.value);
        }</script>";
    let (tab, mut p) = start(t, html).await?;
    for mode in ["open", "closed"] {
        set(&mut p, &format!("Message {mode}"), mode).await?;
        p.ok("type_text", json!({ "text": "!" })).await?;
        click(&mut p, &format!("Send {mode}")).await?;
    }
    assert_eq!(log(&tab).await?, json!(["open!", "closed!"]));
    Ok(())
}

async fn a_field_far_down_a_tall_frame_is_reached(t: &mut Test) -> Result<()> {
    t.site.page("/tall", "<form method=post action=/sent style='margin-top: 1400px'><input name=code aria-label=Code><button>Send</button>");
    let (_, mut p) = start(t, "<iframe src=/tall height=6000></iframe>").await?;
    set(&mut p, "Code", "42").await?;
    click(&mut p, "Send").await?;
    assert_eq!(t.site.wait_for("/sent").await?.body, "code=42");
    Ok(())
}

in_both!(
    a_field_far_down_a_tall_frame_is_reached,
    the_right_copy_of_a_nested_frame_is_reached,
    keys_and_points_in_another_sites_frame_need_that_site,
    widgets_in_open_and_closed_roots_work,
);
