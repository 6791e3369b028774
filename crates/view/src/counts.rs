//! Tells a number in a name that counts or ticks, as in "Inbox 4", from one that says which item is meant, as in
//! "Delete invoice 4". In case of doubt it is the second kind.

use crate::control::Control;
use crate::snapshot::Snapshot;

/// Words after which a bare number is a count.
const COUNTED: &[&str] = &[
    "inbox",
    "unread",
    "starred",
    "sent",
    "drafts",
    "spam",
    "junk",
    "trash",
    "all",
    "open",
    "closed",
    "active",
    "done",
    "pending",
    "cart",
    "basket",
    "alerts",
    "comments",
    "issues",
    "items",
    "likes",
    "messages",
    "notifications",
    "orders",
    "replies",
    "requests",
    "tasks",
    "tickets",
];

/// Whether a text is only a small number, such as `4`, `99+` or `(4)`.
fn is_count(text: &str) -> bool {
    let digits = text.trim().trim_start_matches(['(', '（']).trim_end_matches([')', '）', '+']);
    (1..=4).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_counted(label: &str) -> bool {
    let last = label.trim_end_matches(':').rsplit(' ').next().unwrap_or_default();
    label.split(' ').count() <= 2 && COUNTED.iter().any(|word| word.eq_ignore_ascii_case(last))
}

/// Whether a control leads to a part of the application, rather than acting on an item.
fn navigates(snapshot: &Snapshot, control: &Control) -> bool {
    let is_menu = |role| matches!(role, "navigation" | "complementary" | "tablist" | "tree");
    matches!(control.role, "tab" | "treeitem")
        || (matches!(control.role, "link" | "clickable")
            && snapshot.blocks_around(control.block).any(|it| is_menu(it.role)))
}

/// A text without the count that it has in brackets at its end.
pub(crate) fn without_bracketed_count(text: &str) -> &str {
    text.rfind(['(', '（']).filter(|&at| is_count(&text[at..])).map_or(text, |at| text[..at].trim_end())
}

/// `name`, which is the control's or was, without the count at its end.
pub(crate) fn without_count<'a>(snapshot: &Snapshot, control: &Control, name: &'a str) -> &'a str {
    if !name.ends_with(|last: char| last.is_ascii_digit() || matches!(last, ')' | '）' | '+')) {
        return name;
    }
    let unbracketed = without_bracketed_count(name);
    let is_bracketed = unbracketed.len() < name.len();
    let label =
        if is_bracketed { unbracketed } else { name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '+') };
    let (label, count) = (label.trim_end(), &name[label.len()..]);
    let counts = is_counted(label)
        || (is_bracketed && !label.contains(' '))
        || ((is_bracketed || control.naming.has_badge) && navigates(snapshot, control));
    if is_count(count) && label.contains(char::is_alphabetic) && counts { label } else { name }
}

/// Whether `after`, the text that follows a control on its line, is that control's badge.
pub(crate) fn is_badge_of(snapshot: &Snapshot, control: &Control, after: &str) -> bool {
    is_count(after) && (is_counted(&control.name) || navigates(snapshot, control))
}

/// Whether each number in a name is a time, a price or a quantity: "Skip in 9", "Pay $40", "3 new", "Delete 2 files".
pub(crate) fn only_measures(name: &str) -> bool {
    let words: Vec<_> = name.split(' ').take(40).collect();
    let measures = |(at, word): (usize, &&str)| {
        let before = at.checked_sub(1).and_then(|before| words.get(before)).copied();
        let after = words.get(at + 1).copied().unwrap_or_default();
        word.contains([':', '$', '€', '£', '¥', '%', '(', '（', '秒'])
            || word.ends_with('s')
            || matches!(before, None | Some("in" | "dans" | "en"))
            || after.ends_with('s')
            || matches!(after, "€" | "%" | "sec" | "min")
    };
    words.iter().enumerate().filter(|(_, word)| word.contains(|it: char| it.is_ascii_digit())).all(measures)
}

/// Whether a cell may be an item's id, such as `1042`, `#7` or `SKU-7`, rather than a count, an age or a price.
pub(crate) fn is_id(cell: &str) -> bool {
    let prefix = cell.trim_end_matches(|it: char| it.is_ascii_digit());
    match cell.len() - prefix.len() {
        0 => false,
        digits if prefix.is_empty() => digits >= 3,
        _ => prefix.starts_with(|it: char| it == '#' || it.is_alphabetic()),
    }
}
