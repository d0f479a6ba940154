//! A file of rows as a parser sees it: the features of its fields, and whether all sound parsers agree on them.

use super::{Syntax, fields};
use crate::formats::parquet::ParquetFile;
use crate::formats::prelude::*;
use crate::{DecodeError, Format, row};

/// Sound parsers differ on which rows an input with one of these has.
const DISPUTED: [Feature; 6] = {
    use Feature::*;
    [RaggedRows, EmptyRecords, LoneCr, LaterBom, InvalidUtf8, Utf16]
};

/// What one pass over the fields of a file finds.
pub(super) struct Survey {
    format: Format,
    syntax: Syntax,
    /// The names of the first row's fields. Those of CSV are empty, so only their number counts.
    columns: Option<Vec<String>>,
    pub features: BTreeSet<Feature>,
    has_disputed_field: bool,
}

impl Survey {
    pub fn of(input: &Input, file: &File) -> io::Result<Self> {
        // A header counts as a row here, since it sets the number of columns.
        let syntax = Syntax { header: false, ..Syntax::of(&input.options, &Dialect::HADOOP)? };
        let (columns, features, has_disputed_field) = Default::default();
        let mut survey = Self { format: input.format, syntax: syntax.clone(), columns, features, has_disputed_field };
        Compression::of(&file.name).decode(file, &mut survey, |data, to| super::decode::decode(data, &syntax, to))?;
        if input.format == Format::Csv && survey.columns.as_ref().is_some_and(|columns| columns.len() == 1) {
            survey.features.insert(Feature::OneColumn);
        }
        Ok(survey)
    }
}

impl Visitor for Survey {
    fn record(&mut self, _: Key, row: &[u8], _: u64) {
        let row = self.syntax.encoding.to_utf8(row);
        let Some(fields) = fields::parse(self.format, &row) else {
            self.has_disputed_field = true;
            return;
        };
        let names = || fields.iter().map(|field| &field.name);
        let is_ragged = !self.columns.get_or_insert_with(|| names().cloned().collect()).iter().eq(names());
        let any = |has: fn(&fields::Field) -> bool| fields.iter().any(has);
        self.features.extend(features::present([
            (Feature::RaggedRows, is_ragged),
            (Feature::EmptyFields, any(|field| field.value.as_ref().is_none_or(Vec::is_empty))),
            (Feature::QuotedFields, self.format == Format::Csv && any(|field| field.is_quoted)),
            (Feature::EscapedFields, any(|field| field.is_escaped)),
            (Feature::PaddedFields, any(|field| field.is_padded)),
        ]));
        // Some parsers let a comment start in the middle of a line.
        let has_comment =
            self.syntax.comment.as_ref().is_some_and(|mark| memchr::memmem::find(&row, mark.as_bytes()).is_some());
        let repeats_a_key = self.format == Format::Jsonl && BTreeSet::from_iter(names()).len() < fields.len();
        self.has_disputed_field |= has_comment || repeats_a_key || any(|field| field.is_disputed);
    }
}

impl Input {
    /// Whether it is CSV, JSON Lines or Parquet in which every sound parser finds the same fields. Only a
    /// dialect says what becomes of a byte order mark.
    pub fn has_agreed_fields(&self, dialect: Option<Dialect>) -> Result<bool, DecodeError> {
        if self.format == Format::Parquet {
            return Ok(self
                .files
                .iter()
                .all(|file| ParquetFile::open(&file.content).is_ok_and(|file| file.has_plain_fields())));
        } else if !matches!(self.format, Format::Csv | Format::Jsonl) {
            return Ok(false);
        }
        let (features, strips_bom) = (self.features()?, dialect.is_some_and(|dialect| dialect.strips_bom));
        let mut is_agreed = !DISPUTED.iter().any(|feature| features.contains(feature))
            && (strips_bom || !features.contains(&Feature::Bom));
        for file in &self.files {
            let survey = || Survey::of(self, file).map_err(|cause| DecodeError { file: file.name.clone(), cause });
            is_agreed = is_agreed && !survey()?.has_disputed_field;
        }
        Ok(is_agreed)
    }

    /// As [`Input::decode`], with each row of CSV or JSON Lines as its fields, in the encoding of [`row`].
    /// A record that has no fields to find is one field.
    pub fn decode_fields(&self, dialect: &Dialect, visitor: &mut dyn Visitor) -> Result<Facts, DecodeError> {
        if self.format == Format::Parquet {
            return self.decode(dialect, visitor);
        }
        self.decode(dialect, &mut Parsing { format: self.format, visitor, encoded: Vec::new() })
    }
}

struct Parsing<'a> {
    format: Format,
    visitor: &'a mut dyn Visitor,
    encoded: Vec<u8>,
}

impl Visitor for Parsing<'_> {
    fn record(&mut self, key: Key, text: &[u8], at: u64) {
        self.encoded.clear();
        match fields::parse(self.format, text) {
            Some(fields) => row::encode(fields.into_iter().map(|field| field.value), &mut self.encoded),
            None => row::encode([Some(text)], &mut self.encoded),
        }
        self.visitor.record(key, &self.encoded, at);
    }

    fn landmark(&mut self, landmark: Landmark) {
        self.visitor.landmark(landmark);
    }
}
