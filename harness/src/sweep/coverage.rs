//! Keeps account of what the sweeps of a row's inputs covered.

use super::Origin;
use splitcheck_oracles::{Covered, SweepKind};
use std::collections::BTreeSet;

#[derive(Debug, Default)]
pub(crate) struct Coverage {
    kinds: BTreeSet<SweepKind>,
    landmarks_tried: u64,
    landmarks: u64,
}

impl Coverage {
    pub(super) fn add(&mut self, kind: SweepKind) {
        self.kinds.insert(kind);
    }

    pub(super) fn add_landmarks(&mut self, tried: u64, all: u64) {
        self.landmarks_tried += tried;
        self.landmarks += all;
    }

    /// Takes in another input's.
    pub fn merge(&mut self, other: &Self) {
        self.kinds.extend(&other.kinds);
        self.add_landmarks(other.landmarks_tried, other.landmarks);
    }

    /// The landmarks of a user's file are counted. Those of a case are spread over many inputs.
    pub fn of_row(&self, origin: Origin) -> Covered {
        let (tried, all) = (self.landmarks_tried, self.landmarks);
        let exact = |kind: &SweepKind| match kind {
            SweepKind::Landmarks if all == 0 => SweepKind::FewCuts,
            SweepKind::Landmarks if tried < all && origin == Origin::User => SweepKind::CountedLandmarks { tried, all },
            SweepKind::Landmarks if tried < all => SweepKind::SomeLandmarks,
            kind => *kind,
        };
        Covered(self.kinds.iter().map(exact).chain(self.kinds.is_empty().then_some(SweepKind::Unsplit)).collect())
    }
}
