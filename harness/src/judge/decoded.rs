//! One pass of the whole-file decoder: the written records' digest, and the landmarks.

use crate::budgets::{LANDMARK_RADIUS, LANDMARK_RUN, MAX_LANDMARKS, UNKNOWN_EXPANSION};
use crate::error::Error;
use crate::subject::Declaration;
use splitcheck_corpora::{Content, Dialect, Facts, Format, Input, Visitor};
use splitcheck_oracles::{Digest, Fingerprint, Key, Landmark, LandmarkKind, Range, Signature, sites};
use std::borrow::Cow;
use std::collections::BTreeSet;

pub(crate) struct Decoded<'a> {
    pub input: &'a Input,
    /// The subject's, or Hadoop's for a subject that has none.
    pub dialect: Dialect,
    /// Whether a record is a row's fields, and not its bytes.
    pub has_fields: bool,
    pub digest: Digest,
    pub facts: Facts,
    pub landmarks: Vec<Landmark>,
    pub total_landmarks: u64,
    /// Where the subject's own records change hands, if they are not those that the decoder sees.
    pub edges: Vec<Landmark>,
    /// One run of landmarks in `2^thinning` is kept.
    thinning: u32,
}

impl<'a> Decoded<'a> {
    pub fn of(input: &'a Input, dialect: Option<Dialect>) -> Result<Self, Error> {
        Self::new(input, dialect, false)
    }

    /// With the records that a reader of this declaration should find.
    pub fn for_reader(input: &'a Input, declaration: &Declaration) -> Result<Self, Error> {
        let is_parsed = declaration.rows && matches!(input.format, Format::Csv | Format::Jsonl);
        Self::new(input, declaration.dialect, is_parsed || input.format == Format::Parquet)
    }

    fn new(input: &'a Input, dialect: Option<Dialect>, has_fields: bool) -> Result<Self, Error> {
        let dialect = dialect.unwrap_or(Dialect::HADOOP);
        let (digest, facts, landmarks, edges) = Default::default();
        let mut decoded =
            Self { input, dialect, has_fields, digest, facts, landmarks, total_landmarks: 0, edges, thinning: 0 };
        if let Content::Sparse { island, offsets } = &input.files[0].content {
            // The holes are lines of gigabytes, so only the island is decoded, in its last place.
            decoded.facts =
                Input::new(input.format, &input.files[0].name, &island[..]).decode(&dialect, &mut decoded)?;
            let shift = offsets.last().copied().unwrap_or(0);
            for Landmark { bytes, .. } in &mut decoded.landmarks {
                *bytes = Range::new(bytes.start + shift, bytes.end + shift);
            }
            decoded.facts.layout = format!("sparse, with {} at its end", decoded.facts.layout);
        } else if has_fields {
            decoded.facts = input.decode_fields(&dialect, &mut decoded)?;
        } else {
            decoded.facts = input.decode(&dialect, &mut decoded)?;
        }
        if input.files.len() > 1 {
            decoded.landmarks.clear();
        }
        Ok(decoded)
    }

    /// Streams the written records once more.
    pub fn again(&self, visitor: &mut dyn Visitor) -> Result<Facts, Error> {
        let decode = if self.has_fields { Input::decode_fields } else { Input::decode };
        Ok(decode(self.input, &self.dialect, visitor)?)
    }

    pub fn whole(&self) -> Range {
        Range::new(0, self.input.bytes())
    }

    /// Whether the input is known to hold no record.
    pub fn is_empty(&self) -> bool {
        self.digest.count == 0 && (self.input.format != Format::Unknown || self.input.bytes() == 0)
    }

    /// The input's size after decompression, with room for what an unknown format may hide.
    pub fn bytes_at_most(&self) -> u64 {
        self.facts.decoded_bytes * if self.input.format == Format::Unknown { UNKNOWN_EXPANSION } else { 1 }
    }

    pub fn is_thinned(&self) -> bool {
        self.thinning > 0
    }

    /// Landmarks that include all those near `cuts`.
    pub fn landmarks_at(&self, cuts: impl Iterator<Item = u64>) -> Result<Cow<'_, [Landmark]>, Error> {
        let cuts = Vec::from_iter(BTreeSet::from_iter(cuts));
        if !self.is_thinned() || cuts.is_empty() {
            return Ok(Cow::Borrowed(&self.landmarks));
        }
        let mut near = NearCuts { cuts: &cuts, landmarks: Vec::new() };
        self.input.decode(&self.dialect, &mut near)?;
        Ok(Cow::Owned(near.landmarks))
    }

    /// The one of `cuts` that lies where `signature` says, else the last.
    pub fn blamed_cut(&self, cuts: &[u64], signature: &Signature) -> Result<Option<u64>, Error> {
        let landmarks = self.landmarks_at(cuts.iter().copied())?;
        let is_there = |cut: &&u64| sites(&landmarks, **cut).any(|site| site == signature.site);
        Ok(cuts.iter().rfind(is_there).or(cuts.last()).copied())
    }
}

impl Visitor for Decoded<'_> {
    #[inline]
    fn record(&mut self, key: Key, value: &[u8], _at: u64) {
        self.digest.push(Fingerprint::of(key, value));
    }

    #[inline]
    fn landmark(&mut self, landmark: Landmark) {
        if (self.total_landmarks / LANDMARK_RUN).trailing_zeros() >= self.thinning {
            self.landmarks.push(landmark);
        }
        self.total_landmarks += 1;
        if self.landmarks.len() == MAX_LANDMARKS {
            // Consecutive landmarks are kept together, so that the space between two of them really has none.
            self.landmarks = self.landmarks.chunks(LANDMARK_RUN as usize).step_by(2).flatten().copied().collect();
            self.thinning += 1;
        }
    }
}

/// Collects every landmark close to one of the ascending cuts.
struct NearCuts<'a> {
    cuts: &'a [u64],
    landmarks: Vec<Landmark>,
}

impl Visitor for NearCuts<'_> {
    fn record(&mut self, _: Key, _: &[u8], _: u64) {}

    fn landmark(&mut self, landmark: Landmark) {
        let passed = self.cuts.iter().take_while(|cut| **cut + LANDMARK_RADIUS < landmark.bytes.start).count();
        self.cuts = &self.cuts[passed..];
        if self.cuts.first().is_some_and(|cut| *cut <= landmark.bytes.end + LANDMARK_RADIUS) {
            self.landmarks.push(landmark);
        }
    }
}

/// The most bytes that a record takes with its terminator, or that a header or a comment does. A reader
/// with no dialect may know no terminator but LF, so its lines are taken to be that long.
pub(super) fn longest_record(input: &Input, dialect: Option<Dialect>) -> Result<u64, Error> {
    let mut longest = Longest::default();
    input.decode(&dialect.unwrap_or(Dialect::PLAIN), &mut longest)?;
    Ok(longest.bytes)
}

#[derive(Default)]
struct Longest {
    bytes: u64,
    line_start: u64,
}

impl Visitor for Longest {
    fn record(&mut self, _: Key, value: &[u8], _: u64) {
        self.bytes = self.bytes.max(value.len() as u64);
    }

    fn landmark(&mut self, landmark: Landmark) {
        if landmark.kind == LandmarkKind::Delimiter || landmark.bytes.start == 0 {
            self.bytes = self.bytes.max(landmark.bytes.end.saturating_sub(self.line_start));
            self.line_start = landmark.bytes.end;
        }
    }
}
