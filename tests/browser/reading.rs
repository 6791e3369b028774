//! The tools that read a page as prose or as data.

use tests::prelude::*;

in_both!(the_article_is_read_as_markdown, a_form_is_verified, the_selection_is_read);

const ARTICLE: &str = "<title>Tides</title><header><a href=/>Site</a></header><nav><a href=/menu>Menu</a></nav>
    <main><h1>Tides</h1><p id=lead>The <a href=/moon>Moon</a> pulls the <a href=#sea>sea</a>.
    <ol><li>Flood<ul><li>Spring</ul><li>Ebb</ol>
    <table><caption>Heights</caption><tr><th>Port<th>Metres<tr><td rowspan=2>Brest<td>7<tr><td>5</table>
    <pre>if high:\n    wait()</pre><p><img src=/chart.png alt=Chart width=40 height=30 style=display:block></main><footer>Legal</footer>";

async fn the_article_is_read_as_markdown(t: &mut Test) -> Result<()> {
    let mut model = t.drive(&t.page(ARTICLE).await?, Mode::Ask).await?;
    let expected = format!(
        "[page: \"Tides\" {}]\n# Tides\nThe [Moon]({}) pulls the sea.\n1. Flood\n  - Spring\n2. Ebb\nHeights\n\n\
         | Port | Metres |\n|---|---|\n| Brest | 7 |\n| ^ | 5 |\n\n```\nif high:\n    wait()\n```\n[image: Chart]",
        t.site.url("/"),
        t.site.url("/moon"),
    );
    assert_eq!(model.ok("read_page", json!({})).await?, expected);
    assert_eq!(model.call("read_page", json!({ "page": 2 })).await?.text, "There is no page 2: the last is page 1.");
    let image: Value = serde_json::from_str(&model.ok("extract_data", json!({ "kind": "images" })).await?)?;
    assert_eq!(image, json!({ "url": t.site.url("/chart.png"), "alt": "Chart", "width": 40, "height": 30 }));
    Ok(())
}

async fn a_form_is_verified(t: &mut Test) -> Result<()> {
    let html = "<form><input aria-label=Search></form><form aria-label=Join><label>Name <input id=who required></label>
        <label>Code <input value=x aria-invalid=true aria-describedby=why></label><p id=why>Too short</p>
        <label><input type=checkbox checked>Agree</label><button>Join</button></form>
        <script>who.setCustomValidity('Who are you?')</script>";
    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    let expected = r#"Fields: 3. With errors: 2.
[2] textbox "Name" required empty error="Who are you?"
[3] textbox "Code" value="x" invalid error="Too short"
[4] checkbox "Agree" checked"#;
    assert_eq!(model.ok("verify_form", json!({ "ref": "Join" })).await?, expected);
    let forms = model.ok("extract_data", json!({ "kind": "forms", "ref": "Join" })).await?;
    assert!(
        forms.starts_with("{\"form\":\"Join\",\"controls\":4}\n{\"ref\":2,\"role\":\"textbox\",\"name\":\"Name\""),
        "{forms}"
    );
    Ok(())
}

async fn the_selection_is_read(t: &mut Test) -> Result<()> {
    let tab = t.page(format!("{ARTICLE}<input id=field value='one two three'>")).await?;
    let mut model = t.drive(&tab, Mode::Ask).await?;
    for (script, selected) in [
        ("", "Nothing is selected."),
        ("getSelection().selectAllChildren(lead)", "The Moon pulls the sea."),
        ("field.focus(); field.setSelectionRange(4, 7)", "two"),
    ] {
        tab.eval(script).await?;
        assert_eq!(model.ok("get_selection", json!({})).await?.trim(), selected);
    }
    Ok(())
}
