//! All that a policy has: the instruction, what a model would be sent, and the tools.

use regex::Regex;
use tests::Control;
use tests::prelude::*;

pub struct Player {
    model: ManualModel,
    pub task: String,
    /// The latest whole view.
    pub view: String,
}

/// The groups of each match of `pattern`.
pub fn matches<const N: usize>(pattern: &str, text: &str) -> Result<Vec<[String; N]>> {
    let group = |found: &regex::Captures, index: usize| found.get(index + 1).map_or("", |it| it.as_str()).to_owned();
    Ok(Regex::new(pattern)?
        .captures_iter(text)
        .map(|found| std::array::from_fn(|index| group(&found, index)))
        .collect())
}

/// The groups of the first match of `pattern`.
pub fn first<const N: usize>(pattern: &str, text: &str) -> Result<[String; N]> {
    matches(pattern, text)?.into_iter().next().with_context(|| format!("nothing matches {pattern}"))
}

impl Player {
    pub fn new(model: ManualModel, task: &str) -> Self {
        Self { view: model.view(), model, task: task.to_owned() }
    }

    pub fn into_chat(self) -> runner::Chat {
        self.model.chat
    }

    pub fn asked<const N: usize>(&self, pattern: &str) -> Result<[String; N]> {
        first(pattern, &self.task)
    }

    pub async fn call(&mut self, tool: &str, arguments: Value) -> Result<String> {
        self.model.ok(tool, arguments).await
    }

    pub async fn look(&mut self) -> Result<()> {
        self.view = self.call("get_accessibility_tree", json!({ "scope": "page" })).await?;
        Ok(())
    }

    /// The controls of the latest view that have this role, or all of them for an empty one.
    pub fn all(&self, role: &str) -> Vec<Control> {
        Control::all_in(&self.view).into_iter().filter(|control| role.is_empty() || control.role == role).collect()
    }

    pub fn nth(&self, role: &str, index: usize) -> Result<Control> {
        self.all(role).into_iter().nth(index).with_context(|| format!("there is no {role} number {index}"))
    }

    /// The first control of this name, if the latest view has one.
    pub fn named(&self, name: &str) -> Option<Control> {
        self.all("").into_iter().find(|control| control.name == name)
    }

    /// The first control with `name` in its name, after the first place where the view has `text`.
    pub fn after(&self, text: &str, name: &str) -> Result<Control> {
        let (_, rest) = self.view.split_once(text).with_context(|| format!("{text} is not in the view"))?;
        let found = Control::all_in(rest).into_iter().find(|control| control.name.to_lowercase().contains(name));
        found.with_context(|| format!("no {name} follows {text}"))
    }

    pub async fn click(&mut self, control: Control) -> Result<String> {
        self.call("click_ax", json!({ "ref": control.number })).await
    }

    /// Clicks the control of this name: by its number if the latest view has it.
    pub async fn press(&mut self, name: &str) -> Result<String> {
        let reference = self.named(name).map_or(json!(name), |control| json!(control.number));
        self.call("click_ax", json!({ "ref": reference })).await
    }

    pub async fn set(&mut self, control: Control, value: &str) -> Result<String> {
        self.call("set_field", json!({ "ref": control.number, "value": value })).await
    }

    /// Fills the last text boxes of the view and presses its last button.
    pub async fn answer(&mut self, values: &[&str]) -> Result<String> {
        for (control, value) in self.all("textbox").into_iter().rev().zip(values.iter().rev()).rev() {
            self.set(control, value).await?;
        }
        self.submit().await
    }

    pub async fn submit(&mut self) -> Result<String> {
        self.click(self.all("button").pop().context("there is no button")?).await
    }
}
