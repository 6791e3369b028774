//! Has the browser refuse barred sites in the run's tabs, where the gate cannot see them coming: behind a link, a
//! redirect or a popup.

use super::Run;
use agent::Fence;
use protocol::ids::TabId;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use webext::requests::{self, Request};
use webext::{Error, Listener, own_origin, rules, tabs};

const RULES_PER_RUN: u64 = 8;
/// Chrome has made the host canonical by the time it is matched.
const LINK_LOCAL: &str = r"^https?://([^/]*@)?(169\.254\.[0-9]|\[fe[89ab][0-9a-f]:|\[::ffff:a9fe:)";

/// Where a fence stands. The user's own tabs are outside it.
#[derive(Clone, Default, PartialEq)]
struct Ground {
    fence: Fence,
    tabs: BTreeSet<TabId>,
    /// A popup's first request comes before we hear of its tab, so it is known by who made it.
    hosts: BTreeSet<String>,
    other_tabs: BTreeSet<TabId>,
}

pub struct Raised {
    ground: Ground,
    _listener: Option<Listener>,
}

fn host_of(url: &str) -> Option<String> {
    url::Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?.host_str().map(str::to_owned)
}

impl Ground {
    fn refuses(&self, request: &Request) -> bool {
        let is_ours = self.tabs.contains(&request.tab_id);
        if request.kind != "main_frame" {
            return is_ours && self.fence.blocks(&request.url);
        }
        let from_our_site = request.initiator.as_deref().and_then(host_of).is_some_and(|it| self.hosts.contains(&it));
        (is_ours || (from_our_site && !self.other_tabs.contains(&request.tab_id))) && self.fence.bars(&request.url)
    }

    /// The same as [`Self::refuses`], as conditions of Chrome's rules.
    fn conditions(&self) -> Vec<Value> {
        let Fence { blocked, allowed } = &self.fence;
        let mut blocks = vec![("regexFilter", json!(LINK_LOCAL))];
        blocks.extend((!blocked.is_empty()).then(|| ("requestDomains", json!(blocked))));
        let mut bars = blocks.clone();
        bars.extend((!allowed.is_empty()).then(|| ("excludedRequestDomains", json!(allowed))));
        let parts = json!({ "tabIds": self.tabs, "excludedResourceTypes": ["main_frame"] });
        let pages = json!({ "tabIds": self.tabs, "resourceTypes": ["main_frame"] });
        let outside: Vec<_> = self.other_tabs.union(&self.tabs).collect();
        let popups =
            json!({ "initiatorDomains": self.hosts, "excludedTabIds": outside, "resourceTypes": ["main_frame"] });
        let mut places = vec![(parts, &blocks), (pages, &bars)];
        places.extend((!self.hosts.is_empty()).then_some((popups, &bars)));
        let mut conditions = Vec::new();
        for (place, sites) in places {
            for (key, value) in sites {
                let mut condition = place.clone();
                condition[*key] = value.clone();
                conditions.push(condition);
            }
        }
        conditions
    }
}

impl Run {
    fn rule_ids(&self) -> Vec<u64> {
        let home = self.state(|state| state.tabs.first().map_or(0, |tab| tab.id.0.unsigned_abs()));
        let first = u64::from(home) % (own_origin::FIRST_RULE_ID / RULES_PER_RUN - 1) * RULES_PER_RUN + 1;
        (first..first + RULES_PER_RUN).collect()
    }

    /// Brings the fence up to date, before an action in `tab`.
    pub(super) async fn raise_fence(&self, tab: TabId) -> Result<(), Error> {
        let (frames, all) = futures::join!(super::frames::list(tab), tabs::all());
        let standing = self.state(|state| state.raised.as_ref().map(|raised| raised.ground.clone()));
        let mut ground = standing.clone().unwrap_or_default();
        self.state(|state| {
            (ground.fence, ground.tabs) = (state.fence.clone(), state.tabs.iter().map(|tab| tab.id).collect())
        });
        // A tab whose frames cannot be listed has none that could open a popup.
        ground.hosts.extend(frames.into_iter().flatten().filter_map(|frame| host_of(&frame.origin?.0)));
        ground.other_tabs = all?.into_iter().map(|tab| tab.id).filter(|id| !ground.tabs.contains(id)).collect();
        if standing.as_ref() == Some(&ground) {
            return Ok(());
        }
        let listener = if rules::exist() {
            let ids = self.rule_ids();
            let rule = |(id, condition)| json!({ "id": id, "action": { "type": "block" }, "condition": condition });
            rules::replace(&ids, &ids.iter().zip(ground.conditions()).map(rule).collect::<Vec<_>>()).await?;
            None
        } else {
            let ground = ground.clone();
            Some(requests::refuse(move |request| ground.refuses(&request))?)
        };
        self.state(|state| state.raised = Some(Raised { ground, _listener: listener }));
        Ok(())
    }

    pub(super) async fn lower_fence(&self) {
        self.state(|state| state.raised = None);
        // A run that was stopped may have added rules without living to note it.
        if rules::exist()
            && let Err(error) = rules::replace(&self.rule_ids(), &[]).await
        {
            crate::report("could not lift a run's blocks", error);
        }
    }
}

/// Takes down what the runs of an earlier worker left standing.
pub async fn clear_fences() -> Result<(), Error> {
    if !rules::exist() {
        return Ok(());
    }
    let mut ids = rules::ids().await?;
    ids.retain(|id| *id < own_origin::FIRST_RULE_ID);
    rules::replace(&ids, &[]).await
}
