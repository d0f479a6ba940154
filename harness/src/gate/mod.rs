//! The gate: accepted snapshots are the one list of known failures, and anything else fails it.

mod padding;
mod pin;
mod replay;
mod review;
mod snapshot;
mod store;
mod stored_file;

pub use pin::is_pin;
pub use replay::{Replay, Replayed};
pub(crate) use review::Accepted;
pub use snapshot::Snapshot;
pub use store::{accept, accepted_in, pending_in, renew_headers, with_old_header, write_atomically};

use crate::run::{Checked, Evidence};
use crate::{Error, Target};
use review::seen_now;
use splitcheck_corpora::Case;
use splitcheck_oracles::{Class, Finding, Results, Status};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Where snapshots are kept unless the user says otherwise.
pub const DEFAULT_FOLDER: &str = "splitcheck-snapshots";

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

impl Gate {
    pub(crate) fn replay_accepted(&self, target: &Target, notes: &mut Vec<String>) -> Result<Vec<Accepted>, Error> {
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
                let replay = Replay { defines: target.request.defines.clone(), ..Replay::default() };
                let replayed = snapshot
                    .input(&target.request.files)?
                    .map(|input| replay.run_input(&snapshot, input, &target.readers[reader]))
                    .transpose();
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
    pub(crate) fn judge(
        &self,
        target: &Target,
        checked: &mut [Checked],
        accepted: Vec<Accepted>,
        new: Vec<Evidence>,
        results: &mut Results,
    ) -> Result<(), Error> {
        let signatures: Vec<_> = accepted
            .iter()
            .map(Accepted::signature)
            .chain(new.iter().map(|evidence| &evidence.finding.signature))
            .cloned()
            .collect();
        let owner = |class: &Class| class.claimant(signatures.iter().enumerate());
        let mut pending = BTreeSet::new();
        for (index, accepted) in accepted.iter().enumerate() {
            let Some((mut finding, update)) =
                self.review(target, checked, accepted, &|class| owner(class) == Some(index))?
            else {
                continue;
            };
            self.record(
                target,
                &mut finding,
                &accepted.path,
                update.as_ref().unwrap_or(&accepted.snapshot),
                &mut pending,
            );
            results.findings.push(finding);
        }
        for checked in checked.iter_mut() {
            let mut owners = checked.row.failures.iter().filter_map(|tally| accepted.get(owner(&tally.class)?));
            if owners.any(|accepted| !accepted.has_digest_for(target, checked)) {
                let note = "Matched by signature only, since it was accepted with another seed, sweep or written file.";
                checked.row.notes.push(note.into());
            }
        }
        for (index, mut evidence) in (accepted.len()..).zip(new) {
            let snapshot = Snapshot::of(
                &evidence,
                target.request.overrides,
                seen_now(target, checked, &|class| owner(class) == Some(index)),
            )?;
            let path = store::accepted_path(&self.folder, target, &evidence.finding.signature.to_string());
            if evidence.is_private {
                evidence.finding.notes.push(
                    "The snapshot holds the file's name, digest and offsets only; --keep-data stores its bytes.".into(),
                );
            }
            self.record(target, &mut evidence.finding, &path, &snapshot, &mut pending);
            results.findings.push(evidence.finding);
        }
        pin::check(self, target, checked, results, &mut pending)?;
        self.remove_outdated(target, checked, &pending)
    }

    /// Writes `snapshot` beside `accepted` unless the finding is known, and tells the finding what to type next.
    fn record(
        &self,
        target: &Target,
        finding: &mut Finding,
        accepted: &Path,
        snapshot: &Snapshot,
        pending: &mut BTreeSet<PathBuf>,
    ) {
        let is_pending = finding.status != Status::Known;
        let path = if is_pending { store::pending_path(accepted) } else { accepted.into() };
        if is_pending && let Err(error) = store::write(&path, &snapshot.body()) {
            finding.notes.push(format!("The snapshot could not be written: {error}."));
            return;
        }
        finding.snapshot = Some(path.to_string_lossy().into());
        let mut replay = format!("splitcheck replay {} {}", quoted(&path), target.arguments).trim_end().to_string();
        for file in target.request.files.iter().filter(|_| snapshot.withholds()) {
            replay += &format!(" --file {}", quoted(file));
        }
        if target.arguments.contains("=...") {
            finding
                .notes
                .push("To replay it, fill in each -D value. Reports leave them out, since one may be a secret.".into());
        }
        finding.commands.push(("replay".into(), replay));
        if is_pending {
            finding.commands.push(("accept".into(), self.accept_command()));
            pending.insert(path);
        }
    }

    fn accept_command(&self) -> String {
        if self.folder == Path::new(DEFAULT_FOLDER) {
            "splitcheck accept".into()
        } else {
            format!("splitcheck accept --snapshots {}", quoted(&self.folder))
        }
    }

    /// A pending snapshot that this run no longer bears out must not be accepted later.
    fn remove_outdated(&self, target: &Target, checked: &[Checked], pending: &BTreeSet<PathBuf>) -> Result<(), Error> {
        for path in store::list(&self.folder, &store::prefix(target), store::PENDING)?
            .into_iter()
            .filter(|path| !pending.contains(path))
        {
            let ran = |old: Snapshot| {
                checked
                    .iter()
                    .any(|checked| case_label(&checked.row.case) == old.case && checked.row.reader == old.reader)
            };
            if Snapshot::load(&path).is_ok_and(|old| old.seen.recipe == target.request.recipe() && ran(old)) {
                std::fs::remove_file(&path).map_err(Error::at(&path))?;
            }
        }
        Ok(())
    }
}
