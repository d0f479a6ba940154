//! How much the default sweep does. It is a count worked out from declared costs, never a time,
//! so that a run is the same on every machine.

use super::Origin;
use crate::Pace;
use crate::judge::Trial;

/// A user's file is worth this many generated cases.
const USER_FILE_SCALE: u64 = 16;

/// Estimates in nanoseconds, and what one generated case may spend.
struct Costs {
    read: u64,
    kilobyte: u64,
    case: u64,
    /// The reads that an input gets however many inputs share its case.
    floor: u64,
    max_inputs: usize,
}

fn costs(pace: Pace) -> Costs {
    const MILLISECOND: u64 = 1_000_000;
    match pace {
        Pace::InProcess => {
            Costs { read: 1_000, kilobyte: 1_000, case: 25 * MILLISECOND, floor: 128, max_inputs: usize::MAX }
        }
        Pace::Adapter => {
            Costs { read: 50_000, kilobyte: 8_000, case: 150 * MILLISECOND, floor: 48, max_inputs: usize::MAX }
        }
        Pace::Engine => {
            Costs { read: 3 * MILLISECOND, kilobyte: 20_000, case: 900 * MILLISECOND, floor: 32, max_inputs: 24 }
        }
        Pace::Process => {
            Costs { read: 10 * MILLISECOND, kilobyte: 10_000, case: 1000 * MILLISECOND, floor: 16, max_inputs: 12 }
        }
    }
}

/// Whether the default sweep reads input `index` of a case of `count`. A slow subject gets an
/// even sample.
pub(crate) fn is_sampled(pace: Pace, index: usize, count: usize) -> bool {
    let most = costs(pace).max_inputs.min(count);
    // Spread by a prime, since enumerated inputs repeat with the size of their alphabet.
    index * 7919 % count < most
}

/// The reads that one input may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    pub reads: u64,
    /// How many reads it is worth to read the whole input once.
    pub pass: u64,
}

impl Effort {
    pub fn for_origin(trial: &Trial, origin: Origin) -> Self {
        let (inputs, scale) = match origin {
            Origin::Case(inputs) => (inputs, 1),
            Origin::User => (1, USER_FILE_SCALE),
        };
        let (pace, decoded) = (trial.subject().pace, trial.survey.facts.decoded_bytes);
        let costs = costs(pace);
        let length = trial.whole().end.max(1);
        // Built-in readers decode each bzip2 block once, and other containers' blocks at every read.
        let decodes = if trial.input().is_compressed() { pace != Pace::InProcess } else { decoded > 2 * length };
        let (setup, kilobyte) =
            if decodes { (costs.read + 150_000, costs.kilobyte + 30_000) } else { (costs.read, costs.kilobyte) };
        let window =
            (u128::from(trial.window(length / 2).len().min(length)) * u128::from(decoded) / u128::from(length)) as u64;
        let read = setup + kilobyte * window / 3 / 1024;
        let floor = if read > (20 * costs.read).max(1_000_000) { 16 } else { costs.floor };
        let share = costs.case / inputs.clamp(1, costs.max_inputs) as u64 / read;
        Self { reads: share.max(floor).saturating_mul(scale), pass: kilobyte * (decoded / 1024) / read }
    }
}
