//! Runs a snapshot's witnesses again, on its own subject or on another.

use super::Snapshot;
use super::snapshot::Cut;
use crate::budgets::{MAX_PADDED_BYTES, SLOP_DIVISOR};
use crate::error::Error;
use crate::judge::{Judge, PlanVerdict, describe, heading, observe, observe_repeatedly};
use crate::run::bare_finding;
use crate::subject::{Cuts, Scope, Staged, Subject};
use splitcheck_corpora::{Input, options, padding};
use splitcheck_oracles::text::printable;
use splitcheck_oracles::{Anomaly, Finding, Injection, Options, Outcome, Plan, Signature, Status};
use std::path::{Path, PathBuf};

/// How to replay.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// Options added to the snapshot's.
    pub defines: Options,
    /// The user's files, or folders of them, for a snapshot that withholds one.
    pub files: Vec<PathBuf>,
    /// Pad the witness so that its cut falls at this split size.
    pub split_size: Option<u64>,
}

/// What a witness does today.
#[derive(Clone, Debug)]
pub struct Replayed {
    /// Its description, whether it fails or not.
    pub finding: Finding,
    /// Whether it is read rightly, fails, or can no longer tell.
    pub outcome: Outcome,
    /// The input that was read.
    pub input: Input,
    /// How it was cut.
    pub plan: Plan,
    /// What was injected.
    pub injection: Injection,
    pub(crate) output: u64,
    /// Whether this is the witness as first seen, which fails where the shrunk one does not.
    pub(crate) is_first: bool,
}

impl Replayed {
    /// Whether it fails.
    pub fn fails(&self) -> bool {
        self.outcome == Outcome::Fails
    }
}

/// An input that does not decode is the fault of the snapshot that holds it.
pub(super) fn blame(snapshot: &Path, error: Error) -> Error {
    if matches!(error, Error::Decode(_)) { Error::at(snapshot)(std::io::Error::other(error)) } else { error }
}

impl Replay {
    /// Replays `snapshot`, which was read from `path`, on whichever of `readers` suits it best.
    pub fn run(&self, path: &Path, snapshot: &Snapshot, readers: &[Subject]) -> Result<Replayed, Error> {
        let input = snapshot.input.load(&self.files)?.ok_or_else(|| {
            let cause = match self.files.is_empty() {
                true => "it withholds the user's file; pass that with --file",
                false => "no --file is the file that it was made from",
            };
            Error::at(path)(std::io::Error::other(cause))
        })?;
        let mut able = Vec::new();
        for reader in readers {
            let reads_corpus = reader.scope() == Scope::Anything || reader.declaration.names_corpus(&snapshot.corpus);
            able.extend((reads_corpus && reader.takes(&input).map_err(|error| blame(path, error))?).then_some(reader));
        }
        let reader = able.into_iter().min_by_key(|reader| reader.reader_name != snapshot.reader).ok_or_else(|| {
            Error::Setup(format!("{} has no reader for this {} input", readers[0].name, printable(&snapshot.corpus)))
        })?;
        let both = || {
            let mut shrunk = self.run_witness(snapshot, input, &snapshot.cut, reader)?;
            let Some(first) = self.run_first(snapshot, reader)? else { return Ok(shrunk) };
            let is_as_stored = snapshot.first.as_ref().is_some_and(|stored| stored.output == first.output);
            let note = match (shrunk.fails(), first.outcome) {
                (true, Outcome::Holds) => {
                    "The first witness, from which this one was shrunk, is read rightly. So this may be another fault."
                }
                (false, Outcome::Fails) if reader.name == snapshot.subject || is_as_stored => return Ok(first),
                // On a large input, another subject may fail for a reason of its own.
                (false, Outcome::Fails) => {
                    "It fails in another way on the first witness, from which this one was shrunk."
                }
                _ => return Ok(shrunk),
            };
            shrunk.finding.notes.push(note.into());
            Ok(shrunk)
        };
        both().map_err(|error| blame(path, error))
    }

    /// The witness as first seen, if the snapshot has one that can be replayed as it stands.
    pub(super) fn run_first(&self, snapshot: &Snapshot, reader: &Subject) -> Result<Option<Replayed>, Error> {
        let Some(first) = snapshot.first.as_ref().filter(|_| self.split_size.is_none()) else { return Ok(None) };
        let Some(input) = first.input.load(&self.files)? else { return Ok(None) };
        let mut replayed = Replayed { is_first: true, ..self.run_witness(snapshot, input, &first.cut, reader)? };
        replayed.finding.notes.push("This is the first witness. The one that it was shrunk to does not fail.".into());
        Ok(Some(replayed))
    }

    pub(super) fn run_witness(
        &self,
        snapshot: &Snapshot,
        mut input: Input,
        stored: &Cut,
        reader: &Subject,
    ) -> Result<Replayed, Error> {
        input.options.extend(self.defines.clone());
        let staged = Staged::new(input);
        let judge = Judge::new(reader, &staged, stored.rules)?;
        let cut = judge.decoded().blamed_cut(stored.plan.cuts(), &snapshot.signature)?;
        let Some(size) = self.split_size else { return run_plan(snapshot, stored, &judge, stored.plan.clone(), cut) };
        let cut = cut.or(stored.split_size).ok_or_else(|| Error::Setup("this witness has no cut to move".into()))?;
        let staged = Staged::new(padded(staged.input(), cut, size)?);
        run_plan(snapshot, stored, &Judge::new(reader, &staged, stored.rules)?, Plan::Size(size), Some(size))
    }
}

/// The witness between filler records, so that its `cut` lies at `size` and Hadoop's splitter cuts there.
fn padded(input: &Input, cut: u64, size: u64) -> Result<Input, Error> {
    if !input.is_plain_lines() || input.files.len() > 1 || input.bytes() > MAX_PADDED_BYTES / 4 {
        return Err(Error::Setup("only a witness of uncompressed lines can be padded to a split size".into()));
    }
    // The last split must be well over the length at which it would be joined to the one before.
    let pad = |before| padding::with_filler(input, before, 1 + size / (SLOP_DIVISOR - 2)).transpose();
    let padded = size.checked_sub(cut).filter(|_| size <= MAX_PADDED_BYTES).and_then(pad).ok_or_else(|| {
        let least = cut + options::terminator(&input.options).len() as u64;
        Error::Setup(format!("the witness's cut is at {cut}; give a split size from {least} to 4G"))
    })?;
    Ok(padded.map_err(Error::at(input.files[0].name.as_ref()))?.input)
}

fn run_plan(
    snapshot: &Snapshot,
    stored: &Cut,
    judge: &Judge,
    mut plan: Plan,
    mut cut: Option<u64>,
) -> Result<Replayed, Error> {
    let (signature, reader, input) = (&snapshot.signature, judge.subject(), judge.input());
    let is_handover = matches!(plan, Plan::Handover { .. });
    if (is_handover || matches!(plan, Plan::Bounds(_))) && !input.is_sparse() && judge.fair()?.cuts != Cuts::Anywhere {
        // Another subject is not held to cuts that its splitter would not make.
        plan = stored.split_size.or(cut.take()).map_or(Plan::Unsplit, Plan::Size);
    } else if is_handover && !reader.declaration.hands_over {
        plan = Plan::Unsplit;
    }
    let injection = if reader.is_injectable() { stored.injection } else { Injection::default() };
    let seen = observe_repeatedly(judge, signature.anomaly, &plan, injection)?;
    // The same fault at a real split size is easier to believe.
    let is_dear = seen.anomaly.is_some_and(Anomaly::is_hang_or_crash) || judge.decoded().window_of(&plan).is_some();
    let size = stored.split_size.filter(|_| matches!(plan, Plan::Bounds(_)) && !is_dear);
    let at_size = size.map(|size| observe(judge, &Plan::Size(size), injection)).transpose()?;
    let witness =
        describe(judge, at_size.as_ref().filter(|other| other.anomaly == seen.anomaly).unwrap_or(&seen), cut)?;
    let is_silent = seen.expected_digest.count == 0 && seen.reading.digest.count == 0 && snapshot.expects_records();
    let (outcome, note) = match seen.anomaly {
        _ if !input.is_sparse() && judge.refusal()?.is_some() => {
            (Outcome::Unchecked, "The subject refuses this input.")
        }
        None if seen.reading.failure.is_some() => (Outcome::Unchecked, "The subject declines this size."),
        None if is_silent && !judge.expected.is_written => {
            (Outcome::Unchecked, "The subject returns no record from this input.")
        }
        None => (Outcome::Holds, ""),
        // Only a minimum split size can make a wrong plan unfair, and only judging it tells.
        Some(_)
            if reader.declaration.min_split_size.is_none()
                && (plan.cuts().is_empty() || judge.fair()?.minimum == 1) =>
        {
            (Outcome::Fails, "")
        }
        Some(_) => match judge.run(vec![plan.clone()], injection)?.plans[0].verdict {
            PlanVerdict::Wrong(_) | PlanVerdict::Right => (Outcome::Fails, ""),
            PlanVerdict::RightWithRealSplits => {
                (Outcome::Holds, "It fails only with ranges shorter than its splitter makes.")
            }
            PlanVerdict::Unjudged(_) => (Outcome::Unchecked, "Its splitter makes no ranges as short as these."),
        },
    };
    // Another subject may fail on it in a way of its own.
    let cuts = if plan == Plan::Unsplit { 0 } else { signature.cuts };
    let as_seen = Signature { anomaly: seen.anomaly.unwrap_or(signature.anomaly), cuts, ..signature.clone() };
    let finding = Finding {
        heading: if outcome == Outcome::Fails { heading(judge, &as_seen, &witness)? } else { snapshot.summary.clone() },
        anomaly: as_seen.anomaly,
        status: if outcome == Outcome::Fails { Status::New } else { Status::Fixed },
        notes: Vec::from_iter((!note.is_empty()).then(|| note.into())),
        ..bare_finding(reader, &snapshot.case, signature, witness)
    };
    Ok(Replayed { finding, outcome, input: input.clone(), plan, injection, output: seen.output, is_first: false })
}
