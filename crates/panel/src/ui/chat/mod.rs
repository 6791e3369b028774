//! The chat screen: a header, the conversation, and the message box with what stands around it.

mod approval;
mod attachments;
mod cards;
mod command_output;
mod completion;
mod composer;
mod dictation;
mod favourites;
mod items;
mod keys;
mod patches;
mod sent_request;
mod status;
mod step;
mod submit;
mod thread;
mod toolbar;
mod tour;
mod welcome;

use super::problems::problems;
use super::state::{LibraryTab, Panel, Screen};
use super::widgets::{Icon, icon_button};
use super::{dom, secret_offer};
use leptos::prelude::*;
use leptos::task::spawn_local;
use words::t;

pub fn screen(panel: Panel) -> AnyView {
    keys::listen(panel);
    Effect::new(move || {
        if panel.screen.get() == Screen::Chat {
            dom::after_render(composer::focus);
        }
    });
    view! {
        {header(panel)}
        {thread::thread(panel)}
        <footer class="dock">
            {problems(panel)}
            {command_output::command_output(panel)}
            {secret_offer::card(panel, Screen::Chat, composer::focus)}
            {patches::patches(panel)}
            {status::progress(panel)}
            {status::badges(panel)}
            {toolbar::toolbar(panel)}
            {composer::composer(panel)}
            {status::meter(panel)}
        </footer>
    }
    .into_any()
}

fn header(panel: Panel) -> AnyView {
    let title = move || panel.tab.get().map(|tab| tab.title).filter(|title| !title.is_empty());
    let site = move || {
        let url = url::Url::parse(&panel.tab.get()?.url).ok().filter(|url| url.scheme().starts_with("http"))?;
        url.host_str().map(|host| view! { <p class="site">{host.to_owned()}</p> })
    };
    let start_anew = move || {
        spawn_local(async move { _ = submit::reset(panel).await });
        composer::focus();
    };
    view! {
        <header class="bar">
            <div class="bar-title">
                <h1 title=title>{move || title().unwrap_or_else(|| t!("product"))}</h1>
                {site}
            </div>
            {icon_button("", Icon::Plus, t!("new-conversation"), start_anew)}
            {icon_button("", Icon::Clock, t!("history"), move || panel.screen.set(Screen::History))}
            {icon_button("", Icon::List, t!("library"), move || panel.screen.set(Screen::Library(LibraryTab::Workflows)))}
            {icon_button("", Icon::Gear, t!("settings"), move || panel.screen.set(Screen::Settings))}
        </header>
    }
    .into_any()
}
