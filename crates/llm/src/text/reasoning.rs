//! Separates reasoning in tags from the text around it, as both arrive.

use super::{is_within_quotes, last_line};

/// Opening and closing tags.
const TAGS: &[(&str, &str)] = &[
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel|>analysis<|message|>", "<|end|>"),
    ("<|channel>thought", "<channel|>"),
];
/// Some templates write the opening tag themselves, so that the reply has only this.
const LONE_CLOSER: &str = "</think>";

#[derive(Default)]
pub struct ReasoningSplitter {
    pub text: String,
    pub reasoning: String,
    /// What may be the beginning of a tag.
    pending: String,
    /// The tag that ends the reasoning under way.
    closer: Option<&'static str>,
    retracted: bool,
}

impl ReasoningSplitter {
    pub fn push(&mut self, more: &str) {
        let all = std::mem::take(&mut self.pending) + more;
        let mut rest = all.as_str();
        while let Some(start) = rest.find(['<', '[']) {
            self.sink().push_str(&rest[..start]);
            rest = &rest[start..];
            if let Some(length) = self.take_tag(rest) {
                rest = &rest[length..];
            } else if TAGS.iter().any(|(opener, closer)| {
                [opener, closer].iter().any(|tag| tag.len() > rest.len() && tag.starts_with(rest))
            }) {
                self.pending = rest.into();
                return;
            } else {
                self.sink().push_str(&rest[..1]);
                rest = &rest[1..];
            }
        }
        self.sink().push_str(rest);
    }

    pub fn finish(&mut self) {
        let pending = std::mem::take(&mut self.pending);
        self.sink().push_str(&pending);
    }

    /// Whether, since this was last asked, what had passed for text turned out to be reasoning.
    pub fn take_retraction(&mut self) -> bool {
        std::mem::take(&mut self.retracted)
    }

    fn sink(&mut self) -> &mut String {
        if self.closer.is_some() { &mut self.reasoning } else { &mut self.text }
    }

    /// Acts on a tag at the start of `rest`, and returns its length.
    fn take_tag(&mut self, rest: &str) -> Option<usize> {
        if let Some(closer) = self.closer {
            self.closer.take_if(|_| rest.starts_with(closer))?;
            return Some(closer.len());
        }
        // A tag in quotes is being talked about, or is part of a call's arguments.
        if let Some((opener, closer)) = TAGS.iter().find(|(opener, _)| rest.starts_with(opener)) {
            if is_within_quotes(last_line(&self.text)) {
                return None;
            }
            self.closer = Some(closer);
            return Some(opener.len());
        }
        if !rest.starts_with(LONE_CLOSER) || is_within_quotes(last_line(&self.text)) {
            return None;
        }
        self.reasoning.push_str(&std::mem::take(&mut self.text));
        self.retracted = true;
        Some(LONE_CLOSER.len())
    }
}
