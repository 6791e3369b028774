//! The microphone button: records, has the recording transcribed, and puts the words in the message box.

use super::composer;
use crate::ui::files;
use crate::ui::microphone::{self, MicrophoneError, Recording};
use crate::ui::state::Panel;
use crate::ui::widgets::{Icon, icon};
use futures::channel::oneshot;
use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{FileContents, Transcribe};
use words::t;

/// Recording stops by itself after this long, in case the user forgets it.
const MAX_DICTATION_MS: u32 = 5 * 60_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Idle,
    Recording,
    Waiting,
    /// The recording is kept, to be sent again.
    Failed,
}

#[derive(Clone, Copy)]
struct Dictation {
    panel: Panel,
    stage: RwSignal<Stage>,
    /// Sending on this finishes the recording, and dropping it discards the recording.
    finish: StoredValue<Option<oneshot::Sender<()>>>,
    unsent: StoredValue<Option<FileContents>>,
}

pub fn button(panel: Panel) -> AnyView {
    let (stage, finish, unsent) = (RwSignal::new(Stage::Idle), StoredValue::new(None), StoredValue::new(None));
    let dictation = Dictation { panel, stage, finish, unsent };
    let stop = move || _ = finish.try_update_value(Option::take).flatten().map(|finish| finish.send(()));
    // The button is about to be out of sight, and the microphone must not stay on unseen.
    let is_hidden = move || panel.conversation.is_active() || panel.screen.get() != crate::ui::state::Screen::Chat;
    Effect::new(move || _ = (is_hidden() && stage.get() == Stage::Recording).then(stop));
    let press = move |_| match stage.get() {
        Stage::Idle | Stage::Failed => spawn_local(dictation.run()),
        Stage::Recording => stop(),
        Stage::Waiting => {}
    };
    let discard = move || {
        finish.set_value(None);
        unsent.set_value(None);
        stage.set(Stage::Idle);
        composer::focus();
    };
    let look = move || match stage.get() {
        Stage::Idle => (Icon::Microphone, t!("dictate")),
        Stage::Recording => (Icon::Check, t!("dictate-finish")),
        Stage::Waiting => (Icon::Spinner, t!("dictate-waiting")),
        Stage::Failed => (Icon::Warning, t!("dictate-again")),
    };
    view! {
        <Show when=move || matches!(stage.get(), Stage::Recording | Stage::Failed)>
            {crate::ui::widgets::icon_button("discard", Icon::Trash, t!("dictate-discard"), discard)}
        </Show>
        <button type="button" class="icon-button" class:recording=move || stage.get() == Stage::Recording
            aria-label=move || look().1 title=move || look().1 on:click=press>
            {move || icon(look().0)}
        </button>
    }
    .into_any()
}

impl Dictation {
    async fn run(self) {
        let (panel, tab) = (self.panel, self.panel.tab_id());
        panel.problem.set(None);
        self.stage.set(Stage::Waiting);
        let audio = match self.unsent.try_update_value(Option::take).flatten() {
            Some(audio) => Some(audio),
            None => self.record().await.map_err(|text| panel.problem.set(Some(text))).ok().flatten(),
        };
        let Some(audio) = audio else {
            self.stage.try_set(Stage::Idle);
            return;
        };
        self.stage.try_set(Stage::Waiting);
        match panel.request_or_report(Transcribe { audio: audio.clone() }).await {
            Some(text) if text.is_empty() => panel.problem.set(Some(t!("dictate-silence"))),
            Some(text) => {
                panel
                    .drafts
                    .edit(tab, |draft| draft.text = format!("{} {text}", draft.text.trim_end()).trim_start().into());
                composer::focus();
            }
            None => return drop((self.unsent.try_set_value(Some(audio)), self.stage.try_set(Stage::Failed))),
        }
        self.stage.try_set(Stage::Idle);
    }

    /// `None` if it was discarded.
    async fn record(self) -> Result<Option<FileContents>, String> {
        if self.panel.setting(|settings| settings.transcriber.is_none()) {
            return Err(t!("transcriber-missing"));
        }
        let recorded = async {
            let recording = Recording::start().await?;
            let (finish, finished) = oneshot::channel();
            self.finish.try_set_value(Some(finish));
            self.stage.try_set(Stage::Recording);
            match select(finished, TimeoutFuture::new(MAX_DICTATION_MS)).await {
                Either::Left((Err(oneshot::Canceled), _)) => Ok(None),
                _ => recording.finish().await.map(Some),
            }
        };
        match recorded.await {
            Ok(Some(audio)) => files::read(&audio).await.map(Some),
            Ok(None) => Ok(None),
            Err(MicrophoneError::Other(text)) => Err(text),
            Err(MicrophoneError::NotAllowed) => microphone::ask_in_a_tab()
                .await
                .map(|()| None)
                .map_err(|error| t!("microphone-failed", reason = error.0)),
        }
    }
}
