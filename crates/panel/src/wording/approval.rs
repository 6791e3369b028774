//! What an approval card asks, and the answers that it takes.

use super::sites;
use protocol::cards::{Consequence, Decision, Effect, ProposedCall};
use protocol::ids::Origin;
use protocol::tools::ToolDisplay;
use words::t;

#[derive(Clone)]
pub struct Choice {
    pub decision: Decision,
    pub label: String,
}

pub fn title(effects: &[Effect], origins: &[Origin], steps: &[ProposedCall], display: ToolDisplay) -> String {
    let sites = sites(origins);
    match effects.iter().max() {
        Some(Effect::Fetch) => t!("approval-fetch"),
        Some(Effect::Read) => t!("approval-read", sites = sites),
        Some(Effect::Navigate) => t!("approval-navigate", sites = sites),
        Some(Effect::Act | Effect::Api) | None => t!("approval-act", sites = sites),
        Some(Effect::Change) => t!("approval-change", sites = sites),
        Some(Effect::Disclose) => t!("approval-disclose", sites = sites),
        Some(Effect::SignedIn) => t!("approval-signed-in", sites = sites),
        Some(Effect::Secret) => t!("approval-secret", sites = sites),
        Some(Effect::Upload) => t!("approval-upload", sites = sites),
        Some(Effect::Script) => t!("approval-script", sites = sites),
        Some(Effect::Irreversible) => match common_consequence(steps) {
            Consequence::Unspecified => t!("approval-irreversible", sites = sites),
            Consequence::Pay => t!("approval-pay", sites = sites),
            Consequence::Delete => t!("approval-delete", sites = sites),
            Consequence::Send => t!("approval-send", sites = sites),
            Consequence::Publish => t!("approval-publish", sites = sites),
            Consequence::Merge => t!("approval-merge", sites = sites),
            Consequence::Invite => t!("approval-invite", sites = sites),
            Consequence::Block => t!("approval-block", sites = sites),
            Consequence::Credentials => t!("approval-credentials", sites = sites),
            Consequence::Permissions => t!("approval-permissions", sites = sites),
        },
        Some(Effect::Remember) if display == ToolDisplay::Schedule => t!("approval-schedule"),
        Some(Effect::Remember) => t!("approval-remember"),
    }
}

fn common_consequence(steps: &[ProposedCall]) -> Consequence {
    let mut all = steps.iter().filter_map(|step| step.consequence);
    all.next().filter(|first| all.all(|other| other == *first)).unwrap_or(Consequence::Unspecified)
}

/// Explains what approving allows, beyond the steps themselves.
pub fn allows(effects: &[Effect], sources: &[Origin]) -> String {
    let source = |origin: &Origin| match origin {
        _ if *origin == Origin::profile() => t!("source-profile"),
        _ if *origin == Origin::memory() => t!("source-memory"),
        _ if *origin == Origin::own_skills() => t!("source-skills"),
        _ if *origin == Origin::files() => t!("source-files"),
        _ => sites(std::slice::from_ref(origin)),
    };
    let site = effects.iter().filter(|effect| effect.is_about_a_site()).max().map(|effect| match effect {
        Effect::Read => t!("approval-read-allows"),
        Effect::Navigate => t!("approval-navigate-allows"),
        _ if effects.iter().all(|effect| effect.is_about_a_site()) => t!("approval-act-allows"),
        _ => t!("approval-operate-allows"),
    });
    let sources = sources.iter().map(source).collect::<Vec<_>>().join(&t!("between-items"));
    let sentences = [
        effects.contains(&Effect::Irreversible).then(|| t!("approval-irreversible-allows")),
        effects.contains(&Effect::Script).then(|| t!("approval-script-allows")),
        effects.contains(&Effect::SignedIn).then(|| t!("approval-signed-in-allows")),
        effects.contains(&Effect::Disclose).then(|| t!("approval-disclose-allows", sources = sources)),
        effects.contains(&Effect::Change).then(|| t!("approval-change-allows")),
        effects.contains(&Effect::Fetch).then(|| t!("approval-fetch-allows")),
        site,
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(&t!("between-sentences"))
}

/// The ways to say yes, the usual one first.
pub fn choices(effects: &[Effect]) -> Vec<Choice> {
    let once = Choice { decision: Decision::Once, label: t!("approval-once") };
    let task = Choice { decision: Decision::Task, label: t!("approval-task") };
    let always = Choice { decision: Decision::Always, label: t!("approval-always") };
    let offers_changes = effects.contains(&Effect::Act) || effects.contains(&Effect::Change);
    let all_changes = Choice { label: t!("approval-all-changes"), ..task.clone() };
    match effects.iter().max() {
        Some(Effect::Remember) => vec![Choice { label: t!("approval-keep"), ..once }],
        Some(effect) if *effect > Effect::Change && offers_changes => {
            vec![once, Choice { label: t!("approval-with-changes"), ..task }]
        }
        Some(effect) if effect.is_asked_each_time() => vec![once],
        Some(Effect::Disclose) => vec![once, task],
        Some(Effect::Change) => vec![once, all_changes, always],
        Some(Effect::Act) => vec![task, Choice { label: t!("approval-ask-before-changes"), ..once }, always],
        Some(Effect::Fetch) => vec![task],
        _ => vec![task, always],
    }
}

pub fn deny() -> Choice {
    Choice { decision: Decision::Deny, label: t!("approval-deny") }
}

pub fn decided(decision: Decision, origins: &[Origin]) -> String {
    let sites = sites(origins);
    match decision {
        Decision::Deny if origins.is_empty() => t!("memory-card-denied"),
        _ if origins.is_empty() => t!("memory-card-allowed"),
        Decision::Once => t!("decided-once", sites = sites),
        Decision::Task => t!("decided-task", sites = sites),
        Decision::Always => t!("decided-always", sites = sites),
        Decision::Deny => t!("decided-deny", sites = sites),
    }
}
