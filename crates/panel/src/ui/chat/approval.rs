//! The body of an approval card: what saying yes allows, the steps that it covers, and the answers.

use super::cards::CardResponder;
use super::step;
use crate::ui::widgets::{disclosure, guarded_button};
use crate::wording::{self, approval::Choice};
use leptos::prelude::*;
use protocol::cards::{Effect, ProposedCall, RequestDetails};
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
            // Deny shares the last row.
            let class = |at| {
                if at == 0 {
                    "button primary wide"
                } else if at + 1 < choices.len() {
                    "button wide"
                } else {
                    "button"
                }
            };
            choices.iter().enumerate().map(|(at, it)| answer(responder, class(at), it)).collect_view().into_any()
        }
        some => guarded_button("button primary wide", t!("approval-ticked"), move || {
            responder.send(CardAnswer::AllBut(some.clone()))
        }),
    };
    view! {
        <p class="hint">{wording::approval::allows(effects, sources)}</p>
        {steps}
        <div class="actions">{answers}{answer(responder, "button", &wording::approval::deny())}</div>
    }
    .into_any()
}

fn answer(responder: CardResponder, class: &'static str, choice: &Choice) -> AnyView {
    let decision = choice.decision;
    guarded_button(class, choice.label.clone(), move || responder.send(CardAnswer::Approval(decision)))
}

fn is_held(step: &ProposedCall) -> bool {
    step.request.as_ref().is_some_and(|request| request.is_held)
}

fn describe(tool: &str, step: &ProposedCall) -> String {
    let call = || wording::describe_call(tool, &step.arguments, step.target.as_ref());
    match is_held(step) {
        true if step.arguments.is_null() => t!("approval-held"),
        true => t!("approval-held-after", step = call()),
        false => call(),
    }
}

fn single_step(tool: &str, step: ProposedCall, shows_text: bool) -> AnyView {
    if is_held(&step) {
        return (view! { <p class="line"><span class="label">{describe(tool, &step)}</span></p> }, details(&step))
            .into_any();
    }
    let call = view! { <span class="label">{t!("approval-next", step = describe(tool, &step))}</span> }.into_any();
    let (details, tool) = (shows_text.then(|| details(&step)), tool.to_owned());
    (disclosure("line", call, move || step::arguments(&tool, &step.arguments)), details).into_any()
}

fn checkbox_step(tool: &str, step: ProposedCall, shows_text: bool, left_out: RwSignal<Vec<CallId>>) -> AnyView {
    let (call, details) = (describe(tool, &step), shows_text.then(|| details(&step)));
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
    // A form's values say more than whatever text stands near its button.
    let telling = step.target.as_ref().filter(|target| target.needs_context || step.values.is_empty());
    let context = telling.map(|target| target.context.clone()).filter(|context| !context.is_empty());
    view! {
        <div class="particulars">
            {context.map(|context| view! { <p class="hint">{context}</p> })}
            {step.text.clone().filter(|text| !text.trim().is_empty()).map(|text| view! { <pre tabindex="0">{text}</pre> })}
            {pairs(&step.values)}
            {step.request.clone().map(request)}
        </div>
    }
    .into_any()
}

/// A value with no name is the page's own question.
fn pairs(values: &[(String, String)]) -> AnyView {
    let (questions, named): (Vec<_>, Vec<_>) = values.iter().cloned().partition(|(name, _)| name.is_empty());
    let questions = questions.into_iter().map(|(_, text)| view! { <p dir="auto">{text}</p> }).collect_view();
    let named = named.into_iter().map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> }).collect_view();
    view! { {questions}<dl tabindex="0">{named}</dl> }.into_any()
}

fn request(RequestDetails { method, address, fields, .. }: RequestDetails) -> AnyView {
    let summary = view! { <span class="label">{t!("approval-request")}</span> }.into_any();
    disclosure("line", summary, move || view! { <pre>{format!("{method} {address}")}</pre>{pairs(&fields)} }.into_any())
}
