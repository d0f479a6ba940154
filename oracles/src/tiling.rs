//! The splitter's oracle: do the ranges cover a file exactly once?

use crate::{Anomaly, Range};
use std::fmt;

/// The first place where ranges fail to tile a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Gap(Range),
    Overlap(Range),
    PastEnd(Range),
}

impl Flaw {
    pub fn anomaly(self) -> Anomaly {
        match self {
            Self::Gap(_) => Anomaly::Gap,
            Self::Overlap(_) | Self::PastEnd(_) => Anomaly::Overlap,
        }
    }

    pub fn range(self) -> Range {
        let (Self::Gap(range) | Self::Overlap(range) | Self::PastEnd(range)) = self;
        range
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Gap(range) => write!(f, "no split covers {range}"),
            Self::Overlap(range) => write!(f, "two splits cover {range}"),
            Self::PastEnd(range) => write!(f, "a split covers {range}, past the end of the file"),
        }
    }
}

/// Checks `ranges`, sorted by their starts, against a file of `length` bytes.
pub fn coverage_flaw(ranges: impl IntoIterator<Item = Range>, length: u64) -> Option<Flaw> {
    let mut covered = 0;
    for range in ranges.into_iter().filter(|range| !range.is_empty()) {
        if range.start.min(length) > covered {
            return Some(Flaw::Gap(Range::new(covered, range.start.min(length))));
        } else if range.start < covered {
            return Some(Flaw::Overlap(Range::new(range.start, range.end.min(covered))));
        } else if range.end > length {
            return Some(Flaw::PastEnd(Range::new(range.start.max(length), range.end)));
        }
        covered = range.end;
    }
    (covered < length).then_some(Flaw::Gap(Range::new(covered, length)))
}
