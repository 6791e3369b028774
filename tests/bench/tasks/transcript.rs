//! What one side asked for and was sent in a job.

use serde_json::Value;
use tests::tokens::o200k;

#[derive(Default)]
pub struct Transcript {
    pub calls: usize,
    /// Of all that was sent.
    pub tokens: usize,
    pub text: String,
}

impl Transcript {
    pub fn call(&mut self, tool: &str, arguments: &Value) {
        self.calls += 1;
        self.text += &format!(">>> {tool} {arguments}\n");
    }

    pub fn sent(&mut self, text: &str) {
        let tokens = o200k(text);
        self.tokens += tokens;
        self.text += &format!("<<< {tokens} tokens\n{text}\n\n");
    }
}
