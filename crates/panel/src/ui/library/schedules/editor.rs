//! The form for a new job, or for changing one.

use super::fields::Form;
use super::timing::TimingFields;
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

pub(super) fn editor(panel: Panel, id: Option<String>, order: JobSpec, workflows: Workflows) -> AnyView {
    let (form, when) = (Form::new(panel), TimingFields::new(order.timing));
    let (prompt, workflow, values) = match order.work {
        JobTask::Prompt(prompt) => (prompt, None, ParameterValues::new()),
        JobTask::Workflow { id, values } => (Prompt::default(), Some(id), values),
    };
    let (text, start, mode) = (RwSignal::new(prompt.text), RwSignal::new(prompt.start), RwSignal::new(prompt.mode));
    let (workflow, values) = (RwSignal::new(workflow), StoredValue::new(values));
    let all_parameters = Memo::new(move |_| {
        let saved = workflows.get().into_iter().find(|saved| Some(&saved.id) == workflow.get().as_ref());
        saved.map(|saved| saved.workflow.parameters).unwrap_or_default()
    });

    let kinds = move || {
        let mut saved: Vec<_> = workflows.get().into_iter().map(|it| (Some(it.id), it.workflow.name)).collect();
        let lost = workflow.get_untracked().filter(|id| saved.iter().all(|(known, _)| known.as_ref() != Some(id)));
        saved.extend(lost.map(|id| (Some(id), t!("job-workflow-gone"))));
        let choices = [vec![(None, t!("job-a-prompt"))], saved].concat();
        (choices.len() > 1).then(|| form.choice("work", t!("job-work"), workflow, choices))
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
    let work = move || match workflow.get() {
        Some(_) => all_parameters.get().into_iter().map(parameter).collect_view().into_any(),
        None => {
            let modes = vec![(Mode::Ask, t!("mode-ask")), (Mode::Act, t!("mode-act")), (Mode::Dev, t!("mode-dev"))];
            let prompt = form.lines("prompt", t!("job-prompt"), text);
            let start = form.input("text", "start", t!("job-start"), start);
            (prompt, start, form.choice("mode", t!("job-mode"), mode, modes)).into_any()
        }
    };

    // The offer is about the prompt as it was.
    Effect::watch(move || text.track(), move |(), _, _| panel.secret_offer.withdraw(), false);
    let title = if id.is_some() { t!("job-editing") } else { t!("job-new") };
    let warning = id.is_some().then(|| view! { <p class="hint">{t!("job-edit-voids")}</p> });
    let save = move || {
        let mut work = match workflow.get() {
            Some(id) => {
                let all = all_parameters.get();
                let values = parameters::changed(&all, &values.get_value());
                if let Some(missing) = parameters::missing(&all, &values).first() {
                    let field = Some(format!("value-{}", missing.name));
                    return form.show_error(CommandError { text: t!("parameter-needed-by-job"), field });
                }
                JobTask::Workflow { id, values }
            }
            None => {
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
            match form.submit(SaveJob { id, order: JobSpec { work, timing } }).await {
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
            {kinds}{work}{when.draw(form)}{warning}
            {secret_offer::card(panel, Screen::Library(LibraryTab::Schedules), || dom::focus("#job-prompt"))}
            <div class="actions">
                {button("button", t!("job-cancel"), move || show_page(panel, Page::List))}
                {button("button primary", t!("settings-save"), save)}
            </div>
        </div>
    }
    .into_any()
}
