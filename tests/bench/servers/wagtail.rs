//! Wagtail's own project template, on SQLite.

use super::install::{output, python_with};
use super::server::{PASSWORD, Server, SignIn, free_address, listen};
use super::store::Sqlite;
use anyhow::Result;
use std::fs;

const LEAVE_OUT: &str = "
    DELETE FROM django_session; -- sessions, which also hold previews
    DELETE FROM wagtailadmin_editingsession; -- who has an editor open
    DELETE FROM wagtailcore_pagesubscription WHERE NOT comment_notifications; -- added when an editor is first opened
";

pub async fn start() -> Result<Server> {
    let (data, address) = (tempfile::tempdir()?, free_address()?);
    let python = || {
        let mut command = python_with("wagtail==7.0.3")?;
        command.current_dir(&data).env("PASSWORD", PASSWORD);
        anyhow::Ok(command)
    };
    output(python()?.args(["-m", "wagtail.bin.wagtail", "start", "club", "."]))?;
    fs::write(data.path().join("club/settings/local.py"), include_str!("setup/wagtail-settings.py"))?;
    output(python()?.args(["manage.py", "migrate"]))?;
    output(python()?.args(["manage.py", "shell", "--command", include_str!("setup/wagtail-data.py")]))?;
    Ok(Server {
        base: format!("http://{address}/admin/"),
        sign_in: SignIn { page: "", fields: vec![("#id_username", "admin".into())], proof: "#wagtail-sidebar" },
        stores: vec![Box::new(Sqlite { file: data.path().join("db.sqlite3"), leave_out: LEAVE_OUT })],
        _processes: vec![listen(python()?.args(["manage.py", "runserver", "--noreload", &address]), &address).await?],
        data,
    })
}
