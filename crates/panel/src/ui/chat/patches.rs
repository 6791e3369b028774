//! The patches that Dev mode has left on the tab's page, each with Undo.

use super::composer;
use crate::patches;
use crate::ui::files;
use crate::ui::state::Panel;
use crate::ui::widgets::{button, disclosure};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::dev::{PATCHES_MESSAGE, Patch};
use protocol::port::{ListPatches, UndoPatch};
use words::t;

pub fn patches(panel: Panel) -> AnyView {
    let (list, changed) = (RwSignal::new(Vec::<Patch>::new()), Trigger::new());
    follow(panel, list, changed);
    let row = move |patch: Patch| {
        let (title, details) = (patches::title(&patch), patches::details(&patch));
        let undo = move |_| {
            let Some(tab) = panel.tab_id() else { return };
            let request = UndoPatch { tab, id: patch.id.clone() };
            composer::focus();
            spawn_local(async move {
                panel.request_or_report(request).await;
                changed.notify();
            });
        };
        let label = t!("patch-undo-named", patch = &title);
        let summary = view! { <code class="label">{title}</code> }.into_any();
        view! {
            <li>
                {disclosure("line", summary, move || view! { <pre tabindex="0">{details.clone()}</pre> }.into_any())}
                <button type="button" class="button" aria-label=label on:click=undo>{t!("patch-undo")}</button>
            </li>
        }
    };
    let export = move || {
        let css = patches::as_css(&list.get_untracked());
        spawn_local(async move { _ = panel.report(files::save("patches.css", "text/css", css.as_bytes()).await) });
    };
    let body = move || {
        view! {
            <ul><For each=move || list.get() key=|patch| patch.id.clone() children=row /></ul>
            <div class="patches-foot">
                <p class="hint">{t!("patches-hint")}</p>
                {button("button", t!("patches-export"), export)}
            </div>
        }
        .into_any()
    };
    let summary = move || view! { <span>{move || t!("patches", count = list.with(Vec::len))}</span> }.into_any();
    view! { <Show when=move || !list.with(Vec::is_empty)>{disclosure("patches", summary(), body)}</Show> }.into_any()
}

/// The page holds the patches, so the list is asked for whenever it says that they changed, or another page is shown.
fn follow(panel: Panel, list: RwSignal<Vec<Patch>>, changed: Trigger) {
    let page = Memo::new(move |_| panel.tab.with(|tab| tab.as_ref().map(|tab| (tab.id, tab.url.clone()))));
    let listener = webext::tabs::on_message(move |tab, text| {
        if text == PATCHES_MESSAGE && page.with_untracked(|page| page.as_ref().is_some_and(|(shown, _)| *shown == tab))
        {
            changed.notify();
        }
    });
    match listener {
        Ok(listener) => _ = StoredValue::new_local(listener),
        Err(error) => panel.problem.set(Some(t!("tab-lost", reason = error.0))),
    }
    let asked = StoredValue::new(0u32);
    Effect::new(move || {
        changed.track();
        let Some((tab, _)) = page.get() else { return };
        asked.update_value(|count| *count = count.wrapping_add(1));
        let turn = asked.get_value();
        spawn_local(async move {
            // The panel says elsewhere that the background cannot be reached, and then nothing can be undone.
            let patches = panel.request(ListPatches { tab }).await.unwrap_or_default();
            if asked.try_get_value() == Some(turn) {
                list.set(patches);
            }
        });
    });
}
