//! Finding Hadoop's jars, and making the command that runs the adapter on them.

use crate::external::jvm::{self, JavaSource};
use crate::external::{class_archive, maven, process};
use crate::{Error, Settings};
use splitcheck_oracles::text::printable;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

macro_rules! sources {
    ($($class:literal),*) => {
        &[$((concat!($class, ".java"), include_str!(concat!("../../../adapters/hadoop/", $class, ".java")))),*]
    };
}

const SOURCES: &[JavaSource] = sources!(
    "Api",
    "AvroEncoder",
    "Blocks",
    "Classes",
    "Content",
    "HadoopAdapter",
    "HdfsStream",
    "LocalJob",
    "Logs",
    "OpenJob",
    "Records",
    "SampleWriter",
    "SizeWatch",
    "SplitSize",
    "Splits",
    "StagedFile",
    "StagedFileSystem",
    "TaskConf",
    "TaskContexts",
    "TaskReporter"
);
/// Hadoop's Lz4Codec needs it, and leaves it to the user to supply.
const LZ4: &str = "org.lz4:lz4-java:1.8.0";
const NO_HADOOP: &str = "name a version, as in hadoop:3.5.0, or put Hadoop's jars on --classpath";

#[derive(Clone)]
pub(super) struct Installation {
    /// The adapter, then Hadoop, then the user's classes.
    pub classpath: Vec<PathBuf>,
    /// Whether the jars came through Maven, so that more may.
    pub resolved: bool,
    flags: Vec<OsString>,
    settings: Settings,
}

impl Installation {
    pub fn find(version: Option<&str>, settings: &Settings) -> Result<Self, Error> {
        let users = jvm::user_classpath(settings)?;
        let Some(version) = version else {
            // The user's class path may hold Hadoop, or only the user's own classes.
            let classpath = match (!users.is_empty()).then(|| jvm::with_adapter(SOURCES, users.clone())) {
                Some(Ok(classpath)) => classpath,
                Some(Err(error)) => match installed_classpath() {
                    Ok(jars) => [jvm::with_adapter(SOURCES, jars)?, users].concat(),
                    Err(_) => return Err(error),
                },
                None => jvm::with_adapter(SOURCES, installed_classpath()?)?,
            };
            return Ok(Self { classpath, resolved: false, flags: Vec::new(), settings: settings.clone() });
        };
        let classpath = jvm::with_adapter(
            SOURCES,
            maven::resolve(&[format!("org.apache.hadoop:hadoop-client:{version}"), LZ4.into()])?,
        )?;
        let stock = Self { classpath, resolved: true, flags: Vec::new(), settings: Settings::default() };
        let rehearsal = stock.clone();
        let command = move |flag| Self { flags: vec![flag], ..rehearsal.clone() }.command(&[]);
        let flags = class_archive::flags(&stock.classpath[0], &super::stock::TEXT, command)?;
        Ok(Self { classpath: [stock.classpath, users].concat(), flags, settings: settings.clone(), ..stock })
    }

    /// The adapter's command, with `first` ahead of the class path.
    pub fn command(&self, first: &[PathBuf]) -> Result<Command, Error> {
        let mut java = jvm::java(&[first, &self.classpath].concat(), &self.settings)?;
        // A young generation that fits the processor's cache is quicker than a large one.
        java.args(["-Xms64m", "-Xmn16m"]);
        // Shared classes are valid only for a class path that starts as theirs did.
        java.args(if first.is_empty() { &self.flags[..] } else { &[] }).arg("splitcheck.HadoopAdapter");
        java.args(self.settings.input_format.iter().chain(&self.settings.output_format));
        Ok(java)
    }
}

fn installed_classpath() -> Result<Vec<PathBuf>, Error> {
    let output = process::run(Command::new("hadoop").arg("classpath"), NO_HADOOP)?;
    let output = output
        .map_err(|said| Error::Setup(format!("`hadoop classpath` failed ({}); {NO_HADOOP}", printable(said.trim()))))?;
    Ok(std::env::split_paths(output.trim().lines().last().unwrap_or_default()).collect())
}
