//! Faults that need a real buffer, batch or range are found by cases of the default run, which is never told the size.

use super::subjects::ranges;
use crate::support::folder::{Folder, check, lines};

#[test]
fn a_buffers_edge_is_met_at_any_size_to_a_mebibyte_and_at_round_ones_above() {
    for (reader, case, anomaly) in [
        ("tears-characters@4096", "small", "altered"),
        ("tears-characters@777777", "large", "altered"),
        ("splits-crlf@30011", "small", "invented"),
        ("splits-crlf@8388608", "round", "invented"),
    ] {
        check(&ranges(reader), &format!("--corpus text/{case}-buffers")).finds(anomaly);
    }
}

#[test]
fn long_records_and_long_ranges_are_read() {
    check(&ranges("reads-one-buffer-on@262144"), "--corpus text/round-records").finds("altered");
    check(&ranges("overruns-long-ranges@4194304"), "--corpus text/round-ranges").finds("duplicated");
    check(&ranges("drops-a-tail-at-the-edge@65536"), "--corpus text/round-files").finds("lost");
    check(&ranges("narrows-its-length"), "--corpus text/long-ranges").finds("lost");
}

#[test]
fn a_full_batch_is_followed_by_one_more_record() {
    for batch in [1000, 65_536] {
        check(&ranges(&format!("skips-after-batch@{batch}")), "--corpus text/round-batches").finds("lost");
    }
}

#[test]
fn some_ranges_of_a_large_file_are_long() {
    let folder = Folder::with("large.txt", lines(90_000, 100));
    folder.check(&ranges("overruns-long-ranges@524288"), "--file large.txt").exits(1);
}

/// Its fault is counted from the file's start, so every cut gives what its unsplit read gives.
#[test]
fn a_reader_that_is_equally_wrong_at_every_cut_is_held_to_a_shorter_layout() {
    let ran = check(&ranges("skips-at-offset@65536"), "--corpus text/small-buffers");
    ran.finds("lost");
    assert!(ran.says("repeats its lines only a few times"), "{}", ran.said);
}

#[test]
fn output_that_depends_on_the_layout_by_right_is_not_held_to_another() {
    for reader in ["prefixes-offsets", "keeps-odd-offsets", "amplifies@2"] {
        check(&ranges(reader), "--corpus text/small-buffers --corpus text/bom").exits(0);
    }
}

#[test]
fn a_large_witness_is_stored_in_a_few_lines_and_replays() {
    let (folder, subject) = (Folder::new(), ranges("splits-crlf@1048576"));
    let ran = folder.check(&subject, "--corpus text/round-buffers --snapshots kept");
    assert!(ran.finds("invented")["input_bytes"].as_u64() > Some(1 << 20));
    let kept = Vec::from_iter(std::fs::read_dir(folder.path("kept")).unwrap().map(|entry| entry.unwrap().path()));
    assert!(!kept.is_empty());
    for snapshot in kept {
        assert!(snapshot.metadata().unwrap().len() < 8192);
        folder.run(&["replay", snapshot.to_str().unwrap(), &subject], "").exits(1);
    }
}

/// It would need gigabytes for a long range, and what it takes through a mapping cannot be counted.
#[test]
fn a_reader_that_loads_its_range_through_a_mapping_is_given_no_long_one() {
    let library = concat!(env!("CARGO_MANIFEST_DIR"), "/../engines/python");
    let adapter = format!(
        "import mmap, sys; sys.path.insert(0, {library:?}); import splitcheck
def read(path, start, end):
    with open(path) as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        line_start = lambda at: at and (data.find(b'\\n', at - 1, at + 999) + 1 or at)
        return data[line_start(start) : line_start(end)].splitlines()
splitcheck.serve(read)"
    );
    let ran = Folder::with("mapped.py", adapter).check("adapter:python3 mapped.py", "--corpus text/long-ranges");
    assert!(ran.findings().is_empty() && ran.says("Ranges of over 2 GiB were not checked"), "{}", ran.said);
}

#[test]
fn a_last_line_with_no_terminator_is_held_to_one_that_has_it() {
    check(&ranges("trims-its-last-line"), "--corpus text/crossed").finds("altered");
}
