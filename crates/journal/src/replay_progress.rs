//! How far a replay has got, as its journal tells.

use protocol::ids::{DocumentId, Origin};
use protocol::journal::{Body, EndStatus, ToolStatus};
use protocol::workflow::{Position, Replay, StepTrace, Variables, Workflow};
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Begins the id of a replay's call that is no step's own, such as one that loads the first page. After it, the page is
/// no longer as the latest step left it.
pub const ASIDE: &str = "aside";

#[derive(Clone, Debug)]
pub struct ReplayProgress {
    pub replay: Rc<Replay>,
    /// With its repairs.
    pub workflow: Rc<Workflow>,
    /// The user has allowed its steps as they were saved.
    pub is_approved: bool,
    /// The step that was last taken up.
    pub latest: Option<StepUnderWay>,
    /// The document that the latest call which worked left open.
    pub document: DocumentId,
    /// What that step's row has read or been told. A list's items have what was read in their own turns.
    pub variables: Map<String, Value>,
    /// The sites that each variable came from, and for a table the address of its first page.
    pub origins: BTreeMap<String, (BTreeSet<Origin>, String)>,
}

#[derive(Clone, Debug)]
pub struct StepUnderWay {
    pub row: usize,
    pub step: usize,
    pub position: Position,
    /// Its call's intent is stored.
    pub has_begun: bool,
    /// Its result, once it has one.
    pub status: Option<ToolStatus>,
    pub trace: Option<Box<StepTrace>>,
    /// The browser has gone away since, so no tab is known to show what the step led to.
    pub was_interrupted: bool,
}

impl ReplayProgress {
    pub fn new(replay: &Replay) -> Self {
        let (workflow, replay) = (Rc::new(replay.workflow.clone()), Rc::new(replay.clone()));
        let (latest, document, variables, origins) = Default::default();
        Self { replay, workflow, is_approved: false, latest, document, variables, origins }
    }

    pub fn apply(&mut self, body: &Body) {
        let open = self.latest.as_mut().filter(|latest| latest.status.is_none());
        match body {
            Body::Allowed(_) => self.is_approved = true,
            Body::Revoked => self.is_approved = false,
            Body::Step { row, step, position } => {
                let (row, step, position) = (*row as usize, *step as usize, position.clone());
                if self.latest.as_ref().is_some_and(|latest| latest.row != row) {
                    self.variables.clear();
                }
                let (has_begun, status, trace, was_interrupted) = Default::default();
                self.latest = Some(StepUnderWay { row, step, position, has_begun, status, trace, was_interrupted });
            }
            Body::Repaired { workflow } => self.workflow = Rc::new((**workflow).clone()),
            Body::ToolCall(call) if call.id.0.starts_with(ASIDE) => self.document = DocumentId::default(),
            Body::Intent { id, .. } | Body::ToolResult { id, .. } if id.0.starts_with(ASIDE) => {}
            Body::Intent { .. } => open.into_iter().for_each(|step| step.has_begun = true),
            Body::ToolResult { status, output, .. } => {
                open.into_iter().for_each(|step| (step.status, step.trace) = (Some(*status), output.trace.clone()));
                if let Some(trace) = output.trace.as_ref().filter(|_| *status == ToolStatus::Ok) {
                    self.document.clone_from(&trace.document);
                }
            }
            Body::Variables(variables) => self.set(variables),
            Body::End { status: EndStatus::Interrupted, .. } => {
                self.latest.iter_mut().for_each(|step| step.was_interrupted = true)
            }
            _ => {}
        }
    }

    fn set(&mut self, Variables { values, item, sources, address }: &Variables) {
        let Some(scope) = item_at(&mut self.variables, item) else { return };
        scope.extend(values.clone());
        let mut names: Vec<_> = values.iter().collect();
        while let Some((name, value)) = names.pop() {
            self.origins.insert(name.clone(), (sources.clone(), address.clone()));
            names.extend(value.get(0).and_then(Value::as_object).into_iter().flatten());
        }
    }

    /// The variables of the pass, and then those of the item in each of these loops.
    pub fn scopes(&self, item: &[(String, u32)]) -> Vec<&Map<String, Value>> {
        let mut scopes = vec![&self.variables];
        for (list, index) in item {
            let list = scopes.iter().rev().find_map(|scope| scope.get(list));
            scopes.extend(list.and_then(|list| list.get(*index as usize)?.as_object()));
        }
        scopes
    }
}

/// An inner loop's list is in the item around it, or else further out.
fn item_at<'a>(root: &'a mut Map<String, Value>, item: &[(String, u32)]) -> Option<&'a mut Map<String, Value>> {
    let Some(((list, index), outer)) = item.split_last() else { return Some(root) };
    let depth =
        (0..=outer.len()).rfind(|depth| item_at(root, &outer[..*depth]).is_some_and(|it| it.contains_key(list)))?;
    item_at(root, &outer[..depth])?.get_mut(list)?.get_mut(*index as usize)?.as_object_mut()
}
