//! Ways to cut an input, and the disturbances that a plan is crossed with.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The bytes of a file from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[u64; 2]", into = "[u64; 2]")]
pub struct Range {
    /// The first byte.
    pub start: u64,
    /// The byte after the last.
    pub end: u64,
}

impl Range {
    /// The range `[start, end)`.
    pub const fn new(start: u64, end: u64) -> Self {
        Self { start, end }
    }

    /// How many bytes it holds.
    pub const fn len(self) -> u64 {
        self.end.saturating_sub(self.start)
    }

    /// Whether it holds no byte.
    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether it holds the byte at `offset`.
    pub const fn contains(self, offset: u64) -> bool {
        self.start <= offset && offset < self.end
    }

    /// The ranges between consecutive `bounds`.
    pub fn between(bounds: &[u64]) -> impl Iterator<Item = Range> + '_ {
        bounds.windows(2).map(|pair| Range::new(pair[0], pair[1]))
    }
}

impl From<[u64; 2]> for Range {
    fn from([start, end]: [u64; 2]) -> Self {
        Self { start, end }
    }
}

impl From<Range> for [u64; 2] {
    fn from(range: Range) -> Self {
        [range.start, range.end]
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{},{})", self.start, self.end)
    }
}

/// One way to cut an input.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Plan {
    /// The whole input, in as few splits as the subject allows.
    Unsplit,
    /// The subject's own splits at this split size.
    Size(u64),
    /// The ranges between these ascending offsets, both ends included. If they span only part of
    /// the file, they must return what that part returns when it is read as one range.
    Bounds(Vec<u64>),
    /// A dynamic split: the running reader is asked to give up its tail.
    Handover {
        /// How many records it has returned when it is asked.
        after: u64,
        /// Where the tail would start.
        at: u64,
    },
}

impl Plan {
    /// Its cuts, if it is made by hand.
    pub fn cuts(&self) -> &[u64] {
        match self {
            Self::Bounds(bounds) => bounds.get(1..bounds.len().saturating_sub(1)).unwrap_or_default(),
            _ => &[],
        }
    }
}

/// Conditions that real storage and real settings impose on a reader. The default imposes none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Injection {
    /// No read of the file returns more bytes than this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub short_reads: Option<u32>,
    /// The reader is told to use a buffer of this many bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub buffer: Option<u32>,
}

impl Injection {
    /// Whether nothing is injected.
    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }
}
