//! How much the default sweep does. It is a count worked out from declared costs, never a time,
//! so that a run is the same on every machine.

use super::Origin;
use crate::budgets::{
    DEAR_READ_COST, DEAR_READ_FACTOR, DECODE_KILOBYTE_COST, DECODE_READ_COST, MIN_DEAR_READS, Pace, USER_FILE_SCALE,
};
use crate::judge::{FairCuts, Judge};
use splitcheck_corpora::{Input, Sampling};

/// Whether the default sweep reads input `index` of a case. A slow subject gets an even sample, and of a
/// crossed case the inputs that keep every pair.
pub(crate) fn is_sampled(pace: Pace, index: usize, inputs: &[Input]) -> bool {
    let (budget, count) = (pace.budget(), inputs.len());
    let most = match inputs[index].sampling {
        Sampling::Even | Sampling::Aimed => budget.max_inputs,
        Sampling::Core => count,
        Sampling::AimedFurther => count * usize::from(budget.is_quick),
        Sampling::Further => budget.further_crossed_inputs,
    };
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
    pub fn of(judge: &Judge, fair: FairCuts, origin: Origin) -> Self {
        let (inputs, scale) = match origin {
            Origin::Case(inputs) => (inputs, 1),
            Origin::User => (1, USER_FILE_SCALE),
        };
        let (pace, decoded, length) =
            (judge.subject().pace(), judge.decoded().facts.decoded_bytes, judge.runner.unsplit_size());
        let budget = pace.budget();
        // Built-in readers decode each bzip2 block once, and other containers' blocks at every read.
        let decodes = if judge.input().is_compressed() { pace != Pace::InProcess } else { decoded > 2 * length };
        let setup = budget.read_cost + if decodes { DECODE_READ_COST } else { 0 };
        let kilobyte = budget.kilobyte_cost + if decodes { DECODE_KILOBYTE_COST } else { 0 };
        let window = fair.window(judge.decoded(), length / 2).len().min(length);
        let decoded_window = (u128::from(window) * u128::from(decoded) / u128::from(length)) as u64;
        // On average a range spans a third of its window.
        let read = setup + kilobyte * decoded_window / 3 / 1024;
        let is_dear = read > (DEAR_READ_FACTOR * budget.read_cost).max(DEAR_READ_COST);
        let share = budget.case_cost / inputs.clamp(1, budget.max_inputs) as u64 / read;
        let reads = share.max(if is_dear { MIN_DEAR_READS } else { budget.min_reads });
        let is_crossed_job = judge.input().sampling == Sampling::Core && judge.subject().runs_whole_jobs();
        let reads = if is_crossed_job { reads.max(budget.crossed_jobs) } else { reads };
        Self { reads: reads.saturating_mul(scale), pass: kilobyte * (decoded / 1024) / read }
    }
}
