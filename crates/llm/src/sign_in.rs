//! Gets a key by signing in: OpenRouter's OAuth with PKCE (RFC 7636), which needs no client secret.

use crate::catalogue::ProviderFlag;
use crate::client::Client;
use crate::endpoint::Endpoint;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use protocol::model::ModelSettings;
use protocol::port::CommandError;
use serde_json::json;
use sha2::{Digest, Sha256};
use std::time::Duration;
use url::Url;
use words::t;

const TIMEOUT: Duration = Duration::from_secs(30);

/// One attempt to sign in, with its PKCE verifier.
pub struct SignIn {
    endpoint: Endpoint,
    verifier: String,
}

fn sign_in_error(text: String) -> CommandError {
    CommandError { text, field: None }
}

impl SignIn {
    pub fn new(model: &ModelSettings, random: [u8; 32]) -> Result<Self, CommandError> {
        // A dummy key lets the settings pass validation. It is cleared before anything is sent.
        let mut endpoint = Endpoint::new(&ModelSettings { api_key: "none".into(), ..model.clone() })?;
        endpoint.settings.api_key.clear();
        match endpoint.has(ProviderFlag::SignsIn) {
            true => Ok(Self { endpoint, verifier: BASE64_URL_SAFE_NO_PAD.encode(random) }),
            false => Err(sign_in_error(t!("key-missing", provider = endpoint.provider.name))),
        }
    }

    /// Where the user signs in. They are then sent on to `callback`.
    pub fn page(&self, callback: &str) -> Url {
        let mut url = self.endpoint.url("");
        url.set_path("/auth");
        url.query_pairs_mut()
            .append_pair("callback_url", callback)
            .append_pair("code_challenge", &BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&self.verifier)))
            .append_pair("code_challenge_method", "S256");
        url
    }

    /// Exchanges the authorisation code in `redirect_url` for an API key.
    pub async fn finish(self, client: &Client, redirect_url: &str) -> Result<String, CommandError> {
        let code = |url: Url| url.query_pairs().find(|(name, _)| name == "code").map(|(_, code)| code.into_owned());
        let code = Url::parse(redirect_url).ok().and_then(code).ok_or_else(|| sign_in_error(t!("sign-in-declined")))?;
        let body = json!({ "code": code, "code_verifier": self.verifier, "code_challenge_method": "S256" });
        let reply = client.http.json(&self.endpoint, self.endpoint.url("auth/keys"), Some(&body), TIMEOUT).await;
        let reply = reply.map_err(|error| sign_in_error(t!("sign-in-failed", reason = error.to_string())))?;
        reply["key"].as_str().map(str::to_owned).ok_or_else(|| sign_in_error(t!("sign-in-declined")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_challenge_is_that_of_the_standards_example() {
        let random = BASE64_URL_SAFE_NO_PAD.decode("dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk").unwrap();
        let model = |provider: &str| ModelSettings { provider: provider.into(), ..ModelSettings::default() };
        assert_eq!(
            SignIn::new(&model("openrouter"), random.try_into().unwrap()).unwrap().page("https://back.test/").as_str(),
            "https://openrouter.ai/auth?callback_url=https%3A%2F%2Fback.test%2F\
             &code_challenge=E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM&code_challenge_method=S256"
        );
        assert!(SignIn::new(&model("openai"), [0; 32]).is_err());
    }
}
