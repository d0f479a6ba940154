//! The rules of judgement: one subject on one input, and whether a plan reads it exactly once.
//!
//! A [`Judge`] has three parts. [`Expected`] knows what should come back, the [`Runner`] carries out
//! plans, and [`FairCuts`] knows which of them the subject's splitter could make. Every plan goes
//! through [`Judge::run`], and comes back right, wrong, or unjudged for a named reason.

mod classify;
mod decoded;
mod describe;
mod expected;
mod fairness;
mod group;
mod heading;
mod layouts;
mod observe;
mod overrides;
mod probe;
mod stand_in;
mod story;
#[cfg(test)]
mod tests;
mod verdict;
mod windows;

pub(crate) use classify::{classify, unstable};
pub(crate) use decoded::Decoded;
pub(crate) use describe::describe;
pub(crate) use expected::Expected;
pub(crate) use fairness::FairCuts;
pub(crate) use group::FailureGroup;
pub(crate) use heading::heading;
pub(crate) use observe::{Observation, observe, observe_repeatedly};
pub use overrides::{Keys, Overrides, Truth};
pub(crate) use verdict::{JudgedPlan, Judgement, PlanVerdict, Unjudged, WrongPlan};

use crate::error::Error;
use crate::execute::{Order, Reading, Runner};
use crate::subject::{Staged, Subject};
use splitcheck_corpora::Input;
use splitcheck_oracles::{Anomaly, Failure, Injection, Plan};
use std::cell::OnceCell;
use std::sync::Arc;

pub(crate) struct Judge<'a> {
    pub runner: Arc<Runner<'a>>,
    pub expected: Expected<'a>,
    /// Asked for only when a plan needs it, since that takes requests to the splitter.
    fair: OnceCell<FairCuts>,
}

impl<'a> Judge<'a> {
    pub fn new(subject: &'a Subject, staged: &'a Staged, overrides: Overrides) -> Result<Self, Error> {
        let decoded = Decoded::for_reader(staged.input(), &subject.declaration)?;
        let runner = Arc::new(Runner::new(subject, staged, decoded.bytes_at_most()));
        Ok(Self { expected: Expected::new(Arc::clone(&runner), decoded, overrides)?, runner, fair: OnceCell::new() })
    }

    pub fn subject(&self) -> &'a Subject {
        self.runner.subject
    }

    pub fn input(&self) -> &'a Input {
        self.runner.input()
    }

    pub fn decoded(&self) -> &Decoded<'a> {
        &self.expected.decoded
    }

    pub fn fair(&self) -> Result<FairCuts, Error> {
        cached(&self.fair, || probe::fair_cuts(&self.runner, self.decoded())).copied()
    }

    /// The error with which the subject fails to read the input whole, if a sound reader may fail on it.
    pub fn refusal(&self) -> Result<Option<&Failure>, Error> {
        let error = self.expected.unsplit()?.failure.as_deref().filter(|failure| failure.anomaly == Anomaly::Error);
        Ok(match error {
            Some(failure) if failure.is_declined() || self.subject().declaration.may_refuse(self.input())? => error,
            _ => None,
        })
    }

    /// Reads and judges `plans`.
    pub fn run(&self, plans: Vec<Plan>, injection: Injection) -> Result<Judgement, Error> {
        self.run_in(Order::Forwards, plans, injection)
    }

    /// This is the one place where unfair plans are left out, and that is before they are read.
    pub fn run_in(&self, order: Order, plans: Vec<Plan>, injection: Injection) -> Result<Judgement, Error> {
        let is_fair = plans.iter().map(|plan| self.is_fair(plan)).collect::<Result<Vec<_>, _>>()?;
        let fair: Vec<_> = plans.iter().zip(&is_fair).filter(|(_, is_fair)| **is_fair).map(|(plan, _)| plan).collect();
        let mut readings = match fair[..] {
            [Plan::Unsplit] if injection.is_none() => vec![self.expected.unsplit()?.clone()],
            _ => self.runner.read_plans(&fair, injection, order)?,
        }
        .into_iter();
        let read =
            plans.into_iter().zip(is_fair).map(|(plan, is_fair)| (plan, is_fair.then(|| readings.next()).flatten()));
        let mut judgement = self.judge(read.collect(), injection)?;
        stand_in::try_with_real_splits(self, &mut judgement, injection)?;
        Ok(judgement)
    }

    /// Judges plans that have been read already. One with no reading was left out as unfair.
    pub fn judge(&self, read: Vec<(Plan, Option<Reading>)>, injection: Injection) -> Result<Judgement, Error> {
        verdict::of_each(&self.expected, read, injection)
    }

    fn is_fair(&self, plan: &Plan) -> Result<bool, Error> {
        Ok(match plan {
            Plan::Unsplit => true,
            // A splitter keeps its own minimum, unless the user has had to declare one for it.
            Plan::Size(size) => {
                *size >= self.subject().declaration.min_split_size.unwrap_or(1).min(self.runner.unsplit_size())
            }
            Plan::Bounds(_) | Plan::Handover { .. } => self.fair()?.allows(plan),
        })
    }
}

fn cached<T>(cell: &OnceCell<T>, compute: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}
