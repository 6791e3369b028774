//! Every standing approval, by its site. Revoking a site ends them all at once, without Save.

use super::fields::folded;
use crate::ui::dom;
use crate::ui::state::Panel;
use crate::wording;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::cards::Access;
use protocol::ids::Origin;
use protocol::port::{ListApprovals, RevokeGrant, SiteApprovals};
use std::collections::BTreeMap;
use words::t;

type BySite = RwSignal<BTreeMap<Origin, SiteApprovals>>;

pub fn grants(panel: Panel) -> AnyView {
    let by_site = BySite::default();
    // Saving a block ends approvals.
    Effect::new(move || {
        panel.settings.track();
        spawn_local(refresh(panel, by_site));
    });
    // The Options page can stay open while sites are allowed in the panel.
    let on_return = window_event_listener(leptos::ev::focus, move |_| spawn_local(refresh(panel, by_site)));
    on_cleanup(move || on_return.remove());

    let row = move |(origin, approvals): (Origin, SiteApprovals)| {
        let site = wording::sites(std::slice::from_ref(&origin));
        let revoke = move |_| {
            dom::focus("details:has(.grants) > summary");
            let origin = origin.clone();
            spawn_local(async move {
                panel.request_or_report(RevokeGrant { origin }).await;
                refresh(panel, by_site).await;
            });
        };
        let lines = describe(approvals).map(|line| view! { <p class="hint">{line}</p> }).collect_view();
        view! {
            <li>
                <div><p>{site.clone()}</p>{lines}</div>
                <button type="button" class="button" aria-label=t!("grant-revoke-site", site = site) on:click=revoke>
                    {t!("grant-revoke")}
                </button>
            </li>
        }
    };
    let content = view! {
        <p class="hint">{move || if by_site.with(BTreeMap::is_empty) { t!("grants-none") } else { t!("grants-hint") }}</p>
        <ul class="grants">{move || by_site.get().into_iter().map(row).collect_view()}</ul>
    };
    folded("section", t!("grants"), content)
}

/// One line for each approval.
fn describe(SiteApprovals { access, workflows, jobs }: SiteApprovals) -> impl Iterator<Item = String> {
    let access = access.map(|access| if access == Access::Read { t!("grant-read") } else { t!("grant-act") });
    let workflows = workflows.into_iter().map(|name| t!("grant-workflow", name = wording::one_line(&name)));
    let jobs = jobs.into_iter().map(|(prompt, secrets)| match (wording::one_line(&prompt), &secrets[..]) {
        (name, []) => t!("grant-job", name = name),
        (name, _) => t!("grant-job-secrets", name = name, secrets = secrets.join(&t!("between-items"))),
    });
    access.into_iter().chain(workflows).chain(jobs)
}

async fn refresh(panel: Panel, by_site: BySite) {
    if let Some(listed) = panel.request_or_report(ListApprovals {}).await {
        by_site.try_set(listed);
    }
}
