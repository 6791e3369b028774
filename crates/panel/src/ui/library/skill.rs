//! One skill in the Library. It opens onto its switch, what it can reach, and its file.

use super::skills::List;
use crate::ui::widgets::{button, delete_button, disclosure};
use crate::ui::{dom, files};
use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{DeleteSkill, SaveSkill, SetSkill};
use protocol::skills::{SkillEffect, SkillInfo, SkillToolInfo};
use words::t;

pub(super) fn item(list: List, first: SkillInfo) -> AnyView {
    let (id, about) = (first.id.clone(), first.problem.clone().unwrap_or_else(|| first.description.clone()));
    let latest = move |all: &Vec<SkillInfo>| all.iter().find(|it| it.id == first.id).unwrap_or(&first).clone();
    let skill = Memo::new(move |_| list.skills.with(&latest));
    let summary = view! {
        <span class="label"><span dir="auto">{id}</span><span class="hint skill-about" dir="auto">{about}</span></span>
        {move || skill.with(|skill| !skill.enabled).then(|| view! { <span class="state">{t!("skill-off")}</span> })}
    };
    disclosure("saved-item", summary.into_any(), move || untrack(|| details(list, skill)))
}

fn details(list: List, latest: Memo<SkillInfo>) -> AnyView {
    let skill = latest.get();
    let (source, export_message) = (RwSignal::new(skill.source.clone()), RwSignal::new(None));
    let save = move || {
        let request = SaveSkill { source: source.get_untracked(), replaces: Some(latest.get_untracked().id) };
        list.change(request, |is_saved| _ = is_saved.then(|| dom::focus("#skills-about")));
    };
    let export = move || {
        let SkillInfo { id, source, .. } = latest.get_untracked();
        spawn_local(async move {
            let outcome = files::save(&format!("{id}.md"), "text/markdown", source.as_bytes()).await;
            list.panel.problem.set(outcome.clone().err());
            export_message.try_set(outcome.ok());
        });
    };
    let pages = (!skill.urls.is_empty()).then(|| t!("skill-pages", pages = skill.urls.join(&t!("between-items"))));
    view! {
        {switch(list, latest)}
        {pages.map(|pages| view! { <p class="hint">{pages}</p> })}
        {skill.tools.into_iter().map(tool).collect_view()}
        {source_box(format!("skill-source-{}", skill.id), source)}
        <div class="actions">
            {button("button", t!("skill-save"), save)}
            {button("button", t!("skill-export"), export)}
            {skill.own.then(|| deletion(list, skill.id, skill.shipped))}
        </div>
        <div class="report" role="status">{move || export_message.get().map(|export_message| view! { <p class="hint">{export_message}</p> })}</div>
    }
    .into_any()
}

/// The switch that enables a skill, with a field for the address of the user's server if the skill needs one.
fn switch(list: List, skill: Memo<SkillInfo>) -> AnyView {
    let SkillInfo { id, server, .. } = skill.get();
    let (switch_id, server_id) = (format!("skill-on-{id}"), format!("skill-server-{id}"));
    let typed = RwSignal::new(server.clone().unwrap_or_default());
    let set = move |enabled, then: Box<dyn FnOnce(bool)>| {
        list.change(SetSkill { id: skill.get_untracked().id, enabled, server: typed.get_untracked() }, then);
    };
    let toggle = move |event: web_sys::Event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        let enabled = input.checked();
        set(enabled, Box::new(move |is_set| input.set_checked(enabled == is_set)));
    };
    let server = server.map(|server| {
        view! {
            <div class="field">
                <label for=server_id.clone()>{t!("skill-server")}</label>
                <input type="text" id=server_id value=server spellcheck="false" placeholder="https://"
                    on:input=move |event| typed.set(event_target_value(&event))
                    on:change=move |_| if skill.with_untracked(|it| it.enabled) { set(true, Box::new(drop)) } />
                <div class="notes"><p class="hint">{t!("skill-server-about")}</p></div>
            </div>
        }
    });
    view! {
        {server}
        <div class="field switch">
            <label for=switch_id.clone()>{t!("skill-use")}</label>
            <input type="checkbox" role="switch" id=switch_id prop:checked=move || skill.with(|it| it.enabled) on:change=toggle />
        </div>
    }
    .into_any()
}

fn tool(tool: SkillToolInfo) -> AnyView {
    let effect = match tool.effect {
        SkillEffect::Read => t!("skill-tool-reads"),
        SkillEffect::Download => t!("skill-tool-downloads"),
        SkillEffect::Change => t!("skill-tool-changes"),
    };
    view! { <div><code>{tool.name}</code><p class="hint">{format!("{effect} · {} {}", tool.method, tool.endpoint)}</p></div> }
        .into_any()
}

pub(super) fn source_box(id: String, source: RwSignal<String>) -> AnyView {
    let element = NodeRef::<Textarea>::new();
    crate::ui::dom::bind_value(move || element.get(), move || source.get());
    view! {
        <div class="field">
            <label for=id.clone()>{t!("skill-source")}</label>
            <textarea id=id class="skill-source" rows="9" spellcheck="false" node_ref=element
                on:input=move |event| source.set(event_target_value(&event))></textarea>
        </div>
    }
    .into_any()
}

fn deletion(list: List, id: String, is_shipped: bool) -> AnyView {
    let (label, question) = match is_shipped {
        true => (t!("skill-restore"), t!("skill-restore-sure")),
        false => (t!("history-delete"), t!("skill-delete-sure")),
    };
    let delete = Callback::new(move |()| list.change(DeleteSkill { id: id.clone() }, drop));
    delete_button(label, question, "#skills-about", delete)
}
