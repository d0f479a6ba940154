//! Subjects in other processes. `docs/adapters.md` describes the protocol that most of them speak.

mod adapter;
mod beam;
mod cache;
mod class_archive;
mod classpath;
mod exec;
mod gcs;
mod hadoop;
mod jvm;
mod jvm_flags;
mod maven;
mod maven_project;
mod packages;
mod pool;
mod process;
mod remote;
mod spark;
#[cfg(all(test, unix))]
mod tests;
mod timeouts;
mod wire;

pub(crate) use hadoop::InputFormat;
pub use packages::takes_packages;
pub use process::run as run_tool;

use crate::{Error, Settings, Subject};

/// The subjects that `spec` stands for, or `None` if it names nothing that runs in another process.
pub fn open(spec: &str, settings: &Settings) -> Result<Option<Vec<Subject>>, Error> {
    let (kind, argument) = spec.split_once(':').map_or((spec, None), |(kind, argument)| (kind, Some(argument)));
    Ok(Some(match (kind, argument) {
        ("adapter", Some(command)) => adapter::open(spec, command, settings)?,
        ("exec", Some(command)) => vec![exec::open(spec, command, settings)?],
        ("hadoop", version) => gcs::through(settings, |settings| hadoop::open(spec, version, settings))?,
        ("spark", version) => gcs::through(settings, |settings| spark::open(spec, version, settings))?,
        ("beam", version) => beam::open(spec, version, settings)?,
        _ => return Ok(None),
    }))
}
