//! Steps that are alike share a card.

use super::*;
use tests::Control;
use tests::scenarios::beacon::{arrived, open};

async fn forty_deletions_share_a_card_and_one_can_be_left_out(t: &mut Test) -> Result<()> {
    let row =
        |mail| format!("<li>Offer {mail} <button onclick='did({mail}); this.parentNode.remove()'>Delete</button>");
    let tab =
        open(t, &format!("<button>Promotions</button><ul>{}</ul>", (1..=40).map(row).collect::<String>())).await?;
    let delete_all = Reply::with(|request| {
        let buttons = Control::all_in(&request.last()).into_iter().filter(|control| control.name == "Delete");
        buttons.fold(Reply::default(), |reply, button| reply.call("click_ax", json!({ "ref": button.number })))
    });
    t.model.script([
        click("Promotions"),
        call("get_accessibility_tree", json!({ "scope": "page" })),
        delete_all,
        done("Gone."),
    ]);
    let mut chat = t.send(&tab, "Delete the offers", Mode::Act).await?;
    let site = RunLog::until(&mut chat, is_card).await?;
    chat.answer(site.seq, CardAnswer::Approval(Decision::Task)).await?;
    let deletions = RunLog::until(&mut chat, is_card).await?;
    let Body::Card { card: Card::Approval { steps, .. } } = deletions.body else { panic!("no approval") };
    assert_eq!(steps.len(), 40);
    assert!(steps[6].target.as_ref().unwrap().context.contains("Offer 7"));
    chat.answer(deletions.seq, CardAnswer::AllBut(vec![steps[6].id.clone()])).await?;
    assert!(RunLog::finish(&mut chat, Decision::Deny).await?.cards().is_empty());
    assert_eq!(arrived(&t.site), (1..=40).filter(|mail| *mail != 7).map(|mail| mail.to_string()).collect::<Vec<_>>());
    Ok(())
}

async fn comparing_four_shops_takes_two_cards(t: &mut Test) -> Result<()> {
    let shops = [Site::start()?, Site::start()?, Site::start()?, Site::start()?];
    let search = || call("set_field", json!({ "ref": "Search", "value": "steel kettle", "submit": true }));
    let form = "<form action=/did><input name=q aria-label=Search></form>";
    let (mut visits, mut searches) = (Reply::default(), Vec::new());
    for (index, shop) in shops.iter().enumerate() {
        shop.page("/did", format!("<p>Kettle: {} euros", 20 + index));
        visits = visits.call("new_tab", json!({ "url": shop.page("/kitchen", form) }));
        searches.extend([call("switch_tab", json!({ "tab": index + 2 })), search()]);
    }
    t.model.script([search(), visits].into_iter().chain(searches).chain([done("The first.")]));
    let run = t.act(&open(t, form).await?, "Which shop has the cheapest steel kettle?").await?.succeeded()?;
    assert_eq!(run.cards().len(), 2);
    assert!(shops.iter().all(|shop| arrived(shop) == ["q=steel+kettle"]));
    assert!(t.model.requests().last().unwrap().text().contains("23 euros"), "{:#?}", run.results());
    Ok(())
}

natively!(forty_deletions_share_a_card_and_one_can_be_left_out, comparing_four_shops_takes_two_cards);
