//! Finds or installs a JVM engine's jars, and makes the command that runs its adapter on them.

mod class_archive;
mod classpath;
pub(crate) mod flags;
mod jdk;
pub(crate) mod maven;
mod maven_project;

use crate::protocol::Launcher;
use crate::{Engine, Settings, process};
use splitcheck::Error;
use splitcheck_corpora::options;
use splitcheck_oracles::text::printable;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone)]
struct Installation {
    engine: &'static Engine,
    /// The adapter, then the engine, then its dependencies and the user's classes in a job's order.
    classpath: Vec<PathBuf>,
    /// The flags for its class archive.
    flags: Vec<OsString>,
    settings: Settings,
}

pub(crate) fn install(engine: &'static Engine, version: Option<&str>, settings: &Settings) -> Result<Launcher, Error> {
    let jvm = &engine.manifest.jvm;
    let is_first = |(key, _): &&(String, String)| options::flag(&settings.defines, key);
    let user_first = jvm.user_first.as_ref();
    let is_user_first =
        user_first.as_ref().map_or(Ok(false), is_first).map_err(|cause| Error::Setup(cause.to_string()))?;
    let (given, packages) = (classpath::of_user(settings)?, maven::packages(&jvm.own_groups, settings)?);
    let on_machine = if version.is_none() { on_machine(engine, &given, settings)? } else { None };
    let installs = on_machine.is_none();
    let mut found = match on_machine {
        Some(classpath) => Installation { engine, classpath, flags: Vec::new(), settings: settings.clone() },
        None => Installation::of_release(engine, version.or(engine.default_version()).unwrap_or_default(), settings)?,
    };
    let users = [given, packages].concat();
    if let Some((_, own_prefix)) = user_first.filter(|_| is_user_first) {
        // The engine's own jars stay ahead, or another release among the user's would be the one checked.
        let adapter = found.classpath.remove(0);
        let (own, dependencies) =
            classpath::expanded(&found.classpath).into_iter().partition(|jar| is_named(jar, own_prefix));
        found.classpath = [vec![adapter], own, users, dependencies].concat();
        // The class archive holds for the stock order only.
        found.flags.clear();
    } else {
        found.classpath.extend(users);
    }
    // The user's entries are there twice if they hold the engine.
    let mut seen = HashSet::new();
    found.classpath.retain(|entry| seen.insert(entry.clone()));
    Ok(Launcher::of_engine(installs, move |more| found.command(&maven::resolve(more, &found.settings)?)))
}

/// The class path of the engine that the user has, with the adapter first. `None` if the default version is to be used.
fn on_machine(engine: &Engine, given: &[PathBuf], settings: &Settings) -> Result<Option<Vec<PathBuf>>, Error> {
    let (jvm, with_adapter) = (&engine.manifest.jvm, |jars| jdk::with_adapter(engine, jars, settings).map(Some));
    let home = jvm
        .home
        .iter()
        .find_map(|(variable, jars)| Some((std::env::var_os(variable).filter(|home| !home.is_empty())?, jars)));
    if let Some((home, jars)) = home {
        return with_adapter(vec![std::path::absolute(&home).map_err(Error::at(Path::new(&home)))?.join(jars)]);
    }
    let remedy = format!("name a version, as in {0}:VERSION, or put the jars of {0} on --classpath", engine.name);
    let by_command = || {
        let [program, arguments @ ..] = &jvm.classpath_command[..] else { return Err(Error::Setup(remedy.clone())) };
        let printed = process::run(Command::new(program).args(arguments), &remedy)?.map_err(|said| {
            Error::Setup(format!("`{}` failed ({}); {remedy}", jvm.classpath_command.join(" "), printable(said.trim())))
        })?;
        Ok(std::env::split_paths(printed.trim().lines().last().unwrap_or_default()).collect())
    };
    match given {
        [] if engine.default_version().is_some() => Ok(None),
        [] => with_adapter(by_command()?),
        // It may hold the engine, or only the user's own classes.
        _ => with_adapter(given.to_vec()).or_else(|error| with_adapter(by_command().map_err(|_| error)?)),
    }
}

impl Installation {
    fn of_release(engine: &'static Engine, version: &str, settings: &Settings) -> Result<Self, Error> {
        let release = engine.release(version)?;
        let wanted =
            maven::Wanted { artifacts: release.packages, versions_from: release.versions_from, without_groups: &[] };
        let classpath = jdk::with_adapter(engine, wanted.resolve(settings)?, settings)?;
        let stock = Self { engine, classpath, flags: Vec::new(), settings: settings.of_folder() };
        let rehearsal = stock.clone();
        let command = move |flag| Self { flags: vec![flag], ..rehearsal.clone() }.command(&[]);
        let flags = class_archive::flags(&engine.name, &stock.classpath[0], command)?;
        Ok(Self { flags, settings: settings.clone(), ..stock })
    }

    /// The adapter's command, with `first` ahead of the class path.
    fn command(&self, first: &[PathBuf]) -> Result<Command, Error> {
        let manifest = &self.engine.manifest;
        let mut java = jdk::java(&[first, &self.classpath].concat(), &self.settings)?;
        self.engine.set_environment(java.args(&manifest.jvm.flags));
        // Shared classes are valid only for a class path that starts as theirs did.
        java.args(if first.is_empty() { &self.flags[..] } else { &[] }).arg(&manifest.entry_point);
        java.args(self.settings.input_format.iter().chain(&self.settings.output_format));
        Ok(java)
    }
}

/// Goes by the jar's name, after the number that the cache puts before it.
fn is_named(jar: &Path, prefix: &str) -> bool {
    let name = jar.file_name().unwrap_or_default().to_string_lossy();
    name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').starts_with(prefix)
}
