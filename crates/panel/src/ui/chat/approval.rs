//! The body of an approval card: what saying yes allows, the steps that it covers, and the answers.

use super::cards::Answerer;
use super::step;
use crate::ui::widgets::{final_button, fold};
use crate::wording::{self, approval::Choice};
use leptos::prelude::*;
use protocol::ids::{CallId, Origin};
use protocol::journal::{Effect, Proposal};
use protocol::port::CardAnswer;
use words::t;

pub fn body(answerer: Answerer, effects: &[Effect], tool: &str, steps: Vec<Proposal>, sources: &[Origin]) -> AnyView {
    let left_out = RwSignal::new(Vec::<CallId>::new());
    let shows_text = effects.iter().any(|effect| !effect.is_about_a_site());
    let steps = match <[Proposal; 1]>::try_from(steps) {
        Ok([only]) => single(tool, only, shows_text),
        Err(steps) => {
            let rows = steps.into_iter().map(|step| ticked(tool, step, shows_text, left_out)).collect_view();
            view! { <ul class="proposals" aria-label=t!("approval-steps")>{rows}</ul> }.into_any()
        }
    };
    let choices = wording::approval::choices(effects);
    let answers = move || match left_out.get() {
        none if none.is_empty() => {
            choices.iter().enumerate().map(|(at, it)| answer(answerer, at, it)).collect_view().into_any()
        }
        some => final_button("button primary wide", t!("approval-ticked"), move || {
            answerer.send(CardAnswer::AllBut(some.clone()))
        }),
    };
    view! {
        <p class="hint">{wording::approval::allows(effects, sources)}</p>
        {steps}
        <div class="actions">{answers}{answer(answerer, 1, &wording::approval::deny())}</div>
    }
    .into_any()
}

fn answer(answerer: Answerer, place: usize, choice: &Choice) -> AnyView {
    let (class, decision) = (if place == 0 { "button primary wide" } else { "button" }, choice.decision);
    final_button(class, choice.label.clone(), move || answerer.send(CardAnswer::Approval(decision)))
}

fn single(tool: &str, step: Proposal, shows_text: bool) -> AnyView {
    let call = wording::call(tool, &step.arguments, step.target.as_ref());
    let call = view! { <span class="label">{t!("approval-next", step = call)}</span> }.into_any();
    let (particulars, tool) = (shows_text.then(|| particulars(&step)), tool.to_owned());
    (fold("line", call, move || step::arguments(&tool, &step.arguments)), particulars).into_any()
}

fn ticked(tool: &str, step: Proposal, shows_text: bool, left_out: RwSignal<Vec<CallId>>) -> AnyView {
    let (call, particulars) =
        (wording::call(tool, &step.arguments, step.target.as_ref()), shows_text.then(|| particulars(&step)));
    let toggle = move |event| {
        left_out.update(|left_out| {
            left_out.retain(|id| *id != step.id);
            left_out.extend((!event_target_checked(&event)).then(|| step.id.clone()));
        });
    };
    view! { <li><label><input type="checkbox" checked on:change=toggle />{call}</label>{particulars}</li> }.into_any()
}

/// The text is shown whole: what is smuggled would be at its end.
fn particulars(step: &Proposal) -> AnyView {
    let context = step.target.as_ref().map(|target| target.context.clone()).filter(|context| !context.is_empty());
    let values =
        step.values.iter().cloned().map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> }).collect_view();
    view! {
        <div class="particulars">
            {context.map(|context| view! { <p class="hint">{context}</p> })}
            {step.text.clone().filter(|text| !text.trim().is_empty()).map(|text| view! { <pre tabindex="0">{text}</pre> })}
            <dl>{values}</dl>
        </div>
    }
    .into_any()
}
