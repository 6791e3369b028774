//! Each row of the gate.

use crate::{ASK_MODE_REFUSAL, Authority, Call, Permissions, Verdict, judge, permissions};
use Effect::{Act, Api, Disclose, Fetch, Irreversible, Navigate, Read, Remember, Script, Secret, Upload};
use protocol::cards::Decision;
use protocol::cards::{Effect, Grants};
use protocol::ids::Origin;
use protocol::journal::Mode;
use protocol::settings::Settings;
use url::Url;

const HOME: &str = "https://shop.test";
const OTHER: &str = "https://shop.test:8443";

fn origins(origin: &str) -> Vec<Origin> {
    vec![Origin(origin.to_owned())]
}

/// A conversation that began at home, and has read the page there.
struct User {
    mode: Mode,
    permissions: Permissions,
    settings: Settings,
}

impl User {
    fn new(mode: Mode) -> Self {
        let mut permissions = Permissions::default();
        permissions.begin_run(origins(HOME).first());
        permissions.record_sources(&origins(HOME).into_iter().collect());
        Self { mode, permissions, settings: Settings::default() }
    }

    fn answers(&mut self, effects: &[Effect], origin: &str, decision: Decision) -> &mut Self {
        self.permissions.decide(effects, &origins(origin), decision);
        self
    }

    fn writes(&self, effects: &[Effect], url: &str, text: Option<&str>) -> Verdict {
        let url = Url::parse(url).unwrap();
        let origins = origins(&url.origin().ascii_serialization());
        let destination = effects.iter().any(|effect| matches!(effect, Navigate | Fetch)).then_some(&url);
        let (mode, permissions, settings) = (self.mode, &self.permissions, &self.settings);
        judge(
            Call { effects, origins: &origins, destination, text },
            Authority { mode, permissions, standing: &Grants::new(), settings },
        )
    }

    fn check(&self, effects: &[Effect], url: &str) -> Verdict {
        self.writes(effects, url, None)
    }

    fn refuses(&self, effects: &[Effect], url: &str) -> bool {
        matches!(self.check(effects, url), Verdict::Refuse(_))
    }
}

fn asks(effects: &[Effect]) -> Verdict {
    Verdict::Ask(effects.iter().copied().collect())
}

#[test]
fn reading_is_free_at_home_and_asked_for_elsewhere() {
    assert_eq!(User::new(Mode::Ask).check(&[Read], HOME), Verdict::Allow);
    assert_eq!(User::new(Mode::Ask).check(&[Read], OTHER), asks(&[Read]));
    assert_eq!(User::new(Mode::Act).check(&[Read], OTHER), asks(&[Read, Act]));
}

#[test]
fn ask_mode_refuses_changes_whatever_was_granted_or_switched_off() {
    let mut user = User::new(Mode::Ask);
    user.answers(&[Act], HOME, Decision::Task).settings.ask_before_acting = false;
    user.permissions.allow_api();
    for effect in [Act, Navigate, Api, Irreversible, Secret, Upload, Script] {
        assert_eq!(user.check(&[effect], HOME), Verdict::Refuse(ASK_MODE_REFUSAL.into()));
    }
}

#[test]
fn a_grant_covers_its_origin_until_the_next_task() {
    let mut user = User::new(Mode::Act);
    assert_eq!(user.check(&[Act], HOME), asks(&[Act]));
    assert_eq!(user.answers(&[Act], HOME, Decision::Task).check(&[Act], HOME), Verdict::Allow);
    assert_eq!(user.check(&[Act], OTHER), asks(&[Act]));
    user.permissions.begin_task();
    assert_eq!(user.check(&[Act], HOME), asks(&[Act]));
}

#[test]
fn permission_to_read_is_not_permission_to_act() {
    let mut user = User::new(Mode::Act);
    assert_eq!(user.answers(&[Read], OTHER, Decision::Task).check(&[Read], OTHER), Verdict::Allow);
    assert_eq!(user.check(&[Act], OTHER), asks(&[Act]));
}

#[test]
fn a_denial_stands_until_the_user_speaks_again() {
    let mut user = User::new(Mode::Act);
    assert!(user.answers(&[Act], HOME, Decision::Deny).refuses(&[Act], HOME));
    assert_eq!(user.check(&[Read], HOME), Verdict::Allow);
    user.permissions.record_user_message("go ahead after all");
    assert_eq!(user.check(&[Act], HOME), asks(&[Act]));
}

#[test]
fn a_denied_payment_leaves_the_site_to_be_asked_for() {
    let mut user = User::new(Mode::Act);
    assert!(user.answers(&[Act, Irreversible], HOME, Decision::Deny).refuses(&[Act, Irreversible], HOME));
    assert_eq!(user.check(&[Act], HOME), asks(&[Act]));
}

#[test]
fn what_cannot_be_undone_is_asked_each_time_whatever_was_answered() {
    for effect in [Irreversible, Secret, Upload, Script] {
        let mut user = User::new(Mode::Act);
        assert_eq!(user.check(&[Act, effect], HOME), asks(&[Act, effect]));
        assert_eq!(user.answers(&[Act, effect], HOME, Decision::Task).check(&[Act, effect], HOME), asks(&[effect]));
    }
}

#[test]
fn only_the_very_address_that_was_typed_opens_unasked() {
    let mut user = User::new(Mode::Act);
    user.permissions.record_user_message("Compare with news.test/today, please");
    assert_eq!(user.check(&[Navigate], "https://news.test/today"), Verdict::Allow);
    assert_eq!(user.check(&[Navigate], "https://news.test/"), asks(&[Navigate, Act]));
    for carrier in ["https://news.test/today?card=4111", "https://4111@news.test/", "https://news.test/#4111"] {
        assert_eq!(user.check(&[Navigate], carrier), asks(&[Navigate, Act, Disclose]), "{carrier}");
    }
}

#[test]
fn text_goes_to_another_site_only_if_the_user_wrote_it_or_allowed_it() {
    let mut user = User::new(Mode::Act);
    user.answers(&[Act], HOME, Decision::Task).answers(&[Act], OTHER, Decision::Task);
    user.permissions.record_user_message("Search for Blue  mugs, 蓝色杯子");
    assert_eq!(user.writes(&[Act], HOME, Some("anything")), Verdict::Allow);
    for own in ["blue mugs", "杯子"] {
        assert_eq!(user.writes(&[Act], OTHER, Some(own)), Verdict::Allow);
    }
    for written in ["4111", "u", "blue mugs 4111"] {
        assert_eq!(user.writes(&[Act], OTHER, Some(written)), asks(&[Disclose]));
    }
    assert_eq!(user.answers(&[Disclose], OTHER, Decision::Once).writes(&[Act], OTHER, Some("x")), asks(&[Disclose]));
    assert_eq!(user.answers(&[Disclose], OTHER, Decision::Task).writes(&[Act], OTHER, Some("x")), Verdict::Allow);
    // The card did not show this source.
    user.permissions.record_sources(&[Origin::profile()].into());
    assert_eq!(user.writes(&[Act], OTHER, Some("x")), asks(&[Disclose]));
    user.permissions.begin_task();
    assert_eq!(user.writes(&[Act], HOME, Some("x")), asks(&[Act, Disclose]));
}

#[test]
fn links_are_fetched_after_one_card_for_all_sites() {
    let mut user = User::new(Mode::Ask);
    assert_eq!(user.check(&[Fetch], "https://a.test/page"), asks(&[Fetch]));
    assert_eq!(user.answers(&[Fetch], "https://a.test", Decision::Task).check(&[Fetch], OTHER), Verdict::Allow);
    assert_eq!(user.check(&[Read], "https://a.test"), asks(&[Read]));
}

#[test]
fn an_api_is_refused_until_the_user_allows_it() {
    let mut user = User::new(Mode::Act);
    assert!(user.answers(&[Act], HOME, Decision::Task).refuses(&[Api], HOME));
    user.permissions.allow_api();
    assert_eq!([HOME, OTHER].map(|url| user.check(&[Api], url)), [Verdict::Allow, asks(&[Act])]);
}

#[test]
fn turning_prompts_off_lifts_the_questions_and_nothing_else() {
    let mut user = User::new(Mode::Act);
    user.settings =
        Settings { ask_before_acting: false, blocked_sites: vec!["bank.test".into()], ..Settings::default() };
    assert_eq!(user.writes(&[Act, Irreversible], OTHER, Some("4111")), Verdict::Allow);
    assert_eq!(user.check(&[Remember], HOME), asks(&[Remember]));
    assert!(user.refuses(&[Api], HOME) && user.refuses(&[Read], "https://www.bank.test"));
    for url in ["file:///notes", "javascript:alert(1)", "chrome://settings", "data:text/html,x", "http://169.254.7.7"] {
        assert!(user.refuses(&[Navigate], url), "{url}");
    }
}

#[test]
fn addresses_are_found_as_people_write_them() {
    let text = "See (http://127.0.0.1:81/a), [b](https://b.test/x). 打开https://c.test/y。 d.test! \
                    https://e.test/Rust_(language) but not ada@f.test, 3.14, e.g. or the end.Then";
    let found: Vec<_> = permissions::addresses(text).map(String::from).collect();
    let expected = ["http://127.0.0.1:81/a", "https://b.test/x", "https://c.test/y", "https://d.test/"];
    assert_eq!(found, [&expected[..], &["https://e.test/Rust_(language)"]].concat());
    let local: Vec<_> =
        permissions::addresses("Open localhost:3000/report and 127.0.0.1:8080, v1.2.3").map(String::from).collect();
    assert_eq!(local, ["http://localhost:3000/report", "http://127.0.0.1:8080/"]);
}
