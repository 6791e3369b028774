//! Watches what follows from an action, to tell when the page has settled.

use super::{aside, changes, dialogs, downloads, drawing, hover, mouse, page_hooks, upload};
use crate::js::{self, Listener, Phase};
use crate::{document, page_hide, tree};
use protocol::act::{PageActivity, PollActivity, TabSource, WantedTab, WatchAction};
use protocol::page::ContentError;
use std::cell::{Cell, RefCell};
use web_sys::{Element, Event};

thread_local! {
    /// Empty while nothing is watched.
    static LISTENERS: RefCell<Vec<Listener>> = const { RefCell::new(Vec::new()) };
    static CATCH_LINKS: Cell<bool> = const { Cell::new(false) };
    /// What the page has asked for since the action began.
    static SEEN: RefCell<PageActivity> = RefCell::default();
    /// Until when a click or a new window is attributed to the agent, rather than to the user.
    static ACTING_UNTIL_MS: Cell<f64> = const { Cell::new(0.0) };
}

/// An action begins. Returns whether the page hooks are in place.
pub fn begin(watch: WatchAction) -> Result<bool, ContentError> {
    dialogs::intercept_for_tab(watch.hold_dialogs);
    CATCH_LINKS.set(watch.catch_links);
    upload::reset();
    aside::SENT_FORM.take();
    SEEN.take();
    changes::take_has_changed();
    ACTING_UNTIL_MS.set(f64::INFINITY);
    if LISTENERS.with_borrow(Vec::is_empty) {
        LISTENERS.set(listen());
        changes::start();
    }
    Ok(page_hooks::send("arm"))
}

fn listen() -> Vec<Listener> {
    vec![
        page_hooks::on("dialog", dialogs::on_dialog),
        page_hooks::on("open", |event| _ = request_tab(js::string(event, "detail"), TabSource::Window)),
        page_hooks::on("tab", |event| _ = request_tab(js::string(event, "detail"), TabSource::Unconfirmed)),
        page_hooks::on("opener", |event| intercept(event, |seen| seen.missed_opener = true)),
        page_hooks::on("print", |event| intercept(event, |seen| seen.wanted_print = true)),
        Listener::on_window("beforeprint", Phase::Capture, dialogs::on_before_print),
        page_hooks::on("picker", on_picker),
        page_hooks::on("saver", |event| intercept(event, |_| {})),
        page_hooks::on("saving", |event| intercept(event, |seen| seen.leaving = true)),
        page_hooks::on("download", on_download_link),
        page_hooks::on("window", on_window),
        page_hooks::on("setPointerCapture", mouse::set_capture),
        page_hooks::on("hasPointerCapture", mouse::has_capture),
        page_hooks::on("releasePointerCapture", mouse::release_capture),
        Listener::on_window("beforeunload", Phase::Capture, |_| SEEN.with_borrow_mut(|seen| seen.leaving = true)),
        page_hide::listen(),
        Listener::on_window("scroll", Phase::Capture, |_| changes::note_change()),
        Listener::on_window("click", Phase::Bubble, on_click),
        Listener::on_window("submit", Phase::Bubble, on_submit),
    ]
}

pub fn end() {
    page_hooks::send("release");
    changes::stop();
    LISTENERS.take();
}

/// Notes that the page wants a new tab, and returns whether it gets one. As with the browser's popup blocker, one
/// action allows one.
fn request_tab(url: String, source: TabSource) -> bool {
    let granted = js::now_ms() < ACTING_UNTIL_MS.replace(0.0);
    if granted {
        SEEN.with_borrow_mut(|seen| seen.wanted_tabs.push(WantedTab { url, source }));
    }
    granted
}

/// Takes over an event from the hooks and notes it, unless it follows from what the user did.
fn intercept(event: &Event, note: fn(&mut PageActivity)) {
    if js::now_ms() <= ACTING_UNTIL_MS.get() {
        event.prevent_default();
        SEEN.with_borrow_mut(note);
    }
}

/// Chrome's debugger can copy such a download as it is.
fn on_download_link(event: &Event) {
    if js::is_firefox() {
        intercept(event, |seen| seen.leaving = true);
    }
    if event.default_prevented() {
        downloads::load_in_frame(event);
    }
}

/// Has a new window wait for the debugger. A link that is caught here opens none, and Firefox has no debugger.
fn on_window(event: &Event) {
    let is_caught = CATCH_LINKS.get() && js::string(event, "detail") == "link";
    if !is_caught && !js::is_firefox() {
        intercept(event, |_| {});
    }
}

/// A form's navigation is queued, and a busy browser may begin it after the page has seemed quiet.
fn on_submit(event: &Event) {
    let form = js::non_null::<Element>(js::get(event, "target"));
    let leaves = form
        .as_ref()
        .is_some_and(|form| tree::matches(form, "form:not([method=dialog i]):is(:not([target]),[target=_self])"));
    if leaves && event.is_trusted() && !event.default_prevented() {
        SEEN.with_borrow_mut(|seen| seen.leaving = true);
        let is_loaded = js::string(&document::get(), "readyState") == "complete";
        aside::SENT_FORM.set(form.filter(|_| is_loaded && js::truthy(event, "submitter")));
    }
}

/// Keeps the system's file picker from opening, and notes the input that it would have filled.
fn on_picker(event: &Event) {
    let target = js::items::<Element>(event.composed_path().into()).next();
    if let Some(target) = target.filter(|_| js::now_ms() <= ACTING_UNTIL_MS.get()) {
        event.prevent_default();
        upload::choose_input(&target);
        SEEN.with_borrow_mut(|seen| seen.wanted_file = true);
    }
}

/// Intercepts the default actions that would reach beyond the tab: file pickers, downloads and new tabs.
fn on_click(event: &Event) {
    let Some(target) = js::items::<Element>(event.composed_path().into()).next() else { return };
    if event.default_prevented() || js::now_ms() > ACTING_UNTIL_MS.get() {
        return;
    }
    if tree::matches(&target, "input[type=file]") {
        on_picker(event);
    } else if let Some(link) = tree::closest(&target, "a[href],area[href]") {
        let url = js::string(&link, "href");
        let base = tree::query_all(&document::get(), "base[target]").next();
        let window = link.get_attribute("target").or_else(|| base?.get_attribute("target")).unwrap_or_default();
        if link.has_attribute("download") {
            SEEN.with_borrow_mut(|seen| seen.leaving = true);
        } else if CATCH_LINKS.get()
            && window == "_blank"
            && url.starts_with("http")
            && request_tab(url, TabSource::Link)
        {
            event.prevent_default();
        }
    }
}

pub fn poll(_: PollActivity) -> Result<PageActivity, ContentError> {
    /// A page may still act on a click this long after the last poll.
    const ATTRIBUTION_WINDOW_MS: f64 = 1_000.0;
    if ACTING_UNTIL_MS.get() > 0.0 {
        ACTING_UNTIL_MS.set(js::now_ms() + ATTRIBUTION_WINDOW_MS);
    }
    let document = document::get();
    let busy = dialogs::is_waiting() || page_hooks::send("pulse") || changes::awaits_animation();
    // The hooks may just have run overdue callbacks, whose changes the observer has not yet reported.
    changes::flush();
    let ready = js::string(&document, "readyState");
    let seen = SEEN.take();
    SEEN.with_borrow_mut(|kept| kept.leaving = seen.leaving);
    Ok(PageActivity {
        busy,
        parsing: ready == "loading",
        loading: ready == "interactive",
        quiet_ms: changes::quiet_ms() as u32,
        messages: crate::capture::messages::take(),
        changed: changes::take_has_changed(),
        hidden: document.hidden(),
        undrawn: document.hidden() && !drawing::take_was_drawn(),
        has_unread_styles: hover::has_unread_sheet(),
        ..seen
    })
}
