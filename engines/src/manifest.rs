//! An engine is a folder: `engine.toml` and its adapter's source. `docs/architecture.md` describes each key.

use crate::sources::{ADAPTERS, Sources, name_of};
use serde::Deserialize;
use splitcheck::Error;
use splitcheck_oracles::text::printable;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

const MANIFEST: &str = "engine.toml";
/// Names a folder of further engines, which come before ours of the same name.
const USERS_ENGINES: &str = "SPLITCHECK_ENGINES";

pub struct Engine {
    /// Its folder's name, which is the subject's.
    pub name: String,
    pub(crate) manifest: Manifest,
    pub(crate) sources: Sources,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Manifest {
    about: String,
    pub runtime: Runtime,
    /// The adapter's main class, or its script.
    pub entry_point: String,
    /// For a bare name on a machine that lacks the engine.
    default_version: Option<String>,
    /// Newest first.
    releases: Vec<Release>,
    /// Variables for the adapter. An empty value unsets one.
    #[serde(default)]
    environment: BTreeMap<String, String>,
    /// The seconds for which the adapter may stay silent, if its readers' pace would allow too few.
    pub timeout: Option<u64>,
    /// The Python distribution by which a bare name finds the engine in the user's environment.
    pub distribution: Option<String>,
    #[serde(default)]
    pub jvm: Jvm,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Runtime {
    Jvm,
    Python,
}

/// What to install for the versions from `since` on. `{version}` is filled in.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Release {
    #[serde(default)]
    since: String,
    pub packages: Vec<String>,
    /// The POM whose versions hold for all that the packages need.
    pub versions_from: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Jvm {
    pub flags: Vec<String>,
    /// The variable that names the user's installation, and where the jars lie under that.
    pub home: Option<(String, String)>,
    /// A command that prints the class path of the user's installation.
    pub classpath_command: Vec<String>,
    /// Maven groups that `--packages` may not bring in another version.
    pub own_groups: Vec<String>,
    /// The `-D` that puts the user's jars ahead of the engine's dependencies, and how the names of its own jars start.
    pub user_first: Option<(String, String)>,
    /// Whether `--input-format` and `--output-format` are the adapter's arguments.
    takes_classes: bool,
    /// Whether the adapter opens its files through `Gcs.java`, for `--storage`.
    pub storage: bool,
}

impl Engine {
    /// Sorted by name.
    pub fn all() -> Result<&'static [Self], Error> {
        static ALL: LazyLock<Result<Vec<Engine>, String>> = LazyLock::new(Engine::load_all);
        ALL.as_deref().map_err(|cause| Error::Setup(printable(cause)))
    }

    /// The engine that `NAME` or `NAME:VERSION` names, if it is one.
    pub fn of(spec: &str) -> Result<Option<&'static Self>, Error> {
        Ok(Self::all()?.iter().find(|engine| spec.split(':').next() == Some(&engine.name)))
    }

    fn load_all() -> Result<Vec<Self>, String> {
        let mut folders: BTreeMap<_, _> =
            ADAPTERS.dirs().map(|dir| (name_of(dir.path()), Sources::embedded(dir))).collect();
        if let Some(root) = std::env::var_os(USERS_ENGINES).filter(|root| !root.is_empty()) {
            let blame = |cause| format!("{USERS_ENGINES} names {}: {cause}", root.display());
            for entry in Path::new(&root).read_dir().map_err(blame)? {
                let folder = entry.map_err(blame)?.path();
                if folder.join(MANIFEST).exists() {
                    folders.insert(name_of(&folder), Sources::on_disk(&folder).map_err(blame)?);
                }
            }
        }
        let load = |(name, sources): (String, Sources)| {
            let manifest = toml::from_str(sources.0.get(MANIFEST).map_or("", String::as_str));
            Ok(Self {
                manifest: manifest.map_err(|cause| format!("{name}/{MANIFEST}: {}", cause.message()))?,
                name,
                sources,
            })
        };
        folders.into_iter().map(load).collect()
    }

    /// What it checks, in a few words.
    pub fn about(&self) -> &str {
        &self.manifest.about
    }

    /// Whether it can run a user's class.
    pub fn takes_classes(&self) -> bool {
        self.manifest.jvm.takes_classes
    }

    pub(crate) fn default_version(&self) -> Option<&str> {
        self.manifest.default_version.as_deref()
    }

    /// What to install for `version`.
    pub(crate) fn release(&self, version: &str) -> Result<Release, Error> {
        let numbers = |text: &str| Vec::from_iter(text.split(['.', '-']).map_while(|part| part.parse::<u32>().ok()));
        let is_plain = version.starts_with(|c: char| c.is_ascii_digit())
            && version.chars().all(|c| c.is_ascii_alphanumeric() || ".-_+".contains(c));
        let releases = &self.manifest.releases;
        let Some(release) = releases.iter().find(|release| is_plain && numbers(version) >= numbers(&release.since))
        else {
            let (name, oldest) = (&self.name, releases.last().map_or("", |release| &release.since));
            let example = self.default_version().map_or(String::new(), |version| format!(", as in {name}:{version}"));
            let least = if oldest.is_empty() { String::new() } else { format!(" from {oldest} on") };
            return Err(Error::Setup(format!(
                "\"{}\" is no version of {name} that can be checked; give its number{least}{example}",
                printable(version)
            )));
        };
        let fill = |package: &String| package.replace("{version}", version);
        let (packages, versions_from) =
            (release.packages.iter().map(fill).collect(), release.versions_from.as_ref().map(fill));
        Ok(Release { since: release.since.clone(), packages, versions_from })
    }

    pub(crate) fn set_environment(&self, command: &mut Command) {
        for (name, value) in &self.manifest.environment {
            if value.is_empty() {
                command.env_remove(name)
            } else {
                command.env(name, value)
            };
        }
    }
}
