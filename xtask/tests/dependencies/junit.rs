//! `replay --emit-junit`: the test fails on the faulty class and passes on the fixed one.

use super::setup::{CLASSES, HADOOP_AND_JUNIT, reading, with_sample};
use crate::support::folder::{Folder, lines};
use crate::support::installs;
use std::process::Command;

/// A compiled test, in the folder that it was written into.
struct Emitted {
    folder: Folder,
    class: String,
    source: String,
}

impl Emitted {
    /// From the finding that `flags` give while the fixture is lossy.
    fn from_finding(mut folder: Folder, flags: &str) -> Self {
        let ran = folder.export("FAULT", "lossy").check("hadoop:3.3.4", flags);
        let snapshot = ran.finds("lost")["snapshot"].as_str().unwrap();
        // To `replay`, a split size would mean padding the witness.
        let flags = flags.replace("--split-size 4", "");
        folder.run(&["replay", snapshot, "hadoop:3.3.4"], &format!("{flags} --emit-junit test/java")).exits(1);
        let path = folder.path("test/java").read_dir().unwrap().next().unwrap().unwrap().path();
        let classpath = format!("{}:{}", *CLASSES, *HADOOP_AND_JUNIT);
        installs::compile(&[path.to_str().unwrap()], &classpath, &folder.path("classes"));
        let class = path.file_stem().unwrap().to_str().unwrap().into();
        Self { folder, class, source: std::fs::read_to_string(path).unwrap() }
    }

    /// Runs it in a JVM that has no flags.
    #[track_caller]
    fn says(&self, phrase: &str, variables: &[(&str, &str)]) {
        let mut java = Command::new("java");
        java.args(["-XX:TieredStopAtLevel=1", "org.junit.runner.JUnitCore", &self.class]);
        java.env("CLASSPATH", format!("classes:test/resources:{}:{}", *CLASSES, *HADOOP_AND_JUNIT));
        let output = java.current_dir(self.folder.path("")).envs(variables.iter().copied()).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(said.contains(phrase), "{variables:?}\n{said}\n{}", self.source);
    }
}

const PASSES: &str = "OK (1 test)";
const FAILS: &str = "AssertionError: On hadoop:3.3.4";

#[test]
#[ignore = "needs a JDK and Maven"]
fn the_test_has_the_settings_and_flags_that_it_needs_and_no_secret() {
    let mut folder = with_sample();
    folder.export("JDK_JAVA_OPTIONS", "-Dunused.flag=private --add-opens java.base/java.util=ALL-UNNAMED");
    let defines = r#"-D 'acme.prefix="\u0022 $NAME' -D acme.password=hunter2 -D unused.setting=private"#;
    let test = Emitted::from_finding(folder, &format!("{} {defines}", reading("Switched.Demanding")));
    assert!(!test.source.contains("unused") && !test.source.contains("hunter2"), "{}", test.source);
    test.says("set the environment variable ACME_PASSWORD", &[]);
    test.says(FAILS, &[("ACME_PASSWORD", "hunter2"), ("FAULT", "lossy")]);
    test.says(PASSES, &[("ACME_PASSWORD", "hunter2")]);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn the_test_reads_as_a_map_task_does() {
    let test = Emitted::from_finding(with_sample(), &reading("Switched"));
    test.says(FAILS, &[("FAULT", "lossy-per-block")]);
    test.says("no progress after the last record", &[("FAULT", "progress")]);
    test.says(PASSES, &[("FAULT", "needs-contexts")]);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn a_large_witness_is_a_resource() {
    // Its format is unknown, so it cannot be shrunk.
    let folder = Folder::with("sample.bin", [&[0, 0xff][..], lines(3000, 10).as_bytes()].concat());
    let flags = format!("--input-format Switched --classpath {} --file sample.bin --jobs 1", *CLASSES);
    let test = Emitted::from_finding(folder, &format!("{flags} --sweep landmarks"));
    assert!(test.source.len() < 20_000 && test.folder.path("test/resources").is_dir(), "{}", test.source);
    test.says(FAILS, &[("FAULT", "lossy")]);
    test.says(PASSES, &[]);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn the_test_has_the_side_files_that_it_needs_and_no_others() {
    let folder = with_sample();
    folder.write("sample.txt.index", "0");
    folder.write("notes.txt", "private");
    let test = Emitted::from_finding(folder, &reading("Switched.Indexed"));
    assert!(!test.source.contains("notes.txt"), "{}", test.source);
    test.says(FAILS, &[("FAULT", "lossy")]);
    test.says(PASSES, &[]);
}
