//! An archive of the classes that a read loads, which halves a JVM's start. Java before 13 makes none.

use super::classpath;
use crate::cache;
use crate::protocol::{Launcher, rehearse};
use splitcheck::Error;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// The flags that make Java use the archive for `adapter`. It is made once, by a child that `command` starts with
/// a flag of ours. An adapter is compiled again for other jars or another JDK, so it stands for those too.
pub(super) fn flags(
    name: &str,
    adapter: &Path,
    command: impl Fn(OsString) -> Result<Command, Error> + Send + Sync + 'static,
) -> Result<Vec<OsString>, Error> {
    const ARCHIVE: &str = "classes.jsa";
    let flag = |name: &str, folder: &Path| OsString::from_iter([name.as_ref(), folder.join(ARCHIVE).as_os_str()]);
    let folder =
        cache::entry(&format!("classes-{}", cache::digest([classpath::identity(&[adapter.into()])])), |folder| {
            log::info!("preparing the classes of {name}, so that later runs start sooner");
            let dump = flag("-XX:ArchiveClassesAtExit=", folder);
            rehearse(name, Launcher::of_engine(false, move |_| command(dump.clone())))
        })?;
    Ok(Vec::from_iter(folder.join(ARCHIVE).exists().then(|| flag("-XX:SharedArchiveFile=", &folder))))
}
