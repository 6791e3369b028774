//! Carries out what is in the message box: a message for the model, or a command.

use super::composer;
use crate::commands::{self, Action};
use crate::ui::state::{CommandOutput, LibraryTab, Panel, Screen};
use crate::ui::{history, secret_offer};
use leptos::prelude::*;
use protocol::cards::Card;
use protocol::ids::{ConversationId, Seq, TabId};
use protocol::journal::Mode;
use protocol::port::{
    Branch, ConversationEdit, EditConversation, GetModelInfo, GetNotes, NewConversation, Notes, SendMessage,
    TakeScreenshot,
};
use words::t;

/// The text stays in the box until it has had its effect, so that no failure can lose it.
pub async fn send(panel: Panel) {
    let Some(tab) = panel.tab_id() else { return };
    let typed = panel.drafts.get(Some(tab)).text;
    if typed.trim().is_empty() {
        return;
    }
    panel.command_output.set(None);
    panel.problem.set(None);
    let left = match commands::parse(&typed) {
        Ok(Action::Plan(task)) if task.is_empty() => {
            send_message(panel, tab, Some(Mode::Ask), task).await.map(|()| t!("plan-prompt") + " ")
        }
        Ok(action) => execute(panel, tab, action).await.map(|()| String::new()),
        Err(advice) => return panel.problem.set(Some(advice)),
    };
    if let Some(left) = left {
        panel
            .drafts
            .edit(Some(tab), |draft| draft.text = left + draft.text.strip_prefix(&typed).unwrap_or(&draft.text));
    }
}

/// `None` if it failed, which the user has been told.
async fn execute(panel: Panel, tab: TabId, action: Action) -> Option<()> {
    let edit_conversation = async |edit| panel.request_or_report(EditConversation { tab, edit }).await;
    let output = match action {
        Action::Send(mode, text) => return send_message(panel, tab, mode, text).await,
        Action::Plan(task) => {
            return send_message(panel, tab, Some(Mode::Ask), format!("{} {task}", t!("plan-prompt"))).await;
        }
        Action::Schedule(text) => {
            crate::ui::library::schedules::open_new(panel, text, composer::mode(panel));
            return Some(());
        }
        Action::Watch(words) => {
            crate::ui::library::schedules::open_new_watch(panel, words);
            return Some(());
        }
        Action::ListSchedules => {
            crate::ui::library::schedules::open(panel);
            return Some(());
        }
        Action::Help => CommandOutput::Help,
        Action::Progress => CommandOutput::Ledger(notes(panel).await?.ledger),
        Action::ShowNotes => CommandOutput::Scratchpad(notes(panel).await?.scratchpad),
        Action::AppendNote(note) => {
            let note = secret_offer::review(panel, note, "", None).await?;
            edit_conversation(ConversationEdit::AppendNote(note)).await?;
            CommandOutput::Scratchpad(notes(panel).await?.scratchpad)
        }
        Action::ClearNotes => edit_conversation(ConversationEdit::ClearNotes)
            .await
            .map(|()| CommandOutput::Message(t!("scratchpad-cleared")))?,
        Action::ShowMemory => {
            panel.screen.set(Screen::Library(LibraryTab::Memory));
            return Some(());
        }
        Action::Remember(text) => {
            let text = secret_offer::review(panel, text, "", None).await?;
            let note = panel.request_or_report(protocol::port::SaveMemory { id: None, text }).await?;
            CommandOutput::Message(t!("memory-added", id = note.id.to_string(), text = note.text))
        }
        Action::Forget(id) => CommandOutput::Message(t!(
            "memory-forgotten",
            text = panel.request_or_report(protocol::port::ForgetMemory { id }).await?.text
        )),
        Action::AllowApi => return edit_conversation(ConversationEdit::AllowApi).await,
        Action::SkipPermissions => return panel.change_settings(|it| it.ask_before_acting = false).await.map(drop),
        Action::Compact if panel.conversation.is_active() => {
            edit_conversation(ConversationEdit::Compact).await.map(|()| CommandOutput::Message(t!("compacting")))?
        }
        Action::Compact => return edit_conversation(ConversationEdit::Compact).await,
        Action::Verbose => match panel.change_settings(|settings| settings.verbose ^= true).await?.verbose {
            true => CommandOutput::Message(t!("verbose-on")),
            false => CommandOutput::Message(t!("verbose-off")),
        },
        Action::Reset => return reset(panel).await,
        Action::Screenshot { whole_page } => {
            let file = panel.request_or_report(TakeScreenshot { tab, whole_page }).await?;
            panel.drafts.edit(Some(tab), |draft| draft.files.push(file));
            return Some(());
        }
        Action::Record { full_screen, transcribe } => {
            let request = protocol::port::StartRecording { tab, full_screen, transcribe };
            return crate::ui::recording::start(panel, request).await;
        }
        Action::Export { traces } => {
            let outcome = match panel.conversation.id.get() {
                Some(conversation) => history::download(panel, conversation, None, traces).await,
                None => Err(t!("export-nothing")),
            };
            return panel.report(outcome).then_some(());
        }
        Action::Profile => {
            CommandOutput::Message(match panel.change_settings(|settings| settings.use_profile ^= true).await? {
                settings if !settings.use_profile => t!("profile-off"),
                settings if settings.profile.trim().is_empty() => t!("profile-on-empty"),
                _ => t!("profile-on"),
            })
        }
        Action::Workflow(action) => return crate::ui::library::workflows::command(panel, action).await,
        Action::Vision => CommandOutput::Message(toggle_vision(panel).await?),
    };
    panel.command_output.set(Some(output));
    Some(())
}

async fn send_message(panel: Panel, tab: TabId, chosen: Option<Mode>, text: String) -> Option<()> {
    if chosen.is_some_and(|chosen| chosen != composer::mode(panel)) && panel.conversation.is_active() {
        return panel.report(Err(t!("mode-during-run"))).then_some(());
    }
    let mode = chosen.unwrap_or_else(|| composer::mode(panel));
    panel.drafts.edit(Some(tab), |draft| draft.mode = Some(mode));
    if text.is_empty() {
        return Some(());
    }
    if panel.lacks_model() {
        return panel.report(Err(t!("model-first"))).then_some(());
    }
    let question = match panel.conversation.open_card.get() {
        Some((_, Card::Question { question, .. })) => question,
        _ => String::new(),
    };
    let text = secret_offer::review(panel, text, &question, None).await?;
    panel.message_sent.notify();
    if let Some((conversation, before)) = edited_task(panel) {
        panel.request_or_report(Branch { tab, conversation, before }).await?;
        panel.drafts.edit(Some(tab), |draft| draft.instead_of = None);
    }
    let files = panel.drafts.get(Some(tab)).files;
    if !files.is_empty() {
        panel.request_or_report(EditConversation { tab, edit: ConversationEdit::Attach(files.clone()) }).await?;
        panel.drafts.edit(Some(tab), |draft| draft.files.retain(|file| !files.contains(file)));
    }
    panel.request_or_report(SendMessage { tab, text, mode }).await.map(drop)
}

/// The task that is being edited, while its conversation is the one shown.
pub fn edited_task(panel: Panel) -> Option<(ConversationId, Seq)> {
    panel
        .drafts
        .get(panel.tab_id())
        .instead_of
        .filter(|(edited, _)| panel.conversation.id.get().as_ref() == Some(edited))
}

/// A new conversation starts in Ask mode. What is being written stays.
pub async fn reset(panel: Panel) -> Option<()> {
    let tab = panel.tab_id()?;
    panel.command_output.set(None);
    panel.drafts.edit(Some(tab), |draft| (draft.mode, draft.instead_of) = (None, None));
    panel.request_or_report(NewConversation { tab }).await
}

async fn notes(panel: Panel) -> Option<Notes> {
    match panel.conversation.id.get() {
        Some(conversation) => panel.request_or_report(GetNotes { conversation }).await,
        None => Some(Notes::default()),
    }
}

async fn toggle_vision(panel: Panel) -> Option<String> {
    let Some(model) = panel.setting(|settings| settings.navigator_model().cloned()) else {
        panel.problem.set(Some(t!("model-first")));
        return None;
    };
    let name = crate::wording::model_name(&model);
    let sees = match model.vision {
        Some(sees) => sees,
        None => panel.request_or_report(GetModelInfo { model }).await?.vision,
    };
    panel
        .change_settings(|settings| _ = settings.navigator_model_mut().map(|model| model.vision = Some(!sees)))
        .await?;
    Some(if sees { t!("vision-now-off", model = name) } else { t!("vision-now-on", model = name) })
}
