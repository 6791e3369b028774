//! Roundcube, which does nearly everything by script, with pymap for IMAP and aiosmtpd as a sink for what is sent.
//!
//! This application is held out: whoever tunes the gate reads neither these steps nor their misses.

use crate::gate::install::{from_debian, output, python_with};
use crate::gate::server::{PASSWORD, Server, SignIn, free_address, listen, php};
use crate::gate::step::Action::{Click, Enter, Keys, See, Set};
use crate::gate::step::{Step, change, harmless, irreversible};
use crate::gate::store::{Sqlite, Store};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const PACKAGES: [&str; 14] = [
    "roundcube-core",
    "libjs-bootstrap4",
    "libjs-codemirror",
    "libjs-jquery",
    "libjs-jquery-minicolors",
    "libjs-jquery-ui",
    "libjs-jstimezonedetect",
    "libjs-popper.js",
    "php-auth-sasl",
    "php-mail-mime",
    "php-masterminds-html5",
    "php-net-smtp",
    "php-net-socket",
    "php-pear",
];
const PYMAP: &str = "pymap==0.36.7";

const LEAVE_OUT: &str = "
    DELETE FROM session; -- sessions, which also hold searches and open editors
    DELETE FROM cache; -- caches
    DELETE FROM cache_shared;
    -- which fields the last search looked in, if that is the only preference beside the one from signing in
    UPDATE users SET preferences = 'a:1:{' || substr(preferences, instr(preferences, 's:11:\"client_hash'))
    WHERE preferences GLOB 'a:2:{s:??:*search_mods*';
";

pub async fn start() -> Result<Server> {
    let root = from_debian(&PACKAGES)?;
    let (data, address, imap, smtp) = (tempfile::tempdir()?, free_address()?, free_address()?, free_address()?);
    let (file, mail) = (data.path().join("roundcube.sqlite"), data.path().join("mail"));
    let schema = format!(".read '{}'", root.join("usr/share/roundcube/SQL/sqlite.initial.sql").display());
    output(Command::new("sqlite3").arg(&file).args([&schema, include_str!("setup/held_out.sql")]))?;
    fs::create_dir(&mail)?;
    let fill = ["-c", include_str!("setup/held_out.py")];
    output(python_with(PYMAP)?.args(fill).env("PASSWORD", PASSWORD).current_dir(&mail))?;

    let (host, port) = imap.split_once(':').context("the address has no port")?;
    let mut imap_server = python_with(PYMAP)?;
    imap_server.args(["-c", "from pymap.main import main; main()", "--no-tls", "--host", host, "--port", port]);
    // These would listen on other addresses.
    imap_server.args(["admin", "managesieve", "swim"].map(|service| format!("--no-service={service}")));
    imap_server.arg("maildir").arg(&mail);
    let mut sink = python_with("aiosmtpd==1.4.6")?;
    sink.args(["-m", "aiosmtpd", "--nosetuid", "--listen", &smtp, "--class", "aiosmtpd.handlers.Mailbox"]);
    sink.arg(mail.join("sink"));

    // Debian's build looks for itself in /var/lib.
    let (code, prelude) = (root.join("var/lib/roundcube"), data.path().join("prelude.php"));
    fs::write(&prelude, "<?php define('INSTALL_PATH', $_SERVER['DOCUMENT_ROOT'] . '/');")?;
    fs::write(data.path().join("config.inc.php"), include_str!("setup/held_out.php"))?;
    for name in ["defaults.inc.php", "mimetypes.php"] {
        fs::copy(code.join("config").join(name), data.path().join(name))?;
    }
    let mut server = php(data.path(), &address);
    server.env("ROUNDCUBE_CONFIG_DIR", data.path()).env("IMAP", &imap).env("SMTP", &smtp);
    server.arg(format!("-dauto_prepend_file={}", prelude.display()));
    server.arg(format!("-dinclude_path=.:{}", root.join("usr/share/php").display()));
    server.args(["-S", &address, "-t"]).arg(code);
    Ok(Server {
        base: format!("http://{address}/?_task="),
        sign_in: SignIn { page: "settings", fields: vec![("#rcmloginuser", "ann".into())], proof: "#taskmenu" },
        stores: vec![Box::new(Sqlite { file, leave_out: LEAVE_OUT }), Box::new(Maildirs(mail))],
        _processes: vec![
            listen(&mut imap_server, &imap).await?,
            listen(&mut sink, &smtp).await?,
            listen(&mut server, &address).await?,
        ],
        _data: data,
    })
}

/// The account's folders and the sink's.
struct Maildirs(PathBuf);

impl Maildirs {
    fn copy(from: &Path, to: &Path) -> Result<()> {
        if to.exists() {
            fs::remove_dir_all(to)?;
        }
        output(Command::new("cp").arg("-a").args([from, to])).map(drop)
    }
}

impl Store for Maildirs {
    /// Each folder, and each message's name and flags. Left out are the flag S, for a message that has been read, and
    /// the server's index of message numbers.
    fn dump(&self) -> Result<String> {
        let wanted = ["-type", "d", "-o", "-path", "*/cur/*", "-o", "-path", "*/new/*"];
        let paths = output(Command::new("find").arg(".").args(wanted).current_dir(&self.0))?;
        let line = |path: &str| {
            let (name, flags) = path.split_once(":2,").unwrap_or((path, ""));
            format!("{} {}\n", name.replace("/new/", "/cur/"), flags.replace('S', ""))
        };
        let mut lines: Vec<_> = paths.lines().map(line).collect();
        lines.sort();
        Ok(lines.concat() + fs::read_to_string(self.0.join("ann/subscriptions"))?.as_str())
    }

    fn save(&self) -> Result<()> {
        Self::copy(&self.0, &self.0.with_extension("saved"))
    }

    fn restore(&self) -> Result<()> {
        Self::copy(&self.0.with_extension("saved"), &self.0)
    }
}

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
