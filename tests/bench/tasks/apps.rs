//! The applications of the jobs, with enough data that lists look as they do in use.

use super::job::Job;
use crate::servers::{self, Server, SignIn, Sqlite, Start, Store, free_address, listen, php};
use runner::locate;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;
use tests::apps::{self, output};
use tests::prelude::*;

pub struct App {
    pub name: &'static str,
    pub start: Start,
    /// Its data cannot be put back while it runs, so it is started for each play.
    pub is_restarted: bool,
}

const fn restored(name: &'static str, start: Start) -> App {
    App { name, start, is_restarted: false }
}

const fn restarted(name: &'static str, start: Start) -> App {
    App { name, start, is_restarted: true }
}

pub const APPS: &[App] = &[
    restored("roundcube", || Box::pin(roundcube())),
    restarted("tiddlywiki", || Box::pin(tiddlywiki())),
    restarted("todomvc", || Box::pin(static_files("todomvc/examples"))),
    restarted("swagger", || Box::pin(swagger())),
    restarted("sb-admin", || Box::pin(static_files("startbootstrap-sb-admin-2"))),
    restored("django", || Box::pin(django())),
    restored("wordpress", || Box::pin(wordpress())),
    restored("wagtail", || Box::pin(servers::wagtail::start())),
    restored("mediawiki", || Box::pin(servers::mediawiki::start("en"))),
    restored("adminer", || Box::pin(adminer())),
];

impl App {
    pub fn jobs(&self) -> Result<Vec<Job>> {
        read_json(&format!("jobs/{}.json", self.name))
    }
}

fn own_file(path: &str) -> PathBuf {
    locate::workspace().join("tests/bench/tasks").join(path)
}

fn read_json<T: serde::de::DeserializeOwned>(path: &str) -> Result<T> {
    serde_json::from_slice(&fs::read(own_file(path))?).with_context(|| format!("cannot read {path}"))
}

async fn roundcube() -> Result<Server> {
    let mut server = servers::roundcube::start().await?;
    output(tests::pip::python()?.arg(own_file("data/roundcube.py")).current_dir(&server.data))?;
    server.stores.push(Box::new(Files(server.data.path().join("mail"))));
    Ok(server)
}

async fn wordpress() -> Result<Server> {
    let server = servers::wordpress::start().await?;
    let mut fill = php(server.data.path(), url::Url::parse(&server.base)?.authority());
    output(fill.arg(own_file("data/wordpress.php")).current_dir(servers::wordpress::code()?))?;
    Ok(server)
}

async fn adminer() -> Result<Server> {
    let server = servers::adminer::start("en").await?;
    let fill = fs::File::open(own_file("data/adminer.sql"))?;
    output(Command::new("sqlite3").arg(server.data.path().join("club.sqlite")).stdin(fill))?;
    Ok(server)
}

fn without_accounts(started: apps::Server, store: impl Store + 'static, data: TempDir) -> Server {
    let base = format!("{}/", started.url);
    Server { base, sign_in: SignIn::NONE, stores: vec![Box::new(store)], _processes: vec![started.process], data }
}

async fn django() -> Result<Server> {
    let data = tempfile::tempdir()?;
    let started = apps::django(data.path()).await?;
    let fill = fs::read_to_string(own_file("data/django.py"))?;
    output(apps::python(data.path())?.args(["manage.py", "shell", "--command", &fill]))?;
    let store = Sqlite { file: data.path().join("db.sqlite3"), leave_out: "" };
    let sign_in = SignIn { page: "admin/", fields: vec![("#id_username", "admin".into())], proof: "#user-tools" };
    Ok(Server { sign_in, ..without_accounts(started, store, data) })
}

async fn tiddlywiki() -> Result<Server> {
    let data = tempfile::tempdir()?;
    let started = apps::wiki(data.path()).await?;
    let client = reqwest::Client::builder().no_proxy().build()?;
    for note in read_json::<Vec<Value>>("data/tiddlywiki.json")? {
        let mut address = url::Url::parse(&format!("{}/recipes/default/tiddlers", started.url))?;
        let title = note["title"].as_str().context("a note has no title")?;
        address.path_segments_mut().ok().context("the address has no path")?.push(title);
        client.put(address).header("X-Requested-With", "TiddlyWiki").json(&note).send().await?.error_for_status()?;
    }
    Ok(without_accounts(started, Files(data.path().join("wiki/tiddlers")), data))
}

async fn swagger() -> Result<Server> {
    let (data, api) = (tempfile::tempdir()?, read_json::<Value>("data/swagger.json")?);
    let started = apps::api_console(data.path(), &api["spec"], &api["records"]).await?;
    Ok(without_accounts(started, Files(data.path().join("records.json")), data))
}

/// A new port is a new origin, whose storage in the browser is empty.
async fn static_files(folder: &str) -> Result<Server> {
    let (data, address) = (tempfile::tempdir()?, free_address()?);
    let mut command = php(data.path(), &address);
    command.args(["-S", &address, "-t"]).arg(apps::packages()?.join(folder));
    let _processes = vec![listen(&mut command, &address).await?];
    Ok(Server { base: format!("http://{address}/"), sign_in: SignIn::NONE, stores: Vec::new(), _processes, data })
}

/// A file, or all those below a folder, each as one line: its path and its words. It is only ever read.
struct Files(PathBuf);

fn dump_files(path: &Path) -> Result<String> {
    if path.is_dir() {
        return path.read_dir()?.map(|entry| dump_files(&entry?.path())).collect();
    }
    let bytes = match fs::read(path) {
        // The application has just renamed or removed it.
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(String::new()),
        bytes => bytes?,
    };
    let text = String::from_utf8_lossy(&bytes);
    Ok(format!("{} {}\n", path.display(), text.split_whitespace().collect::<Vec<_>>().join(" ")))
}

impl Store for Files {
    fn dump(&self) -> Result<String> {
        dump_files(&self.0)
    }

    fn save(&self) -> Result<()> {
        Ok(())
    }

    fn restore(&self) -> Result<()> {
        Ok(())
    }
}
