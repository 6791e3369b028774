//! Why a request failed, in words that name the cause and what to do.

use protocol::model::Quirk;
use protocol::port::Refusal;
use std::fmt;
use words::t;

/// No variant holds the key. `said` is the server's own explanation, and may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    Settings(Refusal),
    Unreachable {
        server: String,
    },
    Silent {
        minutes: u64,
    },
    CutShort,
    WrongKey {
        said: String,
    },
    OriginRefused {
        said: String,
    },
    Forbidden {
        said: String,
    },
    UnknownModel {
        model: String,
        said: String,
    },
    WrongAddress {
        server: String,
        said: String,
    },
    QuotaSpent {
        said: String,
    },
    RateLimited {
        said: String,
    },
    Server {
        said: String,
    },
    Rejected {
        said: String,
    },
    Declined {
        said: String,
    },
    NoToolCall,
    /// The same request may work once this is among its quirks.
    Refused(Quirk),
    /// `window` is the model's, where the server named it.
    Overflow {
        window: Option<u32>,
    },
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoting =
            |text: String, said: &str| if said.is_empty() { text } else { t!("model-said", text = text, said = said) };
        formatter.write_str(&match self {
            Self::Settings(refusal) => t!("model-bad-settings", reason = &refusal.text),
            Self::Unreachable { server } => t!("model-unreachable", server = server),
            Self::Silent { minutes } => t!("model-silent", minutes = minutes),
            Self::CutShort => t!("model-cut-short"),
            Self::WrongKey { said } => quoting(t!("model-wrong-key"), said),
            Self::OriginRefused { said } => quoting(t!("model-origin-refused"), said),
            Self::Forbidden { said } => quoting(t!("model-forbidden"), said),
            Self::UnknownModel { model, said } => quoting(t!("model-unknown", model = model), said),
            Self::WrongAddress { server, said } => quoting(t!("model-wrong-address", server = server), said),
            Self::QuotaSpent { said } => quoting(t!("model-quota-spent"), said),
            Self::RateLimited { said } => quoting(t!("model-rate-limited"), said),
            Self::Server { said } => quoting(t!("model-server-failed"), said),
            Self::Rejected { said } => quoting(t!("model-rejected"), said),
            Self::Declined { said } => quoting(t!("model-declined"), said),
            Self::NoToolCall => t!("model-no-tool-call"),
            Self::Refused(quirk) => t!("model-refused", what = refused(quirk)),
            Self::Overflow { .. } => t!("model-overflow"),
        })
    }
}

/// What is refused, as in "does without …".
pub fn refused(quirk: &Quirk) -> String {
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
            Self::Settings(refusal) => refusal.field.as_deref(),
            Self::Unreachable { .. } | Self::WrongAddress { .. } => Some("base_url"),
            Self::WrongKey { .. } => Some("api_key"),
            Self::UnknownModel { .. } => Some("model"),
            _ => None,
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::Settings(refusal) => refusal,
            error => Self { text: error.to_string(), field: error.field().map(str::to_owned) },
        }
    }
}
