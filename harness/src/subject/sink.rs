//! Where a read's records go. They are fingerprinted as they stream past, and kept only when a
//! failure has to be explained.

use super::reader::give_up;
use super::{Keeper, Kept};
use splitcheck_corpora::row;
use splitcheck_oracles::{Digest, Failure, Fingerprint, Key};
use std::sync::Arc;

/// How much one read may return before it counts as endless.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most records.
    pub records: u64,
    /// The most bytes of values.
    pub bytes: u64,
}

impl Limits {
    /// No limit.
    pub const NONE: Limits = Limits { records: u64::MAX, bytes: u64::MAX };
}

/// Receives the records of one read.
#[derive(Clone, Debug)]
pub struct Sink {
    pub(crate) digest: Digest,
    pub(crate) failure: Option<Box<Failure>>,
    pub(crate) kept: Option<Box<Kept>>,
    /// Whether the read was never made, because an earlier one of its batch hung or crashed.
    pub(crate) skipped: bool,
    /// Added to every position key, to compare reads of the same bytes at different offsets.
    pub(crate) position_shift: i64,
    /// How many pieces a whole job says that it read, or 0 if it does not say.
    pub(crate) pieces: u32,
    /// The bytes that the reader took from the system, where that is counted: in a sparse file.
    pub(crate) bytes_taken: Option<u32>,
    /// The bytes of the values so far.
    pub(crate) bytes: u64,
    limits: Limits,
    /// Whether records past the limit are dropped, and are no sign of an endless read.
    drops_excess: bool,
}

impl Sink {
    pub(crate) fn new(limits: Limits, keeper: Option<&Arc<Keeper>>) -> Self {
        Self {
            digest: Digest::default(),
            failure: None,
            kept: keeper.map(|keeper| Box::new(Kept::new(keeper))),
            skipped: false,
            position_shift: 0,
            pieces: 0,
            bytes_taken: None,
            bytes: 0,
            limits,
            drops_excess: false,
        }
    }

    /// A sink that only sums up its records, to drive a [`crate::BatchReader`] outside a check.
    pub fn within(limits: Limits) -> Self {
        Self::new(limits, None)
    }

    /// This sink, taking only the first `records`. Then the rest are dropped, or else the read is stopped as endless.
    pub(crate) fn of_first(&self, records: u64, drops_excess: bool) -> Self {
        Self { limits: Limits { records, ..self.limits }, drops_excess, ..self.clone() }
    }

    /// Takes a record that another sink kept.
    pub(crate) fn push_kept(&mut self, from: &Kept, index: usize) {
        self.digest.push(from.prints[index]);
        self.kept.iter_mut().for_each(|kept| kept.push_copy(from, index));
    }

    /// How many records it has taken.
    pub fn records(&self) -> u64 {
        self.digest.count
    }

    /// Why the read ended early, if it did.
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_deref()
    }

    /// Says that the read was never made, because an earlier one of its batch hung or crashed.
    pub fn skip(&mut self) {
        self.skipped = true;
    }

    /// Whether it was.
    pub fn is_skipped(&self) -> bool {
        self.skipped
    }

    /// Fails the first of `sinks` with a hang or a crash, and skips the rest.
    pub fn abandon(sinks: &mut [Sink], failure: Failure) {
        sinks[0].fail(failure);
        sinks[1..].iter_mut().for_each(Sink::skip);
    }

    /// Says how many pieces a whole job read, which is its sign of having cut the input.
    pub fn set_pieces(&mut self, pieces: u64) {
        self.pieces = pieces.try_into().unwrap_or(u32::MAX);
    }

    /// Takes a record that has no key.
    #[inline]
    pub fn push(&mut self, value: &[u8]) {
        self.push_keyed(Key::None, value);
    }

    /// Takes a record and its key.
    #[inline]
    pub fn push_keyed(&mut self, key: Key, value: &[u8]) {
        if !self.try_push(key, value) {
            give_up("it never stops returning records");
        }
    }

    /// Takes a row of fields, of which `None` is a null. See [`crate::Declaration::rows`].
    pub fn push_row(&mut self, fields: impl IntoIterator<Item = Option<impl AsRef<[u8]>>>) {
        let mut encoded = Vec::new();
        row::encode(fields, &mut encoded);
        self.push_encoded_row(&encoded);
    }

    pub(crate) fn push_encoded_row(&mut self, encoded: &[u8]) {
        if !self.try_push_encoded_row(encoded) {
            give_up("it never stops returning records");
        }
    }

    /// As [`Self::try_push`], for a row that [`row::encode`] made. A finding shows it as its fields.
    pub fn try_push_encoded_row(&mut self, encoded: &[u8]) -> bool {
        self.take(Key::None, encoded, true)
    }

    /// Takes a record, unless the read has returned more than any sound read could.
    #[inline]
    pub fn try_push(&mut self, key: Key, value: &[u8]) -> bool {
        self.take(key, value, false)
    }

    #[inline]
    fn take(&mut self, key: Key, value: &[u8], is_row: bool) -> bool {
        if self.digest.count >= self.limits.records || value.len() as u64 > self.room() {
            return self.drops_excess;
        }
        self.bytes += value.len() as u64;
        let key = match key {
            Key::Position(position) => Key::Position(position.wrapping_add(self.position_shift)),
            other => other,
        };
        let print = Fingerprint::of(key, value);
        self.digest.push(print);
        if let Some(kept) = &mut self.kept {
            kept.push(print, key, value, is_row);
        }
        true
    }

    /// The largest record that [`Self::try_push`] would take, to check a length before allocating it.
    pub fn room(&self) -> u64 {
        self.limits.bytes - self.bytes
    }

    /// Ends the read with a failure. The records so far stay.
    pub fn fail(&mut self, failure: Failure) {
        self.failure = Some(Box::new(failure));
    }

    /// Notes how many bytes the system had given the reader before and after a read that [`crate::Job::is_metered`].
    pub fn took(&mut self, before: Option<u64>, after: Option<u64>) {
        let taken = after.zip(before).map(|(after, before)| after.saturating_sub(before));
        self.bytes_taken = taken.map(|bytes| bytes.try_into().unwrap_or(u32::MAX));
    }

    pub(crate) fn into_kept(self) -> Kept {
        self.kept.map(|kept| *kept).unwrap_or_default()
    }
}
