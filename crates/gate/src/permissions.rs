//! What the user has allowed in one conversation, and what the conversation has read.

use crate::secrets;
use host::origin_of;
use protocol::cards::{Access, Decision, Effect, Grants, StandingApproval};
use protocol::ids::Origin;
use std::collections::BTreeSet;
use url::Url;

/// Only the user's own words and answers widen it.
#[derive(Clone, Debug, Default)]
pub struct Permissions {
    /// The sites that they started a task on or typed the address of.
    chosen: BTreeSet<Origin>,
    /// The addresses in their messages.
    typed: BTreeSet<Url>,
    /// Their messages, in lower case and with single spaces.
    messages: Vec<String>,
    /// The sites, and the profile and files, whose text the model has been shown.
    sources: BTreeSet<Origin>,
    /// The user has given `/allow-api`.
    api: bool,
    task: TaskPermissions,
    /// Not asked about again until the user speaks or starts another run. `Read` stands for the site as a whole.
    denied: BTreeSet<(Effect, Origin)>,
}

#[derive(Clone, Debug, Default)]
struct TaskPermissions {
    sites: Grants,
    fetch: bool,
    /// The secrets that a standing approval lets be typed.
    secrets: BTreeSet<String>,
    /// Each destination, with a source whose text may go there.
    disclosures: BTreeSet<(Origin, Origin)>,
}

/// Adds what allowing a card with these effects for a task, or always, allows on its sites.
pub fn grant(grants: &mut Grants, effects: &[Effect], origins: &[Origin]) {
    grant_up_to(Access::Act, grants, effects, origins);
}

fn grant_up_to(limit: Access, grants: &mut Grants, effects: &[Effect], origins: &[Origin]) {
    let access = match () {
        () if effects.contains(&Effect::Act) || effects.contains(&Effect::Change) => Access::Act,
        () if effects.iter().any(|effect| effect.is_about_a_site()) => Access::Read,
        () => return,
    };
    let access = access.min(limit);
    for origin in origins {
        grants.entry(origin.clone()).and_modify(|had| *had = access.max(*had)).or_insert(access);
    }
}

impl Permissions {
    pub fn begin_task(&mut self) {
        self.task = TaskPermissions::default();
    }

    pub fn begin_run(&mut self, started_on: Option<&Origin>) {
        self.chosen.extend(started_on.cloned());
        self.denied.clear();
    }

    /// Only for the user's own words: an address in them may be opened, and text from them may go to any site.
    pub fn record_user_message(&mut self, text: &str) {
        self.denied.clear();
        self.messages.push(normalized(text));
        for url in addresses(text) {
            self.chosen.insert(origin_of(&url));
            self.typed.insert(url);
        }
    }

    pub fn record_sources(&mut self, sources: &BTreeSet<Origin>) {
        self.sources.extend(sources.iter().cloned());
    }

    pub fn sources(&self) -> &BTreeSet<Origin> {
        &self.sources
    }

    pub fn allow_api(&mut self) {
        self.api = true;
    }

    pub fn allow_for_task(&mut self, StandingApproval { sites, secrets }: &StandingApproval) {
        grant(&mut self.task.sites, &[Effect::Act], sites);
        self.task.secrets.extend(secrets.iter().cloned());
    }

    /// Whether a standing approval covers every secret in the text.
    pub(super) fn covers_secrets(&self, text: &str) -> bool {
        secrets::names_in(text).next().is_some() && secrets::names_in(text).all(|name| self.task.secrets.contains(name))
    }

    pub fn decide(&mut self, effects: &[Effect], origins: &[Origin], decision: Decision) {
        if decision == Decision::Deny {
            // Denying one step, such as a payment, does not deny the whole site.
            let is_for_one_step = effects.iter().any(|effect| effect.is_asked_each_time() || *effect == Effect::Change);
            let denied = effects.iter().filter(|effect| !(is_for_one_step && effect.is_about_a_site()));
            for effect in denied.map(|effect| if effect.is_about_a_site() { Effect::Read } else { *effect }) {
                self.denied.extend(origins.iter().map(|origin| (effect, origin.clone())));
            }
            return;
        }
        // "Always" is kept with the standing grants alone, so that revoking one takes effect at once.
        match decision {
            Decision::Task => grant(&mut self.task.sites, effects, origins),
            // A yes to one change, on a site that is allowed already, adds nothing.
            Decision::Once if effects.iter().any(|effect| effect.is_about_a_site()) => {
                grant_up_to(Access::Operate, &mut self.task.sites, effects, origins)
            }
            Decision::Once | Decision::Always | Decision::Deny => {}
        }
        self.task.fetch |= effects.contains(&Effect::Fetch);
        if decision != Decision::Once && effects.contains(&Effect::Disclose) {
            for origin in origins {
                self.task.disclosures.extend(self.sources.iter().map(|source| (origin.clone(), source.clone())));
            }
        }
    }

    /// The sites that the user has let the model read.
    pub fn readable(&self, standing: &Grants) -> BTreeSet<Origin> {
        self.chosen.iter().chain(self.task.sites.keys()).chain(standing.keys()).cloned().collect()
    }

    /// What the conversation has read, other than these sites.
    pub fn sources_besides(&self, origins: &[Origin]) -> Vec<Origin> {
        self.sources.iter().filter(|source| origins.iter().any(|origin| origin != *source)).cloned().collect()
    }

    pub fn allows_api(&self) -> bool {
        self.api
    }

    pub fn may_fetch(&self) -> bool {
        self.task.fetch
    }

    pub fn user_typed_url(&self, url: &Url) -> bool {
        self.typed.contains(url)
    }

    pub fn access(&self, origin: &Origin, standing: &Grants) -> Option<Access> {
        let granted = self.task.sites.get(origin).max(standing.get(origin)).copied();
        granted.or(self.chosen.contains(origin).then_some(Access::Read))
    }

    /// The sites on which the user has denied anything since they last wrote.
    pub fn denied_sites(&self) -> BTreeSet<Origin> {
        self.denied.iter().map(|(_, site)| site.clone()).collect()
    }

    /// Whether the user's words speak of accepting cookies, so that a banner is the model's to answer.
    pub fn user_chose_cookies(&self) -> bool {
        let accepting = ["accept", "allow", "agree", "autoris", "akzept", "erlaub", "acept", "接受", "同意", "允许"];
        let sentences = self.messages.iter().flat_map(|message| message.split(['.', '。', ';']));
        sentences.filter(|it| it.contains("cookie")).any(|it| accepting.iter().any(|word| it.contains(word)))
    }

    pub(super) fn has_denied(&self, effects: &BTreeSet<Effect>, origins: &[Origin]) -> bool {
        let kind = |effect: &Effect| if effect.is_about_a_site() { Effect::Read } else { *effect };
        origins.iter().any(|origin| effects.iter().any(|effect| self.denied.contains(&(kind(effect), origin.clone()))))
    }

    /// Whether `text` could carry something from one source to a site that has not been allowed to have it.
    pub(super) fn would_disclose(&self, text: &str, origins: &[Origin]) -> bool {
        // A secret that a standing approval names carries nothing of the model's.
        if self.task.secrets.iter().any(|name| text == secrets::placeholder(name)) {
            return false;
        }
        let is_new = |origin: &Origin, source: &Origin| {
            source != origin && !self.task.disclosures.contains(&(origin.clone(), source.clone()))
        };
        origins.iter().any(|origin| self.sources.iter().any(|source| is_new(origin, source))) && !self.user_wrote(text)
    }

    /// Whether the user wrote this text. Only whole words count, as any text could be spelt from single letters of theirs.
    pub fn user_wrote(&self, written: &str) -> bool {
        let text = normalized(written);
        // Extra spaces could encode data too.
        if written.to_lowercase().len() > text.len() + 2 {
            return false;
        }
        // Chinese and Japanese have no spaces between words.
        let joins = |character: char| character.is_alphanumeric() && character < '\u{2e80}';
        let stands_in = |said: &String| {
            let is_whole = |at: usize| !said[..at].ends_with(joins) && !said[at + text.len()..].starts_with(joins);
            said.match_indices(&text).any(|(at, _)| is_whole(at))
        };
        text.is_empty() || self.messages.iter().any(stands_in)
    }
}

fn normalized(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The web addresses in a message, with or without their scheme.
pub(super) fn addresses(text: &str) -> impl Iterator<Item = Url> {
    let separates = |c: char| c.is_whitespace() || "<>\"`，。、；！？（）「」“”«»".contains(c);
    text.split(separates).filter_map(|word| {
        let start = ["https://", "http://"].iter().filter_map(|scheme| word.find(scheme)).min();
        let word = word[start.unwrap_or(0)..].trim_start_matches(['(', '[', '\'']);
        let mut word = word.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', ']']);
        if !word.contains('(') {
            word = word.trim_end_matches(')');
        }
        if start.is_some() {
            return Url::parse(word).ok();
        }
        let host = word.split(['/', '?', '#']).next()?;
        let name = host.split(':').next()?;
        if name == "localhost" || name.ends_with(".localhost") || name.parse::<std::net::Ipv4Addr>().is_ok() {
            return Url::parse(&format!("http://{word}")).ok();
        }
        let (_, suffix) = name.rsplit_once('.')?;
        let is_host = !host.contains('@') && suffix.len() >= 2 && suffix.bytes().all(|b| b.is_ascii_lowercase());
        Url::parse(&format!("https://{word}")).ok().filter(|_| is_host)
    })
}
