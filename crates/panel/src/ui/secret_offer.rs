//! Offers to keep a password as a secret, before the text that holds it is sent or saved.

use super::dom;
use super::state::{Panel, Screen};
use super::widgets::{Icon, button, icon, icon_button};
use crate::passwords;
use futures::channel::oneshot;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::ops::Range;
use words::t;

#[derive(Clone, PartialEq)]
struct Offer {
    text: String,
    found: Vec<Range<usize>>,
    site: String,
}

/// At most one offer is open.
#[derive(Clone, Copy, Default)]
pub struct SecretOffer {
    open: RwSignal<Option<Offer>>,
    reply: StoredValue<Option<oneshot::Sender<String>>>,
}

impl SecretOffer {
    /// Closes the offer, so that its text is neither sent nor saved.
    pub fn withdraw(self) {
        if self.reply.try_update_value(Option::take).flatten().is_some() {
            self.open.set(None);
        }
    }

    fn answer(self, text: String) {
        // Nobody waits for it once the screen that asked has been left.
        self.reply.try_update_value(Option::take).flatten().map(|reply| reply.send(text));
        self.open.set(None);
    }
}

/// The text to go on with: at once if it gives no password, and else as the user chooses. `None` if they go back to it.
/// `question` is what the text answers, and `address` the page that it is about, if that is not the tab's.
pub async fn review(panel: Panel, text: String, question: &str, address: Option<String>) -> Option<String> {
    let offer = panel.secret_offer;
    offer.withdraw();
    let found = passwords::find(&text, question);
    if found.is_empty() {
        return Some(text);
    }
    let page = address.or_else(|| panel.tab.get_untracked().map(|tab| tab.url)).unwrap_or_default();
    let site = passwords::site_for(&text, &page);
    let mut stored = untrack(|| panel.setting(|settings| settings.secrets.clone()));
    let values: Vec<_> = found.iter().map(|at| (at.clone(), text[at.clone()].to_owned())).collect();
    // One that is stored needs no offer, whatever its site: the background masks it.
    if values.iter().all(|(_, value)| stored.iter().any(|secret| secret.value == *value)) {
        let count = stored.len();
        let kept = passwords::keep_as_secrets(&text, &values, &site, &mut stored);
        return Some(if stored.len() == count { kept } else { text });
    }
    let (reply, answer) = oneshot::channel();
    offer.reply.set_value(Some(reply));
    offer.open.set(Some(Offer { text, found, site }));
    dom::after_render(|| dom::focus(".secret-offer .primary"));
    answer.await.ok()
}

/// The open offer, while `screen` is shown. Leaving that withdraws it. `on_close` gives the focus back.
pub fn card(panel: Panel, screen: Screen, on_close: fn()) -> AnyView {
    let offer = panel.secret_offer;
    on_cleanup(move || offer.withdraw());
    Effect::watch(
        move || panel.screen.get(),
        move |now, before, _| {
            if before != Some(now) {
                offer.withdraw();
            }
        },
        false,
    );
    let shown = move || offer.open.get().filter(|_| panel.screen.get_untracked() == screen);
    (move || shown().map(|offer| draw(panel, offer, on_close))).into_any()
}

fn draw(panel: Panel, Offer { text, found, site }: Offer, on_close: fn()) -> AnyView {
    let values: Vec<_> = found.into_iter().map(|at| (at.clone(), RwSignal::new(text[at].to_owned()))).collect();
    let fields =
        values.iter().enumerate().map(|(index, (_, value))| field(&index.to_string(), t!("offer-password"), *value));
    let (fields, site) = (fields.collect_view(), RwSignal::new(site));
    let (written, is_saving) = (text.clone(), StoredValue::new(false));
    let keep = move || {
        if is_saving.try_update_value(|it| std::mem::replace(it, true)) != Some(false) {
            return;
        }
        let (text, site) = (text.clone(), site.get());
        let found: Vec<_> = values.iter().map(|(at, value)| (at.clone(), value.get())).collect();
        spawn_local(async move {
            let mut kept = String::new();
            let saved =
                panel.change_settings(|it| kept = passwords::keep_as_secrets(&text, &found, &site, &mut it.secrets));
            if saved.await.is_some() {
                panel.secret_offer.answer(kept);
                on_close();
            }
            is_saving.try_set_value(false);
        });
    };
    let decline = move || {
        panel.secret_offer.answer(written.clone());
        on_close();
    };
    let close = move || {
        panel.secret_offer.withdraw();
        on_close();
    };
    // Escape would otherwise stop the run.
    let on_key = move |event: web_sys::KeyboardEvent| {
        if dom::pressed(&event, "Escape") {
            event.prevent_default();
            close();
        }
    };
    view! {
        <div class="card secret-offer" role="group" aria-labelledby="offer-title" on:keydown=on_key>
            <h2 id="offer-title">
                {icon(Icon::Shield)}<span role="alert">{t!("offer-title")}</span>
                {icon_button("", Icon::Cross, t!("offer-back"), close)}
            </h2>
            <p class="hint">{t!("offer-text")}</p>
            {fields}
            {field("site", t!("secret-site"), site)}
            <div class="actions">
                {button("button primary", t!("offer-keep"), keep)}
                {button("button", t!("offer-decline"), decline)}
            </div>
        </div>
    }
    .into_any()
}

fn field(name: &str, label: String, value: RwSignal<String>) -> AnyView {
    let id = format!("offer-{name}");
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <input type="text" id=id autocomplete="off" spellcheck="false" value=value.get_untracked()
                on:input=move |event| value.set(event_target_value(&event)) />
        </div>
    }
    .into_any()
}
