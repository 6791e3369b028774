//! The endpoint that turns speech into text.

use super::editor::Editor;
use super::fields::{Binding, Field, folded};
use leptos::prelude::*;
use words::t;

pub fn dictation(editor: Editor) -> AnyView {
    let address = Field::new(editor, "transcriber.base_url", t!("base-url"))
        .placeholder("https://api.groq.com/openai/v1".into())
        .hint(t!("transcriber-hint"))
        .text(Binding::new(editor, |form| Some(&mut form.transcriber.base_url)));
    let key = Field::new(editor, "transcriber.api_key", t!("api-key"))
        .placeholder(t!("api-key-optional"))
        .secret(Binding::new(editor, |form| Some(&mut form.transcriber.api_key)));
    let model = Field::new(editor, "transcriber.model", t!("model-name"))
        .placeholder("whisper-large-v3-turbo".into())
        .text(Binding::new(editor, |form| Some(&mut form.transcriber.model)));
    folded("section", t!("dictation"), (address, key, model))
}
