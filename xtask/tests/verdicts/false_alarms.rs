//! Sound readers that are slow, prolific or particular about their ranges.

use super::subjects::{config, jobs, ranges, splits};
use crate::support::folder::{Folder, check, lines};

/// At one byte a split, this job would plan for four times the time limit.
#[test]
fn a_job_is_not_given_more_splits_than_it_has_time_for() {
    let ran = check(&jobs("sound reports-pieces plans-slowly"), "--corpus text/large-file --timeout 1s");
    ran.exits(0).counts(&[("checked", 1)]);
}

#[test]
fn a_reader_may_return_many_records_for_each_line() {
    let folder = Folder::with("large.txt", lines(30_000, 100));
    folder.check(&ranges("amplifies@100"), "--file large.txt --split-size 1M").exits(0).counts(&[("checked", 1)]);
}

#[test]
fn a_reader_is_not_blamed_for_a_range_that_its_splitter_cannot_make() {
    let cases = "--corpus text/lf --corpus text/crlf --corpus text/many-records --corpus text/large-file";
    let ran = check(&splits("throws-on-short-ranges@4096 minimum=4096"), cases).exits(0);
    assert!(ran.inputs("checked") > 0, "{}", ran.said);
}

#[test]
fn a_minimum_can_be_declared_for_a_reader_that_cannot_say_it() {
    let (subject, folder) = (ranges("throws-on-short-ranges@4096"), Folder::with("large.txt", lines(200, 100)));
    folder.check(&subject, "--file large.txt").finds("error");
    folder.check(&subject, "--file large.txt --declare min-split-size=4096").exits(0).counts(&[("checked", 1)]);
    folder.write("splitcheck.toml", config(&subject, "[subjects.mine.declare]\nmin-split-size = 4096"));
    folder.check("mine", "--file large.txt").exits(0).counts(&[("checked", 1)]);
}

#[test]
fn a_declared_minimum_hides_no_fault_that_real_splits_reach() {
    let folder = Folder::with("large.txt", lines(200, 100));
    folder.check(&ranges("duplicates"), "--file large.txt --declare min-split-size=4096").finds("duplicated");
}
