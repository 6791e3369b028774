use super::*;
use protocol::ids::Origin;
use protocol::settings::Secret;

fn masks_of(name: &str, value: &str) -> Masks {
    let secret = Secret { name: name.into(), origin: Origin("https://bank.test".into()), value: value.into() };
    Masks::of(&Settings { secrets: vec![secret], ..Settings::default() })
}

fn hidden(masks: &Masks, text: &str) -> String {
    let mut text = text.to_owned();
    masks.hide(&mut text);
    text
}

#[test]
fn a_value_is_hidden_as_it_is_quoted_and_encoded() {
    let (stored, mut learned) = (masks_of("bank", r#"é "a"!"#), Masks::default());
    learned.learn(r#"é "a"!"#);
    for form in [r#"é "a"!"#, r#"é \"a\"!"#, "%C3%A9+%22a%22%21", "%C3%A9%20%22a%22!"] {
        assert_eq!(hidden(&stored, &format!("<{form}>")), "<{{secret:bank}}>");
        assert_eq!(hidden(&learned, &format!("<{form}>")), "<••••>");
    }
}

#[test]
fn a_placeholder_survives_a_secret_that_is_part_of_it() {
    assert_eq!(hidden(&masks_of("bank", "secret"), "secret {{secret:bank}}"), "{{secret:bank}} {{secret:bank}}");
}

#[test]
fn a_short_secret_is_hidden_only_where_it_is_meant() {
    let masks = masks_of("door_pin", "2027");
    for text in [
        "2027",
        "2027-01-15",
        "PIN changed on 15/01/2027",
        "Book it for 15 January 2027",
        "© 2027 The club",
        "Order 120275, at 2027.50",
        "https://a.test/2027/report?year=2027",
        "Zip code 2027",
        "Change the PIN. 2027 was a good year",
        "In 2027 the password policy changed",
        "2027年1月15日",
    ] {
        assert_eq!(hidden(&masks, text), text);
    }
    for text in [
        "The PIN is 2027.",
        "door code: 2027",
        "/open?pin=2027&year=1",
        r#"{"password":"2027"}"#,
        "Sign in with 2027",
        "Type 2027 into the PIN field",
        "Mon mot de passe est 2027",
        "密码是2027，谢谢",
    ] {
        assert_eq!(hidden(&masks, text), text.replace("2027", "{{secret:door_pin}}"));
    }
    for (label, expected) in [("Door PIN", "{{secret:door_pin}}"), ("Year", "2027")] {
        let mut value = "2027".to_owned();
        masks.hide_under(label, &mut value);
        assert_eq!(value, expected);
    }
}

#[test]
fn a_word_or_a_longer_number_is_hidden_unless_it_is_part_of_another() {
    let text = "482913, a%20482913, 94829137, 482913.50";
    assert_eq!(hidden(&masks_of("a", "482913"), text), "{{secret:a}}, a%20{{secret:a}}, 94829137, 482913.50");
    assert_eq!(hidden(&masks_of("a", "harbor"), "harbor harbors"), "{{secret:a}} harbors");
    assert_eq!(hidden(&masks_of("a", "tide-7"), "xtide-77"), "x{{secret:a}}7");
}

#[test]
fn any_number_of_values_of_any_length_are_recognised_from_what_is_stored() {
    let mut values: Vec<_> = (0..2_000).map(|number| format!("pass-{number}-word")).collect();
    values.extend((30..70).flat_map(|length| ["k9é", "密x"].map(|it| it.chars().cycle().take(length).collect())));
    let mut learned = Fingerprints::salted("one");
    values.iter().for_each(|value| _ = learn(&mut learned, value));
    let stored = serde_json::to_string(&learned).unwrap();
    assert!(!stored.contains("pass-") && !stored.contains('密'));
    let masks = Masks::default().with_learned(Rc::new(serde_json::from_str(&stored).unwrap()));
    assert_eq!(hidden(&masks, &values.join(" ")), vec![MASK; values.len()].join(" "));
    assert_eq!(hidden(&masks, "pass-2000-word"), "pass-2000-word");
}

#[test]
fn each_conversation_has_other_fingerprints_of_the_same_value() {
    let [one, two] = ["one", "two"].map(|salt| {
        let mut learned = Fingerprints::salted(salt);
        learn(&mut learned, "tide-7");
        serde_json::json!(learned)["prints"].clone()
    });
    assert_ne!(one, two);
}
