//! Explaining a failure or a difference takes bounded memory, however many records the input holds.

use super::subjects::{jobs, ranges};
use crate::support::folder::{Folder, lines};
use crate::support::ran::Ran;
use std::fs::File;
use std::time::Duration;

const LIMIT_KB: u64 = 256_000;

/// Keeping a few hundred bytes for each of these records would take about 400 MB.
fn with_many_records() -> Folder {
    Folder::with("many.txt", lines(1_200_000, 8))
}

/// Runs a command, and asserts that splitcheck's own process stays under the limit.
#[track_caller]
fn within_the_limit(folder: &Folder, words: &[&str], flags: &str) -> Ran {
    let log = File::create(folder.path("log")).unwrap();
    let mut child = folder.command(words, flags).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        peak = peak_kb(child.id()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(5));
    }
    let ran = folder.ran(child.wait().unwrap().code().unwrap(), &std::fs::read(folder.path("log")).unwrap());
    assert!((1..LIMIT_KB).contains(&peak), "{peak} KB\n{}", ran.said);
    ran
}

/// The kernel keeps the highest mark, so nothing between two looks is missed. It is gone once the process has ended.
fn peak_kb(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

#[test]
fn a_comparison_of_readers_that_differ() {
    let folder = with_many_records();
    for (other, kind) in [("duplicates", "wrong"), ("amplifies@2", "content")] {
        let words = ["compare", &ranges("sound"), &ranges(other)];
        let ran = within_the_limit(&folder, &words, "--file many.txt --split-size 1M").exits(1);
        assert_eq!(ran.report["differences"][0]["kind"], kind, "{}", ran.said);
    }
}

#[test]
fn a_faulty_job() {
    let ran =
        within_the_limit(&with_many_records(), &["check", &jobs("duplicates")], "--file many.txt --split-size 1M");
    ran.finds("duplicated");
    ran.shows_what_it_names();
}

#[test]
fn the_file_that_first_showed_hadoop_13270() {
    let ran = within_the_limit(&Folder::new(), &["check", "known-bug:HADOOP-13270"], "--corpus bzip2/hadoop-13270");
    ran.finds("duplicated");
    ran.shows_what_it_names();
}
