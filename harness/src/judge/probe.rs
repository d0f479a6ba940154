//! Asks a splitter where it cuts. A declaration is checked with one question; what a subject has not
//! declared takes a few more. An answer that cannot be had means that it is judged on its own splits alone.

use super::fairness::plain_bounds;
use super::{Decoded, FairCuts};
use crate::budgets::{
    MAX_REAL_RANGE, PROBE_EVERY_BYTE, PROBE_LANDMARK_SIZES, PROBE_PREFIX_BYTES, PROBE_SPLITS, PROBE_STEP,
    USUAL_MINIMUMS,
};
use crate::error::Error;
use crate::execute::Runner;
use crate::subject::{Cuts, SizeUnit, Split, Staged};
use splitcheck_corpora::{Content, padding};
use splitcheck_oracles::{Failure, Plan};

pub(super) fn fair_cuts(runner: &Runner, decoded: &Decoded) -> Result<FairCuts, Error> {
    if let Some((copy, _)) = decoded.compact_copy(decoded.whole().end) {
        let fair = fair_cuts(&runner.on(&copy), &Decoded::of(copy.input(), Some(decoded.dialect))?)?;
        return Ok(FairCuts { length: None, ..fair });
    }
    let (cuts, shown_minimum) = cuts_and_minimum(runner, decoded)?;
    let minimum = shown_minimum.max(runner.subject.declaration.min_split_size.unwrap_or(1));
    let unit = if cuts == Cuts::OwnSplits { size_unit(runner, decoded)? } else { 1 };
    Ok(FairCuts { cuts, minimum, unit, length: Some(decoded.whole().end) })
}

fn cuts_and_minimum(runner: &Runner, decoded: &Decoded) -> Result<(Cuts, u64), Error> {
    let (subject, input, length) = (runner.subject, runner.input(), runner.input().bytes());
    let declaration = &subject.declaration;
    let counts_bytes = declaration.size_unit.is_none_or(|unit| unit == SizeUnit::Bytes);
    if subject.runs_whole_jobs() {
        return Ok((Cuts::OwnSplits, 1));
    } else if length <= 1 {
        return Ok((Cuts::Never, 1));
    } else if declaration.cuts == Some(Cuts::OwnSplits) || !counts_bytes {
        return Ok((Cuts::OwnSplits, 1));
    }
    let Some(splitter) = &subject.splitter else {
        let cuts = if input.files.len() == 1 { Cuts::Anywhere } else { Cuts::OwnSplits };
        return Ok((if declaration.leaves_whole(input)? { Cuts::Never } else { cuts }, 1));
    };
    if input.files.len() > 1 {
        let finest = runner.splits_of(&Plan::Size(1 + length / PROBE_EVERY_BYTE))?;
        let is_whole = finest.is_ok_and(|splits| splits.len() <= input.files.len());
        return Ok((if is_whole { Cuts::Never } else { Cuts::OwnSplits }, 1));
    }
    let is_small = length <= PROBE_EVERY_BYTE;
    Ok(match if is_small { at_size_one(runner)? } else { at_consecutive_sizes(runner, near_landmarks(decoded))? } {
        Cuts::Anywhere if is_small || declaration.min_split_size.is_some() => (Cuts::Anywhere, 1),
        Cuts::Anywhere => (Cuts::Anywhere, minimum_in_large_file(runner)?),
        Cuts::OwnSplits => (Cuts::OwnSplits, 1),
        // No larger file is tried: it would be left whole too, and an engine may scan it all to infer a schema.
        Cuts::Never if declaration.has_unsplittable_feature(input)? || !splitter.can_split(input)? => (Cuts::Never, 1),
        Cuts::Never if !is_small && first_to_cut(runner)?.is_some() => (Cuts::OwnSplits, 1),
        Cuts::Never => in_larger_files(runner)?,
    })
}

fn near_landmarks<'a>(decoded: &'a Decoded) -> impl Iterator<Item = u64> + 'a {
    decoded
        .landmarks
        .iter()
        .flat_map(|landmark| landmark.bytes.start..=landmark.bytes.end.min(landmark.bytes.start + 2))
}

fn is_whole(answer: &Result<Vec<Split>, Failure>) -> bool {
    answer.as_ref().is_ok_and(|splits| splits.len() <= 1)
}

fn at_size_one(runner: &Runner) -> Result<Cuts, Error> {
    let length = runner.unsplit_size();
    Ok(match runner.splits_of(&Plan::Size(1))? {
        answer if is_whole(&answer) => Cuts::Never,
        Ok(splits) if splits.len() as u64 == length && plain_bounds(&splits, length).is_some() => Cuts::Anywhere,
        _ => Cuts::OwnSplits,
    })
}

/// Whether the first cut follows the size, byte by byte.
fn at_consecutive_sizes(runner: &Runner, near_landmarks: impl Iterator<Item = u64>) -> Result<Cuts, Error> {
    let length = runner.unsplit_size();
    let (third, two_thirds) = (length / 3, length / 3 * 2);
    let mut sizes: Vec<_> = (third..third + 4).chain(two_thirds..two_thirds + 4).collect();
    sizes.extend(near_landmarks.filter(|cut| (third..length / 5 * 4).contains(cut)).take(PROBE_LANDMARK_SIZES));
    let answers = runner.splits(&sizes)?;
    let first_cut = |answer: &Result<Vec<Split>, Failure>| plain_bounds(answer.as_ref().ok()?, length)?.get(1).copied();
    Ok(if answers.iter().map(first_cut).eq(sizes.iter().copied().map(Some)) {
        Cuts::Anywhere
    } else if answers.iter().all(is_whole) {
        Cuts::Never
    } else {
        Cuts::OwnSplits
    })
}

/// The minimum of a splitter that cuts a large file anywhere. Most have none, which a few bytes show cheaply.
fn minimum_in_large_file(runner: &Runner) -> Result<u64, Error> {
    let file = &runner.input().files[0];
    let prefix = file.content.slice(0, PROBE_PREFIX_BYTES).map_err(Error::at(file.name.as_ref()))?;
    let prefix = Staged::new(runner.input().with_content(Content::Memory(prefix.into())));
    let on_prefix = at_size_one(&runner.on(&prefix))?;
    if on_prefix == Cuts::Anywhere {
        return Ok(1);
    }
    // A splitter that did not cut the prefix has a minimum, even if that is below the size asked for here.
    let size = runner.unsplit_size().div_ceil(PROBE_SPLITS);
    Ok(first_cut(runner)?.filter(|cut| *cut > size || on_prefix == Cuts::Never).unwrap_or(1))
}

/// The first cut at a small size, or `None` if it makes none.
fn first_cut(runner: &Runner) -> Result<Option<u64>, Error> {
    let splits = runner.splits_of(&Plan::Size(runner.unsplit_size().div_ceil(PROBE_SPLITS)))?.unwrap_or_default();
    Ok(splits.first().filter(|_| splits.len() > 1).and_then(|split| Some(split.extents.first()?.range.end)))
}

/// A splitter that leaves a file whole may only be keeping a minimum, so it is asked about a file of three times that.
fn in_larger_files(runner: &Runner) -> Result<(Cuts, u64), Error> {
    let (subject, input) = (runner.subject, runner.input());
    let ask = |larger| {
        let staged = Staged::new(larger);
        let runner = runner.on(&staged);
        match first_cut(&runner)? {
            Some(minimum) => Ok((at_consecutive_sizes(&runner, std::iter::empty())?, minimum)),
            None => Ok::<_, Error>((Cuts::Never, 1)),
        }
    };
    let mut answer = (Cuts::Never, 1);
    for minimum in subject.declaration.min_split_size.map_or(USUAL_MINIMUMS.into(), |declared| vec![declared]) {
        if input.bytes() >= 3 * minimum {
            continue;
        } else if minimum <= MAX_REAL_RANGE {
            let copies =
                padding::with_copies(input, 3 * minimum, 0).map_err(Error::at(input.files[0].name.as_ref()))?;
            let bytes = || input.files[0].content.slice(0, u64::MAX).map_err(Error::at(input.files[0].name.as_ref()));
            let larger = match copies {
                Some(copies) => copies.input,
                None => input.with_content(Content::Memory(
                    bytes()?.repeat((3 * minimum).div_ceil(input.bytes()) as usize).into(),
                )),
            };
            answer = ask(larger)?;
        } else {
            let (known, key) = (&subject.cuts_when_huge, (input.files[0].name.clone(), input.options.clone()));
            let remembered = known.lock().expect("no holder panics").get(&key).copied();
            let huge = || input.with_content(Content::Sparse { island: [b'\n'].into(), offsets: vec![3 * minimum] });
            answer = remembered.map_or_else(|| ask(huge()), Ok)?;
            known.lock().expect("no holder panics").insert(key, answer);
        }
        if answer.0 != Cuts::Never && answer.1 <= minimum {
            break;
        }
    }
    Ok(answer)
}

/// About how many bytes one unit of split size stands for. It counts bytes if a third of the length cuts the input.
fn size_unit(runner: &Runner, decoded: &Decoded) -> Result<u64, Error> {
    let (subject, length) = (runner.subject, runner.unsplit_size());
    Ok(match subject.declaration.size_unit {
        _ if runner.input().files.len() > 1 => 1,
        Some(SizeUnit::Lines) => (length / decoded.digest.count.max(1)).max(1),
        None if !subject.runs_whole_jobs() && is_whole(&runner.splits_of(&Plan::Size(length.div_ceil(3)))?) => {
            first_to_cut(runner)?.map_or(1, |(size, splits)| (length / splits / size).max(1))
        }
        _ => 1,
    })
}

/// A size that cuts the input, and how many splits it makes. Sizes fall by steps, so the first to cut makes few.
fn first_to_cut(runner: &Runner) -> Result<Option<(u64, u64)>, Error> {
    let mut size = runner.unsplit_size();
    while size > 1 {
        size = size.div_ceil(PROBE_STEP);
        let answer = runner.splits_of(&Plan::Size(size))?;
        if !is_whole(&answer) {
            return Ok(Some((size, answer.map_or(1, |splits| splits.len() as u64))));
        }
    }
    Ok(None)
}
