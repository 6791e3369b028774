use super::*;
use protocol::settings::Secret;

fn found<'a>(text: &'a str, question: &str) -> Vec<&'a str> {
    find(text, question).into_iter().map(|at| &text[at]).collect()
}

/// Each password stands between ⟦ and ⟧.
const GIVEN: &str = r#"Log in as ada with password ⟦hunter22⟧ and download the report
    My password is ⟦Tr0ub4dor&3⟧.
    user: ada, password: ⟦sunshine⟧
    username=ada password=⟦s3cret!⟧
    pw:⟦tide-7⟧ then open Billing
    user ada, pass: ⟦harbour9⟧
    The password for the club site is ⟦sunshine⟧, go on
    Sign in with the password "⟦open sesame⟧"
    Sign in with username ada and password ⟦sunshine⟧
    Use ⟦hunter22⟧ as the password
    Type ⟦hunter22⟧ into the password field
    Fill the password field with ⟦hunter22⟧
    Change my password from ⟦old-pass1⟧ to ⟦N3w!pass⟧
    Set the password to ⟦sunshine⟧
    Log in with ada@example.org / ⟦hunter22⟧
    login admin/⟦admin123⟧ and list the users
    Sign in as ada with ⟦hunter22!⟧
    Sign in with ada@example.org and ⟦P@ssw0rd⟧
    Open https://ada:⟦hunter22⟧@intranet.example/wiki
    The PIN is ⟦2027⟧
    Unlock it (PIN ⟦4417⟧)
    The passphrase is ⟦correct-horse-battery-staple⟧ for both
    Mon mot de passe est ⟦soleil2024⟧
    Connecte-toi avec l’identifiant ada et le mot de passe ⟦Été#2026⟧
    mdp : ⟦soleil⟧
    Le mot de passe est « ⟦sésame ouvre-toi⟧ »
    Utilise ⟦soleil24⟧ comme mot de passe
    Mein Passwort lautet ⟦Sommer2026!⟧
    Melde dich mit Benutzer ada und Passwort ⟦geheim123⟧ an
    Das WLAN-Passwort ist „⟦blauer Himmel⟧“
    Ändere das Kennwort auf ⟦Neu#4711⟧
    Mi contraseña es ⟦verano2026⟧
    Inicia sesión con el usuario ada y la clave ⟦Sol_1234⟧
    contraseña: ⟦mariposa⟧
    Usa ⟦verano26⟧ como contraseña
    我的密码是⟦abc12345⟧，请登录
    用账号ada密码⟦Qq123456⟧登录
    用户名：ada，密码：⟦sunshine⟧
    把密码改成⟦Xy#98765⟧
    用⟦abc12345⟧作为密码"#;

const MENTIONED: &str = r#"How do I reset my password?
    I forgot my password, help me get back in
    The password is wrong
    My password is expired.
    The password is too short
    Find the password policy for 2027
    What does the page say about password managers such as 1Password?
    Is the password field required?
    Fill in the username and password fields
    Change the password: go to Settings first
    Send the password reset link to ada@example.org
    Reset the password on example.org and tell me when it is done
    Generate a 16-character password
    The password is 12 characters long
    The password was changed on 2027-01-15
    Click "Forgot password" and then "Send"
    Open the password page and check that the order is A1234
    Sign in with Google and open invoice INV-2041
    Log in to localhost:8080 and open reports/2027
    Sign in as user42
    Sign in with club_password
    The password is {{secret:club_password}}
    The password is ••••
    Pin photo 4417 to the top
    Pin "Release notes" in the channel
    Buy a day pass for 2027
    J’ai oublié mon mot de passe
    Le mot de passe est incorrect
    Mon mot de passe est expiré, que faire ?
    Wie kann ich mein Passwort ändern?
    Das Passwort ist abgelaufen
    La contraseña es incorrecta
    Busca la palabra clave iPhone15
    ¿Cómo cambio mi contraseña?
    我忘记密码了，怎么办？
    密码是什么要求？
    密码至少要8位"#;

#[test]
fn a_password_is_found_however_it_is_given() {
    let is_missed = |line: &&str| {
        let expected: Vec<_> = line.split('⟦').skip(1).filter_map(|it| it.split('⟧').next()).collect();
        found(&line.replace(['⟦', '⟧'], ""), "") != expected
    };
    assert_eq!(GIVEN.lines().filter(is_missed).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(found("User: ada\nPassword:\nsunshine\nThen pay", ""), ["sunshine"]);
}

#[test]
fn a_sentence_about_passwords_gives_none() {
    assert_eq!(MENTIONED.lines().filter(|line| !found(line, "").is_empty()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn one_word_is_a_password_when_one_was_asked_for() {
    assert_eq!(found("sunshine", "What is your password?"), ["sunshine"]);
    for (answer, question) in [("sunshine", "Which boat?"), ("I do not know", "Password?"), ("skip", "Password?")] {
        assert_eq!(found(answer, question), [""; 0]);
    }
}

#[test]
fn any_text_can_be_searched() {
    let pieces =
        ["password", ":", "=", " ", "\"", "«", "»", "密码", "是", "!", ")", "(", ".", "\n", "é", "a1b2", "://", "@"];
    let count = pieces.len();
    for number in 0..count.pow(3) {
        let text = [number / count / count, number / count, number].map(|at| pieces[at % count]).concat();
        assert!(find(&text, "").into_iter().all(|at| text.get(at).is_some()), "{text}");
    }
}

#[test]
fn a_password_becomes_a_secret_of_its_site_under_a_new_name() {
    let text = "On https://www.club.test/in, change the password from old-pass1 to new pass2.";
    let site = site_for(text, "https://other.test/");
    let mut secrets = vec![Secret { name: "club_password".into(), ..Secret::default() }];
    let [old, new] = ["old-pass1", "pass2"].map(|it| text.find(it).map(|at| at..at + it.len()).unwrap());
    let found = [(old, "old-pass1".to_owned()), (new, "new pass2".to_owned())];
    for _ in 0..2 {
        assert_eq!(
            keep_as_secrets(text, &found, &site, &mut secrets),
            "On https://www.club.test/in, change the password from {{secret:club_password_2}} to {{secret:club_password_3}}."
        );
    }
    let kept: Vec<_> = secrets[1..].iter().map(|it| (&*it.origin.0, &*it.value)).collect();
    assert_eq!(kept, [("https://www.club.test", "old-pass1"), ("https://www.club.test", "new pass2")]);
    assert_eq!(site_for("password: hunter22", "about:blank"), "");
}
