//! The settings, in the panel and as the Options page.

use super::*;
use protocol::model::{Prices, Tier};

fn field(name: &str) -> String {
    format!("[name='{name}']")
}

/// Waits until the field has the focus and is described by a refusal, and returns that.
async fn refusal_at(panel: &Panel, name: &str) -> Result<String> {
    let refusal = format!(
        "document.activeElement.matches({}) &&
         document.getElementById(document.activeElement.getAttribute('aria-describedby'))
           .querySelector('.refusal')?.innerText",
        json!(format!("{}[aria-invalid=true]", field(name)))
    );
    Ok(serde_json::from_value(panel.wait_for(&refusal).await?)?)
}

async fn a_first_visit_leads_through_set_up_to_an_answer(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.models.clear()).await?;
    t.model.serve("/v1/models", Response::json(json!({ "data": [{ "id": "large" }, { "id": "small" }] })));
    t.page(SIGN_UP).await?;
    let panel = t.panel().await?;
    panel.wait_for_text("Welcome to Outrigger").await?;
    panel.press("Settings").await?;
    panel.choose("models.0.provider", "OpenRouter").await?;
    panel.wait_for_value(&field("models.0.base_url"), "https://openrouter.ai/api/v1").await?;
    panel.wait_for_value(&field("models.0.model"), "openrouter/free").await?;
    panel.choose("models.0.provider", "Cloudflare").await?;
    panel.wait_for_text("Account ID").await?;

    panel.choose("models.0.provider", "OpenAI-compatible").await?;
    panel.wait_for_value(&field("models.0.model"), "").await?;
    panel.fill(&field("models.0.base_url"), &t.model.base_url()).await?;
    panel.fill(&field("models.0.api_key"), " sk-pasted\u{200b}").await?;
    panel.press("Load models").await?;
    panel.choose("models.0.listed", "small").await?;
    let obey = Reply::with(|request| call(request.tools()[0], json!({})));
    t.model.script([Reply::error(401, "Incorrect API key"), obey]);
    panel.press("Test connection").await?;
    panel.wait_for_text("did not accept the API key").await?;
    panel.press("Test connection").await?;
    panel.wait_for_text("It works.").await?;
    panel.click(".save .primary").await?;

    t.model.script([say("A sign-up form.")]);
    panel.press("Summarise this page").await?;
    panel.type_keys("\n").await?;
    panel.wait_for_end("A sign-up form.").await?;
    let request = t.model.requests().pop().unwrap();
    assert_eq!(
        (request.body["model"].as_str(), request.http.header("authorization")),
        (Some("small"), Some("Bearer sk-pasted"))
    );
    Ok(())
}

async fn what_is_visible_is_saved_and_a_refusal_shows_at_its_field(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    panel.press("Settings").await?;
    for fold in ["Advanced", "Roles", "Plans and limits", "Screenshots"] {
        panel.press(fold).await?;
    }
    let typed = [
        ("models.0.model", "typed-name"),
        ("models.0.api_key", "sk-世-1"),
        ("models.0.context_tokens", "lots"),
        ("models.0.prices.input", "$0.50"),
        ("models.0.prices.output", "2"),
        ("review_every", "7"),
        ("step_limit", "500"),
        ("spending_cap_usd", "1.25"),
    ];
    for (name, text) in typed {
        panel.fill(&field(name), text).await?;
    }
    panel.compose(&field("models.0.model")).await?;
    for (name, option) in
        [("models.0.tier", "Mid"), ("models.0.vision", "Sees"), ("planner", "typed"), ("describer", "typed")]
    {
        panel.choose(name, option).await?;
    }
    for pressed in ["Plan before acting", "After each action", "When a page has no text", "Plans and limits"] {
        panel.press(pressed).await?;
    }

    let before = stored(t).await?;
    for (name, reason, corrected) in [
        ("models.0.context_tokens", "whole number", "32k"),
        ("step_limit", "5 to 200", "50"),
        ("models.0.api_key", "key", "sk-1"),
    ] {
        panel.click(".save .primary").await?;
        let refusal = refusal_at(&panel, name).await?;
        assert!(refusal.contains(reason) && !refusal.contains("sk-"), "{refusal}");
        assert_eq!(stored(t).await?, before);
        panel.fill(&field(name), corrected).await?;
    }
    panel.press("Save and go back").await?;
    panel.wait_for_text("What can I do for you here?").await?;

    let (mut expected, id) = (before.clone(), Some(before.models[0].id.clone()));
    let model = &mut expected.models[0];
    (model.model, model.api_key) = ("typed-name".into(), "sk-1".into());
    (model.tier, model.vision, model.context_tokens) = (Some(Tier::Mid), Some(true), Some(32_000));
    model.prices = Some(Prices { input: 0.5, output: 2.0, ..Prices::default() });
    (expected.planner, expected.describer) = (id.clone(), id);
    (expected.review_every, expected.step_limit, expected.spending_cap_usd) = (7, 50, Some(1.25));
    (expected.plan_before_act, expected.screenshot_after_action, expected.screenshot_fallback) = (true, true, false);
    assert_eq!(stored(t).await?, expected);

    t.session.api("runtime.openOptionsPage", json!([])).await?;
    let options = wait::until("the Options page", async || {
        for tab in t.session.tabs().await? {
            if tab.url().await?.ends_with("options.html") {
                return Ok(Some(tab));
            }
        }
        Ok(None)
    });
    let shown = "document.querySelector('[name=step_limit]')?.value === '50'
        && document.querySelector('[name=planner]').selectedOptions[0].text";
    assert_eq!(options.await?.wait_for(shown).await?, "typed-name");
    Ok(())
}

async fn a_found_server_adds_a_model_and_a_model_is_removed(t: &mut Test) -> Result<()> {
    let local = MockModel::start()?;
    local.as_ollama(&["tools"]);
    let (_, panel) = open_page_and_panel(t).await?;
    panel.press("Settings").await?;
    panel.fill(&field("find"), &t.site.ip_url("")).await?;
    panel.click(".find button").await?;
    panel.wait_for_text("No model server answered.").await?;
    panel.fill(&field("find"), &local.origin()).await?;
    assert!(local.probes().is_empty(), "nothing is probed before the click");
    panel.click(".find button").await?;
    panel.press("Use mock").await?;
    panel.wait_for("document.activeElement.name === 'models.1.model'").await?;
    panel.press("Remove this model").await?;
    panel.wait_for_value(&field("models.0.base_url"), &local.origin()).await?;
    panel.click(".save .primary").await?;
    panel.wait_for_text("What can I do for you here?").await?;
    let [model] = &stored(t).await?.models[..] else { panic!("not one model") };
    assert_eq!([&model.provider, &model.base_url, &model.model], ["ollama", &local.origin(), "mock"]);
    Ok(())
}

in_both!(a_first_visit_leads_through_set_up_to_an_answer);
alike_in_both!(
    what_is_visible_is_saved_and_a_refusal_shows_at_its_field,
    a_found_server_adds_a_model_and_a_model_is_removed
);
