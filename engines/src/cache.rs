//! The user's cache folder, where engines and compiled adapters are kept from run to run.

use crate::process::TICK;
use sha2::{Digest, Sha256};
use splitcheck::Error;
use splitcheck::driver::check_interrupt;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// Written last, so that an entry whose making was cut short is made again.
const COMPLETE: &str = ".complete";

/// The folder `name` in the cache, which `make` fills if no run has yet. It is made in its final
/// place, since some things, such as a virtual environment, cannot be moved.
pub(crate) fn entry(name: &str, make: impl FnOnce(&Path) -> Result<(), Error>) -> Result<PathBuf, Error> {
    entry_in(&root()?, name, make)
}

/// The folder `name` in the cache, if an earlier run has filled it.
pub(crate) fn existing(name: &str) -> Result<Option<PathBuf>, Error> {
    Ok(Some(root()?.join(name)).filter(|folder| folder.join(COMPLETE).exists()))
}

pub(crate) fn entry_in(
    root: &Path,
    name: &str,
    make: impl FnOnce(&Path) -> Result<(), Error>,
) -> Result<PathBuf, Error> {
    let folder = root.join(name);
    let complete = folder.join(COMPLETE);
    if !complete.exists() {
        let _lock = lock_in(root, name)?;
        if !complete.exists() {
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir(&folder).map_err(Error::at(&folder))?;
            make(&folder).inspect_err(|_| _ = fs::remove_dir_all(&folder))?;
            File::create(&complete).map_err(Error::at(&complete))?;
        }
    }
    Ok(folder)
}

/// Waits until no other thread or run holds the lock `name`, and holds it until the file is dropped.
pub(crate) fn lock(name: &str) -> Result<File, Error> {
    lock_in(&root()?, name)
}

fn lock_in(root: &Path, name: &str) -> Result<File, Error> {
    let folder = root.join("locks");
    let file = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(name))).map_err(|cause| {
        Error::Setup(format!(
            "cannot write under {}: {cause}; set SPLITCHECK_CACHE to another folder",
            folder.display()
        ))
    })?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => check_interrupt().map(|()| std::thread::sleep(TICK))?,
            Err(TryLockError::Error(cause)) => return Err(Error::at(&folder)(cause)),
        }
    }
}

/// A short digest of everything that an entry depends on, for its name.
pub(crate) fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let hash = parts.into_iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0]));
    hex::encode(&hash.finalize()[..8])
}

fn root() -> Result<PathBuf, Error> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = || variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let root = variable("SPLITCHECK_CACHE").or_else(|| Some(shared()?.join("splitcheck")));
    let root = root.ok_or_else(|| Error::Setup("there is no home folder; set SPLITCHECK_CACHE to a folder".into()))?;
    std::path::absolute(&root).map_err(Error::at(&root))
}
