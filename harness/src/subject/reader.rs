//! The reader's half of a subject.

use super::io_meter;
use crate::{Anomaly, Error, Failure, Job, Range, ReadError, Sink, Source, Split};
use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// Reads the records that one range of a file owns. A closure with the arguments of
/// [`Reader::read`] is a reader too.
pub trait Reader: Send + Sync {
    /// Passes `sink` each record that `range` owns, in order. The reader may look outside the
    /// range to finish a record. A panic is a `crash` finding.
    fn read(&self, file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError>;

    /// Reads as [`Reader::read`] does, but once it has returned `after` records it is asked to give
    /// up everything from offset `at`. Returns the range that it gave up, or `None` if it declined.
    fn read_and_hand_over(
        &self,
        file: &mut Source,
        range: Range,
        after: u64,
        at: u64,
        sink: &mut Sink,
    ) -> Result<Option<Range>, ReadError> {
        let _ = (after, at);
        self.read(file, range, sink).map(|()| None)
    }

    /// Reads each split into the sink of the same index. A reader in another process overrides
    /// this to pipeline its requests. An error here ends the whole check.
    #[doc(hidden)]
    fn read_batch(&self, job: Job, splits: &[Split], sinks: &mut [Sink]) -> Result<(), Error> {
        let is_metered = job.is_metered();
        let meter = || is_metered.then(io_meter::of_this_thread).flatten();
        let mut sinks = sinks.iter_mut();
        for (split, sink) in splits.iter().zip(&mut sinks) {
            let before = meter();
            let read = contained(|| {
                split.extents.iter().try_for_each(|extent| self.read(&mut job.open(extent.file), extent.range, sink))
            });
            sink.took(before, meter());
            if let Err(failure) = read {
                let has_hung = failure.anomaly == Anomaly::Hang;
                sink.fail(failure);
                if has_hung {
                    break;
                }
            }
        }
        sinks.for_each(|sink| sink.skipped = true);
        Ok(())
    }

    /// [`Reader::read_and_hand_over`] on `range` of the first file, for each `(after, at)`.
    #[doc(hidden)]
    fn hand_over_batch(
        &self,
        job: Job,
        range: Range,
        requests: &[(u64, u64)],
        sinks: &mut [Sink],
    ) -> Result<Vec<Option<Range>>, Error> {
        let attempt = |(&(after, at), sink): (&(u64, u64), &mut Sink)| {
            contained(|| self.read_and_hand_over(&mut job.open(0), range, after, at, sink)).unwrap_or_else(|failure| {
                sink.fail(failure);
                None
            })
        };
        Ok(requests.iter().zip(sinks).map(attempt).collect())
    }

    /// Makes the next read start in a fresh process, if the reader has one.
    #[doc(hidden)]
    fn restart(&self) {}

    /// What has been measured beside the records since the last call, as sentences for the report.
    #[doc(hidden)]
    fn take_notes(&self) -> Vec<String> {
        Vec::new()
    }
}

impl<F> Reader for F
where
    F: Fn(&mut Source, Range, &mut Sink) -> Result<(), ReadError> + Send + Sync,
{
    fn read(&self, file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
        self(file, range, sink)
    }
}

struct GivenUp(&'static str);

/// Unwinds out of a reader that will not finish by itself; a thread cannot be killed.
#[cold]
pub(super) fn give_up(reason: &'static str) -> ! {
    panic::resume_unwind(Box::new(GivenUp(reason)))
}

thread_local! {
    static IN_SUBJECT: Cell<bool> = const { Cell::new(false) };
}

/// Runs a subject's code, turning its errors and panics into failures.
#[inline]
pub(super) fn contained<T>(code: impl FnOnce() -> Result<T, ReadError>) -> Result<T, Failure> {
    // A subject may panic on thousands of plans, and the finding already holds the message.
    static SILENCE_SUBJECTS: Once = Once::new();
    SILENCE_SUBJECTS.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IN_SUBJECT.get() {
                report(panic);
            }
        }));
    });
    let outer = IN_SUBJECT.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    IN_SUBJECT.set(outer);
    result.map_err(panic_failure)?.map_err(|error| Failure::new(Anomaly::Error, "", error.to_string()))
}

fn panic_failure(payload: Box<dyn Any + Send>) -> Failure {
    if let Some(GivenUp(reason)) = payload.downcast_ref() {
        return Failure::new(Anomaly::Hang, "", *reason);
    }
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    Failure::new(Anomaly::Crash, "panic", message.unwrap_or_default())
}
