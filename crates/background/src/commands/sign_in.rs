//! Gets a provider's key by having the user sign in there.

use crate::keep_alive;
use host::command_error;
use protocol::model::ModelSettings;
use protocol::port::CommandError;
use service::App;
use wasm_bindgen::prelude::*;
use webext::identity;
use words::t;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn get_random_values(bytes: &mut [u8]);
}

pub async fn sign_in(app: &App, model: &ModelSettings) -> Result<String, CommandError> {
    let _alive = keep_alive::hold();
    let (_, client) = app
        .models
        .checked_client(&app.services.records, &ModelSettings { api_key: "none".into(), ..model.clone() })
        .await?;
    let mut random = [0; 32];
    get_random_values(&mut random);
    let attempt = llm::SignIn::new(model, random)?;
    let redirected_to = async { identity::sign_in(attempt.page(&identity::redirect_url()?).as_str()).await }.await;
    attempt.finish(client, &redirected_to.map_err(|error| command_error(t!("sign-in-failed", reason = error.0)))?).await
}
