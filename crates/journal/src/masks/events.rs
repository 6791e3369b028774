//! Which texts of an event or a workflow are masked.

use super::{Masks, Reach};
use gate::secrets::{TYPED_ARGUMENTS, names_in, typed_text};
use protocol::cards::{Card, Effect};
use protocol::journal::Body;
use protocol::target::TargetRecord;
use protocol::workflow::{ElementLocator, Expectation, Parameter, Step, StepTrace, ToolStep, Workflow};
use serde_json::Value;

impl Masks {
    /// For an event that is added to a conversation, where the model may still need what the user wrote.
    pub fn hide_in_event(&self, body: &mut Body) {
        Pass { masks: self, prose: Reach::NoFurther, typed: Reach::NoFurther }.event(body);
    }

    /// For an event that is kept or exported. Even a short password goes, from its call and wherever it stands alone.
    pub fn scrub_event(&self, body: &mut Body) {
        Pass { masks: self, prose: Reach::Alone, typed: Reach::Whole }.event(body);
        if let Body::Reply(reply) = body {
            // A provider signs these, so they cannot be edited.
            reply.private.take_if(|private| !self.find("", &private.fields.to_string(), Reach::Alone).is_empty());
        }
    }

    /// A step that now types a secret is marked as doing so.
    pub fn hide_in_workflow(&self, workflow: &mut Workflow) {
        Pass { masks: self, prose: Reach::NoFurther, typed: Reach::NoFurther }.workflow(workflow);
    }
}

/// The masks, with their reach in sentences and in text that is to be typed.
struct Pass<'a> {
    masks: &'a Masks,
    prose: Reach,
    typed: Reach,
}

impl Pass<'_> {
    /// For addresses, names and values, which are used as they stand.
    fn data(&self, text: &mut String) {
        self.masks.hide(text);
    }

    fn prose(&self, text: &mut String) {
        self.masks.hide_reaching("", text, self.prose);
    }

    fn typed(&self, label: &str, text: &mut String) {
        self.masks.hide_reaching(label, text, self.typed);
    }

    fn argument(&self, field: &str, name: &str, value: &mut Value) {
        match value {
            Value::String(text) if TYPED_ARGUMENTS.contains(&name) => self.typed(field, text),
            Value::String(text) if matches!(name, "summary" | "question" | "prompt") => self.prose(text),
            Value::String(text) => self.masks.hide_under(name, text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.argument(field, name, item)),
            Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| self.argument(field, name, value)),
            Value::Number(number) if TYPED_ARGUMENTS.contains(&name) => {
                let mut text = number.to_string();
                self.typed(field, &mut text);
                if text != number.to_string() {
                    *value = text.into();
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    fn arguments(&self, arguments: &mut Value) {
        self.argument("", "", arguments);
    }

    fn target(&self, target: &mut Option<TargetRecord>) {
        for TargetRecord { name, context, frame_path, details, .. } in target.iter_mut() {
            let texts = [name, context, &mut details.label, &mut details.section];
            texts.into_iter().chain(frame_path).for_each(|text| self.data(text));
        }
    }

    fn trace(&self, trace: &mut StepTrace) {
        trace.quotations_mut().into_iter().for_each(|text| self.prose(text));
        let paths = trace.writes.iter_mut().flat_map(|write| write.redirect.iter_mut().chain([&mut write.path]));
        paths.chain([&mut trace.address]).for_each(|text| self.data(text));
        self.target(&mut trace.target);
        trace.copied.iter_mut().for_each(|copied| self.typed("", &mut copied.value));
    }

    fn workflow(&self, workflow: &mut Workflow) {
        for Parameter { name, default, example, values, .. } in &mut workflow.parameters {
            default.iter_mut().chain(values).chain([example]).for_each(|text| self.typed(name, text));
        }
        self.prose(&mut workflow.name);
        self.data(&mut workflow.start);
        let parameters = &workflow.parameters;
        Step::edit_each(&mut workflow.steps, &mut |step| match step {
            Step::Tool(step) => self.tool_step(step, parameters),
            Step::SignIn(step) => self.data(&mut step.lands_on),
            other => other.templates_mut().into_iter().for_each(|text| self.data(text)),
        });
    }

    fn tool_step(&self, step: &mut ToolStep, parameters: &[Parameter]) {
        let field = step.target.as_ref().map_or("", |target| &target.name);
        step.arguments.iter_mut().for_each(|(name, value)| self.argument(field, name, value));
        let Expectation { sends, path, message, text, ignores, .. } = &mut step.expect;
        let target = step.target.iter_mut().flat_map(ElementLocator::templates_mut);
        target.chain(sends).chain(ignores).chain([path, message, text]).for_each(|text| self.data(text));

        let arguments = Value::Object(step.arguments.clone());
        let typed = typed_text(&arguments).unwrap_or_default();
        let used = parameters.iter().filter(|it| typed.contains(&format!("{{{{{}}}}}", it.name)));
        let values = used.flat_map(|it| it.default.iter().chain(&it.values)).map(String::as_str);
        if values.chain([typed]).flat_map(names_in).next().is_some() && !step.effects.contains(&Effect::Secret) {
            step.effects.push(Effect::Secret);
        }
    }

    /// The match has no wildcard, so whoever adds a kind of event must say which of its texts can come from outside.
    fn event(&self, body: &mut Body) {
        match body {
            Body::User { text } | Body::Answer { text, .. } | Body::Scratchpad { text } | Body::Guidance { text } => {
                self.prose(text)
            }
            Body::File(file) => file.address.iter_mut().chain([&mut file.name]).for_each(|text| self.data(text)),
            Body::Observation(output) | Body::ToolResult { output, .. } | Body::Briefing { output, .. } => {
                self.prose(&mut output.text);
                output.trace.iter_mut().for_each(|trace| self.trace(trace));
            }
            Body::Reply(reply) => {
                [&mut reply.text, &mut reply.reasoning].into_iter().for_each(|text| self.prose(text));
                reply.calls.iter_mut().for_each(|call| self.arguments(&mut call.arguments));
            }
            Body::ToolCall(call) => self.arguments(&mut call.arguments),
            Body::Card { card: Card::Approval { steps, .. } } => {
                for step in steps {
                    self.arguments(&mut step.arguments);
                    self.target(&mut step.target);
                    step.text.iter_mut().for_each(|text| self.typed("", text));
                    step.request.iter_mut().for_each(|request| self.data(&mut request.address));
                    let sent = step.request.iter_mut().flat_map(|request| &mut request.fields);
                    for (name, value) in step.values.iter_mut().chain(sent) {
                        self.data(name);
                        self.typed(name, value);
                    }
                }
            }
            Body::Card { card: Card::Question { question, options } } => {
                options.iter_mut().chain([question]).for_each(|text| self.prose(text));
            }
            Body::Card { card: Card::Plan { plan } } | Body::Plan { approved: Some(plan), .. } => {
                plan.steps.iter_mut().chain([&mut plan.goal]).for_each(|text| self.prose(text));
            }
            Body::Intent { target, .. } => self.target(target),
            Body::Review(review) => {
                let texts = [&mut review.observation, &mut review.obstacles];
                review.next_steps.iter_mut().chain(texts).for_each(|text| self.prose(text));
            }
            Body::Ledger { items, .. } => {
                for item in items {
                    item.fields.iter_mut().for_each(|(name, text)| self.masks.hide_under(name, text));
                    self.data(&mut item.source_url);
                }
            }
            Body::Skill { advice, .. } => self.data(advice),
            Body::Replay(replay) => {
                if let Some(rows) = &mut replay.rows {
                    let left_out = rows.left_out.iter_mut().map(|row| &mut row.cells);
                    let cells = rows.table.rows.iter_mut().chain(rows.converted.values_mut()).chain(left_out);
                    cells.flatten().for_each(|text| self.typed("", text));
                }
                replay.values.iter_mut().for_each(|(name, text)| self.typed(name, text));
                self.workflow(&mut replay.workflow);
            }
            Body::Step { position, .. } => position.turns.iter_mut().for_each(|turn| self.data(&mut turn.address)),
            Body::Variables(variables) => {
                variables.values.iter_mut().for_each(|(name, value)| self.argument("", name, value));
                self.data(&mut variables.address);
            }
            Body::Repaired { workflow } => self.workflow(workflow),
            // A run compares the system prompt with its own, so only a copy that is kept or exported may differ.
            Body::Epoch(epoch) if self.prose == Reach::NoFurther => self.prose(&mut epoch.summary),
            Body::Epoch(epoch) => {
                self.prose(&mut epoch.summary);
                self.data(&mut epoch.system);
            }
            Body::Notice(notice) => self.prose(&mut notice.text),
            Body::End { answer, problem, .. } => {
                problem.iter_mut().map(|problem| &mut problem.text).chain([answer]).for_each(|text| self.prose(text));
            }
            Body::Plan { approved: None, .. }
            | Body::Start { .. }
            | Body::Relayed { .. }
            | Body::Approval { .. }
            | Body::ApiAllowed
            | Body::Allowed(_)
            | Body::Revoked
            | Body::Paused { .. }
            | Body::Resumed => {}
        }
    }
}
