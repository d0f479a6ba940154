//! A column's part of one row as one field, and back again.
//!
//! A flat column's field is its value, or null. Numbers and booleans are text. A nested column's field is itself
//! a row, with a repetition level, a definition level and a value for each of its entries.

use crate::row;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::column::writer::{ColumnWriter, ColumnWriterImpl};
use parquet::data_type::{ByteArray, DataType, FixedLenByteArray, Int96};
use parquet::errors::Result;
use parquet::schema::types::ColumnDescriptor;
use std::io::Write;

/// A value of one of Parquet's physical types.
trait Value: Sized {
    fn spell(&self, out: &mut Vec<u8>);
    fn parse(text: &[u8]) -> Option<Self>;
}

macro_rules! values_as_text {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn spell(&self, out: &mut Vec<u8>) {
                write!(out, "{self:?}").expect("a Vec accepts any write");
            }

            fn parse(text: &[u8]) -> Option<Self> {
                str::from_utf8(text).ok()?.parse().ok()
            }
        }
    )*};
}

macro_rules! values_as_bytes {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn spell(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(self.data());
            }

            fn parse(text: &[u8]) -> Option<Self> {
                Some(text.to_vec().into())
            }
        }
    )*};
}

values_as_text!(bool, i32, i64, f32, f64);
values_as_bytes!(ByteArray, FixedLenByteArray);

impl Value for Int96 {
    fn spell(&self, out: &mut Vec<u8>) {
        out.extend(self.data().iter().flat_map(|word| word.to_le_bytes()));
    }

    fn parse(text: &[u8]) -> Option<Self> {
        let words = Vec::from_iter(text.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)));
        (words.len() == 3).then(|| words.into())
    }
}

/// One value of a column, or the lack of one.
pub(super) struct Entry<T> {
    pub repetition: i16,
    pub definition: i16,
    pub value: Option<T>,
}

pub(super) fn is_flat(column: &ColumnDescriptor) -> bool {
    column.max_rep_level() == 0 && column.max_def_level() <= 1
}

pub(super) fn field_of(column: &ColumnDescriptor, entries: Vec<Entry<Vec<u8>>>) -> Option<Vec<u8>> {
    if is_flat(column) {
        return entries.into_iter().next()?.value;
    }
    let (mut field, level) = (Vec::new(), |level: i16| Some(level.to_string().into_bytes()));
    for Entry { repetition, definition, value } in entries {
        row::encode([level(repetition), level(definition), value], &mut field);
    }
    Some(field)
}

pub(super) fn entries_of<'a>(column: &ColumnDescriptor, field: Option<&'a [u8]>) -> Vec<Entry<&'a [u8]>> {
    if is_flat(column) {
        return vec![Entry { repetition: 0, definition: field.map_or(0, |_| column.max_def_level()), value: field }];
    }
    let level = |text: Option<&[u8]>| text.and_then(i32::parse).unwrap_or(0) as i16;
    let parts = row::decode(field.unwrap_or_default()).expect("the field was made by `field_of`");
    let entry = |[repetition, definition, value]: &[_; 3]| Entry {
        repetition: level(*repetition),
        definition: level(*definition),
        value: *value,
    };
    parts.as_chunks().0.iter().map(entry).collect()
}

/// Fields of one column, each encoded as it stands in a row, and where each ends.
#[derive(Default)]
pub(super) struct Fields {
    pub bytes: Vec<u8>,
    pub ends: Vec<usize>,
}

/// The fields of up to `rows` further rows.
pub(super) fn read(reader: &mut ColumnReader, column: &ColumnDescriptor, rows: usize) -> Result<Fields> {
    match reader {
        ColumnReader::BoolColumnReader(reader) => read_typed(reader, column, rows),
        ColumnReader::Int32ColumnReader(reader) => read_typed(reader, column, rows),
        ColumnReader::Int64ColumnReader(reader) => read_typed(reader, column, rows),
        ColumnReader::Int96ColumnReader(reader) => read_typed(reader, column, rows),
        ColumnReader::FloatColumnReader(reader) => read_typed(reader, column, rows),
        ColumnReader::DoubleColumnReader(reader) => read_typed(reader, column, rows),
        ColumnReader::ByteArrayColumnReader(reader) => read_typed(reader, column, rows),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => read_typed(reader, column, rows),
    }
}

fn read_typed<T: DataType<T: Value>>(
    reader: &mut ColumnReaderImpl<T>,
    column: &ColumnDescriptor,
    rows: usize,
) -> Result<Fields> {
    let (mut definitions, mut repetitions, mut values) = Default::default();
    let (_, _, count) = reader.read_records(rows, Some(&mut definitions), Some(&mut repetitions), &mut values)?;
    let (mut fields, mut values, mut entries, mut text) = (Fields::default(), values.iter(), Vec::new(), Vec::new());
    // Levels that can only be 0 are not stored.
    let level = |levels: &Vec<i16>, at: usize| levels.get(at).copied().unwrap_or(0);
    for at in 0..count {
        let (repetition, definition) = (level(&repetitions, at), level(&definitions, at));
        text.clear();
        let value = (definition == column.max_def_level()).then(|| values.next()).flatten();
        let value = value.map(|value| value.spell(&mut text)).map(|()| &text);
        if is_flat(column) {
            row::encode([value], &mut fields.bytes);
        } else {
            entries.push(Entry { repetition, definition, value: value.cloned() });
            if level(&repetitions, at + 1) > 0 {
                continue;
            }
            row::encode([field_of(column, std::mem::take(&mut entries))], &mut fields.bytes);
        }
        fields.ends.push(fields.bytes.len());
    }
    Ok(fields)
}

pub(super) fn write(writer: &mut ColumnWriter, entries: &[Entry<&[u8]>]) -> Result<usize> {
    match writer {
        ColumnWriter::BoolColumnWriter(writer) => write_typed(writer, entries),
        ColumnWriter::Int32ColumnWriter(writer) => write_typed(writer, entries),
        ColumnWriter::Int64ColumnWriter(writer) => write_typed(writer, entries),
        ColumnWriter::Int96ColumnWriter(writer) => write_typed(writer, entries),
        ColumnWriter::FloatColumnWriter(writer) => write_typed(writer, entries),
        ColumnWriter::DoubleColumnWriter(writer) => write_typed(writer, entries),
        ColumnWriter::ByteArrayColumnWriter(writer) => write_typed(writer, entries),
        ColumnWriter::FixedLenByteArrayColumnWriter(writer) => write_typed(writer, entries),
    }
}

fn write_typed<T: DataType<T: Value>>(writer: &mut ColumnWriterImpl<T>, entries: &[Entry<&[u8]>]) -> Result<usize> {
    let parse = |text| T::T::parse(text).expect("the text was spelt from such a value");
    let values = Vec::from_iter(entries.iter().filter_map(|entry| entry.value).map(parse));
    let (definitions, repetitions): (Vec<_>, Vec<_>) =
        entries.iter().map(|entry| (entry.definition, entry.repetition)).unzip();
    writer.write_batch(&values, Some(&definitions), Some(&repetitions))
}
