//! One conversation in History. It opens onto what can be done with it, and its runs.

use super::{List, download, events, reopen};
use crate::runs::{self, RunSummary};
use crate::ui::dom;
use crate::ui::library::workflows;
use crate::ui::widgets::{Icon, await_view, button, disclosure, icon};
use crate::wording;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::ConversationId;
use protocol::journal::EndStatus;
use protocol::port::{ConversationSummary, Rename};
use protocol::workflow::PastTask;
use words::t;

pub(super) fn entry(list: List, summary: ConversationSummary) -> AnyView {
    let is_open = RwSignal::new(false);
    let ConversationSummary { id, title, updated_ms, unfinished, .. } = summary.clone();
    view! {
        <li class="entry">
            <button type="button" class="open" on:click=move |_| reopen(list.panel, id.clone())>
                <span class="title" dir="auto">{title.clone()}</span>
                <span class="hint">
                    {dom::date(updated_ms)}
                    {unfinished.then(|| view! { " · "<span class="state unknown">{t!("history-unfinished")}</span> })}
                </span>
            </button>
            <button type="button" class="icon-button more" aria-label=t!("history-details", title = title.clone())
                aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|is_open| *is_open ^= true)>
                {icon(Icon::Chevron)}
            </button>
            {move || is_open.get().then(|| details(list, summary.clone()))}
        </li>
    }
    .into_any()
}

fn details(list: List, summary: ConversationSummary) -> AnyView {
    let export = |label, traces| {
        let summary = summary.clone();
        button("button", label, move || {
            let ConversationSummary { id, title, renamed, .. } = summary.clone();
            spawn_local(async move {
                let outcome = download(list.panel, id, renamed.then_some(title), traces).await;
                list.panel.problem.set(outcome.clone().err());
                list.export_message.try_set(outcome.ok());
            });
        })
    };
    let (id, conversation) = (summary.id.clone(), summary.id.clone());
    let loaded = async move { Ok(runs::runs(&events(list.panel, id).await?)) };
    view! {
        <div class="details">
            {rename(list, &summary)}
            <div class="actions">
                {export(t!("history-export"), false)}{export(t!("history-export-traces"), true)}
                {list.delete_control(Some(summary.id.clone()), t!("history-delete"), t!("history-delete-sure"))}
            </div>
            {await_view(loaded, move |runs: Vec<RunSummary>| runs.into_iter().map(|it| run(list, conversation.clone(), it)).collect_view().into_any())}
        </div>
    }
    .into_any()
}

fn rename(list: List, summary: &ConversationSummary) -> AnyView {
    let (id, typed) = (summary.id.clone(), RwSignal::new(summary.title.clone()));
    let rename = Callback::new(move |()| {
        let request = Rename { conversation: id.clone(), title: typed.get() };
        spawn_local(async move {
            if list.panel.request_or_report(request).await.is_some() {
                dom::focus("#history-search");
                list.changed.notify();
            }
        });
    });
    view! {
        <div class="find">
            <input type="text" name="title" dir="auto" aria-label=t!("history-name") value=summary.title.clone()
                on:input=move |event| typed.set(event_target_value(&event)) on:keydown=dom::on_enter(move || rename.run(())) />
            {button("button", t!("history-rename"), move || rename.run(()))}
        </div>
    }
    .into_any()
}

fn run(list: List, conversation: ConversationId, run: RunSummary) -> AnyView {
    let task = if run.task.is_empty() { t!("run-continued") } else { wording::one_line(&run.task) };
    let summary = view! { <span class="label"><span dir="auto">{task}</span><span class="hint">{run.status_line()}</span></span> };
    disclosure("run", summary.into_any(), move || {
        let step = |step: &runs::RunStep| view! { <li><span>{step.label()}</span>" "<span class="hint">{step.metrics()}</span></li> };
        let has_calls = run.steps.iter().any(|step| matches!(step, runs::RunStep::Call(_)));
        let task = PastTask { conversation: conversation.clone(), event: Some(run.start) };
        let again = (has_calls && run.status == Some(EndStatus::Finished))
            .then(|| workflows::replay_and_save_buttons(list.panel, task));
        view! { <ol>{run.steps.iter().map(step).collect_view()}</ol>{again} }.into_any()
    })
}
