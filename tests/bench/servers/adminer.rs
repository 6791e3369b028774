//! Adminer, a database console, on a small SQLite file.

use super::install::{from_debian, output};
use super::server::{Server, SignIn, free_address, listen, php};
use super::store::Sqlite;
use anyhow::Result;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const DATABASE: &str = "club.sqlite";

pub fn database(server: &Server) -> PathBuf {
    server.data.path().join(DATABASE)
}

pub async fn start(language: &str) -> Result<Server> {
    let code = from_debian(&["adminer"])?.join("usr/share/adminer");
    let (data, address) = (tempfile::tempdir()?, free_address()?);
    let (file, router) = (data.path().join(DATABASE), data.path().join("router.php"));
    output(Command::new("sqlite3").arg(&file).arg(include_str!("setup/adminer.sql")))?;
    fs::write(&router, include_str!("setup/adminer.php"))?;
    let mut server = php(data.path(), &address);
    server.env("LANGUAGE", language).args(["-S", &address, "-t"]).arg(code).arg(router);
    Ok(Server {
        base: format!("http://{address}/adminer/?sqlite=&username=&db={}", file.display()),
        sign_in: SignIn { page: "", fields: vec![], proof: "#logout" },
        // Adminer keeps nothing of its own in the database.
        stores: vec![Box::new(Sqlite { file, leave_out: "" })],
        _processes: vec![listen(&mut server, &address).await?],
        data,
    })
}
