//! Whether a finding happens at a split size that people use: the reader's default, or else a round one.

use crate::budgets::{DEFAULT_SIZE_CUTS, MAX_DEFAULT_SIZE, ROUND_SIZE};
use crate::error::Error;
use crate::judge::{Judge, Observation};
use crate::subject::{SizeUnit, Staged};
use splitcheck_corpora::padding;
use splitcheck_oracles::text::{counted, grouped};
use splitcheck_oracles::{Anomaly, Injection, Plan};

/// What a witness does once it is padded until one of its cuts falls at some split size.
enum Padded {
    /// It fails alike, with this many bytes in front.
    Fails(u64),
    Holds,
    NotRun,
}

/// One sentence, if the reader declares the size that its users get when they set none.
pub(super) fn at_default_size(own: &Judge, seen: &Observation) -> Result<Option<String>, Error> {
    let Some(size) = own.subject().declaration.default_split_size.filter(|_| seen.injection.is_none()) else {
        return Ok(None);
    };
    let setting =
        own.subject().declaration.size_setting.as_ref().filter(|_| own.subject().declaration.size_unit.is_none());
    let named =
        setting.map_or(format!("split size of {} bytes", grouped(size)), |key| format!("{key} of {}", grouped(size)));
    Ok(Some(match seen.plan {
        Plan::Unsplit => "Yes, it happens at default settings, since it takes no cut.".into(),
        Plan::Size(failing) if failing == size => format!("Yes, it happens at the default {named}."),
        _ => match padded_to(size, own, seen)? {
            Padded::Fails(bytes) => {
                format!(
                    "Yes, it happens at the default {named}, with {} of plain rows in front.",
                    counted(bytes, "byte")
                )
            }
            Padded::Holds => {
                format!("Not seen at the default {named}, with plain rows in front. Another file may still fail there.")
            }
            Padded::NotRun => format!("Not tried at the default {named}, since this file cannot be padded to it."),
        },
    }))
}

/// For a reader with no default size: a note on whether the fault depends on the tiny splits of its witness.
pub(super) fn at_round_size(own: &Judge, seen: &Observation) -> Result<Option<String>, Error> {
    let declaration = &own.subject().declaration;
    let is_in_bytes = declaration.size_unit != Some(SizeUnit::Lines);
    if declaration.default_split_size.is_some() || !is_in_bytes || !seen.injection.is_none() || own.input().is_sparse()
    {
        return Ok(None);
    }
    let size = grouped(ROUND_SIZE);
    Ok(match padded_to(ROUND_SIZE, own, seen)? {
        Padded::Fails(bytes) => Some(format!(
            "It needs no tiny splits: split size {size} fails too, with {} of plain lines in front.",
            counted(bytes, "byte")
        )),
        Padded::Holds => Some(format!(
            "It may need short splits, or the file's start: split size {size} is right, with plain lines in front."
        )),
        Padded::NotRun => None,
    })
}

fn padded_to(size: u64, own: &Judge, seen: &Observation) -> Result<Padded, Error> {
    let (reader, length) = (own.subject(), own.input().bytes());
    let cuts = match &seen.plan {
        Plan::Size(failing) => {
            Vec::from_iter((1..).map(|nth| nth * failing).take_while(|cut| *cut < length).take(DEFAULT_SIZE_CUTS))
        }
        plan => plan.cuts().to_vec(),
    };
    // A reader that is given a count cuts in the middle, and Hadoop's splitter joins a short last split to the one
    // before. For those there must be as much after the cut as before it.
    let has_splitter = reader.splitter.is_some() && !reader.runs_whole_jobs();
    let total = (has_splitter || reader.declaration.size_unit == Some(SizeUnit::Count)).then_some(2 * size);
    let (mut outcome, is_affordable) =
        (Padded::NotRun, size <= MAX_DEFAULT_SIZE && seen.anomaly != Some(Anomaly::Hang));
    for cut in cuts.into_iter().filter(|_| is_affordable) {
        let padded = size.checked_sub(cut).map(|before| padding::with_rows(own.input(), cut, before, total));
        let Some(padded) = padded.transpose()?.flatten() else { continue };
        let staged = Staged::new(padded);
        let judge = Judge::new(reader, &staged, own.expected.overrides)?;
        // Filler that the reader does not take tells nothing.
        if judge.expected.unsplit_symptom()?.is_some() {
            continue;
        }
        let symptom = judge.run(vec![Plan::Size(size)], Injection::default())?.plans[0].symptom();
        if symptom.is_some_and(|symptom| (symptom == Anomaly::Error) == (seen.anomaly == Some(Anomaly::Error))) {
            return Ok(Padded::Fails(size - cut));
        }
        outcome = Padded::Holds;
    }
    Ok(outcome)
}
