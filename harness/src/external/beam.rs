//! `beam[:VERSION]`: the text and Avro sources of Beam's Python SDK, and its RowCoder.

use super::adapter::{self, Reads};
use super::pool::Pool;
use super::remote::Remote;
use super::{cache, packages, process};
use crate::subject::Reach;
use crate::{
    Cuts, Declaration, Dialect, Error, Feature, Input, Pace, Projection, Range, ReadError, Settings, Split, Splitter,
    Subject, Terminators,
};
use splitcheck_corpora::formats::beam_row::Schema;
use splitcheck_corpora::formats::sequencefile::Header;
use splitcheck_corpora::{Format, options};
use splitcheck_oracles::Record;
use splitcheck_oracles::text::printable;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// For a bare `beam` on a machine that has none.
const DEFAULT_VERSION: &str = "2.79.0";
/// Beam leaves it to its users to install what Avro's snappy and zstandard need.
const AVRO_CODECS: [&str; 2] = ["cramjam", "backports.zstd; python_version < '3.14'"];
const PYTHON: &str = "python3";
const NO_PYTHON: &str = "install Python 3, and put it on PATH";
const SOURCES: [(&str, &str); 3] = [
    ("adapter.py", include_str!("../../adapters/beam/adapter.py")),
    ("protocol.py", include_str!("../../adapters/beam/protocol.py")),
    ("rows.py", include_str!("../../adapters/beam/rows.py")),
];
/// A lone CR and a byte order mark are data.
const DIALECT: Dialect = Dialect { terminators: Terminators::LfOrCrlf, ..Dialect::PLAIN };

pub(super) fn open(spec: &str, version: Option<&str>, settings: &Settings) -> Result<Vec<Subject>, Error> {
    if settings.storage.is_some() {
        return Err(Error::Setup("--storage is for Hadoop and Spark; Beam reads local files".into()));
    }
    let packages = packages::requirements(settings)?;
    let python = match version {
        Some(version) => install(version, &packages)?,
        None => match installed_version(settings)? {
            Some(_) if packages.is_empty() => PYTHON.into(),
            // The user's own environment is never changed, so packages go beside a copy of its Beam.
            installed => install(installed.as_deref().unwrap_or(DEFAULT_VERSION), &packages)?,
        },
    };
    let sources = cache::entry(&format!("adapter-{}", cache::digest(SOURCES.map(|(_, text)| text))), |folder| {
        SOURCES.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text)).map_err(Error::at(folder))
    })?;
    let launch = settings.clone();
    let pool = Pool::new(spec, settings, Pace::Engine, move || {
        let mut command = process::command(&python, &launch);
        command.arg(sources.join(SOURCES[0].0));
        Ok(command)
    });
    let source = |reader: &str, name: &str, reach, declaration| Subject {
        reader_name: name.into(),
        reach,
        ..adapter::subject(Remote::new(&pool, reader), Reads::Splits, declaration)
    };
    let of = |format, corpora: &[&str]| Declaration {
        formats: Some(vec![format]),
        hands_over: true,
        dialect: Some(DIALECT),
        size_setting: Some("desired_bundle_size".into()),
        ..Declaration::of_corpora(corpora)
    };
    let text = Declaration {
        options: Some(vec![options::DELIMITER.into()]),
        unsplittable: vec![Feature::Gzip, Feature::Bzip2],
        ..of(Format::Lines, &["text", "delimited", "gzip", "bzip2"])
    };
    let rows = Declaration {
        formats: Some(vec![Format::SequenceFile]),
        dialect: Some(Dialect { projection: Projection::Fields, ..DIALECT }),
        cuts: Some(Cuts::Never),
        ..Declaration::of_corpora(&["beam-row"])
    };
    Ok(vec![
        source("text", "ReadFromText", Reach::OwnFormats, text),
        source("avro", "ReadFromAvro", Reach::Generated, of(Format::Avro, &["avro"])),
        // Beam gives values, and encoding them again need not give the bytes of a user's file.
        source(
            "avro-values",
            "ReadFromAvro values",
            Reach::OwnFormats,
            Declaration { dialect: None, ..of(Format::Avro, &["avro"]) },
        ),
        source("rows", "RowCoder", Reach::Generated, rows).with_splitter(AllRows),
    ])
}

fn installed_version(settings: &Settings) -> Result<Option<String>, Error> {
    let probe = "import importlib.metadata as installed; print(installed.version('apache-beam'))";
    let said = process::run(process::command(PYTHON, settings).args(["-c", probe]), NO_PYTHON)?;
    Ok(said.ok().map(|version| version.trim().into()))
}

/// The Python of a virtual environment that holds this version of Beam, and `packages`.
fn install(version: &str, packages: &[String]) -> Result<PathBuf, Error> {
    if !version.starts_with(|c: char| c.is_ascii_digit())
        || !version.chars().all(|c| c.is_ascii_alphanumeric() || c == '.')
    {
        let version = printable(version);
        return Err(Error::Setup(format!(
            "\"{version}\" is no version of Beam; write one such as beam:{DEFAULT_VERSION}"
        )));
    }
    let python = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
    let (suffix, others) = match packages {
        [] => Default::default(),
        _ => (format!("-{}", cache::digest(packages)), " with these --packages"),
    };
    let folder = cache::entry(&format!("apache-beam-{version}{suffix}"), |folder| {
        let step = |command: &mut Command, trouble: &str| {
            process::run(command, NO_PYTHON)?.map(drop).map_err(|output| {
                let cause = output.lines().rfind(|line| line.starts_with("ERROR")).unwrap_or(output.trim());
                Error::Setup(format!("{trouble} ({})", printable(cause)))
            })
        };
        step(Command::new(PYTHON).args(["-I", "-m", "venv"]).arg(folder), "Python cannot make a virtual environment")?;
        let mut pip = Command::new(folder.join(python));
        // Elsewhere pip could take a requirement for the name of a file.
        pip.current_dir(folder).args(["-I", "-m", "pip", "install", "--quiet", "--no-input", "--"]);
        pip.arg(format!("apache-beam=={version}")).args(AVRO_CODECS).args(packages);
        step(&mut pip, &format!("pip cannot get apache-beam {version}{others}; check the version and the network"))
    })?;
    Ok(folder.join(python))
}

/// Python's Beam reads no SequenceFile, so the rows are taken out of it here. Its one split's
/// token is their schema and their bytes.
struct AllRows;

impl Splitter for AllRows {
    fn split(&self, input: &Input, _size: u64) -> Result<Vec<Split>, ReadError> {
        let content = &input.files[0].content;
        let schema = Schema::of(&Header::read(&mut content.wire())?)?;
        let mut records: Vec<Record> = Vec::new();
        input.decode(&DIALECT, &mut records)?;
        // A BytesWritable starts with its length.
        let rows: Vec<_> = records.iter().map(|record| record.value.get(4..)).collect();
        let token = serde_json::to_vec(&(schema, rows))?;
        Ok(vec![Split { token: Some(token.into()), ..Split::new(0, Range::new(0, content.len())) }])
    }
}
