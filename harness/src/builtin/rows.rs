//! The reference reader of CSV and JSON Lines. A range owns each row whose preceding byte is in it.

use crate::subject::{Sink, Source};
use splitcheck_corpora::Dialect;
use splitcheck_corpora::formats::rows::{Scanner, Syntax};
use splitcheck_oracles::Range;
use std::collections::VecDeque;
use std::io::{self, Seek, SeekFrom};

pub(super) fn read(file: &mut Source, range: Range, sink: &mut Sink) -> io::Result<()> {
    let syntax = Syntax::of(file.options(), &Dialect::HADOOP)?;
    // Any range may start inside the preamble or the header, so each finds out where they end.
    let mut scanner = Scanner::new(&mut *file, 0, &syntax);
    scanner.skip_opening()?;
    if range.start >= scanner.offset().max(1) {
        scanner = after_line_at(file, range.start, &syntax)?;
    }
    read_until(scanner, range.end, sink)
}

/// A scanner past the end of the line that holds the byte at `offset`.
pub(super) fn after_line_at<'a, 'b>(
    file: &'a mut Source<'b>,
    offset: u64,
    syntax: &'a Syntax,
) -> io::Result<Scanner<'a, &'a mut Source<'b>>> {
    let unit_start = file.seek(SeekFrom::Start(offset - offset % syntax.encoding.width() as u64))?;
    let mut scanner = Scanner::new(file, unit_start, syntax);
    scanner.line()?;
    Ok(scanner)
}

/// Reads each row that starts at or before `end`.
pub(super) fn read_until(mut scanner: Scanner<&mut Source>, end: u64, sink: &mut Sink) -> io::Result<()> {
    // A row may be part of the footer until enough others have followed it, also past `end`.
    let (footer, mut unsure, mut rows) = (scanner.syntax().footer, VecDeque::new(), 0u64);
    while (scanner.offset() <= end || !unsure.is_empty())
        && let Some(line) = scanner.line()?
    {
        if line.is_row && footer == 0 {
            sink.push(line.text);
        } else if line.is_row {
            unsure.extend((line.start <= end).then(|| line.text.to_vec()));
            rows += 1;
            if rows > footer
                && let Some(row) = unsure.pop_front()
            {
                sink.push(&row);
            }
        }
    }
    Ok(())
}
