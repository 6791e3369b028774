//! Jobs that start by the clock. Each test has a browser of its own, as a job would outlive it.

mod running;
mod screen;
mod tools;
mod workflows;

use protocol::ids::{Seq, TabId};
use protocol::journal::{Allowance, Event};
use protocol::port::{Activity, ApproveJob, CardAnswer, ListJobs, ReadEvents, RunJob, SaveJob};
use protocol::schedule::{Job, JobRun, Listed, Order, Prompt, Timing, Work};
use protocol::settings::Secret;
use std::time::{SystemTime, UNIX_EPOCH};
use tests::prelude::*;

const PASSWORD: &str = "tide-7&pool";
/// Its first time is a week off, so only the test runs it.
const WEEKLY: Timing = Timing::Every { minutes: 7 * 24 * 60 };

fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as u64
}

fn prompt(text: &str, start: String) -> Work {
    Work::Prompt(Prompt { text: text.into(), mode: Mode::Act, start, continues: None })
}

fn click(name: &str) -> Reply {
    call("click_ax", json!({ "ref": name }))
}

async fn save(t: &Test, work: Work, timing: Timing) -> Result<Job> {
    t.session.port().await?.request(SaveJob { id: None, order: Order { work, timing } }).await
}

async fn run_now(t: &Test, job: &Job) -> Result<()> {
    t.session.port().await?.request(RunJob { id: job.id.clone() }).await
}

async fn jobs(t: &Test) -> Result<Vec<Listed>> {
    t.session.port().await?.request(ListJobs {}).await
}

async fn wait_for_jobs<T>(t: &Test, what: &str, found: impl Fn(&[Listed]) -> Option<T>) -> Result<T> {
    let mut port = t.session.port().await?;
    wait::until_within(wait::PATIENCE * 2, what, async || Ok(found(&port.request(ListJobs {}).await?))).await
}

/// Waits for the end of this run of this job, both counted from 0.
async fn result(t: &Test, job: usize, run: usize) -> Result<JobRun> {
    wait_for_jobs(t, "a result", |all| all.get(job)?.job.runs.get(run).filter(|it| it.status.is_some()).cloned()).await
}

/// Waits until the first job waits for a card's answer.
async fn card(t: &Test) -> Result<(TabId, Seq)> {
    wait_for_jobs(t, "a card", |all| match all.first()?.live? {
        (tab, Activity::Waiting(card)) => Some((tab, card)),
        _ => None,
    })
    .await
}

async fn events(t: &Test, run: &JobRun) -> Result<Vec<Event>> {
    let conversation = run.conversation.clone().with_context(|| format!("{run:?} has no conversation"))?;
    t.session.port().await?.request(ReadEvents { conversation, from: Seq(1) }).await
}

/// Stores the password of a report whose sign-in has always expired, and gives its address.
async fn report_behind_a_sign_in(t: &Test) -> Result<String> {
    let secret = Secret { name: "password".into(), origin: t.site.origin(), value: PASSWORD.into() };
    t.configure(|settings| settings.secrets = vec![secret]).await?;
    let form = "<form method=post action=/session><label>Week <input name=week></label>
        <label>Password <input name=password type=password></label><button>Sign in</button></form>";
    t.site.page("/sign-in", form);
    t.site.handle("/session", move |request| match request.field("password").as_deref() {
        Some(PASSWORD) => Response::html("<h1>Weekly report</h1><p>42 boats were hired."),
        _ => Response::html(form).status(401),
    });
    Ok(t.site.serve("/report", Response::redirect("/sign-in")))
}

fn sign_in_and_report() -> [Reply; 3] {
    let answer = |request: &ModelRequest| done(if request.last().contains("42 boats") { "42 boats." } else { "No." });
    let password = call("set_field", json!({ "ref": "Password", "value": "{{secret:password}}" }));
    [password, click("Sign in"), Reply::with(answer)]
}
