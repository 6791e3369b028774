//! Traits of real applications, and of long runs on them, each on a small page of its own.

use super::*;
use protocol::port::{PutFile, PutWorkflow};
use tests::scenarios::rows::last_results;
use tests::scenarios::workflows::carrying::record_a_lookup;

/// Runs the rows that were not sent before, in a new conversation. Gives the results' lines below the header.
async fn run_the_rest(t: &Test, saved: &SavedWorkflow, csv: &str) -> Result<Vec<String>> {
    let mut run = WorkflowRun::once(WorkflowSource::Saved(saved.id.clone()), Default::default());
    run.choices.repeat = Some(false);
    let table = PutFile { name: "rows.csv".into(), file: file_contents("", csv), tab: None };
    let mut chat = club::start_run(t, &t.open("about:blank").await?, run, Some(table)).await?;
    RunLog::finish(&mut chat, Decision::Task).await?;
    Ok(last_results(&mut chat).await?.lines().skip(1).map(str::to_owned).collect())
}

async fn a_file_that_is_given_again_gets_past_its_scattered_invalid_rows(t: &mut Test) -> Result<()> {
    let (other, saved) = record_a_lookup(t).await?;
    let csv = "City\nXa\nXb\nXc\nLyon\nXd\nXe\nXf\n";
    run_the_rest(t, &saved, csv).await?;
    run_the_rest(t, &saved, &format!("{csv}Lyons\n")).await?;
    assert_eq!(posted(&other, "/saved", &["city"]), ["Paris", "Lyon", "Lyons"]);
    Ok(())
}

natively!(a_file_that_is_given_again_gets_past_its_scattered_invalid_rows);

async fn the_results_keep_what_earlier_conversations_read(t: &mut Test) -> Result<()> {
    let (other, saved) = record_a_lookup(t).await?;
    for csv in ["City\nLyon", "City\nLyons"] {
        run_the_rest(t, &saved, csv).await?;
    }
    let lines = run_the_rest(t, &saved, "City\nParis-Plage\nLyons\nLyon").await?;
    assert_lines(&lines, &["Paris-Plage,4213,Done", "Lyons,740,Done", "Lyon,522250,Done"]);
    assert_eq!(other.posts().len(), 4);
    Ok(())
}

natively!(the_results_keep_what_earlier_conversations_read);

/// The page has two addresses, and the results have the path of one of them.
async fn a_new_query_is_a_new_page(t: &mut Test) -> Result<()> {
    const SEARCH: &str = "<form action=/index.php><label>Search <input name=q></label><button>Go</button></form>";
    t.site.page("/index.php/home", SEARCH);
    t.site.handle("/index.php", |request| match request.field("q") {
        Some(_) => Response::html("<h1>Results</h1><p>No page has that name"),
        None => Response::html(SEARCH),
    });
    let script = [set("Search", "Buoys"), click("Go"), done("There is none.")];
    let mut saved = record_task(t, &t.site.url("/index.php/home"), "Search for Buoys", script).await?;
    saved.workflow.start = t.site.url("/index.php?page=home");
    let file = file_contents("", saved.workflow.to_json());
    let saved = t.port().await?.request(PutWorkflow { id: None, file }).await?;
    replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
    assert_eq!(t.site.requests().iter().filter(|request| request.field("q").is_some()).count(), 2);
    Ok(())
}

natively!(a_new_query_is_a_new_page);
