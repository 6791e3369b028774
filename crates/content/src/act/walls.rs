//! Recognises what is meant for a person alone: a challenge, a one-time code or a sign-in.

use super::{js, tree};
use crate::document;
use protocol::page::Refusal;
use protocol::resources::{SeekWall, Wall};

/// Each widget, and the field in which it leaves its token once it is passed. hCaptcha also imitates reCAPTCHA's.
const WIDGETS: [(Wall, &str, &str); 3] = [
    (Wall::Hcaptcha, ".h-captcha,iframe[src*='hcaptcha.com']", "[name=h-captcha-response]"),
    (Wall::Turnstile, ".cf-turnstile,iframe[src*='challenges.cloudflare.com']", "[name=cf-turnstile-response]"),
    (
        Wall::Recaptcha,
        "div.g-recaptcha:not([data-size=invisible]),iframe[src*='/recaptcha/']:not([src*='size=invisible'])",
        "[name=g-recaptcha-response]",
    ),
];
const FIELDS: [(Wall, &str); 3] = [
    (
        Wall::Picture,
        "input:is([name*=captcha i],[id*=captcha i]),\
         :is(img,canvas):is([src*=captcha i],[alt*=captcha i],[id*=captcha i],[class*=captcha i])",
    ),
    (Wall::Code, "input:is([autocomplete~=one-time-code],[name=otp i],[name*=totp i],[name*='2fa' i],[name*=mfa i])"),
    (Wall::SignIn, "input:is([type=password],[autocomplete~=username])"),
];

pub fn seek(_: SeekWall) -> Result<Option<Wall>, Refusal> {
    let document = document::get();
    let roots = tree::roots(&document);
    let all = |selector: &'static str| roots.iter().flat_map(move |root| tree::select(root, selector));
    let shows = |selector| all(selector).any(|element| tree::is_rendered(&element));
    let is_passed = |token| all(token).any(|field| js::flag(&field, "value"));
    let widget =
        WIDGETS.into_iter().find(|(_, widget, token)| shows(widget) && !is_passed(token)).map(|(wall, ..)| wall);
    let field = || FIELDS.into_iter().find(|(_, field)| shows(field)).map(|(wall, _)| wall);
    Ok(widget.or_else(field).or((js::text(&document, "readyState") == "loading").then_some(Wall::Unknown)))
}
