//! Carries out the commands that need the browser itself. The `service` crate has all the others.

mod patches;
mod sign_in;

use crate::app::Background;
use crate::recording;
use futures::FutureExt;
use host::command_error;
use protocol::port::{Command, CommandError};
use serde_json::Value;
use service::commands::reply;
use words::t;

pub async fn dispatch(Background { app, recordings }: &Background, command: Command) -> Result<Value, CommandError> {
    match command {
        Command::StartRecording(request) => {
            reply(request, async |start| recording::start(recordings, start).await).await
        }
        Command::StopRecording(request) => reply(request, async |_| recordings.stop().map(Ok).await).await,
        Command::ListRecordings(request) => reply(request, async |_| Ok(recordings.list())).await,
        Command::RetryRecording(request) => reply(request, async |it| recording::retry(recordings, it.id).await).await,
        Command::DismissRecording(request) => {
            reply(request, async |it| recording::dismiss(recordings, &it.id).await).await
        }
        Command::ListPatches(request) => reply(request, async |list| patches::list(list.tab).await).await,
        Command::UndoPatch(request) => reply(request, async |undo| patches::undo(undo.tab, undo.id).await).await,
        Command::SignIn(request) => reply(request, async |sign| sign_in::sign_in(app, &sign.model).await).await,
        _ => Err(command_error(t!("port-command-wrong", reason = "it is not one of the browser's"))),
    }
}
