//! What is under test: a splitter and a reader, and what is known about them.

mod block_cache;
mod declaration;
pub(crate) mod io_meter;
mod job;
mod kept;
mod reader;
mod sink;
mod source;
mod splitter;

pub use declaration::{Amendment, Cuts, Declaration, Pace, SizeUnit};
pub use job::{Job, Staged};
pub(crate) use kept::{Keeper, Kept};
pub use reader::Reader;
pub(crate) use sink::Limits;
pub use sink::Sink;
pub use source::Source;
pub use splitter::{Extent, Split, Splitter};

use crate::{Anomaly, Dialect, Error, Failure, Input};
use splitcheck_oracles::Options;
use splitcheck_oracles::text::printable;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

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
    pub(crate) declaration: Declaration,
    /// The options of the variant that this is. The reader gets them, and no snapshot does.
    pub(crate) variant: Options,
    /// Whether each split is a whole job, which cuts the input in ways that cannot be seen.
    pub(crate) whole_jobs: bool,
    pub(crate) reach: Reach,
    /// Picks the inputs of a built-in reader where its declaration cannot.
    pub(crate) understands: fn(&Input) -> bool,
    /// The Hadoop class that it runs, if it is one.
    pub(crate) input_format: Option<crate::external::InputFormat>,
    /// The stock reader that it extends. A fault that both show is inherited.
    pub(crate) parent: Option<Arc<Subject>>,
    /// The same engine run as real jobs, which confirms each finding at its split size.
    pub(crate) real_job: Option<Arc<Subject>>,
    /// Makes inputs in the subject's own format, for a seed.
    pub(crate) writer: Option<Arc<Writer>>,
    /// Where its splitter cuts a huge file with a given name and options, and its minimum. These are
    /// remembered because a splitter that reads that file hangs, which costs a timeout and a new process.
    pub(crate) cuts_when_huge: Arc<Mutex<CutsByFile>>,
}

type CutsByFile = BTreeMap<(String, Options), (Cuts, u64)>;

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

impl Subject {
    /// A subject with no splitter and no dialect, which reads the `text` corpus by default.
    pub fn new(name: impl Into<String>, reader: impl Reader + 'static) -> Self {
        Self {
            name: name.into(),
            reader_name: String::new(),
            reader: Arc::new(reader),
            splitter: None,
            declaration: Declaration::default(),
            variant: Options::new(),
            whole_jobs: false,
            reach: Reach::Anything,
            understands: |_| true,
            input_format: None,
            parent: None,
            real_job: None,
            writer: None,
            cuts_when_huge: Arc::default(),
        }
    }

    /// Judges the reader only at the cuts that `splitter` can make, and judges `splitter` too.
    pub fn with_splitter(self, splitter: impl Splitter + 'static) -> Self {
        Self { splitter: Some(Arc::new(splitter)), cuts_when_huge: Arc::default(), ..self }
    }

    /// Says what the reader can do. A dialect and dynamic splitting that were set before are kept.
    pub fn with_declaration(mut self, declaration: Declaration) -> Self {
        let Declaration { dialect, hands_over, .. } = self.declaration;
        let (dialect, hands_over) = (declaration.dialect.or(dialect), declaration.hands_over || hands_over);
        self.declaration = Declaration { dialect, hands_over, ..declaration };
        self
    }

    /// Holds the reader to what was written, not merely to its own unsplit read.
    pub fn with_dialect(mut self, dialect: Dialect) -> Self {
        self.declaration.dialect = Some(dialect);
        self
    }

    /// Also checks dynamic splitting, through [`Reader::read_and_hand_over`].
    pub fn with_handover(mut self) -> Self {
        self.declaration.hands_over = true;
        self
    }

    /// The name that reports and snapshots use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// This reader under its declaration with `amendment` laid over it, and then each of its variants.
    pub(crate) fn declared(self, amendment: &Amendment) -> Result<Vec<Self>, Error> {
        let wrongly = |cause| Error::Setup(printable(&format!("{} is declared wrongly: {cause}", self.name)));
        let plain = Self { declaration: self.declaration.amended(amendment).map_err(wrongly)?, ..self };
        let variant = |(name, options): (&String, &Options)| Self {
            reader_name: format!("{} {name}", plain.reader_name).trim_start().into(),
            variant: options.clone(),
            ..plain.clone()
        };
        Ok([plain.clone()].into_iter().chain(plain.declaration.variants.iter().map(variant)).collect())
    }

    pub(crate) fn pace(&self) -> Pace {
        self.declaration.pace.unwrap_or(Pace::InProcess)
    }

    pub(crate) fn is_injectable(&self) -> bool {
        self.declaration.injectable.unwrap_or(true)
    }

    pub(crate) fn takes(&self, input: &Input) -> Result<bool, Error> {
        Ok((self.understands)(input) && self.declaration.takes(input)?)
    }

    /// Whether `failure` costs a timeout or a new process, which is too much to meet once a plan.
    pub(crate) fn halts_at(&self, failure: &Failure) -> bool {
        failure.anomaly == Anomaly::Hang || (failure.anomaly == Anomaly::Crash && self.pace() != Pace::InProcess)
    }
}
