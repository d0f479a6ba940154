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
            is_loosely_encoded,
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

/// A map may come back in another order, an array in other blocks, and a `java-class` as another type.
fn is_loosely_encoded(file: &File) -> bool {
    Header::read(&mut file.content.wire()).is_ok_and(|header| {
        let schema = header.schema();
        let has = |kind: &&str| memchr::memmem::find(schema, kind.as_bytes()).is_some();
        let is_record =
            serde_json::from_slice(schema).is_ok_and(|schema: serde_json::Value| schema["type"] == "record");
        !is_record || ["\"map\"", "\"array\"", "\"java-class\""].iter().any(has)
    })
}
