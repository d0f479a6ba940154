//! Our end of the adapter protocol: from a command that starts an adapter to the subjects that it declares.

mod decoded;
mod greeting;
mod pool;
mod remote;
mod wire;

pub(crate) use remote::Remote;

use crate::gcs::Storage;
use crate::process::{self, Break};
use crate::{Opened, Settings, Templates};
use greeting::{Declared, Reads};
use pool::Pool;
use splitcheck::{
    BatchReader, BatchSplitter, CrossCheck, Declaration, Error, Format, Input, Job, Limits, Pace, Sink, Staged,
    Subject, WholeJobs,
};
use std::collections::BTreeMap;
use std::process::Command;
use std::sync::Arc;

/// Makes the command for a child that has these further packages.
type MakeCommand = dyn Fn(&[String]) -> Result<Command, Error> + Send + Sync;

/// How to start an adapter.
#[derive(Clone)]
pub(crate) struct Launcher {
    command: Arc<MakeCommand>,
    /// Whether further packages can be had, which they cannot in the user's own installation.
    installs: bool,
    /// Sets the time for the first greeting. After that, the readers' own pace counts.
    pace: Pace,
}

impl Launcher {
    pub fn of_engine(
        installs: bool,
        command: impl Fn(&[String]) -> Result<Command, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { command: Arc::new(command), installs, pace: Pace::Engine }
    }

    /// That of `adapter:COMMAND`.
    pub fn of_command(command: &str, settings: &Settings) -> Result<Self, Error> {
        let (words, settings) = (process::words(command)?, settings.clone());
        let command = move |_: &[String]| {
            let mut command = process::command(&words[0], &settings);
            command.args(&words[1..]);
            Ok(command)
        };
        Ok(Self { pace: Pace::Adapter, ..Self::of_engine(false, command) })
    }

    fn pool(&self, name: &str, settings: &Settings, packages: &[String], pace: Pace) -> Arc<Pool> {
        let (command, packages) = (Arc::clone(&self.command), packages.to_vec());
        Pool::new(name, settings, pace, move || command(&packages))
    }
}

/// Starts the adapter, and returns the readers that it declares.
pub(crate) fn open(name: &str, settings: &Settings, launcher: Launcher) -> Result<Opened, Error> {
    let first = launcher.pool(name, settings, &[], launcher.pace);
    let mut declared = greeting::readers(name, &first.greeting(true)?)?;
    declared.retain(|reader| launcher.installs || reader.keys.packages.is_empty());
    let slowest = declared.iter().map(Declared::pace).max_by_key(|pace| pace.budget().timeout).unwrap_or(launcher.pace);
    first.timeouts.set_pace(slowest);
    // The children that run real jobs are kept apart, so that a job's classes are loaded only once.
    let mut pools = BTreeMap::from([((Vec::new(), false), first)]);
    let (storage, mut readers, mut templates) = (Storage::of(settings)?, Vec::new(), Templates::default());
    for Declared { name: reader, keys, declaration } in declared {
        let mut subject = |reader: &str, reads: Reads, declaration: Declaration| {
            let is_for_real_jobs = reads != keys.reads;
            let pool = pools.entry((keys.packages.clone(), is_for_real_jobs)).or_insert_with(|| {
                launcher.pool(name, settings, &keys.packages, if is_for_real_jobs { Pace::Engine } else { slowest })
            });
            let remote = Remote::new(pool, reader, reads == Reads::Jobs, &keys.needs_libraries_for);
            let declaration = reads.with_defaults(declaration);
            let subject = match &storage {
                Some(storage) => {
                    subject_of(name, storage.under(remote), reads).with_declaration(storage.slowed(declaration))
                }
                None => subject_of(name, remote, reads).with_declaration(declaration),
            };
            subject.with_reader_name(reader)
        };
        let mut own = subject(&reader, keys.reads, declaration.clone());
        if let Some(parent) = &keys.extends {
            let parent = subject(parent, keys.reads, Declaration { dialect: None, ..declaration.clone() });
            own = own.with_cross_check(CrossCheck::Parent, parent);
        }
        if keys.confirms_by_jobs && keys.reads != Reads::Jobs {
            let in_jobs = subject(&reader, Reads::Jobs, Declaration { unordered: true, ..declaration });
            own = own.with_cross_check(CrossCheck::RealJob, in_jobs);
        }
        readers.push(own);
        templates.values.push((reader, keys.template));
    }
    Ok(Opened { readers, templates })
}

fn subject_of(name: &str, remote: impl BatchReader + BatchSplitter + Clone + 'static, reads: Reads) -> Subject {
    let subject = Subject::new(name, remote.clone());
    match reads {
        Reads::Ranges => subject,
        Reads::Splits => subject.with_splitter(remote),
        Reads::Jobs => subject.with_splitter(WholeJobs),
        Reads::Decoded => subject.with_splitter(decoded::AllRecords),
    }
}

/// Lets one child read a line with its first readers of text, and then leave by itself.
pub(crate) fn rehearse(name: &str, launcher: Launcher) -> Result<(), Error> {
    let pool = launcher.pool(name, &Settings::default(), &[], launcher.pace);
    let staged = Staged::new(Input::new(Format::Lines, "input.txt", "line\n"));
    let job = Job { staged: &staged, injection: Default::default() };
    let is_of_text = |reader: &Declared| {
        reader.keys.reads == Reads::Splits
            && reader.declaration.formats.as_ref().is_some_and(|formats| formats.contains(&Format::Lines))
    };
    for reader in greeting::readers(name, &pool.greeting(false)?)?.into_iter().filter(is_of_text).take(2) {
        let remote = Remote::new(&pool, &reader.name, false, &[]);
        let splits = remote.split_batch(job, &[2])?.remove(0).unwrap_or_default();
        remote.read_batch(job, &splits, &mut vec![Sink::within(Limits::NONE); splits.len()])?;
    }
    let mut child = pool.take(None, None)?;
    child.process.limit = pool.timeouts.start_limit();
    child.process.close_input();
    match child.process.exit_status() {
        Ok(_) => Ok(()),
        Err(Break::Fatal(error)) => Err(error),
        Err(_) => Err(Error::Setup(format!("{name} took too long to prepare its classes; try again"))),
    }
}
