//! How the panel looks, and the language that it speaks.

use super::editor::Editor;
use super::fields::{Binding, Field, folded};
use leptos::prelude::*;
use protocol::settings::{Language, Theme};
use words::t;

pub fn appearance(editor: Editor) -> AnyView {
    let themes =
        vec![(None, t!("as-browser")), (Some(Theme::Light), t!("theme-light")), (Some(Theme::Dark), t!("theme-dark"))];
    let theme = Field::new(editor, "theme", t!("theme"))
        .choice(Binding::new(editor, |form| Some(&mut form.settings.theme)), themes.into());
    let languages = Language::ALL.map(|language| (Some(language), own_name(language).to_owned()));
    let languages: Vec<_> = std::iter::once((None, t!("as-browser"))).chain(languages).collect();
    let language = Field::new(editor, "language", t!("language"))
        .hint(t!("language-hint"))
        .choice(Binding::new(editor, |form| Some(&mut form.settings.language)), languages.into());
    let verbose = Field::new(editor, "verbose", t!("verbose"))
        .switch(Binding::new(editor, |form| Some(&mut form.settings.verbose)));
    folded("section", t!("appearance"), (theme, language, verbose))
}

/// The language's name in that language, so that someone who cannot read the current one can find it.
fn own_name(language: Language) -> &'static str {
    match language {
        Language::English => "English",
        Language::French => "Français",
        Language::Chinese => "简体中文",
    }
}
