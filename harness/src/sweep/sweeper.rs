//! Runs one input's plans in order, and keeps account of how each went.

use super::coverage::Kind;
use super::{Chooser, LARGE_BYTES, Origin, Swept, left_out, sparse};
use crate::judge::{Cuts, Failed, Reading, Trial, classify};
use crate::{Error, Plan, Request};
use splitcheck_corpora::{Format, options};
use splitcheck_oracles::{Counts, Injection};
use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;

pub(super) struct Sweeper<'a> {
    pub trial: &'a Trial<'a>,
    request: &'a Request,
    pub origin: Origin,
    pub swept: Swept,
    pub failed: Vec<Failed>,
    /// The plans that were right with nothing injected.
    pub passed: Vec<Plan>,
    /// The first two distinct ways in which the input has been cut.
    layouts: HashSet<u64>,
    was_cut: bool,
}

impl<'a> Sweeper<'a> {
    pub fn new(trial: &'a Trial<'a>, request: &'a Request, origin: Origin) -> Self {
        let (swept, failed, passed, layouts) = Default::default();
        Self { trial, request, origin, swept, failed, passed, layouts, was_cut: false }
    }

    /// `at_given_sizes` are the readings of the request's sizes, if they have been made already.
    pub fn run(mut self, at_given_sizes: Option<Vec<Reading>>) -> Result<Swept, Error> {
        if self.trial.input().is_sparse() {
            self.run_sparse()?;
        } else if let Some(note) = left_out(self.trial, self.request, self.origin)? {
            self.swept.notes.insert(note);
        } else if self.trial.refuses()? {
            self.note_refusal()?;
        } else {
            self.run_plans(at_given_sizes)?;
            self.count_input()?;
        }
        self.finish()
    }

    fn note_refusal(&mut self) -> Result<(), Error> {
        let mut failure = *self.trial.unsplit()?.failure.clone().expect("a refusal is a failure");
        failure.message = self.trial.runner.staged.without_folder(&failure.message);
        self.swept.refusal = Some(failure);
        self.swept.counts = Counts { refused_inputs: 1, ..self.trial.one_input() };
        Ok(())
    }

    fn run_plans(&mut self, at_given_sizes: Option<Vec<Reading>>) -> Result<(), Error> {
        let (trial, automatic) = (self.trial, self.request.is_automatic());
        self.swept.counts = trial.one_input();
        let reads_unsplit = !trial.has_written_truth || (automatic && trial.survey.facts.decoded_bytes <= LARGE_BYTES);
        if reads_unsplit && self.run_unsplit()?.failure.is_some() {
            return Ok(());
        }
        // Given sizes need no answer to where the subject can be cut, and asking takes time.
        let cuts = if self.request.sizes.is_empty() { trial.cuts()? } else { Cuts::Own };
        let (hands_over, coverage) = (trial.subject().hands_over, &mut self.swept.coverage);
        let plans = Chooser { trial, origin: self.origin, cuts, hands_over, coverage }.plans(self.request)?;
        let read = || trial.runner.read_plans(&plans, Injection::default(), false);
        let readings = at_given_sizes.map_or_else(read, Ok)?;
        self.account(plans, &readings, Injection::default())?;
        // Judging a wrong plan reads the input whole, and what that shows is a finding too.
        if !reads_unsplit && trial.has_read_unsplit() && trial.unsplit_symptom()?.is_some() {
            self.run_unsplit()?;
        }
        if automatic && self.failed.iter().all(|each| each.plan != Plan::Unsplit) {
            self.disturb()?;
        }
        Ok(())
    }

    fn count_input(&mut self) -> Result<(), Error> {
        let (trial, counts) = (self.trial, &mut self.swept.counts);
        counts.records =
            if trial.has_written_truth { trial.survey.digest.count } else { trial.unsplit()?.digest.count };
        // A splitter that ignores the size gives its unsplit read every time, which proves nothing.
        let one_cut_will_do = trial.has_written_truth || trial.subject().whole_jobs;
        counts.cut_inputs = u64::from(self.layouts.len() > 1 || (one_cut_will_do && self.was_cut));
        counts.unsplittable_inputs = u64::from(counts.cut_inputs == 0 && trial.cuts()? == Cuts::Never);
        Ok(())
    }

    fn finish(self) -> Result<Swept, Error> {
        let Self { trial, request, mut swept, failed, passed, .. } = self;
        let failed = trial.without_unfair(failed)?;
        swept.counts.reads = trial.runner.reads.load(Relaxed);
        swept.halted = trial.runner.halted.load(Relaxed);
        for plan in passed.iter().chain(failed.iter().map(|each| &each.plan)).filter(|_| !failed.is_empty()) {
            match (plan, plan.cuts()) {
                (Plan::Size(size), _) => swept.sizes_tried.push(*size),
                (_, [cut]) => swept.cuts_tried.push(*cut),
                _ => {}
            }
        }
        let is_delimited = trial.input().format == Format::Lines && request.defines.contains_key(options::DELIMITER);
        if is_delimited && self.origin == Origin::User && trial.survey.digest.count == 1 {
            let note = "The file is one record at this delimiter. -D takes a backslash as itself; for a newline, write $'\\n'.";
            swept.notes.insert(note.into());
        }
        let could_be_strict = trial.subject().dialect.is_none() && request.overrides == Default::default();
        if trial.positions_varied.get() && could_be_strict && !trial.input().is_compressed() {
            let note = "Integer keys depend on the cut while values do not; --keys strict makes that a failure.";
            swept.notes.insert(note.into());
        }
        Ok(Swept { faults: classify(trial, failed, &request.defines)?, ..swept })
    }

    fn run_unsplit(&mut self) -> Result<&Reading, Error> {
        let unsplit = self.trial.unsplit()?;
        self.account(vec![Plan::Unsplit], std::slice::from_ref(unsplit), Injection::default())?;
        Ok(unsplit)
    }

    fn run_sparse(&mut self) -> Result<(), Error> {
        if !self.request.is_automatic() || self.trial.cuts()? != Cuts::Anywhere {
            return Ok(());
        }
        let Some(plans) = sparse::plans(self.trial)? else {
            let note = "Offsets past 2^31 were not checked: the reader does not seek straight to a range of a sparse \
                        file, or its records depend on where they lie.";
            self.swept.notes.insert(note.into());
            return Ok(());
        };
        self.swept.coverage.add(Kind::FarOffsets);
        let readings = self.trial.runner.read_plans(&plans, Injection::default(), false)?;
        let records = readings.first().map_or(0, |reading| reading.digest.count);
        self.swept.counts = Counts { inputs: 1, cut_inputs: 1, records, ..Counts::default() };
        self.account(plans, &readings, Injection::default())
    }

    pub fn account(&mut self, plans: Vec<Plan>, readings: &[Reading], injection: Injection) -> Result<(), Error> {
        let verdicts = self.trial.judge(&plans, readings, injection)?;
        for ((plan, reading), verdict) in plans.into_iter().zip(readings).zip(verdicts) {
            if reading.incomplete && verdict.is_none() {
                continue;
            }
            self.swept.counts.plans += 1;
            if matches!(plan, Plan::Handover { .. }) {
                self.swept.counts.handovers_asked += 1;
                self.swept.counts.handovers_granted += u64::from(reading.splits > 1);
            }
            self.was_cut |= self.trial.is_cut_by(&plan, reading);
            if self.layouts.len() < 2 {
                self.layouts.insert(reading.layout);
            }
            match verdict {
                Some(failed) => self.failed.push(failed),
                None if injection.is_none() => self.passed.push(plan),
                None => {}
            }
        }
        Ok(())
    }
}
