//! The strip above every screen with a recording's timer and Stop, and then what became of it.

use super::dom;
use super::state::Panel;
use super::widgets::{Icon, button, callout, icon_button};
use gloo_timers::callback::Interval;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{DismissRecording, RetryRecording, StartRecording, StopRecording};
use protocol::recording::{Audio, Capture, ESCAPE_TWICE_MS, MAX_RECORDING_HOURS, Recording, Stage};
use std::cell::Cell;
use wasm_bindgen::prelude::*;
use words::t;

#[wasm_bindgen(raw_module = "./recorder.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn record(order: &str) -> Result<JsValue, JsValue>;
}

pub async fn start(panel: Panel, request: StartRecording) -> Option<()> {
    // Firefox opens its dialog only for the page in which the user has just pressed something.
    if let Some(order) = panel.request_or_report(request).await? {
        spawn_local(async move {
            if let Err(thrown) = record(&order).await {
                panel.problem.set(Some(t!("recording-not-started", reason = webext::Error::from(thrown).0)));
            }
        });
    }
    Some(())
}

pub fn strip(panel: Panel) -> AnyView {
    stop_on_escape_twice(panel);
    let now_ms = RwSignal::new(0);
    let running = Memo::new(move |_| {
        let all = panel.recordings.get();
        all.into_iter().find(|recording| recording.stage.can_stop())
    });
    // The effect owns the interval, so it ticks only while a recording is running.
    Effect::new(move |_: Option<Option<Interval>>| {
        let tick = move || _ = now_ms.try_set(js_sys::Date::now() as u64);
        tick();
        running.with(Option::is_some).then(|| Interval::new(250, tick))
    });
    let others = move || {
        let all = panel.recordings.get().into_iter().filter(|recording| !recording.stage.can_stop());
        all.map(|recording| outcome(panel, recording)).collect_view()
    };
    view! {
        <section class="recordings" aria-label=t!("recording-strip")>
            {move || running.get().map(|recording| timer(panel, &recording, now_ms))}
            <div role="status">{others}</div>
        </section>
    }
    .into_any()
}

fn stop_on_escape_twice(panel: Panel) {
    let first_at = Cell::new(None);
    dom::on_window(leptos::ev::keydown, move |event| {
        if !event.is_trusted() || event.repeat() {
            return;
        }
        let at = dom::pressed(&event, "Escape").then(|| event.time_stamp());
        let is_second = first_at.replace(at).zip(at).is_some_and(|(first, second)| second - first <= ESCAPE_TWICE_MS);
        if is_second && panel.recordings.with_untracked(|all| all.iter().any(|it| it.stage.can_stop())) {
            panel.send(StopRecording {});
        }
    });
}

fn timer(panel: Panel, recording: &Recording, now_ms: RwSignal<u64>) -> AnyView {
    let stop = move || panel.send(StopRecording {});
    let Some(capture @ Capture { audio, .. }) = recording.capture else {
        let cancel = button("button", t!("recording-cancel"), stop);
        return callout("", Icon::Spinner, view! { <p>{t!("recording-starting")}</p>{cancel} });
    };
    let hints = [
        match audio {
            Audio::Own => None,
            Audio::Microphone => Some(t!("recording-microphone")),
            Audio::Silent => Some(t!("recording-silent")),
        },
        Some(t!("recording-hint", hours = MAX_RECORDING_HOURS)),
        recording.in_panel.then(|| t!("recording-in-panel")),
    ];
    view! {
        <div class="recorder">
            <strong role="alert">{t!("recording-live")}</strong>
            <span role="timer">{move || capture.clock(now_ms.get())}</span>
            {button("button danger", t!("recording-stop"), stop)}
            <p class="hint">{hints.into_iter().flatten().collect::<Vec<_>>().join(" ")}</p>
        </div>
    }
    .into_any()
}

fn outcome(panel: Panel, recording: Recording) -> AnyView {
    let Recording { id, stage, video, transcript, notes, .. } = recording;
    let (has_video, is_plain, retried) = (video.is_some(), notes.is_empty(), id.clone());
    let dismiss = move || panel.send(DismissRecording { id: id.clone() });
    let saved = [video, transcript].into_iter().flatten().map(|name| t!("recording-saved", name = name));
    let lines: Vec<_> = saved.chain(notes).collect();
    let text =
        move |last: Option<String>| view! { <p>{lines.into_iter().chain(last).collect::<Vec<_>>().join("\n")}</p> };
    match stage {
        Stage::Starting | Stage::Live | Stage::Saving => callout("", Icon::Spinner, t!("recording-saving")),
        Stage::Transcribing => {
            let cancel = button("button", t!("recording-cancel"), dismiss);
            callout("", Icon::Spinner, view! { {text(Some(t!("recording-transcribing")))}{cancel} })
        }
        Stage::Failed(reason) => {
            let retry = button("button", t!("retry"), move || panel.send(RetryRecording { id: retried.clone() }));
            let give_up = match has_video {
                true => button("button", t!("dismiss"), dismiss),
                false => button("button danger", t!("recording-delete"), dismiss),
            };
            callout("error", Icon::Warning, view! { {text(Some(reason))}<div class="actions">{retry}{give_up}</div> })
        }
        Stage::Done => {
            let (tone, shape) =
                if is_plain { ("success dismissible", Icon::Check) } else { ("warning dismissible", Icon::Warning) };
            callout(tone, shape, view! { {text(None)}{icon_button("", Icon::Cross, t!("dismiss"), dismiss)} })
        }
    }
}
