//! How long a child may stay silent. A slow machine must not look like a hang, and a subject that
//! keeps hanging must not cost the whole timeout each time.

use splitcheck::driver::budgets::{
    KNOWN_HANG_FACTOR, MAX_JOB_PIECES, MIN_START, MIN_TIMEOUT, RETRY_FACTOR, SLOWEST_BYTES_PER_SECOND, SLOWEST_PIECE,
    START_FACTOR,
};
use splitcheck::{Anomaly, Failure, Input, Job, Pace, Split, WholeJobs};
use std::sync::Mutex;
use std::time::Duration;

pub(crate) fn silence() -> Failure {
    Failure::new(Anomaly::Hang, "", "it stopped answering")
}

/// At most how many pieces a whole job has, whether its size counts their bytes or the pieces themselves.
pub(crate) fn most_pieces(input: &Input, job: &Split) -> u64 {
    let (size, length) = (WholeJobs::size(job), input.bytes());
    if size == 0 { 1 } else { length.div_ceil(size).max(size.min(MAX_JOB_PIECES).min(length)) }
}

pub(crate) struct Timeouts {
    timeout: Option<Duration>,
    seen: Mutex<Seen>,
}

struct Seen {
    pace: Pace,
    hangs: bool,
    longest_silence: Option<Duration>,
}

impl Timeouts {
    pub fn new(timeout: Option<Duration>, pace: Pace) -> Self {
        Self { timeout, seen: Mutex::new(Seen { pace, hangs: false, longest_silence: None }) }
    }

    pub fn set_pace(&self, pace: Pace) {
        self.seen().pace = pace;
    }

    /// The time that a child has for its greeting.
    pub fn start_limit(&self) -> Duration {
        self.base().saturating_mul(START_FACTOR).max(MIN_START)
    }

    /// The limit for one read of `input` in so many `pieces`, which is longer if it has already run out once.
    pub fn limit(&self, input: &Input, pieces: u64, retry: bool) -> Duration {
        let scan = Duration::from_secs(if input.is_sparse() { 0 } else { input.bytes() / SLOWEST_BYTES_PER_SECOND });
        let base = self.base();
        let limit = match *self.seen() {
            Seen { hangs: true, longest_silence: Some(longest), .. } => {
                (longest * KNOWN_HANG_FACTOR).max(MIN_TIMEOUT).min(base)
            }
            _ => base,
        };
        let scheduling = SLOWEST_PIECE.saturating_mul(pieces.try_into().unwrap_or(u32::MAX));
        limit.saturating_add(scan).saturating_add(scheduling).saturating_mul(if retry { RETRY_FACTOR } else { 1 })
    }

    /// Whether running out of time once is proof enough. It is not where a finding is being confirmed.
    pub fn is_one_proof(&self, job: Job) -> bool {
        self.seen().hangs && job.staged.process().is_none()
    }

    /// Notes a silence that ended in an answer.
    pub fn answered_after(&self, silence: Duration) {
        let longest = &mut self.seen().longest_silence;
        *longest = (*longest).max(Some(silence).filter(|silence| !silence.is_zero()));
    }

    /// Notes a confirmed hang.
    pub fn hung(&self) {
        self.seen().hangs = true;
    }

    fn base(&self) -> Duration {
        self.timeout.unwrap_or_else(|| self.seen().pace.budget().timeout)
    }

    fn seen(&self) -> std::sync::MutexGuard<'_, Seen> {
        self.seen.lock().expect("no holder panics")
    }
}
