//! A run from its start to its `End` event, whether a model or a workflow makes its calls.

mod adapters;
mod assistant;
mod attachments;
mod long_documents;
mod model;
mod model_loop;
mod models;
mod navigator;
mod planner;
mod shared;
mod spending;
mod vision;

pub use shared::Shared;

use assistant::ModelAssistant;
use futures::future::{Either, select};
use journal::{Ending, RunResult};
use model_loop::ModelLoop;
use page::Page;
use protocol::journal::{Body, EndStatus, Reply};
use std::pin::pin;
use std::rc::Rc;
use tools::Dispatcher;
use transfers::Fetcher;

/// Takes a started run to its `End` event. Stop drops the work wherever it is, which aborts any request.
pub async fn drive(shared: Rc<Shared>) {
    let page = Page::new(shared.browser.clone(), shared.last_tab.get());
    let (journal, control, requests) = (shared.journal.clone(), shared.control.clone(), shared.requests.clone());
    let mut dispatcher = Dispatcher::new(journal, control, requests, page, shared.home);
    let ending = match select(pin!(shared.control.until_stopped()), pin!(work(&shared, &mut dispatcher))).await {
        Either::Left((ending, _)) | Either::Right((Ok(ending) | Err(ending), _)) => ending,
    };
    close(&shared, dispatcher.fetcher(), ending).await;
}

async fn work(shared: &Rc<Shared>, dispatcher: &mut Dispatcher) -> RunResult<Ending> {
    let journal = &*shared.journal;
    journal.update_listing(true).await?;
    journal.flush().await?;
    let numbering = journal.services.records.numbering(&journal.id).await?;
    dispatcher.page().restore_numbering(numbering.as_deref(), journal.state().numbered_to);
    dispatcher.take_tab_back().await?;
    if journal.state().task.replay.is_some() {
        let settings = journal.services.records.settings().await?;
        let assistant = ModelAssistant { shared, model: settings.navigator_model() };
        return workflows::replay(journal, dispatcher, &assistant).await;
    }
    let mut model_loop = ModelLoop::start(shared, dispatcher).await?;
    loop {
        model_loop.step().await?;
    }
}

/// Gives every open call a result, leaves the browser as it was, and journals the ending.
async fn close(shared: &Shared, fetcher: &Fetcher, ending: Ending) {
    let (journal, browser, page) = (&shared.journal, &shared.browser, &fetcher.page);
    shared.control.begin_closing();
    shared.requests.end_run();
    shared.last_tab.set(page.tab());

    let streamed = shared.streamed.take();
    if ending.status == EndStatus::Stopped && !streamed.trim().is_empty() {
        journal.add(Body::Reply(Reply { text: streamed, ..Reply::default() }));
    }
    journal.abandon_calls("the run ended");
    if let Some((tab, operator)) = page.visited_tab().zip(browser.operator()) {
        // One that cannot be closed is left for the user to close.
        operator.close_tab(tab).await.ok();
    }
    browser.release_after_action().await;
    workflows::save_results(journal, fetcher).await;
    if let Some(inspector) = browser.inspector() {
        inspector.stop().await;
    }
    if page.numbered_to().0 > 0
        && let Err(error) = journal.services.records.save_numbering(&journal.id, page.save_numbering()).await
    {
        journal.notice_once(error.into());
    }
    if let Err(error) = journal.update_listing(ending.status == EndStatus::Interrupted).await {
        journal.notice_once(error.into());
    }
    journal.add(ending.into());
    if shared.is_compaction_requested.take() {
        shared.compact();
    }
    if let Err(error) = journal.flush().await {
        journal.notice_once(error.into());
        // This tells the user of the failure, and fails again only for the same reason.
        journal.flush().await.ok();
    }
}
