//! How a model's window is shared out.

/// With less room than this for the conversation, not even a task and one view fit.
const MIN_ROOM_TOKENS: u32 = 600;
const MAX_RESULT_TOKENS: u32 = 12_000;
const MAX_REPLY_TOKENS: u32 = 16_000;

/// All in estimated tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub window: u32,
    /// The system prompt and the tools.
    pub fixed: u32,
}

impl Budget {
    /// The largest request. The rest of the window is kept for the reply.
    pub fn limit(self) -> u32 {
        self.window - (self.window / 8).min(MAX_REPLY_TOKENS)
    }

    /// What is left for the conversation.
    pub fn room(self) -> u32 {
        self.limit().saturating_sub(self.fixed)
    }

    pub fn is_usable(self) -> bool {
        self.room() >= MIN_ROOM_TOKENS
    }

    /// Whether the tools leave enough that a run does not spend its time compacting.
    pub fn has_ample_room(self) -> bool {
        self.is_usable() && self.room() >= self.window / 3
    }

    /// For one view or tool result. After a compaction the latest result, a fresh view and the summary must all fit.
    pub fn result(self) -> u32 {
        (self.room() / 3).min(MAX_RESULT_TOKENS)
    }

    pub fn scratchpad(self) -> u32 {
        (self.room() / 4).min(MAX_RESULT_TOKENS)
    }

    pub fn reply(self, request: u32) -> u32 {
        self.window.saturating_sub(request).min(MAX_REPLY_TOKENS)
    }
}
