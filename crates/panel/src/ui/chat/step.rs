//! A tool call as one line, which opens onto its arguments, result and screenshots.

use crate::transcript::Step;
use crate::ui::state::Panel;
use crate::ui::widgets::{Icon, await_request, disclosure, icon};
use crate::wording;
use leptos::prelude::*;
use words::t;

use protocol::ids::{BlobId, Seq};
use protocol::journal::ToolStatus;
use protocol::port::GetImage;
use serde_json::Value;

pub fn step(panel: Panel, key: Seq, step: Memo<Step>) -> AnyView {
    let summary = move || step.with(summary);
    let whole = move || (details(panel, step.get()), super::sent_request::line(panel, key)).into_any();
    let verbose = Memo::new(move |_| panel.setting(|settings| settings.verbose));
    let draw = move || {
        match verbose.get() {
        true => view! { <div class="line step verbose"><p class="heading">{summary}</p><div class="folded">{whole}</div></div> }.into_any(),
        false => disclosure("line step", summary.into_any(), whole),
    }
    };
    draw.into_any()
}

fn summary(step: &Step) -> AnyView {
    let status = step.result.as_ref().map(|(status, _)| *status);
    let (class, shape) = match status {
        None => ("running", Icon::Spinner),
        Some(ToolStatus::Ok) => ("ok", Icon::Check),
        Some(ToolStatus::Error) => ("error", Icon::Cross),
        Some(ToolStatus::Denied) => ("denied", Icon::Shield),
        Some(ToolStatus::Skipped) => ("skipped", Icon::Dash),
        Some(ToolStatus::Unknown) => ("unknown", Icon::Question),
    };
    let state = status.and_then(wording::failure_label);
    view! {
        <span class=format!("mark {class}")>{icon(shape)}</span>
        <span class="label">
            {wording::describe_call(&step.call.name, &step.call.arguments, step.target.as_ref())}
            {state.map(|state| view! { " "<span class=format!("state {class}")>{state}</span> })}
        </span>
    }
    .into_any()
}

fn details(panel: Panel, step: Step) -> AnyView {
    let result = step.result.map(|(_, output)| {
        view! {
            <p class="caption">{t!("step-result")}</p>
            <pre tabindex="0">{output.text}</pre>
            {output.images.into_iter().map(|id| screenshot(panel, id)).collect_view()}
        }
    });
    (arguments(&step.call.name, &step.call.arguments), result).into_any()
}

pub fn arguments(tool: &str, arguments: &Value) -> AnyView {
    // Arguments that were not valid JSON are kept as the model wrote them.
    let text = arguments.as_str().map_or_else(|| format!("{arguments:#}"), str::to_owned);
    view! { <p class="caption"><code>{tool.to_owned()}</code></p><pre tabindex="0">{text}</pre> }.into_any()
}

fn screenshot(panel: Panel, id: BlobId) -> AnyView {
    await_request(panel, GetImage { id }, |address| view! { <img src=address alt=t!("step-screenshot") /> }.into_any())
}
