//! Which range the reference gives each record to.

use crate::builtin::Reference;
use crate::error::Error;
use crate::execute::Runner;
use crate::subject::{Staged, StockSplitter, Subject};
use crate::sweep::check_sizes;
use splitcheck_corpora::Input;
use splitcheck_oracles::{Injection, Range};

/// The ranges of a one-file input at a split size, each with how many records it owns.
pub fn ownership(input: Input, decoded_bytes: u64, size: u64) -> Result<Vec<(Range, u64)>, Error> {
    check_sizes(&input, &[size])?;
    let reference = Subject::new("reference", Reference).with_splitter(StockSplitter::Mapreduce);
    let staged = Staged::new(input);
    let runner = Runner::new(&reference, &staged, decoded_bytes);
    let splits = runner.splits(&[size])?.remove(0).map_err(|failure| Error::Setup(failure.message))?;
    let sinks = runner.read(&splits, Injection::default(), &runner.sink(None))?;
    let owned = splits.iter().zip(sinks).map(|(split, sink)| match sink.failure {
        Some(failure) => Err(Error::Setup(failure.message)),
        None => Ok((split.extents[0].range, sink.digest.count)),
    });
    owned.collect()
}
