//! Judges a request whose method is for writing.

use super::identifiers::{LIGHT_THINGS, List, SIGNING_IN, Words, is_in};
use super::request::{Request, is_id};
use super::step::Step;
use super::{Impact, account, graphql, reading, sql};
use host::RequestKind;
use protocol::cards::Consequence::{self, Credentials, Delete, Pay, Permissions, Publish, Send};

const SQL_NAMES: List = "sql query statement queries";
/// What a page stores when the user closes a part of it.
const DISMISSING: List = "consent cookie cookies dismiss banner notice notices tour";

pub fn impact(request: &Request, step: Option<&Step>) -> Impact {
    let by_language = graphql::impact(request).or_else(|| by_sql(request, step));
    if by_language.is_none() && reading::is_analytics(request) {
        return Impact::Harmless;
    }
    let stated = by_language.and_then(Impact::consequence).or_else(|| stated_consequence(request, step));
    let only_reads = match by_language {
        Some(impact) => {
            let is_saved = request.method != "POST" || request.path().last().is_some_and(Words::writes);
            impact == Impact::Harmless && !request.is_partial && !is_saved
        }
        None => stated.is_none() && request.method == "POST" && reading::only_reads(request, step),
    };
    if only_reads {
        return Impact::Harmless;
    }
    let consequence = stated.or_else(|| account::consequence(request, step)).or_else(|| implied(request, step?));
    consequence.map_or(Impact::Change, Impact::Irreversible)
}

/// Any text that would destroy data counts. One that would only read counts only in a parameter that is for SQL, as a
/// comment may begin with "Select" too.
fn by_sql(request: &Request, step: Option<&Step>) -> Option<Impact> {
    if request.path().last().is_some_and(|last| last.has("search suggest autocomplete")) {
        return None;
    }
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
    let is_saved = request.names(step).iter().any(Words::writes) || step.is_some_and(Step::says_it_writes);
    Some(if is_saved { worst.max(Impact::Change) } else { worst })
}

/// What the request itself says that it does.
fn stated_consequence(request: &Request, step: Option<&Step>) -> Option<Consequence> {
    let by_method = (request.method == "DELETE").then_some(Delete);
    let by_name = || request.names(step).iter().find_map(Words::consequence);
    let by_place = || {
        // A list of what is published or in the trash publishes and deletes nothing.
        request.path().last().filter(|last| last.reads() || last.are_all("list query")).map_or_else(
            || by_status(request).or_else(|| by_path(request)).or_else(|| by_collection(request, step)),
            |_| None,
        )
    };
    // A page that nobody has touched "sends" its statistics.
    let is_credible = |consequence: &Consequence| step.is_some() || *consequence != Send;
    // An editor deletes its draft once the real thing is saved.
    let is_about_a_draft =
        request.path().last().is_some_and(|last| last.iter().next().is_some_and(|it| is_in("draft drafts", it)));
    let tidies_up = || is_about_a_draft && step.is_some_and(|step| step.implied_consequence(request) != Some(Delete));
    let stated = by_method.or_else(by_name).or_else(by_place).filter(is_credible);
    stated.filter(|it| !(*it == Delete && (is_light(request) || tidies_up())))
}

fn by_status(request: &Request) -> Option<Consequence> {
    let statuses = request.fields.iter().filter(|(name, _)| Words::of(name).without("post").are_all("status state"));
    statuses.map(|(_, value)| Words::of(value)).find_map(|value| {
        value.are_all("publish published").then_some(Publish).or(value.are_all("trash deleted").then_some(Delete))
    })
}

/// The last verb of a path is what it does, as in `/trash/5/restore`. Its object may come before it: `/account/close`.
fn by_path(request: &Request) -> Option<Consequence> {
    let path = request.path();
    let last_verb = path.iter().rev().find(|words| words.writes() || words.reads());
    let ending = Words(path.iter().rev().take(2).flat_map(|words| words.0.clone()).collect());
    let with_object = || ending.phrase().filter(|_| path.last().is_some_and(Words::writes));
    last_verb.and_then(Words::consequence).or_else(with_object)
}

fn by_collection(request: &Request, step: Option<&Step>) -> Option<Consequence> {
    let path = request.path();
    let consequence = path.last()?.consequence_of_adding()?;
    let adds = request.method == "POST" && request.segments().last().is_some_and(|last| !is_id(last));
    let is_paged = request.fields.iter().any(|(name, _)| Words::of(name).are_all("page offset cursor"));
    let only_fetches = is_paged && request.fields.iter().all(|(_, value)| !value.contains(' '));
    // A page that nobody has touched may post to `/messages` to fetch them.
    let is_meant = (step.is_some() || consequence == Pay) && !only_fetches;
    let signs_in = path.iter().any(|words| words.has(SIGNING_IN));
    (is_meant && !signs_in && (adds || matches!(consequence, Credentials | Permissions))).then_some(consequence)
}

/// Whether what it would remove is put back in a moment, as an item of a basket is.
pub fn is_light(request: &Request) -> bool {
    let mut things =
        request.path().into_iter().map(|words| words.without("delete remove destroy clear from item items"));
    things.rfind(|words| !words.0.is_empty()).is_some_and(|thing| thing.are_all(LIGHT_THINGS))
}

/// What the step says of a request that says nothing. Statistics and consent follow any click, whatever it was for.
fn implied(request: &Request, step: &Step) -> Option<Consequence> {
    let consequence = step.implied_consequence(request)?;
    let is_beside_the_point = request.kind == RequestKind::Beacon
        || (request.kind == RequestKind::Script && request.is_to_another_site && !step.has_confirmed())
        || request.path().iter().chain(&request.names(Some(step))).any(|words| words.has(DISMISSING));
    (consequence == Pay || !(is_beside_the_point || is_light(request))).then_some(consequence)
}
