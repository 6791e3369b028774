//! Labelled controls, each bound to one value of the form and able to show an error.

use super::editor::Editor;
use crate::form::Form;
use crate::ui::dom;
use crate::ui::widgets::{Icon, icon};
use leptos::html::{Input, Textarea};
use leptos::prelude::*;

/// One value of the form.
pub struct Binding<T: Send + Sync + 'static> {
    pub value: Memo<T>,
    pub set: Callback<T>,
}

impl<T: Clone + Default + PartialEq + Send + Sync + 'static> Binding<T> {
    /// `part` finds the value, which may have left the form just before its control leaves the screen.
    pub fn new(editor: Editor, part: impl Fn(&mut Form) -> Option<&mut T> + Copy + Send + Sync + 'static) -> Self {
        Self {
            value: Memo::new(move |_| part(&mut editor.form.get()).cloned().unwrap_or_default()),
            set: Callback::new(move |value| editor.edit(|form| _ = part(form).map(|part| *part = value))),
        }
    }
}

pub struct Field {
    editor: Editor,
    /// The name by which a [`protocol::port::CommandError`] refers to the field.
    name: String,
    error: Memo<Option<String>>,
    label: String,
    hint: Option<String>,
    placeholder: Option<String>,
}

impl Field {
    pub fn new(editor: Editor, name: impl Into<String>, label: String) -> Self {
        let name = name.into();
        let field = name.clone();
        Self { editor, name, error: Memo::new(move |_| editor.error_at(&field)), label, hint: None, placeholder: None }
    }

    pub fn hint(self, hint: String) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub fn placeholder(self, placeholder: String) -> Self {
        Self { placeholder: Some(placeholder), ..self }
    }

    pub fn text(self, binding: Binding<String>) -> AnyView {
        self.input("text", binding)
    }

    pub fn secret(self, binding: Binding<String>) -> AnyView {
        self.input("password", binding)
    }

    fn input(self, kind: &'static str, Binding { value, set }: Binding<String>) -> AnyView {
        let element = NodeRef::<Input>::new();
        dom::bind_value(move || element.get(), move || value.get());
        let editor = self.editor;
        let control = view! {
            <input id=self.name.clone() name=self.name.clone() aria-describedby=self.notes_id() aria-invalid=self.is_invalid()
                type=kind node_ref=element placeholder=self.placeholder.clone() autocomplete="off" spellcheck="false"
                on:input=move |event| set.run(event_target_value(&event))
                on:keydown=dom::on_enter(move || editor.save()) />
        };
        self.frame("field", control.into_any())
    }

    pub fn lines(self, Binding { value, set }: Binding<String>) -> AnyView {
        let element = NodeRef::<Textarea>::new();
        dom::bind_value(move || element.get(), move || value.get());
        let control = view! {
            <textarea id=self.name.clone() name=self.name.clone() aria-describedby=self.notes_id() aria-invalid=self.is_invalid()
                rows="3" node_ref=element placeholder=self.placeholder.clone() spellcheck="false"
                on:input=move |event| set.run(event_target_value(&event))></textarea>
        };
        self.frame("field", control.into_any())
    }

    pub fn switch(self, Binding { value, set }: Binding<bool>) -> AnyView {
        let control = view! {
            <input id=self.name.clone() name=self.name.clone() aria-describedby=self.notes_id() aria-invalid=self.is_invalid()
                type="checkbox" role="switch" prop:checked=value on:change=move |event| set.run(event_target_checked(&event)) />
        };
        self.frame("field switch", control.into_any())
    }

    /// A value that is not among the `choices` shows as the placeholder.
    pub fn choice<T>(self, Binding { value, set }: Binding<T>, choices: Signal<Vec<(T, String)>>) -> AnyView
    where
        T: Clone + PartialEq + Send + Sync + 'static,
    {
        let choices = Memo::new(move |_| choices.get());
        let chosen =
            move || choices.with(|choices| choices.iter().position(|(choice, _)| value.with(|value| value == choice)));
        let option = move |(index, (_, label)): (usize, (T, String))| {
            view! { <option value=index prop:selected=move || chosen() == Some(index)>{label}</option> }
        };
        let choose = move |event| {
            let index = event_target_value(&event).parse::<usize>().ok();
            if let Some((choice, _)) = index.and_then(|index| choices.with(|choices| choices.get(index).cloned())) {
                set.run(choice);
            }
        };
        let control = view! {
            <select id=self.name.clone() name=self.name.clone() aria-describedby=self.notes_id() aria-invalid=self.is_invalid()
                on:change=choose>
                <option value="" disabled hidden prop:selected=move || chosen().is_none()>{self.placeholder.clone()}</option>
                {move || choices.get().into_iter().enumerate().map(option).collect_view()}
            </select>
        };
        self.frame("field", control.into_any())
    }

    fn notes_id(&self) -> String {
        format!("{}-notes", self.name)
    }

    fn is_invalid(&self) -> Signal<&'static str> {
        let error = self.error;
        Signal::derive(move || if error.with(Option::is_some) { "true" } else { "false" })
    }

    fn frame(self, class: &'static str, control: AnyView) -> AnyView {
        let notes = self.notes_id();
        let Self { name: id, label, hint, error, .. } = self;
        view! {
            <div class=class>
                <label for=id>{label}</label>
                {control}
                <div class="notes" id=notes>
                    {move || error.get().map(|text| view! { <p class="refusal" role="alert">{text}</p> })}
                    {hint.map(|hint| view! { <p class="hint">{hint}</p> })}
                </div>
            </div>
        }
        .into_any()
    }
}

/// A collapsed section. Its fields stay in the document, so that an error can find and reveal them.
pub fn folded(class: &'static str, title: String, content: impl IntoView + 'static) -> AnyView {
    view! {
        <details class=class>
            <summary><span class="label">{title}</span>{icon(Icon::Chevron)}</summary>
            <div class="fields">{content}</div>
        </details>
    }
    .into_any()
}
