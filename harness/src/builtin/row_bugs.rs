//! Readers of CSV and JSON Lines, each with the mechanism of one bug.

use super::rows::{self, after_line_at, read_until};
use crate::error::ReadError;
use crate::subject::{Sink, Source};
use splitcheck_corpora::Dialect;
use splitcheck_corpora::formats::rows::{Encoding, Scanner, Syntax};
use splitcheck_oracles::Range;
use std::io::{Seek, SeekFrom};

/// How many rows must look right before a line's start is taken for a row's.
const ROWS_TRIED: usize = 2;

/// Every range skips a header, though only the first has one.
pub(super) fn skips_header_in_each_range(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    let syntax = Syntax::of(file.options(), &Dialect::HADOOP)?;
    if range.start == 0 || !syntax.header {
        return Ok(rows::read(file, range, sink)?);
    }
    let mut scanner = after_line_at(file, range.start, &syntax)?;
    scanner.line()?;
    Ok(read_until(scanner, range.end, sink)?)
}

/// Only the range that holds the byte order mark knows the encoding. The others read bytes.
pub(super) fn forgets_the_encoding(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    let syntax = Syntax::of(file.options(), &Dialect::HADOOP)?;
    if range.start == 0 || syntax.encoding == Encoding::Utf8 {
        return Ok(rows::read(file, range, sink)?);
    }
    let syntax = Syntax { encoding: Encoding::Utf8, ..syntax };
    Ok(read_until(after_line_at(file, range.start, &syntax)?, range.end, sink)?)
}

/// Cuts a file with quoted newlines, and takes the first line from which a few rows have the right
/// number of fields for the start of a row. Lines inside a field can pass that test.
pub(super) fn guesses_where_rows_start(file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
    let syntax = Syntax::of(file.options(), &Dialect::HADOOP)?;
    if !syntax.multiline {
        return Ok(rows::read(file, range, sink)?);
    }
    let (start, end) = (guess_row_start(file, range.start, &syntax)?, guess_row_start(file, range.end, &syntax)?);
    file.seek(SeekFrom::Start(start))?;
    let mut scanner = Scanner::new(file, start, &syntax);
    if start == 0 {
        scanner.skip_opening()?;
    }
    Ok(read_until(scanner, end.saturating_sub(1), sink)?)
}

fn guess_row_start(file: &mut Source, mut offset: u64, syntax: &Syntax) -> Result<u64, ReadError> {
    let field_counts = |file: &mut Source, offset| {
        file.seek(SeekFrom::Start(offset))?;
        let mut scanner = Scanner::new(file, offset, syntax);
        let fields =
            |row: &[u8]| row.split(|byte| *byte == b'"').step_by(2).flatten().filter(|byte| **byte == b',').count();
        (0..ROWS_TRIED)
            .filter_map(|_| scanner.line().map(|line| Some(fields(line?.text))).transpose())
            .collect::<Result<Vec<_>, _>>()
    };
    let (expected, by_line) = (field_counts(file, 0)?.first().copied(), Syntax { multiline: false, ..syntax.clone() });
    while offset > 0 && offset < file.length() {
        offset = after_line_at(file, offset, &by_line)?.offset();
        if field_counts(file, offset)?.into_iter().all(|count| Some(count) == expected) {
            break;
        }
    }
    Ok(offset)
}
