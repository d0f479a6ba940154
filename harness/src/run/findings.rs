//! Picks the first failure of each signature to become a finding.

use super::{Candidate, NewFinding, SweptRow, Target};
use crate::error::Error;
use crate::interrupt;
use crate::judge::unstable;
use rayon::prelude::*;
use splitcheck_oracles::{FailureClass, Results, Signature, leaders};

/// One finding for each class that no other accounts for, apart from those that the `accepted` signatures cover.
/// Failures that a fresh process does not repeat are reclassed in `checked` as unstable.
///
/// If the run has been interrupted, `results` is told so, and what was seen is explained without shrinking.
pub(crate) fn new_findings(
    target: &Target,
    checked: &mut [SweptRow],
    accepted: &[Signature],
    keep_data: bool,
    results: &mut Results,
) -> Result<Vec<NewFinding>, Error> {
    results.interrupted = interrupt::check().is_err();
    interrupt::resume();
    let mut found: Vec<NewFinding> = Vec::new();
    loop {
        let candidates: Vec<_> = checked.iter().flat_map(|checked| &checked.candidates).collect();
        let classes: Vec<_> = candidates
            .iter()
            .map(|candidate| &candidate.group.count.class)
            .filter(|class| !accepted.iter().any(|signature| signature.covers(class)))
            .collect();
        let first_of = |class: &FailureClass| {
            *candidates
                .iter()
                .find(|candidate| candidate.group.count.class == *class)
                .expect("each class is from a candidate")
        };
        let is_open = |class: &&FailureClass| found.iter().all(|new| new.finding.signature != class.signature());
        let open: Vec<_> = leaders(&classes).into_iter().filter(is_open).map(first_of).collect();
        let shrunk = |candidate: &&Candidate| match results.interrupted {
            true => Ok(None),
            false => candidate.shrunk(target, &candidate.group.count.class.signature()),
        };
        let smallest: Vec<_> = open.par_iter().map(shrunk).collect::<Result<_, _>>()?;
        let mut unconfirmed = Vec::new();
        for (candidate, shrunk) in open.into_iter().zip(smallest) {
            let signature = candidate.group.count.class.signature();
            match candidate.confirmed(target, &signature, shrunk, keep_data)? {
                Some(new) => found.push(new),
                None => unconfirmed.push(candidate.group.count.class.clone()),
            }
        }
        if unconfirmed.is_empty() {
            return Ok(found);
        }
        for SweptRow { row, candidates, .. } in checked.iter_mut() {
            let counts =
                row.failures.iter_mut().chain(candidates.iter_mut().map(|candidate| &mut candidate.group.count));
            counts
                .filter(|count| unconfirmed.contains(&count.class))
                .for_each(|count| (count.class, count.digest) = (unstable(), 0));
        }
    }
}
