//! The reader options that change which records a file holds.

use crate::Format;
use splitcheck_oracles::Options;
use std::collections::BTreeSet;
use std::io;
use std::sync::LazyLock;

pub const DELIMITER: &str = "textinputformat.record.delimiter";
pub const MAX_LINE_LENGTH: &str = "mapreduce.input.linerecordreader.line.maxlength";
pub const RECORD_LENGTH: &str = "fixedlengthinputformat.record.length";
/// `true` if the first row names the columns.
pub const CSV_HEADER: &str = "csv.header";
/// What a comment line starts with.
pub const CSV_COMMENT: &str = "csv.comment";
/// How many lines of preamble come before the header or the first row.
pub const CSV_SKIP: &str = "csv.skip";
/// How many rows at the end are a footer, and no records.
pub const CSV_SKIP_FOOTER: &str = "csv.skip-footer";
/// `true` if a quoted field may hold a line terminator.
pub const CSV_MULTILINE: &str = "csv.multiline";
/// `UTF-16LE` or `UTF-16BE`, for rows that are not in UTF-8.
pub const ENCODING: &str = "encoding";
/// The start tag of the XML elements that are records, such as `<book>`.
pub const XML_START: &str = "xmlinput.start";
/// Their end tag, such as `</book>`.
pub const XML_END: &str = "xmlinput.end";
/// The encoding of XML that is not in UTF-8.
pub const XML_ENCODING: &str = "xmlinput.encoding";
/// The corpus whose format a user's file has, where its content and name do not tell.
pub const FORMAT: &str = "splitcheck.format";

/// The options that generated inputs set.
pub static OF_CORPORA: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let mut seen = BTreeSet::new();
    Format::ALL.iter().flat_map(|format| format.profile().options).copied().filter(|key| seen.insert(*key)).collect()
});

pub(crate) fn invalid(key: &str, text: &str, expected: &str) -> io::Error {
    io::Error::other(format!("{key} is {text:?}, not {expected}"))
}

/// An option that is `true` or `false`, and false if it is not set.
pub fn flag(options: &Options, key: &str) -> io::Result<bool> {
    let parse = |text: &String| text.trim().to_lowercase().parse().map_err(|_| invalid(key, text, "true or false"));
    options.get(key).map_or(Ok(false), parse)
}

/// The custom delimiter, if one is set.
pub fn delimiter(options: &Options) -> io::Result<Option<&[u8]>> {
    match options.get(DELIMITER) {
        Some(empty) if empty.is_empty() => Err(io::Error::other(format!("{DELIMITER} is empty"))),
        delimiter => Ok(delimiter.map(String::as_bytes)),
    }
}

/// What to end a line with: the custom delimiter, or else LF.
pub fn terminator(options: &Options) -> &[u8] {
    options.get(DELIMITER).map_or(b"\n", String::as_bytes)
}

/// A line this long or longer, with its terminator, is passed over.
pub fn max_line_length(options: &Options) -> io::Result<u64> {
    Ok(number(options, MAX_LINE_LENGTH)?.unwrap_or(u64::MAX))
}

/// A numeric option, if it is set.
pub fn number(options: &Options, key: &str) -> io::Result<Option<u64>> {
    let parse = |text: &String| text.trim().parse().map_err(|_| invalid(key, text, "a whole number"));
    options.get(key).map(parse).transpose()
}

/// Whether two occurrences of `delimiter` can share bytes, as two of `\n\n` do in `\n\n\n`.
pub fn overlaps_itself(delimiter: &[u8]) -> bool {
    (1..delimiter.len()).any(|shift| delimiter.starts_with(&delimiter[shift..]))
}

/// The options that a snapshot or a report may carry. Any other could hold a secret, or name a
/// class or a host, so it has to come from the command line.
pub fn shareable(options: &Options) -> Options {
    let mut shared = options.clone();
    shared.retain(|key, _| OF_CORPORA.contains(&key.as_str()) || key == FORMAT || key == "io.file.buffer.size");
    shared
}
