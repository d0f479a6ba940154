//! The file that an in-process reader is handed.

use super::reader::give_up;
use crate::budgets::{MAX_READS_AT_END, MAX_SPARSE_BYTES};
use crate::error::Error;
use crate::subject::Job;
use splitcheck_corpora::{Cursor, File};
use splitcheck_oracles::Options;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

const DEFAULT_BUFFER: usize = 64 * 1024;

/// An open file. It implements [`Read`], [`BufRead`] and [`Seek`], and like a network file
/// system it may return fewer bytes than were asked for.
pub struct Source<'a> {
    job: Job<'a>,
    index: usize,
    cursor: Cursor<'a>,
    bytes_left: u64,
    reads_at_end: u32,
    has_been_read: bool,
}

impl<'a> Source<'a> {
    #[inline]
    pub(super) fn new(job: Job<'a>, index: usize) -> Self {
        let content = &job.input().files[index].content;
        let bytes_left = if job.input().is_sparse() { MAX_SPARSE_BYTES } else { u64::MAX };
        Self { job, index, cursor: content.open(), bytes_left, reads_at_end: 0, has_been_read: false }
    }

    /// The file's name, without a folder.
    pub fn name(&self) -> &'a str {
        &self.file().name
    }

    /// The file's size in bytes.
    pub fn length(&self) -> u64 {
        self.cursor.length()
    }

    /// The offset of the next byte.
    #[inline]
    pub fn position(&self) -> u64 {
        self.cursor.position()
    }

    /// The options to read it with, such as a custom delimiter.
    pub fn options(&self) -> &'a Options {
        &self.job.input().options
    }

    /// The size to give the reader's own buffer, if it has one. Sweeps vary it.
    pub fn buffer_size(&self) -> usize {
        self.job.injection.buffer.map_or(DEFAULT_BUFFER, |size| size as usize)
    }

    /// A copy on disk, for a reader that opens files itself.
    pub fn path(&self) -> Result<PathBuf, Error> {
        self.job.staged.path(self.index)
    }

    pub(crate) fn file(&self) -> &'a File {
        &self.job.input().files[self.index]
    }

    pub(crate) fn job(&self) -> (Job<'a>, usize) {
        (self.job, self.index)
    }

    #[inline]
    fn available(&mut self, wanted: usize) -> io::Result<&[u8]> {
        let bytes = self.cursor.fill_buf()?;
        self.reads_at_end += u32::from(bytes.is_empty());
        if self.reads_at_end > MAX_READS_AT_END {
            give_up("it keeps reading at the end of the file");
        }
        let most = self.job.injection.short_reads.map_or(wanted, |most| wanted.min(most as usize));
        Ok(&bytes[..bytes.len().min(most)])
    }
}

impl BufRead for Source<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.available(self.buffer_size())
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.bytes_left =
            self.bytes_left.checked_sub(amount as u64).unwrap_or_else(|| give_up("it reads far outside its range"));
        self.cursor.consume(amount);
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (seen, asked) = (&self.job.staged.first_request, buffer.len() as u64);
        if !std::mem::replace(&mut self.has_been_read, true)
            && self.job.injection.is_none()
            && asked > seen.load(Relaxed)
        {
            seen.fetch_max(asked, Relaxed);
        }
        let amount = self.available(buffer.len())?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

impl Seek for Source<'_> {
    #[inline]
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.cursor.seek(to)
    }
}
