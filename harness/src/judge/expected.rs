//! What a plan should return: the records that were written, or what the subject reads in a plainer
//! layout, or else with no cut.

use super::decoded::longest_record;
use super::layouts::OtherLayout;
use super::{Decoded, Keys, Overrides, Truth, cached};
use crate::budgets::{FIRST_RECORDS, FIRST_RECORDS_BYTES};
use crate::error::Error;
use crate::execute::{Reading, Runner, is_portable};
use crate::subject::{Sink, SizeUnit};
use splitcheck_corpora::Format;
use splitcheck_oracles::{Anomaly, Digest, Injection, LandmarkKind, Plan, Range, Rules};
use std::cell::{Cell, OnceCell};
use std::sync::Arc;

pub(crate) struct Expected<'a> {
    pub(super) runner: Arc<Runner<'a>>,
    pub decoded: Decoded<'a>,
    pub rules: Rules,
    pub overrides: Overrides,
    /// Whether the truth is what was written, or the subject's own unsplit read.
    pub is_written: bool,
    /// Whether some plan gave the right values under other integer keys, which do not count.
    pub positions_varied: Cell<bool>,
    unsplit: OnceCell<Reading>,
    second_unsplit: OnceCell<Reading>,
    other_layout: OnceCell<Option<OtherLayout>>,
    portable: OnceCell<bool>,
    longest_record: OnceCell<u64>,
}

impl<'a> Expected<'a> {
    pub(super) fn new(runner: Arc<Runner<'a>>, decoded: Decoded<'a>, overrides: Overrides) -> Result<Self, Error> {
        let (input, declaration) = (decoded.input, &runner.subject.declaration);
        let (has_dialect, decodable) =
            (declaration.dialect.is_some(), input.format != Format::Unknown || input.written.is_some());
        let is_written = match overrides.truth {
            Some(Truth::Written) if !decodable => {
                return Err(Error::Setup(format!(
                    "--truth written needs a format that splitcheck decodes, and {} is in none",
                    input.files[0].name
                )));
            }
            Some(truth) => truth == Truth::Written,
            None => decodable && declaration.settles_records(input)?,
        };
        // Without a dialect nothing says what keys were written.
        let keyed = overrides.keys != Some(Keys::Off) && (has_dialect || !is_written);
        let positions = keyed && !input.is_compressed() && (has_dialect || overrides.keys == Some(Keys::Strict));
        // A writer deals its records out to its files as it likes.
        // So does a reader of Parquet its row groups to ranges, where a footer gives it no true offsets.
        let is_dealt_out =
            is_written && input.format == Format::Unknown && input.files.len() > 1 || input.format == Format::Parquet;
        let rules = Rules {
            order: !declaration.unordered && !overrides.unordered && !is_dealt_out,
            byte_keys: keyed,
            positions,
        };
        let (positions_varied, unsplit, second_unsplit, other_layout, portable, longest_record) = Default::default();
        Ok(Self {
            runner,
            decoded,
            rules,
            overrides,
            is_written,
            positions_varied,
            unsplit,
            second_unsplit,
            other_layout,
            portable,
            longest_record,
        })
    }

    pub fn unsplit(&self) -> Result<&Reading, Error> {
        cached(&self.unsplit, || self.runner.read_unsplit())
    }

    pub fn unsplit_if_read(&self) -> Option<&Reading> {
        self.unsplit.get()
    }

    /// The plainer layout that the subject is held to, if it has no dialect and the input has one.
    pub fn other_layout(&self) -> Result<Option<&OtherLayout>, Error> {
        let find = || match OtherLayout::with_few_units(&self.runner, self.rules)? {
            None if self.decoded.input.family() == LandmarkKind::Delimiter => {
                OtherLayout::plainly_framed(&self.runner, self.unsplit()?, self.rules)
            }
            None => OtherLayout::in_one_block(&self.runner, &self.decoded, self.unsplit()?, self.rules),
            found => Ok(found),
        };
        let applies = !self.is_written && self.overrides.truth.is_none() && !self.decoded.input.is_sparse();
        Ok(if applies { cached(&self.other_layout, find)?.as_ref() } else { None })
    }

    /// What the whole input should give, if something other than its own unsplit read can tell.
    pub fn truth(&self) -> Result<Option<&Digest>, Error> {
        Ok(if self.is_written { Some(&self.decoded.digest) } else { self.other_layout()?.map(|layout| &layout.digest) })
    }

    /// A second unsplit read, if it differs from the first, which plans are held to.
    pub(super) fn other_unsplit(&self) -> Result<Option<&Reading>, Error> {
        let first = self.unsplit()?;
        if self.is_written || first.failure.is_some() {
            return Ok(None);
        }
        let read = || Ok(self.runner.read_sizes(&[self.runner.unsplit_size()], Injection::default())?.remove(0));
        let differs = |second: &&Reading| {
            second.failure.is_some() || second.digest.against(&first.digest, self.rules_for(first)).is_some()
        };
        Ok(Some(cached(&self.second_unsplit, read)?).filter(differs))
    }

    /// Whether `plan` is a split size below the length of the longest record.
    pub fn is_short_size(&self, plan: &Plan) -> Result<bool, Error> {
        let counts_lines = self.runner.subject.declaration.size_unit == Some(SizeUnit::Lines);
        let (Plan::Size(size), false) = (plan, counts_lines) else { return Ok(false) };
        Ok(size
            < cached(&self.longest_record, || {
                longest_record(self.decoded.input, self.runner.subject.declaration.dialect)
            })?)
    }

    /// How many records the input holds, as this subject sees them.
    pub fn records(&self) -> Result<u64, Error> {
        match (self.is_written, self.unsplit_if_read()) {
            (false, Some(unsplit)) => Ok(unsplit.digest.count),
            _ => self.truth()?.map_or_else(|| Ok(self.unsplit()?.digest.count), |truth| Ok(truth.count)),
        }
    }

    /// What a window should return: what the subject reads there in one range. Offsets in a sparse
    /// file are what is in doubt, so there it is what the subject reads in a compact copy.
    pub fn read_window(&self, window: Range, mut blank: Sink) -> Result<Sink, Error> {
        let Some((copy, shift)) = self.decoded.compact_copy(window.start) else {
            return self.runner.read_range(window, &blank);
        };
        blank.position_shift = shift as i64;
        let (start, runner) = (window.start - shift, self.runner.on(&copy));
        match self.runner.spans_hole(window.len()) {
            true => {
                runner.read_range(Range::new(start, start + FIRST_RECORDS_BYTES), &blank.of_first(FIRST_RECORDS, true))
            }
            false => runner.read_range(Range::new(start, window.end - shift), &blank),
        }
    }

    pub fn rules_for(&self, reading: &Reading) -> Rules {
        Rules { order: self.rules.order && !reading.opaque, ..self.rules }
    }

    /// The failure of one of the reads, or a gap or an overlap where the splitter means to have none.
    pub(super) fn fault_in_itself(&self, reading: &Reading) -> Option<Anomaly> {
        let tiles = self.runner.subject.splitter.as_ref().is_some_and(|splitter| splitter.must_tile());
        let flaw = reading.flaw.filter(|_| tiles).map(|flaw| flaw.anomaly());
        reading.failure.as_ref().map(|failure| failure.anomaly).or(flaw)
    }

    /// How `reading` differs from `truth`, as far as digests can tell.
    pub(super) fn against(&self, reading: &Reading, truth: &Digest) -> Option<Anomaly> {
        let rules = self.rules_for(reading);
        let wrong = self.fault_in_itself(reading).or_else(|| reading.digest.against(truth, rules));
        if wrong.is_none() && reading.digest.against(truth, Rules { positions: true, ..rules }).is_some() {
            self.positions_varied.set(true);
        }
        wrong
    }

    /// How the unsplit read is wrong, if it is.
    pub fn unsplit_symptom(&self) -> Result<Option<Anomaly>, Error> {
        let unsplit = self.unsplit()?;
        Ok(self.against(unsplit, self.truth()?.unwrap_or(&unsplit.digest)))
    }

    /// Whether a plan for the whole input is held to [`Self::truth`]. Where even the unsplit
    /// read is wrong, the question left for a cut is whether it changes anything.
    pub fn holds_to_truth(&self, plan: &Plan) -> Result<bool, Error> {
        Ok(self.truth()?.is_some()
            && (*plan == Plan::Unsplit || self.unsplit()?.failure.is_some() || self.unsplit_symptom()?.is_none()))
    }

    /// How a plan for the whole input is wrong, if it is. A cut that mends a wrong unsplit read is not.
    pub(super) fn symptom(&self, plan: &Plan, reading: &Reading) -> Result<Option<Anomaly>, Error> {
        if let Some(truth) = self.truth()? {
            let symptom = self.against(reading, truth);
            if symptom.is_none() || self.holds_to_truth(plan)? {
                return Ok(symptom);
            }
        }
        let unsplit = self.unsplit()?;
        Ok(self.against(&Reading { opaque: reading.opaque || unsplit.opaque, ..reading.clone() }, &unsplit.digest))
    }

    /// Whether the same file gives the same records in another folder.
    pub fn is_portable(&self) -> Result<bool, Error> {
        cached(&self.portable, || Ok(self.is_written || is_portable(&self.runner, self.rules)?)).copied()
    }

    /// A number for some records that is the same in every run: their hash, or failing that their count.
    pub fn to_store(&self, records: &Digest, rules: Rules) -> Result<u64, Error> {
        Ok(if self.is_portable()? { records.condensed(rules) } else { records.count })
    }
}
