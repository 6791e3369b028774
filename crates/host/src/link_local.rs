//! Link-local addresses, where cloud machines serve their credentials, and the names that turn out to lead to one.

use crate::tabs::{FrameInfo, TabInfo};
use protocol::ids::Origin;
use std::collections::BTreeSet;
use std::net::IpAddr;
use url::Url;

/// For a model.
pub const LINK_LOCAL_REFUSAL: &str =
    "Refused: that name leads to a link-local address. Do not try another way; say what is left undone.";

/// For an IP address as a URL or a browser writes it, with or without brackets and a zone. A name is not one.
pub fn is_link_local(address: &str) -> bool {
    let bare = address.trim_matches(['[', ']']).split('%').next().unwrap_or_default();
    match bare.parse() {
        Ok(IpAddr::V4(ip)) => ip.is_link_local(),
        Ok(IpAddr::V6(ip)) => ip.is_unicast_link_local() || ip.to_ipv4().is_some_and(|ip| ip.is_link_local()),
        Err(_) => false,
    }
}

/// The hosts that have served a page or a frame from a link-local address. A later answer from elsewhere does not
/// clear one, as the first document may still be open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LinkLocalHosts(pub BTreeSet<String>);

impl LinkLocalHosts {
    /// Takes in the address that the browser reports for a document. Returns whether that adds a host.
    pub fn note(&mut self, url: &str, server_address: &str) -> bool {
        is_link_local(server_address) && host_of(url).is_some_and(|host| self.0.insert(host))
    }

    pub fn contains(&self, url: &str) -> bool {
        !self.0.is_empty() && host_of(url).is_some_and(|host| self.0.contains(&host))
    }

    /// A frame with no origin is neither read nor operated, and is covered in screenshots.
    pub fn withhold_frame(&self, frame: FrameInfo) -> FrameInfo {
        FrameInfo { origin: frame.origin.filter(|origin| !self.contains(&origin.0)), ..frame }
    }

    /// The same for a tab, whose title is part of the answer too.
    pub fn withhold_tab(&self, tab: TabInfo) -> TabInfo {
        match &tab.origin {
            Some(Origin(origin)) if self.contains(origin) => TabInfo { origin: None, title: String::new(), ..tab },
            _ => tab,
        }
    }
}

pub(crate) fn host_of(address: &str) -> Option<String> {
    Some(Url::parse(address).ok()?.host_str()?.trim_end_matches('.').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use protocol::ids::{FrameId, TabId};

    #[test]
    fn an_address_is_judged_however_a_browser_reports_it() {
        for address in ["169.254.7.7", "fe80::1", "FE80::1%eth0", "[febf::2]", "::ffff:169.254.7.7", "::ffff:a9fe:707"]
        {
            assert!(is_link_local(address), "{address}");
        }
        for address in ["169.253.7.7", "127.0.0.1", "192.168.1.1", "::1", "fec0::1", "", "169.254.7.7.example"] {
            assert!(!is_link_local(address), "{address}");
        }
    }

    #[test]
    fn what_a_host_served_from_one_is_withheld_even_if_it_then_answers_from_elsewhere() {
        let mut hosts = LinkLocalHosts::default();
        let answers = [("shop.test", "203.0.113.5"), ("trap.test.", "169.254.7.7"), ("trap.test", "203.0.113.5")];
        assert_eq!(answers.map(|(host, ip)| hosts.note(&format!("http://{host}/keys"), ip)), [false, true, false]);

        let origin = |host: &str| Some(Origin(format!("http://{host}")));
        // Such a frame has its parent's origin.
        let frame = |host| FrameInfo { id: FrameId(3), parent: None, url: "about:blank".into(), origin: origin(host) };
        assert_eq!(hosts.withhold_frame(frame("trap.test:81")).origin, None);
        assert_eq!(hosts.withhold_frame(frame("shop.test")), frame("shop.test"));
        let tab = |host| TabInfo { id: TabId(1), url: String::new(), title: "Keys".into(), origin: origin(host) };
        assert_eq!(hosts.withhold_tab(tab("trap.test")), TabInfo { origin: None, title: String::new(), ..tab("") });
        assert_eq!(hosts.withhold_tab(tab("shop.test")), tab("shop.test"));
    }
}
