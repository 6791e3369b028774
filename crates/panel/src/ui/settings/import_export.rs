//! Exports the settings to a file, and loads one into the form.

use super::editor::Editor;
use super::fields::folded;
use crate::form::Form;
use crate::ui::widgets::{Icon, button, callout};
use crate::ui::{dom, files};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{ExportSettings, ImportedSettings, ReadSettings};
use protocol::settings::Settings;
use words::t;

/// What an export or an import has to say.
#[derive(Clone)]
enum Report {
    Done(String),
    Failed(String),
    /// The file is looser than the stored settings in those with these labels.
    Looser {
        labels: String,
        as_written: Box<Settings>,
    },
    /// The user has taken the file's values for them all the same.
    Loosened {
        labels: String,
    },
}

pub fn import_export(editor: Editor) -> AnyView {
    let (with_keys, outcome) = (RwSignal::new(false), RwSignal::new(None::<Report>));
    let export = move || {
        let with_keys = with_keys.get();
        spawn_local(async move {
            outcome.try_set(Some(export(editor, with_keys).await.map_or_else(Report::Failed, Report::Done)));
        });
    };
    let import = move |event: web_sys::Event| {
        if let Some(file) = files::chosen(&event).pop() {
            spawn_local(async move {
                outcome.try_set(Some(import(editor, &file).await.unwrap_or_else(Report::Failed)));
            });
        }
    };
    let report = move || {
        outcome.get().map(|report| match report {
            Report::Done(text) => callout("success", Icon::Check, text),
            Report::Failed(text) => callout("error", Icon::Warning, text),
            Report::Looser { labels, as_written } => {
                let text = t!("imported-kept", settings = &labels);
                let loosen = button("button", t!("import-loosen"), move || {
                    editor.form.set(Form::new(&as_written));
                    dom::focus("details:has(#import) > summary");
                    outcome.set(Some(Report::Loosened { labels: labels.clone() }));
                });
                let content = view! { <p>{t!("imported")}</p><p>{text}</p><div class="onward">{loosen}</div> };
                callout("warning", Icon::Warning, content)
            }
            Report::Loosened { labels } => {
                callout("warning", Icon::Warning, t!("imported-loosened", settings = labels))
            }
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

/// Loads a file into the form without saving it. A file can name any server, so the user must see it first.
async fn import(editor: Editor, file: &files::Blob) -> Result<Report, String> {
    let file = files::read(file).await?;
    let ImportedSettings { settings, kept, as_written } =
        editor.panel.request(ReadSettings { file }).await.map_err(|error| error.text)?;
    editor.form.try_set(Form::new(&settings));
    if kept.is_empty() {
        return Ok(Report::Done(t!("imported")));
    }
    let labels: Vec<_> = kept.into_iter().map(|label| t!("target-named", name = label)).collect();
    Ok(Report::Looser { labels: labels.join(&t!("between-items")), as_written: Box::new(as_written) })
}
