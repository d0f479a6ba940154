//! Offsets past 2^31, read only inside a sparse file's islands of records.

use super::plans;
use crate::judge::{Runner, Trial};
use crate::{Anomaly, Error, Plan, Range, Sink, Split, Staged};
use splitcheck_corpora::Content;
use splitcheck_oracles::Injection;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// A hole that takes a reader noticeably long to cross, and that it can load whole without harm.
const TRIAL_HOLE: u64 = 1 << 28;
/// Nothing reads that much this quickly.
const SEEK_PATIENCE: Duration = Duration::from_millis(15);
/// A busy machine can slow any one read.
const TRIES: usize = 3;
/// How many cuts near the far island's landmarks are tried.
const SPOTS: usize = 6;

/// The plans for the far island, or `None` if the subject cannot be held to them: it reads files
/// whole or from their start, or its records depend on their offset.
pub(super) fn plans(trial: &Trial) -> Result<Option<Vec<Plan>>, Error> {
    let [control, .., far] = trial.islands()[..] else { return Ok(None) };
    let expected = trial.read_window(control, false)?;
    let Content::Sparse { island, .. } = &trial.input().files[0].content else { return Ok(None) };
    let nearer_island = Content::Sparse { island: island.clone(), offsets: vec![TRIAL_HOLE] };
    let smaller = Staged::new(trial.input().with_content(nearer_island));
    let nearer = Range::new(TRIAL_HOLE + 2, TRIAL_HOLE + 2 + control.len());
    if expected.failure.is_some()
        || quick_read(trial, &Runner::new(trial.subject(), &smaller, control.len()), nearer)?.is_none()
    {
        return Ok(None);
    }
    let seen = quick_read(trial, &trial.runner, control)?;
    trial.runner.halted.store(false, Relaxed);
    let Some(seen) = seen else { return Ok(None) };
    let depends_on_offset =
        seen.digest.count == expected.digest.count && seen.digest.against(&expected.digest, trial.rules).is_some();
    if depends_on_offset {
        return Ok(None);
    }
    // The power of two is the island's middle.
    let power = far.end.next_power_of_two() / 2;
    let cuts = [power - 1, power, power + 1, far.end - 2];
    let mut plans: Vec<_> = cuts.iter().filter_map(|cut| trial.probe(&[*cut])).collect();
    let inside = plans::spots(trial).filter(|spot| far.start < spot.cut && spot.cut < far.end);
    plans.extend(plans::round(trial, &inside.take(SPOTS).collect::<Vec<_>>()));
    Ok(Some(plans))
}

/// Reads an island, unless that runs out of time or memory, or is clearly slower than with no hole.
fn quick_read(trial: &Trial, runner: &Runner, island: Range) -> Result<Option<Sink>, Error> {
    for _ in 0..TRIES {
        let started = Instant::now();
        trial.read_window(trial.islands()[0], false)?;
        let usual = started.elapsed();
        let read = runner.read(&[Split::new(0, island)], Injection::default(), &runner.sink(false))?.remove(0);
        if read
            .failure
            .as_ref()
            .is_some_and(|failure| failure.anomaly != Anomaly::Error || failure.class.contains("Memory"))
        {
            break;
        } else if started.elapsed() - usual < usual * 3 / 2 + SEEK_PATIENCE {
            return Ok(Some(read));
        }
    }
    Ok(None)
}
