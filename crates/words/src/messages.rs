//! Looks up Fluent messages in the current language.

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};
use protocol::settings::Language;
use std::cell::{Cell, OnceCell};

macro_rules! files {
    ($folder:literal) => {
        files!($folder: "chat", "commands", "dev", "errors", "history", "manifest", "privacy", "recording", "replay", "rows", "schedules", "settings", "skills", "steps", "tour", "watches", "workflows")
    };
    ($folder:literal: $($file:literal),+) => {
        concat!($(include_str!(concat!("../locales/", $folder, "/", $file, ".ftl")), "\n"),+)
    };
}

pub fn source(language: Language) -> &'static str {
    match language {
        Language::English => files!("en"),
        Language::French => files!("fr"),
        Language::Chinese => files!("zh-CN"),
    }
}

thread_local! {
    static CURRENT: Cell<Language> = const { Cell::new(Language::English) };
    static BUNDLES: [OnceCell<FluentBundle<FluentResource>>; Language::ALL.len()] = Default::default();
}

/// Sets the language of every message from here on.
pub fn set_language(language: Language) {
    CURRENT.set(language);
}

pub fn language() -> Language {
    CURRENT.get()
}

fn bundle(language: Language) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new(language.tag().parse().into_iter().collect());
    // Isolation marks would end up in copied text, and no language of ours runs from right to left.
    bundle.set_use_isolating(false);
    // A test keeps the files free of syntax errors. If one slipped through, the other messages would still load.
    let resource = FluentResource::try_new(source(language).to_owned()).unwrap_or_else(|(resource, _)| resource);
    bundle.add_resource_overriding(resource);
    bundle
}

/// The message `key`, or its attribute for `key.attribute`. `None` if it is missing or needs another argument.
pub fn lookup(key: &str, arguments: &FluentArgs) -> Option<String> {
    BUNDLES.with(|bundles| {
        let bundle = bundles[language() as usize].get_or_init(|| bundle(language()));
        let pattern = match key.split_once('.') {
            Some((message, attribute)) => bundle.get_message(message)?.get_attribute(attribute)?.value(),
            None => bundle.get_message(key)?.value()?,
        };
        let mut errors = Vec::new();
        let text = bundle.format_pattern(pattern, Some(arguments), &mut errors);
        errors.is_empty().then(|| text.into_owned())
    })
}

/// Like [`lookup`], but falls back to the key itself.
pub fn translate(key: &str, arguments: &FluentArgs) -> String {
    lookup(key, arguments).unwrap_or_else(|| key.to_owned())
}

/// A message as a `String`: the key, then `name = value` for each of its variables.
#[macro_export]
macro_rules! t {
    ($key:literal) => {
        $crate::translate($key, &$crate::FluentArgs::new())
    };
    ($key:literal, $($name:ident = $value:expr),+ $(,)?) => {{
        let mut arguments = $crate::FluentArgs::new();
        $(arguments.set(stringify!($name), $value);)+
        $crate::translate($key, &arguments)
    }};
}
