//! Runs one input's plans in order, and keeps account of how each went.

use super::{Origin, PassedPlan, Planner, SweptInput, given_plans, left_out, sparse};
use crate::budgets::LARGE_BYTES;
use crate::error::Error;
use crate::execute::Reading;
use crate::judge::{Judge, JudgedPlan, Judgement, PlanVerdict, Unjudged, WrongPlan, classify};
use crate::subject::Cuts;
use crate::sweep::Request;
use splitcheck_corpora::{Format, options};
use splitcheck_oracles::{Anomaly, Injection, InputOutcome, Plan, SweepKind};
use std::collections::BTreeSet;

pub(super) struct Sweeper<'a> {
    pub judge: &'a Judge<'a>,
    request: &'a Request,
    pub origin: Origin,
    pub swept: SweptInput,
    pub wrong: Vec<WrongPlan>,
    /// The plans that were right with nothing injected.
    pub passed: Vec<Plan>,
    was_cut: bool,
    is_undecided: bool,
}

impl<'a> Sweeper<'a> {
    pub fn new(judge: &'a Judge<'a>, request: &'a Request, origin: Origin) -> Self {
        let (swept, wrong, passed) = (SweptInput::unread(InputOutcome::NotSampled), Vec::new(), Vec::new());
        Self { judge, request, origin, swept, wrong, passed, was_cut: false, is_undecided: false }
    }

    /// `at_given_sizes` are the readings of the request's sizes, if they have been made already.
    pub fn sweep(mut self, at_given_sizes: Option<Vec<Reading>>) -> Result<SweptInput, Error> {
        if self.judge.input().is_sparse() {
            self.sweep_sparse()?;
        } else if let Some(note) = left_out(self.judge, self.request, self.origin)? {
            self.swept.notes.insert(note);
        } else {
            self.swept.outcome = self.sweep_dense(at_given_sizes)?;
            self.add_notes();
        }
        self.finish()
    }

    fn sweep_dense(&mut self, at_given_sizes: Option<Vec<Reading>>) -> Result<InputOutcome, Error> {
        let (judge, expected, automatic) = (self.judge, &self.judge.expected, self.request.is_automatic());
        self.swept.counts.inputs = 1;
        self.swept.counts.empty_inputs = judge.decoded().is_empty().into();
        // With another truth to hold plans to, the unsplit read of a large input can wait until one is wrong.
        let is_aimed = judge.input().is_aimed();
        let reads_unsplit = match is_aimed {
            true => expected.truth()?.is_none(),
            false => !expected.is_written || (automatic && judge.decoded().facts.decoded_bytes <= LARGE_BYTES),
        };
        if reads_unsplit && let Some(outcome) = self.run_unsplit()? {
            return Ok(outcome);
        }
        let plans = match given_plans(judge, self.request, &mut self.swept.coverage) {
            Some(plans) => plans,
            None => {
                let (hands_over, coverage) = (judge.subject().declaration.hands_over, &mut self.swept.coverage);
                Planner { judge, origin: self.origin, fair: judge.fair()?, hands_over, coverage }
                    .plans(self.request.sweep)
            }
        };
        let judgement = match at_given_sizes {
            Some(readings) => {
                judge.judge(plans.into_iter().zip(readings.into_iter().map(Some)).collect(), Injection::default())
            }
            None => judge.run(plans, Injection::default()),
        }?;
        let is_any_wrong = judgement.plans.iter().any(|judged| judged.symptom().is_some());
        if !reads_unsplit
            && (is_any_wrong || expected.unsplit_if_read().is_some())
            && expected.unsplit_symptom()?.is_some()
            && let Some(outcome) = self.run_unsplit()?
        {
            return Ok(outcome);
        }
        let automatic = automatic && !is_aimed;
        let wrong_pairs = judgement.plans.iter().filter(|judged| is_aimed && judged.symptom().is_some());
        let wrong_pairs = wrong_pairs.map(|judged| judged.plan.cuts()).filter(|cuts| cuts.len() == 2);
        let blamed = BTreeSet::from_iter(wrong_pairs.flatten().copied());
        if automatic {
            self.swept.passed = self.plan_to_isolate(&judgement).map(|judged| PassedPlan::of(judge, judged));
        }
        self.swept.halted = self.account(judgement, Injection::default());
        if !blamed.is_empty() && !self.swept.halted {
            // Either cut may be enough alone, which an aimed input is too large to ask before there is need.
            let fair = judge.fair()?;
            let singles = blamed.iter().filter_map(|cut| fair.plan(judge.decoded(), &[*cut]));
            self.swept.halted = self.run(singles.collect(), Injection::default())?;
        }
        if automatic && !self.swept.halted && self.wrong.iter().all(|each| each.plan != Plan::Unsplit) {
            self.swept.halted = self.rerun()?;
        }
        self.swept.counts.records = expected.records()?;
        self.outcome()
    }

    /// Returns the input's outcome if its unsplit read fails, which leaves cuts nothing to be held to.
    fn run_unsplit(&mut self) -> Result<Option<InputOutcome>, Error> {
        let failure = self.judge.expected.unsplit()?.failure.as_deref();
        let error = failure.filter(|failure| failure.anomaly == Anomaly::Error);
        self.swept.refusal = error.map(|error| self.judge.runner.staged().without_folder(error).in_words());
        if self.judge.refusal()?.is_some() {
            return Ok(Some(InputOutcome::Refused));
        }
        self.swept.halted = self.run(vec![Plan::Unsplit], Injection::default())?;
        // A fault at the edge of a buffer or a batch moves with a range's start, so cuts would only mirror it.
        let has_failed = failure.is_some() || (self.judge.input().is_aimed() && !self.wrong.is_empty());
        Ok(has_failed.then_some(if error.is_some() { InputOutcome::Unreadable } else { InputOutcome::Failed }))
    }

    fn outcome(&self) -> Result<InputOutcome, Error> {
        Ok(if !self.wrong.is_empty() {
            InputOutcome::Failed
        } else if self.is_undecided {
            InputOutcome::Undecided
        } else if self.swept.halted {
            InputOutcome::StoppedEarly
        } else if self.swept.counts.records == 0 {
            if self.judge.decoded().is_empty() { InputOutcome::Empty } else { InputOutcome::NoRecords }
        } else if self.was_cut {
            InputOutcome::Checked
        } else if self.swept.counts.plans > 0 && is_said_to_be_unsplittable(self.judge)? {
            InputOutcome::Unsplittable
        } else {
            InputOutcome::NeverCut
        })
    }

    fn sweep_sparse(&mut self) -> Result<(), Error> {
        if !self.request.is_automatic() || self.judge.fair()?.cuts != Cuts::Anywhere {
            return Ok(());
        }
        let (plans, kind, note) = match self.judge.input().is_aimed() {
            true => (sparse::long_ranges(self.judge)?, SweepKind::LongRanges, sparse::NO_LONG_RANGES),
            false => (sparse::far_offsets(self.judge)?, SweepKind::FarOffsets, sparse::NO_FAR_OFFSETS),
        };
        let Some(plans) = plans else {
            self.swept.notes.insert(note.into());
            return Ok(());
        };
        self.swept.coverage.add(kind);
        let judgement = self.judge.run(plans, Injection::default())?;
        self.swept.counts.inputs = 1;
        self.swept.counts.records = judgement.plans.first().map_or(0, |judged| judged.reading.digest.count);
        self.swept.halted = self.account(judgement, Injection::default());
        self.swept.outcome = self.outcome()?;
        Ok(())
    }

    /// Runs and counts `plans`. Returns whether they halted.
    pub fn run(&mut self, plans: Vec<Plan>, injection: Injection) -> Result<bool, Error> {
        let judgement = self.judge.run(plans, injection)?;
        Ok(self.account(judgement, injection))
    }

    /// Counts every plan, under its verdict. Returns whether they halted.
    pub fn account(&mut self, judgement: Judgement, injection: Injection) -> bool {
        for judged in judgement.plans {
            let counts = &mut self.swept.counts;
            if judged.is_judged() {
                counts.plans += 1;
                self.was_cut |= has_cut(self.judge, &judged);
                if matches!(judged.plan, Plan::Handover { .. }) {
                    counts.handovers_asked += 1;
                    counts.handovers_granted += u64::from(judged.reading.splits > 1);
                }
            }
            match judged.verdict {
                PlanVerdict::Right => self.passed.extend(injection.is_none().then_some(judged.plan)),
                PlanVerdict::RightWithRealSplits => counts.unreachable_plans += 1,
                PlanVerdict::Wrong(wrong) => self.wrong.push(*wrong),
                PlanVerdict::Unjudged(Unjudged::Declined) => counts.declined_plans += 1,
                PlanVerdict::Unjudged(reason) => {
                    counts.unjudged_plans += 1;
                    self.is_undecided |= reason == Unjudged::Undecided;
                }
            }
        }
        judgement.halted
    }

    /// A right plan that cuts about a third of the way in, so that both its first range and a later one have records.
    fn plan_to_isolate<'j>(&self, judgement: &'j Judgement) -> Option<&'j JudgedPlan> {
        let (decoded, third) = (self.judge.decoded(), self.judge.input().bytes() / 3);
        let distance = |judged: &JudgedPlan| match (&judged.plan, judged.plan.cuts()) {
            (_, [cut]) => Some((0, cut.abs_diff(third) as usize)),
            (Plan::Size(_), _) if decoded.facts.decoded_bytes <= LARGE_BYTES => {
                Some((1, judged.reading.splits.abs_diff(3)))
            }
            _ => None,
        };
        let is_fit = |judged: &&JudgedPlan| {
            matches!(judged.verdict, PlanVerdict::Right) && judged.reading.splits > 1 && judged.reading.digest.count > 1
        };
        let fit = judgement.plans.iter().filter(is_fit).filter_map(|judged| Some((distance(judged)?, judged)));
        fit.min_by_key(|(distance, _)| *distance).map(|(_, judged)| judged)
    }

    fn add_notes(&mut self) {
        let (judge, request, input, counts) = (self.judge, self.request, self.judge.input(), self.swept.counts);
        let declaration = &judge.subject().declaration;
        let is_delimited = input.format == Format::Lines && request.defines.contains_key(options::DELIMITER);
        let could_be_strict = declaration.dialect.is_none() && request.overrides == Default::default();
        let notes = [
            (
                is_delimited && self.origin == Origin::User && judge.decoded().digest.count == 1,
                "The file is one record at this delimiter. -D takes a backslash as itself; for a newline, write $'\\n'.",
            ),
            (
                judge.expected.positions_varied.get() && could_be_strict && !input.is_compressed(),
                "Integer keys depend on the cut while values do not; --keys strict makes that a failure.",
            ),
            (
                self.was_cut && judge.subject().runs_whole_jobs() && declaration.vouches_for_size,
                "Cuts were not seen: the subject vouches that its size makes them.",
            ),
            (
                counts.unreachable_plans > 0,
                "Some ranges shorter than the splitter's minimum fail. Real splits with the same cuts are right.",
            ),
        ];
        self.swept.notes.extend(notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.into()));
    }

    fn finish(self) -> Result<SweptInput, Error> {
        let Self { judge, request, mut swept, wrong, passed, was_cut, .. } = self;
        swept.counts.reads = judge.runner.reads();
        swept.passed.iter_mut().for_each(|passed| passed.was_checked = swept.outcome == InputOutcome::Checked);
        swept.counts.cut_inputs = was_cut.into();
        swept.counts.unsplittable_inputs = (swept.outcome == InputOutcome::Unsplittable).into();
        swept.counts.refused_inputs = (swept.outcome == InputOutcome::Refused).into();
        for plan in passed.iter().chain(wrong.iter().map(|each| &each.plan)).filter(|_| !wrong.is_empty()) {
            match (plan, plan.cuts()) {
                (Plan::Size(size), _) => swept.sizes_tried.push(*size),
                (_, [cut]) => swept.cuts_tried.push(*cut),
                _ => {}
            }
        }
        Ok(SweptInput { groups: classify(judge, wrong, &request.defines)?, ..swept })
    }
}

/// Whether a plan is known to have cut the input otherwise than its unsplit read does.
pub(crate) fn has_cut(judge: &Judge, JudgedPlan { plan, reading, .. }: &JudgedPlan) -> bool {
    let (subject, input) = (judge.subject(), judge.input());
    match (plan, judge.expected.unsplit_if_read()) {
        (Plan::Unsplit, _) => false,
        (Plan::Bounds(_), _) if input.is_sparse() => true,
        (Plan::Size(size), _) if subject.runs_whole_jobs() => match reading.pieces {
            0 => subject.declaration.vouches_for_size && *size < input.bytes(),
            pieces => *size < input.bytes() && pieces > input.files.len() as u64,
        },
        // A splitter that ignores the size gives the very read that it is held to, which proves nothing.
        (_, Some(unsplit)) if !judge.expected.is_written => reading.layout != unsplit.layout,
        (_, unsplit) => {
            reading.splits > input.files.len() || unsplit.is_some_and(|whole| reading.layout != whole.layout)
        }
    }
}

/// Whether the format, the declaration or the splitter itself says that the input cannot be cut.
/// A declaration does not count if the splitter is seen to cut a larger file.
pub(crate) fn is_said_to_be_unsplittable(judge: &Judge) -> Result<bool, Error> {
    let (subject, input) = (judge.subject(), judge.input());
    let by_splitter = || subject.splitter.as_ref().map_or(Ok(true), |splitter| splitter.can_split(input));
    Ok(input.files.iter().all(|file| file.content.len() <= 1 || !input.splittable(file))
        || (subject.declaration.leaves_whole(input)?
            && (subject.runs_whole_jobs() || judge.fair()?.cuts == Cuts::Never))
        || !by_splitter()?)
}
