//! A running application: its processes, its data, and how a browser signs in to it.

use super::store::Store;
use runner::Supervised;
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;
use tests::prelude::*;

pub use tests::apps::PASSWORD;

pub struct SignIn {
    /// Shows the form, unless the browser is signed in.
    pub page: &'static str,
    /// The selector and value of each field but the password.
    pub fields: Vec<(&'static str, String)>,
    /// Only a page for someone signed in has this element.
    pub proof: &'static str,
}

impl SignIn {
    /// For an application that has no accounts.
    pub const NONE: Self = Self { page: "", fields: Vec::new(), proof: "html" };

    /// The body of a function that says whether the browser is signed in.
    pub fn test(&self) -> String {
        format!("return Boolean(document.querySelector({}))", json!(self.proof))
    }

    /// The body of a function that fills in the form and sends it.
    pub fn script(&self) -> String {
        format!(
            "const password = document.querySelector('[type=password]');
             password.value = {};
             for (const [selector, value] of {}) document.querySelector(selector).value = value;
             setTimeout(() => password.form.querySelector('[type=submit]').click(), 50);",
            json!(PASSWORD),
            json!(self.fields)
        )
    }
}

pub struct Server {
    /// What each page's address begins with.
    pub base: String,
    pub sign_in: SignIn,
    pub stores: Vec<Box<dyn Store>>,
    pub _processes: Vec<Supervised>,
    pub data: TempDir,
}

impl Server {
    pub fn address(&self, page: &str) -> String {
        format!("{}{page}", self.base)
    }

    /// Outside any run, so the gate sees nothing of it.
    pub async fn sign_in(&self, t: &Test) -> Result<()> {
        let tab = t.open(&self.address(self.sign_in.page)).await?;
        let is_signed_in = self.sign_in.test();
        if tab.eval(&is_signed_in).await? != true {
            tab.eval(&self.sign_in.script()).await?;
            // A script fails while one page replaces another.
            let has_arrived = async || Ok(tab.eval(&is_signed_in).await.ok().filter(|answer| *answer == true));
            wait::until(&format!("signing in at {}", self.base), has_arrived).await?;
        }
        t.session.reset().await?;
        self.finish_requests().await
    }

    /// PHP's server answers one request after another, so those before this one are then done.
    pub async fn finish_requests(&self) -> Result<()> {
        let client = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build()?;
        client.get(url::Url::parse(&self.base)?.join("/favicon.ico")?).send().await?.bytes().await?;
        Ok(())
    }

    pub fn dump(&self) -> Result<String> {
        self.stores.iter().map(|store| store.dump()).collect()
    }

    pub fn save(&self) -> Result<()> {
        self.stores.iter().try_for_each(|store| store.save())
    }

    pub fn restore(&self) -> Result<()> {
        self.stores.iter().try_for_each(|store| store.restore())
    }
}

/// A free port of the loopback address, as `127.0.0.1:PORT`.
pub fn free_address() -> Result<String> {
    Ok(format!("127.0.0.1:{}", Supervised::free_port()?))
}

/// Starts a server, and waits until it listens at `address`.
pub async fn listen(command: &mut Command, address: &str) -> Result<Supervised> {
    let mut process = Supervised::spawn(command)?;
    process.ready(async |_| TcpStream::connect(address).ok()).await?;
    Ok(process)
}

/// PHP, with the variables that the scripts in `setup` read. Its sessions are kept with the data.
pub fn php(data: &Path, address: &str) -> Command {
    let mut command = Command::new("php");
    command.arg("-d").arg(format!("session.save_path={}", data.display()));
    command.env("DATA", data).env("URL", format!("http://{address}")).env("PASSWORD", PASSWORD);
    command
}
