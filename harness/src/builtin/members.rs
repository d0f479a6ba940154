//! Feeds the reference line reader from BGZF. A range owns the members that start in it, and offsets count
//! from the first member read.

use super::streams::Stream;
use super::sync_search::find;
use crate::subject::Source;
use splitcheck_corpora::Compression;
use splitcheck_corpora::codecs::bgzf::read_member;
use splitcheck_oracles::Range;
use std::io::{self, Seek, SeekFrom};

/// gzip's magic, its one method, and the flag for an extra field.
const MAGIC: [u8; 4] = [0x1f, 0x8b, 8, 4];

pub(super) struct Members<'a, 'file> {
    file: &'a mut Source<'file>,
    range: Range,
    next: u64,
    data: Vec<u8>,
    offset: u64,
    owned: Range,
}

impl<'a, 'file> Members<'a, 'file> {
    /// Starts at the first member that is at or after the byte `from`, unless that is beyond the range.
    pub fn new(file: &'a mut Source<'file>, from: u64, range: Range) -> io::Result<Self> {
        let next =
            if from == 0 { 0 } else { first_member(file, Range::new(from, range.end))?.unwrap_or(file.length()) };
        Ok(Self { file, range, next, data: Vec::new(), offset: 0, owned: Range::new(u64::MAX, u64::MAX) })
    }
}

/// Data can look like a header, so only one whose member decodes counts.
fn first_member(file: &mut Source, mut starts: Range) -> io::Result<Option<u64>> {
    while let Some(start) = find(file, &MAGIC, starts)? {
        file.seek(SeekFrom::Start(start))?;
        if can_be_found(file, start)? && read_member(&mut *file).is_ok() {
            return Ok(Some(start));
        }
        starts.start = start + 1;
    }
    Ok(None)
}

/// A plain gzip member among the others cannot, so it goes with the one before it.
fn can_be_found(file: &Source, start: u64) -> io::Result<bool> {
    Compression::is_bgzf_at(&file.file().content, start)
}

impl Stream for Members<'_, '_> {
    fn next_chunk(&mut self) -> io::Result<(&[u8], Range)> {
        self.data.clear();
        while self.data.is_empty() && self.next < self.file.length() {
            for (bound, owned) in [(self.range.start, &mut self.owned.start), (self.range.end, &mut self.owned.end)] {
                if self.next >= bound && can_be_found(self.file, self.next)? {
                    *owned = self.offset.min(*owned);
                }
            }
            self.file.seek(SeekFrom::Start(self.next))?;
            self.data = read_member(&mut *self.file)?;
            self.next = self.file.position();
        }
        self.offset += self.data.len() as u64;
        Ok((&self.data, self.owned))
    }
}
