//! The Library's lists of skills and memory, and `/memory`, in the real panel.

use super::*;
use crate::panel::inspection::check_screen;
use crate::panel::{PanelExt, file, open_page_and_panel};
use words::t;

async fn a_skill_is_imported_edited_exported_and_deleted(t: &mut Test) -> Result<()> {
    let (tab, panel) = open_page_and_panel(t).await?;
    let source = tides(&t.site, "/api");
    t.site.serve("/latest", Response::redirect(&t.site.serve("/SKILL.md", Response::text(source.clone()))));
    panel.press(&t!("library")).await?;
    panel.press(&t!("skills")).await?;
    panel.wait_for_text("compare-offers").await?;
    check_screen(t, &panel, "skills").await?;

    panel.press(&t!("skill-add")).await?;
    for (path, refusal) in [("/", t!("skill-not-text")), ("/nothing", "HTTP 404".into())] {
        panel.fill("#skill-address", &t.site.url(path)).await?;
        panel.press(&t!("skill-fetch")).await?;
        panel.wait_for_text(&refusal).await?;
    }
    let damaged = source.replace("method: POST", "method: SEND");
    panel.pick_files("#skill-file", &[file("SKILL.md", "text/markdown", &json!(damaged).to_string())]).await?;
    panel.wait_for_value("#skill-new", &damaged).await?;
    panel.press(&t!("skill-save")).await?;
    panel
        .wait_for_text(&t!(
            "skill-refused",
            line = 11,
            reason = t!("skill-method-wrong", methods = "GET, POST, PUT, PATCH, DELETE")
        ))
        .await?;
    check_screen(t, &panel, "skill-refused").await?;
    panel.fill("#skill-address", &t.site.url("/latest")).await?;
    panel.press(&t!("skill-fetch")).await?;
    panel.wait_for_value("#skill-new", &source).await?;
    panel.press(&t!("skill-save")).await?;
    panel.wait_for("!document.querySelector('details[open]')").await?;

    panel.press("tides").await?;
    panel.fill("#skill-source-tides", &source.replace("Look up tides", "Check the sea")).await?;
    panel.press(&t!("skill-save")).await?;
    panel.wait_for_text("Check the sea").await?;
    t.model.script([say("Hello.")]);
    t.ask(&tab, "Hello").await?;
    assert!(t.model.requests()[0].text().contains("- tides: Check the sea"));
    panel.press("tides").await?;
    panel.press(&t!("skill-export")).await?;
    assert!(t.take_download("tides.md").await?.starts_with(b"---\nskill_format: 1\nname: tides\n"));
    panel.press(&t!("history-delete")).await?;
    panel.press(&t!("history-delete-now")).await?;
    panel.wait_for("!document.body.innerText.includes('Check the sea')").await?;

    panel.press("youtube-transcript").await?;
    panel.press(&t!("skill-use")).await?;
    panel.wait_for_text(&t!("skill-server-wrong")).await?;
    panel.wait_for("!document.querySelector('#skill-on-youtube-transcript').checked").await?;
    panel.fill("#skill-server-youtube-transcript", &t.site.url("/")).await?;
    panel.press(&t!("skill-use")).await?;
    panel.wait_for("!document.querySelector('details[open] .state')").await?;
    panel.eval("document.querySelector('details[open]').scrollIntoView()").await?;
    check_screen(t, &panel, "skill").await?;
    t.model.script([say("Hello.")]);
    t.ask(&tab, "Hello").await?;
    let catalogue = t.model.requests()[1].texts().remove(0);
    assert!(catalogue.contains("- youtube-transcript:") && !catalogue.contains("tides"), "{catalogue}");
    delete_skills_and_memory(t).await
}

async fn memory_is_kept_by_command_by_card_and_in_the_library(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    panel.write("/memory --add I sail a dinghy").await?;
    let id = t.session.port().await?.request(ListMemory {}).await?[0].id;
    panel.wait_for_text(&t!("memory-added", id = id, text = "I sail a dinghy")).await?;
    t.model.script([call("remember", json!({ "text": "My club is in Brest" })), done("Noted.")]);
    panel.act_on("Remember my club").await?;
    panel.wait_for_text(&t!("approval-remember")).await?;
    check_screen(t, &panel, "memory-card").await?;
    panel.press(&t!("approval-keep")).await?;
    panel.wait_for_end("Noted.").await?;
    assert!(t.model.requests()[0].text().contains("- I sail a dinghy"));
    panel.write(&format!("/memory --forget {id}")).await?;
    panel.wait_for_text(&t!("memory-forgotten", text = "I sail a dinghy")).await?;

    panel.fill("#message", "/memory").await?;
    panel.click(".composer .primary").await?;
    panel.fill("#memory-text", "I prefer morning tides, and never sail in more than twenty knots").await?;
    panel.click(".library .primary").await?;
    panel.press(&t!("memory-edit", id = id + 2)).await?;
    check_screen(t, &panel, "memory").await?;
    panel.fill("#memory-text", "I prefer evenings").await?;
    panel.click(".library .primary").await?;
    panel.wait_for_text("I prefer evenings").await?;
    panel.press(&t!("memory-forget", id = id + 1)).await?;
    panel.wait_for("document.querySelectorAll('.memory-note').length === 1").await?;
    assert_eq!(memory_notes(t).await?, ["I prefer evenings"]);
    delete_skills_and_memory(t).await
}

in_both!(a_skill_is_imported_edited_exported_and_deleted);
alike_in_both!(memory_is_kept_by_command_by_card_and_in_the_library);
translated!(a_skill_is_imported_edited_exported_and_deleted, memory_is_kept_by_command_by_card_and_in_the_library);
