//! The user's JDK: compiling an embedded adapter with it, and running that.

use super::{cache, process};
use crate::{Error, Settings};
use splitcheck_oracles::text::printable;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A Java file's name and text.
pub(super) type JavaSource = (&'static str, &'static str);

/// The adapter's end of the protocol, which every Java adapter is compiled with.
const PROTOCOL: JavaSource = ("Protocol.java", include_str!("../../adapters/java/Protocol.java"));
const FAULTS: JavaSource = ("Faults.java", include_str!("../../adapters/java/Faults.java"));
const REMEDY: &str = "install a JDK, and put it on PATH or set JAVA_HOME";

/// The class path of an adapter: its jar, and then `jars`.
pub(super) fn with_adapter(sources: &[JavaSource], jars: Vec<PathBuf>) -> Result<Vec<PathBuf>, Error> {
    Ok([vec![compile(sources, &jars)?], jars].concat())
}

/// Compiles `sources` against `classpath`, once, and returns the jar.
fn compile(sources: &[JavaSource], classpath: &[PathBuf]) -> Result<PathBuf, Error> {
    let sources = [sources, &[PROTOCOL, FAULTS, super::gcs::SOURCE]].concat();
    let texts = sources.iter().map(|(_, text)| text.to_string());
    let javac = tool("javac")?;
    let digest = cache::digest(texts.chain(classpath.iter().chain([&javac]).map(|path| identity(path))));
    let folder = cache::entry(&format!("adapter-{digest}"), |folder| {
        let classes = folder.join("classes");
        fs::create_dir(&classes).map_err(Error::at(folder))?;
        let mut compiler = Command::new(&javac);
        compiler.args([
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            "-proc:none",
            "-nowarn",
            "-encoding",
            "UTF-8",
        ]);
        set_classpath(compiler.arg("-d").arg(&classes), classpath)?;
        for (name, text) in &sources {
            fs::write(folder.join(name), text).map_err(Error::at(folder))?;
            compiler.arg(folder.join(name));
        }
        process::run(&mut compiler, REMEDY)?.map_err(|output| uncompilable(&output))?;
        // Class-data sharing works on jars only.
        let mut archiver = Command::new(tool("jar")?);
        archiver.arg("cf").arg(folder.join("adapter.jar")).arg("-C").arg(&classes).arg(".");
        process::run(&mut archiver, REMEDY)?.map(drop).map_err(|output| uncompilable(&output))
    })?;
    Ok(folder.join("adapter.jar"))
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
    super::gcs::prepare(&mut java, settings)?;
    Ok(java)
}

/// The entries of `--classpath`, as absolute paths.
pub(super) fn user_classpath(settings: &Settings) -> Result<Vec<PathBuf>, Error> {
    let entries = settings.classpath.iter().flat_map(|classpath| std::env::split_paths(classpath.trim()));
    let absolute = |entry: PathBuf| {
        let path = settings.folder.clone().unwrap_or_default().join(entry);
        std::path::absolute(&path).map_err(Error::at(&path))
    };
    entries.filter(|entry| !entry.as_os_str().is_empty()).map(absolute).collect()
}

fn set_classpath(command: &mut Command, classpath: &[PathBuf]) -> Result<(), Error> {
    let joined = std::env::join_paths(classpath).map_err(|cause| {
        Error::Setup(format!("a folder's name cannot go on a class path ({cause}); move it, or set SPLITCHECK_CACHE"))
    })?;
    // In the C locale, which most containers have, Java cannot open a path that is not ASCII.
    if !joined.is_ascii() || !std::env::temp_dir().as_os_str().is_ascii() {
        command.env("LC_ALL", "C.UTF-8");
    }
    command.env("CLASSPATH", joined);
    Ok(())
}

/// Changes when the file at `path` is replaced.
pub(super) fn identity(path: &Path) -> String {
    let metadata = fs::metadata(path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
    format!("{:?} {metadata:?}", fs::canonicalize(path).as_deref().unwrap_or(path))
}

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
