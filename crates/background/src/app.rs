//! Builds the service on the browser's own parts.

use crate::platform::WebPlatform;
use crate::recording::Recordings;
use crate::store::Database;
use crate::time::WebClock;
use service::App;
use std::rc::Rc;

#[derive(Clone)]
pub struct Background {
    pub app: Rc<App>,
    pub recordings: Rc<Recordings>,
}

thread_local! {
    static BACKGROUND: Background = Background::new();
}

impl Background {
    /// The one instance, which is built on first use.
    pub fn get() -> Self {
        BACKGROUND.with(Self::clone)
    }

    fn new() -> Self {
        let database = Rc::new(Database::default());
        let client = llm::Client::new(Rc::new(WebClock));
        let app = App::new(Rc::new(WebPlatform::default()), database.clone(), Rc::new(WebClock), client);
        let recordings =
            Recordings::new(app.services.records.clone(), database, app.models.clone(), app.panels.clone());
        Self { app, recordings: Rc::new(recordings) }
    }
}
