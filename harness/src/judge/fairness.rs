//! Only fair cuts: a reader is not blamed for a range that its own splitter would never make.

use super::Decoded;
use crate::budgets::{MAX_REAL_RANGE, SLOP_DIVISOR};
use crate::subject::Cuts;
use splitcheck_oracles::{Plan, Range};

/// How one subject can be cut on one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FairCuts {
    pub cuts: Cuts,
    /// The shortest split that its splitter makes, but for a file's last.
    pub minimum: u64,
    /// About how many bytes one unit of its split size stands for.
    pub unit: u64,
    /// The input's length, or `None` for a sparse file, whose islands are too short for any minimum.
    pub(super) length: Option<u64>,
}

impl FairCuts {
    /// Where both of two subjects can be cut.
    pub fn shared_with(self, other: Self) -> Self {
        let cuts = if self.cuts == other.cuts { self.cuts } else { Cuts::OwnSplits };
        Self { cuts, minimum: self.minimum.max(other.minimum), ..self }
    }

    /// How long a hand-made range must be to count as one that the splitter makes.
    pub fn real_length(self) -> u64 {
        self.minimum.min(MAX_REAL_RANGE)
    }

    /// Whether the input is too small for real splits, so that its short ranges stand in for them.
    pub fn is_stand_in(self) -> bool {
        self.minimum > 1 && self.length.is_some_and(|length| length < 3 * self.real_length())
    }

    /// Whether a hand-made plan is fair. A short range between two cuts stands in for nothing: padding
    /// can lengthen only the first range and the last.
    pub fn allows(self, plan: &Plan) -> bool {
        let (cuts, least) = (plan.cuts(), self.real_length());
        let ends_are_real = |length: u64| {
            cuts.first().is_none_or(|cut| *cut >= least)
                && cuts.last().is_none_or(|cut| length - cut >= least / SLOP_DIVISOR)
        };
        self.cuts == Cuts::Anywhere
            && Range::between(cuts).all(|range| range.len() >= least)
            && (self.is_stand_in() || self.length.is_none_or(ends_are_real))
    }

    /// The part of the input that plans with a cut at `cut` span. It has room for a real split on each side.
    pub fn window(self, decoded: &Decoded, cut: u64) -> Range {
        let (window, least) = (decoded.window(cut), self.real_length());
        match self.length {
            Some(length) if self.is_stand_in() => Range::new(0, length),
            Some(length) if least > 1 => {
                // A window starts where a real split could.
                let start = window.start.min((cut / least).saturating_sub(1) * least);
                let end = window.end.max((cut / least + 2) * least);
                Range::new(if start < least { 0 } else { start }, if end + least > length { length } else { end })
            }
            _ => window,
        }
    }

    /// The plan that makes just these ascending cuts.
    pub fn plan(self, decoded: &Decoded, cuts: &[u64]) -> Option<Plan> {
        let (first, last) = (*cuts.first()?, *cuts.last()?);
        let bounds = [&[self.window(decoded, first).start], cuts, &[self.window(decoded, last).end]].concat();
        bounds.is_sorted_by(|a, b| a < b).then_some(Plan::Bounds(bounds))
    }
}

/// The bounds of `splits`, if they are plain ranges that follow each other from 0 to `length`.
pub(super) fn plain_bounds(splits: &[crate::subject::Split], length: u64) -> Option<Vec<u64>> {
    let mut bounds = vec![0];
    for split in splits {
        match (&split.extents[..], &split.token) {
            ([extent], None) if bounds.last() == Some(&extent.range.start) && !extent.range.is_empty() => {
                bounds.push(extent.range.end)
            }
            _ => return None,
        }
    }
    (bounds.last() == Some(&length)).then_some(bounds)
}
