//! A job's standing approval: the offer of one, and what it allows.

use super::fields::{Form, tick};
use super::{Page, Workflows, job, turn_to};
use crate::ui::library::workflow;
use crate::ui::state::Panel;
use crate::ui::widgets::{button, final_button};
use crate::wording;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::Origin;
use protocol::journal::{Allowance, Mode};
use protocol::port::ApproveJob;
use protocol::schedule::{Job, Listed};
use std::collections::BTreeSet;
use url::Url;
use words::t;

/// No secret is ticked for the user.
pub(super) fn offer(panel: Panel, job: Job) -> AnyView {
    let (form, prompt) = (Form::new(panel), job.prompt().cloned().unwrap_or_default());
    let sites =
        RwSignal::new(Url::parse(&prompt.start).map(|url| url.origin().ascii_serialization()).unwrap_or_default());
    let secrets = RwSignal::new(BTreeSet::new());
    let stored = panel.setting(|settings| settings.secrets.clone()).into_iter().filter(|_| prompt.mode != Mode::Ask);
    let ticks: Vec<_> = stored
        .map(|it| tick(t!("job-secret", name = &it.name, site = wording::sites(&[it.origin])), it.name, secrets))
        .collect();
    let approve = move || {
        let sites =
            sites.get().split([' ', ',', '\n']).filter(|it| !it.is_empty()).map(|it| Origin(it.into())).collect();
        let allowance = Some(Allowance { sites, secrets: secrets.get().into_iter().collect() });
        let request = ApproveJob { id: job.id.clone(), order: job.order.clone(), allowance };
        spawn_local(async move {
            if form.submit(request).await.is_some() {
                turn_to(panel, Page::List);
            }
        });
    };
    view! {
        <div class="fields job-form">
            <h2>{t!("job-offer")}</h2>
            <p class="prompt" dir="auto">{prompt.text}</p>
            <p class="hint">{t!("job-offer-text")}</p>
            {form.lines("sites", t!("job-sites"), sites)}
            {(!ticks.is_empty()).then(|| form.group("secrets", t!("job-secrets"), ticks))}
            <div class="actions">
                {button("button", t!("job-not-now"), move || turn_to(panel, Page::List))}
                {final_button("button primary", t!("job-approve"), approve)}
            </div>
        </div>
    }
    .into_any()
}

/// A workflow job has no approval of its own, so its workflow's is offered.
pub(super) fn offer_for_workflow(panel: Panel, id: String, workflows: Workflows) -> AnyView {
    let switch = move || job::saved(workflows, &id).map(|saved| workflow::offer(panel, saved, panel.schedules.changed));
    view! {
        <div class="fields job-form">
            <h2>{t!("job-offer")}</h2>
            {switch}
            <div class="actions">{button("button primary", t!("job-offer-done"), move || turn_to(panel, Page::List))}</div>
        </div>
    }
    .into_any()
}

pub(super) fn standing(panel: Panel, listed: Memo<Listed>) -> AnyView {
    let (allowance, job) = (Memo::new(move |_| listed.get().job.allowance), move || listed.get_untracked().job);
    let revoke = move || panel.command(ApproveJob { id: job().id, order: job().order, allowance: None });
    let draw = move || {
        let (text, action) = match allowance.get() {
            Some(Allowance { sites, secrets }) => {
                let (sites, names) = (wording::sites(&sites), secrets.join(&t!("between-items")));
                let text = t!("job-approved", sites = sites, count = secrets.len(), secrets = names);
                (text, button("button", t!("job-revoke"), revoke))
            }
            None => {
                (t!("job-unapproved"), button("button", t!("job-allow"), move || turn_to(panel, Page::Approve(job()))))
            }
        };
        view! { <div class="standing"><p>{text}</p>{action}</div> }
    };
    draw.into_any()
}
