//! From a file to the blocks and units of a draft.

use super::{Block, FileDraft, Header};
use crate::formats::container::Container;
use crate::formats::rows::{Scanner, Syntax};
use crate::formats::{avro, bzip2, decompressed, gzip, sequencefile};
use crate::{Compression, Dialect, Facts, File, Format, Input, Visitor};
use splitcheck_oracles::{Key, Landmark, LandmarkKind, Range, Record};
use std::io;

/// The most that a draft holds of one file, after decompression.
const MAX_BYTES: u64 = 64 << 20;

impl FileDraft {
    pub(super) fn of(input: &Input, file: &File, keep: Range) -> io::Result<Option<Self>> {
        let mut wire = file.content.wire();
        let header = match input.format {
            Format::SequenceFile if !file.content.is_empty() => {
                Header::Sequence(sequencefile::Header::read(&mut wire)?)
            }
            Format::Avro => Header::Avro(avro::Header::read(&mut wire)?),
            _ => Header::None,
        };
        let blocks = match (input.format, input.format.compression(&file.name)) {
            (Format::Unknown, _) => None,
            (Format::WholeFile, _) => plain_block(file, Range::new(0, file.content.len()))?,
            (Format::Lines, Compression::None) => plain_block(file, keep)?,
            (Format::Lines, Compression::Gzip) => compressed_blocks(gzip::Members::new(file.content.open()), keep)?,
            (Format::Lines, Compression::Bzip2) => compressed_blocks(bzip2::Streams::new(file.content.open()), keep)?,
            _ => record_blocks(input, file, keep)?,
        };
        Ok(blocks.map(|blocks| Self { name: file.name.clone(), header, blocks }))
    }
}

fn plain_block(file: &File, keep: Range) -> io::Result<Option<Vec<Block>>> {
    if keep.len().min(file.content.len()) > MAX_BYTES {
        return Ok(None);
    }
    Ok(Some(vec![Block { bytes: file.content.slice(keep.start, keep.len())?, ..Block::default() }]))
}

fn compressed_blocks(mut container: impl Container, keep: Range) -> io::Result<Option<Vec<Block>>> {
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
        // The block after the last one kept finishes its last record.
        if at.is_some_and(|at| at >= keep.end) {
            return Ok(Some(blocks));
        }
        previous = at;
    }
}

fn record_blocks(input: &Input, file: &File, keep: Range) -> io::Result<Option<Vec<Block>>> {
    let by_sync = input.family() == LandmarkKind::Sync;
    let header_starts_block = input.format == Format::SequenceFile;
    let mut gather =
        Gather { keep, by_sync, header_starts_block, blocks: Vec::new(), last_start: None, held: 0, done: false };
    if let Format::Csv | Format::Jsonl = input.format {
        // Headers, comments and terminators are units too.
        let syntax = Syntax::of(&input.options, &Dialect::HADOOP)?;
        decompressed(file, &mut gather, |data, gather| {
            let mut scanner = Scanner::new(data, 0, &syntax);
            while let Some(line) = scanner.line()? {
                gather.record(Key::None, &[line.text, line.terminator].concat(), line.start);
            }
            Ok(Facts::default())
        })?;
    } else {
        input.format.decode(file, &input.options, &Dialect::HADOOP, &mut gather)?;
    }
    if input.format == Format::Avro && !gather.done {
        // The last marker ends a block, and starts none.
        gather.blocks.pop();
    }
    Ok((gather.held <= MAX_BYTES).then_some(gather.blocks))
}

/// Sorts records into blocks: by the syncs between them, or else by where they are said to be.
struct Gather {
    keep: Range,
    by_sync: bool,
    /// A SequenceFile has records before its first sync.
    header_starts_block: bool,
    blocks: Vec<Block>,
    last_start: Option<u64>,
    held: u64,
    /// Whether a block has been passed over for lying after what is kept.
    done: bool,
}

impl Gather {
    fn start_block(&mut self, start: u64) {
        // One block is kept on each side, for the sake of the boundaries at both ends.
        if start <= self.keep.start && self.blocks.len() > 1 {
            self.blocks.drain(..self.blocks.len() - 1);
            self.held = self.blocks[0].records.iter().map(cost).sum();
        }
        self.done |= self.last_start.is_some_and(|last| last >= self.keep.end) || self.held > MAX_BYTES;
        self.last_start = Some(start);
        if !self.done {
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
        if self.last_start.is_none_or(|start| !self.by_sync && start != at) {
            self.start_block(at);
        }
        if let Some(block) = self.blocks.last_mut().filter(|_| !self.done && self.held <= MAX_BYTES) {
            let record = Record::copied(key, value);
            self.held += cost(&record);
            block.records.push(record);
        }
    }

    fn landmark(&mut self, landmark: Landmark) {
        if landmark.kind == LandmarkKind::Sync || self.header_starts_block && landmark.kind == LandmarkKind::Header {
            self.start_block(landmark.bytes.start);
        }
    }
}
