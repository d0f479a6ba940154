//! A whole check: sweep every unit, turn the failures into findings, and reach verdicts.

mod conclude;
mod evidence;
mod findings;
mod merge;
mod opinions;
mod ownership;
mod request;
mod rows;
pub(crate) mod units;

pub use conclude::conclude;
pub(crate) use evidence::{Evidence, bare_finding};
pub use merge::merge;
pub use ownership::ownership;
pub use request::{Request, Target, is_hadoop, open};
pub(crate) use rows::{Checked, Example};

use crate::gate::{self, Gate};
use crate::{Error, interrupt};
use rayon::prelude::*;
use splitcheck_oracles::text::{counted, grouped};
use splitcheck_oracles::{Digest, Results, Shard};
use std::collections::BTreeSet;
use std::sync::Mutex;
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
            let tick = || self.progress.iter().for_each(|progress| progress(done.fetch_add(1, Relaxed) + 1, total));
            let deadline = self.budget.and_then(|budget| Instant::now().checked_add(budget / targets.len() as u32));
            let mut checked = self.sweep(target, (index as u64) << 40, deadline, &tick, &mut results)?;
            results.interrupted = interrupt::check().is_err();
            interrupt::resume();
            results.notes.extend(target.readers.iter().flat_map(|reader| reader.reader.take_notes()));
            let gate = self.gate.as_ref().filter(|_| !results.interrupted);
            let standing: Vec<_> = accepted.iter().map(|accepted| accepted.signature().clone()).collect();
            let new = findings::new_findings(
                target,
                &mut checked,
                &standing,
                !results.interrupted,
                gate.is_some_and(|gate| gate.keep_data),
            )?;
            match gate {
                Some(gate) => gate.judge(target, &mut checked, accepted, new, &mut results)?,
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

    /// The rows of each unit that is finished before the deadline or an interrupt, in order.
    fn sweep(
        &self,
        target: &Target,
        first_order: u64,
        deadline: Option<Instant>,
        tick: &(dyn Fn() + Sync),
        results: &mut Results,
    ) -> Result<Vec<Checked>, Error> {
        let (units, count) = units::units(target)?;
        let in_shard = |order: u64| self.shard.is_none_or(|shard| order % shard.count + 1 == shard.index);
        let in_time = |order: u64| {
            order < self.shard.map_or(1, |shard| shard.count)
                || deadline.is_none_or(|deadline| Instant::now() < deadline)
        };
        let started = AtomicU64::new(0);
        let due =
            (0..).zip(units).take_while(|(order, _)| in_time(*order)).inspect(|_| _ = started.fetch_add(1, Relaxed));
        let (checked, classes) = (Mutex::new(Vec::new()), Mutex::new(std::collections::BTreeMap::new()));
        let outcome = due.filter(|(order, _)| in_shard(*order)).par_bridge().try_for_each(|(order, unit)| {
            let mut rows = rows::check_unit(target, &unit, first_order + order)?;
            // A campaign would otherwise hold an input for every failing seed.
            let mut earliest = classes.lock().expect("no panic holds this lock");
            for checked in rows.iter_mut().filter(|checked| !checked.is_standing) {
                checked.examples.retain(|example| {
                    *earliest
                        .entry(example.fault.tally.class.clone())
                        .and_modify(|first: &mut u64| *first = order.min(*first))
                        .or_insert(order)
                        == order
                });
            }
            self.swept.iter().for_each(|swept| rows.iter().for_each(|checked| swept(&checked.row)));
            checked.lock().expect("no panic holds this lock").extend(rows);
            tick();
            Ok(())
        });
        if let Err(error) = outcome
            && !matches!(error, Error::Interrupted)
        {
            return Err(error);
        }
        let mut checked: Vec<Checked> = checked.into_inner().expect("no panic holds this lock");
        checked.sort_by_key(|checked| checked.row.order);
        if let (Some(_), Some(last), Ok(())) = (deadline, checked.last(), interrupt::check()) {
            let (started, name, case) = (started.into_inner(), target.name(), &last.row.case);
            results.notes.push(match started < count {
                true => format!(
                    "The budget for {name} ran out after {} of {}, at {case}.",
                    grouped(started),
                    counted(count, "case")
                ),
                false => format!("All {} of {name} were checked within the budget.", counted(count, "case")),
            });
        }
        Ok(checked)
    }
}

/// Equal for the shards of one run, on whatever machine each ran.
fn describe_request(targets: &[Target]) -> String {
    let describe = |target: &Target| {
        let Request { corpora, files, seeds, .. } = &target.request;
        let readers: BTreeSet<_> = target.readers.iter().map(|reader| &reader.reader_name).collect();
        let details =
            format!("{readers:?} {corpora:?} {files:?} {} {}", target.request.recipe(), env!("CARGO_PKG_VERSION"));
        format!("{} seeds {seeds:?} #{:016x}", target.name(), Digest::of_bytes(details.as_bytes()))
    };
    targets.iter().map(describe).collect::<Vec<_>>().join("; ")
}
