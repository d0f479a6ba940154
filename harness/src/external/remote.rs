//! A reader and splitter that live in an adapter's children.

use super::pool::{Child, Opened, Pool};
use super::process::{Break, Process};
use super::timeouts::silence;
use super::wire::{self, Requests};
use crate::budgets::{MAX_JOB_PIECES, QUICK_TO_SPLIT_BYTES};
use crate::{Anomaly, Error, Failure, Input, Job, Range, ReadError, Reader, Sink, Source, Split, Splitter, Staged};
use splitcheck_oracles::Options;
use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// What a child is told about an input.
pub(super) struct Opening {
    pub paths: Vec<OsString>,
    pub options: Options,
}

type Amend = dyn Fn(Job, &mut Opening) -> Result<(), Error> + Send + Sync;

#[derive(Clone)]
pub(super) struct Remote {
    pub pool: Arc<Pool>,
    /// Which of the adapter's readers this is.
    pub reader: String,
    /// Whether a token is a split size, as [`WholeJobs`] makes them.
    pub whole_jobs: bool,
    amend: Option<Arc<Amend>>,
    id: u64,
}

impl Remote {
    pub fn new(pool: &Arc<Pool>, reader: &str) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { pool: Arc::clone(pool), reader: reader.into(), whole_jobs: false, amend: None, id }
    }

    /// Lets `amend` change the paths and options of each input before a child opens it.
    pub fn amended(self, amend: impl Fn(Job, &mut Opening) -> Result<(), Error> + Send + Sync + 'static) -> Self {
        Self { amend: Some(Arc::new(amend)), ..self }
    }

    /// Makes `count` requests, of up to `pieces` each if they are jobs. Returns the index and the failure of one that hung or crashed, after
    /// which no more are made. `reply` may be called again for an index whose reply broke off.
    pub fn exchange(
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
            let mut child = if retry { self.pool.start()? } else { self.pool.take(Some(self.opened(job)))? };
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
                Err(Break::Silent) if retry || timeouts.known_to_hang() => silence(),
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
            reply(index, child, &mut sinks[index]).inspect_err(|_| before_break = Some(before))?;
            if job.is_metered() {
                sinks[index].took(child.bytes_read_before, child.bytes_read());
            }
            Ok(())
        })?;
        if let Some((index, failure)) = broken {
            if failure == silence() {
                self.pool.timeouts.hung();
            }
            abandon(&mut sinks[index..], failure);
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
        let files = &job.input().files;
        let paths = (0..files.len()).map(|file| job.staged.path(file).map(OsString::from));
        let mut opening = Opening { paths: paths.collect::<Result<_, _>>()?, options: job.input().options.clone() };
        if let Some(amend) = &self.amend {
            amend(job, &mut opening)?;
        }
        let or_zero = |setting: Option<u32>| setting.map_or(0, u64::from);
        request.tag(b'O').bytes(&self.reader);
        request.number(or_zero(job.injection.short_reads)).number(or_zero(job.injection.buffer));
        request.number(files.len() as u64);
        for (file, path) in files.iter().zip(&opening.paths) {
            request.bytes(path.as_encoded_bytes()).number(file.content.len()).number(job.input().is_sparse().into());
        }
        request.number(opening.options.len() as u64);
        for (key, value) in &opening.options {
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

/// Fails the first of `sinks` with a hang or a crash, and skips the rest.
pub(super) fn abandon(sinks: &mut [Sink], failure: Failure) {
    sinks[0].fail(failure);
    sinks[1..].iter_mut().for_each(|sink| sink.skipped = true);
}

/// [`Reader::read`] for a reader that implements [`Reader::read_batch`].
pub(super) fn read_as_batch(
    reader: &impl Reader,
    file: &Source,
    range: Range,
    sink: &mut Sink,
) -> Result<(), ReadError> {
    let (job, index) = file.job();
    reader.read_batch(job, &[Split::new(index, range)], std::slice::from_mut(sink))?;
    sink.failure.take().map_or(Ok(()), |failure| Err(failure.message.into()))
}

/// [`Splitter::split`] for a splitter that implements [`Splitter::split_batch`].
pub(super) fn split_as_batch(splitter: &impl Splitter, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
    let job = Job { staged: &Staged::new(input.clone()), injection: Default::default() };
    splitter.split_batch(job, &[size])?.remove(0).map_err(|failure| failure.message.into())
}

impl Reader for Remote {
    fn read(&self, file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
        read_as_batch(self, file, range, sink)
    }

    fn read_batch(&self, job: Job, splits: &[Split], sinks: &mut [Sink]) -> Result<(), Error> {
        let request = |index: usize, requests: &mut Requests| match &splits[index] {
            Split { token: Some(size), .. } if self.whole_jobs => _ = requests.tag(b'J').number(WholeJobs::size(size)),
            Split { token: Some(token), .. } => _ = requests.tag(b'T').bytes(token),
            Split { extents, .. } => {
                extents.iter().for_each(|extent| _ = requests.tag(b'R').number(extent.file as u64).range(extent.range));
            }
        };
        let pieces = splits.iter().filter(|_| self.whole_jobs).map(|split| WholeJobs::most_pieces(job, split)).max();
        self.fill(job, pieces.unwrap_or(0), sinks, request, |index, child, sink| {
            let replies = if splits[index].token.is_some() { 1 } else { splits[index].extents.len() };
            (0..replies).try_for_each(|_| wire::records(child, sink).map(drop))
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

    fn restart(&self) {
        self.pool.restart();
    }
}

impl Splitter for Remote {
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        split_as_batch(self, input, size)
    }

    fn tiles(&self) -> bool {
        false
    }

    fn is_splittable(&self, input: &Input) -> Result<bool, Error> {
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

/// The splitter of a subject that can only run whole jobs: its one split is the split size.
pub(super) struct WholeJobs;

impl WholeJobs {
    /// At most how many pieces the job has, whether its size counts their bytes or the pieces themselves.
    pub fn most_pieces(job: Job, split: &Split) -> u64 {
        let (size, length) = (split.token.as_deref().map_or(0, Self::size), job.input().bytes());
        if size == 0 { 1 } else { length.div_ceil(size).max(size.min(MAX_JOB_PIECES).min(length)) }
    }

    pub fn size(token: &[u8]) -> u64 {
        u64::from_be_bytes(token.try_into().expect("a whole job's token is its size"))
    }
}

impl Splitter for WholeJobs {
    fn split(&self, _: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        Ok(vec![Split { extents: Default::default(), token: Some(size.to_be_bytes().into()) }])
    }

    fn tiles(&self) -> bool {
        false
    }
}
