//! Recognises a POST that stores nothing of the user's. A wrong yes here lets a write through unasked, so each test
//! errs towards no.

use super::identifiers::{List, PERHAPS_READING, READING, Words};
use super::request::{Request, is_token};
use super::step::Step;
use host::RequestKind;

/// As the last part of a path or as part of a host's name.
const ANALYTICS: List = "analytics telemetry beacon rum collector pageview pageviews csp";
/// These mean analytics only for a beacon, or for a request to another site.
const LIKELY_ANALYTICS: List = "collect metrics vitals envelope impression impressions track tracking";
/// These only for a beacon, or below one of the others.
const PERHAPS_ANALYTICS: List = "event events log logs stats hit visit report timing";
/// The parameters of a search, or of a page of a list.
const SEARCH_NAMES: List = "q s query search term keyword keywords page offset cursor sort";
const SEARCH_QUALIFIERS: List = "size per number num by dir direction order filter filters start length next limit";

pub fn is_analytics(request: &Request) -> bool {
    let (path, host) = (request.path(), Words::of(request.url.host_str().unwrap_or_default()));
    let is_beacon = request.kind == RequestKind::Beacon;
    // The pages of an analytics service change its data like any other's, though not in these ways.
    let is_one_way = is_beacon || request.is_to_another_site;
    let is_named_so =
        |words: &Words| (words.has(ANALYTICS) || (is_one_way && words.has(LIKELY_ANALYTICS))) && !words.writes();
    let by_end = path.last().is_some_and(|last| is_named_so(last) || (is_beacon && last.has(PERHAPS_ANALYTICS)))
        && (is_one_way || !request.commands().any(|command| command.writes()));
    let by_place = (is_named_so(&host) || path.iter().any(is_named_so))
        && path.last().map_or(is_one_way, |last| last.are_all(PERHAPS_ANALYTICS) || (is_beacon && !last.writes()));
    request.method == "POST" && request.kind != RequestKind::Document && (by_end || by_place)
}

pub fn only_reads(request: &Request, step: Option<&Step>) -> bool {
    // A form's other buttons post to the same address: Preview beside Save.
    let opens_editor = |button: &Words| button.are_all("edit") && step.is_some_and(Step::only_picks_rows);
    let submitter = request.submitter(step);
    if submitter.as_ref().is_some_and(|button| (button.reads() && button.has(READING)) || opens_editor(button)) {
        return true;
    }
    let path = request.path();
    let own_form = step.filter(|step| step.submits_to(&request.url));
    if request.operations().chain(request.flags()).chain(path.last().cloned()).any(|name| name.writes())
        || submitter.is_some_and(|button| button.without("submit").writes())
        || own_form.is_some_and(|step| step.says_it_writes() || step.is_warned_of())
    {
        return false;
    }
    let commands: Vec<_> = request.commands().collect();
    // A form that posts to `/get-in-touch` sends a message.
    let reads = |name: &Words| name.reads() && (request.kind != RequestKind::Document || name.has(READING));
    let is_saved_query =
        |name: &Words| request.url.path().contains("graphql") && name.iter().next_back() == Some("query");
    let keeps_alive = path.iter().any(|words| words.are_all("ping heartbeat")) && !path.iter().any(Words::writes);
    if commands.iter().any(|name| reads(name) || is_saved_query(name)) || keeps_alive {
        return true;
    }
    // A command that is not understood outweighs the page that it is sent to.
    let lists = |name: &Words| name.has(PERHAPS_READING);
    if !commands.iter().all(lists) && !own_form.is_some_and(Step::says_it_reads) {
        return false;
    }
    let has_search_parameter = request.fields.iter().any(|(name, _)| is_search_name(name));
    let exports = request.url.query_pairs().any(|(name, _)| name == "export" || name == "dump");
    exports
        || path.last().is_some_and(|last| reads(last) || (last.are_all("queries") && request.is_to_another_site))
        || (has_search_parameter && commands.iter().chain(path.last()).any(lists))
        || (step.is_some_and(Step::says_it_reads) && (own_form.is_some() || has_search_parameter))
        || (asks_for_a_page(request) && !step.is_some_and(Step::says_it_writes))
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
