//! Draws a slash command's output.

use super::{composer, favourites, keys};
use crate::commands::{COMMANDS, Command};
use crate::ui::state::{CommandOutput, Panel};
use crate::ui::widgets::{Icon, callout, icon_button};
use leptos::prelude::*;
use protocol::journal::{ItemStatus, LedgerItem};
use words::t;

pub fn command_output(panel: Panel) -> AnyView {
    let dismiss = move || {
        icon_button("", Icon::Cross, t!("dismiss"), move || {
            panel.command_output.set(None);
            composer::focus();
        })
    };
    let draw = move |output| {
        let hint = |text: String| view! { <p class="hint">{text}</p> }.into_any();
        let (title, body) = match output {
            CommandOutput::Message(text) => {
                return callout("dismissible", Icon::Info, view! { <p>{text}</p>{dismiss()} });
            }
            CommandOutput::Help => (t!("help"), help()),
            CommandOutput::Ledger(items) if items.is_empty() => (t!("ledger"), hint(t!("ledger-empty"))),
            CommandOutput::Ledger(items) => {
                (t!("ledger"), view! { <dl>{items.into_iter().map(item).collect_view()}</dl> }.into_any())
            }
            CommandOutput::Scratchpad(text) if text.is_empty() => (t!("scratchpad"), hint(t!("scratchpad-empty"))),
            CommandOutput::Scratchpad(text) => {
                (t!("scratchpad"), view! { <p class="notes-text" dir="auto">{text}</p> }.into_any())
            }
            CommandOutput::Favourites => (t!("favourites"), favourites::list(panel)),
        };
        view! {
            <section class="aside" aria-labelledby="aside-title">
                <div class="aside-head"><h2 id="aside-title">{title}</h2>{dismiss()}</div>
                <div class="aside-body" tabindex="0">{body}</div>
            </section>
        }
        .into_any()
    };
    view! { <div class="asides" role="status">{move || panel.command_output.get().map(draw)}</div> }.into_any()
}

fn help() -> AnyView {
    let command = |command: &Command| {
        let flags = command.flags.iter().map(|flag| view! { <dd><code>{flag.name}</code>" "{(flag.about)()}</dd> });
        view! { <dt><code>{command.usage()}</code></dt><dd>{(command.about)()}</dd>{flags.collect_view()} }
    };
    let keys = keys::listed().map(|(keys, about)| view! { <dt><code>{keys}</code></dt><dd>{about}</dd> });
    view! { <dl>{COMMANDS.iter().map(command).collect_view()}</dl><h3>{t!("help-keys")}</h3><dl>{keys}</dl> }.into_any()
}

fn item(item: LedgerItem) -> AnyView {
    let (class, status) = match item.status {
        ItemStatus::Pending => ("state", t!("item-pending")),
        ItemStatus::Acted => ("state unknown", t!("item-acted")),
        ItemStatus::Processed => ("state ok", t!("item-processed")),
        ItemStatus::Skipped => ("state", t!("item-skipped")),
        ItemStatus::Failed => ("state error", t!("item-failed")),
        ItemStatus::Unknown => ("state unknown", t!("item-unknown")),
        ItemStatus::PartlyDone => ("state error", t!("item-partly-done")),
    };
    let fields = item.fields.into_iter().map(|(name, value)| format!("{name}: {value}"));
    let details: Vec<_> = fields.chain(Some(item.source_url).filter(|url| !url.is_empty())).collect();
    view! { <dt><bdi>{item.id}</bdi>" "<span class=class>{status}</span></dt><dd dir="auto">{details.join(" · ")}</dd> }
        .into_any()
}
