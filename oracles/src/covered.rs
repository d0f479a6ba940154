//! Which sweeps ran. A JSON report holds them in words: `every range, 15 of 23 landmarks, short reads`.

use crate::text::grouped;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;

/// In the order in which a row lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SweepKind {
    EveryRange,
    EveryCut,
    Landmarks,
    CountedLandmarks { tried: u64, all: u64 },
    SomeLandmarks,
    FewCuts,
    FarOffsets,
    LongRanges,
    LargeSizes,
    EverySize,
    SomeSizes,
    GivenSizes,
    DynamicSplits,
    ShortReads,
    SmallBuffers,
    Unsplit,
    UpToHalt,
}

const WORDS: [(SweepKind, &str); 16] = [
    (SweepKind::EveryRange, "every range"),
    (SweepKind::EveryCut, "every cut"),
    (SweepKind::Landmarks, "landmarks"),
    (SweepKind::SomeLandmarks, "some landmarks"),
    (SweepKind::FewCuts, "a few cuts"),
    (SweepKind::FarOffsets, "far offsets"),
    (SweepKind::LongRanges, "long ranges"),
    (SweepKind::LargeSizes, "large sizes"),
    (SweepKind::EverySize, "every size"),
    (SweepKind::SomeSizes, "some sizes"),
    (SweepKind::GivenSizes, "given sizes"),
    (SweepKind::DynamicSplits, "dynamic splits"),
    (SweepKind::ShortReads, "short reads"),
    (SweepKind::SmallBuffers, "small buffers"),
    (SweepKind::Unsplit, "unsplit"),
    (SweepKind::UpToHalt, "up to a hang or a crash"),
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Covered(pub BTreeSet<SweepKind>);

impl fmt::Display for SweepKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::CountedLandmarks { tried, all } => write!(f, "{} of {} landmarks", grouped(*tried), grouped(*all)),
            _ => f.write_str(WORDS.iter().find(|(kind, _)| kind == self).expect("every other kind has words").1),
        }
    }
}

impl fmt::Display for Covered {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(SweepKind::to_string)).join(", "))
    }
}

impl From<Covered> for String {
    fn from(covered: Covered) -> Self {
        covered.to_string()
    }
}

impl TryFrom<String> for Covered {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let counted = |words: &str| {
            let words = words.replace(',', "");
            let (tried, all) = words.strip_suffix(" landmarks")?.split_once(" of ")?;
            Some(SweepKind::CountedLandmarks { tried: tried.parse().ok()?, all: all.parse().ok()? })
        };
        let kind = |words: &str| {
            let plain = WORDS.iter().find(|(_, known)| *known == words).map(|(kind, _)| *kind);
            plain.or_else(|| counted(words)).ok_or_else(|| format!("{words:?} is no sweep"))
        };
        text.split_terminator(", ").map(kind).collect::<Result<_, _>>().map(Self)
    }
}
