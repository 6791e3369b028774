//! Sends a request until it is answered or trying again is pointless.

use crate::adapt::Prompt;
use crate::endpoint::Endpoint;
use crate::error::Error;
use crate::failure::{Complaint, Failure};
use crate::http::Http;
use crate::reader::Reader;
use crate::types::{Reply, Request};
use crate::{retry, settings};
use futures::future::LocalBoxFuture;
use protocol::model::{ModelSettings, Quirk, Quirks};
use protocol::port::Delta;
use std::rc::Rc;
use std::time::Duration;

/// How long a server may be silent. On a slow processor, reading a full window takes a quarter of an hour.
const LOCAL_PATIENCE: Duration = Duration::from_secs(20 * 60);
const HOSTED_PATIENCE: Duration = Duration::from_secs(5 * 60);

pub trait Timer {
    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()>;
    /// Milliseconds since 1970.
    fn now_ms(&self) -> u64;
}

#[derive(Clone)]
pub struct Client {
    pub(crate) http: Http,
}

impl Client {
    pub fn new(timer: Rc<dyn Timer>) -> Self {
        Self { http: Http::new(timer) }
    }

    /// Asks the model, and passes on its reply as it comes. Dropping the future aborts the request.
    ///
    /// Failures that may pass are retried. [`Error::Refused`] names a quirk that is not yet among `quirks`.
    pub async fn chat(
        &self,
        settings: &ModelSettings,
        quirks: &Quirks,
        request: &Request,
        on_delta: &mut dyn FnMut(Delta),
    ) -> Result<Reply, Error> {
        let mut endpoint = Endpoint::new(&settings::tidy(settings).map_err(Error::Settings)?)?;
        self.choose_model(&mut endpoint).await;
        let mut prompt = Prompt::new(&endpoint, quirks, request);
        let mut retries = 0;
        loop {
            let (optional, result) = self.attempt(&prompt, on_delta).await;
            let failure = match result {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let mut error = failure.explain(&endpoint, &optional);
            let mut asked_ms = None;
            if let Failure::Complaint(complaint) = &failure {
                if is_about_signatures(complaint) && prompt.forget_private() {
                    continue;
                }
                if let Some(written) = complaint.error()["failed_generation"].as_str() {
                    // Groq turns a call that it cannot parse into an error. We may be able to, and else ask again.
                    match Reader::salvage(&prompt, written) {
                        Some(reply) => return Ok(reply),
                        None => error = Error::Server { said: endpoint.quote(&complaint.message()) },
                    }
                }
                asked_ms = complaint.wait_ms();
            }
            let Some(wait) = retry::wait(&error, retries, asked_ms) else { return Err(error) };
            on_delta(Delta::Retrying(retry::notice(&error, wait)));
            self.http.timer.sleep(wait).await;
            retries += 1;
        }
    }

    /// One request. Also returns what it used that a server may refuse.
    async fn attempt(
        &self,
        prompt: &Prompt<'_>,
        on_delta: &mut dyn FnMut(Delta),
    ) -> (Vec<Quirk>, Result<Reply, Failure>) {
        let endpoint = prompt.endpoint;
        let encoded = prompt.encode();
        let patience = if endpoint.is_private() { LOCAL_PATIENCE } else { HOSTED_PATIENCE };
        let exchange = async {
            let mut body = self.http.open(endpoint, encoded.url, Some(&encoded.body), patience).await?;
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
fn is_about_signatures(complaint: &Complaint) -> bool {
    let message = complaint.message().to_lowercase();
    complaint.status == Some(400)
        && ["`thinking`", "thinking block", "could not be verified", "corrupted thought"]
            .iter()
            .any(|phrase| message.contains(phrase))
}
