//! What a sweep covered, in the words of a row.

use super::Origin;
use std::collections::BTreeSet;

/// In the order in which a row lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    EveryRange,
    EveryCut,
    Landmarks,
    FarOffsets,
    EverySize,
    SomeSizes,
    GivenSizes,
    DynamicSplits,
    ShortReads,
    SmallBuffers,
}

#[derive(Debug, Default)]
pub(crate) struct Coverage {
    kinds: BTreeSet<Kind>,
    landmarks_tried: u64,
    landmarks: u64,
}

impl Coverage {
    pub(super) fn add(&mut self, kind: Kind) {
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

    pub fn in_words(&self, origin: Origin) -> String {
        let counted = format!("{} of {} landmarks", self.landmarks_tried, self.landmarks);
        let words = |kind: &Kind| match kind {
            Kind::EveryRange => "every range",
            Kind::EveryCut => "every cut",
            Kind::Landmarks if self.landmarks == 0 => "a few cuts",
            Kind::Landmarks if self.landmarks_tried == self.landmarks => "landmarks",
            Kind::Landmarks if origin == Origin::User => &counted,
            Kind::Landmarks => "some landmarks",
            Kind::FarOffsets => "far offsets",
            Kind::EverySize => "every size",
            Kind::SomeSizes => "some sizes",
            Kind::GivenSizes => "given sizes",
            Kind::DynamicSplits => "dynamic splits",
            Kind::ShortReads => "short reads",
            Kind::SmallBuffers => "small buffers",
        };
        if self.kinds.is_empty() { "unsplit".into() } else { Vec::from_iter(self.kinds.iter().map(words)).join(", ") }
    }
}
