//! What a file lacks, from what each of its parts did, and the words for that on its card.

use protocol::tables::Gap;
use transfers::held_rows::HeldTable;
use words::t;

/// A page that another with the same columns follows lacks no further pages, and that one no earlier ones.
pub fn of_file(parts: &[HeldTable]) -> Vec<Gap> {
    let (mut gaps, mut shortened) = (Vec::new(), 0);
    for pages in parts.chunk_by(|a, b| a.table.header == b.table.header) {
        let rows: usize = pages.iter().map(|page| page.table.rows.len()).sum();
        for (at, page) in pages.iter().enumerate() {
            for gap in &page.gaps {
                match gap {
                    Gap::EarlierPages if at > 0 => {}
                    Gap::MorePages | Gap::PageNotRead { .. } | Gap::TooLong
                        if pages.get(at + 1).is_some_and(continues) => {}
                    Gap::MorePages if at + 1 < pages.len() => {}
                    Gap::Stated { total } if *total <= rows => {}
                    Gap::Shortened { cells } => shortened += cells,
                    gap => gaps.push(gap.clone()),
                }
            }
        }
    }
    gaps.extend((shortened > 0).then_some(Gap::Shortened { cells: shortened }));
    gaps.sort();
    gaps.dedup_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b));
    gaps
}

fn continues(page: &HeldTable) -> bool {
    page.gaps.contains(&Gap::EarlierPages)
}

/// For the user. Empty if there are no gaps.
pub fn caveat(gaps: &[Gap], rows: usize) -> String {
    let reason = |gap: &Gap| match *gap {
        Gap::Stated { total } => t!("partial-stated", rows = rows, total = total),
        Gap::EarlierPages => t!("partial-earlier-pages"),
        Gap::MorePages => t!("partial-more-pages"),
        Gap::PageNotRead { page, .. } => t!("partial-page-not-read", page = page),
        Gap::NotDrawn => t!("partial-not-drawn"),
        Gap::InBackground => t!("partial-in-background"),
        Gap::Reordered => t!("partial-reordered"),
        Gap::TooLong => t!("partial-too-long"),
        Gap::Shortened { cells } => t!("partial-shortened", cells = cells),
    };
    let reasons: Vec<_> = gaps.iter().map(reason).collect();
    if reasons.is_empty() { String::new() } else { t!("partial", reasons = reasons.join(" ")) }
}
