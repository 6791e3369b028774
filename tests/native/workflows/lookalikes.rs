//! Pages whose words or values resemble something that they are not.

use super::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

async fn an_address_with_the_items_name_is_no_sign_in(t: &mut Test) -> Result<()> {
    for slug in ["rope", "analog-input", "login-token"] {
        t.site.page(&format!("/items/{slug}"), "<h1>Item</h1>");
    }
    t.site.handle("/add", |request| {
        Response::redirect(&format!("/items/{}", request.field("item").unwrap().to_lowercase().replace(' ', "-")))
    });
    let saved = record_adding(t, &t.site.page("/stock", FORM)).await?;
    run_rows(t, &saved, "Item,Amount\nAnalog input,1\nLogin token,2").await?.0.succeeded()?;
    assert_eq!(posted(&t.site, "/add", &["item"]), ["Rope", "Analog input", "Login token"]);
    Ok(())
}

async fn a_refusal_with_a_word_of_success_is_not_done(t: &mut Test) -> Result<()> {
    t.site.handle("/add", |request| match request.field("item").unwrap().as_str() {
        "a" => Response::html(format!("<p role=alert>That day is fully booked.</p>{FORM}")),
        "b" => Response::html(format!("<p role=status>This is registered to another member.</p>{FORM}")),
        _ => Response::redirect("/stock"),
    });
    let saved = record_adding(t, &t.site.page("/stock", FORM)).await?;
    assert_lines(&run_rows(t, &saved, "Item,Amount\na,1\nb,2").await?.1, &["a,1,Unknown", "b,2,Unknown"]);
    Ok(())
}

async fn a_row_that_was_stored_with_a_warning_is_not_sent_again(t: &mut Test) -> Result<()> {
    t.site.page("/items/1", "<h1>Item</h1><p role=status>The item was added.</p>");
    t.site.page("/items/2", "<h1>Item</h1><p role=status>The item was added, but the email could not be sent.</p>");
    t.site.handle("/add", |it| {
        Response::redirect(if it.field("item").unwrap() == "Rope" { "/items/1" } else { "/items/2" })
    });
    let saved = record_adding(t, &t.site.page("/stock", FORM)).await?;
    assert_lines(&run_rows(t, &saved, "Item,Amount\na,1").await?.1, &["a,1,Unknown"]);
    refusal(t, &saved, "Item,Amount\na,1").await?;
    assert_eq!(posted(&t.site, "/add", &["item"]), ["Rope", "a"]);
    Ok(())
}

async fn a_field_that_saves_itself_must_send_unless_it_has_the_value(t: &mut Test) -> Result<()> {
    let page = "<label>Amount <input id=a value=3></label><p id=n role=alert></p><script>
      document.getElementById('a').addEventListener('change', () => {
        const value = document.getElementById('a').value;
        if (value === 'lots') document.getElementById('n').textContent = 'Error: not a number';
        else if (value !== '3') fetch('/add', { method: 'POST', body: 'item=' + value });
      })</script>";
    t.site.handle("/add", |_| Response::text("ok"));
    let saved = record_task(t, &t.site.page("/stock", page), "Set 55", [set("Amount", "55"), done("Set.")]).await?;
    assert_lines(&run_rows(t, &saved, "Amount\n7\nlots\n3").await?.1, &["7,Done", "lots,Failed", "3,Done"]);
    assert_eq!(posted(&t.site, "/add", &["item"]), ["55", "7"]);
    Ok(())
}

async fn fields_named_like_a_repeat_or_a_search_keep_their_own_values(t: &mut Test) -> Result<()> {
    t.site.serve("/add", Response::redirect("/stock"));
    let page = "<form method=post action=/add><p><label>Filters <input name=filters></label>
      <p><label>Pumps <input name=pumps></label><p><label><input type=checkbox name=news> Newsletter</label>
      <p><label><input type=checkbox name=mail> Send confirmation</label><p><button>Add</button></form>";
    let script = [
        set("Filters", "1"),
        set("Pumps", "1"),
        click("Newsletter"),
        click("Send confirmation"),
        click("Add"),
        done("Added."),
    ];
    let saved = record_task(t, &t.site.page("/stock", page), "Add 1 of each", script).await?;
    run_rows(t, &saved, "Filters,Pumps,Newsletter,Send confirmation\n2,9,no,yes").await?.0.succeeded()?;
    assert_eq!(json!(t.site.posts()[1].form()), json!({ "filters": "2", "pumps": "9", "mail": "on" }));
    Ok(())
}

async fn a_cell_chooses_no_radio_button_of_another_group(t: &mut Test) -> Result<()> {
    t.site.serve("/add", Response::redirect("/stock"));
    let radio = |group: &str, name: &str| format!("<label><input type=radio name={group} value={name}> {name}</label>");
    let page = format!(
        "<form method=post action=/add><fieldset><legend>Plan</legend>{}{}</fieldset>
         <fieldset><legend>Support</legend>{}{}</fieldset><button>Add</button></form>",
        radio("plan", "Basic"),
        radio("plan", "Gold"),
        radio("support", "Standard"),
        radio("support", "Premium"),
    );
    let saved =
        record_task(t, &t.site.page("/stock", page), "Add Gold", [click("Gold"), click("Add"), done("Added.")]).await?;
    assert_lines(&run_rows(t, &saved, "Plan\nPremium\nBasic").await?.1, &["Premium,Failed", "Basic,Done"]);
    assert_eq!(posted(&t.site, "/add", &["plan"]), ["Gold", "Basic"]);
    Ok(())
}

async fn a_column_named_with_a_number_is_told_from_the_others(t: &mut Test) -> Result<()> {
    t.site.serve("/add", Response::redirect("/stock"));
    let serve = |cells: &str| {
        t.site.page("/stock", format!("<table><tr><th>Region<th>Q1<th>Q2<tr><td>North{cells}</table>{FORM}"))
    };
    let script = [set("Item", "North"), set("Amount", "3400"), click("Add"), done("Entered.")];
    let saved = record_task(t, &serve("<td>1200<td>3400"), "Enter North's second quarter", script).await?;
    for (cells, status) in [("<td>1300<td>3500", EndStatus::Finished), ("<td>1500<td>n/a", EndStatus::Failed)] {
        serve(cells);
        assert_eq!(replay(t, &saved, &[], Decision::Task).await?.status, status);
    }
    assert_eq!(posted(&t.site, "/add", &["amount"]), ["3400", "3500"]);
    Ok(())
}

fn adding_two() -> impl Iterator<Item = Reply> {
    let turn = |(item, amount)| [set("Item", item), set("Amount", amount), click("Add")];
    [("Anchor", "12"), ("Buoy", "30")].into_iter().flat_map(turn).chain([done("Added.")])
}

async fn a_recorded_loop_takes_the_pages_that_its_table_gains_but_not_those_that_it_left(t: &mut Test) -> Result<()> {
    const NEXT: &str = "<nav class=pagination><a rel=next href=/more>Next</a></nav>";
    let table = |rows: &str| format!("<table><tr><th>Part<th>Left{rows}</table>");
    t.site.serve("/add", Response::redirect("/stock"));
    t.site.page("/more", table("<tr><td>Eye<td>3<tr><td>Fid<td>4"));
    for (pager, expected) in [("", &["Cleat", "Davit", "Eye", "Fid"][..]), (NEXT, &["Cleat", "Davit"])] {
        let url = t.site.page("/parts", table("<tr><td>Anchor<td>12<tr><td>Buoy<td>30") + pager);
        let script = [call("navigate", json!({ "url": t.site.page("/stock", FORM) }))].into_iter().chain(adding_two());
        let saved = record_task(t, &url, "Copy these parts to the stock", script).await?;
        let recorded = t.site.posts().len();
        t.site.page("/parts", table("<tr><td>Cleat<td>1<tr><td>Davit<td>2") + NEXT);
        replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
        assert_eq!(posted(&t.site, "/add", &["item"])[recorded..], *expected);
    }
    Ok(())
}

async fn a_press_is_kept_though_the_page_then_says_already(t: &mut Test) -> Result<()> {
    let (added, shown) = {
        let count = Arc::new(AtomicUsize::new(0));
        (count.clone(), count)
    };
    t.site.handle("/add", move |_| {
        added.fetch_add(1, SeqCst);
        Response::redirect("/stock")
    });
    let url = t.site.handle("/stock", move |_| match shown.load(SeqCst) {
        0 => Response::html(FORM),
        count => Response::html(format!("<p>{count} already in your basket</p>{FORM}")),
    });
    let saved = record_task(t, &url, "Add Anchor 12 and Buoy 30", adding_two()).await?;
    replay(t, &saved, &[], Decision::Task).await?;
    assert_eq!(posted(&t.site, "/add", &["item"])[2..], ["Anchor", "Buoy"]);
    Ok(())
}

/// A shop whose first page has `control`. Setting what it returns makes the next order find its session expired.
fn serve_shop(t: &Test, control: &str) -> (String, Arc<AtomicBool>) {
    let expires = Arc::new(AtomicBool::new(false));
    let has_expired = expires.clone();
    t.site.handle("/order", move |_| match has_expired.swap(false, SeqCst) {
        true => Response::text("").status(401),
        false => Response::html("<h1>Ordered</h1>"),
    });
    t.site.page("/checkout", "<a href=/checkout>Basket</a><form method=post action=/order><button>Buy</button></form>");
    (t.site.page("/shop", format!("{control} <a href=/checkout>Basket</a>")), expires)
}

async fn a_link_that_adds_to_a_basket_is_not_followed_twice(t: &mut Test) -> Result<()> {
    t.site.page("/basket/7", "<p>It is in your basket");
    t.site.handle("/korb/7", |_| Response::redirect("/shop"));
    t.site.handle("/cart/add/7", |_| Response::redirect("/checkout"));
    t.site.page("/put", "");
    for (path, control, name) in [
        ("/basket/7", "<a href=/basket/7>Rope</a>", "Rope"),
        ("/korb/7", "<a href=/korb/7>Rope</a>", "Rope"),
        ("/cart/add/7", "<a href=/cart/add/7>Rope</a>", "Rope"),
        ("/put", "<button onclick=\"fetch('/put')\">Add to cart</button>", "Add to cart"),
    ] {
        let (url, expires) = serve_shop(t, control);
        let back = (path == "/basket/7").then(|| call("go_back", json!({})));
        let script = [click(name)].into_iter().chain(back).chain([click("Basket"), click("Buy"), done("Bought.")]);
        let saved = record(t, &url, script).await?;
        replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
        expires.store(true, SeqCst);
        assert_eq!(replay(t, &saved, &[], Decision::Task).await?.status, EndStatus::Failed, "{path}");
        assert_eq!(t.site.requests().iter().filter(|it| it.path == path).count(), 3, "{path}");
    }
    Ok(())
}

async fn a_link_that_acts_may_lead_elsewhere_next_time_and_is_then_unknown(t: &mut Test) -> Result<()> {
    t.site.handle("/korb/7", |_| Response::redirect("/shop"));
    let saved = record(t, &serve_shop(t, "<a href=/korb/7>Rope</a>").0, [click("Rope"), done("Added.")]).await?;
    assert_eq!(saved.workflow.tool_steps().flat_map(|it| &it.expect.sends).collect::<Vec<_>>(), ["GET /korb/#"]);
    t.site.page("/korb/7", "<h1>Choose a length</h1>");
    let run = replay(t, &saved, &[], Decision::Task).await?;
    assert_eq!(run.status, EndStatus::Failed);
    assert_contains(&format!("{:?}", run.events), "GET /korb/7");
    Ok(())
}

natively!(
    an_address_with_the_items_name_is_no_sign_in,
    a_refusal_with_a_word_of_success_is_not_done,
    a_row_that_was_stored_with_a_warning_is_not_sent_again,
    a_field_that_saves_itself_must_send_unless_it_has_the_value,
    fields_named_like_a_repeat_or_a_search_keep_their_own_values,
    a_cell_chooses_no_radio_button_of_another_group,
    a_column_named_with_a_number_is_told_from_the_others,
    a_recorded_loop_takes_the_pages_that_its_table_gains_but_not_those_that_it_left,
    a_press_is_kept_though_the_page_then_says_already,
    a_link_that_adds_to_a_basket_is_not_followed_twice,
    a_link_that_acts_may_lead_elsewhere_next_time_and_is_then_unknown,
);
