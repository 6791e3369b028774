//! Turns an async function into a test for each browser, and lends it a browser.

use crate::Test;
use crate::util::lock;
use anyhow::{Context, Result};
use protocol::settings::Language;
use runner::{Browser, Launch, Session, wait};
use std::fmt::Display;
use std::io::Write;
use std::sync::{LazyLock, Mutex, Once};
use std::time::Duration;
use tokio::runtime::Runtime;

/// What kind of browser a test needs.
#[expect(clippy::large_enum_variant, reason = "a test has one")]
pub enum Needs {
    /// One that other tests have used and will use.
    Shared,
    /// One of its own, for a test that changes the whole browser or needs launch options.
    Fresh(Launch),
}

/// Declares `NAME::chrome` and `NAME::firefox` for each `async fn NAME(t: &mut Test) -> Result<()>`.
///
/// `in_both!(fresh: NAME)` gives the test a browser of its own, and `in_both!(fresh(LAUNCH): NAME)` one with options.
#[macro_export]
macro_rules! in_both {
    ($($cases:tt)*) => { $crate::cases!([chrome Chrome, firefox Firefox] $($cases)*); };
}

/// Like [`in_both`], for what takes the same path in both browsers. Firefox repeats it only under `--slow` or a filter.
#[macro_export]
macro_rules! alike_in_both {
    ($($cases:tt)*) => {
        $crate::cases!([chrome Chrome, #[ignore = "repeated under --slow"] firefox Firefox] $($cases)*);
    };
}

/// Like [`in_both`], for what only Chrome has.
#[macro_export]
macro_rules! in_chrome {
    ($($cases:tt)*) => { $crate::cases!([chrome Chrome] $($cases)*); };
}

/// Like [`in_both`], for what only Firefox has.
#[macro_export]
macro_rules! in_firefox {
    ($($cases:tt)*) => { $crate::cases!([firefox Firefox] $($cases)*); };
}

/// Declares `translated::NAME`, which repeats a test of a screen in each other language, in a Chrome of its own.
#[macro_export]
macro_rules! translated {
    (fresh($launch:expr): $($name:ident),+ $(,)?) => {
        mod translated {
            use super::*;
            $(
                #[test]
                #[ignore = "repeated under --slow"]
                fn $name() -> Result<()> {
                    $crate::in_other_languages(|| $crate::run_case(Browser::Chrome, $crate::Needs::Fresh($launch), super::$name))
                }
            )+
        }
    };
    ($($name:ident),+ $(,)?) => {
        $crate::translated!(fresh(Default::default()): $($name),+);
    };
}

/// Runs `case` in each language but English. [`crate::Harness::configure`] has the extension speak it too.
pub fn in_other_languages(case: impl Fn() -> Result<()>) -> Result<()> {
    let outcome =
        Language::ALL.into_iter().filter(|language| *language != Language::English).try_for_each(|language| {
            words::set_language(language);
            case().with_context(|| format!("in {}", language.tag()))
        });
    words::set_language(Language::English);
    outcome
}

#[doc(hidden)]
#[macro_export]
macro_rules! cases {
    (@one [$($(#[$attribute:meta])* $test:ident $browser:ident),*] $needs:expr, $name:ident) => {
        mod $name {
            use super::*;
            $(
                #[test]
                $(#[$attribute])*
                fn $test() -> anyhow::Result<()> {
                    $crate::run_case(runner::Browser::$browser, $needs, $name)
                }
            )*
        }
    };
    ($browsers:tt fresh($launch:expr): $($name:ident),+ $(,)?) => {
        $($crate::cases!(@one $browsers $crate::Needs::Fresh($launch), $name);)+
    };
    ($browsers:tt fresh: $($name:ident),+ $(,)?) => {
        $($crate::cases!(@one $browsers $crate::Needs::Fresh(Default::default()), $name);)+
    };
    ($browsers:tt $($name:ident),+ $(,)?) => {
        $($crate::cases!(@one $browsers $crate::Needs::Shared, $name);)+
    };
}

/// One for all tests, because shared browsers outlive the test that started them.
pub fn runtime() -> Result<&'static Runtime> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(Runtime::new);
    RUNTIME.as_ref().map_err(|error| anyhow::anyhow!("cannot start tokio: {error}"))
}

/// Browsers between tests. Their watchdogs end them when the process exits.
static IDLE: Mutex<Vec<Session>> = Mutex::new(Vec::new());

/// Says why a test failed as it fails. The harness holds that back until all have run, which a log that is cut may lack.
pub fn run_case(browser: Browser, needs: Needs, case: impl AsyncFnOnce(&mut Test) -> Result<()>) -> Result<()> {
    static PANICS: Once = Once::new();
    PANICS.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            say_now(panic);
            usual(panic);
        }));
    });
    lend_browser(browser, needs, case).inspect_err(|error| say_now(format_args!("{error:#}")))
}

/// Unlike `eprintln`, this is not captured.
fn say_now(reason: impl Display) {
    // The harness still reports the failure if stderr is closed.
    writeln!(std::io::stderr(), "{}: {reason}", std::thread::current().name().unwrap_or("a test")).ok();
}

fn lend_browser(browser: Browser, needs: Needs, case: impl AsyncFnOnce(&mut Test) -> Result<()>) -> Result<()> {
    runtime()?.block_on(async {
        let mut test = match &needs {
            Needs::Fresh(launch) => Test::start(browser, launch).await?,
            Needs::Shared => match take_idle(browser) {
                Some(session) => Test::in_session(session).await?,
                None => Test::start(browser, &Launch::default()).await?,
            },
        };
        let limit = Duration::from_mins(if crate::slow() { 60 } else { 8 });
        let outcome = wait::within(limit, "the test to end", case(&mut test)).await;
        // A fault of the script is the cause of whatever failed after it. After a failure the browser is not reused.
        test.model.verify().and(outcome)?;
        if matches!(needs, Needs::Shared) {
            match test.into_clean_session().await {
                Ok(session) => lock(&IDLE).push(session),
                Err(error) => eprintln!("the browser is not reused: {error:#}"),
            }
        }
        Ok(())
    })
}

fn take_idle(browser: Browser) -> Option<Session> {
    let mut idle = lock(&IDLE);
    let index = idle.iter().position(|session| session.browser() == browser)?;
    Some(idle.remove(index))
}
