//! Carries out the panel's commands.

mod approvals;
pub mod files;
mod history;
mod models;
mod schedules;
pub mod settings;
mod workflows;

use crate::app::App;
use crate::platform::Port;
use host::command_error;
use journal::memory;
use protocol::ids::TabId;
use protocol::port::{self, Command, CommandError, Envelope, Request, Update};
use serde_json::Value;
use std::rc::Rc;
use words::t;

/// Carries out one command, and sends the reply to the panel. `on_platform` is given the commands that only the
/// platform can carry out: those about recordings, patches and signing in.
pub async fn serve(
    app: &App,
    port: Rc<dyn Port>,
    message: String,
    on_platform: impl AsyncFnOnce(Command) -> Result<Value, CommandError>,
) {
    let (id, result) = match serde_json::from_str::<Envelope>(&message) {
        Ok(Envelope { id, command }) => (id, dispatch(app, &port, command, on_platform).await),
        Err(error) => {
            let id = serde_json::from_str::<Value>(&message).ok().and_then(|envelope| envelope["id"].as_u64());
            let id = id.and_then(|id| id.try_into().ok()).unwrap_or_default();
            (id, Err(command_error(t!("port-command-wrong", reason = error.to_string()))))
        }
    };
    // A panel may close before its reply comes.
    app.panels.send_to(&*port, &Update::Reply { id, result }).ok();
}

/// Runs a handler, whose result must have the reply type that the command declares.
pub async fn reply<R: Request>(
    request: R,
    work: impl AsyncFnOnce(R) -> Result<R::Reply, CommandError>,
) -> Result<Value, CommandError> {
    serde_json::to_value(work(request).await?).map_err(command_error)
}

async fn dispatch(
    app: &App,
    port: &Rc<dyn Port>,
    command: Command,
    on_platform: impl AsyncFnOnce(Command) -> Result<Value, CommandError>,
) -> Result<Value, CommandError> {
    let App { services, conversations, scheduler, .. } = app;
    let find = async |id| conversations.by_id(&id).await.map(|(_, conversation)| conversation);
    match command {
        Command::Watch(request) => reply(request, async |port::Watch { tab }| watch(app, port, tab).await).await,
        Command::ReadEarlierEvents(request) => {
            reply(request, async |page| Ok(find(page.conversation).await?.events(Some(page.before)))).await
        }
        Command::SendMessage(request) => reply(request, async |message| send(app, message).await).await,
        Command::EditConversation(request) => reply(request, async |edit| edit_conversation(app, edit).await).await,
        Command::Branch(request) => reply(request, async |branch| history::branch(app, branch).await).await,
        Command::GetNotes(request) => reply(request, async |get| Ok(find(get.conversation).await?.notes())).await,
        Command::PutFile(request) => {
            reply(request, async |put| files::store_draft(app, put.tab, &put.name, files::decode(put.file)?).await)
                .await
        }
        Command::DropFile(request) => {
            reply(request, async |file| journal::drafts::delete(services, &file.id).await).await
        }
        Command::TakeScreenshot(request) => reply(request, async |take| files::screenshot(app, take).await).await,
        Command::Transcribe(request) => {
            reply(request, async |speech| models::transcribe(app, speech.audio).await).await
        }
        Command::NewConversation(request) => reply(request, async |new| history::start_new(app, new.tab).await).await,
        Command::Stop(request) => {
            reply(request, async |stop| find(stop.conversation).await.map(|found| found.stop())).await
        }
        Command::Pause(request) => reply(request, async |pause| find(pause.conversation).await?.pause().await).await,
        Command::Resume(request) => {
            reply(request, async |resume| {
                let (tab, _) = conversations.by_id(&resume.conversation).await?;
                let conversation = conversations.prepare_run(tab).await?;
                conversations.drive_and_confirm(tab, &conversation, conversation.resume(resume.mode).await?).await;
                Ok(())
            })
            .await
        }
        Command::AnswerCard(request) => {
            reply(request, async |given| find(given.conversation).await?.answer(given.card, given.answer).await).await
        }
        Command::FindConversations(request) => {
            reply(request, async |find| Ok(journal::history::search(services, &find.words, find.limit).await?)).await
        }
        Command::ReadEvents(request) => {
            reply(request, async |page| Ok(journal::history::read(services, &page.conversation, page.from).await?))
                .await
        }
        Command::ReadLatestEvents(request) => {
            reply(request, async |it| Ok(journal::history::peek(services, &it.conversation).await?)).await
        }
        Command::Rename(request) => {
            reply(request, async |name| journal::history::rename(services, &name.conversation, &name.title).await).await
        }
        Command::Delete(request) => {
            reply(request, async |delete| history::delete(app, delete.conversation).await).await
        }
        Command::Reopen(request) => {
            reply(request, async |open| conversations.reopen(open.tab, open.conversation).await).await
        }
        Command::GetSentRequest(request) => {
            reply(request, async |sent| find(sent.conversation).await?.sent_for(sent.step).await).await
        }
        Command::GetImage(request) => reply(request, async |get| files::data_url(app, &get.id).await).await,
        Command::GetSettings(request) => reply(request, async |_| Ok(services.records.settings().await?)).await,
        Command::SaveSettings(request) => reply(request, async |save| settings::save(app, save.settings).await).await,
        Command::ExportSettings(request) => {
            reply(request, async |export| {
                agent::settings_file::write(services.records.settings().await?, export.with_keys)
            })
            .await
        }
        Command::ReadSettings(request) => reply(request, async |read| settings::read(app, read.file).await).await,
        Command::ListWorkflows(request) => reply(request, async |_| Ok(services.records.workflows().await?)).await,
        Command::RecordWorkflow(request) => reply(request, async |record| workflows::record(app, record).await).await,
        Command::PutWorkflow(request) => reply(request, async |put| workflows::put(app, put).await).await,
        Command::ChangeWorkflow(request) => reply(request, async |change| workflows::change(app, change).await).await,
        Command::PlanRows(request) => reply(request, async |plan| workflows::plan_rows(app, plan).await).await,
        Command::RunWorkflow(request) => reply(request, async |run| workflows::run(app, run).await).await,
        Command::ListGrants(request) => reply(request, async |_| Ok(services.records.grants().await?)).await,
        Command::ListApprovals(request) => reply(request, async |_| approvals::list(app).await).await,
        Command::RevokeGrant(request) => {
            reply(request, async |port::RevokeGrant { origin }| {
                approvals::revoke_on(app, |site| *site == origin).await?;
                Ok(services.records.grants().await?)
            })
            .await
        }
        Command::ListJobs(request) => reply(request, async |_| scheduler.list().await).await,
        Command::SaveJob(request) => reply(request, async |save| schedules::save(app, save).await).await,
        Command::ApproveJob(request) => reply(request, async |approve| schedules::approve(app, approve).await).await,
        Command::PauseJob(request) => reply(request, async |pause| schedules::pause(app, pause).await).await,
        Command::RunJob(request) => reply(request, async |job| schedules::run(app, &job.id).await).await,
        Command::DeleteJob(request) => reply(request, async |job| schedules::delete(app, &job.id).await).await,
        Command::FindWatchable(request) => {
            reply(request, async |find| schedules::find_watchable(app, find).await).await
        }
        Command::ListSkills(request) => reply(request, async |_| skills::list(&services.records).await).await,
        Command::SaveSkill(request) => {
            reply(request, async |it| skills::save(&services.records, &it.source, it.replaces.as_deref()).await).await
        }
        Command::SetSkill(request) => {
            reply(request, async |it| skills::set(&services.records, &it.id, it.enabled, &it.server).await).await
        }
        Command::DeleteSkill(request) => {
            reply(request, async |it| skills::delete(&services.records, &it.id).await).await
        }
        Command::FetchSkill(request) => {
            reply(request, async |it| skills::fetch(&services.records, app.platform.transfers(), &it.url).await).await
        }
        Command::ListMemory(request) => reply(request, async |_| Ok(memory::notes(&services.records).await?)).await,
        Command::SaveMemory(request) => {
            reply(request, async |note| memory::save(&services.records, note.id, &note.text).await).await
        }
        Command::ForgetMemory(request) => {
            reply(request, async |it| memory::forget(&services.records, it.id).await).await
        }
        Command::ListTools(request) => reply(request, async |_| Ok(tools::catalogue())).await,
        Command::ListProviders(request) => reply(request, async |_| Ok(llm::providers())).await,
        Command::ListModels(request) => reply(request, async |list| models::list(app, &list.model).await).await,
        Command::GetModelInfo(request) => reply(request, async |get| models::info(app, &get.model).await).await,
        Command::TestConnection(request) => reply(request, async |test| models::test(app, &test.model).await).await,
        Command::FindServers(request) => reply(request, async |find| Ok(models::find(app, find.base_urls).await)).await,
        Command::StartRecording(_)
        | Command::StopRecording(_)
        | Command::ListRecordings(_)
        | Command::RetryRecording(_)
        | Command::DismissRecording(_)
        | Command::ListPatches(_)
        | Command::UndoPatch(_)
        | Command::SignIn(_) => on_platform(command).await,
        Command::Heartbeat(request) => reply(request, async |_| Ok(())).await,
    }
}

async fn watch(app: &App, port: &Rc<dyn Port>, tab: TabId) -> Result<(), CommandError> {
    app.panels.watch(port, tab);
    let conversation = app.conversations.of_tab(app.conversations.home_tab(tab)).await?;
    app.panels.show(tab, conversation.as_deref(), Some(&**port));
    app.panels.deliver_selections();
    if app.platform.has_unreported_crash().await? {
        app.panels.send_to(&**port, &Update::Crashed)?;
        app.platform.mark_crash_reported().await?;
    }
    Ok(())
}

async fn send(app: &App, message: port::SendMessage) -> Result<protocol::ids::ConversationId, CommandError> {
    let home = app.conversations.home_tab(message.tab);
    let conversation = app.conversations.prepare_run(home).await?;
    app.panels.show(message.tab, Some(&conversation), None);
    app.conversations
        .drive_and_confirm(home, &conversation, conversation.send(&message.text, message.mode).await?)
        .await;
    Ok(conversation.id().clone())
}

async fn edit_conversation(
    app: &App,
    port::EditConversation { tab, edit }: port::EditConversation,
) -> Result<(), CommandError> {
    let conversation = app.conversations.prepare_run(app.conversations.home_tab(tab)).await?;
    app.panels.show(tab, Some(&conversation), None);
    conversation.edit(edit).await
}
