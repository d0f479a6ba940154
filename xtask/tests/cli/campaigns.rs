//! Shards, budgets, workers and interrupts.

use super::Folder;

const RUN: &str = "check known-bug:MAPREDUCE-5862 known-bug:HADOOP-18400 reference --corpus text --corpus bzip2/tiny-blocks --corpus delimited/multi-byte --seeds 0..2";

#[test]
fn four_shards_equal_one_run_at_any_number_of_workers() {
    let folder = Folder::new();
    folder.run(&format!("{RUN} --jobs 1 --report one.json")).is(1, &[]);
    folder.run(&format!("{RUN} --jobs 2 --report two.json")).is(1, &[]);
    assert_eq!(folder.read("one.json"), folder.read("two.json"));
    (1..=4).for_each(|shard| assert!(folder.run(&format!("{RUN} --shard {shard}/4 --report {shard}.json")).code < 2));
    folder.run("merge 3.json 1.json 4.json 2.json --report merged.json").is(1, &[]);
    assert_eq!(folder.read("merged.json"), folder.read("one.json"));

    folder.run("merge 1.json 2.json 4.json").is(2, &["shard 3/4 is missing"]);
    folder.run("merge 1.json 2.json 2.json 3.json 4.json").is(2, &["both shard 2/4"]);
    folder.run("merge 1.json one.json").is(2, &["one.json is a whole run"]);
    folder.run("check --corpus text/lf --shard 4/4 --report 4.json").is(0, &[]);
    folder.run("merge 1.json 2.json 3.json 4.json").is(2, &["different runs"]);
    folder.run("merge one.json --report again.json --report r.html").is(1, &[]);
    assert_eq!(folder.read("again.json"), folder.read("one.json"));
}

#[test]
fn a_budget_ends_a_hunt_and_says_how_far_it_got() {
    Folder::new()
        .run("check --corpus text/lf --seeds 0..1000000000000 --budget 200ms")
        .is(0, &["ran out after", "text/lf@"]);
}

#[cfg(unix)]
#[test]
fn an_interrupt_reports_what_was_checked_and_leaves_nothing() {
    use std::process::{Command, Stdio};
    let folder = Folder::new();
    std::fs::create_dir(folder.path("tmp")).unwrap();
    let line = format!("check '{}' --corpus text/lf --seeds 0..1000000", *super::READER);
    let child = folder.command(&line).env("TMPDIR", folder.path("tmp")).stdout(Stdio::piped()).spawn().unwrap();
    let staged = || std::fs::read_dir(folder.path("tmp")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut seen = std::collections::BTreeSet::new();
    while seen.len() < 40 {
        seen.extend(staged());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.code() == Some(2) && said.to_lowercase().contains("interrupted") && said.contains("text"),
        "{said}"
    );
    assert_eq!(staged().count(), 0);
}
