//! The user's JDK: compiling an embedded adapter with it, and running that.

use super::{classpath, flags};
use crate::sources::{JVM_LIBRARY, Sources};
use crate::{Engine, Settings, cache, gcs, process};
use splitcheck::Error;
use splitcheck_oracles::text::printable;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const REMEDY: &str = "install a JDK, and put it on PATH or set JAVA_HOME";

/// The class path of an adapter: its jar, and then `jars`.
pub(super) fn with_adapter(engine: &Engine, jars: Vec<PathBuf>, settings: &Settings) -> Result<Vec<PathBuf>, Error> {
    let mut sources = Sources::embedded(&JVM_LIBRARY);
    sources.0.extend(engine.sources.0.clone());
    sources.0.extend(engine.manifest.jvm.storage.then(|| ("Gcs.java".into(), gcs::SOURCE.into())));
    sources.0.retain(|name, _| name.ends_with(".java"));
    Ok([vec![compile(&sources, &jars, settings)?], jars].concat())
}

/// Compiles `sources` against `jars`, once for each JDK, and returns the jar.
fn compile(sources: &Sources, jars: &[PathBuf], settings: &Settings) -> Result<PathBuf, Error> {
    let javac = tool("javac")?;
    let digest = cache::digest([sources.digest(), classpath::identity(jars), jdk_identity(settings)?]);
    let folder = cache::entry(&format!("adapter-{digest}"), |folder| {
        let classes = folder.join("classes");
        fs::create_dir(&classes).map_err(Error::at(folder))?;
        let mut compiler = process::command(&javac, settings);
        compiler.args([
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            "-proc:none",
            "-nowarn",
            "-encoding",
            "UTF-8",
        ]);
        set_classpath(compiler.arg("-d").arg(&classes), jars)?;
        sources.write(folder)?;
        compiler.args(sources.0.keys().map(|name| folder.join(name)));
        process::run(&mut compiler, REMEDY)?.map_err(|output| uncompilable(&output))?;
        // Class-data sharing works on jars only.
        let mut archiver = process::command(tool("jar")?, settings);
        archiver.arg("cf").arg(folder.join("adapter.jar")).arg("-C").arg(&classes).arg(".");
        process::run(&mut archiver, REMEDY)?.map(drop).map_err(|output| uncompilable(&output))
    })?;
    Ok(folder.join("adapter.jar"))
}

/// The builds of `javac` and `java`. Each is asked, since a version manager's shim stays the same
/// file whichever JDK it runs. The JVM answers this flag before it starts, in a few milliseconds.
fn jdk_identity(settings: &Settings) -> Result<String, Error> {
    let build = |name, flag| {
        let said = process::run(process::command(tool(name)?, settings).arg(flag), REMEDY)?;
        Ok(said.unwrap_or_else(|complaint| complaint))
    };
    [build("javac", "-J-Xinternalversion"), build("java", "-Xinternalversion")].into_iter().collect()
}

fn uncompilable(output: &str) -> Error {
    if output.contains("class file has wrong version") {
        return Error::Setup("the jars are built for a later Java than yours; set JAVA_HOME to a newer JDK".into());
    }
    let cause = output.lines().find_map(|line| Some(line.split_once("error: ")?.1)).unwrap_or(output.trim());
    let cause = printable(cause);
    Error::Setup(format!("the adapter does not compile ({cause}); check that the class path has the engine's jars"))
}

/// `java` with `classpath` and the flags that every adapter needs. Add more flags, then the class.
pub(super) fn java(classpath: &[PathBuf], settings: &Settings) -> Result<Command, Error> {
    let mut java = process::command(tool("java")?, settings);
    set_classpath(&mut java, classpath)?;
    if let Some(given) = &settings.jvm_flags {
        flags::replace(&mut java, given);
    }
    java.args([
        "-XX:+IgnoreUnrecognizedVMOptions",
        // The protocol moves standard output out of the libraries' way.
        "--add-opens=java.base/java.io=ALL-UNNAMED",
        // A hot exception would otherwise lose its message and its cause.
        "-XX:-OmitStackTraceInFastThrow",
        // A killed JVM would leave its counters in the temporary folder.
        "-XX:-UsePerfData",
        // Runs are short, and the other cores have children of their own.
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
    ]);
    gcs::prepare(&mut java, settings)?;
    Ok(java)
}

fn set_classpath(command: &mut Command, classpath: &[PathBuf]) -> Result<(), Error> {
    let joined = std::env::join_paths(classpath).map_err(|cause| {
        Error::Setup(format!("a folder's name cannot go on a class path ({cause}); move it, or set SPLITCHECK_CACHE"))
    })?;
    // Java encodes file names as the locale says, so in the C locale, which most containers have,
    // it cannot open one that is not ASCII.
    if !*LOCALE_IS_UTF_8 {
        command.env("LC_ALL", "C.UTF-8");
    }
    command.env("CLASSPATH", joined);
    Ok(())
}

/// The variables alone cannot tell, since they may name a locale that is not installed.
static LOCALE_IS_UTF_8: LazyLock<bool> = LazyLock::new(
    || matches!(process::run(Command::new("locale").arg("charmap"), ""), Ok(Ok(charmap)) if charmap.trim() == "UTF-8"),
);

/// A program of the JDK in `JAVA_HOME`, or else on `PATH`.
fn tool(name: &str) -> Result<PathBuf, Error> {
    let folders: Vec<_> = match std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        Some(home) => vec![Path::new(&home).join("bin")],
        None => std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect(),
    };
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let found = folders.iter().map(|folder| folder.join(&file)).find(|path| path.is_file());
    found.ok_or_else(|| Error::Setup(format!("cannot find `{name}`; {REMEDY}")))
}
