//! What is under test: a splitter and a reader, and what is known about them.

mod block_cache;
mod job;
mod reader;
mod sink;
mod source;
mod splitter;

pub use job::{Job, Staged};
pub use reader::Reader;
pub use sink::Sink;
pub(crate) use sink::{Kept, Limits};
pub use source::Source;
pub use splitter::{Extent, Split, Splitter};

use crate::{Dialect, Input};
use std::sync::Arc;

/// A reader, perhaps with a splitter. One name on the command line can stand for several, as
/// `hadoop` does for each of its stock classes; they share their `name` and their findings.
#[derive(Clone)]
pub struct Subject {
    pub(crate) name: String,
    /// Tells apart the readers that share a name.
    pub(crate) reader_name: String,
    pub(crate) reader: Arc<dyn Reader>,
    /// Without one, every non-empty range is fair and a split size cuts evenly.
    pub(crate) splitter: Option<Arc<dyn Splitter>>,
    pub(crate) dialect: Option<Dialect>,
    /// The corpora that it reads when none is asked for.
    pub(crate) corpora: Vec<String>,
    pub(crate) reach: Reach,
    /// Leaves out inputs that it cannot be told how to read, such as those with an option it lacks.
    pub(crate) understands: fn(&Input) -> bool,
    pub(crate) pace: Pace,
    /// Whether it honours a job's short reads and buffer size.
    pub(crate) injectable: bool,
    pub(crate) ordered: bool,
    /// Whether [`Reader::read_and_hand_over`] is implemented.
    pub(crate) hands_over: bool,
    /// Whether each split is a whole job, which cuts the input in ways that cannot be seen.
    pub(crate) whole_jobs: bool,
    /// The setting through which its users choose a split size.
    pub(crate) size_setting: Option<String>,
    /// The Hadoop class that it runs, if it is one.
    pub(crate) input_format: Option<crate::external::InputFormat>,
    /// The stock reader that it extends. A fault that both show is inherited.
    pub(crate) parent: Option<Arc<Subject>>,
    /// The same engine run as real jobs, which confirms each finding at its split size.
    pub(crate) real_job: Option<Arc<Subject>>,
    /// Makes inputs in the subject's own format, for a seed.
    pub(crate) writer: Option<Arc<Writer>>,
    /// What its splitter has answered so far.
    pub(crate) asked_of_huge_files: Arc<crate::judge::AskedOfHugeFiles>,
}

pub(crate) type Writer = dyn Fn(u64) -> Result<Vec<Input>, crate::Error> + Send + Sync;

/// What a subject is given when the user names corpora or files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Only generated inputs of its own corpora.
    Generated,
    /// Those, and users' files in the same formats.
    OwnFormats,
    /// Whatever is asked for.
    Anything,
}

/// What one read costs, which sets how much the default sweep does. It is declared, not
/// measured, so that a run is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pace {
    /// Under a microsecond.
    InProcess,
    /// Tens of microseconds, as in a long-lived child.
    Adapter,
    /// Milliseconds, as in a query engine.
    Engine,
    /// A process or a job for each read.
    Process,
}

impl Subject {
    /// A subject with no splitter and no dialect, which reads the `text` corpus by default.
    pub fn new(name: impl Into<String>, reader: impl Reader + 'static) -> Self {
        Self {
            name: name.into(),
            reader_name: String::new(),
            reader: Arc::new(reader),
            splitter: None,
            dialect: None,
            corpora: vec!["text".into()],
            reach: Reach::Anything,
            understands: |_| true,
            pace: Pace::InProcess,
            injectable: true,
            ordered: true,
            hands_over: false,
            whole_jobs: false,
            size_setting: None,
            input_format: None,
            parent: None,
            real_job: None,
            writer: None,
            asked_of_huge_files: Arc::default(),
        }
    }

    /// Judges the reader only at the cuts that `splitter` can make, and judges `splitter` too.
    pub fn with_splitter(self, splitter: impl Splitter + 'static) -> Self {
        Self { splitter: Some(Arc::new(splitter)), asked_of_huge_files: Arc::default(), ..self }
    }

    /// Holds the reader to what was written, not merely to its own unsplit read.
    pub fn with_dialect(self, dialect: Dialect) -> Self {
        Self { dialect: Some(dialect), ..self }
    }

    /// Also checks dynamic splitting, through [`Reader::read_and_hand_over`].
    pub fn with_handover(self) -> Self {
        Self { hands_over: true, ..self }
    }

    /// The name that reports and snapshots use.
    pub fn name(&self) -> &str {
        &self.name
    }
}
