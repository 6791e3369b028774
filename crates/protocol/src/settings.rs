//! The user's settings. They hold keys, so they are stored where content scripts cannot read them.

use crate::ids::{ModelId, Origin};
use crate::journal::Mode;
use crate::model::ModelSettings;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

pub const SETTINGS_VERSION: u32 = 2;
pub const QUERY_PLACEHOLDER: &str = "{query}";
pub const DEFAULT_SEARCH_URL: &str = "https://html.duckduckgo.com/html/?q={query}";
pub const DEFAULT_SPENDING_CAP_USD: f64 = 10.0;
pub const STEP_LIMITS: RangeInclusive<u32> = 5..=200;
pub const REVIEW_INTERVALS: RangeInclusive<u32> = 1..=50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub version: u32,
    pub models: Vec<ModelSettings>,
    /// The model that answers and calls tools. The first one when unset.
    pub navigator: Option<ModelId>,
    /// The model that directs and checks the navigator. Off when unset.
    pub planner: Option<ModelId>,
    /// The model that describes screenshots to a navigator that cannot see.
    pub describer: Option<ModelId>,
    /// The navigator's steps between two reviews by the planner.
    pub review_every: u32,
    /// Replies of the model after which a run stops and offers Continue.
    pub step_limit: u32,
    pub plan_before_act: bool,
    pub screenshot_after_action: bool,
    /// Takes a screenshot when a page's view is empty.
    pub screenshot_fallback: bool,
    /// In Act and Dev mode, a cookie banner is declined before the page is shown to the model.
    pub decline_cookie_banners: bool,
    /// A run pauses each time its task, or its job within a day, has spent this much. `None` if the user wants no cap.
    pub spending_cap_usd: Option<f64>,
    /// When off, only actions that would steer later runs still need approval.
    pub ask_before_acting: bool,
    /// Hosts, each with its subdomains.
    pub blocked_sites: Vec<String>,
    /// If there are any, every other site is blocked.
    pub allowed_sites: Vec<String>,
    /// No model of any role is used unless it runs on the user's own machine or network.
    pub local_only: bool,
    pub stop_when_panel_closes: bool,
    pub use_profile: bool,
    /// The user's name, address and so on, in their own words.
    pub profile: String,
    pub secrets: Vec<Secret>,
    /// The address of a search, with [`QUERY_PLACEHOLDER`] for its words. [`DEFAULT_SEARCH_URL`] when empty.
    pub search_url: String,
    /// The endpoint that turns speech into text.
    pub transcriber: Option<ModelSettings>,
    /// Steps show their arguments and results whole.
    pub verbose: bool,
    /// `None` follows the browser, as it does for `language`.
    pub theme: Option<Theme>,
    pub language: Option<Language>,
    pub favourites: Vec<Favourite>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    #[serde(rename = "en")]
    English,
    #[serde(rename = "fr")]
    French,
    #[serde(rename = "zh-CN")]
    Chinese,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::English, Self::French, Self::Chinese];

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::French => "fr",
            Self::Chinese => "zh-CN",
        }
    }

    /// For a browser's tag, such as `fr-CA`.
    pub fn nearest(tag: &str) -> Self {
        Self::ALL
            .into_iter()
            .find(|it| it.tag().split('-').next() == tag.split(['-', '_']).next())
            .unwrap_or(Self::English)
    }
}

/// A prompt that the user saved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Favourite {
    pub text: String,
    pub mode: Mode,
}

/// A stored secret. Models see its name, and never its value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Secret {
    pub name: String,
    /// The only site that it is typed on.
    pub origin: Origin,
    pub value: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: SETTINGS_VERSION,
            models: Vec::new(),
            navigator: None,
            planner: None,
            describer: None,
            review_every: 5,
            step_limit: 130,
            plan_before_act: false,
            screenshot_after_action: false,
            screenshot_fallback: true,
            decline_cookie_banners: true,
            spending_cap_usd: Some(DEFAULT_SPENDING_CAP_USD),
            ask_before_acting: true,
            blocked_sites: Vec::new(),
            allowed_sites: Vec::new(),
            local_only: false,
            stop_when_panel_closes: false,
            use_profile: false,
            profile: String::new(),
            secrets: Vec::new(),
            search_url: String::new(),
            transcriber: None,
            verbose: false,
            theme: None,
            language: None,
            favourites: Vec::new(),
        }
    }
}

impl Settings {
    pub fn model(&self, id: &ModelId) -> Option<&ModelSettings> {
        self.models.iter().find(|model| model.id == *id)
    }

    pub fn navigator_model(&self) -> Option<&ModelSettings> {
        self.navigator.as_ref().and_then(|id| self.model(id)).or(self.models.first())
    }

    pub fn navigator_model_mut(&mut self) -> Option<&mut ModelSettings> {
        let id = self.navigator_model()?.id.clone();
        self.models.iter_mut().find(|model| model.id == id)
    }
}
