//! Keeps a tab behind the gate after its run has left it: for the requests that the last action makes late, and for as
//! long as its page may retry one that was refused.

use super::super::cdp;
use super::super::session::Session;
use crate::log;
use crate::time::now_ms;
use futures::future::join_all;
use gloo_timers::future::TimeoutFuture;
use host::TabOwner;
use protocol::act::USER_INPUT_MESSAGE;
use protocol::ids::{FrameId, TabId};
use wasm_bindgen_futures::spawn_local;
use webext::frames::{self, Stage};
use webext::{Error, Listener, debugger, tabs};

const POLL_MS: u32 = 200;

/// The run leaves its tabs. The debugger comes off each as soon as the gate has no more use for it.
pub async fn hand_over(session: &Session, owner: TabOwner) {
    let tabs: Vec<_> = session.state(|state| state.tabs.iter().map(|tab| tab.id).collect());
    let leave = async |tab: TabId| {
        let was_the_runs = session.state(|state| {
            let hold = state.holding.tabs.get_mut(&tab)?;
            Some(hold.owner == TabOwner::Run && std::mem::replace(&mut hold.owner, owner) == TabOwner::Run)
        });
        match was_the_runs {
            Some(false) => {}
            Some(true) if is_needed(session, tab) => {
                spawn_local(linger(session.clone(), tab));
                cdp::stop_emulating_focus(session, tab).await;
            }
            Some(true) | None => end(session, tab).await,
        }
    };
    join_all(tabs.into_iter().map(leave)).await;
    if let Err(error) = super::update_rules(session).await {
        log::error("could not remove a run's blocks on writes", error);
    }
}

async fn end(session: &Session, tab: TabId) {
    // A request that is paused meanwhile must still find its holder.
    cdp::detach(session, tab).await;
    if owner_of(session, tab) != Some(TabOwner::Run) {
        super::end(session, tab);
    }
    session.state(|state| state.holding.has_service_worker &= !state.holding.tabs.is_empty());
}

fn owner_of(session: &Session, tab: TabId) -> Option<TabOwner> {
    session.state(|state| Some(state.holding.tabs.get(&tab)?.owner))
}

fn is_needed(session: &Session, id: TabId) -> bool {
    let is_waiting = session.state(|state| state.gate.clone()).is_some_and(|gate| gate.is_waiting());
    session.state(|state| {
        let tab = state.tab(id).filter(|tab| !tab.closed && (tab.is_intercepted || !debugger::exists()))?;
        let has_just_acted = tab.has_just_acted(now_ms());
        let hold = state.holding.tabs.get_mut(&id)?;
        if hold.owner == TabOwner::LastAction && !has_just_acted {
            hold.owner = TabOwner::Nobody;
        }
        Some(hold.owner == TabOwner::LastAction || hold.has_refusal || is_waiting)
    }) == Some(true)
}

async fn linger(session: Session, tab: TabId) {
    let is_left = || owner_of(&session, tab).is_some_and(|owner| owner != TabOwner::Run);
    match listen(&session, tab) {
        Ok(_listeners) => {
            while is_left() && is_needed(&session, tab) {
                TimeoutFuture::new(POLL_MS).await;
            }
        }
        Err(error) => log::error("could not watch a tab after its run", error),
    }
    if is_left() {
        end(&session, tab).await;
    }
}

fn listen(session: &Session, tab: TabId) -> Result<Vec<Listener>, Error> {
    let [input, navigation, detached, closed] = std::array::from_fn(|_| session.clone());
    let give_to_user = move |session: &Session, has_new_document: bool| {
        session.state(|state| {
            let hold = state.holding.tabs.get_mut(&tab).filter(|hold| hold.owner != TabOwner::Run)?;
            (hold.owner, hold.has_refusal) = (TabOwner::User, hold.has_refusal && !has_new_document);
            Some(())
        });
    };
    let mut listeners = frames::on_navigation(move |stage, it| {
        if (stage, it.tab_id, it.frame_id) == (Stage::Committed, tab, FrameId::TOP) {
            give_to_user(&navigation, true);
        }
    })?;
    listeners.push(tabs::on_message(move |from, text| {
        if from == tab && text == USER_INPUT_MESSAGE {
            give_to_user(&input, false);
        }
    })?);
    // The conversation, which also listens for this, may be closed before the tab is.
    listeners.push(tabs::on_removed(move |tab| closed.mark_closed(tab))?);
    if debugger::exists() {
        listeners.push(debugger::on_detach(move |tab, _| cdp::on_detached(&detached, tab, false))?);
    }
    Ok(listeners)
}
