//! Readers of XML, each with the mechanism of one of spark-xml's bugs. All three misjudge where their range ends.

use super::xml::{element_at, next_start_tag};
use crate::error::ReadError;
use crate::subject::{Sink, Source};
use splitcheck_corpora::formats::xml::Name;
use splitcheck_oracles::Range;

/// What Java's `InputStreamReader` fetches from its stream at a time.
const FETCHED_BYTES: u64 = 8192;
/// Asked for one character, it decodes two and holds the second back.
const DECODED_BYTES: u64 = 2;

/// The range's end is tested only at a byte that starts no tag, and minified XML has none between its records.
pub(super) fn tests_end_between_tags(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    let (name, mut within) = (Name::of(file.options())?, range);
    while let Some(start) = next_start_tag(file, name, within)? {
        sink.push(&element_at(file, name, start)?);
        within = Range::new(file.position(), range.end.max(file.position() + 1));
    }
    Ok(())
}

/// Takes the position of the stream under its buffer for its own, so it stops up to a buffer early.
pub(super) fn counts_buffered_bytes(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    read_in_steps(file, range, FETCHED_BYTES, sink)
}

/// Allows for the buffer but not for the character held back, so it misses a `<` that ends a range of odd length.
pub(super) fn counts_the_held_character(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    read_in_steps(file, range, DECODED_BYTES, sink)
}

/// A reader whose position moves `step` bytes at a time, and which stops as soon as that is past the range's end.
fn read_in_steps(file: &mut Source, range: Range, step: u64, sink: &mut Sink) -> Result<(), ReadError> {
    let (name, mut from) = (Name::of(file.options())?, range.start);
    while let Some(start) = next_start_tag(file, name, Range::new(from, range.end.max(from)))? {
        let position = range.start + (start + 1 - range.start).next_multiple_of(step);
        if position.min(file.length()) > range.end {
            break;
        }
        sink.push(&element_at(file, name, start)?);
        from = file.position();
    }
    Ok(())
}
