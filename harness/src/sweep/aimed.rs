//! Plans aimed at the sizes that a subject declares: its buffers, its batches and its default split size.

use super::plans;
use crate::budgets::LANDMARKS_PER_BUFFER;
use crate::judge::{Decoded, FairCuts};
use crate::subject::{Cuts, Subject};
use splitcheck_oracles::Plan;

pub(super) fn plans(subject: &Subject, decoded: &Decoded, fair: FairCuts) -> Vec<Plan> {
    let (declaration, length) = (&subject.declaration, decoded.whole().end);
    let marks: Vec<_> = decoded.landmarks.iter().filter(|landmark| landmark.kind == decoded.input.family()).collect();
    // A range from one of these cuts has a buffer's edge at a landmark's start, inside it, or at its end.
    let across_edges = declaration.buffer_sizes.iter().flat_map(|size| {
        let beyond = marks.iter().filter(move |landmark| landmark.bytes.start > *size).take(LANDMARKS_PER_BUFFER);
        beyond.flat_map(move |landmark| {
            [landmark.bytes.start, landmark.bytes.start + 1, landmark.bytes.end].map(|edge| edge - size)
        })
    });
    // By any rule of ownership, one of these cuts gives the first range exactly a batch, and another one record more.
    let batches = declaration.batch_sizes.iter().filter(|_| !decoded.is_thinned());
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
    cuts.filter_map(as_plan).chain(declaration.default_split_size.and_then(as_size)).collect()
}
