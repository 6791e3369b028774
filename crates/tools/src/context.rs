//! What a tool can be given to work with. Each tool names just what it uses, as its `Context`:
//!
//! - `&mut Page`, or `&mut Fetcher` to fetch, read and save files as well;
//! - a tuple of either and one or two [`Capability`] types;
//! - a tuple of one capability alone, or `()`.

use crate::error::ToolError;
use journal::{Journal, Masks, Records, Services, describe};
use page::Page;
use protocol::cards::Card;
use protocol::ids::{ConversationId, Origin, Seq};
use protocol::journal::{Body, LedgerItem, Mode};
use protocol::port::{CardAnswer, Delta};
use std::cell::Ref;
use std::collections::BTreeSet;
use std::rc::Rc;
use transfers::Fetcher;

/// All that the dispatcher lends to tools. A tool gets at its part through [`ToolContext::borrow_from`].
pub struct Workspace {
    pub(crate) fetcher: Fetcher,
    pub(crate) shared: Shared,
}

/// What the capabilities are made from.
pub struct Shared {
    pub(crate) journal: Rc<Journal>,
    pub(crate) scratchpad_tokens: u32,
    pub(crate) can_save_data: CanSaveData,
    pub(crate) skills: Option<Rc<dyn SkillLoader>>,
}

pub trait ToolContext<'a> {
    fn borrow_from(workspace: &'a mut Workspace) -> Self;

    /// `None` for a context without the page.
    fn current_page(&self) -> Option<&Page>;
}

/// A narrow view of the conversation, or of what is stored beside it.
pub trait Capability<'a> {
    fn of(shared: &'a Shared) -> Self;
}

/// The page, alone or with the means to fetch. A tool has it to itself.
pub trait PageAccess {
    fn of(fetcher: &mut Fetcher) -> &mut Self;
    fn as_page(&self) -> &Page;
}

impl PageAccess for Page {
    fn of(fetcher: &mut Fetcher) -> &mut Self {
        &mut fetcher.page
    }

    fn as_page(&self) -> &Page {
        self
    }
}

impl PageAccess for Fetcher {
    fn of(fetcher: &mut Fetcher) -> &mut Self {
        fetcher
    }

    fn as_page(&self) -> &Page {
        &self.page
    }
}

impl ToolContext<'_> for () {
    fn borrow_from(_: &mut Workspace) {}

    fn current_page(&self) -> Option<&Page> {
        None
    }
}

impl<'a, P: PageAccess> ToolContext<'a> for &'a mut P {
    fn borrow_from(workspace: &'a mut Workspace) -> Self {
        P::of(&mut workspace.fetcher)
    }

    fn current_page(&self) -> Option<&Page> {
        Some(self.as_page())
    }
}

impl<'a, C: Capability<'a>> ToolContext<'a> for (C,) {
    fn borrow_from(workspace: &'a mut Workspace) -> Self {
        (C::of(&workspace.shared),)
    }

    fn current_page(&self) -> Option<&Page> {
        None
    }
}

impl<'a, P: PageAccess, C: Capability<'a>> ToolContext<'a> for (&'a mut P, C) {
    fn borrow_from(Workspace { fetcher, shared }: &'a mut Workspace) -> Self {
        (P::of(fetcher), C::of(shared))
    }

    fn current_page(&self) -> Option<&Page> {
        Some(self.0.as_page())
    }
}

impl<'a, P: PageAccess, C: Capability<'a>, D: Capability<'a>> ToolContext<'a> for (&'a mut P, C, D) {
    fn borrow_from(Workspace { fetcher, shared }: &'a mut Workspace) -> Self {
        (P::of(fetcher), C::of(shared), D::of(shared))
    }

    fn current_page(&self) -> Option<&Page> {
        Some(self.0.as_page())
    }
}

impl Capability<'_> for Mode {
    fn of(shared: &Shared) -> Self {
        shared.journal.state().mode
    }
}

impl<'a> Capability<'a> for &'a Records {
    fn of(shared: &'a Shared) -> Self {
        &shared.journal.services.records
    }
}

/// Declares capabilities that hold only the journal, which they do not give out.
macro_rules! journal_capabilities {
    ($($(#[$attribute:meta])* $name:ident;)*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy)]
        pub struct $name<'a>(&'a Journal);

        impl<'a> Capability<'a> for $name<'a> {
            fn of(shared: &'a Shared) -> Self {
                Self(&shared.journal)
            }
        }
    )*};
}

journal_capabilities! {
    /// Hides secrets in what the journal's own masking cannot reach: pictures, and text that is about to be cut.
    Secrets;
    /// Tells the user's own words from the model's.
    UserWords;
    /// Puts a question to the user.
    Questions;
    /// Schedules jobs on the conversation's behalf.
    Scheduling;
    /// Shows the user how far a long call has got.
    ProgressLine;
}

impl ProgressLine<'_> {
    /// It stays until the next, or until the call ends.
    pub fn show(self, text: String) {
        self.0.services.user.delta(&self.0.id, Delta::Progress(text));
    }

    /// It changes if the user writes meanwhile.
    pub fn last_user_message(self) -> Seq {
        self.0.state().last_user_message
    }
}

/// Whether the caller is offered `save_data`, for a result that would point to it.
#[derive(Clone, Copy, Default)]
pub struct CanSaveData(pub bool);

impl Capability<'_> for CanSaveData {
    fn of(shared: &Shared) -> Self {
        shared.can_save_data
    }
}

impl Secrets<'_> {
    /// For the stored secrets, and for those that the page has been seen to hold.
    pub fn masks(self, page: &mut Page) -> Masks {
        self.0.learn_secrets(&page.take_secrets());
        self.0.masks()
    }
}

impl UserWords<'_> {
    pub fn include(self, text: &str) -> bool {
        self.0.state().permissions.user_wrote(text)
    }
}

impl Questions<'_> {
    /// Shows a card and waits for its answer.
    pub async fn ask(self, question: String, options: Vec<String>) -> Result<String, ToolError> {
        match self.0.ask(Card::Question { question, options }).await? {
            Some(CardAnswer::Question(answer)) => Ok(answer),
            _ => Err(ToolError::Failed("The user did not answer.".to_owned())),
        }
    }
}

impl<'a> Scheduling<'a> {
    pub fn services(self) -> &'a Services {
        &self.0.services
    }

    pub fn conversation(self) -> ConversationId {
        self.0.id.clone()
    }

    pub fn mode(self) -> Mode {
        self.0.state().mode
    }

    /// Whether the text has what a password or card field has held, which no job may keep.
    pub fn has_field_value(self, text: &str) -> bool {
        let mut masked = text.to_owned();
        self.0.masks().hide(&mut masked);
        masked.contains(protocol::capture::MASK)
    }

    /// What the model has read, and so could have written into a job's prompt.
    pub fn sources(self) -> BTreeSet<Origin> {
        self.0.state().permissions.sources().clone()
    }
}

/// The scratchpad and the ledger, which outlast compaction.
#[derive(Clone, Copy)]
pub struct Notes<'a> {
    journal: &'a Journal,
    /// The most that the scratchpad may hold with this model.
    pub scratchpad_tokens: u32,
}

impl<'a> Capability<'a> for Notes<'a> {
    fn of(shared: &'a Shared) -> Self {
        Self { journal: &shared.journal, scratchpad_tokens: shared.scratchpad_tokens }
    }
}

impl<'a> Notes<'a> {
    pub fn scratchpad(self) -> String {
        self.journal.state().scratchpad.clone()
    }

    pub fn set_scratchpad(self, text: String) {
        self.journal.add(Body::Scratchpad { text });
    }

    pub fn ledger(self) -> Ref<'a, [LedgerItem]> {
        Ref::map(self.journal.state(), |state| state.ledger.as_slice())
    }

    /// The ledger without the items that only earlier tasks have worked on.
    pub fn ledger_of_task(self) -> Vec<LedgerItem> {
        let state = self.journal.state();
        state.ledger.iter().filter(|item| state.task.ledger_ids.contains(&item.id)).cloned().collect()
    }

    /// Adds the items, or puts each in place of the one with its id. With `replace`, all others are dropped.
    pub fn update_ledger(self, items: Vec<LedgerItem>, replace: bool) {
        self.journal.add(Body::Ledger { items, replace });
    }

    pub fn describe_ledger_counts(self) -> String {
        describe::ledger_counts(&self.journal.state())
    }
}

/// The skills that a run may load. They lie above this crate, since they bring tools of their own.
pub trait SkillLoader {
    /// Adds a skill to the conversation. Both texts are for the model. Also gives the source that its advice counts as.
    fn load(&self, id: &str) -> Result<(String, Option<Origin>), String>;
}

impl<'a> Capability<'a> for Option<&'a dyn SkillLoader> {
    fn of(shared: &'a Shared) -> Self {
        shared.skills.as_deref()
    }
}
