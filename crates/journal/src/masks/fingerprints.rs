//! Recognises values in a text without keeping them, so that they can be stored and still be masked after a restart.
//!
//! A fingerprint has a quick hash, which rolls along the text, and a SHA-256 digest, which is computed only where the
//! quick one fits. Both are salted. A search passes over the text once for each length of value, and long values are
//! kept in pieces, so its cost does not grow with how many there are.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const PIECE_BYTES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprints {
    salt: String,
    /// The digests, by their value's length in bytes and then by its quick hash.
    prints: BTreeMap<usize, BTreeMap<u32, BTreeSet<u64>>>,
}

impl Fingerprints {
    pub fn salted(salt: &str) -> Self {
        Self { salt: salt.to_owned(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.prints.is_empty()
    }

    /// Returns whether the value was new.
    pub fn add(&mut self, value: &str) -> bool {
        let (base, mut is_new) = (self.base(), false);
        for piece in pieces(value) {
            let (quick, digest) = (quick_hash(rolled(piece.as_bytes(), base)), self.digest(piece));
            is_new |= self.prints.entry(piece.len()).or_default().entry(quick).or_default().insert(digest);
        }
        is_new
    }

    /// Where the values, or the pieces of long ones, are. The places may overlap.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let (bytes, mut found) = (text.as_bytes(), Vec::new());
        let base = if self.is_empty() { 0 } else { self.base() };
        for (&length, prints) in self.prints.range(..=bytes.len()) {
            let (mut rolling, weight) = (rolled(&bytes[..length], base), base.wrapping_pow(length as u32));
            for start in 0..=bytes.len() - length {
                let end = start + length;
                if let Some(digests) = prints.get(&quick_hash(rolling))
                    && text.get(start..end).is_some_and(|piece| digests.contains(&self.digest(piece)))
                {
                    found.push(start..end);
                }
                if let Some(&next) = bytes.get(end) {
                    let leaving = weight.wrapping_mul(bytes[start].into());
                    rolling = rolling.wrapping_mul(base).wrapping_add(next.into()).wrapping_sub(leaving);
                }
            }
        }
        found
    }

    fn base(&self) -> u64 {
        self.digest("") | 1
    }

    /// 48 bits of it, which JSON holds exactly in any reader.
    fn digest(&self, piece: &str) -> u64 {
        let whole = Sha256::new().chain_update(&self.salt).chain_update([0]).chain_update(piece).finalize();
        whole.iter().take(6).fold(0, |digest, byte| digest << 8 | u64::from(*byte))
    }
}

/// They cover the value, and the last overlaps the one before, so that none is short enough to occur by chance.
fn pieces(value: &str) -> impl Iterator<Item = &str> {
    let last = value.ceil_char_boundary(value.len().saturating_sub(PIECE_BYTES));
    let end_of = |start: usize| value.floor_char_boundary(start + PIECE_BYTES);
    let starts = std::iter::successors(Some(0), move |start| (*start < last).then(|| end_of(*start).min(last)));
    starts.map(move |start| &value[start..end_of(start)]).filter(|piece| !piece.is_empty())
}

fn rolled(bytes: &[u8], base: u64) -> u64 {
    bytes.iter().fold(0, |hash: u64, byte| hash.wrapping_mul(base).wrapping_add((*byte).into()))
}

/// The rolling hash is linear, and could be solved for its value. So it is mixed, and only 24 bits are kept.
fn quick_hash(rolling: u64) -> u32 {
    ((rolling ^ rolling >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as u32
}
