//! The tool that reads a page as data.

use crate::harness::prelude::*;

const ARTICLE: &str = "<title>Tides</title><header><a href=/>Site</a></header><nav><a href=/menu>Menu</a></nav>
    <main><h1>Tides</h1><p id=lead>The <a href=/moon>Moon</a> pulls the <a href=#sea>sea</a>.
    <ol><li>Flood<ul><li>Spring</ul><li>Ebb</ol>
    <table><caption>Heights</caption><tr><th>Port<th>Metres<tr><td rowspan=2>Brest<td>7<tr><td>5</table>
    <pre>if high:\n    wait()</pre><p><img src=/chart.png alt=Chart width=40 height=30 style=display:block></main><footer>Legal</footer>";

async fn data_is_extracted_as_json(t: &mut Test) -> Result<()> {
    let mut model = t.drive(&t.page(ARTICLE).await?, Mode::Ask).await?;
    let link = |number: u32, text: &str, path: &str| json!({ "ref": number, "text": text, "url": t.site.url(path) });
    let cases = [
        (
            "tables",
            json!([{ "table": "Heights", "columns": ["Port", "Metres"], "rows": 2 }, ["Brest", "7"], ["Brest", "5"]]),
        ),
        ("lists", json!([{ "list": "Tides", "items": 2 }, "Flood", "Ebb", { "list": "Tides", "items": 1 }, "Spring"])),
        ("headings", json!([{ "level": 1, "text": "Tides" }])),
        ("images", json!([{ "url": t.site.url("/chart.png"), "alt": "Chart", "width": 40, "height": 30 }])),
        (
            "links",
            json!([link(1, "Site", "/"), link(2, "Menu", "/menu"), link(3, "Moon", "/moon"), link(4, "sea", "/#sea")]),
        ),
    ];
    for (kind, expected) in cases {
        let text = model.ok("extract_data", json!({ "kind": kind })).await?;
        assert_eq!(text.lines().map(serde_json::from_str::<Value>).collect::<Result<Value, _>>()?, expected);
    }
    assert_eq!(model.ok("extract_data", json!({ "kind": "forms" })).await?, "No forms here.");
    Ok(())
}

natively!(data_is_extracted_as_json);
