//! A job's standing approval: the offer of one, and what it allows.

use super::fields::{Form, checkbox};
use super::{Page, Workflows, job, show_page};
use crate::ui::library::workflows::approval;
use crate::ui::state::Panel;
use crate::ui::widgets::{button, guarded_button};
use crate::wording;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::cards::StandingApproval;
use protocol::ids::Origin;
use protocol::journal::Mode;
use protocol::port::{ApproveJob, JobListing};
use protocol::schedule::Job;
use std::collections::BTreeSet;
use url::Url;
use words::t;

/// The form that offers a standing approval. No secret is ticked by default.
pub(super) fn offer(panel: Panel, job: Job) -> AnyView {
    let (form, prompt) = (Form::new(panel), job.prompt().cloned().unwrap_or_default());
    let sites =
        RwSignal::new(Url::parse(&prompt.start).map(|url| url.origin().ascii_serialization()).unwrap_or_default());
    let secrets = RwSignal::new(BTreeSet::new());
    let stored = panel.setting(|settings| settings.secrets.clone()).into_iter().filter(|_| prompt.mode != Mode::Ask);
    let checkboxes: Vec<_> = stored
        .map(|it| checkbox(t!("job-secret", name = &it.name, site = wording::sites(&[it.origin])), it.name, secrets))
        .collect();
    let approve = move || {
        let sites =
            sites.get().split([' ', ',', '\n']).filter(|it| !it.is_empty()).map(|it| Origin(it.into())).collect();
        let allowance = Some(StandingApproval { sites, secrets: secrets.get().into_iter().collect() });
        let request = ApproveJob { id: job.id.clone(), order: job.order.clone(), allowance };
        spawn_local(async move {
            if form.submit(request).await.is_some() {
                show_page(panel, Page::List);
            }
        });
    };
    view! {
        <div class="fields job-form">
            <h2>{t!("job-offer")}</h2>
            <p class="prompt" dir="auto">{prompt.text}</p>
            <p class="hint">{t!("job-offer-text")}</p>
            {form.lines("sites", t!("job-sites"), sites)}
            {(!checkboxes.is_empty()).then(|| form.group("secrets", t!("job-secrets"), checkboxes))}
            <div class="actions">
                {button("button", t!("job-not-now"), move || show_page(panel, Page::List))}
                {guarded_button("button primary", t!("job-approve"), approve)}
            </div>
        </div>
    }
    .into_any()
}

/// A workflow job has no approval of its own, so its workflow's is offered.
pub(super) fn offer_for_workflow(panel: Panel, id: String, workflows: Workflows) -> AnyView {
    let saved = Memo::new(move |_| job::saved(workflows, &id).unwrap_or_default());
    let exists = move || saved.with(|saved| !saved.id.is_empty());
    view! {
        <div class="fields job-form">
            <h2>{t!("job-offer")}</h2>
            <Show when=exists>{approval::switch(panel, saved, panel.schedules.changed)}</Show>
            <div class="actions">{button("button primary", t!("job-offer-done"), move || show_page(panel, Page::List))}</div>
        </div>
    }
    .into_any()
}

pub(super) fn standing_approval(panel: Panel, listed: Memo<JobListing>) -> AnyView {
    let (allowance, job) = (Memo::new(move |_| listed.get().job.allowance), move || listed.get_untracked().job);
    let revoke = move || panel.send(ApproveJob { id: job().id, order: job().order, allowance: None });
    let draw = move || {
        let (text, action) = match allowance.get() {
            Some(StandingApproval { sites, secrets }) => {
                let (sites, names) = (wording::sites(&sites), secrets.join(&t!("between-items")));
                let text = t!("job-approved", sites = sites, count = secrets.len(), secrets = names);
                (text, button("button", t!("job-revoke"), revoke))
            }
            None => (
                t!("job-unapproved"),
                button("button", t!("job-allow"), move || show_page(panel, Page::Approve(job()))),
            ),
        };
        view! { <div class="standing"><p>{text}</p>{action}</div> }
    };
    draw.into_any()
}
