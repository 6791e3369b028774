//! The sites that the user has allowed for good. Revoking one takes effect at once, without Save.

use super::fields::folded;
use crate::ui::dom;
use crate::ui::state::Panel;
use crate::wording;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::cards::{Access, Grants};
use protocol::ids::Origin;
use protocol::port::{ListGrants, Request, RevokeGrant};
use words::t;

pub fn grants(panel: Panel) -> AnyView {
    let grants = RwSignal::new(Grants::new());
    refresh(panel, grants, ListGrants {});
    // The Options page can stay open while sites are allowed in the panel.
    let on_return = window_event_listener(leptos::ev::focus, move |_| refresh(panel, grants, ListGrants {}));
    on_cleanup(move || on_return.remove());

    let row = move |(origin, access): (Origin, Access)| {
        let site = wording::sites(std::slice::from_ref(&origin));
        let revoke = move |_| {
            dom::focus("details:has(.grants) > summary");
            refresh(panel, grants, RevokeGrant { origin: origin.clone() });
        };
        let allows = match access {
            Access::Read => t!("grant-read"),
            Access::Act => t!("grant-act"),
        };
        view! {
            <li>
                <div><p>{site.clone()}</p><p class="hint">{allows}</p></div>
                <button type="button" class="button" aria-label=t!("grant-revoke-site", site = site) on:click=revoke>
                    {t!("grant-revoke")}
                </button>
            </li>
        }
    };
    let content = view! {
        <p class="hint">{move || if grants.with(Grants::is_empty) { t!("grants-none") } else { t!("grants-hint") }}</p>
        <ul class="grants">{move || grants.get().into_iter().map(row).collect_view()}</ul>
    };
    folded("section", t!("grants"), content)
}

fn refresh(panel: Panel, grants: RwSignal<Grants>, request: impl Request<Reply = Grants> + 'static) {
    spawn_local(async move { _ = panel.request_or_report(request).await.map(|listed| grants.try_set(listed)) });
}
