//! Finding Hadoop's jars, and making the command that runs the adapter on them.

use crate::external::jvm::{self, JavaSource};
use crate::external::{class_archive, classpath, maven, process};
use crate::{Error, Settings};
use splitcheck_corpora::options;
use splitcheck_oracles::text::printable;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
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
/// Hadoop ships this logger from 3.3.3 on, though its POM excludes it. SLF4J complains if it has none.
const LOGGER: (&str, [u32; 3]) = ("org.slf4j:slf4j-reload4j:1.7.36", [3, 3, 3]);
const GROUP: &str = "org.apache.hadoop";
const USER_FIRST: &str = "mapreduce.job.user.classpath.first";
const NO_HADOOP: &str = "name a version, as in hadoop:3.5.0, or put Hadoop's jars on --classpath";

#[derive(Clone)]
pub(super) struct Installation {
    /// The adapter, then Hadoop, then Hadoop's dependencies and the user's classes in a job's order.
    pub classpath: Vec<PathBuf>,
    /// Whether the jars came through Maven, so that more may.
    pub resolved: bool,
    flags: Vec<OsString>,
    settings: Settings,
}

impl Installation {
    pub fn find(version: Option<&str>, settings: &Settings) -> Result<Self, Error> {
        let user_first =
            options::flag(&settings.defines, USER_FIRST).map_err(|cause| Error::Setup(cause.to_string()))?;
        let (given, packages) = (classpath::of_user(settings)?, maven::packages(&[GROUP], settings)?);
        let mut hadoop = match version {
            Some(version) => Self::of_release(version, settings)?,
            None => Self::of_machine(&given, settings)?,
        };
        let users = [given, packages].concat();
        if user_first {
            // Hadoop's own jars stay ahead, or another Hadoop among the user's would be the one checked.
            let adapter = hadoop.classpath.remove(0);
            let (own, dependencies) =
                classpath::expanded(&hadoop.classpath).into_iter().partition(|jar| is_hadoops_own(jar));
            hadoop.classpath = [vec![adapter], own, users, dependencies].concat();
            // The class archive holds for the stock order only.
            hadoop.flags.clear();
        } else {
            hadoop.classpath.extend(users);
        }
        // The user's entries are there twice if they hold Hadoop.
        let mut seen = HashSet::new();
        hadoop.classpath.retain(|entry| seen.insert(entry.clone()));
        Ok(hadoop)
    }

    fn of_release(version: &str, settings: &Settings) -> Result<Self, Error> {
        let mut artifacts = vec![format!("{GROUP}:hadoop-client:{version}"), LZ4.into()];
        let (logger, first_release) = LOGGER;
        if version.split(['.', '-']).map_while(|number| number.parse::<u32>().ok()).ge(first_release) {
            artifacts.push(logger.into());
        }
        let hadoop = maven::Wanted {
            artifacts,
            versions_from: Some(format!("{GROUP}:hadoop-project:{version}")),
            ..Default::default()
        };
        let classpath = jvm::with_adapter(SOURCES, hadoop.resolve(settings)?, settings)?;
        let stock = Self { classpath, resolved: true, flags: Vec::new(), settings: settings.of_folder() };
        let rehearsal = stock.clone();
        let command = move |flag| Self { flags: vec![flag], ..rehearsal.clone() }.command(&[]);
        let flags = class_archive::flags(&stock.classpath[0], &super::stock::TEXT, command)?;
        Ok(Self { flags, settings: settings.clone(), ..stock })
    }

    /// The user's class path may hold Hadoop, or only the user's own classes.
    fn of_machine(given: &[PathBuf], settings: &Settings) -> Result<Self, Error> {
        let with_adapter = |jars| jvm::with_adapter(SOURCES, jars, settings);
        let classpath = match (!given.is_empty()).then(|| with_adapter(given.to_vec())) {
            Some(Ok(classpath)) => classpath,
            Some(Err(error)) => with_adapter(installed_classpath().map_err(|_| error)?)?,
            None => with_adapter(installed_classpath()?)?,
        };
        Ok(Self { classpath, resolved: false, flags: Vec::new(), settings: settings.clone() })
    }

    /// More jars, from where Hadoop's came.
    pub fn resolve(&self, artifacts: &[&str]) -> Result<Vec<PathBuf>, Error> {
        maven::resolve(artifacts, &self.settings)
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

/// Goes by the jar's name, after the number that the cache puts before it.
fn is_hadoops_own(jar: &Path) -> bool {
    let name = jar.file_name().unwrap_or_default().to_string_lossy();
    name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').starts_with("hadoop-")
}

fn installed_classpath() -> Result<Vec<PathBuf>, Error> {
    let output = process::run(Command::new("hadoop").arg("classpath"), NO_HADOOP)?;
    let output = output
        .map_err(|said| Error::Setup(format!("`hadoop classpath` failed ({}); {NO_HADOOP}", printable(said.trim()))))?;
    Ok(std::env::split_paths(output.trim().lines().last().unwrap_or_default()).collect())
}
