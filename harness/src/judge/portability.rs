//! Whether a subject's records can be stored. Some readers put the file's path in them, and that is
//! another temporary folder in every run.

use super::trial::cached;
use super::{Runner, Trial};
use crate::{Error, Staged};
use splitcheck_oracles::{Digest, Rules};

/// Only the first split of this size is compared.
const SAMPLE_BYTES: u64 = 1 << 20;

impl Trial<'_> {
    /// Whether the same file gives the same records in another folder.
    pub fn is_portable(&self) -> Result<bool, Error> {
        let staged = self.runner.staged;
        if self.has_written_truth || !staged.is_on_disk() || self.input().is_sparse() {
            return Ok(true);
        }
        let sample = |staged: &Staged| {
            let runner = Runner::new(self.subject(), staged, self.runner.decoded_bytes);
            let read = runner.read_first_split(runner.unsplit_size().min(SAMPLE_BYTES))?;
            Ok::<_, Error>(read.map(|sink| sink.digest.condensed(Rules { order: false, ..self.rules })))
        };
        cached(&self.portable, || Ok(sample(staged)? == sample(&Staged::new(self.input().clone()))?)).copied()
    }

    /// A number for some records that is the same in every run: their hash, or failing that their count.
    pub fn to_store(&self, records: &Digest, rules: Rules) -> Result<u64, Error> {
        Ok(if self.is_portable()? { records.condensed(rules) } else { records.count })
    }
}
