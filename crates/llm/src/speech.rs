//! Speech to text, at an endpoint in OpenAI's format.

use crate::catalogue::GENERIC;
use crate::client::Client;
use crate::endpoint::Endpoint;
use crate::error::Error;
use crate::settings;
use protocol::model::ModelSettings;
use protocol::port::Refusal;
use sha2::{Digest, Sha256};
use std::time::Duration;
use words::t;

const PATH: &str = "audio/transcriptions";
const PATIENCE: Duration = Duration::from_secs(5 * 60);

/// The endpoint as it should be stored. Its address may be pasted whole.
pub fn tidy_transcriber(typed: &ModelSettings) -> Result<ModelSettings, Refusal> {
    let base_url = typed.base_url.replace(&format!("/{PATH}"), "");
    let tidied = settings::tidy(&ModelSettings { provider: GENERIC.into(), base_url, ..typed.clone() })?;
    match tidied.model.is_empty() {
        true => Err(Refusal { text: t!("transcriber-model-missing"), field: Some("model".into()) }),
        false => Ok(tidied),
    }
}

impl Client {
    pub async fn transcribe(&self, settings: &ModelSettings, media_type: &str, audio: &[u8]) -> Result<String, Error> {
        let endpoint = Endpoint::new(settings)?;
        // No content holds its own hash.
        let boundary = format!("{:x}", Sha256::digest(audio));
        let body = form(&boundary, endpoint.model(), media_type, audio);
        let kind = format!("multipart/form-data; boundary={boundary}");
        let reply = self.http.upload(&endpoint, endpoint.url(PATH), &kind, body, PATIENCE).await?;
        let wrong = || Error::WrongAddress { server: endpoint.shown(), said: endpoint.quote(&reply.to_string()) };
        Ok(reply["text"].as_str().ok_or_else(wrong)?.trim().to_owned())
    }
}

/// Servers tell the format by the file's name. reqwest's own forms would bring in a table of every media type.
fn form(boundary: &str, model: &str, media_type: &str, audio: &[u8]) -> Vec<u8> {
    let format = ["ogg", "mp4", "wav"].into_iter().find(|format| media_type.contains(format)).unwrap_or("webm");
    let part = format!("--{boundary}\r\nContent-Disposition: form-data; name=");
    let head = format!(
        "{part}\"model\"\r\n\r\n{model}\r\n{part}\"file\"; filename=\"speech.{format}\"\r\nContent-Type: audio/{format}\r\n\r\n"
    );
    [head.as_bytes(), audio, format!("\r\n--{boundary}--\r\n").as_bytes()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_be_pasted_whole_and_needs_a_model() {
        let base_url = " https://speech.test/v1/audio/transcriptions/ ".into();
        let typed = ModelSettings { base_url, ..ModelSettings::default() };
        assert_eq!(tidy_transcriber(&typed).unwrap_err().field.unwrap(), "model");
        let tidied = tidy_transcriber(&ModelSettings { model: "small".into(), ..typed }).unwrap();
        assert_eq!(tidied.base_url, "https://speech.test/v1");
    }
}
