//! Looks for model servers when the user asks, and offers their models.

use super::editor::Editor;
use crate::form::model_field;
use crate::ui::dom;
use crate::ui::widgets::{Icon, button, callout, icon};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{CommandError, FindServers, FoundServer};
use words::t;

pub fn discovery(editor: Editor) -> AnyView {
    let address = RwSignal::new(String::new());
    let busy = RwSignal::new(false);
    let found = RwSignal::new(None::<Result<Vec<FoundServer>, CommandError>>);
    let look = move || {
        if busy.get() {
            return;
        }
        busy.set(true);
        found.set(None);
        let base_urls = address.get().split_whitespace().map(str::to_owned).collect();
        spawn_local(async move {
            found.try_set(Some(editor.panel.request(FindServers { base_urls }).await));
            busy.try_set(false);
        });
    };
    let outcome = move || {
        found.get().map(|found| match found {
            Ok(servers) if servers.is_empty() => callout("warning", Icon::Info, t!("find-none")),
            Ok(servers) => servers.into_iter().map(|found| server(editor, found)).collect_view().into_any(),
            Err(error) => callout("error", Icon::Warning, error.text),
        })
    };
    view! {
        <section>
            <h2>{t!("find")}</h2>
            <p class="hint">{t!("find-hint")}</p>
            <div class="find">
                <input type="text" name="find" aria-label=t!("find-address") placeholder=t!("find-address")
                    autocomplete="off" spellcheck="false"
                    on:input=move |event| address.set(event_target_value(&event)) on:keydown=dom::on_enter(look) />
                <button type="button" class="button" aria-disabled=move || busy.get().to_string() on:click=move |_| look()>
                    {move || busy.get().then(|| icon(Icon::Spinner))}{t!("find-now")}
                </button>
            </div>
            <div class="report" role="status">{outcome}</div>
        </section>
    }
    .into_any()
}

fn server(editor: Editor, server: FoundServer) -> AnyView {
    let providers = editor.panel.providers.get_untracked();
    let name = providers.into_iter().find(|provider| provider.id == server.provider).map(|provider| provider.name);
    let offer = |model: &String| {
        let (server, model) = (server.clone(), model.clone());
        button("button option", t!("find-use", model = model.clone()), move || {
            let mut index = 0;
            editor.edit(|form| index = form.add_found(&server, &model));
            editor.show(model_field(index, "model"));
        })
    };
    view! {
        <div class="server">
            <p><strong>{name}</strong>" "<span class="hint">{server.base_url.clone()}</span></p>
            {server.models.iter().map(offer).collect_view()}
            {server.models.is_empty().then(|| view! { <p class="hint">{t!("find-no-models")}</p> })}
        </div>
    }
    .into_any()
}
