//! Draws the panel with Leptos and connects it to the background.

mod chat;
mod client;
mod conversation;
mod dom;
mod drafts;
mod files;
mod history;
mod library;
mod markdown;
mod microphone;
mod problems;
mod recording;
mod secret_offer;
mod settings;
mod state;
mod temporary_install;
mod widgets;

use leptos::prelude::*;
use protocol::ids::TabId;
use protocol::settings::{Language, Theme};
use state::{Panel, Screen};
use wasm_bindgen::prelude::*;
use words::t;

/// Shows the chat: for the tab that `?tab=ID` names, or else for the active one.
#[wasm_bindgen(js_name = startPanel)]
pub fn start_panel() {
    let follow = |panel: Panel| panel.follow_tab(dom::query_parameter("tab").and_then(|id| id.parse().ok()).map(TabId));
    mount(follow, |panel| {
        let shows = move |screen| panel.screen.get() == screen;
        let close = Callback::new(move |()| panel.screen.set(Screen::Chat));
        // The chat is only hidden, so that it keeps what was typed into its cards.
        view! {
            {recording::strip(panel)}
            <div class="screen" hidden=move || !shows(Screen::Chat)>{chat::screen(panel)}</div>
            <Show when=move || shows(Screen::History)>{history::screen(panel)}</Show>
            <Show when=move || matches!(panel.screen.get(), Screen::Library(_))>{library::screen(panel)}</Show>
            <Show when=move || shows(Screen::Settings)>{settings::screen(panel, Some(close))}</Show>
        }
        .into_any()
    });
}

/// Shows the settings alone, as the browser's Options page.
#[wasm_bindgen(js_name = startOptions)]
pub fn start_options() {
    // Only a page that watches a tab is told when the settings change elsewhere.
    let follow = |panel: Panel| _ = window_event_listener(leptos::ev::focus, move |_| panel.load_settings());
    mount(follow, |panel| match dom::query_parameter(microphone::PERMISSION_PARAMETER) {
        Some(_) => microphone::permission_page(),
        None => settings::screen(panel, None),
    });
}

/// `start` runs once, and `page` again for each change of language.
fn mount(start: fn(Panel), page: fn(Panel) -> AnyView) {
    std::panic::set_hook(Box::new(|panic| {
        leptos::logging::error!("{panic}");
        if let Some(body) = document().body() {
            body.set_class_name("crashed");
            body.set_text_content(Some(&t!("panel-crashed")));
        }
    }));
    let browsers = Language::nearest(&webext::runtime::language());
    words::set_language(browsers);
    leptos::mount::mount_to_body(move || {
        let panel = Panel::connect();
        start(panel);
        Effect::new(move || {
            let theme = match panel.setting(|settings| settings.theme) {
                Some(Theme::Light) => "light",
                Some(Theme::Dark) => "dark",
                None => "",
            };
            dom::set_root_attribute("data-theme", theme);
        });
        // Drawing waits for the settings' language, to avoid a flash of another. If they fail to load, the browser's is
        // used.
        let language = Memo::new(move |before: Option<&Option<Language>>| {
            let failed = panel.unreachable.get() || panel.problem.with(Option::is_some);
            let chosen = panel.settings.with(|settings| Some(settings.as_ref()?.language.unwrap_or(browsers)));
            chosen.or(before.copied().flatten()).or(failed.then_some(browsers))
        });
        move || {
            let language = language.get()?;
            words::set_language(language);
            dom::set_root_attribute("lang", language.tag());
            Some(untrack(|| page(panel)))
        }
    });
}
