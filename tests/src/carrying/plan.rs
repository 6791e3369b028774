//! The rows of a trial, and what goes wrong on the way. A seed decides both.

use std::time::Duration;

/// A step takes about this long, so a trouble may come at any point of it.
const MAX_DELAY_MS: usize = 600;
/// Of so many rows, one is invalid.
const ROWS_FOR_AN_INVALID_ONE: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub rows: usize,
    pub kills: usize,
    pub expiries: usize,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    NotInCatalogue,
    RefusedByBrowser,
    RefusedByServer,
}

pub struct Row {
    pub sku: String,
    pub price: String,
    pub quantity: String,
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TroubleKind {
    Expiry,
    KillThenContinue,
    KillThenGiveFileAgain,
}

/// It comes `delay` after the run has reached this step of this row.
#[derive(Clone, Copy, Debug)]
pub struct Trouble {
    pub kind: TroubleKind,
    /// From 1.
    pub row: u32,
    pub step: u32,
    pub delay: Duration,
}

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit.max(1) as u64) as usize
    }

    /// One number from each of `count` equal stretches below `limit`.
    fn spread(&mut self, count: usize, limit: usize) -> Vec<usize> {
        (0..count).map(|stretch| stretch * limit / count + self.below(limit / count)).collect()
    }
}

impl Trial {
    pub(super) fn table(&self) -> Vec<Row> {
        let mut dice = Dice(self.seed);
        let row = |index| Row {
            sku: format!("P-{}", 1001 + index),
            price: format!("{}.{:02}", 1 + dice.below(900), dice.below(100)),
            quantity: (1 + dice.below(50)).to_string(),
            flaw: None,
        };
        let mut rows: Vec<_> = (0..self.rows).map(row).collect();
        let flaws = [Flaw::RefusedByServer, Flaw::NotInCatalogue, Flaw::RefusedByBrowser];
        let places = dice.spread((self.rows / ROWS_FOR_AN_INVALID_ONE).max(flaws.len()), self.rows);
        for (at, flaw) in places.into_iter().zip(flaws.into_iter().cycle()) {
            rows[at].flaw = Some(flaw);
            match flaw {
                Flaw::NotInCatalogue => {}
                Flaw::RefusedByBrowser => rows[at].quantity = "-3".into(),
                Flaw::RefusedByServer => rows[at].quantity = "75".into(),
            }
        }
        rows
    }

    /// In their order, for a workflow of so many steps. Every other one is aimed at the last, which saves the order.
    pub(super) fn troubles(&self, steps: usize) -> Vec<Trouble> {
        use TroubleKind::{Expiry, KillThenContinue, KillThenGiveFileAgain};
        let (mut dice, mut all) = (Dice(!self.seed), Vec::new());
        let kills = [KillThenContinue, KillThenGiveFileAgain, KillThenGiveFileAgain, KillThenContinue];
        for (count, kinds) in [(self.kills, kills), (self.expiries, [Expiry; 4])] {
            // The last two rows have none, so that the run is not over before a trouble has come.
            for (index, row) in dice.spread(count, self.rows.saturating_sub(2)).into_iter().enumerate() {
                // An expiry just after the save rightly leaves its row unknown, which one kill leaves no room for.
                let is_aimed = index % 2 == 0 && (kinds[0] != Expiry || self.kills > 1);
                let step = if is_aimed { steps - 1 } else { dice.below(steps) };
                let delay = Duration::from_millis(dice.below(MAX_DELAY_MS) as u64);
                all.push(Trouble { kind: kinds[index % kinds.len()], row: row as u32 + 1, step: step as u32, delay });
            }
        }
        all.sort_by_key(|it| (it.row, it.step));
        all
    }
}
