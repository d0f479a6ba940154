//! Each format's encoding and whole-file decoding. A decoder reads from the first byte to the
//! last and knows nothing of ranges, which makes it the truth that split readers are held to.

pub mod avro;
pub mod beam_row;
pub mod bzip2;
pub mod codec;
pub(crate) mod container;
pub mod fixed;
pub mod gzip;
pub mod lines;
pub mod rows;
pub mod sequencefile;
pub mod streaming;
pub mod typedbytes;
mod whole_file;
pub mod wire;
pub mod writable;

use crate::{Dialect, Feature, File, Input, Projection, options};
use serde::{Deserialize, Serialize};
use splitcheck_oracles::text::printable;
use splitcheck_oracles::{Key, Landmark, LandmarkKind, Options, Record};
use std::io::{self, BufRead};

/// The most that one record, or one block as it is stored, may hold.
pub const MAX_RECORD_BYTES: usize = 1 << 30;
/// The most that one compressed value or block may expand to.
pub const MAX_BLOCK_BYTES: usize = 256 << 20;
/// How deeply values may nest.
pub const MAX_DEPTH: usize = 500;
/// The suffixes of Hadoop's codecs for whole files that are not decoded here.
pub(crate) const OTHER_CODECS: [&str; 5] = ["snappy", "lz4", "zst", "deflate", "lzo"];
const MAX_HEADER_ENTRIES: u64 = 1 << 16;

/// The keys and values in a file's header.
pub type Metadata = Vec<(Vec<u8>, Vec<u8>)>;

fn lookup<'a>(metadata: &'a Metadata, key: &[u8]) -> Option<&'a [u8]> {
    metadata.iter().rfind(|entry| entry.0 == key).map(|entry| &entry.1[..])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Records that end at line terminators or at a custom delimiter.
    Lines,
    /// A raw stream of Hadoop streaming's typed bytes.
    #[serde(rename = "typedbytes")]
    TypedBytes,
    /// Hadoop's SequenceFile, whatever its Writables hold.
    #[serde(rename = "sequencefile")]
    SequenceFile,
    /// Records of one length.
    Fixed,
    /// Avro's object container.
    Avro,
    /// Rows, with a header, comments and the like as the options say.
    Csv,
    /// A JSON value on each line. It is read by the same rules as CSV.
    Jsonl,
    /// Each file is one record.
    WholeFile,
    /// Only the subject knows how to read it.
    Unknown,
}

/// Compression of a whole file, which goes by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    None,
    Gzip,
    Bzip2,
}

impl Compression {
    #[inline]
    pub fn of(name: &str) -> Self {
        match name.rsplit_once('.') {
            Some((_, suffix)) if suffix.eq_ignore_ascii_case("gz") => Self::Gzip,
            Some((_, suffix)) if suffix.eq_ignore_ascii_case("bz2") => Self::Bzip2,
            _ => Self::None,
        }
    }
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

impl Input {
    /// Streams every record and landmark, file by file, as a reader of `dialect` should see them.
    pub fn decode(&self, dialect: &Dialect, visitor: &mut dyn Visitor) -> Result<Facts, DecodeError> {
        let mut all = Facts::default();
        for file in &self.files {
            let facts = self.format.decode(file, &self.options, dialect, visitor);
            let facts = facts.map_err(|cause| DecodeError { file: file.name.clone(), cause })?;
            all.features.extend(facts.features);
            all.decoded_bytes += facts.decoded_bytes;
            all.layout = if self.files.len() == 1 { facts.layout } else { format!("{} files", self.files.len()) };
        }
        if self.format == Format::Unknown {
            self.written.iter().flatten().for_each(|record| visitor.record(Key::Bytes(&record.key), &record.value, 0));
        }
        Ok(all)
    }

    /// The kind of landmark that readers of this input find their place by.
    pub fn family(&self) -> LandmarkKind {
        match (self.format, self.format.compression(&self.files[0].name)) {
            (_, Compression::Bzip2) => LandmarkKind::Marker,
            (_, Compression::Gzip) => LandmarkKind::Member,
            (Format::Lines | Format::Csv | Format::Jsonl, _) => LandmarkKind::Delimiter,
            (Format::SequenceFile | Format::Avro, _) => LandmarkKind::Sync,
            (Format::TypedBytes | Format::Fixed | Format::WholeFile | Format::Unknown, _) => LandmarkKind::Record,
        }
    }

    /// Whether a record of `file` can be found without reading from the file's start.
    pub fn splittable(&self, file: &File) -> bool {
        match (self.format, self.format.compression(&file.name)) {
            (Format::TypedBytes | Format::WholeFile, _) => false,
            (Format::Lines | Format::Unknown, compression) => compression != Compression::Gzip,
            (Format::Csv | Format::Jsonl, Compression::None) => {
                !options::flag(&self.options, options::CSV_MULTILINE).unwrap_or_default()
            }
            (_, compression) => compression == Compression::None,
        }
    }
}

impl Format {
    /// How a file of this name is compressed as a whole. Some formats take no notice of the name.
    pub fn compression(self, name: &str) -> Compression {
        match self {
            Self::SequenceFile | Self::Avro | Self::WholeFile => Compression::None,
            _ => Compression::of(name),
        }
    }

    /// Streams the records and landmarks of one file.
    pub fn decode(
        self,
        file: &File,
        options: &Options,
        dialect: &Dialect,
        visitor: &mut dyn Visitor,
    ) -> io::Result<Facts> {
        match self {
            Self::SequenceFile => {
                sequencefile::decode(file.content.wire(), dialect.projection == Projection::Fields, visitor)
            }
            Self::Avro => avro::decode(file.content.wire(), visitor),
            Self::WholeFile => whole_file::decode(file, dialect, visitor),
            Self::TypedBytes => decompressed(file, visitor, typedbytes::decode),
            Self::Fixed => decompressed(file, visitor, |data, visitor| fixed::decode(data, options, dialect, visitor)),
            Self::Csv | Self::Jsonl => {
                let syntax = rows::Syntax::of(options, dialect)?;
                decompressed(file, visitor, |data, visitor| rows::decode(data, &syntax, visitor))
            }
            Self::Lines => decompressed(file, visitor, |data, visitor| lines::decode(data, options, dialect, visitor)),
            Self::Unknown => {
                Ok(Facts { layout: "format unknown".into(), decoded_bytes: file.content.len(), ..Facts::default() })
            }
        }
    }
}

/// Runs `decode` on the file's bytes after undoing its [`Compression`].
pub(crate) fn decompressed(
    file: &File,
    visitor: &mut dyn Visitor,
    decode: impl FnOnce(&mut dyn BufRead, &mut dyn Visitor) -> io::Result<Facts>,
) -> io::Result<Facts> {
    match Compression::of(&file.name) {
        Compression::None => decode(&mut file.content.open(), visitor),
        Compression::Gzip => container::decode(gzip::Members::new(file.content.open()), "gzip member", visitor, decode),
        Compression::Bzip2 => {
            container::decode(bzip2::Streams::new(file.content.open()), "bzip2 block", visitor, decode)
        }
    }
}
