//! What users of 0.1.0 stored keeps working. Each test is one promise of
//! `conformance/released/0.1.0/README.md`.

use super::{Folder, files_under};
use sha2::{Digest, Sha256};

fn stored() -> Folder {
    Folder::stored_by("0.1.0")
}

/// The snapshots of findings, without the pins.
fn findings(folder: &Folder) -> Vec<String> {
    let paths: Vec<_> = folder.snapshots().into_iter().filter(|path| !path.contains("__pin-")).collect();
    assert_eq!(paths.len(), 7);
    paths
}

#[test]
fn every_snapshot_is_known_and_both_pins_hold() {
    let folder = stored();
    let (before, accepted) = (folder.files(), findings(&folder));
    folder.run("check --report now.json").is(0, &[]);
    let report = folder.json("now.json");
    let found = report["findings"].as_array().unwrap();
    assert!(found.iter().all(|finding| finding["status"] == "known"), "{found:?}");
    for path in accepted {
        // A later release may point to a refreshed `.snap.new` beside it.
        assert!(found.iter().any(|finding| finding["snapshot"].as_str().unwrap().starts_with(&path)), "{path}");
    }
    let after = folder.files();
    assert!(before.iter().all(|(name, bytes)| after.get(name) == Some(bytes)), "a stored file was changed");
}

/// Pins that were no longer looked at would seem to hold too.
#[test]
fn both_pins_still_notice_a_change() {
    let folder = stored();
    let pins: Vec<_> = folder.snapshots().into_iter().filter(|path| path.contains("__pin-")).collect();
    pins.iter().for_each(|pin| folder.write(pin, folder.read(pin).replace("owns 1", "owns 9")));
    folder.run("check pinned").is(1, &[&pins[0], &pins[1]]);
}

#[test]
fn each_snapshot_fails_on_its_own_subject_and_passes_on_the_reference() {
    let folder = stored();
    for path in findings(&folder) {
        let subject = path.split_once('/').unwrap().1.split_once("__").unwrap().0;
        folder.run(&format!("replay {path} {subject}")).is(1, &[]);
        folder.run(&format!("replay {path} reference")).is(0, &["pass"]);
    }
}

#[test]
fn the_whole_report_is_read() {
    let folder = stored();
    let old = folder.json("report.json");
    let merged = folder.run("merge report.json --report out.html --report out.json");
    assert!(merged.code < 2, "{}", merged.err);
    let (new, page) = (folder.json("out.json"), folder.read("out.html"));
    let column = |report: &serde_json::Value, list: &str, key: &str| -> Vec<_> {
        report[list].as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
    };
    for (list, keys) in [("results", ["case", "verdict", "reads"]), ("findings", ["subject", "anomaly", "status"])] {
        for key in keys {
            assert!(!column(&old, list, key)[0].is_null(), "{list} has no {key}");
            assert_eq!(column(&new, list, key), column(&old, list, key));
        }
    }
    assert!(column(&old, "findings", "case").iter().all(|case| page.contains(case.as_str().unwrap())));
}

#[test]
fn each_case_has_the_records_that_it_had() {
    let cases = stored().read("cases.txt");
    assert_eq!(cases.lines().count(), 104);
    for (digest, case) in cases.lines().map(|line| line.split_once(' ').unwrap()) {
        let folder = Folder::new();
        folder.run(&format!("generate {case} --all -o out --records")).is(0, &[]);
        let files = files_under(&folder.path("out")).into_iter();
        let records: Vec<_> = files.filter(|(name, _)| name.ends_with(".records")).map(|(_, bytes)| bytes).collect();
        assert_eq!(hex::encode(&Sha256::digest(records.concat())[..8]), digest, "{case}");
    }
}
