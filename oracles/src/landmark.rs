//! Offsets where readers go wrong, and where a cut lies against them.

use crate::Range;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LandmarkKind {
    /// A line terminator or a custom delimiter.
    Delimiter,
    /// The start of a delimiter, which the data then fails to complete.
    Prefix,
    /// A bzip2 block's marker.
    Marker,
    /// A SequenceFile's or Avro container's sync marker.
    Sync,
    /// A file's or stream's header, a byte order mark, a preamble.
    Header,
    /// The end of a compressed stream.
    Trailer,
    /// The start of a gzip member.
    Member,
    /// The start of a record that no delimiter or marker announces.
    Record,
    /// The start or end tag of an XML element that is a record.
    Tag,
    /// The start or end of a Parquet row group.
    RowGroup,
    /// The middle byte of a row group.
    Midpoint,
    /// Parquet's metadata, which ends the file.
    Footer,
}

impl fmt::Display for LandmarkKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").replace("RowGroup", "row group").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Landmark {
    pub kind: LandmarkKind,
    /// Every byte that it touches. Empty for a mere boundary.
    pub bytes: Range,
    /// Where it starts within its first byte, counted from the most significant bit.
    pub bit: u8,
}

impl Landmark {
    pub fn new(kind: LandmarkKind, start: u64, length: u64) -> Self {
        Self { kind, bytes: Range::new(start, start + length), bit: 0 }
    }

    pub fn place_of(&self, cut: u64) -> Place {
        match cut {
            _ if cut == self.bytes.start => Place::Start,
            _ if cut == self.bytes.end => Place::End,
            _ if self.bytes.contains(cut) => Place::Inside,
            _ => Place::Away,
        }
    }

    fn distance_to(&self, cut: u64) -> u64 {
        self.bytes.start.saturating_sub(cut).max(cut.saturating_sub(self.bytes.end))
    }
}

/// Where a cut lies against a landmark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    /// It touches none.
    Away,
    Inside,
    /// The landmark's first byte is the first after the cut.
    Start,
    /// The landmark's last byte is the last before the cut.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Site {
    pub place: Place,
    pub landmark: LandmarkKind,
}

/// The few of `landmarks`, which are sorted by their starts, that can be closest to `cut`.
fn around(landmarks: &[Landmark], cut: u64) -> &[Landmark] {
    let after = landmarks.partition_point(|landmark| landmark.bytes.start <= cut);
    &landmarks[after.saturating_sub(3)..landmarks.len().min(after + 1)]
}

/// The landmark closest to `cut`. Of several that touch it, that is a false start of a delimiter, or else the last.
pub fn nearest(landmarks: &[Landmark], cut: u64) -> Option<&Landmark> {
    around(landmarks, cut)
        .iter()
        .rev()
        .min_by_key(|landmark| (landmark.distance_to(cut), landmark.kind != LandmarkKind::Prefix))
}

/// Each way in which `cut` touches a landmark: it can end one and start the next.
pub fn sites(landmarks: &[Landmark], cut: u64) -> impl Iterator<Item = Site> + '_ {
    around(landmarks, cut)
        .iter()
        .map(move |landmark| match (landmark.kind, landmark.place_of(cut)) {
            // A reader that has met all of a prefix is still in the middle of a match.
            (LandmarkKind::Prefix, Place::End) => Site { place: Place::Inside, landmark: LandmarkKind::Prefix },
            (landmark, place) => Site { place, landmark },
        })
        .filter(|site| site.place != Place::Away)
}
