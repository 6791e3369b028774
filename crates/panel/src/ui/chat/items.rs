//! Draws each kind of item in the conversation.

use super::{attachments, cards, composer, favourites, sent_request, step};
use crate::transcript::{Item, RunEnd};
use crate::ui::markdown::markdown;
use crate::ui::state::{LibraryTab, Panel, Screen};
use crate::ui::widgets::{Icon, button, callout, copy_button, disclosure, icon, icon_button};
use crate::wording;
use leptos::prelude::*;
use protocol::ids::Seq;
use protocol::journal::{EndStatus, Notice, Review};
use protocol::model::Tier;
use protocol::tools::ToolDisplay;
use words::t;

pub fn item(panel: Panel, key: Seq, item: ArcRwSignal<Item>) -> AnyView {
    if let Item::Step(first) = item.get_untracked() {
        let tool = first.call.name.clone();
        // Drawn once and updated in place, so that it stays open when its result comes.
        let latest = move |_: Option<&_>| if let Item::Step(step) = item.get() { step } else { first.clone() };
        let latest = Memo::new(latest);
        let is_shown = move || panel.tools.with(|tools| tools.display(&tool)) != ToolDisplay::Hidden;
        return (move || is_shown().then(|| untrack(|| step::step(panel, key, latest)))).into_any();
    }
    let draw = move || match item.get() {
        Item::Task(text) => Some(task(panel, key, text)),
        Item::User(text) => Some(user(text)),
        Item::File(file) => Some(attachments::sent(panel, file)),
        Item::Reply { reasoning, text } => Some(reply(panel, key, reasoning, text)),
        Item::Card { card, outcome } => {
            outcome.map(|outcome| cards::answered(card, outcome, move || sent_request::line(panel, key)))
        }
        Item::Variables(read) => wording::describe_variables(&read).map(variables),
        Item::Review(seen) => Some(review(seen, sent_request::line(panel, key))),
        Item::Notice(said) => Some(notice(panel, said)),
        Item::End(end) => Some(ending(panel, key, end)),
        Item::Step(_) => None,
    };
    draw.into_any()
}

pub fn user(text: String) -> AnyView {
    view! { <div class="user" dir="auto"><span class="unseen">{t!("you-said")}" "</span>{text}</div> }.into_any()
}

fn task(panel: Panel, key: Seq, text: String) -> AnyView {
    let said = text.clone();
    let edit = move || {
        let instead_of = panel.conversation.id.get().map(|conversation| (conversation, key));
        panel.drafts.edit(panel.tab_id(), |draft| draft.instead_of = instead_of);
        composer::put(panel, &said, None);
    };
    view! {
        {user(text.clone())}
        <div class="user-actions">
            {copy_button(text.clone())}{favourites::star(panel, text)}{icon_button("edit", Icon::Pencil, t!("edit"), edit)}
        </div>
    }
    .into_any()
}

fn reply(panel: Panel, key: Seq, thoughts: String, text: String) -> AnyView {
    let thoughts = (!thoughts.is_empty()).then(|| reasoning(move || markdown(&thoughts)));
    (thoughts, answer(panel, key, text)).into_any()
}

fn answer(panel: Panel, key: Seq, text: String) -> Option<AnyView> {
    (!text.is_empty()).then(|| {
        view! { <div class="reply">{markdown(&text)}{copy_button(text.clone())}{sent_request::toggle(panel, key)}</div> }
            .into_any()
    })
}

pub fn reasoning(content: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    disclosure("line reasoning", view! { <span class="label">{t!("reasoning")}</span> }.into_any(), content)
}

fn variables(line: String) -> AnyView {
    view! { <div class="line variables"><p class="heading"><span class="mark">{icon(Icon::Braces)}</span><span class="label">{line}</span></p></div> }
        .into_any()
}

fn review(review: Review, sent: AnyView) -> AnyView {
    let part = |label: String, text: String| (!text.is_empty()).then(|| view! { <dt>{label}</dt><dd>{text}</dd> });
    let next_steps = (!review.next_steps.is_empty())
        .then(|| view! { <dt>{t!("review-next")}</dt><dd>{cards::numbered(review.next_steps)}</dd> });
    view! {
        <div class="note review">
            <h2>{icon(Icon::Compass)}{if review.done { t!("review-done") } else { t!("review") }}</h2>
            <dl>
                {part(t!("review-observation"), review.observation)}
                {part(t!("review-obstacles"), review.obstacles)}
                {next_steps}
            </dl>
            {sent}
        </div>
    }
    .into_any()
}

fn notice(panel: Panel, notice: Notice) -> AnyView {
    callout("notice", Icon::Info, notice_body(panel, notice))
}

fn notice_body(panel: Panel, notice: Notice) -> AnyView {
    let open = move || panel.screen.set(Screen::Library(LibraryTab::Workflows));
    let library = (notice.code == "repaired").then(|| button("button", t!("workflows"), open));
    view! { <p>{notice.text}</p>{notice.offer_tier.map(|tier| tier_offer(panel, tier))}{library} }.into_any()
}

fn tier_offer(panel: Panel, tier: Tier) -> AnyView {
    let taken = move || panel.settings.with(|settings| settings.as_ref()?.navigator_model()?.tier) >= Some(tier);
    let switch = move |_| {
        if !taken() {
            panel.spawn_settings_change(move |settings| {
                _ = settings.navigator_model_mut().map(|model| model.tier = Some(tier))
            });
        }
    };
    let label = move || match taken() {
        true => t!("tier-switched", tier = wording::tier(tier)),
        false => t!("tier-switch", tier = wording::tier(tier)),
    };
    view! { <button type="button" class="button" aria-disabled=move || taken().to_string() on:click=switch>{label}</button> }
        .into_any()
}

fn ending(panel: Panel, key: Seq, RunEnd { status, answer: text, problem }: RunEnd) -> AnyView {
    let heading = match status {
        EndStatus::Finished => None,
        EndStatus::Unsuccessful | EndStatus::Interrupted => Some(("warning", Icon::Warning)),
        EndStatus::Failed => Some(("error", Icon::Warning)),
        EndStatus::Stopped => Some(("notice", Icon::Stop)),
        EndStatus::StepLimit => Some(("warning", Icon::Pause)),
    };
    let remark = match heading {
        Some((tone, shape)) => {
            let problem = problem.map(|problem| notice_body(panel, problem));
            Some(callout(tone, shape, view! { <strong>{wording::end_label(status)}</strong>{problem} }))
        }
        None => problem.map(|problem| notice(panel, problem)),
    };
    (answer(panel, key, text), remark).into_any()
}
