//! Web applications that others wrote, installed into the cache and started on loopback with new data.

use anyhow::{Context, Result, ensure};
use runner::{Supervised, locate, npm};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const PASSWORD: &str = "harbour-light-9";
const DJANGO: &str = "django==5.2.20";
/// The usual hasher takes a second for each sign-in.
const DJANGO_SETTINGS: &str = "
INSTALLED_APPS += ['shop']
PASSWORD_HASHERS = ['django.contrib.auth.hashers.MD5PasswordHasher']
";
const PACKAGES: [&str; 5] = [
    "json-server@0.17.4",
    "startbootstrap-sb-admin-2@4.1.4",
    "swagger-ui-dist@5.36.0",
    "tiddlywiki@5.4.1",
    "todomvc@0.1.1",
];

pub struct Server {
    pub url: String,
    pub process: Supervised,
}

impl Server {
    async fn start(command: impl FnOnce(u16) -> Result<Command>) -> Result<Self> {
        let port = Supervised::free_port()?;
        let mut process = Supervised::spawn(&mut command(port)?)?;
        process.ready(async |_| std::net::TcpStream::connect(("127.0.0.1", port)).ok()).await?;
        Ok(Self { url: format!("http://127.0.0.1:{port}"), process })
    }

    pub async fn get(&self, path: &str) -> Result<String> {
        Ok(reqwest::Client::builder()
            .no_proxy()
            .build()?
            .get(format!("{}{path}", self.url))
            .send()
            .await?
            .text()
            .await?)
    }
}

/// Runs a command that must succeed, and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let [printed, complaint] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output.status.success(), "{command:?} failed: {complaint}{printed}");
    Ok(printed.into_owned())
}

pub fn packages() -> Result<PathBuf> {
    npm::install("apps", &PACKAGES)
}

/// Python with Django, in the project at `dir`.
pub fn python(dir: &Path) -> Result<Command> {
    let installed = locate::cache().join(DJANGO);
    crate::pip::install(DJANGO, &installed, crate::pip::Dependencies::With)?;
    let mut command = crate::pip::python()?;
    command.current_dir(dir).env("PYTHONPATH", installed).env("DJANGO_SUPERUSER_PASSWORD", PASSWORD);
    Ok(command)
}

pub async fn django(dir: &Path) -> Result<Server> {
    django_with(dir, "").await
}

/// `models` is the `models.py` of an app named `shop`.
pub async fn django_with(dir: &Path, models: &str) -> Result<Server> {
    output(python(dir)?.args(["-m", "django", "startproject", "club", "."]))?;
    fs::create_dir(dir.join("shop"))?;
    fs::write(dir.join("shop/models.py"), models)?;
    let settings = dir.join("club/settings.py");
    fs::write(&settings, fs::read_to_string(&settings)? + DJANGO_SETTINGS)?;
    output(python(dir)?.args(["manage.py", "migrate", "--run-syncdb"]))?;
    output(python(dir)?.args([
        "manage.py",
        "createsuperuser",
        "--noinput",
        "--username=admin",
        "--email=a@example.org",
    ]))?;
    Server::start(|port| {
        let mut command = python(dir)?;
        command.args(["manage.py", "runserver", "--noreload", &format!("127.0.0.1:{port}")]);
        Ok(command)
    })
    .await
}

/// Its users and groups, as JSON.
pub fn django_data(dir: &Path) -> Result<String> {
    output(python(dir)?.args(["manage.py", "dumpdata", "--natural-foreign", "auth.user", "auth.group"]))
}

/// Runs one statement on an SQLite file, past the application. Each value of the rows that it gives is a text.
pub fn query(database: &Path, sql: &str) -> Result<Vec<Vec<String>>> {
    const SCRIPT: &str = "import json, sqlite3, sys
rows = sqlite3.connect(sys.argv[1], timeout=20, isolation_level=None).execute(sys.argv[2])
print(json.dumps([[str(value) for value in row] for row in rows]))";
    Ok(serde_json::from_str(&output(crate::pip::python()?.args(["-c", SCRIPT]).arg(database).arg(sql))?)?)
}

fn node(script: &str, dir: &Path) -> Result<Command> {
    let mut command = npm::command("node")?;
    command.arg(packages()?.join(script)).current_dir(dir);
    Ok(command)
}

pub async fn wiki(dir: &Path) -> Result<Server> {
    const SCRIPT: &str = "tiddlywiki/tiddlywiki.js";
    output(node(SCRIPT, dir)?.args(["wiki", "--init", "server"]))?;
    Server::start(|port| {
        let mut command = node(SCRIPT, dir)?;
        command.args(["wiki", "--listen", "host=127.0.0.1", &format!("port={port}")]);
        Ok(command)
    })
    .await
}

/// Swagger UI with this OpenAPI document, in front of an API that keeps `records` in `records.json`.
pub async fn api_console(dir: &Path, spec: &Value, records: &Value) -> Result<Server> {
    fs::create_dir(dir.join("public"))?;
    for name in ["swagger-ui-bundle.js", "swagger-ui.css"] {
        fs::copy(packages()?.join("swagger-ui-dist").join(name), dir.join("public").join(name))?;
    }
    let page = format!(
        "<!doctype html><link rel=stylesheet href=swagger-ui.css><div id=ui></div><script src=swagger-ui-bundle.js></script>
         <script>SwaggerUIBundle({{ dom_id: '#ui', validatorUrl: null, spec: {spec} }})</script>"
    );
    fs::write(dir.join("public/index.html"), page)?;
    fs::write(dir.join("records.json"), records.to_string())?;
    Server::start(|port| {
        let mut command = node("json-server/lib/cli/bin.js", dir)?;
        command.args(["--host", "127.0.0.1", "--port", &port.to_string(), "records.json"]);
        Ok(command)
    })
    .await
}
