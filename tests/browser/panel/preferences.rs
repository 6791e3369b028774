//! The model picker, favourites, theme, language, and settings as a file.

use super::*;
use protocol::settings::Secret;

async fn the_picker_chooses_the_model_and_favourites_keep_their_mode(t: &mut Test) -> Result<()> {
    let other = MockModel::start()?;
    let second = protocol::model::ModelSettings { id: protocol::ids::ModelId("second".into()), ..other.settings() };
    t.configure(|settings| settings.models.push(second)).await?;
    let (_, panel) = open_page_and_panel(t).await?;
    panel.fill("#model", "second").await?;
    wait_until_stored(t, |settings| settings.navigator.is_some()).await?;
    other.script([done("Nothing is due."), done("Still nothing.")]);
    panel.act_on("Check my fees").await?;
    panel.wait_for_end("Nothing is due.").await?;
    panel.press("Save as a favourite").await?;
    panel.press("New conversation").await?;
    panel.click(".welcome .favourite").await?;
    panel.type_keys("\n").await?;
    panel.wait_for_end("Still nothing.").await?;
    let again = &other.requests()[1];
    assert!(again.text().contains("Check my fees") && again.tools().contains(&"click_ax"));
    assert!(t.model.requests().is_empty());
    panel.press("Favourites").await?;
    panel.press("Remove this favourite").await?;
    wait_until_stored(t, |settings| settings.favourites.is_empty()).await
}

async fn theme_and_language_apply_at_once_and_reach_errors(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    panel.set_appearance(320, "light").await?;
    panel.fill("#message", "Un brouillon").await?;
    panel.press("Settings").await?;
    panel.press("Appearance and language").await?;
    panel.choose("theme", "Dark").await?;
    panel.choose("language", "Français").await?;
    panel.click(".save .primary").await?;
    panel.wait_for("document.documentElement.lang === 'fr'").await?;
    panel.wait_for("window.getComputedStyle(document.body).color.match(/\\d+/)[0] > 200").await?;
    panel.wait_for_value("#message", "Un brouillon").await?;
    panel.wait_for(&format!("Boolean({})", pressable("Paramètres"))).await?;
    t.model.script([Reply::error(401, "Incorrect API key")]);
    panel.write("Bonjour").await?;
    panel.wait_for_end("clé").await?;
    assert!(!panel.text().await?.contains("did not accept"));
    Ok(())
}

/// A browser speaks Chinese only with a language pack, so the copy's panel is told that it does.
async fn the_browsers_language_is_the_default(t: &mut Test) -> Result<()> {
    let pretend = "api.i18n.getUILanguage = () => 'zh-Hans-SG';";
    let copy = tests::ExtensionCopy::with(t.browser, "")?.with_panel_script(pretend)?;
    let mut t = Test::start(t.browser, &copy.launch()).await?;
    t.page(SIGN_UP).await?;
    let panel = t.panel().await?;
    panel.wait_for("document.documentElement.lang === 'zh-CN'").await?;
    assert!(panel.offers("设置").await?);
    let manifest = t.session.api("runtime.getManifest", json!([])).await?;
    assert!(!manifest.to_string().contains("__MSG_"), "{manifest}");
    let words = t.session.eval_in_extension("return (await fetch('/_locales/zh_CN/messages.json')).text()").await?;
    assert!(words.as_str().is_some_and(|words| words.contains("侧边栏")), "{words}");
    Ok(())
}

async fn settings_leave_without_keys_unless_asked_and_come_back(t: &mut Test) -> Result<()> {
    let secret = Secret { name: "pin".into(), origin: t.site.origin(), value: "tide-7".into() };
    t.configure(|it| (it.models[0].api_key, it.secrets, it.step_limit) = ("sk-private".into(), vec![secret], 44))
        .await?;
    let before = stored(t).await?;
    let (_, panel) = open_page_and_panel(t).await?;
    panel.press("Settings").await?;
    panel.press("Export and import").await?;
    let mut exports = Vec::new();
    for _ in 0..2 {
        panel.press("Export settings").await?;
        exports.push(String::from_utf8(t.take_download(".json").await?)?);
        panel.press("Include keys and secrets").await?;
    }
    let tells = |text: &String| ["44", "sk-private", "tide-7"].map(|part| text.contains(part));
    assert_eq!(exports.iter().map(tells).collect::<Vec<_>>(), [[true, false, false], [true; 3]]);

    panel.press("Cancel").await?;
    t.configure(|_| {}).await?;
    panel.press("Settings").await?;
    panel.press("Export and import").await?;
    panel.pick_files("#import", &[file("notes.json", "application/json", "'{\"a\": 1}'")]).await?;
    panel.wait_for_text("no list of models").await?;
    panel.pick_files("#import", &[file("settings.json", "application/json", &json!(exports[1]).to_string())]).await?;
    panel.wait_for_text("Look them over, then save.").await?;
    assert_ne!(stored(t).await?, before, "a file takes effect only once it is saved");
    panel.click(".save .primary").await?;
    wait_until_stored(t, |settings| *settings == before).await
}

async fn a_development_build_starts_from_its_local_settings(t: &mut Test) -> Result<()> {
    let copy = tests::ExtensionCopy::with(t.browser, "")?;
    let settings = json!({ "models": [t.model.settings()], "step_limit": 33 }).to_string();
    std::fs::write(copy.dir().join("pkg/local-settings.js"), format!("export default {};", json!(settings)))?;
    let session = runner::Session::start(t.browser, &copy.launch()).await?;
    let settings = session.port().await?.request(GetSettings {}).await?;
    assert_eq!((settings.step_limit, &settings.models[0].base_url), (33, &t.model.base_url()));
    Ok(())
}

in_both!(the_browsers_language_is_the_default, settings_leave_without_keys_unless_asked_and_come_back);
alike_in_both!(
    the_picker_chooses_the_model_and_favourites_keep_their_mode,
    theme_and_language_apply_at_once_and_reach_errors,
    a_development_build_starts_from_its_local_settings
);
