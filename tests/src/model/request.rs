//! What the model was sent.

use crate::http::Request;
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct ModelRequest {
    /// Its place among the chat requests, from 0.
    pub index: usize,
    /// From this server's previous reply to the arrival of this request: what a user waits between the two.
    pub since_reply: std::time::Duration,
    pub body: Value,
    pub http: Request,
}

/// A control as a view lists it: `[4] textbox "Email" required`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Control {
    pub number: u32,
    pub role: String,
    pub name: String,
    /// The rest of its line.
    pub rest: String,
}

/// The text with each series, such as `links: [1] Home [2] "Shop" current`, written out as a line for each control.
pub fn one_control_a_line(text: &str) -> String {
    let expand = |line: &str| {
        let (plural, members) =
            line.split_once(": [").filter(|(word, _)| word.chars().all(|it| it.is_ascii_lowercase()))?;
        let role = plural.strip_suffix('s').map(|role| role.replace("checkboxe", "checkbox"))?;
        let mut lines: Vec<String> = Vec::new();
        for member in members.split(" [") {
            match member.split_once("] ").filter(|(number, _)| number.parse::<u32>().is_ok()) {
                Some((number, rest)) if rest.starts_with('"') => lines.push(format!("[{number}] {role} {rest}")),
                Some((number, name)) => lines.push(format!("[{number}] {role} \"{name}\"")),
                None => lines.last_mut()?.push_str(&format!(" [{member}")),
            }
        }
        Some(lines.join("\n"))
    };
    text.lines().map(|line| expand(line).unwrap_or_else(|| line.to_owned())).collect::<Vec<_>>().join("\n")
}

impl Control {
    /// The controls in `text`, in order.
    pub fn all_in(text: &str) -> Vec<Self> {
        let on_line = |line: &str| -> Vec<_> {
            line.match_indices('[').filter_map(|(start, _)| Self::parse(&line[start + 1..])).collect()
        };
        one_control_a_line(text).lines().flat_map(on_line).collect()
    }

    fn parse(text: &str) -> Option<Self> {
        let (number, text) = text.split_once("] ")?;
        let (role, text) = text.split_once(' ').unwrap_or((text, ""));
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<String>();
        // A note names a control by its number alone, as in `[gone: [4] "Save"]`.
        if !role.chars().all(|it| it.is_ascii_lowercase()) || role == "to" {
            return None;
        }
        let (name, rest) = match values.next() {
            Some(Ok(name)) => (name, &text[values.byte_offset()..]),
            _ => (String::new(), text),
        };
        Some(Self { number: number.parse().ok()?, role: role.into(), name, rest: rest.trim().into() })
    }
}

impl ModelRequest {
    pub fn messages(&self) -> &[Value] {
        items(&self.body["messages"])
    }

    /// The text of each message.
    pub fn texts(&self) -> Vec<String> {
        self.messages().iter().map(text_of).collect()
    }

    /// The text of all messages.
    pub fn text(&self) -> String {
        self.texts().join("\n")
    }

    /// The text of the messages after the model's latest reply: what is new to it.
    pub fn last(&self) -> String {
        let is_new = |message: &&Value| message["role"] != "assistant" && message["role"] != "system";
        let mut texts: Vec<_> = self.messages().iter().rev().take_while(is_new).map(text_of).collect();
        texts.reverse();
        texts.join("\n")
    }

    /// The names of the tools on offer.
    pub fn tools(&self) -> Vec<&str> {
        items(&self.body["tools"]).iter().filter_map(|tool| tool["function"]["name"].as_str()).collect()
    }

    /// The images of all messages, as base64.
    pub fn images(&self) -> Vec<&str> {
        let images = self.messages().iter().flat_map(|message| {
            let urls = items(&message["content"]).iter().map(|part| &part["image_url"]["url"]);
            urls.chain(items(&message["images"])).filter_map(Value::as_str)
        });
        images.map(|image| image.split_once(',').map_or(image, |(_, data)| data)).collect()
    }

    /// The number of the first control with this role and name, in the latest message that has one.
    pub fn control(&self, role: &str, name: &str) -> Option<u32> {
        let shown = self.messages().iter().rev().filter(|message| message["role"] != "system");
        let mut controls = shown.flat_map(|message| Control::all_in(&text_of(message)));
        controls.find(|control| control.role == role && control.name == name).map(|control| control.number)
    }

    pub(super) fn is_ollama(&self) -> bool {
        self.http.path == "/api/chat"
    }

    /// Real servers refuse a transcript unless each reply's calls are followed at once by one result each.
    pub(super) fn check_pairing(&self) -> Result<(), String> {
        let mut open: Vec<&Value> = Vec::new();
        for message in self.messages() {
            if message["role"] == "tool" {
                let id = &message["tool_call_id"];
                let call = open.iter().position(|call| self.is_ollama() || call["id"] == *id);
                open.remove(call.ok_or_else(|| format!("the result {id} answers no open call"))?);
            } else if open.is_empty() {
                open.extend(items(&message["tool_calls"]));
            } else {
                break;
            }
        }
        open.first().map_or(Ok(()), |call| Err(format!("the call {call} has no result")))
    }
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

fn text_of(message: &Value) -> String {
    let parts = || items(&message["content"]).iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>();
    message["content"].as_str().map_or_else(|| parts().join("\n"), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn request(messages: Value) -> ModelRequest {
        let (method, path, query, headers, body, bytes) = Default::default();
        ModelRequest {
            since_reply: std::time::Duration::ZERO,
            index: 0,
            body: json!({ "messages": messages }),
            http: Request { method, path, query, headers, body, bytes },
        }
    }

    #[test]
    fn controls_are_read_from_lines_and_sentences() {
        let view =
            "Read [3] link \"the \\\"rules\\\"\" first.\n[4] textbox \"Email\" required\n[5] button\n[more: page=2]";
        let found: Vec<_> =
            Control::all_in(view).into_iter().map(|it| (it.number, it.role, it.name, it.rest)).collect();
        let expected =
            [(3, "link", "the \"rules\"", "first."), (4, "textbox", "Email", "required"), (5, "button", "", "")];
        assert_eq!(found, expected.map(|(number, role, name, rest)| (number, role.into(), name.into(), rest.into())));
    }

    #[test]
    fn calls_and_results_must_pair_up() {
        let calls = json!({ "role": "assistant", "tool_calls": [{ "id": "a" }] });
        let (result, user) = (json!({ "role": "tool", "tool_call_id": "a" }), json!({ "role": "user" }));
        assert!(request(json!([calls, result, user])).check_pairing().is_ok());
        for broken in [json!([calls]), json!([calls, user, result]), json!([calls, result, result]), json!([result])] {
            assert!(request(broken.clone()).check_pairing().is_err(), "{broken}");
        }
    }
}
