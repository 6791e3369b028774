//! The host: runs the agent in the extension's background. Its loader hands it the events that can wake it.

mod attention;
mod browser;
mod commands;
mod conversations;
mod crash;
mod keep_alive;
mod origin_header;
mod panels;
mod recording;
mod scheduler;
mod services;
mod store;
mod transfers;

use agent::host::Host;
use agent::records::Records;
use conversations::Conversations;
use panels::Panels;
use protocol::ids::TabId;
use services::{WebClock, WebModels};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use webext::port::Port;

struct App {
    host: Host,
    models: Rc<WebModels>,
    panels: Rc<Panels>,
    conversations: Rc<Conversations>,
    scheduler: scheduler::Scheduler,
    store: Rc<store::Database>,
}

thread_local! {
    static APP: Rc<App> = Rc::new(App::new());
}

impl App {
    fn new() -> Self {
        let store = Rc::new(store::Database::default());
        let records = Rc::new(Records::new(store.clone()));
        let models = Rc::new(WebModels::new());
        let panels = Rc::new(Panels::default());
        let host = Host {
            models: models.clone(),
            records,
            store: store.clone(),
            clock: Rc::new(WebClock),
            user: panels.clone(),
        };
        Self {
            conversations: Rc::new(Conversations::new(host.clone())),
            host,
            models,
            panels,
            scheduler: Default::default(),
            store,
        }
    }
}

/// The loader awaits this before it hands over any event. `local_settings` are those of a development build, and
/// `errand` is `errands.js`, wherever it runs.
#[wasm_bindgen]
pub async fn start(local_settings: Option<String>, errand: js_sys::Function) {
    transfers::use_for_errands(errand);
    crash::log_panics();
    attention::show_count(0);
    let app = APP.with(Rc::clone);
    if let Some(json) = local_settings
        && let Err(refusal) = commands::settings::start_from(&app, &json).await
    {
        report("could not use its local settings", refusal.text);
    }
    // Whoever needs settings that cannot be read is told why.
    commands::settings::speak(&app.host.records.settings().await.unwrap_or_default()).await;
    if let Err(refusal) = commands::files::sweep(&app).await {
        report("could not delete unsent files", refusal.text);
    }
    if let Err(refusal) = recording::recover(&app).await {
        report("could not take up its recordings", refusal.text);
    }
    spawn_local(async move {
        if let Err(error) = browser::clear_fences().await {
            report("could not lift its earlier blocks", error);
        }
        if let Err(error) = webext::scripts::unregister_all().await {
            report("could not withdraw its earlier Dev hooks", error);
        }
        if let Err(refusal) = app.conversations.recover().await {
            report("could not take up its runs", refusal.text);
        }
        scheduler::look_soon();
        if let Err(error) = crash::announce().await {
            report("could not tell of its crash", error);
        }
    });
}

/// An alarm rang, or the browser started.
#[wasm_bindgen]
pub fn on_wake() {
    scheduler::look_soon();
}

#[wasm_bindgen]
pub fn on_port_message(port: JsValue, message: String) {
    let port = Port::from(port);
    if port.is_from_own_page() && port.name().as_deref() == Some(protocol::port::PORT_NAME) {
        spawn_local(commands::serve(APP.with(Rc::clone), port, message));
    } else if let Err(error) = port.disconnect() {
        report("could not turn a connection away", error);
    }
}

#[wasm_bindgen]
pub fn on_port_closed(port: JsValue) {
    let app = APP.with(Rc::clone);
    let Some(closed) = app.panels.forget(&port.into()) else { return };
    spawn_local(async move {
        match app.host.records.settings().await {
            Ok(settings) if settings.stop_when_panel_closes => {
                app.conversations.stop_where(|id| app.panels.is_left_alone(id, &closed) && !scheduler::runs_in(id))
            }
            Ok(_) => {}
            Err(error) => report("could not read its settings", error),
        }
    });
}

/// A card's notification is named after its conversation.
#[wasm_bindgen]
pub fn on_notification_clicked(id: String) {
    if let Some(conversation) = id.strip_prefix(scheduler::NOTIFICATION) {
        let (app, conversation) = (APP.with(Rc::clone), protocol::ids::ConversationId(conversation.to_owned()));
        return spawn_local(async move {
            if let Err(refusal) = scheduler::show_result(&app, conversation).await {
                report("could not show a job's result", refusal.text);
            }
        });
    }
    let Some(tab) = APP.with(|app| app.conversations.tab_of(&protocol::ids::ConversationId(id))) else { return };
    spawn_local(async move {
        if let Err(error) = webext::tabs::bring_up(tab).await {
            report("could not show a tab", error);
        }
    });
}

#[wasm_bindgen]
pub fn on_selection(tab: i32, text: String) {
    let app = APP.with(Rc::clone);
    spawn_local(async move {
        if let Err(refusal) = commands::files::offer_selection(&app, TabId(tab), text).await {
            report("could not keep the selected text", refusal.text);
        }
    });
}

/// Text from a content script.
#[wasm_bindgen]
pub fn on_page_message(tab: i32, text: String) {
    let app = APP.with(Rc::clone);
    spawn_local(async move { recording::on_message(&app, TabId(tab), &text).await });
}

#[wasm_bindgen]
pub fn on_tab_closed(tab: i32, with_its_window: bool) {
    let halt = if with_its_window { agent::Conversation::window_closed } else { agent::Conversation::tab_closed };
    let app = APP.with(Rc::clone);
    spawn_local(async move {
        match app.conversations.close_tab(TabId(tab), halt).await {
            Ok(true) => app.panels.tell_all(&protocol::port::Update::TabClosed),
            Ok(false) => {}
            Err(refusal) => report("could not close a tab's conversation", refusal.text),
        }
    });
}

/// For a failure that no command or run is waiting on.
fn report(what: &str, error: impl std::fmt::Display) {
    web_sys::console::error_1(&format!("Outrigger {what}: {error}").into());
}
