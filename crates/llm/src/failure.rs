//! Classifies a server's error response. Providers share no error codes, so this goes by HTTP status and wording.

use crate::catalogue::Hosting;
use crate::endpoint::Endpoint;
use crate::error::Error;
use protocol::model::Quirk;
use serde_json::Value;

/// A failed request, before it is classified.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// The cause is already known.
    Known(Error),
    ErrorResponse(ErrorResponse),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Known(error)
    }
}

/// An error response, or an error within a stream.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ErrorResponse {
    /// `None` within a stream.
    pub status: Option<u16>,
    /// JSON, or else a string.
    pub body: Value,
    pub retry_after_ms: Option<u64>,
}

impl Failure {
    pub fn in_stream(body: Value) -> Self {
        Self::ErrorResponse(ErrorResponse { body, ..ErrorResponse::default() })
    }

    /// `optional` lists the optional features that the request used, each as the quirk that would leave it out.
    pub fn classify(&self, endpoint: &Endpoint, optional: &[Quirk]) -> Error {
        match self {
            Self::Known(error) => error.clone(),
            Self::ErrorResponse(response) => response.classify(endpoint, optional),
        }
    }
}

const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "context window",
    "context size",
    "context length",
    "prompt is too long",
    "prompt too long",
    "request_too_large",
    "input token count",
    "maximum prompt length",
    "reduce the length",
    "range of input length",
    "longer than the model",
    "maximum model length",
    "input is too long",
];
const QUOTA_SPENT: &[&str] = &[
    "insufficient_quota",
    "enforced_spend_limit_reached",
    "credit balance",
    "insufficient balance",
    "usage limits",
    "insufficient credits",
    "perday",
    "per-day",
    "per day",
    "daily free allocation",
    "arrearage",
];
const WRONG_KEY: &[&str] =
    &["api key not valid", "api_key_invalid", "incorrect api key", "invalid api key", "invalid_api_key", "login fail"];
const NOT_FOUND: &[&str] = &[
    "not found",
    "not_found",
    "not exist",
    "no such",
    "unknown model",
    "invalid model",
    "not a valid model",
    "decommissioned",
    "retired",
];
const UNSUPPORTED: &[&str] = &[
    "not support",
    "n't support",
    "unsupported",
    "only supported",
    "not allowed",
    "not enabled",
    "not available",
    "not permitted",
    "not implemented",
    "requires --",
    "unrecognized",
    "unknown field",
    "unknown parameter",
    "no endpoints found",
    "disabled",
];

impl ErrorResponse {
    fn classify(&self, endpoint: &Endpoint, optional: &[Quirk]) -> Error {
        let message = self.message();
        let detail = endpoint.sanitize(&message);
        // The error's code and type are searched along with its message. After `raw=`, Ollama quotes the model's own
        // output, which could contain any of the phrases.
        let message = message.split("raw=").next().unwrap_or_default();
        let all = format!("{message} {} {}", self.error()["code"], self.error()["type"]).to_lowercase();
        let details = self.error()["details"].to_string().to_lowercase();
        let has = |phrases: &[&str]| mentions(&all, phrases);
        let status = self.status();

        match status {
            402 if self.retry_after_ms.is_some() => Error::RateLimited { detail },
            _ if status == 402 || has(QUOTA_SPENT) || mentions(&details, QUOTA_SPENT) => Error::QuotaSpent { detail },
            401 if has(&["cors"]) => Error::Forbidden { detail },
            _ if status == 401 || has(WRONG_KEY) => Error::WrongKey { detail },
            403 if has(&["origin", "cors"]) => Error::OriginRefused { detail },
            403 if has(&["key", "token"]) && !has(&["access", "permission"]) => Error::WrongKey { detail },
            403 if endpoint.provider.hosting != Hosting::Hosted && endpoint.is_private() => {
                Error::OriginRefused { detail }
            }
            403 => Error::Forbidden { detail },
            429 if has(&["request too large"]) => Error::Overflow { window: self.window(&all) },
            409 | 429 => Error::RateLimited { detail },
            _ if status == 413 || has(OVERFLOW) => Error::Overflow { window: self.window(&all) },
            _ if has(&["content_filter", "content management policy"]) => Error::Declined { detail },
            _ => {
                if let Some(quirk) = self.refused_feature(&without_model(&all, endpoint.model()), optional) {
                    Error::Refused(quirk)
                } else if status == 410 || status < 500 && has(&["model", "deployment"]) && has(NOT_FOUND) {
                    Error::UnknownModel { model: endpoint.model().into(), detail }
                } else if matches!(status, 404 | 405) && optional.contains(&Quirk::NoResponsesApi) {
                    Error::Refused(Quirk::NoResponsesApi)
                } else if matches!(status, 300..=399 | 404 | 405) {
                    Error::WrongAddress { server: endpoint.display_url(), detail }
                } else if status == 408 || status >= 500 {
                    Error::Server { detail: format!("HTTP {status} {detail}").trim_end().into() }
                } else if optional.contains(&Quirk::NoResponseFormat) {
                    // Servers refuse a schema in too many ways to list, and doing without costs little.
                    Error::Refused(Quirk::NoResponseFormat)
                } else {
                    Error::Rejected { detail }
                }
            }
        }
    }

    /// Which of `optional` the error is about. If it mentions several, the one mentioned first.
    fn refused_feature(&self, all: &str, optional: &[Quirk]) -> Option<Quirk> {
        if self.status() > 501 {
            return None;
        }
        let parameter = self.error()["param"].as_str().unwrap_or_default();
        let all = format!("{parameter} {all}");
        let unsupported = mentions(&all, UNSUPPORTED);
        let first = |words: &[&str]| words.iter().filter_map(|word| all.find(word)).min();
        let place = |quirk: &Quirk| match quirk {
            Quirk::NoParameter(name) if name == "stream" => {
                // Streaming is the cheaper thing to give up, whatever else is named with it.
                let is_named = all
                    .split(|c: char| !c.is_alphabetic() && c != '_')
                    .any(|word| matches!(word, "stream" | "streaming"));
                (unsupported && is_named).then_some(0)
            }
            Quirk::NoParameter(name) => first(&[name]).filter(|_| self.status() < 500 || unsupported),
            // These are faults in one schema or message, not a lack of tools.
            Quirk::NoTools if mentions(&all, &["schema", "tools[", "tools.0", "tool_call_id", "tool_use_id"]) => None,
            Quirk::NoTools if parameter == "tools" || mentions(&all, &["parameter: tools", "'tools'", "`tools`"]) => {
                Some(0)
            }
            Quirk::NoTools => first(&["tool", "function call", "function-call"]).filter(|_| unsupported),
            Quirk::NoImages if optional.contains(&Quirk::OneImage) && all.contains("too many") => None,
            Quirk::NoImages => first(&["image", "multimodal", "vision", "content must be a string"]).filter(|_| {
                unsupported
                    || mentions(&all, &["unknown variant", "not a multimodal", "must be a string", "missing data"])
            }),
            Quirk::OneImage => (all.contains("image")
                && mentions(&all, &["at most", "too many", "up to", "maximum allowed", "more than", "only one"]))
            .then_some(0),
            Quirk::NoResponseFormat => first(&[
                "response_format",
                "response format",
                "json_schema",
                "json mode",
                "grammar",
                "structured output",
            ]),
            Quirk::StrictTurns => first(&["alternate", "system role", "after role 'tool'", "developer instruction"]),
            Quirk::NoResponsesApi => first(&["responses api", "operation is unsupported"]).filter(|_| unsupported),
        };
        optional.iter().filter_map(|quirk| Some((place(quirk)?, quirk))).min().map(|(_, quirk)| quirk.clone())
    }

    fn status(&self) -> u16 {
        let error = self.error();
        let stated = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let kind = format!("{} {}", error["type"], error["code"]);
        self.status.or(stated.filter(|code| (400..600).contains(code))).unwrap_or(match () {
            () if kind.contains("rate_limit") => 429,
            () if kind.contains("invalid") => 400,
            () => 500,
        })
    }

    /// The object that describes the error, unwrapped from the provider's envelope.
    pub fn error(&self) -> &Value {
        let body = self.body.get(0).unwrap_or(&self.body);
        let wrapped = ["/error", "/errors/0", "/base_resp"].into_iter().filter_map(|path| body.pointer(path));
        wrapped.into_iter().find(|error| !error.is_null()).unwrap_or(body)
    }

    pub fn message(&self) -> String {
        let error = self.error();
        // A gateway puts the provider's own words beside its summary.
        format!("{} {}", message_text(error), message_text(&error["metadata"]["raw"])).trim().to_owned()
    }

    /// How long the server asks us to wait.
    pub fn wait_ms(&self) -> Option<u64> {
        let details = self.error()["details"].as_array().into_iter().flatten();
        let mut seconds =
            details.filter_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s')?.parse::<f64>().ok());
        self.retry_after_ms.or_else(|| seconds.next().map(|seconds| (seconds * 1000.0) as u64))
    }

    /// The window that an overflow error names.
    fn window(&self, all: &str) -> Option<u32> {
        const PREFIXES: &[&str] = &[
            "context length is",
            "context length of",
            "context length (",
            "context window is",
            "context window of",
            "context window limit (",
            "context size (",
            "context size of",
            "prompt length is",
            "model length of",
            "tokens >",
            "tokens allowed",
            "should be [1,",
            "n_ctx",
            "model with",
            "(tpm): limit",
        ];
        let after = |prefix: &&str| {
            let rest = all.split_once(prefix)?.1.trim_start_matches([' ', '(', ':', '=']).trim_start_matches("only ");
            let digits: String = rest.chars().take_while(|c| c.is_ascii_digit() || *c == ',').collect();
            digits.replace(',', "").parse().ok()
        };
        let stated = self.error()["n_ctx"].as_u64().and_then(|tokens| u32::try_from(tokens).ok());
        stated.or_else(|| PREFIXES.iter().find_map(after)).filter(|tokens| *tokens >= 256)
    }
}

/// The human-readable text in an error value. serde_json limits nesting to 128 levels, which bounds the recursion.
fn message_text(value: &Value) -> String {
    match value {
        // An HTML error page adds nothing to the status.
        Value::String(text) if text.trim_start().starts_with('<') => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(message_text).collect::<Vec<_>>().join(" "),
        // Validators give the offending field apart, in `loc`.
        Value::Object(fields) => {
            let text =
                ["message", "msg", "detail", "status_msg", "title"].into_iter().find_map(|name| fields.get(name));
            format!("{} {}", message_text(&value["loc"]), text.map(message_text).unwrap_or_default()).trim().to_owned()
        }
        _ => String::new(),
    }
}

/// Removes the model's name, so that one such as `llama3.2-vision` is not taken for a complaint about images.
fn without_model(text: &str, model: &str) -> String {
    if model.len() < 4 { text.to_owned() } else { text.replace(&model.to_lowercase(), "") }
}

fn mentions(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}
