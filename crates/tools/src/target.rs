//! What a call would touch. A tool works that out before it runs, and the gate judges it.

use crate::error::ToolError;
use gate::Gesture;
use host::{PageError, origin_of};
use page::act::{Control, HitElement, Locator};
use page::{Page, Ref, Target};
use protocol::cards::Effect;
use protocol::ids::{Origin, TabId};
use protocol::input::Point;
use transfers::FetchPlan;
use url::Url;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallTarget {
    /// The sites that the tool's effects fall on, as the browser reports them.
    pub origins: Vec<Origin>,
    pub element: Option<Target>,
    /// The address that the call would load.
    pub destination: Option<Url>,
    /// What the model wrote for the site to receive.
    pub text: Option<String>,
    /// `text` goes into the element, a field.
    pub into_field: bool,
    /// `text` takes the place of what the field holds.
    pub replaces_text: bool,
    pub gesture: Gesture,
    /// The call lets the step that raised a dialog go on.
    pub accepts_dialog: bool,
    /// A request that the model has put together.
    pub request: Option<gate::Request>,
    /// The gesture is made more than once.
    pub repeats: bool,
    /// The effects of this call, if they are not just those that the tool declares.
    pub effects: Option<Vec<Effect>>,
    /// The addresses that the call would fetch.
    pub plans: Vec<FetchPlan>,
    /// What else a card must show, as names and values.
    pub details: Vec<(String, String)>,
}

impl CallTarget {
    pub fn at(element: Target) -> Self {
        Self { origins: vec![element.origin.clone()], element: Some(element), ..Self::default() }
    }

    pub async fn locate(page: &mut Page, locator: &Locator) -> Result<Self, ToolError> {
        Ok(Self::at(locator.resolve(page).await?))
    }

    /// The control, and the site of the frame that holds it. Without one, the tab's site.
    pub async fn control_or_tab(page: &mut Page, reference: Option<&Ref>) -> Result<Self, ToolError> {
        match reference {
            Some(reference) => Ok(Self::at(page.resolve(reference).await?)),
            None => Self::current_tab(page).await,
        }
    }

    /// The element at a point of the top frame. Without one, the element that has the focus.
    pub async fn point_or_focus(page: &mut Page, at: Option<Point>) -> Result<Self, ToolError> {
        let (origin, element) = HitElement::resolve(page, at).await?;
        Ok(Self { origins: vec![origin], element: Some(element), ..Self::default() })
    }

    pub fn for_destination(destination: Url) -> Self {
        Self { origins: vec![origin_of(&destination)], destination: Some(destination), ..Self::default() }
    }

    /// For a call that also works on a browser page, which is no site.
    pub async fn tab(page: &Page, tab: TabId) -> Result<Self, ToolError> {
        Ok(Self { origins: page.browser().tab(tab).await?.origin.into_iter().collect(), ..Self::default() })
    }

    pub async fn current_tab(page: &Page) -> Result<Self, ToolError> {
        let tab = page.browser().tab(page.tab()).await?;
        let origin = tab.origin.ok_or(PageError::Unreadable { url: tab.url })?;
        Ok(Self { origins: vec![origin], ..Self::default() })
    }

    /// What fetching them all would touch. Sites that need no question are left off, so that no card names them.
    pub fn fetching(page: &Page, plans: Vec<FetchPlan>) -> Self {
        let remote = || plans.iter().filter(|plan| !plan.is_local());
        let needs_judging = |plan: &&FetchPlan| plan.could_disclose() || !page.is_readable(&origin_of(&plan.url));
        let judged: Vec<_> = remote().filter(needs_judging).collect();
        let mut origins: Vec<_> = judged.iter().map(|plan| origin_of(&plan.url)).collect();
        let mut effects: Vec<_> = judged.iter().flat_map(|plan| plan.effects()).collect();
        effects.extend(judged.is_empty().then_some(Effect::Read));
        origins.sort();
        origins.dedup();
        effects.sort();
        effects.dedup();
        let written: Vec<_> = remote().filter(|plan| plan.could_disclose()).map(|plan| plan.url.as_str()).collect();
        let text = (!written.is_empty()).then(|| written.join("\n"));
        Self { origins, effects: Some(effects), text, plans, ..Self::default() }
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
        self.text.as_deref().zip(self.element.as_ref()).filter(|_| self.into_field)
    }

    /// The element to act on. `locator` finds it again if the page draws it anew.
    pub fn into_control(self, locator: Locator) -> Result<Control, ToolError> {
        Ok(Control::new(locator, self.element.ok_or(PageError::Stale)?))
    }

    /// For a call that fetches one address.
    pub fn into_plan(self) -> Result<FetchPlan, ToolError> {
        Ok(self.plans.into_iter().next().ok_or(PageError::Stale)?)
    }
}
