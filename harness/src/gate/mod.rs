//! The gate: accepted snapshots are the one list of known failures, and anything else fails it.

mod pin;
mod replay;
mod reproduction;
mod review;
mod seen;
mod snapshot;
mod store;
mod stored_file;

pub use pin::is_pin;
pub use replay::{Replay, Replayed};
pub use reproduction::Reproduction;
pub use snapshot::Snapshot;
pub use store::{accept, accepted_in, pending_in, renew_headers, with_old_header};

use crate::error::Error;
use crate::interrupt;
use crate::run::user_files::SNAPSHOT_FOLDER;
use crate::run::{NewFinding, Run, SweptRow, Target};
use review::Accepted;
use seen::Seen;
use splitcheck_corpora::Case;
use splitcheck_oracles::{FailureClass, Finding, Results, Status};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A folder of snapshots, and how a run uses it.
#[derive(Clone, Debug)]
pub struct Gate {
    /// The folder. It is made when the first snapshot is written.
    pub folder: PathBuf,
    /// Whether a snapshot may hold bytes of a user's own file.
    pub keep_data: bool,
    /// Whether to pin the output of passing cases that have no pin yet.
    pub pin: bool,
}

/// A user's file goes by its name alone, since its folder differs between machines and may be private.
fn case_label(case: &str) -> &str {
    let generated = case.parse::<Case>().is_ok() || case.starts_with("written/");
    Path::new(case).file_name().and_then(|name| name.to_str()).filter(|_| !generated).unwrap_or(case)
}

fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).map_or_else(|_| "PATH".into(), String::from)
}

/// Snapshots pin the default run. Where `rows` are of another run that has a snapshot to write or to
/// hold, this sweeps what they lack of the default one.
fn baseline(run: &Run, target: &Target, rows: &[SweptRow], accepted: &[Accepted]) -> Result<Vec<SweptRow>, Error> {
    let has_snapshots = accepted.iter().any(Accepted::is_open) || rows.iter().any(|each| !each.row.failures.is_empty());
    let Some(request) = target.request.default_run().filter(|_| has_snapshots) else { return Ok(Vec::new()) };
    let (by_default, _) = run.sweep(&Target { request, ..target.clone() }, 0, None, &|_| {}, &mut |_| Ok(()))?;
    let is_made = |other: &SweptRow| {
        rows.iter()
            .any(|each| each.recipe.is_none() && (&each.row.case, each.reader) == (&other.row.case, other.reader))
    };
    Ok(by_default.into_iter().filter(|row| !is_made(row)).collect())
}

impl Gate {
    /// Makes the run, and holds its failures to the accepted snapshots.
    pub fn check(&self, run: &Run, targets: &[Target]) -> Result<Results, Error> {
        // Replaying comes first, so that a damaged snapshot is reported before any long work.
        let mut notes = Vec::new();
        let replayed = targets.iter().map(|target| self.replay_accepted(target, &mut notes));
        let replayed = replayed.collect::<Result<Vec<_>, _>>()?;
        let signatures = |accepted: &Vec<Accepted>| accepted.iter().flat_map(Accepted::signatures).cloned().collect();
        let (signatures, mut replayed) = (replayed.iter().map(signatures).collect(), replayed.into_iter());
        run.check_with(targets, signatures, self.keep_data, |target, rows, new, results| {
            results.notes.append(&mut notes);
            let accepted = replayed.next().expect("each target was replayed");
            if !results.interrupted {
                let baseline = baseline(run, target, rows, &accepted)?;
                results.interrupted = interrupt::check().is_err();
                if !results.interrupted {
                    return self.judge(target, rows, &baseline, accepted, new, results);
                }
            }
            // Part of a run must not change the snapshots.
            results.findings.extend(new.into_iter().map(|found| found.finding));
            results.findings.extend(accepted.into_iter().filter_map(Accepted::still_failing));
            Ok(())
        })
    }

    fn replay_accepted(&self, target: &Target, notes: &mut Vec<String>) -> Result<Vec<Accepted>, Error> {
        let mut accepted = Vec::new();
        for path in store::list(&self.folder, &store::prefix(target), store::ACCEPTED)?
            .into_iter()
            .filter(|path| !pin::is_pin(path))
        {
            let snapshot = Snapshot::load(&path)?;
            if let Some(reader) = target
                .readers
                .iter()
                .position(|reader| reader.name == snapshot.subject && reader.reader_name == snapshot.reader)
            {
                let (defines, files) = (target.request.defines.clone(), target.request.files.clone());
                let (replay, subject) = (Replay { defines, files, split_size: None }, &target.readers[reader]);
                let replay_both = |input| {
                    let shrunk = replay.run_witness(&snapshot, input, &snapshot.cut, subject)?;
                    let first = if shrunk.fails() { None } else { replay.run_first(&snapshot, subject)? };
                    Ok(first.filter(Replayed::fails).unwrap_or(shrunk))
                };
                let replayed = snapshot.input.load(&replay.files)?.map(replay_both).transpose();
                let replayed = replayed.map_err(|error| replay::blame(&path, error))?;
                notes.extend(replayed.is_none().then(|| {
                    format!(
                        "{} was not replayed: no --file is the {} that it withholds.",
                        path.display(),
                        snapshot.case
                    )
                }));
                accepted.push(Accepted { path, snapshot, reader, replayed });
            }
        }
        Ok(accepted)
    }

    /// Gives each accepted snapshot its status, and writes a pending one for all that is not known.
    /// `baseline` holds the rows of the default run that are not among those `checked`.
    fn judge(
        &self,
        target: &Target,
        checked: &mut [SweptRow],
        baseline: &[SweptRow],
        accepted: Vec<Accepted>,
        new: Vec<NewFinding>,
        results: &mut Results,
    ) -> Result<(), Error> {
        let of_accepted = accepted.iter().map(|accepted| Vec::from_iter(accepted.signatures().cloned()));
        let of_new = new.iter().map(|found| Vec::from_iter(found.finding.signatures().cloned()));
        let signatures: Vec<_> = of_accepted.chain(of_new).collect();
        let numbered =
            || signatures.iter().enumerate().flat_map(|(index, all)| all.iter().map(move |one| (index, one)));
        let owner = |class: &FailureClass| class.claimant(numbered());
        let (mut pending, rows) = (BTreeSet::new(), Vec::from_iter(checked.iter().chain(baseline)));
        for (index, accepted) in accepted.iter().enumerate() {
            let reviewed = self.review(target, &rows, accepted, &|class| owner(class) == Some(index))?;
            let Some((mut finding, update)) = reviewed else { continue };
            if finding.status == Status::Known && update.is_some() {
                results.notes.push(format!(
                    "Snapshots from an earlier release were matched by witness and signature only. To pin every case again: {}",
                    self.accept_command()
                ));
            }
            let snapshot = update.as_ref().unwrap_or(&accepted.snapshot);
            self.record(target, &mut finding, &accepted.path, snapshot, update.is_some().then_some(&mut pending));
            results.findings.push(finding);
        }
        for (index, mut found) in (accepted.len()..).zip(new) {
            let seen = Seen::of(&rows, &|class| owner(class) == Some(index));
            let snapshot = Snapshot::of(&found, target.request.overrides, seen)?;
            let path = store::accepted_path(&self.folder, target, &found.finding.signature.to_string());
            if found.is_private {
                found.finding.notes.push(
                    "The snapshot holds the file's name, digest and offsets only; --keep-data stores its bytes.".into(),
                );
            }
            self.record(target, &mut found.finding, &path, &snapshot, Some(&mut pending));
            results.findings.push(found.finding);
        }
        if baseline.iter().flat_map(|each| &each.row.failures).any(|count| owner(&count.class).is_none()) {
            results
                .notes
                .push(format!("The default run of {}, which snapshots pin, has other findings too.", target.name()));
        }
        for checked in checked.iter_mut() {
            let mut owners = checked.row.failures.iter().filter_map(|count| accepted.get(owner(&count.class)?));
            if owners.any(|accepted| accepted.snapshot.seen.is_current() && !accepted.snapshot.seen.pins(checked)) {
                let note = "Matched by signature only, since it was accepted with another seed, sweep or written file.";
                checked.row.notes.push(note.into());
            }
        }
        pin::check(self, target, checked, results, &mut pending)?;
        self.remove_outdated(target, checked, &pending)
    }

    /// Writes `snapshot` beside `accepted` if it is to be `pending`, and tells the finding what to type next.
    fn record(
        &self,
        target: &Target,
        finding: &mut Finding,
        accepted: &Path,
        snapshot: &Snapshot,
        pending: Option<&mut BTreeSet<PathBuf>>,
    ) {
        let is_pending = pending.is_some();
        let path = if is_pending { store::pending_path(accepted) } else { accepted.into() };
        if is_pending && let Err(error) = store::write(&path, &snapshot.body()) {
            finding.notes.push(format!("The snapshot could not be written: {error}."));
            return;
        }
        finding.snapshot = Some(path.to_string_lossy().into());
        let mut replay = format!("splitcheck replay {} {}", quoted(&path), target.arguments).trim_end().to_string();
        for file in target.request.files.iter().filter(|_| snapshot.input.withholds()) {
            replay += &format!(" --file {}", quoted(file));
        }
        if target.arguments.contains("=...") {
            finding
                .notes
                .push("To replay it, fill in each -D value. Reports leave them out, since one may be a secret.".into());
        }
        let emit = target.emit_flag.map(|flag| ("export".into(), format!("{replay} {flag} repro")));
        finding.commands.extend([("replay".into(), replay)].into_iter().chain(emit));
        if let Some(pending) = pending {
            finding.commands.push(("accept".into(), self.accept_command()));
            pending.insert(path);
        }
    }

    fn accept_command(&self) -> String {
        if self.folder == Path::new(SNAPSHOT_FOLDER) {
            "splitcheck accept".into()
        } else {
            format!("splitcheck accept --snapshots {}", quoted(&self.folder))
        }
    }

    /// A pending snapshot that this run no longer bears out must not be accepted later.
    fn remove_outdated(&self, target: &Target, checked: &[SweptRow], pending: &BTreeSet<PathBuf>) -> Result<(), Error> {
        for path in store::list(&self.folder, &store::prefix(target), store::PENDING)?
            .into_iter()
            .filter(|path| !pending.contains(path))
        {
            let is_same = |old: &Snapshot, each: &SweptRow| {
                case_label(&each.row.case) == old.case && each.row.reader == old.reader
            };
            let ran = |old: Snapshot| {
                checked.iter().any(|each| is_same(&old, each) && (each.recipe.is_none() || old.seen.pins(each)))
            };
            if Snapshot::load(&path).is_ok_and(ran) {
                std::fs::remove_file(&path).map_err(Error::at(&path))?;
            }
        }
        Ok(())
    }
}
