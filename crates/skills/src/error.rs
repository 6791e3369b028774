//! Why a skill's file is refused, and at which line.

use serde_saphyr::Spanned;
use words::t;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    pub line: u64,
    pub reason: String,
}

impl FileError {
    pub fn at<T>(place: &Spanned<T>, reason: String) -> Self {
        Self { line: place.referenced.line(), reason }
    }

    pub fn on_first_line(reason: String) -> Self {
        Self { line: 1, reason }
    }

    pub fn text(&self) -> String {
        t!("skill-refused", line = self.line.to_string(), reason = self.reason.as_str())
    }
}
