//! An accepted finding covers itself and no more.

use super::subjects::{config, ranges};
use crate::support::folder::Folder;
use crate::support::ran::Ran;

/// A project with one subject, whose reader changes between runs.
struct Project(Folder);

impl Project {
    fn new(settings: &str) -> Self {
        Self(Folder::with("splitcheck.toml", config(&ranges("sound"), settings)))
    }

    fn on_small_cases() -> Self {
        Self::new("corpus = ['text/lf', 'text/crlf', 'text/mixed']")
    }

    fn check(&mut self, reader: &str, flags: &str) -> Ran {
        self.0.export("READER", reader).run(&["check"], flags)
    }

    #[track_caller]
    fn accept(&mut self, reader: &str, flags: &str, anomaly: &str) {
        self.check(reader, flags).finds(anomaly);
        self.0.run(&["accept"], "").exits(0);
    }
}

#[test]
fn a_hang_at_one_offset_does_not_cover_a_hang_at_every_offset() {
    let mut project = Project::new("corpus = ['text/lf']\ntimeout = '300ms'");
    project.accept("hangs-at@7", "", "hang");
    project.check("hangs-after-the-first", "").finds("hang");
}

#[test]
fn an_accepted_hang_is_no_evidence_for_the_case_that_it_cuts_short() {
    let mut project = Project::new("corpus = ['text/lf']\ntimeout = '300ms'");
    project.accept("hangs-at@7", "", "hang");
    let ran = project.check("hangs-at@7", "").proves_nothing();
    assert!(ran.says("could hide behind it") && !ran.says("every range"), "{}", ran.said);
}

#[test]
fn a_finding_from_another_seed_does_not_cover_a_wider_fault() {
    let mut project = Project::on_small_cases();
    project.accept("loses-after-crlf", "--seed 7", "lost");
    project.check("loses", "").finds("lost");
    project.check("loses-after-crlf", "").exits(0);
}

#[test]
fn a_finding_from_one_split_size_does_not_cover_a_wider_fault() {
    let mut project = Project::on_small_cases();
    project.accept("loses-after-crlf", "--split-size 1", "lost");
    project.check("loses", "").finds("lost");
    project.check("loses-after-crlf", "").exits(0);
}

#[test]
fn a_setting_does_not_widen_what_is_known() {
    let mut project = Project::on_small_cases();
    project.accept("loses-after-crlf", "", "lost");
    project.check("loses-after-crlf", "-D log.level=debug").exits(0);
    project.check("loses", "-D log.level=debug").finds("lost");
}

#[test]
fn a_witness_that_now_throws_has_changed_and_is_not_fixed() {
    let mut project = Project::on_small_cases();
    project.accept("loses-after-crlf", "", "lost");
    let ran = project.check("throws-on-crlf", "").exits(1);
    let has = |status| ran.findings().iter().any(|finding| finding["status"] == status);
    assert!(has("changed") && !has("fixed"), "{}", ran.said);
}

#[test]
fn a_rare_instability_does_not_cover_a_frequent_one() {
    let mut project = Project::on_small_cases();
    project.accept("loses-once", "", "unstable");
    project.check("sound", "").exits(0);
    // A gate that let two runs in three through would get past all of these once in 6,561 times.
    for _ in 0..8 {
        project.check("loses-at-random@3", "").exits(1);
    }
}
