//! The controls with which the user settles how a table is read and sent.

use super::Preview;
use crate::ui::widgets::disclosure;
use crate::workflow::parameters;
use crate::workflow::table::{self, Choice};
use leptos::prelude::*;
use protocol::rows::{Doubt, DoubtKind};
use words::t;

type Answers = Memo<Vec<(Choice, String)>>;

fn answers(preview: Preview, about: DoubtKind) -> Answers {
    Memo::new(move |_| {
        preview.plan.with(|plan| {
            let labelled = plan.mapping.iter().map(|it| (it.parameter.clone(), preview.label(&it.parameter)));
            table::answers(&about, &plan.rows.table.header, &labelled.collect::<Vec<_>>())
        })
    })
}

/// The index of the answer that the user gave.
fn given(preview: Preview, answers: Answers) -> Option<usize> {
    preview.run.with(|run| answers.with(|all| all.iter().position(|(choice, _)| choice.is_made(&run.choices))))
}

/// The text of the doubt, while it is open.
fn open_doubt(preview: Preview, about: DoubtKind) -> Memo<Option<String>> {
    Memo::new(move |_| preview.plan.with(|plan| Some(plan.doubts.iter().find(|it| it.about == about)?.text.clone())))
}

fn select(preview: Preview, key: &str, answers: Answers, selected: Memo<Option<usize>>) -> AnyView {
    let option = move |(index, (_, label)): (usize, (Choice, String))| {
        view! { <option value=index prop:selected=move || selected.get() == Some(index)>{label}</option> }
    };
    let choose = move |event| {
        let index = event_target_value(&event).parse::<usize>().ok();
        if let Some((choice, _)) = index.and_then(|index| answers.with(|all| all.get(index).cloned())) {
            preview.choose(choice);
        }
    };
    view! {
        <select id=key.to_owned() name=key.to_owned() aria-describedby=format!("notes-{key}") on:change=choose>
            <option value="" disabled prop:selected=move || selected.get().is_none()>{t!("preview-choose")}</option>
            {move || answers.get().into_iter().enumerate().map(option).collect_view()}
        </select>
    }
    .into_any()
}

/// Every doubt but those about a parameter's column, which [`mapping`] shows.
pub(super) fn questions(preview: Preview) -> AnyView {
    let count = StoredValue::new(0);
    let question = move |Doubt { text: first_text, about }| {
        count.update_value(|count| *count += 1);
        let key = format!("question-{}", count.get_value());
        let (answers, open) = (answers(preview, about.clone()), open_doubt(preview, about.clone()));
        let selected = Memo::new(move |_| given(preview, answers));
        let text = move || {
            let latest = preview.asked.with(|all| all.iter().find(|it| it.about == about).map(|it| it.text.clone()));
            latest.unwrap_or_else(|| first_text.clone())
        };
        // Another answer may have done away with the question.
        let is_moot = move || open.with(Option::is_none) && selected.get().is_none();
        view! {
            <div class="field question" class:open=move || open.with(Option::is_some) hidden=is_moot>
                <label for=key.clone() dir="auto">{text}</label>
                {select(preview, &key, answers, selected)}
            </div>
        }
    };
    view! { <For each=move || preview.asked.get() key=|doubt| format!("{:?}", doubt.about) children=question /> }
        .into_any()
}

pub(super) fn mapping(preview: Preview) -> AnyView {
    let names =
        move || preview.plan.with(|plan| plan.mapping.iter().map(|it| it.parameter.clone()).collect::<Vec<_>>());
    view! {
        <h3 hidden=move || preview.plan.with(|plan| plan.mapping.is_empty())>{t!("preview-columns")}</h3>
        <For each=names key=Clone::clone children=move |name| column(preview, name) />
    }
    .into_any()
}

fn column(preview: Preview, name: String) -> AnyView {
    let about = DoubtKind::Column(name.clone());
    let (key, answers, doubt) = (format!("column-{name}"), answers(preview, about.clone()), open_doubt(preview, about));
    let (label, name) = (preview.label(&name), StoredValue::new(name));
    // The answers are the columns in their order, and then the same value for all rows.
    let same_for_all = move || preview.plan.with(|plan| plan.rows.table.header.len());
    let planned = move || {
        let column = preview.plan.with(|plan| plan.mapping.iter().find(|it| it.parameter == name.get_value())?.column);
        doubt.with(Option::is_none).then(|| column.unwrap_or_else(same_for_all))
    };
    let selected = Memo::new(move |_| given(preview, answers).or_else(planned));
    view! {
        <div class="field column" class:open=move || doubt.with(Option::is_some)>
            <label for=key.clone() dir="auto">{label}</label>
            {select(preview, &key, answers, selected)}
            <Show when=move || selected.get() == Some(same_for_all())>{untrack(|| fixed_value(preview, name.get_value()))}</Show>
            <div class="notes" id=format!("notes-{key}")>{move || doubt.get().map(|text| view! { <p dir="auto">{text}</p> })}</div>
        </div>
    }
    .into_any()
}

fn fixed_value(preview: Preview, name: String) -> Option<AnyView> {
    let parameter = preview.workflow.with_value(|it| it.parameters.iter().find(|it| it.name == name).cloned())?;
    let (shown, hint) =
        (preview.run.with(|run| parameters::shown(&parameter, &run.values)), parameters::hint(&parameter));
    let label = t!("preview-value", name = preview.label(&name));
    let set = move |event| {
        let typed = [(parameter.name.clone(), event_target_value(&event))].into();
        preview.run.update(|run| {
            run.values.remove(&parameter.name);
            run.values.extend(parameters::changed(std::slice::from_ref(&parameter), &typed));
            // Otherwise emptying the field would bring back the question, and take the field away.
            Choice::Column { parameter: parameter.name.clone(), column: None }.apply(&mut run.choices);
        });
    };
    let field = view! {
        <input type="text" name=format!("fixed-{name}") aria-label=label dir="auto" autocomplete="off" value=shown on:input=set />
        {hint.map(|hint| view! { <p class="hint" dir="auto">{hint}</p> })}
    };
    Some(field.into_any())
}

pub(super) fn header_row(preview: Preview) -> AnyView {
    let set = move |event| preview.choose(Choice::HeaderRow(event_target_value(&event).parse().ok()));
    disclosure("line", view! { <span class="label">{t!("preview-header")}</span> }.into_any(), move || {
        view! {
            <div class="field">
                <label for="header-row">{t!("preview-header-row")}</label>
                <input type="number" id="header-row" min="1" placeholder=t!("preview-header-automatic")
                    value=preview.run.with_untracked(|run| run.choices.header_row) on:change=set />
            </div>
        }
        .into_any()
    })
}
