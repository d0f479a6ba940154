//! Sweeps: choosing the plans for one input, running them, and keeping account of what they covered.

mod aimed;
mod coverage;
mod discover;
mod effort;
mod isolation;
mod planner;
pub(crate) mod plans;
mod request;
mod rerun;
mod sparse;
mod sweeper;
#[cfg(test)]
mod tests;

pub(crate) use coverage::Coverage;
pub(crate) use effort::is_sampled;
pub(crate) use isolation::{PassedPlan, read_in_isolation};
pub(crate) use planner::{Planner, given_plans, left_out};
pub use request::Request;
pub(crate) use sweeper::{has_cut, is_said_to_be_unsplittable};

use crate::budgets::{GUESSED_EXPANSION, MAX_AIMED_SPLITS, MAX_SPLITS};
use crate::error::Error;
use crate::execute::Runner;
use crate::judge::{FailureGroup, Judge};
use crate::subject::{Staged, Subject};
use effort::Effort;
use serde::{Deserialize, Serialize};
use splitcheck_corpora::{Content, Input};
use splitcheck_oracles::{Counts, Injection, InputOutcome};
use std::collections::BTreeSet;
use sweeper::Sweeper;

/// Changes whenever the default sweep makes other plans, since snapshots hold digests of its failures.
pub(crate) const REVISION: u32 = 5;

/// A set of plans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sweep {
    /// The cheapest and likeliest plans for each input, crossed with short reads and small buffers.
    #[default]
    Auto,
    /// Every range, which proves every plan. For files of up to 1 KiB.
    EveryRange,
    /// Every split size, through the subject's own splitter. For files of up to 1 MiB.
    EverySize,
    /// The cuts near landmarks.
    Landmarks,
}

/// Where an input comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// It is one of a case of this many.
    Case(usize),
    User,
}

/// What sweeping one input came to.
pub(crate) struct SweptInput {
    pub outcome: InputOutcome,
    pub counts: Counts,
    pub coverage: Coverage,
    pub notes: BTreeSet<String>,
    /// The subject's words, if its unsplit read ended in an error.
    pub refusal: Option<String>,
    pub groups: Vec<FailureGroup>,
    /// The single cuts and the split sizes that were tried, if anything failed.
    pub cuts_tried: Vec<u64>,
    pub sizes_tried: Vec<u64>,
    /// A plan to read again in a fresh process.
    pub passed: Option<PassedPlan>,
    /// Whether a hang or a crash ended it early.
    pub halted: bool,
}

impl SweptInput {
    /// That of an input which is not read.
    pub fn unread(outcome: InputOutcome) -> Self {
        let (counts, coverage, notes, refusal, groups, cuts_tried, sizes_tried, passed, halted) = Default::default();
        Self { outcome, counts, coverage, notes, refusal, groups, cuts_tried, sizes_tried, passed, halted }
    }
}

pub(crate) fn sweep(
    subject: &Subject,
    staged: &Staged,
    request: &Request,
    origin: Origin,
) -> Result<SweptInput, Error> {
    let (input, sizes) = (staged.input(), &request.sizes);
    if !suits(input, request) {
        return Ok(SweptInput::unread(InputOutcome::NotSampled));
    }
    check_sizes(input, sizes)?;
    let prepare = || Judge::new(subject, staged, request.overrides);
    let is_large = matches!(input.files[0].content, Content::Disk { .. });
    if is_large && !sizes.is_empty() && subject.declaration.min_split_size.is_none() {
        // A large file is decoded for its truth while the subject reads it.
        let expansion = if input.is_compressed() { GUESSED_EXPANSION } else { 1 };
        let runner = Runner::new(subject, staged, input.bytes() * expansion);
        let (judge, readings) = rayon::join(prepare, || runner.read_sizes(sizes, Injection::default()));
        let mut swept = Sweeper::new(&judge?, request, origin).sweep(Some(readings?))?;
        swept.counts.reads += runner.reads();
        return Ok(swept);
    }
    let mut judge = prepare()?;
    if sizes.is_empty() && matches!(request.sweep, Sweep::Auto | Sweep::Landmarks) {
        judge.expected.decoded.edges = discover::edges(&judge, origin)?;
    }
    Sweeper::new(&judge, request, origin).sweep(None)
}

/// An input that is there for its own plans is too large for a named sweep, or for small given sizes.
pub(crate) fn suits(input: &Input, request: &Request) -> bool {
    let is_affordable = |size: &u64| input.bytes() / size <= MAX_AIMED_SPLITS;
    !input.is_aimed() || (request.sweep == Sweep::Auto && request.sizes.iter().all(is_affordable))
}

/// Refuses a split size that would make more splits than can be held.
pub(crate) fn check_sizes(input: &Input, sizes: &[u64]) -> Result<(), Error> {
    let least = input.bytes().div_ceil(MAX_SPLITS);
    match sizes.iter().find(|size| **size < least) {
        Some(size) if !input.is_sparse() => Err(Error::Setup(format!(
            "--split-size {size} cuts {} into more than {MAX_SPLITS} splits; give at least {least}",
            input.files[0].name
        ))),
        _ => Ok(()),
    }
}
