//! An input taken apart into files, blocks and units, so that a shrinker can remove some and
//! still get a valid input back.

mod file;
mod take_apart;

pub(crate) use file::{FILLER, FileDraft, wrapped_filler};
pub(crate) use take_apart::Gather;

use crate::options::{CSV_COMMENT, CSV_MULTILINE, CSV_SKIP};
use crate::{Compression, Dialect, File, Format, Input};
use file::Block;
use splitcheck_oracles::{Options, Range};
use std::{io, ops};

/// What a format does for the shrinker.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shrinking {
    /// Whatever of a file lies in or touches the range, or `None` if that is too large.
    pub take_apart: fn(&Input, &File, Range) -> io::Result<Option<FileDraft>>,
    /// A valid file again, whichever blocks and units were removed.
    pub write: fn(&FileDraft) -> Vec<u8>,
    /// Simplifications other than removal, likeliest first.
    pub simpler: fn(&Draft) -> Vec<Draft>,
    /// Replaces all of a user's data by filler, keeping structure and lengths. It is given the file's index.
    pub fill: fn(&mut FileDraft, &Options, usize),
}

#[derive(Clone, Debug)]
pub struct Draft {
    format: Format,
    shrinking: Shrinking,
    pub options: Options,
    files: Vec<FileDraft>,
}

/// What can be removed, coarsest first. Each level is numbered through the whole input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Files,
    Blocks,
    /// Bytes of text, or whole records where removing a byte would break the format.
    Units,
}

impl Draft {
    /// Takes apart whatever of each file lies in or touches `keep`. `None` if that is too large,
    /// or if the format is unknown.
    pub fn of(input: &Input, keep: Range) -> io::Result<Option<Self>> {
        let Some(shrinking) = input.format.profile().shrinking else { return Ok(None) };
        let files = input.files.iter().map(|file| (shrinking.take_apart)(input, file, keep));
        let files: Option<Vec<_>> = files.collect::<io::Result<_>>()?;
        Ok(files.map(|files| Self { format: input.format, shrinking, options: input.options.clone(), files }))
    }

    pub fn encode(&self) -> Input {
        let files = self.files.iter().map(|file| File::new(&file.name, (self.shrinking.write)(file))).collect();
        Input { options: self.options.clone(), ..Input::of_files(self.format, files) }
    }

    pub fn count(&self, level: Level) -> usize {
        let blocks = self.files.iter().flat_map(|file| &file.blocks);
        match level {
            Level::Files => self.files.len(),
            Level::Blocks => blocks.count(),
            Level::Units => blocks.map(|block| block.bytes.len() + block.records.len()).sum(),
        }
    }

    /// What each block holds, after decompression.
    pub fn block_contents(&self) -> impl Iterator<Item = Vec<u8>> {
        self.files.iter().flat_map(|file| &file.blocks).map(Block::joined)
    }

    /// Whether a block with no units comes before one that has some.
    pub fn has_empty_block(&self) -> bool {
        let is_empty = |block: &&Block| block.bytes.is_empty() && block.records.is_empty();
        self.files.iter().any(|file| file.blocks.iter().rev().skip_while(is_empty).any(|block| is_empty(&block)))
    }

    /// `None` if no file would be left.
    pub fn without(&self, level: Level, removed: ops::Range<usize>) -> Option<Self> {
        fn remove<T>(items: &mut Vec<T>, first: &mut usize, removed: &ops::Range<usize>) {
            let local = |index: usize| index.saturating_sub(*first).min(items.len());
            let (local, length) = (local(removed.start)..local(removed.end), items.len());
            items.drain(local);
            *first += length;
        }
        let (mut smaller, mut first) = (self.clone(), 0);
        match level {
            Level::Files => remove(&mut smaller.files, &mut first, &removed),
            Level::Blocks => smaller.files.iter_mut().for_each(|file| remove(&mut file.blocks, &mut first, &removed)),
            Level::Units => smaller.files.iter_mut().flat_map(|file| &mut file.blocks).for_each(|block| {
                remove(&mut block.bytes, &mut first, &removed);
                remove(&mut block.records, &mut first, &removed);
            }),
        }
        (!smaller.files.is_empty()).then_some(smaller)
    }

    /// `None` if its files would be malformed without that option, so that a sound reader too could fail on them.
    pub fn without_option(&self, key: &str) -> Option<Self> {
        let mut plainer = self.clone();
        plainer.options.remove(key);
        let records = |draft: &Self| {
            let mut records = Vec::new();
            draft.encode().decode(&Dialect::HADOOP, &mut records).ok().map(|_| records.len())
        };
        // A comment, a skipped line or the second line of a field would become a row, though it need not parse as one.
        let hides_lines = [CSV_MULTILINE, CSV_COMMENT, CSV_SKIP].contains(&key);
        (!hides_lines || records(&plainer) == records(self)).then_some(plainer)
    }

    /// Simplifications other than removal, likeliest first.
    pub fn simpler(&self) -> Vec<Self> {
        (self.shrinking.simpler)(self).into_iter().chain([self.with_filler()]).collect()
    }

    /// The same structure and lengths with none of the content, so that a snapshot holds none of a user's data.
    pub fn with_filler(&self) -> Self {
        let mut blank = self.clone();
        blank.files.iter_mut().enumerate().for_each(|(index, file)| (self.shrinking.fill)(file, &self.options, index));
        blank
    }

    /// Only the first and the last `kept` units of each block, which is all that most faults need.
    pub fn with_block_edges(&self, kept: usize) -> Self {
        fn hollow<T>(units: &mut Vec<T>, kept: usize) {
            units.drain(kept.min(units.len())..units.len().saturating_sub(kept).max(kept.min(units.len())));
        }
        self.with_each_file(|file| {
            for block in &mut file.blocks {
                hollow(&mut block.bytes, kept);
                hollow(&mut block.records, kept);
            }
        })
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn with_each_file(&self, change: impl FnMut(&mut FileDraft)) -> Self {
        let mut changed = self.clone();
        changed.files.iter_mut().for_each(change);
        changed
    }

    /// The same records with all of each file's in one block, which is the plainest way to lay them out.
    pub fn in_one_block(&self) -> Self {
        self.with_each_file(|file| {
            let mut all = Block::default();
            for block in file.blocks.drain(..) {
                all.bytes.extend(block.bytes);
                all.records.extend(block.records);
            }
            file.blocks.push(all);
            file.layout = None;
        })
    }

    /// The same content in files that are not compressed.
    pub fn uncompressed(&self) -> Self {
        self.with_each_file(|file| {
            if std::mem::replace(&mut file.compression, Compression::None) != Compression::None {
                file.name.truncate(file.name.rfind('.').unwrap_or(file.name.len()));
            }
        })
    }

    /// Whether [`Self::in_one_block`] would change nothing.
    pub fn is_in_one_block(&self) -> bool {
        self.files.iter().all(|file| file.blocks.len() <= 1 && file.layout.is_none())
    }

    /// With the bzip2 streams of each file joined into one.
    pub(crate) fn in_one_stream(&self) -> Self {
        self.with_each_file(|file| file.blocks.iter_mut().for_each(|block| block.opens_stream = false))
    }
}
