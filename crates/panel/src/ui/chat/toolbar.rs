//! The line above the message box: the model, the favourites and the verbose switch.

use crate::ui::state::{CommandOutput, Panel};
use crate::ui::widgets::{Icon, toggle_button};
use crate::wording;
use leptos::prelude::*;
use protocol::ids::ModelId;
use protocol::model::ModelSettings;
use words::t;

pub fn toolbar(panel: Panel) -> AnyView {
    let shows_favourites = Signal::derive(move || panel.command_output.get() == Some(CommandOutput::Favourites));
    let favourites = move || panel.command_output.set((!shows_favourites.get()).then_some(CommandOutput::Favourites));
    let is_verbose = Signal::derive(move || panel.setting(|settings| settings.verbose));
    view! {
        <div class="toolbar" hidden=move || panel.lacks_model()>
            {model_picker(panel)}
            {toggle_button(Icon::Star, t!("favourites"), shows_favourites, favourites)}
            {toggle_button(Icon::Braces, t!("verbose"), is_verbose, move || panel.spawn_settings_change(|settings| settings.verbose ^= true))}
        </div>
    }
    .into_any()
}

fn model_picker(panel: Panel) -> AnyView {
    let models = Memo::new(move |_| panel.setting(|settings| settings.models.clone()));
    let current = move || panel.setting(|settings| Some(settings.navigator_model()?.id.clone()));
    let option = move |model: ModelSettings| {
        let name = wording::model_name(&model);
        let has_twin = models.with(|models| models.iter().filter(|it| it.model == model.model).count() > 1);
        let label = if has_twin { format!("{name} ({})", model.base_url) } else { name };
        view! { <option value=model.id.0.clone() prop:selected=move || current().as_ref() == Some(&model.id)>{label}</option> }
    };
    let choose = move |event| {
        let chosen = ModelId(event_target_value(&event));
        panel.spawn_settings_change(move |settings| settings.navigator = Some(chosen));
    };
    view! {
        <select id="model" aria-label=t!("model-name") disabled=move || panel.conversation.is_active() on:change=choose>
            {move || models.get().into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}
