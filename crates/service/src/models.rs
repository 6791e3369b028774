//! The agent's [`Models`]: an [`llm::Client`], and the checks that come before its requests.

use crate::platform::Platform;
use async_trait::async_trait;
use host::Models;
use journal::Records;
use protocol::model::{ModelInfo, ModelSettings, Quirks};
use protocol::port::{CommandError, Delta};
use std::rc::Rc;

pub struct ModelClient {
    client: llm::Client,
    platform: Rc<dyn Platform>,
}

impl ModelClient {
    pub(crate) fn new(client: llm::Client, platform: Rc<dyn Platform>) -> Self {
        Self { client, platform }
    }

    /// The client, with the `Origin` header removed for those of these models' servers that reject it.
    pub async fn client_for(&self, models: &[ModelSettings]) -> &llm::Client {
        // Most servers accept the header, so the request is tried anyway. One that does not says so in its error.
        if let Err(error) = self.platform.strip_origin_header(&llm::origin_rewrites(models)).await {
            self.platform.log_error("could not hide its Origin header", &error.text);
        }
        &self.client
    }

    /// Validates a model's settings for a request outside a run, and returns them normalised, with their client.
    pub async fn checked_client(
        &self,
        records: &Records,
        model: &ModelSettings,
    ) -> Result<(ModelSettings, &llm::Client), CommandError> {
        let model = llm::normalize_settings(model)?;
        // Unreadable settings count as the defaults, so that they do not keep the user from setting up a new model.
        agent::settings::check_local(&records.settings().await.unwrap_or_default(), &model)?;
        let client = self.client_for(std::slice::from_ref(&model)).await;
        Ok((model, client))
    }
}

#[async_trait(?Send)]
impl Models for ModelClient {
    async fn info(&self, model: &ModelSettings) -> ModelInfo {
        self.client_for(std::slice::from_ref(model)).await.model_info(model).await
    }

    async fn chat(
        &self,
        model: &ModelSettings,
        quirks: &Quirks,
        request: &llm::Request,
        on_delta: &mut dyn FnMut(Delta),
    ) -> Result<llm::Reply, llm::Error> {
        self.client_for(std::slice::from_ref(model)).await.chat(model, quirks, request, on_delta).await
    }
}
