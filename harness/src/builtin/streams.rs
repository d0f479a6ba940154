//! Feeds the reference line reader with decompressed bytes, and says which of them its range owns.

use super::blocks::{FIRST_MARKER_BIT, next_block};
use crate::subject::Source;
use splitcheck_corpora::codecs::bzip2::Block;
use splitcheck_oracles::Range;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::sync::Arc;

pub(super) trait Stream {
    /// More bytes, or none at the end; and the offsets that the range owns. A bound that lies
    /// beyond the bytes returned so far may still read `u64::MAX`.
    fn next_chunk(&mut self) -> io::Result<(&[u8], Range)>;
}

/// An uncompressed file. Offsets are the file's own.
pub(super) struct Plain<'a, 'file> {
    file: &'a mut Source<'file>,
    range: Range,
    lent: usize,
}

impl<'a, 'file> Plain<'a, 'file> {
    #[inline]
    pub fn new(file: &'a mut Source<'file>, from: u64, range: Range) -> io::Result<Self> {
        file.seek(SeekFrom::Start(from))?;
        Ok(Self { file, range, lent: 0 })
    }
}

impl Stream for Plain<'_, '_> {
    #[inline]
    fn next_chunk(&mut self) -> io::Result<(&[u8], Range)> {
        self.file.consume(self.lent);
        let bytes = self.file.fill_buf()?;
        self.lent = bytes.len();
        Ok((bytes, self.range))
    }
}

/// A file that only reads from its start, and all of which one range owns.
pub(super) struct Whole<R>(pub R, pub Vec<u8>);

impl<R: Read> Stream for Whole<R> {
    fn next_chunk(&mut self) -> io::Result<(&[u8], Range)> {
        self.1.clear();
        self.0.by_ref().take(64 * 1024).read_to_end(&mut self.1)?;
        Ok((&self.1, Range::new(0, u64::MAX)))
    }
}

/// bzip2 blocks. A range owns those whose markers start in it, and the file's first block counts
/// as lying at 0. Offsets count from the first block read.
pub(super) struct Blocks<'a, 'file> {
    file: &'a mut Source<'file>,
    range: Range,
    next_bit: u64,
    block: Option<Arc<Block>>,
    offset: u64,
    owned: Range,
}

impl<'a, 'file> Blocks<'a, 'file> {
    /// Starts at the first block whose marker is at or after the byte `from`.
    pub fn new(file: &'a mut Source<'file>, from: u64, range: Range) -> Self {
        let next_bit = if from == 0 { 0 } else { (from * 8).max(FIRST_MARKER_BIT + 1) };
        Self { file, range, next_bit, block: None, offset: 0, owned: Range::new(u64::MAX, u64::MAX) }
    }
}

impl Stream for Blocks<'_, '_> {
    fn next_chunk(&mut self) -> io::Result<(&[u8], Range)> {
        // A range with no marker has nothing to finish, so its scan stops at its end.
        let before = if self.block.is_none() && self.next_bit > 0 { self.range.end } else { u64::MAX };
        let Some((marker, block)) = next_block(self.file, self.next_bit, before)? else { return Ok((&[], self.owned)) };
        let position = if marker.bit == FIRST_MARKER_BIT { 0 } else { marker.bytes().start };
        for (bound, owned) in [(self.range.start, &mut self.owned.start), (self.range.end, &mut self.owned.end)] {
            if position >= bound {
                *owned = self.offset.min(*owned);
            }
        }
        self.offset += block.data.len() as u64;
        self.next_bit = block.next.bit;
        Ok((&self.block.insert(block).data, self.owned))
    }
}
