//! The sites that are never touched, whatever is answered on a card, and those that the model may read.

use crate::address::site_of;
use crate::link_local::{host_of, is_link_local};
use protocol::ids::Origin;
use protocol::settings::Settings;
use std::collections::BTreeSet;
use url::Url;

/// Each entry is a host, and stands for its subdomains and all its ports too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SiteFilter {
    pub blocked: Vec<String>,
    /// If there are any, every other site is blocked.
    pub allowed: Vec<String>,
}

impl SiteFilter {
    pub fn of(settings: &Settings) -> Self {
        Self { blocked: settings.blocked_sites.clone(), allowed: settings.allowed_sites.clone() }
    }

    /// Whether the address may not be opened, read or acted on.
    pub fn forbids(&self, address: &str) -> bool {
        self.blocks(address) || !(self.allowed.is_empty() || lists(&self.allowed, address))
    }

    /// Whether not even a script or an image may be loaded from there. That includes link-local addresses, where
    /// cloud machines serve their credentials.
    pub fn blocks(&self, address: &str) -> bool {
        host_of(address).is_some_and(|host| is_link_local(&host)) || lists(&self.blocked, address)
    }

    /// The entry for what a person typed: `example.org`, `*.example.org` or a whole address.
    pub fn entry(typed: &str) -> Option<String> {
        let typed = typed.trim();
        let rest = typed.split_once("://").map_or(typed, |(_, rest)| rest).trim_start_matches("*.");
        let is_plain = |host: &String| host.chars().all(|it| it.is_ascii_alphanumeric() || "-._:[]".contains(it));
        host_of(&format!("http://{rest}")).filter(|host| !host.is_empty() && !host.starts_with('.') && is_plain(host))
    }

    /// The entry that blocks what a person typed. A pasted address stands for its whole site, as a bank's sign-in page
    /// is rarely on the host that has the accounts. A bare host stands for itself, without its `www.`.
    pub fn blocking_entry(typed: &str) -> Option<String> {
        let host = Self::entry(typed)?;
        let site = site_of(&Url::parse(&format!("http://{host}")).ok()?)?;
        if typed.contains('/') || host == site {
            return Some(site);
        }
        let is_www = |label: &str| label.trim_end_matches(|it: char| it.is_ascii_digit()) == "www";
        Some(host.split_once('.').filter(|(label, _)| is_www(label)).map_or(&*host, |(_, rest)| rest).to_owned())
    }
}

/// Whether the address is on one of these hosts, or on a subdomain of one.
pub fn lists(entries: &[String], address: &str) -> bool {
    let is_within =
        |host: &str, entry: &str| host.strip_suffix(entry).is_some_and(|it| it.is_empty() || it.ends_with('.'));
    host_of(address).is_some_and(|host| entries.iter().any(|entry| is_within(&host, entry)))
}

/// The sites whose pages may be shown to the model. By default, none.
#[derive(Clone, Debug, Default)]
pub struct ReadableSites {
    pub sites: BTreeSet<Origin>,
    /// The user has turned prompts off, so every site that the filter lets through may be read.
    pub all: bool,
    pub filter: SiteFilter,
}

impl ReadableSites {
    pub fn contains(&self, origin: &Origin) -> bool {
        (self.all || self.sites.contains(origin)) && !self.filter.forbids(&origin.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_covers_its_subdomains_and_nothing_that_merely_ends_alike() {
        let filter = SiteFilter { blocked: vec!["bank.test".into()], allowed: Vec::new() };
        for forbidden in ["https://bank.test", "http://www.BANK.test.:8080/x", "http://ada@bank.test"] {
            assert!(filter.forbids(forbidden), "{forbidden}");
        }
        for open in ["https://riverbank.test", "https://bank.test.example", "https://a.test/bank.test"] {
            assert!(!filter.forbids(open), "{open}");
        }
    }

    #[test]
    fn an_allow_list_forbids_the_rest_and_yields_to_a_block() {
        let filter = SiteFilter { blocked: vec!["pay.shop.test".into()], allowed: vec!["shop.test".into()] };
        let forbidden =
            ["https://www.shop.test", "https://pay.shop.test", "https://b.test"].map(|url| filter.forbids(url));
        assert_eq!(forbidden, [false, true, true]);
    }

    #[test]
    fn link_local_addresses_are_forbidden_however_they_are_written() {
        for host in ["169.254.7.7", "2851997447", "0xa9.0xfe.7.7", "[fe80::1]", "[::ffff:169.254.7.7]"] {
            assert!(SiteFilter::default().forbids(&format!("http://{host}/")), "{host}");
        }
        assert!(
            !SiteFilter::default().forbids("http://192.168.1.1/") && !SiteFilter::default().forbids("http://[::1]/")
        );
    }

    #[test]
    fn a_pasted_address_blocks_its_whole_site_and_a_bare_host_only_itself() {
        for (typed, entry) in [
            ("https://www.news.test/login", "news.test"),
            ("https://secure.bank.co.uk:8443/", "bank.co.uk"),
            ("m.news.test/today", "news.test"),
            ("https://ada.github.io/blog", "ada.github.io"),
            ("WWW.news.test", "news.test"),
            ("www2.eu.news.test", "eu.news.test"),
            ("mail.news.test", "mail.news.test"),
            ("wwwatch.news.test", "wwwatch.news.test"),
            ("www.co.uk", "www.co.uk"),
            ("http://10.0.0.7:8080/admin", "10.0.0.7"),
            ("http://[::1]/", "[::1]"),
            ("http://intranet/", "intranet"),
        ] {
            assert_eq!(SiteFilter::blocking_entry(typed).as_deref(), Some(entry), "{typed}");
        }
    }

    #[test]
    fn entries_are_read_as_people_write_them() {
        for typed in [" Bank.test ", "*.bank.test", "https://bank.test:8443/login", "bank.test."] {
            assert_eq!(SiteFilter::entry(typed).as_deref(), Some("bank.test"), "{typed}");
        }
        assert_eq!(["two words", "*", "ba*k.test", ""].map(SiteFilter::entry), [None, None, None, None]);
    }
}
