//! Only fair cuts: a reader is not blamed for a range that its own splitter would never make.

use super::minimum::on_larger_files;
use super::{Runner, Trial};
use crate::{Error, Failure, Split};

/// Up to this length the splitter is simply asked for splits of one byte.
const SMALL: u64 = 2048;

/// Where a subject can be cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cuts {
    /// Every range is fair.
    Anywhere,
    /// It is judged on the splits that it makes.
    Own,
    /// Its splitter leaves each file whole.
    Never,
}

pub(super) fn of(trial: &Trial) -> Result<Cuts, Error> {
    let (subject, input) = (trial.subject(), trial.input());
    let length = input.bytes();
    if subject.whole_jobs {
        return Ok(Cuts::Own);
    } else if length <= 1 {
        return Ok(Cuts::Never);
    } else if subject.splitter.is_none() {
        return Ok(if input.files.len() == 1 { Cuts::Anywhere } else { Cuts::Own });
    } else if input.files.len() > 1 {
        let finest = trial.runner.splits(&[1 + length / SMALL])?.pop();
        return Ok(if matches!(finest, Some(Ok(splits)) if splits.len() <= input.files.len()) {
            Cuts::Never
        } else {
            Cuts::Own
        });
    }
    let near_landmarks = trial
        .survey
        .landmarks
        .iter()
        .flat_map(|landmark| landmark.bytes.start..=landmark.bytes.end.min(landmark.bytes.start + 2));
    let cuts = if length <= SMALL {
        at_size_one(&trial.runner)?
    } else {
        at_consecutive_sizes(&trial.runner, near_landmarks)?
    };
    if cuts != Cuts::Never {
        return Ok(cuts);
    } else if length > SMALL && first_to_cut(&trial.runner)?.is_some() {
        return Ok(Cuts::Own);
    }
    Ok(on_larger_files(trial)?.cuts)
}

/// The bounds of `splits`, if they are plain ranges that follow each other from 0 to `length`.
pub(super) fn plain_bounds(splits: &[Split], length: u64) -> Option<Vec<u64>> {
    let mut bounds = vec![0];
    for split in splits {
        match (&split.extents[..], &split.token) {
            ([extent], None) if bounds.last() == Some(&extent.range.start) && !extent.range.is_empty() => {
                bounds.push(extent.range.end)
            }
            _ => return None,
        }
    }
    (bounds.last() == Some(&length)).then_some(bounds)
}

fn is_whole(answer: &Result<Vec<Split>, Failure>) -> bool {
    answer.as_ref().is_ok_and(|splits| splits.len() <= 1)
}

fn at_size_one(runner: &Runner) -> Result<Cuts, Error> {
    let length = runner.unsplit_size();
    Ok(match runner.splits(&[1])?.pop() {
        Some(answer) if is_whole(&answer) => Cuts::Never,
        Some(Ok(splits)) if splits.len() as u64 == length && plain_bounds(&splits, length).is_some() => Cuts::Anywhere,
        _ => Cuts::Own,
    })
}

/// A size that cuts the input, and how many splits it makes. A size may count something other than
/// bytes, such as lines, so they fall by steps, and the first to cut makes few splits.
fn first_to_cut(runner: &Runner) -> Result<Option<(u64, u64)>, Error> {
    let mut size = runner.unsplit_size();
    while size > 1 {
        size = size.div_ceil(256);
        match runner.splits(&[size])?.pop() {
            Some(Ok(splits)) if splits.len() <= 1 => {}
            answer => return Ok(Some((size, answer.and_then(Result::ok).map_or(1, |splits| splits.len() as u64)))),
        }
    }
    Ok(None)
}

impl Trial<'_> {
    /// About how many bytes one unit of split size stands for.
    pub fn size_unit(&self) -> Result<u64, Error> {
        let (runner, length) = (&self.runner, self.runner.unsplit_size());
        let counts_bytes = || Ok::<_, Error>(!runner.splits(&[length.div_ceil(3)])?.iter().all(is_whole));
        if self.cuts()? != Cuts::Own || self.subject().whole_jobs || self.input().files.len() > 1 || counts_bytes()? {
            return Ok(1);
        }
        Ok(first_to_cut(runner)?.map_or(1, |(size, splits)| (length / splits / size).max(1)))
    }
}

/// Whether the first cut follows the size, byte by byte. Sizes that would cut at a landmark are
/// asked too, since a splitter may steer round those alone.
pub(super) fn at_consecutive_sizes(runner: &Runner, near_landmarks: impl Iterator<Item = u64>) -> Result<Cuts, Error> {
    let length = runner.unsplit_size();
    let (third, two_thirds) = (length / 3, length / 3 * 2);
    let mut sizes: Vec<_> = (third..third + 4).chain(two_thirds..two_thirds + 4).collect();
    sizes.extend(near_landmarks.filter(|cut| (third..length / 5 * 4).contains(cut)).take(32));
    let answers = runner.splits(&sizes)?;
    let first_cut = |answer: &Result<Vec<Split>, Failure>| plain_bounds(answer.as_ref().ok()?, length)?.get(1).copied();
    Ok(if answers.iter().map(first_cut).eq(sizes.iter().copied().map(Some)) {
        Cuts::Anywhere
    } else if answers.iter().all(is_whole) {
        Cuts::Never
    } else {
        Cuts::Own
    })
}
