//! The controls near a listing that lead to its other rows: Next, page numbers and "Load more".

use super::cell;
use super::scan::{self, has_class_with};
use super::words_around::{WordsAround, is_in_pager};
use crate::tree::Node;
use crate::{name, role};
use protocol::capture::{Attribute, Flags};
use protocol::ids::NodeId;

/// Whole names, in lower case and without arrows and numbers, with bars between.
const NEXT: &str = "next|older|older posts|older entries|next results|suivant|suivante|suivants|suivantes|weiter|nächste|\
    vor|vorwärts|siguiente|siguientes|próximo|próxima|seguinte|successivo|successiva|avanti|volgende|następna|nästa|\
    далее|следующая|вперёд|вперед|次へ|次|다음";
/// These say "page", and so may begin a longer name.
const NEXT_PAGE: &str = "next page|go to next page|go to the next page|page suivante|aller à la page suivante|\
    nächste seite|zur nächsten seite|página siguiente|próxima página|pagina successiva|volgende pagina|\
    следующая страница|下一页|下一頁|下页|后页|次のページ|다음 페이지";
const PREVIOUS: &str = "previous|prev|newer|newer posts|previous page|prev page|go to previous page|précédent|précédente|\
    page précédente|vorherige|vorherige seite|anterior|página anterior|precedente|vorige|上一页|上一頁|前へ|이전";
const MORE: &str = "more|show more|view more|see more|more results|show more results|show more products|show more rows|\
    show more items|voir plus|afficher plus|plus de résultats|mehr anzeigen|weitere anzeigen|weitere ergebnisse|\
    ver más|mostrar más|ver mais|mostra altri|查看更多|显示更多|もっと見る|더 보기|показать ещё|показать еще";
/// These may begin a longer name.
const LOAD_MORE: &str = "load more|charger plus|mehr laden|weitere laden|cargar más|carregar mais|carica altri|\
    meer laden|加载更多";
/// `»` comes last, as it leads to the last page where there is also a `›`.
const ARROWS: [&str; 8] = ["›", ">", "→", "❯", "⟩", "▶", "»", ">>"];
/// How many of those come before `»`.
const SINGLE_ARROWS: usize = 6;
/// In a class, a label or an address, these mark numbers to choose among.
const CHOICES: &str = "rate|rating|ratings|star|stars|vote|score|nps|likert|quantity";

#[derive(Clone, Debug, Default)]
pub struct Pager {
    /// What may lead to the following rows, likeliest first. Any that is disabled is left out.
    pub onward: Vec<PagerControl>,
    /// What may lead to earlier rows.
    pub back: Option<PagerControl>,
    /// The number of the page that it shows as the present one.
    pub page: Option<usize>,
    /// The numbered controls, if none is shown as the present page.
    pub numbers: Vec<(usize, PagerControl)>,
    /// It has a Next that is disabled, or the present page is its highest.
    pub is_at_end: bool,
    /// Something below the rows looks as if it loads more once it is in view.
    pub has_loader: bool,
    /// That says "Loading" or the like.
    pub says_loading: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PagerControl {
    pub node: NodeId,
    pub role: &'static str,
    pub name: String,
    /// Empty unless it is a link.
    pub address: String,
    /// Its name or the markup around it says that it turns pages, which "Next" alone does not.
    pub is_for_pages: bool,
    /// The markup around it says that it is a wizard's or a carousel's.
    pub is_for_steps: bool,
    /// It is a number that may as well be a rating or a size: its markup says so, or nothing says that it is a page's.
    pub may_be_a_choice: bool,
}

fn is_control(node: Node) -> bool {
    node.id().is_some() && (matches!(role::of(node), "link" | "button") || node.has(Flags::CLICKABLE))
}

/// It and the elements that only wrap it.
fn with_wrappers(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let wraps = move |it: &Node| {
        it.text_bytes() == node.text_bytes() && it.children().filter(|it| it.text().is_none()).count() < 2
    };
    std::iter::once(node).chain(scan::self_and_ancestors(node).skip(1).take(2).take_while(wraps))
}

fn is_disabled(node: Node) -> bool {
    with_wrappers(node).any(|it| {
        it.has(Flags::DISABLED) || it.is(Attribute::AriaDisabled, "true") || has_class_with(it, &["disabled"])
    })
}

fn is_marked_as_current(node: Node) -> bool {
    let says_so = |class: &str| {
        let mut words = class.split(['-', '_']);
        class == "this-page" || words.any(|word| matches!(word, "active" | "current" | "selected"))
    };
    with_wrappers(node).any(|it| {
        it.non_blank(Attribute::AriaCurrent).is_some_and(|value| value != "false") || scan::classes(it).any(says_so)
    })
}

/// Its words, in lower case.
fn words_of(name: &str) -> String {
    let words = name.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

fn is_among(names: &str, words: &str) -> bool {
    names.split('|').any(|name| name == words)
}

fn begins_with_one_of(names: &str, words: &str) -> bool {
    names.split('|').any(|name| words.starts_with(name))
}

/// Whether its markup says that a numbered control gives a rating or the like.
/// Whether a control of this name may lead to more of a listing's rows.
pub(crate) fn speaks_of_further_rows(name: &str) -> bool {
    let words = words_of(name);
    ARROWS.contains(&name.trim())
        || [NEXT, MORE].iter().any(|names| is_among(names, &words))
        || [NEXT_PAGE, LOAD_MORE].iter().any(|names| begins_with_one_of(names, &words))
}

fn is_a_choice(control: Node) -> bool {
    let names_one = |text: &str| words_of(text).split(' ').any(|word| is_among(CHOICES, word));
    // A pager's link may repeat the list's own filter, such as `sort=rating`, but not with its number as the value.
    let (address, number) = (control.attribute(Attribute::Address).unwrap_or_default(), name::visible_text(control));
    let before_number = address.strip_suffix(&number).unwrap_or_default().trim_end_matches(['=', '/']);
    let is_marked = |it: Node| {
        // Angular marks what it repeats with `ng-star-inserted`.
        scan::classes(it)
            .filter(|class| !class.starts_with("ng-"))
            .chain(it.attribute(Attribute::AriaLabel))
            .any(names_one)
    };
    !is_in_pager(control)
        && (scan::self_and_ancestors(control).take(3).any(is_marked)
            || before_number.rsplit(['?', '&', '/']).next().is_some_and(names_one))
}

impl PagerControl {
    fn of(node: Node, is_for_pages: bool) -> Self {
        let for_steps = ["wizard", "stepper", "carousel", "swiper", "slick", "datepicker", "calendar"];
        Self {
            node: node.id().unwrap_or_default(),
            role: Some(role::of(node)).filter(|role| !role.is_empty()).unwrap_or("clickable"),
            name: name::of(node, true),
            address: node.attribute(Attribute::Address).unwrap_or_default().to_owned(),
            is_for_pages: is_for_pages || is_in_pager(node),
            is_for_steps: scan::self_and_ancestors(node).take(6).any(|it| has_class_with(it, &for_steps)),
            may_be_a_choice: false,
        }
    }
}

/// How a control says that it leads on, surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Onward {
    NextPage,
    Next,
    Number,
    LoadMore,
    Arrow(usize),
    More,
}

fn onward_by(node: Node) -> Option<Onward> {
    let (name, shown) = (name::of(node, true), name::visible_text(node));
    let words = words_of(&name);
    let is_related = node.attribute(Attribute::Rel).is_some_and(|rel| rel.split(' ').any(|it| it == "next"));
    let has_next_class = || node.subtree().take(4).chain(with_wrappers(node)).any(|it| has_class_with(it, &["next"]));
    // "Show more" within a text, and a menu called "More", say that they unfold something.
    let unfolds = node.attribute(Attribute::AriaExpanded).is_some() || node.tag() == "summary";
    Some(match () {
        () if begins_with_one_of(NEXT_PAGE, &words) => Onward::NextPage,
        () if is_related || is_among(NEXT, &words) || is_among(NEXT, &words_of(&shown)) => Onward::Next,
        () if begins_with_one_of(LOAD_MORE, &words) => Onward::LoadMore,
        () if is_among(MORE, &words) && !unfolds && (words != "more" || role::of(node) == "link") => Onward::More,
        // In a pager, the class tells whatever the language. Elsewhere it may be on "Place order".
        () if (words.is_empty() || is_in_pager(node)) && !name.contains(char::is_numeric) && has_next_class() => {
            Onward::Arrow(0)
        }
        () if words.is_empty() => Onward::Arrow(1 + ARROWS.iter().position(|arrow| *arrow == shown)?),
        () => return None,
    })
}

/// Whether a control leads on from the highest number shown, as in a pager that shows its numbers five at a time.
fn leads_past(page: usize, by: Onward, control: &PagerControl) -> bool {
    let after_host = control.address.splitn(4, '/').last().unwrap_or_default();
    let names = |page: usize| after_host.split(|it: char| !it.is_ascii_digit()).any(|it| it.parse() == Ok(page));
    match by {
        Onward::NextPage | Onward::Next => true,
        Onward::Arrow(_) if control.is_for_steps => false,
        Onward::Arrow(_) if names(page.saturating_add(1)) => true,
        // On the last page, an arrow may stay enabled and lead to that page or nowhere.
        Onward::Arrow(rank) => {
            rank <= SINGLE_ARROWS && control.is_for_pages && !names(page) && !control.address.ends_with('#')
        }
        _ => false,
    }
}

impl Pager {
    pub(super) fn in_words(words: &WordsAround) -> Self {
        let (mut pager, mut onward, mut disabled) = (Self::default(), Vec::new(), Vec::new());
        for &node in words.nodes.iter().filter(|node| is_control(**node) && node.text_bytes() < 100) {
            let is_previous =
                || is_among(PREVIOUS, &words_of(&name::of(node, true))) || node.is(Attribute::Rel, "prev");
            match onward_by(node) {
                Some(by) => {
                    let control = PagerControl::of(node, matches!(by, Onward::NextPage | Onward::LoadMore));
                    if is_disabled(node) { disabled.push(control) } else { onward.push((by, control)) }
                }
                None if is_previous() && !is_disabled(node) => pager.back = Some(PagerControl::of(node, false)),
                None => {}
            }
        }
        // A disabled Next that is a carousel's, or outside a pager that leads on, says nothing of the rows.
        let leads_on = onward.iter().any(|(_, it)| it.is_for_pages);
        pager.is_at_end = disabled.iter().any(|it| it.is_for_pages || !(it.is_for_steps || leads_on));
        onward.retain(|_| !pager.is_at_end);
        let below = || words.after().iter().take(20);
        pager.says_loading = below().any(|node| node.text().is_some_and(cell::says_loading));
        pager.has_loader = pager.says_loading
            || below().any(|node| has_class_with(*node, &["sentinel", "loader", "loading", "spinner", "infinite"]));
        pager.read_numbers(words, &mut onward);
        onward.sort_by_key(|(by, _)| *by);
        let is_numbered = pager.page.is_some();
        pager.onward = onward
            .into_iter()
            .map(|(_, it)| PagerControl { is_for_pages: it.is_for_pages || is_numbered, ..it })
            .collect();
        pager
    }

    /// Finds the present page: a number among numbered controls that is marked, or else is no control.
    fn read_numbers(&mut self, words: &WordsAround, onward: &mut Vec<(Onward, PagerControl)>) {
        let numbers: Vec<_> = words
            .tokens
            .iter()
            .map(|token| {
                let control = scan::self_and_ancestors(token.node).skip(1).take(3).find(|it| is_control(*it));
                // A footnote's link is `[1]`.
                let is_bare = control
                    .is_none_or(|it| !name::visible_text(it).contains(|it: char| it.is_alphabetic() || it == '['));
                let holder = control
                    .or(token.node.parent())
                    .filter(|it| control.is_some() || it.text_bytes() == token.node.text_bytes());
                let is_marked =
                    holder.is_some_and(|it| is_marked_as_current(it) || (control.is_some() && is_disabled(it)));
                let number = token.number().filter(|_| is_bare);
                number.map(|number| (number, control.filter(|_| !is_marked), is_marked))
            })
            .collect();
        let control_for = |at: Option<usize>, wanted: Option<usize>| match numbers.get(at?)? {
            Some((number, control, _)) if Some(*number) == wanted => *control,
            _ => None,
        };
        let present = numbers.iter().enumerate().filter_map(|(at, number)| {
            let (number, None, is_marked) = (*number)? else { return None };
            let (before, after) = (
                control_for(at.checked_sub(1), number.checked_sub(1)),
                control_for(Some(at + 1), number.checked_add(1)),
            );
            (before.is_some() || after.is_some()).then_some((is_marked, number, before, after))
        });
        match present.min_by_key(|(is_marked, ..)| !is_marked) {
            Some((_, number, before, after)) => {
                let is_named_pager = !onward.is_empty() || self.back.is_some();
                let following = after.map(|it| {
                    let control = PagerControl::of(it, true);
                    let is_link = control.address.starts_with("http") && !control.address.ends_with('#');
                    let says_page = control.name.to_lowercase().contains("pag");
                    PagerControl {
                        may_be_a_choice: is_a_choice(it)
                            || !(is_named_pager || is_link || says_page || is_in_pager(it)),
                        ..control
                    }
                });
                self.page = Some(number);
                self.back = before.map(|it| PagerControl::of(it, true));
                self.is_at_end = after.is_none();
                onward.retain(|(by, control)| after.is_some() || leads_past(number, *by, control));
                onward.extend(following.map(|it| (Onward::Number, it)));
            }
            None => {
                let numbered = numbers.iter().flatten().filter_map(|(number, control, _)| Some((*number, (*control)?)));
                let control_of = |it| PagerControl { may_be_a_choice: is_a_choice(it), ..PagerControl::of(it, false) };
                self.numbers = numbered.map(|(number, control)| (number, control_of(control))).collect();
            }
        }
    }

    /// Whether a table's row holds the table's pager.
    pub(super) fn is_within(row: Node) -> bool {
        let turns_pages = |it: Node| onward_by(it).is_some() || name::visible_text(it).parse::<u32>().is_ok();
        row.descendants().take(200).any(|it| is_control(it) && turns_pages(it))
    }
}
