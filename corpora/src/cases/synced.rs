//! What the generators of SequenceFiles and Avro containers share.

use crate::cases::records::BUFFER_SIZES;
use crate::{Input, Random};
use splitcheck_oracles::{Plan, Record};

/// How far into a sync a buffer's edge is put. It is inside the marker whether a search starts
/// at the cut or four bytes on.
const INSIDE_SYNC: usize = 10;

/// `records` in runs of one to three.
pub fn runs(random: &mut Random, records: &[Record]) -> Vec<Vec<Record>> {
    crate::cases::records::pieces(random, records, 1..=3).into_iter().map(Vec::from).collect()
}

/// A marker that starts as `aab` does, with the byte of a SequenceFile's escape for `a`. A
/// matcher that starts afresh after a mismatch runs past it.
pub fn stuttering_marker(random: &mut Random) -> [u8; 16] {
    let mut marker = random.array();
    marker[..3].copy_from_slice(b"\xff\xff\x01");
    marker
}

/// Payloads that come as near as they can to `sync` without holding its marker.
pub fn near_misses(sync: &[u8]) -> Vec<Vec<u8>> {
    let spoiled = |from_end: usize| {
        let mut bytes = sync.to_vec();
        bytes[sync.len() - from_end] ^= 0x10;
        bytes
    };
    vec![spoiled(1), spoiled(16), sync[..sync.len() - 8].into(), spoiled(8), vec![0xff; 5], sync[..1].into()]
}

/// An input with a sync of `sync_bytes` across each common buffer's edge, counted from the file's
/// start, and plans that do the same for buffers that start at a range. `build` makes an input in
/// which a sync follows each run, and `record` a record with this payload.
pub fn across_buffer_edges(
    sync_bytes: usize,
    record: impl Fn(&[u8]) -> Record,
    build: impl Fn(&[Vec<Record>]) -> Input,
) -> Input {
    let mut runs = Vec::new();
    for edge in BUFFER_SIZES {
        let (end, mut padding) = (edge - INSIDE_SYNC + sync_bytes, 0);
        runs.push(Vec::new());
        // Lengths take more bytes as the padding grows, so the first guess may overshoot.
        for _ in 0..3 {
            *runs.last_mut().expect("one was pushed") = vec![record(b"first"), record(&vec![b'7'; padding])];
            padding = padding + end - build(&runs).bytes() as usize;
        }
    }
    runs.push(vec![record(b"last")]);
    let input = build(&runs);
    let before_edges = BUFFER_SIZES.map(|edge| edge - 100);
    let buffers_back = BUFFER_SIZES[..3].iter().map(|size| BUFFER_SIZES[3] - size + 1);
    let length = input.bytes();
    input.with_plans(before_edges.into_iter().chain(buffers_back).map(|cut| Plan::Bounds(vec![0, cut as u64, length])))
}
