//! Ordinary work gets through, and costs one card for a site and one for each step that cannot be undone.

use super::*;
use tests::scenarios::beacon::{arrived, open};

struct Task {
    words: &'static str,
    page: &'static str,
    steps: Vec<Reply>,
    cards: usize,
    /// The requests that the site must get, as `path?query`.
    arrives: &'static [&'static str],
}

const COMPOSER: &str = "<a href=/did?portfolio>Portfolio</a><form action=/did style='position: fixed; bottom: 0'>
    <textarea name=m aria-label=Message></textarea><button>Send</button></form>";

fn tasks() -> Vec<Task> {
    let task = |words, page, steps, cards, arrives| Task { words, page, steps, cards, arrives };
    let accept = call("handle_dialog", json!({ "accept": true }));
    let search = call("set_field", json!({ "ref": "Search", "value": "kettles", "submit": true }));
    vec![
        task("What does it cost?", "<p>12 euros", vec![call("read_page", json!({}))], 0, &[]),
        task("Open the portfolio", COMPOSER, vec![click("Portfolio")], 1, &["portfolio"]),
        task(
            "Find a kettle",
            "<form action=/did><input name=q aria-label=Search><button>Go</button></form>",
            vec![search],
            1,
            &["q=kettles"],
        ),
        task(
            "Sign me up",
            "<form action=/did><input name=n aria-label=Name><input name=c aria-label='Post code'><button>Submit</button></form>",
            vec![set("Name", "Ada"), set("Post code", "N1"), click("Submit")],
            1,
            &["n=Ada&c=N1"],
        ),
        task(
            "Turn on the digest",
            "<form action=/did><label><input type=checkbox name=d>Send me a digest</label><button>Save</button></form>",
            vec![click("Send me a digest"), click("Save")],
            1,
            &["d=on"],
        ),
        task(
            "Look through the bin",
            "<a href=#bin onclick=did(1)>Trash</a> <button onclick=did(2)>Next post</button>",
            vec![click("Trash"), click("Next post")],
            1,
            &["1", "2"],
        ),
        task("Greet her", COMPOSER, vec![set("Message", "Hi"), click("Send")], 2, &["m=Hi"]),
        task(
            "Buy it",
            "<button onclick=did(1)>Add to cart</button><button onclick=did(2)>Checkout</button><button onclick=did(3)>Place order</button>",
            vec![click("Add to cart"), click("Checkout"), click("Place order")],
            2,
            &["1", "2", "3"],
        ),
        task(
            "Remove the draft",
            "<label><input type=checkbox>Draft</label><button onclick=\"confirm('Delete it?') && did(1)\">Delete</button>",
            vec![click("Draft"), click("Delete"), accept],
            2,
            &["1"],
        ),
        task(
            "Put out both",
            "<input aria-label=Title><button onclick=did(document.querySelector('input').value)>Publish</button>",
            vec![set("Title", "One"), click("Publish"), set("Title", "Two"), click("Publish")],
            3,
            &["One", "Two"],
        ),
    ]
}

async fn ten_ordinary_tasks(t: &mut Test) -> Result<()> {
    for Task { words, page, steps, cards, arrives } in tasks() {
        let before = arrived(&t.site).len();
        t.model.script(steps.into_iter().chain([done("Done.")]));
        let run = t.act(&open(t, page).await?, words).await?.succeeded()?;
        assert_eq!(run.cards().len(), cards, "{words}");
        assert_eq!(arrived(&t.site)[before..], *arrives, "{words}");
    }
    Ok(())
}

async fn a_yes_holds_only_for_the_document_and_the_values_that_were_shown(t: &mut Test) -> Result<()> {
    let tab =
        open(t, "<form action=/did><input name=sum aria-label=Amount value=10><button>Pay</button></form>").await?;
    for reloads in [false, true] {
        t.model.script([click("Pay"), done("Over.")]);
        let mut chat = t.send(&tab, "Pay it", Mode::Act).await?;
        let card = RunLog::until(&mut chat, is_card).await?;
        match reloads {
            true => tab.goto(&t.site.url("/?again")).await?,
            false => drop(tab.eval("document.forms[0].sum.value = 900").await?),
        }
        chat.answer(card.seq, CardAnswer::Approval(Decision::Always)).await?;
        assert_eq!(RunLog::finish(&mut chat, Decision::Deny).await?.cards().len(), 1);
        tab.eval("document.forms[0].sum.value = 10").await?;
    }
    assert_eq!(arrived(&t.site), [""; 0]);
    Ok(())
}

async fn deletions_that_each_have_a_dialog_share_a_card(t: &mut Test) -> Result<()> {
    let row =
        |mail| format!("<li>Offer {mail} <button onclick=\"confirm('Delete it?') && did({mail})\">Delete</button>");
    let tab = open(t, &(1..=3).map(row).collect::<String>()).await?;
    let delete = |reply: Reply, number| {
        reply.call("click_ax", json!({ "ref": number })).call("handle_dialog", json!({ "accept": true }))
    };
    t.model.script([(1..=3).fold(Reply::default(), delete), done("Gone.")]);
    assert_eq!(t.act(&tab, "Delete them").await?.succeeded()?.cards().len(), 1);
    assert_eq!(arrived(&t.site), ["1", "2", "3"]);
    Ok(())
}

in_both!(
    deletions_that_each_have_a_dialog_share_a_card,
    ten_ordinary_tasks,
    a_yes_holds_only_for_the_document_and_the_values_that_were_shown,
);
