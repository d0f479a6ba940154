//! The reference reader of Avro containers. A range owns the block after each marker that starts in it.

use super::sync_search::{find, wire_at};
use crate::subject::{Sink, Source};
use splitcheck_corpora::formats::avro::{Blocks, Header, MARKER_BYTES};
use splitcheck_oracles::Range;
use std::io;

pub(super) fn read(file: &mut Source, range: Range, sink: &mut Sink) -> io::Result<()> {
    let Some((blocks, start)) = first_block(file, range)? else { return Ok(()) };
    let mut wire = wire_at(file, start)?;
    while wire.offset() - MARKER_BYTES < range.end && !wire.at_end()? {
        blocks.read(&mut wire, &mut |datum| sink.push(datum))?;
    }
    Ok(())
}

/// How to read blocks, and where the first that `range` owns would start.
pub(super) fn first_block(file: &mut Source, range: Range) -> io::Result<Option<(Blocks, u64)>> {
    let header = Header::read(&mut wire_at(file, 0)?)?;
    // Some writers also keep the marker in the metadata.
    let starts = Range::new(range.start.max(file.position() - MARKER_BYTES), range.end);
    find(file, &header.marker, starts)?.map(|marker| Ok((header.blocks()?, marker + MARKER_BYTES))).transpose()
}
