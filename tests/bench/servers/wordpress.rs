//! WordPress on MariaDB.

use super::install::{from_debian, output};
use super::server::{Server, SignIn, free_address, listen, php};
use super::store::{MariaDb, SentMail};
use anyhow::Result;
use std::fs;
use std::path::PathBuf;

const PACKAGES: [&str; 5] =
    ["wordpress", "wordpress-theme-twentytwentyone", "libjs-cropper", "libjs-underscore", "php-getid3"];

const LEAVE_OUT: &[(&str, &str)] = &[
    // Caches, and the times of housekeeping that is due.
    ("wp_options", "option_name LIKE '%\\_transient\\_%' OR option_name = 'cron'"),
    // What the first visit to a page finds out about the server and the theme.
    ("wp_options", "option_name IN ('can_compress_scripts', 'theme_mods_twentytwentyone')"),
    // The empty post that opening the dashboard or a new editor reserves, and the dashboard's note of it.
    ("wp_posts", "post_status = 'auto-draft'"),
    ("wp_usermeta", "meta_key = 'wp_dashboard_quick_press_last_post_id'"),
    // Who has an editor open.
    ("wp_postmeta", "meta_key = '_edit_lock'"),
    // Sessions.
    ("wp_usermeta", "meta_key = 'session_tokens'"),
];

/// The folder from which its scripts are run.
pub fn code() -> Result<PathBuf> {
    Ok(from_debian(&PACKAGES)?.join("usr/share/wordpress"))
}

pub async fn start() -> Result<Server> {
    let code = code()?;
    fs::write(code.join("wp-config.php"), include_str!("setup/wordpress-config.php"))?;
    let (data, address) = (tempfile::tempdir()?, free_address()?);
    let database = MariaDb::start(data.path(), "wordpress", LEAVE_OUT).await?;
    let fill = data.path().join("fill.php");
    fs::write(&fill, include_str!("setup/wordpress-data.php"))?;
    output(php(data.path(), &address).arg(fill).current_dir(&code))?;
    Ok(Server {
        base: format!("http://{address}/wp-admin/"),
        sign_in: SignIn { page: "tools.php", fields: vec![("#user_login", "admin".into())], proof: "#wpadminbar" },
        stores: vec![Box::new(database), Box::new(SentMail::in_folder(data.path())?)],
        _processes: vec![listen(php(data.path(), &address).args(["-S", &address, "-t"]).arg(code), &address).await?],
        data,
    })
}
