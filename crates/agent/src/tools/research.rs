//! The tools that read other addresses without leaving the page.

use super::{Aim, Context, Done, Spec, Tool, ToolError};
use crate::act::{self, Visited, quote};
use crate::gate::Fence;
use crate::host::PageError;
use crate::reader::{self, Opened};
use crate::web::{self, Author, Cookies, Message, Passage, origin_of, search};
use protocol::journal::Effect;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// Of those outside a rendered page's main content.
const MOST_LINKS: usize = 40;

pub(super) fn only_passage(aim: Aim) -> Result<Passage, ToolError> {
    Ok(aim.passages.into_iter().next().ok_or(PageError::Stale)?)
}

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
    fn message(&self) -> Result<Message, ToolError> {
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
        Ok(Message { method, headers, body })
    }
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

    async fn aim(context: &mut Context, args: &FetchArgs) -> Result<Aim, ToolError> {
        let (message, passage) = (args.message()?, Passage::asked(context, &args.url, Cookies::OwnSite).await?);
        if message == Message::get() {
            return Ok(web::aim(context, vec![passage]));
        }
        // With anything added, it is no longer a link as the page showed it.
        let passage = Passage { author: Author::Model, effect: Effect::Read, ..passage };
        let headers = message.headers.iter().map(|(name, value)| format!("{name}: {value}"));
        let lines =
            [format!("{} {}", message.method, passage.url)].into_iter().chain(headers).chain(message.body.clone());
        let mut effects = vec![if message.writes() { Effect::Api } else { Effect::Read }];
        effects.extend((message.method == "DELETE").then_some(Effect::Irreversible));
        let (origins, text) = (vec![origin_of(&passage.url)], Some(lines.collect::<Vec<_>>().join("\n")));
        Ok(Aim { origins, text, effects: Some(effects), passages: vec![passage], ..Aim::default() })
    }

    async fn run(context: &mut Context, args: FetchArgs, aim: Aim) -> Result<Done, ToolError> {
        let (message, passage) = (args.message()?, only_passage(aim)?);
        let (key, reads_on) = (format!("{} {message:?}", passage.url), args.page > Some(1));
        let document =
            match context.still_open(&key).filter(|_| reads_on || (args.question.is_some() && !message.writes())) {
                Some(document) => document,
                None if reads_on && message.writes() => {
                    return Err(ToolError::Failed(
                        "That answer is no longer held, and the request was not sent again.".into(),
                    ));
                }
                None => {
                    let fetched = web::fetch(context, &passage, message.clone()).await?;
                    let document =
                        Opened::of_fetched(context, fetched, None).await.map_err(|error| match message.writes() {
                            true => ToolError::Unknown(format!(
                                "The server took the request, but its answer cannot be read. {error}"
                            )),
                            false => error,
                        })?;
                    context.keep_open(key, document)
                }
            };
        reader::show(context, document, args.page, args.question, if message.writes() { "" } else { "it again" }).await
    }
}

/// `confined` keeps the tab on the address's host, where a redirect could otherwise carry the model's words anywhere.
async fn render(context: &mut Context, passage: &Passage, confined: bool) -> Result<Opened, ToolError> {
    let (browser, url) = (context.page.browser(), &passage.url);
    let settings = context.journal.host.records.settings().await?;
    let confined = confined && settings.ask_before_acting;
    if confined {
        browser.set_fence(Fence {
            allowed: url.host_str().into_iter().map(str::to_owned).collect(),
            ..Fence::of(&settings)
        });
    }
    let visited = act::visit(&mut context.page, url).await;
    // Nothing of the visit is to stay on the user's tab, least of all in Ask mode.
    browser.set_fence(Fence::of(&settings));
    browser.release().await;
    match visited {
        Ok(Visited::Page { text, links }) => {
            let mut listed = BTreeSet::new();
            let others = links.iter().filter(|(name, to)| !name.is_empty() && !text.contains(to) && listed.insert(to));
            let others: String = others.take(MOST_LINKS).map(|(name, to)| format!("\n[{name:.80}]({to})")).collect();
            let (heading, text) = text.split_once('\n').unwrap_or((&text, ""));
            let text = if others.is_empty() { text.to_owned() } else { format!("{text}\nOther links:{others}") };
            Ok(Opened::of_text(format!("Source: {heading}"), vec![origin_of(url)], text))
        }
        Ok(Visited::File { was_saved }) => {
            let mut file =
                Opened::of_fetched(context, web::fetch(context, passage, Message::get()).await?, None).await?;
            file.heading += if was_saved { "\nThe browser also saved it among the user's downloads." } else { "" };
            Ok(file)
        }
        Ok(Visited::Elsewhere(site)) => {
            Err(ToolError::Failed(format!("It led to {site}, which you may not read yet. Call with that site first.")))
        }
        Ok(Visited::Barred) if confined => {
            Err(ToolError::Failed("It leads on to another site, and was stopped. fetch_url tells where to.".into()))
        }
        Ok(Visited::Barred) => Err(ToolError::Failed(format!("It did not load: {}.", crate::host::BARRED))),
        Err(error) => Err(error),
    }
}

pub struct ResearchUrl;

#[derive(Deserialize, JsonSchema)]
pub struct ResearchArgs {
    url: String,
    page: Option<u32>,
    question: Option<String>,
}

impl Tool for ResearchUrl {
    const SPEC: Spec =
        super::read::reading("research_url", "Read a URL in a background tab, for pages that need scripts.", Tier::Mid);
    type Args = ResearchArgs;

    async fn aim(context: &mut Context, args: &ResearchArgs) -> Result<Aim, ToolError> {
        // A tab sends the user's cookies, so even a link needs leave for its site.
        let passage = Passage::asked(context, &args.url, Cookies::AllowedSites).await?;
        Ok(web::aim(context, vec![Passage { effect: Effect::Read, cookies: true, ..passage }]))
    }

    async fn run(context: &mut Context, args: ResearchArgs, aim: Aim) -> Result<Done, ToolError> {
        let passage = only_passage(aim)?;
        let key = format!("rendered {}", passage.url);
        let document = match context.still_open(&key).filter(|_| args.page > Some(1) || args.question.is_some()) {
            Some(document) => document,
            None => {
                let document = render(context, &passage, passage.could_disclose()).await?;
                context.keep_open(key, document)
            }
        };
        reader::show(context, document, args.page, args.question, "it again").await
    }
}

pub struct WebSearch;

#[derive(Deserialize, JsonSchema)]
pub struct SearchArgs {
    query: String,
    page: Option<u32>,
}

impl Tool for WebSearch {
    const SPEC: Spec = super::read::reading("web_search", "Search the web.", Tier::Mid);
    type Args = SearchArgs;

    async fn aim(context: &mut Context, args: &SearchArgs) -> Result<Aim, ToolError> {
        let engine = context.journal.host.records.settings().await?.search_url;
        let url = search::address(&engine, &args.query).filter(|_| !args.query.trim().is_empty());
        let url = url.ok_or_else(|| ToolError::Failed("Give the words to search for.".into()))?;
        let (origins, passages) = (vec![origin_of(&url)], vec![Passage::by(Author::Model, context, url)]);
        Ok(Aim { origins, passages, text: Some(args.query.clone()), ..Aim::default() })
    }

    async fn run(context: &mut Context, args: SearchArgs, aim: Aim) -> Result<Done, ToolError> {
        let passage = only_passage(aim)?;
        let key = format!("search {}", passage.url);
        let results = match context.still_open(&key).filter(|_| args.page > Some(1)) {
            Some(results) => results,
            None => {
                // Engines have shortcuts that send a query on to another site.
                let mut results = render(context, &passage, true).await?;
                // The engine's whole address may hold a key.
                results.heading = format!("Results from {}", origin_of(&passage.url));
                for section in &mut results.sections {
                    let (text, targets) = search::unwrap_links(&section.text, &passage.url);
                    context.page.links().add(targets.iter().map(String::as_str));
                    section.text = text;
                }
                context.keep_open(key, results)
            }
        };
        reader::show(context, results, args.page, None, "").await
    }
}
