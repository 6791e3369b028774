//! Starts a job's run in a conversation.

use super::checks;
use crate::act::{self, Patience};
use crate::gate::Fence;
use crate::host::{Destination, PageError, Touch};
use crate::page::Page;
use crate::tools::ToolError;
use crate::{Conversation, Running, refusal};
use protocol::ids::TabId;
use protocol::journal::{Body, Notice};
use protocol::port::Refusal;
use protocol::schedule::{Job, Work};
use std::rc::Rc;
use url::Url;
use words::t;

impl Conversation {
    /// A tab that `is_blank` is first taken to the job's address.
    pub async fn run_job(self: &Rc<Self>, job: &Job, is_blank: bool) -> Result<Option<Running>, Refusal> {
        let prompt = match &job.order.work {
            Work::Prompt(prompt) => prompt,
            Work::Workflow { id, values } => return self.run_workflow(id, values.clone()).await,
        };
        let settings = self.journal.host.records.settings().await?;
        let start = checks::start(&prompt.start, &settings)?;
        self.until_closed().await;
        if self.is_running() {
            return Err(refusal(t!("conversation-busy")));
        }
        if let Some(sources) = job.model_had_read.clone() {
            self.journal.add(Body::Relayed { sources });
        }
        self.journal.add(Body::User { text: prompt.text.clone() });
        // Not the site that the tab ends up on, which a redirect would choose.
        self.journal.add(Body::Start { mode: prompt.mode, origin: start.as_ref().map(crate::web::origin_of) });
        if let Some(allowance) = job.allowance.clone() {
            self.journal.add(Body::Allowed(allowance));
        }
        self.last_tab.set(self.home);
        let (this, running) = (self.clone(), self.start());
        Ok(Some(Box::pin(async move {
            if let Some(url) = start.filter(|_| is_blank)
                && let Err(problem) = this.load(url, Fence::of(&settings)).await
            {
                this.halt_with(problem.into());
            }
            running.await;
        })))
    }

    /// The tabs that its runs opened, and have not closed.
    pub fn opened_tabs(&self) -> Vec<TabId> {
        let tabs = self.browser.operator().map(|operator| operator.tabs()).unwrap_or_default();
        tabs.iter().filter(|tab| tab.opener.is_some() && !tab.closed).map(|tab| tab.id).collect()
    }

    async fn load(&self, url: Url, fence: Fence) -> Result<(), Notice> {
        self.journal.list(true).await?;
        self.journal.flush().await?;
        self.browser.set_fence(fence);
        let problem = Notice::new("start_not_loaded", t!("job-not-loaded", url = url.to_string()));
        let mut page = Page::new(self.browser.clone(), self.home);
        let loaded = act::perform(&mut page, Touch::Operate, async |action| {
            action.operator.go(action.tab(), &Destination::Url(url)).await?;
            action.patience = Patience::LOAD;
            Ok(String::new())
        });
        match loaded.await {
            // An error status is no failure to load: a sign-in form may come with one.
            Ok(_) | Err(ToolError::Unknown(_)) => Ok(()),
            Err(ToolError::Page(PageError::TabClosed)) => Err(crate::run::tab_closed()),
            Err(ToolError::Failed(_) | ToolError::Page(_)) => Err(problem),
        }
    }
}
