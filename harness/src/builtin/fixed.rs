//! The reference reader of fixed-length records. A range owns those that start in it.

use super::sync_search::wire_at;
use crate::subject::{Sink, Source};
use splitcheck_corpora::formats::fixed::record_length;
use splitcheck_oracles::{Key, Range};
use std::io;

pub(super) fn read(file: &mut Source, range: Range, sink: &mut Sink) -> io::Result<()> {
    let (length, end) = (record_length(file.options())?, range.end.min(file.length()));
    let (mut wire, mut record) = (wire_at(file, range.start.next_multiple_of(length))?, Vec::new());
    while wire.offset() < end {
        let key = Key::Position(wire.offset() as i64);
        record.clear();
        wire.append(length as i64, &mut record)?;
        sink.push_keyed(key, &record);
    }
    Ok(())
}
