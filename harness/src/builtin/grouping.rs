//! Hadoop's splitters that group lines or files, where the others divide bytes.

use crate::error::ReadError;
use crate::subject::{Extent, Split, Splitter};
use splitcheck_corpora::{Dialect, Format, Input, Visitor};
use splitcheck_oracles::{Key, Options, Range};
use std::io;

/// The splits of `NLineInputFormat`, whose size counts lines. Each lies one byte before its lines,
/// which suits a reader that gives a line to the range holding the byte before it.
///
/// Where a file's first split would be empty, Hadoop makes two that start at 0 and reads the first
/// line twice. This leaves the empty one out. It cuts only uncompressed text.
#[derive(Clone, Copy, Debug)]
pub struct NLineSplitter;

impl NLineSplitter {
    /// `place` is given the bytes of each group of lines, and whether it has all `size` of them.
    pub(super) fn split_with(input: &Input, size: u64, place: fn(Range, bool) -> Range) -> io::Result<Vec<Split>> {
        let mut splits = Vec::new();
        for (index, file) in input.files.iter().enumerate() {
            let length = file.content.len();
            if !input.is_plain_lines() || input.is_sparse() {
                splits.push(Split::new(index, Range::new(0, length)));
                continue;
            }
            let mut groups = Groups { size, lines: 0, starts: Vec::new() };
            Format::Lines.decode(file, &Options::new(), &Dialect::HADOOP, &mut groups)?;
            // A group that starts at 1 would leave the first split empty.
            groups.starts.retain(|start| *start != 1);
            groups.starts.push(length);
            let placed = |bytes: Range| place(bytes, bytes.end < length || groups.lines.is_multiple_of(size));
            splits.extend(Range::between(&groups.starts).map(|bytes| Split::new(index, placed(bytes))));
        }
        Ok(splits)
    }

    pub(super) fn moved_back(bytes: Range) -> Range {
        Range::new(bytes.start.saturating_sub(1), bytes.end - 1)
    }
}

impl Splitter for NLineSplitter {
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        Ok(Self::split_with(input, size, |bytes, _| Self::moved_back(bytes))?)
    }

    fn tiles(&self) -> bool {
        false
    }

    fn is_splittable(&self, input: &Input) -> Result<bool, crate::error::Error> {
        Ok(input.is_plain_lines())
    }
}

struct Groups {
    size: u64,
    lines: u64,
    starts: Vec<u64>,
}

impl Visitor for Groups {
    fn record(&mut self, _: Key, _: &[u8], at: u64) {
        if self.lines.is_multiple_of(self.size) {
            self.starts.push(at);
        }
        self.lines += 1;
    }
}

/// The splits of `CombineFileInputFormat` on one node, with each file in one block: files are cut
/// into chunks of at most the size, and a split closes once its chunks add up to that.
#[derive(Clone, Copy, Debug)]
pub struct CombineSplitter;

impl Splitter for CombineSplitter {
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        let (mut splits, mut open, mut held) = (Vec::new(), Vec::new(), 0);
        for (index, file) in input.files.iter().enumerate() {
            let (mut start, length) = (0, file.content.len());
            loop {
                let chunk = match length - start {
                    left if left <= size || !input.splittable(file) => left,
                    left => size.min(left / 2),
                };
                open.push(Extent { file: index, range: Range::new(start, start + chunk) });
                (start, held) = (start + chunk, held + chunk);
                if held >= size {
                    splits.push(Split::combined(open.drain(..)));
                    held = 0;
                }
                if start == length {
                    break;
                }
            }
        }
        splits.extend((!open.is_empty()).then(|| Split::combined(open)));
        Ok(splits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::Reference;
    use crate::check::Check;
    use crate::subject::Subject;
    use splitcheck_corpora::File;

    fn splits(splitter: impl Splitter, contents: &[&[u8]], size: u64) -> String {
        let files = contents.iter().map(|bytes| File::new("a", *bytes)).collect();
        let splits = splitter.split(&Input::of_files(Format::Lines, files), size).unwrap();
        let ranges = |split: &Split| split.extents.iter().map(|extent| extent.range.to_string()).collect::<String>();
        splits.iter().map(ranges).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn nline_moves_each_split_back_a_byte() {
        assert_eq!(splits(NLineSplitter, &[b"a\nbb\r\nc"], 1), "[0,1) [1,5) [5,6)");
        assert_eq!(splits(NLineSplitter, &[b"", b"a\nb\nc\n"], 2), "[0,3) [3,5)");
        assert_eq!(splits(NLineSplitter, &[b"\na\nb\n"], 1), "[0,2) [2,4)");
    }

    #[test]
    fn combine_halves_a_short_tail_and_packs_files() {
        assert_eq!(splits(CombineSplitter, &[&[0; 250]], 100), "[0,100) [100,175)[175,250)");
        assert_eq!(splits(CombineSplitter, &[&[0; 201]], 100), "[0,100) [100,150)[150,201)");
        assert_eq!(splits(CombineSplitter, &[&[0; 200]], 100), "[0,100) [100,200)");
        assert_eq!(splits(CombineSplitter, &[&[0; 60], b"", &[0; 70], &[0; 5]], 100), "[0,60)[0,0)[0,70) [0,5)");
    }

    #[test]
    fn the_reference_is_right_under_both() {
        let reference = || Subject::new("reference", Reference).with_dialect(Dialect::HADOOP);
        Check::new(reference().with_splitter(NLineSplitter)).assert_exactly_once();
        Check::new(reference().with_splitter(CombineSplitter)).assert_exactly_once();
    }
}
