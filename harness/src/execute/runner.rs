//! Asks one subject for the splits and records of one input.
//!
//! A hang or a dead child halts the call that meets it: the reads after it come back unmade, and
//! the caller decides whether to go on.

use super::Reading;
use crate::budgets::{
    BATCH_BYTES, FIRST_RECORDS, MIN_SEEN_BUFFER, OUTPUT_PER_BYTE, OUTPUT_PER_UNSPLIT, SPARE_OUTPUT_BYTES,
    SPARE_OUTPUT_RECORDS, UNSPLIT_OUTPUT_FACTOR,
};
use crate::error::Error;
use crate::interrupt;
use crate::subject::{Job, Keeper, Limits, Sink, Split, Staged, StockSplitter, Subject};
use rayon::prelude::*;
use splitcheck_corpora::{Content, Input};
use splitcheck_oracles::{Anomaly, Failure, Flaw, Injection, Plan, Range, coverage_flaw};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};

/// Each split of a plan with what it returned, in file order.
pub(crate) type Reads = Vec<(Split, Sink)>;

/// In which order hand-made ranges are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Forwards,
    Backwards,
}

pub(crate) struct Runner<'a> {
    pub subject: &'a Subject,
    staged: &'a Staged,
    /// The same files with the options of the subject's variant, if it is one.
    with_variant: Option<Staged>,
    /// The input's size after decompression, as far as that is known.
    decoded_bytes: u64,
    /// What a read may return, once the unsplit read has shown how much this reader makes of the input.
    limits: OnceLock<Limits>,
    reads: AtomicU64,
}

impl<'a> Runner<'a> {
    pub fn new(subject: &'a Subject, staged: &'a Staged, decoded_bytes: u64) -> Self {
        let with_variant = (!subject.variant.is_empty()).then(|| staged.with_options(&subject.variant));
        Self { subject, staged, with_variant, decoded_bytes, limits: OnceLock::new(), reads: AtomicU64::new(0) }
    }

    /// A runner of the same subject on a copy of the input, or on a stand-in for it.
    pub fn on<'b>(&self, staged: &'b Staged) -> Runner<'b>
    where
        'a: 'b,
    {
        Runner { limits: self.limits.clone(), ..Runner::new(self.subject, staged, self.decoded_bytes) }
    }

    pub fn staged(&self) -> &'a Staged {
        self.staged
    }

    pub fn input(&self) -> &'a Input {
        self.staged.input()
    }

    pub fn decoded_bytes(&self) -> u64 {
        self.decoded_bytes
    }

    /// How many reads it has made.
    pub fn reads(&self) -> u64 {
        self.reads.load(Relaxed)
    }

    /// The size at which the subject makes the fewest splits that it can.
    pub fn unsplit_size(&self) -> u64 {
        self.input().bytes().max(1)
    }

    /// How many times larger the input is after decompression.
    fn expansion(&self) -> u64 {
        (self.decoded_bytes / self.unsplit_size()).max(1)
    }

    fn job(&self, injection: Injection) -> Job<'_> {
        Job { staged: self.with_variant.as_ref().unwrap_or(self.staged), injection }
    }

    /// The subject's splits at each size, in the order of their extents. Short after a halt.
    pub fn splits(&self, sizes: &[u64]) -> Result<Vec<Result<Vec<Split>, Failure>>, Error> {
        interrupt::check()?;
        let mut answers = match &self.subject.splitter {
            Some(splitter) => {
                let setting = |size: &u64| self.subject.declaration.setting_for(*size, self.unsplit_size());
                splitter.split_batch(self.job(Injection::default()), &Vec::from_iter(sizes.iter().map(setting)))?
            }
            None => {
                let is_cut = !self.subject.declaration.leaves_whole(self.input())?;
                sizes.iter().map(|size| Ok(StockSplitter::Spark.split_where(self.input(), *size, |_| is_cut))).collect()
            }
        };
        answers.iter_mut().flatten().for_each(|splits| splits.sort_by_key(|split| split.extents.first().copied()));
        Ok(answers)
    }

    /// The splits of a plan other than a dynamic split, or why the splitter made none.
    pub fn splits_of(&self, plan: &Plan) -> Result<Result<Vec<Split>, Failure>, Error> {
        let size = match plan {
            Plan::Bounds(bounds) => return Ok(Ok(Range::between(bounds).map(|range| Split::new(0, range)).collect())),
            Plan::Size(size) => *size,
            Plan::Unsplit | Plan::Handover { .. } => self.unsplit_size(),
        };
        Ok(self.splits(&[size])?.remove(0))
    }

    /// A sink with room for any reader that annotates or explodes its records, and none for an endless one.
    pub fn sink(&self, keeper: Option<&Arc<Keeper>>) -> Sink {
        Sink::new(self.limits.get().copied().unwrap_or_else(|| self.room(UNSPLIT_OUTPUT_FACTOR)), keeper)
    }

    fn room(&self, factor: u64) -> Limits {
        let room = |spare| self.decoded_bytes.saturating_mul(OUTPUT_PER_BYTE * factor).saturating_add(spare);
        Limits { records: room(SPARE_OUTPUT_RECORDS), bytes: room(SPARE_OUTPUT_BYTES) }
    }

    /// Reads the input whole. What that returns sets how much any later read may.
    pub fn read_unsplit(&self) -> Result<Reading, Error> {
        let (whole, usual) = (self.read_sizes(&[self.unsplit_size()], Injection::default())?.remove(0), self.room(1));
        let times = if whole.halts { 0 } else { OUTPUT_PER_UNSPLIT };
        self.limits.get_or_init(|| Limits {
            records: usual.records.max(whole.digest.count * times),
            bytes: usual.bytes.max(whole.bytes * times),
        });
        Ok(whole)
    }

    /// Reads each split into a copy of `blank`.
    pub fn read(&self, splits: &[Split], injection: Injection, blank: &Sink) -> Result<Vec<Sink>, Error> {
        if splits.iter().all(|split| self.spans_hole(split.bytes())) {
            return splits.iter().map(|split| self.read_first_records(split, injection, blank)).collect();
        }
        let bytes = splits.iter().map(Split::bytes).fold(0, u64::saturating_add);
        let by_bytes = bytes.saturating_mul(self.expansion()) / BATCH_BYTES;
        let batches = by_bytes.max(splits.len() as u64 / self.subject.pace().budget().batch_reads).max(1);
        let size = splits.len().div_ceil(batches as usize).max(1);
        let mut sinks = vec![blank.clone(); splits.len()];
        let made = until_halt(splits.chunks(size).zip(sinks.chunks_mut(size)).collect(), |(splits, sinks)| {
            interrupt::check()?;
            self.subject.reader.read_batch(self.job(injection), splits, sinks)?;
            Ok(((), self.count(sinks)))
        })?;
        sinks.iter_mut().skip(made.len() * size).for_each(|sink| (*sink, sink.skipped) = (blank.clone(), true));
        Ok(sinks)
    }

    /// Whether a range of this length must reach into a hole of the input, which would take too long to read.
    pub fn spans_hole(&self, length: u64) -> bool {
        matches!(&self.input().files[0].content, Content::Sparse { island, .. } if length > island.len() as u64)
    }

    /// Stops the read once it has given its first records, as an endless one is stopped.
    fn read_first_records(&self, split: &Split, injection: Injection, blank: &Sink) -> Result<Sink, Error> {
        let mut sinks = [blank.of_first(FIRST_RECORDS, false)];
        self.subject.reader.read_batch(self.job(injection), std::slice::from_ref(split), &mut sinks)?;
        self.count(&sinks);
        let [mut sink] = sinks;
        sink.failure.take_if(|failure| failure.anomaly == Anomaly::Hang && sink.digest.count == FIRST_RECORDS);
        Ok(sink)
    }

    /// The size of the buffer that the reader has been seen to fill, if it reads through ours.
    pub fn seen_buffer(&self) -> Option<u64> {
        Some(self.job(Injection::default()).staged.first_request.load(Relaxed)).filter(|size| *size >= MIN_SEEN_BUFFER)
    }

    pub fn read_range(&self, range: Range, blank: &Sink) -> Result<Sink, Error> {
        Ok(self.read(&[Split::new(0, range)], Injection::default(), blank)?.remove(0))
    }

    /// What the first split at this size returns, if the splitter makes one.
    pub fn read_first_split(&self, size: u64) -> Result<Option<Sink>, Error> {
        let splits = self.splits_of(&Plan::Size(size))?.unwrap_or_default();
        Ok(self.read(&splits[..splits.len().min(1)], Injection::default(), &self.sink(None))?.pop())
    }

    /// Counts the reads that were made, and returns whether one of them halts.
    fn count(&self, sinks: &[Sink]) -> bool {
        self.reads.fetch_add(sinks.iter().filter(|sink| !sink.skipped).count() as u64, Relaxed);
        sinks.iter().filter_map(|sink| sink.failure.as_deref()).any(|failure| failure.anomaly.is_hang_or_crash())
    }

    /// One reading for each size. Every split of every size is read.
    pub fn read_sizes(&self, sizes: &[u64], injection: Injection) -> Result<Vec<Reading>, Error> {
        let (length, expansion, most) =
            (self.unsplit_size(), self.expansion(), self.subject.pace().budget().batch_reads);
        let (mut reads, mut bytes) = (0, 0);
        let batches = sizes.split_inclusive(|size| {
            (reads, bytes) = (reads + length.div_ceil(*size), bytes + length * expansion);
            let full = reads >= most || bytes >= BATCH_BYTES;
            (reads, bytes) = if full { (0, 0) } else { (reads, bytes) };
            full
        });
        readings_until_halt(batches.collect(), sizes.len(), |sizes| self.read_size_batch(sizes, injection))
    }

    fn read_size_batch(&self, sizes: &[u64], injection: Injection) -> Result<Vec<Reading>, Error> {
        let answers = self.splits(sizes)?;
        let mut splits = Vec::with_capacity(answers.iter().flatten().map(Vec::len).sum());
        let mut append = |some: Vec<Split>| {
            let first = splits.len();
            splits.extend(some);
            first..splits.len()
        };
        let spans: Vec<_> = answers.into_iter().map(|answer| answer.map(&mut append)).collect();
        let sinks = self.read(&splits, injection, &self.sink(None))?;
        let reading = |span: Result<std::ops::Range<usize>, Failure>| match span {
            Ok(span) => Reading {
                flaw: self.flaw(&splits[span.clone()]),
                ..Reading::of(splits[span.clone()].iter().zip(&sinks[span]))
            },
            Err(failure) => Reading::failed(failure),
        };
        Ok(spans.into_iter().map(reading).chain(std::iter::repeat_with(Reading::unread)).take(sizes.len()).collect())
    }

    /// The first gap or overlap, where the splits say what they cover.
    pub fn flaw(&self, splits: &[Split]) -> Option<Flaw> {
        if splits.iter().any(|split| split.extents.is_empty()) {
            return None;
        }
        let mut extents: Vec<_> = splits.iter().flat_map(|split| &split.extents).collect();
        extents.sort();
        self.input().files.iter().enumerate().find_map(|(index, file)| {
            let from = extents.partition_point(|extent| extent.file < index);
            let ranges = extents[from..].iter().take_while(|extent| extent.file == index).map(|extent| extent.range);
            // A splitter may pass over a whole file, as Hadoop's does a hidden one. The records decide.
            ranges.clone().next().and_then(|_| coverage_flaw(ranges, file.content.len()))
        })
    }

    /// One reading for each list of bounds. A range that several share is read once.
    fn read_bounds(&self, plans: &[&[u64]], injection: Injection, order: Order) -> Result<Vec<Reading>, Error> {
        let mut ranges: Vec<_> = plans.iter().flat_map(|bounds| Range::between(bounds)).collect();
        let order = |a: &Range, b: &Range| if order == Order::Backwards { b.cmp(a) } else { a.cmp(b) };
        ranges.sort_unstable_by(order);
        ranges.dedup();
        let splits: Vec<_> = ranges.iter().map(|range| Split::new(0, *range)).collect();
        let sinks = self.read(&splits, injection, &self.sink(None))?;
        let read = |range| {
            let index = ranges.binary_search_by(|other| order(other, &range)).expect("each range was listed");
            (&splits[index], &sinks[index])
        };
        Ok(plans.iter().map(|bounds| Reading::of(Range::between(bounds).map(read))).collect())
    }

    /// For each `(after, at)`: the read that was asked for its tail, then that of the tail if it gave one.
    pub fn hand_over(&self, requests: &[(u64, u64)], blank: &Sink) -> Result<Vec<Reads>, Error> {
        interrupt::check()?;
        let whole = Range::new(0, self.input().bytes());
        let mut kept = vec![blank.clone(); requests.len()];
        let tails = self.subject.reader.hand_over_batch(self.job(Injection::default()), whole, requests, &mut kept)?;
        self.count(&kept);
        let mut distinct: Vec<_> = tails.iter().flatten().map(|tail| Split::new(0, *tail)).collect();
        distinct.sort();
        distinct.dedup();
        let handed = self.read(&distinct, Injection::default(), blank)?;
        let reads = |(kept, tail): (Sink, Option<Range>)| {
            let head = (Split::new(0, Range::new(0, tail.map_or(whole.end, |tail| tail.start))), kept);
            let index = tail.and_then(|tail| distinct.binary_search(&Split::new(0, tail)).ok());
            [head].into_iter().chain(index.map(|index| (distinct[index].clone(), handed[index].clone()))).collect()
        };
        Ok(kept.into_iter().zip(tails).map(reads).collect())
    }

    pub fn reading_of(&self, reads: &Reads) -> Reading {
        Reading::of(reads.iter().map(|(split, sink)| (split, sink)))
    }

    /// One reading for each plan, in the same order.
    pub fn read_plans(&self, plans: &[&Plan], injection: Injection, order: Order) -> Result<Vec<Reading>, Error> {
        let (mut sizes, mut bounds, mut requests) = (Vec::new(), Vec::new(), Vec::new());
        for plan in plans {
            match plan {
                Plan::Unsplit => sizes.push(self.unsplit_size()),
                Plan::Size(size) => sizes.push(*size),
                Plan::Bounds(some) => bounds.push(&some[..]),
                Plan::Handover { after, at } => requests.push((*after, *at)),
            }
        }
        let halts = |readings: &[Reading]| readings.iter().any(|reading| reading.halts);
        let by_bounds = self.read_bounds(&bounds, injection, order)?;
        let by_size = if halts(&by_bounds) { Vec::new() } else { self.read_sizes(&sizes, injection)? };
        requests.truncate(if halts(&by_bounds) || halts(&by_size) { 0 } else { requests.len() });
        let batches = requests.chunks(self.subject.pace().budget().batch_reads as usize).collect();
        let by_request = readings_until_halt(batches, requests.len(), |requests| {
            Ok(self.hand_over(requests, &self.sink(None))?.iter().map(|reads| self.reading_of(reads)).collect())
        })?;
        let [mut by_bounds, mut by_size, mut by_request] = [by_bounds, by_size, by_request].map(Vec::into_iter);
        let reading = |plan: &&Plan| match plan {
            Plan::Unsplit | Plan::Size(_) => by_size.next(),
            Plan::Bounds(_) => by_bounds.next(),
            Plan::Handover { .. } => by_request.next(),
        };
        Ok(plans.iter().map(reading).map(|reading| reading.unwrap_or_else(Reading::unread)).collect())
    }
}

/// Runs batches side by side, and returns their results up to the first for which `run` says that it halts.
/// What a later batch did meanwhile is dropped, so that the answer does not depend on the workers.
fn until_halt<B: Send, T: Send>(
    batches: Vec<B>,
    run: impl Fn(B) -> Result<(T, bool), Error> + Sync,
) -> Result<Vec<T>, Error> {
    let first_halt = AtomicUsize::new(usize::MAX);
    let unless_halted = |(index, batch)| {
        if index > first_halt.load(Relaxed) {
            return Ok(None);
        }
        let (result, halts) = run(batch)?;
        first_halt.fetch_min(if halts { index } else { usize::MAX }, Relaxed);
        Ok(Some(result))
    };
    let results: Vec<_> = match batches.len() {
        // Handing one batch to another worker would cost more than a tiny read.
        0 | 1 => batches.into_iter().enumerate().map(unless_halted).collect::<Result<_, Error>>(),
        _ => batches.into_par_iter().enumerate().map(unless_halted).collect(),
    }?;
    Ok(results.into_iter().take(first_halt.into_inner().saturating_add(1)).flatten().collect())
}

/// The readings of all the batches, which have `count` plans between them. Those after a halt are unread.
fn readings_until_halt<B: Send>(
    batches: Vec<B>,
    count: usize,
    read: impl Fn(B) -> Result<Vec<Reading>, Error> + Sync,
) -> Result<Vec<Reading>, Error> {
    let with_halt = |batch| {
        let readings = read(batch)?;
        let halts = readings.iter().any(|reading| reading.halts);
        Ok((readings, halts))
    };
    let mut readings: Vec<_> = until_halt(batches, with_halt)?.into_iter().flatten().collect();
    readings.resize(count, Reading::unread());
    Ok(readings)
}
