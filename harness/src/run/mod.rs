//! A whole check: sweep every unit, turn the failures into findings, and reach verdicts.

mod conclude;
mod evidence;
mod findings;
mod merge;
pub(crate) mod neighbours;
mod opinions;
mod ownership;
mod request;
mod rows;
mod sufficiency;
mod sweeps;
pub(crate) mod units;

pub use conclude::conclude;
pub(crate) use evidence::{Confirmed, Evidence, bare_finding};
pub use merge::merge;
pub use ownership::ownership;
pub use request::{Request, Target, is_hadoop, open};
pub(crate) use rows::{Checked, Example};

use crate::gate::{self, Gate};
use crate::{Error, interrupt};
use splitcheck_oracles::{Digest, Results, Shard};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// What is the same for every subject of a run.
#[derive(Default)]
pub struct Run<'a> {
    /// The folder of snapshots, and how to use it. Without one, nothing is read or written.
    pub gate: Option<Gate>,
    /// Only this part of the work.
    pub shard: Option<Shard>,
    /// No unit is started after this long.
    pub budget: Option<Duration>,
    /// Told how many units are done, and how many there are.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
    /// Told each row as soon as it is swept, for a report of a run that is stopped before it can return.
    pub swept: Option<&'a (dyn Fn(&splitcheck_oracles::Row) + Sync)>,
}

impl Run<'_> {
    /// Checks each target.
    pub fn check(&self, targets: &[Target]) -> Result<Results, Error> {
        let mut results = Results { shard: self.shard, ..Results::new(describe_request(targets)) };
        let total = targets
            .iter()
            .try_fold(0u64, |sum, target| units::units(target).map(|(_, count)| sum.saturating_add(count)))?;
        let (total, done) = (total.div_ceil(self.shard.map_or(1, |shard| shard.count)), AtomicU64::new(0));
        for (index, target) in targets.iter().enumerate() {
            let accepted =
                self.gate.as_ref().map_or(Ok(Vec::new()), |gate| gate.replay_accepted(target, &mut results.notes))?;
            let tell = |rows: &[Checked]| {
                self.swept.iter().for_each(|swept| rows.iter().for_each(|checked| swept(&checked.row)));
                self.progress.iter().for_each(|progress| progress(done.fetch_add(1, Relaxed) + 1, total));
            };
            let deadline = self.budget.and_then(|budget| Instant::now().checked_add(budget / targets.len() as u32));
            let (mut checked, note) = self.sweep(target, (index as u64) << 40, deadline, &tell)?;
            results
                .notes
                .extend(note.into_iter().chain(target.readers.iter().flat_map(|reader| reader.reader.take_notes())));
            let baseline = self.baseline(target, &checked, &accepted)?;
            results.interrupted = interrupt::check().is_err();
            interrupt::resume();
            let gate = self.gate.as_ref().filter(|_| !results.interrupted);
            let signatures: Vec<_> = accepted.iter().map(|accepted| accepted.signature().clone()).collect();
            let keep_data = gate.is_some_and(|gate| gate.keep_data);
            let new = findings::new_findings(target, &mut checked, &signatures, !results.interrupted, keep_data)?;
            match gate {
                Some(gate) => gate.judge(target, &mut checked, &baseline, accepted, new, &mut results)?,
                None => results.findings.extend(
                    new.into_iter()
                        .map(|evidence| evidence.finding)
                        .chain(accepted.into_iter().filter_map(gate::Accepted::still_failing)),
                ),
            }
            results.results.extend(checked.into_iter().map(|checked| checked.row));
            if results.interrupted {
                break;
            }
        }
        conclude(&mut results);
        Ok(results)
    }

    /// Snapshots pin the default run. Where this run is another and has a snapshot to write or to hold, that is made too.
    fn baseline(
        &self,
        target: &Target,
        checked: &[Checked],
        accepted: &[gate::Accepted],
    ) -> Result<Vec<Checked>, Error> {
        let has_snapshots =
            accepted.iter().any(gate::Accepted::is_open) || checked.iter().any(|each| !each.row.failures.is_empty());
        match target.request.default_run().filter(|_| self.gate.is_some() && has_snapshots) {
            Some(request) => {
                let (rows, _) = self.sweep(&Target { request, ..target.clone() }, 0, None, &|_| {})?;
                target.readers.iter().for_each(|reader| _ = reader.reader.take_notes());
                let is_made = |other: &Checked| {
                    checked.iter().any(|each| {
                        each.recipe.is_none() && (&each.row.case, each.reader) == (&other.row.case, other.reader)
                    })
                };
                Ok(rows.into_iter().filter(|row| !is_made(row)).collect())
            }
            None => Ok(Vec::new()),
        }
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
