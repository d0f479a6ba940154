//! Every known bug is caught, shrinks, and still fails as its committed snapshot says.

use splitcheck::driver::{KNOWN_BUGS, Replay, Snapshot, built_in};
use splitcheck::{Check, Subject};
use std::path::{Path, PathBuf};

fn subject(spec: &str) -> Vec<Subject> {
    vec![built_in(spec).unwrap()]
}

fn snapshots() -> Vec<(PathBuf, Snapshot)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots");
    let entries = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let of_bugs = entries.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("known-bug-"));
    of_bugs.map(|path| (path.clone(), Snapshot::load(&path).unwrap())).collect()
}

#[test]
fn each_is_caught_by_default_and_at_further_seeds() {
    let mut printed = String::new();
    for bug in KNOWN_BUGS {
        let check = Check::new(subject(&format!("known-bug:{}", bug.id)).remove(0));
        let report = check.run().unwrap();
        let findings = &report.results().findings;
        let finding = findings.iter().find(|finding| finding.anomaly == bug.anomaly);
        let finding = finding.unwrap_or_else(|| panic!("{} should show as {}:\n{report}", bug.id, bug.anomaly));
        printed += &splitcheck::reports::text::finding(finding, Default::default());
        findings.iter().for_each(|each| printed += &format!("  {} in {} bytes\n", each.signature, each.input_bytes));
        printed += "\n";
        // The case that caught it is part of every default run, so it alone is enough.
        let case = finding.case.split('@').next().unwrap();
        for seed in 1..5 {
            let report = check.clone().corpus(format!("{case}@{seed}")).run().unwrap();
            assert!(
                report.results().findings.iter().any(|each| each.anomaly == bug.anomaly),
                "{} at seed {seed}:\n{report}",
                bug.id
            );
        }
    }
    insta::assert_snapshot!("printed_findings", printed);
}

#[test]
fn each_snapshot_fails_on_its_bug_and_passes_on_the_reference() {
    let snapshots = snapshots();
    for bug in KNOWN_BUGS {
        assert!(
            snapshots.iter().any(|(_, snapshot)| snapshot.subject == format!("known-bug:{}", bug.id)),
            "{} has no snapshot",
            bug.id
        );
    }
    for (path, snapshot) in &snapshots {
        let replay = |spec: &str| Replay::default().run(path, snapshot, &subject(spec)).unwrap();
        let replayed = replay(&snapshot.subject);
        assert!(
            replayed.fails() && replayed.finding.anomaly == replayed.finding.signature.anomaly,
            "{}",
            path.display()
        );
        assert!(!replay("reference").fails(), "{}", path.display());
    }
}
