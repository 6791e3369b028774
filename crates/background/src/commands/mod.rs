//! Carries out the panel's commands.

use words::t;
pub mod files;
pub mod history;
pub mod models;
mod patches;
mod schedules;
pub mod settings;
mod workflows;

use crate::{App, panels, recording};
use agent::{Conversation, memory, refusal, skills};
use futures::FutureExt;
use protocol::ids::TabId;
use protocol::port::{self, Command, Envelope, Refusal, Request, Snapshot, Update};
use serde_json::Value;
use std::rc::Rc;
use webext::port::Port;

pub async fn serve(app: Rc<App>, port: Port, message: String) {
    let (id, result) = match serde_json::from_str::<Envelope>(&message) {
        Ok(Envelope { id, command }) => (id, carry_out(&app, &port, command).await),
        Err(error) => {
            let id = serde_json::from_str::<Value>(&message).ok().and_then(|envelope| envelope["id"].as_u64());
            let id = id.and_then(|id| id.try_into().ok()).unwrap_or_default();
            (id, Err(refusal(t!("port-command-wrong", reason = error.to_string()))))
        }
    };
    // A panel may close before its reply comes.
    port.post(&panels::encode(&Update::Reply { id, result })).ok();
}

/// Holds a command to the reply type that it declares.
async fn reply<R: Request>(
    request: R,
    work: impl AsyncFnOnce(R) -> Result<R::Reply, Refusal>,
) -> Result<Value, Refusal> {
    serde_json::to_value(work(request).await?).map_err(refusal)
}

async fn carry_out(app: &App, port: &Port, command: Command) -> Result<Value, Refusal> {
    let App { host, conversations, .. } = app;
    let find = async |id| conversations.by_id(&id).await.map(|(_, conversation)| conversation);
    match command {
        Command::Watch(request) => reply(request, async |port::Watch { tab }| watch(app, port, tab).await).await,
        Command::Earlier(request) => {
            reply(request, async |page| Ok(find(page.conversation).await?.events(Some(page.before)))).await
        }
        Command::SendMessage(request) => reply(request, async |message| send(app, message).await).await,
        Command::Amend(request) => reply(request, async |amend| self::amend(app, amend).await).await,
        Command::Branch(request) => reply(request, async |branch| history::branch(app, branch).await).await,
        Command::GetNotes(request) => reply(request, async |get| Ok(find(get.conversation).await?.notes())).await,
        Command::PutFile(request) => {
            reply(request, async |put| files::keep(app, &put.name, files::decode(put.file)?).await).await
        }
        Command::DropFile(request) => reply(request, async |file| agent::files::drop_draft(host, &file.id).await).await,
        Command::TakeScreenshot(request) => reply(request, async |take| files::screenshot(app, take).await).await,
        Command::Transcribe(request) => {
            reply(request, async |speech| models::transcribe(app, speech.audio).await).await
        }
        Command::StartRecording(request) => reply(request, async |start| recording::start(app, start).await).await,
        Command::StopRecording(request) => reply(request, async |_| recording::stop(app).map(Ok).await).await,
        Command::ListRecordings(request) => reply(request, async |_| Ok(recording::list())).await,
        Command::RetryRecording(request) => reply(request, async |it| recording::retry(app, it.id).await).await,
        Command::DismissRecording(request) => reply(request, async |it| recording::dismiss(app, &it.id).await).await,
        Command::NewConversation(request) => reply(request, async |new| history::start_anew(app, new.tab).await).await,
        Command::Stop(request) => {
            reply(request, async |stop| find(stop.conversation).await.map(|found| found.stop())).await
        }
        Command::Pause(request) => reply(request, async |pause| find(pause.conversation).await?.pause().await).await,
        Command::Resume(request) => {
            reply(request, async |resume| {
                let (tab, _) = conversations.by_id(&resume.conversation).await?;
                let conversation = conversations.ready_to_run(tab).await?;
                conversations.begin(tab, &conversation, conversation.resume(resume.mode).await?).await;
                Ok(())
            })
            .await
        }
        Command::AnswerCard(request) => {
            reply(request, async |given| find(given.conversation).await?.answer(given.card, given.answer).await).await
        }
        Command::FindConversations(request) => {
            reply(request, async |find| Ok(agent::history::search(host, &find.words, find.most).await?)).await
        }
        Command::ReadEvents(request) => {
            reply(request, async |page| Ok(agent::history::read(host, &page.conversation, page.from).await?)).await
        }
        Command::Peek(request) => {
            reply(request, async |it| Ok(agent::history::peek(host, &it.conversation).await?)).await
        }
        Command::Rename(request) => {
            reply(request, async |name| agent::history::rename(host, &name.conversation, &name.title).await).await
        }
        Command::Delete(request) => {
            reply(request, async |delete| history::delete(app, delete.conversation).await).await
        }
        Command::Reopen(request) => {
            reply(request, async |open| history::reopen(app, open.tab, open.conversation).await).await
        }
        Command::GetSent(request) => {
            reply(request, async |sent| find(sent.conversation).await?.sent_for(sent.step).await).await
        }
        Command::GetImage(request) => reply(request, async |get| files::data_url(app, &get.id).await).await,
        Command::GetSettings(request) => reply(request, async |_| Ok(host.records.settings().await?)).await,
        Command::SaveSettings(request) => reply(request, async |save| settings::save(app, save.settings).await).await,
        Command::ExportSettings(request) => {
            reply(request, async |export| agent::settings_file::write(host.records.settings().await?, export.with_keys))
                .await
        }
        Command::ReadSettings(request) => reply(request, async |read| settings::read(app, read.file).await).await,
        Command::ListWorkflows(request) => {
            reply(request, async |_| Ok(agent::workflows::list(&host.records).await?)).await
        }
        Command::RecordWorkflow(request) => reply(request, async |record| workflows::record(app, record).await).await,
        Command::PutWorkflow(request) => reply(request, async |put| workflows::put(app, put).await).await,
        Command::ChangeWorkflow(request) => {
            reply(request, async |it| agent::workflows::change(&host.records, &it.id, it.change).await).await
        }
        Command::RunWorkflow(request) => reply(request, async |run| workflows::run(app, run).await).await,
        Command::ListGrants(request) => reply(request, async |_| Ok(host.records.grants().await?)).await,
        Command::RevokeGrant(request) => {
            reply(request, async |port::RevokeGrant { origin }| {
                Ok(host.records.edit_grants(|grants| grants.retain(|granted, _| *granted != origin)).await?)
            })
            .await
        }
        Command::ListPatches(request) => reply(request, async |list| patches::list(list.tab).await).await,
        Command::UndoPatch(request) => reply(request, async |undo| patches::undo(undo.tab, undo.id).await).await,
        Command::ListJobs(request) => reply(request, async |_| crate::scheduler::list(app).await).await,
        Command::SaveJob(request) => reply(request, async |save| schedules::save(app, save).await).await,
        Command::ApproveJob(request) => reply(request, async |approve| schedules::approve(app, approve).await).await,
        Command::PauseJob(request) => reply(request, async |pause| schedules::pause(app, pause).await).await,
        Command::RunJob(request) => reply(request, async |job| schedules::run(app, &job.id).await).await,
        Command::DeleteJob(request) => reply(request, async |job| schedules::delete(app, &job.id).await).await,
        Command::ListSkills(request) => reply(request, async |_| skills::list(&host.records).await).await,
        Command::SaveSkill(request) => {
            reply(request, async |it| skills::save(&host.records, &it.source, it.replaces.as_deref()).await).await
        }
        Command::SetSkill(request) => {
            reply(request, async |it| skills::set(&host.records, &it.id, it.enabled, &it.server).await).await
        }
        Command::DeleteSkill(request) => reply(request, async |it| skills::delete(&host.records, &it.id).await).await,
        Command::FetchSkill(request) => {
            reply(request, async |it| skills::fetch(&host.records, &crate::transfers::WebTransfers, &it.url).await)
                .await
        }
        Command::ListMemory(request) => reply(request, async |_| Ok(memory::notes(&host.records).await?)).await,
        Command::SaveMemory(request) => {
            reply(request, async |note| memory::save(&host.records, note.id, &note.text).await).await
        }
        Command::ForgetMemory(request) => reply(request, async |it| memory::forget(&host.records, it.id).await).await,
        Command::ListProviders(request) => reply(request, async |_| Ok(llm::providers())).await,
        Command::ListModels(request) => reply(request, async |list| models::list(app, &list.model).await).await,
        Command::GetFacts(request) => reply(request, async |get| models::facts(app, &get.model).await).await,
        Command::SignIn(request) => reply(request, async |sign| models::sign_in(app, &sign.model).await).await,
        Command::TestConnection(request) => reply(request, async |test| models::test(app, &test.model).await).await,
        Command::FindServers(request) => reply(request, async |find| Ok(models::find(app, find.base_urls).await)).await,
        Command::Heartbeat(request) => reply(request, async |_| Ok(())).await,
    }
}

async fn watch(app: &App, port: &Port, tab: TabId) -> Result<(), Refusal> {
    app.panels.watch(port, tab);
    let conversation = app.conversations.of_tab(app.conversations.home_of(tab)).await?;
    app.panels.show(snapshot(tab, conversation.as_deref()), Some(port));
    app.panels.hand_over_selections();
    crate::crash::tell(port).await.map_err(refusal)
}

async fn send(app: &App, message: port::SendMessage) -> Result<protocol::ids::ConversationId, Refusal> {
    let home = app.conversations.home_of(message.tab);
    let conversation = app.conversations.ready_to_run(home).await?;
    app.panels.show(snapshot(message.tab, Some(&conversation)), None);
    app.conversations.begin(home, &conversation, conversation.send(&message.text, message.mode).await?).await;
    Ok(conversation.id().clone())
}

async fn amend(app: &App, port::Amend { tab, amendment }: port::Amend) -> Result<(), Refusal> {
    let conversation = app.conversations.ready_to_run(app.conversations.home_of(tab)).await?;
    app.panels.show(snapshot(tab, Some(&conversation)), None);
    conversation.amend(amendment).await
}

pub fn snapshot(tab: TabId, conversation: Option<&Conversation>) -> Snapshot {
    let Some(conversation) = conversation else { return Snapshot { tab, ..Snapshot::default() } };
    Snapshot {
        tab,
        conversation: Some(conversation.id().clone()),
        events: conversation.events(None),
        overview: conversation.overview(),
        streamed_text: conversation.streamed_text(),
    }
}
