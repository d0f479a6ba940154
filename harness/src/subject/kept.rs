//! The records that are kept to explain a failure, in bounded memory whatever the size of the input.

use crate::budgets::{BUCKETS, KEPT_BYTES};
use splitcheck_oracles::{Fingerprint, Key, Rules};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// How much of a key, and of a value, is kept to be shown.
const PREVIEW_BYTES: usize = 40;
/// The memory that a kept record takes beside those bytes.
const RECORD_BYTES: u64 = (size_of::<Fingerprint>() + size_of::<Entry>()) as u64;

/// What the reads of one plan do with their records. They share it, so that they share its room.
#[derive(Debug)]
pub(crate) enum Keeper {
    /// Keeps the records of the chosen buckets, or all, until the room is used up.
    Records { chosen: Option<Vec<bool>>, used: AtomicU64 },
    /// Keeps none, but sums them up by bucket, which shows where two reads differ.
    Sums { rules: Rules, buckets: Vec<Bucket> },
}

#[derive(Debug, Default)]
pub(crate) struct Bucket {
    sum: AtomicU64,
    /// The memory that its records would take.
    bytes: AtomicU64,
}

impl Keeper {
    pub fn records(chosen: Option<Vec<bool>>) -> Arc<Self> {
        Arc::new(Self::Records { chosen, used: AtomicU64::new(0) })
    }

    pub fn sums(rules: Rules) -> Arc<Self> {
        Arc::new(Self::Sums { rules, buckets: std::iter::repeat_with(Bucket::default).take(BUCKETS).collect() })
    }

    /// Whether there is room for so many records, if they are short.
    pub fn may_hold(records: u64) -> bool {
        records <= KEPT_BYTES / RECORD_BYTES
    }

    pub fn has_overflowed(&self) -> bool {
        matches!(self, Self::Records { used, .. } if used.load(Relaxed) > KEPT_BYTES)
    }

    /// As many of the buckets in which two sums differ as there is room for, and whether that is all of them.
    pub fn differing_buckets(&self, other: &Self) -> (Vec<bool>, bool) {
        let (Self::Sums { buckets: ours, .. }, Self::Sums { buckets: theirs, .. }) = (self, other) else {
            unreachable!("only sums are compared")
        };
        let (mut room, mut is_all) = (KEPT_BYTES, true);
        let choose = |(a, b): (&Bucket, &Bucket)| {
            let (differs, bytes) =
                (a.sum.load(Relaxed) != b.sum.load(Relaxed), a.bytes.load(Relaxed).max(b.bytes.load(Relaxed)));
            let is_chosen = differs && bytes <= room;
            room -= if is_chosen { bytes } else { 0 };
            is_all &= is_chosen == differs;
            is_chosen
        };
        (ours.iter().zip(theirs).map(choose).collect(), is_all)
    }

    /// Whether the record is to be kept. It goes by its value alone, so that a wrong key stays beside the right one.
    fn admits(&self, print: Fingerprint, bytes: u64) -> bool {
        let bucket = print.value as usize % BUCKETS;
        match self {
            Self::Records { chosen, used } => {
                chosen.as_ref().is_none_or(|chosen| chosen[bucket])
                    && used.fetch_add(bytes, Relaxed) + bytes <= KEPT_BYTES
            }
            Self::Sums { rules, buckets } => {
                buckets[bucket].sum.fetch_add(print.identity(*rules), Relaxed);
                buckets[bucket].bytes.fetch_add(bytes, Relaxed);
                false
            }
        }
    }
}

/// Each kept record's fingerprint, and enough of it to show.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kept {
    keeper: Option<Arc<Keeper>>,
    pub prints: Vec<Fingerprint>,
    entries: Vec<Entry>,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    position: i64,
    has_position: bool,
    is_row: bool,
    /// Where the start of its key, and then the start of its value, lie in `Kept::bytes`.
    start: u32,
    key_length: u32,
    value_length: u32,
}

/// The first bytes of a key or a value, and its whole length.
pub(crate) type Start<'a> = (&'a [u8], usize);

impl Kept {
    pub fn new(keeper: &Arc<Keeper>) -> Self {
        Self { keeper: Some(Arc::clone(keeper)), ..Self::default() }
    }

    #[cold]
    pub fn push(&mut self, print: Fingerprint, key: Key, value: &[u8], is_row: bool) {
        let (position, key) = match key {
            Key::None => (None, &[][..]),
            Key::Position(position) => (Some(position), &[][..]),
            Key::Bytes(key) => (None, key),
        };
        self.add(
            print,
            position,
            [key, value].map(|bytes| (&bytes[..bytes.len().min(PREVIEW_BYTES)], bytes.len())),
            is_row,
        );
    }

    pub fn push_copy(&mut self, from: &Self, index: usize) {
        let (position, key, value) = from.preview(index).expect("the index is of a kept record");
        self.add(from.prints[index], position, [key, value], from.is_row(index));
    }

    fn add(&mut self, print: Fingerprint, position: Option<i64>, [key, value]: [Start; 2], is_row: bool) {
        let bytes = RECORD_BYTES + (key.0.len() + value.0.len()) as u64;
        if self.keeper.as_ref().is_some_and(|keeper| keeper.admits(print, bytes)) {
            self.prints.push(print);
            self.entries.push(Entry {
                position: position.unwrap_or(0),
                has_position: position.is_some(),
                is_row,
                start: self.bytes.len() as u32,
                key_length: key.1 as u32,
                value_length: value.1 as u32,
            });
            self.bytes.extend(key.0.iter().chain(value.0));
        }
    }

    /// The integer key, the key and the value of the record with this index.
    pub fn preview(&self, index: usize) -> Option<(Option<i64>, Start<'_>, Start<'_>)> {
        let entry = self.entries.get(index)?;
        let (key_length, value_length) = (entry.key_length as usize, entry.value_length as usize);
        let (key, rest) = self.bytes[entry.start as usize..].split_at(key_length.min(PREVIEW_BYTES));
        let value = &rest[..value_length.min(PREVIEW_BYTES)];
        Some((entry.has_position.then_some(entry.position), (key, key_length), (value, value_length)))
    }

    /// Whether the record with this index is a row of fields.
    pub fn is_row(&self, index: usize) -> bool {
        self.entries[index].is_row
    }

    /// These records, and then those of `next`.
    pub fn followed_by(mut self, next: Self) -> Self {
        let shift = self.bytes.len() as u32;
        self.prints.extend(next.prints);
        self.entries.extend(next.entries.into_iter().map(|entry| Entry { start: entry.start + shift, ..entry }));
        self.bytes.extend(next.bytes);
        self
    }
}
