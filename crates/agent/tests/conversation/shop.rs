//! The fake host as an operator: each address that it is sent to is an order placed.

use crate::fake::Fake;
use async_trait::async_trait;
use host::{ActionKind, Activity, Destination, Dialog, Operator, PageError, RunTab, ScreenshotSpec, TabEvent, TabInfo};
use protocol::ids::{FrameId, TabId};
use protocol::input::{Input, Point};
use protocol::page::NodeAddress;

type Outcome<T = ()> = Result<T, PageError>;

#[async_trait(?Send)]
impl Operator for Fake {
    fn now_ms(&self) -> u64 {
        self.paused_ms.get()
    }
    async fn pause(&self, ms: u32) {
        self.paused_ms.update(|paused| paused + u64::from(ms));
    }
    async fn go(&self, _: TabId, to: &Destination) -> Outcome {
        let Destination::Url(url) = to else { unreachable!() };
        self.orders.borrow_mut().push(url.path().trim_start_matches('/').parse().unwrap());
        Ok(())
    }
    async fn activity(&self, _: TabId) -> Outcome<Activity> {
        Ok(Activity { navigated: true, ..Activity::default() })
    }
    fn tabs(&self) -> Vec<RunTab> {
        vec![RunTab { id: TabId(1), opener: None, closed: false }]
    }
    async fn begin(&self, _: TabId, _: ActionKind) -> Outcome {
        Ok(())
    }
    async fn watch(&self, _: TabId, _: FrameId) -> Outcome {
        Ok(())
    }
    async fn take_events(&self) -> Vec<TabEvent> {
        Vec::new()
    }
    fn sent_requests(&self) -> Vec<host::SentRequest> {
        Vec::new()
    }

    fn dialog(&self, _: TabId) -> Option<Dialog> {
        None
    }
    fn owner(&self, _: TabId, _: FrameId) -> Option<NodeAddress> {
        None
    }
    async fn input(&self, _: TabId, _: &[Input]) -> Outcome<bool> {
        unreachable!()
    }
    async fn answer_dialog(&self, _: TabId, _: bool, _: Option<&str>) -> Outcome {
        unreachable!()
    }
    async fn open_tab(&self, _: &url::Url, _: TabId) -> Outcome<TabId> {
        unreachable!()
    }
    async fn all_tabs(&self) -> Outcome<Vec<TabInfo>> {
        unreachable!()
    }
    fn adopt_tab(&self, _: TabId) {
        unreachable!()
    }
    async fn close_tab(&self, _: TabId) -> Outcome {
        unreachable!()
    }
    async fn show_tab(&self, _: TabId) -> Outcome {
        unreachable!()
    }
    async fn resize_window(&self, _: TabId, _: Point) -> Outcome<Point> {
        unreachable!()
    }
    async fn shrink(&self, _: llm::Image) -> Option<llm::Image> {
        unreachable!()
    }
    async fn screenshot(&self, _: TabId, _: &ScreenshotSpec) -> Outcome<llm::Image> {
        unreachable!()
    }
}
