//! Opens a Parquet file, and streams the rows of one row group at a time.

use super::cells::{self, Fields};
use super::limits::{self, MAX_FOOTER_BYTES, MAX_VALUES_PER_BYTE};
use crate::Content;
use crate::decoding::corrupt;
use crate::formats::row_group::{MAGIC, RowGroup};
use bytes::Bytes;
use parquet::basic::{Compression, ConvertedType, LogicalType, Type};
use parquet::column::reader::get_column_reader;
use parquet::errors::Result;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length, SerializedPageReader};
use parquet::schema::types::ColumnDescPtr;
use splitcheck_oracles::Range;
use splitcheck_oracles::text::printable;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

const BATCH_ROWS: usize = 256;
/// The footer's length, and the magic.
const TAIL_BYTES: u64 = 8;

pub struct ParquetFile {
    /// In the order in which they lie.
    pub groups: Vec<RowGroup>,
    pub(super) footer: Range,
    pub(super) metadata: ParquetMetaData,
    content: Arc<Chunks>,
}

impl ParquetFile {
    pub fn open(content: &Content) -> io::Result<Self> {
        let (length, tail_start) = (content.len(), content.len().saturating_sub(TAIL_BYTES));
        let tail = content.slice(tail_start, TAIL_BYTES)?;
        let Some((size, MAGIC)) = tail.split_first_chunk() else {
            return Err(corrupt(tail_start, "it does not end in PAR1, so it is truncated, encrypted or not Parquet"));
        };
        let size = u64::from(u32::from_le_bytes(*size));
        if size > MAX_FOOTER_BYTES.min(tail_start) {
            return Err(corrupt(tail_start, "the footer is longer than the file, or than the limit of 16 MiB"));
        }
        let footer = Range::new(tail_start - size, length);
        let mut bytes = content.slice(footer.start, size)?;
        super::thrift::hide_foreign_fields(&mut bytes, footer.start)?;
        limits::check_schema(&bytes, footer.start)?;
        let metadata = guarded(footer.start, || ParquetMetaDataReader::decode_metadata(&bytes))?;

        let (mut groups, mut values) = (Vec::new(), 0_u64);
        for (index, group) in metadata.row_groups().iter().enumerate() {
            let chunks = Vec::from_iter(group.columns().iter().map(bytes_of));
            let size = chunks.iter().map(|chunk| chunk.len()).fold(0, u64::saturating_add);
            let start = chunks.first().map_or(0, |first| first.start);
            if chunks.iter().any(|chunk| chunk.end > footer.start) || start.saturating_add(size / 2) >= length {
                return Err(corrupt(footer.start, format_args!("row group {} lies outside the file", index + 1)));
            }
            let counts = group.columns().iter().map(ColumnChunkMetaData::num_values).chain([group.num_rows()]);
            values = counts.map(|count| count as u64).fold(values, u64::saturating_add);
            let bytes = Range::new(start, length.min(start + size));
            groups.push(RowGroup { index, bytes, rows: group.num_rows() as u64, file_offset: group.file_offset() });
        }
        if values / length > MAX_VALUES_PER_BYTE {
            return Err(corrupt(footer.start, "it claims more values than the limit of 20,000 for each byte"));
        }
        groups.sort_by_key(RowGroup::midpoint);
        Ok(Self { groups, footer, metadata, content: Arc::new(Chunks(content.clone())) })
    }

    /// Gives `each` every row of the group, in the encoding of [`crate::row`].
    pub fn read(&self, group: &RowGroup, each: &mut dyn FnMut(&[u8])) -> io::Result<()> {
        let (start, mut left, mut readers) = (group.bytes.start, group.rows as usize, Vec::new());
        for chunk in self.metadata.row_group(group.index).columns().iter().filter(|_| left > 0) {
            let bytes = bytes_of(chunk);
            limits::check_pages(&self.content.0, bytes, chunk.column_descr().max_rep_level() > 0)?;
            let pages = guarded(start, || {
                // The crate would believe a dictionary offset of zero.
                let chunk =
                    chunk.clone().into_builder().set_dictionary_page_offset(Some(bytes.start as i64)).build()?;
                SerializedPageReader::new(Arc::clone(&self.content), &chunk, left, None)
            })?;
            readers.push((get_column_reader(chunk.column_descr_ptr(), Box::new(pages)), chunk.column_descr()));
        }
        let mut row = Vec::new();
        while left > 0 {
            let rows = left.min(BATCH_ROWS);
            let read = || readers.iter_mut().map(|(reader, column)| cells::read(reader, column, rows)).collect();
            let columns: Vec<Fields> = guarded(start, read)?;
            if columns.iter().any(|fields| fields.ends.len() != rows) {
                return Err(corrupt(start, "a column has fewer rows than its row group"));
            }
            for index in 0..rows {
                row.clear();
                for Fields { bytes, ends } in &columns {
                    row.extend_from_slice(&bytes[index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]]);
                }
                each(&row);
            }
            left -= rows;
        }
        Ok(())
    }

    pub(super) fn columns(&self) -> &[ColumnDescPtr] {
        self.metadata.file_metadata().schema_descr().columns()
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = &ColumnChunkMetaData> {
        self.metadata.row_groups().iter().flat_map(|group| group.columns())
    }

    /// Whether each column is at the top, and holds plain integers or strings, which every reader spells alike.
    pub(crate) fn has_plain_fields(&self) -> bool {
        self.columns().iter().all(|column| {
            let is_plain = match (column.physical_type(), column.converted_type()) {
                (Type::INT32 | Type::INT64, ConvertedType::NONE) => column.logical_type_ref().is_none(),
                (Type::BYTE_ARRAY, converted) => {
                    converted == ConvertedType::UTF8 || column.logical_type_ref() == Some(&LogicalType::String)
                }
                _ => false,
            };
            is_plain && column.path().parts().len() == 1 && cells::is_flat(column)
        })
    }

    pub(super) fn has_rare_codec(&self) -> bool {
        let is_common = |codec| matches!(codec, Compression::UNCOMPRESSED | Compression::SNAPPY | Compression::GZIP(_));
        !self.chunks().all(|chunk| is_common(chunk.compression()))
    }

    /// For `inspect`.
    pub(super) fn header(&self) -> Vec<(&'static str, String)> {
        let columns = Vec::from_iter(self.columns().iter().map(|column| column.path().string())).join(", ");
        let codec = self.chunks().next().map_or(String::new(), |chunk| format!("{:?}", chunk.compression_codec()));
        let writer = self.metadata.file_metadata().created_by().unwrap_or_default();
        vec![("writer", printable(writer)), ("codec", codec), ("columns", printable(&columns))]
    }
}

/// A dictionary offset counts only if it lies before the data. A column with no rows may have no data page.
fn bytes_of(chunk: &ColumnChunkMetaData) -> Range {
    let data = chunk.data_page_offset();
    let dictionary = chunk.dictionary_page_offset().filter(|offset| *offset > 0 && (*offset < data || data == 0));
    let start = dictionary.unwrap_or(data) as u64;
    Range::new(start, start.saturating_add(chunk.compressed_size() as u64))
}

/// The crate panics on some damaged data.
fn guarded<T>(offset: u64, call: impl FnOnce() -> Result<T>) -> io::Result<T> {
    let result = catch_unwind(AssertUnwindSafe(call)).map_err(|_| corrupt(offset, "the Parquet data is damaged"))?;
    result.map_err(|cause| corrupt(offset, printable(&cause.to_string())))
}

struct Chunks(Content);

impl Length for Chunks {
    fn len(&self) -> u64 {
        self.0.len()
    }
}

impl ChunkReader for Chunks {
    type T = io::BufReader<Tail>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(io::BufReader::with_capacity(256, Tail { content: self.0.clone(), position: start }))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        Ok(self.0.slice(start, length as u64)?.into())
    }
}

/// The bytes from some offset on. The crate cannot borrow a [`crate::Cursor`].
struct Tail {
    content: Content,
    position: u64,
}

impl Read for Tail {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.content.slice(self.position, buffer.len() as u64)?.as_slice().read(buffer)?;
        self.position += amount as u64;
        Ok(amount)
    }
}
