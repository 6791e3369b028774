//! All that users read, from the Fluent files in `locales/`. What models read is not here: it stays in English.

#[cfg(test)]
mod tests;
mod timing;

pub use fluent_bundle::FluentArgs;
use fluent_bundle::{FluentBundle, FluentResource};
use protocol::model::Tier;
use protocol::settings::Language;
use std::cell::{Cell, OnceCell};
pub use timing::{timing, weekday};

macro_rules! files {
    ($folder:literal) => {
        files!($folder: "chat", "commands", "dev", "errors", "history", "manifest", "recording", "schedules", "settings", "skills", "steps", "tour", "workflows")
    };
    ($folder:literal: $($file:literal),+) => {
        concat!($(include_str!(concat!("../locales/", $folder, "/", $file, ".ftl")), "\n"),+)
    };
}

fn source(language: Language) -> &'static str {
    match language {
        Language::English => files!("en"),
        Language::French => files!("fr"),
        Language::Chinese => files!("zh-CN"),
    }
}

thread_local! {
    static SPOKEN: Cell<Language> = const { Cell::new(Language::English) };
    static BUNDLES: [OnceCell<FluentBundle<FluentResource>>; Language::ALL.len()] = Default::default();
}

/// Sets the language of every message from here on.
pub fn speak(language: Language) {
    SPOKEN.set(language);
}

pub fn spoken() -> Language {
    SPOKEN.get()
}

fn bundle(language: Language) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new(language.tag().parse().into_iter().collect());
    // Isolation marks would end up in copied text, and no language of ours runs from right to left.
    bundle.set_use_isolating(false);
    // A test keeps the files free of errors. Were there one, the other messages would still be of use.
    let resource = FluentResource::try_new(source(language).to_owned()).unwrap_or_else(|(resource, _)| resource);
    bundle.add_resource_overriding(resource);
    bundle
}

/// The message `key`, or its attribute for `key.attribute`. `None` if it is missing or needs another argument.
pub fn lookup(key: &str, arguments: &FluentArgs) -> Option<String> {
    BUNDLES.with(|bundles| {
        let bundle = bundles[spoken() as usize].get_or_init(|| bundle(spoken()));
        let pattern = match key.split_once('.') {
            Some((message, attribute)) => bundle.get_message(message)?.get_attribute(attribute)?.value(),
            None => bundle.get_message(key)?.value()?,
        };
        let mut errors = Vec::new();
        let text = bundle.format_pattern(pattern, Some(arguments), &mut errors);
        errors.is_empty().then(|| text.into_owned())
    })
}

/// As [`lookup`], showing the key itself rather than nothing.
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

pub fn tier(tier: Tier) -> String {
    match tier {
        Tier::Compact => t!("tier-compact"),
        Tier::Mid => t!("tier-mid"),
        Tier::Full => t!("tier-full"),
    }
}

/// A number written by Rust, with the language's decimal mark.
pub fn decimal(number: &str) -> String {
    number.replace('.', &t!("decimal-mark"))
}

pub fn duration(ms: u64) -> String {
    match ms {
        0..1_000 => t!("milliseconds", count = ms),
        1_000..60_000 => t!("seconds", count = decimal(&format!("{:.1}", ms as f64 / 1e3))),
        _ => t!("minutes", minutes = ms / 60_000, seconds = ms % 60_000 / 1_000),
    }
}
