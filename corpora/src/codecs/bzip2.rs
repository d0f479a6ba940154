//! The bzip2 container. Blocks store no length and are not byte-aligned, so they are found by
//! their 48-bit markers, which nothing stops from occurring inside a block too.

pub use super::methods::bzip2_stream as encode;

use super::blocks::Container;
use super::methods::read_bzip2_stream;
use crate::Cursor;
use crate::decoding::corrupt;
use splitcheck_oracles::{Landmark, LandmarkKind, Range};
use std::io::{self, BufRead, Read, Seek, SeekFrom};

pub const BLOCK_MAGIC: u64 = 0x3141_5926_5359;
const END_MAGIC: u64 = 0x1772_4538_5090;
const MAGIC_BITS: u64 = 48;
const CRC_BITS: u64 = 32;
pub const HEADER_BYTES: u64 = 4;
/// 900,000 symbols of at most 20 bits, and their tables.
const MAX_BLOCK_BYTES: u64 = 2_300_000;
/// How many false markers a block may hold. Only its symbol map can be made to spell them, and that has room for five.
const MAX_FALSE_MARKERS: usize = 16;

/// A block's marker or a stream's end marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marker {
    /// Its offset in bits.
    pub bit: u64,
    pub ends_stream: bool,
}

impl Marker {
    /// Every byte that it touches.
    pub fn bytes(self) -> Range {
        Range::new(self.bit / 8, (self.bit + MAGIC_BITS).div_ceil(8))
    }
}

/// Which bytes can be the last whole byte of a marker, at any alignment.
const MAY_END_MARKER: [bool; 256] = {
    let (mut table, mut shift) = ([false; 256], 0);
    while shift < 8 {
        table[(BLOCK_MAGIC << shift >> 8) as u8 as usize] = true;
        table[(END_MAGIC << shift >> 8) as u8 as usize] = true;
        shift += 1;
    }
    table
};

/// The first marker that starts at or after `from_bit`, and before the byte `before`.
pub fn find_marker(file: &mut (impl BufRead + Seek), from_bit: u64, before: u64) -> io::Result<Option<Marker>> {
    let mut offset = file.seek(SeekFrom::Start(from_bit / 8))?;
    let mut window = 0u64;
    let stop = before.saturating_add(MAGIC_BITS / 8);
    loop {
        let bytes = file.fill_buf()?;
        let amount = stop.saturating_sub(offset).min(bytes.len() as u64) as usize;
        if amount == 0 {
            return Ok(None);
        }
        for &byte in &bytes[..amount] {
            let plausible = MAY_END_MARKER[window as u8 as usize];
            window = window << 8 | u64::from(byte);
            offset += 1;
            if !plausible {
                continue;
            }
            for shift in (0..8).rev() {
                let magic = window >> shift & ((1 << MAGIC_BITS) - 1);
                if (magic == BLOCK_MAGIC || magic == END_MAGIC) && offset * 8 >= from_bit + MAGIC_BITS + shift {
                    let bit = offset * 8 - shift - MAGIC_BITS;
                    return Ok((bit / 8 < before).then_some(Marker { bit, ends_stream: magic == END_MAGIC }));
                }
            }
        }
        file.consume(amount);
    }
}

#[derive(Debug)]
pub struct Block {
    pub data: Vec<u8>,
    /// The true marker that follows it.
    pub next: Marker,
    crc: u32,
}

/// The block whose marker is at `bit`, or `None` if that marker is false or the block is damaged.
pub fn read_block(file: &mut (impl BufRead + Seek), bit: u64) -> io::Result<Option<Block>> {
    let mut search_from = bit + MAGIC_BITS + CRC_BITS;
    for _ in 0..MAX_FALSE_MARKERS {
        let Some(next) = find_marker(file, search_from, bit / 8 + MAX_BLOCK_BYTES)? else { break };
        let (mut stream, crc) = as_stream(&aligned(file, bit, next.bit - bit)?, next.bit - bit);
        // Setting up for the largest blocks costs far more than decoding a tiny one.
        let levels: &[u8] = if stream.len() < 1000 { b"19" } else { b"9" };
        for level in levels {
            stream[3] = *level;
            if let Some(data) = read_bzip2_stream(&stream)? {
                return Ok(Some(Block { data, next, crc }));
            }
        }
        search_from = next.bit + 1;
    }
    Ok(None)
}

/// A block of `bits` bits as a stream of its own, since the library decodes only those, and its CRC.
fn as_stream(block: &[u8], bits: u64) -> (Vec<u8>, u32) {
    const TRAILER_BITS: u64 = MAGIC_BITS + CRC_BITS;
    let crc = u32::from_be_bytes(*block[MAGIC_BITS as usize / 8..].first_chunk().expect("a block has a CRC"));
    let (last, whole_bytes) = block.split_last().expect("a block is not empty");
    // The trailer starts in the block's last byte. Of one block, the stream's CRC is the block's.
    let spare_bits = bits.wrapping_neg() % 8;
    let trailer = u128::from(END_MAGIC) << CRC_BITS | u128::from(crc);
    let ending = ((u128::from(last >> spare_bits) << TRAILER_BITS | trailer) << spare_bits).to_be_bytes();
    ([b"BZh9", whole_bytes, &ending[ending.len() - 1 - TRAILER_BITS as usize / 8..]].concat(), crc)
}

/// `bits` bits from `from_bit`, moved to start on a byte. Short if the file is.
fn aligned(file: &mut (impl Read + Seek), from_bit: u64, bits: u64) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(from_bit / 8))?;
    let mut bytes = Vec::new();
    file.take((from_bit % 8 + bits).div_ceil(8)).read_to_end(&mut bytes)?;
    let whole = bits.min((bytes.len() as u64 * 8).saturating_sub(from_bit % 8)) == bits;
    bytes.push(0);
    let shifted = bytes.windows(2).map(|pair| (u16::from_be_bytes([pair[0], pair[1]]) << (from_bit % 8) >> 8) as u8);
    Ok(shifted.take(if whole { bits.div_ceil(8) as usize } else { 0 }).collect())
}

/// Walks concatenated streams block by block, checking every CRC.
pub(crate) struct Streams<'a> {
    file: Cursor<'a>,
    /// `None` between streams.
    marker: Option<Marker>,
    next_stream: u64,
    combined_crc: u32,
}

impl<'a> Streams<'a> {
    pub fn new(file: Cursor<'a>) -> Self {
        Self { file, marker: None, next_stream: 0, combined_crc: 0 }
    }

    /// Hadoop looks for the next block, so it passes over padding after the last stream.
    fn is_at_end(&mut self) -> io::Result<bool> {
        self.file.seek(SeekFrom::Start(self.next_stream))?;
        Ok(match self.file.fill_buf()?.first() {
            None => true,
            Some(b'B') => false,
            Some(_) => self.next_stream > 0 && find_marker(&mut self.file, self.next_stream * 8, u64::MAX)?.is_none(),
        })
    }

    fn open_stream(&mut self) -> io::Result<Marker> {
        let start = self.next_stream;
        if !matches!(aligned(&mut self.file, start * 8, HEADER_BYTES * 8)?[..], [b'B', b'Z', b'h', b'1'..=b'9']) {
            return Err(corrupt(start, "no bzip2 stream starts here"));
        }
        let first = start + HEADER_BYTES;
        self.combined_crc = 0;
        find_marker(&mut self.file, first * 8, first + 1)?.ok_or_else(|| self.damage(first))
    }

    fn damage(&mut self, offset: u64) -> io::Error {
        match find_marker(&mut self.file, offset * 8 + MAGIC_BITS, u64::MAX) {
            Ok(None) => corrupt(offset, "the bzip2 stream is truncated"),
            Ok(Some(_)) => corrupt(offset, "the bzip2 block is corrupt"),
            Err(cause) => cause,
        }
    }
}

impl Container for Streams<'_> {
    fn next(&mut self, data: &mut Vec<u8>, landmarks: &mut Vec<Landmark>) -> io::Result<Option<u64>> {
        loop {
            let marker = match self.marker.take() {
                Some(marker) => marker,
                None if self.is_at_end()? => return Ok(None),
                None => {
                    landmarks.push(Landmark::new(LandmarkKind::Header, self.next_stream, HEADER_BYTES));
                    self.open_stream()?
                }
            };
            let (offset, bit) = (marker.bit / 8, (marker.bit % 8) as u8);
            if !marker.ends_stream {
                let block = read_block(&mut self.file, marker.bit)?.ok_or_else(|| self.damage(offset))?;
                landmarks.push(Landmark { kind: LandmarkKind::Marker, bytes: marker.bytes(), bit });
                self.combined_crc = self.combined_crc.rotate_left(1) ^ block.crc;
                (self.marker, *data) = (Some(block.next), block.data);
                return Ok(Some(offset));
            }
            match aligned(&mut self.file, marker.bit + MAGIC_BITS, CRC_BITS)? {
                stored if stored.is_empty() => return Err(self.damage(offset)),
                stored if stored != self.combined_crc.to_be_bytes() => {
                    return Err(corrupt(offset, "the bzip2 stream is corrupt: its checksum does not match its blocks"));
                }
                _ => self.next_stream = (marker.bit + MAGIC_BITS + CRC_BITS).div_ceil(8),
            }
            landmarks.push(Landmark { kind: LandmarkKind::Trailer, bytes: Range::new(offset, self.next_stream), bit });
        }
    }
}
