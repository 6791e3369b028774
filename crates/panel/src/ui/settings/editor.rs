//! The form being edited: loading it, saving it, and showing an error at its field.

use crate::form::{Form, model_field};
use crate::ui::dom;
use crate::ui::state::Panel;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{CommandError, SaveSettings};
use protocol::settings::Settings;
use web_sys::HtmlElement;
use words::t;

#[derive(Clone, Copy)]
pub struct Editor {
    pub panel: Panel,
    pub form: RwSignal<Form>,
    /// The form as it was loaded.
    stored: RwSignal<Form>,
    error: RwSignal<Option<CommandError>>,
    saved: RwSignal<bool>,
    close: Option<Callback<()>>,
}

impl Editor {
    pub fn new(panel: Panel, close: Option<Callback<()>>) -> Self {
        let (form, stored, error, saved) = Default::default();
        let editor = Self { panel, form, stored, error, saved, close };
        // Settings may come late, or change in another window. They never replace the user's edits.
        Effect::new(move || {
            if let Some(settings) = panel.settings.get().filter(|_| !untrack(|| editor.is_changed())) {
                editor.load(&settings);
            }
        });
        editor
    }

    fn load(self, settings: &Settings) {
        let mut form = Form::new(settings);
        if form.models.is_empty() {
            form.add_model();
        }
        self.stored.set(form.clone());
        self.form.set(form);
    }

    pub fn is_changed(self) -> bool {
        self.form.with(|form| self.stored.with(|stored| form != stored))
    }

    pub fn state(self) -> Option<String> {
        if self.is_changed() { Some(t!("settings-unsaved")) } else { self.saved.get().then(|| t!("settings-saved")) }
    }

    pub fn edit(self, change: impl FnOnce(&mut Form)) {
        self.error.set(None);
        self.form.update(change);
    }

    pub fn add_model(self) {
        let index = self.form.with(|form| form.models.len());
        self.edit(Form::add_model);
        self.show(model_field(index, "provider"));
    }

    /// Takes the user to a field that an edit has just added.
    pub fn show(self, field: String) {
        dom::after_render(move || _ = reveal(&field));
    }

    pub fn save(self) {
        let (form, loaded, latest) = (self.form.get(), self.stored.get(), self.panel.settings.get());
        let (is_changed, language) = (self.is_changed(), words::language());
        spawn_local(async move {
            let read = || latest.as_ref().map_or_else(|| form.read(), |latest| form.merge_into(&loaded, latest));
            let stored = async { self.panel.request(SaveSettings { settings: read()? }).await };
            let outcome = if is_changed { stored.await.map(Some) } else { Ok(None) };
            if self.form.is_disposed() {
                // Changing the language redraws the whole panel, which disposes of this editor.
                if self.close.is_some() && words::language() != language {
                    self.panel.screen.set(crate::ui::state::Screen::Chat);
                }
                return;
            }
            match outcome {
                Ok(settings) => self.finish(&form, settings),
                Err(error) => self.show_error(error),
            }
        });
    }

    fn finish(self, sent: &Form, settings: Option<Settings>) {
        self.error.set(None);
        self.saved.set(true);
        // What was typed while the save was on its way stays on the screen, unsaved.
        if self.form.with(|form| form != sent) {
            return;
        }
        if let Some(settings) = settings {
            self.load(&settings);
            self.panel.settings.set(Some(settings));
        }
        if let Some(close) = self.close {
            close.run(());
        }
    }

    pub fn show_error(self, mut error: CommandError) {
        error.field = error.field.as_deref().and_then(reveal);
        self.error.try_set(Some(error));
    }

    pub fn error_at(self, field: &str) -> Option<String> {
        self.error.get().filter(|error| error.field.as_deref() == Some(field)).map(|error| error.text)
    }

    /// An error that belongs to no field on the screen.
    pub fn general_error(self) -> Option<String> {
        self.error.get().filter(|error| error.field.is_none()).map(|error| error.text)
    }
}

/// Unfolds and focuses a field, or the first of a group such as `prices`. Returns its name.
fn reveal(field: &str) -> Option<String> {
    let control: HtmlElement = dom::find(&format!("[name='{field}'], [name^='{field}.']"))?;
    while let Ok(Some(folded)) = control.closest("details:not([open])") {
        folded.set_attribute("open", "").ok()?;
    }
    control.focus().ok()?;
    control.get_attribute("name")
}
