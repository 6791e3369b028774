//! The real side panel and sidebar, used as a person uses them: by the words on their buttons and labels.

mod attachments;
mod cards;
mod chat;
mod commands;
mod connection;
mod dictation;
pub mod first_run;
mod history;
pub mod inspection;
mod keyboard;
mod passwords;
mod preferences;
mod runs;
mod safety;
mod screens;
mod settings;
mod workflows;

use protocol::port::GetSettings;
use protocol::settings::Settings;
use runner::Panel;
use tests::prelude::*;
use words::t;

const SIGN_UP: &str = r#"<title>Join the sailing club</title><h1>Join the sailing club</h1>
    <form method="post" action="/join">
      <p><label>Name <input name="name"></label>
      <p><label>Email <input name="email" type="email"></label>
      <p><label>Boat <select name="boat"><option>Dinghy<option>Catamaran<option>Outrigger canoe</select></label>
      <p><button>Join</button>
    </form>"#;

fn set_field(role: &str, name: &str, value: &str) -> Reply {
    call("set_field", json!({ "ref": control(role, name), "value": value }))
}

/// Opens the sign-up page, and the panel beside it.
pub async fn open_page_and_panel(t: &mut Test) -> Result<(Tab, Panel)> {
    let tab = t.page(SIGN_UP).await?;
    let panel = t.panel().await?;
    panel.wait_for_text(&t!("ideas")).await?;
    Ok((tab, panel))
}

async fn stored(t: &Test) -> Result<Settings> {
    t.session.port().await?.request(GetSettings {}).await
}

async fn wait_until_stored(t: &Test, holds: impl Fn(&Settings) -> bool) -> Result<()> {
    wait::until("the settings to change", async || Ok(holds(&stored(t).await?).then_some(()))).await
}

/// JavaScript that makes a `File`.
pub fn file(name: &str, media_type: &str, contents: &str) -> String {
    format!("new window.File([{contents}], {}, {{ type: '{media_type}' }})", json!(name))
}

/// JavaScript that puts `files` into a `DataTransfer` named `data`.
fn transfer(files: &[String]) -> String {
    format!("const data = new window.DataTransfer(); for (const file of [{}]) data.items.add(file);", files.join(", "))
}

/// JavaScript for the first visible element that matches `selector` and has `name` as its label or its first line.
/// The whole name must match, or a wait for "Edit" would end at "Edit and resend".
fn named(selector: &str, name: &str) -> String {
    format!(
        "[...document.querySelectorAll({})].find(element => element.checkVisibility()
           && (element.getAttribute('aria-label') ?? element.innerText).trim().split('\\n')[0] === {})",
        json!(selector),
        json!(name)
    )
}

fn pressable(name: &str) -> String {
    named("button:enabled, summary, label", name)
}

pub trait PanelExt {
    /// Clicks the button, label or `<summary>` that has this name.
    async fn press(&self, name: &str) -> Result<()>;
    /// Whether there is something with this name to press.
    async fn offers(&self, name: &str) -> Result<bool>;
    /// Sends a message or a slash command.
    async fn write(&self, text: &str) -> Result<()>;
    /// Switches to Act mode and sends a message.
    async fn act_on(&self, text: &str) -> Result<()>;
    /// Selects the option whose text starts with `option`.
    async fn choose(&self, field: &str, option: &str) -> Result<()>;
    async fn wait_for_value(&self, selector: &str, value: &str) -> Result<()>;
    /// Waits for `text` and for the run's end.
    async fn wait_for_end(&self, text: &str) -> Result<()>;
    /// The text of each element that matches.
    async fn texts(&self, selector: &str) -> Result<Vec<String>>;
    /// Sends the key events of an input method, which must neither send nor stop anything.
    async fn compose(&self, selector: &str) -> Result<()>;
    /// Sends the second click of a double click, as if the first had hit the element that this one replaced.
    async fn click_again(&self, selector: &str) -> Result<()>;
    /// Does what the browser's file picker does.
    async fn pick_files(&self, input: &str, files: &[String]) -> Result<()>;
}

impl PanelExt for Panel {
    async fn press(&self, name: &str) -> Result<()> {
        if let Err(error) = self.click_found(&pressable(name)).await {
            return Err(error.context(format!("the panel shows:\n{}", self.text().await?)));
        }
        Ok(())
    }

    async fn offers(&self, name: &str) -> Result<bool> {
        Ok(self.eval(&format!("return Boolean({})", pressable(name))).await? == true)
    }

    async fn write(&self, text: &str) -> Result<()> {
        self.fill("#message", text).await?;
        self.click(".composer .primary").await?;
        self.wait_for_value("#message", "").await
    }

    async fn act_on(&self, text: &str) -> Result<()> {
        self.press(&t!("mode-act")).await?;
        self.write(text).await
    }

    async fn choose(&self, field: &str, option: &str) -> Result<()> {
        let select = format!("select[name='{field}']");
        let options = format!("[...document.querySelectorAll({})]", json!(format!("{select} option")));
        let value =
            self.wait_for(&format!("{options}.find(it => it.text.startsWith({}))?.value", json!(option))).await?;
        self.fill(&select, value.as_str().context("an option has no value")?).await
    }

    async fn wait_for_value(&self, selector: &str, value: &str) -> Result<()> {
        self.wait_for(&format!("document.querySelector({})?.value === {}", json!(selector), json!(value)))
            .await
            .map(drop)
    }

    async fn wait_for_end(&self, text: &str) -> Result<()> {
        self.wait_for_text(text).await?;
        self.wait_for("!document.querySelector('.stop')").await.map(drop)
    }

    async fn pick_files(&self, input: &str, files: &[String]) -> Result<()> {
        let script = format!(
            "{} const input = document.querySelector('{input}');
             input.files = data.files;
             input.dispatchEvent(new window.Event('change', {{ bubbles: true }}));",
            transfer(files)
        );
        self.eval(&script).await.map(drop)
    }

    async fn texts(&self, selector: &str) -> Result<Vec<String>> {
        let script =
            format!("return [...document.querySelectorAll({})].map(it => it.textContent.trim())", json!(selector));
        Ok(serde_json::from_value(self.eval(&script).await?)?)
    }

    async fn click_again(&self, selector: &str) -> Result<()> {
        let element = format!("document.querySelector({})", json!(selector));
        self.wait_for(&format!("{element} !== null")).await?;
        let click = "new window.MouseEvent('click', { bubbles: true, detail: 2 })";
        self.eval(&format!("{element}.dispatchEvent({click})")).await.map(drop)
    }

    async fn compose(&self, selector: &str) -> Result<()> {
        let script = format!(
            "const keys = [{{ isComposing: true }}, {{ keyCode: 229 }}];
             return keys.flatMap(how => ['Enter', 'Escape'].map(key => document.querySelector({}).dispatchEvent(
               new window.KeyboardEvent('keydown', {{ key, bubbles: true, cancelable: true, ...how }}))));",
            json!(selector)
        );
        assert_eq!(self.eval(&script).await?, json!([true, true, true, true]), "the panel took an input method's key");
        Ok(())
    }
}
