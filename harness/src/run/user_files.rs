//! A user's files: those that `--file` names, and those beside each that its reader may look for, such as an index.

use crate::budgets::{MAX_INDEX_BYTES, MAX_NEIGHBOUR_BYTES, MAX_SIDE_FILES, SMALL_FOLDER_ENTRIES};
use crate::error::Error;
use splitcheck_corpora::{Content, File};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where snapshots are kept unless the user says otherwise.
pub const SNAPSHOT_FOLDER: &str = "splitcheck-snapshots";

/// How the names of index files end, in LZO, BAM, CRAM, tabix and BGZF.
const INDEX_SUFFIXES: [&str; 10] =
    ["index", "idx", "bai", "bgzfi", "crai", "csi", "gzi", "sbi", "splitting-bai", "tbi"];

/// The files that `paths` name, and the data files inside the folders that they name, each with its neighbours.
pub(crate) fn files_in(paths: &[PathBuf]) -> Result<Vec<(PathBuf, Arc<Neighbours>)>, Error> {
    let (mut files, mut listed) = (Vec::new(), HashMap::new());
    for path in paths {
        for file in files_at(path)? {
            let neighbours = listed.entry(file.with_file_name("")).or_insert_with(|| Arc::new(Neighbours::of(&file)));
            if file == *path || !neighbours.is_index(&file) {
                files.push((file, Arc::clone(neighbours)));
            }
        }
    }
    Ok(files)
}

/// Whether a name inside a `--file` folder is left unread. Engines hide those that start with `_` or
/// `.`, and `--file .` must not take in the snapshots of its own last run.
pub fn is_passed_over(name: &std::ffi::OsStr) -> bool {
    matches!(name.as_encoded_bytes(), [b'_' | b'.', ..]) || name == SNAPSHOT_FOLDER
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !std::fs::metadata(path).map_err(Error::at(path))?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let hidden = |entry: &walkdir::DirEntry| entry.depth() > 0 && is_passed_over(entry.file_name());
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !hidden(entry))
    {
        let entry = entry.map_err(|cause| Error::at(path)(cause.into()))?;
        files.extend(entry.file_type().is_file().then(|| entry.into_path()));
    }
    if files.is_empty() {
        return Err(Error::at(path)(std::io::Error::other(
            "the folder holds no files, apart from any whose names start with _ or .",
        )));
    }
    Ok(files)
}

/// What one folder holds. It is listed once, however many of its files are checked.
pub(crate) struct Neighbours {
    folder: PathBuf,
    /// Sorted. Names that start with a dot are left out: a stale checksum would fail a sound reader.
    names: Vec<String>,
}

impl Neighbours {
    /// A folder that cannot be listed has nothing to show.
    pub fn of(file: &Path) -> Self {
        let folder = std::path::absolute(file).unwrap_or_default().parent().map(PathBuf::from).unwrap_or_default();
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        Self { folder, names }
    }

    /// Whether `file` is the index of another file here, and so no data itself.
    pub fn is_index(&self, file: &Path) -> bool {
        let name = name_of(file);
        match name.rsplit_once('.') {
            // A MapFile is a folder with these two.
            None => name == "index" && self.has("data"),
            Some((stem, suffix)) if INDEX_SUFFIXES.contains(&suffix) => {
                self.has(stem) || self.starting_with(&format!("{stem}.")).any(|other| other != name)
            }
            Some(_) => false,
        }
    }

    /// What is staged beside `file`: files that are named after it, those under a name that starts
    /// with `_`, and in a small folder all the rest.
    pub fn beside(&self, file: &Path) -> Vec<File> {
        let name = name_of(file);
        let stem = format!("{}.", name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        let is_near = |other: &&String| other.starts_with(&stem) || other.starts_with('_');
        let rest = self.names.iter().filter(|_| self.names.len() <= SMALL_FOLDER_ENTRIES).filter(|each| !is_near(each));
        let near = self.starting_with(&stem).filter(|other| !other.starts_with('_')).chain(self.starting_with("_"));
        let others = near.chain(rest.map(String::as_str)).filter(|other| *other != name);
        others.flat_map(|other| self.files_under(other)).take(MAX_SIDE_FILES).collect()
    }

    /// The file of this name, or those in the folder of this name if it starts with `_`.
    fn files_under(&self, name: &str) -> impl Iterator<Item = File> {
        let (path, depth) = (self.folder.join(name), if name.starts_with('_') { usize::MAX } else { 0 });
        let most = if self.is_index(&path) { MAX_INDEX_BYTES } else { MAX_NEIGHBOUR_BYTES };
        let entries = walkdir::WalkDir::new(path).max_depth(depth).sort_by_file_name().into_iter().flatten();
        entries.filter_map(move |entry| {
            let length = entry.path().metadata().ok().filter(|each| each.is_file() && each.len() <= most)?.len();
            let name = entry.path().strip_prefix(&self.folder).ok()?.to_str()?.into();
            Some(File { name, content: Content::Disk { path: entry.into_path(), length } })
        })
    }

    fn has(&self, name: &str) -> bool {
        self.starting_with(name).next() == Some(name)
    }

    fn starting_with(&self, prefix: &str) -> impl Iterator<Item = &str> {
        let from = &self.names[self.names.partition_point(|name| name.as_str() < prefix)..];
        from.iter().map(String::as_str).take_while(move |name| name.starts_with(prefix))
    }
}

fn name_of(file: &Path) -> &str {
    file.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_of(names: impl IntoIterator<Item = impl AsRef<Path>>) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for path in names.into_iter().map(|name| folder.path().join(name)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "x").unwrap();
        }
        folder
    }

    fn beside(file: &Path) -> Vec<String> {
        Neighbours::of(file).beside(file).into_iter().map(|file| file.name).collect()
    }

    #[test]
    fn a_small_folder_shows_all_but_dot_files_and_ordinary_folders() {
        let folder = folder_of(["a.log", "a.log.index", "_log/0.json", "b.avsc", ".a.log.crc", "old/a.log"]);
        assert_eq!(beside(&folder.path().join("a.log")), ["a.log.index", "_log/0.json", "b.avsc"]);
    }

    #[test]
    fn a_large_folder_shows_only_what_belongs_to_the_file() {
        let parts = (0..2 * SMALL_FOLDER_ENTRIES).map(|part| format!("part-{part}.bam"));
        let folder = folder_of(parts.chain(["part-1.bai".into(), "_schema".into()]));
        assert_eq!(beside(&folder.path().join("part-1.bam")), ["part-1.bai", "_schema"]);
    }

    #[test]
    fn an_index_is_one_only_beside_its_data() {
        let names = ["a.lzo", "a.lzo.index", "b.bam", "b.bai", "data", "index", "labels.idx", "a.lzo.1"];
        let folder = folder_of(names);
        let is_index = |name: &&str| Neighbours::of(&folder.path().join(name)).is_index(name.as_ref());
        assert_eq!(Vec::from_iter(names.into_iter().filter(is_index)), ["a.lzo.index", "b.bai", "index"]);
    }
}
