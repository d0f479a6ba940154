//! The byte stream under the Hadoop-shaped model: buffer refills, and where a range ends.

use super::blocks::next_block;
use crate::subject::Source;
use splitcheck_corpora::Compression;
use splitcheck_corpora::codecs::gzip;
use splitcheck_oracles::Range;
use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom};

/// The buffer size of the readers that are modelled, unless a smaller one is asked for.
const BUFFER_BYTES: usize = 8192;

/// How a reader finds its first bzip2 block, and decides that a block is past its end.
/// Each function is given the bytes that the block's marker touches.
#[derive(Clone, Copy)]
pub(super) struct BlockRules {
    /// How far before the range's start the scan for a marker begins.
    pub seek_back: u64,
    /// Whether a block that the scan finds is left to the range before the one that starts here.
    pub passes_over: fn(Range, u64) -> bool,
    /// The position reported on opening at a block. It is read if that is not past the range's end.
    pub opened_at: fn(Range) -> u64,
    /// The position reported on running into a block.
    pub entered_at: fn(Range) -> u64,
    pub first_block: FirstBlock,
}

/// Which range reads a file's first block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstBlock {
    /// The one that starts at 0.
    AtZero,
    /// That one, and one that starts in the header and so finds its marker.
    AlsoFromHeader,
    /// Any that seeks back as far as 0, if the position reported there is not past its end.
    BySeekingBack,
}

impl BlockRules {
    pub const SOUND: Self = Self {
        seek_back: 0,
        passes_over: |_, _| false,
        opened_at: |marker| marker.start + 1,
        entered_at: |marker| marker.start + 1,
        first_block: FirstBlock::AtZero,
    };

    /// The range as the reader takes it, or `None` if it reads nothing.
    pub fn adjusted(&self, file: &mut Source, range: Range) -> io::Result<Option<Range>> {
        let rewinds = self.first_block == FirstBlock::BySeekingBack
            && range.start <= self.seek_back
            && Compression::of(file.name()) == Compression::Bzip2;
        Ok(match if rewinds { next_block(file, 0, self.seek_back)? } else { None } {
            Some((first, _)) => ((self.opened_at)(first.bytes()) <= range.end).then_some(Range::new(0, range.end)),
            None => Some(range),
        })
    }
}

pub(super) struct Feed<'a, 'file> {
    file: &'a mut Source<'file>,
    range: Range,
    rules: BlockRules,
    /// Where to look for the next block, once one has been read.
    next_bit: Option<u64>,
    ready: VecDeque<Vec<u8>>,
    /// The offset of the next byte that a refill returns.
    pub offset: u64,
    /// The offset at which the range's own bytes end, once a refill has reached it.
    pub limit: u64,
}

impl<'a, 'file> Feed<'a, 'file> {
    pub fn open(file: &'a mut Source<'file>, range: Range, rules: BlockRules) -> io::Result<Self> {
        let mut feed = Self { file, range, rules, next_bit: None, ready: VecDeque::new(), offset: 0, limit: u64::MAX };
        match Compression::of(feed.file.name()) {
            Compression::None => (feed.offset, feed.limit) = (feed.file.seek(SeekFrom::Start(range.start))?, range.end),
            Compression::Bzip2 => {}
            Compression::Gzip | Compression::Bgzf => {
                feed.file.seek(SeekFrom::Start(range.start))?;
                let mut all = Vec::new();
                gzip::reader(&mut *feed.file)?.read_to_end(&mut all)?;
                feed.ready.push_back(all);
            }
        }
        Ok(feed)
    }

    pub fn is_compressed(&self) -> bool {
        Compression::of(self.file.name()) != Compression::None
    }

    pub fn buffer_bytes(&self) -> usize {
        self.file.buffer_size().min(BUFFER_BYTES)
    }

    /// The next buffer, empty at the end of the file. One always ends at the range's end.
    pub fn refill(&mut self) -> io::Result<Vec<u8>> {
        if self.ready.is_empty() {
            match Compression::of(self.file.name()) {
                Compression::None => self.read_plain()?,
                Compression::Bzip2 => self.read_block()?,
                Compression::Gzip | Compression::Bgzf => {}
            }
        }
        let buffer = self.ready.pop_front().unwrap_or_default();
        self.offset += buffer.len() as u64;
        Ok(buffer)
    }

    fn read_plain(&mut self) -> io::Result<()> {
        let room = if self.offset < self.limit { self.limit } else { self.file.length() }.saturating_sub(self.offset);
        let mut buffer = vec![0; room.min(self.buffer_bytes() as u64) as usize];
        let amount = self.file.read(&mut buffer)?;
        buffer.truncate(amount);
        self.ready.push_back(buffer);
        Ok(())
    }

    fn read_block(&mut self) -> io::Result<()> {
        let (Range { start, end }, opening) = (self.range, self.next_bit.is_none());
        let mut from_bit = self.next_bit.unwrap_or(start.saturating_sub(self.rules.seek_back) * 8);
        while let Some((marker, block)) = next_block(self.file, from_bit, u64::MAX)? {
            let first_of_file =
                opening && next_block(self.file, 0, u64::MAX)?.is_some_and(|(first, _)| first == marker);
            from_bit = block.next.bit;
            if opening
                && start > 0
                && ((first_of_file && self.rules.first_block != FirstBlock::AlsoFromHeader)
                    || (self.rules.passes_over)(marker.bytes(), start))
            {
                continue;
            }
            let position = if opening { self.rules.opened_at } else { self.rules.entered_at }(marker.bytes());
            if position > end && !(first_of_file && start == 0) {
                self.limit = self.limit.min(self.offset);
            }
            // Hadoop's stream returns a new block's first byte alone, to let its position be seen.
            let (first, rest) = block.data.split_at(block.data.len().min(usize::from(!opening)));
            self.ready.extend([first, rest].into_iter().filter(|part| !part.is_empty()).map(<[u8]>::to_vec));
            break;
        }
        self.next_bit = Some(from_bit);
        Ok(())
    }
}
