//! Each method of compression, in terms of the library that implements it.

use super::Method;
use crate::decoding::MAX_BLOCK_BYTES;
use crate::wire::{Wire, int};
use bzip2::write::BzEncoder;
use flate2::{Compression, Crc, GzBuilder, bufread};
use liblzma::stream::Stream;
use std::io::{self, Read, Write};

/// The most raw bytes in one chunk of a frame, at Hadoop's default buffer size.
const SNAPPY_CHUNK: usize = 218_422;
const LZ4_CHUNK: usize = 261_100;
/// Neither Snappy nor LZ4 can turn one byte into more than this many.
const MAX_EXPANSION: usize = 255;

pub(super) fn compress(method: Method, raw: &[u8]) -> Vec<u8> {
    let snappy = |raw: &[u8]| snap::raw::Encoder::new().compress_vec(raw).expect("it is under 4 GiB");
    let level = Compression::new(6);
    // bzip2 and xz get their lowest levels, at which a decoder is far quicker to set up.
    let mut encoder: Box<dyn Read> = match method {
        Method::Zlib => Box::new(bufread::ZlibEncoder::new(raw, level)),
        Method::RawDeflate => Box::new(bufread::DeflateEncoder::new(raw, level)),
        Method::Gzip => Box::new(GzBuilder::new().operating_system(0).buf_read(raw, level)),
        Method::Xz => Box::new(liblzma::bufread::XzEncoder::new(raw, 0)),
        Method::Bzip2 => return bzip2_stream(1, &[raw]),
        Method::Zstd => return zstd::bulk::compress(raw, 3).expect("the level is valid"),
        Method::SnappyFrames => return frame(raw, SNAPPY_CHUNK, snappy),
        Method::Lz4Frames => return frame(raw, LZ4_CHUNK, lz4_flex::block::compress),
        Method::SnappyAndCrc => return [&snappy(raw)[..], &crc(raw)].concat(),
    };
    let mut stored = Vec::new();
    encoder.read_to_end(&mut stored).expect("it is in memory");
    stored
}

pub(super) fn decompress(method: Method, stored: &[u8]) -> io::Result<Vec<u8>> {
    match method {
        Method::Zlib => limited(bufread::ZlibDecoder::new(stored)),
        Method::RawDeflate => limited(bufread::DeflateDecoder::new(stored)),
        Method::Gzip => limited(bufread::MultiGzDecoder::new(stored)),
        Method::Bzip2 => unbzip2(stored),
        Method::Xz => {
            let stream = Stream::new_stream_decoder(MAX_BLOCK_BYTES as u64, 0)?;
            limited(liblzma::bufread::XzDecoder::new_stream(stored, stream))
        }
        Method::Zstd => limited(zstd::Decoder::with_buffer(stored)?),
        Method::SnappyFrames => unframe(stored, |chunk, _| unsnap(chunk)),
        Method::Lz4Frames => unframe(stored, |chunk, most| {
            lz4_flex::block::decompress(chunk, most.min(chunk.len() * MAX_EXPANSION)).map_err(io::Error::other)
        }),
        Method::SnappyAndCrc => {
            let (block, checksum) = stored.split_at(stored.len().saturating_sub(4));
            let raw = unsnap(block)?;
            if checksum == crc(&raw) { Ok(raw) } else { Err(io::Error::other("its checksum does not match")) }
        }
    }
}

/// One stream, in which each of `blocks` ends a block. An empty one adds nothing.
pub fn bzip2_stream(level: u32, blocks: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let write = || {
        let mut encoder = BzEncoder::new(Vec::new(), bzip2::Compression::new(level));
        for (index, block) in blocks.iter().enumerate() {
            if index > 0 {
                encoder.flush()?;
            }
            encoder.write_all(block.as_ref())?;
        }
        encoder.finish()
    };
    write().expect("a Vec accepts any write")
}

/// What a bzip2 stream holds, or `None` if it is damaged.
pub fn read_bzip2_stream(stream: &[u8]) -> io::Result<Option<Vec<u8>>> {
    let mut data = Vec::new();
    Ok(bzip2::bufread::BzDecoder::new(stream).read_to_end(&mut data).ok().map(|_| data))
}

fn crc(raw: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(raw);
    crc.sum().to_be_bytes()
}

fn within_limit(length: usize) -> io::Result<()> {
    if length > MAX_BLOCK_BYTES {
        return Err(io::Error::other(format!("it expands past the limit of {} MiB", MAX_BLOCK_BYTES >> 20)));
    }
    Ok(())
}

fn limited(decoder: impl Read) -> io::Result<Vec<u8>> {
    let mut raw = Vec::new();
    within_limit(decoder.take(MAX_BLOCK_BYTES as u64 + 1).read_to_end(&mut raw)?)?;
    Ok(raw)
}

/// Hadoop writes level 9 however short the data is, and setting up for that costs far more than
/// decoding a short value. A stream that does not fit level 1 fails there, and is read as it is.
fn unbzip2(stored: &[u8]) -> io::Result<Vec<u8>> {
    let decode = |header: &[u8], rest| limited(bzip2::bufread::MultiBzDecoder::new(header.chain(rest)));
    let short = stored.strip_prefix(b"BZh9").filter(|rest| rest.len() < 1000);
    short.and_then(|rest| decode(b"BZh1", rest).ok()).map_or_else(|| decode(b"", stored), Ok)
}

fn unsnap(block: &[u8]) -> io::Result<Vec<u8>> {
    let length = snap::raw::decompress_len(block)?;
    within_limit(length)?;
    if length > block.len() * MAX_EXPANSION {
        return Err(io::Error::other("its length is false"));
    }
    Ok(snap::raw::Decoder::new().decompress_vec(block)?)
}

fn frame(raw: &[u8], chunk_size: usize, compress: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let mut stored = int(raw.len()).to_vec();
    for chunk in raw.chunks(chunk_size).map(compress) {
        stored.extend(int(chunk.len()));
        stored.extend(chunk);
    }
    if raw.len() > chunk_size {
        // Hadoop's stream ends a frame of several chunks with an empty one.
        stored.extend(int(0));
    }
    stored
}

/// `decompress` is given a chunk and the most that it may hold.
fn unframe(stored: &[u8], decompress: impl Fn(&[u8], usize) -> io::Result<Vec<u8>>) -> io::Result<Vec<u8>> {
    let (mut frames, mut raw) = (Wire::of(stored), Vec::new());
    while !frames.at_end()? {
        let length = frames.int()?;
        let end = raw.len() + frames.count(length)? as usize;
        within_limit(end)?;
        while raw.len() < end {
            let length = frames.int()?;
            raw.extend(decompress(frames.slice(length)?, end - raw.len())?);
        }
        if raw.len() > end {
            return Err(io::Error::other("a frame holds more than it says"));
        }
    }
    Ok(raw)
}
