//! `replay`, and what a snapshot may hold and do.

use super::{Folder, READER};
use splitcheck::corpora::codecs::bzip2;

fn with_snapshot(line: &str) -> (Folder, String) {
    let folder = Folder::new();
    folder.with_faults("inclusive-end", line).is(1, &[]);
    let path = folder.snapshots().remove(0);
    (folder, path)
}

#[test]
fn a_snapshot_replays_on_its_subject_and_on_others() {
    let (folder, path) = with_snapshot("check known-bug:HADOOP-18400 --corpus bzip2/tiny-blocks");
    folder.run(&format!("replay {path}")).is(1, &["duplicated", "[13,26)"]);
    folder.run(&format!("replay {path} reference")).is(0, &["pass"]);
    folder.run(&format!("replay {path} known-bug:HADOOP-13270")).is(0, &["pass"]);
    folder.run(&format!("replay {path} --split-size 1M")).is(2, &["uncompressed"]);
    folder.run("replay text/lf@3").is(0, &["pass"]);
}

#[test]
fn a_witness_is_padded_to_a_production_split_size() {
    for bug in ["IMPALA-1578 --corpus text/crlf", "MAPREDUCE-5948 --corpus delimited/multi-byte"] {
        let (folder, path) = with_snapshot(&format!("check known-bug:{bug}"));
        for size in [4003, 4004, 4005, 1 << 20] {
            folder.run(&format!("replay {path} --split-size {size}")).is(1, &[&format!("[0,{size})")]);
            folder.run(&format!("replay {path} reference --split-size {size}")).is(0, &[]);
        }
    }
}

#[test]
fn a_snapshot_never_runs_what_it_names() {
    let (folder, path) = with_snapshot(&format!("check '{}' --corpus text/lf", *READER));
    folder.with_faults("inclusive-end", &format!("replay {path} '{}'", *READER)).is(1, &[]);
    let text = folder.read(&path);
    let subject = text.lines().find(|line| line.starts_with("subject")).unwrap();
    for hostile in ["exec:touch ran {file} {start} {end}", "adapter:touch ran", "hadoop", "hadoop:../3"] {
        folder.write("hostile.snap", text.replace(subject, &format!("subject = '{hostile}'")));
        folder.run("replay hostile.snap").is(2, &["give the subject"]);
    }
    assert!(!folder.path("ran").exists());
}

#[test]
fn a_damaged_snapshot_works_or_names_its_cause() {
    let (folder, path) = with_snapshot("check known-bug:IMPALA-1578 --corpus text/crlf");
    let text = folder.read(&path);
    for fine in [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}\n\n"),
        text.replace("version = 1", "# a remark\nversion = 1"),
    ] {
        folder.write("edited.snap", fine);
        folder.run("replay edited.snap").is(1, &["invented"]);
    }
    for (damaged, cause) in [
        (text.replace("version = 1", "version = 2"), "format version 2"),
        (text[..text.len() / 2].into(), "not a whole splitcheck snapshot"),
        (String::new(), "lacks the header"),
        (text.replace("\\r\\n", "\\q"), "broken escape"),
        (text.replace("\\r\\n", "\\r"), "its length says"),
        (text.replace("input.txt", "../input.txt"), "not a plain name"),
        (text.replace("    0,", "    9,"), "does not fit"),
        (text.replace("fixed =", "fixt ="), "fixt"),
        (text.replace("format = \"lines\"", "format = \"lines\"\noptions = { 'fs.defaultFS' = 'x' }"), "may not set"),
        (text.replace("input.txt", "input.bz2"), "no bzip2 stream"),
    ] {
        folder.write("edited.snap", &damaged);
        folder.run("replay edited.snap").is(2, &["edited.snap", cause]);
        folder.write(path.strip_suffix(".new").unwrap(), &damaged);
        folder.run("check known-bug:IMPALA-1578 --corpus text/crlf").is(2, &["invented-inside-delimiter.snap", cause]);
    }
    for length in (0..text.len()).step_by(7) {
        folder.write("edited.snap", &text[..length]);
        assert!([1, 2].contains(&folder.run("replay edited.snap").code));
    }
}

#[test]
fn a_users_data_stays_out_unless_they_ask() {
    let folder = Folder::new();
    folder.write("private/log.txt", "SECRET\r\nSECRET\r\nSECRET\r\n");
    folder.write("private/log.bz2", bzip2::encode(9, &["SECRET\n", "SECRET\n"]));
    folder
        .run("check known-bug:MAPREDUCE-5862 known-bug:HADOOP-13270 --file private -D fs.secret.key=SECRET")
        .is(1, &[]);
    for path in folder.snapshots() {
        let text = folder.read(&path);
        assert!(text.contains("bytes = ") && !text.contains("private") && !text.contains("SECRET"), "{text}");
        let shown = folder.run(&format!("replay {path}")).is(1, &[]).out;
        assert!(
            shown
                .lines()
                // The compressed bytes themselves have capitals.
                .filter(|line| !line.starts_with("  content \"BZh"))
                .flat_map(|line| line.split('"').skip(1).step_by(2))
                .all(|record| !record.contains(char::is_uppercase)),
            "{shown}"
        );
    }

    // Nothing can be blanked in a format that only the subject knows.
    let folder = Folder::new();
    folder.write("data.bin", "\0SECRET\n\0SECRET 2\n");
    let (check, faults) = (format!("check '{}' --file data.bin", *READER), "inclusive-end");
    folder.with_faults(faults, &check).is(1, &["--keep-data"]);
    let path = folder.snapshots().remove(0);
    assert!(folder.read(&path).contains("sha256") && !folder.read(&path).contains("SECRET"));
    folder.with_faults(faults, &format!("replay {path} '{}'", *READER)).is(2, &["--file"]);
    folder.with_faults(faults, &format!("replay {path} '{}' --file data.bin", *READER)).is(1, &["duplicated"]);
    folder.with_faults(faults, &format!("{check} --keep-data")).is(1, &[]);
    assert!(folder.read(&path).contains("SECRET"));
    folder.with_faults(faults, &check).is(1, &[]);
    folder.run("accept").is(0, &[]);
    folder.with_faults(faults, &check).is(0, &["known"]);
    folder.run(&check).is(1, &["no longer occurs"]);
}

#[test]
fn a_withheld_file_replays_as_printed_and_stays_a_regression_case() {
    let folder = Folder::new();
    folder.write("samples/a.xml", "SECRET 1\n<SECRET 2>\nSECRET 3\n");
    folder.write("samples/b.xml", "fine\n");
    let (check, faults) = (format!("check '{}' --file samples", *READER), "tags-at-end");
    let found = folder.with_faults(faults, &check).is(1, &["shrunk from", "--keep-data"]).out;
    let replay = found.lines().find_map(|line| line.strip_prefix("  replay  splitcheck ")).unwrap();
    folder.with_faults(faults, replay).is(1, &["duplicated"]);
    folder.run(replay).is(0, &[]);
    folder.run("accept").is(0, &[]);
    folder.run(&check).is(1, &["no longer occurs"]);
    folder.run("accept").is(0, &[]);
    assert!(!folder.read(&folder.snapshots()[0]).contains("SECRET"));
    // No cut of this size shows the fault, so only the replay can.
    folder.with_faults(faults, &format!("{check} --split-size 4")).is(1, &["was fixed, and is back"]);
    assert!(folder.snapshots().iter().all(|path| !folder.read(path).contains("SECRET")));
    folder.with_faults(faults, &format!("{check}/b.xml")).is(0, &["was not replayed"]);
}

#[test]
#[ignore = "needs cargo-insta"]
fn cargo_insta_accepts_a_snapshot() {
    let line = "check known-bug:HADOOP-13270 --corpus bzip2/tiny-blocks";
    let (folder, path) = with_snapshot(line);
    folder.write("Cargo.toml", "[package]\nname = 'scratch'\nedition = '2024'\n");
    folder.write("src/lib.rs", "");
    assert!(
        std::process::Command::new("cargo")
            .args(["insta", "accept"])
            .current_dir(folder.path(""))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(folder.snapshots(), [path.strip_suffix(".new").unwrap()]);
    folder.run(line).is(0, &["known"]);
}
