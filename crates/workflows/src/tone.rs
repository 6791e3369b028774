//! Whether a page's words say that something went well or badly.

use protocol::workflow::{Message, MessageStyle, ParameterValues};

const ERRORS: &str = "error|errors|failed|failure|invalid|cannot|can t|could not|couldn t|unable|not found|not allowed|\
    not valid|already|is required|are required|denied|forbidden|refused|rejected|went wrong|incorrect|try again|sorry|\
    must be|in use|is taken|please correct|unsuccessful|expired|duplicate|\
    erreur|échec|échoué|impossible|invalide|obligatoire|déjà|refusé|refusée|\
    fehler|fehlgeschlagen|ungültig|ungültige|konnte nicht|bereits|erforderlich|\
    erro|errore|no se pudo|no se ha podido|inválido|ya existe|obligatorio|non valido|falhou|fout|mislukt|ошибка";
const SUCCESSES: &str = "success|successful|successfully|saved|stored|added|created|updated|changed|sent|submitted|thank|\
    thanks|done|booked|confirmed|received|recorded|inserted|published|deleted|removed|registered|completed|\
    succès|enregistré|enregistrée|ajouté|ajoutée|créé|créée|envoyé|envoyée|merci|\
    erfolgreich|gespeichert|hinzugefügt|erstellt|gesendet|danke|\
    éxito|guardado|añadido|creado|enviado|gracias|salvato|aggiunto|grazie|salvo|obrigado|opgeslagen|bedankt";
/// Before a word of success, one of these reverses it.
const NEGATIONS: &str = "not|t|nothing|never|no|none|pas|aucun|aucune|rien|nicht|nichts|kein|keine|non|não|niet";
const NO_ERRORS: [&str; 4] = [" no errors ", " 0 errors ", " without errors ", " 0 failed "];
/// These are written without spaces.
const CJK_ERRORS: [&str; 12] =
    ["错误", "失败", "无效", "无法", "已存在", "不能", "必填", "未能", "未保存", "不成功", "エラー", "失敗"];
const CJK_SUCCESSES: [&str; 6] = ["成功", "已保存", "已添加", "已提交", "谢谢", "しました"];
/// A shorter value is part of other words by chance.
const MIN_VALUE_CHARS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Error,
    Success,
    Neutral,
}

/// `values` are what was typed. A page that repeats "Login error" as a ticket's title reports no error.
pub fn of_words(text: &str, values: &ParameterValues) -> Tone {
    let mut typed: Vec<_> = values.values().filter(|value| value.chars().count() >= MIN_VALUE_CHARS).collect();
    typed.sort_by_key(|value| std::cmp::Reverse(value.len()));
    let own = typed.into_iter().fold(text.to_lowercase(), |text, value| text.replace(&value.to_lowercase(), " "));
    let words: Vec<_> = own.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let spaced = NO_ERRORS.iter().fold(format!(" {} ", words.join(" ")), |text, phrase| text.replace(phrase, " "));
    let find = |list: &str| list.split('|').filter_map(|phrase| spaced.find(&format!(" {phrase} "))).min();
    let success = find(SUCCESSES);
    let is_negated = find(NEGATIONS).zip(success).is_some_and(|(negation, success)| negation < success);
    match () {
        () if find(ERRORS).is_some() || is_negated || CJK_ERRORS.iter().any(|word| own.contains(word)) => Tone::Error,
        () if success.is_some() || CJK_SUCCESSES.iter().any(|word| own.contains(word)) => Tone::Success,
        () => Tone::Neutral,
    }
}

/// Its markup decides, and its words where that says nothing.
pub fn of_message(message: &Message, values: &ParameterValues) -> Tone {
    match (message.style, of_words(&message.text, values)) {
        (MessageStyle::Error, _) => Tone::Error,
        (MessageStyle::Success, Tone::Error) => Tone::Neutral,
        (MessageStyle::Success, _) => Tone::Success,
        (MessageStyle::Alert | MessageStyle::Plain, tone) => tone,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_read_without_what_was_typed() {
        let values = [("title".to_owned(), "Login error".to_owned())].into();
        for (text, tone) in [
            ("Error: nothing was stored.", Tone::Error),
            ("The member wasn't added", Tone::Error),
            ("Ada is already registered", Tone::Error),
            ("Der Eintrag wurde nicht gespeichert", Tone::Error),
            ("保存失败", Tone::Error),
            ("The ticket “Login error” was added.", Tone::Success),
            ("Saved with no errors", Tone::Success),
            ("Closed for the regatta", Tone::Neutral),
        ] {
            assert_eq!(of_words(text, &values), tone, "{text}");
        }
    }
}
