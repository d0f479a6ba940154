//! `proptest` strategies for inputs and plans, and the judgement of one plan to use with them.
//!
//! ```
//! use proptest::prelude::*;
//! use splitcheck::{Dialect, Reference, Subject, strategies};
//!
//! let subject = Subject::new("mine", Reference).with_dialect(Dialect::HADOOP);
//! proptest!(|((input, plan) in strategies::planned(strategies::text()))| {
//!     prop_assert_eq!(strategies::judge(&subject, &input, &plan).unwrap(), None);
//! });
//! ```

use crate::error::Error;
use crate::judge::{Judge, Overrides, PlanVerdict, describe, observe};
use crate::subject::{Staged, Subject};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use splitcheck_corpora::{Case, Format, Input};
use splitcheck_oracles::{Injection, Plan};

/// The cases of a corpus at any seed, but for those at production sizes. They shrink towards its first case and seed 0.
pub fn case(corpus: &str) -> Result<impl Strategy<Value = Case> + use<>, Error> {
    let (mut cases, _) = Case::select(corpus).map_err(Error::Setup)?;
    if cases.len() > 1 {
        cases.retain(|case| !case.generator.is_large);
    }
    Ok((select(cases), any::<u64>()).prop_map(|(case, seed)| Case { seed, ..case }))
}

/// The inputs of those cases, apart from the sparse ones, which only a [`crate::Check`] can read.
pub fn input(corpus: &str) -> Result<impl Strategy<Value = Input> + use<>, Error> {
    let picked = (case(corpus)?, any::<Index>()).prop_map(|(case, index)| index.get(&case.inputs()).clone());
    Ok(picked.prop_filter("large", |input| !input.is_sparse()))
}

fn lines() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop_oneof![4 => b'a'..=b'z', 2 => Just(b'\n'), 1 => Just(b'\r'), 1 => any::<u8>()], 0..24)
}

/// Short text with all terminators. It shrinks byte by byte.
pub fn text() -> impl Strategy<Value = Input> {
    lines().prop_map(|bytes| Input::new(Format::Lines, "input.txt", bytes))
}

/// Such text in up to six tiny bzip2 blocks. It shrinks by blocks and by bytes.
#[cfg(feature = "codecs")]
pub fn bzip2() -> impl Strategy<Value = Input> {
    prop::collection::vec(lines(), 0..6).prop_map(|blocks| {
        Input::new(Format::Lines, "input.txt.bz2", splitcheck_corpora::codecs::bzip2::encode(1, &blocks))
    })
}

/// Each input with a plan: a split size, or up to four cuts. Cuts are drawn as fractions of the
/// length, so that input and plan shrink independently.
pub fn planned(inputs: impl Strategy<Value = Input>) -> impl Strategy<Value = (Input, Plan)> {
    (inputs, any::<bool>(), prop::collection::vec(any::<Index>(), 1..=4)).prop_map(|(input, by_size, picks)| {
        let length = input.bytes().max(1);
        let mut bounds: Vec<_> = picks.iter().map(|pick| pick.index(length as usize) as u64).collect();
        if by_size || input.files.len() > 1 || input.bytes() == 0 {
            return (input, Plan::Size(bounds[0] + 1));
        }
        bounds.extend([0, length]);
        bounds.sort_unstable();
        bounds.dedup();
        (input, Plan::Bounds(bounds))
    })
}

/// What is wrong when `subject` reads `input` by `plan`, in a sentence. `None` if nothing is, if the
/// subject refuses the input as it may, or if its splitter could never make the plan's cuts.
pub fn judge(subject: &Subject, input: &Input, plan: &Plan) -> Result<Option<String>, Error> {
    let staged = Staged::new(input.clone());
    let judge = Judge::new(subject, &staged, Overrides::default())?;
    if !subject.takes(input)? || judge.refusal()?.is_some() {
        return Ok(None);
    }
    let plan = if judge.expected.unsplit_symptom()?.is_some() { &Plan::Unsplit } else { plan };
    let verdict = judge.run(vec![plan.clone()], Injection::default())?.plans.remove(0).verdict;
    let PlanVerdict::Wrong(wrong) = verdict else { return Ok(None) };
    let seen = observe(&judge, &wrong.plan, wrong.injection)?;
    let (anomaly, witness) =
        (seen.anomaly.unwrap_or(splitcheck_oracles::Anomaly::Unstable), describe(&judge, &seen, None)?);
    Ok(Some(format!("{anomaly}: {}; {}", witness.summary, witness.record)))
}
