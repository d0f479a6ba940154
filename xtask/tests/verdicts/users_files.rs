//! A user's file is read as their job would read it: under its name, and with its neighbours.

use super::subjects::ranges;
use crate::support::folder::{Folder, lines};
use crate::support::installs::{compile, fixture, jars};
use std::collections::BTreeSet;
use std::fs;

fn with_an_index() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("data")).unwrap();
    folder.write("data/a.log", lines(20, 8));
    folder.write("data/a.log.index", "secret offsets");
    folder
}

#[test]
fn a_folder_of_data_is_read_with_its_indexes_which_stay_as_they_were() {
    let folder = with_an_index();
    let ran = folder.check(&ranges("rebuilds-its-index"), "--file data").exits(0);
    assert_eq!(ran.column("case"), BTreeSet::from(["data/a.log"]));
    assert_eq!(fs::read(folder.path("data/a.log.index")).unwrap(), b"secret offsets");
}

#[test]
fn a_finding_that_needs_an_index_replays_and_keeps_none_of_its_bytes() {
    for flags in ["--file data/a.log", "--file data/a.log --keep-data"] {
        let (folder, subject) = (with_an_index(), ranges("loses-with-an-index"));
        folder.check(&subject, flags).finds("lost");
        folder.run(&["accept"], "").exits(0);
        let ran = folder.check(&subject, flags).exits(0);
        let snapshot = ran.findings()[0]["snapshot"].as_str().unwrap();
        assert!(!fs::read_to_string(folder.path(snapshot)).unwrap().contains("secret"));
        folder.run(&["replay", snapshot, &subject], "--file data").exits(1);
    }
}

#[test]
fn a_kept_witness_needs_no_neighbour_that_played_no_part() {
    let (folder, subject) = (with_an_index(), ranges("loses"));
    let ran = folder.check(&subject, "--file data/a.log --keep-data -D splitcheck.format=unknown");
    let snapshot = ran.finds("lost")["snapshot"].as_str().unwrap();
    folder.run(&["replay", snapshot, &subject], "").exits(1);
}

#[test]
fn a_file_that_cannot_be_decoded_goes_only_to_a_reader_of_the_users_own() {
    let folder = Folder::with("own.seq", [b"SEQ\x06", lines(20, 8).as_bytes()].concat());
    folder.write("own.bam", [b"\x1f\x8b\x08", lines(20, 8).as_bytes()].concat());
    for file in ["--file own.seq", "--file own.bam"] {
        assert!(folder.check(&ranges("sound"), file).exits(0).says("cannot decode"));
        folder.check(&ranges("loses"), file).finds("lost");
        folder.run(&["compare", &ranges("sound"), &ranges("loses")], file).exits(1);
        assert!(folder.check("reference", file).exits(2).rows().is_empty());
    }
}

fn reads_padded_and_empty_bzip2(subject: &str) {
    let folder = Folder::with("empty.bz2", "");
    let ran =
        folder.run(&["check", subject, "--file", &fixture("trailing-zeros.txt.bz2")], "--file empty.bz2").exits(0);
    assert_eq!(ran.verdicts(), BTreeSet::from(["pass"]));
    assert!(ran.rows().iter().all(|row| row["records"] == if row["case"] == "empty.bz2" { 0 } else { 50 }));
}

#[test]
fn bzip2_may_be_padded_or_empty() {
    reads_padded_and_empty_bzip2("reference");
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Hadoop"]
fn hadoop_agrees_that_bzip2_may_be_padded_or_empty() {
    reads_padded_and_empty_bzip2("hadoop:3.5.0");
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch Hadoop"]
fn a_class_sees_names_indexes_and_folders() {
    let folder = with_an_index();
    folder.write("events_20240101.log", lines(20, 8));
    compile(
        &[&fixture("Layouts.java")],
        &jars(&["org.apache.hadoop:hadoop-client-api:3.5.0"]),
        &folder.path("classes"),
    );
    let check = |flags: &str| folder.check("hadoop:3.5.0", &format!("--classpath classes --input-format {flags}"));
    check("Layouts.Indexed --file data").finds("lost");
    check("Layouts.Dated --file events_20240101.log").exits(0);
    check("Layouts.Table --output-format Layouts.TableOutput").exits(0).counts(&[("checked", 3)]);
    check(&format!("org.apache.hadoop.mapred.lib.CombineTextInputFormat --file {}", fixture("lines.txt.bgz"))).exits(0);
}
