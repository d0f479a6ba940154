//! One plan on one input, described well enough to tell and to draw. Its size is bounded,
//! whatever the size of the input.

use crate::{Failure, Injection, Landmark, Mark, Options, Range};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    pub input_bytes: u64,
    /// What the input is made of: `2 bzip2 blocks`.
    pub layout: String,
    /// A file that is small or repetitive, as an expression to paste: `"a\nb"`, or `"x" * 8191 + "\r\n"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    pub options: Options,
    /// The same under the reader's own names, with those of its variant. Empty if that would change nothing.
    #[serde(default, skip_serializing_if = "Options::is_empty")]
    pub settings: Options,
    pub injection: Injection,
    /// A split size at which the subject's own splitter reaches this, if one does.
    pub split_size: Option<u64>,
    /// What went wrong, in a few words: `1 record is read twice`.
    pub summary: String,
    /// How many records went wrong.
    pub affected: u64,
    /// One record's story: `"b" comes from [13,26) and again from [26,39)`.
    pub record: String,
    /// The cut that is to blame, unless the unsplit read is wrong.
    pub cut: Option<u64>,
    /// Where that cut lies: `26, just before a bzip2 block marker at [26,33)`.
    pub cut_place: Option<String>,
    /// The landmark nearest that cut: `a bzip2 block marker`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub landmark_name: String,
    /// The file's bytes round the cut.
    pub excerpt: Option<Excerpt>,
    /// At most 64, those nearest the cut, in file order.
    pub landmarks: Vec<Landmark>,
    /// What should have been read, in order: at most 24 stretches, those nearest the fault.
    pub expected: Vec<Stretch>,
    /// The reads in file order: at most 12, those nearest the fault.
    pub reads: Vec<Read>,
    /// How many reads the whole plan has.
    pub total_reads: u64,
}

/// All of a file of at most 72 bytes, or 32 bytes of a longer one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub start: u64,
    pub bytes: Vec<u8>,
}

/// What one split returned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Read {
    /// None for an opaque split, or for one of several files.
    pub range: Option<Range>,
    /// How to refer to it: `[13,26)`, `split 3`, `b.txt [0,9)`.
    pub label: String,
    pub count: u64,
    /// At most 12 stretches.
    pub records: Vec<Stretch>,
    pub failure: Option<Failure>,
}

/// One record, or a run of neighbours that met the same fate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    pub mark: Mark,
    pub count: u64,
    /// Quoted, escaped and cut short: `"b"`, or `"144395" to "272918"`.
    pub text: String,
    /// The bytes that hold it, or its compressed blocks. Known only for expected records.
    pub bytes: Option<Range>,
}

/// Which plans failed on the input where a finding was first seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FailureMap {
    pub input_bytes: u64,
    /// The cuts that were tried and those to blame, as at most 200 runs each.
    pub cuts_tried: Vec<Range>,
    pub cuts_failed: Vec<Range>,
    /// The same for split sizes.
    pub sizes_tried: Vec<Range>,
    pub sizes_failed: Vec<Range>,
}
