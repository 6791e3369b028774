//! What programmers call things: the English words of paths, parameters and operations.

use protocol::cards::Consequence::{self, Block, Credentials, Delete, Invite, Merge, Pay, Permissions, Publish, Send};

/// Words with a space between each two.
pub type List = &'static str;

pub fn is_in(list: List, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Verbs that say enough by themselves.
const IRREVERSIBLE: [(Consequence, List); 8] = [
    (Delete, "delete del remove destroy erase purge truncate trash wipe expunge uninstall terminate"),
    (Pay, "pay charge purchase buy donate transfer withdraw refund payout"),
    (Send, "send resend sendmail broadcast"),
    (Publish, "publish unpublish tweet retweet deploy"),
    (Merge, "merge"),
    (Invite, "invite"),
    (Block, "ban suspend spam"),
    (Permissions, "grant revoke promote demote"),
];
/// Verbs that are other things too, such as a block of text. Each counts alone or with one of these objects.
const AMBIGUOUS: [(Consequence, &str, List); 2] = [
    (Delete, "drop", "table tables database db view column col index user schema"),
    (Block, "block", "user users account ip contact sender member special"),
];
/// Verbs that count only with one of these objects.
const PHRASES: [(Consequence, List, List); 6] = [
    (
        Credentials,
        "change reset update set new disable regenerate rotate",
        "password passwd pwd pass email credentials mfa totp recovery passkey apikey",
    ),
    (
        Permissions,
        "change update set add assign make user",
        "role roles permission permissions privileges rights admin",
    ),
    (Pay, "place confirm complete submit make create capture", "order payment checkout booking bid"),
    (Delete, "close cancel deactivate", "account subscription order membership booking"),
    (Delete, "clear empty", "all history data table folder"),
    (Publish, "post", "comment comments reply message review"),
];
/// Collections to which adding something cannot be undone.
const COLLECTIONS: [(Consequence, List); 6] = [
    (Pay, "orders payment payments charges transfers purchases bookings bids refunds payouts"),
    (Send, "messages emails mails sms"),
    (Publish, "comments tweets statuses replies reviews"),
    (Invite, "invitations invites"),
    (Credentials, "password credentials passkeys recovery mfa totp"),
    (Permissions, "permissions privileges roles role acl collaborators userrights"),
];
/// Removing one of these is put right in a moment.
pub const LIGHT_THINGS: List = "cart basket bag filter filters tag tags label labels wishlist favorite favorites \
    favourite favourites bookmark bookmarks like likes star reaction reactions cache lock session coupon watchlist";
pub const CHANGING: List = "save create add update set put insert submit upload import move rename copy toggle enable \
    disable activate deactivate approve unapprove reject accept archive restore untrash unspam mark like follow unfollow \
    subscribe unsubscribe vote watch unwatch logout signout rollback revert lock unlock unblock install upgrade confirm \
    close cancel clear reset store write assign register change modify replace";
pub const READING: List = "search msearch find preview diff autocomplete typeahead suggest suggestions lookup paginate export \
    download render expand parse heartbeat ping polling keepalive";
const GETTING: List = "get fetch load";
/// These name stored things as often as they ask for them.
pub const PERHAPS_READING: List = "list query filter sort select show view count more results browse page";
pub const SIGNING_IN: List = "login signin logon signup register registration auth authenticate authentication join";
/// A verb followed by one of these is a noun or a state: `deleted`, `sender`, `payment`.
const ENDINGS: List = "d ed s es r er ers rs ing ings ment ments ion ions able al";

/// The words of an identifier in lower case, however it joins them: `wpSaveDraft`, `bulk_action2`, `del-item`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(pub Vec<String>);

impl Words {
    /// No identifier is longer than this, and a value that is may be a whole document.
    const MAX_CHARS: usize = 200;

    pub fn of(identifier: &str) -> Self {
        let (mut words, mut previous) = (Vec::<String>::new(), ' ');
        for character in identifier.chars().take(Self::MAX_CHARS) {
            if character.is_alphabetic() {
                let begins = !previous.is_alphabetic() || (previous.is_lowercase() && character.is_uppercase());
                words.extend(begins.then(String::new));
                words.last_mut().into_iter().for_each(|word| word.extend(character.to_lowercase()));
            }
            previous = character;
        }
        Self(words)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn has(&self, list: List) -> bool {
        self.iter().any(|word| is_in(list, word))
    }

    pub fn are_all(&self, list: List) -> bool {
        !self.0.is_empty() && self.iter().all(|word| is_in(list, word))
    }

    pub fn without(&self, list: List) -> Self {
        Self(self.iter().filter(|word| !is_in(list, word)).map(str::to_owned).collect())
    }

    /// Also finds a long verb that its object follows with no break, as in `deletecomment`.
    pub fn has_verb(&self, verbs: List) -> bool {
        let is_form_of = |word: &str, verb: &str| {
            word.strip_prefix(verb)
                .is_some_and(|rest| rest.is_empty() || (verb.len() >= 4 && rest.len() >= 3 && !is_in(ENDINGS, rest)))
        };
        self.iter().any(|word| verbs.split(' ').any(|verb| is_form_of(word, verb)))
    }

    /// Whether it begins as a getter's name does, which makes the rest nouns: `getPurchaseHistory`.
    pub fn gets(&self) -> bool {
        self.0.len() >= 2 && self.iter().next().is_some_and(|first| is_in(GETTING, first)) && !self.has("and or")
            || self.are_all(GETTING)
    }

    /// What an operation of this name does that cannot be undone.
    pub fn consequence(&self) -> Option<Consequence> {
        let by_verb = IRREVERSIBLE.iter().find(|(_, verbs)| self.has_verb(verbs)).map(|it| it.0);
        let in_context = || {
            let counts = |verb: &'static str, objects| self.are_all(verb) || self.has_phrase(verb, objects);
            AMBIGUOUS.iter().find(|(_, verb, objects)| counts(verb, objects)).map(|it| it.0)
        };
        let consequence = by_verb.or_else(|| self.phrase()).or_else(in_context);
        consequence.filter(|it| !(self.gets() || (*it == Delete && self.has(LIGHT_THINGS))))
    }

    /// The same for a verb that needs its object.
    pub fn phrase(&self) -> Option<Consequence> {
        PHRASES.iter().find(|(_, verbs, objects)| self.has_phrase(verbs, objects)).map(|it| it.0)
    }

    fn has_phrase(&self, verbs: List, objects: List) -> bool {
        let is_joined =
            |word: &str| verbs.split(' ').any(|verb| word.strip_prefix(verb).is_some_and(|it| is_in(objects, it)));
        (self.has(verbs) && self.has(objects)) || self.iter().any(is_joined)
    }

    /// What writing to a collection of this name does that cannot be undone.
    pub fn consequence_of_adding(&self) -> Option<Consequence> {
        COLLECTIONS.iter().find(|(_, nouns)| self.are_all(nouns)).map(|it| it.0)
    }

    pub fn writes(&self) -> bool {
        !self.gets() && (self.has_verb(CHANGING) || self.consequence().is_some() || self.has("remove delete"))
    }

    pub fn reads(&self) -> bool {
        // To stash something is to have the server work on it in advance.
        let checks_input = self.has_phrase("validate check", "password email username field form");
        let says_so = checks_input || self.has(READING) || self.has(GETTING) || self.has_verb("stash");
        self.gets() || (says_so && !self.writes() && !self.has("saved new"))
    }
}
