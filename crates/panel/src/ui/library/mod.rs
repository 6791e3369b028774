//! The Library screen: what the user has saved for later runs, with a tab for each kind.

mod memory;
pub mod schedules;
mod skill;
mod skills;
pub mod workflows;

use super::dom;
use super::problems::problems;
use super::state::{LibraryTab, Panel, Screen};
use super::widgets::{Icon, icon_button};
use leptos::prelude::*;
use words::t;

pub fn screen(panel: Panel) -> AnyView {
    let shown = Memo::new(
        move |_| if let Screen::Library(library_tab) = panel.screen.get() { Some(library_tab) } else { None },
    );
    let tabs = [
        (LibraryTab::Workflows, t!("workflows")),
        (LibraryTab::Schedules, t!("schedules")),
        (LibraryTab::Skills, t!("skills")),
        (LibraryTab::Memory, t!("memory")),
    ];
    let tab = move |(library_tab, label): (LibraryTab, String)| {
        let choose = move |_| {
            panel.problem.set(None);
            panel.screen.set(Screen::Library(library_tab));
        };
        view! { <button type="button" aria-pressed=move || (shown.get() == Some(library_tab)).to_string() on:click=choose>{label}</button> }
    };
    let draw = move |library_tab| match library_tab {
        LibraryTab::Workflows => workflows::page(panel),
        LibraryTab::Schedules => schedules::page(panel),
        LibraryTab::Skills => skills::page(panel),
        LibraryTab::Memory => memory::page(panel),
    };
    dom::after_render(|| dom::focus("#library-title"));
    view! {
        <div class="screen library">
            <header class="bar">
                {icon_button("", Icon::Back, t!("history-back"), move || panel.screen.set(Screen::Chat))}
                <div class="bar-title"><h1 id="library-title" tabindex="-1">{t!("library")}</h1></div>
            </header>
            <nav class="shelves" aria-label=t!("library")>{tabs.map(tab)}</nav>
            <main class="form">{move || shown.get().map(|library_tab| untrack(|| draw(library_tab)))}{super::temporary_install::warning()}</main>
            <footer class="dock">{problems(panel)}</footer>
        </div>
    }
    .into_any()
}
