//! Keeps secrets from models and from the journal, by replacing them in every text that is added to it.

use gate::secrets::placeholder;
use protocol::cards::Card;
use protocol::journal::Body;
use protocol::settings::Settings;
use protocol::target::TargetRecord;
use serde_json::Value;

/// A shorter API key is a dummy such as "none", which must not be masked wherever it occurs.
const MIN_KEY_BYTES: usize = 8;
const MAX_LEARNED_MASKS: usize = 400;

/// Texts to hide, each with what stands for it, the longest first.
#[derive(Clone, Debug, Default)]
pub struct Masks(Vec<(String, String)>);

impl Masks {
    pub fn of(settings: &Settings) -> Self {
        let mut masks = Self::default();
        settings.secrets.iter().for_each(|secret| masks.add(&secret.value, &placeholder(&secret.name)));
        let keys = settings
            .models
            .iter()
            .chain(&settings.transcriber)
            .map(|model| &model.api_key)
            .filter(|key| key.len() >= MIN_KEY_BYTES);
        keys.for_each(|key| masks.add(key, "[key]"));
        masks
    }

    /// For what a page held in a password or card field.
    pub fn learn(&mut self, value: &str) {
        if self.0.len() < MAX_LEARNED_MASKS {
            self.add(value, protocol::capture::MASK);
        }
    }

    pub fn and(mut self, other: &Self) -> Self {
        other.0.iter().for_each(|(form, mask)| self.insert(form, mask));
        self
    }

    /// Also hides the value as a view quotes it and as an address carries it.
    fn add(&mut self, value: &str, mask: &str) {
        let quoted = Value::from(value).to_string();
        let in_form: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
        let in_script = [("+", "%20"), ("%21", "!"), ("%27", "'"), ("%28", "("), ("%29", ")"), ("%7E", "~")];
        let in_script = in_script.iter().fold(in_form.clone(), |text, (from, to)| text.replace(from, to));
        [value, &quoted[1..quoted.len() - 1], &in_form, &in_script].iter().for_each(|form| self.insert(form, mask));
    }

    fn insert(&mut self, form: &str, mask: &str) {
        if !form.is_empty() && self.0.iter().all(|(known, _)| known != form) {
            let place = self.0.partition_point(|(known, _)| known.len() >= form.len());
            self.0.insert(place, (form.to_owned(), mask.to_owned()));
        }
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.0.iter().any(|(form, _)| text.contains(form))
    }

    /// In one pass, so that no mask is itself masked.
    pub fn hide(&self, text: &mut String) {
        if !self.occur_in(text) {
            return;
        }
        let (mut hidden, mut rest) = (String::with_capacity(text.len()), text.as_str());
        while let Some(next) = rest.chars().next() {
            let found = self.0.iter().find_map(|(form, mask)| {
                rest.strip_prefix(mask.as_str()).or_else(|| rest.strip_prefix(form.as_str())).map(|after| (mask, after))
            });
            let (shown, after) = found.map_or(rest.split_at(next.len_utf8()), |(mask, after)| (mask.as_str(), after));
            hidden.push_str(shown);
            rest = after;
        }
        *text = hidden;
    }

    fn hide_in_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in_json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.hide_in_json(field)),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    fn hide_in_target(&self, target: &mut Option<TargetRecord>) {
        for TargetRecord { name, context, frame_path, .. } in target.iter_mut() {
            [name, context].into_iter().chain(frame_path).for_each(|text| self.hide(text));
        }
    }

    pub fn hide_in_workflow(&self, workflow: &mut protocol::workflow::Workflow) {
        let defaults = workflow.parameters.iter_mut().map(|parameter| &mut parameter.default);
        defaults.chain([&mut workflow.name, &mut workflow.start]).for_each(|text| self.hide(text));
        for step in &mut workflow.steps {
            step.arguments.values_mut().for_each(|value| self.hide_in_json(value));
            let target = step.target.iter_mut().flat_map(|it| [&mut it.name, &mut it.near, &mut it.context]);
            target.chain([&mut step.expect.text]).for_each(|text| self.hide(text));
        }
    }

    /// The match has no wildcard, so whoever adds a kind of event must say which of its texts can come from outside.
    pub fn hide_in_event(&self, body: &mut Body) {
        match body {
            Body::User { text } | Body::Answer { text, .. } | Body::Scratchpad { text } | Body::Guidance { text } => {
                self.hide(text)
            }
            Body::File(file) => file.address.iter_mut().chain([&mut file.name]).for_each(|text| self.hide(text)),
            Body::Observation(output) | Body::ToolResult { output, .. } | Body::Briefing { output, .. } => {
                self.hide(&mut output.text);
                if let Some(trace) = &mut output.trace {
                    [&mut trace.address, &mut trace.appeared].into_iter().for_each(|text| self.hide(text));
                    self.hide_in_target(&mut trace.target);
                }
            }
            Body::Reply(reply) => {
                [&mut reply.text, &mut reply.reasoning].into_iter().for_each(|text| self.hide(text));
                reply.calls.iter_mut().for_each(|call| self.hide_in_json(&mut call.arguments));
            }
            Body::ToolCall(call) => self.hide_in_json(&mut call.arguments),
            Body::Card { card: Card::Approval { steps, .. } } => {
                for step in steps {
                    self.hide_in_json(&mut step.arguments);
                    self.hide_in_target(&mut step.target);
                    step.text.iter_mut().for_each(|text| self.hide(text));
                    step.values.iter_mut().flat_map(|(name, value)| [name, value]).for_each(|text| self.hide(text));
                    if let Some(request) = &mut step.request {
                        let fields = request.fields.iter_mut().flat_map(|(name, value)| [name, value]);
                        fields.chain([&mut request.address]).for_each(|text| self.hide(text));
                    }
                }
            }
            Body::Card { card: Card::Question { question, options } } => {
                options.iter_mut().chain([question]).for_each(|text| self.hide(text));
            }
            Body::Card { card: Card::Plan { plan } } | Body::Plan { approved: Some(plan), .. } => {
                plan.steps.iter_mut().chain([&mut plan.goal]).for_each(|text| self.hide(text));
            }
            Body::Intent { target, .. } => self.hide_in_target(target),
            Body::Review(review) => {
                let texts = [&mut review.observation, &mut review.obstacles];
                review.next_steps.iter_mut().chain(texts).for_each(|text| self.hide(text));
            }
            Body::Ledger { items, .. } => {
                for item in items {
                    item.fields.values_mut().chain([&mut item.source_url]).for_each(|text| self.hide(text));
                }
            }
            Body::Skill { advice, .. } => self.hide(advice),
            Body::Replay(replay) => {
                let cells = replay.rows.iter_mut().flat_map(|rows| rows.table.rows.iter_mut().flatten());
                cells.chain(replay.values.values_mut()).for_each(|text| self.hide(text));
                self.hide_in_workflow(&mut replay.workflow);
            }
            Body::Repaired { workflow } => self.hide_in_workflow(workflow),
            Body::Epoch(epoch) => self.hide(&mut epoch.summary),
            Body::Notice(notice) => self.hide(&mut notice.text),
            Body::End { answer, problem, .. } => {
                problem.iter_mut().map(|problem| &mut problem.text).chain([answer]).for_each(|text| self.hide(text));
            }
            Body::Plan { approved: None, .. }
            | Body::Start { .. }
            | Body::Relayed { .. }
            | Body::Approval { .. }
            | Body::ApiAllowed
            | Body::Allowed(_)
            | Body::Revoked
            | Body::Step { .. }
            | Body::Paused { .. }
            | Body::Resumed => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use protocol::ids::Origin;
    use protocol::settings::Secret;

    fn secret(value: &str) -> Secret {
        Secret { name: "bank".into(), origin: Origin("https://bank.test".into()), value: value.into() }
    }

    fn hidden(value: &str, text: &str) -> String {
        let mut text = text.to_owned();
        Masks::of(&Settings { secrets: vec![secret(value)], ..Settings::default() }).hide(&mut text);
        text
    }

    #[test]
    fn a_secret_is_hidden_as_it_is_quoted_and_encoded() {
        for form in [r#"é "a"!"#, r#"é \"a\"!"#, "%C3%A9+%22a%22%21", "%C3%A9%20%22a%22!"] {
            assert_eq!(hidden(r#"é "a"!"#, &format!("<{form}>")), "<{{secret:bank}}>");
        }
    }

    #[test]
    fn a_placeholder_survives_a_secret_that_is_part_of_it() {
        assert_eq!(hidden("secret", "secret {{secret:bank}}"), "{{secret:bank}} {{secret:bank}}");
    }
}
