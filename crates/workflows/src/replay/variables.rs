//! The steps that give a variable its value, and the conditions that test the page.

use super::calls::{CallKind, PAGE_TIMEOUT_MS, Preapproval, first_line};
use super::loops::item_path;
use super::pass::Pass;
use super::table_tool::{self, Reading};
use super::{Flow, Halt, Replayer};
use crate::assistant::ValueQuestion;
use crate::template;
use gate::secrets::escape;
use journal::{Ending, RunResult};
use page::Located;
use page::act::collecting::MAX_PAGES;
use protocol::capture::MASK;
use protocol::cards::Card;
use protocol::ids::Origin;
use protocol::journal::{Body, EndStatus};
use protocol::port::CardAnswer;
use protocol::tables::Gap;
use protocol::workflow::*;
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use transfers::files;
use words::t;

/// What a condition looks for may come a moment after the page has come to rest.
const CONDITION_PATIENCE_MS: u64 = 600;
/// What has no other reason to be missing from a sign-in page.
const SIGN_IN_PATIENCE_MS: u64 = 1_500;

fn failure(index: usize, name: &str, reason: String) -> Halt {
    Halt::Failed(t!("replay-failed", step = t!("replay-step", number = index + 1, what = name), reason = reason))
}

impl Replayer<'_> {
    /// The parameters, and the variables that have a value at this point.
    pub(super) fn values(&self, pass: &Pass) -> ParameterValues {
        let (state, mut values) = (self.journal.state(), pass.given.clone());
        let own =
            state.task.replay.as_ref().filter(|it| it.latest.as_ref().is_some_and(|latest| latest.row == pass.row()));
        let scopes = own.map(|progress| progress.scopes(&item_path(&pass.position.turns))).unwrap_or_default();
        let texts =
            scopes.into_iter().flatten().filter(|(name, _)| !name.starts_with(|it: char| it.is_ascii_uppercase()));
        values.extend(texts.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned()))));
        values.extend(pass.position.turns.last().map(|turn| (TURN.to_owned(), (turn.index + 1).to_string())));
        values
    }

    /// As [`Self::values`], but fails if the step uses a variable that only a step which was not taken would have set.
    pub(super) fn values_for(&self, pass: &Pass, index: usize, step: &Step) -> Flow<ParameterValues> {
        let values = self.values(pass);
        for name in template::names_used_by(step) {
            match values.get(&name) {
                None => return Err(failure(index, &name, t!("replay-no-value"))),
                Some(value) if value.contains(MASK) => return Err(failure(index, &name, t!("workflow-value-masked"))),
                Some(_) => {}
            }
        }
        Ok(values)
    }

    /// Takes a step that is no tool's.
    pub(super) async fn set_variables(&mut self, pass: &Pass, index: usize, step: &Step) -> Flow {
        let values = self.values_for(pass, index, step)?;
        let one = |name: &str, text: &str| Map::from_iter([(name.to_owned(), escape(text).into())]);
        let mut variables = Variables { item: item_path(&pass.position.turns), ..Variables::default() };
        variables.sources.extend(step.site().cloned());
        variables.values = match step {
            Step::Read(step) => one(&step.read, &self.read(index, step, &values).await?),
            Step::ReadTable(step) => {
                variables.address = self.address().await;
                Map::from_iter([(step.read_table.clone(), self.read_table(index, step).await?)])
            }
            Step::Keep(step) => one(&step.keep, &self.keep(pass, index, step, &values).await?),
            Step::Ask(step) => one(&step.ask, &self.ask(step, &values).await?),
            Step::Model(step) => {
                let written = self.have_written(index, step, &values).await?;
                variables.sources = self.journal.state().permissions.sources().clone();
                written
            }
            Step::Tool(_) | Step::ForEach(_) | Step::If(_) | Step::SignIn(_) => return Ok(()),
        };
        self.journal.add(Body::Variables(variables));
        Ok(())
    }

    pub(super) async fn values_on_page(
        &mut self,
        step: &ReadStep,
        values: &ParameterValues,
    ) -> RunResult<BTreeSet<String>> {
        let found = self.dispatcher.page().values_at(&template::fill_place(&step.from, values), &step.site).await;
        let mut found = self.or_nothing(found).await?.unwrap_or_default();
        found.retain(|value| !view::is_progress(value));
        Ok(found)
    }

    /// Tells whether there is time left for what a step reads to appear.
    async fn wait_to_read(&mut self, index: usize, name: &str, began_ms: u64) -> Flow<bool> {
        if self.now_ms() > began_ms + SIGN_IN_PATIENCE_MS && self.shows_sign_in().await? {
            return Err(Halt::SignedOut(t!(
                "replay-signed-out",
                step = t!("replay-step", number = index + 1, what = name)
            )));
        }
        Ok(self.wait_a_moment(began_ms, PAGE_TIMEOUT_MS).await)
    }

    async fn read(&mut self, index: usize, step: &ReadStep, values: &ParameterValues) -> Flow<String> {
        let began_ms = self.now_ms();
        loop {
            let mut found = self.values_on_page(step, values).await?;
            // A page may draw the place before its value. One that stays empty is empty.
            let is_due =
                found.first().is_some_and(|it| !it.is_empty()) || self.now_ms() > began_ms + SIGN_IN_PATIENCE_MS;
            if found.len() == 1 && is_due {
                return Ok(self.dispatcher.masked(found.pop_first().unwrap_or_default()));
            }
            if !self.wait_to_read(index, &step.read, began_ms).await? {
                let place = template::fill_place(&step.from, values);
                let words = [place.under, place.row, place.label, place.text]
                    .into_iter()
                    .filter(|it| it.contains(char::is_alphanumeric));
                let place = words.collect::<Vec<_>>().join(" · ");
                let reason = if found.is_empty() {
                    t!("replay-value-missing", place = place)
                } else {
                    t!("replay-values-several", place = place)
                };
                return Err(failure(index, &step.read, reason));
            }
        }
    }

    async fn call_table_tool(&mut self, step: &ReadTableStep, pages: usize) -> RunResult<Result<Reading, String>> {
        let arguments = table_tool::Arguments { columns: columns_of(step), site: step.site.clone(), pages };
        let outcome = self.call(CallKind::Aside, table_tool::NAME, json!(arguments), Preapproval::default()).await?;
        Ok(self.tables.reading.take().ok_or_else(|| first_line(&outcome).to_owned()))
    }

    async fn has_table(&mut self, step: &ReadTableStep) -> RunResult<bool> {
        let found = table_tool::find(self.dispatcher.page(), &columns_of(step), &step.site).await;
        Ok(self.or_nothing(found).await?.flatten().is_some())
    }

    /// Tells whether the table had a next page, which the tab now shows.
    pub(super) async fn turn_page(&mut self, step: &ReadTableStep) -> RunResult<bool> {
        Ok(self.has_table(step).await? && self.call_table_tool(step, 2).await?.is_ok_and(|reading| reading.pages > 1))
    }

    /// A table that may not be whole fails the step, as the steps after it would take it for all there is.
    async fn read_table(&mut self, index: usize, step: &ReadTableStep) -> Flow<Value> {
        let began_ms = self.now_ms();
        while !self.has_table(step).await? && self.wait_to_read(index, &step.read_table, began_ms).await? {}
        let pages = step.pages.map_or(MAX_PAGES, |pages| (pages as usize).clamp(1, MAX_PAGES));
        let read = self.call_table_tool(step, pages).await?;
        let Reading { table, mut gaps, .. } = read.map_err(|reason| failure(index, &step.read_table, reason))?;
        gaps.retain(|gap| {
            step.pages.is_none() || !matches!(gap, Gap::MorePages | Gap::EarlierPages | Gap::Stated { .. })
        });
        if !gaps.is_empty() {
            return Err(failure(index, &step.read_table, t!("replay-table-partial", reason = Gap::describe(&gaps))));
        }
        let item = |row: Vec<String>| {
            Value::Object(step.columns.keys().cloned().zip(row.iter().map(|cell| escape(cell).into())).collect())
        };
        Ok(table.rows.into_iter().map(item).collect())
    }

    /// Gives the file's name.
    async fn keep(&mut self, pass: &Pass, index: usize, step: &KeepStep, values: &ParameterValues) -> Flow<String> {
        let own = |files: &[protocol::journal::Attachment]| {
            files.iter().skip(pass.position.files_before as usize).rfind(|it| it.from.is_some()).cloned()
        };
        let file =
            own(&self.journal.state().files).ok_or_else(|| failure(index, &step.keep, t!("replay-no-download")))?;
        let fetcher = self.dispatcher.fetcher();
        if let Some(site) = files::site_to_allow(fetcher, &file) {
            return Err(failure(index, &step.keep, t!("replay-download-elsewhere", site = site.0)));
        }
        let (blob, _) =
            files::load(fetcher, &file).await.map_err(|error| failure(index, &step.keep, error.to_string()))?;
        if step.name.is_empty() {
            return Ok(file.name);
        }
        let name = protocol::file_name::safe_file_name(
            &template::fill_text(&step.name, values).replace(['/', '\\'], "-"),
            None,
        );
        let saved = files::save(fetcher, &name, blob, file.from.unwrap_or_else(Origin::files)).await;
        saved.map(|_| name).map_err(|error| failure(index, &step.keep, error.to_string()))
    }

    async fn ask(&mut self, step: &AskStep, values: &ParameterValues) -> RunResult<String> {
        let options = step.options.iter().map(|option| template::fill_text(option, values)).collect();
        match self
            .journal
            .ask(Card::Question { question: template::fill_text(&step.question, values), options })
            .await?
        {
            Some(CardAnswer::Question(answer)) => Ok(answer),
            _ => Err(Ending::new(EndStatus::Stopped)),
        }
    }

    async fn have_written(
        &mut self,
        index: usize,
        step: &ModelStep,
        values: &ParameterValues,
    ) -> Flow<Map<String, Value>> {
        let mut wanted = step.schema.clone();
        wanted.entry("type").or_insert("string".into());
        let schema = closed(&json!({ "type": "object", "properties": { "value": wanted } }));
        let prompt = template::fill_text(&step.prompt, values);
        let written = self
            .assistant
            .write_value(self.dispatcher, ValueQuestion { prompt: &prompt, schema: &schema, with_page: step.page })
            .await?;
        match written.and_then(|written| as_texts(&written, &schema)).map(|mut it| it["value"].take()) {
            Some(Value::Object(fields)) => Ok(fields),
            Some(value) => Ok(Map::from_iter([(step.model.clone(), value)])),
            None => Err(failure(index, &step.model, t!("replay-model-misfit"))),
        }
    }

    /// Never takes the other branch just because the page cannot be read.
    pub(super) async fn holds(&mut self, pass: &Pass, index: usize, condition: &Condition) -> Flow<bool> {
        let step = Step::If(IfStep { condition: condition.clone(), steps: Vec::new(), otherwise: Vec::new() });
        let (condition, began_ms) =
            (template::fill_condition(condition, &self.values_for(pass, index, &step)?), self.now_ms());
        loop {
            let seen = match &condition {
                Condition::Equal([one, other]) => return Ok(one.trim().to_lowercase() == other.trim().to_lowercase()),
                Condition::LastTurn(wanted) => {
                    let turn = pass.position.turns.last().map_or(0, |turn| turn.index as usize + 1);
                    return Ok(self.with_items(pass, |items| items.len() == turn) == *wanted);
                }
                Condition::Text(text) => {
                    let seen = self.dispatcher.page().has_line(text).await;
                    self.or_nothing(seen).await?
                }
                Condition::Control(control) => self.locate_on(control, None).await?.map(|it| it != Located::Nothing),
            };
            let limit_ms = if seen.is_some() { CONDITION_PATIENCE_MS } else { PAGE_TIMEOUT_MS };
            if seen == Some(true) || !self.wait_a_moment(began_ms, limit_ms).await {
                let name = t!("replay-step", number = index + 1, what = "if");
                if seen == Some(false) && self.replay.rows.is_some() && self.shows_sign_in().await? {
                    return Err(Halt::SignedOut(t!("replay-signed-out", step = name)));
                }
                return seen.ok_or_else(|| failure(index, "if", t!("replay-unreadable")));
            }
        }
    }
}

fn columns_of(step: &ReadTableStep) -> Vec<String> {
    step.columns.values().filter_map(Value::as_str).map(str::to_owned).collect()
}

/// The schema with every property required and no other allowed, as providers want for a constrained reply.
fn closed(schema: &Value) -> Value {
    let mut schema = schema.clone();
    if let Some(properties) = schema["properties"].as_object().cloned() {
        schema["required"] = properties.keys().cloned().collect();
        schema["properties"] =
            Value::Object(properties.iter().map(|(name, own)| (name.clone(), closed(own))).collect());
        schema["additionalProperties"] = false.into();
    } else if schema["items"].is_object() {
        schema["items"] = closed(&schema["items"]);
    }
    schema
}

/// The value with a text for each number and truth value. `None` if it does not fit the schema.
fn as_texts(value: &Value, schema: &Value) -> Option<Value> {
    if schema["enum"].as_array().is_some_and(|allowed| !allowed.contains(value)) {
        return None;
    }
    match (schema["type"].as_str().unwrap_or("string"), value) {
        ("string", Value::String(text)) => Some(escape(text).into()),
        ("number", Value::Number(_)) | ("boolean", Value::Bool(_)) => Some(value.to_string().into()),
        ("integer", Value::Number(number)) => number.as_i64().map(|whole| whole.to_string().into()),
        ("array", Value::Array(items)) => items.iter().map(|item| as_texts(item, &schema["items"])).collect(),
        ("object", Value::Object(fields)) => (schema["properties"].as_object()?.iter())
            .map(|(name, own)| Some((name.clone(), as_texts(fields.get(name)?, own)?)))
            .collect::<Option<Map<_, _>>>()
            .map(Value::Object),
        _ => None,
    }
}
