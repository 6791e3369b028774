//! What an empty conversation shows: the tour until there is a model, and then things to try.

use super::{composer, favourites, tour};
use crate::ui::history;
use crate::ui::state::Panel;
use crate::ui::widgets::{Icon, await_request, button, callout};
use leptos::prelude::*;
use protocol::journal::Mode;
use protocol::port::{ConversationSummary, FindConversations};
use words::t;

const MAX_FAVOURITES: usize = 4;

pub fn welcome(panel: Panel) -> AnyView {
    let has_model = Memo::new(move |_| panel.setting(|settings| Some(!settings.models.is_empty())));
    let began_without = has_model.get_untracked() == Some(false);
    let body = move || {
        has_model
            .get()
            .map(|has_model| untrack(|| if has_model { ideas(panel, began_without) } else { tour::tour(panel) }))
    };
    view! { <div class="welcome"><img class="logo" src="icons/icon-128.png" alt="" />{body}</div> }.into_any()
}

fn ideas(panel: Panel, is_first_task: bool) -> AnyView {
    // A suggestion that ends in an ellipsis is for the user to complete.
    let idea = move |mode, text: String| {
        button("button option", text.clone(), move || composer::put(panel, &text.replace('…', " "), Some(mode)))
    };
    let is_unreadable = move || panel.tab.with(|tab| tab.as_ref().is_some_and(|tab| !tab.url.starts_with("http")));
    let unreadable = move || match panel.tab.with(|tab| tab.as_ref().is_some_and(|tab| tab.url.starts_with("file:"))) {
        true => {
            let attach = button("button", t!("ideas-file-attach"), || {
                _ = crate::ui::dom::find("#attach").map(|input| input.click())
            });
            callout("", Icon::Info, view! { <p>{t!("ideas-file")}</p>{attach} })
        }
        false => callout("", Icon::Info, t!("ideas-unreadable")),
    };
    let saved = Memo::new(move |_| panel.setting(|settings| settings.favourites.clone()));
    view! {
        <h2>{if is_first_task { t!("tour-done") } else { t!("ideas") }}</h2>
        <Show when=is_unreadable>{unreadable}</Show>
        {await_request(panel, FindConversations { words: String::new(), limit: 1 }, move |latest| unfinished(panel, latest))}
        <div class="ideas">
            <Show when=move || !saved.with(Vec::is_empty)><p><strong>{t!("favourites")}</strong></p></Show>
            {move || saved.get().into_iter().rev().take(MAX_FAVOURITES).map(|it| favourites::offer(panel, it)).collect_view()}
            <p><strong>{t!("mode-ask")}</strong>" · "{t!("mode-ask-hint")}</p>
            {idea(Mode::Ask, t!("idea-summary"))}
            {idea(Mode::Ask, t!("idea-table"))}
            <p><strong>{t!("mode-act")}</strong>" · "{t!("mode-act-hint")}</p>
            {idea(Mode::Act, t!("idea-form"))}
            {idea(Mode::Act, t!("idea-search"))}
        </div>
        <p class="hint">{t!("ideas-commands")}</p>
    }
    .into_any()
}

fn unfinished(panel: Panel, latest: Vec<ConversationSummary>) -> AnyView {
    let offer = |ConversationSummary { id, title, .. }| {
        let open = button("button", t!("history-open"), move || history::reopen(panel, id.clone()));
        callout(
            "warning",
            Icon::Pause,
            view! { <strong>{t!("history-unfinished")}</strong><p dir="auto">{title}</p>{open} },
        )
    };
    latest.into_iter().find(|latest| latest.unfinished).map(offer).into_any()
}
