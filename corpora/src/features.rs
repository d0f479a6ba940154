//! What is particular about an input. Readers declare the features that they lack, and each format
//! has some that any sound reader may refuse.

use crate::formats::lines::{self, BOM};
use crate::formats::{decompressed, rows};
use crate::{Compression, DecodeError, Dialect, Facts, File, Format, Input, Visitor, options};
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
    /// More than one file.
    SeveralFiles,
}

impl Feature {
    /// Whether any sound reader of `format` may refuse an input for it.
    pub fn is_refusable_in(self, format: Format) -> bool {
        use Feature::*;
        match self {
            InvalidUtf8 | Utf16 | RareCodec | CustomWritables | SelfOverlappingDelimiter | UnknownFormat => true,
            // To a parser with no option for them, these are ragged rows.
            QuotedNewlines | Comments | Preamble => true,
            // Compressed lines have corpora of their own, so only a reader that takes them meets them.
            Gzip | Bzip2 => format != Format::Lines,
            // A writer that died leaves a SequenceFile with no header, which Hadoop will not read.
            EmptyFile => format == Format::SequenceFile,
            Bom | LoneCr | Crlf | EmptyRecords | MultiByte | LongRecords | SeveralFiles => false,
        }
    }
}

impl Input {
    /// Its features. This takes a pass over its files, so ask only when the answer matters.
    pub fn features(&self) -> Result<BTreeSet<Feature>, DecodeError> {
        let mut features = BTreeSet::new();
        features.extend((self.files.len() > 1).then_some(Feature::SeveralFiles));
        // The holes of a sparse file are lines of gigabytes, which nobody is asked to read.
        for file in self.files.iter().filter(|_| !self.is_sparse()) {
            self.add_features(file, &mut features).map_err(|cause| DecodeError { file: file.name.clone(), cause })?;
        }
        Ok(features)
    }

    /// Whether any sound reader may refuse it.
    pub fn is_refusable(&self) -> Result<bool, DecodeError> {
        Ok(self.features()?.iter().any(|feature| feature.is_refusable_in(self.format)))
    }

    fn add_features(&self, file: &File, features: &mut BTreeSet<Feature>) -> io::Result<()> {
        let is_rows = matches!(self.format, Format::Csv | Format::Jsonl);
        let syntax = is_rows.then(|| rows::Syntax::of(&self.options, &Dialect::PLAIN)).transpose()?;
        let is_utf16 = syntax.as_ref().is_some_and(|syntax| syntax.encoding != rows::Encoding::Utf8);
        let is_text = (self.format == Format::Lines || is_rows) && !is_utf16;
        let delimiter = options::delimiter(&self.options)?.filter(|_| self.format == Format::Lines);
        let mut scan = Scan { features, is_text, ends_at_lf: is_text && delimiter.is_none(), is_terminated: false };
        let Facts { features: from_header, decoded_bytes, .. } = if is_text {
            // Every line counts here, also those that an option makes a reader pass over.
            let mut options = self.options.clone();
            options.retain(|key, _| key == options::DELIMITER && delimiter.is_some());
            // The scan stands inside the decompression, where it sees the terminators.
            decompressed(file, &mut Vec::new(), |data, _| lines::decode(data, &options, &Dialect::PLAIN, &mut scan))?
        } else {
            self.format.decode(file, &self.options, &Dialect::PLAIN, &mut scan)?
        };
        let compression = self.format.compression(&file.name);
        let has = [
            (Feature::Utf16, is_utf16),
            (Feature::SelfOverlappingDelimiter, delimiter.is_some_and(options::overlaps_itself)),
            (Feature::QuotedNewlines, syntax.as_ref().is_some_and(|syntax| syntax.multiline)),
            (Feature::Comments, syntax.as_ref().is_some_and(|syntax| syntax.comment.is_some())),
            (Feature::Preamble, syntax.as_ref().is_some_and(|syntax| syntax.skip > 0)),
            (Feature::UnknownFormat, self.format == Format::Unknown && self.written.is_none()),
            (Feature::Gzip, compression == Compression::Gzip),
            (Feature::Bzip2, compression == Compression::Bzip2),
            (Feature::EmptyFile, decoded_bytes == 0),
        ];
        features.extend(has.into_iter().filter_map(|(feature, has)| has.then_some(feature)).chain(from_header));
        Ok(())
    }
}

/// Collects the features that show in records.
struct Scan<'a> {
    features: &'a mut BTreeSet<Feature>,
    is_text: bool,
    ends_at_lf: bool,
    /// Whether the next record has a terminator. The decoder reports that first.
    is_terminated: bool,
}

impl Visitor for Scan<'_> {
    fn landmark(&mut self, landmark: Landmark) {
        self.is_terminated |= landmark.kind == LandmarkKind::Delimiter;
    }

    fn record(&mut self, _: Key, value: &[u8], _at: u64) {
        let is_terminated = std::mem::take(&mut self.is_terminated);
        let before_crlf = value.strip_suffix(b"\r").filter(|_| self.ends_at_lf && is_terminated);
        let line = before_crlf.unwrap_or(value);
        let is_utf8 = !self.is_text || line.is_ascii() || str::from_utf8(line).is_ok();
        let has = [
            (Feature::Crlf, before_crlf.is_some()),
            (Feature::LoneCr, self.ends_at_lf && line.contains(&b'\r')),
            (Feature::InvalidUtf8, !is_utf8),
            (Feature::MultiByte, self.is_text && is_utf8 && !line.is_ascii()),
            (Feature::Bom, self.is_text && line.starts_with(BOM)),
            (Feature::EmptyRecords, line.is_empty()),
            (Feature::LongRecords, line.len() > LONG_RECORD_BYTES),
        ];
        self.features.extend(has.into_iter().filter_map(|(feature, has)| has.then_some(feature)));
    }
}
