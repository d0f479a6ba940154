//! Makes a failure as small as it will go while it keeps its signature.

mod nearby;
mod split_size;

pub(crate) use split_size::size_that_cuts_at;

use crate::budgets::{
    MAX_QUOTED_BYTES, Pace, SHRINK_LEAP_UNITS, SHRINK_LEAPS, SHRINK_MAX_WEIGHT, SHRINK_MISSES, SHRINK_RESTART_READS,
    SHRINK_THOROUGH_BYTES, SHRINK_WEIGHT_BYTES, SHRINK_WEIGHT_RECORDS,
};
use crate::error::Error;
use crate::judge::{Judge, classify};
use crate::subject::{Staged, Subject};
use crate::sweep::Request;
use splitcheck_corpora::Input;
use splitcheck_corpora::draft::{Draft, Level};
use splitcheck_oracles::{FailureClass, Injection, Place, Plan, Range, SHORT_SIZE, Signature, UNTRACED};
use std::collections::BTreeSet;

/// An input and a plan that fails on it.
#[derive(Clone)]
pub(crate) struct Counterexample {
    pub input: Input,
    pub plan: Plan,
    pub injection: Injection,
    /// The needs of its class.
    pub needs: BTreeSet<String>,
    /// Whether its content has been replaced by filler.
    pub is_filler: bool,
}

/// `None` if nothing smaller fails alike. With `blank`, filler is preferred to the content at any size.
pub(crate) fn shrink(
    subject: &Subject,
    request: &Request,
    signature: &Signature,
    start: Counterexample,
    blank: bool,
) -> Result<Option<Counterexample>, Error> {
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
    let reads_left = subject.pace().budget().shrink_reads;
    let is_compressed = start.input.is_compressed();
    let mut shrinker = Shrinker {
        subject,
        request,
        signature,
        draft: draft.clone(),
        best: start,
        start_offset: keep.start,
        is_windowed: keep != whole || is_compressed,
        improved: false,
        reads_left,
    };
    // Dropping all but the edges of each block at once saves many reads of a large input.
    for kept in SHRINK_LEAPS.into_iter().filter(|_| draft.count(Level::Units) > SHRINK_LEAP_UNITS) {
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
        shrinker.simplify(subject.runs_whole_jobs())?;
        if shrinker.reads_left <= 0 || before == (shrinker.best.input.bytes(), shrinker.draft.count(Level::Units)) {
            break;
        }
    }
    if signature.cuts == 0 {
        // With no cut to blame, the heading names the witness's features, so it should have none that it can spare.
        shrinker.simplify(true)?;
    }
    // Filler repeats itself, so a witness that must stay long can then still be printed.
    if (blank || shrinker.best.input.bytes() > MAX_QUOTED_BYTES) && !shrinker.best.is_filler {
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
    best: Counterexample,
    /// How much of the best input lies before the draft's first byte.
    start_offset: u64,
    /// Whether reads of a large input cover only a part of it.
    is_windowed: bool,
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
            while end > 0
                && self.reads_left > 0
                && (misses < SHRINK_MISSES || self.best.input.bytes() < SHRINK_THOROUGH_BYTES)
            {
                let start = end.saturating_sub(stretch);
                let removed =
                    self.draft.without(level, start..end).map_or(Ok(false), |smaller| self.attempt(smaller))?;
                (end, misses) = (start, if removed { 0 } else { misses + 1 });
            }
            stretch = if stretch == 1 { 0 } else { stretch.div_ceil(2).min(self.draft.count(level)) };
        }
        Ok(())
    }

    /// With `by_features`, a draft is also worth trying if it is plainer but no shorter.
    fn simplify(&mut self, by_features: bool) -> Result<(), Error> {
        let keys = self.draft.options.keys().filter(|key| !self.request.defines.contains_key(*key));
        for key in Vec::from_iter(keys.cloned()) {
            if let Some(plainer) = self.draft.without_option(&key) {
                self.attempt(plainer)?;
            }
        }
        for index in 0..self.draft.simpler().len() {
            if let Some(simpler) = self.draft.simpler().into_iter().nth(index)
                && self.is_simpler(&simpler.encode(), by_features)
            {
                self.attempt(simpler)?;
            }
        }
        Ok(())
    }

    /// Whether `input` is shorter than the best, or else has fewer features, or fewer of the bytes that make them.
    fn is_simpler(&self, input: &Input, by_features: bool) -> bool {
        let features = |input: &Input| input.features().map_or(usize::MAX, |features| features.len());
        let odd_bytes = |input: &Input| {
            let bytes = input.files.iter().flat_map(|file| file.content.slice(0, MAX_QUOTED_BYTES)).flatten();
            bytes.filter(|byte| !byte.is_ascii_alphanumeric()).count()
        };
        let best = &self.best.input;
        input.bytes() < best.bytes()
            || (by_features && (features(input), odd_bytes(input)) < (features(best), odd_bytes(best)))
    }

    /// Adopts `draft` if some plan fails on it with the signature.
    fn attempt(&mut self, draft: Draft) -> Result<bool, Error> {
        let staged = Staged::new(draft.encode());
        if self.reads_left <= 0 {
            return Ok(false);
        }
        self.reads_left -= 1;
        let judge = match Judge::new(self.subject, &staged, self.request.overrides) {
            Ok(judge) if self.subject.takes(staged.input())? => judge,
            Ok(_) | Err(Error::Decode(_)) => return Ok(false),
            Err(error) => return Err(error),
        };
        let unsplit_alike = self.signature.cuts == 0 && self.best.injection.is_none();
        let usable = judge.refusal()?.is_none() && (unsplit_alike || judge.expected.unsplit()?.failure.is_none());
        let plans =
            if usable { nearby::plans(&judge, &self.best, self.start_offset, self.signature)? } else { Vec::new() };
        let judgement = judge.run(plans, self.best.injection)?;
        let has_restarted =
            (judgement.halted || judge.expected.unsplit()?.halts) && self.subject.pace() != Pace::InProcess;
        let groups = classify(&judge, judgement.wrong(), &self.request.defines)?;
        let decoded = judge.decoded();
        let weight =
            (decoded.facts.decoded_bytes / SHRINK_WEIGHT_BYTES).max(decoded.digest.count / SHRINK_WEIGHT_RECORDS);
        let weight = if self.is_windowed { weight.min(SHRINK_MAX_WEIGHT) } else { weight };
        self.reads_left -= (judge.runner.reads() * (1 + weight)) as i64
            + i64::from(has_restarted) * (self.reads_left / 4 + SHRINK_RESTART_READS);
        let Some(group) =
            groups.into_iter().find(|group| group.padded.is_none() && self.keeps_signature(&group.count.class))
        else {
            return Ok(false);
        };
        let (input, needs) = (staged.input().clone(), group.count.class.needs);
        self.best = Counterexample { input, plan: group.plan, needs, ..self.best };
        (self.draft, self.start_offset, self.improved) = (draft, 0, true);
        Ok(true)
    }

    fn keeps_signature(&self, class: &FailureClass) -> bool {
        let Signature { anomaly, cuts, site, exception, needs, .. } = self.signature;
        let in_place = if site.place == Place::Away { class.sites.is_empty() } else { class.sites.contains(site) };
        (*anomaly, exception) == (class.anomaly, &class.exception)
            && needs.contains(SHORT_SIZE) == class.needs.contains(SHORT_SIZE)
            // With a feature that it did not have, a job's input might show another fault.
            && (!self.subject.runs_whole_jobs() || class.needs.is_subset(&self.best.needs))
            && if *cuts == UNTRACED { class.cuts > 0 } else { *cuts == class.cuts && in_place }
    }
}
