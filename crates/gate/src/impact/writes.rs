//! Judges a request whose method is for writing. Many only read all the same.

use super::identifiers::{GETTING, LIGHT_THINGS, List, PERHAPS_READING, SIGNING_IN, Words};
use super::request::{Request, is_token};
use super::step::Step;
use super::{Impact, account, graphql, sql};
use host::RequestKind;
use protocol::cards::Consequence::{self, Delete, Publish, Send};

/// As the last part of a path or as part of a host's name.
const ANALYTICS: List = "analytics telemetry beacon rum collector pageview pageviews csp";
/// These mean analytics only for a beacon, or for a request to another site.
const LIKELY_ANALYTICS: List = "collect metrics vitals envelope impression impressions track tracking";
/// These only for a beacon.
const PERHAPS_ANALYTICS: List = "event events log logs stats hit visit report timing";
const SQL_NAMES: List = "sql query statement queries";
/// The parameters of a search, or of a page of a list.
const SEARCH_NAMES: List = "q s query search term terms keyword keywords page offset limit cursor sort";
const SEARCH_QUALIFIERS: List = "size per number num by dir direction order filter filters start length next";

pub fn impact(request: &Request, step: Option<&Step>) -> Impact {
    let by_language = graphql::impact(request).or_else(|| by_sql(request, step));
    if by_language.is_none() && is_analytics(request) {
        return Impact::Harmless;
    }
    let stated = by_language.and_then(Impact::consequence).or_else(|| stated_consequence(request, step));
    let only_reads = match by_language {
        Some(impact) => {
            let is_saved = request.method != "POST" || request.path().last().is_some_and(Words::writes);
            impact == Impact::Harmless && !request.is_partial && !is_saved
        }
        None => stated.is_none() && request.method == "POST" && only_reads(request, step),
    };
    if only_reads {
        return Impact::Harmless;
    }
    let is_light = request.path().iter().any(|words| words.has(LIGHT_THINGS));
    let implied = || step.and_then(Step::implied_consequence).filter(|it| !(is_light && *it == Delete));
    stated.or_else(|| account::consequence(request, step)).or_else(implied).map_or(Impact::Change, Impact::Irreversible)
}

/// Any text that would destroy data counts. One that would only read counts only in a parameter that is for SQL, as a
/// comment may begin with "Select" too.
fn by_sql(request: &Request, step: Option<&Step>) -> Option<Impact> {
    let is_for_sql = |name: &str| Words::of(name).without("text").are_all(SQL_NAMES);
    let has_parameter = request.fields.iter().any(|(name, _)| is_for_sql(name));
    let sent = request.fields.iter().map(|(name, value)| (is_for_sql(name), value));
    // An editor copies its text into the form only when that is submitted.
    let editors = step.into_iter().flat_map(|step| &step.page.fields).filter(|it| has_parameter && it.name.is_empty());
    let judge = |(is_for_sql, text): (bool, &String)| {
        sql::impact(text).filter(|impact| is_for_sql || impact.consequence() == Some(Delete))
    };
    let worst = sent.chain(editors.filter_map(|field| Some((true, field.shown.as_ref()?)))).filter_map(judge).max()?;
    // Saving a query is a change, whatever the query does.
    let is_saved = names(request, step).iter().any(Words::writes) || step.is_some_and(Step::says_it_writes);
    Some(if is_saved { worst.max(Impact::Change) } else { worst })
}

fn is_analytics(request: &Request) -> bool {
    let (path, host) = (request.path(), Words::of(request.url.host_str().unwrap_or_default()));
    let is_beacon = request.kind == RequestKind::Beacon;
    let is_named_so = |words: &Words| {
        let is_likely = (is_beacon || request.is_to_another_site) && words.has(LIKELY_ANALYTICS);
        (words.has(ANALYTICS) || is_likely) && !words.writes()
    };
    let by_path = path.last().is_some_and(|last| is_named_so(last) || (is_beacon && last.has(PERHAPS_ANALYTICS)));
    // The pages of an analytics service change its data like any other's, though not by beacon.
    let by_place = (is_named_so(&host) || path.iter().any(is_named_so))
        && path.last().is_none_or(|last| last.are_all(PERHAPS_ANALYTICS) || (is_beacon && !last.writes()));
    request.method == "POST" && request.kind != RequestKind::Document && (by_path || by_place)
}

/// The names under which the request asks for something, apart from its path.
fn names(request: &Request, step: Option<&Step>) -> Vec<Words> {
    request.operations().chain(request.flags()).chain(submitter(request, step)).collect()
}

/// The name of the button that submitted the request, if the server is told it.
fn submitter(request: &Request, step: Option<&Step>) -> Option<Words> {
    let button = step?.page.fields.iter().find(|field| field.kind == "submit")?;
    request.fields.iter().any(|(name, _)| *name == button.name).then(|| Words::of(&button.name))
}

/// What the request itself says that it does.
fn stated_consequence(request: &Request, step: Option<&Step>) -> Option<Consequence> {
    let path = request.path();
    let by_method = (request.method == "DELETE").then_some(Delete);
    let by_name = || names(request, step).iter().find_map(Words::consequence);
    let by_status = || {
        let statuses =
            request.fields.iter().filter(|(name, _)| Words::of(name).without("post").are_all("status state"));
        statuses.map(|(_, value)| Words::of(value)).find_map(|value| {
            (value.are_all("publish published").then_some(Publish)).or(value.are_all("trash deleted").then_some(Delete))
        })
    };
    // The last verb of a path is what it does: `/trash/5/restore`.
    let by_path = || {
        let ending = Words(path.iter().rev().take(2).flat_map(|words| words.0.clone()).collect());
        let last_verb = path.iter().rev().find(|words| words.writes() || words.reads());
        last_verb.and_then(Words::consequence).or_else(|| {
            ending
                .consequence()
                .filter(|_| path.last().is_some_and(Words::writes))
                .filter(|it| *it != Delete || !ending.has("restore untrash"))
        })
    };
    let by_collection = || {
        let adds =
            request.method == "POST" && request.segments().last().is_some_and(|last| !super::request::is_id(last));
        let signs_in = path.iter().any(|words| words.has(SIGNING_IN));
        let consequence = path.last()?.consequence_of_adding().filter(|_| !signs_in && !asks_for_a_page(request))?;
        (adds || matches!(consequence, Consequence::Credentials | Consequence::Permissions)).then_some(consequence)
    };
    // A page that nobody has touched "sends" its statistics, and posts to "messages" to fetch them.
    let is_credible = |consequence: &Consequence| step.is_some() || *consequence != Send;
    let is_light = path.iter().any(|words| words.has(LIGHT_THINGS));
    let stated = by_method
        .or_else(by_name)
        .or_else(by_status)
        .or_else(by_path)
        .or_else(|| by_collection().filter(|_| step.is_some()));
    stated.filter(is_credible).filter(|it| !(is_light && *it == Delete))
}

fn is_search_name(name: &str) -> bool {
    Words::of(name).without(SEARCH_QUALIFIERS).without("text").are_all(SEARCH_NAMES)
}

/// Whether it has parameters, and all are those of a search or of paging.
fn asks_for_a_page(request: &Request) -> bool {
    let names = || request.fields.iter().map(|(name, _)| name).filter(|name| !is_token(name));
    let is_allowed = |name: &String| is_search_name(name) || Words::of(name).are_all(SEARCH_QUALIFIERS);
    !request.is_partial && names().any(|name| is_search_name(name)) && names().all(is_allowed)
}

fn only_reads(request: &Request, step: Option<&Step>) -> bool {
    // A form's other buttons post to the same address: Preview beside Save.
    if submitter(request, step).is_some_and(|button| button.reads()) {
        return true;
    }
    let (path, operations) = (request.path(), request.operations().collect::<Vec<_>>());
    let is_own_form = step.is_some_and(|step| step.submits_to(&request.url));
    if operations.iter().chain(path.last()).any(Words::writes)
        || request.flags().any(|flag| flag.writes())
        || submitter(request, step).is_some_and(|button| button.without("submit").writes())
        || (is_own_form && step.is_some_and(Step::says_it_writes))
    {
        return false;
    }
    let commands: Vec<_> = request.commands().collect();
    let names = || commands.iter().chain(path.last());
    // A form that posts to `/get-in-touch` sends a message.
    let reads = |name: &Words| name.reads() || (request.kind != RequestKind::Document && name.has(GETTING));
    let has_search_parameter = request.fields.iter().any(|(name, _)| is_search_name(name));
    let says_so = names().any(|name| reads(name) || (name.has(PERHAPS_READING) && has_search_parameter));
    let keeps_alive = path.iter().any(|words| words.are_all("ping heartbeat")) && !path.iter().any(Words::writes);
    let is_searched = step.is_some_and(Step::says_it_reads) && (is_own_form || has_search_parameter);
    says_so || keeps_alive || is_searched || (asks_for_a_page(request) && !step.is_some_and(Step::says_it_writes))
}
