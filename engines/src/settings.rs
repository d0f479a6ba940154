//! What a subject is opened with.

use splitcheck_oracles::Options;
use std::path::PathBuf;
use std::time::Duration;

/// The flags that choose and configure a subject, as opposed to what it reads and how that is cut.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// `--input-format`: the class under test.
    pub input_format: Option<String>,
    /// `--output-format`: the class that writes its input.
    pub output_format: Option<String>,
    /// `--classpath`.
    pub classpath: Option<String>,
    /// `--packages`: lists of Maven coordinates or pip requirements, as they were typed.
    pub packages: Vec<String>,
    /// `-D`. These are also merged into each input's options, which is how readers receive them.
    pub defines: Options,
    /// `--storage`: what a JVM subject reads through.
    pub storage: Option<String>,
    /// `--timeout`: how long a child may stay silent, if not its default.
    pub timeout: Option<Duration>,
    /// The folder that children run in and that relative paths start from, if not the current one.
    pub folder: Option<PathBuf>,
    /// Whether only a snapshot names the subject. The folder's Maven wrapper and settings are then not run.
    pub named_by_snapshot: bool,
    /// Flags for a subject's JVM, in place of those in `JAVA_TOOL_OPTIONS` and its like.
    pub jvm_flags: Option<Vec<String>>,
}

impl Settings {
    /// Only the folder, which may pick the JDK: for making what runs with any settings will share.
    pub(crate) fn of_folder(&self) -> Self {
        Self { folder: self.folder.clone(), ..Self::default() }
    }
}
