//! One model's card: where it is served, whether it answers, and what is known about it.

use super::editor::Editor;
use super::fields::{Binding, Field, folded};
use crate::form::{ModelForm, at_model, model_field};
use crate::ui::dom;
use crate::ui::widgets::{Icon, callout, icon, icon_button};
use crate::wording;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::ModelId;
use protocol::model::{ModelSettings, Tier};
use protocol::port::{ListModels, ProviderInfo, Request, SignIn, TestConnection};
use words::t;

#[derive(Clone, Copy)]
struct Card {
    editor: Editor,
    index: usize,
    model: Memo<ModelForm>,
    /// The names that the server listed.
    listed: RwSignal<Vec<String>>,
    /// The result of the latest request to the server, and the form's values when it was made.
    report: RwSignal<Option<(ModelForm, Result<String, String>)>>,
}

pub fn card(editor: Editor, index: usize, id: ModelId) -> AnyView {
    let model = Memo::new(move |_| editor.form.with(|form| form.models.get(index).cloned()).unwrap_or_default());
    let card = Card { editor, index, model, listed: RwSignal::default(), report: RwSignal::default() };
    let provider = Memo::new(move |_| card.provider(&model.with(|model| model.settings.provider.clone())));
    // The list of models is cleared when the provider or the address changes.
    let server =
        Memo::new(move |_| model.with(|model| (model.settings.provider.clone(), model.settings.base_url.clone())));
    Effect::watch(move || server.track(), move |(), _, _| card.listed.set(Vec::new()), false);

    let fields = view! { {provider_field(card)}{move || provider.get().map(|provider| connection(card, &provider))} };
    let remove = move || {
        editor.edit(|form| form.remove_model(&id));
        dom::focus("#settings-title");
    };
    let is_blank = move || provider.with(Option::is_none);
    // With several models, each is folded to its name until it is wanted.
    let starts_open = untrack(|| is_blank() || editor.form.with(|form| form.models.len() == 1));
    view! {
        <div class="model" class:blank=is_blank>
            <details open=starts_open>
                <summary>
                    {icon(Icon::Chevron)}
                    <span class="label">{move || model.with(|model| wording::model_name(&model.settings))}</span>
                </summary>
                <div class="fields">{fields}</div>
            </details>
            {icon_button("remove", Icon::Trash, t!("model-remove"), remove)}
        </div>
    }
    .into_any()
}

impl Card {
    fn provider(self, id: &str) -> Option<ProviderInfo> {
        self.editor.panel.providers.with(|providers| providers.iter().find(|provider| provider.id == id).cloned())
    }

    fn set_report(self, report: Result<String, String>) {
        self.report.set(Some((self.model.get(), report)));
    }

    fn field(self, name: &str, label: String) -> Field {
        Field::new(self.editor, model_field(self.index, name), label)
    }

    fn bind<T: Clone + Default + PartialEq + Send + Sync>(self, part: fn(&mut ModelForm) -> &mut T) -> Binding<T> {
        Binding::new(self.editor, move |form| form.models.get_mut(self.index).map(part))
    }

    /// A button that puts a request to the model's server, and reports what `describe` makes of the reply.
    fn request_button<R: Request + 'static>(
        self,
        label: String,
        request: fn(ModelSettings) -> R,
        describe: fn(Self, R::Reply) -> Result<String, String>,
    ) -> AnyView {
        let busy = RwSignal::new(false);
        let press = move |_| {
            if busy.get() {
                return;
            }
            let asked = self.model.get();
            busy.set(true);
            self.report.set(None);
            self.editor.edit(|_| {});
            spawn_local(async move {
                let reply = async { self.editor.panel.request(request(asked.read()?)).await }.await;
                busy.try_set(false);
                match reply {
                    _ if self.model.try_get() != Some(asked) => {}
                    Ok(reply) => self.set_report(describe(self, reply)),
                    Err(error) if error.field.is_some() => self.editor.show_error(at_model(self.index, error)),
                    Err(error) => self.set_report(Err(error.text)),
                }
            });
        };
        view! {
            <button type="button" class="button" aria-disabled=move || busy.get().to_string() on:click=press>
                {move || busy.get().then(|| icon(Icon::Spinner))}{label}
            </button>
        }
        .into_any()
    }
}

fn provider_field(card: Card) -> AnyView {
    let choose = move |id: String| {
        let Some(provider) = card.provider(&id) else { return };
        card.editor.edit(|form| _ = form.models.get_mut(card.index).map(|model| model.choose_provider(&provider)));
    };
    let binding = Binding { set: Callback::new(choose), ..card.bind(|model| &mut model.settings.provider) };
    let choice = |provider: ProviderInfo| match provider.local {
        true => (provider.id, t!("provider-local", name = provider.name)),
        false if provider.id == ProviderInfo::GENERIC => (provider.id, t!("provider-generic")),
        false => (provider.id, provider.name),
    };
    let choices = Signal::derive(move || card.editor.panel.providers.get().into_iter().map(choice).collect());
    card.field("provider", t!("provider")).placeholder(t!("provider-choose")).choice(binding, choices)
}

fn connection(card: Card, provider: &ProviderInfo) -> AnyView {
    let key = card.field("api_key", t!("api-key"));
    let key = if provider.needs_key { key.hint(t!("api-key-hint")) } else { key.placeholder(t!("api-key-optional")) };
    let account =
        |()| card.field("account_id", t!("account-id")).text(card.bind(|model| &mut model.settings.account_id));
    let listed = move || {
        let names = Signal::derive(move || card.listed.get().into_iter().map(|name| (name.clone(), name)).collect());
        let field = card.field("listed", t!("model-listed")).placeholder(t!("model-choose"));
        field.choice(card.bind(|model| &mut model.settings.model), names)
    };
    let keep_names = |card: Card, names: Vec<String>| {
        let count = names.len();
        card.listed.set(names);
        if count == 0 { Err(t!("models-none")) } else { Ok(t!("models-loaded", count = count)) }
    };
    let keep_key = |card: Card, key: String| {
        card.editor.edit(|form| _ = form.models.get_mut(card.index).map(|model| model.settings.api_key = key));
        Ok(t!("signed-in"))
    };
    let report = move || {
        card.report.get().filter(|(model, _)| *model == card.model.get()).map(|(_, report)| match report {
            Ok(text) => callout("success", Icon::Check, text),
            Err(text) => callout("error", Icon::Warning, text),
        })
    };
    view! {
        {card.field("base_url", t!("base-url")).text(card.bind(|model| &mut model.settings.base_url))}
        {provider.needs_account_id.then_some(()).map(account)}
        {key.secret(card.bind(|model| &mut model.settings.api_key))}
        {provider.signs_in.then(|| card.request_button(t!("sign-in", provider = &provider.name), |model| SignIn { model }, keep_key))}
        {card.field("model", t!("model-name")).placeholder(t!("model-name-hint")).text(card.bind(|model| &mut model.settings.model))}
        <Show when=move || !card.listed.with(Vec::is_empty)>{listed()}</Show>
        <div class="actions">
            {card.request_button(t!("models-load"), |model| ListModels { model }, keep_names)}
            {card.request_button(t!("test"), |model| TestConnection { model }, |_, info| Ok(wording::connection_report(&info)))}
        </div>
        <div class="report" role="status">{report}</div>
        {folded("advanced", t!("advanced"), advanced(card))}
    }
    .into_any()
}

fn advanced(card: Card) -> AnyView {
    let tiers = [Tier::Compact, Tier::Mid, Tier::Full].map(|tier| (Some(tier), wording::tier(tier)));
    let tiers: Vec<_> = std::iter::once((None, t!("automatic"))).chain(tiers).collect();
    let vision = vec![(None, t!("automatic")), (Some(true), t!("vision-on")), (Some(false), t!("vision-off"))];
    let context = card.field("context_tokens", t!("context")).placeholder(t!("automatic"));
    let price = |name, label, part| card.field(name, label).placeholder(t!("automatic")).text(card.bind(part));
    view! {
        {card.field("tier", t!("tier")).hint(t!("tier-hint")).choice(card.bind(|model| &mut model.settings.tier), tiers.into())}
        {context.text(card.bind(|model| &mut model.context_tokens))}
        {card.field("vision", t!("vision")).choice(card.bind(|model| &mut model.settings.vision), vision.into())}
        <fieldset class="prices">
            <legend>{t!("prices")}</legend>
            {price("prices.input", t!("price-input"), |model| &mut model.input_price)}
            {price("prices.output", t!("price-output"), |model| &mut model.output_price)}
            {price("prices.cache_read", t!("price-cache-read"), |model| &mut model.cache_read_price)}
            {price("prices.cache_write", t!("price-cache-write"), |model| &mut model.cache_write_price)}
        </fieldset>
    }
    .into_any()
}
