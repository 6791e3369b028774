//! The scrolling conversation: its items, then whatever is happening now.

use super::{cards, items, status, welcome};
use crate::ui::conversation::{Conversation, Group};
use crate::ui::dom;
use crate::ui::markdown::streamed;
use crate::ui::state::Panel;
use crate::ui::widgets::{Icon, icon_button};
use leptos::html::{Div, Main};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::ReadEarlierEvents;
use std::collections::BTreeMap;
use words::t;

/// Within this distance of the end, the view follows what is added.
const NEAR_END_PX: i32 = 24;

/// Keeps the view at the end of the conversation, unless the user has scrolled away from it.
#[derive(Clone, Copy, Default)]
struct Scroll {
    pane: NodeRef<Main>,
    away: RwSignal<bool>,
    last_top: StoredValue<i32>,
    /// The distance from the view's top to the conversation's end, to be restored once earlier events are drawn.
    held: StoredValue<Option<i32>>,
}

impl Scroll {
    fn scrolled(self) {
        let Some(pane) = self.pane.get_untracked() else { return };
        let top = pane.scroll_top();
        let near_end = pane.scroll_height() - top - pane.client_height() <= NEAR_END_PX;
        // The end also moves away when the conversation grows, so only a move upwards counts as leaving it.
        let away = !near_end && (self.away.get_untracked() || top < self.last_top.get_value());
        self.last_top.set_value(top);
        self.away.set(away);
    }

    fn adjust(self) {
        let Some(pane) = self.pane.get_untracked() else { return };
        match self.held.try_update_value(Option::take).flatten() {
            Some(distance) => pane.set_scroll_top(pane.scroll_height() - distance),
            None if self.away.get_untracked() => return,
            None => pane.set_scroll_top(pane.scroll_height()),
        }
        self.last_top.set_value(pane.scroll_top());
    }

    fn hold(self) {
        self.away.set(true);
        self.held.set_value(self.pane.get_untracked().map(|pane| pane.scroll_height() - pane.scroll_top()));
    }

    fn go_to_end(self) {
        self.away.set(false);
        self.adjust();
    }
}

pub fn thread(panel: Panel) -> AnyView {
    let shown = panel.conversation;
    let (scroll, content) = (Scroll::default(), NodeRef::<Div>::new());
    Effect::new(move || {
        if let (Some(pane), Some(content)) = (scroll.pane.get(), content.get()) {
            dom::on_resize(&[&pane, &content], move || {
                if !shown.groups.with_untracked(BTreeMap::is_empty) {
                    scroll.adjust()
                }
            });
        }
    });
    // Scroll to the end when another conversation is shown, the user sends a message, or a card opens.
    Effect::new(move || {
        shown.generation.track();
        panel.message_sent.track();
        scroll.go_to_end();
    });
    Effect::new(move || {
        if shown.open_card.with(Option::is_some) {
            scroll.go_to_end();
        }
    });
    let is_empty = move || shown.loaded.get() && shown.groups.with(BTreeMap::is_empty) && !shown.is_active();
    view! {
        <main class="thread" node_ref=scroll.pane on:scroll=move |_| scroll.scrolled()>
            <div class="thread-content" class:active=move || shown.is_active() node_ref=content>
                <Show when=is_empty>{welcome::welcome(panel)}</Show>
                {earlier(panel, scroll)}
                {move || { shown.generation.track(); log(panel) }}
                {reply_in_progress(shown)}
                {cards::open_card(panel)}
                {status::run_state(panel)}
            </div>
            <Show when=move || scroll.away.get()>
                <div class="to-end">{icon_button("", Icon::Down, t!("to-end"), move || scroll.go_to_end())}</div>
            </Show>
        </main>
    }
    .into_any()
}

fn log(panel: Panel) -> AnyView {
    let group = move |(_, group): (u32, Group)| {
        view! {
            <div class="group">
                <For each=move || group.get() key=|(key, _)| *key children=move |(key, item)| items::item(panel, key, item) />
            </div>
        }
    };
    view! {
        <div class="log" role="log" aria-label=t!("conversation")>
            <For each=move || panel.conversation.groups.get() key=|(number, _)| *number children=group />
        </div>
    }
    .into_any()
}

fn earlier(panel: Panel, scroll: Scroll) -> AnyView {
    let shown = panel.conversation;
    let load = move |_| {
        let (Some(conversation), Some(before)) = (shown.id.get(), shown.earlier_than.get()) else { return };
        spawn_local(async move {
            let events =
                panel.request_or_report(ReadEarlierEvents { conversation: conversation.clone(), before }).await;
            if let Some(events) = events.filter(|_| shown.is(&conversation) && shown.earlier_than.get() == Some(before))
            {
                scroll.hold();
                shown.prepend(events);
            }
        });
    };
    view! {
        <Show when=move || shown.earlier_than.get().is_some()>
            <button type="button" class="button earlier" on:click=load>{t!("show-earlier")}</button>
        </Show>
    }
    .into_any()
}

/// Stands outside the log, so that a screen reader reads the reply once, when it is whole.
fn reply_in_progress(shown: Conversation) -> AnyView {
    view! {
        <div class="streaming">
            <Show when=move || shown.reasoning.begun.get()>{items::reasoning(move || streamed(shown.reasoning))}</Show>
            <Show when=move || shown.text.begun.get()><div class="reply">{streamed(shown.text)}</div></Show>
        </div>
    }
    .into_any()
}
