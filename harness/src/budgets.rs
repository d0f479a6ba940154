//! Every budget and threshold that sizes a run or bears on a verdict, with its reason.
//!
//! Work is sized by counts, never by a clock, so that a run is the same on every machine. Changing
//! an entry that shapes the default sweep needs a new `sweep::REVISION`.

// Entries that are read together share one comment.
#![allow(missing_docs)]

use serde::{Deserialize, Serialize};
use std::time::Duration;

const KIB: u64 = 1024;
const MIB: u64 = 1024 * KIB;
const MILLISECOND: u64 = 1_000_000;

/// What one read costs, which sets how much the default sweep does. It is declared, not
/// measured, so that a run is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

/// What depends on the cost of a subject's reads. Costs are estimates, in nanoseconds.
pub struct PaceBudget {
    /// The cost of a read of a tiny input.
    pub read_cost: u64,
    /// The cost of each further KiB.
    pub kilobyte_cost: u64,
    /// What one generated case may cost, so that a corpus takes seconds.
    pub case_cost: u64,
    /// The reads that an input gets however many inputs share its case.
    pub min_reads: u64,
    /// The inputs of one case that are read. A slow subject gains more from cuts than from further inputs.
    pub max_inputs: usize,
    /// The inputs of a crossed case that are read beyond the sample that keeps every pair of features.
    pub further_crossed_inputs: usize,
    /// The split sizes at which a whole job reads each input of that sample. Sizes are a job's only way to a cut.
    pub crossed_jobs: u64,
    /// Reads in one batch: enough to hide a round trip to a child, few enough to share among workers.
    pub batch_reads: u64,
    /// The reads of tiny inputs that shrinking one finding may take.
    pub shrink_reads: i64,
    /// The cuts, near the one that failed, that are tried in each smaller input.
    pub shrink_cuts: usize,
    /// How many of the reader's own record edges are searched for by ranges, each with some 25 reads.
    pub edges_by_range: u64,
    /// The same by first splits, each of which reads the file up to its cut.
    pub edges_by_split: u64,
    /// Whether it can afford every range of a tiny input when shrinking, every dynamic split, and a detailed pin.
    pub is_quick: bool,
    /// An input that is there for its own plans is left out if it has more records than this.
    pub max_aimed_records: u64,
    /// Whether a new process is cheap enough to end one for each range of gigabytes that is asked for.
    pub restarts_cheaply: bool,
    /// How long a child may stay silent. A query engine compiles code in its first read.
    pub timeout: Duration,
}

const IN_PROCESS: PaceBudget = PaceBudget {
    read_cost: 1_000,
    kilobyte_cost: 1_000,
    case_cost: 25 * MILLISECOND,
    min_reads: 128,
    max_inputs: usize::MAX,
    further_crossed_inputs: usize::MAX,
    crossed_jobs: 128,
    batch_reads: 2048,
    shrink_reads: 200_000,
    shrink_cuts: 8,
    edges_by_range: 32,
    edges_by_split: 4,
    is_quick: true,
    max_aimed_records: u64::MAX,
    restarts_cheaply: true,
    timeout: Duration::from_secs(3),
};
const ADAPTER: PaceBudget = PaceBudget {
    read_cost: 50_000,
    kilobyte_cost: 8_000,
    case_cost: 150 * MILLISECOND,
    min_reads: 48,
    further_crossed_inputs: 192,
    shrink_reads: 20_000,
    ..IN_PROCESS
};
const ENGINE: PaceBudget = PaceBudget {
    read_cost: 3 * MILLISECOND,
    kilobyte_cost: 20_000,
    case_cost: 900 * MILLISECOND,
    min_reads: 32,
    max_inputs: 24,
    further_crossed_inputs: 0,
    crossed_jobs: 48,
    batch_reads: 128,
    shrink_reads: 1_500,
    shrink_cuts: 2,
    edges_by_range: 4,
    edges_by_split: 2,
    is_quick: false,
    max_aimed_records: 70_000,
    restarts_cheaply: false,
    timeout: Duration::from_secs(20),
};
const PROCESS: PaceBudget = PaceBudget {
    read_cost: 10 * MILLISECOND,
    kilobyte_cost: 10_000,
    case_cost: 1000 * MILLISECOND,
    min_reads: 16,
    max_inputs: 12,
    crossed_jobs: 16,
    shrink_reads: 500,
    max_aimed_records: u64::MAX,
    restarts_cheaply: true,
    timeout: Duration::from_secs(3),
    ..ENGINE
};

impl Pace {
    pub fn budget(self) -> &'static PaceBudget {
        match self {
            Self::InProcess => &IN_PROCESS,
            Self::Adapter => &ADAPTER,
            Self::Engine => &ENGINE,
            Self::Process => &PROCESS,
        }
    }
}

// ---- Verdicts ----

/// A reader that fails unsplit on this share of a corpus's cases was given the wrong corpus. A parser
/// of another format still gets through a few, such as those of blank lines or bare numbers.
pub const WRONG_CORPUS_SHARE: f64 = 0.8;
/// A pass needs most cases checked, and half of the inputs. With this share of the cases it can do without
/// the second: one case may hold hundreds of inputs so short that a sound filter drops them all.
pub const AMPLE_CASE_SHARE: f64 = 2.0 / 3.0;
/// An accepted unstable finding covers this many times the share of plans that it spoiled then...
pub const UNSTABLE_GROWTH: f64 = 3.0;
/// ...and this share more, since one unlucky read spoils every plan that shares its range.
pub const UNSTABLE_SLACK: f64 = 0.02;

// ---- Running plans ----

/// The bytes that one batch of reads covers, so that workers share a large file.
pub const BATCH_BYTES: u64 = 4 * MIB;
/// One plan's splits are all held at once.
pub const MAX_SPLITS: u64 = 1 << 20;
/// A read may return this many records, or bytes, for each byte of its input before it counts as endless...
pub const OUTPUT_PER_BYTE: u64 = 64;
/// ...and these besides, for a reader that annotates tiny inputs...
pub const SPARE_OUTPUT_RECORDS: u64 = 100_000;
pub const SPARE_OUTPUT_BYTES: u64 = 64 * MIB;
/// ...or this many times what the unsplit read returned, which leaves room for duplicates to show as such.
pub const OUTPUT_PER_UNSPLIT: u64 = 4;
/// Nothing says what the unsplit read may return, so it gets this many times as much for each byte.
pub const UNSPLIT_OUTPUT_FACTOR: u64 = 16;
/// How much a file of unknown format is taken to expand, since it may be compressed.
pub const UNKNOWN_EXPANSION: u64 = 16;
/// How much a compressed file is taken to expand, before it has been decoded.
pub const GUESSED_EXPANSION: u64 = 64;
/// A reader that takes this much of a sparse file has strayed into a hole of gigabytes.
pub const MAX_SPARSE_BYTES: u64 = 16 * MIB;
/// A reader that asks this often for bytes past the end is in an endless loop.
pub const MAX_READS_AT_END: u32 = 1_000_000;
/// A reader that names its file in records does so in the first split of this size.
pub const PORTABILITY_BYTES: u64 = MIB;

// ---- Timeouts, which only ever decide that a read hangs ----

/// A reader that filters may pass over a whole file in silence, at no less than this speed.
pub const SLOWEST_BYTES_PER_SECOND: u64 = 2 * MIB;
/// A job may return nothing until its last piece is read, and schedule each piece this slowly.
pub const SLOWEST_PIECE: Duration = Duration::from_millis(20);
/// A read that is late may only have been starved, so its second try gets this many times as long.
pub const RETRY_FACTOR: u32 = 3;
/// Starting loads a runtime and an engine, which takes this many times a read's limit, and at least `MIN_START`.
pub const START_FACTOR: u32 = 20;
pub const MIN_START: Duration = Duration::from_secs(10);
/// Once a subject is known to hang, it gets this many times its longest harmless silence, and at least `MIN_TIMEOUT`.
pub const KNOWN_HANG_FACTOR: u32 = 4;
pub const MIN_TIMEOUT: Duration = Duration::from_millis(250);
/// On a larger input a sound splitter may run out of time, if it scans on from each of many cuts.
pub const QUICK_TO_SPLIT_BYTES: u64 = 16 * KIB;

// ---- Fair cuts ----

/// Up to this length a splitter is simply asked for splits of one byte.
pub const PROBE_EVERY_BYTE: u64 = 2 * KIB;
/// A larger file's first bytes are asked about in the same way, to learn cheaply that there is no minimum.
pub const PROBE_PREFIX_BYTES: u64 = 64;
/// A question about a minimum makes at most this many splits.
pub const PROBE_SPLITS: u64 = 4096;
/// Sizes that cut at a landmark are asked about too, since a splitter may steer round those alone.
pub const PROBE_LANDMARK_SIZES: usize = 32;
/// A size that counts something other than bytes is searched for in steps of this factor.
pub const PROBE_STEP: u64 = 256;
/// The minimums that a splitter which leaves a file whole is tried for: that of a SequenceFile, and two HDFS blocks.
pub const USUAL_MINIMUMS: [u64; 2] = [128 * KIB, 256 * MIB];
/// A range of this length stands for one of any larger minimum, which would cost too much to read.
pub const MAX_REAL_RANGE: u64 = MIB;
/// Padding comes in multiples of this, so that the input keeps its place against any usual buffer.
pub const PADDING_STEP: u64 = 64 * KIB;
/// Hadoop joins a last split to the one before if it is shorter than the size divided by this.
pub const SLOP_DIVISOR: u64 = 10;

// ---- Windows and landmarks ----

/// An input that decodes to more than this is cut inside windows, not read from end to end for each cut.
pub const WHOLE_PLAN_BYTES: u64 = 256 * KIB;
/// A window extends this far to each side of a cut, which is past a 64 KiB buffer.
pub const WINDOW_RADIUS: u64 = 70 * KIB;
/// A window never starts this close to the file's start, where its edge would itself be a cut in the header.
pub const HEADER_BYTES: u64 = 16;
/// Past this many, landmarks are kept in ever rarer runs of `LANDMARK_RUN` neighbours, to bound memory.
pub const MAX_LANDMARKS: usize = 1 << 17;
pub const LANDMARK_RUN: u64 = 64;
/// Where landmarks were thinned, those this close to a failing cut are decoded again.
pub const LANDMARK_RADIUS: u64 = 256;
/// The search for edges through a subject's own splits goes no further, since each question reads up to its cut.
pub const MAX_FIRST_SPLIT: u64 = 8 * MIB;

/// A witness is padded to a reader's default split size only up to this one, and for this many of its cuts.
pub const MAX_DEFAULT_SIZE: u64 = 128 * MIB;
pub const DEFAULT_SIZE_CUTS: usize = 4;
/// A reader with no default is tried at this size, which is quick to pad to and yet one that a job might have.
pub const ROUND_SIZE: u64 = MIB;

// ---- Other layouts ----

/// A unit must be repeated this often for a shorter copy of the input to be another layout of it.
pub const MIN_REPEATS: usize = 16;
/// What a unit adds is learnt from copies with the first two of these counts, and checked on the third.
pub const REPEATS_READ: [usize; 3] = [4, 5, 9];
/// An input is laid out again only if it decodes to no more than this, or to the second if it must be compressed again.
pub const MAX_RELAID_BYTES: u64 = 64 * MIB;
pub const MAX_RECOMPRESSED_BYTES: u64 = 256 * KIB;

// ---- Sweeps ----

/// An input that is there for its own plans takes a given split size only if that makes at most this many splits.
pub const MAX_AIMED_SPLITS: u64 = 256;
/// Such an input is aimed at a declared size too if it holds no more than this many of it. Larger ones add only cost.
pub const MAX_AIMED_MULTIPLE: u64 = 3;
/// A reader that asks for fewer bytes at once has no buffer to aim at.
pub const MIN_SEEN_BUFFER: u64 = 512;
/// Of a range that spans a hole, only this many records are waited for...
pub const FIRST_RECORDS: u64 = 64;
/// ...which are expected from this many bytes.
pub const FIRST_RECORDS_BYTES: u64 = 128 * KIB;

/// Every range of this length takes half a million reads.
pub const MAX_EVERY_RANGE_BYTES: u64 = KIB;
/// Every size of this length takes fifteen million.
pub const MAX_EVERY_SIZE_BYTES: u64 = MIB;
/// A named sweep leaves out generated inputs that decode to more than this, which are there for their buffers.
pub const MAX_NAMED_SWEEP_BYTES: u64 = 32 * KIB;
/// Past this, the default sweep reads a file from end to end only once.
pub const LARGE_BYTES: u64 = 16 * MIB;
/// A user's file is worth this many generated cases.
pub const USER_FILE_SCALE: u64 = 16;
/// `--sweep landmarks` may do this many times the default sweep's work.
pub const NAMED_SWEEP_SCALE: u64 = 16;
/// What decompressing adds to the cost of a read, and of each KiB.
pub const DECODE_READ_COST: u64 = 150_000;
pub const DECODE_KILOBYTE_COST: u64 = 30_000;
/// A read is dear if it costs this many tiny reads, and at least `DEAR_READ_COST`. It then gets only `MIN_DEAR_READS`.
pub const DEAR_READ_FACTOR: u64 = 20;
pub const DEAR_READ_COST: u64 = MILLISECOND;
pub const MIN_DEAR_READS: u64 = 16;
/// The reads that the plans round one cut take.
pub const READS_PER_CUT: u64 = 5;
/// The cuts that an input gets however dear its reads: both ends of one landmark, and its inside.
pub const MIN_CUTS: u64 = 3;
/// Beside hand-made ranges, sizes get the reads divided by these: they mostly test the splitter, if there is one.
pub const SIZES_DIVISOR_WITH_SPLITTER: u64 = 2;
pub const SIZES_DIVISOR_WITHOUT_SPLITTER: u64 = 8;
/// The reads spent on sizes where the splitter leaves the input whole, to see that it always does.
pub const UNSPLITTABLE_READS: u64 = 16;
/// A file whose whole read costs this many reads starts at eight splits, so that workers share it.
pub const DEAR_PASS_READS: u64 = 64;
/// A job is not asked for more pieces than this unless the user names the size: an engine schedules each as a task.
pub const MAX_JOB_PIECES: u64 = 256;
/// A finding is not run as a real job of more tasks than this, each of which holds a copy of the configuration.
pub const MAX_CONFIRMING_TASKS: u64 = 1024;
/// A job's pieces cost one read for this many.
pub const PIECES_PER_READ: u64 = 64;
/// How many landmarks are placed across the edge of each buffer that a reader declares.
pub const LANDMARKS_PER_BUFFER: usize = 2;
/// The sizes that people give a buffer, for one that is neither declared nor seen.
pub const USUAL_BUFFERS: [u64; 8] = [1000, KIB, 4 * KIB, 8 * KIB, 10_000, 16 * KIB, 32 * KIB, 64 * KIB];
/// Dynamic splits are asked for after every record, so only in inputs this small...
pub const MAX_HANDOVER_BYTES: u64 = 4 * KIB;
/// ...and at every position only where records times bytes is at most this.
pub const MAX_EVERY_HANDOVER: u64 = 1 << 15;
/// Plans that passed are run again under other conditions: the reads divided by this, and at most `MAX_RERUNS`.
pub const RERUN_DIVISOR: u64 = 12;
pub const MAX_RERUNS: u64 = 200;
/// Where there are no single cuts, about this many sizes are run again.
pub const RERUN_SIZES: usize = 8;
/// This many of those are also run backwards, which is enough to meet a reader that keeps its place.
pub const BACKWARD_PLANS: usize = 4;
/// For inputs of up to each size: the short reads and the buffer sizes to inject. Larger inputs get larger
/// ones, since each costs a call. They are primes or tiny, to fall anywhere in a record.
pub const INJECTIONS: [(u64, &[u32], &[u32]); 3] =
    [(4 * KIB, &[1, 3], &[4]), (256 * KIB, &[61], &[509]), (LARGE_BYTES, &[4093], &[])];
/// Of a user's files, this many are kept in memory until the end, to be read in a fresh process.
pub const ISOLATED_FILES: u64 = 8;
/// The hole that shows whether a reader seeks: over `MAX_SPARSE_BYTES`, yet harmless to load whole.
pub const SEEK_PROBE_HOLE: u64 = 32 * MIB;
/// How many cuts near the landmarks of a sparse file's far island are tried.
pub const FAR_CUTS: usize = 6;

// ---- Explaining and shrinking ----

/// How many failing split sizes of one input are traced to their cuts by further reads.
pub const MAX_TRACED: usize = 8;
/// The memory for the records of a failing plan, and as much again for those expected. Past it, only the
/// records that differ are kept.
pub const KEPT_BYTES: u64 = 36 * MIB;
/// Those are found by sorting all records into this many buckets by their hash.
pub const BUCKETS: usize = 1 << 16;
/// How often a failure is run to tell a fault from luck, and how often one that is known to come and go.
pub const CONFIRMING_RUNS: usize = 3;
pub const UNSTABLE_RUNS: usize = 12;
/// A failure in an input that decodes to more than this is run once, and drawn from its window.
pub const CHEAP_TO_REPEAT_BYTES: u64 = MIB;
/// Records of an input with more bytes or records than these are not placed in the file, which takes another pass.
pub const MAX_LOCATED_BYTES: u64 = 16 * MIB;
pub const MAX_LOCATED_RECORDS: u64 = 1 << 20;
/// The search for a split size that makes a given cut tries this many, of at most `PROBE_SPLITS` splits each...
pub const SIZES_TRIED_FOR_CUT: usize = 24;
/// ...of which this many may cost a timeout or a pass over a large file.
pub const DEAR_SIZES_TRIED_FOR_CUT: usize = 2;
/// A witness is printed whole if that takes no more than this many of its bytes, counting a repeated unit once.
pub const MAX_QUOTED_BYTES: u64 = 200;
/// The features of a larger witness would take a pass to find, and tell little.
pub const MAX_SURVEYED_BYTES: u64 = 16 * MIB;
/// A plain copy of a witness is swept as one of a case of this many inputs, if it has no more than these bytes.
pub const PLAINER_CASE_INPUTS: usize = 8;
pub const MAX_PLAINER_BYTES: u64 = 256 * KIB;
/// While shrinking, inputs up to this length are simply swept in full.
pub const SHRINK_TINY_BYTES: u64 = 10;
/// How many sizes that cut at a landmark are tried on each smaller input.
pub const SHRINK_SIZES: usize = 8;
/// And how many just below the one that failed.
pub const SHRINK_NEAR_SIZES: u64 = 3;
/// A size is tried on a smaller input if it makes no more splits than this, or than the failing size did.
pub const SHRINK_SPLITS: u64 = 64;
/// Cuts near this many landmarks are looked at for one that lies as the failing cut did.
pub const SHRINK_SPOTS: usize = 4096;
/// How many plans that span a large input are tried on each smaller one.
pub const SHRINK_LONG_PLANS: usize = 4;
/// Beside a read of a tiny input, this many bytes or records cost about as much again, up to `SHRINK_MAX_WEIGHT`
/// times where reads span only a window.
pub const SHRINK_WEIGHT_BYTES: u64 = 8 * KIB;
pub const SHRINK_WEIGHT_RECORDS: u64 = 64;
pub const SHRINK_MAX_WEIGHT: u64 = 128;
/// A hang or a crash costs a new process, which is worth this many reads and a quarter of those left.
pub const SHRINK_RESTART_READS: i64 = 1000;
/// A draft of more units first leaps to keeping only so many at each edge of its blocks. Several numbers
/// are tried, since alignments change.
pub const SHRINK_LEAP_UNITS: usize = 4096;
pub const SHRINK_LEAPS: [usize; 4] = [8, 9, 10, 64];
/// A fault that needs a size survives no removal. Above this length, so many misses in a row show that.
pub const SHRINK_THOROUGH_BYTES: u64 = 512;
pub const SHRINK_MISSES: usize = 24;

// ---- Side files, which are copied each time that an input is staged ----

pub const MAX_SIDE_FILES: usize = 256;
pub const MAX_INDEX_BYTES: u64 = 1024 * MIB;
pub const MAX_NEIGHBOUR_BYTES: u64 = 16 * MIB;
/// In a folder with more entries, a file's neighbours are mostly other data.
pub const SMALL_FOLDER_ENTRIES: usize = 32;

// ---- The gate ----

/// A snapshot keeps the input on which its finding was first seen, unless that is generated and larger than this.
pub const MAX_FIRST_WITNESS_BYTES: u64 = 16 * KIB;
/// Beside the default run, a snapshot pins this many rows at other seeds or sweeps. A campaign may have millions.
pub const MAX_OTHER_PINNED_ROWS: usize = 64;
/// A witness that is padded to a split size is held in memory.
pub const MAX_PADDED_BYTES: u64 = 4096 * MIB;
