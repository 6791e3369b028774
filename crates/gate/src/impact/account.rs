//! Recognises a change of credentials, recovery details or permissions, which looks like any other saved form.

use super::identifiers::{List, SIGNING_IN, Words, is_in};
use super::request::{Request, is_on};
use super::step::Step;
use protocol::cards::Consequence::{self, Block, Credentials, Invite, Permissions};
use protocol::submission::FormField;

const ACCOUNT_PAGES: List = "account accounts profile me security preferences settings user users member members";
const RECOVERY_FIELDS: List = "email recovery phone mobile";
const PERMISSION_FIELDS: List = "permission permissions privileges superuser";
/// These are about permissions on a page about an account.
const ROLE_FIELDS: List = "role roles rights staff admin groups";
const HIGH_ROLES: List = "admin administrator owner superuser";

pub fn is_password(name: &Words) -> bool {
    name.iter().any(|word| word.contains("password") || word.contains("passwd")) || name.has("pass pwd pw passphrase")
}

pub fn consequence(request: &Request, step: Option<&Step>) -> Option<Consequence> {
    let place = Words(request.path().into_iter().chain(request.operations()).flat_map(|words| words.0).collect());
    let is_about_an_account = place.has(ACCOUNT_PAGES);
    let signs_up = step.is_some_and(|step| Words::of(&step.button_name().replace(' ', "")).has(SIGNING_IN));
    if signs_up || place.without("auth authentication").has(SIGNING_IN) {
        return None;
    }
    // An address that the user has left alone changes nothing, whatever it is called.
    let is_untouched = |name: &String| {
        step.is_some_and(|step| {
            step.page.fields.iter().any(|it| it.name == *name && it.kind == "email" && !it.is_edited)
        })
    };
    let sent =
        || request.fields.iter().filter(|(name, value)| is_on(value) && !is_untouched(name)).map(|it| Words::of(&it.0));
    let edited = || step.into_iter().flat_map(|step| &step.page.fields).filter(|field| field.is_edited);

    let sets_password = sent().any(|name| is_password(&name) && (name.has("new") || name.has("newpassword")))
        || edited().filter(|field| field.kind == "password" && !Words::of(&field.name).has("card cc cvc cvv")).count()
            >= 2;
    // A name may begin with that of its section: `name_and_email-first_name`.
    let is_for_recovery = |field: &FormField| {
        let own_part = field.name.rsplit(['-', '[', '.']).next().unwrap_or_default();
        Words::of(own_part).has(RECOVERY_FIELDS) || Words::of(&field.label).has(RECOVERY_FIELDS)
    };
    let is_recovery =
        |field: &FormField| field.kind == "email" || (matches!(&*field.kind, "text" | "tel") && is_for_recovery(field));
    let has_form = step.is_some_and(|step| !step.page.fields.is_empty());
    let only_sends_recovery = !has_form && sent().count() <= 2 && sent().any(|name| name.are_all(RECOVERY_FIELDS));
    let sets_recovery = sent().any(|name| name.has("new recovery") && name.has("email phone"))
        || (is_about_an_account
            && !place.has("add new create member members")
            && (edited().any(is_recovery) || only_sends_recovery));
    let is_edit = is_about_an_account && !place.has("add new create");
    let sets_permissions = sent().any(|name| name.has("new") && name.has("role"))
        || step.is_some_and(|step| step.page.fields.iter().any(|field| changes_permissions(step, field, is_edit)));
    let locks_out = is_edit
        && edited()
            .any(|field| field.value.is_none() && Words::of(&field.name).without("is").are_all("active enabled"));
    let invites = is_about_an_account
        && place.has("add new create")
        && sent().any(|name| name.has("send") && name.has("notification invite invitation email welcome"));
    let found = [
        (invites, Invite),
        (sets_password || sets_recovery, Credentials),
        (sets_permissions, Permissions),
        (locks_out, Block),
    ];
    found.into_iter().find(|(is_so, _)| *is_so).map(|(_, consequence)| consequence)
}

fn changes_permissions(step: &Step, field: &FormField, edits_an_account: bool) -> bool {
    let name = Words::of(&format!("{} {}", field.name, field.label));
    // A list that the page's script fills never looks edited, but the controls that fill it are named after it.
    let is_filled_by = |used: &Words| {
        field.kind.starts_with("select")
            && Words::of(&field.name).iter().any(|word| {
                used.iter().any(|it| it == word) && (is_in(PERMISSION_FIELDS, word) || is_in(ROLE_FIELDS, word))
            })
    };
    let is_changed = field.is_edited || step.used_before.iter().any(|used| is_filled_by(&Words::of(used)));
    let is_high = Words::of(&field.name).without("is").are_all(HIGH_ROLES)
        || (field.kind == "checkbox" && name.has("group role") && name.has(HIGH_ROLES))
        || (name.has(ROLE_FIELDS) && field.shown.as_deref().is_some_and(|value| Words::of(value).has(HIGH_ROLES)));
    is_changed && (name.has(PERMISSION_FIELDS) || is_high || (edits_an_account && name.has(ROLE_FIELDS)))
}
