//! Tables of several pages: noticing them, following them, and what must not be followed.

use super::*;
use protocol::cards::Effect;
use protocol::port::{Delta, RecordWorkflow};
use protocol::workflow::PastTask;
use tests::club::replay;
use tests::long_tables::{csv_lines, saved_file};

const ROWS: usize = 120;

fn table(rows: std::ops::Range<usize>) -> String {
    let rows: String = rows.map(|at| format!("<tr><td><a href=/order/{at}>Order {at}</a><td>{}", at % 3)).collect();
    format!("<table><tr><th>Order<th>Qty{rows}</table>")
}

fn lines(rows: std::ops::Range<usize>) -> Vec<String> {
    std::iter::once("Order,Qty".to_owned()).chain(rows.map(|at| format!("Order {at},{}", at % 3))).collect()
}

/// Serves three pages of orders at `/list?page=N`, each followed by what `pager` gives for its number.
fn serve(site: &Site, pager: impl Fn(usize) -> String + Send + Sync + 'static) -> String {
    site.handle("/list", move |request| {
        let page: usize = request.field("page").map_or(1, |page| page.parse().unwrap());
        let start = 50 * (page.min(3) - 1);
        Response::html(format!("{}{}", table(start..ROWS.min(start + 50)), pager(page)))
    })
}

fn link_to_next(page: usize, name: &str) -> String {
    if page < 3 { format!("<a href=?page={} {name}</a>", page + 1) } else { String::new() }
}

fn numbers(page: usize, present: &str) -> String {
    let link = |at: usize| {
        if at == page { present.replace('N', &at.to_string()) } else { format!("<a href=?page={at}>{at}</a> ") }
    };
    (1..=3).map(link).collect()
}

/// Gives the result, the file's lines and what its card says.
async fn save(t: &Test, url: &str, pages: usize) -> Result<(String, Vec<String>, String)> {
    let mut model = t.drive(&t.open(url).await?, Mode::Act).await?;
    let result = model.ok("save_data", json!({ "format": "csv", "pages": pages })).await?;
    let caveat = saved_file(&model.finish().await?.events).context("no file")?.caveat.clone();
    assert_eq!(result.contains("PARTIAL"), !caveat.is_empty(), "{result}");
    Ok((result, csv_lines(t, "data.csv").await?, caveat))
}

async fn every_kind_of_pager_is_noticed_and_followed(t: &mut Test) -> Result<()> {
    let pagers: [fn(usize) -> String; 17] = [
        |page| link_to_next(page, ">Next"),
        |page| link_to_next(page, ">Suivant »"),
        |page| link_to_next(page, ">下一页"),
        |page| link_to_next(page, "rel=next>Seuraava"),
        |page| format!("<p>{} <a href=?page=3>»</a>", link_to_next(page, ">›")),
        |page| format!("<p>{} 120 orders <a href=?all>Show all</a>", numbers(page, "<span class=this-page>N</span> ")),
        |page| numbers(page, "N "),
        |page| format!("<div class=ng-star-inserted>{}</div>", numbers(page, "N ")),
        |page| numbers(page, "<a href=?page=N>N</a> "),
        |page| {
            format!(
                "<ul><li class='{}'><a href=?page={}>Next</a></ul>",
                if page == 3 { "disabled" } else { "" },
                page + 1
            )
        },
        |page| {
            format!(
                "<button onclick=\"location.href = '?page={}'\" {}>Next</button>",
                page + 1,
                if page == 3 { "disabled" } else { "" }
            )
        },
        // The total is only a lower bound until the last page.
        |page| match page {
            3 => "<p>101–120 of 120".to_owned(),
            _ => format!("<p>{}–{1} of more than {1} {2}", 50 * page - 49, 50 * page, link_to_next(page, ">Next")),
        },
        |page| match page {
            3 => "<p>101–120 of 120".to_owned(),
            _ => format!("<p>{}–{1} of {1}+ {2}", 50 * page - 49, 50 * page, link_to_next(page, ">Next")),
        },
        // The numbers come two at a time.
        |page| {
            let block = ["<b>1</b> <a href=?page=2>2</a>", "<a href=?page=1>1</a> <b>2</b>", "<b>3</b>"][page - 1];
            format!("<div class=pagination>{block} {}</div>", link_to_next(page, ">›"))
        },
        |page| {
            let carousel = "<div class=carousel><button disabled aria-label=Next>›</button></div>";
            format!("<div class=pagination>{}</div>{carousel}", link_to_next(page, ">Next"))
        },
        // Next never ends: it shows the last page again, or leads back to the first.
        |page| format!("<a href=?page={}>Next</a>", page + 1),
        |page| format!("<a href=?page={}>Next</a>", page % 3 + 1),
    ];
    for pager in pagers {
        let url = format!("{}?page=1", serve(&t.site, pager));
        let (result, saved, caveat) = save(t, &url, 1).await?;
        assert!(
            result.contains("call again with pages") && caveat.contains("More rows follow"),
            "{}: {result}",
            pager(1)
        );
        assert_eq!(saved, lines(0..50));
        let (result, saved, caveat) = save(t, &url, 10).await?;
        assert_eq!((saved, &*caveat), (lines(0..ROWS), ""), "{}: {result}", pager(1));
    }
    Ok(())
}

async fn a_limit_a_late_start_and_a_failure_are_told(t: &mut Test) -> Result<()> {
    let url = serve(&t.site, |page| numbers(page, "<b>N</b> "));
    let (result, saved, _) = save(t, &url, 2).await?;
    assert!(saved == lines(0..100) && result.contains("stopped at the limit of 2"), "{result}");
    let (_, saved, caveat) = save(t, &format!("{url}?page=2"), 9).await?;
    assert_eq!((saved, &*caveat), (lines(50..ROWS), "May be incomplete. Earlier pages were not read."));

    let elsewhere = Site::start()?;
    let failures = [
        (Response::html(table(7..9)).status(500), "answered 500"),
        (Response::html("<h1>Sign in</h1>"), "led to a page without this table"),
        (Response::redirect(&elsewhere.page("/", table(7..9))), "led to another site"),
    ];
    for (response, reason) in failures {
        t.site.serve("/broken/3", response);
        let url =
            serve(&t.site, |page| format!("<a href={}>Next</a>", if page == 1 { "?page=2" } else { "/broken/3" }));
        let (result, saved, caveat) = save(t, &url, 9).await?;
        assert!(result.contains("Reading stopped at page 3") && result.contains(reason), "{result}");
        assert_eq!((saved, &*caveat), (lines(0..100), "May be incomplete. Reading stopped at page 3."));
    }
    Ok(())
}

async fn load_more_adds_each_row_once_and_like_rows_stay(t: &mut Test) -> Result<()> {
    let html =
        "<div id=list></div><button id=more onclick=add()>Load more</button><script>var loads = 0; function add() {
          list.innerHTML = `<table><tr><th>Boat<th>Fee${'<tr><td>Dinghy<td>95'.repeat(4 * ++loads)}</table>`;
          if (loads == 3) more.remove()
        } add()</script>";
    let (result, saved, caveat) = save(t, &t.site.page("/", html), 9).await?;
    assert_eq!((&saved[1..], &*caveat), (&vec!["Dinghy,95".to_owned(); 12][..], ""), "{result}");

    // An order that comes in meanwhile pushes the last of page 1 onto page 2.
    t.site.page("/shifted/2", table(9..15));
    let (result, saved, _) = save(t, &t.site.page("/shifted/1", table(0..10) + "<a href=2>Next</a>"), 9).await?;
    assert!(saved == lines(0..15) && result.contains("on two pages"), "{result}");
    // Here the total counts both. As they have one link, another order may have been left out.
    t.site.page("/alike/2", table(9..15) + "<p>11 to 16 of 16");
    let (_, saved, caveat) =
        save(t, &t.site.page("/alike/1", table(0..10) + "<p>1 to 10 of 16 <a href=2>Next</a>"), 9).await?;
    assert_eq!(saved.len(), 17);
    assert_contains(&caveat, "others may be missing");
    Ok(())
}

async fn a_next_that_is_no_pagers_is_not_pressed(t: &mut Test) -> Result<()> {
    let elsewhere = Site::start()?;
    let send = "onclick=\"fetch('/order', { method: 'POST' })\"";
    let rated = |attributes: &str| -> String {
        (1..=5)
            .map(|stars| format!("<button {send} {}>{stars}</button> ", if stars == 1 { attributes } else { "" }))
            .collect()
    };
    let cases = [
        (rated("class=selected"), true),
        (rated("disabled"), true),
        (format!("<div class=star-rating>{}</div>", rated("class=active")), true),
        ("<b>1</b> <a href=/order?stars=2>2</a> <a href=/order?stars=3>3</a>".to_owned(), true),
        ("<form method=post action=/order><button>Next</button></form>".to_owned(), false),
        ("<form action=/order><input name=street><button>Next</button></form>".to_owned(), false),
        (format!("<p>Step 2 of 3 <button {send}>Next</button>"), false),
        (format!("<div class=wizard-footer><button {send}>Weiter</button></div>"), false),
        ((1..=5).map(|stars| format!("<button type=button {send}>{stars}</button> ")).collect(), false),
        (format!("<button class=btn-next {send}>Place order</button>"), false),
        ("<div class=pagination><a href='/order?action=delete&id=1&token=a' rel=next>Next</a></div>".to_owned(), true),
        (format!("<a href={}>Next page</a>", elsewhere.url("/list?page=2")), true),
    ];
    for (after, is_partial) in cases {
        let (result, saved, caveat) = save(t, &t.site.page("/", table(0..3) + after.as_str()), 9).await?;
        assert_eq!((saved, !caveat.is_empty()), (lines(0..3), is_partial), "{after}: {result}");
        assert!(t.site.requests().iter().all(|it| it.path == "/") && elsewhere.requests().is_empty(), "{after}");
    }
    Ok(())
}

async fn following_pages_is_acting_and_its_writes_are_held(t: &mut Test) -> Result<()> {
    let html = table(0..3) + "<button onclick=\"fetch('/account/delete', { method: 'POST' })\">Next</button>";
    let mut model = t.drive(&t.page(&html).await?, Mode::Act).await?;
    model.ok("save_data", json!({ "format": "csv" })).await?;
    assert_contains(&model.ok("extract_data", json!({ "kind": "tables" })).await?, "save_data with pages");
    assert!(card_effects(&model).is_empty());
    model.decision = Decision::Deny;
    assert_eq!(model.call("save_data", json!({ "format": "csv", "pages": 2 })).await?.status, ToolStatus::Denied);
    assert_eq!(card_effects(&model), [vec![Effect::Read, Effect::Act]]);
    model.finish().await?;

    t.model.script([call("save_data", json!({ "format": "csv", "pages": 2 })), say("Done.")]);
    let mut chat = t.send(&t.page(&html).await?, "Save it", Mode::Act).await?;
    let decide =
        |effects: &[Effect]| if effects.contains(&Effect::Irreversible) { Decision::Deny } else { Decision::Task };
    assert_eq!(RunLog::finish_deciding(&mut chat, decide).await?.cards().len(), 2);

    let mut model = t.drive(&t.page(&html).await?, Mode::Ask).await?;
    assert_eq!(model.call("save_data", json!({ "format": "csv", "pages": 2 })).await?.status, ToolStatus::Denied);
    let data = model.ok("extract_data", json!({ "kind": "tables" })).await?;
    assert_contains(&data, r#""rows":3,"partial":"More pages or loads follow."}"#);
    assert!(t.site.posts().is_empty());
    Ok(())
}

async fn progress_is_shown_and_stop_ends_the_paging(t: &mut Test) -> Result<()> {
    let third = Latch::default();
    t.site.serve("/slow/3", Response::new("text/html").held(&third).then(table(100..110) + "<a href=4>Next</a>"));
    let url = serve(&t.site, |page| format!("<a href={}>Next</a>", if page == 1 { "?page=2" } else { "/slow/3" }));
    t.configure(|settings| settings.ask_before_acting = false).await?;
    t.model.script([call("save_data", json!({ "format": "csv", "pages": 9 }))]);
    let mut chat = t.send(&t.open(&url).await?, "Save it", Mode::Act).await?;
    third.reached().await?;
    chat.stop().await?;
    assert_eq!(RunLog::finish(&mut chat, Decision::Deny).await?.status, EndStatus::Stopped);
    third.open();
    chat.catch_up().await?;
    assert!(
        chat.deltas.contains(&Delta::Progress("Collecting rows: 100 so far, on page 2".into())),
        "{:?}",
        chat.deltas
    );
    assert_eq!(t.site.requests().last().unwrap().path, "/slow/3");
    Ok(())
}

async fn a_workflow_follows_as_many_pages_as_there_now_are(t: &mut Test) -> Result<()> {
    let url = serve(&t.site, |page| if page == 1 { link_to_next(page, ">Next") } else { String::new() });
    let arguments = json!({ "format": "csv", "pages": 9, "columns": ["Order url as Link", "qty as Pieces"] });
    t.model.script([call("save_data", arguments), done("Saved.")]);
    let mut chat = t.send(&t.open(&url).await?, "Save the orders", Mode::Act).await?;
    RunLog::finish(&mut chat, Decision::Task).await?.succeeded()?;
    assert_eq!(csv_lines(t, "data.csv").await?.len(), 101);
    let task = PastTask { conversation: chat.conversation()?, event: None };
    let saved = t.port().await?.request(RecordWorkflow { task, name: String::new() }).await?;
    serve(&t.site, |page| link_to_next(page, ">Next"));
    replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
    let rows = (0..ROWS).map(|at| format!("{},{}", t.site.url(&format!("/order/{at}")), at % 3));
    assert_eq!(
        csv_lines(t, "data.csv").await?,
        std::iter::once("Link,Pieces".to_owned()).chain(rows).collect::<Vec<_>>()
    );
    assert_eq!(t.model.requests().len(), 2);
    Ok(())
}

async fn pages_that_are_held_one_by_one_make_a_whole_file(t: &mut Test) -> Result<()> {
    let url = serve(&t.site, |page| {
        format!("<p>{} to {} of 120 {}", 50 * page - 49, ROWS.min(50 * page), link_to_next(page, ">Next"))
    });
    let mut model = t.drive(&t.open(&url).await?, Mode::Act).await?;
    for _ in 0..2 {
        model.ok("save_data", json!({ "format": "csv", "more": true })).await?;
        model.ok("click_ax", json!({ "ref": "Next" })).await?;
    }
    let result = model.ok("save_data", json!({ "format": "csv", "filename": "all" })).await?;
    assert!(result.ends_with("It has 120 rows of 2 columns, 100 of them held from earlier calls."), "{result}");
    assert_eq!(csv_lines(t, "all.csv").await?, lines(0..ROWS));
    Ok(())
}

natively!(
    every_kind_of_pager_is_noticed_and_followed,
    a_limit_a_late_start_and_a_failure_are_told,
    load_more_adds_each_row_once_and_like_rows_stay,
    a_next_that_is_no_pagers_is_not_pressed,
    following_pages_is_acting_and_its_writes_are_held,
    progress_is_shown_and_stop_ends_the_paging,
    a_workflow_follows_as_many_pages_as_there_now_are,
    pages_that_are_held_one_by_one_make_a_whole_file,
);
