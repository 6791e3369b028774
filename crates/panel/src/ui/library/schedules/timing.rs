//! The part of the editor that says when a job runs.

use super::fields::{Form, checkbox};
use js_sys::Date;
use leptos::prelude::*;
use protocol::schedule::Timing;
use std::collections::BTreeSet;
use words::t;

pub(super) const DEFAULT_TIME: &str = "09:00";
const HOUR_MINUTES: u32 = 60;
const DAY_MINUTES: u32 = 24 * HOUR_MINUTES;
const MINUTE_MS: f64 = 60_000.0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Once,
    Every,
    Weekly,
    Monthly,
}

/// The fields of every kind of timing, so that switching between kinds loses nothing that was typed.
#[derive(Clone, Copy)]
pub(super) struct TimingFields {
    kind: RwSignal<Kind>,
    at: RwSignal<String>,
    count: RwSignal<String>,
    unit: RwSignal<u32>,
    days: RwSignal<BTreeSet<u8>>,
    day: RwSignal<String>,
    time: RwSignal<String>,
}

impl TimingFields {
    pub fn new(timing: Timing) -> Self {
        let this = Self {
            kind: RwSignal::new(Kind::Once),
            at: RwSignal::new(local(Date::now() + f64::from(HOUR_MINUTES) * MINUTE_MS)),
            count: RwSignal::new("1".into()),
            unit: RwSignal::new(HOUR_MINUTES),
            days: RwSignal::new([0].into()),
            day: RwSignal::new("1".into()),
            time: RwSignal::new(DEFAULT_TIME.into()),
        };
        match timing {
            Timing::Once { at_ms } => this.at.set(local(at_ms as f64)),
            Timing::Every { minutes } => {
                let unit = [DAY_MINUTES, HOUR_MINUTES].into_iter().find(|unit| minutes % unit == 0).unwrap_or(1);
                this.kind.set(Kind::Every);
                this.unit.set(unit);
                this.count.set((minutes / unit).to_string());
            }
            Timing::Weekly { days, time } => {
                this.kind.set(Kind::Weekly);
                this.days.set(days);
                this.time.set(time);
            }
            Timing::Monthly { day, time } => {
                this.kind.set(Kind::Monthly);
                this.day.set(day.to_string());
                this.time.set(time);
            }
        }
        this
    }

    /// What cannot be read becomes 0, which the background refuses with the reason.
    pub fn timing(self) -> Timing {
        match self.kind.get() {
            Kind::Once => Timing::Once { at_ms: Date::parse(&self.at.get()) as u64 },
            Kind::Every => {
                Timing::Every { minutes: self.unit.get().saturating_mul(self.count.get().parse().unwrap_or(0)) }
            }
            Kind::Weekly => Timing::Weekly { days: self.days.get(), time: self.time.get() },
            Kind::Monthly => Timing::Monthly { day: self.day.get().parse().unwrap_or(0), time: self.time.get() },
        }
    }

    pub fn draw(self, form: Form) -> AnyView {
        let kinds = vec![
            (Kind::Once, t!("job-once")),
            (Kind::Every, t!("job-interval")),
            (Kind::Weekly, t!("job-weekly")),
            (Kind::Monthly, t!("job-monthly")),
        ];
        let time = move || form.input("time", "time", t!("job-time"), self.time);
        let pair = |first: AnyView, second: AnyView| view! { <div class="pair">{first}{second}</div> }.into_any();
        let rest = move || match self.kind.get() {
            Kind::Once => form.input("datetime-local", "at", t!("job-date"), self.at),
            Kind::Every => {
                let units =
                    vec![(1, t!("job-minutes")), (HOUR_MINUTES, t!("job-hours")), (DAY_MINUTES, t!("job-whole-days"))];
                let count = form.input("number", "count", t!("job-every"), self.count);
                pair(count, form.choice("unit", t!("job-unit"), self.unit, units))
            }
            Kind::Weekly => {
                let checkboxes = (0..7).map(|day| checkbox(words::weekday(day), day, self.days)).collect();
                (form.group("days", t!("job-days"), checkboxes), time()).into_any()
            }
            Kind::Monthly => pair(form.input("number", "day", t!("job-day"), self.day), time()),
        };
        (form.choice("when", t!("job-when"), self.kind, kinds), rest).into_any()
    }
}

/// As a `datetime-local` field holds it.
fn local(at_ms: f64) -> String {
    let it = Date::new(&at_ms.into());
    let date = format!("{:04}-{:02}-{:02}", it.get_full_year(), it.get_month() + 1, it.get_date());
    format!("{date}T{:02}:{:02}", it.get_hours(), it.get_minutes())
}
