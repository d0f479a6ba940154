//! From what a plan returned to its verdict: right, wrong, or unjudged for a named reason.

use super::Expected;
use crate::error::Error;
use crate::execute::{Order, Reading};
use splitcheck_corpora::Input;
use splitcheck_oracles::{Anomaly, Digest, Failure, Injection, Plan, Range};
use std::collections::BTreeMap;

/// The verdicts on some plans, in their order.
pub(crate) struct Judgement {
    pub plans: Vec<JudgedPlan>,
    /// Whether a read hung or ended a process. More plans would each cost as much.
    pub halted: bool,
}

pub(crate) struct JudgedPlan {
    pub plan: Plan,
    pub reading: Reading,
    pub verdict: PlanVerdict,
}

pub(crate) enum PlanVerdict {
    Right,
    /// It is wrong with ranges shorter than the splitter's minimum, and real splits with its cut are right.
    RightWithRealSplits,
    Wrong(Box<WrongPlan>),
    Unjudged(Unjudged),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unjudged {
    /// The subject's splitter could not make it, so it was not read.
    Unfair,
    /// The subject does not take its split size, or its buffer size.
    Declined,
    /// A hang or a crash came before some of its reads.
    Halted,
    /// What it would be held to is itself wrong, which is reported in its place.
    NoTruth,
    /// It is wrong with ranges shorter than the splitter's minimum, and real splits could not be tried.
    Undecided,
}

/// A plan that went wrong, and a hash of how.
#[derive(Clone, Debug)]
pub(crate) struct WrongPlan {
    pub plan: Plan,
    pub injection: Injection,
    /// The anomaly, as far as digests can tell.
    pub symptom: Anomaly,
    pub exception: Option<String>,
    /// A hash of the plan and what it returned.
    pub output: u64,
    /// The padded input and the plan to show instead, if real splits fail in another way than this plan did.
    pub padded: Option<(Input, Plan)>,
}

impl Judgement {
    pub fn wrong(self) -> Vec<WrongPlan> {
        let wrong =
            |judged: JudgedPlan| if let PlanVerdict::Wrong(wrong) = judged.verdict { Some(*wrong) } else { None };
        self.plans.into_iter().filter_map(wrong).collect()
    }
}

impl JudgedPlan {
    pub fn symptom(&self) -> Option<Anomaly> {
        if let PlanVerdict::Wrong(wrong) = &self.verdict { Some(wrong.symptom) } else { None }
    }

    /// The plan to blame. It is another than the one asked for if that one's window failed.
    pub fn wrong_plan(&self) -> Option<&Plan> {
        if let PlanVerdict::Wrong(wrong) = &self.verdict { Some(&wrong.plan) } else { None }
    }

    pub fn is_judged(&self) -> bool {
        !matches!(self.verdict, PlanVerdict::Unjudged(_))
    }
}

pub(super) fn of_each(
    expected: &Expected,
    read: Vec<(Plan, Option<Reading>)>,
    injection: Injection,
) -> Result<Judgement, Error> {
    let halted = read.iter().flat_map(|(_, reading)| reading).any(|reading| reading.halts);
    let mut judging = Judging {
        expected,
        injection,
        windows: BTreeMap::new(),
        trusts_windows: None,
        has_blamed_unsplit: false,
        halted,
    };
    let judge = |(plan, reading): (Plan, Option<Reading>)| {
        let verdict = reading.as_ref().map(|reading| judging.verdict(&plan, reading)).transpose()?;
        let verdict = verdict.unwrap_or(PlanVerdict::Unjudged(Unjudged::Unfair));
        Ok(JudgedPlan { plan, reading: reading.unwrap_or_else(Reading::unread), verdict })
    };
    let plans = read.into_iter().map(judge).collect::<Result<_, Error>>()?;
    Ok(Judgement { plans, halted: judging.halted })
}

/// Whether `failure` is the subject's way to decline the plan, as opposed to an error.
pub(super) fn is_declined(
    expected: &Expected,
    plan: &Plan,
    injection: Injection,
    reading: &Reading,
) -> Result<bool, Error> {
    let Some(failure @ Failure { anomaly: Anomaly::Error, .. }) = reading.failure.as_deref() else { return Ok(false) };
    Ok(match plan {
        Plan::Size(_) if failure.is_declined() => true,
        Plan::Size(_) => expected.runner.subject.declaration.declines_short_sizes && expected.is_short_size(plan)?,
        // A reader may insist on a larger buffer.
        Plan::Unsplit => injection.buffer.is_some() && reading.digest.count == 0,
        Plan::Bounds(_) | Plan::Handover { .. } => false,
    })
}

struct Judging<'a> {
    expected: &'a Expected<'a>,
    injection: Injection,
    /// What each window returns as one range, or `None` if that read fails.
    windows: BTreeMap<Range, Option<Digest>>,
    /// Whether a window's own read is the truth. It is put to the test when one first differs from its parts.
    trusts_windows: Option<bool>,
    has_blamed_unsplit: bool,
    halted: bool,
}

impl Judging<'_> {
    fn verdict(&mut self, plan: &Plan, reading: &Reading) -> Result<PlanVerdict, Error> {
        let symptom = match (&reading.failure, self.expected.decoded.window_of(plan)) {
            _ if is_declined(self.expected, plan, self.injection, reading)? && !reading.halts => {
                return Ok(PlanVerdict::Unjudged(Unjudged::Declined));
            }
            (Some(failure), _) => Some(failure.anomaly),
            _ if reading.incomplete => return Ok(PlanVerdict::Unjudged(Unjudged::Halted)),
            (None, None) => match self.expected.symptom(plan, reading)? {
                Some(_) if !self.halted && self.expected.other_unsplit()?.is_some() => {
                    return self.verdict_by_luck(plan, reading);
                }
                symptom => symptom,
            },
            (None, Some(window)) => return self.verdict_in(window, plan, reading),
        };
        symptom.map_or(Ok(PlanVerdict::Right), |symptom| self.wrong(plan, self.injection, symptom, reading))
    }

    fn verdict_in(&mut self, window: Range, plan: &Plan, reading: &Reading) -> Result<PlanVerdict, Error> {
        if !self.windows.contains_key(&window) {
            if self.halted {
                return Ok(PlanVerdict::Unjudged(Unjudged::Halted));
            }
            let whole = self.expected.read_window(window, self.expected.runner.sink(None))?;
            self.windows.insert(window, Some(whole.digest).filter(|_| whole.failure.is_none() && !whole.skipped));
            if whole.failure.is_some() {
                return self.blame_failing_window(window);
            }
        }
        let Some(truth) = self.windows[&window] else { return Ok(PlanVerdict::Unjudged(Unjudged::NoTruth)) };
        let Some(symptom) = self.expected.against(reading, &truth) else { return Ok(PlanVerdict::Right) };
        if self.trusts_windows.is_none() {
            let blamed = self.blame_wrong_window(window, reading.digest.count as i64 - truth.count as i64)?;
            self.trusts_windows = Some(blamed.is_none());
            if let Some(verdict) = blamed {
                return Ok(verdict);
            }
        }
        match self.trusts_windows {
            Some(true) => self.wrong(plan, self.injection, symptom, reading),
            _ => Ok(PlanVerdict::Unjudged(Unjudged::NoTruth)),
        }
    }

    /// Two unsplit reads differ, which is blamed once. One unlucky read must not make every plan look
    /// wrong, so those that agree with either are right.
    fn verdict_by_luck(&mut self, plan: &Plan, reading: &Reading) -> Result<PlanVerdict, Error> {
        let other = self.expected.other_unsplit()?.expect("the two differ");
        if !std::mem::replace(&mut self.has_blamed_unsplit, true) {
            self.wrong(&Plan::Unsplit, Injection::default(), Anomaly::Unstable, other)
        } else if self.expected.against(reading, &other.digest).is_some() {
            self.wrong(plan, self.injection, Anomaly::Unstable, reading)
        } else {
            Ok(PlanVerdict::Right)
        }
    }

    /// A window is a range like any other, so its failure is that of a plan which holds it.
    fn blame_failing_window(&mut self, window: Range) -> Result<PlanVerdict, Error> {
        let (plan, reading) = self.read(match window.start {
            0 => vec![0, window.end, self.expected.decoded.whole().end.min(2 * window.end)],
            start => vec![start.saturating_sub(window.len()), start, window.end],
        })?;
        let symptom = reading.failure.as_ref().map_or(Anomaly::Unstable, |failure| failure.anomaly);
        self.wrong(&plan, Injection::default(), symptom, &reading)
    }

    /// Where a window and its parts differ, the parts may be the right ones. That shows when the whole
    /// file, cut round the window, is wrong, and the `surplus` records of the parts would bring it closer.
    fn blame_wrong_window(&mut self, window: Range, surplus: i64) -> Result<Option<PlanVerdict>, Error> {
        let decoded = &self.expected.decoded;
        if surplus == 0 || decoded.input.is_sparse() || self.halted {
            return Ok(None);
        }
        let (plan, reading) = self.read(vec![0, window.start, window.end, decoded.whole().end])?;
        let excess = reading.digest.count as i64 - self.expected.records()? as i64;
        match self.expected.symptom(&plan, &reading)? {
            Some(symptom) if reading.failure.is_some() || (excess + surplus).abs() < excess.abs() => {
                self.wrong(&plan, Injection::default(), symptom, &reading).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn read(&mut self, mut bounds: Vec<u64>) -> Result<(Plan, Reading), Error> {
        bounds.dedup();
        let plan = Plan::Bounds(bounds);
        let reading = self.expected.runner.read_plans(&[&plan], Injection::default(), Order::Forwards)?.remove(0);
        self.halted |= reading.halts;
        Ok((plan, reading))
    }

    fn wrong(
        &self,
        plan: &Plan,
        injection: Injection,
        symptom: Anomaly,
        reading: &Reading,
    ) -> Result<PlanVerdict, Error> {
        let exception =
            reading.failure.as_ref().filter(|_| symptom == Anomaly::Error).map(|failure| failure.class.clone());
        let returned = match &exception {
            Some(class) => Digest::of_bytes(class.as_bytes()),
            None if symptom.is_hang_or_crash() => 0,
            None => self.expected.to_store(&reading.digest, self.expected.rules_for(reading))?,
        };
        let injected = [injection.short_reads, injection.buffer].map(|size| size.map_or(0, u64::from));
        let output = Digest::of_words([reading.layout, returned].into_iter().chain(injected));
        let (plan, exception) = (plan.clone(), exception.filter(|class| !class.is_empty()));
        Ok(PlanVerdict::Wrong(Box::new(WrongPlan { plan, injection, symptom, exception, output, padded: None })))
    }
}
