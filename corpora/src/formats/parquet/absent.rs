//! Parquet in a build without the cargo feature `parquet`. Reading it is an error that names the feature.

use super::prelude::*;
use super::row_group::{MAGIC, RowGroup};

pub(super) struct Parquet;

pub struct ParquetFile {
    pub groups: Vec<RowGroup>,
}

fn missing<T>() -> io::Result<T> {
    Err(io::Error::other("Parquet needs splitcheck's cargo feature `parquet`, which is off"))
}

impl ParquetFile {
    pub fn open(_: &crate::Content) -> io::Result<Self> {
        missing()
    }

    pub fn read(&self, _: &RowGroup, _: &mut dyn FnMut(&[u8])) -> io::Result<()> {
        missing()
    }

    pub(crate) fn has_plain_fields(&self) -> bool {
        false
    }
}

impl FileFormat for Parquet {
    fn profile(&self) -> &'static Profile {
        &Profile {
            corpora: &[],
            corpus: |_, _| "parquet",
            options: &[],
            refusable: &[],
            landmark: LandmarkKind::RowGroup,
            compression: |_| Compression::None,
            is_splittable: |_, _| true,
            is_loosely_encoded: |_| false,
            padding: Padding::Never,
            shrinking: None,
        }
    }

    fn recognise(&self, sample: &Sample) -> Option<Clue> {
        (sample.start.starts_with(MAGIC) && sample.suffix == "parquet").then_some(Clue::MagicBytes)
    }

    fn decode(&self, _: &File, _: &Options, _: &Dialect, _: &mut dyn Visitor) -> io::Result<Facts> {
        missing()
    }

    fn features(&self, _: &Input, _: &File) -> io::Result<BTreeSet<Feature>> {
        missing()
    }
}
