//! Which model does what, and how far a run may go.

use super::editor::Editor;
use super::fields::{Binding, Field, folded};
use crate::wording;
use leptos::prelude::*;
use protocol::ids::ModelId;
use protocol::settings::STEP_LIMITS;
use words::t;

/// The models in the form, after the choice that stands for none.
fn models(editor: Editor, none: String) -> Signal<Vec<(Option<ModelId>, String)>> {
    Signal::derive(move || {
        let models = editor.form.get().models.into_iter().filter(|model| !model.settings.provider.is_empty());
        let named = models.map(|model| (Some(model.settings.id.clone()), wording::model_name(&model.settings)));
        std::iter::once((None, none.clone())).chain(named).collect()
    })
}

pub fn roles(editor: Editor) -> AnyView {
    let navigator = Field::new(editor, "navigator", t!("navigator"))
        .hint(t!("navigator-hint"))
        .choice(Binding::new(editor, |form| Some(&mut form.settings.navigator)), models(editor, t!("navigator-first")));
    let planner = Field::new(editor, "planner", t!("planner"))
        .hint(t!("planner-hint"))
        .choice(Binding::new(editor, |form| Some(&mut form.settings.planner)), models(editor, t!("role-off")));
    let review_every = Field::new(editor, "review_every", t!("review-every"))
        .text(Binding::new(editor, |form| Some(&mut form.review_every)));
    let describer = Field::new(editor, "describer", t!("describer"))
        .hint(t!("describer-hint"))
        .choice(Binding::new(editor, |form| Some(&mut form.settings.describer)), models(editor, t!("role-off")));
    folded("section", t!("roles"), (navigator, planner, review_every, describer))
}

pub fn limits(editor: Editor) -> AnyView {
    let step_limit = Field::new(editor, "step_limit", t!("step-limit"))
        .hint(t!("step-limit-hint", least = STEP_LIMITS.start(), most = STEP_LIMITS.end()))
        .text(Binding::new(editor, |form| Some(&mut form.step_limit)));
    let spending_cap = Field::new(editor, "spending_cap_usd", t!("spending-cap"))
        .placeholder(t!("spending-cap-none"))
        .hint(t!("spending-cap-hint"))
        .text(Binding::new(editor, |form| Some(&mut form.spending_cap)));
    let plan = Field::new(editor, "plan_before_act", t!("plan-first"))
        .hint(t!("plan-first-hint"))
        .switch(Binding::new(editor, |form| Some(&mut form.settings.plan_before_act)));
    let after_action = Field::new(editor, "screenshot_after_action", t!("screenshot-after"))
        .hint(t!("screenshot-after-hint"))
        .switch(Binding::new(editor, |form| Some(&mut form.settings.screenshot_after_action)));
    let fallback = Field::new(editor, "screenshot_fallback", t!("screenshot-fallback"))
        .hint(t!("screenshot-fallback-hint"))
        .switch(Binding::new(editor, |form| Some(&mut form.settings.screenshot_fallback)));
    let search = Field::new(editor, "search_url", t!("search-url"))
        .placeholder(protocol::settings::DEFAULT_SEARCH_URL.into())
        .hint(t!("search-url-hint", mark = protocol::settings::QUERY_PLACEHOLDER))
        .text(Binding::new(editor, |form| Some(&mut form.settings.search_url)));
    let limits = folded("section", t!("limits"), (plan, step_limit, spending_cap));
    (limits, folded("section", t!("screenshots"), (after_action, fallback)), folded("section", t!("search"), search))
        .into_any()
}
