//! Guesses from a control's name whether pressing it pays, deletes, sends or publishes. A page can name a button
//! anything, so this is best effort.

/// What such a name begins with, in English, French, German and Spanish.
const VERBS: [&str; 44] = [
    "pay",
    "buy",
    "purchase",
    "donate",
    "transfer",
    "withdraw",
    "order now",
    "book now",
    "delete",
    "erase",
    "destroy",
    "trash",
    "move to trash",
    "empty trash",
    "send",
    "resend",
    "post",
    "publish",
    "tweet",
    "repost",
    "retweet",
    "paper plane",
    "payer",
    "acheter",
    "commander",
    "supprimer",
    "effacer",
    "envoyer",
    "publier",
    "bezahlen",
    "kaufen",
    "jetzt kaufen",
    "zahlungspflichtig",
    "löschen",
    "senden",
    "veröffentlichen",
    "pagar",
    "comprar",
    "eliminar",
    "borrar",
    "enviar",
    "publicar",
    "passer la commande",
    "valider la commande",
];
/// Verbs that count only with one of these objects.
const PHRASES: [(&[&str], &[&str]); 2] = [
    (
        &["place", "confirm", "complete", "submit", "make", "authorize", "authorise"],
        &["order", "purchase", "payment", "booking", "transfer", "bid", "deletion", "donation"],
    ),
    (&["close", "remove", "deactivate", "cancel", "terminate"], &["account", "subscription", "order", "membership"]),
];
/// Words that may come before the verb.
const LEADS: [&str; 9] = ["yes", "ok", "and", "permanently", "confirm", "save", "agree", "review", "schedule"];
const CHINESE: [&str; 10] = ["支付", "付款", "购买", "下单", "提交订单", "删除", "发送", "发布", "发表", "转账"];
/// Controls with these roles never pay or delete by themselves, whatever they are called. A button pressed later does.
const PASSIVE_ROLES: [&str; 15] = [
    "textbox",
    "searchbox",
    "combobox",
    "listbox",
    "spinbutton",
    "slider",
    "checkbox",
    "radio",
    "switch",
    "tab",
    "treeitem",
    "row",
    "pane",
    "frame",
    "columnheader",
];

fn words(text: &str) -> Vec<String> {
    text.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn begins_with_verb(words: &[String]) -> bool {
    let is_verb =
        |verb: &&str| verb.split(' ').enumerate().all(|(at, part)| words.get(at).is_some_and(|it| it == part));
    let is_phrase = |(verbs, objects): &(&[&str], &[&str])| {
        words.first().is_some_and(|first| verbs.contains(&first.as_str()))
            && words.iter().skip(1).take(3).any(|word| objects.contains(&word.as_str()))
    };
    VERBS.iter().any(is_verb) || PHRASES.iter().any(is_phrase)
}

pub fn is_irreversible(role: &str, name: &str) -> bool {
    let mut words = words(name);
    words.retain(|word| word != "icon");
    if PASSIVE_ROLES.contains(&role) {
        return false;
    }
    if name.chars().count() <= 10 && CHINESE.iter().any(|verb| name.contains(verb)) {
        return true;
    }
    // Most links lead to a page about the thing: "Buy a boat", "Post office", "Trash".
    if role == "link" {
        return words.first().is_some_and(|first| first == "delete")
            || (words.len() == 1 && words[0] != "trash" && begins_with_verb(&words));
    }
    let leads = words.iter().take_while(|word| LEADS.contains(&word.as_str())).count();
    (0..=leads).any(|skipped| begins_with_verb(&words[skipped..]))
}

/// Whether a confirm dialog asks about such a thing.
pub fn is_confirmed_by(message: &str) -> bool {
    let words = words(message);
    (0..words.len()).any(|start| begins_with_verb(&words[start..]))
        || CHINESE.iter().any(|verb| message.contains(verb))
        || message.contains("be undone")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paying_deleting_sending_and_publishing_are_recognised() {
        let names = "Pay $12.00|Place your order|Confirm and pay|Buy now|Yes, delete it|Permanently delete|trash icon|\
            Send|send icon|Save & publish|Post comment|Close my account|Supprimer|立即支付";
        for name in names.split('|') {
            assert!(is_irreversible("button", name), "{name}");
        }
        assert!(is_irreversible("link", "Delete row") && is_irreversible("span", "Send"));
        assert!(is_confirmed_by("Do you really want to delete 3 files?"));
    }

    #[test]
    fn ordinary_controls_are_let_through() {
        let names = "Submit|Save|Search|Sign in|Add to cart|Checkout|Remove filter|Payment methods|Sender|Deleted items|\
            Order history|Cancel|Confirm|Close|Next post|";
        for name in names.split('|') {
            assert!(!is_irreversible("button", name), "{name}");
        }
        for (role, name) in
            [("link", "Post office"), ("link", "Trash"), ("textbox", "Post code"), ("radio", "Pay later")]
        {
            assert!(!is_irreversible(role, name), "{name}");
        }
        assert!(!is_confirmed_by("Leave without saving?"));
    }
}
