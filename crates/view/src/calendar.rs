//! The words that differ from one day to the next, though a page says the same thing.

/// In English, French, German, Spanish, Italian, Portuguese and Dutch.
const WORDS: &str = "monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun \
    january february march april may june july august september october november december \
    jan feb mar apr jun jul aug sep sept oct nov dec today tomorrow yesterday morning afternoon evening am pm a.m p.m \
    noon midnight \
    lundi mardi mercredi jeudi vendredi samedi dimanche janvier février mars avril mai juin juillet août septembre \
    octobre novembre décembre janv févr avr juil déc \
    montag dienstag mittwoch donnerstag freitag samstag sonntag januar februar märz juni juli oktober dezember okt dez \
    lunes martes miércoles jueves viernes sábado domingo enero febrero marzo abril mayo junio julio agosto septiembre \
    octubre noviembre diciembre \
    lunedì martedì mercoledì giovedì venerdì sabato domenica gennaio febbraio aprile maggio giugno luglio settembre \
    ottobre dicembre \
    segunda-feira terça-feira quarta-feira quinta-feira sexta-feira janeiro fevereiro março maio junho julho setembro \
    outubro novembro dezembro \
    maandag dinsdag woensdag donderdag vrijdag zaterdag zondag januari februari maart mei augustus";

/// Whether a word has a digit, or names a day, a month or a time of day.
pub fn is_changing_word(word: &str) -> bool {
    let bare = word.trim_matches(|it: char| !it.is_alphanumeric()).to_lowercase();
    word.contains(|it: char| it.is_ascii_digit())
        || ["星期", "曜日"].iter().any(|weekday| word.contains(weekday))
        || WORDS.split(' ').any(|listed| listed == bare)
}
