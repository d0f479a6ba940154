//! What was not checked is counted, and never passes.

use super::subjects::{declaring, ranges, splits};
use crate::support::folder::{Folder, check, lines};
use serde_json::json;

#[test]
fn a_sound_reader_passes_with_every_input_checked() {
    check(&ranges("sound"), "--corpus text/lf --corpus text/crlf").exits(0).counts(&[("checked", 4)]);
}

#[test]
fn a_reader_that_throws_on_nearly_everything_does_not_pass() {
    check(&ranges("throws-over@1"), "").does_not_pass("error");
}

#[test]
fn a_reader_that_is_silent_on_nearly_everything_is_inconclusive() {
    let ran = check(&ranges("silent-over@2"), "").proves_nothing();
    assert!(ran.inputs("no-records") > ran.inputs("checked"), "{}", ran.said);
}

#[test]
fn one_checked_file_does_not_speak_for_another() {
    let folder = Folder::with("small.txt", lines(3, 4));
    folder.write("larger.txt", lines(10, 4));
    let both = "--file small.txt --file larger.txt";
    folder.check(&ranges("throws-over@20"), "--file small.txt").exits(0);
    folder.check(&ranges("throws-over@20"), both).does_not_pass("error");
    folder.check(&ranges("silent-over@20"), both).proves_nothing().counts(&[("checked", 1), ("no-records", 1)]);
}

#[test]
fn an_empty_file_proves_nothing() {
    let ran = Folder::with("empty.txt", "").check(&ranges("duplicates"), "--file empty.txt");
    ran.proves_nothing().counts(&[("empty", 1)]);
}

#[test]
fn the_pace_does_not_hide_a_fault_behind_a_large_minimum() {
    for pace in ["adapter", "engine"] {
        let subject = declaring(json!({"reads": "splits", "pace": pace}), "duplicates minimum=1048576");
        check(&subject, "--corpus text/lf").finds("duplicated");
    }
}

#[test]
fn a_splitter_that_never_cuts_passes_only_if_it_says_so() {
    let never_cuts = format!("sound minimum={}", u64::MAX);
    check(&splits(&never_cuts), "--corpus text/lf").proves_nothing().counts(&[("never-cut", 2)]);
    for subject in
        [splits("sound says-unsplittable"), declaring(json!({"reads": "splits", "cuts": "never"}), &never_cuts)]
    {
        let ran = check(&subject, "--corpus text/lf").exits(0).counts(&[("unsplittable", 2)]);
        assert_eq!(ran.verdicts(), ["unsplittable"].into());
        assert!(ran.says("nothing was cut") || ran.says("Nothing was cut"), "{}", ran.said);
    }
}

#[test]
fn state_that_tasks_would_not_share_is_found_with_any_number_of_workers() {
    for workers in [1, 2] {
        check(&ranges("shares-its-header"), &format!("--corpus csv --jobs {workers}")).finds("unstable");
    }
}

#[test]
fn shared_state_is_found_on_larger_inputs_in_every_run() {
    let folder = Folder::with("rows.csv", lines(200, 100));
    for _ in 0..3 {
        folder.check(&ranges("shares-its-header"), "--file rows.csv --jobs 2").finds("unstable");
    }
}

#[test]
fn a_declared_case_is_read_beside_a_declared_corpus() {
    let ran = check(&declaring(json!({"corpora": ["text/mixed", "fixed"]}), "sound"), "").exits(0);
    assert_eq!(ran.column("corpus"), ["fixed", "text"].into());
    assert!(ran.column("case").contains("text/mixed@0") && !ran.column("case").contains("text/lf@0"), "{}", ran.said);
}

#[test]
fn inputs_that_a_slow_subject_is_spared_are_counted() {
    let ran = check(&declaring(json!({"pace": "engine"}), "sound"), "--corpus text/short-strings --verbose").exits(0);
    let spared = ran.inputs("not-sampled");
    let all: u64 = ran.rows()[0]["outcomes"].as_object().into_iter().flatten().flat_map(|(_, n)| n.as_u64()).sum();
    // The strings of 1 to 5 bytes over 3 letters.
    assert_eq!(all, 3 + 9 + 27 + 81 + 243, "{}", ran.said);
    assert!(spared > 0 && ran.says(&format!("{spared} inputs not sampled")), "{}", ran.said);
}
