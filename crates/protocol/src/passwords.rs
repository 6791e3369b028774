//! What people and pages call a password, in English, French, German, Spanish and Chinese.

/// In lower case.
pub const PASSWORD_WORDS: [&str; 20] = [
    "password",
    "passphrase",
    "passcode",
    "passwd",
    "pwd",
    "pw",
    "mot de passe",
    "mdp",
    "code secret",
    "code confidentiel",
    "passwort",
    "kennwort",
    "geheimzahl",
    "contraseña",
    "contrasena",
    "clave",
    "密码",
    "密碼",
    "口令",
    "pin码",
];

/// Whether the text ends with the word, and not with a longer one that ends like it.
pub fn ends_with_word(text: &str, word: &str) -> bool {
    text.strip_suffix(word).is_some_and(|before| !(word.starts_with(is_in_word) && before.ends_with(is_in_word)))
}

/// A letter or digit of a script that puts spaces between its words.
pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() && character < '\u{2e80}'
}

/// Whether a field with this label asks for a password.
pub fn is_password_label(label: &str) -> bool {
    let label = label.to_lowercase();
    let label = label.trim_end_matches(|it: char| !it.is_alphanumeric());
    // In Spanish, a "palabra clave" is a keyword.
    !label.ends_with("palabra clave") && PASSWORD_WORDS.iter().any(|word| ends_with_word(label, word))
}
