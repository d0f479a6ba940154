//! Runs one plan while keeping its records, to say exactly what went wrong.

use super::{Reading, Trial};
use crate::subject::{Kept, Limits};
use crate::{Anomaly, Error, Failure, Key, Plan, Range, Sink, Split};
use splitcheck_corpora::Visitor;
use splitcheck_oracles::{Diff, Digest, Injection, diff};
use std::sync::atomic::Ordering::Relaxed;

pub(crate) struct Observation {
    pub plan: Plan,
    pub injection: Injection,
    pub expected: Kept,
    pub reads: Vec<(Split, Sink)>,
    pub reading: Reading,
    pub diff: Option<Diff>,
    /// `None` if the plan is right.
    pub anomaly: Option<Anomaly>,
    /// A hash of what each split returned.
    pub output: u64,
}

/// The written records, and where in the file each lies.
pub(super) struct Written {
    sink: Sink,
    pub offsets: Vec<u64>,
}

impl Visitor for Written {
    fn record(&mut self, key: Key, value: &[u8], at: u64) {
        self.sink.push_keyed(key, value);
        self.offsets.push(at);
    }
}

impl Written {
    pub fn kept(&mut self) -> Kept {
        self.sink.kept.take().map(|kept| *kept).unwrap_or_default()
    }
}

impl Trial<'_> {
    pub(super) fn written(&self) -> Result<Written, Error> {
        let mut written = Written { sink: Sink::new(Limits::NONE, true), offsets: Vec::new() };
        self.input().decode(&self.dialect, &mut written)?;
        Ok(written)
    }

    /// The plan's reads in file order, or why the splitter made none.
    fn read_keeping(&self, plan: &Plan, injection: Injection) -> Result<Result<Vec<(Split, Sink)>, Failure>, Error> {
        self.runner.halted.store(false, Relaxed);
        let at_size = |size| Ok::<_, Error>(self.runner.splits(&[size])?.pop().unwrap_or(Ok(Vec::new())));
        let splits = match plan {
            Plan::Unsplit => at_size(self.runner.unsplit_size())?,
            Plan::Size(size) => at_size(*size)?,
            Plan::Bounds(bounds) => Ok(Range::between(bounds).map(|range| Split::new(0, range)).collect()),
            Plan::Handover { after, at } => return Ok(Ok(self.runner.hand_over(&[(*after, *at)], true)?.remove(0))),
        };
        let sinks = self.runner.read(splits.as_deref().unwrap_or_default(), injection, &self.runner.sink(true))?;
        Ok(splits.map(|splits| splits.into_iter().zip(sinks).collect()))
    }

    pub fn observe(&self, plan: &Plan, injection: Injection) -> Result<Observation, Error> {
        self.runner.halted.store(false, Relaxed);
        let mut opaque = false;
        let expected = match self.window_of(plan) {
            Some(window) => joined([&self.read_window(window, true)?]),
            None if self.holds_to_written(plan)? => self.written()?.kept(),
            None if *plan == Plan::Unsplit && injection.is_none() => Kept::default(),
            None => {
                let reads = self.read_keeping(&Plan::Unsplit, Injection::default())?.unwrap_or_default();
                opaque = reads.iter().any(|(split, _)| split.extents.len() != 1);
                joined(reads.iter().map(|(_, sink)| sink))
            }
        };
        let (reads, mut reading) = match self.read_keeping(plan, injection)? {
            Ok(reads) => {
                let reading = Reading::of(reads.iter().map(|(split, sink)| (split, sink)));
                (reads, reading)
            }
            Err(failure) => (Vec::new(), Reading::failed(failure)),
        };
        reading.opaque |= opaque;
        if matches!(plan, Plan::Unsplit | Plan::Size(_)) {
            reading.flaw = self.runner.flaw(&reads.iter().map(|(split, _)| split.clone()).collect::<Vec<_>>());
        }
        let read = joined(reads.iter().map(|(_, sink)| sink));
        let is_own_truth = *plan == Plan::Unsplit && injection.is_none() && !self.has_written_truth;
        let (expected, rules) = (if is_own_truth { read.clone() } else { expected }, self.rules_for(&reading));
        // A cut that happens to mend a wrong unsplit read is not to blame.
        let is_as_written = self.has_written_truth
            && self.window_of(plan).is_none()
            && reading.digest.against(&self.survey.digest, rules).is_none();
        let diff = diff(&expected.prints, &read.prints, rules).filter(|_| !is_as_written);
        let failure = reading.failure.as_ref().map(|failure| failure.anomaly);
        let anomaly = failure.or(self.flaw_anomaly(&reading)).or(diff.as_ref().map(|diff| diff.anomaly));
        let output = match &reading.failure {
            Some(failure) => Digest::of_bytes(failure.class.as_bytes()),
            None => {
                let stored = reads.iter().map(|(_, sink)| self.to_store(&sink.digest, rules));
                Digest::of_words(stored.collect::<Result<Vec<_>, _>>()?)
            }
        };
        Ok(Observation { plan: plan.clone(), injection, expected, reads, reading, diff, anomaly, output })
    }

    /// Runs a plan that should show `anomaly` several times, to tell a fault from luck. If the runs
    /// differ, it returns a wrong one as unstable.
    pub fn observe_for(&self, anomaly: Anomaly, plan: &Plan, injection: Injection) -> Result<Observation, Error> {
        let runs = match anomaly {
            _ if self.survey.facts.decoded_bytes > 1 << 20 || self.subject().whole_jobs => 1,
            _ if anomaly.is_hang_or_crash() => 1,
            Anomaly::Unstable => 12,
            _ => 3,
        };
        let mut first = self.observe(plan, injection)?;
        for _ in 1..runs {
            self.runner.read_plans(std::slice::from_ref(plan), injection, true)?;
            let again = self.observe(plan, injection)?;
            if (again.output, again.anomaly) != (first.output, first.anomaly) {
                first = Observation {
                    anomaly: Some(Anomaly::Unstable),
                    ..if again.anomaly.is_some() { again } else { first }
                };
                break;
            }
        }
        Ok(first)
    }
}

fn joined<'a>(sinks: impl IntoIterator<Item = &'a Sink>) -> Kept {
    let mut all = Kept::default();
    for kept in sinks.into_iter().filter_map(|sink| sink.kept.as_ref()) {
        // Previews pair with prints by index, so they stop for good at the first that is missing.
        if all.previews.len() == all.prints.len() {
            all.previews.extend_from_slice(&kept.previews);
        }
        all.prints.extend_from_slice(&kept.prints);
    }
    all
}
