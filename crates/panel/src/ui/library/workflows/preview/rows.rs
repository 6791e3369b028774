//! The rows that will be sent, and those that will not.

use super::Preview;
use crate::ui::widgets::button;
use crate::wording::one_line;
use crate::workflow::table::{self, Choice};
use leptos::prelude::*;
use protocol::journal::ItemStatus;
use protocol::rows::LeftOutRow;
use std::collections::BTreeSet;
use words::t;

/// Thousands may have been sent before.
const LEFT_OUT_PER_PAGE: usize = 10;

pub(super) fn first_rows(preview: Preview) -> AnyView {
    let rows = Memo::new(move |_| preview.plan.with(table::first_rows));
    let value = move |(name, value): (String, String)| {
        view! { <dt dir="auto">{preview.label(&name)}</dt><dd dir="auto">{value}</dd> }
    };
    let row = move |(number, values): (u32, Vec<(String, String)>)| {
        view! { <li><strong>{t!("preview-row", number = number)}</strong><dl>{values.into_iter().map(value).collect_view()}</dl></li> }
    };
    view! {
        <Show when=move || rows.with(|rows| !rows.is_empty())>
            <h3>{t!("preview-first-rows")}</h3>
            <ul class="first-rows">{move || rows.get().into_iter().map(row).collect_view()}</ul>
        </Show>
    }
    .into_any()
}

pub(super) fn left_out(preview: Preview) -> AnyView {
    let limit = RwSignal::new(LEFT_OUT_PER_PAGE);
    // A row that the user has put back stays in the list, ticked.
    let numbers = Memo::new(move |_| {
        let mut numbers: BTreeSet<_> = preview.run.with(|run| run.choices.include.clone());
        preview.ever_left_out.with(|all| numbers.retain(|number| all.contains_key(number)));
        preview.plan.with(|plan| numbers.extend(plan.rows.left_out.iter().map(|row| row.number)));
        preview.run.with(|run| numbers.extend(&run.choices.skip));
        numbers
    });
    let shown = move || numbers.with(|all| all.iter().copied().take(limit.get()).collect::<Vec<_>>());
    let more = move || limit.update(|limit| *limit *= 5);
    view! {
        <Show when=move || numbers.with(|all| !all.is_empty())>
            <h3>{move || t!("preview-left-out", count = preview.plan.with(|plan| plan.rows.left_out.len()))}</h3>
            <ul class="left-out"><For each=shown key=|number| *number children=move |number| left_out_row(preview, number) /></ul>
            <Show when=move || numbers.with(|all| all.len().gt(&limit.get()))>{button("button", t!("preview-more"), more)}</Show>
        </Show>
    }
    .into_any()
}

fn left_out_row(preview: Preview, number: u32) -> AnyView {
    let row = Memo::new(move |_| preview.ever_left_out.with(|all| all.get(&number).cloned()).unwrap_or_default());
    let cells = |row: &LeftOutRow| {
        let filled = row.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
        one_line(&filled.collect::<Vec<_>>().join(" · "))
    };
    let is_included = move || preview.run.with(|run| run.choices.include.contains(&number));
    let toggle = move |event| {
        preview.choose(if event_target_checked(&event) { Choice::Include(number) } else { Choice::Skip(number) })
    };
    view! {
        <li>
            <p><strong>{t!("preview-row", number = number)}</strong>" "<bdi>{move || row.with(cells)}</bdi></p>
            <p class="hint" dir="auto">{move || row.get().reason}</p>
            <label hidden=move || row.with(|row| row.status == ItemStatus::Failed) && !is_included()>
                <input type="checkbox" prop:checked=is_included on:change=toggle />{t!("preview-send-anyway", number = number)}
            </label>
        </li>
    }
    .into_any()
}
