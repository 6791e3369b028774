//! Why a request failed, in words that name the cause and what to do.

use protocol::model::Quirk;
use protocol::port::CommandError;
use std::fmt;
use words::t;

/// No variant holds the API key. `detail` is the server's own explanation, and may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    Settings(CommandError),
    Unreachable {
        server: String,
    },
    /// The server sent nothing for this long.
    Silent {
        minutes: u64,
    },
    /// The response ended before the reply was complete.
    CutShort,
    /// The response went on past this size, and was broken off.
    Endless {
        megabytes: usize,
    },
    WrongKey {
        detail: String,
    },
    OriginRefused {
        detail: String,
    },
    Forbidden {
        detail: String,
    },
    UnknownModel {
        model: String,
        detail: String,
    },
    WrongAddress {
        server: String,
        detail: String,
    },
    QuotaSpent {
        detail: String,
    },
    RateLimited {
        detail: String,
    },
    Server {
        detail: String,
    },
    /// The server rejected the request for a reason that is not recognised.
    Rejected {
        detail: String,
    },
    /// The model or a content filter declined to answer.
    Declined {
        detail: String,
    },
    NoToolCall,
    /// The server rejected one feature. The same request may work once this quirk is added to the model's.
    Refused(Quirk),
    /// The request exceeds the context window. `window` is its size in tokens, if the server said.
    Overflow {
        window: Option<u32>,
    },
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoting = |text: String, detail: &str| {
            if detail.is_empty() { text } else { t!("model-said", text = text, said = detail) }
        };
        formatter.write_str(&match self {
            Self::Settings(error) => t!("model-bad-settings", reason = &error.text),
            Self::Unreachable { server } => t!("model-unreachable", server = server),
            Self::Silent { minutes } => t!("model-silent", minutes = minutes),
            Self::CutShort => t!("model-cut-short"),
            Self::Endless { megabytes } => t!("model-endless", megabytes = megabytes),
            Self::WrongKey { detail } => quoting(t!("model-wrong-key"), detail),
            Self::OriginRefused { detail } => quoting(t!("model-origin-refused"), detail),
            Self::Forbidden { detail } => quoting(t!("model-forbidden"), detail),
            Self::UnknownModel { model, detail } => quoting(t!("model-unknown", model = model), detail),
            Self::WrongAddress { server, detail } => quoting(t!("model-wrong-address", server = server), detail),
            Self::QuotaSpent { detail } => quoting(t!("model-quota-spent"), detail),
            Self::RateLimited { detail } => quoting(t!("model-rate-limited"), detail),
            Self::Server { detail } => quoting(t!("model-server-failed"), detail),
            Self::Rejected { detail } => quoting(t!("model-rejected"), detail),
            Self::Declined { detail } => quoting(t!("model-declined"), detail),
            Self::NoToolCall => t!("model-no-tool-call"),
            Self::Refused(quirk) => t!("model-refused", what = describe_quirk(quirk)),
            Self::Overflow { .. } => t!("model-overflow"),
        })
    }
}

/// Names the feature that a quirk leaves out, in the user's language.
pub fn describe_quirk(quirk: &Quirk) -> String {
    match quirk {
        Quirk::NoTools => t!("quirk-tools"),
        Quirk::NoImages => t!("quirk-images"),
        Quirk::OneImage => t!("quirk-one-image"),
        Quirk::NoResponseFormat => t!("quirk-response-format"),
        Quirk::NoParameter(name) => t!("quirk-parameter", name = name),
        Quirk::StrictTurns => t!("quirk-turns"),
        Quirk::NoResponsesApi => t!("quirk-responses"),
    }
}

impl Error {
    /// A stable name for the kind of error.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Settings(_) => "bad_settings",
            Self::Unreachable { .. } => "unreachable",
            Self::Silent { .. } => "silent",
            Self::CutShort => "cut_short",
            Self::Endless { .. } => "endless",
            Self::WrongKey { .. } => "wrong_key",
            Self::OriginRefused { .. } => "origin_refused",
            Self::Forbidden { .. } => "forbidden",
            Self::UnknownModel { .. } => "unknown_model",
            Self::WrongAddress { .. } => "wrong_address",
            Self::QuotaSpent { .. } => "quota_spent",
            Self::RateLimited { .. } => "rate_limited",
            Self::Server { .. } => "server_failed",
            Self::Rejected { .. } => "rejected",
            Self::Declined { .. } => "declined",
            Self::NoToolCall => "no_tool_call",
            Self::Refused(_) => "refused",
            Self::Overflow { .. } => "overflow",
        }
    }

    /// The setting that is probably at fault.
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Settings(error) => error.field.as_deref(),
            Self::Unreachable { .. } | Self::WrongAddress { .. } => Some("base_url"),
            Self::WrongKey { .. } => Some("api_key"),
            Self::UnknownModel { .. } => Some("model"),
            _ => None,
        }
    }
}

impl From<Error> for CommandError {
    fn from(error: Error) -> Self {
        match error {
            Error::Settings(error) => error,
            error => Self { text: error.to_string(), field: error.field().map(str::to_owned) },
        }
    }
}
