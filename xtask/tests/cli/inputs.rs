//! No command writes over an input, or leaves an output where it would become one.

use super::Folder;
use std::os::unix::fs::symlink;

const ROWS: &str = "{\"a\":1}\n{\"a\":2}\n";
const FAILING: &str = "check known-bug:IMPALA-1578";

fn with_data() -> Folder {
    let folder = Folder::new();
    folder.write("data/rows.json", ROWS);
    folder
}

/// Asserts that the command exits 2 for this reason, having printed no result and changed no file.
#[track_caller]
fn refuses(folder: &Folder, line: &str, reason: &str) {
    let before = folder.files();
    assert_eq!(folder.run(line).is(2, &["will not write", reason]).out, "", "{line}");
    assert!(folder.files() == before, "{line} changed a file");
}

#[test]
fn a_report_is_not_an_input_by_any_spelling_of_either_path() {
    let folder = with_data();
    symlink("data/rows.json", folder.path("soft.json")).unwrap();
    symlink("data", folder.path("linked")).unwrap();
    folder.write("data/deep/_keep", "");
    symlink("data/deep", folder.path("deep")).unwrap();
    std::fs::hard_link(folder.path("data/rows.json"), folder.path("hard.json")).unwrap();
    let absolute = format!("'{}'", folder.path("data/rows.json").display());
    let spellings =
        ["./data/../data/rows.json", &absolute, "soft.json", "hard.json", "linked/rows.json", "deep/../rows.json"];
    for spelling in spellings {
        refuses(&folder, &format!("check --file {spelling} --report data/rows.json"), "it is the input");
    }
    for spelling in spellings.into_iter().chain(["data/rows.json", "missing/../linked/rows.json"]) {
        refuses(&folder, &format!("check --file data/rows.json --report {spelling}"), "the input data/rows.json");
        refuses(&folder, &format!("check --file data --report {spelling}"), "the input data/rows.json");
    }
    folder.run("check --file data/rows.json --report data/beside.json").is(0, &[]);
}

#[test]
fn a_report_does_not_land_where_the_next_run_would_read_it() {
    let folder = with_data();
    folder.write("elsewhere/more.json", ROWS);
    symlink("../elsewhere", folder.path("data/linked")).unwrap();
    for report in ["data/new.json", "data/new/deeper.xml", "data/_x/../new.md", "elsewhere/new.html"] {
        refuses(&folder, &format!("check --file data --report {report}"), "the next run would read it");
    }
    refuses(&folder, "check --file data --report elsewhere/more.json", "the input data/linked/more.json");
    refuses(&folder, "check --file data --file data/_in --report data/new.json", "the next run would read it");
    folder.write("data/_in/rows.json", ROWS);
    refuses(&folder, "check --file data --file data/_in --report data/_in/new.json", "folder data/_in");
}

#[test]
fn a_hidden_name_in_a_folder_of_inputs_may_hold_only_our_own_report() {
    let folder = with_data();
    let line = "check --file . --report _r.json --report .r.xml --report _out/r.md --report data/.out/r.html";
    assert_eq!(folder.run(line).is(0, &[]).out, folder.run(line).is(0, &[]).out);
    folder.write("data/_metadata.json", ROWS);
    refuses(&folder, "check --file . --report data/_metadata.json", "would replace a file");
}

#[test]
fn snapshots_never_become_inputs() {
    let folder = Folder::new();
    folder.write("lines.txt", "a\r\nb\r\n");
    folder.run(&format!("{FAILING} --file .")).is(1, &[]);
    let pending = folder.snapshots().remove(0);
    refuses(&folder, &format!("{FAILING} --file {pending}"), "it is the input");
    refuses(&folder, &format!("{FAILING} --file . --snapshots known"), "the next run would read it");
    folder.run("accept").is(0, &[]);
    folder.run(&format!("{FAILING} --file . --report _r.json")).is(0, &["known"]);
    assert_eq!(folder.json("_r.json")["results"].as_array().unwrap().len(), 1);
}

#[test]
fn every_command_spares_the_configuration_and_what_it_names() {
    let folder = with_data();
    folder.run("check --corpus text/lf --report old.json").is(0, &[]);
    folder.write("schema.json", "{}");
    let subjects = "[subjects.a]\nsubject = 'reference'\nfile = 'data'\n\
                    [subjects.b]\nsubject = 'exec:./reader schema.json {file} {size}'\n";
    folder.write("splitcheck.toml", subjects);
    symlink("splitcheck.toml", folder.path("config.json")).unwrap();
    for command in [
        "check reference --report",
        "compare reference reference --report",
        "replay text/lf --report",
        "merge old.json --report",
        "generate text/lf -o",
    ] {
        for input in ["data/rows.json", "schema.json", "config.json"] {
            refuses(&folder, &format!("{command} {input}"), "it is the input");
        }
    }
    folder.write("ci/other.toml", "report = '../data/rows.json'\n[subjects.reference]\nfile = '../data'\n");
    refuses(&folder, "check --config ci/other.toml", "it is the input");
}

#[test]
fn what_is_replayed_or_merged_is_an_input() {
    let folder = with_data();
    folder.run(&format!("{FAILING} --corpus text/crlf --report run.json")).is(1, &[]);
    refuses(&folder, "merge run.json --report ./run.json", "the input run.json");
    let snapshot = folder.read(&folder.snapshots()[0]);
    folder.write("mailed.md", &snapshot);
    refuses(&folder, "replay mailed.md --report mailed.md", "the input mailed.md");
    refuses(&folder, "replay mailed.md --file data --emit-junit data/java", "the next run would read it");
    folder.write("java/OldTest.java", &snapshot);
    refuses(&folder, "replay java/OldTest.java --emit-junit java", "it is the input");
}

#[test]
fn generate_may_add_samples_and_write_the_same_ones_again() {
    let folder = with_data();
    folder.write("splitcheck.toml", "[subjects.reference]\nfile = 'data'\n");
    for _ in 0..2 {
        folder.run("generate text/lf@1 -o data/lf.txt --records").is(0, &[]);
    }
    refuses(&folder, "generate text/lf@2 -o data/lf.txt", "the input data/lf.txt");
    folder.write("data/new.txt.records", "mine");
    refuses(&folder, "generate text/lf -o data/new.txt --records", "the input data/new.txt.records");

    symlink("elsewhere.txt", folder.path("link.txt")).unwrap();
    folder.run("generate text/lf@1 -o link.txt").is(0, &[]);
    assert_eq!(folder.read("elsewhere.txt"), folder.read("data/lf.txt"));
}
