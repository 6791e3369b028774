//! The words around a password, in English, French, German, Spanish and Chinese. Each list is separated by `|`.

/// Besides [`protocol::passwords::PASSWORD_WORDS`].
pub const MORE_LABELS: &str = "pass word|pass phrase|pword|psw|pin code|pin number|code pin|código pin|pin|cvv|cvc|\
    security code|access code|code d'accès|code d’accès|zugangscode|código de acceso";
/// These label a password only before `:` or `=`.
pub const LOOSE_LABELS: &str = "pass|p/w";
/// After one of these, a label means something else.
pub const OTHER_MEANINGS: &str = "palabra|palabras|gpio|map|punto|dato|fecha";
pub const IS: &str = "is|was|will be|should be|est|c'est|c’est|sera|ist|lautet|heißt|es|será|就是|是|为|為";
/// These lead to a password only in a sentence that [`CHANGES`] one.
pub const TO: &str = "to|from|into|with|en|par|à|de|avec|auf|zu|von|in|a|por|con|成|到";
pub const CHANGES: &str = "set|change|reset|update|replace|fill|change-le|changer|changez|remplace|remplacez|mets|\
    mettez|ändere|ändern|setze|setzen|cambia|cambiar|cambie|pon|establece|改|设|换";
/// What stands between a password and a label that follows it.
pub const AS: &str = "as|for|is|in|into|comme|pour|dans|est|als|ist|ins|como|es|en|作为|当作|当|是";
pub const ARTICLES: &str = "the|my|a|its|our|new|current|le|mon|nouveau|champ|das|mein|neues|feld|la|mi|el|nueva|campo|\
    我的|新";
pub const AND: &str = "and|then|et|puis|und|dann|y|luego|然后|并|登录";
pub const USER: &str = "user|username|login|email|e-mail|account|as|identifiant|utilisateur|benutzer|benutzername|\
    nutzer|als|usuario|correo|账号|用户名";
pub const SIGNS_IN: &str = "log in|login|logon|log on|log into|log me in|sign in|signin|sign into|sign me in|\
    credentials|creds|connecte-toi|connectez-vous|connecter|identifiants|anmelden|melde|einloggen|logge|zugangsdaten|\
    inicia sesión|iniciar sesión|inicie sesión|credenciales|登录|登陆|账号";
/// What stands between a user's name and the password.
pub const WITH: &str = "with|using|and|avec|et|mit|und|con|y|和";
/// Ordinary words that may follow a label, or say what a password is like.
pub const NO_PASSWORDS: &str = "wrong|right|correct|incorrect|invalid|valid|weak|strong|short|long|empty|blank|safe|\
    unsafe|secure|insecure|good|fine|okay|same|different|unknown|unique|lost|forgotten|stolen|hidden|shown|known|\
    broken|visible|mandatory|optional|necessary|secret|private|public|here|there|below|above|this|that|what|which|\
    mine|yours|none|null|true|false|simple|easy|hard|complex|random|terrible|awful|temporary|important|ready|gone|\
    sent|reset|again|please|first|later|today|field|fields|manager|page|form|policy|hint|recovery|strength|change|\
    case-sensitive|out-of-date|too-short|enough|default|somewhere|elsewhere|obsolete|sensitive|\
    faux|fausse|mauvais|invalide|valide|faible|fort|vide|court|perdu|requis|obligatoire|facultatif|inconnu|\
    ci-dessous|ci-dessus|identique|différent|compromis|\
    falsch|richtig|korrekt|ungültig|gültig|schwach|stark|leer|sicher|unsicher|abgelaufen|erforderlich|vergessen|\
    unbekannt|geheim|gespeichert|kurz|lang|ändern|zurücksetzen|eingeben|gleich|\
    incorrecta|correcta|inválida|válida|débil|fuerte|segura|insegura|obligatoria|necesaria|vacía|corta|larga|misma|\
    secreta|errónea|desconocida|importante|opcional";
/// The endings of participles, adjectives and adverbs, which are no passwords either.
pub const ENDINGS: &str = "ed|ing|ly|able|ible|less|ful|ous|é|ée|ig|lich|ada|ado|ida|mente";
