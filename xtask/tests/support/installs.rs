//! Real engines, installed once into the folder that Cargo keeps for tests.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A path under `fixtures/`.
pub fn fixture(name: &str) -> String {
    format!("{}/tests/verdicts/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The interpreter of a virtual environment that holds these requirements.
pub fn python(requirements: &[&str]) -> String {
    let folder = once(requirements, |folder| {
        run(Command::new("python3").args(["-m", "venv"]).arg(folder));
        run(Command::new(folder.join("bin/pip")).args(["install", "--quiet"]).args(requirements));
    });
    format!("{}/bin/python", folder.display())
}

/// A class path of just these artifacts, each `group:name:version`. Hadoop supplies the rest of what they need.
pub fn jars(artifacts: &[&str]) -> String {
    resolve(artifacts, "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>")
}

/// A class path of an artifact and all that it needs.
pub fn jar_with_dependencies(artifact: &str) -> String {
    resolve(&[artifact], "")
}

pub fn compile(sources: &[&str], classpath: &str, into: &Path) {
    run(Command::new("javac").args(["-proc:none", "-cp", classpath, "-d"]).arg(into).args(sources));
}

fn resolve(artifacts: &[&str], exclusions: &str) -> String {
    let dependency = |artifact: &&str| {
        let parts = ["groupId", "artifactId", "version"].iter().zip(artifact.split(':'));
        let elements: String = parts.map(|(element, text)| format!("<{element}>{text}</{element}>")).collect();
        format!("<dependency>{elements}{exclusions}</dependency>")
    };
    let dependencies: String = artifacts.iter().map(dependency).collect();
    let head = "<modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>0</version>";
    let folder = once(artifacts, |folder| {
        let pom = format!("<project>{head}<dependencies>{dependencies}</dependencies></project>");
        fs::write(folder.join("pom.xml"), pom).unwrap();
        let goal = ["-B", "-q", "dependency:copy-dependencies", "-DoutputDirectory=."];
        run(Command::new("mvn").args(goal).current_dir(folder));
    });
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut jars: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "jar")).collect();
    jars.sort();
    std::env::join_paths(jars).unwrap().into_string().unwrap()
}

/// The folder for these packages, which `install` fills unless an earlier run has finished doing so.
fn once(packages: &[&str], install: impl FnOnce(&Path)) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("engines");
    let folder = root.join(packages.join("+").replace([':', '='], "-"));
    fs::create_dir_all(&folder).unwrap();
    // One lock for all, since two Mavens that download at once can damage their local repository.
    let lock = File::create(root.join("lock")).unwrap();
    lock.lock().unwrap();
    if !folder.join("complete").exists() {
        install(&folder);
        File::create(folder.join("complete")).unwrap();
    }
    folder
}

#[track_caller]
fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}\n{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
}
