//! The page and its panes scroll, each alone.

use super::*;

async fn a_pane_that_renders_only_a_part_is_scrolled_alone(t: &mut Test) -> Result<()> {
    let tab = t.open("/acting/long-list.html").await?;
    let mut p = t.drive(&tab, Mode::Act).await?;
    has(&p.ok("scroll", json!({ "ref": "Options", "percent": 50 })).await?, "Option 150");
    has(&p.ok("scroll", json!({ "ref": "Options", "direction": "up" })).await?, "Option 140");
    has(&p.ok("scroll", json!({ "ref": "Options", "to_text": "option 287" })).await?, "Option 287");
    click(&mut p, "Option 287").await?;
    assert_eq!(tab.eval("return [picked, scrollY]").await?, json!([287, 0]));

    set(&mut p, "Options", "Option 42").await?;
    assert_eq!(tab.eval("return [picked, scrollY]").await?, json!([42, 0]));
    Ok(())
}

async fn the_page_scrolls_in_ask_mode_and_says_where_it_is(t: &mut Test) -> Result<()> {
    let tab = t.open("/acting/long-list.html").await?;
    let mut p = t.drive(&tab, Mode::Ask).await?;
    has(&p.ok("scroll", json!({ "direction": "up" })).await?, "Nothing moved: the page is at the top");
    has(&p.ok("scroll", json!({})).await?, "% down");
    has(&p.ok("scroll", json!({ "to_text": "very end" })).await?, "The very end");
    has(&p.ok("get_window_info", json!({})).await?, "is at the bottom");
    has(&refused(&mut p, "scroll", json!({ "to_text": "nowhere" })).await?, "is not there");
    assert_eq!(tab.eval("return [list.scrollTop, scrollY > 2000]").await?, json!([0, true]));
    Ok(())
}

async fn a_page_that_does_not_scroll_scrolls_its_largest_pane(t: &mut Test) -> Result<()> {
    let pane = |id, width| {
        format!("<div id={id} style='width: {width}%; overflow: auto'><p style='height: 5000px'>{id}</p></div>")
    };
    let html =
        format!("<body style='margin: 0; height: 100vh; display: flex'>{}{}", pane("side", 25), pane("main", 75));
    let (tab, mut p) = start(t, &html).await?;
    has(&p.ok("scroll", json!({ "percent": 100 })).await?, "The pane is at the bottom");
    assert_eq!(tab.eval("return [side.scrollTop, main.scrollTop > 3000]").await?, json!([0, true]));
    Ok(())
}

async fn a_shell_that_barely_overflows_scrolls_its_pane(t: &mut Test) -> Result<()> {
    let (tab, mut p) =
        start(t, "<!doctype html><div id=main style='height: 100vh; overflow: auto'><p style='height: 5000px'>Mail")
            .await?;
    has(&p.ok("scroll", json!({})).await?, "The pane is");
    assert_eq!(tab.eval("return [scrollY, main.scrollTop > 200]").await?, json!([0, true]));
    Ok(())
}

async fn a_bar_that_sticks_by_script_lets_go_in_a_tab_behind(t: &mut Test) -> Result<()> {
    let html = "<!doctype html><div id=pane style='height: 300px; overflow: auto'>
        <button onclick='log.push(\"saved\")'>Save</button>
        <div id=bar style='top: 0; width: 100%; height: 400px; background: gray'>Bar</div><p style='height: 3000px'>Text</div>
        <p style='height: 3000px'>End
        <script>
        var log = [];
        addEventListener('scroll', () => bar.style.position = scrollY + pane.scrollTop > 30 ? 'fixed' : '', true);
        </script>";
    let tab = t.page(html).await?;
    t.open(&t.site.page("/front", "<h1>The user's page</h1>")).await?;
    let mut p = t.drive(&tab, Mode::Act).await?;
    // Firefox doubles the time between a hidden tab's frames, from one second.
    for scrolled in [json!({ "percent": 50 }), json!({ "ref": "Save", "percent": 50 })].iter().cycle().take(6) {
        p.ok("scroll", scrolled.clone()).await?;
        tab.wait_for("bar.style.position === 'fixed'").await?;
        click(&mut p, "Save").await?;
    }
    p.ok("scroll", json!({ "percent": 50 })).await?;
    tab.wait_for("bar.style.position === 'fixed'").await?;
    tab.eval("scrollTo(0, 0)").await?;
    click(&mut p, "Save").await?;
    assert_eq!(log(&tab).await?, json!(vec!["saved"; 7]));
    Ok(())
}

in_both!(
    a_bar_that_sticks_by_script_lets_go_in_a_tab_behind,
    a_shell_that_barely_overflows_scrolls_its_pane,
    a_pane_that_renders_only_a_part_is_scrolled_alone,
    the_page_scrolls_in_ask_mode_and_says_where_it_is,
    a_page_that_does_not_scroll_scrolls_its_largest_pane,
);
