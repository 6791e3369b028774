//! The tour, which looks for servers on their usual ports and signs in to OpenRouter.
//!
//! Neither may be reached from a test, so a copy of the extension sends what is meant for them to the test's servers.

use super::inspection::check_screen;
use super::*;
use base64::prelude::*;
use sha2::{Digest, Sha256};
use tests::ExtensionCopy;

/// A browser with no model. `/api/v1` of OpenRouter and LM Studio's port lead to `model`; nothing else answers.
pub async fn new_user(browser: Browser, model: &MockModel, site: &Site) -> Result<(ExtensionCopy, Test, Panel)> {
    let routes = json!([
        ["http://localhost:1234", model.origin()],
        ["https://openrouter.ai/api/v1/auth", site.url("")],
        ["https://openrouter.ai/api/v1", model.base_url()],
        ["https://openrouter.ai", site.url("")],
    ]);
    let reroute = format!(
        "const reroute = url => {{
           const route = {routes}.find(([from]) => url.startsWith(from));
           if (!route) throw new TypeError('Failed to fetch');
           return url.replace(...route);
         }};
         const [send, signIn] = [fetch, api.identity.launchWebAuthFlow];
         api.identity.launchWebAuthFlow = details => signIn({{ ...details, url: reroute(details.url) }});
         globalThis.fetch = async (...given) => {{
           const request = new Request(...given), {{ url, method, headers, signal }} = request;
           if (!url.startsWith('http')) return send(request);
           return send(reroute(url), {{ method, headers, signal, body: method === 'GET' ? null : await request.blob() }});
         }};"
    );
    let copy = ExtensionCopy::with(browser, &reroute)?;
    let mut t = Test::start(browser, &copy.launch()).await?;
    t.session.save_settings(Settings { language: Some(words::language()), ..Settings::default() }).await?;
    t.page(SIGN_UP).await?;
    let panel = t.panel().await?;
    panel.wait_for_text(&t!("welcome")).await?;
    Ok((copy, t, panel))
}

pub fn list(model: &MockModel, names: &[&str]) {
    let data: Vec<_> = names.iter().map(|name| json!({ "id": name })).collect();
    model.serve("/v1/models", Response::json(json!({ "data": data })));
}

pub async fn check_tour_screens(browser: Browser) -> Result<()> {
    let (model, site) = (MockModel::start()?, Site::start()?);
    model.serve("/v1/models", Response::text("").status(404));
    let (_copy, t, panel) = new_user(browser, &model, &site).await?;
    check_screen(&t, &panel, "tour-1").await?;
    panel.press(&t!("tour-next")).await?;
    check_screen(&t, &panel, "tour-2").await?;
    panel.press(&t!("tour-next")).await?;
    panel.wait_for_text(&t!("tour-again")).await?;
    check_screen(&t, &panel, "tour-3").await
}

async fn the_tour_finds_a_local_server_and_ends_on_a_task(t: &mut Test) -> Result<()> {
    list(&t.model, &["text-embedding-small"]);
    let (_copy, _browser, panel) = new_user(t.browser, &t.model, &t.site).await?;
    panel.fill("#message", "Hello").await?;
    panel.click(".composer .primary").await?;
    panel.wait_for_text("Choose a model first").await?;
    panel.wait_for_value("#message", "Hello").await?;
    panel.fill("#message", "").await?;
    panel.press("Next").await?;
    panel.wait_for_text("asks before it acts on a site").await?;
    assert!(t.model.probes().is_empty(), "nothing is probed before the page that says so");
    panel.press("Next").await?;
    panel.wait_for_text("has no chat model").await?;
    list(&t.model, &["text-embedding-small", "chatty"]);
    panel.press("Look again").await?;
    panel.press("Use chatty").await?;
    panel.wait_for_text("Try a first task").await?;
    t.model.script([say("A sign-up form.")]);
    panel.press("Summarise this page").await?;
    panel.type_keys("\n").await?;
    panel.wait_for_end("A sign-up form.").await?;
    assert_eq!(t.model.requests()[0].body["model"], "chatty");
    Ok(())
}

async fn signing_in_gives_a_model_with_no_key_to_paste(t: &mut Test) -> Result<()> {
    let answer_with = |query: &'static str| {
        t.site.handle("/auth", move |request| Response::redirect(&(request.field("callback_url").unwrap() + query)))
    };
    t.site.serve("/keys", Response::json(json!({ "key": "sk-or-granted" })));
    let (_copy, _browser, panel) = new_user(t.browser, &t.model, &t.site).await?;
    panel.press("Next").await?;
    panel.press("Next").await?;
    answer_with("?error=denied");
    panel.press("Sign in with OpenRouter").await?;
    panel.wait_for_text(&t!("sign-in-declined")).await?;
    answer_with("?code=c0de");
    panel.press("Sign in with OpenRouter").await?;
    panel.wait_for_text("Try a first task").await?;

    let asked = t.site.requests().into_iter().rfind(|request| request.path == "/auth").unwrap();
    let traded = t.site.wait_for("/keys").await?.json();
    let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(traded["code_verifier"].as_str().unwrap()));
    assert_eq!((asked.field("code_challenge"), &traded["code"]), (Some(challenge), &json!("c0de")));
    t.model.script([say("A sign-up form.")]);
    panel.write("What is this?").await?;
    panel.wait_for_end("A sign-up form.").await?;
    let request = &t.model.requests()[0];
    assert_eq!(request.body["model"], "openrouter/free");
    assert_eq!(request.http.header("authorization"), Some("Bearer sk-or-granted"));
    Ok(())
}

in_both!(the_tour_finds_a_local_server_and_ends_on_a_task, signing_in_gives_a_model_with_no_key_to_paste);
