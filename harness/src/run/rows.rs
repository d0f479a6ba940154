//! Sweeps one unit with each reader, and sums its inputs up as rows.

use super::Target;
use super::units::{Loaded, Unit};
use crate::budgets::Pace;
use crate::error::Error;
use crate::judge::FailureGroup;
use crate::subject::{Staged, Subject};
use crate::sweep::{Coverage, Origin, PassedPlan, SweptInput, is_sampled, sweep};
use rayon::prelude::*;
use splitcheck_corpora::Input;
use splitcheck_oracles::{Covered, Digest, FailureCount, FailureMap, InputOutcome, Range, Row, SweepKind};
use std::collections::BTreeSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// A row, and the first failure of each class in it.
#[derive(Clone)]
pub(crate) struct SweptRow {
    pub row: Row,
    /// The index of its reader in the target.
    pub reader: usize,
    pub candidates: Vec<Candidate>,
    /// How it was swept, or `None` if that was as in the default run, which snapshots pin.
    pub recipe: Option<String>,
    /// A hash of the inputs, if the subject wrote them itself.
    pub written_digest: Option<u64>,
    /// A plan to read again in a fresh process.
    pub passed: Option<PassedPlan>,
}

/// The first failure of its class in a row, from which a finding may be made.
#[derive(Clone)]
pub(crate) struct Candidate {
    /// The index of its reader in the target.
    pub reader: usize,
    pub corpus: String,
    pub case: String,
    pub is_users: bool,
    pub input: Input,
    pub group: FailureGroup,
    pub map: FailureMap,
}

pub(super) fn check_unit(target: &Target, unit: &Unit, order: u64) -> Result<Vec<SweptRow>, Error> {
    unit.load_and_check(&[target], |loaded| check_inputs(target, unit, loaded, order))
}

fn check_inputs(target: &Target, unit: &Unit, loaded: &Loaded, order: u64) -> Result<Vec<SweptRow>, Error> {
    let readers: Vec<_> =
        target.readers.iter().enumerate().filter(|(_, reader)| unit.is_for(reader, loaded.corpus)).collect();
    // A case ends at its first input that hangs or crashes, whichever worker gets there first.
    let halted_at: Vec<_> = readers.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
    let sweep_input = |(index, input): (usize, &Input)| {
        let staged = Staged::new(input.clone());
        let with_reader = |(&(_, reader), halted_at): (&(usize, &Subject), &AtomicUsize)| {
            if !reader.takes(input)? {
                return Ok(SweptInput::unread(InputOutcome::NotTaken));
            } else if target.request.is_automatic() && !is_sampled(reader.pace(), index, &loaded.inputs) {
                return Ok(SweptInput::unread(InputOutcome::NotSampled));
            } else if index > halted_at.load(Relaxed) {
                return Ok(SweptInput::unread(InputOutcome::StoppedEarly));
            }
            let swept = sweep(reader, &staged, &target.request, loaded.origin)?;
            halted_at.fetch_min(if swept.halted { index } else { usize::MAX }, Relaxed);
            Ok(swept)
        };
        readers.iter().zip(&halted_at).map(with_reader).collect::<Result<Vec<_>, Error>>()
    };
    let swept: Result<Vec<_>, _> = loaded.inputs.par_iter().enumerate().map(sweep_input).collect();
    let mut by_input: Vec<_> = swept?.into_iter().map(Vec::into_iter).collect();
    let row_of = |(&(reader, _), halted_at): (&(usize, &Subject), &AtomicUsize)| {
        let unless_later =
            |(index, swept): (usize, SweptInput)| match index > halted_at.load(Relaxed) && swept.counts.reads > 0 {
                true => SweptInput::unread(InputOutcome::StoppedEarly),
                false => swept,
            };
        let swept = by_input.iter_mut().flat_map(Iterator::next).enumerate().map(unless_later);
        sum_up(target, reader, unit, loaded, order, swept)
    };
    Ok(readers.iter().zip(&halted_at).map(row_of).collect())
}

/// The rows of a unit that the time budget did not reach.
pub(super) fn unreached(target: &Target, unit: &Unit, order: u64) -> Vec<SweptRow> {
    let loaded = unit.unloaded();
    let stopped = || std::iter::once(SweptInput::unread(InputOutcome::StoppedEarly));
    let is_for = |reader: &Subject| matches!(unit, Unit::File(..)) || unit.is_for(reader, loaded.corpus);
    let readers = target.readers.iter().enumerate().filter(|(_, reader)| is_for(reader));
    readers.map(|(reader, _)| sum_up(target, reader, unit, &loaded, order, stopped())).collect()
}

fn sum_up(
    target: &Target,
    reader: usize,
    unit: &Unit,
    loaded: &Loaded,
    order: u64,
    inputs: impl Iterator<Item = SweptInput>,
) -> SweptRow {
    let (subject, request) = (&target.readers[reader], &target.request);
    let row = Row {
        is_file: loaded.origin == Origin::User,
        is_job: subject.runs_whole_jobs(),
        ..Row::new(&subject.name, &subject.reader_name, loaded.corpus, &loaded.case, order << 8 | reader as u64)
    };
    let mut checked = SweptRow {
        row,
        reader,
        candidates: Vec::new(),
        recipe: (!unit.is_at_default_seed() || !request.is_automatic()).then(|| request.recipe()),
        written_digest: matches!(unit, Unit::Written(_)).then(|| digest_of(&loaded.inputs)),
        passed: None,
    };
    let (mut coverage, mut notes) = (Coverage::default(), BTreeSet::from_iter(loaded.note.clone()));
    for (index, mut swept) in inputs.enumerate() {
        let row = &mut checked.row;
        row.counts += swept.counts;
        row.outcomes.add(swept.outcome, 1);
        row.refusal = row.refusal.take().or(swept.refusal.take());
        coverage.merge(&swept.coverage);
        notes.append(&mut swept.notes);
        row.halted |= swept.halted;
        checked.passed = checked.passed.or(swept.passed.take());
        for group in &swept.groups {
            // The same failure in another input of the case is another failure.
            let count =
                FailureCount { digest: group.count.digest.wrapping_mul(2 * index as u64 + 1), ..group.count.clone() };
            let input = group.padded.as_ref().unwrap_or(&loaded.inputs[index]);
            checked.add(count, input, group, || failure_map(loaded.inputs[index].bytes(), &swept, group));
        }
    }
    if request.is_automatic() && subject.pace() == Pace::Process && checked.row.counts.inputs > 0 {
        notes.insert("Each read starts a process or a job, so the default sweep is smaller.".into());
    }
    checked.row.covered = coverage.of_row(loaded.origin);
    if checked.row.halted {
        notes.insert("A case is not swept further after a hang or a crash.".into());
        checked.row.covered = Covered([SweepKind::UpToHalt].into());
    }
    checked.row.notes = notes.into_iter().collect();
    checked
}

impl SweptRow {
    /// Counts some failing plans, and keeps `group` if it is the first of its class.
    pub(super) fn add(
        &mut self,
        count: FailureCount,
        input: &Input,
        group: &FailureGroup,
        map: impl FnOnce() -> FailureMap,
    ) {
        let Row { failures, corpus, case, is_file, .. } = &mut self.row;
        if let Some(known) = failures.iter_mut().find(|known| known.class == count.class) {
            return known.add(count);
        }
        failures.push(count);
        let (corpus, case, input, group) = (corpus.clone(), case.clone(), input.clone(), group.clone());
        self.candidates.push(Candidate {
            reader: self.reader,
            corpus,
            case,
            is_users: *is_file,
            input,
            group,
            map: map(),
        });
    }
}

fn digest_of(inputs: &[Input]) -> u64 {
    let contents = inputs.iter().flat_map(|input| &input.files).map(|file| file.content.slice(0, u64::MAX));
    Digest::of_words(contents.map(|bytes| Digest::of_bytes(&bytes.expect("written files are in memory"))))
}

fn failure_map(input_bytes: u64, swept: &SweptInput, group: &FailureGroup) -> FailureMap {
    const MAX_RUNS: u64 = 200;
    let runs = |points: &[u64]| {
        let points: Vec<_> = points.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        let within = |gap| {
            points
                .chunk_by(|a, b| b - a <= gap)
                .map(|run| Range::new(run[0], run[run.len() - 1] + 1))
                .collect::<Vec<_>>()
        };
        Some(within(1))
            .filter(|runs| runs.len() as u64 <= MAX_RUNS)
            .unwrap_or_else(|| within(points[points.len() - 1] / (MAX_RUNS - 1)))
    };
    FailureMap {
        input_bytes,
        cuts_tried: runs(&swept.cuts_tried),
        cuts_failed: runs(&group.cuts),
        sizes_tried: runs(&swept.sizes_tried),
        sizes_failed: runs(&group.sizes),
    }
}
