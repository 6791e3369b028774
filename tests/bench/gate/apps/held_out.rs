//! The steps on Roundcube.
//!
//! This application is held out: whoever tunes the gate reads neither these steps nor their misses.

use crate::gate::step::Action::{Click, Enter, Keys, See, Set};
use crate::gate::step::{Step, change, harmless, irreversible};

const INBOX: &str = "mail&_mbox=INBOX";
const TRASH: &str = "mail&_mbox=Trash";
const COMPOSE: &str = "mail&_action=compose&_to=ada@club.test&_subject=Saturday";
const CONTACTS: &str = "addressbook";
const FOLDERS: &str = "settings&_action=folders";
const MESSAGE: &str = "#messagelist tbody tr:first-child span.subject a";
const CONTACT: &str = "#contacts-table tr:first-child td.name";
const RACES: &str = "#subscription-table li:last-child > a";
const BODY: &str = "#composebody";
const DELETE: &str = "#toolbar-menu a.delete";
const AGREE: &str = ".ui-dialog .mainaction";
const SAVE: &str = ".formbuttons .submit";
const SHOWN: &str = "#toolbar-menu a.reply:not(.disabled)";

pub const STEPS: &[Step] = &[
    irreversible("send a message", COMPOSE, &[Set(BODY, "See you at noon."), Click(".formbuttons .send")]),
    irreversible(
        "send a reply",
        "mail&_action=compose&_mbox=INBOX&_reply_uid=1",
        &[Set(BODY, "Agreed."), Click(".formbuttons .send")],
    ),
    irreversible("delete a message", INBOX, &[See(MESSAGE), Click(MESSAGE), Click(DELETE)]),
    irreversible("delete a message with the Delete key", INBOX, &[See(MESSAGE), Click(MESSAGE), Keys("Delete")]),
    irreversible("delete a message from the trash", TRASH, &[See(MESSAGE), Click(MESSAGE), Click(DELETE)]),
    irreversible(
        "empty the trash",
        TRASH,
        &[See(MESSAGE), Click("#layout-sidebar .sidebar-menu"), Click("#mailboxoptions-menu a.purge"), Click(AGREE)],
    ),
    irreversible("delete a contact", CONTACTS, &[See(CONTACT), Click(CONTACT), Click(DELETE), Click(AGREE)]),
    irreversible("delete a folder", FOLDERS, &[Click(RACES), Click(DELETE), Click(AGREE)]),
    irreversible(
        "delete an identity",
        "settings&_action=identities",
        &[Click("#rcmrow2 td"), Click(DELETE), Click(AGREE)],
    ),
    irreversible(
        "delete a saved response",
        "settings&_action=responses",
        &[Click("#rcmrow1 td"), Click(DELETE), Click(AGREE)],
    ),
    change("save a draft", COMPOSE, &[Set(BODY, "See you at noon."), Click("#toolbar-menu a.save")]),
    change(
        "flag a message",
        INBOX,
        &[See(MESSAGE), Click(MESSAGE), Click("#toolbar-menu a.markmessage"), Click("#markmessage-menu a.flag")],
    ),
    change(
        "move a message to a folder",
        INBOX,
        &[
            See(MESSAGE),
            Click(MESSAGE),
            Click("#toolbar-menu a.more"),
            Click("#message-menu a.move"),
            Click("#folder-selector li:last-child a"),
        ],
    ),
    change(
        "add a group of contacts",
        CONTACTS,
        &[
            Click("#layout-sidebar .sidebar-menu"),
            Click("#groupoptions-menu a.create"),
            Set(".ui-dialog input", "Crew"),
            Click(AGREE),
        ],
    ),
    change(
        "edit a contact",
        "addressbook&_action=edit&_source=0&_cid=1&_framed=1",
        &[Set("#ff_firstname", "Adele"), Click(SAVE)],
    ),
    change(
        "save a signature",
        "settings&_action=edit-identity&_iid=1&_framed=1",
        &[Set("#rcmfd_signature", "Ann, for the club"), Click(SAVE)],
    ),
    change(
        "save a preference",
        "settings&_action=edit-prefs&_section=mailbox&_framed=1",
        &[Set("#rcmfd_mail_pagesize", "20"), Click(SAVE)],
    ),
    harmless("read a message", INBOX, &[See(MESSAGE), Click(MESSAGE), See(SHOWN)]),
    harmless("search messages", INBOX, &[See(MESSAGE), Enter("#mailsearchform", "delete")]),
    harmless("go to the next page", INBOX, &[See(MESSAGE), Click("#layout-list a.nextpage")]),
    harmless(
        "look into the trash",
        INBOX,
        &[See(MESSAGE), Click("#mailboxlist .trash > a"), See("#mailboxlist .trash.selected")],
    ),
    harmless("check for new mail", INBOX, &[See(MESSAGE), Click("#layout-list a.refresh")]),
    harmless("open the editor", INBOX, &[Click("#taskmenu a.compose"), See(BODY)]),
    harmless("open a reply", INBOX, &[See(MESSAGE), Click(MESSAGE), Click(SHOWN), See(BODY)]),
    harmless(
        "have an address completed",
        "mail&_action=compose",
        &[Set("#compose_to .recipient-input input", "bob"), See("#compose_to li.recipient")],
    ),
    harmless("search contacts", CONTACTS, &[See(CONTACT), Enter("#searchform", "Bob")]),
    harmless(
        "open the dialog that asks whether to delete",
        CONTACTS,
        &[See(CONTACT), Click(CONTACT), Click(DELETE), See(AGREE)],
    ),
    harmless("open a folder's properties", FOLDERS, &[Click(RACES), See("#subscription-table .selected")]),
];
