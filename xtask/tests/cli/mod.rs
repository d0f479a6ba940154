//! The command line as users meet it. Only ignored tests need more than Rust.

mod adapters;
mod campaigns;
mod checking;
mod configuration;
mod gate;
#[cfg(unix)]
mod inputs;
mod insta_tool;
#[cfg(unix)]
mod manual;
mod released;
#[cfg(unix)]
mod signals;
mod snapshots;

use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// A user's empty folder.
struct Folder(tempfile::TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// A copy of what a released version stored. The original lies outside every package, where
    /// `cargo insta` cannot delete its snapshots.
    fn stored_by(release: &str) -> Self {
        let (folder, stored) = (Self::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance/released"));
        files_under(&stored.join(release)).into_iter().for_each(|(name, bytes)| folder.write(&name, bytes));
        folder
    }

    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_under(self.0.path())
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The paths of the files in the default snapshot folder.
    fn snapshots(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.path("splitcheck-snapshots")).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| format!("splitcheck-snapshots/{}", entry.unwrap().file_name().display())).collect();
        names.sort();
        names
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_splitcheck"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
    }

    /// Runs a command line while the example reader has these faults.
    fn with_faults(&self, faults: &str, line: &str) -> Ran {
        let output = self.command(line).env("FAULTS", faults).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    fn run(&self, line: &str) -> Ran {
        self.with_faults("", line)
    }
}

impl Ran {
    /// Asserts the exit code, and that each phrase is on the stream where it belongs, however it is wrapped.
    #[track_caller]
    fn is(self, code: i32, phrases: &[&str]) -> Self {
        let said = if code == 2 && !self.err.is_empty() { &self.err } else { &self.out };
        let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            self.code == code && phrases.iter().all(|phrase| said.contains(phrase)),
            "exit {}, wanted {code} and {phrases:?}\n{}{}",
            self.code,
            self.out,
            self.err
        );
        self
    }
}

/// The `exec:` subject for `examples/line_reader.rs`, which Cargo does not build for one test alone.
static READER: LazyLock<String> = LazyLock::new(|| {
    let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join("line_reader");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/line_reader.rs");
    assert!(
        Command::new("rustc").args(["--edition", "2024", "-o"]).arg(&binary).arg(source).status().unwrap().success()
    );
    format!("exec:\"{}\" {{file}} {{start}} {{end}}", binary.display())
});

/// The bytes of each regular file under `root`, by its path from there.
fn files_under(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(root).into_iter().map(Result::unwrap);
    let name = |path: &Path| path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| (name(file.path()), std::fs::read(file.path()).unwrap())).collect()
}

fn shared(path: &str) -> String {
    shlex::try_quote(&format!("{}/../../shared/files/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap().into()
}
