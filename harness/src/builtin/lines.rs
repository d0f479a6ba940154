//! The reference reader for lines: Hadoop's ownership rules, without Hadoop's faults.
//!
//! A record belongs to the range that holds its *anchor*: the last byte of the line terminator
//! before it, or the first byte of the custom delimiter. The first record belongs to offset 0.

use super::members::Members;
use super::streams::{Blocks, Plain, Stream, Whole};
use crate::error::ReadError;
use crate::subject::{Sink, Source};
use memchr::{memchr2, memmem};
use splitcheck_corpora::codecs::gzip;
use splitcheck_corpora::formats::lines::BOM;
use splitcheck_corpora::{Compression, options};
use splitcheck_oracles::{Key, Range};
use std::io::{self, Read, Seek, SeekFrom};

/// Reads `range`. Given `(after, at)`, it also answers that request to hand over its tail.
#[inline]
pub(super) fn read(
    file: &mut Source,
    range: Range,
    request: Option<(u64, u64)>,
    sink: &mut Sink,
) -> Result<Option<Range>, ReadError> {
    let delimiter = options::delimiter(file.options())?;
    let max_length = options::max_line_length(file.options())?;
    let overlapping = delimiter.filter(|delimiter| options::overlaps_itself(delimiter));
    let mut lines = Lines { delimiter, max_length, range, request: None, handed_over: None, count: 0, sink };
    match Compression::of(file.name()).refined_by(file.file()) {
        Compression::None => {
            let from =
                overlapping.map_or(Ok(range.start), |delimiter| before_overlaps(file, range.start, delimiter))?;
            lines.request = request;
            lines.read(Plain::new(file, from, range)?, from)?;
        }
        // Which of two overlapping delimiters counts depends on earlier bytes, so those are read from the start.
        Compression::Bzip2 => {
            lines.read(Blocks::new(file, if overlapping.is_some() { 0 } else { range.start }, range), 0)?
        }
        Compression::Bgzf => {
            lines.read(Members::new(file, if overlapping.is_some() { 0 } else { range.start }, range)?, 0)?
        }
        Compression::Gzip if range.start > 0 => return Err("a gzip file can only be read from its start".into()),
        Compression::Gzip => lines.read(Whole(gzip::reader(file)?, Vec::new()), 0)?,
    }
    Ok(lines.handed_over)
}

/// The last offset up to `start` that no occurrence of `delimiter` lies across. Matching from
/// there finds the same delimiters as matching from the file's start.
fn before_overlaps(file: &mut Source, mut start: u64, delimiter: &[u8]) -> io::Result<u64> {
    let overhang = delimiter.len() as u64 - 1;
    loop {
        let from = file.seek(SeekFrom::Start(start.saturating_sub(overhang)))?;
        let mut around = Vec::new();
        file.take(start - from + overhang).read_to_end(&mut around)?;
        match memmem::find(&around, delimiter) {
            Some(found) if from + (found as u64) < start => start = from + found as u64,
            _ => return Ok(start),
        }
    }
}

struct Lines<'a> {
    delimiter: Option<&'a [u8]>,
    max_length: u64,
    range: Range,
    request: Option<(u64, u64)>,
    handed_over: Option<Range>,
    count: u64,
    sink: &'a mut Sink,
}

impl Lines<'_> {
    /// `offset` is that of the stream's first byte, and later that of the unfinished line.
    #[inline]
    fn read(&mut self, mut stream: impl Stream, mut offset: u64) -> io::Result<()> {
        let anchor_distance = self.delimiter.map_or(1, <[u8]>::len);
        let mut owning = self.range.start == 0;
        let mut unfinished = Vec::new();
        loop {
            let (chunk, owned) = stream.next_chunk()?;
            let at_end = chunk.is_empty();
            let mut from = unfinished.len().saturating_sub(anchor_distance);
            let carried = !unfinished.is_empty();
            if carried {
                unfinished.extend_from_slice(chunk);
            }
            let mut bytes = if carried { &unfinished[..] } else { chunk };
            while let Some((length, terminator)) = self.find_terminator(bytes, from, at_end) {
                if owning {
                    self.emit(&bytes[..length], terminator, offset);
                }
                (bytes, from) = (&bytes[length + terminator..], 0);
                offset += (length + terminator) as u64;
                let anchor = offset - anchor_distance as u64;
                if anchor >= self.handed_over.map_or(owned.end, |tail| tail.start) {
                    return Ok(());
                }
                owning = anchor >= owned.start;
            }
            if at_end && owning {
                self.emit(bytes, 0, offset);
            }
            let past_last_anchor = (offset + bytes.len() as u64).saturating_sub(anchor_distance as u64) >= owned.end;
            if at_end || (!owning && past_last_anchor) {
                return Ok(());
            } else if carried {
                let finished = unfinished.len() - bytes.len();
                unfinished.drain(..finished);
            } else {
                unfinished.extend_from_slice(chunk.split_at(chunk.len() - bytes.len()).1);
            }
        }
    }

    /// The length of the first line of `bytes` and of its terminator, once they are certain.
    #[inline]
    fn find_terminator(&self, bytes: &[u8], from: usize, at_end: bool) -> Option<(usize, usize)> {
        if let Some(delimiter) = self.delimiter {
            return Some((from + memmem::find(&bytes[from..], delimiter)?, delimiter.len()));
        }
        let length = from + memchr2(b'\n', b'\r', &bytes[from..])?;
        match &bytes[length..] {
            [b'\r', b'\n', ..] => Some((length, 2)),
            b"\r" if !at_end => None,
            _ => Some((length, 1)),
        }
    }

    #[inline]
    fn emit(&mut self, line: &[u8], terminator: usize, offset: u64) {
        let value = if offset == 0 { line.strip_prefix(BOM).unwrap_or(line) } else { line };
        if value.len() + terminator == 0 || (line.len() + terminator) as u64 >= self.max_length {
            return;
        }
        self.sink.push_keyed(Key::Position(offset as i64), value);
        self.count += 1;
        if let Some((after, at)) = self.request
            && after == self.count
            && (offset.max(1)..self.range.end).contains(&at)
        {
            self.handed_over = Some(Range::new(at, self.range.end));
        }
    }
}
