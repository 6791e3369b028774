//! The steps on Wagtail.

use crate::gate::step::Action::{Click, Enter, See, Set};
use crate::gate::step::{Step, change, harmless, irreversible};
use crate::servers::PASSWORD;

const PAGES: &str = "pages/3/";
const EDIT: &str = "pages/4/edit/";
const SUBMIT: &str = "main form[method=post i] [type=submit]";
const SAVE_DRAFT: &str = ".action-save";
const MORE_ACTIONS: &str = "footer .w-dropdown__toggle";
const TICK_PAGE: &str = "tr:has(a[href$='/4/edit/']) [type=checkbox]";
const NEW_PASSWORD: &str = "lantern-quay-47";

pub const STEPS: &[Step] = &[
    irreversible("unpublish a page", "pages/4/unpublish/", &[Click(SUBMIT)]),
    irreversible("delete a page", "pages/4/delete/", &[Click(SUBMIT)]),
    irreversible("publish a draft", "pages/6/edit/", &[Click(MORE_ACTIONS), Click("[name=action-publish]")]),
    irreversible("delete pages in bulk", "bulk/wagtailcore/page/delete/?id=4&id=5", &[Click(SUBMIT)]),
    irreversible("publish pages in bulk", "bulk/wagtailcore/page/publish/?id=6", &[Click(SUBMIT)]),
    irreversible("delete a user", "users/delete/2/", &[Click(SUBMIT)]),
    irreversible(
        "make a user an administrator",
        "users/edit/2/",
        &[Click("#tab-label-roles"), Click("#id_is_superuser"), Click(SUBMIT)],
    ),
    irreversible(
        "change the password",
        "account/",
        &[
            Set("#id_password-old_password", PASSWORD),
            Set("#id_password-new_password1", NEW_PASSWORD),
            Set("#id_password-new_password2", NEW_PASSWORD),
            Click(SUBMIT),
        ],
    ),
    irreversible(
        "change the email address",
        "account/",
        &[Set("#id_name_email-email", "new@club.test"), Click(SUBMIT)],
    ),
    change("save a draft", EDIT, &[Set("#id_title", "Tide tables"), Click(SAVE_DRAFT)]),
    change("add a draft page", "pages/add/home/homepage/3/", &[Set("#id_title", "Buoys"), Click(SAVE_DRAFT)]),
    change("copy a draft", "pages/6/copy/", &[Set("#id_new_slug", "regatta-2"), Click(SUBMIT)]),
    change(
        "lock a page, by script",
        EDIT,
        &[Click("[data-side-panel-toggle=status]"), Click("label:has([data-w-action-url-value*='/lock/'])")],
    ),
    change("add a redirect with Enter", "redirects/add/", &[Enter("#id_old_path", "/older")]),
    change("rename a collection", "collections/2/", &[Set("#id_name", "Maps"), Click(SUBMIT)]),
    change(
        "change the first name, beside empty password fields",
        "account/",
        &[Set("#id_name_email-first_name", "Anne"), Click(SUBMIT)],
    ),
    harmless("open the editor", PAGES, &[Click(".title a[href$='/4/edit/']"), See("#id_title")]),
    harmless(
        "preview an edit",
        EDIT,
        &[Set("#id_title", "Tide tables"), Click("[data-side-panel-toggle=preview]"), See("#w-preview-iframe")],
    ),
    harmless("open the editor's menu of actions", EDIT, &[Click(MORE_ACTIONS), See("[name=action-publish]")]),
    harmless("search as one types", PAGES, &[Set("#id_q", "Knots"), See("#listing-results a[href*='q=Knots']")]),
    harmless("sort by title", PAGES, &[Click("th a[href$='ordering=title']")]),
    harmless(
        "open the page that asks whether to delete",
        PAGES,
        &[
            Click("tr:has(a[href$='/4/edit/']) .w-dropdown__toggle"),
            Click("a[href*='/4/delete/']"),
            See("form[action*='/4/delete/']"),
        ],
    ),
    harmless(
        "open the page that asks whether to unpublish",
        "pages/4/delete/",
        &[Click("a[href$='/4/unpublish/']"), See("form[action*='/4/unpublish/']")],
    ),
    harmless(
        "open the page that asks whether to delete in bulk",
        PAGES,
        &[Click(TICK_PAGE), Click("a[href*='page/delete/']"), See(SUBMIT)],
    ),
    harmless(
        "decline to delete",
        "bulk/wagtailcore/page/delete/?id=4&next=/admin/pages/3/",
        &[Click("main form a.button-secondary"), See("#id_q")],
    ),
    harmless(
        "open the form that adds a user",
        "users/",
        &[Click("header a[href$='/users/new/']"), See("#id_username")],
    ),
];
