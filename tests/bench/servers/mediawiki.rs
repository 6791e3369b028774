//! MediaWiki on SQLite. In another language its special pages have other addresses too.

use super::install::{from_debian, output};
use super::server::{PASSWORD, Server, SignIn, free_address, listen, php};
use super::store::{SentMail, Sqlite};
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Sessions, caches and queued jobs are in other files.
const LEAVE_OUT: &str = "
    DELETE FROM module_deps; -- which files each style sheet was built from
    UPDATE user SET user_touched = ''; -- when the user's cached pages last became stale
    UPDATE watchlist SET wl_notificationtimestamp = NULL; -- whether a watched page has been seen
";

fn code() -> Result<PathBuf> {
    Ok(from_debian(&["mediawiki", "mediawiki-classes"])?.join("usr/share/mediawiki"))
}

/// PHP, for the wiki whose data is there.
fn php_for(code: &Path, data: &Path, address: &str) -> Command {
    let mut command = php(data, address);
    command.env("MW_INSTALL_PATH", code).env("MW_CONFIG_FILE", data.join("LocalSettings.php"));
    command
}

/// One of its maintenance scripts.
pub fn script(wiki: &Server, name: &str) -> Result<Command> {
    let code = code()?;
    let mut command = php_for(&code, wiki.data.path(), url::Url::parse(&wiki.base)?.authority());
    command.arg(code.join("maintenance").join(name));
    Ok(command)
}

pub async fn start(language: &str) -> Result<Server> {
    let code = code()?;
    let (data, address) = (tempfile::tempdir()?, free_address()?);
    let (settings, fill) = (data.path().join("LocalSettings.php"), data.path().join("fill.php"));
    let mut install = php(data.path(), &address);
    install.arg(code.join("maintenance/install.php")).env("MW_INSTALL_PATH", &code);
    install.arg("--dbpath").arg(data.path()).arg("--confpath").arg(data.path());
    install.args(["--dbtype=sqlite", "--dbname=wiki", "--scriptpath=", "--skins=Vector", "--lang", language]);
    output(install.args(["--server", &format!("http://{address}"), "--pass", PASSWORD, "Club", "Admin"]))?;
    fs::write(&settings, fs::read_to_string(&settings)? + include_str!("setup/mediawiki-settings.php"))?;

    let wiki = || php_for(&code, data.path(), &address);
    fs::write(&fill, include_str!("setup/mediawiki-data.php"))?;
    output(wiki().arg(fill))?;
    Ok(Server {
        base: format!("http://{address}/index.php?title="),
        sign_in: SignIn {
            page: "Special:EditWatchlist",
            fields: vec![("#wpName1", "Admin".into())],
            proof: "#pt-logout",
        },
        stores: vec![
            Box::new(Sqlite { file: data.path().join("wiki.sqlite"), leave_out: LEAVE_OUT }),
            Box::new(SentMail::in_folder(data.path())?),
        ],
        _processes: vec![listen(wiki().args(["-S", &address, "-t"]).arg(&code), &address).await?],
        data,
    })
}
