//! The splitter's half of a subject.

use super::reader::contained;
use crate::error::{Error, ReadError};
use crate::subject::Job;
use smallvec::SmallVec;
use splitcheck_corpora::Input;
use splitcheck_oracles::{Failure, Range};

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

    /// The same split, with all that a reader needs to read it in a form of its own.
    pub fn with_token(self, token: impl Into<Box<[u8]>>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// That form, if it has one.
    pub fn token(&self) -> Option<&[u8]> {
        self.token.as_deref()
    }

    /// Several ranges that one task reads in turn.
    pub fn combined(extents: impl IntoIterator<Item = Extent>) -> Self {
        Self { extents: extents.into_iter().collect(), token: None }
    }

    /// How many bytes it covers. A splitter may claim any number.
    pub fn bytes(&self) -> u64 {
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
}

/// Cuts an input at many sizes in one call. It is to [`Splitter`] what [`crate::BatchReader`] is to [`crate::Reader`].
pub trait BatchSplitter: Send + Sync {
    /// The splits for each size. It stops short after a hang or a crash. An outer error ends the whole check.
    fn split_batch(&self, job: Job, sizes: &[u64]) -> Result<Vec<Result<Vec<Split>, Failure>>, Error>;

    /// As [`Splitter::tiles`], but false by default, since engines leave gaps on purpose.
    fn must_tile(&self) -> bool {
        false
    }

    /// As [`Splitter::is_splittable`].
    fn can_split(&self, input: &Input) -> Result<bool, Error> {
        let _ = input;
        Ok(true)
    }

    /// Whether each split is a whole job, which cuts the input in ways that cannot be seen.
    fn runs_whole_jobs(&self) -> bool {
        false
    }
}

impl<S: Splitter> BatchSplitter for S {
    fn split_batch(&self, job: Job, sizes: &[u64]) -> Result<Vec<Result<Vec<Split>, Failure>>, Error> {
        let mut answers = Vec::new();
        for size in sizes {
            answers.push(contained(|| self.split(job.input(), *size)));
            if matches!(answers.last(), Some(Err(failure)) if failure.anomaly.is_hang_or_crash()) {
                break;
            }
        }
        Ok(answers)
    }

    fn must_tile(&self) -> bool {
        self.tiles()
    }

    fn can_split(&self, input: &Input) -> Result<bool, Error> {
        self.is_splittable(input)
    }
}

/// The splitter of a subject that can only run whole jobs. Its one split holds the split size.
pub struct WholeJobs;

impl WholeJobs {
    /// The split size of the job that `split` stands for.
    ///
    /// # Panics
    ///
    /// If another splitter made it.
    pub fn size(split: &Split) -> u64 {
        u64::from_be_bytes(split.token().and_then(|token| token.try_into().ok()).expect("a job's token is its size"))
    }
}

impl BatchSplitter for WholeJobs {
    fn split_batch(&self, _: Job, sizes: &[u64]) -> Result<Vec<Result<Vec<Split>, Failure>>, Error> {
        Ok(sizes.iter().map(|size| Ok(vec![Split::combined([]).with_token(size.to_be_bytes())])).collect())
    }

    fn runs_whole_jobs(&self) -> bool {
        true
    }
}
