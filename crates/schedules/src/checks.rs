//! Validates and normalises a job before it is saved.

use crate::calendar::{self, MINUTE_MS};
use gate::secrets::{escape, names_in};
use host::{SiteFilter, address, origin_of};
use journal::Services;
use protocol::cards::StandingApproval;
use protocol::ids::Origin;
use protocol::port::CommandError;
use protocol::schedule::{JobSpec, JobTask, Prompt, Timing};
use protocol::settings::Settings;
use protocol::watch::{Subject, Trigger, Watch};
use std::collections::BTreeSet;
use url::Url;
use words::t;

/// For a prompt, an address and a workflow's value. A card must be able to show them whole.
const MAX_CHARS: usize = 4_000;
const MAX_SITES: usize = 20;
const YEAR_MINUTES: u32 = 366 * 24 * 60;

fn wrong(field: &str, text: String) -> CommandError {
    CommandError { text, field: Some(field.to_owned()) }
}

/// Secrets are masked, as in a journal. `earlier` is what the job did before this edit.
pub async fn job_spec(
    services: &Services,
    JobSpec { work, timing, watch }: JobSpec,
    earlier: Option<&JobTask>,
) -> Result<JobSpec, CommandError> {
    let settings = services.records.settings().await?;
    let masked = |field: &str, label: &str, mut text: String| {
        services.records.masks().hide_under(label, &mut text);
        let fits = text.chars().count() <= MAX_CHARS;
        fits.then_some(text).ok_or_else(|| wrong(field, t!("job-too-long", most = MAX_CHARS)))
    };
    let work = match work {
        JobTask::Nothing if watch.is_none() => return Err(wrong("prompt", t!("job-no-prompt"))),
        JobTask::Nothing => JobTask::Nothing,
        JobTask::Prompt(Prompt { text, .. }) if text.trim().is_empty() => {
            return Err(wrong("prompt", t!("job-no-prompt")));
        }
        JobTask::Prompt(prompt) => JobTask::Prompt(Prompt {
            text: masked("prompt", "", prompt.text.trim().to_owned())?,
            start: start(&prompt.start, &settings)?.map(String::from).unwrap_or_default(),
            ..prompt
        }),
        JobTask::Workflow { id, values } => {
            let saved = services.records.workflows().await?.into_iter().find(|saved| saved.id == id);
            let known = saved.ok_or_else(|| wrong("work", t!("job-no-workflow")))?.workflow.parameters;
            if let Some(missing) = known.iter().find(|it| it.is_required() && !values.contains_key(&it.name)) {
                return Err(wrong("work", t!("workflow-values-missing", parameters = &missing.name)));
            }
            let values = values.into_iter().map(|(name, value)| {
                let parameter = known.iter().find(|it| it.name == name);
                let parameter = parameter.ok_or_else(|| wrong("work", t!("job-no-parameter", name = &name)))?;
                // What is typed is text. A placeholder that masking put there stays one.
                let has_placeholder = |text: &String| names_in(text).next().is_some();
                let is_kept =
                    matches!(earlier, Some(JobTask::Workflow { values, .. }) if values.get(&name) == Some(&value));
                let is_text =
                    has_placeholder(&value) && !is_kept && !parameter.default.as_ref().is_some_and(has_placeholder);
                masked("work", &name, if is_text { escape(&value) } else { value }).map(|value| (name, value))
            });
            JobTask::Workflow { id, values: values.collect::<Result<_, _>>()? }
        }
    };
    let watch = watch.map(|watch| self::watch(watch, &settings)).transpose()?;
    let mut masked_watch = watch.clone();
    masked_watch.iter_mut().flat_map(Watch::texts_mut).for_each(|text| services.records.masks().hide(text));
    if masked_watch != watch {
        return Err(wrong("words", t!("watch-has-secret")));
    }
    Ok(JobSpec { work, timing: self::timing(timing, services.clock.now_ms())?, watch })
}

fn watch(watch: Watch, settings: &Settings) -> Result<Watch, CommandError> {
    match (&watch.subject, watch.trigger) {
        (Subject::Table { columns }, _) if columns.is_empty() => Err(wrong("columns", t!("watch-columns-wrong"))),
        (Subject::Text { text, .. }, _) if !text.contains(char::is_alphanumeric) => {
            Err(wrong("words", t!("watch-nothing")))
        }
        (Subject::Value { .. }, Trigger::Below(limit) | Trigger::Above(limit)) if limit.is_finite() => Ok(()),
        (Subject::Text { .. }, Trigger::Appears | Trigger::Disappears) | (_, Trigger::Changes) => Ok(()),
        _ => Err(wrong("trigger", t!("watch-trigger-wrong"))),
    }?;
    Ok(Watch { url: web_address("words", &watch.url, settings)?.into(), ..watch })
}

/// `None` for a blank tab.
pub fn start(text: &str, settings: &Settings) -> Result<Option<Url>, CommandError> {
    (!text.trim().is_empty()).then(|| web_address("start", text, settings)).transpose()
}

fn web_address(field: &str, text: &str, settings: &Settings) -> Result<Url, CommandError> {
    let url = address::parse(text, None).ok().filter(|url| url.as_str().len() <= MAX_CHARS);
    let url = url.ok_or_else(|| wrong(field, t!("job-address-wrong")))?;
    match origin_of(&url) {
        Origin(site) if SiteFilter::of(settings).forbids(&site) => {
            Err(wrong(field, t!("job-site-blocked", site = site)))
        }
        _ => Ok(url),
    }
}

fn timing(timing: Timing, now_ms: u64) -> Result<Timing, CommandError> {
    let tidy = |time: &str| {
        let time = calendar::time_of_day(time).ok_or_else(|| wrong("time", t!("job-time-wrong")));
        time.map(|time| time.format("%H:%M").to_string())
    };
    match timing {
        Timing::Once { at_ms } if at_ms <= now_ms || at_ms - now_ms > u64::from(YEAR_MINUTES) * MINUTE_MS => {
            Err(wrong("at", t!("job-date-wrong")))
        }
        Timing::Every { minutes } if !(1..=YEAR_MINUTES).contains(&minutes) => {
            Err(wrong("count", t!("job-interval-wrong")))
        }
        Timing::Weekly { days, .. } if days.last().is_none_or(|last| *last > 6) => {
            Err(wrong("days", t!("job-days-wrong")))
        }
        Timing::Monthly { day, .. } if !(1..=31).contains(&day) => Err(wrong("day", t!("job-day-wrong"))),
        Timing::Weekly { days, time } => Ok(Timing::Weekly { days, time: tidy(&time)? }),
        Timing::Monthly { day, time } => Ok(Timing::Monthly { day, time: tidy(&time)? }),
        Timing::Once { .. } | Timing::Every { .. } => Ok(timing),
    }
}

/// Validates a standing approval. Each secret's site is added to it, as the secret could not be typed otherwise.
pub fn standing_approval(
    StandingApproval { sites, secrets }: StandingApproval,
    settings: &Settings,
) -> Result<StandingApproval, CommandError> {
    let secrets: BTreeSet<_> = secrets.into_iter().collect();
    let home = |name: &String| {
        let stored = settings.secrets.iter().find(|secret| secret.name == *name);
        stored.map(|secret| secret.origin.clone()).ok_or_else(|| wrong("secrets", t!("job-no-secret", name = name)))
    };
    let sites = sites.into_iter().map(Ok).chain(secrets.iter().map(home));
    let sites = sites.map(|site| web_address("sites", &site?.0, settings).map(|url| origin_of(&url)));
    let sites = sites.collect::<Result<BTreeSet<_>, _>>()?;
    if !(1..=MAX_SITES).contains(&sites.len()) {
        return Err(wrong("sites", t!("job-sites-wrong", most = MAX_SITES)));
    }
    Ok(StandingApproval { sites: sites.into_iter().collect(), secrets: secrets.into_iter().collect() })
}
