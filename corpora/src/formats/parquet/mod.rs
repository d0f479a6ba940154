//! Parquet files. A record is a row, with a field for each leaf column, and a range owns whole row groups.

mod cases;
mod cells;
mod limits;
mod reader;
mod shrink;
mod thrift;
mod writer;

pub use reader::ParquetFile;

use super::prelude::*;
use super::row_group::MAGIC;
use splitcheck_oracles::text::counted;

pub(super) struct Parquet;

impl FileFormat for Parquet {
    fn profile(&self) -> &'static Profile {
        &Profile {
            corpora: &[cases::CORPUS],
            corpus: |_, _| "parquet",
            options: &[],
            refusable: &[],
            landmark: LandmarkKind::RowGroup,
            compression: |_| Compression::None,
            is_splittable: |_, _| true,
            is_loosely_encoded: |_| false,
            padding: Padding::Never,
            shrinking: Some(shrink::SHRINKING),
        }
    }

    fn recognise(&self, sample: &Sample) -> Option<Clue> {
        let is_named = sample.suffix == "parquet" && sample.compression == Compression::None;
        // Text may start with the magic, but the header of a page has control characters.
        let is_binary = || sample.start.iter().any(|byte| matches!(byte, 0 | 0x15));
        (sample.start.starts_with(MAGIC) && is_binary())
            .then_some(Clue::MagicBytes)
            .or(is_named.then_some(Clue::Suffix))
    }

    fn decode(&self, file: &File, _: &Options, _: &Dialect, to: &mut dyn Visitor) -> io::Result<Facts> {
        let parquet = ParquetFile::open(&file.content)?;
        let mut landmarks = vec![Landmark::new(LandmarkKind::Footer, parquet.footer.start, parquet.footer.len())];
        let mut decoded_bytes = parquet.footer.len();
        for group in &parquet.groups {
            parquet.read(group, &mut |row| {
                decoded_bytes += row.len() as u64;
                to.record(Key::None, row, group.bytes.start);
            })?;
            landmarks
                .extend([group.bytes.start, group.bytes.end].map(|at| Landmark::new(LandmarkKind::RowGroup, at, 0)));
            landmarks.push(Landmark::new(LandmarkKind::Midpoint, group.midpoint(), 1));
        }
        landmarks.sort_by_key(|landmark| (landmark.bytes.start, landmark.bytes.end));
        landmarks.dedup();
        landmarks.into_iter().for_each(|landmark| to.landmark(landmark));
        Ok(Facts {
            layout: counted(parquet.groups.len() as u64, "row group"),
            features: Vec::from_iter(parquet.has_rare_codec().then_some(Feature::RareCodec)),
            header: parquet.header(),
            row_groups: parquet.groups,
            decoded_bytes: decoded_bytes.max(file.content.len()),
            ..Facts::default()
        })
    }

    fn features(&self, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>> {
        features::of_records(self, input, file)
    }
}
