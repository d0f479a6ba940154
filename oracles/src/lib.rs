//! What was written plus what was read gives anomalies. Pure: no I/O, no formats, no threads.
//!
//! This crate also owns the types that every other part of splitcheck shares.

mod anomaly;
mod covered;
mod diff;
mod digest;
mod finding;
mod forms;
mod landmark;
mod outcome;
mod plan;
mod record;
mod results;
mod signature;
pub mod text;
mod tiling;
mod witness;

pub use anomaly::{Anomaly, Failure};
pub use covered::{Covered, SweepKind};
pub use diff::{Diff, Mark, diff};
pub use digest::{Digest, Fingerprint, Rules};
pub use finding::{Difference, DifferenceKind, Finding, Status};
pub use forms::{Failures, Form, findings_of, joined};
pub use landmark::{Landmark, LandmarkKind, Place, Site, nearest, sites};
pub use outcome::{InputOutcome, Outcomes};
pub use plan::{Injection, Plan, Range};
pub use record::{Key, Options, Record};
pub use results::{Counts, Outcome, REPORT_VERSION, Results, Row, Shard, Verdict};
pub use signature::{
    FAR_OFFSET, FailureClass, FailureCount, ROWS, SHORT_READS, SHORT_SIZE, SMALL_BUFFER, Signature, UNTRACED, leaders,
};
pub use tiling::{Flaw, coverage_flaw};
pub use witness::{Excerpt, FailureMap, Read, Stretch, Witness};
