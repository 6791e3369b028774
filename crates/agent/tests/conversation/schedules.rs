//! Schedules, on a clock that the test moves.

use crate::fake::{Fake, call, say};
use agent::Conversation;
use chrono::{DateTime, NaiveDateTime};
use futures::executor::block_on;
use host::Clock;
use journal::{Records, Services};
use protocol::cards::{Card, Decision, StandingApproval};
use protocol::ids::{ConversationId, Origin, TabId};
use protocol::journal::{Body, EndStatus, Mode};
use protocol::port::{Activity, CardAnswer};
use protocol::schedule::{Job, JobSpec, JobTask, Prompt, Timing};
use protocol::settings::Secret;
use schedules::MAX_JOBS;
use serde_json::{Value, json};
use std::cell::Cell;
use std::rc::Rc;

/// Paris in 2026, moved by `travelled` minutes. Its clocks skip 02:00 on 29 March and repeat it on 25 October.
#[derive(Default)]
struct Paris {
    now_ms: Cell<u64>,
    travelled: Cell<i32>,
}

impl Clock for Paris {
    fn now_ms(&self) -> u64 {
        self.now_ms.get()
    }

    fn today(&self) -> String {
        String::new()
    }

    fn offset_minutes(&self, at_ms: u64) -> i32 {
        self.travelled.get() + if (utc("03-29 01:00")..utc("10-25 01:00")).contains(&at_ms) { 120 } else { 60 }
    }
}

fn utc(time: &str) -> u64 {
    let time = NaiveDateTime::parse_from_str(&format!("2026-{time}"), "%Y-%m-%d %H:%M").unwrap();
    time.and_utc().timestamp_millis() as u64
}

fn written(at_ms: u64) -> String {
    DateTime::from_timestamp_millis(at_ms as i64).unwrap().format("%m-%d %H:%M").to_string()
}

fn order(timing: Timing) -> JobSpec {
    JobSpec {
        watch: None,
        work: JobTask::Prompt(Prompt { text: "Report".into(), mode: Mode::Act, ..Prompt::default() }),
        timing,
    }
}

fn daily(time: &str) -> Timing {
    Timing::Weekly { days: (0..7).collect(), time: time.into() }
}

const HOURLY: Timing = Timing::Every { minutes: 60 };

/// All times in these tests are UTC, apart from those in timings.
struct World {
    fake: Rc<Fake>,
    clock: Rc<Paris>,
}

impl World {
    fn at(time: &str) -> Self {
        let world = Self { fake: Fake::new(32_000), clock: Rc::default() };
        world.go_to(time);
        world
    }

    fn go_to(&self, time: &str) {
        self.clock.now_ms.set(utc(time));
    }

    /// A new one each time, so that only what is stored carries over.
    fn services(&self) -> Services {
        let (fake, clock) = (self.fake.clone(), self.clock.clone());
        let records = Rc::new(Records::new(fake.clone()));
        Services { records, store: fake.clone(), clock, user: fake }
    }

    fn add(&self, timing: Timing) -> Job {
        block_on(schedules::save(&self.services(), None, order(timing))).unwrap()
    }

    fn jobs(&self) -> Vec<Job> {
        block_on(schedules::list(&self.services())).unwrap()
    }

    fn take(&self) -> Option<Job> {
        block_on(schedules::take_due(&self.services(), |_| false)).unwrap()
    }

    fn end(&self, job: &Job) {
        block_on(schedules::record_end(&self.services(), &job.id, EndStatus::Finished, None)).unwrap();
    }

    /// Follows the alarm, and gives the times at which a job ran.
    fn runs_until(&self, end: &str) -> Vec<String> {
        let mut times = Vec::new();
        loop {
            while let Some(job) = self.take() {
                times.push(written(self.clock.now_ms()));
                self.end(&job);
            }
            match schedules::next_wake(&self.jobs(), self.clock.now_ms(), &*self.clock) {
                Some(wake) if wake <= utc(end) => self.clock.now_ms.set(wake),
                _ => return times,
            }
        }
    }

    fn open(&self) -> Rc<Conversation> {
        block_on(Conversation::open(
            self.services(),
            self.fake.clone(),
            ConversationId("c".into()),
            self.fake.clone(),
            TabId(1),
        ))
        .unwrap()
    }

    /// Drives a run to its end, and gives its cards. The user takes five minutes over each.
    fn finish(&self, conversation: &Conversation, mut running: agent::Running, decision: Decision) -> Vec<Card> {
        let mut cards = Vec::new();
        while block_on(async { futures::poll!(&mut running) }).is_pending() {
            if let Activity::Waiting(seq) = conversation.overview().activity {
                let Body::Card { card } = conversation.events(None).pop().unwrap().body else { unreachable!() };
                cards.push(card);
                self.clock.now_ms.update(|now| now + 300_000);
                block_on(conversation.answer(seq, CardAnswer::Approval(decision))).unwrap();
            }
        }
        cards
    }

    fn model_calls(&self, tool: &str, arguments: Value, decision: Decision) -> Vec<Card> {
        self.fake.replies.take();
        self.fake.script([call(tool, arguments), say("Over.")]);
        let conversation = self.open();
        self.finish(&conversation, block_on(conversation.send("Do it later", Mode::Act)).unwrap().unwrap(), decision)
    }
}

#[test]
fn mondays_at_nine_stay_at_nine_across_a_clock_change() {
    let world = World::at("03-20 12:00");
    world.add(Timing::Weekly { days: [0].into(), time: "9:00".into() });
    assert_eq!(world.runs_until("04-07 00:00"), ["03-23 08:00", "03-30 07:00", "04-06 07:00"]);
}

#[test]
fn a_skipped_time_runs_an_hour_later_and_a_repeated_one_runs_once() {
    let spring = World::at("03-28 00:00");
    spring.add(daily("02:30"));
    assert_eq!(spring.runs_until("03-30 12:00"), ["03-28 01:30", "03-29 01:30", "03-30 00:30"]);
    let autumn = World::at("10-24 00:00");
    autumn.add(daily("02:30"));
    assert_eq!(autumn.runs_until("10-26 12:00"), ["10-24 00:30", "10-25 00:30", "10-26 01:30"]);
}

#[test]
fn a_short_month_has_its_run_on_its_last_day() {
    let world = World::at("01-31 12:00");
    world.add(Timing::Monthly { day: 31, time: "09:00".into() });
    assert_eq!(world.runs_until("05-01 00:00"), ["02-28 08:00", "03-31 07:00", "04-30 07:00"]);
}

#[test]
fn a_job_follows_the_user_west_without_running_twice_in_a_day() {
    let world = World::at("06-01 00:00");
    world.add(daily("09:00"));
    assert_eq!(world.runs_until("06-01 08:00"), ["06-01 07:00"]);
    world.clock.travelled.set(-360);
    assert_eq!(world.runs_until("06-03 00:00"), ["06-02 13:00"]);
}

#[test]
fn after_downtime_each_due_job_runs_once_and_keeps_its_rhythm() {
    let world = World::at("06-01 00:10");
    world.add(HOURLY);
    world.add(Timing::Once { at_ms: utc("06-02 00:00") });
    world.go_to("06-09 05:45");
    assert_eq!(world.runs_until("06-09 07:30"), ["06-09 05:45", "06-09 05:45", "06-09 06:10", "06-09 07:10"]);
}

#[test]
fn a_run_that_a_crash_cut_short_is_not_started_again_even_if_the_clock_goes_back() {
    let world = World::at("06-01 00:00");
    world.add(Timing::Once { at_ms: utc("06-01 01:00") });
    world.go_to("06-01 01:00");
    let job = world.take().unwrap();
    assert_eq!(world.take(), None);
    assert_eq!(block_on(schedules::end_status(&world.services(), &job.runs[0], None)), Ok(EndStatus::Interrupted));
    world.end(&job);
    world.go_to("06-01 00:30");
    assert_eq!(world.runs_until("06-02 00:00"), [""; 0]);
    assert_eq!(schedules::next_wake(&world.jobs(), 0, &*world.clock), None);
}

#[test]
fn a_job_does_not_overlap_itself() {
    let world = World::at("06-01 00:00");
    let job = world.add(HOURLY);
    block_on(schedules::take_now(&world.services(), &job.id)).unwrap();
    assert!(block_on(schedules::take_now(&world.services(), &job.id)).is_err());
    assert_eq!(world.runs_until("06-01 03:30"), [""; 0]);
    world.end(&job);
    assert_eq!(world.runs_until("06-01 04:30"), ["06-01 04:00"]);
}

#[test]
fn a_job_that_is_held_keeps_its_turn() {
    let world = World::at("06-01 00:00");
    world.add(HOURLY);
    world.go_to("06-01 01:00");
    assert_eq!(block_on(schedules::take_due(&world.services(), |_| true)), Ok(None));
    assert!(world.take().is_some());
}

#[test]
fn a_pause_is_not_made_up_for() {
    let world = World::at("06-01 00:00");
    let job = world.add(HOURLY);
    block_on(schedules::pause(&world.services(), &job.id, true)).unwrap();
    world.go_to("06-01 05:30");
    assert_eq!(world.take(), None);
    block_on(schedules::pause(&world.services(), &job.id, false)).unwrap();
    let runs = world.runs_until("06-03 00:00");
    assert_eq!((runs[0].as_str(), runs.len()), ("06-01 06:00", 43));
}

#[test]
fn an_approval_is_for_the_job_as_it_was_seen_and_ends_with_any_change() {
    let world = World::at("06-01 00:00");
    let (services, job) = (world.services(), world.add(HOURLY));
    let mut settings = block_on(services.records.settings()).unwrap();
    let sign_in = Origin("https://id.test".into());
    settings.secrets = vec![Secret { name: "key".into(), origin: sign_in.clone(), value: "hunter2".into() }];
    block_on(services.records.save_settings(&settings)).unwrap();
    let given = StandingApproval { sites: vec![Origin("a.test/reports".into())], secrets: vec!["key".into()] };
    let approve = |order: &JobSpec| block_on(schedules::approve(&services, &job.id, order, Some(given.clone())));
    let save = |order: JobSpec| block_on(schedules::save(&services, Some(&job.id), order)).unwrap();

    approve(&job.order).unwrap();
    assert_eq!(save(job.order.clone()).allowance.unwrap().sites, [Origin("https://a.test".into()), sign_in]);
    let work = JobTask::Prompt(Prompt { text: "Type hunter2".into(), ..Prompt::default() });
    let changed = save(JobSpec { watch: None, work, timing: HOURLY });
    assert_eq!((&changed.allowance, changed.prompt().unwrap().text.as_str()), (&None, "Type {{secret:key}}"));
    assert!(approve(&job.order).is_err());
}

#[test]
fn what_makes_no_job_is_refused_at_its_field() {
    let world = World::at("06-01 00:00");
    let prompt = |text: &str, start: &str| JobSpec {
        watch: None,
        work: JobTask::Prompt(Prompt { text: text.into(), start: start.into(), ..Prompt::default() }),
        timing: HOURLY,
    };
    for (order, field) in [
        (order(Timing::Once { at_ms: utc("05-31 23:59") }), "at"),
        (order(Timing::Once { at_ms: u64::MAX }), "at"),
        (order(Timing::Every { minutes: 0 }), "count"),
        (order(Timing::Weekly { days: [].into(), time: "09:00".into() }), "days"),
        (order(Timing::Weekly { days: [7].into(), time: "09:00".into() }), "days"),
        (order(Timing::Monthly { day: 32, time: "09:00".into() }), "day"),
        (order(daily("24:00")), "time"),
        (prompt(" ", ""), "prompt"),
        (prompt(&"字".repeat(4_001), ""), "prompt"),
        (prompt("Go", "javascript:1"), "start"),
        (
            JobSpec { watch: None, work: JobTask::Workflow { id: "none".into(), values: [].into() }, timing: HOURLY },
            "work",
        ),
    ] {
        assert_eq!(block_on(schedules::save(&world.services(), None, order)).unwrap_err().field.unwrap(), field);
    }
    let ids: std::collections::BTreeSet<_> = (0..MAX_JOBS).map(|_| world.add(HOURLY).id).collect();
    assert!(ids.len() == MAX_JOBS && block_on(schedules::save(&world.services(), None, order(HOURLY))).is_err());
}

#[test]
fn newer_schedules_are_left_untouched() {
    let world = World::at("06-01 00:00");
    world.fake.records.borrow_mut().insert("schedules".into(), r#"{"version":99}"#.into());
    assert!(block_on(schedules::save(&world.services(), None, order(HOURLY))).is_err());
    assert_eq!(world.fake.records.borrow()["schedules"], r#"{"version":99}"#);
}

#[test]
fn the_model_schedules_only_what_one_card_showed() {
    for (mut arguments, shown, first) in [
        (json!({ "at": "9:00", "days": ["Tuesdays", "fri"] }), "Every Tuesday, Friday at 09:00", "06-02 07:00"),
        (json!({ "at": "09:00", "days": "daily" }), "Every day at 09:00", "06-01 07:00"),
        (json!({ "at": "09:00", "day_of_month": 15 }), "Day 15 of each month at 09:00", "06-15 07:00"),
        (json!({ "at": "2026-12-01T09:00" }), "Once, on 2026-12-01 09:00", "12-01 08:00"),
        (json!({ "at": "01:00" }), "Once, on 2026-06-02 01:00", "06-01 23:00"),
        (json!({ "in_minutes": 2 }), "Once, in 2 minutes", "06-01 00:07"),
        (json!({ "every_minutes": "120" }), "Every 2 hours", "06-01 02:05"),
    ] {
        (arguments["prompt"], arguments["url"]) = ("Report".into(), "a.test/x".into());
        let world = World::at("06-01 00:00");
        let cards = world.model_calls("schedule_task", arguments, Decision::Once);
        let [Card::Approval { steps, .. }] = &cards[..] else { unreachable!("{cards:?}") };
        let values: Vec<_> = steps[0].values.iter().map(|(_, value)| value).collect();
        assert_eq!(values, ["Report", shown, "https://a.test/x"]);
        let job = world.jobs().remove(0);
        assert_eq!(schedules::due(&job, &*world.clock).map(written).as_deref(), Some(first));
        assert_eq!((job.prompt().unwrap().start.as_str(), &job.allowance), ("https://a.test/x", &None));
    }
}

#[test]
fn nothing_is_scheduled_when_the_user_or_the_arguments_say_no() {
    let world = World::at("06-01 00:00");
    assert_eq!(world.model_calls("schedule_task", json!({ "prompt": "Go", "in_minutes": 5 }), Decision::Deny).len(), 1);
    for (mut arguments, advice) in [
        (json!({}), "just one of"),
        (json!({ "in_minutes": 5, "at": "09:00" }), "just one of"),
        (json!({ "at": "2026-02-30 09:00" }), "is no time"),
        (json!({ "at": "2026-01-01 09:00" }), "It is now 2026-06-01 02:05"),
        (json!({ "at": "09:00", "days": ["soon"] }), "is no day"),
    ] {
        arguments["prompt"] = "Go".into();
        assert_eq!(world.model_calls("schedule_task", arguments, Decision::Once), []);
        assert!(
            format!("{:?}", world.fake.requests.take().pop().unwrap().1.messages.last()).contains(advice),
            "{advice}"
        );
    }
    assert_eq!(world.jobs(), []);
}

#[test]
fn a_conversation_goes_on_later_and_the_addresses_that_the_model_wrote_are_not_the_users() {
    let world = World::at("06-01 00:00");
    for minutes in [5, 30] {
        let arguments = json!({ "prompt": "Check https://bank.test/account", "in_minutes": minutes });
        world.model_calls("schedule_resume", arguments, Decision::Once);
        assert_eq!((world.fake.ending().0, world.fake.replies.take().len()), (EndStatus::Finished, 1));
    }
    world.go_to("06-01 00:39");
    assert_eq!((world.take(), world.jobs().len()), (None, 1));
    world.go_to("06-01 00:40");
    let (job, conversation) = (world.take().unwrap(), world.open());
    assert_eq!(job.continues(), Some(conversation.id()));

    world.fake.script([call("fetch_url", json!({ "url": "https://bank.test/account" })), say("Over.")]);
    let running = block_on(conversation.run_job(&job, false)).unwrap().unwrap();
    assert_eq!(world.finish(&conversation, running, Decision::Deny).len(), 1);
    let sent = format!("{:?}", world.fake.requests.take().pop().unwrap().1.messages);
    assert!(sent.contains("Do it later") && sent.contains("Denied"), "{sent}");
    assert_eq!(
        block_on(schedules::end_status(&world.services(), &job.runs[0], Some(conversation.journal()))),
        Ok(EndStatus::Finished)
    );
}
