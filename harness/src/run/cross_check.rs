//! What other readers make of a finding's witness.

use super::Target;
use crate::budgets::MAX_CONFIRMING_TASKS;
use crate::error::Error;
use crate::judge::{Judge, Observation, describe, observe};
use crate::subject::{CrossCheck, Cuts, Subject};
use splitcheck_oracles::text::{counted, printable};
use splitcheck_oracles::{Anomaly, Failure, Plan, Witness};
use std::sync::Arc;

/// A note from each subject that the reader is cross-checked with.
pub(super) fn cross_check(own: &Judge, seen: &Observation, split_size: Option<u64>) -> Result<Vec<String>, Error> {
    let as_job = if seen.plan == Plan::Unsplit { Some(Plan::Unsplit) } else { split_size.map(Plan::Size) };
    let (mut notes, staged) = (Vec::new(), own.runner.staged().in_process(None));
    for (why, other) in &own.subject().cross_checks {
        let judge = || Judge::new(other, &staged, own.expected.overrides);
        notes.extend(match (why, &as_job) {
            (CrossCheck::Parent, _) => by_parent(&judge()?, seen)?,
            (CrossCheck::RealJob, Some(plan)) if seen.injection.is_none() => Some(by_real_job(&judge()?, plan, seen)?),
            (CrossCheck::RealJob, _) => None,
        });
    }
    Ok(notes)
}

/// For an error: a note on the first variant of the same reader that goes wrong on that plan with no error.
pub(super) fn in_silence(target: &Target, own: &Judge, seen: &Observation) -> Result<Option<String>, Error> {
    let (reader, staged) = (own.subject(), own.runner.staged().in_process(None));
    let is_variant = |other: &&Subject| Arc::ptr_eq(&other.reader, &reader.reader) && other.variant != reader.variant;
    for other in target.readers.iter().filter(is_variant).filter(|_| seen.anomaly == Some(Anomaly::Error)) {
        let judge = Judge::new(other, &staged, own.expected.overrides)?;
        let by_other = observe(&judge, &seen.plan, seen.injection)?;
        if by_other.diff.is_some() && by_other.reading.failure.is_none() && judge.expected.unsplit()?.failure.is_none()
        {
            let Witness { summary, record, .. } = describe(&judge, &by_other, None)?;
            return Ok(Some(format!("As {} it gives no error, and {summary}: {record}.", other.reader_name)));
        }
    }
    Ok(None)
}

/// Says so if the reader that this one extends fails as was `seen`.
fn by_parent(parent: &Judge, seen: &Observation) -> Result<Option<String>, Error> {
    // The parent is not blamed for hand-made ranges that its own splitter would refuse, as in gzip.
    if matches!(seen.plan, Plan::Bounds(_)) && parent.fair()?.cuts != Cuts::Anywhere {
        return Ok(None);
    }
    let by_parent = observe(parent, &seen.plan, seen.injection)?;
    let counts = |seen: &Observation| seen.reads.iter().map(|(_, sink)| sink.digest.count).collect::<Vec<_>>();
    let is_alike =
        by_parent.anomaly == seen.anomaly && (by_parent.output == seen.output || counts(&by_parent) == counts(seen));
    let name = &parent.subject().reader_name;
    Ok(is_alike.then(|| format!("The fault is inherited: {name}, which this class extends, fails in the same way.")))
}

/// Runs `plan` as a job, and says whether that shows what was `seen`.
fn by_real_job(job: &Judge, plan: &Plan, seen: &Observation) -> Result<String, Error> {
    let tasks = match plan {
        Plan::Size(size) if *plan != seen.plan => job.input().bytes().div_ceil(*size),
        _ => seen.reads.len() as u64,
    };
    if tasks > MAX_CONFIRMING_TASKS {
        return Ok(format!("No real job was run, since it would have {}.", counted(tasks, "task")));
    } else if seen.anomaly == Some(Anomaly::Hang) {
        return Ok("No real job was run, since it could only be waited for.".into());
    } else if seen.anomaly == Some(Anomaly::Reordered) && !job.expected.rules.order {
        return Ok("No real job was run, since its tasks keep no order.".into());
    }
    let by_job = match observe(job, plan, seen.injection) {
        // The finding stands, whatever keeps a job from running.
        Err(Error::Setup(cause)) => return Ok(format!("A real job could not check this: {cause}.")),
        observed => observed?,
    };
    // A job can fail for reasons of its own, such as a setting that its XML file cannot hold.
    let was_seen = |failure: &Failure| {
        let of_reads = seen.reads.iter().filter_map(|(_, sink)| sink.failure.as_deref());
        of_reads
            .chain(seen.reading.failure.as_deref())
            .any(|own| own.anomaly == failure.anomaly && (own.class == failure.class || own.anomaly.is_hang_or_crash()))
    };
    Ok(match (by_job.reading.failure.as_deref(), by_job.anomaly) {
        (Some(failure), _) if !was_seen(failure) => {
            let words = printable(format!("{} {}", failure.class, failure.message).trim());
            format!("A real job at this split size fails in another way ({words}).")
        }
        (_, Some(anomaly)) => format!("Confirmed by a real job, in which the anomaly is {anomaly}."),
        (_, None) => "A real job at this split size did not show it.".into(),
    })
}
