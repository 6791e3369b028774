//! What a model is told when it reads or edits a long text.

use crate::harness::prelude::*;
use protocol::settings::Secret;

fn berths() -> String {
    (1..=900).map(|number| format!("Berth {number} costs 35 euros a night.\n")).collect()
}

async fn editing(t: &Test, text: &str) -> Result<ManualModel> {
    let html = format!(
        "<form method=post action=/save><textarea name=body aria-label=Body>{text}</textarea><button>Save</button></form>"
    );
    t.drive(&t.page(html).await?, Mode::Act).await
}

async fn refusal(model: &mut ManualModel, arguments: Value) -> Result<String> {
    let result = model.call("edit_text", arguments).await?;
    assert_eq!(result.status, ToolStatus::Error, "{}", result.text);
    Ok(result.text)
}

async fn a_long_text_is_found_read_in_pages_and_edited(t: &mut Test) -> Result<()> {
    let mut model = editing(t, &berths()).await?;
    let found = model.ok("find", json!({ "text": "Berth 570 costs" })).await?;
    assert!(found.contains("[1] textbox \"Body\" value=\"…") && found.contains("Berth 570"), "{found}");

    let (mut read, mut pages) = (String::new(), 0);
    while pages == 0 || read.ends_with(']') {
        pages += 1;
        read.truncate(read.rfind("[more").unwrap_or(read.len()));
        read += &model.ok("get_accessibility_tree", json!({ "ref": 1, "page": pages })).await?;
    }
    assert!(pages > 1);
    assert_eq!(read, berths().trim_end());

    let edit = |find: &str| json!({ "ref": 1, "find": find, "replace": "Berth 570 costs 40 euros" });
    let repeated = refusal(&mut model, edit("70 costs 35 euros")).await?;
    assert!(repeated.contains("9 times") && repeated.contains("Berth 170 costs"), "{repeated}");
    let missing = refusal(&mut model, edit("Berth 570 cost 35 euro")).await?;
    assert!(missing.lines().nth(1).is_some_and(|first| first.contains("Berth 570 costs")), "{missing}");
    assert!(refusal(&mut model, json!({ "ref": 1, "find": "Berth 570" })).await?.contains("Give replace"));

    assert!(
        model.ok("edit_text", edit("Berth 570 costs 35 euros")).await?.contains("Berth 570 costs 40 euros a night.")
    );
    model.ok("click_ax", json!({ "ref": "Save" })).await?;
    let body = t.site.posts()[0].form()["body"].replace("\r\n", "\n");
    assert_eq!(body, berths().replace("570 costs 35", "570 costs 40"));
    Ok(())
}

async fn no_result_quotes_a_part_of_a_secret(t: &mut Test) -> Result<()> {
    let value = "correct horse battery staple, and some more words to pass the cut";
    let secret = Secret { name: "phrase".into(), origin: t.site.origin(), value: value.into() };
    t.configure(|settings| settings.secrets = vec![secret]).await?;
    let mut model = editing(t, &format!("one word {value} two word end")).await?;
    refusal(&mut model, json!({ "ref": 1, "find": " word ", "replace": "" })).await?;
    model.ok("edit_text", json!({ "ref": 1, "find": "one", "replace": "1" })).await?;
    model.ok("get_accessibility_tree", json!({ "ref": 1 })).await?;
    assert!(!model.request.text().contains("horse"), "{}", model.request.text());
    Ok(())
}

natively!(a_long_text_is_found_read_in_pages_and_edited, no_result_quotes_a_part_of_a_secret);
