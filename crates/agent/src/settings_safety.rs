//! Keeps an imported file from loosening the settings that protect the user.

use host::SiteFilter;
use protocol::port::ImportedSettings;
use protocol::settings::Settings;
use words::t;

/// The file's settings, with the stored value wherever that is the stricter one.
pub fn keep_stricter(as_written: Settings, stored: &Settings) -> ImportedSettings {
    let (mut settings, mut kept) = (as_written.clone(), Vec::new());
    for (switch, was, strict, label) in [
        (&mut settings.ask_before_acting, stored.ask_before_acting, true, t!("ask-first")),
        (&mut settings.local_only, stored.local_only, true, t!("local-only")),
        (&mut settings.stop_when_panel_closes, stored.stop_when_panel_closes, true, t!("stop-on-close")),
        (&mut settings.plan_before_act, stored.plan_before_act, true, t!("plan-first")),
        (&mut settings.use_profile, stored.use_profile, false, t!("profile-use")),
        (&mut settings.decline_cookie_banners, stored.decline_cookie_banners, false, t!("decline-cookies")),
    ] {
        if was == strict && *switch != strict {
            *switch = strict;
            kept.push(label);
        }
    }
    if settings.step_limit > stored.step_limit {
        settings.step_limit = stored.step_limit;
        kept.push(t!("step-limit"));
    }
    if stored.spending_cap_usd.is_some_and(|was| settings.spending_cap_usd.is_none_or(|cap| cap > was)) {
        settings.spending_cap_usd = stored.spending_cap_usd;
        kept.push(t!("spending-cap"));
    }

    let blocked: Vec<_> = settings.blocked_sites.iter().filter_map(|it| SiteFilter::blocking_entry(it)).collect();
    let unblocked: Vec<_> = stored.blocked_sites.iter().filter(|host| !covers(&blocked, host)).cloned().collect();
    if !unblocked.is_empty() {
        settings.blocked_sites.extend(unblocked);
        kept.push(t!("blocked-sites"));
    }
    let is_within = |typed: &String| SiteFilter::entry(typed).is_some_and(|host| covers(&stored.allowed_sites, &host));
    let only_narrows = !settings.allowed_sites.is_empty() && settings.allowed_sites.iter().all(is_within);
    if !stored.allowed_sites.is_empty() && !only_narrows {
        settings.allowed_sites.clone_from(&stored.allowed_sites);
        kept.push(t!("only-sites"));
    }
    ImportedSettings { settings, kept, as_written }
}

fn covers(entries: &[String], host: &str) -> bool {
    host::lists(entries, &format!("http://{host}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(hosts: &[&str]) -> Vec<String> {
        hosts.iter().map(|host| (*host).to_owned()).collect()
    }

    fn strict() -> Settings {
        Settings {
            local_only: true,
            stop_when_panel_closes: true,
            plan_before_act: true,
            decline_cookie_banners: false,
            step_limit: 20,
            spending_cap_usd: Some(1.0),
            blocked_sites: list(&["bank.test"]),
            allowed_sites: list(&["shop.test"]),
            ..Settings::default()
        }
    }

    fn loose() -> Settings {
        Settings { ask_before_acting: false, use_profile: true, spending_cap_usd: None, ..Settings::default() }
    }

    #[test]
    fn a_file_loosens_nothing_and_each_setting_that_was_kept_is_named() {
        let file = Settings { verbose: true, ..loose() };
        let imported = keep_stricter(file.clone(), &strict());
        assert_eq!((imported.settings, imported.as_written), (Settings { verbose: true, ..strict() }, file));
        assert_eq!(imported.kept.len(), 10);
    }

    #[test]
    fn a_file_may_tighten_everything() {
        let imported = keep_stricter(strict(), &loose());
        assert_eq!((imported.settings, imported.kept), (strict(), Vec::new()));
    }

    #[test]
    fn block_lists_are_joined_and_an_allow_list_can_only_narrow() {
        let lists = |blocked: &[&str], allowed: &[&str]| {
            let file = Settings { blocked_sites: list(blocked), allowed_sites: list(allowed), ..strict() };
            let ImportedSettings { settings, kept, .. } = keep_stricter(file, &strict());
            (settings.blocked_sites.join(" "), settings.allowed_sites.join(" "), kept.len())
        };
        assert_eq!(lists(&["www.bank.test"], &["eu.shop.test"]), ("www.bank.test".into(), "eu.shop.test".into(), 0));
        assert_eq!(
            lists(&["pay.bank.test"], &["shop.test", "other.test"]),
            ("pay.bank.test bank.test".into(), "shop.test".into(), 2)
        );
    }
}
