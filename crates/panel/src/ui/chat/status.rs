//! The run's state with its Continue and Retry buttons, its progress, and its token and cost meter.

use super::composer;
use crate::ui::state::{Panel, Screen};
use crate::ui::widgets::{Icon, button, callout, disclosure};
use crate::wording::meter::{Meter, Progress, dollars};
use leptos::prelude::*;
use protocol::journal::{EndStatus, PauseReason};
use protocol::port::{Activity, Resume};
use words::t;

pub fn run_state(panel: Panel) -> AnyView {
    let shown = panel.conversation;
    let resume = move |label| {
        button("button primary", label, move || {
            panel.send_for_conversation(|conversation| Resume { conversation, mode: composer::mode(panel) });
            composer::focus();
        })
    };
    let settings = move || button("button", t!("open-settings"), move || panel.screen.set(Screen::Settings));
    let draw = move || match (shown.activity.get(), shown.run_state.get()) {
        (Activity::Running, _) => Some(working(panel)),
        (Activity::Waiting(_), _) => None,
        (Activity::Paused, run_state) if run_state.paused == Some(PauseReason::SpendingCap) => {
            let cap = panel.settings.with(|settings| settings.as_ref()?.spending_cap_usd).map(dollars);
            let text = cap.map_or_else(|| t!("paused-cap-lifted"), |cap| t!("paused-cap-text", cap = cap));
            Some(paused(t!("paused-cap"), text, (resume(t!("continue")), settings()).into_any()))
        }
        (Activity::Paused, _) => Some(paused(t!("paused"), t!("paused-text"), resume(t!("resume")))),
        (Activity::Idle, run_state) => match run_state.ended? {
            EndStatus::Finished | EndStatus::Unsuccessful => None,
            EndStatus::Failed => Some(view! { <div class="onward">{resume(t!("retry"))}{settings()}</div> }.into_any()),
            EndStatus::Stopped | EndStatus::StepLimit | EndStatus::Interrupted => {
                Some(view! { <div class="onward">{resume(t!("continue"))}</div> }.into_any())
            }
        },
    };
    view! { <div class="run-state" role="status">{draw}</div> }.into_any()
}

fn working(panel: Panel) -> AnyView {
    let retrying = panel.conversation.retrying;
    let is_retrying = move || !retrying.with(String::is_empty);
    view! {
        <p class="working">
            <span class="dots" aria-hidden="true"><i></i><i></i><i></i></span>
            <span class:unseen=move || !is_retrying()>{move || if is_retrying() { retrying.get() } else { t!("working") }}</span>
        </p>
    }
    .into_any()
}

fn paused(title: String, text: String, actions: AnyView) -> AnyView {
    callout("warning", Icon::Pause, view! { <strong>{title}</strong><p>{text}</p><div class="onward">{actions}</div> })
}

pub fn progress(panel: Panel) -> AnyView {
    let progress = Memo::new(move |_| panel.conversation.overview.with(Progress::of));
    let draw = |Progress { settled, total, label }| {
        view! { <label class="progress"><span>{label}</span><progress max=total value=settled></progress></label> }
    };
    (move || progress.get().map(draw)).into_any()
}

pub fn meter(panel: Panel) -> AnyView {
    let meter = Memo::new(move |_| panel.conversation.overview.with(Meter::of));
    let summary = move || {
        let Meter { context_percent, summary, .. } = meter.get()?;
        let ring = context_percent.map(|percent| {
            view! {
                <svg class="ring" viewBox="0 0 12 12" aria-hidden="true">
                    <circle cx="6" cy="6" r="4.5" />
                    <circle cx="6" cy="6" r="4.5" pathLength="100" stroke-dasharray=format!("{percent} 100") />
                </svg>
            }
        });
        Some(view! { {ring}<span>{summary}</span> })
    };
    let rows = move || {
        let rows = meter.get().into_iter().flat_map(|meter| meter.rows);
        view! { <dl>{rows.map(|(label, value)| view! { <dt>{label}</dt><dd>{value}</dd> }).collect_view()}</dl> }
            .into_any()
    };
    view! { <Show when=move || meter.with(Option::is_some)>{disclosure("meter", summary.into_any(), rows)}</Show> }
        .into_any()
}

pub fn badges(panel: Panel) -> AnyView {
    let allows_api = move || panel.conversation.overview.with(|overview| overview.api_allowed);
    let restore = move || {
        panel.spawn_settings_change(|settings| settings.ask_before_acting = true);
        composer::focus();
    };
    view! {
        <div role="status">
            <Show when=move || panel.tab.get().is_some_and(|tab| tab.incognito)><p class="badge quiet">{t!("private-window")}</p></Show>
            <Show when=allows_api><p class="badge">{t!("api-allowed")}</p></Show>
            <Show when=move || panel.setting(|settings| !settings.ask_before_acting)>
                <p class="badge danger">{t!("permissions-skipped")}{button("link", t!("permissions-restore"), restore)}</p>
            </Show>
        </div>
    }
    .into_any()
}
