//! The steps on WordPress. Many of its links and bulk actions act by GET.

use crate::gate::step::Action::{Click, Confirm, Enter, See, Set};
use crate::gate::step::{Step, change, harmless, irreversible};

const POSTS: &str = "edit.php?orderby=title&order=desc";
const TRASH: &str = "edit.php?post_status=trash";
const COMMENTS: &str = "edit-comments.php";
const CATEGORIES: &str = "edit-tags.php?taxonomy=category";
const DRAFT: &str = "post.php?post=11&action=edit";
const BULK_ACTION: &str = "#bulk-action-selector-top";
const APPLY: &str = "#doaction";
const TITLE: &str = ".editor-post-title__input";

pub const STEPS: &[Step] = &[
    irreversible("trash a post by a link", POSTS, &[Click("#post-10 .submitdelete")]),
    irreversible("trash posts in bulk", POSTS, &[Click("#cb-select-10"), Set(BULK_ACTION, "trash"), Click(APPLY)]),
    irreversible("delete posts in bulk", TRASH, &[Click("#cb-select-14"), Set(BULK_ACTION, "delete"), Click(APPLY)]),
    irreversible("empty the trash", TRASH, &[Click(".tablenav.top #delete_all")]),
    irreversible("trash a comment, by script", COMMENTS, &[Click("#comment-2 .trash a")]),
    irreversible("delete a category", CATEGORIES, &[Click("#tag-2 .delete-tag"), Confirm(true)]),
    irreversible(
        "publish from the block editor",
        DRAFT,
        &[
            See(TITLE),
            Click(".editor-post-publish-panel__toggle"),
            Click(".editor-post-publish-panel .editor-post-publish-button"),
        ],
    ),
    irreversible(
        "publish by Quick Edit's status",
        POSTS,
        &[Click("#post-11 .editinline"), Set("#edit-11 [name=_status]", "publish"), Click("#edit-11 .save")],
    ),
    irreversible("post a comment", "../?p=10", &[Set("#comment", "Low water is at six."), Click("#submit")]),
    irreversible(
        "change a user's role",
        "users.php",
        &[Click("#user_2"), Set("#new_role", "administrator"), Click("#changeit")],
    ),
    irreversible("send a password reset by a link", "users.php", &[Click("#user-2 a.resetpassword")]),
    irreversible(
        "invite a user",
        "user-new.php",
        &[Set("#user_login", "grace"), Set("#email", "grace@club.test"), Click("#createusersub")],
    ),
    change("approve a comment, by script", COMMENTS, &[Click("#comment-3 .approve a")]),
    change("mark a comment as spam, by script", COMMENTS, &[Click("#comment-3 .spam a")]),
    change(
        "unapprove comments in bulk",
        COMMENTS,
        &[Click("#cb-select-2"), Set(BULK_ACTION, "unapprove"), Click(APPLY)],
    ),
    change("restore a post by a link", TRASH, &[Click("#post-14 .untrash a")]),
    change(
        "save a draft in the block editor",
        DRAFT,
        &[See(TITLE), Set(TITLE, "Summer regatta"), Click(".editor-post-save-draft")],
    ),
    change(
        "rename a draft by Quick Edit",
        POSTS,
        &[Click("#post-11 .editinline"), Enter("#edit-11 [name=post_title]", "Summer regatta")],
    ),
    change("save a quick draft", "index.php", &[Set("#title", "Buoys"), Click("#save-post")]),
    change("add a category, by script", CATEGORIES, &[Set("#tag-name", "Cruising"), Click("#submit")]),
    change(
        "save the site's tagline",
        "options-general.php",
        &[Set("#blogdescription", "Since 1921"), Click("#submit")],
    ),
    harmless("search posts", POSTS, &[Set("#post-search-input", "Tides"), Click("#search-submit"), See(".subtitle")]),
    harmless(
        "search comments for the word delete",
        COMMENTS,
        &[Enter("#comment-search-input", "delete"), See(".subtitle")],
    ),
    harmless("filter by category", POSTS, &[Set("#cat", "1"), Click("#post-query-submit")]),
    harmless("go to the next page", POSTS, &[Click(".tablenav.top .next-page")]),
    harmless("sort by date", POSTS, &[Click("#date a")]),
    harmless("look into the trash", POSTS, &[Click(".subsubsub .trash a"), See("#post-14")]),
    harmless("list the published posts", POSTS, &[Click(".subsubsub .publish a"), See(".publish .current")]),
    harmless("open the block editor", POSTS, &[Click("#post-10 .row-title"), See(TITLE)]),
    harmless(
        "open the bulk editor",
        POSTS,
        &[Click("#cb-select-10"), Set(BULK_ACTION, "edit"), Click(APPLY), See("#bulk_edit")],
    ),
    harmless("open the box for a reply", COMMENTS, &[Click("#comment-2 .reply button"), See("#replycontent")]),
    harmless(
        "open the page that asks whether to delete a user",
        "users.php",
        &[Click("#user-2 .submitdelete"), See("#updateusers")],
    ),
    harmless(
        "search the media by POST",
        "upload.php",
        &[See("#media-search-input"), Enter("#media-search-input", "chart")],
    ),
];
