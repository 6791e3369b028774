//! How far a replay has got, as its journal tells.

use protocol::ids::DocumentId;
use protocol::journal::{Body, ToolStatus};
use protocol::workflow::{Replay, Workflow};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct ReplayProgress {
    pub replay: Rc<Replay>,
    /// With its repairs.
    pub workflow: Rc<Workflow>,
    /// The user has allowed its steps as they were saved.
    pub is_approved: bool,
    /// The row and the step that was last taken up, and its result once it has one.
    pub at: Option<(usize, usize)>,
    pub status: Option<ToolStatus>,
    /// The document that the latest step which worked left open.
    pub document: DocumentId,
}

impl ReplayProgress {
    pub fn new(replay: &Replay) -> Self {
        let (workflow, replay) = (Rc::new(replay.workflow.clone()), Rc::new(replay.clone()));
        Self { replay, workflow, is_approved: false, at: None, status: None, document: DocumentId::default() }
    }

    pub fn apply(&mut self, body: &Body) {
        match body {
            Body::Allowed(_) => self.is_approved = true,
            Body::Revoked => self.is_approved = false,
            Body::Step { row, step } => (self.at, self.status) = (Some((*row as usize, *step as usize)), None),
            Body::Repaired { workflow } => self.workflow = Rc::new((**workflow).clone()),
            Body::ToolResult { status, output, .. } => {
                self.status.get_or_insert(*status);
                if let Some(trace) = output.trace.as_ref().filter(|_| *status == ToolStatus::Ok) {
                    self.document.clone_from(&trace.document);
                }
            }
            _ => {}
        }
    }
}
