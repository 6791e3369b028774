//! Speech to text, at an endpoint in OpenAI's format.

use crate::catalogue::GENERIC;
use crate::client::Client;
use crate::endpoint::Endpoint;
use crate::error::Error;
use crate::settings;
use protocol::model::ModelSettings;
use protocol::port::CommandError;
use sha2::{Digest, Sha256};
use std::time::Duration;
use words::t;

const PATH: &str = "audio/transcriptions";
const IDLE_TIMEOUT: Duration = Duration::from_secs(5 * 60);

/// The transcriber's settings as they should be stored. The address may include the endpoint's full path.
pub fn normalize_transcriber(typed: &ModelSettings) -> Result<ModelSettings, CommandError> {
    let base_url = typed.base_url.replace(&format!("/{PATH}"), "");
    let normalized =
        settings::normalize_settings(&ModelSettings { provider: GENERIC.into(), base_url, ..typed.clone() })?;
    match normalized.model.is_empty() {
        true => Err(CommandError { text: t!("transcriber-model-missing"), field: Some("model".into()) }),
        false => Ok(normalized),
    }
}

impl Client {
    pub async fn transcribe(&self, settings: &ModelSettings, media_type: &str, audio: &[u8]) -> Result<String, Error> {
        let endpoint = Endpoint::new(settings)?;
        // The boundary must not occur in the audio, and the audio cannot contain its own hash.
        let boundary = format!("{:x}", Sha256::digest(audio));
        let body = form(&boundary, endpoint.model(), media_type, audio);
        let kind = format!("multipart/form-data; boundary={boundary}");
        let reply = self.http.upload(&endpoint, endpoint.url(PATH), &kind, body, IDLE_TIMEOUT).await?;
        let wrong =
            || Error::WrongAddress { server: endpoint.display_url(), detail: endpoint.sanitize(&reply.to_string()) };
        Ok(reply["text"].as_str().ok_or_else(wrong)?.trim().to_owned())
    }
}

/// A multipart body. Servers tell the audio format by the file's name. It is written here because reqwest's `multipart`
/// feature would link in a table of every media type.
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
        assert_eq!(normalize_transcriber(&typed).unwrap_err().field.unwrap(), "model");
        let normalized = normalize_transcriber(&ModelSettings { model: "small".into(), ..typed }).unwrap();
        assert_eq!(normalized.base_url, "https://speech.test/v1");
    }
}
