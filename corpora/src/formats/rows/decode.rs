//! Finds the lines of a file of rows, and which of them are records.

use super::Syntax;
use crate::Terminators;
use crate::decoding::{Facts, MAX_RECORD_BYTES, Visitor, corrupt};
use splitcheck_oracles::text::counted;
use splitcheck_oracles::{Key, Landmark, LandmarkKind};
use std::collections::VecDeque;
use std::io::{self, BufRead};

const CR: u16 = b'\r' as u16;
const LF: u16 = b'\n' as u16;
const QUOTE: u16 = b'"' as u16;
const CHUNK: usize = 4096;

pub struct Line<'a> {
    pub start: u64,
    pub text: &'a [u8],
    pub terminator: &'a [u8],
    /// Whether it is neither blank nor a comment.
    pub is_row: bool,
}

/// Reads line after line from some offset.
pub struct Scanner<'a, R> {
    source: R,
    syntax: &'a Syntax,
    comment: Option<Vec<u8>>,
    /// Bytes taken from the source. The next line starts at `next`, which is `offset` in the file.
    pending: Vec<u8>,
    next: usize,
    offset: u64,
}

impl<'a, R: BufRead> Scanner<'a, R> {
    /// `source` stands at `offset`.
    pub fn new(source: R, offset: u64, syntax: &'a Syntax) -> Self {
        let comment = syntax.comment.as_ref().map(|prefix| syntax.encoding.encode(prefix));
        Self { source, syntax, comment, pending: Vec::new(), next: 0, offset }
    }

    /// Where the next line starts.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn syntax(&self) -> &'a Syntax {
        self.syntax
    }

    /// Passes over what a file has once: a byte order mark, the preamble and the header.
    pub fn skip_opening(&mut self) -> io::Result<()> {
        let bom = self.syntax.encoding.bom();
        if self.syntax.dialect.strips_bom && self.ahead(bom.len())?.starts_with(bom) {
            (self.next, self.offset) = (self.next + bom.len(), self.offset + bom.len() as u64);
        }
        let mut preamble = 0..self.syntax.skip;
        while preamble.next().is_some() && self.scan(false)?.is_some() {}
        while self.syntax.header && self.line()?.is_some_and(|line| !line.is_row) {}
        Ok(())
    }

    pub fn line(&mut self) -> io::Result<Option<Line<'_>>> {
        self.scan(self.syntax.multiline)
    }

    /// What is held of the next line and beyond: at least `length` bytes, unless the file ends first.
    #[inline]
    fn ahead(&mut self, length: usize) -> io::Result<&[u8]> {
        while self.pending.len() - self.next < length {
            let available = self.source.fill_buf()?;
            let amount = available.len().min(CHUNK);
            if amount == 0 {
                break;
            } else if length > MAX_RECORD_BYTES {
                return Err(corrupt(self.offset, "the row is longer than the limit of 1 GiB"));
            }
            self.pending.drain(..std::mem::take(&mut self.next));
            self.pending.extend_from_slice(&available[..amount]);
            self.source.consume(amount);
        }
        Ok(&self.pending[self.next..])
    }

    #[inline]
    fn unit(&mut self, at: usize) -> io::Result<Option<u16>> {
        let encoding = self.syntax.encoding;
        Ok(encoding.unit(&self.ahead(at + encoding.width())?[at..]))
    }

    fn scan(&mut self, heed_quotes: bool) -> io::Result<Option<Line<'_>>> {
        let (width, terminators) = (self.syntax.encoding.width(), self.syntax.dialect.terminators);
        self.ahead(self.comment.as_ref().map_or(0, Vec::len))?;
        let comment = self.comment.as_ref().is_some_and(|prefix| self.pending[self.next..].starts_with(prefix));
        let (mut length, mut quoted) = (0, false);
        let terminator = loop {
            if width == 1 {
                let held = &self.pending[self.next + length..];
                length += memchr::memchr3(b'\n', b'\r', b'"', held).unwrap_or(held.len());
            }
            match self.unit(length)? {
                None => {
                    length = self.pending.len() - self.next;
                    break 0;
                }
                Some(QUOTE) => quoted ^= heed_quotes && !comment,
                Some(_) if quoted => {}
                Some(LF) => break width,
                Some(CR) if terminators != Terminators::Lf && self.unit(length + width)? == Some(LF) => {
                    break 2 * width;
                }
                Some(CR) if terminators == Terminators::Any => break width,
                Some(_) => {}
            }
            length += width;
        };
        let (start, line) = (self.offset, &self.pending[self.next..][..length + terminator]);
        (self.next, self.offset) = (self.next + line.len(), start + line.len() as u64);
        let (text, terminator) = line.split_at(length);
        Ok((!line.is_empty()).then_some(Line { start, text, terminator, is_row: !comment && !text.is_empty() }))
    }
}

pub fn decode(data: &mut dyn BufRead, syntax: &Syntax, visitor: &mut dyn Visitor) -> io::Result<Facts> {
    let (mut scanner, mut count, width) = (Scanner::new(data, 0, syntax), 0, syntax.encoding.width());
    // A row is a record only once enough others have followed to be the footer.
    let mut held = VecDeque::new();
    scanner.skip_opening()?;
    if scanner.offset() > 0 {
        visitor.landmark(Landmark::new(LandmarkKind::Header, 0, scanner.offset()));
    }
    while let Some(Line { start, text, terminator, is_row }) = scanner.line()? {
        let mut mark = |kind, at: usize, length: usize| {
            visitor.landmark(Landmark::new(kind, start + at as u64, length as u64));
        };
        if syntax.multiline {
            let quoted = (0..text.len()).step_by(width).filter(|at| syntax.encoding.unit(&text[*at..]) == Some(LF));
            quoted.for_each(|at| mark(LandmarkKind::Prefix, at, width));
        }
        if !terminator.is_empty() {
            mark(LandmarkKind::Delimiter, text.len(), terminator.len());
        }
        if is_row && syntax.footer == 0 {
            visitor.record(Key::None, text, start);
            count += 1;
        } else if is_row {
            held.push_back((text.to_vec(), start));
            if held.len() as u64 > syntax.footer
                && let Some((text, start)) = held.pop_front()
            {
                visitor.record(Key::None, &text, start);
                count += 1;
            }
        }
    }
    Ok(Facts { layout: counted(count, "row"), decoded_bytes: scanner.offset(), ..Facts::default() })
}
