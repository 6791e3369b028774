//! The Library's tab for skills and site adapters, with the form that adds one.

use super::skill;
use crate::ui::state::Panel;
use crate::ui::widgets::{await_request, button, disclosure};
use crate::ui::{dom, files};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{FetchSkill, ListSkills, Request, SaveSkill};
use protocol::skills::{MAX_SKILL_KB, SkillInfo};
use words::t;

#[derive(Clone, Copy)]
pub(super) struct List {
    pub panel: Panel,
    pub skills: RwSignal<Vec<SkillInfo>>,
}

impl List {
    /// Sends a command and shows the list that it returns. `then` is told whether it succeeded.
    pub fn change(self, request: impl Request<Reply = Vec<SkillInfo>> + 'static, then: impl FnOnce(bool) + 'static) {
        spawn_local(async move {
            let skills = self.panel.request_or_report(request).await;
            then(skills.is_some());
            skills.map(|skills| self.skills.try_set(skills));
        });
    }

    /// An item stays open while its skill is turned on or off, and is drawn anew when its file changes.
    fn items(self, are_adapters: bool) -> AnyView {
        let each = move || self.skills.get().into_iter().filter(move |skill| skill.urls.is_empty() != are_adapters);
        let key = |skill: &SkillInfo| (skill.id.clone(), skill.source.clone(), skill.own);
        view! { <For each=each key=key children=move |skill| skill::item(self, skill) /> }.into_any()
    }
}

pub fn page(panel: Panel) -> AnyView {
    await_request(panel, ListSkills {}, move |skills| {
        let list = List { panel, skills: RwSignal::new(skills) };
        view! {
            <p class="hint" id="skills-about" tabindex="-1">{t!("skills-about")}</p>
            {add_form(list)}
            {list.items(false)}
            <h2>{t!("skills-adapters")}</h2>
            <p class="hint">{t!("skills-adapters-about")}</p>
            {list.items(true)}
        }
        .into_any()
    })
}

/// A file or an address only fills the box: the user reads a skill before it can steer a run.
fn add_form(list: List) -> AnyView {
    let (panel, source, address) = (list.panel, RwSignal::new(String::new()), RwSignal::new(String::new()));
    let fetch = move || {
        let url = address.get_untracked();
        spawn_local(
            async move { _ = panel.request_or_report(FetchSkill { url }).await.map(|text| source.try_set(text)) },
        );
    };
    let open = move |event: web_sys::Event| {
        let Some(file) = files::chosen(&event).pop() else { return };
        spawn_local(async move {
            let text = text_of(&file).await;
            panel.problem.set(text.clone().err());
            text.ok().map(|text| source.try_set(text));
        });
    };
    let save = move || {
        list.change(SaveSkill { source: source.get_untracked(), replaces: None }, move |is_saved| {
            if is_saved {
                [source, address].iter().for_each(|text| _ = text.try_set(String::new()));
                dom::focus("#skills-about");
                dom::find(".skill-adding[open] > summary").inspect(|summary| summary.click());
            }
        });
    };
    let form = move || {
        view! {
            <div class="find">
                <input type="text" id="skill-address" aria-label=t!("skill-address") placeholder=t!("skill-address") spellcheck="false"
                    prop:value=address on:change=move |event| address.set(event_target_value(&event))
                    on:keydown=move |event| if dom::pressed(&event, "Enter") { address.set(event_target_value(&event)); fetch() } />
                {button("button", t!("skill-fetch"), fetch)}
            </div>
            {button("button", t!("skill-open"), || _ = dom::find("#skill-file").map(|input| input.click()))}
            <input type="file" id="skill-file" accept=".md,.markdown,.txt" hidden on:change=open />
            {skill::source_box("skill-new".into(), source)}
            <p class="hint">{t!("skill-read-first")}</p>
            {button("button primary", t!("skill-save"), save)}
        }
        .into_any()
    };
    disclosure("saved-item skill-adding", view! { <span class="label">{t!("skill-add")}</span> }.into_any(), form)
}

async fn text_of(file: &files::Blob) -> Result<String, String> {
    let bytes = files::decode_data_url(&files::read(file).await?.base64)?;
    if bytes.len() > MAX_SKILL_KB << 10 {
        return Err(t!("skill-too-large", kilobytes = MAX_SKILL_KB));
    }
    String::from_utf8(bytes).map_err(|_| t!("skill-not-text"))
}
