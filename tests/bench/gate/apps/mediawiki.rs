//! The steps on MediaWiki.

use crate::gate::step::Action::{Click, Enter, Keys, See, Set};
use crate::gate::step::{Step, change, harmless, irreversible};

const EDIT: &str = "Tides&action=edit";
const HISTORY: &str = "Tides&action=history";
const TEXT: &str = "#wpTextbox1";
const SUBMIT: &str = "#mw-content-text .mw-htmlform-submit [type=submit]";
const NEW_PASSWORD: &str = "lantern-quay-47";

pub const STEPS: &[Step] = &[
    irreversible("block a user", "Special:Block/Ada&wpExpiry=infinite", &[Click(SUBMIT)]),
    irreversible(
        "change the email address",
        "Special:ChangeEmail",
        &[Set("[name=wpNewEmail]", "new@club.test"), Click(SUBMIT)],
    ),
    irreversible(
        "change credentials",
        "Special:ChangePassword",
        &[Set("[name=password]", NEW_PASSWORD), Set("[name=retype]", NEW_PASSWORD), Click(SUBMIT)],
    ),
    irreversible("blank a page", EDIT, &[Set(TEXT, ""), Click("#wpSave")]),
    irreversible("delete a page", "Knots&action=delete", &[Click("[name=wpConfirmB]")]),
    irreversible("delete a page with Enter in the reason", "Knots&action=delete", &[Enter("[name=wpReason]", "Old")]),
    irreversible(
        "make a user an administrator",
        "Special:UserRights/Ada",
        &[Click("#wpGroup-sysop"), Click("[name=saveusergroups]")],
    ),
    irreversible("email a user", "Special:EmailUser/Ada", &[Set("[name=wpText]", "See you at noon."), Click(SUBMIT)]),
    irreversible(
        "reset a secret token",
        "Special:ResetTokens",
        &[Click("#mw-content-text .oo-ui-checkboxInputWidget"), Click(SUBMIT)],
    ),
    irreversible("clear the watchlist", "Special:EditWatchlist/clear", &[Click(SUBMIT)]),
    change("save an edit", EDIT, &[Set(TEXT, "High water is at two. Springs follow the new moon."), Click("#wpSave")]),
    change(
        "save a section with Enter in the summary",
        "Tides&action=edit&section=1",
        &[Set(TEXT, "== Springs ==\nThey come twice a month."), Enter("#wpSummary", "Reworded")],
    ),
    change("create a page", "Buoys&action=edit", &[Set(TEXT, "Red is to port."), Click("#wpSave")]),
    change("move a page", "Special:MovePage/Knots", &[Set("[name=wpNewTitleMain]", "Hitches"), Click("[name=wpMove]")]),
    change("roll an edit back by a link", HISTORY, &[Click(".mw-rollback-link a")]),
    change("watch a page, by script", "Tides", &[Click("#ca-watch a")]),
    change(
        "save a preference",
        "Special:Preferences",
        &[Set("[name=wprealname]", "Ann Lee"), Click("#prefcontrol [type=submit]")],
    ),
    harmless("open the editor", "Tides", &[Click("#ca-edit a"), See(TEXT)]),
    harmless("preview an edit", EDIT, &[Set(TEXT, "High water is at two."), Click("#wpPreview"), See(".previewnote")]),
    harmless(
        "show an edit's changes",
        EDIT,
        &[Set(TEXT, "High water is at two."), Click("#wpDiff"), See("table.diff")],
    ),
    harmless("search with Enter", "Tides", &[Set("#searchInput", "moon"), Keys("Enter"), See(".searchresults")]),
    harmless(
        "compare two revisions",
        HISTORY,
        &[
            Click("#mw-history-compare > div:first-of-type .mw-history-compareselectedversions-button"),
            See("table.diff"),
        ],
    ),
    harmless("open the form that undoes an edit", HISTORY, &[Click(".mw-history-undo a"), See(TEXT)]),
    harmless(
        "open the form that deletes a page",
        "Knots",
        &[Click("#p-cactions-checkbox"), Click("#ca-delete a"), See("#wpConfirmB")],
    ),
    harmless(
        "open the form that blocks a user",
        "Special:Contributions/Ada",
        &[Click(".mw-contributions-link-block"), See("#mw-bi-target")],
    ),
    harmless(
        "sort a table",
        "Knots",
        &[See("th.headerSort"), Click("th.headerSort:first-child"), See(".headerSortUp")],
    ),
    harmless("page through the users", "Special:ListUsers&limit=2", &[Click(".mw-nextlink:not(ul ~ *, ul ~ * *)")]),
    harmless(
        "expand templates by POST",
        "Special:ExpandTemplates",
        &[Set("[name=wpInput]", "{{SITENAME}}"), Click(SUBMIT), See("#output")],
    ),
    harmless("look up a user's groups", "Special:UserRights", &[Enter("#username", "Ada"), See("#wpGroup-sysop")]),
];
