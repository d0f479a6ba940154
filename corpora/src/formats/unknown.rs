//! Files that only the subject can read.

use super::prelude::*;
use crate::codecs::UNDECODED_SUFFIXES;

pub(super) struct Unknown;

impl FileFormat for Unknown {
    fn profile(&self) -> &'static Profile {
        &Profile {
            corpora: &[],
            corpus: |_, _| "unknown",
            options: &[],
            refusable: &[Feature::Gzip, Feature::Bzip2],
            landmark: LandmarkKind::Record,
            compression: Compression::of,
            is_splittable: |compression, _| compression != Compression::Gzip,
            is_loosely_encoded: |_| false,
            padding: Padding::Never,
            shrinking: None,
        }
    }

    fn recognise(&self, sample: &Sample) -> Option<Clue> {
        let is_plain = sample.compression == Compression::None && !sample.options.contains_key(options::DELIMITER);
        let binary = (is_plain && sample.start.contains(&0)).then_some(Clue::BinaryContent);
        UNDECODED_SUFFIXES.contains(&sample.suffix).then_some(Clue::UnknownCodec).or(binary)
    }

    fn decode(&self, file: &File, _: &Options, _: &Dialect, _: &mut dyn Visitor) -> io::Result<Facts> {
        Ok(Facts { layout: "format unknown".into(), decoded_bytes: file.content.len(), ..Facts::default() })
    }

    fn features(&self, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>> {
        Ok(features::present([
            (Feature::UnknownFormat, input.written.is_none()),
            (Feature::EmptyFile, file.content.is_empty()),
        ])
        .collect())
    }
}
