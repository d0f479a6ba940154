//! Finds a real split size that makes a hand-made plan's cut.

use crate::budgets::{DEAR_SIZES_TRIED_FOR_CUT, PROBE_SPLITS, SIZES_TRIED_FOR_CUT};
use crate::error::Error;
use crate::judge::{Judge, Observation, observe};
use splitcheck_oracles::{Anomaly, Plan};

/// The largest split size at which the subject's own splitter cuts at `cut` and the whole input fails
/// as `seen` does, and what it then returns. Only a divisor of the cut can. `failing` are sizes that
/// the sweep saw fail, which are tried first in a large input.
pub(crate) fn size_that_cuts_at(
    judge: &Judge,
    seen: &Observation,
    cut: u64,
    failing: &[u64],
) -> Result<Option<Observation>, Error> {
    let (length, window) = (judge.input().bytes(), judge.decoded().window_of(&seen.plan));
    let is_dear = window.is_some() || seen.anomaly.is_some_and(Anomaly::is_hang_or_crash);
    let known = failing.iter().copied().filter(|size| window.is_some() && cut.is_multiple_of(*size));
    let divisors = (1..=cut.min(PROBE_SPLITS)).filter(|parts| cut.is_multiple_of(*parts)).map(|parts| cut / parts);
    let least = judge.subject().declaration.min_split_size.unwrap_or(1);
    let sizes = known.chain(divisors).filter(|size| length / size <= PROBE_SPLITS && *size >= least);
    let mut whole_runs = 0;
    for size in sizes.take(SIZES_TRIED_FOR_CUT) {
        let splits = judge.runner.splits_of(&Plan::Size(size))?.unwrap_or_default();
        let starts: Vec<_> = splits.iter().flat_map(|split| &split.extents).map(|extent| extent.range.start).collect();
        if !starts.contains(&cut) {
            continue;
        }
        // In a large input, the splits inside the window show cheaply whether the size is worth a pass.
        if let Some(window) = window {
            let inside = starts.into_iter().filter(|start| *start > window.start && *start < window.end);
            let plan = Plan::Bounds([window.start].into_iter().chain(inside).chain([window.end]).collect());
            if observe(judge, &plan, seen.injection)?.anomaly != seen.anomaly {
                continue;
            }
        }
        let at_size = observe(judge, &Plan::Size(size), seen.injection)?;
        whole_runs += 1;
        if at_size.anomaly == seen.anomaly {
            return Ok(Some(at_size));
        } else if is_dear && whole_runs == DEAR_SIZES_TRIED_FOR_CUT {
            break;
        }
    }
    Ok(None)
}
