//! What one plan returned, in constant space.

use crate::subject::{Sink, Split};
use splitcheck_oracles::{Digest, Failure, Flaw};

/// What one plan returned.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub digest: Digest,
    /// The bytes of its values.
    pub bytes: u64,
    /// The first of its reads' failures.
    pub failure: Option<Box<Failure>>,
    /// Whether one of its reads hung or ended a process, so that no more plans should follow.
    pub halts: bool,
    /// Whether some of its reads were never made.
    pub incomplete: bool,
    pub flaw: Option<Flaw>,
    /// Whether some split has no single extent, so that the records' order is undefined.
    pub opaque: bool,
    pub splits: usize,
    /// How many pieces a whole job says that it read, or 0 if it does not say.
    pub pieces: u64,
    /// A hash of the splits' extents.
    pub layout: u64,
    /// A hash of how many records each split returned.
    pub ownership: u64,
}

impl Reading {
    pub fn of<'s>(reads: impl IntoIterator<Item = (&'s Split, &'s Sink)>) -> Self {
        let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut reading = Self::default();
        for (split, sink) in reads {
            reading.digest.append(&sink.digest);
            reading.bytes += sink.bytes;
            if let Some(failure) = &sink.failure {
                reading.failure.get_or_insert_with(|| failure.clone());
                reading.halts |= failure.anomaly.is_hang_or_crash();
            }
            reading.incomplete |= sink.skipped;
            reading.opaque |= split.extents.len() != 1;
            reading.splits += 1;
            reading.pieces += u64::from(sink.pieces);
            reading.layout =
                split.extents.iter().fold(mix(reading.layout, 1), |hash, extent| mix(hash, extent.range.end));
            reading.ownership = mix(reading.ownership, sink.digest.count + 1);
        }
        reading
    }

    /// That of a plan whose splitter failed.
    pub fn failed(failure: Failure) -> Self {
        Self { halts: failure.anomaly.is_hang_or_crash(), failure: Some(Box::new(failure)), ..Self::default() }
    }

    /// That of a plan which was not read.
    pub fn unread() -> Self {
        Self { incomplete: true, ..Self::default() }
    }
}
