//! Sweeps every unit of one target, side by side, and returns their rows in order.

use super::sufficiency::excuse_wrong_corpora;
use super::units::{Unit, units};
use super::{Run, SweptRow, Target, rows};
use crate::budgets::ISOLATED_FILES;
use crate::error::Error;
use crate::interrupt;
use crate::sweep::read_in_isolation;
use rayon::prelude::*;
use splitcheck_oracles::text::{counted, grouped};
use splitcheck_oracles::{FailureMap, InputOutcome};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

impl Run<'_> {
    /// The rows of each unit that is finished before an interrupt, and notes for the report.
    ///
    /// `tell` gets each unit's rows as soon as they are made. `explain` gets those with failures to show in the order of
    /// the run, so that what it makes of them does not depend on the workers.
    pub(crate) fn sweep(
        &self,
        target: &Target,
        first_order: u64,
        deadline: Option<Instant>,
        tell: &(dyn Fn(&[SweptRow]) + Sync),
        explain: &mut (dyn FnMut(Vec<SweptRow>) -> Result<(), Error> + Send),
    ) -> Result<(Vec<SweptRow>, Vec<String>), Error> {
        let ((units, count), seeds) = (units(target)?, &target.request.seeds);
        let in_shard = |order: u64| self.shard.is_none_or(|shard| order % shard.count + 1 == shard.index);
        let in_time = |order: u64| {
            order < self.shard.map_or(1, |shard| shard.count)
                || deadline.is_none_or(|deadline| Instant::now() < deadline)
        };
        // Files and the first seed's cases are owed a row even if time runs out, so that nothing passes without them.
        let timed = (0..).zip(units).map(|(order, unit)| (order, in_time(order), unit));
        let due = timed.take_while(|(_, in_time, unit)| *in_time || unit.is_in_first_round(seeds));
        let (started, checked, earliest) = (AtomicU64::new(0), Mutex::new(Vec::new()), Mutex::new(BTreeMap::new()));
        let (first, step) = self.shard.map_or((0, 1), |shard| (shard.index - 1, shard.count));
        let (waiting, in_turn) = (Mutex::new(BTreeMap::new()), Mutex::new((first, explain)));
        let counted_due = due.inspect(|(_, in_time, _)| _ = started.fetch_add((*in_time).into(), Relaxed));
        let outcome =
            counted_due.filter(|(order, ..)| in_shard(*order)).par_bridge().try_for_each(|(order, in_time, unit)| {
                let mut rows = match in_time {
                    true => rows::check_unit(target, &unit, first_order + order)?,
                    false => rows::unreached(target, &unit, first_order + order),
                };
                // A campaign would otherwise hold inputs for every seed, and a folder for every file.
                let is_first_round = unit.is_in_first_round(seeds);
                let is_isolated = is_first_round && (order < ISOLATED_FILES || !matches!(unit, Unit::File(..)));
                let mut earliest = earliest.lock().expect("no panic holds this lock");
                for checked in &mut rows {
                    checked.passed.take_if(|_| !is_isolated);
                    checked.candidates.retain(|candidate| {
                        let first = earliest.entry(candidate.group.count.class.clone()).or_insert(order);
                        *first = order.min(*first);
                        is_first_round || *first == order
                    });
                }
                drop(earliest);
                tell(&rows);
                let failing = Vec::from_iter(rows.iter().filter(|swept| !swept.candidates.is_empty()).cloned());
                let waiting = || waiting.lock().expect("no panic holds this lock");
                waiting().insert(order, failing);
                checked.lock().expect("no panic holds this lock").extend(rows);
                // One worker explains while the others sweep on.
                let Ok(mut in_turn) = in_turn.try_lock() else { return Ok(()) };
                let (next, explain) = &mut *in_turn;
                while let Some(rows) = { waiting().remove(next) } {
                    *next += step;
                    explain(rows)?;
                }
                Ok(())
            });
        let mut checked: Vec<SweptRow> = checked.into_inner().expect("no panic holds this lock");
        checked.sort_by_key(|checked| checked.row.order);
        match outcome.and_then(|()| isolate(target, &mut checked)) {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(error) => return Err(error),
        }
        // A shard sees too little of a corpus to tell that it is the wrong one, so `merge` does that.
        if self.shard.is_none() {
            excuse_wrong_corpora(checked.iter_mut().map(|checked| &mut checked.row));
        }
        for SweptRow { row, candidates, .. } in &mut checked {
            candidates.retain(|candidate| row.failures.iter().any(|count| count.class == candidate.group.count.class));
        }
        let last = checked.iter().rfind(|checked| checked.row.counts.inputs > 0);
        let note = last.filter(|_| deadline.is_some() && interrupt::check().is_ok()).map(|last| {
            let (started, name, all) = (started.into_inner(), target.name(), counted(count, "case"));
            match started < count {
                true => {
                    format!("The budget for {name} ran out after {} of {all}, at {}.", grouped(started), last.row.case)
                }
                false => format!("All {all} of {name} were checked within the budget."),
            }
        });
        let measured = target.readers.iter().flat_map(|reader| reader.reader.take_notes());
        Ok((checked, note.into_iter().chain(measured).collect()))
    }
}

/// Reads one plan of each row again in a fresh process, and adds what that shows to the row.
fn isolate(target: &Target, checked: &mut [SweptRow]) -> Result<(), Error> {
    let mut rows: Vec<_> = checked.iter_mut().filter_map(|checked| Some((checked.passed.take()?, checked))).collect();
    let plans: Vec<_> = rows.iter().map(|(passed, checked)| (&target.readers[checked.reader], passed)).collect();
    for ((reads, group), (passed, checked)) in read_in_isolation(&plans)?.into_iter().zip(&mut rows) {
        checked.row.counts.plans += 1;
        checked.row.counts.reads += reads;
        if let Some(group) = group {
            checked.add(group.count.clone(), &passed.input, &group, FailureMap::default);
            checked.row.outcomes.change(InputOutcome::Checked, InputOutcome::Failed, u64::from(passed.was_checked));
        }
    }
    Ok(())
}
