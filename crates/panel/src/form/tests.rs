//! Settings through the form and back.

use super::*;
use protocol::model::Tier;

fn stored() -> Settings {
    let model = |id: &str| ModelSettings {
        id: ModelId(id.into()),
        provider: "openai".into(),
        api_key: "secret".into(),
        tier: Some(Tier::Mid),
        context_tokens: Some(8_192),
        prices: Some(Prices { input: 0.15, output: 2.0, cache_read: Some(0.0), cache_write: None }),
        refs_by_name: Some(true),
        ..ModelSettings::default()
    };
    let models = vec![model("model-1"), model("model-3")];
    Settings { models, planner: Some(ModelId("model-3".into())), spending_cap_usd: Some(0.5), ..Settings::default() }
}

fn refused_field(change: impl FnOnce(&mut Form)) -> String {
    let mut form = Form::new(&stored());
    change(&mut form);
    form.read().unwrap_err().field.unwrap()
}

#[test]
fn an_untouched_form_gives_back_everything_even_what_it_does_not_show() {
    assert_eq!(Form::new(&stored()).read(), Ok(stored()));
}

#[test]
fn saving_keeps_what_was_changed_elsewhere_meanwhile() {
    let loaded = Form::new(&stored());
    let form = Form { step_limit: "20".into(), spending_cap: String::new(), ..loaded.clone() };
    let latest = Settings { ask_before_acting: false, step_limit: 7, ..stored() };
    assert_eq!(form.merge_into(&loaded, &latest), Ok(Settings { step_limit: 20, spending_cap_usd: None, ..latest }));
}

#[test]
fn numbers_are_read_as_people_write_them() {
    for text in ["16000", " 16,000 ", "16 000", "16K", "１６０００"] {
        assert_eq!(whole_number("n", text), Ok(Some(16_000)), "{text}");
    }
    for text in ["0.5", "$0.50", "0,5", ".5", "０。５"] {
        assert_eq!(dollars("n", text), Ok(Some(0.5)), "{text}");
    }
    for text in ["ten", "-1", "1.5", "1,5", "99999999999", "9999999k"] {
        assert!(whole_number("n", text).is_err(), "{text}");
    }
    for text in ["free", "-1", "NaN", "inf", "1,000"] {
        assert!(dollars("n", text).is_err(), "{text}");
    }
}

#[test]
fn a_refusal_names_its_field() {
    assert_eq!(refused_field(|form| form.step_limit.clear()), "step_limit");
    assert_eq!(refused_field(|form| form.models[1].context_tokens = "big".into()), "models.1.context_tokens");
    assert_eq!(refused_field(|form| form.models[0].output_price.clear()), "models.0.prices.output");
    assert_eq!(refused_field(Form::add_model), "models.2.provider");
}

#[test]
fn the_blank_card_of_a_first_visit_is_not_a_model() {
    let mut form = Form::new(&Settings::default());
    form.add_model();
    assert_eq!(form.read(), Ok(Settings::default()));
}

#[test]
fn another_provider_gets_its_defaults_and_not_the_key() {
    let mut form = Form::new(&stored());
    form.models[0].choose_provider(&ProviderInfo {
        id: "other".into(),
        name: "Other".into(),
        base_url: "https://other.test/v1".into(),
        default_model: "large".into(),
        local: false,
        needs_key: true,
        needs_account_id: false,
        signs_in: false,
    });
    let model = form.models[0].read().unwrap();
    assert_eq!([&model.base_url, &model.model, &model.api_key], ["https://other.test/v1", "large", ""]);
    assert_eq!(model.prices, None);
}

#[test]
fn a_removed_model_leaves_its_roles() {
    let mut form = Form::new(&stored());
    form.remove_model(&ModelId("model-3".into()));
    assert_eq!(form.read(), Ok(Settings { models: stored().models[..1].to_vec(), planner: None, ..stored() }));
}

#[test]
fn a_found_model_is_added_once_under_an_id_of_its_own() {
    let mut form = Form::new(&stored());
    let server = FoundServer { provider: "ollama".into(), base_url: "http://a.test".into(), models: Vec::new() };
    assert_eq!([form.add_found(&server, "small"), form.add_found(&server, "small")], [2, 2]);
    let ids: Vec<String> = form.read().unwrap().models.into_iter().map(|model| model.id.0).collect();
    assert_eq!(ids, ["model-1", "model-3", "model-2"]);
}
