//! What a run is asked to read, and how to cut it.

use super::{REVISION, Sweep};
use crate::judge::Overrides;
use splitcheck_corpora::cases::DEFAULT_SEED;
use splitcheck_oracles::{Digest, Options};
use std::ops::Range;
use std::path::PathBuf;

/// The inputs and sweeps for one subject.
#[derive(Clone, Debug)]
pub struct Request {
    /// Each is `CORPUS[/CASE][@SEED]`. With no corpus and no file, the subject's own corpora are read.
    pub corpora: Vec<String>,
    /// The user's files, or folders of them.
    pub files: Vec<PathBuf>,
    /// The seeds of the generated cases.
    pub seeds: Range<u64>,
    /// How to cut, unless `sizes` says.
    pub sweep: Sweep,
    /// Exactly these split sizes.
    pub sizes: Vec<u64>,
    /// Only the plans that the inputs themselves name, as when a historical test is replayed.
    pub fixed_plans_only: bool,
    /// Changes to the rules of judgement.
    pub overrides: Overrides,
    /// Options added to every input's.
    pub defines: Options,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            corpora: Vec::new(),
            files: Vec::new(),
            seeds: DEFAULT_SEED..DEFAULT_SEED + 1,
            sweep: Sweep::Auto,
            sizes: Vec::new(),
            fixed_plans_only: false,
            overrides: Overrides::default(),
            defines: Options::new(),
        }
    }
}

impl Request {
    /// Whether splitcheck chooses the plans.
    pub(crate) fn is_automatic(&self) -> bool {
        self.sweep == Sweep::Auto && self.sizes.is_empty() && !self.fixed_plans_only
    }

    /// Equal for two requests that choose the same plans for any one input. Options and rules are no part of
    /// it: they are free to differ, but what a snapshot pins must hold under them.
    pub(crate) fn recipe(&self) -> String {
        let words = [REVISION.into(), self.sweep as u64, self.fixed_plans_only.into()];
        format!("{:016x}", Digest::of_words(words.into_iter().chain(self.sizes.iter().copied())))
    }

    /// The same corpora and files at the default seed and sweep, unless this request takes that in.
    pub(crate) fn default_run(&self) -> Option<Self> {
        let corpora: Vec<_> =
            self.corpora.iter().map(|selector| selector.split('@').next().unwrap_or(selector).into()).collect();
        let Self { seeds, sweep, sizes, fixed_plans_only, .. } = Self::default();
        let is_included = self.is_automatic() && self.seeds.contains(&DEFAULT_SEED) && corpora == self.corpora;
        (!is_included).then(|| Self { corpora, seeds, sweep, sizes, fixed_plans_only, ..self.clone() })
    }
}
