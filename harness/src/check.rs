//! The library's front door: one assertion in a test.

use crate::error::{Error, ReadError};
use crate::judge::Overrides;
use crate::run::{Run, Target};
use crate::subject::{Sink, Source, Subject};
use crate::sweep::{Request, Sweep};
use splitcheck_oracles::{Outcome, Range, Results};
use splitcheck_reports::text::{self, Style};
use std::fmt;
use std::path::PathBuf;

/// Sweeps the `text` corpus with `read`, which is held to its own unsplit read.
///
/// # Panics
///
/// With the report, unless each record is read exactly once.
#[track_caller]
pub fn assert_exactly_once(
    read: impl Fn(&mut Source, Range, &mut Sink) -> Result<(), ReadError> + Send + Sync + 'static,
) {
    Check::new(Subject::new("reader", read)).assert_exactly_once();
}

/// A check of one subject. It reads and writes no snapshot.
///
/// ```
/// use splitcheck::{Check, Dialect, Reference, StockSplitter, Subject};
///
/// let subject = Subject::new("mine", Reference).with_splitter(StockSplitter::Spark).with_dialect(Dialect::HADOOP);
/// Check::new(subject).corpus("bzip2/tiny-blocks").seeds(0..3).assert_exactly_once();
/// ```
#[derive(Clone)]
pub struct Check {
    subject: Subject,
    request: Request,
}

impl Check {
    /// A check of `subject` on its default corpora, at the default seed.
    pub fn new(subject: Subject) -> Self {
        Self { subject, request: Request::default() }
    }

    /// Reads `CORPUS[/CASE][@SEED]`. Repeat it for more.
    pub fn corpus(mut self, selector: impl Into<String>) -> Self {
        self.request.corpora.push(selector.into());
        self
    }

    /// Reads a file of your own, or each file in a folder. Repeat it for more.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.request.files.push(path.into());
        self
    }

    /// Generates each case at each of these seeds.
    pub fn seeds(mut self, seeds: std::ops::Range<u64>) -> Self {
        self.request.seeds = seeds;
        self
    }

    /// Runs exactly this sweep.
    pub fn sweep(mut self, sweep: Sweep) -> Self {
        self.request.sweep = sweep;
        self
    }

    /// Cuts at exactly this split size. Repeat it for more.
    pub fn split_size(mut self, size: u64) -> Self {
        self.request.sizes.push(size.max(1));
        self
    }

    /// Adds an option to every input.
    pub fn option(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.request.defines.insert(key.into(), value.into());
        self
    }

    /// Changes the rules of judgement.
    pub fn overrides(mut self, overrides: Overrides) -> Self {
        self.request.overrides = overrides;
        self
    }

    /// Runs it. A fault in the subject is part of the report; an error means that there is none.
    pub fn run(&self) -> Result<Report, Error> {
        let target = Target::new(vec![self.subject.clone()], &Default::default(), self.request.clone())?;
        Run::default().check(&[target]).map(Report)
    }

    /// Runs it.
    ///
    /// # Panics
    ///
    /// With the report, unless each record is read exactly once.
    #[track_caller]
    pub fn assert_exactly_once(&self) {
        match self.run() {
            Ok(report) => assert!(report.passed(), "\n{report}"),
            Err(error) => panic!("the check could not be made: {error}"),
        }
    }
}

/// What a check found. It displays as the command line prints it and holds no timing, so it suits
/// `insta::assert_snapshot!`.
#[derive(Clone, Debug)]
pub struct Report(Results);

impl Report {
    /// Whether each record was read exactly once, and enough was read to say so.
    pub fn passed(&self) -> bool {
        self.0.outcome() == Outcome::Holds
    }

    /// The rows and findings, as the JSON report has them.
    pub fn results(&self) -> &Results {
        &self.0
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&text::report(&self.0, Style::default()))
    }
}
