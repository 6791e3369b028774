//! The part of the editor that says what to watch for, and the part of the list that says what was found.

use super::fields::{Form, checkbox};
use crate::ui::dom;
use crate::ui::state::Panel;
use crate::ui::widgets::button;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{CommandError, FindWatchable};
use protocol::watch::{Subject, Trigger, Watch, WatchChoice, WatchNote, WatchReport};
use std::collections::BTreeSet;
use std::mem::discriminant;
use words::t;

/// What the editor begins with.
#[derive(Clone)]
pub(super) enum WatchDraft {
    /// Looks for these words on the current page.
    New(String),
    Saved(Box<Watch>),
}

#[derive(Clone, Copy)]
pub(super) struct WatchFields {
    words: RwSignal<String>,
    /// `None` until the page has been looked at.
    choices: RwSignal<Option<Vec<WatchChoice>>>,
    chosen: RwSignal<usize>,
    /// Its limit is in `limit`.
    trigger: RwSignal<Trigger>,
    limit: RwSignal<String>,
    columns: RwSignal<BTreeSet<String>>,
}

fn triggers(choice: &WatchChoice) -> Vec<(Trigger, String)> {
    let mut all = vec![(Trigger::Changes, t!("watch-when-changes"))];
    if choice.is_number {
        all.extend([(Trigger::Below(0.0), t!("watch-when-below")), (Trigger::Above(0.0), t!("watch-when-above"))]);
    } else if let Subject::Text { .. } = choice.watch.subject {
        all.extend([(Trigger::Appears, t!("watch-when-appears")), (Trigger::Disappears, t!("watch-when-disappears"))]);
    }
    all
}

impl WatchFields {
    pub fn new(panel: Panel, form: Form, draft: WatchDraft) -> Self {
        let this = Self {
            words: RwSignal::default(),
            choices: RwSignal::default(),
            chosen: RwSignal::default(),
            trigger: RwSignal::new(Trigger::Changes),
            limit: RwSignal::default(),
            columns: RwSignal::default(),
        };
        match draft {
            WatchDraft::New(words) => {
                this.words.set(words);
                this.find(panel, form);
            }
            WatchDraft::Saved(watch) => {
                if let Trigger::Below(limit) | Trigger::Above(limit) = watch.trigger {
                    this.limit.set(limit.to_string());
                }
                this.trigger.set(watch.trigger);
                let is_number = matches!(&watch.subject, Subject::Value { from, .. } if from.text.contains("{#}"));
                this.choices.set(Some(vec![WatchChoice { label: watch.name.clone(), is_number, watch: *watch }]));
            }
        }
        this
    }

    fn find(self, panel: Panel, form: Form) {
        let Some(tab) = panel.tab_id() else { return };
        let request = FindWatchable { tab, words: self.words.get_untracked() };
        spawn_local(async move {
            if let Some(choices) = form.submit(request).await {
                self.chosen.try_set(0);
                self.choices.try_set(Some(choices));
            }
        });
    }

    fn choice(self) -> Option<WatchChoice> {
        self.choices.with(|all| all.as_ref()?.get(self.chosen.get()).cloned())
    }

    pub fn watch(self) -> Result<Watch, CommandError> {
        let wrong = |field: &str, text| CommandError { text, field: Some(field.into()) };
        let mut watch = self.choice().ok_or_else(|| wrong("words", t!("watch-nothing")))?.watch;
        let limit = || self.limit.get().parse().map_err(|_| wrong("limit", t!("watch-limit-wrong")));
        watch.trigger = match self.trigger.get() {
            Trigger::Below(_) => Trigger::Below(limit()?),
            Trigger::Above(_) => Trigger::Above(limit()?),
            other => other,
        };
        if let Subject::Table { columns } = &mut watch.subject {
            columns.retain(|column| self.columns.with(|ticked| ticked.contains(column)));
        }
        Ok(watch)
    }

    pub fn draw(self, panel: Panel, form: Form) -> AnyView {
        let choices = move || {
            let labels: Vec<_> = self.choices.get()?.into_iter().map(|it| it.label).enumerate().collect();
            Some(match labels.is_empty() {
                true => view! { <p class="hint">{t!("watch-nothing")}</p> }.into_any(),
                false => form.choice("subject", t!("watch-subject"), self.chosen, labels),
            })
        };
        let has_limit = Memo::new(move |_| matches!(self.trigger.get(), Trigger::Below(_) | Trigger::Above(_)));
        view! {
            <div class="find">
                {form.input("text", "words", t!("watch-words"), self.words)}
                {button("button", t!("watch-find"), move || self.find(panel, form))}
            </div>
            {choices}
            {move || self.choice().map(|choice| untrack(|| self.details(form, choice)))}
            <Show when=move || has_limit.get()>{form.input("number", "limit", t!("watch-limit"), self.limit)}</Show>
        }
        .into_any()
    }

    fn details(self, form: Form, choice: WatchChoice) -> AnyView {
        let (all, before) = (triggers(&choice), discriminant(&self.trigger.get_untracked()));
        self.trigger.set(all.iter().map(|it| it.0).find(|it| discriminant(it) == before).unwrap_or(Trigger::Changes));
        let Subject::Table { columns } = choice.watch.subject else {
            return form.choice("trigger", t!("watch-when"), self.trigger, all);
        };
        self.columns.set(columns.iter().cloned().collect());
        let boxes = columns.into_iter().map(|column| checkbox(column.clone(), column, self.columns)).collect();
        form.group("columns", t!("watch-columns"), boxes)
    }
}

pub(super) fn about(watch: &Watch) -> AnyView {
    let awaited = match watch.trigger {
        Trigger::Changes => t!("watch-when-changes"),
        Trigger::Below(limit) => format!("{} {limit}", t!("watch-when-below")),
        Trigger::Above(limit) => format!("{} {limit}", t!("watch-when-above")),
        Trigger::Appears => t!("watch-when-appears"),
        Trigger::Disappears => t!("watch-when-disappears"),
    };
    view! { <p class="hint">{watch.url.clone()}</p><p class="hint">{t!("watch-about", when = awaited)}</p> }.into_any()
}

/// What the latest check found.
pub(super) fn status(report: &WatchReport) -> Option<AnyView> {
    let (text, class) = (report.now.clone(), if report.is_trouble { "state unknown" } else { "state ok" });
    let text = t!("watch-checked", date = dom::date(report.checked_ms?), text = text);
    Some(view! { <span class=class dir="auto">{text}</span> }.into_any())
}

pub(super) fn history(report: WatchReport) -> AnyView {
    let note = |WatchNote { at_ms, text, is_trouble }| {
        view! {
            <li><div class="result">
                <span>{dom::date(at_ms)}</span>" "
                <span class="finding" class:state=is_trouble class:unknown=is_trouble dir="auto">{text}</span>
            </div></li>
        }
    };
    let notes = report.history.into_iter().rev().map(note).collect_view();
    view! { <ul class="results" aria-label=t!("watch-history")>{notes}</ul> }.into_any()
}
