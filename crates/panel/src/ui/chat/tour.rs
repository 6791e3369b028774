//! The first visit: what Outrigger does, how it asks, and then a model.

use crate::ui::dom;
use crate::ui::state::{Panel, Screen};
use crate::ui::widgets::{Icon, await_request, button, callout, icon};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::model::ModelSettings;
use protocol::port::{FindServers, FoundServer, ProviderInfo, SignIn};
use words::t;

const PAGES: usize = 3;

pub fn tour(panel: Panel) -> AnyView {
    let page = RwSignal::new(1);
    let go = move |to: usize| {
        page.set(to);
        dom::after_render(|| dom::focus("#tour-title"));
    };
    let point = |shape, title: String, text: String| view! { <li>{icon(shape)}<div><strong>{title}</strong><p>{text}</p></div></li> };
    let points = move |points: [_; 3]| view! { <ul class="points">{points}</ul> }.into_any();
    let draw = move || {
        let at = page.get();
        let (title, body) = match at {
            1 => (
                t!("welcome"),
                points([
                    point(Icon::Question, t!("mode-ask"), t!("tour-ask")),
                    point(Icon::Compass, t!("mode-act"), t!("tour-act")),
                    point(Icon::Gear, t!("tour-yours"), t!("tour-yours-text")),
                ]),
            ),
            2 => (
                t!("tour-approvals"),
                points([
                    point(Icon::Shield, t!("tour-site"), t!("tour-site-text")),
                    point(Icon::Warning, t!("tour-each"), t!("tour-each-text")),
                    point(Icon::Pause, t!("tour-stop"), t!("tour-stop-text")),
                ]),
            ),
            _ => (t!("tour-model"), untrack(|| models(panel))),
        };
        view! {
            <h2 id="tour-title" tabindex="-1">{title}</h2>
            {body}
            {(at == 1).then(crate::ui::temporary_install::warning)}
            <div class="tour-steps">
                {(at > 1).then(|| button("button", t!("tour-back"), move || go(at - 1)))}
                <span class="hint">{t!("tour-page", page = at, pages = PAGES)}</span>
                {(at < PAGES).then(|| button("button primary", t!("tour-next"), move || go(at + 1)))}
            </div>
        }
    };
    draw.into_any()
}

fn models(panel: Panel) -> AnyView {
    let again = Trigger::new();
    let search = move || {
        again.track();
        await_request(panel, FindServers { base_urls: Vec::new() }, move |servers| found(panel, servers, again))
    };
    let hosted =
        move || panel.providers.get().into_iter().filter(|it| it.signs_in).map(|it| sign_in(panel, it)).collect_view();
    view! {
        <div class="ideas">
            <p><strong>{t!("tour-local")}</strong>" · "{t!("tour-local-hint")}</p>
            <div class="found" role="status">{search}<div class="searching hint">{icon(Icon::Spinner)}{t!("tour-looking")}</div></div>
            <p><strong>{t!("tour-hosted")}</strong>" · "{t!("tour-hosted-hint")}</p>
            {hosted}
            {button("button option", t!("tour-other"), move || panel.screen.set(Screen::Settings))}
        </div>
    }
    .into_any()
}

fn found(panel: Panel, servers: Vec<FoundServer>, again: Trigger) -> AnyView {
    let usable =
        servers.iter().flat_map(|server| server.local_chat_models().map(move |name| (server.clone(), name.clone())));
    let offer = move |(server, name): (FoundServer, String)| {
        button("button option", t!("find-use", model = &name), move || {
            let FoundServer { provider, base_url, .. } = server.clone();
            let model = ModelSettings { provider, base_url, model: name.clone(), ..ModelSettings::default() };
            panel.spawn_settings_change(move |settings| settings.models.push(model));
        })
    };
    let offers: Vec<_> = usable.map(offer).collect();
    if !offers.is_empty() {
        return offers.into_any();
    }
    let text = if servers.is_empty() { t!("tour-none") } else { t!("tour-no-models") };
    callout("", Icon::Info, view! { <p>{text}</p>{button("button", t!("tour-again"), move || again.notify())} })
}

fn sign_in(panel: Panel, provider: ProviderInfo) -> AnyView {
    let model = ModelSettings { provider: provider.id, ..ModelSettings::default() };
    button("button option", t!("sign-in", provider = provider.name), move || {
        let model = model.clone();
        spawn_local(async move {
            if let Some(api_key) = panel.request_or_report(SignIn { model: model.clone() }).await {
                panel.spawn_settings_change(move |settings| settings.models.push(ModelSettings { api_key, ..model }));
            }
        });
    })
}
