//! Judges a GET. Nearly all only read, but some sites delete or approve by a link.

use super::identifiers::{CHANGING, LIGHT_THINGS, List, PERHAPS_READING, READING, SIGNING_IN, Words, is_in};
use super::request::{Request, is_id, is_on};
use super::step::Step;
use super::{Impact, account, graphql, writes};
use protocol::cards::Consequence::Delete;
use url::{Position, Url};

/// With no token, only these verbs are taken for a command. Others name pages: `/send`, `/pay/12`, `/block/7`.
const COMMANDS: List = "delete del remove destroy erase purge";
const OPENING: List = "edit new compose open print index display";

pub fn impact(request: &Request, step: Option<&Step>) -> Impact {
    if request.method == "OPTIONS" {
        return Impact::Harmless;
    }
    // A search form sends a site whatever was typed, so only a site's endpoint for GraphQL counts.
    if let Some(impact) = graphql::impact(request).filter(|_| request.url.path().contains("graphql")) {
        return impact;
    }
    let is_confirmed =
        request.fields.iter().any(|(name, value)| Words::of(name).are_all("confirm confirmed sure") && is_on(value));
    let was_asked = step.is_some_and(Step::has_confirmed);
    let names = names(request);
    if request.has_token() || is_confirmed || was_asked {
        // The site guards this address as it guards a form.
        let is_folder = |name: &&Words| name.has("trash spam") && !has_object(request);
        let by_name = names.iter().filter(|name| !is_folder(name)).find_map(Words::consequence);
        let is_submitted = step.is_some_and(|step| step.submits_to(&request.url) && !step.says_it_reads());
        if let Some(consequence) = by_name.or_else(|| account::consequence(request, step).filter(|_| is_submitted)) {
            return Impact::Irreversible(consequence);
        }
        let is_unexplained =
            |it: Words| !(it.has_verb(READING) || it.reads() || it.has(PERHAPS_READING) || it.has(OPENING));
        let has_operation = request.kind == host::RequestKind::Document && request.commands().any(is_unexplained);
        let is_saved = is_submitted
            && (step.is_some_and(Step::says_it_writes)
                || request.submitter(step).is_some_and(|it| it.without("submit").writes()));
        if is_saved
            || names.iter().any(|name| name.has_verb(CHANGING) && !name.has(OPENING))
            || (has_operation && request.has_token())
        {
            return step
                .and_then(|step| step.implied_consequence(request))
                .map_or(Impact::Change, Impact::Irreversible);
        }
    }
    if names_a_deletion(request) && has_object(request) && !leads_to_a_form(request, step) {
        let is_light = writes::is_light(request) || names.iter().any(|name| name.has(LIGHT_THINGS));
        return if is_light { Impact::Change } else { Impact::Irreversible(Delete) };
    }
    Impact::Harmless
}

/// Whether a link was followed for its effect, as told by where the server then sent the browser: back to the page that
/// it came `from`, or on from an address that names a change.
pub fn acts_and_redirects(from: &Url, link: &Url, to: &Url) -> bool {
    let (asked, answered) = (names(&Request::get(link.clone())), names(&Request::get(to.clone())));
    // A link to a form may lead on to another address of that form.
    let elsewhere = Words::of(&to[Position::BeforePath..]).without("index");
    let is_new_verb = |word: &str| is_in(CHANGING, word) && !elsewhere.iter().any(|it| it == word);
    let opens_a_form = elsewhere.has(OPENING) || elsewhere.has("form create");
    let names_a_change = !opens_a_form && asked.iter().any(|name| !name.has(OPENING) && name.iter().any(is_new_verb));
    let has_returned = match link.path() == to.path() {
        true => to[..Position::AfterQuery] == from[..Position::AfterQuery],
        // A site's root or a folder leads to its first page.
        false => to[..Position::AfterPath] == from[..Position::AfterPath] && !to.path().starts_with(link.path()),
    };
    let is_about_access = asked.iter().chain(&answered).any(|name| name.has(SIGNING_IN));
    (names_a_change || has_returned) && !is_about_access && !asked.iter().any(Words::reads)
}

/// The parts of the address that could name an operation: its parameters for that, and the end of its path.
fn names(request: &Request) -> Vec<Words> {
    let path = request.path();
    let ending = Words(path.iter().rev().take(2).rev().flat_map(|words| words.0.clone()).collect());
    let is_file = |segment: &String| {
        segment.rsplit_once('.').is_some_and(|(_, it)| Words::of(it).has("js css svg png gif jpg html htm md pdf"))
    };
    let in_path =
        path.last().cloned().into_iter().chain([ending]).filter(|_| !request.segments().last().is_some_and(is_file));
    request.operations().chain(request.flags()).chain(in_path).collect()
}

/// Two words at the end of a path, with no id after them, are more likely a title: `/questions/12/remove-duplicates`.
fn names_a_deletion(request: &Request) -> bool {
    let ends_with_id =
        request.segments().last().is_some_and(|it| is_id(it)) || request.fields.iter().any(|it| is_id(&it.1));
    let deletes = |name: &Words, most_words| name.0.len() <= most_words && name.has(COMMANDS);
    let in_path = names(request).iter().any(|name| deletes(name, if ends_with_id { 2 } else { 1 }));
    in_path || request.operations().any(|name| deletes(&name, 2))
}

/// Whether the address says what is to be deleted. A page about deleting, such as `/docs/delete`, does not.
fn has_object(request: &Request) -> bool {
    let names_it =
        |(name, value): &(String, String)| is_id(value) || Words::of(name).has("id ids file name key item path");
    let is_parameter = request.operations().chain(request.flags()).any(|name| name.consequence().is_some());
    is_parameter || request.segments().iter().rev().take(3).any(|it| is_id(it)) || request.fields.iter().any(names_it)
}

/// Whether a link that speaks of deleting only leads to the form that does so. A site that guards its writes with a
/// token would have put one in a link that writes. Hand-written applications do not always, so this holds only for the
/// addresses that frameworks generate: a path of an admin area that ends with a slash, or an action on the page itself.
pub fn leads_to_a_form(request: &Request, step: Option<&Step>) -> bool {
    let is_in_admin_area = request.url.path().ends_with('/') && request.segments().iter().any(|it| it == "admin");
    let is_about_the_page = request.commands().next().is_some()
        && !request.segments().iter().any(|it| is_id(it))
        && request.fields.iter().all(|(name, _)| name == "action" || name == "title");
    let is_conventional = is_in_admin_area || is_about_the_page;
    let is_guarded = step.is_some_and(|step| step.page.page_has_token && step.page.confirmation.is_empty());
    is_conventional
        && is_guarded
        && !request.has_token()
        && names(request).iter().any(|name| name.consequence().is_some())
}
