//! Runs one plan while keeping its records, to say exactly what went wrong.

use super::Judge;
use super::verdict::is_declined;
use crate::budgets::{CHEAP_TO_REPEAT_BYTES, CONFIRMING_RUNS, UNSTABLE_RUNS};
use crate::error::Error;
use crate::execute::{Order, Reading, Reads, Runner};
use crate::subject::{FreshProcess, Keeper, Kept, Limits, Sink, Staged};
use splitcheck_corpora::Visitor;
use splitcheck_oracles::{Anomaly, Diff, Digest, Failure, Injection, Key, Plan, diff};
use std::sync::Arc;

pub(crate) struct Observation {
    pub plan: Plan,
    pub injection: Injection,
    pub expected: Kept,
    /// All the records expected, whether they were kept or not.
    pub expected_digest: Digest,
    pub reads: Reads,
    pub reading: Reading,
    pub share: Share,
    /// How the kept records differ.
    pub diff: Option<Diff>,
    /// `None` if the plan is right, or declined.
    pub anomaly: Option<Anomaly>,
    /// A hash of what each split returned.
    pub output: u64,
}

impl Observation {
    /// Frees the kept records, to make room for another observation's. It cannot be described afterwards.
    pub fn drop_records(&mut self) {
        (self.expected, self.diff) = Default::default();
        self.reads.iter_mut().for_each(|(_, sink)| sink.kept = None);
    }
}

/// Which records an observation kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Share {
    All,
    /// There was room only for the wrong ones, and some others.
    AllWrong,
    /// There was no room even for those.
    SomeWrong,
}

pub(crate) fn observe(judge: &Judge, plan: &Plan, injection: Injection) -> Result<Observation, Error> {
    Observer { judge, plan, injection, is_isolated: false }.observe()
}

/// Runs a plan that should show `anomaly` several times, to tell a fault from luck. If the runs
/// differ, it returns a wrong one as unstable.
pub(crate) fn observe_repeatedly(
    judge: &Judge,
    anomaly: Anomaly,
    plan: &Plan,
    injection: Injection,
) -> Result<Observation, Error> {
    let is_dear = judge.decoded().facts.decoded_bytes > CHEAP_TO_REPEAT_BYTES || judge.subject().runs_whole_jobs();
    let runs = match anomaly {
        Anomaly::Unstable if is_dear => 2,
        Anomaly::Unstable => UNSTABLE_RUNS,
        _ if is_dear || anomaly.is_hang_or_crash() => 1,
        _ => CONFIRMING_RUNS,
    };
    let first = observe(judge, plan, injection)?;
    for run in 1..runs {
        let is_isolated = anomaly == Anomaly::Unstable && run == 1;
        if !is_dear {
            judge.runner.read_plans(&[plan], injection, Order::Backwards)?;
        }
        let again = Observer { judge, plan, injection, is_isolated }.observe()?;
        if (again.output, again.anomaly) != (first.output, first.anomaly) {
            return Ok(Observation {
                anomaly: Some(Anomaly::Unstable),
                ..if again.anomaly.is_some() { again } else { first }
            });
        }
    }
    Ok(first)
}

#[derive(Clone, Copy)]
struct Observer<'a> {
    judge: &'a Judge<'a>,
    plan: &'a Plan,
    injection: Injection,
    /// Whether the later ranges are read first, on a fresh copy, in a fresh process.
    is_isolated: bool,
}

/// The records that a plan is held to.
#[derive(Default)]
struct Wanted {
    kept: Kept,
    digest: Digest,
    opaque: bool,
}

impl Observer<'_> {
    fn observe(&self) -> Result<Observation, Error> {
        let (expected, decoded) = (&self.judge.expected, self.judge.decoded());
        let may_fit = decoded.window_of(self.plan).is_some() || Keeper::may_hold(decoded.digest.count);
        if may_fit {
            let keepers = [(); 2].map(|()| Keeper::records(None));
            let (wanted, reads) = self.read_both(&keepers)?;
            if !keepers.iter().any(|keeper| keeper.has_overflowed()) {
                return self.compare(wanted, reads, Share::All);
            }
        }
        let sums = [(); 2].map(|()| Keeper::sums(expected.rules));
        let (wanted, reads) = self.read_both(&sums)?;
        let has_failed = reads.as_ref().map_or(true, |reads| reads.iter().any(|(_, sink)| sink.failure.is_some()));
        let (chosen, is_all) = sums[0].differing_buckets(&sums[1]);
        if has_failed || self.is_own_truth()? || !chosen.contains(&true) {
            return self.compare(wanted, reads, Share::SomeWrong);
        }
        let (wanted, reads) = self.read_both(&[(); 2].map(|()| Keeper::records(Some(chosen.clone()))))?;
        self.compare(wanted, reads, if is_all { Share::AllWrong } else { Share::SomeWrong })
    }

    /// Whether the plan is the very read that others are held to.
    fn is_own_truth(&self) -> Result<bool, Error> {
        Ok(*self.plan == Plan::Unsplit && self.injection.is_none() && self.judge.expected.truth()?.is_none())
    }

    fn read_both(&self, [of_truth, of_plan]: &[Arc<Keeper>; 2]) -> Result<(Wanted, Result<Reads, Failure>), Error> {
        let (expected, runner) = (&self.judge.expected, &self.judge.runner);
        let of_sink = |sink: Sink| Wanted { digest: sink.digest, kept: sink.into_kept(), opaque: false };
        let wanted = match expected.decoded.window_of(self.plan) {
            Some(window) => of_sink(expected.read_window(window, runner.sink(Some(of_truth)))?),
            None if expected.holds_to_truth(self.plan)? => match expected.other_layout()? {
                Some(layout) => layout.records(runner, Some(of_truth)).map(|(digest, kept)| Wanted {
                    kept,
                    digest,
                    opaque: false,
                })?,
                None => {
                    let mut written = Written {
                        sink: Sink::new(Limits::NONE, Some(of_truth)),
                        has_fields: expected.decoded.has_fields,
                    };
                    expected.decoded.again(&mut written)?;
                    of_sink(written.sink)
                }
            },
            None if self.is_own_truth()? => Wanted::default(),
            None => {
                wanted_from(runner, read(runner, &Plan::Unsplit, Injection::default(), of_truth)?.unwrap_or_default())
            }
        };
        let reads = if self.is_isolated {
            self.read_isolated(of_plan)?
        } else {
            read(runner, self.plan, self.injection, of_plan)?
        };
        Ok((wanted, reads))
    }

    fn read_isolated(&self, keeper: &Arc<Keeper>) -> Result<Result<Reads, Failure>, Error> {
        let copy = Staged::new(self.judge.input().clone());
        let runner =
            self.judge.runner.on(if self.judge.expected.is_portable()? { &copy } else { self.judge.runner.staged() });
        let Ok(mut splits) = runner.splits_of(self.plan)? else {
            return read(&runner, self.plan, self.injection, keeper);
        };
        let apart = runner.staged().in_process(Some(FreshProcess::default()));
        let runner = runner.on(&apart);
        splits.reverse();
        let sinks = runner.read(&splits, self.injection, &runner.sink(Some(keeper)))?;
        Ok(Ok(splits.into_iter().zip(sinks).rev().collect()))
    }

    fn compare(&self, wanted: Wanted, reads: Result<Reads, Failure>, share: Share) -> Result<Observation, Error> {
        let (Self { plan, injection, .. }, expected, runner) = (*self, &self.judge.expected, &self.judge.runner);
        let (mut reading, reads) = match reads {
            Ok(reads) => (runner.reading_of(&reads), reads),
            Err(failure) => (Reading::failed(failure), Vec::new()),
        };
        if matches!(plan, Plan::Unsplit | Plan::Size(_)) {
            reading.flaw = runner.flaw(&Vec::from_iter(reads.iter().map(|(split, _)| split.clone())));
        }
        let wanted = if self.is_own_truth()? { wanted_from(runner, reads.clone()) } else { wanted };
        reading.opaque |= wanted.opaque;
        let rules = expected.rules_for(&reading);
        // A cut that happens to mend a wrong unsplit read is not to blame.
        let is_true = expected.decoded.window_of(plan).is_none()
            && expected.truth()?.is_some_and(|truth| reading.digest.against(truth, rules).is_none());
        let symptom = reading.digest.against(&wanted.digest, rules).filter(|_| !is_true);
        let kept: Vec<_> =
            reads.iter().flat_map(|(_, sink)| &sink.kept).flat_map(|kept| &kept.prints).copied().collect();
        let diff = symptom.and_then(|_| diff(&wanted.kept.prints, &kept, rules));
        let anomaly = expected.fault_in_itself(&reading).or(diff.as_ref().map(|diff| diff.anomaly)).or(symptom);
        let output = match &reading.failure {
            Some(failure) => Digest::of_bytes(failure.class.as_bytes()),
            None => {
                let stored = reads.iter().map(|(_, sink)| expected.to_store(&sink.digest, rules));
                Digest::of_words(stored.collect::<Result<Vec<_>, _>>()?)
            }
        };
        Ok(Observation {
            anomaly: if is_declined(expected, plan, injection, &reading)? { None } else { anomaly },
            plan: plan.clone(),
            injection,
            expected: wanted.kept,
            expected_digest: wanted.digest,
            reads,
            reading,
            share,
            diff,
            output,
        })
    }
}

/// The plan's reads in file order, or why the splitter made none.
fn read(
    runner: &Runner,
    plan: &Plan,
    injection: Injection,
    keeper: &Arc<Keeper>,
) -> Result<Result<Reads, Failure>, Error> {
    let blank = runner.sink(Some(keeper));
    if let Plan::Handover { after, at } = plan {
        return Ok(Ok(runner.hand_over(&[(*after, *at)], &blank)?.remove(0)));
    }
    let splits = runner.splits_of(plan)?;
    let sinks = runner.read(splits.as_deref().unwrap_or_default(), injection, &blank)?;
    Ok(splits.map(|splits| splits.into_iter().zip(sinks).collect()))
}

fn wanted_from(runner: &Runner, unsplit: Reads) -> Wanted {
    let Reading { digest, opaque, .. } = runner.reading_of(&unsplit);
    let kept = unsplit.into_iter().map(|(_, sink)| sink.into_kept()).reduce(Kept::followed_by).unwrap_or_default();
    Wanted { kept, digest, opaque }
}

/// Takes the written records from the decoder.
struct Written {
    sink: Sink,
    has_fields: bool,
}

impl Visitor for Written {
    fn record(&mut self, key: Key, value: &[u8], _at: u64) {
        if self.has_fields { self.sink.push_encoded_row(value) } else { self.sink.push_keyed(key, value) }
    }
}
