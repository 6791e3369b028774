//! The History screen: the stored conversations, and a search of them.

mod entry;

use super::problems::problems;
use super::state::{Panel, Screen};
use super::widgets::{Icon, button, callout, delete_button, icon_button};
use super::{dom, files};
use crate::export::export;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::{ConversationId, Seq};
use protocol::journal::Event;
use protocol::port::{ConversationSummary, Delete, FindConversations, ReadEvents, ReadLatestEvents, Reopen, Snapshot};
use words::t;

const PER_PAGE: usize = 50;

/// What the entries share.
#[derive(Clone, Copy)]
struct List {
    panel: Panel,
    changed: Trigger,
    /// How the latest export went.
    export_message: RwSignal<Option<String>>,
}

pub fn screen(panel: Panel) -> AnyView {
    let list = List { panel, changed: Trigger::new(), export_message: RwSignal::default() };
    let (words, limit) = (RwSignal::new(String::new()), RwSignal::new(PER_PAGE));
    let found = search(list, move || FindConversations { words: words.get(), limit: limit.get() });
    let count = move || found.with(|found| found.as_ref().map(Vec::len));
    let none = move || if words.with(String::is_empty) { t!("history-empty") } else { t!("history-none") };
    dom::after_render(|| dom::focus("#history-search"));
    view! {
        <div class="screen history">
            <header class="bar">
                {icon_button("", Icon::Back, t!("history-back"), move || panel.screen.set(Screen::Chat))}
                <div class="bar-title"><h1>{t!("history")}</h1></div>
            </header>
            <main class="form">
                <input type="search" id="history-search" aria-label=t!("history-search") placeholder=t!("history-search")
                    on:input=move |event| words.set(event_target_value(&event)) />
                <ul class="entries">
                    <For each=move || found.get().unwrap_or_default() key=|it| (it.id.clone(), it.title.clone(), it.updated_ms)
                        children=move |summary| entry::entry(list, summary) />
                </ul>
                <p class="hint none" role="status">{move || (count() == Some(0)).then(none)}</p>
                <Show when=move || count() == Some(limit.get())>
                    {button("button", t!("history-more"), move || limit.update(|limit| *limit += PER_PAGE))}
                </Show>
            </main>
            <footer class="dock">
                {problems(panel)}
                <div class="problems" role="status">{move || list.export_message.get().map(|text| callout("success", Icon::Check, text))}</div>
                <Show when={move || count() > Some(0) && words.with(String::is_empty)}>
                    {list.delete_control(None, t!("history-delete-all"), t!("history-delete-all-sure"))}
                </Show>
            </footer>
        </div>
    }
    .into_any()
}

/// A search reads every conversation, so only one runs at a time. When it ends, the latest query typed meanwhile runs.
fn search(list: List, wanted: impl Fn() -> FindConversations + 'static) -> RwSignal<Option<Vec<ConversationSummary>>> {
    let (found, next, is_busy) = (RwSignal::new(None), StoredValue::new(None), StoredValue::new(false));
    Effect::new(move || {
        list.changed.track();
        next.set_value(Some(wanted()));
        if is_busy.get_value() {
            return;
        }
        is_busy.set_value(true);
        spawn_local(async move {
            while let Some(request) = next.try_update_value(Option::take).flatten() {
                match list.panel.request(request).await {
                    Ok(summaries) => drop(found.try_set(Some(summaries))),
                    Err(error) => list.panel.problem.set(Some(error.text)),
                }
            }
            is_busy.try_set_value(false);
        });
    });
    found
}

impl List {
    /// A button that asks before it deletes.
    fn delete_control(self, conversation: Option<ConversationId>, label: String, question: String) -> AnyView {
        let delete = Callback::new(move |()| {
            let request = Delete { conversation: conversation.clone() };
            spawn_local(async move {
                self.panel.request_or_report(request).await;
                self.changed.notify();
            });
        });
        delete_button(label, question, "#history-search", delete)
    }
}

pub fn reopen(panel: Panel, conversation: ConversationId) {
    let Some(tab) = panel.tab_id() else { return };
    spawn_local(async move {
        if panel.conversation.is(&conversation) {
            return panel.screen.set(Screen::Chat);
        }
        // The end is shown first, so that a long conversation opens as quickly as a short one.
        let Some(events) = panel.request_or_report(ReadLatestEvents { conversation: conversation.clone() }).await
        else {
            return;
        };
        if panel.tab_id() != Some(tab) {
            return;
        }
        panel.conversation.show(Snapshot {
            tab,
            conversation: Some(conversation.clone()),
            events,
            ..Snapshot::default()
        });
        panel.screen.set(Screen::Chat);
        dom::next_paint().await;
        if panel.request_or_report(Reopen { tab, conversation }).await.is_none() && panel.tab_id() == Some(tab) {
            panel.watch(tab);
        }
    });
}

async fn events(panel: Panel, conversation: ConversationId) -> Result<Vec<Event>, String> {
    let mut events: Vec<Event> = Vec::new();
    loop {
        let from = Seq(events.last().map_or(1, |last| last.seq.0 + 1));
        match panel
            .request(ReadEvents { conversation: conversation.clone(), from })
            .await
            .map_err(|error| error.text)?
        {
            page if page.is_empty() => return Ok(events),
            page => events.extend(page),
        }
    }
}

/// Exports a conversation to a file. Returns the message to show, on success or failure.
pub async fn download(
    panel: Panel,
    conversation: ConversationId,
    title: Option<String>,
    traces: bool,
) -> Result<String, String> {
    let events = events(panel, conversation).await?;
    let (name, text) = panel.tools.with_untracked(|tools| export(title.as_deref(), &events, traces, tools));
    files::save(&name, "text/markdown", text.as_bytes()).await
}
