//! Landmarks that only the subject knows, found from where its records change hands.

use super::Origin;
use crate::budgets::{MAX_FIRST_SPLIT, PROBE_SPLITS};
use crate::error::Error;
use crate::judge::Judge;
use crate::subject::{Cuts, Sink};
use splitcheck_corpora::Format;
use splitcheck_oracles::{Landmark, LandmarkKind, Range};

/// Bytes that own a record, in a file of unknown format or a user's file in which the subject sees
/// other records than the decoder does, such as XML in lines.
pub(super) fn edges(judge: &Judge, origin: Origin) -> Result<Vec<Landmark>, Error> {
    let (subject, runner, input) = (judge.subject(), &judge.runner, judge.input());
    let is_unknown = input.format == Format::Unknown;
    if !is_unknown && (origin != Origin::User || judge.expected.is_written) {
        return Ok(Vec::new());
    }
    let unsplit = judge.expected.unsplit()?;
    let is_decoded = !is_unknown && unsplit.digest.count == judge.decoded().digest.count;
    if is_decoded || unsplit.failure.is_some() || subject.runs_whole_jobs() || input.files.len() > 1 {
        return Ok(Vec::new());
    }
    let (fair, budget, mut found) = (judge.fair()?, subject.pace().budget(), Vec::new());
    // These reads only aim the sweep. One that halts ends the search, and is left for the sweep to meet.
    let count = |read: Sink| {
        Some(read.digest.count).filter(|_| !read.failure.is_some_and(|failure| failure.anomaly.is_hang_or_crash()))
    };
    match fair.cuts {
        Cuts::Anywhere => add_changes(&mut found, input.bytes(), budget.edges_by_range, |range| {
            if range.is_empty() { Ok(Some(0)) } else { runner.read_range(range, &runner.sink(None)).map(count) }
        })?,
        Cuts::OwnSplits if fair.unit == 1 => {
            add_changes(&mut found, input.bytes().min(MAX_FIRST_SPLIT), budget.edges_by_split, |range| {
                runner.read_first_split(range.end).map(|read| read.map_or(Some(0), count))
            })?
        }
        Cuts::OwnSplits | Cuts::Never => {}
    }
    Ok(found)
}

/// From offsets spread below `limit`, bisects for the shortest range at which `owned` changes. Its
/// last byte is the one that owns a record.
/// `owned` gives `None` to end the search.
fn add_changes(
    found: &mut Vec<Landmark>,
    limit: u64,
    searches: u64,
    owned: impl Fn(Range) -> Result<Option<u64>, Error>,
) -> Result<(), Error> {
    for search in 0..searches {
        // The first search starts near the file's start, but not so near that a split of that size would make too many.
        let start =
            (limit / searches * search).max(limit / PROBE_SPLITS).max(found.last().map_or(1, |last| last.bytes.end));
        let Some(at_start) = owned(Range::new(start, start))? else { break };
        // The range grows until its count changes, and is then halved.
        let (mut same_until, mut changed_by, mut step) = (start, None, (limit / 1024).clamp(1, 4096));
        while changed_by.unwrap_or(limit) > same_until + 1 {
            let is_growing = changed_by.is_none() && start + step < limit;
            let end = if is_growing { start + step } else { same_until.midpoint(changed_by.unwrap_or(limit)) };
            let Some(count) = owned(Range::new(start, end))? else { return Ok(()) };
            (same_until, changed_by) = if count == at_start { (end, changed_by) } else { (same_until, Some(end)) };
            step = step.saturating_mul(4).min(limit);
        }
        let Some(changed_by) = changed_by else { break };
        found.push(Landmark::new(LandmarkKind::Record, changed_by - 1, 1));
    }
    Ok(())
}
