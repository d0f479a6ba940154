//! The child processes and temporary files that would outlive this process if it ended now.
//!
//! Destructors usually remove them, but a thread that is stuck in a reader or a system call runs
//! none. So each is made here and listed until it is dropped, and [`remove_all`] can do that
//! thread's cleaning for it.

use crate::error::Error;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};
use tempfile::TempDir;

/// Removing a folder fails if another thread adds a file to it meanwhile, so it is tried again.
const REMOVAL_TRIES: usize = 5;

static LISTED: Mutex<BTreeMap<u64, Leftover>> = Mutex::new(BTreeMap::new());
/// Shared by the threads that change the list, so that they can start children at the same time.
/// [`remove_all`] takes it and never gives it back.
static OPEN: RwLock<()> = RwLock::new(());

/// Something to clean up.
pub enum Leftover {
    /// The id of something that runs, and the function that ends it.
    Running(u32, fn(u32)),
    /// A folder, with all that it holds.
    Folder(PathBuf),
    /// A file.
    File(PathBuf),
}

/// A child or a temporary file, which [`remove_all`] knows of until this is dropped.
pub struct Listed<T> {
    value: T,
    /// It follows `value`, so that it stays on the list while that cleans up.
    _entry: Entry,
}

struct Entry(u64);

/// Makes something, and keeps it on the list for as long as the result lives.
pub fn listed<T>(make: impl FnOnce() -> io::Result<T>, leftover: impl FnOnce(&T) -> Leftover) -> io::Result<Listed<T>> {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    let _open = OPEN.read();
    let (value, id) = (make()?, NEXT_ID.fetch_add(1, Ordering::Relaxed));
    LISTED.lock().unwrap_or_else(PoisonError::into_inner).insert(id, leftover(&value));
    Ok(Listed { value, _entry: Entry(id) })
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

/// Replaces the file at `path` in one step, making its folder if need be.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))
        .and_then(|()| write_whole(path, IfExists::Replace, |mut file, _| file.write_all(bytes)))
        .map_err(Error::at(path))
}

/// Ends every child and removes every temporary file. The caller must then exit: from here on, a
/// thread that makes or drops one waits for ever, and so cannot report a killed child as a crash.
pub fn remove_all() {
    std::mem::forget(OPEN.write());
    let listed = std::mem::take(&mut *LISTED.lock().unwrap_or_else(PoisonError::into_inner));
    let mut leftovers: Vec<_> = listed.into_values().collect();
    // No child may still write to a folder while it is removed.
    leftovers.sort_by_key(|leftover| !matches!(leftover, Leftover::Running(..)));
    // Nothing more can be done about any of these that fails.
    for leftover in leftovers {
        match leftover {
            Leftover::Running(id, end) => end(id),
            Leftover::Folder(path) => _ = (0..REMOVAL_TRIES).any(|_| fs::remove_dir_all(&path).is_ok()),
            Leftover::File(path) => _ = fs::remove_file(path),
        }
    }
}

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
