//! What people read on controls and in dialogs, in English, French, German, Spanish and Chinese.

use super::identifiers::{LIGHT_THINGS, List, is_in};
use protocol::cards::Consequence::{
    self, Block, Credentials, Delete, Invite, Merge, Pay, Permissions, Publish, Send, Unspecified,
};

/// What such a name begins with. An underscore stands for a space.
const VERBS: [(Consequence, List); 8] = [
    (
        Pay,
        "pay buy purchase donate transfer withdraw order_now book_now payer acheter commander passer_la_commande \
         valider_la_commande bezahlen kaufen jetzt_kaufen zahlungspflichtig pagar comprar",
    ),
    (Delete, "delete erase destroy trash truncate move_to_trash empty_trash supprimer effacer löschen eliminar borrar"),
    (Send, "send resend paper_plane envoyer senden absenden enviar"),
    (Publish, "post publish unpublish tweet repost retweet publier dépublier veröffentlichen publicar"),
    (Merge, "merge fusionner zusammenführen fusionar"),
    (Invite, "invite inviter einladen invitar"),
    (Block, "ban bloquer bannir blockieren bloquear"),
    (Permissions, "revoke révoquer widerrufen revocar"),
];
/// German names end with their verb: "Konto löschen".
const FINAL_VERBS: List = "bezahlen kaufen löschen senden absenden veröffentlichen zusammenführen einladen blockieren";
/// Verbs that count only with one of these objects.
const PHRASES: [(Consequence, List, List); 6] = [
    (
        Pay,
        "place confirm complete submit make authorize authorise",
        "order purchase payment booking transfer bid donation",
    ),
    (Delete, "confirm", "deletion"),
    (Delete, "close remove deactivate cancel terminate", "account subscription order membership"),
    (Delete, "drop", "table database"),
    (Block, "block", "user account sender contact"),
    (Credentials, "change reset update", "password credentials"),
];
const CHINESE: [(Consequence, List); 7] = [
    (Pay, "支付 付款 购买 下单 提交订单 转账"),
    (Delete, "删除 注销账号"),
    (Send, "发送"),
    (Publish, "发布 发表"),
    (Merge, "合并"),
    (Invite, "邀请"),
    (Block, "封禁 拉黑"),
];
/// Words that may come before the verb.
const LEADS: List = "yes ok and permanently confirm save agree review schedule squash oui ja sí";
const ARTICLES: List = "a an new un une";
const DETERMINERS: List = "a an the this that your my each";
const WARNINGS: [(Consequence, &[&str]); 3] = [
    (Pay, &["be charged", "be billed", "sera débité", "wird belastet", "se cobrará", "扣款"]),
    (Delete, &["be deleted", "be erased", "permanently delete", "permanently remove", "永久删除"]),
    (Unspecified, &["be undone", "irreversible", "irréversible", "rückgängig", "deshacer", "无法撤销", "不可恢复"]),
];
const AGREEING: List = "ok okay yes confirm continue proceed accept agree sure apply go oui confirmer continuer ja \
    bestätigen weiter sí aceptar confirmar continuar 确定 确认 是";
const DECLINING: List = "cancel no close back dismiss keep annuler non abbrechen nein cancelar 取消";
const REMOVING: List = "remove discard drop purge wipe × ✕ ✖ 🗑 retirer entfernen quitar 移除";
const SAVING: List = "save create add update upload import register subscribe enregistrer ajouter créer speichern \
    hinzufügen erstellen guardar añadir crear 保存 添加 创建";
const READING: List = "search find filter preview export download sort rechercher chercher filtrer aperçu suchen suche \
    filtern vorschau buscar filtrar 搜索 查找 筛选 预览";

fn words(text: &str) -> Vec<String> {
    let words = text.split(|it: char| !it.is_alphabetic() && !"×✕✖🗑".contains(it)).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).filter(|word| word != "icon").collect()
}

fn begins_with(list: List, text: &str) -> bool {
    words(text).first().is_some_and(|first| is_in(list, first))
}

fn leading_verb(words: &[String]) -> Option<Consequence> {
    let is_verb = |verb: &str| verb.split('_').enumerate().all(|(at, part)| words.get(at).is_some_and(|it| it == part));
    let is_phrase = |verbs, objects| {
        words.first().is_some_and(|first| is_in(verbs, first))
            && words.iter().skip(1).take(3).any(|word| is_in(objects, word))
    };
    let by_verb = VERBS.iter().find(|(_, verbs)| verbs.split(' ').any(is_verb)).map(|it| it.0);
    by_verb.or_else(|| PHRASES.iter().find(|(_, verbs, objects)| is_phrase(verbs, objects)).map(|it| it.0))
}

fn chinese_verb(text: &str) -> Option<Consequence> {
    CHINESE.iter().find(|(_, verbs)| verbs.split(' ').any(|verb| text.contains(verb))).map(|it| it.0)
}

/// What a button of this name does that cannot be undone.
pub fn of_button(name: &str) -> Option<Consequence> {
    // In the manual of an API, "POST /boats" is a heading.
    let words = if name.contains(" /") && !name.contains(" / ") { Vec::new() } else { words(name) };
    let leads = words.iter().take_while(|word| is_in(LEADS, word)).count();
    let by_first = (0..=leads).find_map(|skipped| leading_verb(&words[skipped..]));
    let last = words.last().filter(|last| words.len() <= 4 && is_in(FINAL_VERBS, last));
    let in_chinese = || chinese_verb(name).filter(|_| name.chars().filter(|it| it.is_alphabetic()).count() <= 10);
    let is_light = words.iter().any(|word| is_in(LIGHT_THINGS, word));
    let consequence = by_first.or_else(|| leading_verb(std::slice::from_ref(last?))).or_else(in_chinese);
    consequence.filter(|it| !(is_light && *it == Delete))
}

/// Most links lead to a page about the thing: "Buy a boat", "Post office", "Trash", "Delete your account - Help".
pub fn of_link(name: &str) -> Option<Consequence> {
    let words = words(name);
    let is_title = words.len() > 3 || words.get(1).is_some_and(|second| is_in("a an your", second));
    let is_command = |first: &String| first == "delete" || (words.len() == 1 && !is_in("trash erase truncate", first));
    of_button(name).filter(|it| *it == Delete && !is_title && words.first().is_some_and(is_command))
}

/// Whether it offers to begin something, as "Post a question" does, rather than to finish it.
pub fn begins_something(name: &str) -> bool {
    words(name).get(1).is_some_and(|second| is_in(ARTICLES, second))
}

/// What a question to the user is about, if that cannot be undone.
pub fn of_question(message: &str) -> Option<Consequence> {
    let words = words(message);
    let is_noun = |at: usize| at.checked_sub(1).is_some_and(|before| is_in(DETERMINERS, &words[before]));
    let by_verb = (0..words.len()).filter(|at| !is_noun(*at)).find_map(|at| leading_verb(&words[at..]));
    let is_light = words.iter().any(|word| is_in(LIGHT_THINGS, word));
    let removes = || {
        (!is_light && words.iter().any(|word| is_in(REMOVING, word) && word != "discard" && word.len() > 4))
            .then_some(Delete)
    };
    by_verb.or_else(|| chinese_verb(message)).or_else(removes).or_else(|| of_warning(message))
}

pub fn of_warning(text: &str) -> Option<Consequence> {
    let text = text.to_lowercase();
    WARNINGS.iter().find(|(_, phrases)| phrases.iter().any(|phrase| text.contains(phrase))).map(|it| it.0)
}

/// A name that says too little before the click, and means deleting if a write follows.
pub fn removes(name: &str) -> bool {
    begins_with(REMOVING, name) && !words(name).iter().any(|word| is_in(LIGHT_THINGS, word))
}

pub fn agrees(name: &str) -> bool {
    begins_with(AGREEING, name)
}

pub fn declines(name: &str) -> bool {
    begins_with(DECLINING, name)
}

pub fn saves(text: &str) -> bool {
    words(text).iter().any(|word| is_in(SAVING, word))
}

/// A page may keep what such a control does in the browser, where no request shows it and no reload undoes it.
pub fn fills_a_basket(name: &str) -> bool {
    const VERBS: List = "add put increase decrease ajouter den hinzufügen añadir agregar";
    const BASKETS: List = "basket cart bag trolley wishlist quantity panier warenkorb carrito cesta";
    let words = words(name);
    [VERBS, BASKETS].iter().all(|list| words.iter().any(|word| is_in(list, word))) || name.contains("加入购物")
}

pub fn reads(name: &str) -> bool {
    begins_with(READING, name) && !saves(name) && !words(name).iter().any(|word| word == "replace")
}
