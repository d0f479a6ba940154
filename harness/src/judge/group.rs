//! The wrong plans of one class in one input, and which other groups may be to blame for them.

use splitcheck_corpora::Input;
use splitcheck_oracles::{Anomaly, FailureCount, Injection, Place, Plan};
use std::collections::BTreeSet;

/// The wrong plans of one input that are of one class, and the simplest of them.
#[derive(Clone, Debug)]
pub(crate) struct FailureGroup {
    pub count: FailureCount,
    /// The input that the plan cuts, if that is a padded copy of the one swept.
    pub padded: Option<Input>,
    pub plan: Plan,
    pub injection: Injection,
    /// The cuts to blame, and the split sizes that fail.
    pub cuts: Vec<u64>,
    pub sizes: Vec<u64>,
}

/// Tells each of one input's groups which of the others spoil its reads.
pub(super) fn note_neighbours(groups: &mut [FailureGroup]) {
    let all = groups.to_vec();
    for group in groups {
        let causes = all.iter().filter(|cause| cause.spoils_reads_of(group));
        group.count.beside = causes.map(|cause| cause.count.class.clone()).collect();
        group.count.plans_beside = if group.count.beside.is_empty() { 0 } else { group.count.plans };
    }
}

impl FailureGroup {
    /// Whether this fault is at work in the plans of `other`, so that what goes wrong there may be its doing.
    fn spoils_reads_of(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.count.class, &other.count.class);
        // A reader that returns too much does not thereby lose a record, nor does one that loses some repeat any.
        let is_opposite = matches!(
            (own.anomaly, theirs.anomaly),
            (Anomaly::Duplicated | Anomaly::Invented, Anomaly::Lost) | (Anomaly::Lost, Anomaly::Duplicated)
        );
        own != theirs
            && theirs.anomaly.changes_records()
            && theirs.cuts > 0
            && own.needs.is_subset(&theirs.needs)
            && match own.cuts {
                // A reader that is lost inside a landmark may throw at one cut, and say nothing at the next.
                1 if own.anomaly == Anomaly::Error => {
                    let is_inside = theirs.sites.iter().any(|site| site.place == Place::Inside);
                    theirs.cuts == 1 && is_inside && self.borders_on(other)
                }
                // Cuts are then held to a read that is itself wrong.
                0 => own.anomaly.changes_records(),
                // A fault that needs no landmark strikes at any cut.
                1 | 2 => {
                    own.anomaly.changes_records() && own.sites.is_empty() && own.cuts <= theirs.cuts && !is_opposite
                }
                _ => false,
            }
    }

    /// Whether each stretch of cuts that `other` blames runs into one of this group's.
    fn borders_on(&self, other: &Self) -> bool {
        let (own, theirs) = (BTreeSet::from_iter(&self.cuts), Vec::from_iter(BTreeSet::from_iter(&other.cuts)));
        let is_bordered = |run: &[&u64]| own.contains(&(run[0] - 1)) || own.contains(&(run[run.len() - 1] + 1));
        !theirs.is_empty() && theirs.chunk_by(|a, b| **a + 1 == **b).all(is_bordered)
    }
}
