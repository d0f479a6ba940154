//! What is particular about an input. Readers declare the features that they lack, and each format
//! has some that any sound reader may refuse.

use crate::formats::FileFormat;
use crate::formats::lines::{self, BOM};
use crate::{DecodeError, Dialect, Facts, File, Format, Input, Visitor, options};
use serde::{Deserialize, Serialize};
use splitcheck_oracles::{Key, Landmark, LandmarkKind};
use std::collections::BTreeSet;
use std::io;

/// A record longer than this outgrows the usual buffer.
const LONG_RECORD_BYTES: usize = 64 * 1024;

/// Something that an input has or does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// Text with bytes that are not UTF-8.
    InvalidUtf8,
    /// Rows in UTF-16.
    #[serde(rename = "utf-16")]
    Utf16,
    /// A SequenceFile or Avro codec that needs a library of its own.
    RareCodec,
    /// A SequenceFile of classes that Hadoop's core lacks.
    CustomWritables,
    /// A delimiter such as `\n\n`, two of which can share bytes.
    SelfOverlappingDelimiter,
    /// CSV fields of several lines.
    QuotedNewlines,
    /// Comment lines among rows.
    Comments,
    /// Lines to skip before the rows.
    Preamble,
    /// A file that splitcheck cannot decode.
    UnknownFormat,
    /// A file compressed with gzip.
    Gzip,
    /// A file compressed with bzip2.
    Bzip2,
    /// A byte order mark, first or later.
    Bom,
    /// A CR that no LF follows.
    LoneCr,
    /// A line that ends in CRLF.
    Crlf,
    /// An empty record, or a blank line.
    EmptyRecords,
    /// A file with no data.
    EmptyFile,
    /// Characters of several bytes.
    MultiByte,
    /// A record of over 64 KiB.
    LongRecords,
    /// A record of over 256 KiB.
    HugeRecords,
    /// More than one file.
    SeveralFiles,
    /// A file that engines pass over when they list a folder.
    HiddenFiles,
    /// A file that is mostly holes of gigabytes.
    Sparse,
    /// A user's file whose records need not give the same bytes when they are decoded and encoded again.
    LooseEncoding,
    /// Rows to skip at the end.
    Footer,
    /// CSV rows that differ in their number of fields, or JSON objects that differ in their keys.
    RaggedRows,
    /// CSV whose first row has one field.
    OneColumn,
    /// A field that is empty or null.
    EmptyFields,
    /// A CSV field in double quotes.
    QuotedFields,
    /// A doubled quote in CSV, or a backslash in JSON.
    EscapedFields,
    /// Space round a bare CSV field, or round a JSON object.
    PaddedFields,
    /// A line that ends in CR CR LF, which has a lone CR too.
    CrCrLf,
    /// A byte order mark that starts a line, but not the file.
    LaterBom,
    /// A name that ends in `.bgz`, for which stock readers have no codec.
    BgzSuffix,
    /// An XML record that holds an element of its own name.
    NestedElements,
    /// An XML comment, CDATA section or the like that holds the records' start or end tag.
    QuotedTags,
    /// A last line that does not end in LF, or in the custom delimiter.
    Unterminated,
}

/// The features that [`Input::outline`] settles.
const IN_OUTLINE: [Feature; 8] = {
    use Feature::*;
    [SeveralFiles, HiddenFiles, Sparse, LooseEncoding, Gzip, Bzip2, BgzSuffix, SelfOverlappingDelimiter]
};

impl std::fmt::Display for Feature {
    /// Its name in a declaration.
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl Feature {
    /// With these, no reader that starts at a cut can tell a record from what only looks like one.
    pub const NEED_CONTEXT: [Feature; 2] = [Self::NestedElements, Self::QuotedTags];

    /// Whether any sound reader of `format` may refuse an input for it.
    pub fn is_refusable_in(self, format: Format) -> bool {
        use Feature::*;
        match self {
            InvalidUtf8 | Utf16 | RareCodec | CustomWritables | SelfOverlappingDelimiter | UnknownFormat => true,
            BgzSuffix => true,
            // A reader may have a maximum line length.
            HugeRecords => true,
            // To a parser with no option for them, these are ragged rows.
            QuotedNewlines | Comments | Preamble | Footer => true,
            _ => format.profile().refusable.contains(&self),
        }
    }
}

impl Input {
    /// Its features. This takes a pass over its files, so ask only when the answer matters.
    pub fn features(&self) -> Result<BTreeSet<Feature>, DecodeError> {
        let mut features = self.outline();
        // The holes of a sparse file are lines of gigabytes, which nobody is asked to read.
        for file in self.files.iter().filter(|_| !self.is_sparse()) {
            let found = self.format.implementation().features(self, file);
            features.extend(found.map_err(|cause| DecodeError { file: file.name.clone(), cause })?);
        }
        Ok(features)
    }

    /// Whether it has one of these. The files are read only if their outline cannot tell.
    pub fn has_any(&self, wanted: &[Feature]) -> Result<bool, DecodeError> {
        let has_any = |features: BTreeSet<Feature>| wanted.iter().any(|feature| features.contains(feature));
        let is_settled = wanted.iter().all(|feature| IN_OUTLINE.contains(feature));
        Ok(!wanted.is_empty() && (has_any(self.outline()) || (!is_settled && has_any(self.features()?))))
    }

    /// The features for which it is kept from a reader that does not claim them. Only a generated input has any:
    /// a user's file is what their job reads, so records that go wrong there matter whatever the reader claims.
    pub fn opt_in_features(&self) -> &'static [Feature] {
        if self.format == Format::Xml && self.written.is_some() { &Feature::NEED_CONTEXT } else { &[] }
    }

    /// The features that show in its names, options and headers.
    fn outline(&self) -> BTreeSet<Feature> {
        let delimiter = self.options.get(options::DELIMITER).filter(|_| self.format == Format::Lines);
        // Generators write only what encodes to the same bytes again.
        let is_loose = self.written.is_none() && self.files.iter().any(self.format.profile().is_loosely_encoded);
        let features = present([
            (Feature::SeveralFiles, self.files.len() > 1),
            (Feature::HiddenFiles, self.files.iter().any(File::is_hidden)),
            (Feature::BgzSuffix, self.files.iter().any(|file| file.name.to_ascii_lowercase().ends_with(".bgz"))),
            (Feature::Sparse, self.is_sparse()),
            (Feature::LooseEncoding, is_loose),
            (
                Feature::SelfOverlappingDelimiter,
                delimiter.is_some_and(|text| options::overlaps_itself(text.as_bytes())),
            ),
        ]);
        features.chain(self.files.iter().filter_map(|file| self.format.compression_of(file).feature())).collect()
    }

    /// Whether any sound reader may refuse it.
    pub fn is_refusable(&self) -> Result<bool, DecodeError> {
        Ok(self.features()?.iter().any(|feature| feature.is_refusable_in(self.format)))
    }
}

/// The features that show in a file's header and in the sizes of its records.
pub(crate) fn of_records(format: &dyn FileFormat, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>> {
    let mut scan = Scan::default();
    format.decode(file, &input.options, &Dialect::PLAIN, &mut scan).map(|facts| scan.finish(facts))
}

/// The features of UTF-8 text. Every line counts, also those that an option makes a reader skip.
pub(crate) fn of_text(input: &Input, file: &File, is_delimited: bool) -> io::Result<BTreeSet<Feature>> {
    let (mut scan, mut options) =
        (Scan { is_text: true, ends_at_lf: !is_delimited, ..Scan::default() }, input.options.clone());
    options.retain(|key, _| key == options::DELIMITER && is_delimited);
    // The scan is given to the inner decoder, because decompression hides the landmarks of terminators.
    let lines =
        |data: &mut dyn io::BufRead, _: &mut dyn Visitor| lines::decode(data, &options, &Dialect::PLAIN, &mut scan);
    input.format.compression_of(file).decode(file, &mut Vec::new(), lines).map(|facts| scan.finish(facts))
}

/// The features that are paired with `true`.
pub(crate) fn present<const N: usize>(pairs: [(Feature, bool); N]) -> impl Iterator<Item = Feature> {
    pairs.into_iter().filter_map(|(feature, is_present)| is_present.then_some(feature))
}

/// Collects the features that show in records.
#[derive(Default)]
struct Scan {
    features: BTreeSet<Feature>,
    is_text: bool,
    ends_at_lf: bool,
    /// Whether the next record has a terminator. The decoder reports that first.
    is_terminated: bool,
}

impl Scan {
    fn finish(self, facts: Facts) -> BTreeSet<Feature> {
        let empty = (facts.decoded_bytes == 0).then_some(Feature::EmptyFile);
        self.features.into_iter().chain(facts.features).chain(empty).collect()
    }
}

impl Visitor for Scan {
    fn landmark(&mut self, landmark: Landmark) {
        self.is_terminated |= landmark.kind == LandmarkKind::Delimiter;
    }

    fn record(&mut self, _: Key, value: &[u8], at: u64) {
        let is_terminated = std::mem::take(&mut self.is_terminated);
        let before_crlf = value.strip_suffix(b"\r").filter(|_| self.ends_at_lf && is_terminated);
        let line = before_crlf.unwrap_or(value);
        let is_utf8 = !self.is_text || line.is_ascii() || str::from_utf8(line).is_ok();
        // A lone CR may end a line too, and a second mark may follow the first.
        let is_marked_later = |(index, part): (usize, &[u8])| match part.strip_prefix(BOM) {
            Some(rest) => at > 0 || index > 0 || rest.starts_with(BOM),
            None => false,
        };
        let parts = line.split(|byte| self.ends_at_lf && *byte == b'\r');
        let has_later_bom = self.is_text && !line.is_ascii() && parts.enumerate().any(is_marked_later);
        self.features.extend(present([
            (Feature::CrCrLf, before_crlf.is_some_and(|line| line.ends_with(b"\r"))),
            (Feature::Unterminated, self.is_text && !is_terminated),
            (Feature::LaterBom, has_later_bom),
            (Feature::Crlf, before_crlf.is_some()),
            (Feature::LoneCr, self.ends_at_lf && line.contains(&b'\r')),
            (Feature::InvalidUtf8, !is_utf8),
            (Feature::MultiByte, self.is_text && is_utf8 && !line.is_ascii()),
            (Feature::Bom, has_later_bom || self.is_text && line.starts_with(BOM)),
            (Feature::EmptyRecords, line.is_empty() || self.is_text && at == 0 && line == BOM && is_terminated),
            (Feature::LongRecords, line.len() > LONG_RECORD_BYTES),
            (Feature::HugeRecords, line.len() > 4 * LONG_RECORD_BYTES),
        ]));
    }
}
