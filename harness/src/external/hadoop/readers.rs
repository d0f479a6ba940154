//! Makes a subject of a class that the adapter runs, with the real job that confirms its findings.

use crate::external::adapter::{self, Reads};
use crate::external::pool::Pool;
use crate::external::remote::{Opening, Remote};
use crate::{Declaration, Error, Feature, Job, Pace, Settings, Subject};
use splitcheck_corpora::Format;
use std::process::Command;
use std::sync::Arc;

/// Tells the adapter that a missing library is a refusal of this one input, and no reason to end the check.
const MAY_LACK_LIBRARY: &str = "splitcheck.may-lack-library";

/// The children of one command.
pub(super) struct Readers {
    pub pool: Arc<Pool>,
    /// Confirming a finding restarts `pool`. These children stay, so that they load a job's classes only once.
    jobs: Arc<Pool>,
}

impl Readers {
    pub fn new(
        name: &str,
        settings: &Settings,
        command: impl Fn() -> Result<Command, Error> + Clone + Send + Sync + 'static,
    ) -> Self {
        let pool = |command| Pool::new(name, settings, Pace::Adapter, command);
        Self { pool: pool(command.clone()), jobs: pool(command) }
    }

    pub fn subject(&self, reader: &str, declaration: Declaration) -> Subject {
        let remote = |pool| Remote::new(pool, reader).amended(excuse_missing_library);
        // A job runs its longest splits first.
        let of_job = Declaration { unordered: true, ..declaration.clone() };
        Subject {
            real_job: Some(Arc::new(adapter::subject(remote(&self.jobs), Reads::Jobs, of_job))),
            ..adapter::subject(remote(&self.pool), Reads::Splits, declaration)
        }
    }
}

/// A corpus tries every codec, though few class paths have them all. A user's own file gets no such excuse.
fn excuse_missing_library(job: Job, opening: &mut Opening) -> Result<(), Error> {
    let input = job.input();
    if input.written.is_some()
        && matches!(input.format, Format::SequenceFile | Format::Avro)
        && input.features()?.iter().any(|feature| matches!(feature, Feature::RareCodec | Feature::CustomWritables))
    {
        opening.options.insert(MAY_LACK_LIBRARY.into(), "true".into());
    }
    Ok(())
}
