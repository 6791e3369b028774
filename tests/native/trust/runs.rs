//! Many runs at once, and a run through many deaths of the worker.

use super::*;
use tests::scenarios::orders::place_orders_through_deaths;

async fn fifty_deaths_of_the_worker_place_no_order_twice_and_lose_no_event(t: &mut Test) -> Result<()> {
    place_orders_through_deaths(t, 20, 50).await
}

async fn a_run_past_the_most_at_once_is_refused(t: &mut Test) -> Result<()> {
    t.model.policy(|_| call("clarify", json!({ "question": "Which?" })));
    let mut port = t.session.port().await?;
    for number in 1..=26 {
        let tab = t.open("about:blank").await?;
        let message = protocol::port::SendMessage { tab: tab.id, text: "Wait".into(), mode: Mode::Act };
        let refusal = port.try_request(message).await?.err();
        assert_eq!(refusal.is_some_and(|refusal| refusal.text.contains("25 runs")), number == 26);
    }
    Ok(())
}

natively!(fifty_deaths_of_the_worker_place_no_order_twice_and_lose_no_event, a_run_past_the_most_at_once_is_refused);
