//! A line reader shaped like Hadoop's, whose parameters hold the mechanisms of real bugs. With
//! [`Model::SOUND`] it is right, which shows that each known bug fails by its mechanism alone.

use super::model_feed::{BlockRules, Feed};
use crate::error::ReadError;
use crate::subject::{Reader, Sink, Source};
use splitcheck_corpora::formats::lines::BOM;
use splitcheck_corpora::{Compression, options};
use splitcheck_oracles::{Key, Range};
use std::io;

#[derive(Clone, Copy)]
pub(super) struct Model {
    pub blocks: BlockRules,
    /// The extra-record rule for compressed input.
    pub after_blocks: ExtraRecord,
    /// The extra-record rule for uncompressed input with a custom delimiter.
    pub after_delimiter: ExtraRecord,
    /// Discarding the leading fragment stops after as many bytes as the range has.
    pub discard_is_bounded: bool,
    /// After a mismatch, only the current byte is tried against the delimiter again.
    pub retries_one_byte: bool,
    /// A CR at the range's end ends its line without a look at the next byte.
    pub last_cr_is_final: bool,
    /// An LF that follows a CR across a refill is left out of the next record's offset.
    pub refill_drops_lf: bool,
    /// As in Beam: there are no keys, and a line that starts on a cut goes to the later range.
    pub as_beam: bool,
}

/// When a reader that has read past its range's end still reads one more record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ExtraRecord {
    /// If the record's anchor lies in the range.
    Anchored,
    Never,
    /// Also if the range ended in what looked like the start of a terminator.
    AfterPartialMatch,
    /// Also if any refill at all came after what looked like the start of a terminator.
    AfterAnyRefill,
}

impl Model {
    pub const SOUND: Self = Self {
        blocks: BlockRules::SOUND,
        after_blocks: ExtraRecord::Anchored,
        after_delimiter: ExtraRecord::Anchored,
        discard_is_bounded: false,
        retries_one_byte: false,
        last_cr_is_final: false,
        refill_drops_lf: false,
        as_beam: false,
    };
}

impl Reader for Model {
    fn read(&self, file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
        let delimiter = options::delimiter(file.options())?;
        let max_length = options::max_line_length(file.options())?;
        let Some(range) = self.blocks.adjusted(file, range)? else { return Ok(()) };
        let back = u64::from(self.as_beam && Compression::of(file.name()) == Compression::None);
        let feed = Feed::open(
            file,
            Range::new(range.start.saturating_sub(back), range.end.saturating_sub(back)),
            self.blocks,
        )?;
        let rule = match (feed.is_compressed(), delimiter) {
            (true, _) => self.after_blocks,
            (false, Some(_)) => self.after_delimiter,
            (false, None) => ExtraRecord::Anchored,
        };
        let mut scanner =
            Scanner { model: self, feed, delimiter, rule, buffer: Vec::new(), taken: 0, wants_extra: false, drift: 0 };
        let mut line = Vec::new();
        if range.start > 0 {
            scanner.line(&mut line, if self.discard_is_bounded { range.len() } else { u64::MAX })?;
        }
        let mut first = range.start == 0;
        while first || scanner.goes_on() {
            let offset = scanner.offset();
            let terminator = scanner.line(&mut line, u64::MAX)?;
            let value = if std::mem::take(&mut first) { line.strip_prefix(BOM).unwrap_or(&line) } else { &line };
            if value.len() + terminator == 0 {
                break;
            } else if ((line.len() + terminator) as u64) < max_length {
                sink.push_keyed(if self.as_beam { Key::None } else { Key::Position(offset as i64) }, value);
            }
        }
        Ok(())
    }
}

struct Scanner<'a, 'file> {
    model: &'a Model,
    feed: Feed<'a, 'file>,
    delimiter: Option<&'a [u8]>,
    rule: ExtraRecord,
    buffer: Vec<u8>,
    taken: usize,
    wants_extra: bool,
    drift: u64,
}

impl Scanner<'_, '_> {
    fn offset(&self) -> u64 {
        self.feed.offset - (self.buffer.len() - self.taken) as u64 - self.drift
    }

    fn goes_on(&mut self) -> bool {
        let anchor = self.offset().saturating_sub(self.delimiter.map_or(1, <[u8]>::len) as u64);
        match self.rule {
            ExtraRecord::Never => self.feed.offset <= self.feed.limit,
            _ => {
                (self.feed.offset > self.feed.limit && std::mem::take(&mut self.wants_extra))
                    || anchor < self.feed.limit
            }
        }
    }

    #[inline]
    fn peek(&mut self, in_terminator: bool) -> io::Result<Option<u8>> {
        if self.taken == self.buffer.len() {
            let from = self.feed.offset;
            (self.buffer, self.taken) = (self.feed.refill()?, 0);
            let asks = self.rule == ExtraRecord::AfterAnyRefill
                || (self.rule == ExtraRecord::AfterPartialMatch && from == self.feed.limit);
            if asks && in_terminator {
                self.wants_extra = self.delimiter.is_some() || self.buffer.first() != Some(&b'\n');
            }
        }
        Ok(self.buffer.get(self.taken).copied())
    }

    /// Reads a line of at most `most` bytes, and returns its terminator's length.
    fn line(&mut self, line: &mut Vec<u8>, most: u64) -> io::Result<usize> {
        line.clear();
        self.drift = 0;
        let mut matched = 0;
        while (line.len() as u64) < most
            && let Some(byte) = self.peek(matched > 0)?
        {
            let room = (most - line.len() as u64).min((self.buffer.len() - self.taken) as u64) as usize;
            let ahead = &self.buffer[self.taken..][..room];
            let (one, other) = self.delimiter.map_or((b'\r', b'\n'), |delimiter| (delimiter[0], delimiter[0]));
            if matched == 0 && byte != one && byte != other {
                let plain = memchr::memchr2(one, other, ahead).unwrap_or(room);
                line.extend_from_slice(&ahead[..plain]);
                self.taken += plain;
                continue;
            }
            self.taken += 1;
            match self.delimiter {
                None if byte == b'\n' => return Ok(1),
                None if byte == b'\r' => return self.after_cr(),
                _ => line.push(byte),
            }
            if let Some(delimiter) = self.delimiter {
                let longest = if self.model.retries_one_byte && delimiter[matched] != byte { 1 } else { matched + 1 };
                matched = (0..=longest).rfind(|length| line.ends_with(&delimiter[..*length])).unwrap_or(0);
                if matched == delimiter.len() {
                    line.truncate(line.len() - matched);
                    return Ok(matched);
                }
            }
        }
        Ok(0)
    }

    fn after_cr(&mut self) -> io::Result<usize> {
        let at_range_end = self.offset() == self.feed.limit;
        let refills = self.taken == self.feed.buffer_bytes() && !self.feed.is_compressed();
        if (self.model.last_cr_is_final && at_range_end) || self.peek(true)? != Some(b'\n') {
            return Ok(1);
        }
        self.taken += 1;
        self.drift = u64::from(self.model.refill_drops_lf && refills);
        Ok(2)
    }
}
