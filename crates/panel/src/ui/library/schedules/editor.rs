//! The form for a new job, or for changing one.

use super::fields::Form;
use super::timing::TimingFields;
use super::watching::{WatchDraft, WatchFields};
use super::{Page, Workflows, show_page};
use crate::ui::state::{LibraryTab, Panel, Screen};
use crate::ui::widgets::button;
use crate::ui::{dom, secret_offer};
use crate::workflow::parameters;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::journal::Mode;
use protocol::port::{CommandError, SaveJob};
use protocol::schedule::{JobSpec, JobTask, Prompt};
use protocol::workflow::{Parameter, ParameterValues};
use words::t;

#[derive(Clone, PartialEq)]
enum Work {
    Nothing,
    Prompt,
    Workflow(String),
}

pub(super) fn editor(
    panel: Panel,
    id: Option<String>,
    order: JobSpec,
    watch: Option<WatchDraft>,
    workflows: Workflows,
) -> AnyView {
    let (form, when) = (Form::new(panel), TimingFields::new(order.timing));
    let watch = watch.map(|draft| WatchFields::new(panel, form, draft));
    let here = || order.watch.map(|it| it.url).or(panel.tab.get_untracked().map(|tab| tab.url)).unwrap_or_default();
    let (prompt, kind, values) = match order.work {
        JobTask::Nothing => (Prompt { start: here(), ..Prompt::default() }, Work::Nothing, ParameterValues::new()),
        JobTask::Prompt(prompt) => (prompt, Work::Prompt, ParameterValues::new()),
        JobTask::Workflow { id, values } => (Prompt::default(), Work::Workflow(id), values),
    };
    let (text, start, mode) = (RwSignal::new(prompt.text), RwSignal::new(prompt.start), RwSignal::new(prompt.mode));
    let (kind, values) = (RwSignal::new(kind), StoredValue::new(values));
    let all_parameters = Memo::new(move |_| {
        let saved = workflows.get().into_iter().find(|saved| kind.get() == Work::Workflow(saved.id.clone()));
        saved.map(|saved| saved.workflow.parameters).unwrap_or_default()
    });

    let kinds = move || {
        let mut choices = Vec::from_iter(watch.map(|_| (Work::Nothing, t!("watch-only-notify"))));
        choices.push((Work::Prompt, t!("job-a-prompt")));
        choices.extend(workflows.get().into_iter().map(|it| (Work::Workflow(it.id), it.workflow.name)));
        let lost = Some(kind.get_untracked()).filter(|kind| choices.iter().all(|(known, _)| known != kind));
        choices.extend(lost.map(|kind| (kind, t!("job-workflow-gone"))));
        let label = if watch.is_some() { t!("watch-then") } else { t!("job-work") };
        (choices.len() > 1).then(|| form.choice("work", label, kind, choices))
    };
    let parameter = move |parameter: Parameter| {
        let value = RwSignal::new(values.with_value(|values| parameters::shown(&parameter, values)));
        let label = all_parameters.with(|all| parameters::label(&parameter, all));
        let field = form.input("text", &format!("value-{}", parameter.name), label, value);
        let hint = parameters::hint(&parameter).map(|hint| view! { <p class="hint" dir="auto">{hint}</p> });
        let keep = move |typed: &String| {
            values.update_value(|values| _ = values.insert(parameter.name.clone(), typed.clone()))
        };
        Effect::watch(move || value.get(), move |typed, _, _| keep(typed), false);
        view! { <div>{field}<div class="notes">{hint}</div></div> }
    };
    let work = move || match kind.get() {
        Work::Nothing => ().into_any(),
        Work::Workflow(_) => all_parameters.get().into_iter().map(parameter).collect_view().into_any(),
        Work::Prompt => {
            let modes = vec![(Mode::Ask, t!("mode-ask")), (Mode::Act, t!("mode-act")), (Mode::Dev, t!("mode-dev"))];
            let prompt = form.lines("prompt", t!("job-prompt"), text);
            let start = form.input("text", "start", t!("job-start"), start);
            (prompt, start, form.choice("mode", t!("job-mode"), mode, modes)).into_any()
        }
    };

    // The offer is about the prompt as it was.
    Effect::watch(move || text.track(), move |(), _, _| panel.secret_offer.withdraw(), false);
    let title = match (&id, watch) {
        (Some(_), _) => t!("job-editing"),
        (None, Some(_)) => t!("watch-new"),
        (None, None) => t!("job-new"),
    };
    let warning = id.is_some().then(|| view! { <p class="hint">{t!("job-edit-voids")}</p> });
    let save = move || {
        let watch = match watch.map(WatchFields::watch).transpose() {
            Ok(watch) => watch,
            Err(error) => return form.show_error(error),
        };
        let mut work = match kind.get() {
            Work::Nothing => JobTask::Nothing,
            Work::Workflow(id) => {
                let all = all_parameters.get();
                let values = parameters::changed(&all, &values.get_value());
                if let Some(missing) = parameters::missing(&all, &values).first() {
                    let field = Some(format!("value-{}", missing.name));
                    return form.show_error(CommandError { text: t!("parameter-needed-by-job"), field });
                }
                JobTask::Workflow { id, values }
            }
            Work::Prompt => {
                let continues = prompt.continues.clone();
                JobTask::Prompt(Prompt { text: text.get(), mode: mode.get(), start: start.get(), continues })
            }
        };
        let (id, timing) = (id.clone(), when.timing());
        spawn_local(async move {
            if let JobTask::Prompt(Prompt { text: written, start, .. }) = &mut work {
                let reviewed = secret_offer::review(panel, written.clone(), "", Some(start.clone())).await;
                let Some(reviewed) = reviewed else { return };
                *written = reviewed;
            }
            match form.submit(SaveJob { id, order: JobSpec { work, timing, watch } }).await {
                Some(job) if job.prompt().is_some() && job.allowance.is_none() => show_page(panel, Page::Approve(job)),
                Some(job) => match job.order.work {
                    JobTask::Workflow { id, .. }
                        if super::job::saved(workflows, &id).is_some_and(|it| !it.approved) =>
                    {
                        show_page(panel, Page::ApproveWorkflow(id))
                    }
                    _ => show_page(panel, Page::List),
                },
                None => {}
            }
        });
    };
    view! {
        <div class="fields job-form">
            <h2>{title}</h2>
            {watch.map(|it| it.draw(panel, form))}{kinds}{work}{when.draw(form)}{warning}
            {secret_offer::card(panel, Screen::Library(LibraryTab::Schedules), || dom::focus("#job-prompt"))}
            <div class="actions">
                {button("button", t!("job-cancel"), move || show_page(panel, Page::List))}
                {button("button primary", t!("settings-save"), save)}
            </div>
        </div>
    }
    .into_any()
}
