//! The text of the adapters and their libraries, which the binary carries.

use crate::cache;
use include_dir::{Dir, include_dir};
use splitcheck::Error;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

pub(crate) static ADAPTERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/adapters");
pub(crate) static JVM_LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/jvm");
pub(crate) static PYTHON_LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/python/splitcheck");

/// The files of one folder: the text of each, by its name.
#[derive(Clone, Default)]
pub(crate) struct Sources(pub BTreeMap<String, String>);

impl Sources {
    pub fn embedded(folder: &Dir) -> Self {
        let named = |file: &include_dir::File| Some((name_of(file.path()), file.contents_utf8()?.into()));
        Self(folder.files().filter(|file| is_source(file.path())).filter_map(named).collect())
    }

    pub fn on_disk(folder: &Path) -> std::io::Result<Self> {
        let paths = folder.read_dir()?.map(|entry| entry.map(|entry| entry.path())).collect::<Result<Vec<_>, _>>()?;
        let files = paths.iter().filter(|path| path.is_file() && is_source(path));
        files.map(|path| Ok((name_of(path), fs::read_to_string(path)?))).collect::<Result<_, _>>().map(Self)
    }

    pub fn digest(&self) -> String {
        cache::digest(self.0.iter().flat_map(|(name, text)| [name, text]))
    }

    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        fs::create_dir_all(folder)
            .and_then(|()| self.0.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text)))
            .map_err(Error::at(folder))
    }
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| ["toml", "py", "java", "jinja"].iter().any(|known| suffix == *known))
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
