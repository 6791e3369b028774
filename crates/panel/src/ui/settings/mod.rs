//! The settings screen.

mod appearance;
mod dictation;
mod discovery;
mod editor;
mod fields;
mod grants;
mod import_export;
mod model;
mod runs;
mod safety;

use super::dom;
use super::problems::problems;
use super::state::Panel;
use super::widgets::{Icon, button, callout, icon_button};
use editor::Editor;
use leptos::prelude::*;
use words::t;

/// `close` leads back to the chat. The Options page has none.
pub fn screen(panel: Panel, close: Option<Callback<()>>) -> AnyView {
    let editor = Editor::new(panel, close);
    let is_ready = move || panel.settings.with(Option::is_some) && !panel.providers.with(Vec::is_empty);
    let error = move || editor.general_error().map(|text| callout("error", Icon::Warning, text));
    dom::after_render(|| dom::focus("#settings-title"));
    view! {
        <div class="screen settings">
            <header class="bar">
                {close.map(|_| icon_button("", Icon::Back, t!("settings-back"), move || editor.save()))}
                <div class="bar-title"><h1 id="settings-title" tabindex="-1">{t!("settings")}</h1></div>
            </header>
            <main class="form">
                <Show when=is_ready>
                    {models(editor)}{runs::roles(editor)}{runs::limits(editor)}
                    {safety::safety(editor)}{grants::grants(panel)}{safety::personal(editor)}
                    {dictation::dictation(editor)}{appearance::appearance(editor)}{import_export::import_export(editor)}
                </Show>
            </main>
            <footer class="dock">
                {problems(panel)}
                <div class="problems" role="alert">{error}</div>
                <div class="save">
                    <span class="hint" role="status">{move || editor.state()}</span>
                    {close.map(|close| button("button", t!("settings-cancel"), move || close.run(())))}
                    {button("button primary", t!("settings-save"), move || editor.save())}
                </div>
            </footer>
        </div>
    }
    .into_any()
}

fn models(editor: Editor) -> AnyView {
    // A card's fields are named by its place in the list, so it is drawn anew when that changes.
    let places = Memo::new(move |_| {
        editor
            .form
            .with(|form| form.models.iter().map(|model| model.settings.id.clone()).enumerate().collect::<Vec<_>>())
    });
    let has_blank = move || editor.form.with(|form| form.models.iter().any(|model| model.settings.provider.is_empty()));
    view! {
        <section>
            <h2>{move || t!("models", count = places.with(Vec::len))}</h2>
            <For each=move || places.get() key=Clone::clone children=move |(index, id)| model::card(editor, index, id) />
            <Show when=move || !has_blank()>{button("button", t!("model-add"), move || editor.add_model())}</Show>
        </section>
        {discovery::discovery(editor)}
    }
    .into_any()
}
