//! The labelled controls of a job's forms. Each shows the error that names its field.

use crate::ui::dom;
use crate::ui::state::Panel;
use leptos::prelude::*;
use protocol::port::{CommandError, Request};
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
pub(super) struct Form {
    panel: Panel,
    error: RwSignal<Option<CommandError>>,
    is_sending: StoredValue<bool>,
}

impl Form {
    pub fn new(panel: Panel) -> Self {
        Self { panel, error: RwSignal::default(), is_sending: StoredValue::new(false) }
    }

    /// `None` if the request failed, which is shown to the user, or if another is still being sent, as on a double
    /// click.
    pub async fn submit<R: Request>(self, request: R) -> Option<R::Reply> {
        if self.is_sending.try_update_value(|is_sending| std::mem::replace(is_sending, true))? {
            return None;
        }
        let reply = self.panel.request(request).await;
        self.is_sending.try_set_value(false);
        reply.map_err(|error| self.show_error(error)).ok()
    }

    pub fn show_error(self, error: CommandError) {
        let control = error.field.as_ref().map(|field| format!("#job-{field}"));
        let control = control.filter(|control| dom::find(control).is_some());
        self.panel.problem.set(control.is_none().then(|| error.text.clone()));
        control.iter().for_each(|control| dom::focus(control));
        self.error.try_set(Some(error));
    }

    pub fn input(self, kind: &'static str, name: &str, label: String, value: RwSignal<String>) -> AnyView {
        let control = view! {
            <input type=kind step=(name == "limit").then_some("any") id=format!("job-{name}") aria-invalid=self.is_invalid(name) autocomplete="off"
                value=value.get_untracked() on:input=move |event| value.set(event_target_value(&event)) />
        };
        self.frame(name, label, control.into_any())
    }

    pub fn lines(self, name: &str, label: String, value: RwSignal<String>) -> AnyView {
        let control = view! {
            <textarea id=format!("job-{name}") aria-invalid=self.is_invalid(name) rows="3" dir="auto"
                prop:value=value.get_untracked() on:input=move |event| value.set(event_target_value(&event))></textarea>
        };
        self.frame(name, label, control.into_any())
    }

    pub fn choice<T>(self, name: &str, label: String, value: RwSignal<T>, choices: Vec<(T, String)>) -> AnyView
    where
        T: Clone + PartialEq + Send + Sync + 'static,
    {
        let option = |(index, (choice, label)): (usize, &(T, String))| {
            view! { <option value=index selected=*choice == value.get_untracked()>{label.clone()}</option> }
        };
        let options = choices.iter().enumerate().map(option).collect_view();
        let choose = move |event| {
            if let Some((choice, _)) = event_target_value(&event).parse().ok().and_then(|at: usize| choices.get(at)) {
                value.set(choice.clone());
            }
        };
        let control = view! {
            <select id=format!("job-{name}") name=format!("job-{name}") aria-invalid=self.is_invalid(name) on:change=choose>
                {options}
            </select>
        };
        self.frame(name, label, control.into_any())
    }

    pub fn group(self, name: &str, label: String, checkboxes: Vec<AnyView>) -> AnyView {
        view! {
            <fieldset class="ticks" id=format!("job-{name}") tabindex="-1">
                <legend>{label}</legend>{checkboxes}{self.notes(name)}
            </fieldset>
        }
        .into_any()
    }

    fn frame(self, name: &str, label: String, control: AnyView) -> AnyView {
        view! { <div class="field"><label for=format!("job-{name}")>{label}</label>{control}{self.notes(name)}</div> }
            .into_any()
    }

    fn error_at(self, name: &str) -> Signal<Option<String>> {
        let name = Some(name.to_owned());
        Signal::derive(move || self.error.get().filter(|error| error.field == name).map(|error| error.text))
    }

    fn is_invalid(self, name: &str) -> Signal<String> {
        let error = self.error_at(name);
        Signal::derive(move || error.with(Option::is_some).to_string())
    }

    fn notes(self, name: &str) -> AnyView {
        let error = self.error_at(name);
        let note = move || error.get().map(|text| view! { <p class="refusal" role="alert">{text}</p> });
        view! { <div class="notes">{note}</div> }.into_any()
    }
}

/// A checkbox that puts `item` among the `ticked`.
pub(super) fn checkbox<T>(label: String, item: T, ticked: RwSignal<BTreeSet<T>>) -> AnyView
where
    T: Clone + Ord + Send + Sync + 'static,
{
    let is_ticked = ticked.with_untracked(|ticked| ticked.contains(&item));
    let toggle = move |event| {
        ticked
            .update(|all| _ = if event_target_checked(&event) { all.insert(item.clone()) } else { all.remove(&item) });
    };
    view! { <label><input type="checkbox" checked=is_ticked on:change=toggle />{label}</label> }.into_any()
}
