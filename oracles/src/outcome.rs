//! What became of each input. Every input of a case has exactly one outcome, so none goes uncounted.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputOutcome {
    /// It was cut, and every plan that was judged is right.
    Checked,
    /// Some plan is wrong.
    Failed,
    /// It is ordinary, and even its unsplit read ends in an error.
    Unreadable,
    /// The format, the declaration or the splitter says that it cannot be cut, and it was read whole.
    Unsplittable,
    /// It holds no record, and the reader returned none.
    Empty,
    /// The reader fails on it, as a sound reader may.
    Refused,
    /// It holds records, but the reader returned none, so there was nothing to lose.
    NoRecords,
    /// No plan is known to have cut it.
    NeverCut,
    /// A range shorter than the splitter's minimum is wrong, and real splits could not be tried in its place.
    Undecided,
    /// A hang, a crash or the time budget ended its case first.
    StoppedEarly,
    /// The sweep passes over it.
    NotSampled,
    /// It has a format, an option or a feature that the reader does not take.
    NotTaken,
}

impl InputOutcome {
    /// Whether the input tells anything about the reader, good or bad.
    pub fn is_evidence(self) -> bool {
        matches!(self, Self::Checked | Self::Failed | Self::Unreadable | Self::Unsplittable)
    }

    /// Whether the input was meant to give evidence.
    pub fn is_due(self) -> bool {
        !matches!(self, Self::Empty | Self::NotSampled | Self::NotTaken)
    }

    /// The words that follow a count of inputs: `3 inputs never cut`.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Checked => "checked",
            Self::Failed => "failed",
            Self::Unreadable => "failed unsplit",
            Self::Unsplittable => "unsplittable",
            Self::Empty => "empty",
            Self::Refused => "refused",
            Self::NoRecords => "gave no records",
            Self::NeverCut => "never cut",
            Self::Undecided => "undecided",
            Self::StoppedEarly => "stopped early",
            Self::NotSampled => "not sampled",
            Self::NotTaken => "not taken",
        }
    }
}

/// How many inputs had each outcome.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcomes(BTreeMap<InputOutcome, u64>);

impl Outcomes {
    pub fn add(&mut self, outcome: InputOutcome, inputs: u64) {
        if inputs > 0 {
            *self.0.entry(outcome).or_default() += inputs;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(outcome, inputs)| self.add(outcome, inputs));
    }

    /// Gives up to `most` of the inputs with one outcome another.
    pub fn change(&mut self, from: InputOutcome, to: InputOutcome, most: u64) {
        let inputs = self.0.remove(&from).unwrap_or(0);
        self.add(to, inputs.min(most));
        self.add(from, inputs.saturating_sub(most));
    }

    pub fn iter(&self) -> impl Iterator<Item = (InputOutcome, u64)> {
        self.0.iter().map(|(outcome, inputs)| (*outcome, *inputs))
    }

    pub fn of(&self, outcome: InputOutcome) -> u64 {
        self.0.get(&outcome).copied().unwrap_or(0)
    }

    /// The inputs whose outcome `counts` picks.
    pub fn count(&self, counts: impl Fn(InputOutcome) -> bool) -> u64 {
        self.iter().filter(|(outcome, _)| counts(*outcome)).map(|(_, inputs)| inputs).sum()
    }
}

impl FromIterator<(InputOutcome, u64)> for Outcomes {
    fn from_iter<I: IntoIterator<Item = (InputOutcome, u64)>>(counts: I) -> Self {
        let mut outcomes = Self::default();
        counts.into_iter().for_each(|(outcome, inputs)| outcomes.add(outcome, inputs));
        outcomes
    }
}
