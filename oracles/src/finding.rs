//! What a run reports: faults of one subject, and differences between two.

use crate::{Anomaly, FailureClass, FailureMap, Form, Range, Signature, Witness};
use serde::{Deserialize, Serialize};

/// One fault, however many plans show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub subject: String,
    /// Which of the subject's readers the witness ran on; empty if it has only one.
    pub reader: String,
    /// Where it was first seen: a case id, or a user's file.
    pub case: String,
    /// What happens, and when: `A line that starts on a cut is read twice`.
    #[serde(default)]
    pub heading: String,
    pub anomaly: Anomaly,
    pub signature: Signature,
    /// The other ways in which it shows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forms: Vec<Form>,
    /// How its witness fails once that is uncompressed, or moved from a far offset.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plainer: Vec<FailureClass>,
    pub status: Status,
    /// The size of the witness's input.
    pub input_bytes: u64,
    /// The witness's ranges.
    pub ranges: Vec<Range>,
    pub split_size: Option<u64>,
    /// The setting that gives that size: `mapreduce.input.fileinputformat.split.maxsize=13`.
    pub split_setting: Option<String>,
    /// Whether it happens at the split size that users get if they set none, as a sentence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_defaults: Option<String>,
    /// The path of its snapshot, if one is kept.
    pub snapshot: Option<String>,
    pub failing_plans: u64,
    /// The indices in `results` of the rows that show it.
    pub rows: Vec<usize>,
    /// The smallest failure.
    pub witness: Witness,
    /// The failure as first seen, if it has been shrunk since.
    pub original: Option<Witness>,
    pub map: FailureMap,
    /// Whole sentences: what changed, that the fault is inherited, and the like.
    pub notes: Vec<String>,
    /// What to type next, each with a one-word label: `replay`, `accept`.
    pub commands: Vec<(String, String)>,
}

/// How a finding stands against the accepted snapshots. Only `Known` passes the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Known,
    /// Accepted, and no longer failing. The witness shows the right records.
    Fixed,
    /// Accepted, and failing in another way or in other places.
    Changed,
    New,
}

/// One way in which two subjects differ on the same plans, or one subject from its pinned output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub kind: DifferenceKind,
    pub case: String,
    /// What differs, in a few words.
    pub summary: String,
    /// Sentences, or the lines of a diff.
    pub details: Vec<String>,
    /// How many plans show it.
    pub plans: u64,
    /// Each subject's name and what it did with one such plan. Empty for pinned output.
    pub sides: Vec<(String, Witness)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DifferenceKind {
    /// They return different records even unsplit.
    Content,
    /// Both are exactly-once, but give a record to different ranges.
    Ownership,
    /// At least one is not exactly-once.
    Wrong,
    /// The output is not what was pinned.
    Pin,
}
