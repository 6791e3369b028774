//! Navigations, and the other things that pages ask of the browser.

use super::FakeBrowser;
use super::network::Cookies;
use super::tab::{Content, Frame, Tab, Task};
use crate::dom::forms::PageRequest;
use crate::dom::{Document, tree};
use crate::page::{Effect, Page};
use host::{Blob, Clock, Dialog, Download, DownloadCopy, Request, RequestKind, TabEvent};
use protocol::ids::{DocumentId, FrameId};
use protocol::input::Point;
use serde_json::json;
use std::rc::Rc;
use std::time::Duration;
use tokio::task::spawn_local;
use url::{Position, Url};

/// In place of an error code, for a page that the site filter kept out.
const FILTERED: &str = "filtered";
/// In place of an error code, for a request that the gate did not let through.
const REFUSED: &str = "refused";
const MAX_REDIRECTS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    TopDocument,
    /// A frame's document, a script or a download.
    Resource,
    ScriptRequest,
}

/// A whole response, at the end of any redirects.
struct Loaded {
    url: Url,
    status: u16,
    media_type: String,
    disposition: String,
    bytes: Vec<u8>,
}

impl Loaded {
    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into()
    }

    /// The markup that a browser shows for it. `None` for a file that it saves instead.
    fn markup(&self) -> Option<String> {
        match self.media_type.as_str() {
            _ if self.disposition.starts_with("attachment") => None,
            "text/html" => Some(self.text()),
            "text/plain" | "application/json" => {
                Some(format!("<pre>{}", self.text().replace('&', "&amp;").replace('<', "&lt;")))
            }
            other => (other == "application/pdf" || other.starts_with("image/")).then(String::new),
        }
    }

    /// `suggested` is a link's `download` attribute.
    fn file_name(&self, suggested: &str) -> String {
        let stated = self.disposition.split_once("filename=").map_or("", |(_, name)| name.trim_matches('"'));
        let in_path = self.url.path().rsplit('/').next().unwrap_or_default();
        [stated, suggested, in_path].into_iter().find(|name| !name.is_empty()).unwrap_or("download").to_owned()
    }
}

/// Keeps a request listed as unanswered, until it ends or is aborted.
struct Listed<'a>(&'a Tab, u32);

impl Drop for Listed<'_> {
    fn drop(&mut self) {
        self.0.requests.borrow_mut().remove(&self.1);
        self.end(Err("net::ERR_ABORTED"));
    }
}

impl Listed<'_> {
    fn end(&self, outcome: Result<u16, &str>) {
        self.0.run().into_iter().for_each(|run| run.sent.borrow_mut().end(&self.1.to_string(), outcome));
    }
}

fn is_same_document(a: &Url, b: &Url) -> bool {
    a[..Position::AfterQuery] == b[..Position::AfterQuery]
}

impl FakeBrowser {
    /// Lets `work` use a page, then does what the page has asked for meanwhile.
    pub(super) fn in_page<T>(
        self: &Rc<Self>,
        tab: &Rc<Tab>,
        frame: FrameId,
        page: &Rc<Page>,
        work: impl FnOnce(&Page) -> T,
    ) -> T {
        let result = work(page);
        for effect in page.take_effects() {
            self.apply(tab, frame, page, effect);
        }
        result
    }

    fn apply(self: &Rc<Self>, tab: &Rc<Tab>, frame: FrameId, page: &Rc<Page>, effect: Effect) {
        let (this, tab, page) = (self.clone(), tab.clone(), page.clone());
        match effect {
            Effect::Navigate { request, target } => self.navigate_target(&tab, frame, request, &target),
            Effect::PushState(url) => tab.history.borrow_mut().push(url),
            Effect::Download { url, name } => drop(spawn_local(async move {
                if let Ok(loaded) = this.request(&tab, frame, PageRequest::get(url), Purpose::Resource).await {
                    this.download(&tab, loaded, &name);
                }
            })),
            Effect::Fetch { id, request } => drop(spawn_local(async move {
                let loaded = this.request(&tab, frame, request, Purpose::ScriptRequest).await.ok();
                let outcome = json!([id, loaded.as_ref().map(|it| it.status), loaded.as_ref().map(Loaded::text)]);
                if tab.shows(frame, &page) {
                    this.in_page(&tab, frame, &page, |page| page.call_driver("answerFetch", outcome));
                }
            })),
            Effect::Timer { id, ms } => drop(spawn_local(async move {
                tokio::time::sleep(Duration::from_millis(ms)).await;
                if tab.shows(frame, &page) {
                    this.in_page(&tab, frame, &page, |page| page.call_driver("ringTimer", json!([id])));
                }
            })),
            Effect::Dialog { kind, message, default } => {
                tab.dialog.replace(Some((frame, Dialog { kind, message, default, origin: tab.address_of(frame).1 })));
            }
            Effect::Fault(text) => self.faults.borrow_mut().push(text),
        }
    }

    fn navigate_target(self: &Rc<Self>, tab: &Rc<Tab>, from: FrameId, request: PageRequest, target: &str) {
        let frame = match target {
            "" | "_self" => Some(from),
            "_top" => Some(FrameId::TOP),
            name => tab.frames.borrow().iter().find(|(_, frame)| frame.name == name).map(|(id, _)| *id),
        };
        if let Some(frame) = frame {
            return self.navigate(tab, frame, request);
        }
        let popup = self.create_tab();
        if let Some(run) = tab.run() {
            run.adopt(popup.id, Some(tab.id));
            popup.run.replace(Rc::downgrade(&run));
            self.guard(&popup, &run);
        }
        tab.report(TabEvent::TabOpened(popup.id));
        self.navigate(&popup, FrameId::TOP, request);
    }

    pub(super) fn navigate(self: &Rc<Self>, tab: &Rc<Tab>, frame: FrameId, request: PageRequest) {
        let is_to_fragment = request.method == "GET" && request.url.fragment().is_some();
        if !(is_to_fragment && self.move_within_document(tab, frame, &request.url)) {
            self.start_loading(tab, frame, request);
        }
    }

    /// Shows an entry of the history.
    pub(super) fn traverse(self: &Rc<Self>, tab: &Rc<Tab>, url: Url) {
        if !self.move_within_document(tab, FrameId::TOP, &url) {
            self.start_loading(tab, FrameId::TOP, PageRequest::get(url));
        }
    }

    /// `false` if the address is another document's.
    fn move_within_document(self: &Rc<Self>, tab: &Rc<Tab>, frame: FrameId, url: &Url) -> bool {
        let Some(page) = tab.page(frame).ok().filter(|page| is_same_document(&page.document.url.borrow(), url)) else {
            return false;
        };
        page.document.url.replace(url.clone());
        if frame == FrameId::TOP {
            tab.history.borrow_mut().push(url.clone());
            tab.activity.borrow_mut().navigated = true;
        }
        self.in_page(tab, frame, &page, |page| ["popstate", "hashchange"].map(|kind| page.fire_at_window(kind)));
        true
    }

    fn start_loading(self: &Rc<Self>, tab: &Rc<Tab>, frame: FrameId, request: PageRequest) {
        let (this, loading_tab) = (self.clone(), tab.clone());
        self.replace_loading(tab, frame, async move {
            let tab = loading_tab;
            if request.url.as_str() == "about:blank" {
                return this.commit(&tab, frame, Content::Blank);
            }
            let purpose = if frame == FrameId::TOP { Purpose::TopDocument } else { Purpose::Resource };
            match this.request(&tab, frame, request, purpose).await {
                Err(None) => tab.activity.borrow_mut().navigated = true,
                Err(Some(url)) => this.commit(&tab, frame, Content::Failed(url)),
                Ok(loaded) if loaded.status == 204 => tab.activity.borrow_mut().navigated = true,
                Ok(loaded) => match loaded.markup() {
                    Some(html) => this.show(&tab, frame, loaded.url, &loaded.media_type, &html).await,
                    None => this.download(&tab, loaded, ""),
                },
            }
        });
    }

    /// A frame's earlier navigation is given up.
    fn replace_loading(&self, tab: &Tab, frame: FrameId, load: impl Future<Output = ()> + 'static) {
        if let Some(frame) = tab.frames.borrow_mut().get_mut(&frame) {
            frame.loading = Some(Task(spawn_local(load)));
        }
    }

    fn commit(&self, tab: &Tab, frame: FrameId, content: Content) {
        tab.remove_frames_within(frame);
        let mut frames = tab.frames.borrow_mut();
        let Some(shown) = frames.get_mut(&frame) else { return };
        shown.content = content;
        if frame == FrameId::TOP {
            shown.url().into_iter().for_each(|url| tab.history.borrow_mut().push(url));
            tab.dialog.take();
            tab.guard.borrow_mut().take_if(|guard| guard.owner != host::TabOwner::Run);
            let mut activity = tab.activity.borrow_mut();
            (activity.navigated, activity.documents) = (true, activity.documents + 1);
        }
    }

    /// Scripts run once the whole document is parsed, and only the frames that it has by then are loaded.
    async fn show(self: &Rc<Self>, tab: &Rc<Tab>, frame: FrameId, url: Url, media_type: &str, html: &str) {
        let id = DocumentId(self.new_id().to_string());
        let page = Rc::new(Page::new(Document::parse(id, url, media_type, html, self.viewport_of(tab, frame))));
        self.commit(tab, frame, Content::Page(page.clone()));
        let document = &*page.document;
        for script in tree::select(document.root(), "script:is(:not([type]), [type$=javascript])") {
            let source = match script.attr("src").and_then(|src| document.resolve(&src)) {
                Some(url) => {
                    self.request(tab, frame, PageRequest::get(url), Purpose::Resource).await.ok().map(|it| it.text())
                }
                None => Some(script.text().to_string()),
            };
            if let Some(source) = source {
                self.in_page(tab, frame, &page, |page| page.run_script(&source));
            }
        }
        for element in tree::select(document.root(), "iframe") {
            let inner = FrameId(self.new_id().into());
            let (owner, name) = (Some((frame, document.id_of(element))), tree::attribute(element, "name"));
            tab.frames.borrow_mut().insert(inner, Frame { owner, name, ..Frame::default() });
            match element.attr("src").and_then(|src| document.resolve(&src)) {
                Some(url) if !element.has_attr("srcdoc") => self.start_loading(tab, inner, PageRequest::get(url)),
                _ => self.show_srcdoc(tab, inner, document.url.borrow().clone(), tree::attribute(element, "srcdoc")),
            }
        }
        self.in_page(tab, frame, &page, |page| page.fire_at_window("load"));
    }

    fn show_srcdoc(self: &Rc<Self>, tab: &Rc<Tab>, frame: FrameId, parent_url: Url, html: String) {
        let (this, shown_in) = (self.clone(), tab.clone());
        let show: futures::future::LocalBoxFuture<()> =
            Box::pin(async move { this.show(&shown_in, frame, parent_url, "text/html", &html).await });
        self.replace_loading(tab, frame, show);
    }

    fn viewport_of(&self, tab: &Tab, frame: FrameId) -> Point {
        let owner = tab.frames.borrow().get(&frame).and_then(|frame| frame.owner);
        let rect = owner.and_then(|(parent, node)| {
            let page = tab.page(parent).ok()?;
            page.document.rect(page.document.node(node)?)
        });
        rect.map_or(self.window_size.get(), |rect| Point(rect.width(), rect.height()))
    }

    fn download(&self, tab: &Tab, loaded: Loaded, suggested_name: &str) {
        let name = self.save_download(&loaded.file_name(suggested_name), loaded.bytes.clone());
        tab.activity.borrow_mut().navigated = true;
        let (from, url) = (Some(host::origin_of(&loaded.url)), Some(loaded.url.into()));
        let copy = DownloadCopy::new(async move {
            host::check_download_size(loaded.bytes.len() as u64)?;
            Ok(Blob { media_type: loaded.media_type, bytes: loaded.bytes })
        });
        tab.report(TabEvent::Download(Download { name, from, url, copy }));
    }

    /// Makes a request for a frame, and tells the tab's run how it went. Fails with the address that gave no answer,
    /// or with `None` if the gate refused it.
    async fn request(
        &self,
        tab: &Tab,
        frame: FrameId,
        mut request: PageRequest,
        purpose: Purpose,
    ) -> Result<Loaded, Option<Url>> {
        let (is_page, initiator) = (purpose == Purpose::TopDocument, tab.address_of(frame).1);
        let describe = |request: &PageRequest| Request {
            method: request.method.clone(),
            url: request.url.to_string(),
            is_page,
            initiator: initiator.clone(),
        };
        let listed = Listed(tab, self.new_id());
        tab.requests.borrow_mut().insert(listed.1, (describe(&request), true));
        let on_hop = |request: &PageRequest| {
            let (id, now_ms) = (listed.1.to_string(), self.clock.now_ms());
            tab.run().into_iter().for_each(|run| run.sent.borrow_mut().begin(&id, &describe(request), now_ms));
        };
        let outcome = self.follow_redirects(tab, frame, &mut request, purpose, &on_hop).await;
        listed.end(match &outcome {
            Ok(loaded) => Ok(loaded.status),
            Err(REFUSED | FILTERED) => Err("net::ERR_BLOCKED_BY_CLIENT"),
            Err(code) => Err(code),
        });

        let is_recent = tab.requests.borrow().get(&listed.1).is_some_and(|(_, is_recent)| *is_recent);
        tab.activity.borrow_mut().ended += u32::from(is_recent);
        match &outcome {
            Err(REFUSED) => return Err(None),
            Err(FILTERED) => tab.report(TabEvent::Blocked(describe(&request))),
            Err(reason) => tab.report(TabEvent::NetworkError(describe(&request), (*reason).to_owned())),
            Ok(loaded) if loaded.status >= 400 => tab.report(TabEvent::HttpError(describe(&request), loaded.status)),
            Ok(_) if is_recent && purpose == Purpose::ScriptRequest => {
                tab.activity.borrow_mut().answered.push(describe(&request));
            }
            Ok(_) => {}
        }
        outcome.map_err(|_| Some(request.url))
    }

    /// Leaves the last request in `request`. Fails with Chrome's name for the reason.
    async fn follow_redirects(
        &self,
        tab: &Tab,
        frame: FrameId,
        request: &mut PageRequest,
        purpose: Purpose,
        on_hop: &dyn Fn(&PageRequest),
    ) -> Result<Loaded, &'static str> {
        for _ in 0..=MAX_REDIRECTS {
            on_hop(request);
            let filter = tab.run().map(|run| run.filter.borrow().clone()).unwrap_or_default();
            match purpose {
                Purpose::TopDocument if filter.forbids(request.url.as_str()) => return Err(FILTERED),
                _ if filter.blocks(request.url.as_str()) => return Err("net::ERR_BLOCKED_BY_CLIENT"),
                _ => {}
            }
            let kind = if purpose == Purpose::ScriptRequest { RequestKind::Script } else { RequestKind::Document };
            if !self.may_send(tab, frame, request, kind).await {
                return Err(REFUSED);
            }
            let response = self.network.send(request, Cookies::Include).await.ok_or("net::ERR_CONNECTION_REFUSED")?;
            let status = response.status();
            let Some(location) = response.location() else {
                let media_type = response.header("content-type").split(';').next().unwrap_or_default().to_owned();
                let disposition = response.header("content-disposition");
                let bytes = response.inner.bytes().await.map_err(|_| "net::ERR_CONNECTION_RESET")?.into();
                return Ok(Loaded { url: response.url, status, media_type, disposition, bytes });
            };
            let url = response.url.join(&location).map_err(|_| "net::ERR_INVALID_REDIRECT")?;
            *request = if status >= 307 { PageRequest { url, ..request.clone() } } else { PageRequest::get(url) };
        }
        Err("net::ERR_TOO_MANY_REDIRECTS")
    }
}
