//! The example project's gate, through the life of a bug: as docs/gating.md tells it.

use std::fs;
use std::path::Path;
use std::process::Command;

const SPLITCHECK: &str = env!("CARGO_BIN_EXE_splitcheck");
const READER: &str = "src/main/java/com/example/LogReader.java";

/// Whether `mvn verify` passed, and all that it printed.
fn verify(project: &Path) -> (bool, String) {
    let mut maven = Command::new("mvn");
    maven.args(["--batch-mode", "--quiet", "verify", &format!("-Dsplitcheck={SPLITCHECK}")]).current_dir(project);
    let output = maven.output().expect("mvn is on PATH");
    (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

#[test]
#[ignore = "needs Maven, a JDK and Hadoop's jars"]
fn breaking_the_example_reader_fails_its_build() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../harness/examples/maven-gate");
    let project = tempfile::Builder::new().prefix("log format ").tempdir().unwrap();
    let project = project.path();
    fs::create_dir_all(project.join(READER).parent().unwrap()).unwrap();
    for file in ["pom.xml", READER, "src/main/java/com/example/LogInputFormat.java"] {
        fs::copy(example.join(file), project.join(file)).unwrap();
    }
    // Six builds of the whole corpus would take a minute, and one case shows the fault.
    let pom = fs::read_to_string(project.join("pom.xml")).unwrap();
    fs::write(project.join("pom.xml"), pom.replace("--corpus=text<", "--corpus=text/lf<")).unwrap();
    let expect = |passes: bool, words: &str| {
        let (passed, printed) = verify(project);
        assert!(passed == passes && printed.contains(words), "{printed}");
    };
    let accept =
        || assert!(Command::new(SPLITCHECK).arg("accept").current_dir(project).output().unwrap().status.success());
    let right = fs::read_to_string(project.join(READER)).unwrap();
    let broken = right.replace("position >= end ||", "position > end ||");
    assert_ne!(right, broken);

    expect(true, "pass: no findings");

    fs::write(project.join(READER), &broken).unwrap();
    expect(false, "A line that starts on a cut is read twice");
    for extension in ["html", "md", "xml"] {
        let report = fs::read_to_string(project.join(format!("target/splitcheck.{extension}"))).unwrap();
        assert!(report.contains("is read twice"), "{report}");
    }

    accept();
    expect(true, "known: A line that starts");

    fs::write(project.join(READER), &right).unwrap();
    expect(false, "fixed: A line that starts");
    accept();
    expect(true, "pass: no findings");

    fs::write(project.join(READER), &broken).unwrap();
    expect(false, "This was fixed, and is back.");
}
