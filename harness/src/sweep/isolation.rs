//! Tasks share nothing. A long-lived child lets a reader carry what it learnt in one range, such as
//! the header, into the next, which on a cluster another process reads. So some plans that passed are
//! read again on a fresh copy, in a fresh process, later ranges first.

use crate::error::Error;
use crate::execute::{Reading, Runner, is_portable};
use crate::judge::{FailureGroup, Judge, JudgedPlan, unstable};
use crate::subject::{FreshProcess, Staged, Subject};
use splitcheck_corpora::Input;
use splitcheck_oracles::{Digest, FailureCount, Injection, Plan, Rules};

/// A plan that passed, and what it returned.
#[derive(Clone)]
pub(crate) struct PassedPlan {
    pub input: Input,
    /// Whether every other plan of its input passed too.
    pub was_checked: bool,
    plan: Plan,
    digest: Digest,
    rules: Rules,
    decoded_bytes: u64,
}

impl PassedPlan {
    pub(super) fn of(judge: &Judge, JudgedPlan { plan, reading, .. }: &JudgedPlan) -> Self {
        let (input, plan, rules) = (judge.input().clone(), plan.clone(), judge.expected.rules_for(reading));
        Self {
            input,
            was_checked: false,
            plan,
            digest: reading.digest,
            rules,
            decoded_bytes: judge.runner.decoded_bytes(),
        }
    }
}

/// For each plan: how many reads it took, and its fault if it now returns something else. One fresh
/// process serves them all, so no first range is read until every later one has been.
pub(crate) fn read_in_isolation(plans: &[(&Subject, &PassedPlan)]) -> Result<Vec<(u64, Option<FailureGroup>)>, Error> {
    let process = FreshProcess::default();
    let in_process =
        |(_, passed): &(_, &PassedPlan)| Staged::new(passed.input.clone()).in_process(Some(process.clone()));
    let copies: Vec<_> = plans.iter().map(in_process).collect();
    let mut tasks = Vec::new();
    for ((subject, passed), copy) in plans.iter().zip(&copies) {
        let runner = Runner::new(subject, copy, passed.decoded_bytes);
        // A job's client makes the splits, and shares no process with the tasks either.
        let mut splits = runner.on(&copy.in_process(None)).splits_of(&passed.plan)?.unwrap_or_default();
        splits.reverse();
        tasks.push((runner, splits, Vec::new()));
    }
    for is_first_range in [false, true] {
        for (runner, splits, sinks) in &mut tasks {
            let (later, first) = splits.split_at(splits.len().saturating_sub(1));
            sinks.extend(runner.read(
                if is_first_range { first } else { later },
                Injection::default(),
                &runner.sink(None),
            )?);
        }
    }
    let judged = plans.iter().zip(&tasks).map(|((_, passed), (runner, splits, sinks))| {
        let reading = Reading::of(splits.iter().zip(sinks).rev());
        let is_wrong = reading.failure.is_some()
            || reading.digest.count != passed.digest.count
            || (reading.digest.against(&passed.digest, passed.rules).is_some() && is_portable(runner, passed.rules)?);
        let group = is_wrong.then(|| FailureGroup {
            count: FailureCount::new(unstable(), 1),
            padded: None,
            plan: passed.plan.clone(),
            injection: Injection::default(),
            cuts: passed.plan.cuts().into(),
            sizes: Vec::new(),
        });
        Ok((runner.reads(), group))
    });
    judged.collect()
}
