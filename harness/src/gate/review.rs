//! How an accepted snapshot stands today: known, changed or fixed.

use super::snapshot::{Output, Seen};
use super::{Gate, Replayed, Snapshot, case_label};
use crate::run::{Checked, bare_finding};
use crate::{Anomaly, Error, Target};
use splitcheck_oracles::{Class, Finding, Signature, Status, Witness};
use std::collections::BTreeSet;
use std::path::PathBuf;

const MAX_CHANGES_TOLD: usize = 4;

/// An accepted snapshot, and how it replays today.
pub(crate) struct Accepted {
    pub(super) path: PathBuf,
    pub(super) snapshot: Snapshot,
    pub(super) reader: usize,
    /// `None` if it withholds a file that the run was not given.
    pub(super) replayed: Option<Replayed>,
}

impl Accepted {
    pub fn signature(&self) -> &Signature {
        &self.snapshot.signature
    }

    /// Whether it says exactly how this row should fail, if at all.
    pub(super) fn has_digest_for(&self, target: &Target, checked: &Checked) -> bool {
        let Seen { recipe, cases } = &self.snapshot.seen;
        // A subject's writer may make other bytes in each run, as with a random sync marker.
        let is_same_input = checked.written_digest.is_none() || cases.contains_key(&row_label(checked));
        checked.is_standing && *recipe == target.request.recipe() && is_same_input
    }

    /// As it replays today, or else as far as the snapshot tells.
    fn finding(&self, target: &Target) -> Finding {
        let Snapshot { summary, cut, case, signature, .. } = &self.snapshot;
        let (summary, input_bytes) = (summary.clone(), self.snapshot.input_bytes());
        let unseen = Witness { summary, input_bytes, split_size: cut.split_size, ..Witness::default() };
        match &self.replayed {
            Some(replayed) => replayed.finding.clone(),
            None => bare_finding(&target.readers[self.reader], case, signature, unseen),
        }
    }

    /// The finding as it was accepted, for a run that ended too early to say more.
    pub fn still_failing(self) -> Option<Finding> {
        self.replayed
            .filter(|replayed| replayed.fails && !self.snapshot.fixed)
            .map(|replayed| Finding { status: Status::Known, ..replayed.finding })
    }
}

fn row_label(checked: &Checked) -> String {
    let bytes = checked.written_digest.map_or(String::new(), |digest| format!("#{digest:016x}"));
    format!("{}{bytes} {}", case_label(&checked.row.case), checked.row.reader).trim_end().into()
}

/// The standing rows in which failures that `owns` picks occur, each with their digest.
pub(super) fn seen_now(target: &Target, checked: &[Checked], owns: &dyn Fn(&Class) -> bool) -> Seen {
    let mut digests = std::collections::BTreeMap::<_, u64>::new();
    for checked in checked.iter().filter(|checked| checked.is_standing) {
        for tally in checked.row.failures.iter().filter(|tally| owns(&tally.class) && tally.digest != 0) {
            let sum = digests.entry(row_label(checked)).or_default();
            *sum = sum.wrapping_add(tally.digest);
        }
    }
    let recipe =
        if checked.iter().any(|checked| checked.is_standing) { target.request.recipe() } else { String::new() };
    Seen { recipe, cases: digests.into_iter().map(|(label, digest)| (label, format!("{digest:016x}"))).collect() }
}

impl Gate {
    /// The finding for an accepted snapshot and the snapshot that should replace it, or `None` if
    /// it is an accepted fix that holds.
    pub(super) fn review(
        &self,
        target: &Target,
        checked: &[Checked],
        accepted: &Accepted,
        owns: &dyn Fn(&Class) -> bool,
    ) -> Result<Option<(Finding, Option<Snapshot>)>, Error> {
        let Accepted { snapshot, replayed, .. } = accepted;
        let ran: Vec<_> = checked.iter().filter(|each| each.is_standing && each.row.counts.inputs > 0).collect();
        let mut seen = seen_now(target, checked, owns);
        let has_changed = |each: &Checked| {
            let label = row_label(each);
            accepted.has_digest_for(target, each) && seen.cases.get(&label) != snapshot.seen.cases.get(&label)
        };
        let changed: Vec<_> = ran.iter().copied().filter(|each| has_changed(each)).collect();
        let example = (changed.iter().copied().chain(checked))
            .find_map(|each| each.examples.iter().find(|example| owns(&example.fault.tally.class)));
        let witness_fails = replayed
            .as_ref()
            .map_or(example.is_some() || (changed.is_empty() && !snapshot.fixed), |replayed| replayed.fails);
        let witness_holds =
            witness_fails && replayed.as_ref().is_none_or(|replayed| replayed.output == snapshot.output.digest);
        let mut finding = accepted.finding(target);
        let (status, note) = match (snapshot.fixed, witness_fails || example.is_some()) {
            // Its absence from one run may be luck, and a gate must not fail by luck.
            (_, fails) if snapshot.signature.anomaly == Anomaly::Unstable => {
                let note = "It did not show in this run, which may be luck. Delete its snapshot once it is fixed.";
                finding.notes.extend((!fails).then(|| note.into()));
                finding.witness.summary = snapshot.summary.clone();
                return Ok(Some((Finding { status: Status::Known, anomaly: Anomaly::Unstable, ..finding }, None)));
            }
            (true, false) => return Ok(None),
            (false, true) if witness_holds && changed.is_empty() => {
                return Ok(Some((Finding { status: Status::Known, ..finding }, None)));
            }
            (false, false) => (
                Status::Fixed,
                "This accepted failure no longer occurs. Accepting that keeps it as a regression case.".to_string(),
            ),
            (true, true) => (Status::Changed, "This was fixed, and is back.".into()),
            (false, true) if !witness_holds => {
                (Status::Changed, "The accepted witness no longer fails in the same way.".into())
            }
            (false, true) => (Status::Changed, changes(&changed, &snapshot.seen, &seen)),
        };
        if seen.recipe.is_empty() || seen.recipe == snapshot.seen.recipe {
            let ran: BTreeSet<_> = ran.into_iter().map(row_label).collect();
            let not_run = snapshot.seen.cases.clone().into_iter().filter(|(label, _)| !ran.contains(label));
            seen.cases.extend(not_run.filter(|_| status != Status::Fixed));
            seen.recipe = snapshot.seen.recipe.clone();
        }
        // A regression case that fails again is the smallest witness already.
        let is_back = snapshot.fixed && replayed.as_ref().is_some_and(|replayed| replayed.fails);
        let evidence = match example.filter(|_| !is_back) {
            Some(example) => {
                let shrunk = example.shrunk(target, &snapshot.signature)?;
                example.confirmed(target, &snapshot.signature, shrunk, self.keep_data)?
            }
            None => None,
        };
        let (mut finding, update) = match evidence {
            Some(evidence) => (evidence.finding.clone(), Snapshot::of(&evidence, target.request.overrides, seen)?),
            None => {
                let output = replayed.as_ref().map_or(snapshot.output.clone(), |replayed| {
                    Output::of(&replayed.finding.witness, replayed.output, snapshot.withholds())
                });
                (finding, Snapshot { fixed: status == Status::Fixed, output, seen, ..snapshot.clone() })
            }
        };
        finding.notes.insert(0, note);
        Ok(Some((Finding { status, ..finding }, Some(update))))
    }
}

/// How the first few of the `changed` rows differ from what was accepted.
fn changes(changed: &[&Checked], accepted: &Seen, now: &Seen) -> String {
    let tell = |each: &&Checked| {
        let (label, case) = (row_label(each), case_label(&each.row.case));
        match (accepted.cases.contains_key(&label), now.cases.contains_key(&label)) {
            (false, _) => format!("now also fails in {case}"),
            (_, false) => format!("no longer fails in {case}"),
            _ => format!("fails in other plans or with other output in {case}"),
        }
    };
    let mut told: Vec<_> = changed.iter().map(tell).collect();
    told.dedup();
    format!("It {}.", told[..told.len().min(MAX_CHANGES_TOLD)].join("; "))
}
