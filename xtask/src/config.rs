//! `splitcheck.toml`: named subjects with their flags, so that CI runs a bare `splitcheck check`.

use crate::flags::Flags;
use crate::values;
use anyhow::{Context, Result, bail};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use splitcheck::Declaration;
use splitcheck::driver::{Amendment, SNAPSHOT_FOLDER};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;
use toml::Value;

pub const DEFAULT_PATH: &str = "splitcheck.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    snapshots: Option<PathBuf>,
    #[serde(deserialize_with = "texts")]
    pub report: Vec<PathBuf>,
    pub keep_data: bool,
    pub subjects: BTreeMap<String, Flags>,
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// The file's folder, which its relative paths start from, unless that is the current one.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
}

impl Config {
    pub fn load(given: Option<&Path>) -> Result<Self> {
        let path = given.unwrap_or(Path::new(DEFAULT_PATH));
        if given.is_none() && !path.exists() {
            return Ok(Self::default());
        }
        Self::read(path).with_context(|| path.display().to_string())
    }

    /// For a command that takes no settings from the file, and only keeps its outputs off what the file
    /// names. A mistake in the file must not stop such a command.
    pub fn nearby() -> Self {
        Self::load(None).unwrap_or_else(|_| Self { path: Some(DEFAULT_PATH.into()), ..Self::default() })
    }

    fn read(path: &Path) -> Result<Self> {
        let mut config: Self = toml::from_str(&std::fs::read_to_string(path)?)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for (name, flags) in &config.subjects {
            if (flags.seed.is_some() && flags.seeds.is_some())
                || (flags.sweep.is_some() && !flags.split_size.is_empty())
            {
                bail!("subjects.{name} may set only one of seed and seeds, and only one of sweep and split-size");
            }
        }
        config.snapshots.get_or_insert(SNAPSHOT_FOLDER.into());
        let files = config.subjects.values_mut().flat_map(|flags| &mut flags.file);
        files.chain(&mut config.report).chain(&mut config.snapshots).for_each(|path| *path = folder.join(&path));
        Ok(Self { path: Some(path.into()), folder: (folder != Path::new("")).then(|| folder.into()), ..config })
    }

    /// What a name stands for. Any other name stands for itself.
    pub fn spec<'a>(&'a self, name: &'a str) -> &'a str {
        self.subjects.get(name).and_then(|flags| flags.subject.as_deref()).unwrap_or(name)
    }

    pub fn snapshots(&self, given: Option<&Path>) -> PathBuf {
        given.or(self.snapshots.as_deref()).unwrap_or(Path::new(SNAPSHOT_FOLDER)).into()
    }
}

/// A value as it would be typed on the command line, so that `5` and `"5"` mean the same.
fn text<E: Error>(value: Value) -> Result<String, E> {
    match value {
        Value::String(text) => Ok(text),
        Value::Array(_) | Value::Table(_) => {
            Err(E::custom(format!("expected one value, not this {}", value.type_str())))
        }
        other => Ok(other.to_string()),
    }
}

/// A flag that repeats is a list, or one value.
pub fn texts<'de, D: Deserializer<'de>, T: From<String>>(source: D) -> Result<Vec<T>, D::Error> {
    let values = match Value::deserialize(source)? {
        Value::Array(values) => values,
        one => vec![one],
    };
    values.into_iter().map(|value| text(value).map(T::from)).collect()
}

pub fn sizes<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<u64>, D::Error> {
    texts::<D, String>(source)?.iter().map(|text| values::size(text).map_err(D::Error::custom)).collect()
}

pub fn seeds<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Range<u64>>, D::Error> {
    values::seeds(&text(Value::deserialize(source)?)?).map(Some).map_err(D::Error::custom)
}

pub fn duration<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Duration>, D::Error> {
    values::duration(&text(Value::deserialize(source)?)?).map(Some).map_err(D::Error::custom)
}

pub fn declarations<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<(String, serde_json::Value)>, D::Error> {
    let keys = Amendment::deserialize(source)?.into_iter().map(|(key, value)| values::with_sizes(key, value));
    let keys: Amendment = keys.collect();
    // Checked here too, where an error can name its line.
    Declaration::default().amended(&keys).map_err(D::Error::custom)?;
    Ok(keys.into_iter().collect())
}

/// A table of keys. TOML reads an unquoted `a.b = 1` as nested tables, which are joined up again.
pub fn defines<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<(String, String)>, D::Error> {
    let mut open: Vec<_> = toml::Table::deserialize(source)?.into_iter().collect();
    let mut defines = Vec::new();
    while let Some((key, value)) = open.pop() {
        match value {
            Value::Table(inner) => open.extend(inner.into_iter().map(|(part, value)| (format!("{key}.{part}"), value))),
            value => defines.push((key, text(value)?)),
        }
    }
    Ok(defines)
}
