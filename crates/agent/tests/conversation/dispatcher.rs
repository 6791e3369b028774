//! The dispatcher under a caller that is neither a model nor a replay, with a tool that is registered at run time.

use crate::fake::Fake;
use async_trait::async_trait;
use futures::executor::block_on;
use futures::future::join;
use journal::{Journal, RunControl};
use page::Page;
use protocol::cards::{Card, Decision, Effect};
use protocol::ids::{CallId, ConversationId, Origin, TabId};
use protocol::journal::{Body, Mode, ToolStatus};
use protocol::model::{Tier, ToolCall, ToolSchema};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use tools::context::Workspace;
use tools::{AnyTool, Batching, CallTarget, Caller, Declaration, Dispatcher, Offer, Recording, ToolError, ToolOutput};
use transfers::ArgumentUse;

fn site() -> Origin {
    Origin("https://pumps.test".into())
}

/// Notes, each time that it runs, its arguments and the event that was then the last in the store.
struct OpenValve {
    fake: Rc<Fake>,
    runs: RefCell<Vec<(Value, String)>>,
}

#[async_trait(?Send)]
impl AnyTool for OpenValve {
    fn declaration(&self) -> Declaration<'_> {
        Declaration {
            name: "open_valve",
            in_ask: false,
            tier: Tier::Compact,
            effects: &[Effect::Act],
            requires: None,
            for_dev: false,
            saves: false,
            recording: Recording::Never,
            argument_use: ArgumentUse::AllSent,
            batching: Batching::Alone,
            display: Default::default(),
        }
    }

    fn schema(&self) -> ToolSchema {
        let parameters = json!({ "type": "object", "properties": { "turns": { "type": "integer" } } });
        ToolSchema { name: "open_valve".into(), description: String::new(), parameters }
    }

    async fn resolve(&self, _: &mut Workspace, _: &Value) -> Result<CallTarget, ToolError> {
        Ok(CallTarget { origins: vec![site()], ..CallTarget::default() })
    }

    async fn run(&self, _: &mut Workspace, arguments: &Value, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let last: Value = serde_json::from_str(self.fake.stored.borrow().values().last().unwrap()).unwrap();
        self.runs.borrow_mut().push((arguments.clone(), last["type"].as_str().unwrap().into()));
        Ok("Opened.".to_owned().into())
    }
}

struct Client {
    is_preapproved: bool,
}

impl Caller for Client {
    fn is_preapproved(&self, _: &BTreeSet<Effect>, _: &[Origin]) -> bool {
        self.is_preapproved
    }
}

/// The call's status, and the tool's runs. `decision` answers the card, which there must then be.
fn call(mode: Mode, mut client: Client, decision: Option<Decision>) -> (ToolStatus, Vec<(Value, String)>) {
    let fake = Fake::new(8_000);
    let journal = Rc::new(block_on(Journal::open(fake.services(), ConversationId::default())).unwrap());
    journal.add(Body::Start { mode, origin: None });
    let control = Rc::new(RunControl::new(journal.clone()));
    let requests = tools::RequestGuard::new(&journal, &(fake.clone() as Rc<dyn host::Browser>));
    let mut dispatcher =
        Dispatcher::new(journal.clone(), control, requests, Page::new(fake.clone(), TabId(1)), TabId(1));
    let tool = Rc::new(OpenValve { fake, runs: RefCell::default() });
    dispatcher.registry.set_added(vec![tool.clone()]);
    dispatcher.set_offer(Offer { mode, ..Offer::WITHOUT_MODEL });

    let call = ToolCall { id: CallId("first".into()), name: "open_valve".into(), arguments: json!({ "turns": "2" }) };
    let user = async {
        let Some(decision) = decision else { return };
        let (card, Card::Approval { effects, origins, tool, .. }) = journal.state().card.clone().unwrap() else {
            panic!("the card is not for an approval")
        };
        assert_eq!((tool.as_str(), &origins), ("open_valve", &vec![site()]));
        journal.add(Body::Approval { card, effects, origins, decision, left_out: Vec::new() });
    };
    let outcome = block_on(join(dispatcher.dispatch(&call, &mut client), user)).0.unwrap();
    assert_eq!(journal.state().open_calls.len(), 1, "a call that no reply announced is open until it is recorded");
    let output = dispatcher.render(&outcome);
    dispatcher.record(call.id, outcome.status, output);
    assert_eq!(journal.state().open_calls, []);
    (outcome.status, tool.runs.take())
}

#[test]
fn a_tool_added_at_run_time_runs_only_after_the_gate_and_its_stored_intent() {
    let ran = (ToolStatus::Ok, vec![(json!({ "turns": 2 }), "intent".to_owned())]);
    assert_eq!(call(Mode::Act, Client { is_preapproved: false }, Some(Decision::Once)), ran);
    assert_eq!(call(Mode::Act, Client { is_preapproved: true }, None), ran);
}

#[test]
fn no_caller_gets_past_a_denial_or_ask_mode() {
    let denied = (ToolStatus::Denied, Vec::new());
    assert_eq!(call(Mode::Act, Client { is_preapproved: false }, Some(Decision::Deny)), denied);
    assert_eq!(call(Mode::Ask, Client { is_preapproved: true }, None), denied);
}
