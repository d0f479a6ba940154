//! Subjects in other processes: commands, adapters, and the engines of `adapters/`, which are installed
//! as their manifests say. No code here names an engine. `docs/adapters.md` describes the protocol.

mod cache;
mod emit;
mod exec;
mod gcs;
mod jvm;
mod manifest;
mod packages;
mod process;
mod protocol;
mod python;
mod settings;
mod sources;
#[cfg(all(test, unix))]
mod tests;
mod timeouts;

pub use emit::{Templates, resources_beside};
pub use manifest::Engine;
pub use process::run as run_tool;
pub use settings::Settings;

use manifest::Runtime;
use protocol::Launcher;
use splitcheck::{Error, Subject, driver};
use std::time::Duration;

/// A subject's readers, and the means to write their witnesses as tests.
pub struct Opened {
    pub readers: Vec<Subject>,
    pub templates: Templates,
}

/// Opens the subject that `spec` names, whether it is built in or not.
pub fn open(spec: &str, settings: &Settings) -> Result<Opened, Error> {
    let (kind, argument) = spec.split_once(':').map_or((spec, None), |(kind, argument)| (kind, Some(argument)));
    let engine = Engine::of(spec)?;
    check_flags(spec, engine, settings)?;
    let alone = |reader| Opened { readers: vec![reader], templates: Templates::default() };
    match (engine, kind, argument) {
        (Some(engine), _, version) => open_engine(spec, engine, version, settings),
        (None, "adapter", Some(command)) => protocol::open(spec, settings, Launcher::of_command(command, settings)?),
        (None, "exec", Some(command)) => exec::open(spec, command, settings).map(alone),
        (None, "known-bug", Some(id)) => driver::built_in(spec)
            .map(alone)
            .ok_or_else(|| Error::Setup(format!("there is no known bug {id:?}; `splitcheck list` shows them all"))),
        _ => driver::built_in(spec).map(alone).ok_or(Error::Setup(format!(
            "there is no subject {spec:?}; give reference, known-bug:ID, exec:COMMAND, adapter:COMMAND, a name from \
             splitcheck.toml, or an engine with an optional :VERSION ({})",
            names(|_| true)?
        ))),
    }
}

fn open_engine(
    spec: &str,
    engine: &'static Engine,
    version: Option<&str>,
    settings: &Settings,
) -> Result<Opened, Error> {
    let launcher = match engine.manifest.runtime {
        Runtime::Jvm => jvm::install(engine, version, settings)?,
        Runtime::Python => python::install(engine, version, settings)?,
    };
    let timeout = settings.storage.as_ref().map(|_| gcs::TIMEOUT).or(engine.manifest.timeout.map(Duration::from_secs));
    let mut opened =
        protocol::open(spec, &Settings { timeout: settings.timeout.or(timeout), ..settings.clone() }, launcher)?;
    opened.templates.engine = Some(engine);
    Ok(opened)
}

/// Refuses a flag that the subject would ignore.
fn check_flags(spec: &str, engine: Option<&Engine>, settings: &Settings) -> Result<(), Error> {
    let check = |flag: &str, is_given: bool, takes: fn(&Engine) -> bool| match is_given && !engine.is_some_and(takes) {
        true => Err(Error::Setup(format!("{flag} is for {}, not {spec:?}", names(takes)?))),
        false => Ok(()),
    };
    check("--input-format", settings.input_format.is_some(), Engine::takes_classes)?;
    check("--packages", !settings.packages.is_empty(), |_| true)?;
    check("--storage", settings.storage.is_some(), |engine| engine.manifest.jvm.storage)?;
    if settings.output_format.is_some() && settings.input_format.is_none() {
        return Err(Error::Setup("--output-format needs --input-format, the class that reads what it writes".into()));
    }
    gcs::Storage::of(settings).map(drop)
}

fn names(pick: fn(&Engine) -> bool) -> Result<String, Error> {
    Ok(Vec::from_iter(Engine::all()?.iter().filter(|engine| pick(engine)).map(|engine| &engine.name[..])).join(", "))
}
