//! The one value that every report is a view of.

use crate::{Covered, Difference, FailureCount, Finding, Outcomes, Status};
use serde::{Deserialize, Serialize};
use std::fmt;

pub const REPORT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub version: u32,
    /// What was asked for. Only shards of the same request merge.
    pub request: String,
    pub shard: Option<Shard>,
    /// Whether the run was cut short by a signal.
    pub interrupted: bool,
    /// The two subjects, if this is a comparison.
    pub compared: Option<[String; 2]>,
    pub results: Vec<Row>,
    pub findings: Vec<Finding>,
    pub differences: Vec<Difference>,
    /// Whole sentences about the run, such as how far a time budget reached.
    pub notes: Vec<String>,
}

/// Part `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

/// One reader of one subject on one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub subject: String,
    /// Empty if the subject has only one reader.
    pub reader: String,
    pub corpus: String,
    pub case: String,
    /// The row's place in the whole run, whichever shard ran it.
    pub order: u64,
    /// Whether the case is a user's file, which must be checked in its own right.
    #[serde(default)]
    pub is_file: bool,
    /// Whether the reader runs whole jobs, whose cuts cannot be seen.
    #[serde(default)]
    pub is_job: bool,
    /// Whether a hang or a crash ended its sweep.
    #[serde(default)]
    pub halted: bool,
    pub verdict: Verdict,
    #[serde(default)]
    pub outcomes: Outcomes,
    /// The reader's words on the first input that it failed to read unsplit.
    #[serde(default)]
    pub refusal: Option<String>,
    #[serde(flatten)]
    pub counts: Counts,
    pub covered: Covered,
    pub notes: Vec<String>,
    pub failures: Vec<FailureCount>,
}

impl Row {
    /// A row of a generated case with nothing in it yet.
    pub fn new(subject: &str, reader: &str, corpus: &str, case: &str, order: u64) -> Self {
        let [subject, reader, corpus, case] = [subject, reader, corpus, case].map(String::from);
        let (is_file, is_job, halted, outcomes, refusal, counts, covered, notes, failures) = Default::default();
        let verdict = Verdict::Unchecked;
        Self {
            subject,
            reader,
            corpus,
            case,
            order,
            is_file,
            is_job,
            halted,
            verdict,
            outcomes,
            refusal,
            counts,
            covered,
            notes,
            failures,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// The inputs that the reader was given.
    pub inputs: u64,
    /// The plans that were judged right or wrong.
    pub plans: u64,
    /// Those that were unfair, had no truth to be held to, or came after a hang or a crash.
    #[serde(default)]
    pub unjudged_plans: u64,
    /// Those at a split size or a buffer size that the subject declined.
    #[serde(default)]
    pub declined_plans: u64,
    /// Those that were wrong with ranges shorter than the splitter's minimum, and right with real splits.
    #[serde(default)]
    pub unreachable_plans: u64,
    pub reads: u64,
    /// The records that the inputs hold, as this subject sees them.
    pub records: u64,
    /// Inputs that are known to hold no record.
    pub empty_inputs: u64,
    /// Inputs that were read in more than one way.
    pub cut_inputs: u64,
    /// Inputs that the subject's splitter declines to cut.
    pub unsplittable_inputs: u64,
    pub refused_inputs: u64,
    /// Dynamic splits.
    pub handovers_asked: u64,
    pub handovers_granted: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.inputs += other.inputs;
        self.plans += other.plans;
        self.unjudged_plans += other.unjudged_plans;
        self.declined_plans += other.declined_plans;
        self.unreachable_plans += other.unreachable_plans;
        self.reads += other.reads;
        self.records += other.records;
        self.empty_inputs += other.empty_inputs;
        self.cut_inputs += other.cut_inputs;
        self.unsplittable_inputs += other.unsplittable_inputs;
        self.refused_inputs += other.refused_inputs;
        self.handovers_asked += other.handovers_asked;
        self.handovers_granted += other.handovers_granted;
    }
}

/// Ordered so that the greatest of some rows' verdicts speaks for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// A case that gave no evidence, in a corpus whose other cases give enough.
    Unchecked,
    Refused,
    Unsplittable,
    Pass,
    Known,
    Inconclusive,
    Fail,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How a run ends. The value is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Everything checked holds, or fails as already accepted.
    Holds = 0,
    /// There is a new or changed finding, or a difference.
    Fails = 1,
    /// The check could not be made.
    Unchecked = 2,
}

impl Results {
    pub fn new(request: impl Into<String>) -> Self {
        Self {
            version: REPORT_VERSION,
            request: request.into(),
            shard: None,
            interrupted: false,
            compared: None,
            results: Vec::new(),
            findings: Vec::new(),
            differences: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn outcome(&self) -> Outcome {
        let has = |verdict| self.results.iter().any(|row| row.verdict == verdict);
        let inconclusive = has(Verdict::Inconclusive);
        if has(Verdict::Fail)
            || !self.differences.is_empty()
            || self.findings.iter().any(|finding| finding.status != Status::Known)
        {
            Outcome::Fails
        } else if self.interrupted || inconclusive || (self.results.is_empty() && self.shard.is_none()) {
            Outcome::Unchecked
        } else {
            Outcome::Holds
        }
    }
}
