//! Cards: the one that the run waits for, and the record that each leaves once it is answered.

use super::{approval, composer, items};
use crate::transcript::CardOutcome;
use crate::ui::state::Panel;
use crate::ui::widgets::{Icon, TextBox, button, icon, icon_button};
use crate::ui::{dom, secret_offer};
use crate::wording;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::cards::{Card, Plan};
use protocol::ids::Seq;
use protocol::port::{AnswerCard, CardAnswer};
use words::t;

/// Sends the answer to one card, once.
#[derive(Clone, Copy)]
pub struct CardResponder {
    panel: Panel,
    card: Seq,
    sending: StoredValue<bool>,
}

impl CardResponder {
    pub fn send(self, answer: CardAnswer) {
        let Some(conversation) = self.panel.conversation.id.get().filter(|_| !self.sending.get_value()) else { return };
        self.sending.set_value(true);
        // The card is about to go, and the focus must not go with it.
        composer::focus();
        spawn_local(async move {
            if self.panel.request_or_report(AnswerCard { conversation, card: self.card, answer }).await.is_none() {
                self.sending.try_set_value(false);
            }
        });
    }
}

/// A card never takes the focus, so that a key meant for something else cannot approve it.
pub fn open_card(panel: Panel) -> AnyView {
    let shown = panel.conversation;
    let draw = move || {
        let (card, content) = shown.open_card.get()?;
        let responder = CardResponder { panel, card, sending: StoredValue::new(false) };
        Some(match content {
            Card::Approval { effects, origins, tool, steps, sources } => frame(
                Icon::Shield,
                wording::approval::title(&effects, &origins, &steps, panel.tools.with(|tools| tools.display(&tool))),
                approval::body(responder, &effects, &tool, steps, &sources),
            ),
            Card::Question { question, options } => {
                frame(Icon::Question, question.clone(), answers(responder, question, options))
            }
            Card::Plan { plan } => frame(Icon::List, t!("plan-title"), plan_editor(responder, plan)),
        })
    };
    draw.into_any()
}

fn frame(shape: Icon, title: String, body: impl IntoView + 'static) -> AnyView {
    view! {
        <section class="card" aria-labelledby="card-title">
            <h2 id="card-title">{icon(shape)}<span role="alert" dir="auto">{title}</span></h2>
            {body}
        </section>
    }
    .into_any()
}

fn answers(responder: CardResponder, question: String, options: Vec<String>) -> AnyView {
    let (typed, question) = (RwSignal::new(String::new()), StoredValue::new(question));
    on_cleanup(move || responder.panel.secret_offer.withdraw());
    let send = move |text: String| {
        let question = question.get_value();
        spawn_local(async move {
            let text = secret_offer::review(responder.panel, text.trim().to_owned(), &question, None).await;
            text.into_iter().filter(|it| !it.is_empty()).for_each(|it| responder.send(CardAnswer::Question(it)));
        });
    };
    let placeholder = if options.is_empty() { t!("question-answer") } else { t!("question-other") };
    let text_box = TextBox {
        placeholder: placeholder.into(),
        on_enter: Some(Callback::new(move |()| send(typed.get()))),
        ..TextBox::editing("answer", t!("question-answer"), typed)
    };
    let option = |option: String| {
        button("button option", option.clone(), move || responder.send(CardAnswer::Question(option.trim().to_owned())))
    };
    view! {
        {options.into_iter().map(option).collect_view()}
        <div class="answer-box">
            {text_box.draw()}
            {icon_button("primary", Icon::Send, t!("question-send"), move || send(typed.get()))}
        </div>
    }
    .into_any()
}

fn plan_editor(responder: CardResponder, plan: Plan) -> AnyView {
    let (goal, steps) = (RwSignal::new(plan.goal.clone()), RwSignal::new(wording::plan_lines(&plan.steps)));
    let editing = RwSignal::new(false);
    let edited = move || Plan { goal: goal.get().trim().to_owned(), steps: wording::plan_steps(&steps.get()) };
    let toggle = move || {
        editing.update(|editing| *editing = !*editing);
        dom::after_render(move || {
            dom::focus(if editing.try_get() == Some(true) { "#plan-steps" } else { "#plan-edit" })
        });
    };
    // Escape would otherwise stop the run and take the edits with it.
    let leave_editor = move |event: web_sys::KeyboardEvent| {
        if dom::pressed(&event, "Escape") {
            event.prevent_default();
            toggle();
        }
    };
    let body = move || match editing.get() {
        false => plan_text(edited()),
        true => view! {
            <div class="plan-editor" on:keydown=leave_editor>
                <label for="plan-goal">{t!("plan-goal")}</label>
                {TextBox::editing("plan-goal", t!("plan-goal"), goal).draw()}
                <label for="plan-steps">{t!("plan-steps")}</label>
                {TextBox::editing("plan-steps", t!("plan-steps"), steps).draw()}
            </div>
        }
        .into_any(),
    };
    view! {
        {body}
        <div class="actions">
            <button type="button" class="button primary wide" disabled=move || edited().steps.is_empty()
                on:click=move |_| responder.send(CardAnswer::Plan(Some(edited())))>{t!("plan-approve")}</button>
            <button type="button" class="button" id="plan-edit" on:click=move |_| toggle()>
                {move || if editing.get() { t!("plan-preview") } else { t!("plan-edit") }}
            </button>
            {button("button", t!("plan-reject"), move || responder.send(CardAnswer::Plan(None)))}
        </div>
    }
    .into_any()
}

fn plan_text(plan: Plan) -> AnyView {
    view! { <div class="plan" dir="auto"><p>{plan.goal}</p>{numbered(plan.steps)}</div> }.into_any()
}

pub fn numbered(steps: Vec<String>) -> AnyView {
    view! { <ol>{steps.into_iter().map(|step| view! { <li>{step}</li> }).collect_view()}</ol> }.into_any()
}

pub fn answered(card: Card, outcome: CardOutcome, sent: impl Fn() -> AnyView) -> AnyView {
    let record = |shape, text: String| {
        view! { <p class="line record"><span class="mark">{icon(shape)}</span><span class="label">{text}</span></p> }
            .into_any()
    };
    match (card, outcome) {
        (Card::Approval { origins, .. }, CardOutcome::Decided(decision)) => {
            record(Icon::Shield, wording::approval::decided(decision, &origins))
        }
        (Card::Question { question, .. }, CardOutcome::Answered(text)) => {
            view! { <p class="asked" dir="auto">{question}</p>{items::user(text)} }.into_any()
        }
        (_, CardOutcome::Planned(Some(plan))) => {
            view! { <div class="note"><h2>{icon(Icon::List)}{t!("plan-approved")}</h2>{plan_text(plan)}{sent()}</div> }
                .into_any()
        }
        (_, CardOutcome::Planned(None)) => record(Icon::Cross, t!("plan-rejected")),
        // The background takes no answer of another kind than its card.
        (_, CardOutcome::Decided(_) | CardOutcome::Answered(_)) => ().into_any(),
    }
}
