//! The tools that put work off until later. They always ask, and never give a standing approval.

use super::{Aim, Claim, Context, Done, Spec, Tool, ToolError};
use crate::act::{address, quote};
use crate::host::Clock;
use crate::schedules::calendar::{self, MINUTE_MS};
use crate::schedules::{self, checks};
use chrono::{NaiveDate, Weekday};
use protocol::journal::Effect;
use protocol::model::Tier;
use protocol::port::Refusal;
use protocol::schedule::{Order, Prompt, Timing, Work};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeSet;
use url::Url;
use words::t;

const fn scheduling(name: &'static str, description: &'static str) -> Spec {
    Spec { name, description, in_ask: false, tier: Tier::Mid, effects: &[Effect::Remember] }
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct TaskArgs {
    prompt: String,
    /// Default: this page
    url: Option<String>,
    in_minutes: Option<u32>,
    every_minutes: Option<u32>,
    /// Local [YYYY-MM-DD] HH:MM
    at: Option<String>,
    /// Repeats `at`: mon..sun or daily
    #[serde(default)]
    days: Vec<String>,
    day_of_month: Option<u8>,
}

pub struct ScheduleTask;

impl Tool for ScheduleTask {
    const SPEC: Spec = scheduling("schedule_task", "Run a prompt later, once or repeatedly, in a new conversation.");
    type Args = TaskArgs;

    async fn aim(context: &mut Context, args: &TaskArgs) -> Result<Aim, ToolError> {
        aim(context, args).await
    }

    async fn run(context: &mut Context, args: TaskArgs, aim: Aim) -> Result<Done, ToolError> {
        let when = store(context, &args, &aim, false).await?;
        let unattended = "Its steps wait for the user's approval, unless they allow them beforehand in the Library.";
        Ok(format!("Scheduled, first for {when}. {unattended}").into())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ResumeArgs {
    prompt: String,
    in_minutes: Option<u32>,
    at: Option<String>,
}

impl From<&ResumeArgs> for TaskArgs {
    fn from(args: &ResumeArgs) -> Self {
        Self { prompt: args.prompt.clone(), in_minutes: args.in_minutes, at: args.at.clone(), ..Self::default() }
    }
}

pub struct ScheduleResume;

impl Tool for ScheduleResume {
    const SPEC: Spec = scheduling("schedule_resume", "End now, and continue this conversation later with the prompt.");
    type Args = ResumeArgs;

    async fn aim(context: &mut Context, args: &ResumeArgs) -> Result<Aim, ToolError> {
        aim(context, &args.into()).await
    }

    async fn run(context: &mut Context, args: ResumeArgs, aim: Aim) -> Result<Done, ToolError> {
        let when = store(context, &(&args).into(), &aim, true).await?;
        context.claim = Some(Claim { summary: t!("job-resumes", when = &when), success: None });
        context.postponed = true;
        Ok(format!("Scheduled for {when}.").into())
    }
}

/// The card shows all that will be stored. The address comes last.
async fn aim(context: &Context, args: &TaskArgs) -> Result<Aim, ToolError> {
    let (host, here) = (&context.journal.host, context.page.browser().tab(context.page.tab()).await?);
    let start = match &args.url {
        Some(url) => Some(address::parse(url, Some(&here.url)).map_err(ToolError::Failed)?),
        None => address::parse(&here.url, None).ok(),
    };
    let Order { timing, .. } = checks::order(host, order(context, args, "", false)?).await.map_err(refused(context))?;
    let when = match args.in_minutes {
        // It must read the same after the user has taken their time over the card.
        Some(count) => t!("job-in-minutes", count = count),
        None => words::timing(&timing, |at_ms| calendar::written(at_ms, &*host.clock)),
    };
    let address = start.as_ref().map(Url::to_string).unwrap_or_default();
    let mut particulars = vec![(t!("job-prompt"), args.prompt.trim().to_owned()), (t!("job-when"), when)];
    particulars.extend(start.is_some().then(|| (t!("job-start"), address)));
    Ok(Aim { origins: start.iter().map(crate::web::origin_of).collect(), particulars, ..Aim::default() })
}

/// Gives the time of its first run.
async fn store(context: &Context, args: &TaskArgs, aim: &Aim, continues: bool) -> Result<String, ToolError> {
    let shown = aim.particulars.last().filter(|_| !aim.origins.is_empty()).map_or("", |(_, address)| address);
    let (host, order) = (&context.journal.host, order(context, args, shown, continues)?);
    let sources = context.journal.state().permissions.sources().clone();
    let job = schedules::propose(host, order, sources).await.map_err(refused(context))?;
    Ok(calendar::due(&job, &*host.clock).map(|due| calendar::written(due, &*host.clock)).unwrap_or_default())
}

fn order(context: &Context, args: &TaskArgs, start: &str, continues: bool) -> Result<Order, ToolError> {
    let journal = &context.journal;
    let prompt = Prompt {
        text: args.prompt.clone(),
        mode: journal.state().mode,
        start: start.to_owned(),
        continues: continues.then(|| journal.id.clone()),
    };
    Ok(Order { work: Work::Prompt(prompt), timing: timing(args, &*journal.host.clock).map_err(ToolError::Failed)? })
}

/// Nothing else tells the model the time of day.
fn refused(context: &Context) -> impl Fn(Refusal) -> ToolError {
    let clock = &*context.journal.host.clock;
    let now = calendar::written(clock.now_ms(), clock);
    move |refusal| ToolError::Failed(format!("{} It is now {now}.", refusal.text))
}

fn timing(args: &TaskArgs, clock: &dyn Clock) -> Result<Timing, String> {
    match (args.in_minutes, args.every_minutes, args.at.clone(), &args.days[..], args.day_of_month) {
        (Some(minutes), None, None, [], None) => {
            Ok(Timing::Once { at_ms: clock.now_ms() + u64::from(minutes) * MINUTE_MS })
        }
        (None, Some(minutes), None, [], None) => Ok(Timing::Every { minutes }),
        (None, None, Some(at), [], None) => {
            let wrong = || format!("{} is no time. Write YYYY-MM-DD HH:MM, or HH:MM.", quote(&at));
            once(at.trim(), clock).map(|at_ms| Timing::Once { at_ms }).ok_or_else(wrong)
        }
        (None, None, Some(time), names, None) => Ok(Timing::Weekly { days: days(names)?, time }),
        (None, None, Some(time), [], Some(day)) => Ok(Timing::Monthly { day, time }),
        _ => Err("Give just one of in_minutes, every_minutes and at. Only at takes days or day_of_month.".to_owned()),
    }
}

/// A time without a date is the next time that the clock shows it.
fn once(at: &str, clock: &dyn Clock) -> Option<u64> {
    match at.split_once([' ', 'T']) {
        Some((date, time)) => {
            calendar::instant(date.parse::<NaiveDate>().ok()?.and_time(calendar::time_of_day(time)?), clock)
        }
        None => {
            calendar::next(&Timing::Weekly { days: (0..7).collect(), time: at.into() }, 0, calendar::now(clock), clock)
        }
    }
}

fn days(names: &[String]) -> Result<BTreeSet<u8>, String> {
    let mut days = BTreeSet::new();
    for name in names.iter().flat_map(|names| names.split(',')) {
        match name.trim().to_lowercase().trim_end_matches('s') {
            "daily" => days.extend(0..7),
            "weekday" => days.extend(0..5),
            day => {
                let day = day.parse::<Weekday>().map_err(|_| format!("{} is no day. Write mon..sun.", quote(name)))?;
                days.insert(day.num_days_from_monday() as u8);
            }
        }
    }
    Ok(days)
}
