//! One job in the list. It opens onto what can be done with it, and its results.

use super::{Page, Workflows, approval, show_page, watching};
use crate::ui::state::{Panel, Screen};
use crate::ui::widgets::{button, confirm_delete, disclosure};
use crate::ui::{dom, history};
use crate::wording;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::TabId;
use protocol::journal::EndStatus;
use protocol::port::{Activity, DeleteJob, JobListing, PauseJob, RunJob};
use protocol::schedule::{JobRun, JobTask};
use protocol::workflow::SavedWorkflow;
use words::t;

pub(super) fn entry(panel: Panel, listed: Memo<JobListing>, workflows: Workflows) -> AnyView {
    let work = Memo::new(move |_| listed.with(|it| it.job.order.work.clone()));
    let watched = Memo::new(move |_| listed.with(|it| it.job.order.watch.clone()));
    let title = move || match work.get() {
        _ if let Some(watch) = watched.get() => watch.name,
        JobTask::Nothing => String::new(),
        JobTask::Prompt(prompt) => wording::one_line(&prompt.text),
        JobTask::Workflow { id, .. } => {
            saved(workflows, &id).map_or_else(|| t!("job-workflow-gone"), |it| it.workflow.name)
        }
    };
    let summary = view! {
        <span class="label">
            <span dir="auto">{title}</span>
            <span class="hint">{move || listed.with(|it| words::timing(&it.job.order.timing, dom::date))}</span>
            {move || listed.with(|it| watching::status(it.findings.as_ref()?))}
            {move || listed.with(status_label)}
        </span>
    };
    disclosure("saved-item job", summary.into_any(), move || {
        let results = move || {
            let JobListing { job, live, .. } = listed.get();
            job.runs.into_iter().rev().map(|run| result(panel, run, live)).collect_view()
        };
        view! {
            {move || watched.get().as_ref().map(watching::about)}
            {move || about(panel, listed, work.get(), workflows)}
            {untrack(|| actions(panel, listed))}
            {move || listed.get().findings.map(watching::history)}
            <ul class="results" aria-label=t!("job-results")>{results}</ul>
        }
        .into_any()
    })
}

pub(super) fn saved(workflows: Workflows, id: &str) -> Option<SavedWorkflow> {
    // The user may have left the tab, which disposes of the signal, while a save was on its way.
    workflows.try_with(|all| all.iter().find(|saved| saved.id == id).cloned()).flatten()
}

fn status_label(JobListing { job, next_ms, live, is_checking, .. }: &JobListing) -> AnyView {
    let (class, text) = match (live, next_ms) {
        (Some((_, Activity::Waiting(_) | Activity::Paused)), _) => ("state unknown", t!("job-waiting")),
        _ if job.under_way().is_some() || *is_checking => ("state ok", t!("job-running")),
        _ if job.paused => ("state unknown", t!("job-paused")),
        (_, Some(next_ms)) => ("hint", t!("job-next", date = dom::date(*next_ms))),
        (_, None) => ("hint", t!("job-over")),
    };
    view! { <span class=class>{text}</span> }.into_any()
}

fn about(panel: Panel, listed: Memo<JobListing>, work: JobTask, workflows: Workflows) -> AnyView {
    let hint = |text: String| view! { <p class="hint">{text}</p> };
    match work {
        JobTask::Nothing => ().into_any(),
        JobTask::Prompt(prompt) => view! {
            {(wording::one_line(&prompt.text) != prompt.text).then(|| view! { <p class="prompt" dir="auto">{prompt.text}</p> })}
            {(!prompt.start.is_empty()).then(|| hint(t!("job-starts-at", url = prompt.start)))}
            {prompt.continues.map(|_| hint(t!("job-continues")))}
            {listed.with_untracked(|it| it.job.model_had_read.is_some()).then(|| hint(t!("job-by-model")))}
            {approval::standing_approval(panel, listed)}
        }
        .into_any(),
        JobTask::Workflow { id, .. } => match saved(workflows, &id) {
            Some(SavedWorkflow { approved: true, .. }) => hint(t!("job-workflow-approved")).into_any(),
            Some(_) => {
                let allow = button("button", t!("job-allow"), move || show_page(panel, Page::ApproveWorkflow(id.clone())));
                view! { <div class="standing"><p>{t!("job-workflow-unapproved")}</p>{allow}</div> }.into_any()
            }
            None => hint(t!("job-no-workflow")).into_any(),
        },
    }
}

fn actions(panel: Panel, listed: Memo<JobListing>) -> AnyView {
    let (job, is_asking) = (move || listed.get_untracked().job, RwSignal::new(false));
    let pause = move |_| panel.send(PauseJob { id: job().id, paused: !job().paused });
    let ask = move |asks: bool| {
        is_asking.set(asks);
        dom::after_render(move || dom::focus(if asks { ".sure .keep" } else { "#library-title" }));
    };
    let answer = Callback::new(move |is_sure: bool| {
        if is_sure {
            panel.send(DeleteJob { id: job().id });
        }
        ask(false);
    });
    view! {
        <div class="actions">
            {button("button", t!("job-run"), move || panel.send(RunJob { id: job().id }))}
            <button type="button" class="button" on:click=pause>
                {move || if listed.with(|it| it.job.paused) { t!("job-resume") } else { t!("job-pause") }}
            </button>
            {button("button", t!("job-edit"), move || show_page(panel, Page::Edit(Some(job().id), job().order)))}
            {button("button danger", t!("history-delete"), move || ask(true))}
        </div>
        <Show when=move || is_asking.get()>{confirm_delete(t!("job-delete-sure"), answer)}</Show>
    }
    .into_any()
}

fn result(panel: Panel, run: JobRun, live: Option<(TabId, Activity)>) -> AnyView {
    let (class, status) = match run.status {
        None => ("state ok", t!("job-show-tab")),
        Some(status) => {
            (if status == EndStatus::Finished { "state ok" } else { "state unknown" }, wording::end_label(status))
        }
    };
    let line = view! { <span>{dom::date(run.started_ms)}</span>" "<span class=class>{status}</span> };
    let Some(conversation) = run.conversation else {
        return view! { <li><div class="result">{line}</div><p class="hint">{run.problem}</p></li> }.into_any();
    };
    let open = move |_| match live.filter(|_| run.status.is_none()) {
        // A run stays in its own tab, and the panel follows the user there.
        Some((tab, _)) => spawn_local(async move {
            match webext::tabs::bring_beside(tab, panel.tab_id().unwrap_or(tab)).await {
                Ok(()) => panel.screen.set(Screen::Chat),
                Err(error) => panel.problem.set(Some(error.to_string())),
            }
        }),
        None => history::reopen(panel, conversation.clone()),
    };
    view! { <li><button type="button" class="result" on:click=open>{line}</button></li> }.into_any()
}
