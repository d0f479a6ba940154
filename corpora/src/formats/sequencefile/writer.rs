//! Writes a SequenceFile with its syncs and blocks where Hadoop's own writer puts them.

use super::{ESCAPE, Header, Mode};
use crate::wire::{int, vlong};
use splitcheck_oracles::Record;
use std::io::{self, Write};

pub const DEFAULT_SYNC_INTERVAL: u64 = 102_400;
pub const DEFAULT_BLOCK_SIZE: u64 = 1_000_000;

pub struct Writer<'a, W> {
    header: &'a Header,
    out: W,
    interval: u64,
    position: u64,
    /// Where the last sync ended. It starts at 0, not at the header's end.
    last_sync: u64,
    /// The open block's key lengths, keys, value lengths and values.
    buffers: [Vec<u8>; 4],
    buffered: i64,
}

impl<'a, W: Write> Writer<'a, W> {
    /// `interval` is the sync interval, or for BLOCK the block size.
    pub fn new(header: &'a Header, interval: u64, out: W) -> io::Result<Self> {
        let mut writer =
            Self { header, out, interval, position: 0, last_sync: 0, buffers: Default::default(), buffered: 0 };
        writer.write(&[&header.encode()])?;
        Ok(writer)
    }

    /// Adds a serialized key and value.
    pub fn append(&mut self, key: &[u8], value: &[u8]) -> io::Result<()> {
        match self.header.mode {
            Mode::None => self.write_record(key, value),
            Mode::Record(codec) => self.write_record(key, &codec.compress(value)),
            Mode::Block(_) => {
                let parts = [&vlong(key.len() as i64), key, &vlong(value.len() as i64), value];
                self.buffers.iter_mut().zip(parts).for_each(|(buffer, part)| buffer.extend_from_slice(part));
                self.buffered += 1;
                let full = (self.buffers[1].len() + self.buffers[3].len()) as u64 >= self.interval;
                if full { self.flush_block() } else { Ok(()) }
            }
        }
    }

    /// Ends the open block, or writes a sync. Straight after another sync, that is what reopening
    /// a file to append to it does.
    pub fn sync(&mut self) -> io::Result<()> {
        if let Mode::Block(_) = self.header.mode { self.flush_block() } else { self.write_sync() }
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.flush_block()?;
        Ok(self.out)
    }

    fn write_record(&mut self, key: &[u8], stored: &[u8]) -> io::Result<()> {
        if self.position - self.last_sync >= self.interval {
            self.write_sync()?;
        }
        self.write(&[&int(key.len() + stored.len()), &int(key.len()), key, stored])
    }

    fn flush_block(&mut self) -> io::Result<()> {
        let (Mode::Block(codec), count @ 1..) = (self.header.mode, std::mem::take(&mut self.buffered)) else {
            return Ok(());
        };
        self.write_sync()?;
        self.write(&[&vlong(count)])?;
        let buffers = std::mem::take(&mut self.buffers).map(|buffer| codec.compress(&buffer));
        buffers.iter().try_for_each(|stored| self.write(&[&vlong(stored.len() as i64), stored]))
    }

    fn write_sync(&mut self) -> io::Result<()> {
        self.write(&[&ESCAPE, &self.header.marker])?;
        self.last_sync = self.position;
        Ok(())
    }

    fn write(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        self.position += parts.iter().map(|part| part.len() as u64).sum::<u64>();
        parts.iter().try_for_each(|part| self.out.write_all(part))
    }
}

impl Header {
    /// A whole file, with a sync between each two of `runs` and others as `interval` calls for them.
    pub fn file(&self, interval: u64, runs: &[impl AsRef<[Record]>]) -> Vec<u8> {
        let write = || {
            let mut writer = Writer::new(self, interval, Vec::new())?;
            for (index, run) in runs.iter().enumerate() {
                if index > 0 {
                    writer.sync()?;
                }
                run.as_ref().iter().try_for_each(|record| writer.append(&record.key, &record.value))?;
            }
            writer.finish()
        };
        write().expect("a Vec accepts any write")
    }
}
