//! Splitters with a minimum size. They leave a small file whole, so it stands in for the middle of
//! a large one; but no real cut lies as close to a file's start as its cuts do.

use super::fairness::at_consecutive_sizes;
use super::{Cuts, Failed, Runner, Trial};
use crate::{Error, Input, Pace, Plan, Staged};
use splitcheck_corpora::{Content, File, options};
use splitcheck_oracles::{Injection, Options};
use std::collections::BTreeMap;
use std::sync::Mutex;

/// A splitter with a minimum such as that for SequenceFiles cuts a file of this length.
const LARGE: u64 = 3 * 128 * 1024;
/// One with a minimum of an HDFS block or two cuts a file of this length, which is all hole.
const HUGE: u64 = 3 * 256 * 1024 * 1024;
/// A failure is moved no further into a file than this.
const MAX_MOVE: u64 = 16 << 20;
/// A minimum is asked for at a size that makes at most this many splits.
const MAX_SPLITS: u64 = 4096;

/// How a splitter cuts a file that is large enough.
#[derive(Clone, Copy)]
pub(crate) struct WhenLarge {
    pub cuts: Cuts,
    /// The first cut that it can make.
    minimum: u64,
}

/// By a file's name and options. The question costs a restart if the splitter reads the hole.
pub(crate) type AskedOfHugeFiles = Mutex<BTreeMap<(String, Options), WhenLarge>>;

pub(super) fn on_larger_files(trial: &Trial) -> Result<WhenLarge, Error> {
    let (subject, input) = (trial.subject(), trial.input());
    let ask = |content: Content| {
        let staged = Staged::new(input.with_content(content));
        let runner = Runner::new(subject, &staged, LARGE);
        let minimum = minimum(&runner)?;
        // These bytes are no valid file, so a failure to cut them says nothing.
        let cuts = if minimum.is_some() { at_consecutive_sizes(&runner, std::iter::empty())? } else { Cuts::Never };
        Ok::<_, Error>(WhenLarge { cuts, minimum: minimum.unwrap_or(1) })
    };
    if input.bytes() < LARGE {
        let answer = ask(Content::Memory(bytes_of(input)?.repeat(LARGE.div_ceil(input.bytes()) as usize).into()))?;
        if answer.cuts != Cuts::Never && answer.minimum <= LARGE / 3 {
            return Ok(answer);
        }
    }
    // A query engine may read a file to plan it.
    if subject.pace > Pace::Adapter || input.bytes() >= HUGE {
        return Ok(WhenLarge { cuts: Cuts::Never, minimum: 1 });
    }
    let (asked, key) = (&subject.asked_of_huge_files, (input.files[0].name.clone(), input.options.clone()));
    let known = asked.lock().expect("no holder panics").get(&key).copied();
    let answer = known.map_or_else(|| ask(Content::Sparse { island: [b'\n'].into(), offsets: vec![HUGE] }), Ok)?;
    asked.lock().expect("no holder panics").insert(key, answer);
    Ok(answer)
}

/// The first cut that the splitter can make, as far as a small size shows. `None` if it makes none.
fn minimum(runner: &Runner) -> Result<Option<u64>, Error> {
    let size = runner.unsplit_size().div_ceil(MAX_SPLITS);
    let splits = runner.splits(&[size])?.pop().and_then(Result::ok).filter(|splits| splits.len() > 1);
    let first_cut = |splits: Vec<crate::Split>| splits[0].extents.first().map_or(0, |extent| extent.range.end);
    Ok(splits.map(first_cut).map(|cut| if cut > size { cut } else { 1 }))
}

impl Trial<'_> {
    /// Leaves out the failures that need a cut before the splitter's first, as where a reader counts
    /// on its header to lie in the first split.
    pub fn without_unfair(&self, failed: Vec<Failed>) -> Result<Vec<Failed>, Error> {
        let first_cut = |each: &Failed| each.plan.cuts().first().copied().filter(|_| !each.symptom.is_hang_or_crash());
        let may_have_one = self.subject().splitter.is_some() && !self.has_written_truth && !self.input().is_sparse();
        if !may_have_one || failed.iter().all(|each| first_cut(each).is_none()) {
            return Ok(failed);
        }
        let on_this_file = minimum(&self.runner)?;
        let minimum = on_this_file.map_or_else(|| on_larger_files(self).map(|answer| answer.minimum), Ok)?;
        let (early, mut fair): (Vec<_>, Vec<_>) =
            failed.into_iter().partition(|each| first_cut(each).is_some_and(|cut| cut < minimum));
        match on_this_file {
            _ if early.is_empty() => {}
            Some(_) => {}
            None if self.input().is_plain_lines() && minimum <= MAX_MOVE => {
                fair.extend(self.failing_further_in(early, minimum)?)
            }
            None => fair.extend(early),
        }
        Ok(fair)
    }

    pub fn fails_only_unfairly(&self, plan: &Plan, injection: Injection) -> Result<bool, Error> {
        if plan.cuts().is_empty() {
            return Ok(false);
        }
        let failed = self.failures(std::slice::from_ref(plan), injection)?;
        Ok(!failed.is_empty() && self.without_unfair(failed)?.is_empty())
    }

    /// Those of `failed` that fail in a file of copies of these lines too, at least `distance` into it.
    fn failing_further_in(&self, failed: Vec<Failed>, distance: u64) -> Result<Vec<Failed>, Error> {
        let (input, bytes) = (self.input(), bytes_of(self.input())?);
        let terminator = options::terminator(&input.options);
        let copy = [&bytes[..], if bytes.ends_with(terminator) { b"" } else { terminator }].concat();
        let before = copy.repeat((distance as usize).div_ceil(copy.len()) + 1);
        let shift = before.len() as u64;
        let staged = Staged::new(input.with_content(Content::Memory([before, bytes].concat().into())));
        let further_in = Trial::new(self.subject(), &staged, self.overrides)?;
        // Nothing that it returns is stored, so there is no need to ask.
        further_in.portable.get_or_init(|| true);
        let moved = |each: &Failed| {
            let cuts = each.plan.cuts().iter().map(|cut| cut + shift);
            Plan::Bounds([shift - copy.len() as u64].into_iter().chain(cuts).chain([further_in.whole().end]).collect())
        };
        let mut still_failing = Vec::new();
        for alike in failed.chunk_by(|a, b| a.injection == b.injection) {
            let (plans, injection) = (Vec::from_iter(alike.iter().map(moved)), alike[0].injection);
            let verdicts =
                further_in.judge(&plans, &further_in.runner.read_plans(&plans, injection, false)?, injection)?;
            still_failing
                .extend(alike.iter().zip(verdicts).filter_map(|(each, verdict)| verdict.map(|_| each.clone())));
        }
        Ok(still_failing)
    }
}

fn bytes_of(input: &Input) -> Result<Vec<u8>, Error> {
    let File { name, content } = &input.files[0];
    content.slice(0, u64::MAX).map_err(Error::at(name.as_ref()))
}
