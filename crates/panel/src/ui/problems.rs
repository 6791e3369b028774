//! Says so when the background cannot be reached, has refused a command, or has lost a run's tab.

use super::state::Panel;
use super::widgets::{Icon, callout, icon_button};
use leptos::prelude::*;
use words::t;

pub fn problems(panel: Panel) -> AnyView {
    let clear = move || {
        panel.problem.set(None);
        panel.run_lost_tab.set(false);
    };
    let dismiss = move || icon_button("", Icon::Cross, t!("dismiss"), clear);
    let problem = move |text: String| callout("error dismissible", Icon::Warning, view! { <p>{text}</p>{dismiss()} });
    view! {
        <div class="problems" role="alert">
            <Show when=move || panel.unreachable.get()>{callout("warning", Icon::Spinner, t!("port-unreachable"))}</Show>
            {move || panel.problem.get().map(problem)}
            <Show when=move || panel.run_lost_tab.get()>{problem(t!("run-lost-tab"))}</Show>
        </div>
    }
    .into_any()
}
