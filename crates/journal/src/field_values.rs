//! What a conversation has seen in password and card fields, or typed into them. Only fingerprints of it are kept.

use crate::masks::{self, Fingerprints, Masks};
use crate::records::Records;
use gate::secrets::{names_in, typed_text};
use host::StoreError;
use protocol::capture::MASK;
use protocol::cards::Card;
use protocol::ids::ConversationId;
use protocol::journal::Body;
use protocol::passwords::is_password_label;
use protocol::target::TargetRecord;
use serde_json::Value;
use std::rc::Rc;

pub struct FieldValues {
    fingerprints: Rc<Fingerprints>,
    /// The arguments of the call that is under way.
    arguments: Value,
}

impl FieldValues {
    pub fn new(id: &ConversationId) -> Self {
        Self { fingerprints: Rc::new(Fingerprints::salted(&id.0)), arguments: Value::Null }
    }

    /// `None` if none are stored for the conversation.
    pub async fn load(records: &Records, id: &ConversationId) -> Result<Option<Self>, StoreError> {
        let stored: Option<Fingerprints> = records.read(&key(id)).await?;
        Ok(stored.map(|stored| Self { fingerprints: Rc::new(stored), arguments: Value::Null }))
    }

    /// Stores them as they are now, whatever is learnt before the future ends.
    pub fn store<'a>(
        &self,
        records: &'a Records,
        id: &ConversationId,
    ) -> impl Future<Output = Result<(), StoreError>> + use<'a> {
        let (key, fingerprints) = (key(id), self.fingerprints.clone());
        async move { records.put(&key, &*fingerprints).await }
    }

    /// Leaves alone what a run may have stored meanwhile.
    pub async fn store_if_absent(&self, records: &Records, id: &ConversationId) -> Result<(), StoreError> {
        let fill = |stored: &mut Option<Fingerprints>| _ = stored.get_or_insert_with(|| (*self.fingerprints).clone());
        records.revise(&key(id), fill).await.map(drop)
    }

    pub fn is_empty(&self) -> bool {
        self.fingerprints.is_empty()
    }

    /// For these values, and for the secrets and keys of the settings.
    pub fn masks(&self, records: &Records) -> Masks {
        records.masks().with_learned(self.fingerprints.clone())
    }

    /// Returns whether the value was new.
    pub fn learn(&mut self, value: &str) -> bool {
        masks::learn(Rc::make_mut(&mut self.fingerprints), value)
    }

    /// Takes in the conversation's next event. Returns whether it types a new value into such a field, or asks to.
    pub fn learn_from(&mut self, body: &Body) -> bool {
        let typed: Vec<_> = match body {
            Body::ToolCall(call) => {
                self.arguments.clone_from(&call.arguments);
                Vec::new()
            }
            Body::Intent { target, .. } => password_in(&self.arguments, target).into_iter().collect(),
            Body::Card { card: Card::Approval { steps, .. } } => {
                steps.iter().filter_map(|step| password_in(&step.arguments, &step.target)).collect()
            }
            _ => Vec::new(),
        };
        typed.iter().filter(|value| self.learn(value)).count() > 0
    }
}

pub fn key(id: &ConversationId) -> String {
    format!("masks/{id}")
}

/// What a call types in clear into a field for a password or a card.
fn password_in(arguments: &Value, target: &Option<TargetRecord>) -> Option<String> {
    target.as_ref().filter(|field| field.is_secret || (field.role == "textbox" && is_password_label(&field.name)))?;
    // Some models write a PIN as a number.
    let number = || gate::secrets::TYPED_ARGUMENTS.iter().find_map(|name| arguments.get(name)?.as_number());
    let text = typed_text(arguments).map(str::to_owned).or_else(|| number().map(ToString::to_string))?;
    // A line break after a value is no part of it.
    let text = text.trim_end_matches(['\n', '\r']);
    (names_in(text).next().is_none() && !text.contains(MASK)).then(|| text.to_owned())
}
