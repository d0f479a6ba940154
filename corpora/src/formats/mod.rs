//! The trait that every format implements, and the registry of formats. Each folder holds all that is
//! particular to a format: its decoding, writing, cases and shrinking. `docs/adding-a-format.md` shows how to add one.

pub mod avro;
pub mod beam_row;
pub mod fixed;
pub mod lines;
#[cfg_attr(not(feature = "parquet"), path = "parquet/absent.rs")]
pub mod parquet;
pub mod row_group;
pub mod rows;
pub mod sequencefile;
pub mod streaming;
pub mod typedbytes;
mod unknown;
mod whole_file;
pub mod writable;
pub mod xml;

use prelude::*;

/// What every implementation of [`FileFormat`] needs.
mod prelude {
    pub(crate) use super::{FileFormat, Profile};
    pub(crate) use crate::draft::{Draft, FILLER, FileDraft, Shrinking};
    pub(crate) use crate::padding::Padding;
    pub(crate) use crate::user_file::{Clue, Sample};
    pub(crate) use crate::{Compression, Dialect, Facts, Feature, File, Input, Visitor, features, options};
    pub(crate) use splitcheck_oracles::{Key, Landmark, LandmarkKind, Options, Range, Record};
    pub(crate) use std::{collections::BTreeSet, io};
}

/// All that the rest of splitcheck asks of a format. Nothing has a default, so nothing can be forgotten.
pub(crate) trait FileFormat {
    fn profile(&self) -> &'static Profile;

    /// Why a user's file is in this format, if it seems to be.
    fn recognise(&self, sample: &Sample) -> Option<Clue>;

    /// Streams the records and landmarks of a whole file, as a reader of `dialect` should see them.
    fn decode(&self, file: &File, options: &Options, dialect: &Dialect, visitor: &mut dyn Visitor)
    -> io::Result<Facts>;

    /// The features of one of an input's files, apart from its compression.
    fn features(&self, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>>;
}

/// The answers of a format that do not depend on a file's content.
pub(crate) struct Profile {
    pub corpora: &'static [crate::Corpus],
    /// The corpus whose readers are given a user's file. That of a plain file is also the format's name.
    pub corpus: fn(Compression, &Options) -> &'static str,
    /// The options that its corpora set.
    pub options: &'static [&'static str],
    /// The features that a sound reader may refuse in this format, though not in every format.
    pub refusable: &'static [Feature],
    /// What a reader of an uncompressed file finds its place by.
    pub landmark: LandmarkKind,
    /// How a file of this name is compressed as a whole.
    pub compression: fn(&str) -> Compression,
    /// Whether a record can be found from a cut, under this compression.
    pub is_splittable: fn(Compression, &Options) -> bool,
    /// Whether a file has [`Feature::LooseEncoding`], as far as its header tells.
    pub is_loosely_encoded: fn(&File) -> bool,
    pub padding: Padding,
    /// `None` if its files cannot be taken apart.
    pub shrinking: Option<Shrinking>,
}

/// Makes [`Format`] from lines of a variant, its name in snapshots and reports, and its [`FileFormat`].
macro_rules! registry {
    ($($(#[$doc:meta])* $variant:ident, $name:literal => $implementation:expr;)*) => {
        /// How an input's files are laid out.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum Format {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Format] = &[$(Self::$variant),*];

            pub(crate) fn implementation(self) -> &'static dyn FileFormat {
                match self {
                    $(Self::$variant => &$implementation,)*
                }
            }
        }
    };
}

registry! {
    /// Records that end at line terminators or at a custom delimiter.
    Lines, "lines" => lines::Lines;
    /// A raw stream of Hadoop streaming's typed bytes.
    TypedBytes, "typedbytes" => typedbytes::TypedBytes;
    /// Hadoop's SequenceFile, whatever its Writables hold.
    SequenceFile, "sequencefile" => sequencefile::SequenceFile;
    /// Records of one length.
    Fixed, "fixed" => fixed::Fixed;
    /// Avro's object container.
    Avro, "avro" => avro::Avro;
    /// Rows, with a header, comments and the like as the options say.
    Csv, "csv" => rows::Rows::Csv;
    /// A JSON value on each line. It is read by the same rules as CSV.
    Jsonl, "jsonl" => rows::Rows::Jsonl;
    /// Each file is one record.
    WholeFile, "whole-file" => whole_file::WholeFile;
    /// The elements of one name in an XML document.
    Xml, "xml" => xml::Xml;
    /// Rows in row groups, each stored column by column.
    Parquet, "parquet" => parquet::Parquet;
    /// Only the subject knows how to read it.
    Unknown, "unknown" => unknown::Unknown;
}

impl Format {
    pub(crate) fn profile(self) -> &'static Profile {
        self.implementation().profile()
    }

    /// What [`options::FORMAT`] calls it.
    pub(crate) fn name(self) -> &'static str {
        (self.profile().corpus)(Compression::None, &Options::new())
    }

    /// How a file of this name is compressed as a whole. Some formats take no notice of the name.
    pub fn compression(self, name: &str) -> Compression {
        (self.profile().compression)(name)
    }

    /// The same for a file at hand, whose first bytes tell BGZF from other gzip.
    pub fn compression_of(self, file: &File) -> Compression {
        self.compression(&file.name).refined_by(file)
    }

    /// Streams the records and landmarks of one file.
    pub fn decode(self, file: &File, options: &Options, dialect: &Dialect, to: &mut dyn Visitor) -> io::Result<Facts> {
        self.implementation().decode(file, options, dialect, to)
    }
}
