//! CSV and JSON Lines: lines of which only some are records. A record is a row's own bytes,
//! without its terminator, or its fields for a reader that declares rows.

mod cases {
    pub mod csv;
    pub mod jsonl;
    mod large;
    pub mod menus;
    mod style;
}
mod decode;
mod fields;
mod shrink;
mod syntax;
mod table;

pub use decode::{Line, Scanner};
pub use syntax::{Encoding, Syntax};

use super::prelude::*;
use options::{CSV_COMMENT, CSV_HEADER, CSV_MULTILINE, CSV_SKIP, CSV_SKIP_FOOTER, ENCODING};

#[cfg(test)]
pub(crate) const MENUS: [&crate::cases::crossed::Menu; 2] = [&cases::menus::CSV, &cases::menus::JSONL];

const CSV: Profile = Profile {
    corpora: &[cases::csv::CORPUS],
    corpus: |_, _| "csv",
    options: &[CSV_HEADER, CSV_COMMENT, CSV_SKIP, CSV_MULTILINE, ENCODING, CSV_SKIP_FOOTER],
    refusable: &[
        Feature::Gzip,
        Feature::Bzip2,
        Feature::RaggedRows,
        Feature::OneColumn,
        Feature::LoneCr,
        Feature::CrCrLf,
        Feature::LaterBom,
        // Parsers limit a field's length: Python's to 128 KiB.
        Feature::LongRecords,
    ],
    landmark: LandmarkKind::Delimiter,
    compression: Compression::of,
    is_splittable: |compression, options| {
        compression == Compression::None && !options::flag(options, CSV_MULTILINE).unwrap_or_default()
    },
    is_loosely_encoded: |_| false,
    padding: Padding::TerminatedCopies(|options| Ok(Syntax::of(options, &Dialect::HADOOP)?.encoding.encode("\n"))),
    shrinking: Some(shrink::SHRINKING),
};
const JSONL: Profile =
    Profile { corpora: &[cases::jsonl::CORPUS], corpus: |_, _| "jsonl", options: &[ENCODING], ..CSV };

pub(super) enum Rows {
    Csv,
    Jsonl,
}

impl FileFormat for Rows {
    fn profile(&self) -> &'static Profile {
        match self {
            Self::Csv => &CSV,
            Self::Jsonl => &JSONL,
        }
    }

    fn recognise(&self, sample: &Sample) -> Option<Clue> {
        let has_option = self.profile().options.iter().any(|key| sample.options.contains_key(*key));
        match self {
            Self::Csv => has_option.then_some(Clue::OtherOption),
            Self::Jsonl => (has_option && ["json", "jsonl", "ndjson"].contains(&sample.suffix)).then_some(Clue::Suffix),
        }
    }

    fn decode(&self, file: &File, options: &Options, dialect: &Dialect, to: &mut dyn Visitor) -> io::Result<Facts> {
        let syntax = Syntax::of(options, dialect)?;
        Compression::of(&file.name).decode(file, to, |data, to| decode::decode(data, &syntax, to))
    }

    fn features(&self, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>> {
        let syntax = Syntax::of(&input.options, &Dialect::PLAIN)?;
        let is_utf16 = syntax.encoding != Encoding::Utf8;
        let mut found =
            if is_utf16 { features::of_records(self, input, file) } else { features::of_text(input, file, false) }?;
        found.extend(features::present([
            (Feature::Utf16, is_utf16),
            (Feature::QuotedNewlines, syntax.multiline),
            (Feature::Comments, syntax.comment.is_some()),
            (Feature::Preamble, syntax.skip > 0),
            (Feature::Footer, syntax.footer > 0),
        ]));
        found.extend(table::Survey::of(input, file)?.features);
        Ok(found)
    }
}

/// How many fields a CSV row has.
pub(crate) fn width(row: &[u8]) -> usize {
    fields::parse(crate::Format::Csv, row).map_or(1, |fields| fields.len())
}
