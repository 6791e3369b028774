//! The body of an approval card: what saying yes allows, the steps that it covers, and the answers.

use super::cards::CardResponder;
use super::step;
use crate::ui::widgets::{disclosure, guarded_button};
use crate::wording::{self, approval::Choice};
use leptos::prelude::*;
use protocol::cards::{Effect, ProposedCall};
use protocol::ids::{CallId, Origin};
use protocol::port::CardAnswer;
use words::t;

pub fn body(
    responder: CardResponder,
    effects: &[Effect],
    tool: &str,
    steps: Vec<ProposedCall>,
    sources: &[Origin],
) -> AnyView {
    let left_out = RwSignal::new(Vec::<CallId>::new());
    let shows_text = effects.iter().any(|effect| !effect.is_about_a_site());
    let steps = match <[ProposedCall; 1]>::try_from(steps) {
        Ok([only]) => single_step(tool, only, shows_text),
        Err(steps) => {
            let rows = steps.into_iter().map(|step| checkbox_step(tool, step, shows_text, left_out)).collect_view();
            view! { <ul class="proposals" aria-label=t!("approval-steps")>{rows}</ul> }.into_any()
        }
    };
    let choices = wording::approval::choices(effects);
    let answers = move || match left_out.get() {
        none if none.is_empty() => {
            choices.iter().enumerate().map(|(at, it)| answer(responder, at, it)).collect_view().into_any()
        }
        some => guarded_button("button primary wide", t!("approval-ticked"), move || {
            responder.send(CardAnswer::AllBut(some.clone()))
        }),
    };
    view! {
        <p class="hint">{wording::approval::allows(effects, sources)}</p>
        {steps}
        <div class="actions">{answers}{answer(responder, 1, &wording::approval::deny())}</div>
    }
    .into_any()
}

fn answer(responder: CardResponder, place: usize, choice: &Choice) -> AnyView {
    let (class, decision) = (if place == 0 { "button primary wide" } else { "button" }, choice.decision);
    guarded_button(class, choice.label.clone(), move || responder.send(CardAnswer::Approval(decision)))
}

fn single_step(tool: &str, step: ProposedCall, shows_text: bool) -> AnyView {
    let call = wording::describe_call(tool, &step.arguments, step.target.as_ref());
    let call = view! { <span class="label">{t!("approval-next", step = call)}</span> }.into_any();
    let (details, tool) = (shows_text.then(|| details(&step)), tool.to_owned());
    (disclosure("line", call, move || step::arguments(&tool, &step.arguments)), details).into_any()
}

fn checkbox_step(tool: &str, step: ProposedCall, shows_text: bool, left_out: RwSignal<Vec<CallId>>) -> AnyView {
    let (call, details) =
        (wording::describe_call(tool, &step.arguments, step.target.as_ref()), shows_text.then(|| details(&step)));
    let toggle = move |event| {
        left_out.update(|left_out| {
            left_out.retain(|id| *id != step.id);
            left_out.extend((!event_target_checked(&event)).then(|| step.id.clone()));
        });
    };
    view! { <li><label><input type="checkbox" checked on:change=toggle />{call}</label>{details}</li> }.into_any()
}

/// The text is never shortened, because data being leaked could hide at its end.
fn details(step: &ProposedCall) -> AnyView {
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
