//! Writes rows as a Parquet file, in any of the layouts and with any of the footers that real writers have made.

use super::cells;
use crate::row;
use parquet::basic::Compression;
use parquet::errors::Result;
use parquet::file::metadata::{KeyValue, ParquetMetaData, ParquetMetaDataWriter, RowGroupMetaData};
use parquet::file::properties::{BloomFilterPosition, EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::TypePtr;
use serde::{Deserialize, Serialize};
use splitcheck_oracles::Record;

/// What rows mean, as opposed to how they are laid out.
#[derive(Clone)]
pub(super) struct Table {
    pub schema: TypePtr,
    pub metadata: Option<Vec<KeyValue>>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout {
    pub codec: Codec,
    pub has_dictionaries: bool,
    /// The zeros after each row group.
    pub padding: usize,
    /// They follow each row group, as page indexes do, which take up its padding.
    pub has_bloom_filters: bool,
    pub has_page_indexes: bool,
    pub file_offset: FileOffset,
    /// Whether a column with no dictionary gives that an offset of zero.
    pub has_zero_dictionary_offsets: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Codec {
    #[default]
    None,
    Snappy,
    Gzip,
    Zstd,
    Lz4,
}

/// What the footer gives as each row group's `file_offset`.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum FileOffset {
    #[default]
    Right,
    Absent,
    Zero,
    /// The end of its first column, as parquet-cpp 5.0.0 wrote.
    Late,
    /// The start of the first row group, as parquet-mr 1.12.0 wrote once it had stopped using a dictionary.
    Stale,
}

impl Table {
    pub fn file(&self, layout: Layout, groups: &[impl AsRef<[Record]>]) -> Vec<u8> {
        self.write(layout, groups).expect("the rows fit the schema, and a Vec accepts any write")
    }

    fn write(&self, layout: Layout, groups: &[impl AsRef<[Record]>]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut file = SerializedFileWriter::new(&mut bytes, self.schema.clone(), self.properties(layout).into())?;
        let (columns, mut gaps) = (file.schema_descr().columns().to_vec(), Vec::new());
        for rows in groups {
            let rows = rows.as_ref().iter().map(|record| row::decode(&record.value)).collect::<Result<Vec<_>, _>>()?;
            let mut group = file.next_row_group()?;
            for (index, column) in columns.iter().enumerate() {
                let entries = Vec::from_iter(rows.iter().flat_map(|row| cells::entries_of(column, row[index])));
                let mut writer = group.next_column()?.expect("the schema has this column");
                cells::write(writer.untyped(), &entries)?;
                writer.close()?;
            }
            group.close()?;
            gaps.push(file.bytes_written());
            file.write_all(&vec![0; layout.padding])?;
        }
        let data_end = file.bytes_written();
        let metadata = file.close()?;

        // The crate's own page indexes and footer are replaced.
        let mut groups = Vec::new();
        for (group, gap) in metadata.row_groups().iter().zip(gaps) {
            groups.push(as_laid_out(group, layout, &mut bytes, gap)?);
        }
        bytes.truncate(data_end);
        ParquetMetaDataWriter::new(&mut bytes, &ParquetMetaData::new(metadata.file_metadata().clone(), groups))
            .finish()?;
        Ok(bytes)
    }

    fn properties(&self, layout: Layout) -> WriterProperties {
        let codec = match layout.codec {
            Codec::None => Compression::UNCOMPRESSED,
            Codec::Snappy => Compression::SNAPPY,
            Codec::Gzip => Compression::GZIP(Default::default()),
            Codec::Zstd => Compression::ZSTD(Default::default()),
            Codec::Lz4 => Compression::LZ4_RAW,
        };
        let builder = WriterProperties::builder()
            .set_created_by("splitcheck version 1.0.0 (build 0)".into())
            .set_key_value_metadata(self.metadata.clone())
            .set_compression(codec)
            .set_dictionary_enabled(layout.has_dictionaries)
            .set_statistics_enabled(if layout.has_page_indexes {
                EnabledStatistics::Page
            } else {
                EnabledStatistics::None
            })
            .set_offset_index_disabled(!layout.has_page_indexes)
            .set_bloom_filter_position(BloomFilterPosition::AfterRowGroup);
        if layout.has_bloom_filters {
            builder.set_bloom_filter_max_ndv(8).set_bloom_filter_enabled(true)
        } else {
            builder
        }
        .build()
    }
}

/// The group's entry in the footer. Its page indexes are copied into the padding that starts at `gap`.
fn as_laid_out(group: &RowGroupMetaData, layout: Layout, bytes: &mut [u8], gap: usize) -> Result<RowGroupMetaData> {
    let (mut next, mut columns) = (gap, Vec::new());
    let mut moved = |index: Option<std::ops::Range<u64>>| {
        let index = index.map(|index| index.start as usize..index.end as usize)?;
        let start = next;
        next += index.len();
        assert!(next <= gap + layout.padding, "the page indexes need more padding");
        bytes.copy_within(index, start);
        Some(start as i64)
    };
    for column in group.columns() {
        let dictionary = column.dictionary_page_offset().or(layout.has_zero_dictionary_offsets.then_some(0));
        let builder = column.clone().into_builder().set_dictionary_page_offset(dictionary);
        let builder = builder.set_column_index_offset(moved(column.column_index_range()));
        columns.push(builder.set_offset_index_offset(moved(column.offset_index_range())).build()?);
    }
    let builder = RowGroupMetaData::builder(group.schema_descr_ptr())
        .set_num_rows(group.num_rows())
        .set_total_byte_size(group.total_byte_size())
        .set_column_metadata(columns);
    let (start, first_column) = (group.file_offset().unwrap_or(0), group.columns().first());
    match layout.file_offset {
        FileOffset::Absent => builder,
        FileOffset::Right => builder.set_file_offset(start),
        FileOffset::Zero => builder.set_file_offset(0),
        FileOffset::Late => builder.set_file_offset(start + first_column.map_or(0, |column| column.compressed_size())),
        FileOffset::Stale => builder.set_file_offset(4),
    }
    .build()
}
