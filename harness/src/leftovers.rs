//! The child processes and temporary files that would outlive this process if it ended now.
//!
//! Destructors usually remove them, but a thread that is stuck in a reader or a system call runs
//! none. So each is made here and listed until it is dropped, and [`remove_all`] can do that
//! thread's cleaning for it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};
use tempfile::TempDir;

/// Removing a folder fails if another thread adds a file to it meanwhile, so it is tried again.
const REMOVAL_TRIES: usize = 5;

static LISTED: Mutex<BTreeMap<u64, Leftover>> = Mutex::new(BTreeMap::new());
/// Shared by the threads that change the list, so that they can start children at the same time.
/// [`remove_all`] takes it and never gives it back.
static OPEN: RwLock<()> = RwLock::new(());

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Leftover {
    /// The id of a child, which is also that of its group. These sort first, so that no child
    /// still writes to a folder while it is removed.
    Group(u32),
    Folder(PathBuf),
    File(PathBuf),
}

/// A child or a temporary file, which [`remove_all`] knows of until this is dropped.
pub struct Listed<T> {
    value: T,
    /// It follows `value`, so that it stays on the list while that cleans up.
    _entry: Entry,
}

struct Entry(u64);

fn listed<T>(make: impl FnOnce() -> io::Result<T>, leftover: impl FnOnce(&T) -> Leftover) -> io::Result<Listed<T>> {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    let _open = OPEN.read();
    let (value, id) = (make()?, NEXT_ID.fetch_add(1, Ordering::Relaxed));
    LISTED.lock().unwrap_or_else(PoisonError::into_inner).insert(id, leftover(&value));
    Ok(Listed { value, _entry: Entry(id) })
}

/// Starts a child in a process group of its own, so that all that it starts can be ended with it.
pub(crate) fn spawn(command: &mut Command) -> io::Result<Listed<Child>> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    listed(|| command.spawn(), |child| Leftover::Group(child.id()))
}

/// A new folder in the system's temporary one.
pub fn temporary_folder() -> io::Result<Listed<TempDir>> {
    listed(|| tempfile::Builder::new().prefix("splitcheck-").tempdir(), |made| Leftover::Folder(made.path().into()))
}

/// What [`write_whole`] does if its path is taken.
#[derive(Clone, Copy)]
pub enum IfExists {
    /// The name goes to the new file. Whatever it linked to stays as it is.
    Replace,
    /// It is an error.
    Fail,
}

/// Lets `fill` write a file under a temporary name, which becomes `path` only once the file is whole.
pub fn write_whole(
    path: &Path,
    if_exists: IfExists,
    fill: impl FnOnce(&File, &Path) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    // Created as any file is, since a temporary file's own permissions would hide it from others.
    let make = || tempfile::Builder::new().prefix(".splitcheck-").make_in(folder, |path| File::create_new(path));
    let Listed { _entry, value: partial } = listed(make, |made| Leftover::File(made.path().into()))?;
    fill(partial.as_file(), partial.path())?;
    match if_exists {
        IfExists::Replace => partial.persist(path),
        IfExists::Fail => partial.persist_noclobber(path),
    }
    .map(drop)
    .map_err(|failed| failed.error)
}

/// Ends every child and removes every temporary file. The caller must then exit: from here on, a
/// thread that makes or drops one waits for ever, and so cannot report a killed child as a crash.
pub fn remove_all() {
    std::mem::forget(OPEN.write());
    let listed = std::mem::take(&mut *LISTED.lock().unwrap_or_else(PoisonError::into_inner));
    let mut leftovers: Vec<_> = listed.into_values().collect();
    leftovers.sort();
    // Nothing more can be done about any of these that fails.
    for leftover in leftovers {
        match leftover {
            Leftover::Group(id) => end_group(id),
            Leftover::Folder(path) => _ = (0..REMOVAL_TRIES).any(|_| fs::remove_dir_all(&path).is_ok()),
            Leftover::File(path) => _ = fs::remove_file(path),
        }
    }
}

#[cfg(unix)]
fn end_group(id: u32) {
    use nix::sys::signal::{SIGKILL, killpg};
    let leader = nix::unistd::Pid::from_raw(id as i32);
    if killpg(leader, SIGKILL).is_ok() {
        let _ = nix::sys::wait::waitpid(leader, None);
    }
}

/// Without process groups, children share our console, and Ctrl-C reaches them directly.
#[cfg(not(unix))]
fn end_group(_id: u32) {}

impl Drop for Entry {
    fn drop(&mut self) {
        let _open = OPEN.read();
        LISTED.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.0);
    }
}

impl<T> Deref for Listed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Listed<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
