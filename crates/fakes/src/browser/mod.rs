//! A browser in memory: one window of tabs, whose pages come from a [`llm::Transport`].

mod holding;
mod loading;
mod network;
mod run;
mod tab;
mod transfers;

pub use run::RunBrowser;

use crate::clock::FakeClock;
use crate::dom::forms::PageRequest;
use host::{PageError, TabInfo};
use network::Network;
use protocol::ids::{FrameId, TabId};
use protocol::input::Point;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;
use tab::Tab;
use url::Url;

const WINDOW_SIZE: Point = Point(1280, 800);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

type TabListener = Rc<dyn Fn(TabId)>;

/// Its own methods are what the user or the extension does. [`RunBrowser`] is the browser as a run sees it.
pub struct FakeBrowser {
    clock: FakeClock,
    network: Network,
    tabs: RefCell<BTreeMap<TabId, Rc<Tab>>>,
    active_tab: Cell<Option<TabId>>,
    window_size: Cell<Point>,
    /// Tabs, frames, documents and requests all take their ids from this.
    last_id: Cell<u32>,
    downloads: RefCell<Vec<(String, Vec<u8>)>>,
    faults: RefCell<Vec<String>>,
    on_tab_closed: RefCell<Option<TabListener>>,
}

impl FakeBrowser {
    pub fn new(transport: Rc<dyn llm::Transport>, clock: FakeClock) -> Rc<Self> {
        let (tabs, active_tab, last_id, downloads, faults, on_tab_closed) = Default::default();
        let (network, window_size) = (Network::new(transport), Cell::new(WINDOW_SIZE));
        Rc::new(Self { clock, network, tabs, active_tab, window_size, last_id, downloads, faults, on_tab_closed })
    }

    fn new_id(&self) -> u32 {
        self.last_id.set(self.last_id.get() + 1);
        self.last_id.get()
    }

    fn tab(&self, id: TabId) -> Result<Rc<Tab>, PageError> {
        self.tabs.borrow().get(&id).cloned().ok_or(PageError::TabClosed)
    }

    fn create_tab(&self) -> Rc<Tab> {
        let tab = Rc::new(Tab::new(TabId(self.new_id() as i32)));
        self.tabs.borrow_mut().insert(tab.id, tab.clone());
        tab
    }

    /// Opens `about:blank`, behind the tab that is in front.
    pub fn open_tab(&self) -> TabId {
        self.create_tab().id
    }

    /// Starts to load an address, as if the user had typed it.
    pub fn load(self: &Rc<Self>, tab: TabId, url: Url) -> Result<(), PageError> {
        self.navigate(&self.tab(tab)?, FrameId::TOP, PageRequest::get(url));
        Ok(())
    }

    /// Waits until no frame of the tab waits for a document.
    pub async fn until_loaded(&self, tab: TabId) -> Result<(), PageError> {
        while self.tab(tab)?.is_loading() {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        Ok(())
    }

    pub fn tab_info(&self, tab: TabId) -> Result<TabInfo, PageError> {
        Ok(self.tab(tab)?.info())
    }

    pub fn tabs(&self) -> Vec<TabInfo> {
        self.tabs.borrow().values().map(|tab| tab.info()).collect()
    }

    pub fn active_tab(&self) -> Option<TabId> {
        self.active_tab.get()
    }

    pub fn activate(&self, tab: TabId) -> Result<(), PageError> {
        self.active_tab.set(Some(self.tab(tab)?.id));
        Ok(())
    }

    pub fn close_tab(&self, id: TabId) {
        let Some(tab) = self.tabs.borrow_mut().remove(&id) else { return };
        tab.remove_frame(FrameId::TOP);
        self.active_tab.set(self.active_tab.get().filter(|active| *active != id));
        if let Some(listener) = self.on_tab_closed.borrow().clone() {
            listener(id);
        }
    }

    /// Replaces any earlier listener.
    pub fn on_tab_closed(&self, listener: impl Fn(TabId) + 'static) {
        self.on_tab_closed.replace(Some(Rc::new(listener)));
    }

    /// Runs the body of an async function in the tab's page. Gives its result as JSON, or what it threw.
    pub async fn evaluate(self: &Rc<Self>, tab: TabId, body: &str) -> Result<Value, String> {
        let tab = self.tab(tab).map_err(|error| error.to_string())?;
        let page = tab.page(FrameId::TOP).map_err(|error| error.to_string())?;
        self.in_page(&tab, FrameId::TOP, &page, |page| {
            page.run_script(&format!("driver.evaluate(async () => {{{body}\n}})"))
        });
        loop {
            match page.call_driver("outcome", json!([])) {
                Value::Null if tab.shows(FrameId::TOP, &page) => tokio::time::sleep(POLL_INTERVAL).await,
                Value::Null => return Err("the page went away before the script ended".into()),
                outcome => return serde_json::from_value(outcome).map_err(|error| error.to_string())?,
            }
        }
    }

    /// Takes out of the downloads the first file whose name ends so.
    pub fn take_download(&self, ending: &str) -> Option<Vec<u8>> {
        let mut downloads = self.downloads.borrow_mut();
        let place = downloads.iter().position(|(name, _)| name.ends_with(ending))?;
        Some(downloads.remove(place).1)
    }

    /// Gives the name that the file got: `a (1).csv` if `a.csv` is taken.
    fn save_download(&self, wanted: &str, bytes: Vec<u8>) -> String {
        let (stem, extension) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
        let mut downloads = self.downloads.borrow_mut();
        let (mut name, mut copies) = (wanted.to_owned(), 0);
        while downloads.iter().any(|(taken, _)| *taken == name) {
            copies += 1;
            name = format!("{stem} ({copies}){extension}");
        }
        downloads.push((name.clone(), bytes));
        name
    }

    /// The scripts that threw, and whatever was needed that this double lacks. A test with any has proved nothing.
    pub fn faults(&self) -> Vec<String> {
        self.faults.borrow().clone()
    }
}
