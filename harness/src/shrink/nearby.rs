//! The plans to try on a smaller input: the old one, moved by what was removed, and those that meet
//! landmarks as it did.

use super::Counterexample;
use crate::budgets::{
    SHRINK_LONG_PLANS, SHRINK_NEAR_SIZES, SHRINK_SIZES, SHRINK_SPLITS, SHRINK_SPOTS, SHRINK_TINY_BYTES,
    WHOLE_PLAN_BYTES,
};
use crate::error::Error;
use crate::judge::Judge;
use crate::subject::Cuts;
use crate::sweep::plans;
use splitcheck_oracles::{Place, Plan, SHORT_SIZE, Signature, sites};
use std::collections::BTreeSet;

/// `start_offset` bytes of the old input lay before the first that the new one was made from.
pub(super) fn plans(
    judge: &Judge,
    old: &Counterexample,
    start_offset: u64,
    signature: &Signature,
) -> Result<Vec<Plan>, Error> {
    let (subject, decoded, length) = (judge.subject(), judge.decoded(), judge.input().bytes());
    let (budget, removed) = (subject.pace().budget(), old.input.bytes().saturating_sub(length));
    let moved = |offset: u64| {
        [Some(offset), offset.checked_sub(removed), offset.checked_sub(start_offset)].into_iter().flatten()
    };
    let cuts = match &old.plan {
        Plan::Unsplit => return Ok(vec![Plan::Unsplit]),
        Plan::Handover { after, at } => {
            let afters = (0..=*after).rev().take(2).chain([after / 2, 1]);
            let positions = || moved(*at).chain(1..length.min(SHRINK_TINY_BYTES)).filter(|at| *at <= length);
            return Ok(afters.flat_map(|after| positions().map(move |at| Plan::Handover { after, at })).collect());
        }
        Plan::Size(size) => {
            let at_landmarks = plans::spots(decoded).map(|spot| spot.cut).take(SHRINK_SIZES);
            // Only some of what was removed may have lain before the cut.
            let nearly = size.saturating_sub(removed.min(SHRINK_NEAR_SIZES))..*size;
            let sizes = moved(*size).chain(nearly).chain([size / 2, length]).chain(at_landmarks);
            let sizes = sizes.chain(1..=SHRINK_TINY_BYTES.min(length));
            let most_splits = SHRINK_SPLITS.max(old.input.bytes() / size);
            let fit = sizes.filter(|size| *size > 0 && length / size <= most_splits);
            let distinct: BTreeSet<_> = fit.map(|size| plans::distinct_size(subject, length, size)).collect();
            let mut plans = Vec::new();
            for plan in distinct.into_iter().map(Plan::Size) {
                let is_short = subject.runs_whole_jobs() && judge.expected.is_short_size(&plan)?;
                plans.extend((is_short == signature.needs.contains(SHORT_SIZE)).then_some(plan));
            }
            return Ok(plans);
        }
        Plan::Bounds(_) if length <= SHRINK_TINY_BYTES && budget.is_quick => return Ok(plans::every_range(length)),
        by_hand => by_hand.cuts(),
    };
    let fair = judge.fair()?;
    let (Some((&first, &last)), Cuts::Anywhere) = (cuts.first().zip(cuts.last()), fair.cuts) else {
        return Ok(Vec::new());
    };
    let lies_alike = |cut: &u64| match signature.site.place {
        Place::Away => sites(&decoded.landmarks, *cut).next().is_none(),
        _ => sites(&decoded.landmarks, *cut).any(|site| site == signature.site),
    };
    let mut alike: Vec<_> = plans::spots(decoded).take(SHRINK_SPOTS).map(|spot| spot.cut).filter(lies_alike).collect();
    alike.sort_by_key(|cut| moved(last).map(|old| old.abs_diff(*cut)).min());
    let mut tried: Vec<_> = moved(first).flat_map(|first| moved(last).map(move |last| vec![first, last])).collect();
    for cut in alike.into_iter().take(budget.shrink_cuts) {
        for distance in if first == last { vec![0] } else { vec![1, last - first] } {
            tried.extend([vec![cut.saturating_sub(distance), cut], vec![cut, cut + distance]]);
        }
    }
    tried.iter_mut().for_each(Vec::dedup);
    let no_more_cuts = tried.iter().filter(|some| some.len() <= cuts.len());
    // A fault may need a long range, which a window would cut short.
    let was_whole =
        matches!(&old.plan, Plan::Bounds(bounds) if bounds[0] == 0 && bounds[bounds.len() - 1] == old.input.bytes());
    if was_whole && decoded.facts.decoded_bytes > WHOLE_PLAN_BYTES {
        let whole = |cuts: &Vec<u64>| {
            Some([&[0], &cuts[..], &[length]].concat()).filter(|bounds| bounds.is_sorted_by(|a, b| a < b))
        };
        let distinct: BTreeSet<_> =
            no_more_cuts.filter(|some| some.len() == cuts.len()).filter_map(whole).take(SHRINK_LONG_PLANS).collect();
        return Ok(distinct.into_iter().map(Plan::Bounds).collect());
    }
    Ok(plans::with_singles(decoded, fair, no_more_cuts.filter_map(|cuts| fair.plan(decoded, cuts)).collect()))
}
