//! The Library screen: what the user has saved for later runs, a shelf for each kind.

mod memory;
pub mod schedules;
mod skill;
mod skills;
mod workflow;
pub mod workflows;

use super::dom;
use super::problems::problems;
use super::state::{Panel, Screen, Shelf};
use super::widgets::{Icon, icon_button};
use leptos::prelude::*;
use words::t;

pub fn screen(panel: Panel) -> AnyView {
    let shown = Memo::new(move |_| if let Screen::Library(shelf) = panel.screen.get() { Some(shelf) } else { None });
    let shelves = [
        (Shelf::Workflows, t!("workflows")),
        (Shelf::Schedules, t!("schedules")),
        (Shelf::Skills, t!("skills")),
        (Shelf::Memory, t!("memory")),
    ];
    let tab = move |(shelf, label): (Shelf, String)| {
        let choose = move |_| {
            panel.problem.set(None);
            panel.screen.set(Screen::Library(shelf));
        };
        view! { <button type="button" aria-pressed=move || (shown.get() == Some(shelf)).to_string() on:click=choose>{label}</button> }
    };
    let draw = move |shelf| match shelf {
        Shelf::Workflows => workflows::shelf(panel),
        Shelf::Schedules => schedules::shelf(panel),
        Shelf::Skills => skills::shelf(panel),
        Shelf::Memory => memory::shelf(panel),
    };
    dom::when_drawn(|| dom::focus("#library-title"));
    view! {
        <div class="screen library">
            <header class="bar">
                {icon_button("", Icon::Back, t!("history-back"), move || panel.screen.set(Screen::Chat))}
                <div class="bar-title"><h1 id="library-title" tabindex="-1">{t!("library")}</h1></div>
            </header>
            <nav class="shelves" aria-label=t!("library")>{shelves.map(tab)}</nav>
            <main class="form">{move || shown.get().map(|shelf| untrack(|| draw(shelf)))}{super::temporary::warning()}</main>
            <footer class="dock">{problems(panel)}</footer>
        </div>
    }
    .into_any()
}
