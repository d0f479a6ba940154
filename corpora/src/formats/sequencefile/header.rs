//! What a SequenceFile says about itself.

use crate::codecs::{Codec, Method};
use crate::decoding::{MAX_HEADER_ENTRIES, Metadata, corrupt};
use crate::formats::writable::text;
use crate::wire::{Wire, int};
use splitcheck_oracles::text::escape;
use std::fmt;
use std::io::{self, BufRead};

/// `SEQ` and the version.
pub const MAGIC: [u8; 4] = *b"SEQ\x06";
const CODEC_PACKAGE: &str = "org.apache.hadoop.io.compress.";

pub const DEFAULT_CODEC: Codec = Codec { name: "DefaultCodec", method: Method::Zlib };
pub const DEFLATE: Codec = Codec { name: "DeflateCodec", method: Method::Zlib };
pub const GZIP: Codec = Codec { name: "GzipCodec", method: Method::Gzip };
pub const BZIP2: Codec = Codec { name: "BZip2Codec", method: Method::Bzip2 };
pub const SNAPPY: Codec = Codec { name: "SnappyCodec", method: Method::SnappyFrames };
pub const LZ4: Codec = Codec { name: "Lz4Codec", method: Method::Lz4Frames };
pub const ZSTANDARD: Codec = Codec { name: "ZStandardCodec", method: Method::Zstd };
pub const CODECS: [Codec; 7] = [DEFAULT_CODEC, DEFLATE, GZIP, BZIP2, SNAPPY, LZ4, ZSTANDARD];

/// What is compressed: nothing, each value, or blocks of records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    None,
    Record(Codec),
    Block(Codec),
}

impl Mode {
    pub fn codec(self) -> Option<Codec> {
        match self {
            Self::None => None,
            Self::Record(codec) | Self::Block(codec) => Some(codec),
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => write!(f, "NONE"),
            Self::Record(codec) => write!(f, "RECORD {}", codec.name),
            Self::Block(codec) => write!(f, "BLOCK {}", codec.name),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub key_class: String,
    pub value_class: String,
    pub mode: Mode,
    pub metadata: Metadata,
    pub marker: [u8; 16],
}

impl Header {
    pub fn new(key_class: &str, value_class: &str, mode: Mode, marker: [u8; 16]) -> Self {
        Self { key_class: key_class.into(), value_class: value_class.into(), mode, metadata: Vec::new(), marker }
    }

    pub fn read(wire: &mut Wire<impl BufRead>) -> io::Result<Self> {
        match wire.array()? {
            MAGIC => {}
            [b'S', b'E', b'Q', version] => {
                return Err(corrupt(3, format_args!("the SequenceFile has version {version}, and only 6 is known")));
            }
            _ => return Err(corrupt(0, "no SequenceFile starts here")),
        }
        let (key_class, value_class) = (read_class(wire)?, read_class(wire)?);
        let at = wire.offset();
        let mode = match wire.array()? {
            [0, 0] => Mode::None,
            [0, _] => return Err(corrupt(at, "the file has blocks but no codec")),
            [_, 0] => Mode::Record(read_codec(wire)?),
            [_, _] => Mode::Block(read_codec(wire)?),
        };
        let (at, entries) = (wire.offset(), wire.int()?);
        if wire.count(entries)? > MAX_HEADER_ENTRIES {
            return Err(corrupt(at, format_args!("{entries} metadata entries are over the limit")));
        }
        let metadata = (0..entries).map(|_| Ok((read_text(wire)?, read_text(wire)?))).collect::<io::Result<_>>()?;
        Ok(Self { key_class, value_class, mode, metadata, marker: wire.array()? })
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &text(self.key_class.as_bytes()), &text(self.value_class.as_bytes())].concat();
        bytes.extend([self.mode != Mode::None, matches!(self.mode, Mode::Block(_))].map(u8::from));
        if let Some(codec) = self.mode.codec() {
            bytes.extend(text([CODEC_PACKAGE, codec.name].concat().as_bytes()));
        }
        bytes.extend(int(self.metadata.len()));
        let mut sorted: Vec<_> = self.metadata.iter().collect();
        sorted.sort();
        bytes.extend(sorted.into_iter().flat_map(|(key, value)| [text(key), text(value)]).flatten());
        bytes.extend(self.marker);
        bytes
    }
}

fn read_text(wire: &mut Wire<impl BufRead>) -> io::Result<Vec<u8>> {
    let length = wire.vlong()?;
    wire.bytes(length)
}

fn read_class(wire: &mut Wire<impl BufRead>) -> io::Result<String> {
    let at = wire.offset();
    let name = String::from_utf8(read_text(wire)?).ok().filter(|name| name.len() <= u16::MAX.into());
    name.ok_or_else(|| corrupt(at, "this is not the name of a class"))
}

fn read_codec(wire: &mut Wire<impl BufRead>) -> io::Result<Codec> {
    let (at, class) = (wire.offset(), read_class(wire)?);
    let known = CODECS.into_iter().find(|codec| class.strip_prefix(CODEC_PACKAGE) == Some(codec.name));
    known.ok_or_else(|| corrupt(at, format_args!("the codec {} is not supported", escape(class.as_bytes()))))
}
