//! Hadoop's SequenceFile, version 6. A record's key and value are its serialized Writables.

pub(super) mod cases;
mod decode;
mod header;
mod shrink;
mod writer;

pub use decode::{ESCAPE, Emit, SYNC_BYTES};
pub use header::*;
pub use writer::{DEFAULT_BLOCK_SIZE, DEFAULT_SYNC_INTERVAL, Writer};

use super::prelude::*;
use super::writable;

pub(super) struct SequenceFile;

impl FileFormat for SequenceFile {
    fn profile(&self) -> &'static Profile {
        &Profile {
            corpora: &[cases::CORPUS, super::beam_row::cases::CORPUS],
            corpus: |_, _| "sequencefile",
            options: &[],
            // A writer that died leaves a file with no header, which Hadoop will not read.
            refusable: &[Feature::EmptyFile],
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

    fn decode(&self, file: &File, _: &Options, dialect: &Dialect, to: &mut dyn Visitor) -> io::Result<Facts> {
        decode::decode(file.content.wire(), dialect.projection == crate::Projection::Fields, to)
    }

    fn features(&self, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>> {
        features::of_records(self, input, file)
    }
}

/// Only the simplest Writables are known to write what they read.
fn is_loosely_encoded(file: &File) -> bool {
    let is_simple = |class: &str| {
        matches!(class.strip_prefix(writable::PACKAGE), Some("VIntWritable" | "VLongWritable"))
            || writable::fixed_size(class).is_some()
            || [writable::TEXT, writable::BYTES, writable::TYPED_BYTES].contains(&class)
    };
    Header::read(&mut file.content.wire())
        .is_ok_and(|header| !is_simple(&header.key_class) || !is_simple(&header.value_class))
}
