//! Sweeps: choosing the plans for one input, running them, and keeping account of what they covered.

mod choice;
mod coverage;
mod discover;
mod disturb;
mod effort;
pub(crate) mod plans;
mod sparse;
mod sweeper;
#[cfg(test)]
mod tests;

pub(crate) use choice::{Chooser, left_out};
pub(crate) use coverage::Coverage;
pub(crate) use effort::is_sampled;

use crate::judge::{Fault, Runner, Trial};
use crate::{Error, Failure, Input, Request, Staged, Subject};
use effort::Effort;
use serde::{Deserialize, Serialize};
use splitcheck_corpora::Content;
use splitcheck_oracles::{Counts, Injection};
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use sweeper::Sweeper;

/// Changes whenever the default sweep makes other plans, since snapshots hold digests of its failures.
pub(crate) const REVISION: u32 = 2;
/// One plan's splits are all held at once.
const MAX_SPLITS: u64 = 1 << 20;
/// Past this, the default sweep reads a file from end to end only once.
const LARGE_BYTES: u64 = 16 << 20;
/// How much a compressed file is taken to expand, before it has been decoded.
const GUESSED_EXPANSION: u64 = 64;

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
#[derive(Default)]
pub(crate) struct Swept {
    pub counts: Counts,
    pub coverage: Coverage,
    pub notes: BTreeSet<String>,
    /// Why the subject declined the input, if it did.
    pub refusal: Option<Failure>,
    pub faults: Vec<Fault>,
    /// The single cuts and the split sizes that were tried, if anything failed.
    pub cuts_tried: Vec<u64>,
    pub sizes_tried: Vec<u64>,
    /// Whether a hang or a crash ended it early.
    pub halted: bool,
}

pub(crate) fn sweep(subject: &Subject, staged: &Staged, request: &Request, origin: Origin) -> Result<Swept, Error> {
    let (input, sizes) = (staged.input(), &request.sizes);
    check_sizes(input, sizes)?;
    let prepare = || Trial::new(subject, staged, request.overrides);
    if !sizes.is_empty() && matches!(input.files[0].content, Content::Disk { .. }) {
        // A large file is decoded for its truth while the subject reads it.
        let expansion = if input.is_compressed() { GUESSED_EXPANSION } else { 1 };
        let runner = Runner::new(subject, staged, input.bytes() * expansion);
        let (trial, readings) = rayon::join(prepare, || runner.read_sizes(sizes, Injection::default()));
        let trial = trial?;
        trial.runner.reads.fetch_add(runner.reads.into_inner(), Relaxed);
        return Sweeper::new(&trial, request, origin).run(Some(readings?));
    }
    let mut trial = prepare()?;
    if sizes.is_empty() && matches!(request.sweep, Sweep::Auto | Sweep::Landmarks) {
        trial.edges = discover::edges(&trial, origin)?;
    }
    Sweeper::new(&trial, request, origin).run(None)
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
