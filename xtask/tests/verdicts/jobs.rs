//! Subjects that only run whole jobs: the signs that one was cut, declined sizes, and knobs that are not bytes.

use super::subjects::{declaring, jobs, splits};
use crate::support::folder::{Folder, check, lines};
use crate::support::ran::{needs, size_first_seen};
use serde_json::json;

const CASE: &str = "--corpus text/lf";

/// With `rows.txt`, whose lines are 10 bytes long.
fn folder() -> Folder {
    Folder::with("rows.txt", lines(8, 10))
}

#[test]
fn a_job_that_reports_its_pieces_is_judged() {
    check(&jobs("sound reports-pieces"), CASE).exits(0).counts(&[("checked", 2)]);
    check(&jobs("duplicates reports-pieces"), CASE).finds("duplicated");
}

#[test]
fn a_job_that_gives_no_sign_of_cutting_is_inconclusive_and_is_told_what_to_do() {
    let ran = check(&jobs("duplicates minimum=1048576"), CASE).proves_nothing().counts(&[("never-cut", 2)]);
    assert!(ran.says("pieces") && ran.says("vouches-for-size"), "{}", ran.said);
}

#[test]
fn a_job_that_always_reports_one_piece_does_not_pass() {
    check(&jobs("duplicates minimum=1048576 reports-pieces"), CASE).does_not_pass("duplicated");
}

#[test]
fn wrong_records_are_a_finding_without_any_sign_of_cutting() {
    check(&jobs("duplicates"), CASE).finds("duplicated");
}

#[test]
fn a_job_that_cannot_count_its_pieces_may_vouch_for_its_size() {
    check(&declaring(json!({"reads": "jobs", "vouches-for-size": true}), "sound"), CASE).exits(0);
    check(&jobs("sound"), &format!("{CASE} --declare vouches-for-size=true")).exits(0).counts(&[("checked", 2)]);
}

#[cfg(unix)]
#[test]
fn a_command_that_ignores_its_size_is_inconclusive() {
    let ran = check(r#"exec:sh -c "cat $0" {file} {size}"#, CASE).proves_nothing();
    assert!(ran.says("splitcheck-pieces"), "{}", ran.said);
}

#[cfg(unix)]
#[test]
fn a_command_reports_pieces_and_declines_on_standard_error() {
    let script = r#"
        if [ "$2" -lt 10 ]; then echo splitcheck-declined >&2; exit 1; fi
        cat "$1"
        echo "splitcheck-pieces $(( ($(wc -c < "$1") + $2 - 1) / $2 ))" >&2
    "#;
    let folder = folder();
    folder.write("job.sh", script);
    let ran = folder.check("exec:sh job.sh {file} {size}", "--file rows.txt").exits(0).counts(&[("checked", 1)]);
    assert!(ran.total("declined_plans") > 0, "{}", ran.said);
}

#[test]
fn a_declined_size_is_counted_and_is_no_error() {
    for subject in [jobs("sound reports-pieces declines-short"), splits("sound declines-short")] {
        let ran = folder().check(&subject, "--file rows.txt").exits(0).counts(&[("checked", 1)]);
        assert!(ran.total("declined_plans") > 0, "{}", ran.said);
    }
}

#[test]
fn a_run_in_which_every_size_is_declined_proves_nothing() {
    folder().check(&jobs("sound reports-pieces declines-short"), "--file rows.txt --split-size 3").proves_nothing();
}

#[test]
fn an_error_at_a_short_size_is_declined_only_if_that_is_declared() {
    let subject = jobs("sound reports-pieces rejects-short");
    let undeclared = folder().check(&subject, "--file rows.txt");
    assert!(needs(undeclared.finds("error"), "short-size"), "{}", undeclared.said);
    let ran = folder().check(&subject, "--file rows.txt --declare declines-short-sizes=true").exits(0);
    assert!(ran.total("declined_plans") > 0, "{}", ran.said);
}

#[test]
fn declined_sizes_hide_no_real_error_of_their_class() {
    let declaration = json!({"reads": "jobs", "declines-short-sizes": true});
    let subject = declaring(declaration, "throws-after-crlf reports-pieces rejects-short");
    let folder = Folder::with("rows.txt", lines(8, 9).replace('\n', "\r\n"));
    let ran = folder.check(&subject, "--file rows.txt --keep-data");
    let finding = ran.finds("error");
    assert!(ran.findings().len() == 1 && !needs(finding, "short-size"), "{}", ran.said);
    assert!(size_first_seen(finding) >= Some(10), "{}", ran.said);

    // Had shrinking crossed to a declined size, the witness would not tell this reader from a sound one.
    let snapshot = finding["snapshot"].as_str().unwrap();
    folder.run(&["replay", snapshot, &subject], "").exits(1);
    folder.run(&["replay", snapshot, &subject.replace("throws-after-crlf", "sound")], "").exits(0);
}

#[test]
fn wrong_records_at_a_short_size_are_a_finding_of_their_own() {
    let only_short = folder().check(&jobs("loses-in-short-pieces@2 reports-pieces"), "--file rows.txt");
    assert!(needs(only_short.finds("lost"), "short-size"), "{}", only_short.said);
    let at_any_size = folder().check(&jobs("loses reports-pieces"), "--file rows.txt").exits(1);
    assert!(at_any_size.findings().iter().any(|finding| !needs(finding, "short-size")), "{}", at_any_size.said);
}

#[test]
fn a_knob_that_counts_pieces_is_named_at_a_value_that_shows_the_fault() {
    let declaration = json!({"reads": "jobs", "size-unit": "count", "size-setting": "partitions"});
    let subject = |reader| declaring(declaration.clone(), &format!("{reader} counts reports-pieces"));
    folder().check(&subject("sound"), "--file rows.txt").exits(0).counts(&[("checked", 1)]);

    let ran = folder().check(&subject("duplicates"), "--file rows.txt");
    let finding = ran.finds("duplicated");
    let setting = finding["split_setting"].as_str().unwrap();
    let count: u64 = setting.strip_prefix("partitions=").unwrap().parse().unwrap();
    // The reader repeats a line that starts on a cut, so these pieces must put a cut after an LF of the witness.
    let bytes = finding["witness"]["excerpt"]["bytes"].as_array().unwrap();
    assert_eq!(finding["input_bytes"], bytes.len(), "{}", ran.said);
    let step = bytes.len().div_ceil(count as usize);
    assert!((step..bytes.len()).step_by(step).any(|cut| bytes[cut - 1] == b'\n'), "{}", ran.said);
}

/// No size makes this job read the file in one piece, so only size 0 gives the truth.
#[test]
fn a_job_may_be_asked_for_the_whole_input() {
    let subject = declaring(json!({"reads": "jobs", "reads-whole": true}), "duplicates maximum=10 reports-pieces");
    folder().check(&subject, "--file rows.txt").finds("duplicated");
}
