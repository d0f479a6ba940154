//! Carries out plans and sums up what came back. It knows no truth.

use super::Reading;
use crate::subject::Limits;
use crate::{Anomaly, Error, Failure, Job, Pace, Plan, Range, Sink, Split, Staged, StockSplitter, Subject, interrupt};
use rayon::prelude::*;
use splitcheck_oracles::{Flaw, Injection, coverage_flaw};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Reads in one batch: enough to hide a round trip to a child, few enough to share among workers.
const BATCH_READS: u64 = 2048;
/// The same for the bytes that those reads cover.
const BATCH_BYTES: u64 = 4 << 20;

pub(crate) struct Runner<'a> {
    pub subject: &'a Subject,
    pub staged: &'a Staged,
    /// The input's size after decompression, as far as that is known.
    pub decoded_bytes: u64,
    pub reads: AtomicU64,
    /// Set by a hang or a dead child, each of which costs too much to meet once a plan.
    pub halted: AtomicBool,
}

impl<'a> Runner<'a> {
    pub fn new(subject: &'a Subject, staged: &'a Staged, decoded_bytes: u64) -> Self {
        Self { subject, staged, decoded_bytes, reads: AtomicU64::new(0), halted: AtomicBool::new(false) }
    }

    /// How many times larger the input is after decompression.
    fn expansion(&self) -> u64 {
        (self.decoded_bytes / self.unsplit_size()).max(1)
    }

    fn job(&self, injection: Injection) -> Job<'a> {
        Job { staged: self.staged, injection }
    }

    /// The size at which the subject makes the fewest splits that it can.
    pub fn unsplit_size(&self) -> u64 {
        self.staged.input().bytes().max(1)
    }

    /// The subject's splits at each size, in the order of their extents. Short after a hang.
    pub fn splits(&self, sizes: &[u64]) -> Result<Vec<Result<Vec<Split>, Failure>>, Error> {
        interrupt::check()?;
        let mut answers = match &self.subject.splitter {
            Some(splitter) => splitter.split_batch(self.job(Injection::default()), sizes)?,
            None => sizes
                .iter()
                .map(|size| Ok(StockSplitter::Spark.split_where(self.staged.input(), *size, |_| true)))
                .collect(),
        };
        answers.iter().filter_map(|answer| answer.as_ref().err()).for_each(|failure| self.note(failure));
        answers.iter_mut().flatten().for_each(|splits| splits.sort_by_key(|split| split.extents.first().copied()));
        Ok(answers)
    }

    fn note(&self, failure: &Failure) {
        if failure.anomaly == Anomaly::Hang
            || (failure.anomaly == Anomaly::Crash && self.subject.pace != Pace::InProcess)
        {
            self.halted.store(true, Relaxed);
        }
    }

    pub fn sink(&self, keep: bool) -> Sink {
        // Room for any reader that annotates or explodes its records, and none for an endless one.
        let room = |base: u64| self.decoded_bytes.saturating_mul(64).saturating_add(base);
        Sink::new(Limits { records: room(100_000), bytes: room(64 << 20) }, keep)
    }

    /// Reads each split into a copy of `blank`.
    pub fn read(&self, splits: &[Split], injection: Injection, blank: &Sink) -> Result<Vec<Sink>, Error> {
        let mut sinks = vec![blank.clone(); splits.len()];
        let bytes = splits.iter().map(Split::bytes).fold(0, u64::saturating_add);
        let batches =
            (bytes.saturating_mul(self.expansion()) / BATCH_BYTES).max(splits.len() as u64 / self.batch_reads()).max(1);
        let size = splits.len().div_ceil(batches as usize).max(1);
        let read = |(splits, sinks)| self.read_batch(splits, injection, sinks);
        if batches == 1 {
            read((splits, &mut sinks))?;
        } else {
            splits.par_chunks(size).zip(sinks.par_chunks_mut(size)).try_for_each(read)?;
        }
        Ok(sinks)
    }

    /// What the first split at this size returns, if the splitter makes one.
    pub fn read_first_split(&self, size: u64) -> Result<Option<Sink>, Error> {
        let splits = self.splits(&[size])?.pop().and_then(Result::ok).unwrap_or_default();
        Ok(self.read(&splits[..splits.len().min(1)], Injection::default(), &self.sink(false))?.pop())
    }

    fn batch_reads(&self) -> u64 {
        if self.subject.pace <= Pace::Adapter { BATCH_READS } else { BATCH_READS / 16 }
    }

    fn read_batch(&self, splits: &[Split], injection: Injection, sinks: &mut [Sink]) -> Result<(), Error> {
        interrupt::check()?;
        if self.halted.load(Relaxed) {
            sinks.iter_mut().for_each(|sink| sink.skipped = true);
        } else if !splits.is_empty() {
            self.subject.reader.read_batch(self.job(injection), splits, sinks)?;
            self.count(sinks);
        }
        Ok(())
    }

    fn count(&self, sinks: &[Sink]) {
        self.reads.fetch_add(sinks.iter().filter(|sink| !sink.skipped).count() as u64, Relaxed);
        sinks.iter().filter_map(|sink| sink.failure.as_deref()).for_each(|failure| self.note(failure));
    }

    /// One reading for each size. Every split of every size is read.
    pub fn read_sizes(&self, sizes: &[u64], injection: Injection) -> Result<Vec<Reading>, Error> {
        let (length, expansion) = (self.unsplit_size(), self.expansion());
        let (mut reads, mut bytes) = (0, 0);
        let batches: Vec<_> = sizes
            .split_inclusive(|size| {
                (reads, bytes) = (reads + length.div_ceil(*size), bytes + length * expansion);
                let full = reads >= self.batch_reads() || bytes >= BATCH_BYTES;
                (reads, bytes) = if full { (0, 0) } else { (reads, bytes) };
                full
            })
            .collect();
        let readings: Vec<_> =
            batches.into_par_iter().map(|sizes| self.read_size_batch(sizes, injection)).collect::<Result<_, _>>()?;
        Ok(readings.concat())
    }

    fn read_size_batch(&self, sizes: &[u64], injection: Injection) -> Result<Vec<Reading>, Error> {
        let answers = if self.halted.load(Relaxed) { Vec::new() } else { self.splits(sizes)? };
        let mut splits = Vec::with_capacity(answers.iter().flatten().map(Vec::len).sum());
        let mut append = |some: Vec<Split>| {
            let first = splits.len();
            splits.extend(some);
            first..splits.len()
        };
        let spans: Vec<_> = answers.into_iter().map(|answer| answer.map(&mut append)).collect();
        let sinks = self.read(&splits, injection, &self.sink(false))?;
        let reading = |span: std::ops::Range<usize>| Reading {
            flaw: self.flaw(&splits[span.clone()]),
            ..Reading::of(splits[span.clone()].iter().zip(&sinks[span]))
        };
        let mut readings: Vec<_> = spans.into_iter().map(|span| span.map_or_else(Reading::failed, reading)).collect();
        readings.resize(sizes.len(), Reading { incomplete: true, ..Reading::default() });
        Ok(readings)
    }

    /// The first gap or overlap, where the splits say what they cover.
    pub fn flaw(&self, splits: &[Split]) -> Option<Flaw> {
        if splits.iter().any(|split| split.extents.is_empty()) {
            return None;
        }
        let mut extents: Vec<_> = splits.iter().flat_map(|split| &split.extents).collect();
        extents.sort();
        self.staged.input().files.iter().enumerate().find_map(|(index, file)| {
            let from = extents.partition_point(|extent| extent.file < index);
            let ranges = extents[from..].iter().take_while(|extent| extent.file == index).map(|extent| extent.range);
            // A splitter may pass over a whole file, as Hadoop's does a hidden one. The records decide.
            ranges.clone().next().and_then(|_| coverage_flaw(ranges, file.content.len()))
        })
    }

    /// One reading for each list of bounds. A range that several share is read once.
    pub fn read_bounds(&self, plans: &[&[u64]], injection: Injection, backwards: bool) -> Result<Vec<Reading>, Error> {
        let mut ranges: Vec<_> = plans.iter().flat_map(|bounds| Range::between(bounds)).collect();
        let order = |a: &Range, b: &Range| if backwards { b.cmp(a) } else { a.cmp(b) };
        ranges.sort_unstable_by(order);
        ranges.dedup();
        let splits: Vec<_> = ranges.iter().map(|range| Split::new(0, *range)).collect();
        let sinks = self.read(&splits, injection, &self.sink(false))?;
        let read = |range| {
            ranges
                .binary_search_by(|other| order(other, &range))
                .map(|index| (&splits[index], &sinks[index]))
                .expect("it was read")
        };
        Ok(plans.iter().map(|bounds| Reading::of(Range::between(bounds).map(read))).collect())
    }

    /// For each `(after, at)`: the read that was asked for its tail, then that of the tail if it gave one.
    pub fn hand_over(&self, requests: &[(u64, u64)], keep: bool) -> Result<Vec<Vec<(Split, Sink)>>, Error> {
        interrupt::check()?;
        let whole = Range::new(0, self.staged.input().bytes());
        let mut kept = vec![self.sink(keep); requests.len()];
        let tails = self.subject.reader.hand_over_batch(self.job(Injection::default()), whole, requests, &mut kept)?;
        self.count(&kept);
        let mut distinct: Vec<_> = tails.iter().flatten().map(|tail| Split::new(0, *tail)).collect();
        distinct.sort();
        distinct.dedup();
        let handed = self.read(&distinct, Injection::default(), &self.sink(keep))?;
        let reads = |(kept, tail): (Sink, Option<Range>)| {
            let head = (Split::new(0, Range::new(0, tail.map_or(whole.end, |tail| tail.start))), kept);
            let index = tail.and_then(|tail| distinct.binary_search(&Split::new(0, tail)).ok());
            [head].into_iter().chain(index.map(|index| (distinct[index].clone(), handed[index].clone()))).collect()
        };
        Ok(kept.into_iter().zip(tails.into_iter().chain(std::iter::repeat(None))).map(reads).collect())
    }

    /// One reading for each plan, in the same order.
    pub fn read_plans(&self, plans: &[Plan], injection: Injection, backwards: bool) -> Result<Vec<Reading>, Error> {
        let (mut sizes, mut bounds, mut requests) = (Vec::new(), Vec::new(), Vec::new());
        for plan in plans {
            match plan {
                Plan::Unsplit => sizes.push(self.unsplit_size()),
                Plan::Size(size) => sizes.push(*size),
                Plan::Bounds(some) => bounds.push(&some[..]),
                Plan::Handover { after, at } => requests.push((*after, *at)),
            }
        }
        let mut by_bounds = self.read_bounds(&bounds, injection, backwards)?.into_iter();
        let mut by_size = self.read_sizes(&sizes, injection)?.into_iter();
        let summed = |requests| {
            let each = |reads: Vec<(Split, Sink)>| Reading::of(reads.iter().map(|(split, sink)| (split, sink)));
            Ok(self.hand_over(requests, false)?.into_iter().map(each).collect::<Vec<_>>())
        };
        let by_request =
            requests.par_chunks(self.batch_reads() as usize).map(summed).collect::<Result<Vec<_>, Error>>()?;
        let mut by_request = by_request.into_iter().flatten();
        let reading = |plan: &Plan| match plan {
            Plan::Unsplit | Plan::Size(_) => by_size.next(),
            Plan::Bounds(_) => by_bounds.next(),
            Plan::Handover { .. } => by_request.next(),
        };
        Ok(plans.iter().filter_map(reading).collect())
    }
}
