//! Cuts XML into tags, text and other markup. It checks only what it needs to tell where each ends.

use crate::decoding::{MAX_RECORD_BYTES, corrupt};
use std::io::{self, BufRead};

pub(super) const COMMENT: (&[u8], &[u8]) = (b"<!--", b"-->");
pub(super) const CDATA: (&[u8], &[u8]) = (b"<![CDATA[", b"]]>");
pub(super) const INSTRUCTION: (&[u8], &[u8]) = (b"<?", b"?>");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Start,
    End,
    SelfClosing,
    /// A comment, CDATA section, processing instruction or DOCTYPE. What looks like a tag in it is none.
    Quoted,
}

impl Kind {
    pub(super) fn of(token: &[u8]) -> Self {
        match token {
            [b'<', b'!' | b'?', ..] => Self::Quoted,
            [b'<', b'/', ..] => Self::End,
            [b'<', .., b'/', b'>'] => Self::SelfClosing,
            [b'<', ..] => Self::Start,
            _ => Self::Text,
        }
    }
}

pub struct Token<'a> {
    pub kind: Kind,
    pub start: u64,
    pub bytes: &'a [u8],
}

impl<'a> Token<'a> {
    /// A tag's name. Other tokens have an empty one.
    pub fn name(&self) -> &'a [u8] {
        let rest = match self.kind {
            Kind::Start | Kind::SelfClosing => &self.bytes[1..],
            Kind::End => &self.bytes[2..],
            Kind::Text | Kind::Quoted => &[],
        };
        rest.split(|byte| ends_name(*byte)).next().unwrap_or_default()
    }
}

pub(super) fn ends_name(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b'/' | b'>')
}

/// Reads token after token, and takes no byte from its source beyond the one that it returns.
pub struct Tokens<R> {
    source: R,
    start: u64,
    bytes: Vec<u8>,
}

impl<R: BufRead> Tokens<R> {
    /// `source` stands at `offset`.
    pub fn new(source: R, offset: u64) -> Self {
        Self { source, start: offset, bytes: Vec::new() }
    }

    /// Where the next token starts.
    pub fn offset(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    pub fn token(&mut self) -> io::Result<Option<Token<'_>>> {
        self.start = self.offset();
        self.bytes.clear();
        match self.source.fill_buf()?.first() {
            None => return Ok(None),
            Some(b'<') => self.markup()?,
            Some(_) => drop(self.take_until(b'<', false)?),
        }
        Ok(Some(Token { kind: Kind::of(&self.bytes), start: self.start, bytes: &self.bytes }))
    }

    fn markup(&mut self) -> io::Result<()> {
        self.take_through_bracket()?;
        match [COMMENT, CDATA, INSTRUCTION].into_iter().find(|(opening, _)| self.bytes.starts_with(opening)) {
            Some((opening, closing)) => {
                while !self.bytes[opening.len()..].ends_with(closing) {
                    self.take_through_bracket()?;
                }
                Ok(())
            }
            None => self.tag_or_doctype(),
        }
    }

    /// A `>` does not end these if it is in quotes, or among the declarations and comments in a DOCTYPE.
    fn tag_or_doctype(&mut self) -> io::Result<()> {
        let is_doctype = self.bytes[1] == b'!';
        let (mut at, mut open_brackets, mut awaited) = (1, 1, None::<&[u8]>);
        while open_brackets > 0 {
            if at == self.bytes.len() {
                self.take_through_bracket()?;
            }
            match (self.bytes[at], awaited) {
                (b'<', _) if !is_doctype => return Err(corrupt(self.start, "the tag holds a `<`")),
                (_, Some(closing)) => awaited = awaited.filter(|_| !self.bytes[..=at].ends_with(closing)),
                (b'"', _) => awaited = Some(b"\""),
                (b'\'', _) => awaited = Some(b"'"),
                (b'<', _) if self.bytes[at..].starts_with(COMMENT.0) => awaited = Some(COMMENT.1),
                (b'<', _) => open_brackets += 1,
                (b'>', _) => open_brackets -= 1,
                _ => {}
            }
            at += 1;
        }
        Ok(())
    }

    fn take_through_bracket(&mut self) -> io::Result<()> {
        if self.take_until(b'>', true)? { Ok(()) } else { Err(corrupt(self.start, "the file ends inside markup")) }
    }

    /// Whether `stop` came before the end of the file.
    fn take_until(&mut self, stop: u8, is_included: bool) -> io::Result<bool> {
        loop {
            let available = self.source.fill_buf()?;
            let (found, is_at_end) = (memchr::memchr(stop, available), available.is_empty());
            let amount = found.map_or(available.len(), |at| at + usize::from(is_included));
            if self.bytes.len() + amount > MAX_RECORD_BYTES {
                return Err(corrupt(self.start, "the text or markup is longer than the limit of 1 GiB"));
            }
            self.bytes.extend_from_slice(&available[..amount]);
            self.source.consume(amount);
            if found.is_some() || is_at_end {
                return Ok(found.is_some());
            }
        }
    }
}
