//! Whether a finding happens at the split size that the reader's users get if they set none.

use crate::budgets::{DEFAULT_SIZE_CUTS, MAX_DEFAULT_SIZE};
use crate::error::Error;
use crate::judge::{Judge, Observation};
use crate::subject::{SizeUnit, Staged};
use splitcheck_corpora::padding;
use splitcheck_oracles::text::{counted, grouped};
use splitcheck_oracles::{Anomaly, Injection, Plan};

/// One sentence, if the reader declares such a size. The witness is padded until one of its cuts falls there, and is run.
pub(super) fn at_default_size(own: &Judge, seen: &Observation) -> Result<Option<String>, Error> {
    let (reader, length) = (own.subject(), own.input().bytes());
    let Some(size) = reader.declaration.default_split_size.filter(|_| seen.injection.is_none()) else {
        return Ok(None);
    };
    let cuts = match &seen.plan {
        Plan::Unsplit => return Ok(Some("Yes: it takes no cut.".into())),
        Plan::Size(failing) if *failing == size => return Ok(Some("Yes: this is the default size.".into())),
        Plan::Size(failing) => {
            Vec::from_iter((1..).map(|nth| nth * failing).take_while(|cut| *cut < length).take(DEFAULT_SIZE_CUTS))
        }
        plan => plan.cuts().to_vec(),
    };
    // A reader that is given a count cuts in the middle, so there must be as much after the cut as before it.
    let total = (reader.declaration.size_unit == Some(SizeUnit::Count)).then_some(2 * size);
    let mut was_run = false;
    for cut in cuts.into_iter().filter(|_| size <= MAX_DEFAULT_SIZE && seen.anomaly != Some(Anomaly::Hang)) {
        let padded = size.checked_sub(cut).map(|before| padding::with_rows(own.input(), cut, before, total));
        let Some(padded) = padded.transpose()?.flatten() else { continue };
        let staged = Staged::new(padded);
        let judge = Judge::new(reader, &staged, own.expected.overrides)?;
        // Filler that the reader does not take tells nothing.
        if judge.expected.unsplit_symptom()?.is_some() {
            continue;
        }
        was_run = true;
        let symptom = judge.run(vec![Plan::Size(size)], Injection::default())?.plans[0].symptom();
        if symptom.is_some_and(|symptom| (symptom == Anomaly::Error) == (seen.anomaly == Some(Anomaly::Error))) {
            let filler = counted(size - cut, "byte");
            return Ok(Some(format!(
                "Yes: it fails at the default size, {}, with {filler} of plain rows in front.",
                grouped(size)
            )));
        }
    }
    Ok(Some(match was_run {
        true => format!(
            "Not seen: a copy padded so that its cuts fall at the default size, {}, is read rightly.",
            grouped(size)
        ),
        false => format!("Not known: this witness could not be padded to the default size, {}.", grouped(size)),
    }))
}
