//! `beam[:VERSION]`: the text and Avro sources of Beam's Python SDK, and its RowCoder.

use super::adapter::{Declaration, Reads};
use super::pool::Pool;
use super::remote::Remote;
use super::{cache, process};
use crate::subject::Reach;
use crate::{
    Dialect, Error, Input, Pace, Projection, Range, ReadError, Settings, Split, Splitter, Subject, Terminators,
};
use splitcheck_corpora::formats::beam_row::Schema;
use splitcheck_corpora::formats::sequencefile::Header;
use splitcheck_corpora::{Format, options};
use splitcheck_oracles::Record;
use splitcheck_oracles::text::printable;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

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
    let python = match version {
        None if is_installed(settings)? => PYTHON.into(),
        version => install(version.unwrap_or(DEFAULT_VERSION))?,
    };
    let adapter = cache::entry(&format!("adapter-{}", cache::digest(SOURCES.map(|(_, text)| text))), |folder| {
        SOURCES.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text)).map_err(Error::at(folder))
    })?;
    let launch = settings.clone();
    let pool = Pool::new(spec, settings, Pace::Engine, move || {
        let mut command = process::command(&python, &launch);
        command.arg(adapter.join(SOURCES[0].0));
        Ok(command)
    });
    let source = |reader: &str, name: &str, corpora: &[&str], understands| {
        let declaration = Declaration {
            reads: Reads::Splits,
            hands_over: true,
            dialect: Some(DIALECT),
            corpora: Some(corpora.iter().map(|corpus| corpus.to_string()).collect()),
            pace: Some(Pace::Adapter),
            size_setting: Some("desired_bundle_size".into()),
            ..Declaration::default()
        };
        let declared = declaration.subject(Remote::new(&pool, reader));
        Subject { reader_name: name.into(), reach: Reach::OwnFormats, understands, ..declared }
    };
    let is_avro = |input: &Input| input.format == Format::Avro;
    Ok(vec![
        source("text", "ReadFromText", &["text", "delimited", "gzip", "bzip2"], |input| {
            input.format == Format::Lines && !input.options.contains_key(options::MAX_LINE_LENGTH)
        }),
        Subject { reach: Reach::Generated, ..source("avro", "ReadFromAvro", &["avro"], is_avro) },
        // Beam gives values, and encoding them again need not give the bytes of a user's file.
        Subject { dialect: None, ..source("avro-values", "ReadFromAvro values", &["avro"], is_avro) },
        Subject {
            splitter: Some(Arc::new(AllRows)),
            dialect: Some(Dialect { projection: Projection::Fields, ..DIALECT }),
            reach: Reach::Generated,
            hands_over: false,
            size_setting: None,
            ..source("rows", "RowCoder", &["beam-row"], |input| input.format == Format::SequenceFile)
        },
    ])
}

fn is_installed(settings: &Settings) -> Result<bool, Error> {
    let probe = "import importlib.metadata as installed; installed.version('apache-beam')";
    Ok(process::run(process::command(PYTHON, settings).args(["-c", probe]), NO_PYTHON)?.is_ok())
}

/// The Python of a virtual environment that holds this version of Beam.
fn install(version: &str) -> Result<PathBuf, Error> {
    if !version.starts_with(|c: char| c.is_ascii_digit())
        || !version.chars().all(|c| c.is_ascii_alphanumeric() || c == '.')
    {
        let version = printable(version);
        return Err(Error::Setup(format!(
            "\"{version}\" is no version of Beam; write one such as beam:{DEFAULT_VERSION}"
        )));
    }
    let python = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
    let folder = cache::entry(&format!("apache-beam-{version}"), |folder| {
        let step = |command: &mut Command, trouble: &str| {
            process::run(command, NO_PYTHON)?.map(drop).map_err(|output| {
                let cause = output.lines().rfind(|line| line.starts_with("ERROR")).unwrap_or(output.trim());
                Error::Setup(format!("{trouble} ({})", printable(cause)))
            })
        };
        step(Command::new(PYTHON).args(["-I", "-m", "venv"]).arg(folder), "Python cannot make a virtual environment")?;
        let mut pip = Command::new(folder.join(python));
        pip.args(["-I", "-m", "pip", "install", "--quiet", "--no-input", &format!("apache-beam=={version}")])
            .args(AVRO_CODECS);
        step(&mut pip, &format!("pip cannot get apache-beam {version}; check the version and the network"))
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
