//! The view over time: what changed, and which control a number means after the page has moved on.

use crate::seeing::whole;
use protocol::tokens::estimate;
use tests::Control;
use tests::prelude::*;

in_both!(
    a_long_table_is_searched_rather_than_read,
    an_action_is_answered_with_what_changed,
    a_rebuilt_control_is_found_again,
    a_number_never_leads_to_another_row,
    numbers_outlast_a_run_but_not_a_document,
    an_inner_pane_shows_its_position,
);

async fn a_long_table_is_searched_rather_than_read(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.models.iter_mut().for_each(|model| model.context_tokens = Some(8192))).await?;
    let rows: String = (1..=5000).map(|row| format!("<tr><td>Row {row}<td><button>Edit</button>")).collect();
    let script = "<script>onclick = (event) => fetch(`/edit/${event.target.closest('tr').rowIndex}`, { method: 'POST' })</script>";
    let mut puppet =
        t.drive(&t.page(format!("<table><tr><th>Name<th>Action{rows}</table>{script}")).await?, Mode::Act).await?;
    assert!(puppet.view().contains(" below. Use find or scroll]"), "{}", puppet.view());

    let first = whole(&mut puppet).await?;
    assert!(first.ends_with("\n[more: page=2]") && estimate(&first) < 8192 / 3, "{first}");
    let second = puppet.ok("get_accessibility_tree", json!({ "page": 2 })).await?;
    let next_row = format!("]\n| Row {} |", Control::all_in(&first).len() + 1);
    assert!(second.contains(&next_row) && second.ends_with("\n[more: page=3]"), "{second}");

    let found = puppet.ok("find", json!({ "text": "row 4,812" })).await?;
    let [edit] = &Control::all_in(&found)[..] else { panic!("{found}") };
    assert!(found.contains("| Name | Action |\n| Row 4812 |"), "{found}");
    puppet.ok("click_ax", json!({ "ref": edit.number })).await?;
    t.site.wait_for("/edit/4812").await?;
    assert_eq!(t.site.posts().len(), 1);
    Ok(())
}

async fn an_action_is_answered_with_what_changed(t: &mut Test) -> Result<()> {
    let html = "<h1>Basket</h1><p id=count>Items: 0</p><p id=note>Free delivery</p><p>Unchanging
        <p><button>Idle</button>
        <p><button onclick=\"count.textContent = 'Items: 1'; far.textContent = 'Out of stock'\">Add</button>
        <p><button onclick='note.remove()'>Dismiss</button>
        <div style='height:9000px'></div><p role=alert id=far></p><p>The end";
    let mut puppet = t.drive(&t.page(html).await?, Mode::Act).await?;
    let idle = puppet.ok("click_ax", json!({ "ref": "Idle" })).await?;
    assert!(idle.ends_with("The page did not change."), "{idle}");
    let added = puppet.ok("click_ax", json!({ "ref": "Add" })).await?;
    assert!(added.ends_with("as before]\nItems: 1\n[changes: off screen]\n[alert] Out of stock"), "{added}");
    let dismissed = puppet.ok("click_ax", json!({ "ref": "Dismiss" })).await?;
    assert!(dismissed.ends_with("as before]\n[gone: \"Free delivery\"]"), "{dismissed}");
    let scrolled = puppet.ok("scroll", json!({ "percent": 100 })).await?;
    assert!(scrolled.contains("The end") && !scrolled.contains("Unchanging"), "{scrolled}");
    Ok(())
}

async fn a_rebuilt_control_is_found_again(t: &mut Test) -> Result<()> {
    let html = "<div id=bar></div><script>
        var builds = 0;
        function build() { builds++; bar.innerHTML = '<button>Cut</button><button>Save</button>' }
        build(); setInterval(build, 300);
        onclick = (event) => fetch(`/${event.target.textContent}`, { method: 'POST' })</script>";
    let tab = t.page(html).await?;
    let mut puppet = t.drive(&tab, Mode::Act).await?;
    let before = whole(&mut puppet).await?;
    let builds = tab.eval("return builds").await?;
    tab.wait_for(&format!("builds > {builds} + 1")).await?;
    puppet.ok("click_ax", json!({ "ref": control("button", "Save") })).await?;
    t.site.wait_for("/Save").await?;
    assert_eq!(t.site.posts().len(), 1);
    assert_eq!(whole(&mut puppet).await?, before);
    Ok(())
}

async fn a_number_never_leads_to_another_row(t: &mut Test) -> Result<()> {
    let html = "<div id=list></div><script>
        const rebuild = (...names) => list.innerHTML = names.map((name) => `<div><p>${name}</p><button>Delete</button></div>`).join('');
        const reuse = (...names) => list.querySelectorAll('p').forEach((p, at) => p.textContent = names[at]);
        rebuild('Ada', 'Bo'); Object.assign(window, { rebuild, reuse });
        onclick = (event) => fetch(`/${event.target.previousSibling.textContent}`, { method: 'POST' })</script>";
    let tab = t.page(html).await?;
    let mut puppet = t.drive(&tab, Mode::Act).await?;
    let ambiguous = puppet.call("click_ax", json!({ "ref": "Delete" })).await?;
    assert!(
        ambiguous.text.ends_with("[1] button \"Delete\" in \"Ada\"\n[2] button \"Delete\" in \"Bo\""),
        "{}",
        ambiguous.text
    );

    for (change, number) in [("rebuild('Bo', 'Ada')", 1), ("reuse('Ada', 'Bo')", 2)] {
        tab.eval(change).await?;
        puppet.ok("click_ax", json!({ "ref": number })).await?;
    }
    for (change, number) in [("reuse('Cy', 'Bo')", 1), ("rebuild('Cy', 'Di')", 2)] {
        tab.eval(change).await?;
        let refused = puppet.call("click_ax", json!({ "ref": number })).await?;
        assert!(refused.status == ToolStatus::Error && refused.text.contains("Cy\n[3] button"), "{}", refused.text);
    }
    t.site.wait_for("/Bo").await?;
    assert_eq!(t.site.posts().iter().map(|post| post.path.as_str()).collect::<Vec<_>>(), ["/Ada", "/Bo"]);
    Ok(())
}

async fn numbers_outlast_a_run_but_not_a_document(t: &mut Test) -> Result<()> {
    let tab = t.page("<p><button>Old</button>").await?;
    t.drive(&tab, Mode::Ask).await?.finish().await?;
    tab.eval("document.body.insertAdjacentHTML('afterbegin', '<p><button>New</button>')").await?;
    let mut puppet = t.drive(&tab, Mode::Act).await?;
    assert_eq!(whole(&mut puppet).await?, "[2] button \"New\"\n[1] button \"Old\"");
    puppet.ok("navigate", json!({ "url": t.site.url("/?again") })).await?;
    let refused = puppet.call("click_ax", json!({ "ref": 1 })).await?;
    assert!(refused.status == ToolStatus::Error && refused.text.ends_with("[3] button \"Old\""), "{}", refused.text);
    Ok(())
}

async fn an_inner_pane_shows_its_position(t: &mut Test) -> Result<()> {
    let options: String =
        (1..=300).map(|option| format!("<div role=option style='height:20px'>Option {option}</div>")).collect();
    let html = format!(
        "<div id=list role=listbox aria-label=Pick style='height:200px;overflow:auto'>{options}</div><p style='height:5000px'>"
    );
    let tab = t.page(html).await?;
    let mut puppet = t.drive(&tab, Mode::Ask).await?;
    for (top, position, first) in [(0, 0, 1), (2900, 50, 146), (5800, 100, 291)] {
        tab.eval(&format!("list.scrollTop = {top}")).await?;
        let view = puppet.ok("get_accessibility_tree", json!({})).await?;
        let names: Vec<_> = Control::all_in(&view).into_iter().skip(1).map(|option| option.name).collect();
        assert_eq!(names, (first..first + 10).map(|option| format!("Option {option}")).collect::<Vec<_>>(), "{view}");
        assert!(view.contains(&format!("[1] listbox \"Pick\" scrollable y={position}%")), "{view}");
    }
    Ok(())
}
