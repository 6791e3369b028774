//! What a run may do, and what it may know of the user.

use super::editor::Editor;
use super::fields::{Binding, Field, folded};
use crate::ui::widgets::button;
use leptos::prelude::*;
use protocol::settings::Secret;
use words::t;

pub fn safety(editor: Editor) -> AnyView {
    let ask = Field::new(editor, "ask_before_acting", t!("ask-first"))
        .hint(t!("ask-first-hint"))
        .switch(Binding::new(editor, |form| Some(&mut form.settings.ask_before_acting)));
    let local = Field::new(editor, "local_only", t!("local-only"))
        .hint(t!("local-only-hint"))
        .switch(Binding::new(editor, |form| Some(&mut form.settings.local_only)));
    let banners = Field::new(editor, "decline_cookie_banners", t!("decline-cookies"))
        .hint(t!("decline-cookies-hint"))
        .switch(Binding::new(editor, |form| Some(&mut form.settings.decline_cookie_banners)));
    let stop = Field::new(editor, "stop_when_panel_closes", t!("stop-on-close"))
        .switch(Binding::new(editor, |form| Some(&mut form.settings.stop_when_panel_closes)));
    let blocked = Field::new(editor, "blocked_sites", t!("blocked-sites"))
        .hint(t!("blocked-sites-hint"))
        .lines(Binding::new(editor, |form| Some(&mut form.blocked_sites)));
    let allowed = Field::new(editor, "allowed_sites", t!("only-sites"))
        .hint(t!("only-sites-hint"))
        .lines(Binding::new(editor, |form| Some(&mut form.allowed_sites)));
    folded("section", t!("safety"), (ask, local, banners, stop, blocked, allowed))
}

pub fn personal(editor: Editor) -> AnyView {
    let switch = Field::new(editor, "use_profile", t!("profile-use"))
        .hint(t!("profile-use-hint"))
        .switch(Binding::new(editor, |form| Some(&mut form.settings.use_profile)));
    let profile = Field::new(editor, "profile", t!("profile"))
        .placeholder(t!("profile-example"))
        .lines(Binding::new(editor, |form| Some(&mut form.settings.profile)));
    let count = Memo::new(move |_| editor.form.with(|form| form.settings.secrets.len()));
    let add = move || {
        let index = count.get();
        editor.edit(|form| form.settings.secrets.push(Secret::default()));
        editor.show(format!("secrets.{index}.name"));
    };
    let secrets = view! {
        <p class="hint">{t!("secrets-hint")}</p>
        <For each=move || 0..count.get() key=|index| *index children=move |index| secret(editor, index) />
        {button("button", t!("secret-add"), add)}
    };
    folded("section", t!("personal"), (switch, profile, secrets))
}

fn secret(editor: Editor, index: usize) -> AnyView {
    let field = |name: &str, label| Field::new(editor, format!("secrets.{index}.{name}"), label);
    let part = |part: fn(&mut Secret) -> &mut String| {
        Binding::new(editor, move |form| form.settings.secrets.get_mut(index).map(part))
    };
    let remove = move || {
        editor.edit(|form| _ = (index < form.settings.secrets.len()).then(|| form.settings.secrets.remove(index)))
    };
    view! {
        <div class="fields secret">
            {field("name", t!("secret-name")).placeholder("bank_password".into()).text(part(|secret| &mut secret.name))}
            {field("origin", t!("secret-site")).placeholder("https://bank.example".into()).text(part(|secret| &mut secret.origin.0))}
            {field("value", t!("secret-value")).secret(part(|secret| &mut secret.value))}
            {button("button", t!("secret-remove"), remove)}
        </div>
    }
    .into_any()
}
