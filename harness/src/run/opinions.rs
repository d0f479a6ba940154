//! What other readers make of a finding's witness.

use crate::budgets::MAX_CONFIRMING_TASKS;
use crate::judge::{Judge, Observation, observe};
use crate::{Anomaly, Cuts, Error, Failure, Plan};
use splitcheck_oracles::text::{counted, printable};

/// What the stock reader that this one extends, and a real job, make of the same input.
pub(super) fn second_opinions(own: &Judge, seen: &Observation, split_size: Option<u64>) -> Result<Vec<String>, Error> {
    let (reader, judge_of) = (own.subject(), |other| Judge::new(other, own.runner.staged(), own.expected.overrides));
    let mut notes = Vec::new();
    // The parent is not blamed for hand-made ranges that its own splitter would refuse, as in gzip.
    if let Some(parent) = &reader.parent
        && let judge = judge_of(parent)?
        && (!matches!(seen.plan, Plan::Bounds(_)) || judge.fair()?.cuts == Cuts::Anywhere)
    {
        let by_parent = observe(&judge, &seen.plan, seen.injection)?;
        let counts = |seen: &Observation| seen.reads.iter().map(|(_, sink)| sink.digest.count).collect::<Vec<_>>();
        if by_parent.anomaly == seen.anomaly && (by_parent.output == seen.output || counts(&by_parent) == counts(seen))
        {
            notes.push(format!(
                "The fault is inherited: {}, which this class extends, fails in the same way.",
                parent.reader_name
            ));
        }
    }
    let as_job = if seen.plan == Plan::Unsplit { Some(Plan::Unsplit) } else { split_size.map(Plan::Size) };
    if let (Some(job), Some(plan), true) = (&reader.real_job, as_job, seen.injection.is_none()) {
        notes.push(by_real_job(&judge_of(job)?, &plan, seen)?);
    }
    Ok(notes)
}

/// Runs `plan` as a job, and says whether that shows what was `seen`.
fn by_real_job(job: &Judge, plan: &Plan, seen: &Observation) -> Result<String, Error> {
    let tasks = match plan {
        Plan::Size(size) if *plan != seen.plan => job.input().bytes().div_ceil(*size),
        _ => seen.reads.len() as u64,
    };
    if tasks > MAX_CONFIRMING_TASKS {
        return Ok(format!("No real job was run, since it would have {}.", counted(tasks, "task")));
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
