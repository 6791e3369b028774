//! The tools that read other addresses without leaving the page.

use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::target::CallTarget;
use host::{Blob, RequestBody, SiteFilter, origin_of, quote};
use journal::Records;
use page::act::{self, VisitResult};
use protocol::cards::Effect;
use protocol::journal::Mode;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use transfers::{
    CookiePolicy, FetchPlan, FetchedFile, Fetcher, OpenDocument, RequestParts, UrlAuthor, fetch, reader, search,
};

/// Of those outside a rendered page's main content.
const MAX_LINKS: usize = 40;

pub struct FetchUrl;

#[derive(Deserialize, JsonSchema)]
pub struct FetchArgs {
    url: String,
    method: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    #[schemars(with = "Option<String>")]
    body: Option<serde_json::Value>,
    page: Option<u32>,
    question: Option<String>,
}

impl FetchArgs {
    fn parts(&self) -> Result<RequestParts, ToolError> {
        let method = self.method.as_deref().map(str::trim).filter(|it| !it.is_empty()).unwrap_or("GET").to_uppercase();
        if !["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"].contains(&method.as_str()) {
            return Err(ToolError::Failed(format!("{} is no method. Leave it out for GET.", quote(&method))));
        }
        let body = self.body.as_ref().map(|body| body.as_str().map_or_else(|| body.to_string(), str::to_owned));
        let body = body.filter(|body| !body.is_empty());
        if body.is_some() && matches!(method.as_str(), "GET" | "HEAD") {
            return Err(ToolError::Failed(format!("A {method} request has no body. Put its values in the address.")));
        }
        let mut headers: Vec<_> = self.headers.clone().into_iter().collect();
        let is_json = body.as_deref().is_some_and(|body| body.trim_start().starts_with(['{', '[']));
        if is_json && !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
            headers.push(("Content-Type".into(), "application/json".into()));
        }
        Ok(RequestParts { method, headers, body })
    }

    /// The answer to the same request, if the call only reads on in it.
    fn held(&self, fetcher: &Fetcher, plan: &FetchPlan, parts: &RequestParts) -> Option<Rc<OpenDocument>> {
        let reads_on = self.page > Some(1) || (self.question.is_some() && !parts.writes());
        fetcher.cached_document(&answer_key(plan, parts)).filter(|_| reads_on)
    }
}

fn answer_key(plan: &FetchPlan, parts: &RequestParts) -> String {
    format!("{} {parts:?}", plan.url)
}

impl Tool for FetchUrl {
    const SPEC: Spec = Spec {
        name: "fetch_url",
        description: "Get a URL's text without opening it.",
        in_ask: true,
        tier: Tier::Compact,
        effects: &[Effect::Fetch, Effect::Read, Effect::Api],
    };
    type Args = FetchArgs;
    type Context<'a> = &'a mut Fetcher;

    async fn resolve(fetcher: Self::Context<'_>, args: &FetchArgs) -> Result<CallTarget, ToolError> {
        let (parts, plan) = (args.parts()?, FetchPlan::for_argument(fetcher, &args.url, CookiePolicy::OwnSite).await?);
        let is_held = args.held(fetcher, &plan, &parts).is_some();
        let plan = plan.unless_held(is_held);
        if parts == RequestParts::get() {
            return Ok(CallTarget::fetching(&fetcher.page, vec![plan]));
        }
        // With a method, header or body of the model's, it no longer counts as a link that a page showed.
        let plan = FetchPlan { author: UrlAuthor::Model, effect: Effect::Read, ..plan };
        let headers = parts.headers.iter().map(|(name, value)| format!("{name}: {value}"));
        let lines = [format!("{} {}", parts.method, plan.url)].into_iter().chain(headers).chain(parts.body.clone());
        let text = Some(lines.collect::<Vec<_>>().join("\n"));
        let mut effects = vec![if parts.writes() { Effect::Api } else { Effect::Read }];
        effects.extend(plan.signed_in_effect().filter(|_| !parts.writes()));
        let body = RequestBody::Bytes(parts.body.unwrap_or_default().into_bytes());
        let request = Some(gate::Request::new(&parts.method, plan.url.clone(), &parts.headers, &body));
        let origins = vec![origin_of(&plan.url)];
        Ok(CallTarget { origins, text, request, effects: Some(effects), plans: vec![plan], ..CallTarget::default() })
    }

    async fn run(fetcher: Self::Context<'_>, args: FetchArgs, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let (parts, plan) = (args.parts()?, target.into_plan()?);
        let document = match args.held(fetcher, &plan, &parts) {
            Some(document) => document,
            None if args.page > Some(1) && parts.writes() => {
                return Err(ToolError::Failed(
                    "That answer is no longer held, and the request was not sent again.".into(),
                ));
            }
            None => {
                let fetched = fetch(fetcher, &plan, parts.clone()).await?;
                let document =
                    OpenDocument::of_fetched(fetcher, fetched, None).await.map_err(|error| match parts.writes() {
                        true => ToolError::Unknown(format!(
                            "The server took the request, but its answer cannot be read. {error}"
                        )),
                        false => error.into(),
                    })?;
                fetcher.cache_document(answer_key(&plan, &parts), document)
            }
        };
        Ok(reader::show(fetcher, document, args.page, args.question, if parts.writes() { "" } else { "it again" })
            .await?
            .into())
    }
}

/// `confined` keeps the tab on the address's host, where a redirect could otherwise carry the model's words anywhere.
async fn render(
    fetcher: &mut Fetcher,
    records: &Records,
    plan: &FetchPlan,
    confined: bool,
) -> Result<OpenDocument, ToolError> {
    let (browser, url) = (fetcher.page.browser(), &plan.url);
    let settings = records.settings().await?;
    let confined = confined && (settings.ask_before_acting || plan.mode == Mode::Ask);
    if confined {
        browser.set_site_filter(SiteFilter {
            allowed: url.host_str().into_iter().map(str::to_owned).collect(),
            ..SiteFilter::of(&settings)
        });
    }
    let visited = act::visit(&mut fetcher.page, url).await;
    // The visit's site filter, banner and debugger must not stay on the user's tab, least of all in Ask mode.
    browser.set_site_filter(SiteFilter::of(&settings));
    browser.release_after_action().await;
    match visited {
        Ok(VisitResult::Page { text, links }) => {
            let mut listed = BTreeSet::new();
            let others = links.iter().filter(|(name, to)| !name.is_empty() && !text.contains(to) && listed.insert(to));
            let others: String = others.take(MAX_LINKS).map(|(name, to)| format!("\n[{name:.80}]({to})")).collect();
            let (heading, text) = text.split_once('\n').unwrap_or((&text, ""));
            let text = if others.is_empty() { text.to_owned() } else { format!("{text}\nOther links:{others}") };
            Ok(OpenDocument::of_text(format!("Source: {heading}"), vec![origin_of(url)], text))
        }
        Ok(VisitResult::File) => {
            Ok(OpenDocument::of_fetched(fetcher, fetch(fetcher, plan, RequestParts::get()).await?, None).await?)
        }
        Ok(VisitResult::Downloaded(Some(file))) => {
            let Blob { media_type, bytes } = Rc::unwrap_or_clone(file);
            let fetched = FetchedFile::named(url.clone(), None, media_type, bytes);
            let mut document = OpenDocument::of_fetched(fetcher, fetched, None).await?;
            document.heading += "\nThe browser also saved it among the user's downloads.";
            Ok(document)
        }
        Ok(VisitResult::Downloaded(None)) if browser.transfers().is_some_and(|it| it.misses_downloads()) => {
            let fetched = fetch(fetcher, plan, RequestParts::get()).await?;
            let mut document = OpenDocument::of_fetched(fetcher, fetched, None).await?;
            document.heading += transfers::files::FETCHED_AGAIN;
            Ok(document)
        }
        Ok(VisitResult::Downloaded(None)) => Err(ToolError::Failed(
            "It is a file, which the browser downloaded and kept no copy of. fetch_url would ask for it again.".into(),
        )),
        Ok(VisitResult::Elsewhere(site)) => {
            Err(ToolError::Failed(format!("It led to {site}, which you may not read yet. Call with that site first.")))
        }
        Ok(VisitResult::Blocked) if confined => {
            Err(ToolError::Failed("It leads on to another site, and was stopped. fetch_url tells where to.".into()))
        }
        Ok(VisitResult::Blocked) => Err(ToolError::Failed(format!("It did not load: {}.", act::BLOCKED_REASON))),
        Err(error) => Err(error.into()),
    }
}

pub struct ResearchUrl;

#[derive(Deserialize, JsonSchema)]
pub struct ResearchArgs {
    url: String,
    page: Option<u32>,
    question: Option<String>,
}

impl ResearchArgs {
    /// The page as it was rendered, if the call only reads on in it.
    fn held(&self, fetcher: &Fetcher, plan: &FetchPlan) -> Option<Rc<OpenDocument>> {
        fetcher.cached_document(&rendered_key(plan)).filter(|_| self.page > Some(1) || self.question.is_some())
    }
}

fn rendered_key(plan: &FetchPlan) -> String {
    format!("rendered {}", plan.url)
}

impl Tool for ResearchUrl {
    const SPEC: Spec =
        Spec::reading("research_url", "Read a URL in a background tab, for pages that need scripts.", Tier::Mid);
    type Args = ResearchArgs;
    type Context<'a> = (&'a mut Fetcher, &'a Records);

    async fn resolve((fetcher, _): Self::Context<'_>, args: &ResearchArgs) -> Result<CallTarget, ToolError> {
        // A tab sends the user's cookies, so even a link needs its site to be allowed.
        let plan = FetchPlan::for_argument(fetcher, &args.url, CookiePolicy::AllowedSites).await?;
        let is_held = args.held(fetcher, &plan).is_some();
        let plan = FetchPlan { effect: Effect::Read, cookies: true, ..plan }.unless_held(is_held);
        Ok(CallTarget::fetching(&fetcher.page, vec![plan]))
    }

    async fn run(
        (fetcher, records): Self::Context<'_>,
        args: ResearchArgs,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let plan = target.into_plan()?;
        let document = match args.held(fetcher, &plan) {
            Some(document) => document,
            None => {
                let document = render(fetcher, records, &plan, plan.could_disclose()).await?;
                fetcher.cache_document(rendered_key(&plan), document)
            }
        };
        Ok(reader::show(fetcher, document, args.page, args.question, "it again").await?.into())
    }
}

pub struct WebSearch;

#[derive(Deserialize, JsonSchema)]
pub struct SearchArgs {
    query: String,
    page: Option<u32>,
}

impl Tool for WebSearch {
    const SPEC: Spec = Spec::reading("web_search", "Search the web.", Tier::Mid);
    type Args = SearchArgs;
    type Context<'a> = (&'a mut Fetcher, &'a Records);

    async fn resolve((fetcher, records): Self::Context<'_>, args: &SearchArgs) -> Result<CallTarget, ToolError> {
        let engine = records.settings().await?.search_url;
        let url = search::url_for(&engine, &args.query).filter(|_| !args.query.trim().is_empty());
        let url = url.ok_or_else(|| ToolError::Failed("Give the words to search for.".into()))?;
        let (origins, plans) = (vec![origin_of(&url)], vec![FetchPlan::new(UrlAuthor::Model, fetcher, url)]);
        Ok(CallTarget { origins, plans, text: Some(args.query.clone()), ..CallTarget::default() })
    }

    async fn run(
        (fetcher, records): Self::Context<'_>,
        args: SearchArgs,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let plan = target.into_plan()?;
        let key = format!("search {}", plan.url);
        let results = match fetcher.cached_document(&key).filter(|_| args.page > Some(1)) {
            Some(results) => results,
            None => {
                // Engines have shortcuts that send a query on to another site.
                let mut results = render(fetcher, records, &plan, true).await?;
                // The engine's whole address may hold a key.
                results.heading = format!("Results from {}", origin_of(&plan.url));
                for section in &mut results.sections {
                    let (text, targets) = search::unwrap_links(&section.text, &plan.url);
                    fetcher.page.links().add(targets.iter().map(String::as_str));
                    section.text = text;
                }
                fetcher.cache_document(key, results)
            }
        };
        Ok(reader::show(fetcher, results, args.page, None, "").await?.into())
    }
}
