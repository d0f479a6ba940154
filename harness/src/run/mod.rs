//! A whole check: sweep every unit, turn the failures into findings, and reach verdicts.

mod conclude;
mod confirm;
mod cross_check;
mod default_size;
mod findings;
mod merge;
mod plainer;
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
pub(crate) use findings::Explainer;
pub use merge::merge;
pub(crate) use rows::{Candidate, SweptRow};
pub use target::Target;

use crate::error::Error;
use splitcheck_oracles::{Digest, Finding, Results, Row, Shard, Signature};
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
    /// Told what happens, as it happens.
    pub watcher: Option<&'a (dyn Fn(Event) + Sync)>,
}

/// What a run tells its watcher.
pub enum Event<'a> {
    /// A case or a file has been swept.
    Swept {
        /// Its rows, for a report of a run that is stopped before it can return.
        rows: Vec<&'a Row>,
        /// How many have been swept.
        done: u64,
        /// How many there are.
        total: u64,
    },
    /// A failure in this case is about to be shrunk and confirmed.
    Shrinking(&'a str),
    /// A fault has been confirmed. The results may list it as a form of one that is found later.
    Found(&'a Finding),
}

impl Run<'_> {
    /// Checks each target. Every failure is a new finding; no snapshot is read or written.
    pub fn check(&self, targets: &[Target]) -> Result<Results, Error> {
        self.check_with(targets, vec![Vec::new(); targets.len()], false, |_, _, found, results| {
            results.findings.extend(found.into_iter().map(|found| found.finding));
            Ok(())
        })
    }

    /// Sweeps each target in turn. `record` is given its rows, and the findings for those failures that none of its
    /// `accepted` signatures covers. With `keep_data`, their snapshots may hold a user's bytes.
    pub(crate) fn check_with(
        &self,
        targets: &[Target],
        accepted: Vec<Vec<Signature>>,
        keep_data: bool,
        mut record: impl FnMut(&Target, &mut [SweptRow], Vec<NewFinding>, &mut Results) -> Result<(), Error>,
    ) -> Result<Results, Error> {
        let mut results = Results { shard: self.shard, ..Results::new(describe_request(targets)) };
        let total = targets
            .iter()
            .try_fold(0u64, |sum, target| units::units(target).map(|(_, count)| sum.saturating_add(count)))?;
        let (total, done) = (total.div_ceil(self.shard.map_or(1, |shard| shard.count)), AtomicU64::new(0));
        let tell = |event: Event| self.watcher.map_or((), |watcher| watcher(event));
        let tell_swept = |rows: &[SweptRow]| {
            let rows = rows.iter().map(|swept| &swept.row).collect();
            tell(Event::Swept { rows, done: done.fetch_add(1, Relaxed) + 1, total });
        };
        for (index, (target, accepted)) in targets.iter().zip(accepted).enumerate() {
            let deadline = self.budget.and_then(|budget| Instant::now().checked_add(budget / targets.len() as u32));
            let mut explainer = Explainer::new(target, accepted, keep_data, &tell);
            let explain = &mut |rows| explainer.add_early(rows);
            let (mut rows, notes) = self.sweep(target, (index as u64) << 40, deadline, &tell_swept, explain)?;
            results.notes.extend(notes);
            let found = explainer.finish(&mut rows, &mut results)?;
            record(target, &mut rows, found, &mut results)?;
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
