//! Makes a finding of one failure: shrunk, confirmed in a fresh process and put into words.

use super::cross_check::{cross_check, in_silence};
use super::default_size::{at_default_size, at_round_size};
use super::{Candidate, Target, plainer};
use crate::budgets::{CHEAP_TO_REPEAT_BYTES, FIRST_RECORDS};
use crate::error::Error;
use crate::judge::{Judge, Observation, describe, heading, observe, observe_repeatedly};
use crate::shrink::{Counterexample, shrink, size_that_cuts_at};
use crate::subject::{Cuts, Staged, Subject};
use splitcheck_oracles::text::counted;
use splitcheck_oracles::{Anomaly, FailureMap, Finding, Plan, SHORT_SIZE, Signature, Status, Witness};

/// A finding, and what its snapshot needs.
#[derive(Clone)]
pub(crate) struct NewFinding {
    pub finding: Finding,
    pub corpus: String,
    pub is_users: bool,
    /// Whether the stored input is a user's file, whose bytes a snapshot must not hold.
    pub is_private: bool,
    pub stored: Reproduced,
    /// The failure as first seen, if that is not the one stored. Shrinking can slip from one fault to another.
    pub first: Option<Reproduced>,
}

/// A failure that has been run again and described.
#[derive(Clone)]
pub(crate) struct Reproduced {
    pub counterexample: Counterexample,
    pub witness: Witness,
    /// A hash of what the plan returned.
    pub output: u64,
    notes: Vec<String>,
    at_defaults: Option<String>,
    heading: String,
}

impl Candidate {
    /// Its finding, whose signature needs no more than the shrunk witness does. `None` if it does not come again.
    pub fn explained(&self, target: &Target, shrinks: bool, keep_data: bool) -> Result<Option<NewFinding>, Error> {
        let signature = self.group.count.class.signature();
        let shrunk = if shrinks { self.shrunk(target, &signature)? } else { None };
        let Some(mut found) = self.confirmed(target, &signature, shrunk, keep_data)? else { return Ok(None) };
        let Counterexample { input, needs, .. } = &found.stored.counterexample;
        found.finding.signature.needs.retain(|need| needs.contains(need));
        if shrinks {
            let reader = &target.readers[self.reader];
            found.finding.plainer = plainer::failures(reader, &target.request, input, &signature)?;
        }
        Ok(Some(found))
    }

    pub fn shrunk(&self, target: &Target, signature: &Signature) -> Result<Option<Counterexample>, Error> {
        if signature.anomaly == Anomaly::Unstable {
            return Ok(None);
        }
        shrink(&target.readers[self.reader], &target.request, signature, self.counterexample(), self.is_users)
    }

    /// Runs the shrunk failure again, or failing that the original.
    pub fn confirmed(
        &self,
        target: &Target,
        signature: &Signature,
        shrunk: Option<Counterexample>,
        keep_data: bool,
    ) -> Result<Option<NewFinding>, Error> {
        let confirm = |counterexample| self.confirm(target, signature, counterexample);
        // A snapshot that keeps a user's data stands alone if the failure needs none of their side files.
        let alone = (self.is_users && keep_data && !self.input.side_files.is_empty())
            .then(|| Counterexample { input: self.input.alone(), ..self.counterexample() });
        let mut candidates = shrunk.into_iter().chain(alone).chain([self.counterexample()]);
        let Some(mut stored) = candidates.find_map(|candidate| confirm(candidate).transpose()).transpose()? else {
            return Ok(None);
        };
        let bare = bare_finding(&target.readers[self.reader], &self.case, signature, stored.witness.clone());
        let mut finding = Finding {
            heading: stored.heading.clone(),
            map: self.map.clone(),
            notes: stored.notes.clone(),
            at_defaults: stored.at_defaults.clone(),
            ..bare
        };
        let Counterexample { input, is_filler, .. } = &stored.counterexample;
        let is_private = self.is_users && !is_filler && !(keep_data && input.side_files.is_empty());
        let (is_shrunk, mut first) = (input.files != self.input.files, None);
        if is_shrunk && is_private {
            // The shrunk bytes are kept nowhere, so only the file that the user has can be replayed.
            let Some(original) = confirm(self.counterexample())? else { return Ok(None) };
            finding.original = Some(original.witness.clone());
            stored = original;
        } else if is_shrunk {
            first = self.as_first_seen(target, signature)?;
            finding.original = first.as_ref().map(|first| first.witness.clone());
        }
        Ok(Some(NewFinding {
            finding,
            corpus: self.corpus.clone(),
            is_users: self.is_users,
            is_private,
            stored,
            first,
        }))
    }

    fn counterexample(&self) -> Counterexample {
        let (plan, injection) = (self.group.plan.clone(), self.group.injection);
        let needs = self.group.count.class.needs.clone();
        Counterexample { input: self.input.clone(), plan, injection, needs, is_filler: false }
    }

    fn confirm(
        &self,
        target: &Target,
        signature: &Signature,
        counterexample: Counterexample,
    ) -> Result<Option<Reproduced>, Error> {
        let (reader, Counterexample { input, plan, injection, .. }) = (&target.readers[self.reader], &counterexample);
        let staged = Staged::fresh(input.clone());
        let judge = Judge::new(reader, &staged, target.request.overrides)?;
        let mut seen = observe_repeatedly(&judge, signature.anomaly, plan, *injection)?;
        let came_again = seen.anomaly == Some(signature.anomaly);
        if !came_again && signature.anomaly != Anomaly::Unstable {
            return Ok(None);
        }
        let is_original = *input == self.input && *plan == self.group.plan;
        let mut witness = witness(&judge, &mut seen, signature, if is_original { &self.group.sizes } else { &[] })?;
        let mut notes = remarks(&judge, plan, signature)?;
        if signature.anomaly == Anomaly::Unstable {
            witness.summary = "the same reads give different answers".into();
            let how =
                if came_again { "is right in some runs and wrong in others" } else { "was wrong among other reads" };
            notes.push(format!(
                "This plan {how}, so the reader depends on chance, or keeps state between reads. Real tasks share \
                 nothing: a later range may be read first, in another process."
            ));
        }
        notes.extend(cross_check(&judge, &seen, witness.split_size)?);
        notes.extend(in_silence(target, &judge, &seen)?);
        notes.extend(at_round_size(&judge, &seen)?);
        let at_defaults = at_default_size(&judge, &seen)?;
        let heading = heading(&judge, signature, &witness)?;
        Ok(Some(Reproduced { counterexample, witness, output: seen.output, notes, at_defaults, heading }))
    }

    /// Seeing a hang or a crash again would only cost time.
    fn as_first_seen(&self, target: &Target, signature: &Signature) -> Result<Option<Reproduced>, Error> {
        if signature.anomaly.is_hang_or_crash() {
            return Ok(None);
        }
        let staged = Staged::new(self.input.clone());
        let judge = Judge::new(&target.readers[self.reader], &staged, target.request.overrides)?;
        let mut seen = observe(&judge, &self.group.plan, self.group.injection)?;
        let witness = seen.anomaly.map(|_| witness(&judge, &mut seen, signature, &self.group.sizes)).transpose()?;
        Ok(witness.map(|witness| Reproduced {
            counterexample: self.counterexample(),
            witness,
            output: seen.output,
            notes: Vec::new(),
            at_defaults: None,
            heading: String::new(),
        }))
    }
}

/// What a reader of the finding needs to know about its plan.
fn remarks(judge: &Judge, plan: &Plan, signature: &Signature) -> Result<Vec<String>, Error> {
    let mut notes = Vec::new();
    if !plan.cuts().is_empty() && judge.fair()?.is_stand_in() {
        notes.push(format!(
            "The splitter leaves so small a file whole, since its minimum is {}. The same cut fails in a copy that is \
             padded to real lengths.",
            counted(judge.fair()?.minimum, "byte")
        ));
    }
    if *plan == Plan::Unsplit
        && judge.expected.unsplit()?.failure.is_none()
        && let Some(layout) = judge.expected.other_layout()?
    {
        notes.push(format!(
            "The wanted records are those that the reader itself returns for {}. If they rightly depend on the layout, \
             pass --truth unsplit.",
            layout.in_words()
        ));
    }
    if let Plan::Bounds(bounds) = plan
        && judge.runner.spans_hole(bounds[bounds.len() - 1] - bounds[0])
    {
        notes.push(format!("The range is longer than 2 GiB. Only its first {FIRST_RECORDS} records were waited for."));
    }
    if signature.needs.contains(SHORT_SIZE) && signature.anomaly == Anomaly::Error {
        notes.push(
            "If the reader is meant to turn so small a size down, pass --declare declines-short-sizes=true.".into(),
        );
    }
    if signature.anomaly == Anomaly::Error && signature.cuts == 0 && !signature.needs_injection() {
        notes.push("If the reader is not meant to take such input, declare what it lacks or refuses.".into());
    }
    Ok(notes)
}

/// Describes a failure, at a real split size if one makes its cut. `failing_sizes` are tried first.
fn witness(
    judge: &Judge,
    seen: &mut Observation,
    signature: &Signature,
    failing_sizes: &[u64],
) -> Result<Witness, Error> {
    let cut = judge.decoded().blamed_cut(seen.plan.cuts(), signature)?;
    let by_hand = describe(judge, seen, cut)?;
    seen.drop_records();
    let at_size = match cut {
        Some(cut) if !judge.input().is_sparse() && judge.fair()?.cuts == Cuts::Anywhere => {
            size_that_cuts_at(judge, seen, cut, failing_sizes)?
        }
        _ => None,
    };
    match at_size {
        // The window round the cut makes a clearer picture than all the splits of a large input.
        Some(Observation { plan: Plan::Size(size), .. }) if judge.input().bytes() > CHEAP_TO_REPEAT_BYTES => {
            Ok(Witness { split_size: Some(size), ..by_hand })
        }
        Some(at_size) => describe(judge, &at_size, cut),
        None => Ok(by_hand),
    }
}

/// A new finding with nothing but its witness.
pub(crate) fn bare_finding(reader: &Subject, case: &str, signature: &Signature, witness: Witness) -> Finding {
    Finding {
        subject: reader.name.clone(),
        reader: reader.reader_name.clone(),
        case: case.into(),
        heading: String::new(),
        anomaly: signature.anomaly,
        signature: signature.clone(),
        forms: Vec::new(),
        plainer: Vec::new(),
        status: Status::New,
        input_bytes: witness.input_bytes,
        ranges: witness.reads.iter().filter_map(|read| read.range).collect(),
        split_size: witness.split_size,
        split_setting: witness.split_size.and_then(|size| split_setting(reader, size, witness.input_bytes)),
        at_defaults: None,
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
    let key = reader.declaration.size_setting.as_ref()?;
    let size_setting = format!("{key}={}", reader.declaration.setting_for(size, input_bytes.max(1)));
    let count_setting =
        reader.declaration.count_setting.iter().map(|key| format!(", {key}={}", input_bytes.div_ceil(size)));
    Some(size_setting + &String::from_iter(count_setting))
}
