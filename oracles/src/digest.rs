//! Constant-size summaries of record sequences.
//!
//! Digests of neighbouring reads concatenate, so a plan is judged without storing a record, and a
//! range that many plans share is read once. Snapshots store digests: the arithmetic is frozen.

use crate::{Anomaly, Key};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const ORDER_BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const KEY_BASE: u64 = 0xc2b2_ae3d_27d4_eb4f;

/// Which differences count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub order: bool,
    pub byte_keys: bool,
    pub positions: bool,
}

impl Rules {
    pub const STRICT: Rules = Rules { order: true, byte_keys: true, positions: true };
}

/// One record's fingerprint. Its keys are zero where it has no key of that sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    pub value: u64,
    pub byte_key: u64,
    pub position: u64,
}

impl Fingerprint {
    #[inline(always)]
    pub fn of(key: Key, value: &[u8]) -> Self {
        let value = xxh3_64(value);
        let (byte_key, position) = match key {
            Key::None => (0, 0),
            Key::Bytes([]) => (0, 0),
            Key::Bytes(key) => (xxh3_64_with_seed(key, value), 0),
            Key::Position(position) => {
                let product = u128::from(value ^ position as u64) * u128::from(KEY_BASE);
                (0, product as u64 ^ (product >> 64) as u64)
            }
        };
        Self { value, byte_key, position }
    }

    /// The record's identity when only the keys that `rules` name count.
    pub fn identity(self, rules: Rules) -> u64 {
        let counted = |counts: bool, key: u64| if counts { key } else { 0 };
        self.value ^ counted(rules.byte_keys, self.byte_key) ^ counted(rules.positions, self.position)
    }
}

/// A hash of a sequence that concatenates, and a hash of the same items as a multiset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Lane {
    multiset: u64,
    sequence: u64,
}

impl Lane {
    #[inline]
    fn append(&mut self, next: Lane, shift: u64) {
        self.multiset = self.multiset.wrapping_add(next.multiset);
        self.sequence = self.sequence.wrapping_mul(shift).wrapping_add(next.sequence);
    }
}

/// A summary of a sequence of records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest {
    pub count: u64,
    /// `ORDER_BASE` to the power of `count`.
    shift: u64,
    /// Values, byte keys and positions.
    lanes: [Lane; 3],
}

impl Default for Digest {
    fn default() -> Self {
        Self { count: 0, shift: 1, lanes: Default::default() }
    }
}

impl Digest {
    #[inline]
    pub fn push(&mut self, print: Fingerprint) {
        let lanes = [print.value, print.byte_key, print.position].map(|hash| Lane { multiset: hash, sequence: hash });
        self.append(&Digest { count: 1, shift: ORDER_BASE, lanes });
    }

    #[inline]
    pub fn append(&mut self, next: &Digest) {
        self.count += next.count;
        self.shift = self.shift.wrapping_mul(next.shift);
        for (lane, next_lane) in self.lanes.iter_mut().zip(next.lanes) {
            lane.append(next_lane, next.shift);
        }
    }

    /// How these records differ from `truth`, as far as digests can tell. [`crate::diff`] is
    /// exact about the kind; the two always agree on whether there is a difference.
    pub fn against(&self, truth: &Digest, rules: Rules) -> Option<Anomaly> {
        let counted = [true, rules.byte_keys, rules.positions];
        let differs =
            |lane: usize, part: fn(&Lane) -> u64| counted[lane] && part(&self.lanes[lane]) != part(&truth.lanes[lane]);
        if self.count != truth.count {
            Some(if self.count < truth.count { Anomaly::Lost } else { Anomaly::Duplicated })
        } else if differs(0, |lane| lane.multiset) {
            Some(Anomaly::Altered)
        } else if (1..3).any(|lane| differs(lane, |lane| lane.multiset)) {
            Some(Anomaly::WrongKey)
        } else if rules.order && (0..3).any(|lane| differs(lane, |lane| lane.sequence)) {
            Some(Anomaly::Reordered)
        } else {
            None
        }
    }

    /// One number that changes whenever [`Self::against`] would see a difference.
    pub fn condensed(&self, rules: Rules) -> u64 {
        let lanes = self.lanes.iter().zip([true, rules.byte_keys, rules.positions]);
        let words = lanes
            .filter(|(_, counts)| *counts)
            .map(|(lane, _)| if rules.order { lane.sequence } else { lane.multiset });
        Self::of_words(words.chain([self.count]))
    }

    /// A hash of some numbers that is the same on every platform.
    pub fn of_words(words: impl IntoIterator<Item = u64>) -> u64 {
        words.into_iter().fold(0, |hash, word| xxh3_64_with_seed(&word.to_le_bytes(), hash))
    }

    /// A hash of some bytes that is the same on every platform.
    pub fn of_bytes(bytes: &[u8]) -> u64 {
        xxh3_64(bytes)
    }
}

impl FromIterator<Fingerprint> for Digest {
    fn from_iter<I: IntoIterator<Item = Fingerprint>>(prints: I) -> Self {
        let mut digest = Self::default();
        prints.into_iter().for_each(|print| digest.push(print));
        digest
    }
}
