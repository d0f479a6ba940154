//! Picks the first failure of each signature to become a finding.

use super::{Checked, Evidence, Example, Target};
use crate::Error;
use crate::judge::unstable;
use rayon::prelude::*;
use splitcheck_oracles::{Class, Signature, leaders};

/// One finding for each class that leads, apart from those that the `accepted` signatures cover.
/// Failures that a fresh process does not repeat are reclassed in `checked` as unstable.
pub(super) fn new_findings(
    target: &Target,
    checked: &mut [Checked],
    accepted: &[Signature],
    thorough: bool,
    keep_data: bool,
) -> Result<Vec<Evidence>, Error> {
    let mut found: Vec<Evidence> = Vec::new();
    loop {
        let examples: Vec<_> = checked.iter().flat_map(|checked| &checked.examples).collect();
        let classes: Vec<_> = examples
            .iter()
            .map(|example| &example.fault.tally.class)
            .filter(|class| !accepted.iter().any(|signature| signature.covers(class)))
            .collect();
        let first_of = |class: &Class| {
            *examples.iter().find(|example| example.fault.tally.class == *class).expect("each class is from an example")
        };
        let is_open = |class: &&Class| found.iter().all(|evidence| evidence.finding.signature != class.signature());
        let open: Vec<_> = leaders(&classes).into_iter().filter(is_open).map(first_of).collect();
        let shrunk = |example: &&Example| match thorough {
            true => example.shrunk(target, &example.fault.tally.class.signature()),
            false => Ok(None),
        };
        let smallest: Vec<_> = open.par_iter().map(shrunk).collect::<Result<_, _>>()?;
        let mut unconfirmed = Vec::new();
        for (example, shrunk) in open.into_iter().zip(smallest) {
            let signature = example.fault.tally.class.signature();
            match example.confirmed(target, &signature, shrunk, keep_data)? {
                Some(evidence) => found.push(evidence),
                None => unconfirmed.push(example.fault.tally.class.clone()),
            }
        }
        if unconfirmed.is_empty() {
            return Ok(found);
        }
        for Checked { row, examples, .. } in checked.iter_mut() {
            let tallies = row.failures.iter_mut().chain(examples.iter_mut().map(|example| &mut example.fault.tally));
            tallies
                .filter(|tally| unconfirmed.contains(&tally.class))
                .for_each(|tally| (tally.class, tally.digest) = (unstable(), 0));
        }
    }
}
