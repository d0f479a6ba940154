//! Sweeps one unit with each reader, and sums its inputs up as rows.

use super::Target;
use super::units::Unit;
use crate::judge::Fault;
use crate::sweep::{Coverage, Origin, Swept, is_sampled, sweep};
use crate::{Error, Input, Pace, Range, Staged};
use rayon::prelude::*;
use splitcheck_oracles::{Counts, Digest, FailureMap, Row, Tally, Verdict};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A row, and the first failure of each class in it.
pub(crate) struct Checked {
    pub row: Row,
    pub examples: Vec<Example>,
    /// Whether every run has this row.
    pub is_standing: bool,
    /// A hash of the inputs, if the subject wrote them itself.
    pub written_digest: Option<u64>,
}

#[derive(Clone)]
pub(crate) struct Example {
    /// The index of its reader in the target.
    pub reader: usize,
    pub corpus: String,
    pub case: String,
    pub is_users: bool,
    pub input: Input,
    pub fault: Fault,
    pub map: FailureMap,
}

pub(super) fn check_unit(target: &Target, unit: &Unit, order: u64) -> Result<Vec<Checked>, Error> {
    let loaded = unit.load(target)?;
    let readers: Vec<_> =
        target.readers.iter().enumerate().filter(|(_, reader)| unit.goes_to(reader, loaded.corpus)).collect();
    let written_digest = matches!(unit, Unit::Written(_)).then(|| digest_of(&loaded.inputs));
    let automatic = target.request.is_automatic();
    // A case ends at its first input that hangs or crashes, whichever worker gets there first.
    let halted_at: Vec<_> = readers.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
    let sweep_input = |(index, input): (usize, &Input)| {
        let staged = Staged::new(input.clone());
        let with_reader = |(&(_, reader), halted_at): (&(usize, &crate::Subject), &AtomicUsize)| {
            let sampled = !automatic || is_sampled(reader.pace, index, loaded.inputs.len());
            if index > halted_at.load(Relaxed) || !sampled || !(reader.understands)(input) {
                return Ok(Swept::default());
            }
            let swept = sweep(reader, &staged, &target.request, loaded.origin).map_err(|error| unit.blame(error))?;
            halted_at.fetch_min(if swept.halted { index } else { usize::MAX }, Relaxed);
            Ok(swept)
        };
        readers.iter().zip(&halted_at).map(with_reader).collect::<Result<Vec<_>, Error>>()
    };
    let swept: Vec<_> = loaded.inputs.par_iter().enumerate().map(sweep_input).collect::<Result<_, _>>()?;
    let row_of = |(column, &(reader_index, reader)): (usize, &(usize, &crate::Subject))| {
        let last = halted_at[column].load(Relaxed);
        let inputs: Vec<_> = swept.iter().map(|by_reader| &by_reader[column]).take(last.saturating_add(1)).collect();
        let (mut counts, mut failures, mut examples) = (Counts::default(), Vec::<Tally>::new(), Vec::new());
        let mut coverage = Coverage::default();
        for (index, swept) in inputs.iter().enumerate() {
            counts += swept.counts;
            coverage.merge(&swept.coverage);
            for fault in &swept.faults {
                let digest = fault.tally.digest.wrapping_mul(2 * index as u64 + 1);
                if let Some(tally) = failures.iter_mut().find(|tally| tally.class == fault.tally.class) {
                    (tally.plans, tally.digest) = (tally.plans + fault.tally.plans, tally.digest.wrapping_add(digest));
                    continue;
                }
                failures.push(Tally { digest, ..fault.tally.clone() });
                let (input, is_users) = (loaded.inputs[index].clone(), loaded.origin == Origin::User);
                let map = failure_map(input.bytes(), swept, fault);
                examples.push(Example {
                    reader: reader_index,
                    corpus: loaded.corpus.into(),
                    case: loaded.case.clone(),
                    is_users,
                    input,
                    fault: fault.clone(),
                    map,
                });
            }
        }
        let mut notes: BTreeSet<_> = inputs.iter().flat_map(|swept| swept.notes.iter().cloned()).collect();
        let mut refusals: Vec<_> = inputs.iter().flat_map(|swept| &swept.refusal).collect();
        refusals.sort_by_key(|failure| &failure.class);
        refusals.dedup_by_key(|failure| &failure.class);
        notes.extend(refusals.iter().map(|failure| format!("Some input is refused: {}", failure.in_words())));
        notes.extend((last < usize::MAX).then(|| "A case is not swept further after a hang or a crash.".to_string()));
        notes.extend(
            (automatic && reader.pace == Pace::Process && counts.inputs > 0)
                .then(|| "Each read starts a process or a job, so the default sweep is smaller.".to_string()),
        );
        let row = Row {
            subject: reader.name.clone(),
            reader: reader.reader_name.clone(),
            corpus: loaded.corpus.into(),
            case: loaded.case.clone(),
            order: order << 8 | reader_index as u64,
            verdict: Verdict::Pass,
            counts,
            covered: coverage.in_words(loaded.origin),
            notes: notes.into_iter().collect(),
            failures,
        };
        Checked { row, examples, is_standing: unit.is_standing(), written_digest }
    };
    Ok(readers.iter().enumerate().map(row_of).collect())
}

fn digest_of(inputs: &[Input]) -> u64 {
    let contents = inputs.iter().flat_map(|input| &input.files).map(|file| file.content.slice(0, u64::MAX));
    Digest::of_words(contents.map(|bytes| Digest::of_bytes(&bytes.expect("written files are in memory"))))
}

fn failure_map(input_bytes: u64, swept: &Swept, fault: &Fault) -> FailureMap {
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
        cuts_failed: runs(&fault.cuts),
        sizes_tried: runs(&swept.sizes_tried),
        sizes_failed: runs(&fault.sizes),
    }
}
