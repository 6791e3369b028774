//! Exports the settings to a file, and loads one into the form.

use super::editor::Editor;
use super::fields::folded;
use crate::form::Form;
use crate::ui::widgets::{Icon, button, callout};
use crate::ui::{dom, files};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{ExportSettings, ReadSettings};
use words::t;

pub fn import_export(editor: Editor) -> AnyView {
    let (with_keys, outcome) = (RwSignal::new(false), RwSignal::new(None::<Result<String, String>>));
    let export = move || {
        let with_keys = with_keys.get();
        spawn_local(async move { _ = outcome.try_set(Some(export(editor, with_keys).await)) });
    };
    let import = move |event: web_sys::Event| {
        if let Some(file) = files::chosen(&event).pop() {
            spawn_local(async move { _ = outcome.try_set(Some(import(editor, &file).await)) });
        }
    };
    let report = move || {
        outcome.get().map(|outcome| match outcome {
            Ok(text) => callout("success", Icon::Check, text),
            Err(text) => callout("error", Icon::Warning, text),
        })
    };
    let content = view! {
        <div class="field switch">
            <label for="with-keys">{t!("export-keys")}</label>
            <input type="checkbox" role="switch" id="with-keys" aria-describedby="with-keys-notes"
                on:change=move |event| with_keys.set(event_target_checked(&event)) />
            <div class="notes" id="with-keys-notes"><p class="hint">{t!("export-keys-hint")}</p></div>
        </div>
        <div class="actions">
            {button("button", t!("settings-export"), export)}
            {button("button", t!("settings-import"), || _ = dom::find("#import").map(|input| input.click()))}
        </div>
        <input type="file" id="import" accept=".json,application/json" hidden on:change=import />
        <div class="report" role="status">{report}</div>
    };
    folded("section", t!("transfer"), content)
}

async fn export(editor: Editor, with_keys: bool) -> Result<String, String> {
    if editor.is_changed() {
        return Err(t!("export-unsaved"));
    }
    let json = editor.panel.request(ExportSettings { with_keys }).await.map_err(|error| error.text)?;
    files::save("outrigger-settings.json", "application/json", json.as_bytes()).await
}

/// Loads a file into the form without saving it. A file can name any server and turn approvals off, so the user must
/// see it first.
async fn import(editor: Editor, file: &files::Blob) -> Result<String, String> {
    let file = files::read(file).await?;
    let settings = editor.panel.request(ReadSettings { file }).await.map_err(|error| error.text)?;
    editor.form.try_set(Form::new(&settings));
    Ok(if settings.ask_before_acting { t!("imported") } else { t!("imported-unguarded") })
}
