//! `spark[:VERSION]`: Spark's file sources. Ranges go straight to a source's reader, and real jobs
//! confirm what that finds.

use super::adapter::{self, Reads};
use super::jvm::{self, JavaSource};
use super::pool::Pool;
use super::remote::{Opening, Remote};
use super::{class_archive, classpath, maven};
use crate::subject::Reach;
use crate::{Declaration, Dialect, Error, Feature, Input, Job, Pace, Settings, Subject};
use splitcheck_corpora::{Content, File, Format, options};
use splitcheck_oracles::text::printable;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

/// For a bare `spark` on a machine that has none.
const DEFAULT_VERSION: &str = "4.3.0";
const SOURCES: &[JavaSource] = &[
    ("GcsFileSystem.java", include_str!("../../adapters/spark/GcsFileSystem.java")),
    ("SparkAdapter.java", include_str!("../../adapters/spark/SparkAdapter.java")),
    ("SparkFilters.java", include_str!("../../adapters/spark/SparkFilters.java")),
    ("SparkScan.java", include_str!("../../adapters/spark/SparkScan.java")),
];
/// What Spark has of its own, and a package may not bring another version of.
const OWN_GROUPS: [&str; 2] = ["org.apache.spark", "org.apache.hadoop"];
/// The parts of `java.base` that Spark reaches into, which its own launcher opens too.
const OPENED_PACKAGES: &str = "java.lang java.lang.invoke java.lang.reflect java.io java.net java.nio java.util \
    java.util.concurrent java.util.concurrent.atomic jdk.internal.ref sun.nio.ch sun.nio.cs sun.util.calendar";
/// An input's options under the names that Spark has for them. The rest keep theirs.
const RENAMED: [(&str, &str); 4] = [
    (options::DELIMITER, "lineSep"),
    (options::CSV_HEADER, "header"),
    (options::CSV_COMMENT, "comment"),
    (options::CSV_MULTILINE, "multiLine"),
];
const DIALECT: Dialect = Dialect { offset_keys: false, empty_files: false, ..Dialect::HADOOP };

pub(super) fn open(spec: &str, version: Option<&str>, settings: &Settings) -> Result<Vec<Subject>, Error> {
    let users = classpath::of_user(settings)?;
    let packages = maven::packages(&OWN_GROUPS, settings)?;
    let (stock, flags) = match (version, std::env::var_os("SPARK_HOME").filter(|home| !home.is_empty())) {
        (None, Some(home)) => {
            let home = std::path::absolute(&home).map_err(Error::at(Path::new(&home)))?;
            (jvm::with_adapter(SOURCES, vec![home.join("jars/*")], settings)?, Vec::new())
        }
        (None, None) if !users.is_empty() => (jvm::with_adapter(SOURCES, users.clone(), settings)?, Vec::new()),
        (version, _) => {
            let stock = jvm::with_adapter(SOURCES, resolve(version.unwrap_or(DEFAULT_VERSION), settings)?, settings)?;
            let (classpath, plain) = (stock.clone(), settings.of_folder());
            let rehearsal = move |flag| command(&classpath, &[flag], &plain);
            let flags = class_archive::flags(&stock[0], &["text"], rehearsal)?;
            (stock, flags)
        }
    };
    let (classpath, launch) = ([stock, users, packages].concat(), settings.clone());
    Ok(subjects(&Pool::new(spec, settings, Pace::Engine, move || command(&classpath, &flags, &launch))))
}

fn command(classpath: &[PathBuf], flags: &[OsString], settings: &Settings) -> Result<Command, Error> {
    let mut java = jvm::java(classpath, settings)?;
    java.env("SPARK_LOCAL_IP", "127.0.0.1").env("SPARK_LOCAL_HOSTNAME", "localhost").env_remove("SPARK_LOCAL_DIRS");
    java.args(OPENED_PACKAGES.split_whitespace().map(|name| format!("--add-opens=java.base/{name}=ALL-UNNAMED")));
    java.args(flags).args(["-Xms256m", "splitcheck.SparkAdapter"]);
    Ok(java)
}

fn resolve(version: &str, settings: &Settings) -> Result<Vec<PathBuf>, Error> {
    let scala = match version {
        _ if version.starts_with("3.5.") => "2.12",
        _ if version.starts_with("4.") => "2.13",
        _ => {
            let version = printable(version);
            return Err(Error::Setup(format!(
                "Spark \"{version}\" is not supported; give a version of 3.5 or 4, such as {DEFAULT_VERSION}"
            )));
        }
    };
    let spark = maven::Wanted {
        artifacts: vec![format!("org.apache.spark:spark-sql_{scala}:{version}")],
        versions_from: Some(format!("org.apache.spark:spark-parent_{scala}:{version}")),
        ..Default::default()
    };
    spark.resolve(settings)
}

fn subjects(pool: &Arc<Pool>) -> Vec<Subject> {
    let source = |reader: &str, format, corpora: &[&str], dialect| {
        let way = |reads, pace| {
            let declaration = Declaration {
                formats: Some(vec![format]),
                // It cannot be told to skip a preamble.
                lacks: vec![Feature::Preamble],
                unsplittable: vec![Feature::Gzip, Feature::QuotedNewlines],
                dialect,
                // Partitions hold their files longest first, and a job's come in any order.
                unordered: format == Format::WholeFile || reads == Reads::Jobs,
                pace: Some(pace),
                size_setting: Some("spark.sql.files.maxPartitionBytes".into()),
                ..Declaration::of_corpora(corpora)
            };
            // It passes over hidden files by design, which only `binaryFile`'s dialect says.
            let understands =
                |input: &Input| input.format == Format::WholeFile || !input.files.iter().any(File::is_hidden);
            let declared = adapter::subject(Remote::new(pool, reader).amended(for_spark), reads, declaration);
            Subject { reach: Reach::OwnFormats, understands, ..declared }
        };
        let jobs = way(Reads::Jobs, Pace::Process);
        (Subject { real_job: Some(Arc::new(jobs.clone())), ..way(Reads::Splits, Pace::Engine) }, jobs)
    };
    let binary = |reader| source(reader, Format::WholeFile, &["whole-file"], Some(DIALECT));
    let filter = |reader| Subject { reach: Reach::Generated, ..binary(reader).1 };
    vec![
        source("text", Format::Lines, &["text", "delimited", "gzip", "bzip2"], Some(DIALECT)).0,
        source("csv", Format::Csv, &["csv"], None).0,
        source("json", Format::Jsonl, &["jsonl"], None).0,
        binary("binaryFile").0,
        filter("binaryFile length"),
        filter("binaryFile modificationTime"),
        filter("binaryFile maxLength"),
    ]
}

fn for_spark(job: Job, opening: &mut Opening) -> Result<(), Error> {
    for (ours, sparks) in RENAMED {
        if let Some(value) = opening.options.remove(ours) {
            opening.options.insert(sparks.into(), value);
        }
    }
    // Spark looks for lines in the undecoded bytes, unless it is given a separator to encode.
    let encoding = opening.options.get(options::ENCODING);
    if encoding.is_some_and(|name| !name.eq_ignore_ascii_case("UTF-8")) {
        opening.options.entry("lineSep".into()).or_insert("\n".into());
    }
    // Files that were written together would give the filter on time nothing to tell apart.
    for (index, (file, path)) in job.input().files.iter().zip(&opening.paths).enumerate() {
        if job.input().format == Format::WholeFile && matches!(file.content, Content::Memory(_)) {
            let time = UNIX_EPOCH + Duration::from_secs(1_000_000_000 + index as u64);
            let copy = std::fs::File::options().write(true).open(path);
            copy.and_then(|copy| copy.set_modified(time)).map_err(Error::at(Path::new(path)))?;
        }
    }
    Ok(())
}
