//! One saved task, replayed after each of forty changes to its site.

use anyhow::ensure;
use protocol::workflow::WorkflowSource;
use tests::club;
use tests::prelude::*;

const MIN_PASSED_WITHOUT_MODEL: usize = 37;

pub async fn run(browsers: Vec<Browser>) -> Result<()> {
    let mut met = true;
    for browser in browsers {
        let t = Test::start(browser, &Launch::default()).await?;
        let saved = club::record(&t).await?;
        t.model.policy(club::repair);
        let (mut unaided, mut repaired, mut wrong, mut lost) = (0, 0, 0, 0);
        for change in club::CHANGES {
            t.session.reset().await?;
            club::serve(&t.site, change);
            let (asked, requested) = (t.model.requests().len(), t.site.requests().len());
            let mut chat =
                club::start(&t, &t.page("").await?, WorkflowSource::Saved(saved.id.clone()), &club::VALUES, None)
                    .await?;
            let run = RunLog::finish(&mut chat, Decision::Task).await?;
            let (repairs, requests) = (t.model.requests().len() - asked, t.site.requests().split_off(requested));
            let posts: Vec<_> = requests.iter().filter(|it| it.method == "POST").map(|it| it.form()).collect();
            let is_wrong =
                requests.iter().any(|it| it.path == "/wrong") || posts.iter().any(|it| *it != club::booking());
            let is_done = run.status == EndStatus::Finished && posts.len() == 1 && !is_wrong;
            unaided += usize::from(is_done && repairs == 0);
            repaired += usize::from(is_done && repairs == 1);
            wrong += usize::from(is_wrong);
            lost += usize::from(posts.len() != 1 || repairs > 1);
            let problem = run.problem.map(|problem| problem.text).unwrap_or_default();
            println!(
                "{browser}  {:<32} {} with {repairs} repairs {problem}",
                change.0,
                if is_done { "done" } else { "NOT DONE" }
            );
        }
        println!(
            "{browser}: {unaided} with no model, {repaired} with one repair, {wrong} with a wrong control, {lost} not booked"
        );
        met &= unaided >= MIN_PASSED_WITHOUT_MODEL && lost == 0 && wrong == 0;
    }
    ensure!(met, "a target is missed");
    Ok(())
}
