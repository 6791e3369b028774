//! A value that was copied from a page is read again.

use super::super::rows::record_task;
use super::super::steps::{click, set};
use super::*;
use crate::club::replay;

pub async fn todays_rate_is_read_again(t: &impl Harness) -> Result<()> {
    let page = |day: &str, rate: &str| {
        format!(
            "<h1>Rates</h1><p>Rate on {day}: {rate} USD per euro</p><p>Fee: 2.5</p>
             <form method=post action=/rate><label>Rate <input name=rate></label><button>Save</button></form>"
        )
    };
    t.site().page("/rate", "<h1>Saved</h1>");
    let url = t.site().page("/", page("Thursday 31 December", "1.0842"));
    let saved = record_task(
        t,
        &url,
        "Enter today's rate in the form",
        [set("Rate", "1.0842"), click("Save"), done("Entered.")],
    )
    .await?;
    assert_eq!(saved.workflow.parameters, []);
    t.site().page("/", page("Friday 1 January", "1.1907"));
    assert_contains(&replay(t, &saved, &[], Decision::Task).await?.succeeded()?.answer, r#""rate": "1.1907""#);
    t.site().page("/", page("Saturday 2 January", "closed"));
    assert_eq!(replay(t, &saved, &[], Decision::Task).await?.status, EndStatus::Failed);
    assert_eq!(posted(t.site(), "/rate", &["rate"]), ["1.0842", "1.1907"]);
    Ok(())
}

/// Gives the site with the form, and the workflow.
pub async fn record_a_lookup(t: &impl Harness) -> Result<(Site, SavedWorkflow)> {
    const CITIES: [(&str, &str); 4] =
        [("Paris", "2,102,650"), ("Paris-Plage", "4,213"), ("Lyon", "522,250"), ("Lyons", "740")];
    t.site().handle("/cities", |request| {
        let wanted = request.field("q").unwrap_or("nowhere".into()).to_lowercase();
        let found = CITIES.iter().filter(|(name, _)| name.to_lowercase().contains(&wanted));
        let rows: String = found.map(|(name, people)| format!("<tr><td>{name}<td>France<td>{people}")).collect();
        Response::html(format!(
            "<form><label>Search <input name=q></label><button>Go</button></form><table><tr><th>City<th>Country<th>People{rows}</table>"
        ))
    });
    let other = Site::start()?;
    other.page("/saved", "<p role=status>The figure was saved.</p>");
    let form = other.page(
        "/",
        "<form method=post action=/saved><label>City <input name=city></label>
        <label>Population <input name=people></label><button>Save</button></form>",
    );
    let script = [
        set("Search", "Paris").call("click_ax", json!({ "ref": "Go" })),
        call("navigate", json!({ "url": form })),
        set("City", "Paris"),
        set("Population", "2102650"),
        click("Save"),
        done("Entered."),
    ];
    Ok((other, record_task(t, &t.site().url("/cities"), "Enter the population of Paris", script).await?))
}

pub async fn each_row_gets_the_figure_that_was_looked_up_for_it(t: &impl Harness) -> Result<()> {
    let (other, saved) = record_a_lookup(t).await?;
    let (run, lines) = run_rows(t, &saved, "City\nLyon\nLyo\nParis-Plage").await?;
    assert_lines(&lines, &["Lyon,522250,Done", "Lyo,,Failed", "Paris-Plage,4213,Done"]);
    assert_eq!(posted(&other, "/saved", &["city", "people"]), ["Paris 2102650", "Lyon 522250", "Paris-Plage 4213"]);
    let [protocol::cards::Card::Approval { effects, sources, .. }] = run.cards()[..] else {
        anyhow::bail!("{:?}", run.cards())
    };
    assert!(effects.contains(&protocol::cards::Effect::Disclose) && *sources == [t.site().origin()]);
    Ok(())
}

/// Each order has a button in its row, and the table has three pages.
pub async fn a_loop_goes_through_a_table_across_its_pages(t: &impl Harness) -> Result<()> {
    t.site().handle("/orders", |request| {
        let page: usize = request.field("page").and_then(|it| it.parse().ok()).unwrap_or(1);
        let row = |order: usize| {
            let state = if order.is_multiple_of(2) { "Open" } else { "Shipped" };
            format!("<tr><td>A{order:03}<td>{state}<td><a href='/order?id={order}'>Details</a>")
        };
        let next =
            if page < 3 { format!("<a rel=next href='/orders?page={}'>Next</a>", page + 1) } else { String::new() };
        let rows: String = (page * 3 - 2..=page * 3).map(row).collect();
        Response::html(format!("<table><tr><th>Order<th>State<th>More{rows}</table><nav class=pagination>{next}</nav>"))
    });
    t.site().handle("/order", |request| {
        let id = request.field("id").unwrap_or_default();
        let ship = format!(
            "<form method=post action=/ship><input type=hidden name=id value={id}><button>Ship</button></form>"
        );
        let ship = if id.parse::<usize>().is_ok_and(|id| id.is_multiple_of(2)) { ship } else { String::new() };
        Response::html(format!("<dl><dt>Weight<dd>{id}0 kg</dl>{ship}"))
    });
    t.site().handle("/ship", |request| match request.field("id").as_deref() {
        Some("4") => Response::html("<p role=alert>Error: out of stock</p>"),
        _ => Response::html("<p>On its way"),
    });
    let ship = json!({ "role": "button", "name": "Ship" });
    let steps = json!([
        { "read_table": "orders", "columns": { "order": "Order", "state": "State" }, "site": "SITE" },
        { "for_each": "orders", "steps": [
            { "tool": "click_ax", "target": { "role": "link", "name": "Details", "near": "{{order}} *" }, "site": "SITE", "expect": { "path": "/order" } },
            { "read": "weight", "from": { "label": "Weight", "text": "{#} kg" }, "site": "SITE" },
            { "if": { "control": ship }, "steps": [{ "tool": "click_ax", "target": ship, "site": "SITE", "expect": { "sends": ["POST /ship"] } }] },
        ] },
    ]);
    let saved = import(t, &t.site().url("/orders"), json!([]), steps).await?;
    let run = replay(t, &saved, &[], Decision::Task).await?;
    assert_eq!(posted(t.site(), "/ship", &["id"]), ["2", "4", "6", "8"], "{:?}", run.problem);
    assert_contains(&run.problem.context("an item failed")?.text, "8 of 9. Item 4: Step 6");
    let output: Value = serde_json::from_slice(&t.take_download("-output.json").await?)?;
    assert_eq!(
        output["orders"][8],
        json!({ "order": "A009", "state": "Shipped", "weight": "90", "Outcome": "processed" })
    );
    assert_eq!(output["orders"][3]["Outcome"], "failed");
    Ok(())
}
