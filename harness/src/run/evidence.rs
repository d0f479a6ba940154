//! Makes a finding of one failure: shrunk, confirmed in a fresh process and put into words.

use super::opinions::second_opinions;
use super::{Example, Target};
use crate::judge::{Cuts, Observation, Trial, describe};
use crate::shrink::{Specimen, reaching_size, shrink};
use crate::{Anomaly, Error, Plan, Staged, Subject};
use splitcheck_oracles::{FailureMap, Finding, Signature, Status, Witness};

/// A finding, and what its snapshot needs.
pub(crate) struct Evidence {
    pub finding: Finding,
    pub corpus: String,
    /// Whether the stored input is a user's file, whose bytes a snapshot must not hold.
    pub is_private: bool,
    pub stored: Confirmed,
}

/// A failure that a fresh process has shown.
pub(crate) struct Confirmed {
    pub specimen: Specimen,
    pub witness: Witness,
    /// A hash of what the specimen's plan returned.
    pub output: u64,
    notes: Vec<String>,
}

impl Example {
    pub fn shrunk(&self, target: &Target, signature: &Signature) -> Result<Option<Specimen>, Error> {
        if signature.anomaly == Anomaly::Unstable {
            return Ok(None);
        }
        shrink(&target.readers[self.reader], &target.request, signature, self.specimen(), self.is_users)
    }

    /// Runs the shrunk failure again, or failing that the original.
    pub fn confirmed(
        &self,
        target: &Target,
        signature: &Signature,
        shrunk: Option<Specimen>,
        keep_data: bool,
    ) -> Result<Option<Evidence>, Error> {
        let confirm = |specimen| self.confirm(target, signature, specimen);
        let smallest = shrunk.map(confirm).transpose()?.flatten();
        let Some(mut stored) = smallest.map_or_else(|| confirm(self.specimen()), |some| Ok(Some(some)))? else {
            return Ok(None);
        };
        let bare = bare_finding(&target.readers[self.reader], &self.case, signature, stored.witness.clone());
        let mut finding = Finding { map: self.map.clone(), notes: stored.notes.clone(), ..bare };
        let is_private = self.is_users && !stored.specimen.is_filler && !keep_data;
        let is_shrunk = stored.specimen.input != self.input;
        if is_shrunk && is_private {
            // The shrunk bytes are kept nowhere, so only the file that the user has can be replayed.
            let Some(original) = confirm(self.specimen())? else { return Ok(None) };
            finding.original = Some(original.witness.clone());
            stored = original;
        } else if is_shrunk {
            finding.original = self.as_first_seen(target, signature)?;
        }
        Ok(Some(Evidence { finding, corpus: self.corpus.clone(), is_private, stored }))
    }

    fn specimen(&self) -> Specimen {
        let (plan, injection) = (self.fault.plan.clone(), self.fault.injection);
        Specimen { input: self.input.clone(), plan, injection, is_filler: false }
    }

    fn confirm(&self, target: &Target, signature: &Signature, specimen: Specimen) -> Result<Option<Confirmed>, Error> {
        let reader = &target.readers[self.reader];
        reader.reader.restart();
        let staged = Staged::new(specimen.input.clone());
        let trial = Trial::new(reader, &staged, target.request.overrides)?;
        let seen = trial.observe_for(signature.anomaly, &specimen.plan, specimen.injection)?;
        let came_again = seen.anomaly == Some(signature.anomaly);
        if !came_again && signature.anomaly != Anomaly::Unstable {
            return Ok(None);
        }
        let is_original = specimen.input == self.input && specimen.plan == self.fault.plan;
        let mut witness = witness(&trial, &seen, signature, is_original.then_some(&self.fault.sizes))?;
        let mut notes = second_opinions(&trial, &seen, witness.split_size)?;
        if !came_again {
            witness.summary = "the same reads give different answers".into();
            let note = "This plan was wrong among other reads and is right alone, so the reader keeps state between \
                        reads or depends on chance.";
            notes.insert(0, note.into());
        }
        Ok(Some(Confirmed { specimen, witness, output: seen.output, notes }))
    }

    /// Seeing a hang or a crash again would only cost time.
    fn as_first_seen(&self, target: &Target, signature: &Signature) -> Result<Option<Witness>, Error> {
        if signature.anomaly.is_hang_or_crash() {
            return Ok(None);
        }
        let staged = Staged::new(self.input.clone());
        let trial = Trial::new(&target.readers[self.reader], &staged, target.request.overrides)?;
        let seen = trial.observe(&self.fault.plan, self.fault.injection)?;
        seen.anomaly.map(|_| witness(&trial, &seen, signature, Some(&self.fault.sizes))).transpose()
    }
}

/// Describes a failure, at a real split size if one reaches it. An input that was swept, not
/// shrunk, comes with its `failing_sizes`, which are tried first.
fn witness(
    trial: &Trial,
    seen: &Observation,
    signature: &Signature,
    failing_sizes: Option<&[u64]>,
) -> Result<Witness, Error> {
    let cut = trial.blamed_cut(&seen.plan, signature)?;
    let size = match (&seen.plan, cut) {
        (Plan::Bounds(_), Some(cut)) if !trial.input().is_sparse() && trial.cuts()? == Cuts::Anywhere => {
            reaching_size(trial, seen, cut, failing_sizes.unwrap_or_default())?
        }
        _ => return describe(trial, seen, cut),
    };
    // Reading a large input whole again, and keeping every record, would add nothing.
    let is_cheap = |size: &u64| trial.input().bytes() <= size.saturating_mul(256).min(1 << 20);
    match size.filter(|size| trial.window_of(&seen.plan).is_none() || failing_sizes.is_none() || is_cheap(size)) {
        Some(size) => describe(trial, &trial.observe(&Plan::Size(size), seen.injection)?, cut),
        None => Ok(Witness { split_size: size, ..describe(trial, seen, cut)? }),
    }
}

/// A new finding with nothing but its witness.
pub(crate) fn bare_finding(reader: &Subject, case: &str, signature: &Signature, witness: Witness) -> Finding {
    Finding {
        subject: reader.name.clone(),
        reader: reader.reader_name.clone(),
        case: case.into(),
        anomaly: signature.anomaly,
        signature: signature.clone(),
        status: Status::New,
        input_bytes: witness.input_bytes,
        ranges: witness.reads.iter().filter_map(|read| read.range).collect(),
        split_size: witness.split_size,
        split_setting: witness.split_size.and_then(|size| split_setting(reader, size, witness.input_bytes)),
        snapshot: None,
        failing_plans: 0,
        rows: Vec::new(),
        witness,
        original: None,
        map: FailureMap::default(),
        notes: Vec::new(),
        commands: Vec::new(),
    }
}

fn split_setting(reader: &Subject, size: u64, input_bytes: u64) -> Option<String> {
    let key = reader.size_setting.as_ref()?;
    let also = reader.input_format.as_ref().and_then(|format| format.setting_beside(key, size, input_bytes));
    Some(format!("{key}={size}") + &also.map_or(String::new(), |also| format!(", {also}")))
}
