//! Readers of SequenceFiles and Avro containers, each with the mechanism of one bug.

use super::sync_search::{find, wire_at};
use super::{avro, sequencefile};
use crate::error::ReadError;
use crate::subject::{Sink, Source};
use splitcheck_corpora::formats::avro::MARKER_BYTES;
use splitcheck_corpora::formats::sequencefile::{ESCAPE, SYNC_BYTES};
use splitcheck_oracles::Range;

/// Searches from inside the header as from anywhere else, and takes the four bytes before the
/// marker that it finds for an escape.
pub(super) fn searches_the_header(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    let Some(header) = sequencefile::header(file)? else { return Ok(()) };
    let escape = ESCAPE.len() as u64;
    let start = match range.start {
        0 => Some(file.position()),
        start => find(file, &header.marker, Range::new(start + escape, u64::MAX))?.map(|marker| marker - escape),
    };
    match start.filter(|start| *start < range.end) {
        Some(start) => Ok(sequencefile::read_until(file, &header, start, false, range.end, sink)?),
        None => Ok(()),
    }
}

/// Asks whether it has passed its end only after reading a sync, so it stops at one that the cut
/// divides. The next range starts too late to see that one.
pub(super) fn tests_end_after_sync(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    let Some(header) = sequencefile::header(file)? else { return Ok(()) };
    let (header_end, end) = (file.position(), range.end.saturating_sub(SYNC_BYTES - 1));
    if range.contains(header_end) {
        sequencefile::read_until(file, &header, header_end, false, end, sink)?;
    } else if let Some(sync) = find(file, &header.sync(), Range::new(range.start, end))? {
        sequencefile::read_until(file, &header, sync + SYNC_BYTES, true, end, sink)?;
    }
    Ok(())
}

/// Takes "this block has no records left" for "there are no more records".
pub(super) fn stops_at_empty_block(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    let Some((blocks, start)) = avro::first_block(file, range)? else { return Ok(()) };
    let mut wire = wire_at(file, start)?;
    while wire.offset() - MARKER_BYTES < range.end
        && !wire.at_end()?
        && blocks.read(&mut wire, &mut |datum| sink.push(datum))? > 0
    {}
    Ok(())
}
