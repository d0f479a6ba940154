//! Subjects whose fault lies in where the input is cut, or in how a cut is counted.

use super::NLineSplitter;
use crate::error::ReadError;
use crate::subject::{Sink, Source, Split, Splitter, StockSplitter};
use memchr::memmem;
use splitcheck_corpora::codecs::gzip;
use splitcheck_corpora::{Input, options};
use splitcheck_oracles::Range;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

/// NLine's splitter, which forgets to move a short last split back a byte.
pub(super) struct LastSplitUnmoved;

impl Splitter for LastSplitUnmoved {
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        let place = |bytes, full| if full { NLineSplitter::moved_back(bytes) } else { bytes };
        Ok(NLineSplitter::split_with(input, size, place)?)
    }

    fn tiles(&self) -> bool {
        false
    }
}

/// A splitter that takes every file to be splittable.
pub(super) struct CutsAnything;

impl Splitter for CutsAnything {
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        Ok(StockSplitter::Mapreduce.split_where(input, size, |_| true))
    }
}

/// A gzip stream cannot seek, so this starts at the top whatever its range, and then drops a first
/// line as it would after any cut.
pub(super) fn reads_gzip_from_the_top(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    let lines = BufReader::new(gzip::reader(file)?).split(b'\n');
    for line in lines.skip(usize::from(range.start > 0)) {
        let line = line?;
        sink.push(line.strip_suffix(b"\r").unwrap_or(&line));
    }
    Ok(())
}

/// Moves each cut to just after an LF, whatever the delimiter is.
pub(super) struct AlignsToLineFeeds;

impl Splitter for AlignsToLineFeeds {
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        let mut splits = Vec::new();
        for (index, file) in input.files.iter().enumerate() {
            let (mut cursor, length) = (file.content.open(), file.content.len());
            while cursor.position() < length {
                let start = cursor.position();
                cursor.seek(SeekFrom::Start((start + size - 1).min(length)))?;
                cursor.skip_until(b'\n')?;
                splits.push(Split::new(index, Range::new(start, cursor.position())));
            }
        }
        Ok(splits)
    }
}

/// Trusts its splitter to have cut between records, and so reads exactly its range.
pub(super) fn reads_exactly_its_range(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    let (delimiter, mut bytes) = (options::delimiter(file.options())?.unwrap_or(b"\n"), Vec::new());
    file.seek(SeekFrom::Start(range.start))?;
    file.take(range.len()).read_to_end(&mut bytes)?;
    let mut start = 0;
    for end in memmem::find_iter(&bytes, delimiter) {
        sink.push(&bytes[start..end]);
        start = end + delimiter.len();
    }
    if start < bytes.len() {
        sink.push(&bytes[start..]);
    }
    Ok(())
}

/// Keeps its range's end in Java's `int`, which wraps round at 2^31.
pub(super) fn ends_in_32_bits(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    let (end, mut line) = (range.end as i32, Vec::new());
    if file.seek(SeekFrom::Start(range.start))? > 0 {
        file.skip_until(b'\n')?;
    }
    while file.position() as i64 <= end.into() && file.read_until(b'\n', &mut line)? > 0 {
        sink.push(line.strip_suffix(b"\n").unwrap_or(&line));
        line.clear();
    }
    Ok(())
}

/// Takes the byte at its end for its own.
pub(super) fn includes_its_end(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    super::lines::read(file, Range::new(range.start, range.end + 1), None, sink).map(drop)
}
