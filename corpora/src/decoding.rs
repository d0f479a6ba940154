//! What every decoder reports, and the limits that it keeps to. A decoder reads from the first byte
//! to the last and knows nothing of ranges, which makes it the truth that split readers are held to.

use crate::Feature;
use crate::formats::row_group::RowGroup;
use splitcheck_oracles::text::printable;
use splitcheck_oracles::{Key, Landmark, Record};
use std::io;

/// The most that one record, or one block as it is stored, may hold.
pub const MAX_RECORD_BYTES: usize = 1 << 30;
/// The most that one compressed value or block may expand to.
pub const MAX_BLOCK_BYTES: usize = 256 << 20;
/// How deeply values may nest.
pub const MAX_DEPTH: usize = 500;
pub(crate) const MAX_HEADER_ENTRIES: u64 = 1 << 16;

/// The keys and values in a file's header.
pub type Metadata = Vec<(Vec<u8>, Vec<u8>)>;

pub(crate) fn lookup<'a>(metadata: &'a Metadata, key: &[u8]) -> Option<&'a [u8]> {
    metadata.iter().rfind(|entry| entry.0 == key).map(|entry| &entry.1[..])
}

/// Receives what a decoder finds.
pub trait Visitor {
    /// `at` is the offset in the file of the record, or of the compressed block that it is in.
    fn record(&mut self, key: Key, value: &[u8], at: u64);

    /// Landmarks come in the order of their starts.
    fn landmark(&mut self, _landmark: Landmark) {}
}

impl Visitor for Vec<Record> {
    fn record(&mut self, key: Key, value: &[u8], _at: u64) {
        self.push(Record::copied(key, value));
    }
}

/// What a decoder learns besides records and landmarks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    /// What the file is made of, in a few words: `2 bzip2 blocks`.
    pub layout: String,
    /// The features that only its header shows, such as a rare codec.
    pub features: Vec<Feature>,
    /// What its header says, as names and values for `inspect` to print.
    pub header: Vec<(&'static str, String)>,
    /// The entries that its writer put in the header.
    pub metadata: Metadata,
    /// In the order in which they lie, if it is Parquet.
    pub row_groups: Vec<RowGroup>,
    /// Its size after decompression.
    pub decoded_bytes: u64,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", printable(file))]
pub struct DecodeError {
    pub file: String,
    pub cause: io::Error,
}

/// An error for bad content at `offset`.
pub fn corrupt(offset: u64, cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("at byte {offset}: {cause}"))
}
