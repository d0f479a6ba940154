//! Text: records that end at line terminators, or at a custom delimiter.

mod cases {
    pub mod bgzf;
    pub mod bzip2;
    pub mod delimited;
    pub mod gzip;
    mod java_random;
    pub mod menus;
    pub mod text;
}
mod decode;
mod shrink;

pub use decode::{BOM, decode};

use super::prelude::*;
use cases::{bgzf, bzip2, delimited, gzip, text};

#[cfg(test)]
pub(crate) const MENUS: [&crate::cases::crossed::Menu; 2] = [&cases::menus::TEXT, &cases::menus::DELIMITED];

pub(super) struct Lines;

impl FileFormat for Lines {
    fn profile(&self) -> &'static Profile {
        &Profile {
            corpora: &[text::CORPUS, delimited::CORPUS, gzip::CORPUS, bzip2::CORPUS, bgzf::CORPUS],
            corpus: |compression, options| match compression {
                Compression::Gzip => "gzip",
                Compression::Bgzf => "bgzf",
                Compression::Bzip2 => "bzip2",
                Compression::None if options.contains_key(options::DELIMITER) => "delimited",
                Compression::None => "text",
            },
            options: &[options::DELIMITER, options::MAX_LINE_LENGTH],
            // Compressed lines have corpora of their own, so only a reader that takes them meets them.
            refusable: &[],
            landmark: LandmarkKind::Delimiter,
            compression: Compression::of,
            is_splittable: |compression, _| compression != Compression::Gzip,
            is_loosely_encoded: |_| false,
            padding: Padding::AnyLines,
            shrinking: Some(shrink::SHRINKING),
        }
    }

    fn recognise(&self, _: &Sample) -> Option<Clue> {
        Some(Clue::LastResort)
    }

    fn decode(&self, file: &File, options: &Options, dialect: &Dialect, to: &mut dyn Visitor) -> io::Result<Facts> {
        Compression::of(&file.name).decode(file, to, |data, to| decode(data, options, dialect, to))
    }

    fn features(&self, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>> {
        features::of_text(input, file, options::delimiter(&input.options)?.is_some())
    }
}
