//! The placeholders that stand for secrets, and the sites on which each may be filled in.

use protocol::capture::MASK;
use protocol::ids::Origin;
use protocol::settings::Secret;
use serde_json::Value;

const OPENING: &str = "{{secret:";
/// The arguments in which tools take the text to type.
pub const TYPED_ARGUMENTS: [&str; 3] = ["value", "text", "replace"];

pub fn placeholder(name: &str) -> String {
    format!("{OPENING}{name}}}}}")
}

/// Writes a text so that it is typed as it stands, whatever placeholders it seems to hold. Each gains a backslash before
/// its colon, as does what looks escaped already.
pub fn escape(text: &str) -> String {
    edit_openings(text, |rest| format!("\\{rest}"))
}

pub fn unescape(text: &str) -> String {
    edit_openings(text, |rest| rest.strip_prefix('\\').unwrap_or(rest).to_owned())
}

/// `edit` is given what follows `{{secret`, where that is backslashes and a colon.
fn edit_openings(text: &str, edit: impl Fn(&str) -> String) -> String {
    let word = OPENING.trim_end_matches(':');
    let edited = |(at, rest): (usize, &str)| match at > 0 && rest.trim_start_matches('\\').starts_with(':') {
        true => edit(rest),
        false => rest.to_owned(),
    };
    text.split(word).enumerate().map(edited).collect::<Vec<_>>().join(word)
}

/// The last thing that is done to a call's text, after its secrets are filled in.
pub fn unescape_typed(arguments: &mut Value) {
    for name in TYPED_ARGUMENTS {
        if let Some(Value::String(text)) = arguments.get_mut(name) {
            *text = unescape(text);
        }
    }
}

/// Whether `text` uses a secret. It may use only those that belong to `origin`.
pub fn uses_secret(text: &str, origin: &Origin, secrets: &[Secret]) -> Result<bool, String> {
    if text.trim() == MASK {
        return Err("Refused: those dots stand for a hidden password. Ask the user to store it as a secret.".into());
    }
    for name in names_in(text) {
        match secrets.iter().find(|secret| secret.name == name) {
            None => return Err("Refused: there is no such secret. Write its placeholder exactly.".into()),
            Some(secret) if secret.origin != *origin => {
                return Err(format!("Refused: that secret is typed only on {}.", secret.origin));
            }
            Some(_) => {}
        }
    }
    Ok(text.contains(OPENING))
}

/// The name in each of the text's placeholders.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(OPENING).skip(1).map(|rest| rest.split_once("}}").map_or("", |(name, _)| name))
}

/// The text that a call with these arguments types, if its tool is one that types.
pub fn typed_text(arguments: &Value) -> Option<&str> {
    TYPED_ARGUMENTS.iter().find_map(|name| arguments.get(name)?.as_str())
}

/// The arguments, with the secrets of `origin` in place of their placeholders in the text that is to be `typed`.
pub fn fill_in_secrets(arguments: &Value, typed: &str, origin: &Origin, secrets: &[Secret]) -> Value {
    let own = secrets.iter().filter(|secret| secret.origin == *origin);
    let filled = own.fold(typed.to_owned(), |text, secret| text.replace(&placeholder(&secret.name), &secret.value));
    let mut arguments = arguments.clone();
    for name in TYPED_ARGUMENTS {
        if let Some(argument) = arguments.get_mut(name).filter(|argument| **argument == typed) {
            *argument = filled.as_str().into();
        }
    }
    arguments
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn secret(value: &str) -> Secret {
        Secret { name: "bank".into(), origin: Origin("https://bank.test".into()), value: value.into() }
    }

    #[test]
    fn an_escaped_text_names_no_secret_and_is_typed_as_it_was() {
        for text in ["{{secret:bank}}", "a {{secret\\:bank}} {{{secret:", "{{secret", "{{secrets:x}}"] {
            assert_eq!((names_in(&escape(text)).count(), unescape(&escape(text)).as_str()), (0, text));
        }
    }

    #[test]
    fn a_secret_is_filled_in_only_on_its_own_site() {
        let (secrets, typed) = ([secret("hunter2")], "{{secret:bank}}!");
        let (own, other) = (&secrets[0].origin, &Origin("https://bank.test:8443".into()));
        assert_eq!([typed, "plain"].map(|text| uses_secret(text, own, &secrets)), [Ok(true), Ok(false)]);
        assert!(uses_secret(typed, other, &secrets).is_err() && uses_secret("{{secret:shop}}", own, &secrets).is_err());
        assert!(uses_secret(MASK, own, &secrets).is_err());
        let arguments = json!({ "ref": typed, "value": typed });
        assert_eq!(fill_in_secrets(&arguments, typed, own, &secrets), json!({ "ref": typed, "value": "hunter2!" }));
        assert_eq!(fill_in_secrets(&arguments, typed, other, &secrets), arguments);
    }
}
