//! Damaged files, snapshots and adapter replies must never panic or fail the reference.
#![cfg(unix)]

mod properties;

use properties::{PROPERTIES, Property};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use std::path::Path;

const ENGINES: &str = env!("CARGO_MANIFEST_DIR");

fn holds_after_small_edits(property: &Property, cases: u32) {
    let samples = (property.samples)(ENGINES.as_ref());
    let byte = prop_oneof![any::<u8>(), select(&b"\0\x01\x7f\xff\r\n\"019"[..])];
    let edits = vec((any::<Index>(), 0..3usize, vec(byte, 0..4)), 1..3);
    let seeded = ProptestConfig { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() };
    proptest!(seeded, |(which: Index, edits in edits)| {
        let mut bytes = which.get(&samples).clone();
        for (at, removal, inserted) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + [0, 1, inserted.len()][removal]), inserted);
        }
        (property.check)(&bytes);
    });
}

#[test]
fn edited_files() {
    holds_after_small_edits(&PROPERTIES[0], 6000);
}

#[test]
fn edited_snapshots() {
    holds_after_small_edits(&PROPERTIES[1], 5000);
}

#[test]
fn edited_replies() {
    holds_after_small_edits(&PROPERTIES[2], 100);
}

/// Each file in `found` is named after the property that it once broke, and what was wrong.
#[test]
fn what_the_fuzzer_found() {
    for entry in std::fs::read_dir(Path::new(ENGINES).join("tests/damaged/found")).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        println!("{name}");
        let property = PROPERTIES.iter().find(|property| name.starts_with(property.name)).unwrap();
        (property.check)(&std::fs::read(entry.path()).unwrap());
    }
}
