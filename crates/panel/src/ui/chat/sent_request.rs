//! "What was sent": the request behind a step or an answer.

use crate::ui::state::Panel;
use crate::ui::widgets::{Icon, await_request, disclosure, icon};
use leptos::prelude::*;
use words::t;

use protocol::ids::Seq;
use protocol::port::GetSentRequest;

pub fn line(panel: Panel, step: Seq) -> AnyView {
    disclosure("line sent", view! { <span class="label">{t!("sent")}</span> }.into_any(), move || request(panel, step))
}

/// Stands beside an answer's Copy button.
pub fn toggle(panel: Panel, step: Seq) -> AnyView {
    let open = RwSignal::new(false);
    view! {
        <button type="button" class="icon-button sent-toggle" aria-label=t!("sent") title=t!("sent")
            aria-expanded=move || open.get().to_string() on:click=move |_| open.update(|open| *open = !*open)>
            {icon(Icon::Info)}
        </button>
        {move || open.get().then(|| view! { <div class="line sent"><div class="folded">{request(panel, step)}</div></div> })}
    }
    .into_any()
}

fn request(panel: Panel, step: Seq) -> AnyView {
    let conversation = panel.conversation.id.get_untracked().unwrap_or_default();
    await_request(panel, GetSentRequest { conversation, step }, |sent| {
        view! { <p class="caption"><code>{sent.url}</code></p><pre tabindex="0">{format!("{:#}", sent.body)}</pre> }
            .into_any()
    })
}
