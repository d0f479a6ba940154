//! Decodes a whole file of lines.

use crate::decoding::{Facts, MAX_RECORD_BYTES, Visitor, corrupt};
use crate::{Dialect, Projection, Terminators, options};
use memchr::{memchr, memchr_iter, memchr2_iter, memmem};
use splitcheck_oracles::text::counted;
use splitcheck_oracles::{Key, Landmark, LandmarkKind, Options};
use std::io::{self, BufRead};
use std::ops::Range;

pub const BOM: &[u8] = b"\xef\xbb\xbf";

pub fn decode(
    data: &mut dyn BufRead,
    options: &Options,
    dialect: &Dialect,
    visitor: &mut dyn Visitor,
) -> io::Result<Facts> {
    let delimiter = options::delimiter(options)?;
    let max_length = options::max_line_length(options)?;
    let mut lines = Decoder { dialect, delimiter, max_length, visitor, count: 0, offset: 0 };
    // `pending` is the unfinished line, and no terminator starts in its first `searched` bytes.
    let (mut pending, mut searched) = (Vec::new(), 0);
    loop {
        let chunk = data.fill_buf()?;
        let (amount, at_end) = (chunk.len(), chunk.is_empty());
        pending.extend_from_slice(chunk);
        data.consume(amount);
        let finished = lines.take_finished(&pending, searched, at_end);
        pending.drain(..finished);
        searched = pending.len().saturating_sub(delimiter.map_or(1, |delimiter| delimiter.len() - 1));
        if at_end {
            break;
        } else if pending.len() > MAX_RECORD_BYTES {
            return Err(corrupt(lines.offset, "the line is longer than the limit of 1 GiB"));
        }
    }
    if !pending.is_empty() {
        lines.emit(&pending, 0);
    }
    Ok(Facts { layout: counted(lines.count, "record"), decoded_bytes: lines.offset, ..Facts::default() })
}

struct Decoder<'a> {
    dialect: &'a Dialect,
    delimiter: Option<&'a [u8]>,
    max_length: u64,
    visitor: &'a mut dyn Visitor,
    count: u64,
    /// Where the next line starts.
    offset: u64,
}

impl Decoder<'_> {
    /// Emits each line of `bytes` whose end is certain, and returns how many bytes they take.
    fn take_finished(&mut self, bytes: &[u8], from: usize, at_end: bool) -> usize {
        let mut start = 0;
        if let Some(delimiter) = self.delimiter {
            for found in memmem::find_iter(&bytes[from..], delimiter) {
                self.emit(&bytes[start..from + found], delimiter.len());
                start = from + found + delimiter.len();
            }
        } else if self.dialect.terminators == Terminators::Any && memchr(b'\r', &bytes[from..]).is_some() {
            for end in memchr2_iter(b'\r', b'\n', &bytes[from..]).map(|found| from + found) {
                let length = match &bytes[end..] {
                    _ if end < start => continue,
                    b"\r" if !at_end => break,
                    [b'\r', b'\n', ..] => 2,
                    _ => 1,
                };
                self.emit(&bytes[start..end], length);
                start = end + length;
            }
        } else {
            for end in memchr_iter(b'\n', &bytes[from..]).map(|found| from + found) {
                let cr = usize::from(
                    self.dialect.terminators == Terminators::LfOrCrlf && bytes[start..end].ends_with(b"\r"),
                );
                self.emit(&bytes[start..end - cr], 1 + cr);
                start = end + 1;
            }
        }
        start
    }

    #[inline]
    fn emit(&mut self, line: &[u8], terminator: usize) {
        let start = self.offset;
        self.offset += (line.len() + terminator) as u64;
        let mut value = line;
        if start == 0 && line.starts_with(BOM) {
            self.visitor.landmark(Landmark::new(LandmarkKind::Header, 0, BOM.len() as u64));
            value = if self.dialect.strips_bom { &line[BOM.len()..] } else { line };
        }
        if let Some(delimiter) = self.delimiter {
            for prefix in prefixes(line, delimiter) {
                self.visitor.landmark(Landmark::new(
                    LandmarkKind::Prefix,
                    start + prefix.start as u64,
                    prefix.len() as u64,
                ));
            }
        }
        if terminator > 0 {
            self.visitor.landmark(Landmark::new(LandmarkKind::Delimiter, start + line.len() as u64, terminator as u64));
        }
        if self.offset - start >= self.max_length || value.len() + terminator == 0 {
            return;
        }
        self.count += 1;
        match (self.dialect.projection, self.dialect.offset_keys) {
            (Projection::Whole | Projection::Fields, true) => {
                self.visitor.record(Key::Position(start as i64), value, start)
            }
            (Projection::Whole | Projection::Fields, false) => self.visitor.record(Key::None, value, start),
            (Projection::KeyTabValue, _) => {
                let (key, rest) = value.split_at(memchr(b'\t', value).unwrap_or(value.len()));
                self.visitor.record(Key::Bytes(key), rest.get(1..).unwrap_or_default(), start);
            }
        }
    }
}

/// The longest runs in `bytes` that are the start of `delimiter`.
pub(crate) fn prefixes<'a>(bytes: &'a [u8], delimiter: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
    let mut covered = 0;
    memchr_iter(delimiter[0], bytes).filter_map(move |at| {
        if at < covered {
            return None;
        }
        covered = at + bytes[at..].iter().zip(delimiter).take_while(|(a, b)| a == b).count();
        Some(at..covered)
    })
}
