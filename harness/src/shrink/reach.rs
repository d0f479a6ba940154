//! Finds a real split size that reaches a hand-made cut.

use crate::judge::{Observation, Trial};
use crate::{Anomaly, Error, Plan};

/// The largest split size at which the subject's own splitter cuts at `cut` and fails as `seen` does.
/// Only a divisor of the cut can; `failing` are sizes that are known to fail.
pub(crate) fn reaching_size(
    trial: &Trial,
    seen: &Observation,
    cut: u64,
    failing: &[u64],
) -> Result<Option<u64>, Error> {
    const MAX_SPLITS: u64 = 4096;
    let is_small = trial.window_of(&seen.plan).is_none();
    if !is_small && let Some(size) = failing.iter().find(|size| cut.is_multiple_of(**size)) {
        return Ok(Some(*size));
    }
    let costly = seen.anomaly.is_some_and(Anomaly::is_hang_or_crash);
    let divisors = (1..=cut.min(MAX_SPLITS)).filter(|parts| cut.is_multiple_of(*parts)).map(|parts| cut / parts);
    for size in divisors.filter(|size| trial.whole().end / size <= MAX_SPLITS).take(if costly { 2 } else { 24 }) {
        let Some(Ok(splits)) = trial.runner.splits(&[size])?.pop() else { continue };
        let starts: Vec<_> = splits.iter().flat_map(|split| &split.extents).map(|extent| extent.range.start).collect();
        if !starts.contains(&cut) {
            continue;
        }
        // In a large input, the splits inside the window stand for them all.
        let plan = match trial.window_of(&seen.plan) {
            Some(window) => Plan::Bounds(
                [window.start]
                    .into_iter()
                    .chain(starts.into_iter().filter(|start| *start > window.start && *start < window.end))
                    .chain([window.end])
                    .collect(),
            ),
            None => Plan::Size(size),
        };
        if trial.observe(&plan, seen.injection)?.anomaly == seen.anomaly {
            return Ok(Some(size));
        }
    }
    Ok(None)
}
