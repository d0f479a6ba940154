//! XML, as Mahout and spark-xml split it. The options name one element, and a record is each outermost
//! element of that name, from the `<` of its start tag to the `>` of its end tag.

mod cases;
mod decode;
mod filler;
mod name;
mod shrink;
mod tokens;

pub use name::Name;
pub use tokens::{Kind, Token, Tokens};

use super::prelude::*;
use options::{XML_ENCODING, XML_END, XML_START};

pub(super) struct Xml;

impl FileFormat for Xml {
    fn profile(&self) -> &'static Profile {
        &Profile {
            corpora: &[cases::CORPUS],
            corpus: |_, _| "xml",
            options: &[XML_START, XML_END, XML_ENCODING],
            refusable: &[Feature::Gzip, Feature::Bzip2, Feature::NestedElements, Feature::QuotedTags],
            landmark: LandmarkKind::Tag,
            compression: Compression::of,
            is_splittable: |compression, _| compression == Compression::None,
            is_loosely_encoded: |_| false,
            padding: Padding::Copies,
            shrinking: Some(shrink::SHRINKING),
        }
    }

    fn recognise(&self, sample: &Sample) -> Option<Clue> {
        [XML_START, XML_END].iter().any(|key| sample.options.contains_key(*key)).then_some(Clue::RequiredOption)
    }

    fn decode(&self, file: &File, options: &Options, _: &Dialect, to: &mut dyn Visitor) -> io::Result<Facts> {
        let name = Name::of(options)?;
        Compression::of(&file.name).decode(file, to, |data, to| decode::decode(data, name, to))
    }

    fn features(&self, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>> {
        features::of_records(self, input, file)
    }
}
