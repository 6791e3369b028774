//! The view over time: searching a long page, and which control a number means after the page has moved on.

use crate::harness::prelude::*;
use protocol::tokens::estimate;
use tests::Control;

/// The whole view, without its first line.
async fn whole(model: &mut ManualModel) -> Result<String> {
    let view = model.ok("get_accessibility_tree", json!({ "scope": "page" })).await?;
    Ok(view.split_once('\n').map(|(_, rest)| rest.to_owned()).unwrap_or_default())
}

async fn a_long_table_is_searched_rather_than_read(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.models.iter_mut().for_each(|model| model.context_tokens = Some(8192))).await?;
    let rows: String = (1..=5000).map(|row| format!("<tr><td>Row {row}<td><button>Edit</button>")).collect();
    let script = "<script>onclick = (event) => fetch(`/edit/${event.target.closest('tr').rowIndex}`, { method: 'POST' })</script>";
    let mut model =
        t.drive(&t.page(format!("<table><tr><th>Name<th>Action{rows}</table>{script}")).await?, Mode::Act).await?;
    assert!(model.view().contains(" below. Use find or scroll]"), "{}", model.view());

    let first = whole(&mut model).await?;
    assert!(first.ends_with("\n[more: page=2]") && estimate(&first) < 8192 / 3, "{first}");
    let second = model.ok("get_accessibility_tree", json!({ "page": 2 })).await?;
    let next_row = format!("]\n| Row {} |", Control::all_in(&first).len() + 1);
    assert!(second.contains(&next_row) && second.ends_with("\n[more: page=3]"), "{second}");

    let found = model.ok("find", json!({ "text": "row 4,812" })).await?;
    let [edit] = &Control::all_in(&found)[..] else { panic!("{found}") };
    assert!(found.contains("| Name | Action |\n| Row 4812 |"), "{found}");
    model.ok("click_ax", json!({ "ref": edit.number })).await?;
    t.site.wait_for("/edit/4812").await?;
    assert_eq!(t.site.posts().len(), 1);
    Ok(())
}

async fn a_number_never_leads_to_another_row(t: &mut Test) -> Result<()> {
    let html = "<div id=list></div><script>
        const rebuild = (...names) => list.innerHTML = names.map((name) => `<div><p>${name}</p><button>Delete</button></div>`).join('');
        const reuse = (...names) => list.querySelectorAll('p').forEach((p, at) => p.textContent = names[at]);
        rebuild('Ada', 'Bo'); Object.assign(window, { rebuild, reuse });
        onclick = (event) => fetch(`/${event.target.previousSibling.textContent}`, { method: 'POST' })</script>";
    let tab = t.page(html).await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    let ambiguous = model.call("click_ax", json!({ "ref": "Delete" })).await?;
    assert!(
        ambiguous.text.ends_with("[1] button \"Delete\" in \"Ada\"\n[2] button \"Delete\" in \"Bo\""),
        "{}",
        ambiguous.text
    );

    for (change, number) in [("rebuild('Bo', 'Ada')", 1), ("reuse('Ada', 'Bo')", 2)] {
        tab.eval(change).await?;
        model.ok("click_ax", json!({ "ref": number })).await?;
    }
    for (change, number, news) in
        [("reuse('Cy', 'Bo')", 1, "Cy\n[3] button"), ("rebuild('Cy', 'Di')", 2, "Di\n[4] button")]
    {
        tab.eval(change).await?;
        let refused = model.call("click_ax", json!({ "ref": number })).await?;
        assert!(refused.status == ToolStatus::Error && refused.text.contains(news), "{}", refused.text);
    }
    t.site.wait_for("/Bo").await?;
    assert_eq!(t.site.posts().iter().map(|post| post.path.as_str()).collect::<Vec<_>>(), ["/Ada", "/Bo"]);
    Ok(())
}

natively!(a_long_table_is_searched_rather_than_read, a_number_never_leads_to_another_row);
