//! A run whose steps must each happen exactly once, whenever the worker dies.

use super::steps::{click, is_card};
use crate::{Harness, ModelRequest, Reply, done};
use anyhow::Result;
use protocol::cards::Decision;
use protocol::journal::{Body, EndStatus, Mode};
use protocol::port::{AnswerCard, CardAnswer};

/// Believes each result. Only after an unknown outcome does it go by the page.
fn order_next(request: &ModelRequest, orders: usize) -> Reply {
    let (mut placed, mut in_doubt) = (0, false);
    for text in request.texts() {
        placed += usize::from(text.contains("Clicked "));
        in_doubt |= text.starts_with("Outcome unknown");
        if let Some((_, shown)) = text.split_once("Latest order: ").filter(|_| in_doubt) {
            (placed, in_doubt) = (shown.split('.').next().unwrap().parse().unwrap(), false);
        }
    }
    if placed == orders { done("All placed.") } else { click(&format!("Place order {}", placed + 1)) }
}

/// Kills the worker `deaths` times during a run that places `orders` orders, and checks that each arrives once.
pub async fn place_orders_through_deaths(t: &impl Harness, orders: usize, deaths: usize) -> Result<()> {
    t.configure(|settings| settings.models[0].context_tokens = Some(200_000)).await?;
    let button = |n| {
        format!(
            "<button onclick=\"fetch('/order?{n}', {{ method: 'POST' }}); latest.textContent = 'Latest order: {n}.'\">Place order {n}</button>"
        )
    };
    let tab =
        t.page(format!("<p id=latest>Latest order: 0.</p>{}", (1..=orders).map(button).collect::<String>())).await?;
    t.model().policy(move |request| order_next(request, orders));
    let (mut chat, mut kills) = (t.send(&tab, "Place them all", Mode::Act).await?, 0);
    loop {
        let event = chat.next_event().await?;
        let is_due = match event.body {
            Body::End { status, .. } => break assert_eq!(status, EndStatus::Finished),
            Body::Intent { .. } => true,
            // Whatever kills the actions leave over fall on open cards, or on what has come since.
            Body::Card { .. } => kills < deaths * t.site().posts().len() / (orders - 1),
            _ => false,
        };
        if is_due && kills < deaths {
            kills += 1;
            let told = chat.events.clone();
            t.kill_worker().await?;
            chat.apply_update(None).await?;
            chat.catch_up().await?;
            assert!(chat.events.starts_with(&told), "kill {kills} lost an event");
        } else if is_card(&event.body) {
            // A kill may have voided it.
            let answer = AnswerCard {
                conversation: chat.conversation()?,
                card: event.seq,
                answer: CardAnswer::Approval(Decision::Once),
            };
            chat.port.try_request(answer).await?.ok();
        }
    }
    let placed: Vec<usize> = t.site().posts().iter().map(|order| order.query.parse().unwrap()).collect();
    assert_eq!((placed, kills), ((1..=orders).collect::<Vec<_>>(), deaths));
    Ok(())
}
