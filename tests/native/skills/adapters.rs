//! Site adapters: skills that are added when a run reaches their pages.

use super::*;

const ADVICE: &str = "Newest orders come last.";

async fn add_adapter(t: &Test, site: &Site) -> Result<()> {
    add_skill(t, format!("---\nname: orders\nurls: ['{}']\n---\n{ADVICE}", site.url("/orders/*"))).await
}

async fn an_adapter_is_added_once_when_the_run_reaches_its_pages(t: &mut Test) -> Result<()> {
    add_adapter(t, &t.site).await?;
    let go = |path| call("navigate", json!({ "url": t.site.page(path, "<p>An order") }));
    let tab = t.page("<p>Home").await?;
    t.model.script([go("/orders/1"), go("/orders/2"), say("Seen."), say("Again."), say("Anew.")]);
    let run = t.act(&tab, "Look").await?.succeeded()?;
    t.act(&tab, "And now?").await?;
    t.ask(&t.open("/orders/1").await?, "What is this?").await?;

    let asked = t.model.requests();
    assert_eq!(asked.iter().map(|it| it.text().matches(ADVICE).count()).collect::<Vec<_>>(), [0, 1, 1, 1, 1]);
    assert!(asked[1].messages().starts_with(asked[0].messages()) && asked[4].last().ends_with("What is this?"));
    assert_eq!(run.notices().iter().filter(|notice| notice.code == "adapter_added").count(), 1);
    Ok(())
}

async fn an_adapter_that_is_off_or_for_a_site_that_may_not_be_read_is_not_added(t: &mut Test) -> Result<()> {
    let other = Site::start()?;
    add_adapter(t, &other).await?;
    let orders = other.page("/orders/1", "<p>An order");
    let tab = t.page(format!("<a href={orders}>Next</a>")).await?;
    t.model.script([call("click_ax", json!({ "ref": "Next" })), say("Seen."), say("Seen.")]);
    t.act(&tab, "Go on").await?;
    other.wait_for("/orders/1").await?;
    t.session.port().await?.request(SetSkill { id: "orders".into(), enabled: false, server: String::new() }).await?;
    t.ask(&t.open(&orders).await?, "What is this?").await?;
    assert!(t.model.requests().iter().all(|request| !request.text().contains(ADVICE)));
    Ok(())
}

natively!(
    an_adapter_is_added_once_when_the_run_reaches_its_pages,
    an_adapter_that_is_off_or_for_a_site_that_may_not_be_read_is_not_added,
);
