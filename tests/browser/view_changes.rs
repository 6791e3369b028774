//! The view over time: what changed, and which control a number means after the page has moved on.

use crate::view_content::whole;
use tests::Control;
use tests::prelude::*;

in_both!(
    an_action_is_answered_with_what_changed,
    a_rebuilt_control_is_found_again,
    numbers_outlast_a_run_but_not_a_document,
    a_menu_keeps_its_numbers_on_the_next_page_once_the_model_has_seen_that,
    an_inner_pane_shows_its_position,
);

async fn an_action_is_answered_with_what_changed(t: &mut Test) -> Result<()> {
    let html = "<h1>Basket</h1><p id=count>Items: 0</p><p id=note>Free delivery</p><p>Unchanging
        <p><button>Idle</button>
        <p><button onclick=\"count.textContent = 'Items: 1'; far.textContent = 'Out of stock'\">Add</button>
        <p><button onclick='note.remove()'>Dismiss</button>
        <div style='height:9000px'></div><p role=alert id=far></p><p>The end";
    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    let idle = model.ok("click_ax", json!({ "ref": "Idle" })).await?;
    assert!(idle.ends_with("The page did not change."), "{idle}");
    let added = model.ok("click_ax", json!({ "ref": "Add" })).await?;
    assert!(added.ends_with("[was: \"Items: 0\"]\nItems: 1\n[off screen]\n[alert] Out of stock"), "{added}");
    let dismissed = model.ok("click_ax", json!({ "ref": "Dismiss" })).await?;
    assert!(dismissed.ends_with("[changes]\n[gone: \"Free delivery\"]"), "{dismissed}");
    let scrolled = model.ok("scroll", json!({ "percent": 100 })).await?;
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
    let mut model = t.drive(&tab, Mode::Act).await?;
    let before = whole(&mut model).await?;
    let builds = tab.eval("return builds").await?;
    tab.wait_for(&format!("builds > {builds} + 1")).await?;
    model.ok("click_ax", json!({ "ref": control("button", "Save") })).await?;
    t.site.wait_for("/Save").await?;
    assert_eq!(t.site.posts().len(), 1);
    assert_eq!(whole(&mut model).await?, before);
    Ok(())
}

async fn numbers_outlast_a_run_but_not_a_document(t: &mut Test) -> Result<()> {
    let tab = t.page("<p><button>Old</button>").await?;
    t.drive(&tab, Mode::Ask).await?.finish().await?;
    tab.eval("document.body.insertAdjacentHTML('afterbegin', '<p><button>New</button>')").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    assert_eq!(whole(&mut model).await?, "[2] button \"New\"\n[1] button \"Old\"");
    let again = model.ok("navigate", json!({ "url": t.site.url("/?again") })).await?;
    assert!(again.ends_with("[3] button \"Old\""), "{again}");
    assert_eq!(model.call("click_ax", json!({ "ref": 1 })).await?.status, ToolStatus::Error);
    Ok(())
}

async fn a_menu_keeps_its_numbers_on_the_next_page_once_the_model_has_seen_that(t: &mut Test) -> Result<()> {
    let menu = ["Home", "Orders", "Invoices", "Customers", "Products", "Reports"]
        .map(|name| format!("<p><a href=/{name}>{name}</a>"))
        .concat();
    for name in ["Home", "Orders", "Invoices"] {
        t.site.page(&format!("/{name}"), format!("{menu}<h1>All about {name}</h1>"));
    }
    let mut model = t.drive(&t.open(&t.site.url("/Home")).await?, Mode::Act).await?;
    let results = model.reply(call("click_ax", json!({ "ref": 2 })).call("click_ax", json!({ "ref": 3 }))).await?;
    let told: String = results.iter().map(|result| result.text.as_str()).collect();
    assert!(told.contains("[as before: [1] to [6]]") && told.contains("All about Orders"), "{told}");
    assert_eq!(results[1].status, ToolStatus::Error, "{told}");
    assert!(model.ok("click_ax", json!({ "ref": 3 })).await?.contains("All about Invoices"));
    Ok(())
}

async fn an_inner_pane_shows_its_position(t: &mut Test) -> Result<()> {
    let options: String =
        (1..=300).map(|option| format!("<div role=option style='height:20px'>Option {option}</div>")).collect();
    let html = format!(
        "<div id=list role=listbox aria-label=Pick style='height:200px;overflow:auto'>{options}</div><p style='height:5000px'>"
    );
    let tab = t.page(html).await?;
    let mut model = t.drive(&tab, Mode::Ask).await?;
    for (top, position, first) in [(0, 0, 1), (2900, 50, 146), (5800, 100, 291)] {
        tab.eval(&format!("list.scrollTop = {top}")).await?;
        let view = model.ok("get_accessibility_tree", json!({})).await?;
        let names: Vec<_> = Control::all_in(&view).into_iter().skip(1).map(|option| option.name).collect();
        assert_eq!(names, (first..first + 10).map(|option| format!("Option {option}")).collect::<Vec<_>>(), "{view}");
        assert!(view.contains(&format!("[1] listbox \"Pick\" scrollable y={position}%")), "{view}");
    }
    Ok(())
}
