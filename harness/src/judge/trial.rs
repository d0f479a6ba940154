//! One subject on one input: what the truth is, and whether a plan meets it.

use super::survey::Survey;
use super::{Cuts, Failed, Keys, Overrides, Reading, Runner, Truth, fairness};
use crate::{Anomaly, Dialect, Error, Input, Plan, Range, Staged, Subject};
use splitcheck_corpora::Format;
use splitcheck_oracles::{Counts, Digest, Injection, Landmark, Rules};
use std::cell::{Cell, OnceCell};
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::atomic::Ordering::Relaxed;

pub(crate) struct Trial<'a> {
    pub runner: Runner<'a>,
    pub survey: Survey,
    /// Where the subject's own records change hands, if they are not those that the decoder sees.
    pub edges: Vec<Landmark>,
    pub rules: Rules,
    pub overrides: Overrides,
    pub dialect: Dialect,
    /// Whether the truth is what was written, or the subject's own unsplit read.
    pub has_written_truth: bool,
    /// Whether some plan gave the right values under other integer keys, which do not count.
    pub positions_varied: Cell<bool>,
    pub(super) portable: OnceCell<bool>,
    unsplit: OnceCell<Reading>,
    cuts: OnceCell<Cuts>,
}

impl<'a> Trial<'a> {
    pub fn new(subject: &'a Subject, staged: &'a Staged, overrides: Overrides) -> Result<Self, Error> {
        let input = staged.input();
        let dialect = subject.dialect.unwrap_or(Dialect::HADOOP);
        let survey = Survey::of(input, &dialect)?;
        let decodable = input.format != Format::Unknown || input.written.is_some();
        let has_written_truth = match overrides.truth {
            Some(Truth::Written) if !decodable => {
                return Err(Error::Setup(format!(
                    "--truth written needs a format that splitcheck decodes, and {} is in none",
                    input.files[0].name
                )));
            }
            Some(truth) => truth == Truth::Written,
            None => subject.dialect.is_some() && decodable,
        };
        // Without a dialect nothing says what keys were written.
        let keyed = overrides.keys != Some(Keys::Off) && (subject.dialect.is_some() || !has_written_truth);
        let positions =
            keyed && !input.is_compressed() && (subject.dialect.is_some() || overrides.keys == Some(Keys::Strict));
        let rules = Rules { order: subject.ordered && !overrides.unordered, byte_keys: keyed, positions };
        // An unknown format may be compressed.
        let decoded_bytes = survey.facts.decoded_bytes * if input.format == Format::Unknown { 16 } else { 1 };
        let runner = Runner::new(subject, staged, decoded_bytes);
        let (edges, positions_varied, portable, unsplit, cuts) = Default::default();
        Ok(Self {
            runner,
            survey,
            edges,
            rules,
            overrides,
            dialect,
            has_written_truth,
            positions_varied,
            portable,
            unsplit,
            cuts,
        })
    }

    pub fn subject(&self) -> &'a Subject {
        self.runner.subject
    }

    pub fn input(&self) -> &'a Input {
        self.runner.staged.input()
    }

    pub fn whole(&self) -> Range {
        Range::new(0, self.input().bytes())
    }

    /// The counts of an input that has not been read yet.
    pub fn one_input(&self) -> Counts {
        let is_empty = self.input().format != Format::Unknown && self.survey.digest.count == 0;
        Counts { inputs: 1, empty_inputs: is_empty.into(), ..Counts::default() }
    }

    /// Whether `plan` did cut the input. A whole job's cuts cannot be seen, so its size is taken on trust.
    pub fn is_cut_by(&self, plan: &Plan, reading: &Reading) -> bool {
        match plan {
            Plan::Size(size) if self.subject().whole_jobs => *size < self.input().bytes(),
            _ => reading.splits > self.input().files.len(),
        }
    }

    pub fn cuts(&self) -> Result<Cuts, Error> {
        cached(&self.cuts, || match self.twin(self.whole().end) {
            Some((twin, _)) => Trial::new(self.subject(), &twin, self.overrides)?.cuts(),
            // A splitter that hangs on these questions is not blamed, and is swept all the same.
            None => {
                let halted = self.runner.halted.load(Relaxed);
                fairness::of(self).inspect(|_| self.runner.halted.store(halted, Relaxed))
            }
        })
        .copied()
    }

    pub fn unsplit(&self) -> Result<&Reading, Error> {
        cached(&self.unsplit, || {
            Ok(self.runner.read_sizes(&[self.runner.unsplit_size()], Injection::default())?.remove(0))
        })
    }

    pub fn has_read_unsplit(&self) -> bool {
        self.unsplit.get().is_some()
    }

    pub fn rules_for(&self, reading: &Reading) -> Rules {
        Rules { order: self.rules.order && !reading.opaque, ..self.rules }
    }

    /// A gap or an overlap is a fault in itself only where the splitter means to have none.
    pub fn flaw_anomaly(&self, reading: &Reading) -> Option<Anomaly> {
        let flaw = reading.flaw?;
        self.subject().splitter.as_ref()?.tiles().then(|| flaw.anomaly())
    }

    fn against(&self, reading: &Reading, truth: &Digest) -> Option<Anomaly> {
        let rules = self.rules_for(reading);
        let wrong = self.flaw_anomaly(reading).or_else(|| reading.digest.against(truth, rules));
        if wrong.is_none()
            && !rules.positions
            && reading.digest.against(truth, Rules { positions: true, ..rules }).is_some()
        {
            self.positions_varied.set(true);
        }
        reading.failure.as_ref().map(|failure| failure.anomaly).or(wrong)
    }

    /// How the unsplit read is wrong, if it is.
    pub fn unsplit_symptom(&self) -> Result<Option<Anomaly>, Error> {
        let unsplit = self.unsplit()?;
        Ok(self.against(unsplit, if self.has_written_truth { &self.survey.digest } else { &unsplit.digest }))
    }

    /// Whether a plan for the whole input is held to what was written. Where even the unsplit
    /// read is wrong, the question left for a cut is whether it changes anything.
    pub fn holds_to_written(&self, plan: &Plan) -> Result<bool, Error> {
        Ok(self.has_written_truth
            && (*plan == Plan::Unsplit || self.unsplit()?.failure.is_some() || self.unsplit_symptom()?.is_none()))
    }

    fn symptom(&self, plan: &Plan, reading: &Reading) -> Result<Option<Anomaly>, Error> {
        if self.has_written_truth {
            let symptom = self.against(reading, &self.survey.digest);
            if symptom.is_none() || self.holds_to_written(plan)? {
                return Ok(symptom);
            }
        }
        let unsplit = self.unsplit()?;
        Ok(self.against(&Reading { opaque: reading.opaque || unsplit.opaque, ..reading.clone() }, &unsplit.digest))
    }

    /// How each plan went wrong, as far as digests can tell. A plan with unmade reads is not judged.
    pub fn judge(
        &self,
        plans: &[Plan],
        readings: &[Reading],
        injection: Injection,
    ) -> Result<Vec<Option<Failed>>, Error> {
        let mut windows = BTreeMap::new();
        let mut judge = |(plan, reading): (&Plan, &Reading)| {
            let symptom = match self.window_of(plan) {
                _ if reading.incomplete || reading.failure.is_some() => {
                    reading.failure.as_ref().map(|failure| failure.anomaly)
                }
                None => self.symptom(plan, reading)?,
                Some(window) => {
                    let expected = match windows.entry(window) {
                        Entry::Occupied(read) => read.into_mut(),
                        Entry::Vacant(unread) => unread.insert(self.read_window(window, false)?),
                    };
                    self.against(reading, &expected.digest).filter(|_| expected.failure.is_none() && !expected.skipped)
                }
            };
            symptom.map(|symptom| self.failed(plan, injection, symptom, reading)).transpose()
        };
        plans.iter().zip(readings).map(&mut judge).collect()
    }

    /// Reads and judges `plans`, and returns those that fail.
    pub fn failures(&self, plans: &[Plan], injection: Injection) -> Result<Vec<Failed>, Error> {
        let readings = self.runner.read_plans(plans, injection, false)?;
        Ok(self.judge(plans, &readings, injection)?.into_iter().flatten().collect())
    }

    /// Whether the subject declines the input: it fails before the first record, however it is cut.
    pub fn refuses(&self) -> Result<bool, Error> {
        let declined =
            |reading: &Reading| reading.failure.as_ref().is_some_and(|failure| failure.anomaly == Anomaly::Error);
        if (self.subject().dialect.is_some() && !self.survey.facts.refusable)
            || !declined(self.unsplit()?)
            || self.unsplit()?.digest.count > 0
        {
            return Ok(false);
        }
        let sizes = [2, 3, 7].map(|parts| self.runner.unsplit_size().div_ceil(parts));
        Ok(self.runner.read_sizes(&sizes, Injection::default())?.iter().all(declined))
    }
}

pub(super) fn cached<T>(cell: &OnceCell<T>, compute: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}
