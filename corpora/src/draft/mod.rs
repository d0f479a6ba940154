//! An input taken apart into files, blocks and units, so that a shrinker can remove some and
//! still get a valid input back.

mod filler;
mod simplify;
mod take_apart;

use crate::formats::{avro, bzip2, gzip, sequencefile};
use crate::{Compression, File, Format, Input};
use splitcheck_oracles::{Options, Range, Record};
use std::io;
use std::ops;

#[derive(Clone, Debug)]
pub struct Draft {
    format: Format,
    pub options: Options,
    files: Vec<FileDraft>,
}

#[derive(Clone, Debug)]
struct FileDraft {
    name: String,
    header: Header,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
enum Header {
    None,
    Sequence(sequencefile::Header),
    Avro(avro::Header),
}

/// Its units are bytes or records, never both.
#[derive(Clone, Debug, Default)]
struct Block {
    bytes: Vec<u8>,
    records: Vec<Record>,
    /// Whether it opens a new bzip2 stream.
    opens_stream: bool,
}

/// What can be removed, coarsest first. Each level is numbered through the whole input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Files,
    Blocks,
    /// Bytes of text, or whole records where removing a byte would break the format.
    Units,
}

impl Draft {
    /// Takes apart whatever of each file lies in or touches `keep`. `None` if that is too large,
    /// or if the format is unknown.
    pub fn of(input: &Input, keep: Range) -> io::Result<Option<Self>> {
        let files = input.files.iter().map(|file| FileDraft::of(input, file, keep));
        let files: Option<Vec<_>> = files.collect::<io::Result<_>>()?;
        Ok(files.map(|files| Self { format: input.format, options: input.options.clone(), files }))
    }

    pub fn encode(&self) -> Input {
        let files = self.files.iter().map(|file| File::new(&file.name, file.encode(self.format))).collect();
        Input { options: self.options.clone(), ..Input::of_files(self.format, files) }
    }

    pub fn count(&self, level: Level) -> usize {
        let blocks = self.files.iter().flat_map(|file| &file.blocks);
        match level {
            Level::Files => self.files.len(),
            Level::Blocks => blocks.count(),
            Level::Units => blocks.map(|block| block.bytes.len() + block.records.len()).sum(),
        }
    }

    /// What each block holds, after decompression.
    pub fn block_contents(&self) -> impl Iterator<Item = Vec<u8>> {
        self.files.iter().flat_map(|file| &file.blocks).map(Block::joined)
    }

    /// `None` if no file would be left.
    pub fn without(&self, level: Level, removed: ops::Range<usize>) -> Option<Self> {
        fn remove<T>(items: &mut Vec<T>, first: &mut usize, removed: &ops::Range<usize>) {
            let local = |index: usize| index.saturating_sub(*first).min(items.len());
            let (local, length) = (local(removed.start)..local(removed.end), items.len());
            items.drain(local);
            *first += length;
        }
        let (mut smaller, mut first) = (self.clone(), 0);
        match level {
            Level::Files => remove(&mut smaller.files, &mut first, &removed),
            Level::Blocks => smaller.files.iter_mut().for_each(|file| remove(&mut file.blocks, &mut first, &removed)),
            Level::Units => smaller.blocks_mut().for_each(|block| {
                remove(&mut block.bytes, &mut first, &removed);
                remove(&mut block.records, &mut first, &removed);
            }),
        }
        (!smaller.files.is_empty()).then_some(smaller)
    }

    fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.files.iter_mut().flat_map(|file| &mut file.blocks)
    }
}

impl FileDraft {
    fn records(&mut self) -> impl Iterator<Item = &mut Record> {
        self.blocks.iter_mut().flat_map(|block| &mut block.records)
    }

    fn encode(&self, format: Format) -> Vec<u8> {
        let records = || self.blocks.iter().map(|block| &block.records).collect::<Vec<_>>();
        let bytes = |blocks: &[Block]| blocks.iter().map(Block::joined).collect::<Vec<_>>();
        match (&self.header, format.compression(&self.name)) {
            (Header::Sequence(header), _) => header.file(u64::MAX, &records()),
            (Header::Avro(header), _) => header.file(&records()),
            (_, Compression::None) => bytes(&self.blocks).concat(),
            (_, Compression::Gzip) if self.blocks.is_empty() => gzip::encode(&[b""]),
            (_, Compression::Gzip) => gzip::encode(&bytes(&self.blocks)),
            (_, Compression::Bzip2) if self.blocks.is_empty() => bzip2::encode(9, &[b""]),
            (_, Compression::Bzip2) => {
                let streams = self.blocks.chunk_by(|_, next| !next.opens_stream);
                streams.flat_map(|stream| bzip2::encode(9, &bytes(stream))).collect()
            }
        }
    }
}

impl Block {
    fn joined(&self) -> Vec<u8> {
        let records = self.records.iter().flat_map(|record| [&record.key[..], &record.value]);
        records.chain([&self.bytes[..]]).collect::<Vec<_>>().concat()
    }
}
