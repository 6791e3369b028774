//! Lists of pages, as in a print dialog.

use crate::error::{Error, Result};
use std::collections::BTreeSet;

/// The pages in `list`, each from 1 to `count`. A range may end after the last page, but not start there. An empty list
/// means all pages.
pub fn parse(list: &str, count: u32) -> Result<BTreeSet<u32>> {
    if list.trim().is_empty() || list.trim().eq_ignore_ascii_case("all") {
        return Ok((1..=count).collect());
    }
    let bad = || Error::BadPages(list.into());
    let number = |text: &str, default| match text.trim() {
        "" => Ok(default),
        digits => digits.parse::<u32>().map_err(|_| bad()),
    };
    let mut pages = BTreeSet::new();
    for part in list.split([',', ';']).filter(|part| !part.trim().is_empty()) {
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        let (first, last) = (number(first, 1)?, number(last, u32::MAX)?);
        if last < first {
            return Err(bad());
        }
        if !(1..=count).contains(&first) {
            return Err(Error::NoSuchPage { page: first, count });
        }
        pages.extend(first..=last.min(count));
    }
    if pages.is_empty() { Err(bad()) } else { Ok(pages) }
}
