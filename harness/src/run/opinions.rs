//! What other readers make of a finding's witness.

use crate::judge::{Judge, Observation, observe};
use crate::{Cuts, Error, Plan};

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
        notes.push(match observe(&judge_of(job)?, &plan, seen.injection)?.anomaly {
            Some(anomaly) => format!("Confirmed by a real job, in which the anomaly is {anomaly}."),
            None => "A real job at this split size did not show it.".into(),
        });
    }
    Ok(notes)
}
