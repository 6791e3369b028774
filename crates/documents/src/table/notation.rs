//! Numbers as people write them: `1,234.5`, `1.234,5`, `1 234,5`, `1'234.5`, `1,23,456.5`.
//!
//! The lists of marks are from CLDR 48 for Latin digits, as `Intl.NumberFormat` gives them.

use std::net::Ipv4Addr;

const COMMA_LANGUAGES: &str = "af ast az be bg br bs ca cs cv da de dsb el eo es et eu ff fi fo fr fy gl hr hsb hu hy \
    ia id ie is it jv ka kk kl ku ky lb ln lo lt lu lv mk nb nds nl nn no oc os pl ps pt rm rn ro ru rw sc se sg sk sl \
    sq sr su sv tg tk tr tt uk uz vi wo";
const POINT_LANGUAGES: &str = "ak am ar as bm bn bo ce ckb cy dz ee en fa fil ga gd gsw gu gv ha he hi ig ii ja ki km \
    kn ko ks kw lg mg mi ml mn mr ms mt my nd ne om or pa qu sa sd si sn so st sw ta te th ti tn to ug ur xh yi yo yue \
    zh zu";
/// These use the other mark than their language does.
const OPPOSITE_REGIONS: &str = "ar-dz ar-lb ar-ly ar-ma ar-mr ar-tn de-ch de-li es-419 es-br es-bz es-cu es-do es-gt \
    es-hn es-mx es-ni es-pa es-pe es-pr es-sv es-us it-ch kk-cn ku-iq ms-bn ms-id qu-bo sw-cd";
/// Pages with these tags use either mark: Spanish of no stated country, English where a comma is the custom, and Swiss
/// French, which has a point in prices.
const UNDECIDED: &str = "es en-150 en-at en-be en-cz en-de en-dk en-ee en-es en-fi en-fr en-ge en-hu en-id en-it en-lt \
    en-lv en-nl en-no en-pl en-pt en-ro en-se en-si en-sk en-ua en-za fr-ch";
const INDIAN_LANGUAGES: &str = "as bn dz gu hi ml mr ne or pa ta te";

#[derive(Clone, Copy, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// How a language writes numbers, as far as that is known.
#[derive(Clone, Copy, Default)]
pub struct Convention {
    pub mark: Option<DecimalMark>,
    groups_in_pairs: bool,
}

impl Convention {
    /// `tag` is a BCP 47 tag. Pages also write `de_DE`.
    pub fn of(tag: Option<&str>) -> Self {
        let tag = tag.unwrap_or_default().trim().to_ascii_lowercase();
        let mut subtags = tag.split(['-', '_']);
        let language = subtags.next().unwrap_or_default();
        // A script has four letters, and comes before the region.
        let region = subtags.find(|subtag| subtag.len() != 4).filter(|subtag| matches!(subtag.len(), 2 | 3));
        let locale = region.map_or(language.to_owned(), |region| format!("{language}-{region}"));
        let has = |list: &str, name: &str| list.split(' ').any(|entry| entry == name);
        let is_known = (has(COMMA_LANGUAGES, language) || has(POINT_LANGUAGES, language)) && !has(UNDECIDED, &locale);
        let has_comma = has(COMMA_LANGUAGES, language) != has(OPPOSITE_REGIONS, &locale);
        Self {
            mark: is_known.then_some(if has_comma { DecimalMark::Comma } else { DecimalMark::Point }),
            groups_in_pairs: region == Some("in") || has(INDIAN_LANGUAGES, language),
        }
    }
}

/// A text taken apart as a number.
pub struct Numeral<'a> {
    sign: &'static str,
    mark: DecimalMark,
    /// The digits before the decimal mark, with their separators.
    pub whole: &'a str,
    pub separator: Option<char>,
    pub fraction: Option<&'a str>,
}

impl<'a> Numeral<'a> {
    pub fn parse(text: &'a str, mark: DecimalMark, convention: Convention) -> Option<Self> {
        let (decimal, grouping) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
        let (sign, text) = text.strip_prefix(['-', '−']).map_or(("", text), |rest| ("-", rest));
        let (whole, fraction) = text.split_once(decimal).map_or((text, None), |(whole, rest)| (whole, Some(rest)));
        let separator = whole.chars().find(|character| !character.is_ascii_digit());
        let numeral = Self { sign, mark, whole, separator, fraction };
        let is_grouped = separator.is_none_or(|separator| {
            (separator == grouping || matches!(separator, '\'' | '’' | ' ' | '\u{A0}' | '\u{202F}' | '\u{2009}'))
                && numeral.has_even_groups(separator == ',' && (convention.groups_in_pairs || fraction.is_some()))
                && whole.parse::<Ipv4Addr>().is_err()
        });
        let is_valid = is_grouped && numeral.groups().chain(fraction).all(is_digits);
        (is_valid && (whole == "0" || !whole.starts_with('0'))).then_some(numeral)
    }

    pub fn groups(&self) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        let separator = self.separator;
        self.whole.split(move |character| Some(character) == separator)
    }

    pub fn is_negative(&self) -> bool {
        !self.sign.is_empty()
    }

    pub fn has_decimal_comma(&self) -> bool {
        self.fraction.is_some() && self.mark == DecimalMark::Comma
    }

    /// With a decimal point and no grouping.
    pub fn plain(&self) -> String {
        let fraction = self.fraction.into_iter().flat_map(|digits| [".", digits]);
        [self.sign].into_iter().chain(self.groups()).chain(fraction).collect()
    }

    /// Groups of three, or as in India, pairs before the last three.
    fn has_even_groups(&self, allows_pairs: bool) -> bool {
        let lengths: Vec<_> = self.groups().map(str::len).collect();
        let [first, middle @ .., 3] = &lengths[..] else { return false };
        let are_all = |size| *first <= size && middle.iter().all(|length| *length == size);
        are_all(3) || allows_pairs && are_all(2)
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
