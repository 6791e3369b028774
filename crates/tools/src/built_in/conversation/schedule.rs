//! The tools that put work off until later. They always ask, and never give a standing approval.

use crate::context::Scheduling;
use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::{FollowUp, ToolOutput};
use crate::target::CallTarget;
use chrono::{NaiveDate, Weekday};
use host::origin_of;
use host::{Clock, address, quote};
use page::Page;
use protocol::cards::Effect;
use protocol::model::Tier;
use protocol::port::CommandError;
use protocol::schedule::{JobSpec, JobTask, Prompt, Timing};
use protocol::tools::ToolDisplay;
use schedules::calendar::{self, MINUTE_MS};
use schedules::checks;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeSet;
use url::Url;
use words::t;

const fn spec(name: &'static str, description: &'static str) -> Spec {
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
    const SPEC: Spec = spec("schedule_task", "Run a prompt later, once or repeatedly, in a new conversation.");
    const DISPLAY: ToolDisplay = ToolDisplay::Schedule;
    type Args = TaskArgs;
    type Context<'a> = (&'a mut Page, Scheduling<'a>);

    async fn resolve((page, scheduling): Self::Context<'_>, args: &TaskArgs) -> Result<CallTarget, ToolError> {
        describe_job(page, scheduling, args).await
    }

    async fn run(
        (_, scheduling): Self::Context<'_>,
        args: TaskArgs,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let when = store(scheduling, &args, &target, false).await?;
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
    const SPEC: Spec = spec("schedule_resume", "End now, and continue this conversation later with the prompt.");
    const DISPLAY: ToolDisplay = ToolDisplay::Schedule;
    type Args = ResumeArgs;
    type Context<'a> = (&'a mut Page, Scheduling<'a>);

    async fn resolve((page, scheduling): Self::Context<'_>, args: &ResumeArgs) -> Result<CallTarget, ToolError> {
        describe_job(page, scheduling, &args.into()).await
    }

    async fn run(
        (_, scheduling): Self::Context<'_>,
        args: ResumeArgs,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let when = store(scheduling, &(&args).into(), &target, true).await?;
        let follow_up = Some(FollowUp::Postpone(t!("job-resumes", when = &when)));
        Ok(ToolOutput { follow_up, ..format!("Scheduled for {when}.").into() })
    }
}

/// The card shows all that will be stored. The address comes last.
async fn describe_job(page: &Page, scheduling: Scheduling<'_>, args: &TaskArgs) -> Result<CallTarget, ToolError> {
    let (services, here) = (scheduling.services(), page.browser().tab(page.tab()).await?);
    let start = match &args.url {
        Some(url) => Some(address::parse(url, Some(&here.url)).map_err(ToolError::Failed)?),
        None => address::parse(&here.url, None).ok(),
    };
    let JobSpec { timing, .. } =
        checks::job_spec(services, job_spec(scheduling, args, "", false)?, None).await.map_err(refused(scheduling))?;
    let when = match args.in_minutes {
        // It must read the same after the user has taken their time over the card.
        Some(count) => t!("job-in-minutes", count = count),
        None => words::timing(&timing, |at_ms| calendar::format_local(at_ms, &*services.clock)),
    };
    let address = start.as_ref().map(Url::to_string).unwrap_or_default();
    let mut details = vec![(t!("job-prompt"), args.prompt.trim().to_owned()), (t!("job-when"), when)];
    details.extend(start.is_some().then(|| (t!("job-start"), address)));
    Ok(CallTarget { origins: start.iter().map(origin_of).collect(), details, ..CallTarget::default() })
}

/// Gives the time of its first run.
async fn store(
    scheduling: Scheduling<'_>,
    args: &TaskArgs,
    target: &CallTarget,
    continues: bool,
) -> Result<String, ToolError> {
    let shown = target.details.last().filter(|_| !target.origins.is_empty()).map_or("", |(_, address)| address);
    let (services, order) = (scheduling.services(), job_spec(scheduling, args, shown, continues)?);
    let sources = scheduling.sources();
    let job = schedules::propose(services, order, sources).await.map_err(refused(scheduling))?;
    Ok(calendar::due(&job, &*services.clock)
        .map(|due| calendar::format_local(due, &*services.clock))
        .unwrap_or_default())
}

fn job_spec(scheduling: Scheduling<'_>, args: &TaskArgs, start: &str, continues: bool) -> Result<JobSpec, ToolError> {
    if scheduling.has_field_value(&args.prompt) {
        let text = "A job cannot keep a password. Leave it out, or ask the user to store it as a secret.";
        return Err(ToolError::Failed(text.into()));
    }
    let prompt = Prompt {
        text: args.prompt.clone(),
        mode: scheduling.mode(),
        start: start.to_owned(),
        continues: continues.then(|| scheduling.conversation()),
    };
    Ok(JobSpec {
        watch: None,
        work: JobTask::Prompt(prompt),
        timing: timing(args, &*scheduling.services().clock).map_err(ToolError::Failed)?,
    })
}

/// Adds the time of day to a refusal, as nothing else tells the model that.
fn refused(scheduling: Scheduling<'_>) -> impl Fn(CommandError) -> ToolError + use<> {
    let clock = &*scheduling.services().clock;
    let now = calendar::format_local(clock.now_ms(), clock);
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
