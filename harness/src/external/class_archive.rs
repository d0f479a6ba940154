//! An archive of the classes that a read loads, which halves a JVM's start. Java before 13 makes none.

use super::pool::Pool;
use super::process::Break;
use super::remote::Remote;
use super::{cache, classpath};
use crate::subject::Limits;
use crate::{Error, Input, Job, Pace, Reader, Settings, Sink, Splitter, Staged};
use splitcheck_corpora::Format;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// The flags that make Java use the archive for `adapter`. It is made once, by letting the text
/// `readers` read a line in a child that `command` starts with a flag of ours. An
/// adapter is compiled again for other jars or another JDK, so it stands for those too.
pub(super) fn flags(
    adapter: &Path,
    readers: &[&str],
    command: impl Fn(OsString) -> Result<Command, Error> + Send + Sync + 'static,
) -> Result<Vec<OsString>, Error> {
    const ARCHIVE: &str = "classes.jsa";
    let flag = |name: &str, folder: &Path| OsString::from_iter([name.as_ref(), folder.join(ARCHIVE).as_os_str()]);
    let folder =
        cache::entry(&format!("classes-{}", cache::digest([classpath::identity(&[adapter.into()])])), |folder| {
            let dump = flag("-XX:ArchiveClassesAtExit=", folder);
            let pool = Pool::new("the engine", &Settings::default(), Pace::Engine, move || command(dump.clone()));
            let staged = Staged::new(Input::new(Format::Lines, "input.txt", "line\n"));
            let job = Job { staged: &staged, injection: Default::default() };
            for reader in readers {
                let remote = Remote::new(&pool, reader);
                let splits = remote.split_batch(job, &[2])?.remove(0).unwrap_or_default();
                remote.read_batch(job, &splits, &mut vec![Sink::new(Limits::NONE, None); splits.len()])?;
            }
            let mut child = pool.take(None)?;
            child.process.limit = pool.timeouts.start_limit();
            child.process.close_input();
            match child.process.exit_status() {
                Ok(_) => Ok(()),
                Err(Break::Fatal(error)) => Err(error),
                Err(_) => Err(Error::Setup("Java took too long to prepare the engine's classes; try again".into())),
            }
        })?;
    Ok(Vec::from_iter(folder.join(ARCHIVE).exists().then(|| flag("-XX:SharedArchiveFile=", &folder))))
}
