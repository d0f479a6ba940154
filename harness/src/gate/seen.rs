//! What a snapshot pins beside its witness: how each case of the default run fails. With that, an
//! accepted fault cannot hide another of its signature.

use super::case_label;
use crate::budgets::{MAX_OTHER_PINNED_ROWS, UNSTABLE_GROWTH, UNSTABLE_SLACK};
use crate::run::SweptRow;
use crate::sweep::Request;
use serde::{Deserialize, Serialize};
use splitcheck_oracles::{Anomaly, FailureClass};
use std::collections::{BTreeMap, BTreeSet};

const MILLION: f64 = 1e6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Seen {
    /// How the default run sweeps, in the release that wrote this.
    recipe: String,
    /// Of every million plans, how many an unstable reader spoiled. Which ones is luck, so they have no digest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unstable_per_million: Option<u64>,
    /// For each row with such failures, a digest of the failing plans and their output.
    cases: BTreeMap<String, String>,
}

fn label(checked: &SweptRow) -> String {
    let bytes = checked.written_digest.map_or(String::new(), |digest| format!("#{digest:016x}"));
    let recipe = checked.recipe.as_ref().map_or(String::new(), |recipe| format!("~{recipe}"));
    format!("{}{bytes}{recipe} {}", case_label(&checked.row.case), checked.row.reader).trim_end().into()
}

impl Seen {
    /// How `rows` fail in the classes that `owns` picks.
    pub fn of(rows: &[&SweptRow], owns: &dyn Fn(&FailureClass) -> bool) -> Self {
        let (mut digests, mut others, mut unstable) = (BTreeMap::<_, u64>::new(), 0, None);
        for checked in rows {
            let owned = || checked.row.failures.iter().filter(|count| owns(&count.class));
            if let Some(plans) = owned()
                .filter(|count| count.class.anomaly == Anomaly::Unstable)
                .map(|count| count.plans)
                .reduce(u64::saturating_add)
            {
                *unstable.get_or_insert(0) += plans;
            } else if let Some(digest) = owned().map(|count| count.digest).reduce(u64::wrapping_add) {
                others += usize::from(checked.recipe.is_some());
                if checked.recipe.is_none() || others <= MAX_OTHER_PINNED_ROWS {
                    // Two of a user's files may have one name.
                    let sum = digests.entry(label(checked)).or_default();
                    *sum = sum.wrapping_add(digest);
                }
            }
        }
        let plans = rows.iter().map(|checked| checked.row.counts.plans).sum::<u64>().max(1);
        Self {
            recipe: Request::default().recipe(),
            unstable_per_million: unstable.map(|spoiled| (spoiled as f64 * MILLION / plans as f64) as u64),
            cases: digests.into_iter().map(|(label, digest)| (label, format!("{digest:016x}"))).collect(),
        }
    }

    /// Whether this release sweeps as the one that wrote it did, so that digests can be compared.
    pub fn is_current(&self) -> bool {
        self.recipe == Request::default().recipe()
    }

    /// Whether it says exactly how this row should fail, if at all.
    pub fn pins(&self, checked: &SweptRow) -> bool {
        // A subject's writer may make other bytes in each run, as with a random sync marker.
        let is_default = checked.recipe.is_none() && checked.written_digest.is_none();
        self.is_current() && (is_default || self.cases.contains_key(&label(checked)))
    }

    /// How a row that it pins differs in `now`, if it does.
    pub fn change_in(&self, now: &Self, checked: &SweptRow) -> Option<String> {
        let (label, case) = (label(checked), case_label(&checked.row.case));
        match (self.cases.get(&label), now.cases.get(&label)) {
            (then, now) if then == now || !self.pins(checked) => None,
            (None, _) => Some(format!("now also fails in {case}")),
            // Of the rows outside the default run, only the first few have a digest.
            (_, None) => (checked.recipe.is_none() || checked.row.failures.is_empty())
                .then(|| format!("no longer fails in {case}")),
            _ => Some(format!("fails in other plans or with other output in {case}")),
        }
    }

    /// How many more plans an unstable reader spoils in `now`, if that is more than luck explains.
    pub fn unstable_growth(&self, now: &Self) -> Option<String> {
        let [then, now] = [self, now].map(|seen| seen.unstable_per_million.unwrap_or(0) as f64 / MILLION);
        (self.is_current() && now > UNSTABLE_GROWTH * then + UNSTABLE_SLACK).then(|| {
            format!("spoils {:.0}% of the plans, and spoiled {:.1}% when it was accepted", now * 100.0, then * 100.0)
        })
    }

    /// Keeps what `earlier` says of rows that were not among those that `ran`.
    pub fn carry_over(&mut self, earlier: &Self, ran: &[&SweptRow]) {
        let ran: BTreeSet<_> = ran.iter().map(|checked| label(checked)).collect();
        self.cases.extend(
            earlier.cases.clone().into_iter().filter(|(label, _)| earlier.is_current() && !ran.contains(label)),
        );
    }
}
