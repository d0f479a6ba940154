//! What the entries of a class path stand for.

use crate::Settings;
use splitcheck::Error;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The entries of `--classpath`, as absolute paths.
pub(super) fn of_user(settings: &Settings) -> Result<Vec<PathBuf>, Error> {
    let entries = settings.classpath.iter().flat_map(|classpath| std::env::split_paths(classpath.trim()));
    let absolute = |entry: PathBuf| {
        let path = settings.folder.clone().unwrap_or_default().join(entry);
        std::path::absolute(&path).map_err(Error::at(&path))
    };
    entries.filter(|entry| !entry.as_os_str().is_empty()).map(absolute).collect()
}

/// The same class path, with the jars of each `folder/*` in its place.
pub(super) fn expanded(classpath: &[PathBuf]) -> Vec<PathBuf> {
    let expand = |entry: &PathBuf| {
        let Some(folder) = entry.parent().filter(|_| entry.ends_with("*")) else { return vec![entry.clone()] };
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
        let mut jars: Vec<_> =
            files.filter(|file| file.extension().is_some_and(|end| end == "jar" || end == "JAR")).collect();
        jars.sort();
        jars
    };
    classpath.iter().flat_map(expand).collect()
}

/// Changes when a class that an adapter may be compiled against is added, removed or replaced.
pub(super) fn identity(classpath: &[PathBuf]) -> String {
    let files = expanded(classpath).into_iter().flat_map(|entry| {
        // A folder can be as large as `.`, and only the engine's own packages matter in it.
        let root = if entry.is_dir() { entry.join("org/apache") } else { entry };
        WalkDir::new(root).sort_by_file_name().into_iter().flatten()
    });
    files.map(|file| file_identity(file.path())).collect()
}

fn file_identity(path: &Path) -> String {
    let metadata = fs::metadata(path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
    format!("{:?} {metadata:?}\n", fs::canonicalize(path).as_deref().unwrap_or(path))
}
