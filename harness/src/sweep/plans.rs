//! Which plans each sweep is made of.

use super::effort::Effort;
use crate::budgets::{DEAR_PASS_READS, MAX_EVERY_HANDOVER, MAX_JOB_PIECES, PIECES_PER_READ};
use crate::judge::{Decoded, FairCuts};
use crate::subject::{SizeUnit, Subject};
use splitcheck_oracles::{Landmark, Plan, Range};
use std::collections::{BTreeSet, HashSet};

pub(crate) fn every_cut(length: u64) -> impl Iterator<Item = Plan> {
    (1..length).map(move |cut| Plan::Bounds(vec![0, cut, length]))
}

/// Every plan of one or two cuts, which between them read every range. If all are right, each
/// `[a,b)` returns records `f(a)..f(b)` for one non-decreasing `f`, and so is every other plan.
pub(crate) fn every_range(length: u64) -> Vec<Plan> {
    let pairs = (1..length).flat_map(|first| (first + 1..length).map(move |second| vec![0, first, second, length]));
    every_cut(length).chain(pairs.map(Plan::Bounds)).collect()
}

pub(crate) fn every_range_reads(length: u64) -> u64 {
    length.saturating_mul(length + 1) / 2
}

pub(crate) fn every_size(subject: &Subject, length: u64) -> Vec<Plan> {
    let sizes = (1..=length.max(1)).filter(|size| distinct_size(subject, length, *size) == *size);
    sizes.map(Plan::Size).collect()
}

/// Where the setting is a count, many sizes give the same one. This is the size that its splits really have.
pub(crate) fn distinct_size(subject: &Subject, length: u64, size: u64) -> u64 {
    match subject.declaration.size_unit {
        Some(SizeUnit::Count) if length > 0 => length.div_ceil(length.div_ceil(size)),
        _ => size,
    }
}

pub(crate) fn is_affordable_job(subject: &Subject, length: u64, size: u64) -> bool {
    !subject.runs_whole_jobs() || length.div_ceil(size) <= MAX_JOB_PIECES
}

/// A cut worth trying, and the start of a range that ends there and holds no landmark.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub cut: u64,
    pub clear_from: u64,
    /// The index of the landmark that it is near, if any.
    pub landmark: Option<usize>,
}

/// The cuts near the edges of the subject's own records, and then those near the format's landmarks.
pub(crate) fn spots<'a>(decoded: &'a Decoded) -> impl Iterator<Item = Spot> + 'a {
    let near_edges = (!decoded.edges.is_empty()).then(|| spots_near(decoded, &decoded.edges)).into_iter().flatten();
    let numbered_on = |spot: Spot| Spot { landmark: spot.landmark.map(|index| index + decoded.edges.len()), ..spot };
    let mut seen = HashSet::new();
    (near_edges.chain(spots_near(decoded, &decoded.landmarks).map(numbered_on)))
        .filter(move |spot| (1..decoded.whole().end).contains(&spot.cut) && seen.insert(spot.cut))
}

/// Likeliest first: on the edges of one landmark of each shape, then round those, then round the
/// rest, spread over the file.
fn spots_near<'a>(decoded: &Decoded, landmarks: &'a [Landmark]) -> impl Iterator<Item = Spot> + use<'a> {
    let (length, family) = (decoded.whole().end, decoded.input.family());
    let gap_before = move |index: usize| {
        let start = index.checked_sub(1).map_or(0, |previous| landmarks[previous].bytes.end);
        Range::new(start, landmarks.get(index).map_or(length, |landmark| landmark.bytes.start).max(start))
    };
    let shape = |index: usize| {
        let (Landmark { kind, bytes, bit }, size) =
            (landmarks[index], |gap: Range| [1, 2, 64].partition_point(|edge| *edge <= gap.len()));
        (kind, bytes.len(), bit, size(gap_before(index)), size(gap_before(index + 1)), index == 0)
    };
    let mut order: Vec<_> = (0..landmarks.len()).collect();
    // Landmarks amid the data come first: those of the kind that readers search for, past the file's header.
    order.sort_by_cached_key(|index| {
        (landmarks[*index].kind != family, gap_before(*index).len() < 2, (*index as u32).reverse_bits())
    });
    let mut shapes = HashSet::new();
    let (models, rest): (Vec<_>, Vec<_>) = order.into_iter().partition(|index| shapes.insert(shape(*index)));
    let near = move |index: usize, edges_only: bool| {
        let (bytes, before, after) = (landmarks[index].bytes, gap_before(index), gap_before(index + 1));
        let mut cuts = vec![bytes.end, bytes.start, bytes.start + 1, before.start.midpoint(before.end)];
        if !edges_only {
            cuts.extend((bytes.start.saturating_sub(1)..=bytes.end + 1).take(32));
            cuts.extend([bytes.end.saturating_sub(1), bytes.end + 1, after.start.midpoint(after.end)]);
        }
        cuts.into_iter().map(move |cut| Spot {
            cut,
            clear_from: if cut > bytes.end { after.start } else { before.start },
            landmark: Some(index),
        })
    };
    let plain = [length / 2, 1, length.saturating_sub(1), length / 3].map(|cut| Spot {
        cut,
        clear_from: cut / 2,
        landmark: None,
    });
    (models.clone().into_iter().flat_map(move |index| near(index, true)))
        .chain(plain)
        .chain(models.into_iter().chain(rest).flat_map(move |index| near(index, false)))
}

/// For each spot: the long ranges on both sides of it, the one-byte ranges beside it, and the range
/// that ends there without holding a landmark.
pub(crate) fn round(decoded: &Decoded, fair: FairCuts, spots: &[Spot]) -> Vec<Plan> {
    let mut cuts = BTreeSet::new();
    for &Spot { cut, clear_from, .. } in spots {
        let clear_from = clear_from.max(fair.window(decoded, cut).start + 1);
        cuts.extend([vec![cut], vec![cut - 1, cut], vec![cut, cut + 1], vec![clear_from, cut]]);
    }
    with_singles(decoded, fair, cuts.iter().filter_map(|cuts| fair.plan(decoded, cuts)).collect())
}

/// Adds each cut of a pair alone: a pair is only to blame if neither cut fails by itself.
pub(crate) fn with_singles(decoded: &Decoded, fair: FairCuts, mut plans: Vec<Plan>) -> Vec<Plan> {
    let pairs = plans.iter().map(Plan::cuts).filter(|cuts| cuts.len() == 2);
    let singles: BTreeSet<_> = pairs.flatten().copied().collect();
    plans.extend(singles.into_iter().filter_map(|cut| fair.plan(decoded, &[cut])));
    plans.sort();
    plans.dedup();
    plans
}

/// The split sizes that `effort` affords, and whether that is all of them.
pub(crate) fn affordable_sizes(
    subject: &Subject,
    decoded: &Decoded,
    effort: Effort,
    fair: FairCuts,
) -> (Vec<Plan>, bool) {
    let length = decoded.whole().end.max(1);
    let cost = |size: u64| match length.div_ceil(size) {
        pieces if subject.runs_whole_jobs() => effort.pass + 1 + pieces / PIECES_PER_READ,
        splits => effort.pass + splits,
    };
    if length <= effort.reads
        && is_affordable_job(subject, length, 1)
        && (1..=length).map(cost).sum::<u64>() <= effort.reads
    {
        return (every_size(subject, length), true);
    }
    // A size puts its first cut at that offset. Small sizes make many cuts.
    let mut small = (1..8).chain((1..40).map(|power| 5 << power)).filter(|size| cost(*size) <= effort.reads / 3);
    let at_landmarks = spots(decoded).map(|spot| spot.cut).take(effort.reads as usize);
    let mixed = at_landmarks
        .enumerate()
        .flat_map(|(index, cut)| [Some(cut), (index % 2 == 0).then(|| small.next()).flatten()])
        .flatten();
    let least = subject.declaration.min_split_size.filter(|least| *least < length).unwrap_or(1);
    let first = length.div_ceil(if effort.pass > DEAR_PASS_READS { 8 } else { 2 }).max(least);
    let (mut sizes, mut spent) = (BTreeSet::from([first]), cost(first));
    let wanted = mixed.map(|size| distinct_size(subject, length, size)).filter(|size| (least..length).contains(size));
    for size in wanted.filter(|size| is_affordable_job(subject, length, *size)) {
        if spent + cost(size) <= effort.reads && sizes.insert(size) {
            spent += cost(size);
        }
    }
    let in_units: BTreeSet<_> = sizes.into_iter().map(|size| size.div_ceil(fair.unit)).collect();
    (in_units.into_iter().map(Plan::Size).collect(), false)
}

/// Requests for the tail after every number of records, at the positions that `effort` affords:
/// first those round the reader's own place, where a request is only just granted or declined.
/// A small input gets every position ahead of the reader, and behind it those of a bisection.
pub(crate) fn handovers(subject: &Subject, decoded: &Decoded, effort: Effort) -> Vec<Plan> {
    let (records, length) = (decoded.digest.count, decoded.whole().end);
    let starts: Vec<_> = [0].into_iter().chain(decoded.landmarks.iter().map(|landmark| landmark.bytes.end)).collect();
    let start_of = |record: u64| starts.get(record as usize).copied().unwrap_or(length);
    let stride = (records * length).div_ceil(effort.reads.max(1)).max(1);
    let is_small = records * length <= MAX_EVERY_HANDOVER && subject.pace().budget().is_quick;
    let positions = |after: u64| {
        let close = [after.saturating_sub(1), after]
            .map(start_of)
            .into_iter()
            .flat_map(|start| start.saturating_sub(1)..=start + 1);
        let place = start_of(after.saturating_sub(1));
        let behind = (0..=10).map(|depth| ((place << depth) / length.max(1) * length).div_ceil(1 << depth));
        let spread: Vec<_> = match is_small {
            true => behind.chain(place..=length).collect(),
            false => (after % stride..length).step_by(stride as usize).collect(),
        };
        let all = close.chain(spread).filter(|at| length > 0 && *at <= length);
        all.collect::<BTreeSet<_>>().into_iter().map(move |at| Plan::Handover { after, at })
    };
    (0..=records).flat_map(positions).collect()
}
