//! Offsets past 2^31, read only inside a sparse file's islands of records.

use super::plans;
use crate::budgets::{FAR_CUTS, MAX_SPARSE_BYTES, SEEK_PROBE_HOLE};
use crate::error::Error;
use crate::judge::Judge;
use crate::subject::{Sink, Staged};
use splitcheck_corpora::Content;
use splitcheck_oracles::{Anomaly, Plan, Range};

/// The plans for the far island, or `None` if the subject cannot be held to them: it reads files
/// whole or from their start, or its records depend on their offset.
pub(super) fn plans(judge: &Judge) -> Result<Option<Vec<Plan>>, Error> {
    let (decoded, runner, fair) = (judge.decoded(), &judge.runner, judge.fair()?);
    let [control, .., far] = decoded.islands()[..] else { return Ok(None) };
    let expected = judge.expected.read_window(control, runner.sink(None))?;
    if expected.failure.is_some() || expected.digest.count == 0 || !seeks(judge, control.len())? {
        return Ok(None);
    }
    let seen = runner.read_range(control, &runner.sink(None))?;
    let depends_on_offset = seen.digest.count == expected.digest.count
        && seen.digest.against(&expected.digest, judge.expected.rules).is_some();
    if is_exhausted(&seen) || depends_on_offset {
        return Ok(None);
    }
    // The island is centred on a power of two, such as 2^31.
    let power = far.end.next_power_of_two() / 2;
    let cuts = [power - 1, power, power + 1, far.end - 2];
    let mut plans: Vec<_> = cuts.iter().filter_map(|cut| fair.plan(decoded, &[*cut])).collect();
    let inside = plans::spots(decoded).filter(|spot| far.start < spot.cut && spot.cut < far.end);
    plans.extend(plans::round(decoded, fair, &inside.take(FAR_CUTS).collect::<Vec<_>>()));
    Ok(Some(plans))
}

/// Whether the reader takes no more bytes for an island behind a large hole than for one behind a tiny hole.
fn seeks(judge: &Judge, length: u64) -> Result<bool, Error> {
    let Content::Sparse { island, .. } = &judge.input().files[0].content else { return Ok(false) };
    let behind = |hole: u64| {
        let staged =
            Staged::new(judge.input().with_content(Content::Sparse { island: island.clone(), offsets: vec![hole] }));
        judge.runner.on(&staged).read_range(Range::new(hole + 2, hole + 2 + length), &judge.runner.sink(None))
    };
    let (near, far) = (behind(1)?, behind(SEEK_PROBE_HOLE)?);
    Ok(!is_exhausted(&far)
        && match near.bytes_taken.zip(far.bytes_taken) {
            Some((near, far)) => u64::from(far.saturating_sub(near)) < MAX_SPARSE_BYTES,
            // Without the system's I/O counters, a reader that scans the hole can be stopped only if it reads through us.
            None => judge.subject().is_injectable(),
        })
}

/// Whether the read ran out of time or memory.
fn is_exhausted(read: &Sink) -> bool {
    read.failure.as_ref().is_some_and(|failure| failure.anomaly != Anomaly::Error || failure.class.contains("Memory"))
}
