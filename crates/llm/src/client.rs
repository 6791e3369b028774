//! Sends chat requests, and retries those that fail for a temporary reason.

use crate::endpoint::Endpoint;
use crate::error::Error;
use crate::failure::{ErrorResponse, Failure};
use crate::http::{Http, Transport};
use crate::prompt::Prompt;
use crate::reader::Reader;
use crate::timer::Timer;
use crate::types::{Reply, Request};
use crate::{codec, retry, settings};
use protocol::model::{ModelSettings, Quirk, Quirks};
use protocol::port::Delta;
use std::rc::Rc;
use std::time::Duration;

/// How long a server may send nothing. On a slow processor, reading a full context window takes a quarter of an hour.
const LOCAL_IDLE_TIMEOUT: Duration = Duration::from_secs(20 * 60);
const HOSTED_IDLE_TIMEOUT: Duration = Duration::from_secs(5 * 60);

#[derive(Clone)]
pub struct Client {
    pub(crate) http: Http,
}

impl Client {
    pub fn new(timer: Rc<dyn Timer>) -> Self {
        Self { http: Http::new(timer) }
    }

    #[must_use]
    pub fn with_transport(mut self, transport: Rc<dyn Transport>) -> Self {
        self.http.transport = transport;
        self
    }

    /// Asks the model, and passes on its reply as it comes. Dropping the future aborts the request.
    ///
    /// Temporary failures are retried. [`Error::Refused`] names a quirk to add to `quirks` before asking again.
    pub async fn chat(
        &self,
        settings: &ModelSettings,
        quirks: &Quirks,
        request: &Request,
        on_delta: &mut dyn FnMut(Delta),
    ) -> Result<Reply, Error> {
        let mut endpoint = Endpoint::new(&settings::normalize_settings(settings).map_err(Error::Settings)?)?;
        self.choose_model(&mut endpoint).await;
        let mut prompt = Prompt::new(&endpoint, quirks, request);
        let mut retries = 0;
        loop {
            let (optional, result) = self.attempt(&prompt, on_delta).await;
            let failure = match result {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let mut error = failure.classify(&endpoint, &optional);
            let mut asked_ms = None;
            if let Failure::ErrorResponse(response) = &failure {
                if is_about_signatures(response) && prompt.drop_provider_fields() {
                    continue;
                }
                if let Some(written) = response.error()["failed_generation"].as_str() {
                    // Groq reports a tool call that it cannot parse as an error. Try our own parser, and retry if that
                    // fails too.
                    match Reader::recover_calls(&prompt, written) {
                        Some(reply) => return Ok(reply),
                        None => error = Error::Server { detail: endpoint.sanitize(&response.message()) },
                    }
                }
                asked_ms = response.wait_ms();
            }
            let Some(wait) = retry::wait(&error, retries, asked_ms) else { return Err(error) };
            on_delta(Delta::Retrying(retry::notice(&error, wait)));
            self.http.timer.sleep(wait).await;
            retries += 1;
        }
    }

    /// Sends the request once. Also returns the optional features that it used, one of which an error may be about.
    async fn attempt(
        &self,
        prompt: &Prompt<'_>,
        on_delta: &mut dyn FnMut(Delta),
    ) -> (Vec<Quirk>, Result<Reply, Failure>) {
        let endpoint = prompt.endpoint;
        let encoded = codec::encode(prompt);
        let idle_timeout = if endpoint.is_private() { LOCAL_IDLE_TIMEOUT } else { HOSTED_IDLE_TIMEOUT };
        let exchange = async {
            let mut body = self.http.open(endpoint, encoded.url, Some(&encoded.body), idle_timeout).await?;
            let mut reader = Reader::new(prompt, on_delta);
            while !reader.is_closed() {
                match body.next().await {
                    Ok(Some(bytes)) => reader.push(&bytes)?,
                    Err(error) if !reader.is_complete() => return Err(error.into()),
                    // Once the reply is complete, a broken connection loses only its usage.
                    Ok(None) | Err(_) => break,
                }
            }
            reader.finish()
        };
        let result = exchange.await;
        (encoded.optional, result)
    }
}

/// Whether the provider no longer accepts reasoning that it signed, as after a change of key.
fn is_about_signatures(response: &ErrorResponse) -> bool {
    let message = response.message().to_lowercase();
    response.status == Some(400)
        && ["`thinking`", "thinking block", "could not be verified", "corrupted thought"]
            .iter()
            .any(|phrase| message.contains(phrase))
}
