//! Runs a snapshot's witness again, on its own subject or on another.

use super::Snapshot;
use super::padding::padded;
use crate::judge::{Cuts, Trial, describe};
use crate::run::bare_finding;
use crate::subject::Reach;
use crate::{Anomaly, Error, Input, Plan, Staged, Subject};
use splitcheck_oracles::{Finding, Injection, Options, Status};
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
    /// Whether it fails.
    pub fails: bool,
    /// The input that was read.
    pub input: Input,
    /// How it was cut.
    pub plan: Plan,
    /// What was injected.
    pub injection: Injection,
    pub(crate) output: u64,
}

/// An input that does not decode is the fault of the snapshot that holds it.
pub(super) fn blame(snapshot: &Path, error: Error) -> Error {
    if matches!(error, Error::Decode(_)) { Error::at(snapshot)(std::io::Error::other(error)) } else { error }
}

impl Replay {
    /// Replays `snapshot`, which was read from `path`, on whichever of `readers` suits it best.
    pub fn run(&self, path: &Path, snapshot: &Snapshot, readers: &[Subject]) -> Result<Replayed, Error> {
        let input = snapshot.input(&self.files)?.ok_or_else(|| {
            let cause = if !self.files.is_empty() {
                "no --file is the file that it was made from"
            } else {
                "it withholds the user's file; pass that with --file"
            };
            Error::at(path)(std::io::Error::other(cause))
        })?;
        let able = readers.iter().filter(|reader| {
            (reader.reach == Reach::Anything || reader.corpora.contains(&snapshot.corpus))
                && (reader.understands)(&input)
        });
        let reader = able.min_by_key(|reader| reader.reader_name != snapshot.reader);
        let reader = reader.ok_or_else(|| {
            Error::Setup(format!(
                "{} has no reader for this {} input",
                readers[0].name,
                splitcheck_oracles::text::printable(&snapshot.corpus)
            ))
        })?;
        self.run_input(snapshot, input, reader).map_err(|error| blame(path, error))
    }

    pub(super) fn run_input(&self, snapshot: &Snapshot, mut input: Input, reader: &Subject) -> Result<Replayed, Error> {
        input.options.extend(self.defines.clone());
        let (signature, stored) = (&snapshot.signature, &snapshot.cut);
        let staged = Staged::new(input);
        let trial = Trial::new(reader, &staged, stored.rules)?;
        let cut = trial.blamed_cut(&stored.plan, signature)?;
        let Some(size) = self.split_size else { return run_plan(snapshot, &trial, stored.plan.clone(), cut) };
        let cut = cut.or(stored.split_size).ok_or_else(|| Error::Setup("this witness has no cut to move".into()))?;
        let staged = Staged::new(padded(staged.input(), cut, size)?);
        run_plan(snapshot, &Trial::new(reader, &staged, stored.rules)?, Plan::Size(size), Some(size))
    }
}

fn run_plan(snapshot: &Snapshot, trial: &Trial, mut plan: Plan, mut cut: Option<u64>) -> Result<Replayed, Error> {
    let (signature, stored, reader) = (&snapshot.signature, &snapshot.cut, trial.subject());
    let is_handover = matches!(plan, Plan::Handover { .. });
    if (is_handover || matches!(plan, Plan::Bounds(_))) && !trial.input().is_sparse() && trial.cuts()? != Cuts::Anywhere
    {
        // Another subject is not held to cuts that its splitter would not make.
        plan = stored.split_size.or(cut.take()).map_or(Plan::Unsplit, Plan::Size);
    } else if is_handover && !reader.hands_over {
        plan = Plan::Unsplit;
    }
    let injection = if reader.injectable { stored.injection } else { Injection::default() };
    let seen = trial.observe_for(signature.anomaly, &plan, injection)?;
    let refused = trial.refuses()?;
    // The same fault at a real split size is easier to believe.
    let costly = seen.anomaly.is_some_and(Anomaly::is_hang_or_crash);
    let size =
        stored.split_size.filter(|_| matches!(plan, Plan::Bounds(_)) && trial.window_of(&plan).is_none() && !costly);
    let at_size = size.map(|size| trial.observe(&Plan::Size(size), injection)).transpose()?;
    let witness =
        describe(trial, at_size.as_ref().filter(|other| other.anomaly == seen.anomaly).unwrap_or(&seen), cut)?;
    let mut finding = bare_finding(reader, &snapshot.case, signature, witness);
    let unfair = !costly && seen.anomaly.is_some() && trial.fails_only_unfairly(&plan, injection)?;
    let fails = seen.anomaly.is_some() && !refused && !unfair;
    finding.notes.extend(unfair.then(|| "It fails only at a cut before the first that its splitter makes.".into()));
    finding.anomaly = seen.anomaly.unwrap_or(signature.anomaly);
    finding.status = if fails { Status::New } else { Status::Fixed };
    finding.notes.extend(refused.then(|| "The subject refuses this input, as it may.".into()));
    Ok(Replayed { finding, fails, input: trial.input().clone(), plan, injection, output: seen.output })
}
