//! Landmarks that only the subject knows, found from where its records change hands.

use super::Origin;
use crate::judge::{Cuts, Trial};
use crate::{Error, Pace, Range};
use splitcheck_corpora::Format;
use splitcheck_oracles::{Landmark, LandmarkKind};
use std::sync::atomic::Ordering::Relaxed;

/// Through a subject's own splits, each question reads the file up to the cut. These go no further.
const MAX_FIRST_SPLIT: u64 = 8 << 20;

/// Bytes that own a record, in a file of unknown format or a user's file in which the subject sees
/// other records than the decoder does, such as XML in lines.
pub(super) fn edges(trial: &Trial, origin: Origin) -> Result<Vec<Landmark>, Error> {
    let (subject, length) = (trial.subject(), trial.whole().end);
    let is_unknown = trial.input().format == Format::Unknown;
    if !is_unknown && (origin != Origin::User || trial.has_written_truth) {
        return Ok(Vec::new());
    }
    let unsplit = trial.unsplit()?;
    let is_decoded = !is_unknown && unsplit.digest.count == trial.survey.digest.count;
    if is_decoded || unsplit.failure.is_some() || subject.whole_jobs || trial.input().files.len() > 1 {
        return Ok(Vec::new());
    }
    let is_quick = subject.pace <= Pace::Adapter;
    let found = match trial.cuts()? {
        Cuts::Anywhere => {
            let owned =
                |range: Range| Ok(if range.is_empty() { 0 } else { trial.read_window(range, false)?.digest.count });
            changes(length, if is_quick { 32 } else { 4 }, owned)
        }
        Cuts::Own if trial.size_unit()? == 1 => {
            changes(length.min(MAX_FIRST_SPLIT), if is_quick { 4 } else { 2 }, |range| {
                Ok(trial.runner.read_first_split(range.end)?.map_or(0, |sink| sink.digest.count))
            })
        }
        Cuts::Own | Cuts::Never => Ok(Vec::new()),
    };
    // A hang that the search met is no finding yet, and must not stop the sweep that would make it one.
    trial.runner.halted.store(false, Relaxed);
    found
}

/// From offsets spread below `limit`, bisects for the shortest range at which `owned` changes. Its
/// last byte is the one that owns a record.
fn changes(limit: u64, searches: u64, owned: impl Fn(Range) -> Result<u64, Error>) -> Result<Vec<Landmark>, Error> {
    let mut found: Vec<Landmark> = Vec::new();
    for search in 0..searches {
        // The first starts early, but not at a size that makes a splitter too many splits.
        let start = (limit / searches * search).max(limit / 4096).max(found.last().map_or(1, |last| last.bytes.end));
        let at_start = owned(Range::new(start, start))?;
        let has_changed = |end| owned(Range::new(start, end)).map(|count| count != at_start);
        let (mut same_until, mut reach) = (start, (limit / 1024).clamp(1, 4096));
        while start + reach < limit && !has_changed(start + reach)? {
            (same_until, reach) = (start + reach, reach * 4);
        }
        let mut changed_by = limit.min(start + reach);
        while changed_by > same_until + 1 {
            let middle = same_until.midpoint(changed_by);
            (same_until, changed_by) = if has_changed(middle)? { (same_until, middle) } else { (middle, changed_by) };
        }
        if changed_by >= limit {
            break;
        }
        found.push(Landmark::new(LandmarkKind::Record, changed_by - 1, 1));
    }
    Ok(found)
}
