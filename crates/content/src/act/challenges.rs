//! Detects the steps that only a person may take: a CAPTCHA, a one-time code or a sign-in.

use crate::{document, js, tree};
use protocol::page::ContentError;
use protocol::resources::{Challenge, DetectChallenge};

/// Each widget, and the field that gets its token once it is solved. hCaptcha precedes reCAPTCHA, whose markup it
/// imitates.
const CAPTCHA_WIDGETS: [(Challenge, &str, &str); 3] = [
    (Challenge::Hcaptcha, ".h-captcha,iframe[src*='hcaptcha.com']", "[name=h-captcha-response]"),
    (Challenge::Turnstile, ".cf-turnstile,iframe[src*='challenges.cloudflare.com']", "[name=cf-turnstile-response]"),
    (
        Challenge::Recaptcha,
        "div.g-recaptcha:not([data-size=invisible]),iframe[src*='/recaptcha/']:not([src*='size=invisible'])",
        "[name=g-recaptcha-response]",
    ),
];
const FIELDS: [(Challenge, &str); 3] = [
    (
        Challenge::Picture,
        "input:is([name*=captcha i],[id*=captcha i]),\
         :is(img,canvas):is([src*=captcha i],[alt*=captcha i],[id*=captcha i],[class*=captcha i])",
    ),
    (
        Challenge::Code,
        "input:is([autocomplete~=one-time-code],[name=otp i],[name*=totp i],[name*='2fa' i],[name*=mfa i])",
    ),
    (Challenge::SignIn, "input:is([type=password],[autocomplete~=username])"),
];

pub fn detect(_: DetectChallenge) -> Result<Option<Challenge>, ContentError> {
    let document = document::get();
    let roots = tree::roots(&document);
    let all = |selector: &'static str| roots.iter().flat_map(move |root| tree::query_all(root, selector));
    let shows = |selector| all(selector).any(|element| tree::is_rendered(&element));
    let is_passed = |token| all(token).any(|field| js::truthy(&field, "value"));
    let widget = CAPTCHA_WIDGETS
        .into_iter()
        .find(|(_, widget, token)| shows(widget) && !is_passed(token))
        .map(|(wall, ..)| wall);
    let field = || FIELDS.into_iter().find(|(_, field)| shows(field)).map(|(wall, _)| wall);
    Ok(widget.or_else(field).or((js::string(&document, "readyState") == "loading").then_some(Challenge::Unknown)))
}
