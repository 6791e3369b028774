//! What a finished task becomes: its steps, its parameters, the values that it reads, and its loop.

use super::*;
use protocol::cards::{Card, Effect};
use protocol::port::{ChangeWorkflow, ListWorkflows};
use protocol::workflow::{Step, WorkflowChange};
use tests::scenarios::workflows::carrying as shared;

async fn todays_rate_is_read_again(t: &mut Test) -> Result<()> {
    shared::todays_rate_is_read_again(t).await
}

async fn each_row_gets_the_figure_that_was_looked_up_for_it(t: &mut Test) -> Result<()> {
    shared::each_row_gets_the_figure_that_was_looked_up_for_it(t).await
}

async fn a_value_goes_to_another_site_only_with_a_yes(t: &mut Test) -> Result<()> {
    let (other, saved) = shared::record_a_lookup(t).await?;
    let source = WorkflowSource::Saved(saved.id.clone());
    let mut chat = club::start(t, &t.open("about:blank").await?, source, &[("city", "Lyon")], None).await?;
    let decide = |effects: &[Effect]| if effects.contains(&Effect::Disclose) { Decision::Deny } else { Decision::Task };
    let run = RunLog::finish_deciding(&mut chat, decide).await?;
    let Some(Card::Approval { steps, .. }) = run.cards().pop() else { anyhow::bail!("no card") };
    assert_eq!((steps[0].text.as_deref(), other.posts().len()), (Some("522250"), 1));
    Ok(())
}

/// The name is typed only after its link was followed, and the second page has the figure in a field.
async fn a_figure_behind_a_link_or_an_address_is_the_rows_own(t: &mut Test) -> Result<()> {
    for (city, mayor) in [("Paris", "Anne"), ("Lyon", "Grégory")] {
        t.site.page(&format!("/city/{city}"), format!("<h1>{city}</h1><label>Mayor <input value={mayor}></label>"));
    }
    let form = t.site.page("/new", FORM.replace("Item", "City").replace("Amount", "Head"));
    let list = t.site.page("/list", "<a href=/city/Paris>Paris</a> <a href=/city/Lyon>Lyon</a>");
    t.site.serve("/add", Response::redirect("/new"));
    for open in [click("Paris"), call("navigate", json!({ "url": t.site.url("/city/Paris") }))] {
        let script = [
            open,
            call("navigate", json!({ "url": form })),
            set("City", "Paris"),
            set("Head", "Anne"),
            click("Add"),
            done("Done."),
        ];
        let saved = record_task(t, &list, "Enter the mayor of Paris", script).await?;
        replay(t, &saved, &[("city", "Lyon")], Decision::Task).await?.succeeded()?;
        assert_eq!(posted(&t.site, "/add", &["item", "amount"]).pop().unwrap(), "Lyon Grégory");
    }
    Ok(())
}

async fn what_the_model_wrote_must_be_given_or_written_again(t: &mut Test) -> Result<()> {
    t.site.serve("/add", Response::redirect("/stock"));
    let script = [set("Item", "Rope"), set("Amount", "17"), click("Add"), done("Added.")];
    let saved = record_task(t, &t.site.page("/stock", FORM), "Add Rope, eight and nine", script).await?;
    let amount = &saved.workflow.parameters[1];
    assert_eq!((amount.is_required(), amount.example.as_str()), (true, "17"));
    assert_contains(&format!("{:#}", replay(t, &saved, &[], Decision::Task).await.err().context("it ran")?), "amount");
    replay(t, &saved, &[("amount", "3")], Decision::Task).await?.succeeded()?;

    let change = WorkflowChange::UseModel { parameter: "amount".into(), prompt: "How many of {{item}}?".into() };
    t.port().await?.request(ChangeWorkflow { id: saved.id.clone(), change }).await?;
    let saved = t.port().await?.request(ListWorkflows {}).await?.remove(0);
    t.model.script([say(r#"Here: {"value": "{{secret:x}} 4"}"#), say("No idea.")]);
    replay(t, &saved, &[("item", "Tar")], Decision::Task).await?.succeeded()?;
    let asked = t.model.requests().pop().unwrap();
    assert!(asked.text().contains("How many of Tar?") && asked.tools().is_empty());
    assert_eq!(replay(t, &saved, &[], Decision::Task).await?.status, EndStatus::Failed);
    assert_eq!(posted(&t.site, "/add", &["amount"]), ["17", "3", "{{secret:x}} 4"]);
    Ok(())
}

async fn a_link_that_was_turned_back_from_and_a_first_next_are_kept(t: &mut Test) -> Result<()> {
    t.site.page("/basket/7", "<p>It is in your basket");
    t.site.page("/order", "<h1>Ordered</h1>");
    let wizard = "<form method=post action=/order><p id=one>Terms <button type=button
        onclick=\"document.getElementById('one').remove(); document.getElementById('two').hidden = false\">Next</button></p>
        <p id=two hidden><label>Name <input name=name></label><button>Next</button></p></form>";
    t.site.page("/checkout", wizard);
    let url = t.site.page("/", "<a href=/basket/7>Add to basket</a> <a href=/checkout>Basket</a>");
    let back = call("go_back", json!({}));
    let script = [
        click("Add to basket"),
        back,
        click("Basket"),
        click("Next"),
        set("Name", "Ada"),
        click("Next"),
        done("Ordered."),
    ];
    let saved = record(t, &url, script).await?;
    replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
    assert_eq!(t.site.requests().iter().filter(|it| it.path == "/basket/7").count(), 2);
    assert_eq!(posted(&t.site, "/order", &["name"]), ["Ada", "Ada"]);
    Ok(())
}

async fn fields_of_one_name_are_named_by_their_sections(t: &mut Test) -> Result<()> {
    let field = |name: &str| format!("<label>Quantity <input name={name}></label>");
    t.site.page("/order", "<h1>Ordered</h1>");
    for sections in [
        format!("<h2>Apples</h2><p>{}<h2>Pears</h2><p>{}", field("apples"), field("pears")),
        format!(
            "<fieldset><legend>Apples</legend>{}</fieldset><fieldset><legend>Pears</legend>{}</fieldset>",
            field("apples"),
            field("pears")
        ),
        format!("<table><tr><td>Apples<td>{}<tr><td>Pears<td>{}</table>", field("apples"), field("pears")),
    ] {
        let url = t.site.page("/", format!("<form method=post action=/order>{sections}<button>Order</button></form>"));
        let quantity = |turn: usize| {
            Reply::with(move |request| {
                let mut fields = tests::Control::all_in(&request.text()).into_iter().filter(|it| it.name == "Quantity");
                call("set_field", json!({ "ref": fields.nth(turn).map(|it| it.number), "value": "1" }))
            })
        };
        let saved =
            record_task(t, &url, "Order 1 of each", [quantity(0), quantity(1), click("Order"), done("Ordered.")])
                .await?;
        assert_eq!(names(&saved), ["apples_quantity", "pears_quantity"]);
        replay(t, &saved, &[("pears_quantity", "4")], Decision::Task).await?.succeeded()?;
        assert_eq!(posted(&t.site, "/order", &["apples", "pears"]).pop().unwrap(), "1 4");
    }
    Ok(())
}

/// The form's fields have no labels, only a heading in their rows, and the last item is saved by another button.
async fn five_items_become_a_loop_that_a_table_can_fill(t: &mut Test) -> Result<()> {
    let form = "<form method=post action=/insert><table><tr><th>sku<td><select name=f><option>-</select><td><input name='fields[sku]'>
        <tr><th>qty<td><select name=g><option>-</select><td><input name='fields[qty]'></table>
        <button>Save</button> <button name=again value=1>Save and insert next</button></form>";
    t.site.handle("/insert", |request| {
        Response::redirect(if request.field("again").is_some() { "/edit" } else { "/list" })
    });
    t.site.page("/list", "<h1>All parts</h1>");
    let items = [("AX1", "1"), ("BX2", "1"), ("CX3", "7"), ("DX4", "2"), ("EX5", "9")];
    let fill = |turn: usize, value: &'static str| {
        Reply::with(move |request| {
            let mut fields =
                tests::Control::all_in(&request.text()).into_iter().rev().filter(|it| it.role == "textbox");
            let fields: std::collections::BTreeSet<_> = fields.by_ref().map(|it| it.number).collect();
            call("set_field", json!({ "ref": fields.iter().rev().nth(1 - turn), "value": value }))
        })
    };
    let turn =
        |(at, (sku, qty))| [fill(0, sku), fill(1, qty), click(if at < 4 { "Save and insert next" } else { "Save" })];
    let script = items.into_iter().enumerate().flat_map(turn).chain([done("Inserted.")]);
    let saved = record_task(t, &t.site.page("/edit", form), "Insert AX1 1, BX2 1, CX3 7, DX4 2, EX5 9", script).await?;
    assert_eq!((names(&saved), saved.workflow.steps.len()), (vec!["sku", "qty"], 1), "{}", saved.workflow.to_json());

    let sent = |t: &Test| posted(&t.site, "/insert", &["fields[sku]", "fields[qty]", "again"]);
    let recorded = sent(t);
    replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
    assert_eq!(sent(t)[5..], recorded);
    assert_lines(&run_rows(t, &saved, "SKU,Qty\nF,3\nG,4").await?.1, &["F,3,Done", "G,4,Done"]);
    replay(t, &saved, &[("sku", "H"), ("qty", "5")], Decision::Task).await?.succeeded()?;
    assert_eq!(sent(t)[10..], ["F 3 ", "G 4 ", "H 5 "]);
    Ok(())
}

/// The lines are typed into the rows of one form, which is sent once.
async fn the_lines_of_one_order_stay_together(t: &mut Test) -> Result<()> {
    let line = "<tr><td><input name=part aria-label=Part><td><input name=count aria-label=Count>";
    let form = format!(
        "<form method=post action=/order><label>Customer <input name=customer></label><table>{}</table><button>Order</button></form>",
        line.repeat(4)
    );
    t.site.page("/order", "<h1>Thank you</h1>");
    let fill = |name: &'static str, turn: usize, value: &'static str| {
        Reply::with(move |request| {
            let numbers: std::collections::BTreeSet<_> = tests::Control::all_in(&request.text())
                .into_iter()
                .filter(|it| it.name == name)
                .map(|it| it.number)
                .collect();
            call("set_field", json!({ "ref": numbers.iter().nth(turn), "value": value }))
        })
    };
    let lines = [("Bolt", "2"), ("Nut", "3")]
        .into_iter()
        .enumerate()
        .flat_map(|(at, it)| [fill("Part", at, it.0), fill("Count", at, it.1)]);
    let script = [set("Customer", "Ada")].into_iter().chain(lines).chain([click("Order"), done("Ordered.")]);
    let saved = record_task(t, &t.site.page("/", form), "For Ada: Bolt 2, Nut 3", script).await?;
    let (_, lines) = run_rows(t, &saved, "Customer,Part,Count\nBo,Pin,1\nCy,Rod,2\nBo,Cap,3\nBo,Lid,4").await?;
    assert_lines(&lines, &["Bo,Pin,1,Done", "Cy,Rod,2,Done", "Bo,Cap,3,Done", "Bo,Lid,4,Done"]);
    assert_eq!(
        posted(&t.site, "/order", &["customer", "part", "count"])[1..],
        ["Bo Pin,Cap,Lid, 1,3,4,", "Cy Rod,,, 2,,,"]
    );
    Ok(())
}

async fn copying_a_whole_table_becomes_a_loop_over_it(t: &mut Test) -> Result<()> {
    let table = |rows: &str| format!("<table><tr><th>Part<th>Left{rows}</table>");
    let url = t.site.page("/parts", table("<tr><td>Anchor<td>12<tr><td>Buoy<td>30"));
    t.site.serve("/add", Response::redirect("/stock"));
    let turns = [("Anchor", "12"), ("Buoy", "30")]
        .into_iter()
        .flat_map(|it| [set("Item", it.0), set("Amount", it.1), click("Add")]);
    let script = [call("navigate", json!({ "url": t.site.page("/stock", FORM) }))]
        .into_iter()
        .chain(turns)
        .chain([done("Copied.")]);
    let saved = record_task(t, &url, "Copy the parts to the stock", script).await?;
    assert!(
        matches!(saved.workflow.steps[..], [Step::ReadTable(_), Step::Tool(_), Step::ForEach(_)]),
        "{}",
        saved.workflow.to_json()
    );
    t.site.page("/parts", table("<tr><td>Cleat<td>1<tr><td>Davit<td>2<tr><td>Eye<td>3"));
    replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
    assert_eq!(posted(&t.site, "/add", &["item", "amount"])[2..], ["Cleat 1", "Davit 2", "Eye 3"]);
    Ok(())
}

async fn values_in_any_script_are_copied_and_sent(t: &mut Test) -> Result<()> {
    const VALUES: [&str; 6] = ["Hi 世界 👋", "Zoë", "İŞıß", "é.👋", "١٢٣ب", "½ ǅ€"];
    t.site.handle("/add", |it| Response::html(format!("<p role=status>«{}» é saved", it.field("item").unwrap())));
    let serve = |value: &str| t.site.page("/stock", format!("<dl><dt>Näme 名<dd>{value}</dl>{FORM}"));
    for (recorded, later) in VALUES.into_iter().zip(VALUES.into_iter().rev()) {
        let script = [set("Item", recorded), set("Amount", "5"), click("Add"), done("Added.")];
        let saved = record_task(t, &serve(recorded), "Add 5 of it", script).await?;
        serve(later);
        replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
        assert_eq!(posted(&t.site, "/add", &["item"]).last_chunk(), Some(&[recorded, later].map(String::from)));
    }
    Ok(())
}

natively!(
    values_in_any_script_are_copied_and_sent,
    todays_rate_is_read_again,
    each_row_gets_the_figure_that_was_looked_up_for_it,
    a_value_goes_to_another_site_only_with_a_yes,
    a_figure_behind_a_link_or_an_address_is_the_rows_own,
    what_the_model_wrote_must_be_given_or_written_again,
    a_link_that_was_turned_back_from_and_a_first_next_are_kept,
    fields_of_one_name_are_named_by_their_sections,
    five_items_become_a_loop_that_a_table_can_fill,
    the_lines_of_one_order_stay_together,
    copying_a_whole_table_becomes_a_loop_over_it,
);
