//! Approval, question and plan cards.

use super::*;

const NAME: &str = "return document.querySelector('[name=name]').value";

async fn deny_changes_nothing_and_always_holds_until_it_is_revoked(t: &mut Test) -> Result<()> {
    let (tab, panel) = open_page_and_panel(t).await?;
    let task = |name: &str| [set_field("textbox", "Name", name), done(&format!("Finished with {name}."))];
    t.model.script(["Ann", "Bea", "Cy", "Di"].into_iter().flat_map(task));
    panel.act_on("Fill it in").await?;
    panel.wait_for_text("Next: Set").await?;
    assert_eq!(panel.eval("return document.activeElement.id").await?, "message", "a stray key cannot approve");
    panel.press("Deny").await?;
    panel.wait_for_end("Finished with Ann.").await?;
    assert_eq!(panel.texts(".step .state").await?, ["not allowed"]);
    assert_eq!(tab.eval(NAME).await?, "");

    panel.write("Again").await?;
    panel.press("Always allow").await?;
    panel.wait_for_end("Finished with Bea.").await?;
    panel.write("Once more").await?;
    panel.wait_for_end("Finished with Cy.").await?;
    assert_eq!(tab.eval(NAME).await?, "Cy");

    panel.press("Settings").await?;
    panel.press("Allowed sites").await?;
    panel.press(&format!("Revoke {}", t.site.origin())).await?;
    panel.wait_for(&format!("!{}", pressable(&format!("Revoke {}", t.site.origin())))).await?;
    panel.press("Cancel").await?;
    panel.write("And again").await?;
    panel.press("Deny").await?;
    panel.wait_for_end("Finished with Di.").await?;
    assert_eq!(tab.eval(NAME).await?, "Cy");
    Ok(())
}

async fn a_question_is_answered_by_an_option_or_in_words(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    let ask = |question: &str| call("clarify", json!({ "question": question, "options": ["Dinghy", "Catamaran"] }));
    t.model.script([ask("Which boat?"), ask("And a second?"), ask("And a third?"), done("Noted.")]);
    panel.act_on("Sign me up").await?;
    panel.press("Catamaran").await?;
    assert!(t.model.request(1).await?.last().contains("Catamaran"));

    panel.wait_for_text("And a second?").await?;
    panel.fill("#answer", "独木").await?;
    panel.compose("#answer").await?;
    panel.fill("#answer", "独木舟").await?;
    panel.type_keys("\n").await?;
    assert!(t.model.request(2).await?.last().contains("独木舟"));

    panel.wait_for_text("And a third?").await?;
    panel.write("None").await?;
    panel.wait_for_end("Noted.").await?;
    assert_eq!(panel.texts(".asked").await?, ["Which boat?", "And a second?", "And a third?"]);
    assert_eq!(panel.texts(".user").await?[1..], ["You: Catamaran", "You: 独木舟", "You: None"]);
    assert_eq!(panel.texts(".step").await?, [""; 0]);
    Ok(())
}

async fn a_plan_is_rejected_or_edited_and_approved(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.plan_before_act = true).await?;
    let (_, panel) = open_page_and_panel(t).await?;
    let plan = || say(r#"{"goal": "Join the club", "steps": ["Fill in the name", "Press Join"]}"#);
    t.model.script([plan(), plan(), done("Followed it.")]);
    panel.act_on("Sign me up").await?;
    panel.press("Reject").await?;
    panel.wait_for_end("You rejected the plan").await?;
    assert_eq!(t.model.requests().len(), 1);

    panel.write("Try once more").await?;
    panel.press("Edit").await?;
    panel.wait_for_value("#plan-steps", "Fill in the name\nPress Join").await?;
    panel.fill("#plan-steps", "1. Fill in the name\n2. Wait for me").await?;
    panel.compose("#plan-steps").await?;
    panel.type_keys("\x1b").await?;
    panel.wait_for("document.activeElement.id === 'plan-edit'").await?;
    panel.press("Approve plan").await?;
    panel.wait_for_end("Followed it.").await?;
    assert_eq!(panel.texts(".note li").await?, ["Fill in the name", "Wait for me"]);
    let sent = t.model.requests()[2].text();
    assert!(sent.contains("Wait for me") && !sent.contains("Press Join"), "{sent}");
    Ok(())
}

in_both!(deny_changes_nothing_and_always_holds_until_it_is_revoked);
alike_in_both!(a_question_is_answered_by_an_option_or_in_words, a_plan_is_rejected_or_edited_and_approved);
