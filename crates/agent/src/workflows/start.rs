//! Starts a replay in a conversation.

use super::{of_task, rows, saved};
use crate::{Conversation, Running, files, refusal};
use protocol::documents::{Reply, Request, Source, TableOptions};
use protocol::ids::Origin;
use protocol::journal::{Allowance, Attachment, Body, ItemStatus, LedgerItem, Mode, Notice};
use protocol::port::Refusal;
use protocol::workflow::{Replay, Rows, Values, Which, Workflow};
use std::collections::BTreeSet;
use std::rc::Rc;
use words::t;

pub struct Order {
    pub which: Which,
    pub values: Values,
    pub rows: Option<Attachment>,
    /// Which of how many runners of the rows this is.
    pub share: Option<(u32, u32)>,
}

/// All that it starts on or touches.
pub fn sites(workflow: &Workflow) -> Vec<Origin> {
    let start = workflow.start.parse().ok().map(|url| crate::web::origin_of(&url));
    let all: BTreeSet<_> = workflow.steps.iter().filter_map(|step| step.site.clone()).chain(start).collect();
    all.into_iter().collect()
}

impl Conversation {
    /// Runs a saved workflow once.
    pub async fn run_workflow(self: &Rc<Self>, id: &str, values: Values) -> Result<Option<Running>, Refusal> {
        self.replay(Order { which: Which::Saved(id.to_owned()), values, rows: None, share: None }).await
    }

    pub async fn replay(self: &Rc<Self>, order: Order) -> Result<Option<Running>, Refusal> {
        let (journal, host) = (&self.journal, &self.journal.host);
        let (id, workflow, is_approved) = match &order.which {
            Which::Saved(id) => saved(&host.records, id).await.map(|it| (Some(it.id), it.workflow, it.approved))?,
            Which::Past(task) => (None, of_task(host, task).await?, false),
        };
        let mut values: Values = workflow.parameters.iter().map(|it| (it.name.clone(), it.default.clone())).collect();
        for (name, value) in order.values {
            let known = values.keys().cloned().collect::<Vec<_>>().join(", ");
            let unknown = || refusal(t!("workflow-value-unknown", name = &name, parameters = known));
            *values.get_mut(&super::template::name_for(&name)).ok_or_else(unknown)? = value;
        }
        let (rows, notes) = match &order.rows {
            Some(file) => self.rows(file, &workflow, order.share).await.map(|(rows, notes)| (Some(rows), notes))?,
            None => (None, Vec::new()),
        };
        let origin = self.browser.tab(self.home).await.ok().and_then(|tab| tab.origin);
        self.until_closed().await;
        if self.is_running() {
            return Err(refusal(t!("conversation-busy")));
        }
        let (masks, cells) = (journal.masks(), rows.iter().flat_map(|rows| rows.table.rows.iter().flatten()));
        // The run reads its values from the journal, where these would be dots.
        for mut value in cells.chain(values.values()).cloned() {
            masks.hide(&mut value);
            if value.contains(protocol::capture::MASK) {
                return Err(refusal(t!("workflow-value-masked")));
            }
        }
        let (unfinished, mut notes) = (rows.as_ref().and_then(|rows| self.unfinished(&workflow, rows)), notes);
        notes.extend(unfinished.is_some().then(|| t!("rows-resumed")));
        // The name may have come with an imported file, so a site in it is not one that the user has typed.
        journal.add(Body::Relayed { sources: Default::default() });
        journal.add(Body::User { text: t!("workflow-task", name = &workflow.name) });
        journal.add(Body::Start { mode: Mode::Act, origin });
        let pending =
            |number: &u32| LedgerItem { id: number.to_string(), status: ItemStatus::Pending, ..LedgerItem::default() };
        let items = unfinished.or_else(|| rows.as_ref().map(|rows| rows.numbers.iter().map(pending).collect()));
        let allowance = is_approved.then(|| Allowance { sites: sites(&workflow), secrets: Vec::new() });
        journal.add(Body::Replay(Box::new(Replay { id, workflow, is_standing: is_approved, values, rows })));
        let notes = notes.into_iter().map(|note| Body::Notice(Notice::new("rows", note)));
        let ledger = items.map(|items| Body::Ledger { items, replace: true });
        allowance.map(Body::Allowed).into_iter().chain(ledger).chain(notes).for_each(|body| _ = journal.add(body));
        self.last_tab.set(self.home);
        Ok(Some(self.start()))
    }

    /// The ledger of the conversation's latest replay, if that was of these rows and did not get through them. A row
    /// that it was in the middle of is not begun again.
    fn unfinished(&self, workflow: &Workflow, rows: &Rows) -> Option<Vec<LedgerItem>> {
        let events = self.journal.events();
        let earlier =
            events.iter().rev().find_map(|it| if let Body::Replay(it) = &it.body { Some(it) } else { None })?;
        let is_same = earlier.workflow.name == workflow.name && earlier.rows.as_ref()?.table == rows.table;
        let mut items = self.journal.state().ledger.clone();
        let has_more = items.len() == rows.numbers.len() && items.iter().any(|item| item.status == ItemStatus::Pending);
        for item in items.iter_mut().filter(|item| item.status == ItemStatus::Acted) {
            (item.status, item.fields) = (ItemStatus::Failed, [(super::PROBLEM.into(), t!("rows-cut-off"))].into());
        }
        (is_same && has_more).then_some(items)
    }

    /// With what the user should know about how they were read.
    async fn rows(
        &self,
        file: &Attachment,
        workflow: &Workflow,
        share: Option<(u32, u32)>,
    ) -> Result<(Rows, Vec<String>), Refusal> {
        let host = &self.journal.host;
        let unread = |reason: String| refusal(t!("rows-unread", name = &file.name, reason = reason));
        let source = Source { media_type: Some(file.media_type.clone()), name: Some(file.name.clone()), url: None };
        let (request, blob) =
            (Request::ReadTable { source, options: TableOptions::default() }, host.store.blob(&file.id).await?);
        let transfers = crate::web::transfers(&*self.browser).map_err(|error| unread(error.to_string()))?;
        let (table, mut notes) = match transfers.parse(&request, &blob.bytes).await.map_err(unread)? {
            Reply::Table { table, notes } => (table, notes),
            Reply::Error { message, .. } => return Err(unread(message)),
            Reply::Document { .. } | Reply::File(_) => return Err(unread(t!("rows-no-table"))),
        };
        let rows = rows::matched(&file.name, table, &workflow.parameters, share)?;
        let fixed = workflow.parameters.iter().filter(|it| !rows.columns.contains_key(&it.name));
        let fixed = fixed.map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        notes.extend((!fixed.is_empty()).then(|| t!("rows-fixed", parameters = fixed)));
        files::drop_draft(host, &file.id).await?;
        Ok((rows, notes))
    }
}
