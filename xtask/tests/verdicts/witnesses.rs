//! A finding is true as printed, and shrinking does not lose the fault that was first seen.

use super::subjects::ranges;
use crate::support::folder::{Folder, check, lines};
use crate::support::ran::{Ran, size_first_seen};

/// Runs each split size that a finding names for the user's file, and asserts that it shows the finding's anomaly.
#[track_caller]
pub fn assert_named_sizes_fail(ran: &Ran, at_size: impl Fn(&str) -> Ran) {
    for finding in ran.findings() {
        // Where no size makes the witness's cuts, the report names the largest that failed.
        let largest_failed = || Some(finding["map"]["sizes_failed"].as_array()?.last()?[1].as_u64()? - 1);
        if let Some(size) = size_first_seen(finding).or_else(largest_failed) {
            at_size(&format!("--split-size {size}")).finds(finding["anomaly"].as_str().unwrap());
        }
    }
}

/// A long range runs one record too far. So does a window, which is then no truth to judge its parts by.
#[test]
fn a_fault_of_long_ranges_has_a_witness_that_shows_it() {
    let subject = ranges("overruns-long-ranges@262144");
    let ran = check(&subject, "--corpus text/large-file");
    ran.shows_what_it_names();
    ran.finds("duplicated");
    assert_named_sizes_fail(&ran, |size| check(&subject, &format!("--corpus text/large-file {size}")));
}

/// A cut just past a line's first byte loses that line only if the range before it has an odd length. So a cut that
/// fails in a window, which starts where it likes, may pass in the splits of a real job.
#[test]
fn a_split_size_is_named_only_if_it_fails_on_the_whole_file() {
    let subject = ranges("loses-at-odd-lengths");
    let folder = Folder::with("large.txt", format!("\n{}", lines(60, 20_002)));
    let ran = folder.check(&subject, "--file large.txt");
    ran.finds("lost");
    ran.shows_what_it_names();
    assert_named_sizes_fail(&ran, |size| folder.check(&subject, &format!("--file large.txt {size}")));
}

#[test]
fn a_snapshot_keeps_the_first_witness_and_replay_runs_both() {
    let folder = Folder::new();
    let ran = folder.check(&ranges("duplicates"), "--corpus text/lf");
    let finding = ran.finds("duplicated");
    let (snapshot, shrunk_bytes) = (finding["snapshot"].as_str().unwrap(), &finding["input_bytes"]);
    assert!(std::fs::read_to_string(folder.path(snapshot)).unwrap().contains("\n[first"), "{}", ran.said);

    for (reader, code, disagree) in [
        ("duplicates".into(), 1, false),
        ("sound".into(), 0, false),
        (format!("duplicates-over@{shrunk_bytes}"), 1, true),
        (format!("duplicates-up-to@{shrunk_bytes}"), 1, true),
    ] {
        let replayed = folder.run(&["replay", snapshot, &ranges(&reader)], "").exits(code);
        assert_eq!(replayed.says("first witness"), disagree, "{reader}\n{}", replayed.said);
    }
}
