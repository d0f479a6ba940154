//! The reader's half of a subject.

use super::{Job, Sink, Source, Split, io_meter};
use crate::error::{Error, ReadError};
use splitcheck_corpora::Input;
use splitcheck_oracles::{Anomaly, Failure, Range, Record};
use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

/// Reads the records that one range of a file owns. A closure with the arguments of
/// [`Reader::read`] is a reader too.
pub trait Reader: Send + Sync {
    /// Passes `sink` each record that `range` owns, in order. The reader may look outside the
    /// range to finish a record. A panic is a `crash` finding, and ends the sweep of its case.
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
}

impl<F> Reader for F
where
    F: Fn(&mut Source, Range, &mut Sink) -> Result<(), ReadError> + Send + Sync,
{
    fn read(&self, file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
        self(file, range, sink)
    }
}

/// Reads many splits in one call. This is how the harness drives every subject. Implement it in
/// place of [`Reader`] where a read has a round trip to hide, as to another process.
///
/// What goes wrong in one read goes to [`Sink::fail`], and may become a finding. An `Err` means that
/// the check cannot be made, and ends it. One that keeps processes must heed [`crate::Staged::process`].
pub trait BatchReader: Send + Sync {
    /// Reads each split into the sink of the same index. After a hang or a crash it stops, with [`Sink::abandon`].
    fn read_batch(&self, job: Job, splits: &[Split], sinks: &mut [Sink]) -> Result<(), Error>;

    /// [`Reader::read_and_hand_over`] on `range` of the first file, for each `(after, at)`.
    /// By default every request is declined.
    fn hand_over_batch(
        &self,
        job: Job,
        range: Range,
        requests: &[(u64, u64)],
        sinks: &mut [Sink],
    ) -> Result<Vec<Option<Range>>, Error> {
        self.read_batch(job, &vec![Split::new(0, range); requests.len()], sinks).map(|()| vec![None; requests.len()])
    }

    /// Writes `records` into a new `folder`, in the format that it reads and with the options of `job`.
    /// Only a reader that declares `writes` is asked.
    fn write(&self, job: Job, records: &[Record], folder: &Path) -> Result<(), Error> {
        let _ = (job, records, folder);
        Err(Error::Setup("the reader is declared to write its inputs, and cannot".into()))
    }

    /// Whether there is any way to pass it this input. What it chooses to take belongs in its declaration.
    fn takes(&self, input: &Input) -> bool {
        let _ = input;
        true
    }

    /// What has been measured beside the records since the last call, as sentences for the report.
    fn take_notes(&self) -> Vec<String> {
        Vec::new()
    }
}

impl<R: Reader> BatchReader for R {
    fn read_batch(&self, job: Job, splits: &[Split], sinks: &mut [Sink]) -> Result<(), Error> {
        let is_metered = job.is_metered();
        let meter = || is_metered.then(io_meter::of_this_thread).flatten();
        read_each(sinks, |index, sink| {
            let before = meter();
            let read = |extent: &super::Extent| self.read(&mut job.open(extent.file), extent.range, sink);
            let result = splits[index].extents.iter().try_for_each(read);
            sink.took(before, meter());
            result
        });
        Ok(())
    }

    fn hand_over_batch(
        &self,
        job: Job,
        range: Range,
        requests: &[(u64, u64)],
        sinks: &mut [Sink],
    ) -> Result<Vec<Option<Range>>, Error> {
        let mut given_up = vec![None; requests.len()];
        read_each(sinks, |index, sink| {
            let (after, at) = requests[index];
            self.read_and_hand_over(&mut job.open(0), range, after, at, sink).map(|tail| given_up[index] = tail)
        });
        Ok(given_up)
    }
}

/// Fills each sink in turn, up to the first hang or panic. The process's panic hook prints each
/// panic, so going on would bury the report under thousands of them.
#[inline]
fn read_each(sinks: &mut [Sink], mut read: impl FnMut(usize, &mut Sink) -> Result<(), ReadError>) {
    for index in 0..sinks.len() {
        match contained(|| read(index, &mut sinks[index])) {
            Ok(()) => {}
            Err(failure) if failure.anomaly.is_hang_or_crash() => return Sink::abandon(&mut sinks[index..], failure),
            Err(failure) => sinks[index].fail(failure),
        }
    }
}

struct GivenUp(&'static str);

/// Unwinds out of a reader that will not finish by itself; a thread cannot be killed.
#[cold]
pub(super) fn give_up(reason: &'static str) -> ! {
    panic::resume_unwind(Box::new(GivenUp(reason)))
}

/// Runs a subject's code, turning its errors and panics into failures.
#[inline]
pub(super) fn contained<T>(code: impl FnOnce() -> Result<T, ReadError>) -> Result<T, Failure> {
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    result.map_err(panic_failure)?.map_err(|error| Failure::new(Anomaly::Error, "", error.to_string()))
}

fn panic_failure(payload: Box<dyn Any + Send>) -> Failure {
    if let Some(GivenUp(reason)) = payload.downcast_ref() {
        return Failure::new(Anomaly::Hang, "", *reason);
    }
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    Failure::new(Anomaly::Crash, "panic", message.unwrap_or_default())
}
