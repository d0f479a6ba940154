//! Reads and writes the header and the blocks of an Avro container.

use super::schema::Schema;
use crate::Feature;
use crate::codecs::{Codec, Method};
use crate::decoding::{Facts, MAX_HEADER_ENTRIES, Metadata, Visitor, corrupt, lookup};
use crate::wire::{Wire, inside, zigzag};
use splitcheck_oracles::text::{counted, escape};
use splitcheck_oracles::{Key, Landmark, LandmarkKind, Record};
use std::io::{self, BufRead};

pub const MAGIC: [u8; 4] = *b"Obj\x01";
pub const MARKER_BYTES: u64 = 16;
/// A record of one `bytes` field, which can stand in for any datum.
pub const PLAIN_SCHEMA: &[u8] = br#"{"type":"record","name":"R","fields":[{"name":"v","type":"bytes"}]}"#;
const SCHEMA_KEY: &[u8] = b"avro.schema";
const CODEC_KEY: &[u8] = b"avro.codec";
/// A block of a few bytes can claim any number of empty records, so their number is limited.
const MAX_EMPTY_RECORDS: u64 = 1 << 20;

pub const DEFLATE: Codec = Codec { name: "deflate", method: Method::RawDeflate };
pub const SNAPPY: Codec = Codec { name: "snappy", method: Method::SnappyAndCrc };
pub const BZIP2: Codec = Codec { name: "bzip2", method: Method::Bzip2 };
pub const XZ: Codec = Codec { name: "xz", method: Method::Xz };
pub const ZSTANDARD: Codec = Codec { name: "zstandard", method: Method::Zstd };
pub const CODECS: [Codec; 5] = [DEFLATE, SNAPPY, BZIP2, XZ, ZSTANDARD];

/// Avro's `bytes` or `string`.
pub fn bytes(content: &[u8]) -> Vec<u8> {
    [&zigzag(content.len() as i64), content].concat()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The schema and the codec are entries of it.
    pub metadata: Metadata,
    pub marker: [u8; 16],
}

impl Header {
    pub fn new(schema: &[u8], codec: Option<Codec>, marker: [u8; 16]) -> Self {
        let codec = codec.map(|codec| (CODEC_KEY.into(), codec.name.into()));
        Self { metadata: codec.into_iter().chain([(SCHEMA_KEY.into(), schema.into())]).collect(), marker }
    }

    pub fn read(wire: &mut Wire<impl BufRead>) -> io::Result<Self> {
        if wire.array()? != MAGIC {
            return Err(corrupt(0, "no Avro container starts here"));
        }
        let mut metadata = Vec::new();
        while let entries @ 1.. = item_count(wire)? {
            if entries > MAX_HEADER_ENTRIES - metadata.len() as u64 {
                return Err(corrupt(wire.offset(), format_args!("{entries} metadata entries are over the limit")));
            }
            for _ in 0..entries {
                metadata.push((read_bytes(wire)?, read_bytes(wire)?));
            }
        }
        Ok(Self { metadata, marker: wire.array()? })
    }

    pub fn schema(&self) -> &[u8] {
        lookup(&self.metadata, SCHEMA_KEY).unwrap_or_default()
    }

    pub fn codec(&self) -> io::Result<Option<Codec>> {
        let Some(name) = lookup(&self.metadata, CODEC_KEY).filter(|name| name != b"null") else { return Ok(None) };
        let known = CODECS.into_iter().find(|codec| codec.name.as_bytes() == name);
        let unknown =
            || io::Error::other(format!("the codec {} is not supported", escape(&name[..name.len().min(80)])));
        known.map(Some).ok_or_else(unknown).map_err(inside(0, "header"))
    }

    /// Understands the schema and the codec, in order to read blocks.
    pub fn blocks(&self) -> io::Result<Blocks> {
        let schema = Schema::parse(self.schema()).map_err(inside(0, "header"))?;
        Ok(Blocks { schema, codec: self.codec()?, marker: self.marker })
    }

    /// A whole file of these blocks, empty ones included.
    pub fn file(&self, blocks: &[impl AsRef<[Record]>]) -> Vec<u8> {
        let codec = self.codec().expect("a header that is written has a known codec");
        let mut file = [&MAGIC[..], &zigzag(self.metadata.len() as i64)].concat();
        file.extend(self.metadata.iter().flat_map(|(key, value)| [bytes(key), bytes(value)]).flatten());
        file.push(0);
        file.extend(self.marker);
        for block in blocks.iter().map(AsRef::as_ref) {
            let raw: Vec<u8> = block.iter().flat_map(|record| &record.value).copied().collect();
            file.extend(zigzag(block.len() as i64));
            file.extend(bytes(&codec.map(|codec| codec.compress(&raw)).unwrap_or(raw)));
            file.extend(self.marker);
        }
        file
    }
}

fn read_bytes(wire: &mut Wire<impl BufRead>) -> io::Result<Vec<u8>> {
    let length = wire.zigzag()?;
    wire.bytes(length)
}

/// How many items the next part of an array or map has. A negative count is followed by a size.
pub(super) fn item_count(wire: &mut Wire<impl BufRead>) -> io::Result<u64> {
    let count = wire.zigzag()?;
    if count < 0 {
        wire.zigzag()?;
    }
    Ok(count.unsigned_abs())
}

/// Reads the blocks of one file.
pub struct Blocks {
    schema: Schema,
    codec: Option<Codec>,
    marker: [u8; 16],
}

impl Blocks {
    /// Reads one block and the marker after it, and returns how many records it held.
    pub fn read(&self, wire: &mut Wire<impl BufRead>, emit: &mut dyn FnMut(&[u8])) -> io::Result<u64> {
        let (at, count) = (wire.offset(), wire.zigzag()?);
        let (count, stored) = (wire.count(count)?, read_bytes(wire)?);
        if wire.array()? != self.marker {
            return Err(corrupt(wire.offset() - MARKER_BYTES, "the sync marker is not the header's"));
        }
        let split = || {
            let raw = if let Some(codec) = self.codec { codec.decompress(&stored)? } else { stored };
            if count > MAX_EMPTY_RECORDS.max(raw.len() as u64) {
                return Err(io::Error::other(format!("{count} records are too many for {} bytes", raw.len())));
            }
            let mut data = Wire::of(&raw);
            (0..count).try_for_each(|_| data.spanned(|data| self.schema.skip(data)).map(&mut *emit))?;
            data.finish()
        };
        split().map(|()| count).map_err(inside(at, "block"))
    }
}

pub(super) fn decode(mut wire: Wire<impl BufRead>, visitor: &mut dyn Visitor) -> io::Result<Facts> {
    let header = Header::read(&mut wire)?;
    let (blocks, marker) = (header.blocks()?, memchr::memmem::Finder::new(&header.marker));
    visitor.landmark(Landmark::new(LandmarkKind::Header, 0, wire.offset() - MARKER_BYTES));
    let (mut count, mut decoded_bytes) = (0, 0);
    loop {
        let at = wire.offset();
        visitor.landmark(Landmark::new(LandmarkKind::Sync, at - MARKER_BYTES, MARKER_BYTES));
        if wire.at_end()? {
            break;
        }
        let mut holds_marker = false;
        blocks.read(&mut wire, &mut |datum| {
            holds_marker |= blocks.codec.is_none() && marker.find(datum).is_some();
            // The size is a measure of work, so an empty record counts as one byte.
            decoded_bytes += datum.len() as u64 + 1;
            visitor.record(Key::None, datum, at);
        })?;
        if holds_marker {
            return Err(corrupt(at, "a record holds the file's own marker, so no reader could split it"));
        }
        count += 1;
    }
    Ok(Facts {
        row_groups: Vec::new(),
        layout: format!("{}, codec {}", counted(count, "Avro block"), blocks.codec.map_or("null", |codec| codec.name)),
        features: Vec::from_iter(blocks.codec.is_some_and(Codec::is_rare).then_some(Feature::RareCodec)),
        header: vec![("marker", hex::encode(header.marker))],
        metadata: header.metadata,
        decoded_bytes: wire.offset().max(decoded_bytes),
    })
}
