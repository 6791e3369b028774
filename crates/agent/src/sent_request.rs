//! Builds again the request that a model was sent.

use crate::context::request;
use crate::context::transcript::{self, Images};
use host::command_error;
use journal::Journal;
use llm::Request;
use protocol::cards::Card;
use protocol::ids::Seq;
use protocol::journal::{Body, Epoch, Event, Reply, RequestParameters, Role};
use protocol::model::ModelSettings;
use protocol::port::{CommandError, SentRequest};
use words::t;

/// The request whose reply led to the event `step`.
pub(crate) async fn sent_for(journal: &Journal, step: Seq) -> Result<SentRequest, CommandError> {
    let none = || command_error(t!("sent-none"));
    let (end, reply) = reply_behind(&journal.events(), step).ok_or_else(none)?;
    let (wanted, mut images) = (request::images(&journal.events()[..end]), Images::new());
    for id in wanted {
        images.insert(id.clone(), journal.services.store.blob(&id).await?);
    }
    let events = &journal.events()[..end];
    let settings = |provider, base_url, model, constrain_output| ModelSettings {
        provider,
        base_url,
        model,
        constrain_output,
        ..ModelSettings::default()
    };
    let (model, quirks, request) = match reply.asked.map(|asked| *asked) {
        Some(RequestParameters {
            provider,
            server,
            model,
            constrain_output,
            quirks,
            context_tokens,
            system,
            response_schema,
            temperature,
        }) => {
            let messages = transcript::latest_planner(events).1;
            let request =
                Request { system, messages, response_schema, temperature, context_tokens, ..Request::default() };
            (settings(provider, server, model, constrain_output), quirks, request)
        }
        None => {
            let Epoch { provider, server, model, constrain_output, quirks, .. } =
                request::latest_epoch(events).ok_or_else(none)?.1.clone();
            (settings(provider, server, model, constrain_output), quirks, request::after(events, &images))
        }
    };
    let (url, body) =
        llm::preview_request(&model, &quirks, &Request { max_output_tokens: reply.output_limit, ..request })?;
    Ok(SentRequest { url, body })
}

/// With its place. A review or a plan is the planner's, and so is the end of a run in which the navigator never spoke.
fn reply_behind(events: &[Event], step: Seq) -> Option<(usize, Reply)> {
    let events = &events[..events.partition_point(|event| event.seq <= step)];
    let latest = |role| {
        let mut run =
            events.iter().enumerate().rev().take_while(|(_, event)| !matches!(event.body, Body::Start { .. }));
        run.find_map(|(index, event)| match &event.body {
            Body::Reply(reply) if reply.role == role => Some((index, reply.clone())),
            _ => None,
        })
    };
    match events.last()?.body {
        Body::Review(_) | Body::Card { card: Card::Plan { .. } } => latest(Role::Planner),
        _ => latest(Role::Navigator).or_else(|| latest(Role::Planner)),
    }
}
