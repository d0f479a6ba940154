//! The splitter's half of a subject.

use super::reader::contained;
use crate::{Error, Failure, Input, Job, Range, ReadError};
use smallvec::SmallVec;

/// A range of one of the input's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    /// The file's index in the input.
    pub file: usize,
    /// The bytes of it.
    pub range: Range,
}

/// What one task reads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Split {
    /// The bytes that it covers, as far as the splitter says.
    pub(crate) extents: SmallVec<[Extent; 1]>,
    /// A split of the subject's own type, serialized. Without one, the extents are all there is.
    pub(crate) token: Option<Box<[u8]>>,
}

impl Split {
    /// A range of the file with this index.
    #[inline]
    pub fn new(file: usize, range: Range) -> Self {
        Self { extents: SmallVec::from_buf([Extent { file, range }]), token: None }
    }

    /// Several ranges that one task reads in turn.
    pub fn combined(extents: impl IntoIterator<Item = Extent>) -> Self {
        Self { extents: extents.into_iter().collect(), token: None }
    }

    /// How many bytes it covers. A splitter may claim any number.
    pub(crate) fn bytes(&self) -> u64 {
        self.extents.iter().map(|extent| extent.range.len()).fold(0, u64::saturating_add)
    }

    /// The bytes that it covers.
    pub fn extents(&self) -> &[Extent] {
        &self.extents
    }
}

/// Cuts an input into splits.
pub trait Splitter: Send + Sync {
    /// The splits for a split size of `size` bytes, which is at least 1 unless the subject declares otherwise.
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError>;

    /// Whether its splits are meant to cover each byte exactly once. If so, a gap or an overlap is
    /// a finding even where no record is harmed.
    fn tiles(&self) -> bool {
        true
    }

    /// Whether `input` can be cut at all, as Hadoop's `isSplitable` says. A splitter that leaves an
    /// input whole without saying so here, or in its declaration, has proved nothing about it.
    fn is_splittable(&self, input: &Input) -> Result<bool, Error> {
        let _ = input;
        Ok(true)
    }

    /// The splits for each size. A splitter in another process overrides this to pipeline its
    /// requests, and stops short after a hang or a crash. An outer error ends the whole check.
    #[doc(hidden)]
    fn split_batch(&self, job: Job, sizes: &[u64]) -> Result<Vec<Result<Vec<Split>, Failure>>, Error> {
        Ok(sizes.iter().map(|size| contained(|| self.split(job.input(), *size))).collect())
    }
}
