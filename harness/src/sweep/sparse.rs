//! Offsets and lengths past 2^31, read only inside a sparse file's islands of records.

use super::plans;
use crate::budgets::{FAR_CUTS, FIRST_RECORDS, MAX_SPARSE_BYTES, SEEK_PROBE_HOLE};
use crate::error::Error;
use crate::judge::Judge;
use crate::subject::{Sink, Staged};
use splitcheck_corpora::Content;
use splitcheck_oracles::{Anomaly, Plan, Range};

pub(super) const NO_FAR_OFFSETS: &str = "Offsets past 2^31 were not checked: the reader does not seek straight to a range of a \
                                        sparse file, or its records depend on where they lie.";
pub(super) const NO_LONG_RANGES: &str = "Ranges of over 2 GiB were not checked: the reader is slow to start again, or is not \
                                        seen to return a range's first records before it has read the rest.";

/// The input's own ranges of gigabytes, or `None` if the subject would have to read them whole.
pub(super) fn long_ranges(judge: &Judge) -> Result<Option<Vec<Plan>>, Error> {
    let (input, runner) = (judge.input(), &judge.runner);
    let (Content::Sparse { island, offsets }, Some(first)) =
        (&input.files[0].content, judge.decoded().islands().first().copied())
    else {
        return Ok(None);
    };
    if !judge.subject().pace().budget().restarts_cheaply {
        return Ok(None);
    }
    // A range over a hole that is harmless to load shows whether the reader streams.
    let range = Range::new(first.start, first.start + SEEK_PROBE_HOLE);
    let expected = judge.expected.read_window(range, runner.sink(None))?;
    if expected.failure.is_some() || expected.digest.count < FIRST_RECORDS {
        return Ok(None);
    }
    let probe = Staged::new(
        input.with_content(Content::Sparse { island: island.clone(), offsets: vec![offsets[0], range.end] }),
    );
    let seen = runner.on(&probe).read_range(range, &runner.sink(None))?;
    // One that seems to take less than it returns has mapped the file, and what it touches is not counted.
    let is_little = |taken: u32| (seen.bytes / 2..MAX_SPARSE_BYTES).contains(&taken.into());
    let streams = seen.bytes_taken.map_or(judge.subject().is_injectable(), is_little);
    let is_alike = seen.failure.is_none() && seen.digest.against(&expected.digest, judge.expected.rules).is_none();
    Ok((streams && is_alike).then(|| input.plans.clone()))
}

/// The plans for the far island, or `None` if the subject cannot be held to them: it reads files
/// whole or from their start, or its records depend on their offset.
pub(super) fn far_offsets(judge: &Judge) -> Result<Option<Vec<Plan>>, Error> {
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
