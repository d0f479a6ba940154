//! Whether a subject's records can be stored. Some readers put the file's path in them, and that is
//! another temporary folder in every run.

use super::Runner;
use crate::budgets::PORTABILITY_BYTES;
use crate::error::Error;
use crate::subject::Staged;
use splitcheck_oracles::Rules;

/// Whether the runner's input gives the same records in any folder.
pub(crate) fn is_portable(runner: &Runner, rules: Rules) -> Result<bool, Error> {
    if !runner.staged().is_on_disk() || runner.input().is_sparse() {
        return Ok(true);
    }
    // Both copies are new, since a reader that keeps state may have been changed by the reads so far.
    let in_new_folder = || {
        let copy = Staged::new(runner.input().clone());
        let first = runner.on(&copy).read_first_split(runner.unsplit_size().min(PORTABILITY_BYTES))?;
        Ok::<_, Error>(first.map(|sink| sink.digest.condensed(Rules { order: false, ..rules })))
    };
    Ok(in_new_folder()? == in_new_folder()?)
}
