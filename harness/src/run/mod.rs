//! A whole check: sweep every unit, turn the failures into findings, and reach verdicts.

mod conclude;
mod confirm;
mod cross_check;
mod default_size;
mod findings;
mod merge;
mod rows;
mod sufficiency;
mod sweeps;
mod target;
pub(crate) mod units;
pub(crate) mod user_files;
mod written;

pub use conclude::conclude;
pub(crate) use confirm::NewFinding;
#[cfg(feature = "gate")]
pub(crate) use confirm::{Reproduced, bare_finding};
pub(crate) use findings::new_findings;
pub use merge::merge;
pub(crate) use rows::{Candidate, SweptRow};
pub use target::Target;

use crate::error::Error;
use splitcheck_oracles::{Digest, Results, Row, Shard};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// What is the same for every subject of a run.
#[derive(Default)]
pub struct Run<'a> {
    /// Only this part of the work.
    pub shard: Option<Shard>,
    /// No unit is started after this long.
    pub budget: Option<Duration>,
    /// Told how many units are done, and how many there are.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
    /// Told each row as soon as it is swept, for a report of a run that is stopped before it can return.
    pub swept: Option<&'a (dyn Fn(&Row) + Sync)>,
}

impl Run<'_> {
    /// Checks each target. Every failure is a new finding; no snapshot is read or written.
    pub fn check(&self, targets: &[Target]) -> Result<Results, Error> {
        self.check_with(targets, |target, rows, results| {
            let found = new_findings(target, rows, &[], false, results)?;
            results.findings.extend(found.into_iter().map(|found| found.finding));
            Ok(())
        })
    }

    /// Sweeps each target in turn, and hands its finished rows to `explain`, which adds their findings.
    pub(crate) fn check_with(
        &self,
        targets: &[Target],
        mut explain: impl FnMut(&Target, &mut [SweptRow], &mut Results) -> Result<(), Error>,
    ) -> Result<Results, Error> {
        let mut results = Results { shard: self.shard, ..Results::new(describe_request(targets)) };
        let total = targets
            .iter()
            .try_fold(0u64, |sum, target| units::units(target).map(|(_, count)| sum.saturating_add(count)))?;
        let (total, done) = (total.div_ceil(self.shard.map_or(1, |shard| shard.count)), AtomicU64::new(0));
        let tell = |rows: &[SweptRow]| {
            self.swept.iter().for_each(|swept| rows.iter().for_each(|checked| swept(&checked.row)));
            self.progress.iter().for_each(|progress| progress(done.fetch_add(1, Relaxed) + 1, total));
        };
        for (index, target) in targets.iter().enumerate() {
            let deadline = self.budget.and_then(|budget| Instant::now().checked_add(budget / targets.len() as u32));
            let (mut rows, notes) = self.sweep(target, (index as u64) << 40, deadline, &tell)?;
            results.notes.extend(notes);
            explain(target, &mut rows, &mut results)?;
            results.results.extend(rows.into_iter().map(|checked| checked.row));
            if results.interrupted {
                break;
            }
        }
        conclude(&mut results);
        Ok(results)
    }
}

/// Equal for the shards of one run, on whatever machine each ran.
fn describe_request(targets: &[Target]) -> String {
    let describe = |target: &Target| {
        let seeds = &target.request.seeds;
        let readers = Vec::from_iter(target.readers.iter().map(|reader| (&reader.reader_name, &reader.declaration)));
        let details = format!("{readers:?} {:?} {}", target.request, env!("CARGO_PKG_VERSION"));
        format!("{} seeds {seeds:?} #{:016x}", target.name(), Digest::of_bytes(details.as_bytes()))
    };
    targets.iter().map(describe).collect::<Vec<_>>().join("; ")
}
