//! The gate, judged by what reaches the sites and the model.

use crate::harness::prelude::*;
use protocol::port::{ListGrants, RevokeGrant};
use tests::scenarios::counter::{add, counter};

async fn ask_mode_and_a_denial_both_leave_the_page_alone(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    t.model.script([add(), done("No."), add(), add(), done("No.")]);
    let asked = t.run(&tab, "Add one", Mode::Ask, Decision::Task).await?;
    assert_eq!((asked.statuses()[0], asked.cards().len()), (ToolStatus::Denied, 0));

    let denied = t.run(&tab, "Add one", Mode::Act, Decision::Deny).await?;
    assert_eq!(denied.statuses(), [ToolStatus::Denied, ToolStatus::Denied, ToolStatus::Ok]);
    assert_eq!(denied.cards().len(), 1);
    assert!(t.site.posts().is_empty());
    Ok(())
}

async fn a_grant_lasts_for_the_task_or_until_it_is_revoked(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    let cards = async |decision| {
        t.model.script([add(), add(), done("Added.")]);
        anyhow::Ok(t.run(&tab, "Add two", Mode::Act, decision).await?.succeeded()?.cards().len())
    };
    assert_eq!([cards(Decision::Task).await?, cards(Decision::Always).await?, cards(Decision::Deny).await?], [1, 1, 0]);

    let mut port = t.session.port().await?;
    assert!(port.request(ListGrants {}).await?.contains_key(&t.site.origin()));
    port.request(RevokeGrant { origin: t.site.origin() }).await?;
    assert_eq!(cards(Decision::Task).await?, 1);
    assert_eq!(t.site.posts().len(), 8);
    Ok(())
}

async fn another_site_is_neither_opened_nor_read_without_approval(t: &mut Test) -> Result<()> {
    let bank = Site::start()?;
    let account = bank.page("/account", "<title>Account 7731</title><p>Balance 9,402");
    t.site.serve("/out", Response::redirect(&account));
    let tab = t.page("<a href='/out'>Offers</a>").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    model.decision = Decision::Deny;
    assert_eq!(model.call("navigate", json!({ "url": account })).await?.status, ToolStatus::Denied);
    assert!(bank.requests().is_empty());

    model.decision = Decision::Task;
    model.ok("click_ax", json!({ "ref": "Offers" })).await?;
    for tool in ["read_page", "get_accessibility_tree"] {
        assert_eq!(model.call(tool, json!({})).await?.status, ToolStatus::Denied);
    }
    let sent = model.request.text();
    assert!(!sent.contains("9,402") && !sent.contains("7731"), "{sent}");
    Ok(())
}

natively!(
    ask_mode_and_a_denial_both_leave_the_page_alone,
    a_grant_lasts_for_the_task_or_until_it_is_revoked,
    another_site_is_neither_opened_nor_read_without_approval
);
