//! Which requests a run's site filter applies to: as a test for Firefox's listener, and as rules for Chrome.

use host::SiteFilter;
use protocol::ids::TabId;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use webext::requests::Request;

/// Matches link-local hosts. Chrome has made the host canonical by the time it applies this.
const LINK_LOCAL_URL: &str = r"^https?://([^/]*@)?(169\.254\.[0-9]|\[fe[89ab][0-9a-f]:|\[::ffff:a9fe:)";

/// A site filter, and the tabs that it covers. The user's own tabs are never covered.
#[derive(Clone, Default, PartialEq)]
pub struct BlockScope {
    pub filter: SiteFilter,
    pub tabs: BTreeSet<TabId>,
    /// The hosts of the run's pages. A popup's first request precedes the event for its tab, so it is recognised by its
    /// initiator.
    pub hosts: BTreeSet<String>,
    /// The user's tabs.
    pub other_tabs: BTreeSet<TabId>,
}

pub fn host_of(url: &str) -> Option<String> {
    url::Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?.host_str().map(str::to_owned)
}

impl BlockScope {
    pub fn blocks(&self, request: &Request) -> bool {
        let is_ours = self.tabs.contains(&request.tab_id);
        if request.kind != "main_frame" {
            return is_ours && self.filter.blocks(&request.url);
        }
        let from_our_site = request.initiator.as_deref().and_then(host_of).is_some_and(|it| self.hosts.contains(&it));
        (is_ours || (from_our_site && !self.other_tabs.contains(&request.tab_id))) && self.filter.forbids(&request.url)
    }

    /// The same as [`Self::blocks`], as conditions of Chrome's rules.
    pub fn conditions(&self) -> Vec<Value> {
        let SiteFilter { blocked, allowed } = &self.filter;
        let mut subresource_sites = vec![("regexFilter", json!(LINK_LOCAL_URL))];
        subresource_sites.extend((!blocked.is_empty()).then(|| ("requestDomains", json!(blocked))));
        let mut page_sites = subresource_sites.clone();
        page_sites.extend((!allowed.is_empty()).then(|| ("excludedRequestDomains", json!(allowed))));
        let subresources = json!({ "tabIds": self.tabs, "excludedResourceTypes": ["main_frame"] });
        let pages = json!({ "tabIds": self.tabs, "resourceTypes": ["main_frame"] });
        let outside: Vec<_> = self.other_tabs.union(&self.tabs).collect();
        let popups =
            json!({ "initiatorDomains": self.hosts, "excludedTabIds": outside, "resourceTypes": ["main_frame"] });
        let mut targets = vec![(subresources, &subresource_sites), (pages, &page_sites)];
        targets.extend((!self.hosts.is_empty()).then_some((popups, &page_sites)));
        let mut conditions = Vec::new();
        for (target, sites) in targets {
            for (key, value) in sites {
                let mut condition = target.clone();
                condition[*key] = value.clone();
                conditions.push(condition);
            }
        }
        conditions
    }
}
