//! The reference reader of SequenceFiles. A range owns the records after each sync that starts in
//! it, and those after the header if the header ends in it.

use super::sync_search::{find, wire_at};
use crate::subject::{Sink, Source};
use splitcheck_corpora::formats::sequencefile::{Header, SYNC_BYTES};
use splitcheck_oracles::{Key, Range};
use std::io;

pub(super) fn read(file: &mut Source, range: Range, sink: &mut Sink) -> io::Result<()> {
    let Some(header) = header(file)? else { return Ok(()) };
    let header_end = file.position();
    if range.contains(header_end) {
        read_until(file, &header, header_end, false, range.end, sink)
    } else if range.start > header_end
        && let Some(sync) = find(file, &header.sync(), range)?
    {
        read_until(file, &header, sync + SYNC_BYTES, true, range.end, sink)
    } else {
        Ok(())
    }
}

/// Leaves `file` at the header's end. An empty file has none.
pub(super) fn header(file: &mut Source) -> io::Result<Option<Header>> {
    (file.length() > 0).then(|| Header::read(&mut wire_at(file, 0)?)).transpose()
}

/// Reads from `offset` up to the first sync that starts at or after `end`.
pub(super) fn read_until(
    file: &mut Source,
    header: &Header,
    offset: u64,
    mut after_sync: bool,
    end: u64,
    sink: &mut Sink,
) -> io::Result<()> {
    let mut wire = wire_at(file, offset)?;
    let mut emit = |key: &[u8], value: &[u8], _| {
        sink.push_keyed(Key::Bytes(key), value);
        Ok(())
    };
    while header.read_to_sync(&mut wire, after_sync, &mut emit)?.is_some_and(|sync| sync < end) {
        after_sync = true;
    }
    Ok(())
}
