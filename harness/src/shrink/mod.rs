//! Makes a failure as small as it will go while it keeps its signature.

mod reach;

pub(crate) use reach::reaching_size;

use crate::judge::{Cuts, Trial, classify};
use crate::sweep::plans;
use crate::{Error, Input, Pace, Plan, Range, Request, Staged, Subject};
use splitcheck_corpora::draft::{Draft, Level};
use splitcheck_oracles::{Class, Injection, Place, Signature, UNTRACED, sites};
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;

/// Inputs up to this length are simply swept in full.
const TINY: u64 = 10;
/// How many landmarks near the old cut are tried in a smaller input.
const NEAR_LANDMARKS: usize = 4;

/// A read of a large input spans only a window of it.
const MAX_WEIGHT: u64 = 128;
/// A size is tried if it makes no more splits than this, or than the failing size did.
const MAX_NEW_SPLITS: u64 = 64;

/// An input and a plan that fails on it.
#[derive(Clone)]
pub(crate) struct Specimen {
    pub input: Input,
    pub plan: Plan,
    pub injection: Injection,
    /// Whether its content has been replaced by filler.
    pub is_filler: bool,
}

/// `None` if nothing smaller fails alike. With `blank`, filler is preferred to the content at any size.
pub(crate) fn shrink(
    subject: &Subject,
    request: &Request,
    signature: &Signature,
    start: Specimen,
    blank: bool,
) -> Result<Option<Specimen>, Error> {
    let whole = Range::new(0, start.input.bytes());
    let keep = match &start.plan {
        Plan::Bounds(bounds) => Range::new(bounds[0], bounds[bounds.len() - 1]),
        _ => whole,
    };
    if start.input.is_sparse() {
        return Ok(None);
    }
    let Some(draft) = Draft::of(&start.input, keep).map_err(Error::at(start.input.files[0].name.as_ref()))? else {
        return Ok(None);
    };
    // The work allowed, in reads of small inputs. It is a count, so that the result is repeatable.
    let reads_left = [200_000, 20_000, 1_500, 500][subject.pace as usize];
    let mut shrinker = Shrinker {
        subject,
        request,
        signature,
        draft: draft.clone(),
        best: start,
        start_offset: keep.start,
        improved: false,
        reads_left,
    };
    // One leap saves many reads of a large input. Several are tried, since alignments change.
    for kept in [8, 9, 10, 64].into_iter().filter(|_| draft.count(Level::Units) > 4096) {
        if shrinker.attempt(draft.with_block_edges(kept))? {
            break;
        }
    }
    let fails_as_draft = (blank && shrinker.try_filler()?) || shrinker.improved || shrinker.attempt(draft)?;
    if !fails_as_draft {
        return Ok(None);
    }
    loop {
        let before = (shrinker.best.input.bytes(), shrinker.draft.count(Level::Units));
        [Level::Files, Level::Blocks, Level::Units].into_iter().try_for_each(|level| shrinker.remove(level))?;
        shrinker.simplify()?;
        if shrinker.reads_left <= 0 || before == (shrinker.best.input.bytes(), shrinker.draft.count(Level::Units)) {
            break;
        }
    }
    if blank && !shrinker.best.is_filler {
        shrinker.reads_left = 1;
        shrinker.try_filler()?;
    }
    Ok(shrinker.improved.then_some(shrinker.best))
}

struct Shrinker<'a> {
    subject: &'a Subject,
    request: &'a Request,
    signature: &'a Signature,
    draft: Draft,
    best: Specimen,
    /// How much of the best input lies before the draft's first byte.
    start_offset: u64,
    improved: bool,
    reads_left: i64,
}

impl Shrinker<'_> {
    fn try_filler(&mut self) -> Result<bool, Error> {
        self.best.is_filler = self.attempt(self.draft.with_filler())?;
        Ok(self.best.is_filler)
    }

    /// Removes ever shorter stretches, from the end backwards.
    fn remove(&mut self, level: Level) -> Result<(), Error> {
        let mut stretch = self.draft.count(level).div_ceil(2);
        while stretch > 0 && self.reads_left > 0 {
            let (mut end, mut misses) = (self.draft.count(level), 0);
            // A fault that needs a size survives no removal; that shows long before the last.
            while end > 0 && self.reads_left > 0 && (misses < 24 || self.best.input.bytes() < 512) {
                let start = end.saturating_sub(stretch);
                let removed =
                    self.draft.without(level, start..end).map_or(Ok(false), |smaller| self.attempt(smaller))?;
                (end, misses) = (start, if removed { 0 } else { misses + 1 });
            }
            stretch = if stretch == 1 { 0 } else { stretch.div_ceil(2).min(self.draft.count(level)) };
        }
        Ok(())
    }

    fn simplify(&mut self) -> Result<(), Error> {
        for key in self
            .draft
            .options
            .keys()
            .filter(|key| !self.request.defines.contains_key(*key))
            .cloned()
            .collect::<Vec<_>>()
        {
            let mut plainer = self.draft.clone();
            plainer.options.remove(&key);
            self.attempt(plainer)?;
        }
        for index in 0..self.draft.simpler().len() {
            let simpler = self
                .draft
                .simpler()
                .into_iter()
                .nth(index)
                .filter(|simpler| simpler.encode().bytes() < self.best.input.bytes());
            simpler.map(|simpler| self.attempt(simpler)).transpose()?;
        }
        Ok(())
    }

    /// Adopts `draft` if some plan fails on it with the signature.
    fn attempt(&mut self, draft: Draft) -> Result<bool, Error> {
        let staged = Staged::new(draft.encode());
        if self.reads_left <= 0 || !(self.subject.understands)(staged.input()) {
            return Ok(false);
        }
        self.reads_left -= 1;
        let trial = match Trial::new(self.subject, &staged, self.request.overrides) {
            Err(Error::Decode(_)) => return Ok(false),
            trial => trial?,
        };
        let unsplit_alike = self.signature.cuts == 0 && self.best.injection.is_none();
        let usable = !trial.refuses()? && (unsplit_alike || trial.unsplit()?.failure.is_none());
        let failed = if usable { trial.failures(&self.plans(&trial)?, self.best.injection)? } else { Vec::new() };
        let restarts = i64::from(trial.runner.halted.load(Relaxed) && self.subject.pace != Pace::InProcess);
        let faults = classify(&trial, trial.without_unfair(failed)?, &self.request.defines)?;
        // Beside a read of a tiny input, 8 KiB or 64 records cost about as much again.
        let weight = 1 + (trial.survey.facts.decoded_bytes / 8192).max(trial.survey.digest.count / 64).min(MAX_WEIGHT);
        self.reads_left -= (trial.runner.reads.load(Relaxed) * weight) as i64 + restarts * (self.reads_left / 4 + 1000);
        let Some(fault) = faults.into_iter().find(|fault| self.keeps_signature(&fault.tally.class)) else {
            return Ok(false);
        };
        self.best = Specimen { input: staged.input().clone(), plan: fault.plan, ..self.best };
        (self.draft, self.start_offset, self.improved) = (draft, 0, true);
        Ok(true)
    }

    fn keeps_signature(&self, class: &Class) -> bool {
        let Signature { anomaly, cuts, site, exception, .. } = self.signature;
        let in_place = if site.place == Place::Away { class.sites.is_empty() } else { class.sites.contains(site) };
        (*anomaly, exception) == (class.anomaly, &class.exception)
            && if *cuts == UNTRACED { class.cuts > 0 } else { *cuts == class.cuts && in_place }
    }

    /// The old plan, moved by what was removed, and plans that meet landmarks in the same way.
    fn plans(&self, trial: &Trial) -> Result<Vec<Plan>, Error> {
        let (length, removed) = (trial.whole().end, self.best.input.bytes().saturating_sub(trial.whole().end));
        let moved = |offset: u64| {
            [Some(offset), offset.checked_sub(removed), offset.checked_sub(self.start_offset)].into_iter().flatten()
        };
        let cuts = match &self.best.plan {
            Plan::Unsplit => return Ok(vec![Plan::Unsplit]),
            Plan::Handover { after, at } => {
                let afters = (0..=*after).rev().take(2).chain([after / 2, 1]);
                let close = afters.flat_map(|after| {
                    moved(*at).chain(1..length.min(TINY)).map(move |at| Plan::Handover { after, at })
                });
                return Ok(close.filter(|plan| matches!(plan, Plan::Handover { at, .. } if *at <= length)).collect());
            }
            Plan::Size(size) => {
                let at_landmarks = plans::spots(trial).map(|spot| spot.cut).take(2 * NEAR_LANDMARKS);
                let sizes: BTreeSet<_> =
                    moved(*size).chain([size / 2, length]).chain(at_landmarks).chain(1..=TINY.min(length)).collect();
                let most_splits = MAX_NEW_SPLITS.max(self.best.input.bytes() / size);
                return Ok(sizes
                    .into_iter()
                    .filter(|size| *size > 0 && length / size <= most_splits)
                    .map(Plan::Size)
                    .collect());
            }
            Plan::Bounds(_) if trial.cuts()? != Cuts::Anywhere => return Ok(Vec::new()),
            Plan::Bounds(_) if length <= TINY && self.subject.pace <= Pace::Adapter => {
                return Ok(plans::every_range(length));
            }
            by_hand => by_hand.cuts(),
        };
        let Some((&first, &last)) = cuts.first().zip(cuts.last()) else { return Ok(Vec::new()) };
        let mut alike: Vec<_> = plans::spots(trial)
            .take(4096)
            .map(|spot| spot.cut)
            .filter(|cut| trial.is_at(*cut, self.signature))
            .collect();
        alike.sort_by_key(|cut| moved(last).map(|old| old.abs_diff(*cut)).min());
        alike.truncate(if self.subject.pace <= Pace::Adapter { 2 * NEAR_LANDMARKS } else { NEAR_LANDMARKS / 2 });
        let mut tried: Vec<_> = moved(first).flat_map(|first| moved(last).map(move |last| vec![first, last])).collect();
        for cut in alike {
            let distances = if first == last { vec![0] } else { vec![1, last - first] };
            tried.extend(
                distances
                    .into_iter()
                    .flat_map(|distance| [vec![cut.saturating_sub(distance), cut], vec![cut, cut + distance]]),
            );
        }
        tried.iter_mut().for_each(Vec::dedup);
        Ok(plans::with_singles(
            trial,
            tried.iter().filter(|some| some.len() <= cuts.len()).filter_map(|cuts| trial.probe(cuts)).collect(),
        ))
    }
}

impl Trial<'_> {
    fn is_at(&self, cut: u64, signature: &Signature) -> bool {
        let mut touched = sites(&self.survey.landmarks, cut);
        if signature.site.place == Place::Away {
            touched.next().is_none()
        } else {
            touched.any(|site| site == signature.site)
        }
    }

    /// The cut of a hand-made plan that lies where `signature` says, else its last.
    pub(crate) fn blamed_cut(&self, plan: &Plan, signature: &Signature) -> Result<Option<u64>, Error> {
        let cuts = plan.cuts();
        let landmarks = self.landmarks_at(cuts.iter().copied())?;
        Ok(cuts
            .iter()
            .rfind(|cut| sites(&landmarks, **cut).any(|site| site == signature.site))
            .or(cuts.last())
            .copied())
    }
}
