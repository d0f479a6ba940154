//! A line reader that is right until it is asked to hand over its tail.

use crate::error::ReadError;
use crate::subject::{Reader, Sink, Source};
use splitcheck_oracles::Range;
use std::io::{BufRead, Seek, SeekFrom};

/// It grants a tail that starts exactly on the record it has just returned.
pub(super) struct LateHandover;

impl Reader for LateHandover {
    fn read(&self, file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
        self.read_and_hand_over(file, range, u64::MAX, 0, sink).map(drop)
    }

    fn read_and_hand_over(
        &self,
        file: &mut Source,
        range: Range,
        after: u64,
        at: u64,
        sink: &mut Sink,
    ) -> Result<Option<Range>, ReadError> {
        // As in Beam, a line belongs to the range that holds its first byte.
        if range.start > 0 {
            file.seek(SeekFrom::Start(range.start - 1))?;
            file.skip_until(b'\n')?;
        }
        let mut tail: Option<Range> = None;
        for count in 1.. {
            let (start, mut line) = (file.position(), Vec::new());
            if start >= tail.map_or(range.end, |tail| tail.start) || file.read_until(b'\n', &mut line)? == 0 {
                break;
            }
            sink.push(line.strip_suffix(b"\n").unwrap_or(&line));
            if count == after && (start.max(range.start + 1)..range.end).contains(&at) {
                tail = Some(Range::new(at, range.end));
            }
        }
        Ok(tail)
    }
}
