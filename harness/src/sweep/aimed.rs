//! Plans aimed at the sizes that a subject declares: its buffers, its batches and its default split size.
//! A buffer that it is seen to fill counts as declared.

use super::{Origin, plans};
use crate::budgets::{LANDMARKS_PER_BUFFER, MAX_AIMED_MULTIPLE, USUAL_BUFFERS};
use crate::judge::{FairCuts, Judge};
use crate::subject::Cuts;
use splitcheck_oracles::{Landmark, LandmarkKind, Plan};

pub(super) fn plans(judge: &Judge, fair: FairCuts, origin: Origin) -> Vec<Plan> {
    let (subject, decoded, is_aimed) = (judge.subject(), judge.decoded(), judge.input().is_aimed());
    let (declaration, length) = (&subject.declaration, decoded.whole().end);
    let is_worth = |size: &u64, of: u64| !is_aimed || of / size < MAX_AIMED_MULTIPLE;
    // The other generated inputs are too small for any buffer that those do not cover.
    let seen = judge.runner.seen_buffer().filter(|_| is_aimed || origin == Origin::User);
    let buffers = declaration.buffer_sizes.iter().chain(&seen).filter(|size| is_worth(size, length));
    let marks: Vec<_> = decoded.landmarks.iter().filter(|landmark| landmark.kind == decoded.input.family()).collect();
    // A range from one of these cuts has a buffer's edge at a landmark's start, inside it, or at its end.
    let across_edges = buffers.flat_map(|size| {
        let beyond = marks.iter().filter(move |landmark| landmark.bytes.start > *size).take(LANDMARKS_PER_BUFFER);
        beyond.flat_map(move |landmark| {
            [landmark.bytes.start, landmark.bytes.start + 1, landmark.bytes.end].map(|edge| edge - size)
        })
    });
    // The search for a range's first record may have a buffer of its own, which only a long record lets it fill.
    let across_search_edges = USUAL_BUFFERS.iter().filter(|_| fair.cuts == Cuts::Anywhere).filter_map(|size| {
        let starts = [0].into_iter().chain(marks.iter().map(|landmark| landmark.bytes.end));
        let is_far =
            |(start, landmark): &(u64, &&Landmark)| landmark.bytes.len() > 1 && landmark.bytes.start > start + size;
        starts.zip(&marks).find(is_far).map(|(_, landmark)| landmark.bytes.start + 1 - size)
    });
    let is_plain = judge.input().family() == LandmarkKind::Delimiter && !decoded.is_thinned();
    let searches = across_search_edges.filter(|_| is_plain).filter_map(|cut| fair.plan(decoded, &[cut]));
    // By any rule of ownership, one of these cuts gives the first range exactly a batch, and another one record more.
    let batches =
        declaration.batch_sizes.iter().filter(|size| !decoded.is_thinned() && is_worth(size, decoded.digest.count));
    let at_batches = batches.flat_map(|size| marks.iter().skip(*size as usize - 1).take(2));
    let cuts = across_edges.chain(at_batches.flat_map(|landmark| [landmark.bytes.start, landmark.bytes.end]));
    let as_size = |size: u64| {
        (size < length && fair.unit == 1 && plans::is_affordable_job(subject, length, size)).then_some(Plan::Size(size))
    };
    let as_plan = |cut: u64| match fair.cuts {
        // These need the whole file, since what matters is how far a range has come from its start.
        Cuts::Anywhere => (1..length).contains(&cut).then(|| Plan::Bounds(vec![0, cut, length])),
        Cuts::OwnSplits | Cuts::Never => as_size(cut),
    };
    cuts.filter_map(as_plan)
        .chain(searches)
        .chain(declaration.default_split_size.filter(|size| is_worth(size, length)).and_then(as_size))
        .collect()
}
