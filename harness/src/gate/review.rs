//! How an accepted snapshot stands today: known, changed or fixed.

use super::seen::Seen;
use super::snapshot::Output;
use super::{Gate, Replayed, Snapshot};
use crate::error::Error;
use crate::run::{SweptRow, Target, bare_finding};
use splitcheck_oracles::{Anomaly, FailureClass, Finding, Form, Outcome, Signature, Status, Witness};
use std::path::PathBuf;

const MAX_CHANGES_TOLD: usize = 4;

/// An accepted snapshot, and how it replays today.
pub(super) struct Accepted {
    pub(super) path: PathBuf,
    pub(super) snapshot: Snapshot,
    pub(super) reader: usize,
    /// `None` if it withholds a file that the run was not given.
    pub(super) replayed: Option<Replayed>,
}

impl Accepted {
    /// The signatures that it answers for. Once its witness is read rightly, a form that still fails is another fault.
    pub fn signatures(&self) -> impl Iterator<Item = &Signature> {
        [&self.snapshot.signature].into_iter().chain(self.forms().iter().map(|form| &form.signature))
    }

    fn forms(&self) -> &[Form] {
        if self.replayed.as_ref().is_none_or(Replayed::fails) { &self.snapshot.forms } else { &[] }
    }

    /// Whether it excuses failures, as opposed to guarding against their return.
    pub fn is_open(&self) -> bool {
        !self.snapshot.fixed
    }

    /// As it replays today, or else as far as the snapshot tells.
    fn finding(&self, target: &Target) -> Finding {
        let Snapshot { summary, cut, case, signature, input, .. } = &self.snapshot;
        let unseen = Witness {
            summary: summary.clone(),
            input_bytes: input.bytes(),
            split_size: cut.split_size,
            ..Witness::default()
        };
        match &self.replayed {
            Some(replayed) => replayed.finding.clone(),
            None => Finding {
                heading: summary.clone(),
                ..bare_finding(&target.readers[self.reader], case, signature, unseen)
            },
        }
    }

    /// The finding as it was accepted, for a run that ended too early to say more.
    pub fn still_failing(self) -> Option<Finding> {
        let failing = self.replayed.filter(|replayed| replayed.fails() && !self.snapshot.fixed);
        failing.map(|replayed| Finding { status: Status::Known, ..replayed.finding })
    }

    /// Its status and the reason, or `None` if it is an accepted fix that holds. `recurs` says whether
    /// the run had failures of its signature, and `changes` how they differ from those accepted.
    fn status(&self, recurs: bool, changes: &[String]) -> Option<(Status, String)> {
        let (snapshot, replayed) = (&self.snapshot, self.replayed.as_ref());
        let unseen = if recurs || (changes.is_empty() && !snapshot.fixed) { Outcome::Fails } else { Outcome::Holds };
        let outcome = replayed.map_or(unseen, |replayed| replayed.outcome);
        let is_alike = replayed.is_none_or(|replayed| !replayed.is_first && replayed.output == snapshot.output.digest);
        let changed =
            || (Status::Changed, format!("It {}.", changes[..changes.len().min(MAX_CHANGES_TOLD)].join("; ")));
        let say = |status, reason: &str| Some((status, reason.to_string()));
        match (outcome, recurs) {
            _ if snapshot.signature.anomaly == Anomaly::Unstable && !changes.is_empty() => Some(changed()),
            // Its absence from one run may be luck, and a gate must not fail by luck.
            (Outcome::Holds, false) if snapshot.signature.anomaly == Anomaly::Unstable => say(
                Status::Known,
                "It did not show in this run, which may be luck. Delete its snapshot once it is fixed.",
            ),
            _ if snapshot.signature.anomaly == Anomaly::Unstable => say(Status::Known, ""),
            (Outcome::Holds | Outcome::Unchecked, false) if snapshot.fixed => None,
            _ if snapshot.fixed => say(Status::Changed, "This was fixed, and is back."),
            (Outcome::Holds, false) => say(
                Status::Fixed,
                "This accepted failure no longer occurs. Accepting that keeps it as a regression case.",
            ),
            (Outcome::Unchecked, _) => {
                say(Status::Changed, "The accepted witness can no longer be checked, which is no fix.")
            }
            (Outcome::Fails, _) if is_alike && changes.is_empty() => say(Status::Known, ""),
            (Outcome::Fails, _) if is_alike => Some(changed()),
            _ => say(Status::Changed, "The accepted witness no longer fails in the same way."),
        }
    }
}

impl Gate {
    /// The finding for an accepted snapshot and the snapshot that should replace it, or `None` if
    /// it is an accepted fix that holds.
    pub(super) fn review(
        &self,
        target: &Target,
        rows: &[&SweptRow],
        accepted: &Accepted,
        owns: &dyn Fn(&FailureClass) -> bool,
    ) -> Result<Option<(Finding, Option<Snapshot>)>, Error> {
        let Accepted { snapshot, replayed, .. } = accepted;
        let ran: Vec<_> = rows.iter().copied().filter(|each| each.row.counts.inputs > 0).collect();
        let mut seen = Seen::of(rows, owns);
        let (changed, mut changes): (Vec<_>, Vec<_>) =
            ran.iter().filter_map(|each| Some((*each, snapshot.seen.change_in(&seen, each)?))).unzip();
        changes.dedup();
        if snapshot.signature.anomaly == Anomaly::Unstable {
            changes = Vec::from_iter(snapshot.seen.unstable_growth(&seen));
        }
        let mut candidates = changed.iter().chain(rows).flat_map(|each| &each.candidates);
        let is_its_own = |class: &FailureClass| owns(class) && snapshot.signature.covers(class);
        let candidate = candidates.find(|candidate| is_its_own(&candidate.group.count.class));
        let Some((status, reason)) = accepted.status(candidate.is_some(), &changes) else { return Ok(None) };
        if status != Status::Fixed {
            seen.carry_over(&snapshot.seen, &ran);
        }
        let mut finding = accepted.finding(target);
        if snapshot.signature.anomaly == Anomaly::Unstable {
            (finding.anomaly, finding.heading) = (Anomaly::Unstable, snapshot.summary.clone());
        }
        // A regression case that fails again is the smallest witness already.
        let is_back = snapshot.fixed && replayed.as_ref().is_some_and(Replayed::fails);
        let found = match candidate.filter(|_| status != Status::Known && !is_back) {
            Some(candidate) => {
                let shrunk = candidate.shrunk(target, &snapshot.signature)?;
                candidate.confirmed(target, &snapshot.signature, shrunk, self.keep_data)?
            }
            None => None,
        };
        let update = match found {
            Some(found) => {
                finding = found.finding.clone();
                Some(Snapshot::of(&found, target.request.overrides, seen)?)
            }
            None if status == Status::Known => {
                (!snapshot.seen.is_current()).then(|| Snapshot { seen, ..snapshot.clone() })
            }
            None => Some(as_replayed(snapshot, replayed.as_ref(), status, seen)),
        };
        finding.forms = accepted.forms().to_vec();
        let update = update.map(|update| Snapshot { forms: finding.forms.clone(), ..update });
        finding.notes.splice(..0, (!reason.is_empty()).then_some(reason));
        Ok(Some((Finding { status, ..finding }, update)))
    }
}

/// The snapshot with what its witness does today. One that no longer fails becomes a regression case.
fn as_replayed(snapshot: &Snapshot, replayed: Option<&Replayed>, status: Status, seen: Seen) -> Snapshot {
    let fixed = replayed.map_or(status == Status::Fixed, |replayed| !replayed.fails());
    let mut update = Snapshot { fixed, seen, ..snapshot.clone() };
    if let Some(replayed) = replayed {
        if let Some(first) = update.first.take_if(|_| replayed.is_first) {
            (update.input, update.cut) = (first.input, first.cut);
        }
        update.output = Output::of(&replayed.finding.witness, replayed.output, update.input.withholds());
    }
    update
}
