//! Workflows from end to end: recorded from a run on real pages, and replayed.

mod carrying;
mod command_line;

use tests::club::{self, replay};
use tests::prelude::*;
use tests::scenarios::rows::{run_rows_with_interruptions, stop_and_resume};
use tests::scenarios::workflows::{carrying as values, evidence};

async fn fourteen_steps_replay_with_new_values_and_no_model(t: &mut Test) -> Result<()> {
    let saved = club::record(t).await?;
    assert_eq!(saved.workflow.steps.len(), 14, "{:#}", json!(saved.workflow));
    let (asked, probed, requested) = (t.model.requests().len(), t.model.probes().len(), t.site.requests().len());
    club::serve(&t.site, club::change("twin rows")?);
    let run = replay(t, &saved, &club::VALUES, Decision::Task).await?.succeeded()?;
    assert_eq!(t.site.posts()[1].form(), club::booking());
    let paths: Vec<_> = t.site.requests().split_off(requested).into_iter().map(|it| it.path).collect();
    // Whether going back loads the first page again is up to the browser's cache.
    let onward: Vec<_> = paths.iter().filter(|path| *path != "/club").collect();
    assert_eq!(onward, ["/prices", "/boats", "/book", "/booked"]);
    assert_eq!((t.model.requests().len(), t.model.probes().len(), run.cards().len()), (asked, probed, 1));

    assert_eq!(replay(t, &saved, &[], Decision::Deny).await?.status, EndStatus::Stopped);
    assert_eq!(t.site.requests().len(), requested + paths.len());
    Ok(())
}

/// Firefox's background page is never ended, so there the user stops the run.
async fn rows_outlast_interruptions_and_none_is_sent_twice(t: &mut Test) -> Result<()> {
    let rows = if tests::slow() { 200 } else { 12 };
    match t.browser {
        Browser::Chrome => run_rows_with_interruptions(t, rows, async |_| t.kill_worker().await).await,
        Browser::Firefox => run_rows_with_interruptions(t, rows, stop_and_resume).await,
    }
}

async fn a_row_that_the_browser_or_the_server_refuses_has_failed(t: &mut Test) -> Result<()> {
    evidence::a_row_that_the_browser_or_the_server_refuses_has_failed(t).await
}

async fn a_write_that_fails_late_is_not_done(t: &mut Test) -> Result<()> {
    evidence::a_write_that_fails_late_is_not_done(t).await
}

async fn each_member_gets_their_own_values_across_a_sign_in(t: &mut Test) -> Result<()> {
    evidence::each_member_gets_their_own_values_across_a_sign_in(t).await
}

async fn todays_rate_is_read_again(t: &mut Test) -> Result<()> {
    values::todays_rate_is_read_again(t).await
}

async fn each_row_gets_the_figure_that_was_looked_up_for_it(t: &mut Test) -> Result<()> {
    values::each_row_gets_the_figure_that_was_looked_up_for_it(t).await
}

async fn a_loop_goes_through_a_table_across_its_pages(t: &mut Test) -> Result<()> {
    values::a_loop_goes_through_a_table_across_its_pages(t).await
}

async fn a_repair_does_not_close_a_dialog_by_sending_its_form(t: &mut Test) -> Result<()> {
    t.site.serve("/add", Response::redirect("/stock"));
    let saved = evidence::record_adding(t, &t.site.page("/stock", evidence::FORM)).await?;
    let covered =
        "<p><label>Item <input name=item></label><dialog><form method=post action=/add><button>Add</button></form>
      </dialog><script>document.querySelector('dialog').showModal()</script>";
    t.site.page("/stock", covered);
    t.model.policy(club::repair);
    let asked = t.model.requests().len();
    assert_eq!(replay(t, &saved, &[], Decision::Task).await?.status, EndStatus::Failed);
    assert_eq!((t.model.requests().len() - asked, t.site.posts().len()), (1, 1));
    Ok(())
}

in_both!(fresh: rows_outlast_interruptions_and_none_is_sent_twice);
in_both!(fourteen_steps_replay_with_new_values_and_no_model);
in_both!(
    a_row_that_the_browser_or_the_server_refuses_has_failed,
    each_member_gets_their_own_values_across_a_sign_in,
    each_row_gets_the_figure_that_was_looked_up_for_it,
);
alike_in_both!(
    a_repair_does_not_close_a_dialog_by_sending_its_form,
    a_write_that_fails_late_is_not_done,
    todays_rate_is_read_again,
    a_loop_goes_through_a_table_across_its_pages
);
