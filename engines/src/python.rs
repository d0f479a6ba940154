//! Installs a Python engine, with its `--packages`, into a virtual environment in the cache.

use crate::protocol::Launcher;
use crate::sources::{PYTHON_LIBRARY, Sources};
use crate::{Engine, Settings, cache, packages, process};
use splitcheck::Error;
use splitcheck_oracles::text::printable;
use std::path::PathBuf;
use std::process::Command;

const PYTHON: &str = "python3";
const NO_PYTHON: &str = "install Python 3, and put it on PATH";

pub(crate) fn install(engine: &'static Engine, version: Option<&str>, settings: &Settings) -> Result<Launcher, Error> {
    let users = packages::requirements(settings)?;
    let installed = if version.is_none() { installed_version(engine, settings)? } else { None };
    // The user's own environment is never changed, so packages go beside a copy of its engine.
    let is_users_own = installed.is_some() && users.is_empty();
    let version = version.or(installed.as_deref()).or(engine.default_version()).unwrap_or_default();
    let requirements = if is_users_own { Vec::new() } else { [engine.release(version)?.packages, users].concat() };
    let python = move |name: &str, more: &[String]| match is_users_own {
        true => Ok(PYTHON.into()),
        false => environment(name, &[&requirements, more].concat()),
    };
    let name = format!("{}-{version}", engine.name);
    python(&name, &[])?;
    let library = Sources::embedded(&PYTHON_LIBRARY);
    let folder = cache::entry(&format!("adapter-{}{}", engine.sources.digest(), library.digest()), |folder| {
        engine.sources.write(folder).and_then(|()| library.write(&folder.join("splitcheck")))
    })?;
    let settings = settings.clone();
    Ok(Launcher::of_engine(!is_users_own, move |more| {
        let mut command = process::command(python(&name, more)?, &settings);
        engine.set_environment(command.arg(folder.join(&engine.manifest.entry_point)));
        Ok(command)
    }))
}

fn installed_version(engine: &Engine, settings: &Settings) -> Result<Option<String>, Error> {
    let Some(distribution) = &engine.manifest.distribution else { return Ok(None) };
    let probe = "import importlib.metadata as installed, sys; print(installed.version(sys.argv[1]))";
    let said = process::run(process::command(PYTHON, settings).args(["-c", probe, distribution]), NO_PYTHON)?;
    Ok(said.ok().map(|version| version.trim().into()))
}

/// The Python of a virtual environment that holds `requirements`.
fn environment(name: &str, requirements: &[String]) -> Result<PathBuf, Error> {
    let python = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
    let folder = cache::entry(&format!("{name}-{}", cache::digest(requirements)), |folder| {
        log::info!("installing {name} with pip, for this and later runs");
        let step = |command: &mut Command, trouble: &str| {
            process::run(command, NO_PYTHON)?.map(drop).map_err(|output| {
                let cause = output.lines().rfind(|line| line.starts_with("ERROR")).unwrap_or(output.trim());
                Error::Setup(format!("{trouble} ({})", printable(cause)))
            })
        };
        step(Command::new(PYTHON).args(["-I", "-m", "venv"]).arg(folder), "Python cannot make a virtual environment")?;
        let mut pip = Command::new(folder.join(python));
        // Elsewhere pip could take a requirement for the name of a file.
        pip.current_dir(folder).args(["-I", "-m", "pip", "install", "--quiet", "--no-input", "--"]).args(requirements);
        step(&mut pip, &format!("pip cannot get {name}; check the version, any --packages and the network"))
    })?;
    Ok(folder.join(python))
}
