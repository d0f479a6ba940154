//! Compression, apart from any format: a [`Compression`] of a whole file, and a [`Codec`] for one
//! value or block inside a file. The libraries behind both come with the cargo feature `codecs`.

#[cfg(not(feature = "codecs"))]
mod absent;
#[cfg(feature = "codecs")]
pub mod bgzf;
pub(crate) mod blocks;
pub mod bzip2;
mod compression;
#[cfg(feature = "codecs")]
pub mod gzip;
#[cfg(feature = "codecs")]
mod methods;

#[cfg(not(feature = "codecs"))]
use absent::methods;
#[cfg(not(feature = "codecs"))]
pub use absent::{bgzf, gzip};
pub use compression::Compression;

use std::io;

/// The suffixes of Hadoop's codecs for whole files that are not decoded here.
pub(crate) const UNDECODED_SUFFIXES: [&str; 5] = ["snappy", "lz4", "zst", "deflate", "lzo"];
pub(crate) const COMPILED: bool = cfg!(feature = "codecs");
pub(crate) const MISSING: &str = "compression needs splitcheck's cargo feature `codecs`, which is off";

/// Fails, naming the feature, if the libraries were left out of this build.
pub(crate) fn require() -> io::Result<()> {
    if COMPILED { Ok(()) } else { Err(io::Error::other(MISSING)) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Codec {
    /// What its format calls it.
    pub name: &'static str,
    pub(crate) method: Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Zlib,
    RawDeflate,
    Gzip,
    Bzip2,
    Xz,
    Zstd,
    /// Hadoop's frames of raw blocks.
    SnappyFrames,
    Lz4Frames,
    /// Avro's one raw block, and the CRC-32 of what it holds.
    SnappyAndCrc,
}

impl Codec {
    /// Whether a sound reader may lack it: all but those that come with zlib.
    pub fn is_rare(self) -> bool {
        !matches!(self.method, Method::Zlib | Method::RawDeflate | Method::Gzip)
    }

    /// Panics without the feature `codecs`.
    pub fn compress(self, raw: &[u8]) -> Vec<u8> {
        methods::compress(self.method, raw)
    }

    pub fn decompress(self, stored: &[u8]) -> io::Result<Vec<u8>> {
        let unreadable = |cause| io::Error::other(format!("the {} data cannot be read: {cause}", self.name));
        methods::decompress(self.method, stored).map_err(unreadable)
    }
}
