//! The reference reader of Parquet, and readers with the mechanism of one bug each. They differ only in
//! which row groups they take a range to own.

use crate::error::ReadError;
use crate::subject::{Sink, Source};
use splitcheck_corpora::formats::row_group::RowGroup;
use splitcheck_oracles::Range;

fn read_where(
    file: &Source,
    sink: &mut Sink,
    is_owned: impl Fn(&RowGroup, &[RowGroup]) -> bool,
) -> Result<(), ReadError> {
    let parquet = file.job().0.staged.parquet(file.file())?;
    for group in parquet.groups.iter().filter(|group| is_owned(group, &parquet.groups)) {
        parquet.read(group, &mut |row| sink.push_encoded_row(row))?;
    }
    Ok(())
}

/// A range owns each row group whose midpoint it holds, as in parquet-java.
pub(super) fn read(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    read_where(file, sink, |group, _| range.contains(group.midpoint()))
}

fn stored_start(group: &RowGroup) -> u64 {
    group.file_offset.map_or(group.bytes.start, |offset| offset as u64)
}

pub(super) fn trusts_file_offset(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    read_where(file, sink, |group, _| range.contains(stored_start(group).saturating_add(group.bytes.len() / 2)))
}

/// A split names its row groups by their first pages, and the task looks for those among the stored offsets.
pub(super) fn looks_up_by_file_offset(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    read_where(file, sink, |group, all| {
        all.iter().any(|named| range.contains(named.midpoint()) && named.bytes.start == stored_start(group))
    })
}

pub(super) fn reads_what_it_overlaps(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    read_where(file, sink, |group, _| group.bytes.start < range.end && range.start < group.bytes.end)
}
