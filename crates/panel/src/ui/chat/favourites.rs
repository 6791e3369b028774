//! Prompts that the user saved.

use super::composer;
use crate::ui::secret_offer;
use crate::ui::state::Panel;
use crate::ui::widgets::{Icon, button, icon_button, toggle_button};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::settings::Favourite;
use words::t;

/// Saves a message with the current mode, or takes it out again.
pub fn star(panel: Panel, text: String) -> AnyView {
    let said = text.clone();
    let is_saved = Memo::new(move |_| panel.setting(|settings| settings.favourites.iter().any(|it| it.text == said)));
    toggle_button(Icon::Star, t!("favourite-save"), is_saved.into(), move || match is_saved.get() {
        true => remove(panel, text.clone()),
        false => add(panel, text.clone()),
    })
}

fn add(panel: Panel, text: String) {
    let mode = composer::mode(panel);
    spawn_local(async move {
        let Some(text) = secret_offer::review(panel, text, "", None).await else { return };
        panel.spawn_settings_change(move |settings| {
            settings.favourites.retain(|it| it.text != text);
            settings.favourites.push(Favourite { text, mode });
        });
    });
}

fn remove(panel: Panel, text: String) {
    panel.spawn_settings_change(move |settings| settings.favourites.retain(|it| it.text != text));
}

pub fn offer(panel: Panel, Favourite { text, mode }: Favourite) -> AnyView {
    button("button option favourite", text.clone(), move || {
        panel.command_output.set(None);
        composer::put(panel, &text, Some(mode));
    })
}

pub fn list(panel: Panel) -> AnyView {
    let saved = Memo::new(move |_| panel.setting(|settings| settings.favourites.clone()));
    let row = move |favourite: Favourite| {
        let text = favourite.text.clone();
        let remove = move || {
            remove(panel, text.clone());
            composer::focus();
        };
        view! { <li>{offer(panel, favourite)}{icon_button("", Icon::Trash, t!("favourite-remove"), remove)}</li> }
    };
    let typed = move || panel.drafts.get(panel.tab_id()).text.trim().to_owned();
    view! {
        <ul class="favourites">{move || saved.get().into_iter().map(row).collect_view()}</ul>
        <Show when=move || saved.with(Vec::is_empty)><p class="hint">{t!("favourites-none")}</p></Show>
        <Show when=move || !typed().is_empty()>{button("button", t!("favourite-add"), move || add(panel, typed()))}</Show>
    }
    .into_any()
}
