//! A user's folder, and the commands that they run in it.

use super::ran::Ran;
use std::path::PathBuf;
use std::process::Command;

const REPORT: &str = "report.json";

pub struct Folder {
    root: tempfile::TempDir,
    variables: Vec<(&'static str, String)>,
}

impl Folder {
    pub fn new() -> Self {
        Self { root: tempfile::tempdir().unwrap(), variables: Vec::new() }
    }

    pub fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, bytes);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Sets a variable for every later command.
    pub fn export(&mut self, name: &'static str, value: &str) -> &Self {
        self.variables.push((name, value.into()));
        self
    }

    /// A subject may hold any quotes, so subjects are given apart from the flags, which are split as by a shell.
    pub fn command(&self, words: &[&str], flags: &str) -> Command {
        let _ = std::fs::remove_file(self.path(REPORT));
        let mut command = Command::new(env!("CARGO_BIN_EXE_splitcheck"));
        command.args(words).args(shlex::split(flags).unwrap());
        if matches!(words[0], "check" | "compare") {
            command.args(["--report", REPORT]);
        }
        command.current_dir(self.root.path()).env_remove("READER").envs(self.variables.iter().cloned());
        command
    }

    pub fn run(&self, words: &[&str], flags: &str) -> Ran {
        let output = self.command(words, flags).output().unwrap();
        self.ran(output.status.code().unwrap(), &[output.stdout, output.stderr].concat())
    }

    pub fn check(&self, subject: &str, flags: &str) -> Ran {
        self.run(&["check", subject], flags)
    }

    pub fn ran(&self, code: i32, said: &[u8]) -> Ran {
        let report = std::fs::read(self.path(REPORT)).map(|json| serde_json::from_slice(&json).unwrap());
        Ran { code, said: String::from_utf8_lossy(said).into(), report: report.unwrap_or_default() }
    }
}

/// Checks a subject that needs no file of the user's.
pub fn check(subject: &str, flags: &str) -> Ran {
    Folder::new().check(subject, flags)
}

/// Distinct lines of `width` bytes each, the LF included.
pub fn lines(count: usize, width: usize) -> String {
    (0..count).map(|number| format!("{number:x<0$}\n", width - 1)).collect()
}
