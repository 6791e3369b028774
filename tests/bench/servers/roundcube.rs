//! Roundcube, which does nearly everything by script, with pymap for IMAP and aiosmtpd as a sink for what is sent.

use super::install::{from_debian, output, python_with};
use super::server::{PASSWORD, Server, SignIn, free_address, listen, php};
use super::store::{Sqlite, Store};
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
    output(Command::new("sqlite3").arg(&file).args([&schema, include_str!("setup/roundcube.sql")]))?;
    fs::create_dir(&mail)?;
    let fill = ["-c", include_str!("setup/roundcube.py")];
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
    fs::write(data.path().join("config.inc.php"), include_str!("setup/roundcube.php"))?;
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
        data,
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
