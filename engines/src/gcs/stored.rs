//! A subject whose input is in the server's bucket for as long as each batch lasts.

use super::Storage;
use super::server::{Server, Traffic};
use crate::protocol::Remote;
use splitcheck::{Anomaly, BatchReader, BatchSplitter, Error, Failure, Input, Job, Sink, Split};
use splitcheck_corpora::Content;
use splitcheck_oracles::Record;
use splitcheck_oracles::text::counted;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The connector sleeps after a dropped connection, so by default only one length of split in this
/// many meets one. Going by the split alone makes a read the same whenever it is repeated.
const DROP_PERIOD: u64 = 127;

#[derive(Clone)]
pub(crate) struct Stored {
    pub(super) storage: Storage,
    pub(super) remote: Remote,
}

#[derive(Default)]
pub(super) struct Meter {
    traffic: Traffic,
    reads: u64,
    split_bytes: u64,
    errors_after_drops: u64,
}

/// An input's objects. One batch has them at a time, so that a fault meets the read it is meant for.
struct Objects<'a> {
    server: &'a Server,
    named: Vec<(String, &'a Content)>,
    _turn: MutexGuard<'static, ()>,
}

impl<'a> Objects<'a> {
    fn of(job: Job<'a>, server: &'a Server) -> Result<Self, Error> {
        static TURNS: [Mutex<()>; 256] = [const { Mutex::new(()) }; 256];
        let folder = job.staged.folder()?.file_name().unwrap_or_default().display();
        // In hexadecimal, any file's name is a plain object name.
        let name = |file: &str| hex::encode(format!("{folder}/{file}"));
        let named = job.input().files.iter().map(|file| (name(&file.name), &file.content)).collect();
        let _turn = TURNS[job.staged.id() as usize % TURNS.len()].lock().unwrap_or_else(PoisonError::into_inner);
        Ok(Self { server, named, _turn })
    }

    fn serve<T>(&self, replaced: bool, drops: bool, work: impl FnOnce() -> T) -> (T, Traffic) {
        for (name, content) in &self.named {
            match content {
                // The new generation is as long as the old, with each byte one place earlier.
                Content::Memory(old) if replaced && !old.is_empty() => {
                    self.server.put(name, Content::Memory([&old[1..], &old[..1]].concat().into()), 2, drops);
                }
                _ => self.server.put(name, (*content).clone(), 1, drops),
            }
        }
        let result = work();
        let mut traffic = Traffic::default();
        self.named.iter().for_each(|(name, _)| traffic += self.server.remove(name));
        (result, traffic)
    }
}

impl Stored {
    fn meter(&self) -> MutexGuard<'_, Meter> {
        self.storage.meter.lock().expect("no holder panics")
    }

    fn drops(&self, split: &Split) -> bool {
        self.storage.wanted.drops_all || split.bytes() % DROP_PERIOD == DROP_PERIOD - 1
    }

    fn replaced(&self, split: &Split) -> bool {
        self.storage.wanted.replaces && split.extents().first().is_some_and(|extent| extent.range.start > 0)
    }

    /// Reads splits that all meet the same faults, of which a drop is for one split alone.
    fn read_alike(&self, job: Job, objects: &Objects, splits: &[Split], sinks: &mut [Sink]) -> Result<(), Error> {
        let (unread, replaced) = (sinks[0].clone(), self.replaced(&splits[0]));
        let read = |drops, sinks: &mut [Sink]| {
            let (result, traffic) = objects.serve(replaced, drops, || self.remote.read_batch(job, splits, sinks));
            result.map(|()| traffic)
        };
        let traffic = read(self.drops(&splits[0]), sinks)?;
        // A task may fail on a dropped connection, since it is then run again.
        if traffic.dropped > 0 && sinks[0].failure().is_some_and(|failure| failure.anomaly == Anomaly::Error) {
            sinks[0] = unread;
            read(false, sinks)?;
            self.meter().errors_after_drops += 1;
        }
        // One open-ended range of a sparse file would outweigh all the rest.
        if !objects.named.iter().any(|(_, content)| matches!(content, Content::Sparse { .. })) {
            let mut meter = self.meter();
            meter.traffic += traffic;
            meter.reads += splits.len() as u64;
            meter.split_bytes += splits.iter().map(Split::bytes).sum::<u64>();
        }
        Ok(())
    }
}

impl BatchReader for Stored {
    fn write(&self, job: Job, records: &[Record], folder: &Path) -> Result<(), Error> {
        self.remote.write(job, records, folder)
    }

    fn read_batch(&self, job: Job, splits: &[Split], sinks: &mut [Sink]) -> Result<(), Error> {
        let objects = Objects::of(job, self.storage.server)?;
        if self.storage.wanted.replaces
            && objects.named.iter().any(|(_, content)| matches!(content, Content::Disk { .. }))
        {
            return Err(Error::Setup("--storage gcs,replace cannot replace so large a file; use --corpus".into()));
        }
        let mut done = 0;
        for alike in splits.chunk_by(|a, b| !self.drops(a) && !self.drops(b) && self.replaced(a) == self.replaced(b)) {
            let (now, later) = sinks[done..].split_at_mut(alike.len());
            self.read_alike(job, &objects, alike, now)?;
            if now.iter().filter_map(Sink::failure).any(|failure| failure.anomaly != Anomaly::Error) {
                later.iter_mut().for_each(Sink::skip);
                break;
            }
            done += alike.len();
        }
        Ok(())
    }

    fn take_notes(&self) -> Vec<String> {
        let Meter { traffic, reads, split_bytes, errors_after_drops } = std::mem::take(&mut *self.meter());
        if reads == 0 {
            return Vec::new();
        }
        let (mode, downloads, reads) =
            (self.storage.wanted.mode, counted(traffic.downloads, "download"), counted(reads, "read"));
        let mut note = format!("Cloud Storage in {mode} mode: {downloads} for {reads}");
        if split_bytes > 0 {
            note += &format!(", {:.2} bytes fetched per byte of split", traffic.bytes as f64 / split_bytes as f64);
        }
        if traffic.dropped > 0 {
            let dropped = counted(traffic.dropped, "dropped connection");
            note += &format!("; {dropped}, of which {errors_after_drops} ended in an error");
        }
        vec![note + "."]
    }
}

impl BatchSplitter for Stored {
    fn can_split(&self, input: &Input) -> Result<bool, Error> {
        self.remote.can_split(input)
    }

    fn split_batch(&self, job: Job, sizes: &[u64]) -> Result<Vec<Result<Vec<Split>, Failure>>, Error> {
        Objects::of(job, self.storage.server)?.serve(false, false, || self.remote.split_batch(job, sizes)).0
    }
}
