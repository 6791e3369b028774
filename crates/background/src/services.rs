//! The models and the clock, in a browser.

use agent::host::{Clock, Models};
use async_trait::async_trait;
use futures::future::LocalBoxFuture;
use protocol::model::{Facts, ModelSettings, Quirks};
use protocol::port::Delta;
use std::rc::Rc;
use std::time::Duration;

pub struct WebClock;

impl Clock for WebClock {
    fn now_ms(&self) -> u64 {
        js_sys::Date::now() as u64
    }

    fn today(&self) -> String {
        js_sys::Date::new_0().to_date_string().into()
    }

    fn offset_minutes(&self, at_ms: u64) -> i32 {
        -js_sys::Date::new(&(at_ms as f64).into()).get_timezone_offset() as i32
    }
}

impl llm::Timer for WebClock {
    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        Box::pin(gloo_timers::future::sleep(duration.min(Duration::from_millis(i32::MAX as u64))))
    }

    fn now_ms(&self) -> u64 {
        Clock::now_ms(self)
    }
}

pub struct WebModels(llm::Client);

impl WebModels {
    pub fn new() -> Self {
        Self(llm::Client::new(Rc::new(WebClock)))
    }

    /// The client, ready to be let in by these models' servers.
    pub async fn client_for(&self, models: &[ModelSettings]) -> &llm::Client {
        // Most servers let us in as we are, so the request is tried anyway. One that does not says so in its error.
        if let Err(error) = crate::origin_header::allow(&llm::origin_rewrites(models)).await {
            crate::report("could not hide its Origin header", error);
        }
        &self.0
    }
}

#[async_trait(?Send)]
impl Models for WebModels {
    async fn facts(&self, model: &ModelSettings) -> Facts {
        self.client_for(std::slice::from_ref(model)).await.facts(model).await
    }

    async fn chat(
        &self,
        model: &ModelSettings,
        quirks: &Quirks,
        request: &llm::Request,
        on_delta: &mut dyn FnMut(Delta),
    ) -> Result<llm::Reply, llm::Error> {
        self.client_for(std::slice::from_ref(model)).await.chat(model, quirks, request, on_delta).await
    }
}
