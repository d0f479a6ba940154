//! Avro's object container files. A record is one encoded datum, and has no key.

mod cases;
mod container;
mod schema;
mod shrink;

pub use container::*;

use super::prelude::*;

pub(super) struct Avro;

impl FileFormat for Avro {
    fn profile(&self) -> &'static Profile {
        &Profile {
            corpora: &[cases::CORPUS],
            corpus: |_, _| "avro",
            options: &[],
            refusable: &[],
            landmark: LandmarkKind::Sync,
            compression: |_| Compression::None,
            is_splittable: |_, _| true,
            padding: Padding::CopiesAfterHeader(|wire| Header::read(wire).map(drop)),
            shrinking: Some(shrink::SHRINKING),
        }
    }

    fn recognise(&self, sample: &Sample) -> Option<Clue> {
        sample.start.starts_with(&MAGIC).then_some(Clue::MagicBytes)
    }

    fn decode(&self, file: &File, _: &Options, _: &Dialect, to: &mut dyn Visitor) -> io::Result<Facts> {
        decode(file.content.wire(), to)
    }

    fn features(&self, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>> {
        features::of_records(self, input, file)
    }
}
