//! How the engines cut files, as splitters to pair with any reader.

use crate::error::ReadError;
use crate::subject::{Split, Splitter};
use splitcheck_corpora::{File, Input};
use splitcheck_oracles::Range;

/// The split arithmetic of a well-known engine. None of them cuts a file that cannot be split, such as gzip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StockSplitter {
    /// Hadoop's `mapreduce` API: full splits while more than 1.1 of them remain.
    Mapreduce,
    /// Hadoop's `mapred` API: the same, but it is asked for a number of splits and derives the size.
    Mapred,
    /// Spark: multiples of the size, and no split for an empty file.
    Spark,
    /// Beam: a remainder under a quarter of the size joins the range before it, and an empty file has no split.
    Beam,
}

impl StockSplitter {
    /// Whether `rest` bytes are enough for another cut.
    fn cuts(self, rest: u64, size: u64) -> bool {
        match self {
            Self::Mapreduce | Self::Mapred => rest as f64 / size as f64 > 1.1,
            Self::Spark => rest > size,
            Self::Beam => rest > size && rest - size >= size / 4,
        }
    }

    /// Cuts those files of `input` for which `splittable` holds.
    pub(crate) fn split_where(self, input: &Input, size: u64, splittable: impl Fn(&File) -> bool) -> Vec<Split> {
        let total = input.bytes();
        let size = if self == Self::Mapred { (total / total.div_ceil(size).max(1)).max(1) } else { size };
        let mut splits = Vec::new();
        for (index, file) in input.files.iter().enumerate() {
            let (mut start, length) = (0, file.content.len());
            if splittable(file) {
                splits.reserve((length / size) as usize + 1);
                while self.cuts(length - start, size) {
                    splits.push(Split::new(index, Range::new(start, start + size)));
                    start += size;
                }
            }
            if length > 0 || matches!(self, Self::Mapreduce | Self::Mapred) {
                splits.push(Split::new(index, Range::new(start, length)));
            }
        }
        splits
    }
}

impl Splitter for StockSplitter {
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        Ok(self.split_where(input, size, |file| input.splittable(file)))
    }
}

#[cfg(test)]
mod tests {
    use super::StockSplitter::*;
    use super::*;
    use splitcheck_corpora::Format;

    #[test]
    fn each_engine_cuts_as_its_source_says() {
        for (splitter, name, length, expected) in [
            (Mapreduce, "a", 110, &[110][..]),
            (Mapreduce, "a", 111, &[100, 11]),
            (Mapreduce, "a", 0, &[0]),
            (Mapreduce, "a.GZ", 500, &[500]),
            (Mapred, "a", 250, &[83, 83, 84]),
            (Spark, "a", 101, &[100, 1]),
            (Spark, "a", 0, &[]),
            (Beam, "a", 0, &[]),
            (Beam, "a", 124, &[124]),
            (Beam, "a", 125, &[100, 25]),
        ] {
            let splits = splitter.split(&Input::new(Format::Lines, name, vec![0; length]), 100).unwrap();
            let lengths: Vec<_> = splits.iter().map(|split| split.extents[0].range.len()).collect();
            assert_eq!(lengths, expected, "{splitter:?} on {length} bytes");
        }
    }
}
