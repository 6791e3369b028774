//! What the applications of the benchmarks run on. None of these packages starts a service.

use super::{Source, Tool};
use crate::process::CommandExt;
use anyhow::Result;
use runner::locate;
use std::path::Path;
use std::process::Command;

const PACKAGES: [&str; 11] = [
    "mariadb-client-core",
    "mariadb-server-core",
    "php-apcu",
    "php-cli",
    "php-gd",
    "php-intl",
    "php-mbstring",
    "php-mysql",
    "php-sqlite3",
    "php-xml",
    "sqlite3",
];
const PHP_MODULES: [&str; 7] = ["apcu", "gd", "intl", "mbstring", "mysqli", "pdo_sqlite", "xml"];

pub fn ensure() -> Result<()> {
    let tool = Tool {
        name: "PHP with MariaDB and SQLite",
        prefix: "php",
        sources: &[Source::Apt(&PACKAGES)],
        instruction: &format!("This takes Debian. Run: apt-get install {}", PACKAGES.join(" ")),
    };
    tool.ensure(|| {
        let modules = Command::new("php").arg("-m").read().ok()?;
        let has_php = PHP_MODULES.iter().all(|module| modules.lines().any(|line| line == *module));
        let has_clients = ["mariadb", "sqlite3"].iter().all(|program| locate::on_path(program).is_some());
        (has_php && has_clients && Path::new("/usr/sbin/mariadbd").is_file()).then_some(())
    })
}
