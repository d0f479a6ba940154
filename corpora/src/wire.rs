//! The numbers and byte strings that binary formats are made of. A length read from a file never
//! sizes a buffer before that many bytes have arrived, and every error names an offset.

use crate::decoding::{MAX_DEPTH, MAX_RECORD_BYTES, corrupt};
use std::io::{self, BufRead};

/// Reads from some offset of a file, or from a stream.
pub struct Wire<R> {
    source: R,
    offset: u64,
    end: u64,
}

impl<'a> Wire<&'a [u8]> {
    pub fn of(bytes: &'a [u8]) -> Self {
        Self::new(bytes, 0, bytes.len() as u64)
    }

    /// The next `length` bytes, without a copy.
    pub fn slice(&mut self, length: i64) -> io::Result<&'a [u8]> {
        let (slice, rest) = self.source.split_at(self.checked(length)?);
        (self.source, self.offset) = (rest, self.offset + slice.len() as u64);
        Ok(slice)
    }

    /// The bytes that `skip` passes over.
    pub fn spanned(&mut self, skip: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<&'a [u8]> {
        let before = self.source;
        skip(self)?;
        Ok(&before[..before.len() - self.source.len()])
    }
}

impl<R: BufRead> Wire<R> {
    /// `source` stands at `offset` of a file of `end` bytes.
    pub fn new(source: R, offset: u64, end: u64) -> Self {
        Self { source, offset, end }
    }

    /// A source whose length is not known.
    pub fn stream(source: R) -> Self {
        Self::new(source, 0, u64::MAX)
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn at_end(&mut self) -> io::Result<bool> {
        Ok(self.source.fill_buf()?.is_empty())
    }

    /// Fails if any byte is left over.
    pub fn finish(mut self) -> io::Result<()> {
        if self.at_end()? { Ok(()) } else { Err(corrupt(self.offset, "bytes are left over")) }
    }

    /// Fails if a value here would be nested too deeply.
    pub fn within_depth(&self, depth: usize) -> io::Result<()> {
        if depth > MAX_DEPTH {
            return Err(corrupt(self.offset, format_args!("values nest deeper than the limit of {MAX_DEPTH}")));
        }
        Ok(())
    }

    /// A length or count, which cannot be negative.
    pub fn count(&self, count: i64) -> io::Result<u64> {
        u64::try_from(count).map_err(|_| corrupt(self.offset, format_args!("a length or count is {count}")))
    }

    fn checked(&self, length: i64) -> io::Result<usize> {
        let left = self.end.saturating_sub(self.offset);
        match self.count(length)? {
            length if length > left => Err(truncated(self.offset, length, left)),
            length if length > MAX_RECORD_BYTES as u64 => {
                Err(corrupt(self.offset, format_args!("a length of {length} bytes is over the limit of 1 GiB")))
            }
            length => Ok(length as usize),
        }
    }

    #[inline]
    fn chunks(&mut self, length: usize, mut each: impl FnMut(usize, &[u8])) -> io::Result<()> {
        let mut done = 0;
        while done < length {
            let available = self.source.fill_buf()?;
            let amount = available.len().min(length - done);
            if amount == 0 {
                return Err(truncated(self.offset, length as u64, done as u64));
            }
            each(done, &available[..amount]);
            self.source.consume(amount);
            done += amount;
        }
        self.offset += length as u64;
        Ok(())
    }

    /// Adds the next `length` bytes to `bytes`, which grows only as they arrive.
    pub fn append(&mut self, length: i64, bytes: &mut Vec<u8>) -> io::Result<()> {
        self.chunks(self.checked(length)?, |_, chunk| bytes.extend_from_slice(chunk))
    }

    pub fn bytes(&mut self, length: i64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.append(length, &mut bytes)?;
        Ok(bytes)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut array = [0; N];
        self.chunks(N, |at, chunk| array[at..at + chunk.len()].copy_from_slice(chunk))?;
        Ok(array)
    }

    #[inline]
    pub fn byte(&mut self) -> io::Result<u8> {
        Ok(self.array::<1>()?[0])
    }

    /// Java's `int`: four bytes, big-endian.
    pub fn int(&mut self) -> io::Result<i64> {
        Ok(i32::from_be_bytes(self.array()?).into())
    }

    /// Hadoop's VInt or VLong.
    pub fn vlong(&mut self) -> io::Result<i64> {
        let first = self.byte()? as i8;
        let (length, flip) = match first {
            -112.. => return Ok(first.into()),
            -120.. => (-112 - first, 0),
            _ => (-120 - first, -1),
        };
        (0..length).try_fold(0, |value, _| Ok(value << 8 | i64::from(self.byte()?))).map(|value| value ^ flip)
    }

    /// Base 128, low group first.
    pub fn varint(&mut self) -> io::Result<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(corrupt(self.offset - 10, "a number is longer than 10 bytes"))
    }

    /// Avro's `long`.
    pub fn zigzag(&mut self) -> io::Result<i64> {
        self.varint().map(|value| (value >> 1) as i64 ^ -((value & 1) as i64))
    }
}

fn truncated(offset: u64, needed: u64, left: u64) -> io::Error {
    corrupt(offset, format_args!("truncated, or a length is false: {left} of {needed} bytes are there"))
}

/// For `map_err`: adds the file offset of the block or record in whose decompressed bytes an error lies.
pub fn inside(offset: u64, noun: &'static str) -> impl Fn(io::Error) -> io::Error {
    move |cause| corrupt(offset, format_args!("in this {noun}, {cause}"))
}

/// A length or count as Java's `int`.
pub fn int(length: usize) -> [u8; 4] {
    i32::try_from(length).expect("lengths are limited to 1 GiB").to_be_bytes()
}

pub fn vlong(value: i64) -> Vec<u8> {
    if (-112..=127).contains(&value) {
        return vec![value as u8];
    }
    let (magnitude, base) = if value < 0 { (!value, -120) } else { (value, -112) };
    let skipped = magnitude.leading_zeros() as usize / 8;
    [&[(base - (8 - skipped as i8)) as u8], &magnitude.to_be_bytes()[skipped..]].concat()
}

pub fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

pub fn zigzag(value: i64) -> Vec<u8> {
    varint((value << 1 ^ value >> 63) as u64)
}
