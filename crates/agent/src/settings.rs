//! Checks and tidies settings before they are stored.

use host::{SiteFilter, address, origin_of};
use protocol::ids::ModelId;
use protocol::model::ModelSettings;
use protocol::port::CommandError;
use protocol::settings::{REVIEW_INTERVALS, SETTINGS_VERSION, STEP_LIMITS, Secret, Settings};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use transfers::search;
use words::t;

const SITES: RangeInclusive<u32> = 0..=5_000;
const PROFILE_CHARS: RangeInclusive<u32> = 0..=4_000;
const SECRETS: RangeInclusive<u32> = 0..=100;
const FAVOURITES: RangeInclusive<u32> = 0..=100;
const FAVOURITE_CHARS: RangeInclusive<u32> = 1..=10_000;
/// A shorter one would be masked all over a page.
const SECRET_CHARS: RangeInclusive<u32> = 4..=4_000;

pub fn normalize(mut settings: Settings) -> Result<Settings, CommandError> {
    if settings.version > SETTINGS_VERSION {
        return Err(field_error("version", t!("settings-newer")));
    }
    settings.version = SETTINGS_VERSION;
    check_range("step_limit", t!("range-step-limit"), settings.step_limit, STEP_LIMITS)?;
    check_range("review_every", t!("range-review-every"), settings.review_every, REVIEW_INTERVALS)?;
    if settings.spending_cap_usd.is_some_and(|cap| !cap.is_finite() || cap <= 0.0) {
        return Err(field_error("spending_cap_usd", t!("cap-zero")));
    }

    settings.blocked_sites = hosts("blocked_sites", &settings.blocked_sites, SiteFilter::blocking_entry)?;
    settings.allowed_sites = hosts("allowed_sites", &settings.allowed_sites, SiteFilter::entry)?;
    check_range("profile", t!("range-profile"), settings.profile.chars().count() as u32, PROFILE_CHARS)?;
    check_range("secrets", t!("range-secrets"), settings.secrets.len() as u32, SECRETS)?;
    let mut names = BTreeSet::new();
    for (index, secret) in settings.secrets.iter_mut().enumerate() {
        normalize_secret(index, secret)?;
        if !names.insert(secret.name.clone()) {
            return Err(field_error(&format!("secrets.{index}.name"), t!("secret-twice")));
        }
    }

    let search_url = search::normalize(&settings.search_url);
    settings.search_url = search_url.ok_or_else(|| {
        field_error("search_url", t!("search-url-wrong", mark = protocol::settings::QUERY_PLACEHOLDER))
    })?;
    check_range("favourites", t!("range-favourites"), settings.favourites.len() as u32, FAVOURITES)?;
    for favourite in &settings.favourites {
        check_range("favourites", t!("range-favourite"), favourite.text.chars().count() as u32, FAVOURITE_CHARS)?;
    }
    let transcriber = settings.transcriber.as_ref().map(llm::normalize_transcriber).transpose();
    settings.transcriber = transcriber.map_err(|refusal| prefix_field("transcriber", refusal))?;

    let mut ids = BTreeSet::new();
    for (index, model) in settings.models.iter_mut().enumerate() {
        *model = llm::normalize_settings(model).map_err(|refusal| prefix_field(&format!("models.{index}"), refusal))?;
        if model.id.0.is_empty() {
            model.id = ModelId(format!("model-{}", index + 1));
        }
        if !ids.insert(model.id.clone()) {
            return Err(field_error(&format!("models.{index}.id"), t!("model-id-twice", id = &model.id.0)));
        }
    }
    let roles =
        [("navigator", &settings.navigator), ("planner", &settings.planner), ("describer", &settings.describer)];
    for (role, id) in roles {
        if let Some(id) = id.as_ref().filter(|id| !ids.contains(id)) {
            return Err(field_error(role, t!("role-unlisted", id = &id.0)));
        }
    }
    Ok(settings)
}

/// Refuses a model that the local-only switch rules out.
pub fn check_local(settings: &Settings, model: &ModelSettings) -> Result<(), CommandError> {
    if settings.local_only && !llm::is_local(model) {
        let text = t!("not-local", model = &model.model, server = llm::server_url(model));
        return Err(CommandError { text, field: None });
    }
    Ok(())
}

/// Each host once, in the order given.
fn hosts(field: &str, typed: &[String], entry: fn(&str) -> Option<String>) -> Result<Vec<String>, CommandError> {
    check_range(field, t!("range-sites"), typed.len() as u32, SITES)?;
    let entry = |typed: &String| entry(typed).ok_or_else(|| field_error(field, t!("site-wrong", typed = typed)));
    let (mut hosts, mut seen) = (typed.iter().map(entry).collect::<Result<Vec<_>, _>>()?, BTreeSet::new());
    hosts.retain(|host| seen.insert(host.clone()));
    Ok(hosts)
}

fn normalize_secret(index: usize, secret: &mut Secret) -> Result<(), CommandError> {
    let field = |name: &str| format!("secrets.{index}.{name}");
    secret.name = secret.name.split_whitespace().collect::<Vec<_>>().join("_");
    if !(1..=60).contains(&secret.name.len())
        || !secret.name.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it))
    {
        return Err(field_error(&field("name"), t!("secret-name-wrong")));
    }
    let site =
        address::parse(&secret.origin.0, None).map_err(|_| field_error(&field("origin"), t!("secret-site-wrong")))?;
    secret.origin = origin_of(&site);
    check_range(&field("value"), t!("range-secret"), secret.value.chars().count() as u32, SECRET_CHARS)
}

fn check_range(field: &str, label: String, value: u32, range: RangeInclusive<u32>) -> Result<(), CommandError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(field_error(field, t!("out-of-range", what = label, least = range.start(), most = range.end())))
}

fn prefix_field(group: &str, refusal: CommandError) -> CommandError {
    CommandError { field: refusal.field.map(|field| format!("{group}.{field}")), ..refusal }
}

fn field_error(field: &str, text: impl Into<String>) -> CommandError {
    CommandError { text: text.into(), field: Some(field.to_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused_field(edit: impl FnOnce(&mut Settings)) -> Option<String> {
        let model = ModelSettings { provider: "ollama".into(), model: "small".into(), ..ModelSettings::default() };
        let mut settings = Settings { models: vec![model], ..Settings::default() };
        edit(&mut settings);
        normalize(settings).err().and_then(|refusal| refusal.field)
    }

    #[test]
    fn the_step_limit_is_from_5_to_200() {
        let refused = [4, 5, 200, 201].map(|limit| refused_field(|settings| settings.step_limit = limit).is_some());
        assert_eq!(refused, [true, false, false, true]);
    }

    #[test]
    fn a_refusal_names_its_field() {
        assert_eq!(refused_field(|s| s.models[0].api_key = "sk-世-1".into()).unwrap(), "models.0.api_key");
        assert_eq!(refused_field(|s| s.planner = Some(ModelId("gone".into()))).unwrap(), "planner");
        assert_eq!(refused_field(|s| s.spending_cap_usd = Some(0.0)).unwrap(), "spending_cap_usd");
        assert_eq!(refused_field(|s| s.version += 1).unwrap(), "version");
        assert_eq!(refused_field(|s| s.blocked_sites = vec!["my bank".into()]).unwrap(), "blocked_sites");
        assert_eq!(refused_field(|s| s.profile = "x".repeat(4_001)).unwrap(), "profile");
        let secret = |name: &str, origin: &str, value: &str| Secret {
            name: name.into(),
            origin: protocol::ids::Origin(origin.into()),
            value: value.into(),
        };
        for (secrets, field) in [
            (vec![secret("a}}", "a.test", "1234")], "secrets.0.name"),
            (vec![secret("a", "", "1234")], "secrets.0.origin"),
            (vec![secret("a", "a.test", "123")], "secrets.0.value"),
            (vec![secret("a", "a.test", "1234"); 2], "secrets.1.name"),
        ] {
            assert_eq!(refused_field(|s| s.secrets = secrets).unwrap(), field);
        }
    }
}
