//! Shrinks a Parquet file by row groups, rows and columns. Its layout and its footer's quirk stay while they are needed.

use super::ParquetFile;
use super::cells::{self, Entry};
use super::writer::{Codec, FileOffset, Layout, Table};
use crate::draft::Gather;
use crate::formats::prelude::*;
use crate::formats::row_group::RowGroup;
use crate::{Content, Random, row};
use parquet::basic::{Compression as Stored, ConvertedType, Type as Physical};
use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor, Type};

/// Dropping columns one at a time from a wider table would take longer than it is worth.
const MAX_SINGLE_COLUMNS: usize = 8;
const MAX_PADDING: u64 = 4096;

pub const SHRINKING: Shrinking =
    Shrinking { take_apart, write: |file| table(file).file(layout(file), &file.records_by_block()), simpler, fill };

fn take_apart(input: &Input, file: &File, keep: Range) -> io::Result<Option<FileDraft>> {
    let (parquet, mut gather) = (ParquetFile::open(&file.content)?, Gather::new(keep, &[LandmarkKind::RowGroup]));
    for group in &parquet.groups {
        gather.landmark(Landmark::new(LandmarkKind::RowGroup, group.bytes.start, 0));
        if !gather.is_past_keep {
            parquet.read(group, &mut |row| gather.record(Key::None, row, group.bytes.start))?;
        }
    }
    Ok(gather.finish(input, file).map(|mut draft| {
        set_table(&mut draft, &table_of(&parquet));
        set_layout(&mut draft, layout_of(&parquet));
        draft
    }))
}

/// Statistics and page indexes are left out. They hold a user's values, and a reader may skip row groups by them.
fn layout_of(parquet: &ParquetFile) -> Layout {
    let groups = Vec::from_iter(parquet.groups.iter().filter(|group| group.rows > 0));
    let file_offset = |group: &&RowGroup| match group.file_offset {
        None => Some(FileOffset::Absent),
        Some(0) => Some(FileOffset::Zero),
        Some(offset) if offset > group.bytes.start as i64 => Some(FileOffset::Late),
        Some(offset) => (offset < group.bytes.start as i64).then_some(FileOffset::Stale),
    };
    let gaps = groups.windows(2).map(|pair| pair[1].bytes.start.saturating_sub(pair[0].bytes.end));
    Layout {
        codec: match parquet.chunks().next().map(|chunk| chunk.compression()) {
            Some(Stored::SNAPPY) => Codec::Snappy,
            Some(Stored::GZIP(_)) => Codec::Gzip,
            Some(Stored::ZSTD(_)) => Codec::Zstd,
            Some(Stored::LZ4 | Stored::LZ4_RAW) => Codec::Lz4,
            _ => Codec::None,
        },
        has_dictionaries: parquet.chunks().any(|chunk| chunk.dictionary_page_offset() > Some(0)),
        padding: gaps.max().unwrap_or(0).min(MAX_PADDING) as usize,
        file_offset: groups.iter().find_map(file_offset).unwrap_or_default(),
        has_zero_dictionary_offsets: parquet.chunks().any(|chunk| chunk.dictionary_page_offset() == Some(0)),
        ..Layout::default()
    }
}

/// A draft's header is a file with no rows.
fn set_table(file: &mut FileDraft, table: &Table) {
    file.header = table.file(Layout::default(), &[[]; 0]);
}

fn table(file: &FileDraft) -> Table {
    let empty =
        ParquetFile::open(&Content::Memory(file.header[..].into())).expect("a draft's header was written by us");
    table_of(&empty)
}

fn table_of(parquet: &ParquetFile) -> Table {
    let about = parquet.metadata.file_metadata();
    Table { schema: about.schema_descr().root_schema_ptr(), metadata: about.key_value_metadata().cloned() }
}

fn set_layout(file: &mut FileDraft, layout: Layout) {
    file.layout = (layout != Layout::default()).then(|| serde_json::to_value(layout).expect("a layout is plain data"));
}

fn layout(file: &FileDraft) -> Layout {
    file.layout.clone().and_then(|layout| serde_json::from_value(layout).ok()).unwrap_or_default()
}

fn simpler(draft: &Draft) -> Vec<Draft> {
    let plainer: [fn(Layout) -> Layout; 3] = [
        |layout| Layout { codec: Codec::None, ..layout },
        |layout| Layout { has_dictionaries: false, ..layout },
        |layout| Layout { padding: 0, ..layout },
    ];
    let relaid = plainer.map(|change| draft.with_each_file(|file| set_layout(file, change(layout(file)))));
    let halves = [|count| count / 2..count, |count| 0..count / 2]
        .map(|half: fn(usize) -> _| draft.with_each_file(|file| drop_columns(file, half)));
    let singles =
        (0..MAX_SINGLE_COLUMNS).map(|index| draft.with_each_file(|file| drop_columns(file, |_| index..index + 1)));
    halves.into_iter().chain(singles).chain(relaid).collect()
}

/// `dropped` is given the number of top-level columns. At least one stays.
fn drop_columns(file: &mut FileDraft, dropped: impl Fn(usize) -> std::ops::Range<usize>) {
    let schema = table(file).schema;
    let (dropped, leaves) = (dropped(schema.get_fields().len()), SchemaDescriptor::new(schema.clone()));
    let kept = schema.get_fields().iter().enumerate().filter(|(index, _)| !dropped.contains(index));
    let kept = Vec::from_iter(kept.map(|(_, field)| field.clone()));
    if kept.is_empty() || kept.len() == schema.get_fields().len() {
        return;
    }
    let schema = Type::group_type_builder(schema.name()).with_fields(kept).build().expect("its fields are valid");
    set_table(file, &Table { schema: schema.into(), metadata: None });
    let is_kept = |leaf: usize| !dropped.contains(&leaves.get_column_root_idx(leaf));
    change_rows(file, |fields| {
        (0..fields.len()).filter(|leaf| is_kept(*leaf)).map(|leaf| fields[leaf].map(Vec::from)).collect()
    });
}

fn change_rows(file: &mut FileDraft, mut change: impl FnMut(Vec<Option<&[u8]>>) -> Vec<Option<Vec<u8>>>) {
    for record in file.records() {
        let fields = change(row::decode(&record.value).expect("the row was encoded by us"));
        record.value.clear();
        row::encode(fields, &mut record.value);
    }
}

/// The new values differ from each other, so that the row groups stay as large under a dictionary or a codec.
fn fill(file: &mut FileDraft, _: &Options, _: usize) {
    let table = Table { metadata: None, ..table(file) };
    let (leaves, mut random, mut number) = (SchemaDescriptor::new(table.schema.clone()), Random::new("filler", 0), 0);
    set_table(file, &table);
    change_rows(file, |fields| {
        number += 1;
        let mut filled = |column: &ColumnDescriptor, field| {
            let entry = |Entry { repetition, definition, value }: Entry<&[u8]>| Entry {
                repetition,
                definition,
                value: value.map(|old| filler(column, old.len(), number, &mut random)),
            };
            cells::field_of(column, cells::entries_of(column, field).into_iter().map(entry).collect())
        };
        leaves.columns().iter().zip(fields).map(|(column, field)| filled(column, field)).collect()
    });
}

fn filler(column: &ColumnDescriptor, length: usize, number: u32, random: &mut Random) -> Vec<u8> {
    match (column.physical_type(), column.converted_type()) {
        (Physical::BOOLEAN, _) => "false".into(),
        (Physical::INT32 | Physical::INT64, ConvertedType::NONE) | (Physical::FLOAT | Physical::DOUBLE, _) => {
            number.to_string().into()
        }
        // This fits the narrowest integer or decimal.
        (Physical::INT32 | Physical::INT64, _) => (number % 10).to_string().into(),
        (Physical::INT96, _) | (_, ConvertedType::DECIMAL) => vec![0; length],
        _ => random.letters(length..=length),
    }
}
