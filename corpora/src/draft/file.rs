//! One file of a draft, and what the formats share in changing it and writing it again.

use crate::Compression;
use crate::codecs::{bgzf, bzip2, gzip};
use splitcheck_oracles::Record;

/// The byte that replaces a user's data.
pub const FILLER: u8 = b'x';

#[derive(Clone, Debug)]
pub struct FileDraft {
    pub name: String,
    pub compression: Compression,
    /// What the format needs besides the blocks to write the file again, in an encoding of its choice.
    pub header: Vec<u8>,
    /// How its blocks are laid out, where the format has a choice and this is not the plainest.
    pub layout: Option<serde_json::Value>,
    pub blocks: Vec<Block>,
}

/// Its units are bytes or records, never both.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub bytes: Vec<u8>,
    pub records: Vec<Record>,
    /// Whether it opens a new bzip2 stream.
    pub opens_stream: bool,
}

impl FileDraft {
    pub fn records(&mut self) -> impl Iterator<Item = &mut Record> {
        self.blocks.iter_mut().flat_map(|block| &mut block.records)
    }

    pub fn records_by_block(&self) -> Vec<&[Record]> {
        self.blocks.iter().map(|block| &block.records[..]).collect()
    }

    /// Replaces each key and value by what these functions make of its length.
    pub fn replace_records(&mut self, key: impl Fn(usize) -> Vec<u8>, value: impl Fn(usize) -> Vec<u8>) {
        self.records().for_each(|record| *record = Record::new(key(record.key.len()), value(record.value.len())));
    }

    /// The file of a format that puts nothing between its units, compressed block by block.
    pub fn concatenated(&self) -> Vec<u8> {
        let bytes = |blocks: &[Block]| blocks.iter().map(Block::joined).collect::<Vec<_>>();
        match self.compression {
            Compression::None => bytes(&self.blocks).concat(),
            Compression::Gzip if self.blocks.is_empty() => gzip::encode(&[b""]),
            Compression::Gzip => gzip::encode(&bytes(&self.blocks)),
            // Stored, so that a false header in the data stays one.
            Compression::Bgzf => bgzf::encode(&bytes(&self.blocks), true),
            Compression::Bzip2 if self.blocks.is_empty() => bzip2::encode(9, &[b""]),
            Compression::Bzip2 => {
                let streams = self.blocks.chunk_by(|_, next| !next.opens_stream);
                streams.flat_map(|stream| bzip2::encode(9, &bytes(stream))).collect()
            }
        }
    }
}

impl Block {
    pub fn joined(&self) -> Vec<u8> {
        let records = self.records.iter().flat_map(|record| [&record.key[..], &record.value]);
        records.chain([&self.bytes[..]]).collect::<Vec<_>>().concat()
    }
}

/// As much filler as `wrap` can take and stay within `length` bytes, if any.
pub fn wrapped_filler(length: usize, wrap: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let overhead = wrap(&vec![FILLER; length.saturating_sub(1)]).len() - length.saturating_sub(1);
    wrap(&vec![FILLER; length.saturating_sub(overhead)])
}
