//! Known failures and pins.

use super::{Folder, READER};

fn project() -> Folder {
    let folder = Folder::new();
    folder.write(
        "splitcheck.toml",
        format!("[subjects.mine]\nsubject = '{}'\ncorpus = ['text/lf', 'text/empty-records']\n", *READER),
    );
    folder
}

#[test]
fn a_users_week() {
    let folder = project();
    let accept = || folder.run("accept").is(0, &["accepted"]);
    folder.with_faults("inclusive-end", "check").is(1, &["duplicated", "splitcheck accept"]);
    assert_eq!(folder.snapshots(), ["splitcheck-snapshots/mine__duplicated-at-delimiter-end.snap.new"]);
    folder.with_faults("inclusive-end", "check").is(1, &[]);
    accept();
    folder.with_faults("inclusive-end", "check").is(0, &["known"]);
    folder.with_faults("inclusive-end", "check --corpus text/lf").is(0, &["known"]);
    folder.with_faults("inclusive-end", "check --seed 7").is(0, &["signature only"]);

    folder.with_faults("inclusive-end drops-short-ranges", "check").is(1, &["lost"]);
    folder.run("check").is(1, &["no longer occurs", "splitcheck accept"]);
    accept();
    folder.run("check").is(0, &["pass"]);
    assert_eq!(folder.snapshots(), ["splitcheck-snapshots/mine__duplicated-at-delimiter-end.snap"]);

    // The regression case catches it even where the sweep could not.
    folder.with_faults("inclusive-end", "check --corpus text/empty-file").is(1, &["was fixed, and is back"]);
    folder.with_faults("inclusive-end", "check").is(1, &["was fixed, and is back"]);
    folder.run("check").is(0, &[]);
    folder.run("accept").is(0, &["nothing is pending"]);
}

#[test]
fn an_accepted_bug_does_not_hide_another_of_its_signature() {
    let folder = project();
    folder.with_faults("empty-at-end", "check").is(1, &[]);
    folder.run("accept").is(0, &[]);
    folder.with_faults("empty-at-end", "check").is(0, &["known"]);
    folder.with_faults("empty-at-end inclusive-end", "check").is(1, &["text/lf@0"]);
}

#[test]
fn several_findings_of_one_subject_are_all_known_once_accepted() {
    let folder = Folder::new();
    let line =
        "check known-bug:MAPREDUCE-5862 known-bug:HADOOP-13192 --corpus text --corpus delimited --snapshots 'my snaps'";
    folder.run(line).is(1, &["splitcheck accept --snapshots 'my snaps'"]);
    folder.run("accept --snapshots 'my snaps'").is(0, &[]);
    folder.run(&format!("{line} --jobs 1")).is(0, &["known"]);
}

#[test]
fn a_pin_fails_on_any_change_of_output() {
    let folder = project();
    folder.run("check --pin").is(0, &["Pinned 2 cases"]);
    insta::assert_snapshot!(
        folder.read("splitcheck-snapshots/mine__pin-text-lf-0.snap").split_once("---\npin").unwrap().1
    );
    folder.run("check").is(0, &[]);
    folder
        .with_faults("upper-case", "check")
        .is(1, &["no longer returns what is pinned", "\"1M\"", "splitcheck accept"]);
    folder.run("accept").is(0, &[]);
    folder.with_faults("upper-case", "check").is(0, &[]);
}

#[test]
fn a_pin_fails_when_only_ownership_changes() {
    let folder = Folder::new();
    let named = |subject| {
        folder.write(
            "splitcheck.toml",
            format!("[subjects.mine]\nsubject = '{subject}'\ncorpus = 'text/lf'\nkeys = 'off'\n"),
        )
    };
    named("reference");
    folder.run("check --pin").is(0, &[]);
    named(&READER);
    folder.run("check").is(1, &["owns"]);
}

#[test]
fn a_reader_that_names_its_file_in_records_is_gated_by_their_number() {
    let folder = project();
    folder.with_faults("names-its-file", "check --pin").is(0, &["Pinned 2 cases"]);
    folder.with_faults("names-its-file", "check").is(0, &[]);
    folder.with_faults("names-its-file", "compare mine mine").is(0, &[]);
    folder.with_faults("names-its-file inclusive-end", "check").is(1, &["duplicated"]);
    folder.run("accept").is(0, &[]);
    folder.with_faults("names-its-file inclusive-end", "check").is(0, &["known"]);
    folder.with_faults("names-its-file empty-at-end", "check").is(1, &["changed"]);
}

#[test]
fn an_accepted_unstable_finding_is_not_fixed_by_luck() {
    let folder = project();
    folder.with_faults("inclusive-end", "check").is(1, &[]);
    let pending = folder.snapshots().remove(0);
    folder.write(
        "splitcheck-snapshots/mine__unstable.snap",
        folder.read(&pending).replace("\"duplicated\"", "\"unstable\""),
    );
    folder.run("check").is(0, &["1 known finding"]);
}

#[test]
fn a_new_sample_that_shows_an_accepted_bug_is_named() {
    let folder = project();
    folder.write("samples/a.txt", "a\nb\n");
    folder.with_faults("inclusive-end", "check --file samples").is(1, &[]);
    folder.run("accept").is(0, &[]);
    folder.write("samples/b.txt", "c\nd\n");
    folder.with_faults("inclusive-end", "check --file samples").is(1, &["It now also fails in b.txt."]);
}
