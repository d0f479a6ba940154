//! A reader and splitter that live in an adapter's children.

use super::pool::{Child, Opened, Pool};
use super::wire::{self, Requests};
use crate::process::{Break, Process};
use crate::timeouts::{most_pieces, silence};
use splitcheck::driver::budgets::QUICK_TO_SPLIT_BYTES;
use splitcheck::{
    Anomaly, BatchReader, BatchSplitter, Error, Failure, Feature, Input, Job, Limits, Range, Sink, Split, Staged,
    WholeJobs,
};
use splitcheck_oracles::Record;
use splitcheck_oracles::text::printable;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Tells an adapter that a missing library is a refusal of this one input, and no reason to end the check.
const MAY_LACK_LIBRARY: &str = "splitcheck.may-lack-library";

#[derive(Clone)]
pub(crate) struct Remote {
    pool: Arc<Pool>,
    /// Which of the adapter's readers this is.
    reader: String,
    /// Whether a split stands for a whole job, as [`WholeJobs`] makes them.
    whole_jobs: bool,
    needs_libraries_for: Vec<Feature>,
    id: u64,
}

impl Remote {
    pub(super) fn new(pool: &Arc<Pool>, reader: &str, whole_jobs: bool, needs_libraries_for: &[Feature]) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let (id, needs_libraries_for) = (NEXT_ID.fetch_add(1, Ordering::Relaxed), needs_libraries_for.into());
        Self { pool: Arc::clone(pool), reader: reader.into(), whole_jobs, needs_libraries_for, id }
    }

    /// Makes `count` requests, of up to `pieces` each if they are jobs. Returns the index and the failure of one
    /// that hung or crashed, after which no more are made. `reply` may be called again for an index whose reply broke off.
    fn exchange(
        &self,
        job: Job,
        [count, pieces]: [usize; 2],
        request: impl Fn(usize, &mut Requests),
        mut reply: impl FnMut(usize, &mut Process) -> Result<(), Break>,
    ) -> Result<Option<(usize, Failure)>, Error> {
        let timeouts = &self.pool.timeouts;
        let mut next = 0;
        // A child that dies takes its unsent replies with it, and one that is late may only be
        // starved. So after a first break the rest go to a new child one by one, with more time.
        for retry in [false, true] {
            let process = job.staged.process();
            let mut child =
                if retry { self.pool.start(process)? } else { self.pool.take(Some(self.opened(job)), process)? };
            child.process.limit = timeouts.limit(job.input(), pieces as u64, retry);
            child.process.bytes_read_before = job.is_metered().then(|| child.process.bytes_read()).flatten();
            let mut requests = self.open(job, &mut child)?;
            let (mut sent, one_by_one) = (next, retry || self.pool.dies.load(Ordering::Relaxed));
            let result = (next..count).try_for_each(|index| {
                if index == sent {
                    sent = if one_by_one { index + 1 } else { count };
                    (index..sent).for_each(|index| request(index, &mut requests));
                    child.process.send(std::mem::take(&mut requests).0);
                }
                reply(index, &mut child.process).map(|()| next += 1)
            });
            timeouts.answered_after(child.process.longest_silence);
            let failure = match result {
                Ok(()) => {
                    child.process.send(requests.0);
                    self.pool.give_back(child);
                    return Ok(None);
                }
                Err(Break::Fatal(error)) => return Err(error),
                Err(Break::Failed(failure)) => failure,
                Err(Break::Silent) if retry || timeouts.is_one_proof(job) => silence(),
                Err(Break::Ended) if one_by_one => {
                    self.pool.dies.store(true, Ordering::Relaxed);
                    death(&mut child.process)?
                }
                Err(_) => continue,
            };
            return Ok(Some((next, failure)));
        }
        unreachable!("the retry always returns")
    }

    /// [`Self::exchange`] for requests whose replies are records.
    fn fill(
        &self,
        job: Job,
        pieces: u64,
        sinks: &mut [Sink],
        request: impl Fn(usize, &mut Requests),
        mut reply: impl FnMut(usize, &mut Process, &mut Sink) -> Result<(), Break>,
    ) -> Result<(), Error> {
        let mut before_break = None;
        let broken = self.exchange(job, [sinks.len(), pieces as usize], request, |index, child| {
            let before = before_break.take().unwrap_or_else(|| sinks[index].clone());
            sinks[index].clone_from(&before);
            let replied = reply(index, child, &mut sinks[index]).inspect_err(|_| before_break = Some(before));
            if job.is_metered() {
                sinks[index].took(child.bytes_read_before, child.bytes_read());
            }
            replied
        })?;
        if let Some((index, failure)) = broken {
            if failure == silence() {
                self.pool.timeouts.hung();
            }
            Sink::abandon(&mut sinks[index..], failure);
        }
        Ok(())
    }

    fn opened(&self, job: Job) -> Opened {
        (job.staged.id(), self.id, job.injection)
    }

    /// The request that opens `job` in `child`, unless that has it open.
    fn open(&self, job: Job, child: &mut Child) -> Result<Requests, Error> {
        let mut request = Requests::default();
        if child.opened.replace(self.opened(job)) == child.opened {
            return Ok(request);
        }
        let (input, files) = (job.input(), &job.input().files);
        // A corpus tries every codec, though few class paths have them all. A user's own file gets no such excuse.
        let may_lack_library = input.written.is_some() && input.has_any(&self.needs_libraries_for)?;
        let mut options = input.options.clone();
        options.extend(may_lack_library.then(|| (MAY_LACK_LIBRARY.into(), "true".into())));
        let or_zero = |setting: Option<u32>| setting.map_or(0, u64::from);
        request.tag(b'O').bytes(&self.reader);
        request.number(or_zero(job.injection.short_reads)).number(or_zero(job.injection.buffer));
        request.number(files.len() as u64);
        for (index, file) in files.iter().enumerate() {
            request.path(&job.staged.path(index)?).number(file.content.len()).number(job.input().is_sparse().into());
        }
        request.number(options.len() as u64);
        for (key, value) in &options {
            request.bytes(key).bytes(value);
        }
        Ok(request)
    }
}

fn death(child: &mut Process) -> Result<Failure, Error> {
    let cause = match child.exit_status() {
        Ok(status) => status.to_string(),
        Err(Break::Fatal(error)) => return Err(error),
        Err(_) => "closed its output".into(),
    };
    Ok(Failure::new(Anomaly::Crash, &cause, child.last_words("the process ended")))
}

impl BatchReader for Remote {
    fn read_batch(&self, job: Job, splits: &[Split], sinks: &mut [Sink]) -> Result<(), Error> {
        let request = |index: usize, requests: &mut Requests| match (&splits[index], splits[index].token()) {
            (split, _) if self.whole_jobs => _ = requests.tag(b'J').number(WholeJobs::size(split)),
            (_, Some(token)) => _ = requests.tag(b'T').bytes(token),
            (split, None) => {
                split
                    .extents()
                    .iter()
                    .for_each(|extent| _ = requests.tag(b'R').number(extent.file as u64).range(extent.range));
            }
        };
        let pieces = splits.iter().filter(|_| self.whole_jobs).map(|split| most_pieces(job.input(), split)).max();
        self.fill(job, pieces.unwrap_or(0), sinks, request, |index, child, sink| {
            let replies = if splits[index].token().is_some() { 1 } else { splits[index].extents().len() };
            (0..replies).try_for_each(|_| wire::records(child, sink).map(drop))
        })
    }

    fn write(&self, job: Job, records: &[Record], folder: &Path) -> Result<(), Error> {
        let request = |_, request: &mut Requests| {
            // A second try must not find what the first left.
            let _ = std::fs::remove_dir_all(folder);
            request.tag(b'W').path(folder).number(records.len() as u64);
            records.iter().for_each(|record| _ = request.bytes(&record.key).bytes(&record.value));
        };
        let mut sinks = [Sink::within(Limits::NONE)];
        self.fill(job, 0, &mut sinks, request, |_, child, sink| wire::records(child, sink).map(drop))?;
        sinks[0].failure().map_or(Ok(()), |failure| {
            let cause = printable(&format!("{}: {}", failure.class, failure.message));
            Err(Error::Setup(format!("the writer failed ({cause}); set what it needs with -D, or use --file")))
        })
    }

    fn hand_over_batch(
        &self,
        job: Job,
        range: Range,
        requests: &[(u64, u64)],
        sinks: &mut [Sink],
    ) -> Result<Vec<Option<Range>>, Error> {
        let mut given_up = vec![None; requests.len()];
        let request = |index: usize, out: &mut Requests| {
            let (after, at) = requests[index];
            out.tag(b'H').range(range).number(after).number(at);
        };
        self.fill(job, 0, sinks, request, |index, child, sink| {
            wire::records(child, sink).map(|tail| given_up[index] = tail)
        })?;
        Ok(given_up)
    }
}

impl BatchSplitter for Remote {
    fn can_split(&self, input: &Input) -> Result<bool, Error> {
        let (job, mut is_unsplittable) =
            (Job { staged: &Staged::new(input.clone()), injection: Default::default() }, false);
        let request = |_, requests: &mut Requests| _ = requests.tag(b'S').number(input.bytes().div_ceil(2).max(1));
        self.exchange(job, [1, 0], request, |_, child| wire::splits(child, input, &mut is_unsplittable).map(drop))?;
        Ok(!is_unsplittable)
    }

    fn split_batch(&self, job: Job, sizes: &[u64]) -> Result<Vec<Result<Vec<Split>, Failure>>, Error> {
        let mut plans = Vec::with_capacity(sizes.len());
        let request = |index: usize, requests: &mut Requests| _ = requests.tag(b'S').number(sizes[index]);
        let reply =
            |_, child: &mut Process| wire::splits(child, job.input(), &mut false).map(|splits| plans.push(splits));
        let broken = self.exchange(job, [sizes.len(), 0], request, reply)?;
        if job.input().bytes() <= QUICK_TO_SPLIT_BYTES
            && broken.as_ref().is_some_and(|(_, failure)| *failure == silence())
        {
            self.pool.timeouts.hung();
        }
        plans.extend(broken.map(|(_, failure)| Err(failure)));
        Ok(plans)
    }
}
