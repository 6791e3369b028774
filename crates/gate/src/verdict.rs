//! Judges one call: allow it, ask the user, or refuse.

use crate::permissions::Permissions;
use host::SiteFilter;
use protocol::cards::{Access, Effect, Grants};
use protocol::ids::Origin;
use protocol::journal::Mode;
use protocol::settings::Settings;
use std::collections::BTreeSet;
use url::Url;

/// A call, as far as the gate cares.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// Those that its tool declares, and those that were recognised in its target and arguments.
    pub effects: &'a [Effect],
    pub origins: &'a [Origin],
    pub destination: Option<&'a Url>,
    /// What the model wrote for the site to receive, apart from an address.
    pub text: Option<&'a str>,
}

/// All that the user has said about what may be done.
#[derive(Clone, Copy)]
pub struct Authority<'a> {
    pub mode: Mode,
    pub permissions: &'a Permissions,
    /// The sites that are always allowed.
    pub standing: &'a Grants,
    pub settings: &'a Settings,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Allow,
    /// For these effects, on the call's origins.
    Ask(BTreeSet<Effect>),
    /// With the reason, for the model.
    Refuse(String),
}

pub const ASK_MODE_REFUSAL: &str =
    "Refused: Ask mode only reads. Tell the user to switch to Act mode if they want the page changed.";
const API_REFUSAL: &str =
    "Refused: work through the page's own interface. Only the user can lift this, with /allow-api.";

pub fn judge(call: Call<'_>, authority: Authority<'_>) -> Verdict {
    if let Some(reason) = refusal(call, authority) {
        return Verdict::Refuse(reason);
    }
    let mut asked =
        if authority.settings.ask_before_acting { effects_to_ask_about(call, authority) } else { BTreeSet::new() };
    asked.extend(call.effects.iter().filter(|effect| matches!(effect, Effect::Remember | Effect::SignedIn)));
    if asked.is_empty() {
        Verdict::Allow
    } else if authority.permissions.has_denied(&asked, call.origins) {
        Verdict::Refuse(denial(call.origins))
    } else {
        Verdict::Ask(asked)
    }
}

/// Why the call is refused outright. No answer on a card lifts these, nor does turning prompts off.
fn refusal(call: Call<'_>, Authority { mode, permissions, settings, .. }: Authority<'_>) -> Option<String> {
    if mode == Mode::Ask && call.effects.iter().any(|effect| effect.changes_a_site()) {
        return Some(ASK_MODE_REFUSAL.to_owned());
    }
    if let Some(url) = call.destination.filter(|url| !matches!(url.scheme(), "http" | "https")) {
        return Some(format!("Refused: only http and https addresses are opened, not {}: ones.", url.scheme()));
    }
    let filter = SiteFilter::of(settings);
    if let Some(origin) = call.origins.iter().find(|origin| filter.forbids(&origin.0)) {
        return Some(format!("Refused: {origin} is blocked. Do not try another way; say what is left undone."));
    }
    (call.effects.contains(&Effect::Api) && !permissions.allows_api()).then(|| API_REFUSAL.to_owned())
}

fn effects_to_ask_about(
    call: Call<'_>,
    Authority { mode, permissions, standing, .. }: Authority<'_>,
) -> BTreeSet<Effect> {
    let is_typed = call.destination.is_some_and(|url| permissions.user_typed_url(url));
    let needs = |effect: &Effect| match effect {
        Effect::Read => Some(Access::Read),
        Effect::Navigate if is_typed => Some(Access::Read),
        effect => effect.changes_a_site().then_some(Access::Operate),
    };
    let needed = call.effects.iter().filter_map(needs).max();
    let effects = || call.effects.iter().copied();
    let mut asked: BTreeSet<_> = effects().filter(|effect| effect.is_asked_each_time()).collect();
    if call.text.is_some_and(|text| permissions.covers_secrets(text)) {
        asked.remove(&Effect::Secret);
    }
    if call.origins.iter().any(|origin| permissions.access(origin, standing) < needed) {
        asked.extend(effects().filter(|effect| effect.is_about_a_site()));
        // In Act mode one card covers reading a site and acting on it, so that a site costs one prompt.
        asked.extend((mode != Mode::Ask).then_some(Effect::Act));
    }
    let may_change = |origin| permissions.access(origin, standing) == Some(Access::Act);
    if call.effects.contains(&Effect::Change) && !call.origins.iter().all(may_change) {
        asked.insert(Effect::Change);
    }
    let is_link = call.effects.contains(&Effect::Fetch);
    if is_link && !is_typed && !permissions.may_fetch() {
        asked.insert(Effect::Fetch);
    }
    // A site's root address carries no data, so opening it needs nothing beyond the card for the site.
    let address = call.destination.filter(|url| !is_typed && !is_link && url.as_str() != site_root(url));
    let written = address.map(Url::as_str).into_iter().chain(call.text);
    if written.into_iter().any(|text| permissions.would_disclose(text, call.origins)) {
        asked.insert(Effect::Disclose);
    }
    asked
}

fn site_root(url: &Url) -> String {
    url.origin().ascii_serialization() + "/"
}

/// What the model reads when the user says no.
pub fn denial(origins: &[Origin]) -> String {
    let origins = origins.iter().map(|origin| origin.0.as_str()).collect::<Vec<_>>().join(", ");
    let place = if origins.is_empty() { origins } else { format!(" on {origins}") };
    format!("Denied: the user did not allow this{place}. Do not try another way; say what is left undone.")
}
