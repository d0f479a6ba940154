//! From a file to the blocks and units of a draft.

use super::{Block, FileDraft};
use crate::codecs::blocks::Container;
use crate::{Dialect, File, Input, Visitor};
use splitcheck_oracles::{Key, Landmark, LandmarkKind, Range, Record};
use std::io;

/// The most that a draft holds of one file, after decompression.
const MAX_BYTES: u64 = 64 << 20;

impl FileDraft {
    fn new(input: &Input, file: &File, blocks: Vec<Block>) -> Self {
        Self {
            name: file.name.clone(),
            compression: input.format.compression_of(file),
            header: Vec::new(),
            layout: None,
            blocks,
        }
    }

    /// Takes a file apart into bytes, with a block for each of its compressed blocks.
    pub fn of_bytes(input: &Input, file: &File, keep: Range) -> io::Result<Option<Self>> {
        let blocks = match input.format.compression_of(file).blocks(file)? {
            Some((mut container, _)) => compressed_blocks(&mut *container, keep)?,
            None if keep.len().min(file.content.len()) > MAX_BYTES => None,
            None => Some(vec![Block { bytes: file.content.slice(keep.start, keep.len())?, ..Block::default() }]),
        };
        Ok(blocks.map(|blocks| Self::new(input, file, blocks)))
    }

    /// Takes a file apart into the records that its decoder finds.
    pub fn of_records(input: &Input, file: &File, keep: Range) -> io::Result<Option<Self>> {
        let mut gather = Gather::new(keep, &[]);
        input.format.decode(file, &input.options, &Dialect::HADOOP, &mut gather)?;
        Ok(gather.finish(input, file))
    }
}

fn compressed_blocks(container: &mut dyn Container, keep: Range) -> io::Result<Option<Vec<Block>>> {
    let (mut blocks, mut previous, mut held) = (Vec::<Block>::new(), None, 0);
    loop {
        let (mut bytes, mut landmarks) = (Vec::new(), Vec::new());
        let at = container.next(&mut bytes, &mut landmarks)?;
        if at.is_some_and(|at| at <= keep.start) && at != previous {
            (blocks, held) = (Vec::new(), 0);
        }
        let streams = landmarks.iter().filter(|landmark| landmark.kind == LandmarkKind::Header).count();
        let empty_streams = streams.saturating_sub(usize::from(at.is_some()));
        blocks.extend(vec![Block { opens_stream: true, ..Block::default() }; empty_streams]);
        held += bytes.len() as u64;
        match (at, blocks.last_mut()) {
            _ if held > MAX_BYTES => return Ok(None),
            (None, _) => return Ok(Some(blocks)),
            (_, Some(last)) if at == previous => last.bytes.extend(bytes),
            _ => blocks.push(Block { bytes, opens_stream: streams > 0, ..Block::default() }),
        }
        // The first block past `keep` is included, because the last record may end in it.
        if at.is_some_and(|at| at >= keep.end) {
            return Ok(Some(blocks));
        }
        previous = at;
    }
}

/// Sorts into blocks the records of a file that lie in or near `keep`.
pub struct Gather {
    keep: Range,
    /// The landmarks that start a block. If there are none, records that report one offset share a block.
    starts: &'static [LandmarkKind],
    pub blocks: Vec<Block>,
    last_start: Option<u64>,
    held: u64,
    /// Whether a block has been passed over for lying after what is kept.
    pub is_past_keep: bool,
}

impl Gather {
    pub fn new(keep: Range, starts: &'static [LandmarkKind]) -> Self {
        Self { keep, starts, blocks: Vec::new(), last_start: None, held: 0, is_past_keep: false }
    }

    /// `None` if the records were too large.
    pub fn finish(self, input: &Input, file: &File) -> Option<FileDraft> {
        (self.held <= MAX_BYTES).then(|| FileDraft::new(input, file, self.blocks))
    }

    fn start_block(&mut self, start: u64) {
        // One more block is kept on each side, because the fault may lie at the boundary with it.
        if start <= self.keep.start && self.blocks.len() > 1 {
            self.blocks.drain(..self.blocks.len() - 1);
            self.held = self.blocks[0].records.iter().map(cost).sum();
        }
        self.is_past_keep |= self.last_start.is_some_and(|last| last >= self.keep.end) || self.held > MAX_BYTES;
        self.last_start = Some(start);
        if !self.is_past_keep {
            self.blocks.push(Block::default());
            self.held += size_of::<Block>() as u64;
        }
    }
}

fn cost(record: &Record) -> u64 {
    (size_of::<Record>() + record.key.len() + record.value.len()) as u64
}

impl Visitor for Gather {
    fn record(&mut self, key: Key, value: &[u8], at: u64) {
        if self.last_start.is_none_or(|start| self.starts.is_empty() && start != at) {
            self.start_block(at);
        }
        if let Some(block) = self.blocks.last_mut().filter(|_| !self.is_past_keep && self.held <= MAX_BYTES) {
            let record = Record::copied(key, value);
            self.held += cost(&record);
            block.records.push(record);
        }
    }

    fn landmark(&mut self, landmark: Landmark) {
        if self.starts.contains(&landmark.kind) {
            self.start_block(landmark.bytes.start);
        }
    }
}
