//! Compaction from end to end, on pages that a browser has laid out.

use protocol::model::Tier;
use tests::prelude::*;
use tests::scenarios::book::read_the_book;

async fn eight_steps_fit_in_4k(t: &mut Test) -> Result<()> {
    read_the_book(t, 4096, Tier::Compact, 8).await
}

in_both!(eight_steps_fit_in_4k);
