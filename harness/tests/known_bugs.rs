//! Every known bug gives one finding, shrinks, and still fails as its committed snapshot says.

use splitcheck::corpora::Case;
use splitcheck::driver::{KNOWN_BUGS, KnownBug, Replay, Snapshot, built_in};
use splitcheck::oracles::Finding;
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
    // Shrinking takes one core, so the bugs are shared out.
    let printed = std::thread::scope(|scope| {
        let threads = Vec::from_iter(KNOWN_BUGS.chunks(8).map(|bugs| scope.spawn(|| findings_of(bugs))));
        String::from_iter(threads.into_iter().map(|thread| thread.join().unwrap()))
    });
    insta::assert_snapshot!("printed_findings", printed);
}

fn findings_of(bugs: &[KnownBug]) -> String {
    let mut printed = String::new();
    for bug in bugs {
        let subject = subject(&format!("known-bug:{}", bug.id)).remove(0);
        // The cases at production sizes would double the time, and no bug here needs one.
        let corpora = subject.declaration().corpora.clone().unwrap_or_default();
        let cases =
            corpora.iter().flat_map(|corpus| Case::select(corpus).unwrap().0).filter(|case| !case.generator.is_large);
        let check = Check::new(subject);
        let report = cases.fold(check.clone(), |check, case| check.corpus(case.to_string())).run().unwrap();
        let [finding] = &report.results().findings[..] else { panic!("{} should give one finding:\n{report}", bug.id) };
        assert_eq!(finding.anomaly, bug.anomaly, "{report}");
        printed += &(splitcheck::reports::text::finding(finding, Default::default()) + "\n");
        // The case that caught it is part of every default run, so it alone is enough.
        let case = finding.case.split('@').next().unwrap();
        for seed in 1..5 {
            let report = check.clone().corpus(format!("{case}@{seed}")).run().unwrap();
            assert!(
                report.results().findings.iter().flat_map(Finding::signatures).any(|each| each.anomaly == bug.anomaly),
                "{} at seed {seed}:\n{report}",
                bug.id
            );
        }
    }
    printed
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
