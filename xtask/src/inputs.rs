//! Keeps a command's outputs off its inputs. Each command lists what it reads, and asks here about
//! each path that it will write, before it does any work.
//!
//! Files and folders are compared by device and inode, so the spelling of a path does not matter.

use crate::config::Config;
use crate::flags::Flags;
use anyhow::{Result, bail};
use file_id::{FileId, get_file_id};
use splitcheck::driver::is_passed_over;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;

/// How the names of accepted and pending snapshots end.
const SNAPSHOT_ENDINGS: [&str; 2] = [".snap", ".snap.new"];

#[derive(Default)]
pub struct Inputs {
    /// Each file that is read, with the path that the user knows it by.
    files: HashMap<FileId, PathBuf>,
    /// Each folder whose files are read, with the `--file` that leads to it.
    folders: HashMap<FileId, PathBuf>,
}

impl Inputs {
    /// The configuration file and all that it names, for the subjects that will not run too.
    pub fn of(config: &Config) -> Self {
        let folder = config.folder.clone().unwrap_or_default();
        let inputs = Self::default().and_files(&config.path);
        config.subjects.values().fold(inputs, |inputs, flags| inputs.and_flags(flags, &flags.subject, &folder))
    }

    /// Adds each `--file`, and the files that the class path and the subjects' commands name. Those
    /// are found from `folder`, where the subjects run.
    pub fn and_flags<'a>(
        mut self,
        flags: &Flags,
        subjects: impl IntoIterator<Item = &'a String>,
        folder: &Path,
    ) -> Self {
        flags.file.iter().for_each(|path| self.add_tree(path));
        let words = subjects.into_iter().filter_map(|spec| shlex::split(spec.split_once(':')?.1)).flatten();
        let named = words.map(PathBuf::from).chain(flags.classpath.iter().flat_map(std::env::split_paths));
        self.and_files(named.map(|path| folder.join(path)))
    }

    /// A path that leads to no file has nothing to lose, and whoever opens it will say so.
    pub fn and_files(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let identified = |path: &Path| Some((get_file_id(path).ok()?, path.to_owned()));
        self.files.extend(paths.into_iter().filter_map(|path| identified(path.as_ref())));
        self
    }

    /// Walks as a run does, so that a file or folder that is only linked from `root` is known too.
    fn add_tree(&mut self, root: &Path) {
        let walk = WalkDir::new(root).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry.file_name())).flatten() {
            match get_file_id(entry.path()) {
                Ok(id) if entry.file_type().is_dir() => _ = self.folders.insert(id, root.into()),
                Ok(id) => _ = self.files.insert(id, entry.into_path()),
                Err(_) => {}
            }
        }
    }

    /// Fails if `path` is an input, or lies in a `--file` folder and either would be read from there
    /// or would replace a file. `may_replace` picks out what splitcheck itself wrote there before.
    pub fn check_output(&self, path: &Path, may_replace: impl Fn(&Path) -> bool) -> Result<()> {
        let (place, name) = (destination(path), path.display());
        self.check_replacement(path, |_| false)?;
        match self.folder_of(&place) {
            Some((folder, Seen::Read)) => bail!(
                "will not write {name}: the next run would read it as an input, since it is in the --file folder {}; \
                 choose a path outside that folder, or a name that starts with _ or .",
                folder.display()
            ),
            Some((folder, Seen::PassedOver)) if place.symlink_metadata().is_ok() && !may_replace(&place) => bail!(
                "will not write {name}: it would replace a file in the --file folder {}; choose another path",
                folder.display()
            ),
            _ => Ok(()),
        }
    }

    /// Fails if `path` is an input, unless `is_unchanged` finds that it holds what would be written.
    pub fn check_replacement(&self, path: &Path, is_unchanged: impl Fn(&Path) -> bool) -> Result<()> {
        let place = destination(path);
        match get_file_id(&place).ok().and_then(|id| self.files.get(&id)) {
            Some(input) if !is_unchanged(&place) => {
                bail!("will not write {}: it is the input {}; choose another path", path.display(), input.display())
            }
            _ => Ok(()),
        }
    }

    /// For a folder of outputs whose names are not known yet, apart from how they end.
    pub fn check_output_folder(&self, folder: &Path, endings: &[&str]) -> Result<()> {
        let present = destination(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let replaceable = present.filter(|name| endings.iter().any(|ending| name.to_string_lossy().ends_with(ending)));
        let new = endings.iter().map(|ending| format!("*{ending}").into());
        new.chain(replaceable).try_for_each(|name| self.check_output(&folder.join(name), |_| true))
    }

    pub fn check_snapshots(&self, folder: &Path) -> Result<()> {
        self.check_output_folder(folder, &SNAPSHOT_ENDINGS)
    }

    /// The `--file` folder that holds `place`, and what a run does with a file there.
    fn folder_of(&self, place: &Path) -> Option<(&Path, Seen)> {
        place.ancestors().skip(1).find_map(|ancestor| {
            let folder = self.folders.get(&get_file_id(ancestor).ok()?)?;
            let is_hidden = place.strip_prefix(ancestor).ok()?.iter().any(is_passed_over);
            Some((folder.as_path(), if is_hidden { Seen::PassedOver } else { Seen::Read }))
        })
    }
}

enum Seen {
    Read,
    PassedOver,
}

/// Where a file written to `path` ends up, with the links among its folders followed. Folders that
/// are missing are made on the way, so `missing/../data.json` does lead to `data.json`.
fn destination(path: &Path) -> PathBuf {
    let mut place = std::env::current_dir().unwrap_or_default();
    for part in path.components() {
        place = place.canonicalize().unwrap_or(place);
        match part {
            Component::ParentDir => _ = place.pop(),
            part => place.push(part),
        }
    }
    place
}
