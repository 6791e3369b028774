//! `/schedule`, and the Library's list of jobs.

use super::*;
use crate::panel::PanelExt;
use crate::panel::inspection::check_screen;
use tests::scenarios::steps::SECRET;
use words::t;

async fn a_job_is_made_approved_run_paused_edited_and_deleted(t: &mut Test) -> Result<()> {
    let report = serve_report(t).await?;
    t.page("<p>The marina").await?;
    let panel = t.panel().await?;
    panel.wait_for_text(&t!("ideas")).await?;
    panel.write("/schedule --list").await?;
    panel.wait_for_text(&t!("jobs-none")).await?;
    if t.browser == Browser::Firefox {
        panel.wait_for_text(&t!("temporary")).await?;
    }
    panel.press(&t!("history-back")).await?;
    panel.write("/act").await?;
    panel.write("/schedule Fetch the weekly report").await?;
    panel.wait_for_value("#job-prompt", "Fetch the weekly report").await?;
    panel.wait_for_value("#job-start", &t.site.url("/")).await?;
    panel.fill("#job-start", &report).await?;
    panel.press(&words::weekday(0)).await?;
    panel.press(&t!("settings-save")).await?;
    panel.wait_for_text(&t!("job-days-wrong")).await?;
    check_screen(t, &panel, "job-editor").await?;
    panel.press(&words::weekday(3)).await?;
    panel.fill("#job-time", "07:30").await?;
    panel.press(&t!("settings-save")).await?;
    panel.press(&t!("job-secret", name = "password", site = t.site.origin().to_string())).await?;
    check_screen(t, &panel, "job-offer").await?;
    panel.press(&t!("job-approve")).await?;
    panel.wait_for_text(&t!("timing-weekly", days = words::weekday(3), time = "07:30")).await?;
    let next = format!(
        "const it = new Date({}); return [it.getDay(), it.getHours()]",
        list_jobs(t).await?[0].next_ms.unwrap()
    );
    assert_eq!(panel.eval(&next).await?, json!([4, 7]));

    t.model.script(sign_in_and_report());
    panel.press("Fetch the weekly report").await?;
    panel.press(&t!("job-run")).await?;
    panel.wait_for_text(&t!("end-finished")).await?;
    assert_eq!(t.site.posts()[0].field("password").as_deref(), Some(SECRET));
    panel.press(&t!("job-pause")).await?;
    panel.wait_for_text(&t!("job-paused")).await?;
    check_screen(t, &panel, "jobs").await?;
    let is_warned = panel.eval("return document.querySelector('.temporary') !== null").await?;
    assert_eq!(is_warned, t.browser == Browser::Firefox, "Chrome keeps an unpacked extension");
    assert_eq!(list_jobs(t).await?[0].next_ms, None);
    panel.click("button.result").await?;
    panel.wait_for_text("42 boats.").await?;

    panel.write("/schedule --list").await?;
    panel.press("Fetch the weekly report").await?;
    panel.press(&t!("job-resume")).await?;
    panel.press(&t!("job-edit")).await?;
    panel.choose("job-when", &t!("job-interval")).await?;
    panel.fill("#job-count", "36").await?;
    panel.press(&t!("settings-save")).await?;
    panel.press(&t!("job-not-now")).await?;
    panel.wait_for_text(&t!("timing-hours", count = 36)).await?;
    assert_eq!(list_jobs(t).await?[0].job.allowance, None);

    t.model.script(sign_in_and_report());
    panel.press("Fetch the weekly report").await?;
    panel.press(&t!("job-run")).await?;
    panel.wait_for_text(&t!("job-waiting")).await?;
    panel.click("button.result").await?;
    panel.press(&t!("approval-with-changes")).await?;
    panel.wait_for_end("42 boats.").await?;
    assert_eq!((wait_for_result(t, 0, 1).await?.status, t.session.tabs().await?.len()), (Some(EndStatus::Finished), 2));

    panel.write("/schedule --list").await?;
    panel.press("Fetch the weekly report").await?;
    panel.press(&t!("history-delete")).await?;
    panel.press(&t!("history-delete-now")).await?;
    panel.wait_for_text(&t!("jobs-none")).await
}

async fn a_job_that_the_model_asks_for_is_shown_and_can_be_changed(t: &mut Test) -> Result<()> {
    t.page("<p>The marina").await?;
    let panel = t.panel().await?;
    panel.wait_for_text(&t!("ideas")).await?;
    let arguments = json!({ "prompt": "Count the boats", "at": "09:00", "days": ["mon", "thu"] });
    t.model.script([call("schedule_task", arguments), done("Scheduled.")]);
    panel.act_on("Count them twice a week").await?;
    panel.wait_for_text(&words::weekday(3)).await?;
    check_screen(t, &panel, "job-card").await?;
    panel.press(&t!("approval-keep")).await?;
    panel.wait_for_end("Scheduled.").await?;
    panel.write("/schedule --list").await?;

    panel.wait_for_text(&t!("job-new")).await?;
    panel.press("Count the boats").await?;
    panel.wait_for_text(&t!("job-by-model")).await?;
    check_screen(t, &panel, "jobs-by-model").await?;
    panel.press(&t!("job-edit")).await?;
    panel.choose("job-when", &t!("job-once")).await?;
    check_screen(t, &panel, "job-once").await?;
    panel.press(&t!("settings-save")).await?;
    panel.press(&t!("job-not-now")).await?;
    assert!((58..=60).contains(&((list_jobs(t).await?[0].next_ms.unwrap() - now_ms()) / 60_000)));
    delete_jobs(t).await
}

in_both!(a_job_is_made_approved_run_paused_edited_and_deleted);
alike_in_both!(a_job_that_the_model_asks_for_is_shown_and_can_be_changed);
translated!(
    a_job_is_made_approved_run_paused_edited_and_deleted,
    a_job_that_the_model_asks_for_is_shown_and_can_be_changed
);
