//! The message box, with the mode switch and the buttons that send, pause and stop.

use super::attachments::{self, AttachmentInput};
use super::completion::Completions;
use super::{dictation, submit};
use crate::ui::dom;
use crate::ui::state::Panel;
use crate::ui::widgets::{Icon, TextBox, icon, icon_button};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::cards::Card;
use protocol::journal::Mode;
use protocol::model::Tier;
use protocol::port::{Activity, Pause, Stop};
use words::t;

pub fn focus() {
    dom::focus("#message");
}

/// Puts text in the box, after whatever is being written there.
pub fn put(panel: Panel, text: &str, mode: Option<Mode>) {
    panel.drafts.edit(panel.tab_id(), |draft| {
        if !draft.text.contains(text) {
            draft.text = format!("{} {text}", draft.text.trim_end()).trim_start().to_owned();
        }
        draft.mode = mode.or(draft.mode);
    });
    focus();
}

/// The mode of the run under way, or else that of the next one.
pub fn mode(panel: Panel) -> Mode {
    let chosen = panel.drafts.get(panel.tab_id()).mode.filter(|_| !panel.conversation.is_active());
    chosen.unwrap_or_else(|| panel.conversation.overview.with(|overview| overview.mode))
}

pub fn composer(panel: Panel) -> AnyView {
    let shown = panel.conversation;
    let text = Memo::new(move |_| panel.drafts.get(panel.tab_id()).text);
    let is_blank = move || text.with(|text| text.trim().is_empty());
    let (attachment_input, completions) = (AttachmentInput::listen(panel), Completions::new(panel, text));
    let sending = ArcRwSignal::new(false);
    let send = Callback::new(move |()| {
        if !sending.get() && !attachment_input.is_busy() {
            sending.set(true);
            let sending = sending.clone();
            spawn_local(async move {
                submit::send(panel).await;
                sending.set(false);
            });
        }
    });
    let on_enter = dom::on_enter(move || send.run(()));
    let on_key = move |event: web_sys::KeyboardEvent| {
        if !completions.handle_key(&event) {
            on_enter(event);
        }
    };
    let text_box = TextBox {
        id: "message",
        label: t!("message").into(),
        placeholder: Signal::derive(move || placeholder(panel)),
        text: text.into(),
        on_input: Callback::new(move |typed| {
            panel.secret_offer.withdraw();
            panel.drafts.edit(panel.tab_id(), |draft| draft.text = typed);
        }),
        on_enter: None,
        option: Signal::derive(move || completions.highlighted_id()),
    };
    let stop = move || {
        panel.send_for_conversation(|conversation| Stop { conversation });
        focus();
    };
    view! {
        <div class="composer" class:dropping=move || attachment_input.is_dragging_over.get()>
            {completions.list()}
            {editing(panel)}
            {attachments::pending(panel)}
            <div on:keydown=on_key>{text_box.draw()}</div>
            <div class="composer-row">
                <div class="modes" role="radiogroup" aria-label=t!("mode")>
                    {mode_choice(panel, Mode::Ask, t!("mode-ask"), t!("mode-ask-hint"))}
                    {mode_choice(panel, Mode::Act, t!("mode-act"), t!("mode-act-hint"))}
                    {move || mode_choice(panel, Mode::Dev, t!("mode-dev"), dev_hint(panel))}
                </div>
                <div class="extras" hidden=move || shown.is_active()>{attachment_input.button()}{dictation::button(panel)}</div>
                <Show when=move || shown.activity.get() == Activity::Running>{pause_button(panel)}</Show>
                <Show when=move || shown.is_active()>{icon_button("stop", Icon::Stop, t!("stop"), stop)}</Show>
                <Show when=move || !(shown.is_active() && is_blank())>
                    <button type="button" class="icon-button primary" aria-label=t!("send") title=t!("send")
                        disabled=is_blank on:click=move |_| { send.run(()); focus() }>
                        {icon(Icon::Send)}
                    </button>
                </Show>
            </div>
        </div>
    }
    .into_any()
}

fn editing(panel: Panel) -> AnyView {
    let cancel = move || {
        panel.drafts.edit(panel.tab_id(), |draft| draft.instead_of = None);
        focus();
    };
    view! {
        <Show when=move || submit::edited_task(panel).is_some()>
            <p class="editing" role="status"><span>{t!("editing")}</span>{icon_button("", Icon::Cross, t!("editing-cancel"), cancel)}</p>
        </Show>
    }
    .into_any()
}

fn placeholder(panel: Panel) -> String {
    let shown = panel.conversation;
    match (shown.activity.get(), mode(panel)) {
        (Activity::Idle, Mode::Ask) => t!("message-ask"),
        (Activity::Idle, Mode::Act) => t!("message-act"),
        (Activity::Idle, Mode::Dev) => t!("message-dev"),
        _ if matches!(shown.open_card.get(), Some((_, Card::Question { .. }))) => t!("message-answer"),
        _ => t!("message-steer"),
    }
}

fn dev_hint(panel: Panel) -> String {
    let is_compact = panel.setting(|settings| settings.navigator_model()?.tier) == Some(Tier::Compact);
    if is_compact { t!("dev-needs-tier") } else { t!("mode-dev-hint") }
}

fn mode_choice(panel: Panel, choice: Mode, label: String, hint: String) -> AnyView {
    view! {
        <label title=hint class:acts={choice != Mode::Ask}>
            <input type="radio" name="mode" class="unseen" prop:checked=move || mode(panel) == choice
                disabled=move || panel.conversation.is_active()
                on:change=move |_| panel.drafts.edit(panel.tab_id(), |draft| draft.mode = Some(choice)) />
            {label}
        </label>
    }
    .into_any()
}

/// A run pauses only once its current request or call is over, so the button shows a spinner until then.
fn pause_button(panel: Panel) -> AnyView {
    let asked = RwSignal::new(false);
    let label = move || if asked.get() { t!("pausing") } else { t!("pause") };
    let pause = move |_| {
        let Some(conversation) = panel.conversation.id.get() else { return };
        asked.set(true);
        focus();
        spawn_local(async move { _ = asked.try_set(panel.request_or_report(Pause { conversation }).await.is_some()) });
    };
    view! {
        <button type="button" class="icon-button" aria-label=label title=label disabled=asked on:click=pause>
            {move || icon(if asked.get() { Icon::Spinner } else { Icon::Pause })}
        </button>
    }
    .into_any()
}
