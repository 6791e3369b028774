//! The scheduled jobs: their list, the editor, and the offer of a standing approval.

mod approval;
mod editor;
mod fields;
mod job;
mod timing;
mod watching;

use crate::ui::dom;
use crate::ui::state::{LibraryTab, Panel, Screen};
use crate::ui::widgets::button;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::journal::Mode;
use protocol::port::{JobListing, ListJobs, ListWorkflows};
use protocol::schedule::{Job, JobSpec, JobTask, Prompt, Timing};
use protocol::workflow::SavedWorkflow;
use watching::WatchDraft;
use words::t;

/// The state of the Schedules tab that the rest of the panel can change.
#[derive(Clone, Copy, Default)]
pub struct SchedulesState {
    pub changed: Trigger,
    page: RwSignal<Page>,
}

#[derive(Clone, Default)]
enum Page {
    #[default]
    List,
    /// A new job has no id.
    Edit(Option<String>, JobSpec),
    /// With the words to look for on the current page.
    NewWatch(String),
    Approve(Job),
    ApproveWorkflow(String),
}

type Workflows = RwSignal<Vec<SavedWorkflow>>;

pub fn open(panel: Panel) {
    panel.schedules.page.set(Page::List);
    panel.screen.set(Screen::Library(LibraryTab::Schedules));
}

/// Opens the editor on a job for the current page.
pub fn open_new(panel: Panel, text: String, mode: Mode) {
    panel.schedules.page.set(new_job(panel, text, mode));
    panel.screen.set(Screen::Library(LibraryTab::Schedules));
}

/// Opens the editor on a watch of the current page.
pub fn open_new_watch(panel: Panel, words: String) {
    panel.schedules.page.set(Page::NewWatch(words));
    panel.screen.set(Screen::Library(LibraryTab::Schedules));
}

fn new_job(panel: Panel, text: String, mode: Mode) -> Page {
    let start = panel.tab.get_untracked().map(|tab| tab.url).filter(|url| url.starts_with("http")).unwrap_or_default();
    let work = JobTask::Prompt(Prompt { text, mode, start, continues: None });
    Page::Edit(
        None,
        JobSpec { watch: None, work, timing: Timing::Weekly { days: [0].into(), time: timing::DEFAULT_TIME.into() } },
    )
}

fn show_page(panel: Panel, page: Page) {
    panel.problem.set(None);
    // The button that was pressed is about to go.
    dom::focus("#library-title");
    panel.schedules.page.set(page);
}

pub fn page(panel: Panel) -> AnyView {
    let (jobs, workflows) = (RwSignal::new(None), Workflows::default());
    Effect::new(move || {
        panel.schedules.changed.track();
        spawn_local(async move {
            match futures::try_join!(panel.request(ListJobs {}), panel.request(ListWorkflows {})) {
                Ok((listed, saved)) => {
                    jobs.try_set(Some(listed));
                    workflows.try_maybe_update(|known| (std::mem::replace(known, saved) != *known, ()));
                }
                Err(error) => panel.problem.set(Some(error.text)),
            }
        });
    });
    on_cleanup(move || _ = panel.schedules.page.try_update_untracked(|page| *page = Page::List));
    let draw = move |page| match page {
        Page::List => list(panel, jobs, workflows),
        Page::Edit(id, order) => {
            let draft = order.watch.clone().map(|watch| WatchDraft::Saved(Box::new(watch)));
            editor::editor(panel, id, order, draft, workflows)
        }
        Page::NewWatch(words) => {
            let order = JobSpec { work: JobTask::Nothing, timing: Timing::Every { minutes: 60 }, watch: None };
            editor::editor(panel, None, order, Some(WatchDraft::New(words)), workflows)
        }
        Page::Approve(job) => approval::offer(panel, job),
        Page::ApproveWorkflow(id) => approval::offer_for_workflow(panel, id, workflows),
    };
    (move || {
        let page = panel.schedules.page.get();
        untrack(|| draw(page))
    })
    .into_any()
}

fn list(panel: Panel, jobs: RwSignal<Option<Vec<JobListing>>>, workflows: Workflows) -> AnyView {
    // Each entry follows its own job, so that it stays open while that changes.
    let entry = move |first: JobListing| {
        let listed = Memo::new(move |_| {
            let current = jobs.with(|jobs| jobs.iter().flatten().find(|it| it.job.id == first.job.id).cloned());
            current.unwrap_or_else(|| first.clone())
        });
        job::entry(panel, listed, workflows)
    };
    view! {
        <Show when=move || jobs.with(|jobs| jobs.as_ref().is_some_and(Vec::is_empty))>
            <p class="hint">{t!("jobs-none")}</p>
        </Show>
        <For each=move || jobs.get().unwrap_or_default() key=|it| it.job.id.clone() children=entry />
        {button("button", t!("job-new"), move || show_page(panel, new_job(panel, String::new(), Mode::Act)))}
        {button("button", t!("watch-new"), move || show_page(panel, Page::NewWatch(String::new())))}
    }
    .into_any()
}
