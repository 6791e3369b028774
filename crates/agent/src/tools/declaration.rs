//! What a tool is. Offering, dispatch and the table in the docs all come from this declaration.

use super::Claim;
use crate::host::PageError;
use crate::journal::Journal;
use crate::page::{Page, Target};
use crate::reader::{Opened, Study};
use crate::web::Passage;
use futures::future::LocalBoxFuture;
use protocol::ids::Origin;
use protocol::journal::Effect;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::rc::Rc;

pub struct Spec {
    pub name: &'static str,
    /// Every request pays for these words.
    pub description: &'static str,
    /// Whether Ask mode offers it, on every tier.
    pub in_ask: bool,
    /// The lowest tier on which Act mode offers it.
    pub tier: Tier,
    /// Empty only for a tool that touches nothing outside the conversation. It has no default:
    ///
    /// ```compile_fail,E0063
    /// use agent::tools::Spec;
    /// const SPEC: Spec = Spec { name: "x", description: "", in_ask: true, tier: protocol::model::Tier::Full };
    /// ```
    pub effects: &'static [Effect],
}

impl Spec {
    /// For a tool that changes a page.
    pub const fn acting(name: &'static str, description: &'static str, tier: Tier) -> Self {
        Self { name, description, in_ask: false, tier, effects: &[Effect::Act] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Some model can look at an image.
    Vision,
    /// The user has turned their profile on.
    Profile,
    /// On the Compact tier of a mode that acts, the conversation has a file.
    Files,
    /// The catalogue lists a skill. Even Ask mode has none on the Compact tier.
    Skills,
    /// The mode is Dev, and the browser can be inspected.
    Dev,
}

/// A call goes through `aim`, then the gate, then `run`.
#[expect(async_fn_in_trait, reason = "the agent's futures are never sent between threads")]
pub trait Tool: 'static {
    const SPEC: Spec;
    /// Without which it is not offered.
    const NEEDS: Option<Need> = None;
    /// Dev mode offers it, whatever its tier.
    const FOR_DEV: bool = false;
    /// It writes to the user's disk, so its intent is stored though it may only read from sites.
    const SAVES: bool = false;
    /// A workflow may use it.
    const REPEATABLE: bool = false;
    /// The schema is derived from this, and its fields' doc comments are sent to the model.
    type Args: DeserializeOwned + JsonSchema;

    /// Finds what the call would touch, and changes nothing. By default that is the current tab's site.
    async fn aim(context: &mut Context, _args: &Self::Args) -> Result<Aim, ToolError> {
        Aim::current_tab(context).await
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError>;
}

#[derive(serde::Deserialize, JsonSchema)]
pub struct NoArgs {}

/// What a tool works with.
pub struct Context {
    pub page: Page,
    /// The most that a result may hold. The dispatcher cuts a longer one.
    pub budget_tokens: u32,
    pub(crate) scratchpad_tokens: u32,
    pub(crate) journal: Rc<Journal>,
    /// Set by `done`, for the loop to act on.
    pub(crate) claim: Option<Claim>,
    /// The claim is that the task goes on later, which is not for the planner to check.
    pub(crate) postponed: bool,
    /// Likewise, by a tool that was given a question about a long document.
    pub(crate) study: Option<Study>,
    pub(crate) opened: Option<(String, Rc<Opened>)>,
    /// Some model can look at an image.
    pub(crate) vision: bool,
    pub(crate) kit: Rc<crate::skills::Kit>,
}

impl Context {
    /// Its budgets are set when an epoch opens.
    pub(crate) fn new(page: Page, journal: Rc<Journal>) -> Self {
        Self {
            page,
            budget_tokens: 0,
            scratchpad_tokens: 0,
            journal,
            claim: None,
            postponed: false,
            study: None,
            opened: None,
            vision: false,
            kit: Rc::default(),
        }
    }
}

/// What a call would touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Aim {
    /// The sites that the tool's effects fall on, as the browser reports them.
    pub origins: Vec<Origin>,
    pub target: Option<Target>,
    /// The address that the call would load.
    pub destination: Option<url::Url>,
    /// What the model wrote for the site to receive.
    pub text: Option<String>,
    /// `text` goes into the target, a field.
    pub into_field: bool,
    pub gesture: Gesture,
    /// The gesture is made more than once.
    pub repeats: bool,
    /// The effects of this call, if they are not just those that the tool declares.
    pub effects: Option<Vec<Effect>>,
    /// The addresses that the call would fetch.
    pub passages: Vec<Passage>,
    /// What else a card must show, as names and values.
    pub particulars: Vec<(String, String)>,
}

/// How a call may set off something that cannot be undone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Gesture {
    #[default]
    None,
    /// On the target.
    Press,
    /// On the target, or for the button of its form.
    Enter,
    /// Accepts a dialog with this message.
    Confirm(String),
}

impl Aim {
    pub fn at(target: Target) -> Self {
        Self { origins: vec![target.origin.clone()], target: Some(target), ..Self::default() }
    }

    pub fn towards(destination: url::Url) -> Self {
        let origins = vec![crate::web::origin_of(&destination)];
        Self { origins, destination: Some(destination), ..Self::default() }
    }

    pub fn pressing(self) -> Self {
        Self { gesture: Gesture::Press, ..self }
    }

    pub fn typing(self, text: &str, with_enter: bool) -> Self {
        let gesture = if with_enter { Gesture::Enter } else { Gesture::None };
        Self { text: Some(text.to_owned()), into_field: true, gesture, ..self }
    }

    /// The text that is to be typed, and the field.
    pub fn typed(&self) -> Option<(&str, &Target)> {
        self.text.as_deref().zip(self.target.as_ref()).filter(|_| self.into_field)
    }

    /// For a call that also works on a browser page, which is no site.
    pub async fn tab(context: &Context, tab: protocol::ids::TabId) -> Result<Self, ToolError> {
        Ok(Self { origins: context.page.browser().tab(tab).await?.origin.into_iter().collect(), ..Self::default() })
    }

    pub async fn current_tab(context: &Context) -> Result<Self, ToolError> {
        let tab = context.page.browser().tab(context.page.tab()).await?;
        let origin = tab.origin.ok_or(PageError::Unreadable { url: tab.url })?;
        Ok(Self { origins: vec![origin], ..Self::default() })
    }
}

/// A call that did what it was asked to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Done {
    pub text: String,
    pub image: Option<llm::Image>,
    /// The call changed what the page shows.
    pub page_changed: bool,
}

impl From<String> for Done {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ToolError {
    /// It did not work. The model reads why, and the run goes on.
    #[error("{0}")]
    Failed(String),
    /// It was begun, and whether it worked could not be seen.
    #[error("{0}")]
    Unknown(String),
    /// As `Failed`, except that a closed tab ends the run.
    #[error(transparent)]
    Page(#[from] PageError),
}

impl From<crate::host::StoreError> for ToolError {
    fn from(error: crate::host::StoreError) -> Self {
        Self::Failed(error.to_string())
    }
}

/// A [`Tool`] with its argument type erased, so that tools fit in one list.
pub struct Declared {
    pub spec: Spec,
    pub needs: Option<Need>,
    pub for_dev: bool,
    pub saves: bool,
    pub repeatable: bool,
    pub schema: fn(&mut schemars::SchemaGenerator) -> schemars::Schema,
    pub aim: for<'a> fn(&'a mut Context, &'a Value) -> LocalBoxFuture<'a, Result<Aim, ToolError>>,
    pub run: for<'a> fn(&'a mut Context, &'a Value, Aim) -> LocalBoxFuture<'a, Result<Done, ToolError>>,
}

pub const fn declare<T: Tool>() -> Declared {
    Declared {
        spec: T::SPEC,
        needs: T::NEEDS,
        for_dev: T::FOR_DEV,
        saves: T::SAVES,
        repeatable: T::REPEATABLE,
        schema: T::Args::json_schema,
        aim: |context, arguments| Box::pin(async move { T::aim(context, &parse::<T>(arguments)?).await }),
        run: |context, arguments, aim| Box::pin(async move { T::run(context, parse::<T>(arguments)?, aim).await }),
    }
}

fn parse<T: Tool>(arguments: &Value) -> Result<T::Args, ToolError> {
    serde::Deserialize::deserialize(arguments).map_err(|error| {
        ToolError::Failed(format!("The arguments do not fit {}: {error}. Correct them and call again.", T::SPEC.name))
    })
}
