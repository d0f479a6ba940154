//! What is under test: a splitter and a reader, and what is known about them.

mod block_cache;
mod declaration;
pub mod io_meter;
mod job;
mod kept;
mod reader;
mod sink;
mod source;
mod splitter;
mod stock_splitter;

pub(crate) use declaration::corpus_of;
pub use declaration::{Amendment, Cuts, Declaration, Scope, SizeUnit};
pub use job::{FreshProcess, Job, Staged};
pub(crate) use kept::{Keeper, Kept};
pub use reader::{BatchReader, Reader};
pub use sink::{Limits, Sink};
pub use source::Source;
pub use splitter::{BatchSplitter, Extent, Split, Splitter, WholeJobs};
pub use stock_splitter::StockSplitter;

use crate::budgets::Pace;
use crate::error::Error;
use splitcheck_corpora::{Dialect, Input};
use splitcheck_oracles::Options;
use splitcheck_oracles::text::printable;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

/// A reader, perhaps a splitter, and a declaration. One name on the command line can stand for
/// several, which then share their `name` and their findings.
#[derive(Clone)]
pub struct Subject {
    pub(crate) name: String,
    /// Tells apart the readers that share a name.
    pub(crate) reader_name: String,
    pub(crate) reader: Arc<dyn BatchReader>,
    /// Without one, every non-empty range is fair and a split size cuts evenly.
    pub(crate) splitter: Option<Arc<dyn BatchSplitter>>,
    pub(crate) declaration: Declaration,
    /// The options of the variant that this is. The reader gets them, and no snapshot does.
    pub(crate) variant: Options,
    /// Other subjects that are shown each finding's witness.
    pub(crate) cross_checks: Vec<(CrossCheck, Subject)>,
    /// Where its splitter cuts a huge file with a given name and options, and its minimum. These are
    /// remembered because a splitter that reads that file hangs, which costs a timeout and a new process.
    pub(crate) cuts_when_huge: Arc<Mutex<CutsByFile>>,
}

type CutsByFile = BTreeMap<(String, Options), (Cuts, u64)>;

/// Why another subject is shown a finding's witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrossCheck {
    /// The reader is built on it, so a fault that both show is inherited.
    Parent,
    /// It runs the same reader in real jobs, which confirms the finding at its split size.
    RealJob,
}

impl Subject {
    /// A subject with no splitter and no dialect, which reads the `text` corpus by default.
    /// Any [`Reader`] is a [`BatchReader`].
    pub fn new(name: impl Into<String>, reader: impl BatchReader + 'static) -> Self {
        let (reader_name, splitter, declaration, variant, cross_checks, cuts_when_huge) = Default::default();
        let (name, reader) = (name.into(), Arc::new(reader));
        Self { name, reader_name, reader, splitter, declaration, variant, cross_checks, cuts_when_huge }
    }

    /// Judges the reader only at the cuts that `splitter` can make, and judges `splitter` too.
    /// Any [`Splitter`] is a [`BatchSplitter`].
    pub fn with_splitter(self, splitter: impl BatchSplitter + 'static) -> Self {
        Self { splitter: Some(Arc::new(splitter)), cuts_when_huge: Arc::default(), ..self }
    }

    /// Tells this reader apart from others of the same subject.
    pub fn with_reader_name(self, name: impl Into<String>) -> Self {
        Self { reader_name: name.into(), ..self }
    }

    /// Shows `other` the witness of each finding, and notes what it makes of it.
    pub fn with_cross_check(mut self, why: CrossCheck, other: Subject) -> Self {
        self.cross_checks.push((why, other));
        self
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

    /// Empty if the subject has only one reader.
    pub fn reader_name(&self) -> &str {
        &self.reader_name
    }

    /// Its reader.
    pub fn reader(&self) -> &dyn BatchReader {
        &*self.reader
    }

    /// What it has declared.
    pub fn declaration(&self) -> &Declaration {
        &self.declaration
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

    pub(crate) fn scope(&self) -> Scope {
        self.declaration.scope.unwrap_or_default()
    }

    pub(crate) fn runs_whole_jobs(&self) -> bool {
        self.splitter.as_ref().is_some_and(|splitter| splitter.runs_whole_jobs())
    }

    pub(crate) fn is_injectable(&self) -> bool {
        self.declaration.injectable.unwrap_or(true)
    }

    pub(crate) fn takes(&self, input: &Input) -> Result<bool, Error> {
        Ok(self.reader.takes(input) && self.declaration.takes(input)?)
    }
}
