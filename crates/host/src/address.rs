//! Reads an address as a model or a person writes it.

use crate::text::quote;
use protocol::ids::Origin;
use url::Url;

/// A text that ends in one of these names a file and not a host: `next.html`.
const EXTENSIONS: [&str; 12] = ["html", "htm", "php", "asp", "aspx", "jsp", "pdf", "json", "xml", "txt", "csv", "cgi"];

/// An `http:` or `https:` address. One without a scheme is a host if it looks like one, and else relative to `base`.
pub fn parse(text: &str, base: Option<&str>) -> Result<Url, String> {
    let text = text.trim().trim_matches(['<', '>', '"']);
    let invalid = || format!("{} is not an address. Give one such as https://example.org/page.", quote(text));
    let head = text.split(['/', '?', '#']).next().unwrap_or_default();
    let (host, port) = match head.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => (host.to_lowercase(), true),
        _ => (head.to_lowercase(), false),
    };
    let is_local = host == "localhost"
        || host.ends_with(".localhost")
        || host.starts_with('[')
        || host.parse::<std::net::Ipv4Addr>().is_ok();
    let is_named = host.rsplit_once('.').is_some_and(|(name, last)| {
        !name.is_empty() && last.starts_with(char::is_alphabetic) && !EXTENSIONS.contains(&last) && !host.contains(':')
    });
    let has_own_scheme = ["javascript", "data", "tel", "sms", "about"].contains(&host.as_str());
    let url = match Url::parse(text) {
        _ if text.is_empty() || (head.contains(' ') && !head.contains(':')) => return Err(invalid()),
        _ if is_named && !is_local => Url::parse(&format!("https://{text}")),
        _ if is_local || (port && !has_own_scheme && !host.contains(':')) => Url::parse(&format!("http://{text}")),
        Err(url::ParseError::RelativeUrlWithoutBase) => {
            let base = base.and_then(|base| Url::parse(base).ok()).filter(is_web).ok_or_else(invalid)?;
            base.join(text)
        }
        absolute => absolute,
    };
    match url.map_err(|_| invalid())? {
        url if is_web(&url) => Ok(url),
        url => Err(format!("Only http and https addresses can be opened, not {}:.", url.scheme())),
    }
}

fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

pub fn origin_of(url: &Url) -> Origin {
    Origin(url.origin().ascii_serialization())
}

/// The registrable domain by the public suffix list, as `shop.co.uk` for `www.shop.co.uk`. An IP address is its own site.
pub fn site_of(url: &Url) -> Option<String> {
    Some(match url.host()? {
        url::Host::Domain(domain) => {
            psl2::lookup(domain).and_then(|it| it.registrable_domain()).unwrap_or(domain).to_owned()
        }
        address => address.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BASE: Option<&str> = Some("https://shop.test/a/b.html?q=1");

    #[test]
    fn addresses_are_completed_as_a_person_means_them() {
        for (text, expected) in [
            (" <https://example.org/x> ", "https://example.org/x"),
            ("example.org/x?y=a b", "https://example.org/x?y=a%20b"),
            ("Example.org:8443", "https://example.org:8443/"),
            ("localhost:3000/app", "http://localhost:3000/app"),
            ("127.0.0.1:8080", "http://127.0.0.1:8080/"),
            ("[::1]:8080", "http://[::1]:8080/"),
            ("intranet:81/", "http://intranet:81/"),
            ("/cart", "https://shop.test/cart"),
            ("next.html", "https://shop.test/a/next.html"),
            ("../up", "https://shop.test/up"),
            ("docs/intro", "https://shop.test/a/docs/intro"),
            ("?q=2", "https://shop.test/a/b.html?q=2"),
            ("//other.test/", "https://other.test/"),
        ] {
            assert_eq!(parse(text, BASE).map(String::from).as_deref(), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_site_is_the_domain_under_a_public_suffix() {
        for (address, site) in [
            ("https://www.shop.co.uk/", "shop.co.uk"),
            ("https://api.eu.shop.test:8443/", "shop.test"),
            ("https://www.食狮.公司.cn/", "xn--85x722f.xn--55qx5d.cn"),
            ("https://ada.github.io/", "ada.github.io"),
            ("http://localhost:3000/", "localhost"),
            ("http://127.1.0.1/", "127.1.0.1"),
        ] {
            assert_eq!(site_of(&address.parse().unwrap()).as_deref(), Some(site), "{address}");
        }
    }

    #[test]
    fn other_schemes_are_refused_by_name() {
        for text in [
            "javascript:alert(1)",
            "javascript:1",
            "JavaScript:a.b",
            "file:///x",
            "data:text/html,a",
            "about:config",
            "chrome://settings",
            "view-source:https://a.test",
            "mailto:a@b.org",
        ] {
            assert!(parse(text, BASE).unwrap_err().starts_with("Only http and https"), "{text}");
        }
    }

    #[test]
    fn what_is_no_address_is_refused() {
        for (text, base) in [("", BASE), ("cheap flights", BASE), ("http://", BASE), ("/cart", Some("about:newtab"))] {
            assert!(parse(text, base).unwrap_err().contains("is not an address"), "{text}");
        }
    }
}
